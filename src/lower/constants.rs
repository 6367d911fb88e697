//! Constants, and the globals that hold them. `runtime/include/objects.h` has the layouts.

use inkwell::module::Linkage;
use inkwell::values::{BasicValue, BasicValueEnum, GlobalValue, PointerValue};

use super::codegen::Codegen;
use super::value::Val;
use crate::mir::{Constant, Kinds, Name, Printable, ValueId};
use crate::runtime::LENGTH_SHIFT;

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

    /// Equal texts share their bytes, which lets a field be found by address.
    pub fn string(&self, text: &Name) -> Val<'ctx> {
        let bytes = self.shared("str", text, || self.context.const_string(text.as_bytes(), false));
        let head = (text.len() as u64) << LENGTH_SHIFT | Kinds::STRING.tag().unwrap_or_default();
        let words = [self.i64.const_int(head, false).into(), bytes.const_to_int(self.i64).into()];
        Val { llvm: self.tagged.const_named_struct(&words).into(), kinds: Kinds::STRING }
    }

    pub fn c_string(&self, text: &str) -> PointerValue<'ctx> {
        self.shared("text", &text.into(), || self.printable(text))
    }

    /// A `Place`: the name of a block, and perhaps of a source's line, for a run-time error to quote.
    pub fn place(&self, label: &str, block: &str, line: Option<&str>) -> PointerValue<'ctx> {
        let text = Printable(block).to_string()
            + &line.map(|line| format!("\n{}", Printable(line))).unwrap_or_default();
        self.read_only("at", label, self.context.const_string(text.as_bytes(), true))
    }

    fn printable(&self, text: &str) -> impl BasicValue<'ctx> {
        self.context.const_string(Printable(text).to_string().as_bytes(), true)
    }

    /// A `Class`.
    pub fn class(&self, name: &Name) -> PointerValue<'ctx> {
        self.shared("class", name, || {
            let fields = self.scope.map_or(&[][..], |scope| scope.index.fields(name));
            let names: Vec<_> =
                fields.iter().map(|field| self.string(field).llvm.into_struct_value()).collect();
            let number = self.scope.and_then(|scope| scope.class_numbers.get(name).copied());
            self.record(&[
                self.string(name).llvm,
                self.int(fields.len() as i64).into(),
                self.read_only("fields", name, self.tagged.const_array(&names)).into(),
                self.int(number.unwrap_or_default() as i64).into(),
            ])
        })
    }

    /// A `Field`, for an object that is of `class` if it is a box and that is known. Where more than one
    /// class is possible, each access has its own, in which the library notes the class that it met last.
    pub fn field(&self, name: &Name, class: Option<&Name>) -> PointerValue<'ctx> {
        let declarers = self.scope.map_or(&[][..], |scope| scope.declarers(name));
        let expected = class.or(declarers.first());
        let slot = expected.and_then(|class| Some((self.class(class), self.scope?.slot(class, name)?)));
        let (expected, slot) = slot.unwrap_or((self.ptr.const_null(), 0));
        let field = self.record(&[self.string(name).llvm, expected.into(), self.int(slot as i64).into()]);
        if class.is_some() {
            self.read_only("field", name, field)
        } else if declarers.len() > 1 {
            self.private("field", name, field).as_pointer_value()
        } else {
            self.shared("field", name, || field)
        }
    }

    /// A `Variant`.
    pub fn variant(&self, enum_name: &Name, name: &Name, tag: i64) -> PointerValue<'ctx> {
        let members = [self.string(enum_name).llvm, self.string(name).llvm, self.int(tag).into()];
        self.read_only("variant", name, self.record(&members))
    }

    /// A table of `static_data_plans`, widened to `i64`. A function alone knows only that it exists.
    pub fn table(&self, symbol: &Name) -> PointerValue<'ctx> {
        self.shared("table", symbol, || {
            let table = self.scope.and_then(|scope| scope.index.declarations.tables.get(symbol));
            let values: Vec<_> =
                table.iter().flat_map(|table| &table.values).map(|&value| self.int(value)).collect();
            self.i64.const_array(&values)
        })
    }

    /// The `Global` that `load` and `store` reach through the pointer with this id.
    pub fn cell(&self, id: ValueId) -> PointerValue<'ctx> {
        let empty = || {
            self.record(&[self.tagged.const_zero().into(), self.ptr.const_null().into(), self.int(0).into()])
        };
        self.interned("cell", &id.to_string().into(), empty).as_pointer_value()
    }

    pub fn read_only(&self, family: &str, hint: &str, value: impl BasicValue<'ctx>) -> PointerValue<'ctx> {
        let global = self.private(family, hint, value);
        global.set_constant(true);
        global.as_pointer_value()
    }

    fn record(&self, members: &[BasicValueEnum<'ctx>]) -> BasicValueEnum<'ctx> {
        self.context.const_struct(members, false).into()
    }

    /// The one constant of this family and name.
    fn shared<V: BasicValue<'ctx>>(
        &self,
        family: &'static str,
        name: &Name,
        make: impl FnOnce() -> V,
    ) -> PointerValue<'ctx> {
        let global = self.interned(family, name, make);
        global.set_constant(true);
        global.as_pointer_value()
    }

    fn interned<V: BasicValue<'ctx>>(
        &self,
        family: &'static str,
        name: &Name,
        make: impl FnOnce() -> V,
    ) -> GlobalValue<'ctx> {
        let key = (family, name.clone());
        if let Some(&global) = self.symbols.borrow().globals.get(&key) {
            return global;
        }
        let global = self.private(family, name, make());
        self.symbols.borrow_mut().globals.insert(key, global);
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
