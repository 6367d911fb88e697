//! A function's body.
//!
//! One MIR block is one LLVM block, `bb5`, and value 12 is `%v12`.

mod arithmetic;
mod calls;
mod chains;
mod control;
mod externs;
mod frame;
mod objects;
mod phis;
mod state;
mod variables;

pub use state::Lowered;

use anyhow::{Context as _, Result, bail};
use inkwell::attributes::AttributeLoc;
use inkwell::basic_block::BasicBlock;

use super::codegen::Codegen;
use super::plan::FunctionPlan;
use super::value::{Arg, Val};
use crate::analysis::Analysis;
use crate::mir::{BinaryOp, BlockIdx, Inst, Kinds, Op, Operand, Site};
use state::Body;

pub fn lower<'ctx>(
    cg: &Codegen<'ctx, '_>,
    analysis: &Analysis,
    plan: Option<&FunctionPlan<'_>>,
) -> Result<Lowered<'ctx>> {
    let mut body = Body::new(cg, analysis, plan);
    let function = body.lowered.function;
    // `nobuiltin`, or LLVM would take a function called `abs` for the C library's.
    cg.add_attributes(function, &["nounwind", "nobuiltin"]);
    if let Some(plan) = plan {
        // A frame larger than a page could otherwise step over the end of the stack.
        function.add_attribute(
            AttributeLoc::Function,
            cg.context.create_string_attribute("probe-stack", "inline-asm"),
        );
        if !plan.budget.is_optimised {
            cg.add_attributes(function, &["noinline", "optnone"]);
        }
    }
    for (param, value) in analysis.function.params.iter().zip(function.get_param_iter()) {
        value.set_name(&param.to_string());
        body.bind(*param, value);
    }
    body.create_blocks()?;
    // In this order, a value is lowered before every use that is not a PHI's.
    for &block in analysis.cfg.reverse_postorder() {
        body.lower_block(block)?;
    }
    cg.builder.unset_current_debug_location();
    Ok(body.lowered)
}

