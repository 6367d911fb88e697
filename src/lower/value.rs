//! How a MIR value is held in LLVM.
//!
//! A value of one known kind is a plain `i64` or `double`. Any other is a `%ny.value`, which carries
//! a tag of ours, because the runtime cannot tell the integer 1 from handle 1.

use anyhow::Result;
use inkwell::IntPredicate;
use inkwell::types::BasicTypeEnum;
use inkwell::values::{BasicValueEnum, IntValue};

use super::codegen::Codegen;
use crate::mir::Kinds;

/// An LLVM value, plain or tagged, and what it can be. A plain one has at most one kind.
#[derive(Clone, Copy)]
pub struct Val<'ctx> {
    pub llvm: BasicValueEnum<'ctx>,
    pub kinds: Kinds,
}

impl<'ctx> Codegen<'ctx, '_> {
    pub fn type_of(&self, kinds: Kinds) -> BasicTypeEnum<'ctx> {
        match kinds {
            Kinds::FLOAT => self.context.f64_type().into(),
            _ if kinds.is_empty() || kinds.tag().is_some() => self.i64.into(),
            _ => self.tagged.into(),
        }
    }

    pub fn int(&self, number: i64) -> IntValue<'ctx> {
        self.i64.const_int(number as u64, false)
    }

    /// The value of this kind whose bits are all zero: null, 0, false or the console.
    pub fn zero(&self, kinds: Kinds) -> Val<'ctx> {
        Val { llvm: self.type_of(kinds).const_zero(), kinds }
    }

    pub fn null(&self) -> Val<'ctx> {
        self.zero(Kinds::NULL)
    }

    /// A MIR bool from an `i1`.
    pub fn bool(&self, bit: IntValue<'ctx>) -> Result<Val<'ctx>> {
        Ok(Val { llvm: self.builder.build_int_z_extend(bit, self.i64, "")?.into(), kinds: Kinds::BOOL })
    }

    /// The 64 bits of a value, without its tag.
    pub fn bits(&self, value: Val<'ctx>) -> Result<IntValue<'ctx>> {
        Ok(match value.llvm {
            BasicValueEnum::StructValue(tagged) => self.builder.build_extract_value(tagged, 1, "")?,
            BasicValueEnum::FloatValue(float) => self.builder.build_bit_cast(float, self.i64, "")?,
            bits => bits,
        }
        .into_int_value())
    }

    pub fn tag(&self, value: Val<'ctx>) -> Result<IntValue<'ctx>> {
        Ok(match value.llvm {
            BasicValueEnum::StructValue(tagged) => {
                self.builder.build_extract_value(tagged, 0, "")?.into_int_value()
            }
            _ => self.i64.const_int(value.kinds.tag().unwrap_or(0), false),
        })
    }

    /// Whether a value is of `kind`, which is a single kind.
    pub fn has_kind(&self, value: Val<'ctx>, kind: Kinds) -> Result<IntValue<'ctx>> {
        let wanted = self.tag(self.zero(kind))?;
        Ok(self.builder.build_int_compare(IntPredicate::EQ, self.tag(value)?, wanted, "")?)
    }

    /// Puts a value in the form of type `to`. Dropping a tag checks nothing: inference has proved the kind.
    pub fn convert(&self, value: Val<'ctx>, to: BasicTypeEnum<'ctx>) -> Result<BasicValueEnum<'ctx>> {
        if value.llvm.get_type() == to {
            return Ok(value.llvm);
        }
        let bits = self.bits(value)?;
        Ok(match to {
            BasicTypeEnum::StructType(_) => {
                let tag_alone =
                    self.tagged.const_named_struct(&[self.tag(value)?.into(), self.int(0).into()]);
                self.builder.build_insert_value(tag_alone, bits, 1, "")?.into_struct_value().into()
            }
            _ => self.builder.build_bit_cast(bits, to, "")?,
        })
    }

    /// The same value, in the form that values of `kinds` have.
    pub fn coerce(&self, value: Val<'ctx>, kinds: Kinds) -> Result<Val<'ctx>> {
        Ok(Val { llvm: self.convert(value, self.type_of(kinds))?, kinds })
    }
}
