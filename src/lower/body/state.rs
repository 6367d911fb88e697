//! What is known while one function is lowered: its blocks, and the values that they define.

use std::cell::Cell;

use anyhow::{Context as _, Result};
use inkwell::basic_block::BasicBlock;
use inkwell::debug_info::DILocalVariable;
use inkwell::llvm_sys::core::LLVMBuildFreeze;
use inkwell::types::BasicTypeEnum;
use inkwell::values::{
    AsValueRef, BasicValue, BasicValueEnum, FunctionValue, InstructionValue, PhiValue, PointerValue,
};
use rustc_hash::FxHashMap;

use crate::analysis::{Analysis, Kind, ValueKinds};
use crate::diagnostic::wording::abridged;
use crate::lower::codegen::Codegen;
use crate::lower::origins::FunctionOrigin;
use crate::lower::plan::FunctionPlan;
use crate::lower::scope::Style;
use crate::lower::value::Val;
use crate::mir::{BlockIdx, Kinds, Name, Operand, Site, ValueId};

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
    /// A function that is lowered alone, or that cannot run, has none.
    pub plan: Option<&'a FunctionPlan<'a>>,
    kinds: &'a ValueKinds,
    pub result: Kinds,
    pub lowered: Lowered<'ctx>,
    /// By `Defs::number`.
    values: Vec<Option<BasicValueEnum<'ctx>>>,
    /// For each block, the PHIs that read a value when it is left.
    pub edge_inputs: Vec<Vec<(PhiValue<'ctx>, Operand)>>,
    pub block: BlockIdx,
    /// The current block's name for run-time errors, once something has needed it.
    pub place: Cell<Option<PointerValue<'ctx>>>,
    /// The library's `Frame` and its `RootMap`, if the function has roots.
    pub frame: Option<(PointerValue<'ctx>, PointerValue<'ctx>)>,
    /// The strings that each postponed sum stands for.
    pub waiting: FxHashMap<ValueId, Vec<Val<'ctx>>>,
    /// Room for the pieces of a long chain of `+`.
    pub pieces: Option<PointerValue<'ctx>>,
    pub origin: Option<&'a FunctionOrigin>,
    /// The current instruction's line there, or 0.
    pub line: Cell<u32>,
    pub variables: FxHashMap<&'a Name, Variable<'ctx>>,
}

/// A variable that a debugger can show.
pub struct Variable<'ctx> {
    /// What holds any of its values.
    pub form: BasicTypeEnum<'ctx>,
    /// Its place on the stack, if it has one.
    pub home: Option<PointerValue<'ctx>>,
    pub described: Option<DILocalVariable<'ctx>>,
}

impl<'ctx, 'a> Body<'ctx, 'a> {
    pub fn new(
        cg: &'a Codegen<'ctx, 'a>,
        analysis: &'a Analysis,
        plan: Option<&'a FunctionPlan<'a>>,
    ) -> Self {
        let mir = &analysis.function;
        let function = cg.function(&mir.name.node, mir.params.len());
        let inferred = cg.scope.and_then(|scope| scope.kinds_of(&mir.name.node));
        Self {
            cg,
            analysis,
            plan,
            kinds: inferred.map_or(&analysis.kinds, |kinds| &kinds.values),
            result: inferred.map_or(Kinds::ANY, |kinds| kinds.result.set),
            lowered: Lowered { function, blocks: Vec::new(), ends: Vec::new() },
            values: vec![None; analysis.defs.count()],
            edge_inputs: vec![Vec::new(); mir.blocks.len()],
            block: analysis.cfg.entry,
            place: Cell::default(),
            frame: None,
            waiting: FxHashMap::default(),
            pieces: None,
            origin: cg.scope.and_then(|scope| scope.origin_of(&mir.name.node)),
            line: Cell::new(0),
            variables: FxHashMap::default(),
        }
    }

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

    /// The name of the current function and block, and any source's line, for a run-time error to quote.
    pub fn at(&self) -> PointerValue<'ctx> {
        let place = self.place.get().unwrap_or_else(|| {
            let function = &self.analysis.function;
            let label = function[self.block].label.to_string();
            let name = abridged(&function.name.node);
            let names_line = self.line.get() > 0 && self.cg.scope.is_some_and(|scope| scope.names_lines);
            let line = if names_line {
                self.origin.map(|origin| format!("{}:{}", origin.file, self.line.get()))
            } else {
                None
            };
            self.cg.place(&label, &format!("{name}, {label}"), line.as_deref())
        });
        self.place.set(Some(place));
        place
    }

    pub fn bind(&mut self, value: Operand, llvm: BasicValueEnum<'ctx>) {
        if let Some(number) = self.analysis.defs.number(value.id) {
            self.values[number] = Some(llvm);
        }
    }

    pub fn last_instruction(&self) -> Option<InstructionValue<'ctx>> {
        self.cg.builder.get_insert_block()?.get_last_instruction()
    }

    /// Records that everything after the instruction `before` came from `site`.
    pub fn note_end(&mut self, site: Site, before: Option<InstructionValue<'ctx>>) {
        if self.cg.style == Style::Readable {
            self.lowered.ends.extend(
                self.last_instruction().filter(|&last| Some(last) != before).map(|last| (last, site)),
            );
        }
    }

    pub fn define(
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
}
