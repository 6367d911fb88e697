//! Operators and conditions. Known kinds get plain instructions; the rest call a helper.

use anyhow::{Result, bail};
use inkwell::values::{BasicValueEnum, FloatValue, InstructionOpcode, IntValue};
use inkwell::{FloatPredicate, IntPredicate};

use super::state::Body;
use crate::analysis::transfer;
use crate::lower::value::{Arg, Val};
use crate::mir::{BinaryOp, CompareOp, Converts, ExactType, Kinds, Operand, Site, UnaryOp};

type Pair<'ctx> = (Val<'ctx>, Val<'ctx>);

/// Whether a value is untagged, and one of `kinds`.
fn is_plain(value: Val<'_>, kinds: Kinds) -> bool {
    value.kinds.tag().is_some() && value.kinds.must_be(kinds)
}

fn helper_suffix(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "add",
        BinaryOp::Sub => "sub",
        BinaryOp::Mul => "mul",
        BinaryOp::Div => "div",
        BinaryOp::Rem => "rem",
        BinaryOp::And => "and",
        BinaryOp::Or => "or",
        BinaryOp::Xor => "xor",
        BinaryOp::Shl => "shl",
        BinaryOp::Shr => "shr",
    }
}

impl<'ctx> Body<'ctx, '_> {
    /// Both operands of the operator at `site`, after any `Conversion`.
    pub fn operands(&self, site: Site, lhs: Operand, rhs: Operand) -> Result<Pair<'ctx>> {
        let (cg, conversion) = (self.cg, self.analysis.targets.conversion(site));
        let convert = |mut value: Val<'ctx>, other: Val<'ctx>| -> Result<Val<'ctx>> {
            if value.kinds.may_be(Kinds::NULL) && other.kinds.may_be(conversion.null_beside) {
                let tags = conversion.null_beside.each().filter_map(Kinds::tag).map(|tag| 1 << tag).sum();
                let zero =
                    cg.compute(Kinds::ANY, "ny.null_as_zero", &[value.into(), other.into(), Arg::Int(tags)])?;
                value = cg.coerce(zero, conversion.after_null(value.kinds, other.kinds))?;
            }
            if conversion.may_make_handle(value.kinds, other.kinds) {
                let kinds = conversion.after_handles(value.kinds, other.kinds);
                value = cg.compute(kinds, "ny.object_as_handle", &[value.into(), other.into()])?;
            }
            Ok(value)
        };
        let (lhs, rhs) = (self.get(lhs)?, self.get(rhs)?);
        Ok((convert(lhs, rhs)?, convert(rhs, lhs)?))
    }

    pub fn binary(
        &self,
        op: BinaryOp,
        (lhs, rhs): Pair<'ctx>,
        exact: Option<ExactType>,
    ) -> Result<Val<'ctx>> {
        let cg = self.cg;
        let kinds = transfer::binary(op, lhs.kinds, rhs.kinds);
        if let Some(exact) = exact.filter(|_| op.can_overflow()) {
            let (min, max) = exact.range();
            let bounds = [Arg::Int(min), Arg::Int(max), Arg::Int(exact.bits.into())];
            let args = [&[lhs.into(), rhs.into()], &bounds[..], &[self.at().into()]].concat();
            return cg.compute(Kinds::INTEGER, &format!("ny.exact_{}", helper_suffix(op)), &args);
        }
        let are_both = |kinds| is_plain(lhs, kinds) && is_plain(rhs, kinds);
        let llvm = if are_both(Kinds::INTEGRAL) {
            self.integer_binary(op, lhs, rhs)?
        } else if kinds == Kinds::INTEGER && cg.is_hot.get() {
            let args = [lhs.into(), rhs.into(), cg.c_string(&op.to_string()).into(), self.at().into()];
            cg.call_helper("ny.require_integral", &args)?;
            self.integer_binary(op, lhs, rhs)?
        } else if kinds == Kinds::FLOAT && are_both(Kinds::INTEGRAL.or(Kinds::FLOAT)) {
            self.float_binary(op, self.as_float(lhs)?, self.as_float(rhs)?)?
        } else if op == BinaryOp::Add && are_both(Kinds::STRING) {
            cg.call_helper("ny.concat", &[lhs.into(), rhs.into()])?
        } else if op == BinaryOp::Add && !kinds.may_be(Kinds::STRING) {
            cg.call_helper("ny.add_numbers", &[lhs.into(), rhs.into(), self.at().into()])?
        } else {
            cg.call_helper(&format!("ny.{}", helper_suffix(op)), &[lhs.into(), rhs.into(), self.at().into()])?
        };
        Ok(Val { llvm, kinds })
    }

    /// Arithmetic wraps, so nothing here is `nsw`.
    fn integer_binary(&self, op: BinaryOp, lhs: Val<'ctx>, rhs: Val<'ctx>) -> Result<BasicValueEnum<'ctx>> {
        let cg = self.cg;
        let mut right = cg.bits(rhs)?;
        let opcode = match op {
            BinaryOp::Add => InstructionOpcode::Add,
            BinaryOp::Sub => InstructionOpcode::Sub,
            BinaryOp::Mul => InstructionOpcode::Mul,
            BinaryOp::And => InstructionOpcode::And,
            BinaryOp::Or => InstructionOpcode::Or,
            BinaryOp::Xor => InstructionOpcode::Xor,
            BinaryOp::Shl | BinaryOp::Shr => {
                right = cg.builder.build_and(right, cg.int(63), "")?;
                if op == BinaryOp::Shl { InstructionOpcode::Shl } else { InstructionOpcode::AShr }
            }
            BinaryOp::Div | BinaryOp::Rem => {
                let helper = format!("ny.int_{}", helper_suffix(op));
                return cg.call_helper(&helper, &[lhs.into(), rhs.into(), self.at().into()]);
            }
        };
        Ok(cg.builder.build_binop(opcode, cg.bits(lhs)?, right, "")?)
    }

    fn float_binary(
        &self,
        op: BinaryOp,
        lhs: FloatValue<'ctx>,
        rhs: FloatValue<'ctx>,
    ) -> Result<BasicValueEnum<'ctx>> {
        let cg = self.cg;
        let (left, right) = (Arg::Raw(lhs.into()), Arg::Raw(rhs.into()));
        let opcode = match op {
            BinaryOp::Add => InstructionOpcode::FAdd,
            BinaryOp::Sub => InstructionOpcode::FSub,
            BinaryOp::Mul => InstructionOpcode::FMul,
            BinaryOp::Div => return cg.call_helper("ny.float_div", &[left, right, self.at().into()]),
            BinaryOp::Rem => return cg.call_helper("ny.float_rem", &[left, right]),
            BinaryOp::And | BinaryOp::Or | BinaryOp::Xor | BinaryOp::Shl | BinaryOp::Shr => {
                bail!("`{op}` gives no float")
            }
        };
        Ok(cg.builder.build_binop(opcode, lhs, rhs, "")?)
    }

    fn as_float(&self, number: Val<'ctx>) -> Result<FloatValue<'ctx>> {
        if let BasicValueEnum::FloatValue(float) = number.llvm {
            return Ok(float);
        }
        Ok(self.cg.builder.build_signed_int_to_float(
            self.cg.bits(number)?,
            self.cg.context.f64_type(),
            "",
        )?)
    }

    pub fn unary(&self, op: UnaryOp, operand: Operand) -> Result<Val<'ctx>> {
        let cg = self.cg;
        let src = self.get(operand)?;
        let is_integer = is_plain(src, Kinds::INTEGRAL);
        let llvm = match op {
            UnaryOp::Not => return cg.bool(cg.builder.build_not(self.truth(operand, "ny.truthy")?, "")?),
            UnaryOp::Neg if is_integer => cg.builder.build_int_neg(cg.bits(src)?, "")?.into(),
            UnaryOp::Neg if src.kinds == Kinds::FLOAT => {
                cg.builder.build_float_neg(self.as_float(src)?, "")?.into()
            }
            UnaryOp::Neg => cg.call_helper("ny.neg", &[src.into(), self.at().into()])?,
            UnaryOp::BitNot if is_integer => cg.builder.build_not(cg.bits(src)?, "")?.into(),
            UnaryOp::BitNot => cg.call_helper("ny.bit_not", &[src.into(), self.at().into()])?,
        };
        Ok(Val { llvm, kinds: transfer::unary(op, src.kinds) })
    }

    pub fn compare(
        &self,
        op: CompareOp,
        (lhs, rhs): Pair<'ctx>,
        exact: Option<ExactType>,
        converts: Converts,
    ) -> Result<Val<'ctx>> {
        let cg = self.cg;
        let (lhs, rhs) = (self.comparand(lhs, exact, converts)?, self.comparand(rhs, exact, converts)?);
        let are_both = |kind| lhs.kinds == kind && rhs.kinds == kind;
        let (int_predicate, float_predicate) = match op {
            CompareOp::Eq => (IntPredicate::EQ, FloatPredicate::OEQ),
            CompareOp::Ne => (IntPredicate::NE, FloatPredicate::UNE),
            CompareOp::Lt => (IntPredicate::SLT, FloatPredicate::OLT),
            CompareOp::Le => (IntPredicate::SLE, FloatPredicate::OLE),
            CompareOp::Gt => (IntPredicate::SGT, FloatPredicate::OGT),
            CompareOp::Ge => (IntPredicate::SGE, FloatPredicate::OGE),
        };
        let ordered = |helper, a: Val<'ctx>, b: Val<'ctx>| {
            cg.call_helper(helper, &[a.into(), b.into(), self.at().into()])
                .map(BasicValueEnum::into_int_value)
        };
        let may_both_be = |kind| lhs.kinds.may_be(kind) && rhs.kinds.may_be(kind);
        let orders_integers =
            op.orders() && cg.is_hot.get() && !may_both_be(Kinds::FLOAT) && !may_both_be(Kinds::STRING);
        if orders_integers && !are_both(Kinds::INTEGER) {
            let (a, b) = if matches!(op, CompareOp::Gt | CompareOp::Ge) { (rhs, lhs) } else { (lhs, rhs) };
            cg.call_helper("ny.require_integers", &[a.into(), b.into(), self.at().into()])?;
        }
        cg.bool(match op {
            _ if are_both(Kinds::INTEGER) || orders_integers || (!op.orders() && are_both(Kinds::BOOL)) => {
                cg.builder.build_int_compare(int_predicate, cg.bits(lhs)?, cg.bits(rhs)?, "")?
            }
            _ if are_both(Kinds::FLOAT) => cg.builder.build_float_compare(
                float_predicate,
                self.as_float(lhs)?,
                self.as_float(rhs)?,
                "",
            )?,
            CompareOp::Eq | CompareOp::Ne => {
                let equal = self.equal(lhs, rhs)?;
                if op == CompareOp::Eq { equal } else { cg.builder.build_not(equal, "")? }
            }
            CompareOp::Lt => ordered("ny.less", lhs, rhs)?,
            CompareOp::Le => ordered("ny.less_equal", lhs, rhs)?,
            CompareOp::Gt => ordered("ny.less", rhs, lhs)?,
            CompareOp::Ge => ordered("ny.less_equal", rhs, lhs)?,
        })
    }

    fn equal(&self, lhs: Val<'ctx>, rhs: Val<'ctx>) -> Result<IntValue<'ctx>> {
        // The library takes a string's length from the second, so a literal goes there.
        let (a, b) = if lhs.llvm.is_struct_value() && lhs.llvm.into_struct_value().is_const() {
            (rhs, lhs)
        } else {
            (lhs, rhs)
        };
        let meet =
            |x, y| (a.kinds.may_be(x) && b.kinds.may_be(y)) || (a.kinds.may_be(y) && b.kinds.may_be(x));
        let needs_more_than_bits = meet(Kinds::STRING, Kinds::STRING)
            || meet(Kinds::FLOAT, Kinds::FLOAT.or(Kinds::INTEGER))
            || meet(Kinds::WEAK, Kinds::WEAK.or(Kinds::NULL))
            || meet(Kinds::FOREIGN, Kinds::FOREIGN);
        let helper = if a.kinds == Kinds::STRING || b.kinds == Kinds::STRING {
            "ny.string_equal"
        } else if needs_more_than_bits {
            "ny.equal"
        } else {
            "ny.identical"
        };
        Ok(self.cg.call_helper(helper, &[a.into(), b.into()])?.into_int_value())
    }

    fn comparand(&self, value: Val<'ctx>, exact: Option<ExactType>, converts: Converts) -> Result<Val<'ctx>> {
        if let Some((min, max)) = exact.map(ExactType::range) {
            let args = [value.into(), Arg::Int(min), Arg::Int(max), self.at().into()];
            return self.cg.compute(Kinds::INTEGER, "ny.exact_operand", &args);
        }
        if !value.kinds.may_be(Kinds::BOOL) || !converts.bools {
            return Ok(value);
        }
        match value.kinds.without(Kinds::BOOL).or(Kinds::INTEGER) {
            Kinds::INTEGER => self.cg.coerce(value, Kinds::INTEGER),
            kinds => self.cg.compute(kinds, "ny.bool_as_int", &[value.into()]),
        }
    }

    /// A value as an `i1`. `helper` decides for kinds that are not integers or bools.
    pub fn truth(&self, operand: Operand, helper: &str) -> Result<IntValue<'ctx>> {
        let cg = self.cg;
        let value = self.get(operand)?;
        if value.kinds.must_be(Kinds::INTEGRAL) {
            return Ok(cg.builder.build_int_compare(IntPredicate::NE, cg.bits(value)?, cg.int(0), "")?);
        }
        Ok(cg.call_helper(helper, &[value.into(), self.at().into()])?.into_int_value())
    }

    pub fn select(&self, cond: Operand, then_value: Operand, else_value: Operand) -> Result<Val<'ctx>> {
        let cond = self.truth(cond, "ny.truthy_or_null")?;
        let (chosen, other) = (self.get(then_value)?, self.get(else_value)?);
        let kinds = chosen.kinds.or(other.kinds);
        let (chosen, other) = (self.cg.coerce(chosen, kinds)?, self.cg.coerce(other, kinds)?);
        Ok(Val { llvm: self.cg.builder.build_select(cond, chosen.llvm, other.llvm, "")?, kinds })
    }
}
