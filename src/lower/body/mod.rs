//! A function's blocks, and the values that they define.
//!
//! One MIR block is one LLVM block, `bb5`, and value 12 is `%v12`.

mod control;
mod phis;

use std::cell::Cell;

use anyhow::{Context as _, Result, bail};
use inkwell::basic_block::BasicBlock;
use inkwell::llvm_sys::core::LLVMBuildFreeze;
use inkwell::values::{
    AsValueRef, BasicValue, BasicValueEnum, FunctionValue, InstructionValue, PhiValue, PointerValue,
};

use super::Style;
use super::codegen::Codegen;
use super::value::Val;
use crate::analysis::{Analysis, Kind, ValueKinds};
use crate::diagnostic::wording::abridged;
use crate::mir::{BlockIdx, Inst, Kinds, Op, Operand, Site};

/// A lowered function, and what is needed to trace its lines back to the MIR.
pub struct Lowered<'ctx> {
    pub function: FunctionValue<'ctx>,
    pub blocks: Vec<BasicBlock<'ctx>>,
    /// The last LLVM instruction of each MIR instruction that has any. Empty unless readable.
    pub ends: Vec<(InstructionValue<'ctx>, Site)>,
}

pub struct Body<'ctx, 'a> {
    pub cg: &'a Codegen<'ctx, 'a>,
    pub analysis: &'a Analysis,
    kinds: &'a ValueKinds,
    result: Kinds,
    lowered: Lowered<'ctx>,
    /// By `Defs::number`.
    values: Vec<Option<BasicValueEnum<'ctx>>>,
    /// For each block, the PHIs that read a value when it is left.
    edge_inputs: Vec<Vec<(PhiValue<'ctx>, Operand)>>,
    block: BlockIdx,
    /// The current block's name for run-time errors, once something has needed it.
    place: Cell<Option<PointerValue<'ctx>>>,
}

pub fn lower<'ctx>(cg: &Codegen<'ctx, '_>, analysis: &Analysis) -> Result<Lowered<'ctx>> {
    let mir = &analysis.function;
    let function = cg.function(&mir.name.node, mir.params.len());
    // `nobuiltin`, or LLVM would take a function called `abs` for the C library's.
    cg.add_attributes(function, &["nounwind", "nobuiltin"]);
    let inferred = cg.scope.and_then(|scope| scope.kinds(&mir.name.node));
    let mut body = Body {
        cg,
        analysis,
        kinds: inferred.map_or(&analysis.kinds, |kinds| &kinds.values),
        result: inferred.map_or(Kinds::ANY, |kinds| kinds.result.set),
        lowered: Lowered { function, blocks: Vec::new(), ends: Vec::new() },
        values: vec![None; analysis.defs.count()],
        edge_inputs: vec![Vec::new(); mir.blocks.len()],
        block: analysis.cfg.entry,
        place: Default::default(),
    };
    for (param, value) in mir.params.iter().zip(function.get_param_iter()) {
        value.set_name(&param.to_string());
        body.bind(*param, value);
    }
    body.create_blocks()?;
    // In this order, a value is lowered before every use that is not a PHI's.
    for &block in analysis.cfg.reverse_postorder() {
        body.lower_block(block)?;
    }
    Ok(body.lowered)
}

impl<'ctx> Body<'ctx, '_> {
    pub fn kind(&self, operand: Operand) -> &Kind {
        self.kinds.get(self.analysis, operand.id)
    }

