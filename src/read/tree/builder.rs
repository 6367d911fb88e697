//! Builds one function in SSA form, from structured code.
//!
//! Each assignment is a `copy` that bears its variable's name. Where paths meet, a variable gets a
//! PHI if they disagree on it.

use crate::diagnostic::{Code, Diagnostic};
use crate::mir::{
    Block, BlockId, Constant, Function, Inst, Kinds, Label, Name, Op, Operand, Origin, PhiInput, Span,
    Spanned, TypeHint, ValueId,
};
use crate::read::fields::Read;

/// Every jump and look-up costs one for each variable in scope. This much takes about a second.
const MOST_WORK: usize = 100_000_000;
const WORK_OF_AN_INSTRUCTION: usize = 20;

pub struct Builder {
    function: Function,
    /// The offset that spans count from.
    start: u32,
    /// The node that is being translated, in the file.
    pub span: Span,
    /// The variables in scope, the innermost last. One that only carries a result has no name.
    pub variables: Vec<(Option<Name>, ValueId)>,
    /// False after a jump, when nothing is emitted until a block that can be reached begins.
    pub is_reachable: bool,
    values: u32,
    blocks: u32,
    work: usize,
}

/// A block that jumps lead to, with what each of them has in the variables that it can see.
pub struct Join {
    id: BlockId,
    depth: usize,
    arrivals: Vec<(BlockId, Vec<ValueId>)>,
}

/// The start of a loop, whose PHIs get their inputs when the loop has ended.
pub struct Header {
    position: usize,
    /// The variable of each PHI.
    carried: Vec<usize>,
}

impl Builder {
    pub fn new(name: Spanned<Name>, start: u32) -> Self {
        let (span, function) =
            (name.span, Function::new(Spanned { span: name.span.relative_to(start), ..name }));
        let mut builder = Self {
            function,
            start,
            span,
            variables: Vec::new(),
            is_reachable: true,
            values: 0,
            blocks: 1,
            work: 0,
        };
        builder.begin(BlockId(0));
        builder
    }

    pub fn finish(self) -> Function {
        self.function
    }

    pub fn require_room(&self) -> Read<()> {
        if self.work > MOST_WORK {
            return Err(Diagnostic::new(
                Code::LimitExceeded,
                self.span,
                "this function has too many variables and branches to be translated",
            )
            .into());
        }
        Ok(())
    }

    pub fn here<T>(&self, node: T) -> Spanned<T> {
        Spanned { node, span: self.span.relative_to(self.start) }
    }

    pub fn operand(&self, id: ValueId) -> Operand {
        Operand { id, span: self.here(()).span }
    }

    fn label(&self, id: BlockId) -> Label {
        Label { id, span: self.here(()).span }
    }

    fn fresh(&mut self, variable: Option<Name>) -> Operand {
        self.values += 1;
        let id = ValueId(self.values - 1);
        self.function.variables.extend(variable.map(|name| (id, name)));
        self.operand(id)
    }

    pub fn parameter(&mut self, name: Name) {
        let param = self.fresh(Some(name.clone()));
        self.function.params.push(param);
        self.variables.push((Some(name), param.id));
    }

    pub fn emit(&mut self, op: Op) -> Operand {
        self.define(None, op)
    }

    pub fn constant(&mut self, constant: Constant) -> Operand {
        self.emit(Op::Const(constant))
    }

    fn define(&mut self, variable: Option<Name>, op: Op) -> Operand {
        let dst = self.fresh(variable);
        // Without hints a bool would compare as an integer, and be written back as one.
        if matches!(op, Op::Compare { .. } | Op::Const(Constant::Bool(_))) {
            self.function.value_types.insert(dst.id, TypeHint::of(Kinds::BOOL));
        }
        self.push(Some(dst), op);
        dst
    }

    /// Emits an instruction that has no result.
    pub fn perform(&mut self, op: Op) {
        self.push(None, op);
    }

