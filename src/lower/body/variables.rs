//! What a debugger sees of a function: the line of each instruction, and the value of each variable.
//!
//! Describing them changes no code. So that a source's variables can always be seen, they have homes on the
//! stack whenever its code is not optimised, described or not.

use std::collections::BTreeMap;

use anyhow::Result;
use inkwell::basic_block::BasicBlock;
use inkwell::debug_info::{AsDIScope, DIFlags, DIFlagsConstants, DILocalVariable, DIScope};
use inkwell::llvm_sys::debuginfo::{
    LLVMDIBuilderInsertDbgValueRecordAtEnd, LLVMDIBuilderInsertDeclareRecordAtEnd,
};
use inkwell::values::{AsValueRef, BasicValueEnum};

use super::state::{Body, Variable};
use crate::mir::{Kinds, Name, Operand, Printable, Site};

/// `DW_OP_LLVM_fragment`, which an offset and a size in bits follow.
const FRAGMENT: i64 = 0x1000;

impl<'ctx> Body<'ctx, '_> {
    fn debug_scope(&self) -> Option<DIScope<'ctx>> {
        self.cg.dwarf.as_ref().and(self.lowered.function.get_subprogram()).map(AsDIScope::as_debug_info_scope)
    }

    /// Begins the function's first block.
    pub(super) fn declare_variables(&mut self) -> Result<()> {
        let (cg, function) = (self.cg, &self.analysis.function);
        let Some(origin) = self.origin else { return Ok(()) };
        if let Some(dwarf) = &cg.dwarf {
            dwarf.describe(self.lowered.function, &Printable(&function.name.node).to_string(), Some(origin));
        }
        self.move_to_line(origin.line);
        let mut kinds = BTreeMap::<&Name, Kinds>::new();
        for value in function.definitions() {
            if let Some(name) = origin.variables.get(&value.id) {
                let all = kinds.entry(name).or_default();
                *all = all.or(self.kind(value).set);
            }
        }
        if self.keeps_variables() {
            for (name, first) in &origin.first_values {
                let all = kinds.entry(name).or_default();
                *all = all.or(first.kind());
            }
        }
        let params = function.params.iter().zip(1..);
        let params: BTreeMap<_, _> =
            params.filter_map(|(param, number)| Some((origin.variables.get(&param.id)?, number))).collect();
        for (name, kinds) in kinds {
            let is_plain = matches!(kinds, Kinds::INTEGER | Kinds::BOOL | Kinds::FLOAT);
            let form = if is_plain { cg.type_of(kinds) } else { cg.tagged.into() };
            let home = self.keeps_variables().then(|| cg.builder.build_alloca(form, "")).transpose()?;
            if let Some(home) = home {
                let first = origin.first_values.get(name).map(|first| cg.convert(cg.constant(first), form));
                cg.builder.build_store(home, first.transpose()?.unwrap_or(form.const_zero()))?;
            }
            let described = cg.dwarf.as_ref().zip(self.debug_scope()).map(|(dwarf, scope)| {
                let (builder, file, of) = (&dwarf.builder, dwarf.file(origin), dwarf.type_of(kinds));
                let name_shown = Printable(name).to_string();
                match params.get(name) {
                    Some(&number) => builder.create_parameter_variable(
                        scope,
                        &name_shown,
                        number,
                        file,
                        origin.line,
                        of,
                        true,
                        DIFlags::ZERO,
                    ),
                    None => builder.create_auto_variable(
                        scope,
                        &name_shown,
                        file,
                        origin.line,
                        of,
                        true,
                        DIFlags::ZERO,
                        0,
                    ),
                }
            });
            if let (Some(home), Some(described)) = (home, described) {
                self.record(described, home.into(), None, true);
            }
            self.variables.insert(name, Variable { form, home, described });
        }
        function.params.iter().try_for_each(|&param| self.assign_variable(param))
    }

    pub(super) fn keeps_variables(&self) -> bool {
        self.origin.is_some() && self.cg.scope.is_some_and(|scope| scope.keeps_variables)
    }

    /// The code that follows is that of the instruction at `site`.
    pub(super) fn move_to(&self, site: Site) {
        let Some(origin) = self.origin else { return };
        let line_at = |site: Site| origin.lines.get(&site).copied();
        let first_in_block =
            || self.analysis.function.insts_in(site.block).find_map(|(site, _)| line_at(site));
        match line_at(site) {
            Some(line) => self.move_to_line(line),
            None if site.position == 0 => self.move_to_line(first_in_block().unwrap_or(0)),
            None => {}
        }
    }

    fn move_to_line(&self, line: u32) {
        if self.line.replace(line) != line && self.cg.scope.is_some_and(|scope| scope.names_lines) {
            self.place.set(None);
        }
        if let (Some(dwarf), Some(scope)) = (&self.cg.dwarf, self.debug_scope()) {
            let location = dwarf.builder.create_debug_location(self.cg.context, line, 0, scope, None);
            self.cg.builder.set_current_debug_location(location);
        }
    }

    /// Follows the definition of `value`.
    pub(super) fn assign_variable(&self, value: Operand) -> Result<()> {
        let name = self.origin.and_then(|origin| origin.variables.get(&value.id));
        let Some(variable) = name.and_then(|name| self.variables.get(name)) else { return Ok(()) };
        let (cg, held) = (self.cg, self.get(value)?);
        if let Some(home) = variable.home {
            cg.builder.build_store(home, cg.convert(held, variable.form)?)?;
            return Ok(());
        }
        let Some(described) = variable.described else { return Ok(()) };
        if !variable.form.is_struct_type() {
            self.record(described, held.llvm, None, false);
            return Ok(());
        }
        let is_unmade = self.plan.is_some_and(|plan| self.waiting.contains_key(&plan.sources.of(value.id)));
        let words = if let BasicValueEnum::StructValue(tagged) = held.llvm {
            // Taking apart a pair that is no constant would change the code.
            let known =
                |word| if tagged.is_const() && !is_unmade { tagged.get_field_at_index(word) } else { None };
            [0, 1].map(|word| known(word).unwrap_or(cg.i64.get_poison().into()))
        } else {
            [cg.i64.const_int(held.kinds.tag().unwrap_or(0), false).into(), held.llvm]
        };
        words
            .into_iter()
            .zip(0..)
            .for_each(|(word, position)| self.record(described, word, Some(position), false));
        Ok(())
    }

    /// Says that from here on the variable, or one `word` of it, is `value`, or is at that address.
    fn record(
        &self,
        variable: DILocalVariable<'ctx>,
        value: BasicValueEnum<'ctx>,
        word: Option<i64>,
        is_address: bool,
    ) {
        let builder = &self.cg.builder;
        let place: Option<(_, BasicBlock<'_>)> =
            builder.get_current_debug_location().zip(builder.get_insert_block());
        let (Some(dwarf), Some((location, block))) = (&self.cg.dwarf, place) else { return };
        let part =
            dwarf.builder.create_expression(word.map_or(Vec::new(), |word| vec![FRAGMENT, 64 * word, 64]));
        let insert = if is_address {
            LLVMDIBuilderInsertDeclareRecordAtEnd
        } else {
            LLVMDIBuilderInsertDbgValueRecordAtEnd
        };
        // SAFETY: all of these belong to the live module. Inkwell's own wrappers take the record for an instruction.
        unsafe {
            insert(
                dwarf.builder.as_mut_ptr(),
                value.as_value_ref(),
                variable.as_mut_ptr(),
                part.as_mut_ptr(),
                location.as_mut_ptr(),
                block.as_mut_ptr(),
            )
        };
    }
}
