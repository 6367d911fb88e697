//! Constants and the globals that hold them: strings, classes, tables and memory cells.

use inkwell::module::Linkage;
use inkwell::values::{BasicValue, BasicValueEnum, GlobalValue, PointerValue};

use super::codegen::Codegen;
use super::value::Val;
use crate::mir::{Constant, Kinds, Name, Printable, ValueId};

impl<'ctx> Codegen<'ctx, '_> {
    pub fn constant(&self, constant: &Constant) -> Val<'ctx> {
        let llvm = match constant {
            Constant::Null => self.int(0).into(),
            Constant::Integer(number) => self.int(*number).into(),
            Constant::Bool(truth) => self.int(i64::from(*truth)).into(),
            Constant::Float(bits) => self.context.f64_type().const_float(f64::from_bits(*bits)).into(),
            Constant::String(text) => return self.string(text),
        };
        Val { llvm, kinds: constant.kind() }
    }

    pub fn string(&self, text: &Name) -> Val<'ctx> {
        Val { llvm: self.string_header(text).const_to_int(self.i64).into(), kinds: Kinds::STRING }
    }

    /// A `%ny.string`. Equal texts share one, which lets a field be found by pointer.
    fn string_header(&self, text: &Name) -> PointerValue<'ctx> {
        let mut symbols = self.symbols.borrow_mut();
        let header = symbols.strings.entry(text.clone()).or_insert_with(|| {
            let bytes = self.read_only("bytes", text, self.context.const_string(text.as_bytes(), false));
            let fields =
                [self.int(text.len() as i64).into(), bytes.as_pointer_value().into(), self.int(0).into()];
            self.read_only("str", text, self.context.const_struct(&fields, false))
        });
        header.as_pointer_value()
    }

    pub fn c_string(&self, text: &str) -> PointerValue<'ctx> {
        let mut symbols = self.symbols.borrow_mut();
        let string =
            symbols.c_strings.entry(text.into()).or_insert_with(|| self.named_c_string("text", text, text));
        string.as_pointer_value()
    }

    pub fn named_c_string(&self, family: &str, hint: &str, text: &str) -> GlobalValue<'ctx> {
        let text = Printable(text).to_string();
        self.read_only(family, hint, self.context.const_string(text.as_bytes(), true))
    }

    /// A `%ny.class`. Its address is the class's identity.
    pub fn class(&self, name: &Name) -> PointerValue<'ctx> {
        if let Some(class) = self.symbols.borrow().classes.get(name) {
            return class.as_pointer_value();
        }
        let fields = self.scope.map_or(&[][..], |scope| scope.index.fields(name));
        let field_names: Vec<_> = fields.iter().map(|field| self.string_header(field)).collect();
        let field_names = self.read_only("fields", name, self.ptr.const_array(&field_names));
        let members: [BasicValueEnum<'_>; 3] = [
            self.string_header(name).into(),
            self.int(fields.len() as i64).into(),
            field_names.as_pointer_value().into(),
        ];
        let class = self.read_only("class", name, self.context.const_struct(&members, false));
        self.symbols.borrow_mut().classes.insert(name.clone(), class);
        class.as_pointer_value()
    }

    /// A table of `static_data_plans`, widened to `i64`. A function alone knows only that it exists.
    pub fn table(&self, symbol: &Name) -> PointerValue<'ctx> {
        let mut symbols = self.symbols.borrow_mut();
        let table = symbols.tables.entry(symbol.clone()).or_insert_with(|| {
            let table = self.scope.and_then(|scope| scope.index.declarations.tables.get(symbol));
            let values: Vec<_> =
                table.iter().flat_map(|table| &table.values).map(|&value| self.int(value)).collect();
            self.read_only("table", symbol, self.i64.const_array(&values))
        });
        table.as_pointer_value()
    }

    /// The memory that `load` and `store` reach through the pointer with this id.
    pub fn cell(&self, id: ValueId) -> PointerValue<'ctx> {
        let mut symbols = self.symbols.borrow_mut();
        let cell = symbols
            .cells
            .entry(id.0)
            .or_insert_with(|| self.private("cell", &id.to_string(), self.tagged.const_zero()));
        cell.as_pointer_value()
    }

    fn read_only(&self, family: &str, hint: &str, value: impl BasicValue<'ctx>) -> GlobalValue<'ctx> {
        let global = self.private(family, hint, value);
        global.set_constant(true);
        global
    }

    /// A global named after the start of `hint`. The leading dot keeps it clear of other symbols.
    fn private(&self, family: &str, hint: &str, value: impl BasicValue<'ctx>) -> GlobalValue<'ctx> {
        let hint: String =
            hint.chars().take(24).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        let global = self.module.add_global(
            value.as_basic_value_enum().get_type(),
            None,
            &format!(".{family}.{hint}"),
        );
        global.set_linkage(Linkage::Private);
        global.set_initializer(&value);
        global
    }
}
