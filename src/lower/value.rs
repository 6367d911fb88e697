//! How a MIR value is held in LLVM.
//!
//! A value of one known kind is a plain `i64` or `double`. Any other is a `%ny.value`, which carries
//! a tag of ours, because the runtime cannot tell the integer 1 from handle 1. A string is always a
//! `%ny.value`, since its length lies beside the tag.

use anyhow::Result;
use inkwell::builder::Builder;
use inkwell::context::Context;
use inkwell::types::{BasicTypeEnum, IntType, PointerType, StructType};
use inkwell::values::{BasicValueEnum, IntValue, PointerValue};
use inkwell::{AddressSpace, IntPredicate};

use crate::mir::Kinds;

/// An LLVM value, plain or tagged, and what it can be. A plain one has at most one kind.
#[derive(Clone, Copy)]
pub struct Val<'ctx> {
    pub llvm: BasicValueEnum<'ctx>,
    pub kinds: Kinds,
}

/// An argument for a helper or a function.
#[derive(Clone, Copy)]
pub enum Arg<'ctx> {
    /// A MIR value, which is tagged or untagged as the parameter requires.
    Val(Val<'ctx>),
    Int(i64),
    Raw(BasicValueEnum<'ctx>),
}

impl<'ctx> From<Val<'ctx>> for Arg<'ctx> {
    fn from(value: Val<'ctx>) -> Self {
        Arg::Val(value)
    }
}

impl<'ctx> From<PointerValue<'ctx>> for Arg<'ctx> {
    fn from(pointer: PointerValue<'ctx>) -> Self {
        Arg::Raw(pointer.into())
    }
}

/// Makes values, and changes their form.
pub struct Values<'ctx> {
    pub context: &'ctx Context,
    pub builder: Builder<'ctx>,
    pub i64: IntType<'ctx>,
    pub ptr: PointerType<'ctx>,
    /// `%ny.value`, the library's `Value`: a head that holds the tag, and 64 bits.
    pub tagged: StructType<'ctx>,
}

impl<'ctx> Values<'ctx> {
    pub fn new(context: &'ctx Context) -> Self {
        let (i64, tagged) = (context.i64_type(), context.opaque_struct_type("ny.value"));
        tagged.set_body(&[i64.into(), i64.into()], false);
        let ptr = context.ptr_type(AddressSpace::default());
        Self { context, builder: context.create_builder(), i64, ptr, tagged }
    }

    pub fn type_of(&self, kinds: Kinds) -> BasicTypeEnum<'ctx> {
        if kinds == Kinds::FLOAT {
            self.context.f64_type().into()
        } else if kinds.is_empty() || (kinds.tag().is_some() && kinds != Kinds::STRING) {
            self.i64.into()
        } else {
            self.tagged.into()
        }
    }

    pub fn int(&self, number: i64) -> IntValue<'ctx> {
        self.i64.const_int(number as u64, false)
    }

    pub fn null(&self) -> Val<'ctx> {
        Val { llvm: self.int(0).into(), kinds: Kinds::NULL }
    }

    /// A MIR bool from an `i1`.
    pub fn bool(&self, bit: IntValue<'ctx>) -> Result<Val<'ctx>> {
        Ok(Val { llvm: self.builder.build_int_z_extend(bit, self.i64, "")?.into(), kinds: Kinds::BOOL })
    }

    /// The 64 bits of a value, without its tag.
    pub fn bits(&self, value: Val<'ctx>) -> Result<IntValue<'ctx>> {
        let bits = if let BasicValueEnum::StructValue(tagged) = value.llvm {
            self.builder.build_extract_value(tagged, 1, "")?
        } else {
            self.builder.build_bit_cast(value.llvm, self.i64, "")?
        };
        Ok(bits.into_int_value())
    }

    fn tag(&self, kind: Kinds) -> IntValue<'ctx> {
        self.i64.const_int(kind.tag().unwrap_or(0), false)
    }

    /// Whether a value is of `kind`, which is a single kind.
    pub fn has_kind(&self, value: Val<'ctx>, kind: Kinds) -> Result<IntValue<'ctx>> {
        let mut actual = self.tag(value.kinds);
        if let BasicValueEnum::StructValue(tagged) = value.llvm {
            actual = self.builder.build_extract_value(tagged, 0, "")?.into_int_value();
            if kind == Kinds::STRING {
                actual =
                    self.builder.build_and(actual, self.int((1 << crate::runtime::LENGTH_SHIFT) - 1), "")?;
            }
        }
        Ok(self.builder.build_int_compare(IntPredicate::EQ, actual, self.tag(kind), "")?)
    }

    /// Puts a value in the form of type `to`. Dropping a tag checks nothing: inference has proved the kind.
    pub fn convert(&self, value: Val<'ctx>, to: BasicTypeEnum<'ctx>) -> Result<BasicValueEnum<'ctx>> {
        if value.llvm.get_type() == to {
            return Ok(value.llvm);
        }
        let bits = self.bits(value)?;
        if !to.is_struct_type() {
            return Ok(self.builder.build_bit_cast(bits, to, "")?);
        }
        let tag_alone = self.tagged.const_named_struct(&[self.tag(value.kinds).into(), self.int(0).into()]);
        Ok(self.builder.build_insert_value(tag_alone, bits, 1, "")?.into_struct_value().into())
    }

    /// The same value, in the form that values of `kinds` have.
    pub fn coerce(&self, value: Val<'ctx>, kinds: Kinds) -> Result<Val<'ctx>> {
        Ok(Val { llvm: self.convert(value, self.type_of(kinds))?, kinds })
    }
}