    fn push(&mut self, dst: Option<Operand>, op: Op) {
        self.work += WORK_OF_AN_INSTRUCTION;
        let (span, ends_block) = (self.here(()).span, op.is_terminator());
        if self.is_reachable
            && let Some(block) = self.function.blocks.last_mut()
        {
            let index = block.insts.len() as u32;
            block.insts.push(Inst {
                op,
                dst,
                span,
                op_span: span,
                index,
                line: None,
                origin: Origin::Written,
            });
        }
        self.is_reachable &= !ends_block;
    }

    pub fn find(&mut self, name: &str) -> Option<usize> {
        self.work += self.variables.len();
        self.variables.iter().rposition(|(known, _)| known.as_deref() == Some(name))
    }

    pub fn read(&self, variable: usize) -> Operand {
        self.operand(self.variables[variable].1)
    }

    pub fn declare(&mut self, name: Option<Name>, value: Operand) -> usize {
        self.variables.push((name, value.id));
        self.assign(self.variables.len() - 1, value);
        self.variables.len() - 1
    }

    pub fn assign(&mut self, variable: usize, value: Operand) {
        let name = self.variables[variable].0.clone();
        self.variables[variable].1 =
            if name.is_some() { self.define(name, Op::Copy { src: value }).id } else { value.id };
    }

    pub fn join(&mut self) -> Join {
        self.blocks += 1;
        Join { id: BlockId(self.blocks - 1), depth: self.variables.len(), arrivals: Vec::new() }
    }

    fn arrive(&mut self, join: &mut Join) -> Label {
        if self.is_reachable
            && let Some(block) = self.function.blocks.last()
        {
            self.work += join.depth;
            join.arrivals.push((
                block.label.id,
                self.variables[..join.depth].iter().map(|&(_, value)| value).collect(),
            ));
        }
        self.label(join.id)
    }

    pub fn jump(&mut self, join: &mut Join) {
        let target = self.arrive(join);
        self.perform(Op::Jump { target });
    }

    /// Goes on in a new block if `cond` holds, and returns the block for when it does not.
    pub fn branch(&mut self, cond: Operand) -> Join {
        let (mut taken, mut other) = (self.join(), self.join());
        let (then_block, else_block) = (self.arrive(&mut taken), self.arrive(&mut other));
        self.perform(Op::Branch { cond, then_block, else_block });
        self.land(taken);
        other
    }

    /// Goes on in the block, if anything leads to it.
    pub fn land(&mut self, join: Join) {
        let Some((_, first)) = join.arrivals.first() else { return };
        self.begin(join.id);
        for (variable, &value) in first.iter().enumerate() {
            self.variables[variable].1 = value;
            if join.arrivals.iter().any(|(_, values)| values[variable] != value) {
                self.merge(variable, self.inputs(&join, variable));
            }
        }
    }

    /// Falls into the start of a loop in which the variables that pass `is_assigned` may change.
    pub fn open_loop(&mut self, join: &mut Join, is_assigned: impl Fn(&str) -> bool) -> Option<Header> {
        self.jump(join);
        join.arrivals.first()?;
        self.begin(join.id);
        let carried: Vec<_> = (0..join.depth)
            .filter(|&variable| self.variables[variable].0.as_deref().is_some_and(&is_assigned))
            .collect();
        carried.iter().for_each(|&variable| self.merge(variable, Vec::new()));
        Some(Header { position: self.function.blocks.len() - 1, carried })
    }

    pub fn close_loop(&mut self, header: Header, join: &Join) {
        for (position, &variable) in header.carried.iter().enumerate() {
            let inputs = self.inputs(join, variable);
            self.function.blocks[header.position].insts[position].op = Op::Phi { inputs, declared: None };
        }
    }

    fn inputs(&self, join: &Join, variable: usize) -> Vec<PhiInput> {
        let input = |(from, values): &(BlockId, Vec<ValueId>)| PhiInput {
            value: self.operand(values[variable]),
            block: self.label(*from),
        };
        join.arrivals.iter().map(input).collect()
    }

    fn merge(&mut self, variable: usize, inputs: Vec<PhiInput>) {
        self.variables[variable].1 =
            self.define(self.variables[variable].0.clone(), Op::Phi { inputs, declared: None }).id;
    }

    fn begin(&mut self, id: BlockId) {
        let label = self.label(id);
        self.function.blocks.push(Block::new(label, label.span));
        self.is_reachable = true;
    }
}
