//! DWARF: the compile unit, the functions, and the types of values.

use anyhow::Result;
use inkwell::AddressSpace;
use inkwell::context::Context;
use inkwell::debug_info::{
    AsDIScope, DICompileUnit, DIFile, DIFlags, DIFlagsConstants, DISubprogram, DIType, DWARFEmissionKind,
    DWARFSourceLanguage, DebugInfoBuilder, debug_metadata_version,
};
use inkwell::llvm_sys::debuginfo::LLVMInstructionSetDebugLoc;
use inkwell::module::{FlagBehavior, Module};
use inkwell::values::{AsValueRef, FunctionValue};

use super::origins::{FunctionOrigin, Origins};
use crate::abi::ENTRY_SYMBOL;
use crate::mir::Kinds;
use crate::runtime::LENGTH_SHIFT;

const VERSION: u64 = 5;
const PRODUCER: &str = concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION"));

// DWARF's `DW_ATE_` encodings.
const BOOLEAN: u32 = 0x02;
const FLOAT: u32 = 0x04;
const SIGNED: u32 = 0x05;
const CHARACTER: u32 = 0x06;
const UNSIGNED: u32 = 0x07;

pub struct Dwarf<'ctx> {
    pub builder: DebugInfoBuilder<'ctx>,
    unit: DICompileUnit<'ctx>,
    folder: String,
    is_optimised: bool,
    /// The kinds that a debugger can show as they are.
    plain_types: [(Kinds, DIType<'ctx>); 3],
    string_type: DIType<'ctx>,
    value_type: DIType<'ctx>,
}

impl<'ctx> Dwarf<'ctx> {
    pub fn new(
        context: &'ctx Context,
        module: &Module<'ctx>,
        origins: &Origins,
        entry: Option<&FunctionOrigin>,
        is_optimised: bool,
    ) -> Result<Self> {
        for (flag, number) in
            [("Dwarf Version", VERSION), ("Debug Info Version", debug_metadata_version().into())]
        {
            module.add_basic_value_flag(
                flag,
                FlagBehavior::Warning,
                context.i32_type().const_int(number, false),
            );
        }
        let file = entry.or(origins.functions.iter().flatten().next()).map_or("mir", |origin| &origin.file);
        let folder = origins.folder.display().to_string();
        // Debuggers know no Hakorune, and C's expressions serve.
        let (language, kind) = (DWARFSourceLanguage::C11, DWARFEmissionKind::Full);
        let (builder, unit) = module.create_debug_info_builder(
            true,
            language,
            file,
            &folder,
            PRODUCER,
            is_optimised,
            "",
            0,
            "",
            kind,
            0,
            false,
            false,
            "",
            "",
        );
        let basic = |name, bits, encoding| {
            builder.create_basic_type(name, bits, encoding, DIFlags::ZERO).map(|basic| basic.as_type())
        };
        let (integer, float) = (basic("integer", 64, SIGNED)?, basic("float", 64, FLOAT)?);
        let plain_types =
            [(Kinds::INTEGER, integer), (Kinds::FLOAT, float), (Kinds::BOOL, basic("bool", 64, BOOLEAN)?)];

        let (scope, file, tag_bits) = (unit.as_debug_info_scope(), unit.get_file(), u64::from(LENGTH_SHIFT));
        let kinds = Kinds::ANY.each().zip(0..);
        let kinds: Vec<_> = kinds
            .map(|(kind, tag)| builder.create_enumerator(&kind.to_string().replace(' ', "_"), tag, true))
            .collect();
        let tag = basic("tag", tag_bits, UNSIGNED)?;
        let kind =
            builder.create_enumeration_type(scope, "kind", file, 0, tag_bits, 0, &kinds, tag).as_type();
        let bytes =
            builder.create_pointer_type("", basic("char", 8, CHARACTER)?, 64, 0, AddressSpace::default());
        let member = |name, offset, bits, of| {
            builder.create_member_type(scope, name, file, 0, bits, 0, offset, DIFlags::ZERO, of).as_type()
        };
        let record = |name, members: &[DIType<'ctx>]| {
            builder
                .create_struct_type(scope, name, file, 0, 128, 0, DIFlags::ZERO, None, members, 0, None, "")
                .as_type()
        };
        let length = member("length", tag_bits, 32, basic("length", 32, UNSIGNED)?);
        let bytes = member("bytes", 64, 64, bytes.as_type());
        let string_type = record("string", &[length, bytes]);
        let bits = [member("integer", 64, 64, integer), member("number", 64, 64, float)];
        let value_type =
            record("value", &[member("kind", 0, tag_bits, kind), bits[0], bits[1], length, bytes]);
        Ok(Self { builder, unit, folder, is_optimised, plain_types, string_type, value_type })
    }

    /// The type of a variable that is one word, if one of these kinds is.
    pub fn plain_type(&self, kinds: Kinds) -> Option<DIType<'ctx>> {
        self.plain_types.iter().find(|(plain, _)| *plain == kinds).map(|&(_, plain)| plain)
    }

    /// Any that is not plain is laid out as the library's `Value`.
    pub fn type_of(&self, kinds: Kinds) -> DIType<'ctx> {
        self.plain_type(kinds).unwrap_or(if kinds == Kinds::STRING {
            self.string_type
        } else {
            self.value_type
        })
    }

    pub fn file(&self, origin: &FunctionOrigin) -> DIFile<'ctx> {
        self.builder.create_file(&origin.file, &self.folder)
    }

    pub fn describe(
        &self,
        function: FunctionValue<'ctx>,
        name: &str,
        origin: Option<&FunctionOrigin>,
    ) -> DISubprogram<'ctx> {
        let (file, line, flags) = match origin {
            Some(origin) => (self.file(origin), origin.line, DIFlags::PROTOTYPED),
            None => (self.unit.get_file(), 0, DIFlags::ARTIFICIAL),
        };
        let signature = self.builder.create_subroutine_type(file, None, &[], DIFlags::ZERO);
        let scope = self.unit.as_debug_info_scope();
        let described = self.builder.create_function(
            scope,
            name,
            None,
            file,
            line,
            signature,
            true,
            true,
            line,
            flags,
            self.is_optimised,
        );
        function.set_subprogram(described);
        described
    }

    /// Describes the functions that nobody wrote, since what is inlined into one would otherwise lose its lines.
    pub fn finish(self, module: &Module<'ctx>, entry: Option<&FunctionOrigin>) {
        let defined = module.get_functions().filter(|function| function.count_basic_blocks() > 0);
        for function in defined.filter(|function| function.get_subprogram().is_none()) {
            let name = function.get_name().to_string_lossy();
            let origin = if name == ENTRY_SYMBOL { entry } else { None };
            let (scope, line) = (
                self.describe(function, &name, origin).as_debug_info_scope(),
                origin.map_or(0, |it| it.line),
            );
            let location = self.builder.create_debug_location(module.get_context(), line, 0, scope, None);
            for instruction in function.get_basic_block_iter().flat_map(|block| block.get_instructions()) {
                // SAFETY: both belong to the live module.
                unsafe { LLVMInstructionSetDebugLoc(instruction.as_value_ref(), location.as_mut_ptr()) };
            }
        }
    }
}