impl<'ctx> Body<'ctx, '_> {
    fn create_blocks(&mut self) -> Result<()> {
        let Self { cg, analysis, .. } = *self;
        let (mir, cfg) = (&analysis.function, &analysis.cfg);
        for block in mir.block_indices() {
            let llvm = cg.context.append_basic_block(self.lowered.function, &cg.name(mir[block].label));
            self.lowered.blocks.push(llvm);
            cg.builder.position_at_end(llvm);
            if !cfg.is_reachable(block) {
                cg.builder.build_unreachable()?;
                continue;
            }
            for (site, inst) in mir.insts_in(block).take_while(|(_, inst)| inst.op.is_phi()) {
                self.create_phi(site, inst)?;
            }
        }
        // LLVM starts at its first block, and lets nothing jump there.
        let (first, entry) = (self.lowered.blocks[0], self.lowered.blocks[cfg.entry.index()]);
        if !cfg.predecessors(cfg.entry).is_empty() {
            self.begin(cg.context.prepend_basic_block(first, "prologue"))?;
            cg.builder.build_unconditional_branch(entry)?;
            return Ok(());
        }
        if entry != first && entry.move_before(first).is_err() {
            bail!("the entry block could not be moved first");
        }
        self.begin(entry)
    }

    fn begin(&mut self, first: BasicBlock<'ctx>) -> Result<()> {
        self.enter_block(self.analysis.cfg.entry, first);
        self.declare_variables()?;
        self.reserve_pieces()?;
        self.enter_frame()?;
        self.analysis.function.params.iter().try_for_each(|&param| self.root(param))
    }

    fn enter_block(&mut self, block: BlockIdx, llvm: BasicBlock<'ctx>) {
        self.block = block;
        self.place.set(None);
        self.cg.builder.position_at_end(llvm);
        if let Some(plan) = self.plan {
            self.cg.is_hot.set(plan.budget.is_hot(block));
        }
    }

    fn lower_block(&mut self, block: BlockIdx) -> Result<()> {
        self.enter_block(block, self.lowered.blocks[block.index()]);
        for (site, inst) in self.analysis.function.insts_in(block) {
            self.move_to(site);
            self.reach_safepoint(site)?;
            let before = self.last_instruction();
            let value = self.lower_op(site, inst)?;
            if let Some(dst) = inst.dst {
                if let Some(value) = value {
                    self.define(dst, value, before)?;
                }
                self.root(dst)?;
                self.assign_variable(dst)?;
            }
            if !inst.op.is_terminator() {
                self.note_end(site, before);
            }
        }
        Ok(())
    }

    /// Returns the instruction's result, if it has one that is not bound yet.
    fn lower_op(&mut self, site: Site, inst: &Inst) -> Result<Option<Val<'ctx>>> {
        let cg = self.cg;
        let on = |kinds, helper, operand: &Operand| {
            cg.compute(kinds, helper, &[self.get(*operand)?.into(), self.at().into()])
        };
        Ok(Some(match &inst.op {
            Op::Const(constant) => cg.constant(constant),
            Op::Copy { src } => self.get(*src)?,
            Op::Binary { op: BinaryOp::Add, lhs, rhs, exact: None }
                if let Some(dst) = self.joined_text(inst) =>
            {
                self.join(site, dst, *lhs, *rhs)?
            }
            Op::Binary { op, lhs, rhs, exact } => {
                self.binary(*op, self.operands(site, *lhs, *rhs)?, *exact)?
            }
            Op::Compare { op, lhs, rhs, exact, converts } => {
                self.compare(*op, self.operands(site, *lhs, *rhs)?, *exact, *converts)?
            }
            Op::Unary { op, src } => self.unary(*op, *src)?,
            Op::Select { cond, then_value, else_value } => self.select(*cond, *then_value, *else_value)?,
            Op::Phi { inputs, .. } => return self.copied_by_phi(inputs),
            Op::Jump { .. } | Op::Branch { .. } | Op::Return { .. } | Op::Throw { .. } => {
                return self.lower_control(site, inst).map(|()| None);
            }
            Op::Call { callee, args, .. } => self.call(site, callee, args)?,
            Op::TypeCheck { src, test } => cg.bool(self.has_type(site, self.get(*src)?, test)?)?,
            Op::TypeCast { src, test } => self.cast(site, self.get(*src)?, test)?,
            Op::FieldGet { object, field } => self.field_get(*object, field)?,
            Op::FieldSet { object, field, value } => {
                self.check_field_range(site, *value)?;
                self.field_set(*object, field, *value)?
            }
            Op::VariantMake { enum_name, variant, tag, payload, .. } => {
                let payload = payload.map_or(Ok(cg.null()), |payload| self.get(payload))?;
                cg.compute(
                    Kinds::ENUM,
                    "ny.enum_new",
                    &[cg.variant(enum_name, variant, *tag).into(), payload.into()],
                )?
            }
            Op::VariantTag { value, .. } => on(Kinds::INTEGER, "ny.enum_tag", value)?,
            Op::VariantProject { value, tag, .. } => {
                let args = [self.get(*value)?.into(), Arg::Int(*tag), self.at().into()];
                cg.compute(Kinds::ANY, "ny.enum_payload", &args)?
            }
            Op::StaticLoad { symbol, index, .. } => self.static_load(site, &symbol.node, *index)?,
            Op::WeakNew { target } => on(Kinds::WEAK, "ny.weak_new", target)?,
            Op::WeakLoad { weak } => cg.compute(Kinds::ANY, "ny.weak_load", &[self.get(*weak)?.into()])?,
            Op::RefNew { target } => {
                on(Kinds::NULL, "ny.require_object", target).and_then(|_| self.get(*target))?
            }
            Op::Load { cell } => cg.compute(Kinds::ANY, "ny.global_get", &[cg.cell(cell.node).into()])?,
            Op::Store { cell, value } => cg.compute(
                Kinds::NULL,
                "ny.global_set",
                &[cg.cell(cell.node).into(), self.get(*value)?.into()],
            )?,
            Op::ReleaseStrong { values } => return self.release(values).map(|()| None),
            Op::Nop | Op::KeepAlive { .. } | Op::Safepoint { .. } | Op::Barrier { .. } | Op::Debug { .. } => {
                return Ok(None);
            }
            Op::Closure { .. } | Op::LoopForm | Op::Catch { .. } | Op::Invalid => {
                let what = inst.op.unsupported().context("an instruction that could not be read")?;
                cg.fail(&format!("a {what} is not supported"), self.at())?
            }
        }))
    }
}