    pub fn get(&self, operand: Operand) -> Result<Val<'ctx>> {
        let llvm = self.analysis.defs.number(operand.id).and_then(|number| self.values[number]);
        Ok(Val {
            llvm: llvm.with_context(|| format!("{operand} has not been lowered"))?,
            kinds: self.kind(operand).set,
        })
    }

    pub fn get_all(&self, operands: &[Operand]) -> Result<Vec<Val<'ctx>>> {
        operands.iter().map(|&operand| self.get(operand)).collect()
    }

    /// The name of the current function and block, for a run-time error to quote.
    pub fn at(&self) -> PointerValue<'ctx> {
        let place = self.place.get().unwrap_or_else(|| {
            let function = &self.analysis.function;
            let label = function[self.block].label.to_string();
            let name = abridged(&function.name.node);
            self.cg.named_c_string("at", &label, &format!("{name}, {label}")).as_pointer_value()
        });
        self.place.set(Some(place));
        place
    }

    fn bind(&mut self, value: Operand, llvm: BasicValueEnum<'ctx>) {
        if let Some(number) = self.analysis.defs.number(value.id) {
            self.values[number] = Some(llvm);
        }
    }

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
            cg.builder.position_at_end(cg.context.prepend_basic_block(first, "prologue"));
            cg.builder.build_unconditional_branch(entry)?;
        } else if entry != first && entry.move_before(first).is_err() {
            bail!("the entry block could not be moved first");
        }
        Ok(())
    }

    fn lower_block(&mut self, block: BlockIdx) -> Result<()> {
        self.block = block;
        self.place.set(None);
        self.cg.builder.position_at_end(self.lowered.blocks[block.index()]);
        let analysis = self.analysis;
        for (site, inst) in analysis.function.insts_in(block) {
            let before = self.last_instruction();
            let value = match &inst.op {
                Op::Phi { inputs, .. } if self.is_elided_phi(block) => {
                    let from = analysis.function[analysis.cfg.predecessors(block)[0]].label.id;
                    let input =
                        inputs.iter().find(|input| input.block.id == from).context("a PHI lacks an input")?;
                    Some(self.get(input.value)?)
                }
                Op::Phi { .. } => continue,
                op if op.is_terminator() => {
                    self.lower_control(site, inst)?;
                    continue;
                }
                _ => self.lower_op(site, inst)?,
            };
            if let (Some(value), Some(dst)) = (value, inst.dst) {
                self.define(dst, value, before)?;
            }
            self.note_end(site, before);
        }
        Ok(())
    }

    fn last_instruction(&self) -> Option<InstructionValue<'ctx>> {
        self.cg.builder.get_insert_block()?.get_last_instruction()
    }

    /// Records that everything after the instruction `before` came from `site`.
    fn note_end(&mut self, site: Site, before: Option<InstructionValue<'ctx>>) {
        if self.cg.style == Style::Readable {
            self.lowered.ends.extend(
                self.last_instruction().filter(|&last| Some(last) != before).map(|last| (last, site)),
            );
        }
    }

    fn define(
        &mut self,
        dst: Operand,
        value: Val<'ctx>,
        before: Option<InstructionValue<'ctx>>,
    ) -> Result<()> {
        let mut llvm = self.cg.coerce(value, self.kind(dst).set)?.llvm;
        let last = self.last_instruction();
        let mut is_new = last != before && llvm.as_instruction_value() == last;
        if !is_new && self.cg.style == Style::Readable {
            // SAFETY: the builder is positioned in a block, and the operand is a live first-class value.
            llvm = unsafe {
                BasicValueEnum::new(LLVMBuildFreeze(
                    self.cg.builder.as_mut_ptr(),
                    llvm.as_value_ref(),
                    c"".as_ptr(),
                ))
            };
            is_new = true;
        }
        if is_new && self.cg.style != Style::Nameless {
            llvm.set_name(&dst.to_string());
        }
        self.bind(dst, llvm);
        Ok(())
    }

    /// Lowers an instruction that is not control flow, and returns its result if it has one.
    fn lower_op(&self, site: Site, inst: &Inst) -> Result<Option<Val<'ctx>>> {
        Ok(Some(match &inst.op {
            Op::Const(constant) => self.cg.constant(constant),
            Op::Copy { src } => self.get(*src)?,
            Op::Binary { op, lhs, rhs, exact } => self.binary(*op, *lhs, *rhs, *exact)?,
            Op::Compare { op, lhs, rhs, exact } => self.compare(*op, *lhs, *rhs, *exact)?,
            Op::Unary { op, src } => self.unary(*op, *src)?,
            Op::Select { cond, then_value, else_value } => self.select(*cond, *then_value, *else_value)?,
            Op::Call { callee, args, .. } => self.call(site, callee, args)?,
            Op::Nop
            | Op::KeepAlive { .. }
            | Op::ReleaseStrong { .. }
            | Op::Safepoint { .. }
            | Op::Barrier { .. }
            | Op::Debug { .. } => return Ok(None),
            op if let Some(what) = op.unsupported() => {
                self.cg.fail(&format!("a {what} is not supported"), self.at())?
            }
            op => self.object_op(site, op)?,
        }))
    }
}
