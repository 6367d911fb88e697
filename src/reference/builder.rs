//! Builds one function in SSA form, from structured code.
//!
//! Each assignment is a `copy` that bears its variable's name. Where paths meet, a variable gets a PHI if they
//! disagree on it. A join looks only at the variables that its statement assigns, which keeps the cost linear.

use std::rc::Rc;

use super::variables::{VariableIdx, Variables};
use crate::mir::{
    Block, BlockId, Constant, Function, Inst, Kinds, Label, Name, Op, Operand, Origin, PhiInput, Span,
    Spanned, TypeHint, ValueId,
};

pub struct Builder {
    pub function: Function,
    /// The offset that spans count from.
    start: u32,
    /// What is being translated, in the file.
    pub span: Span,
    /// Stands for code that is written outside the function.
    pub pinned: Option<Span>,
    pub variables: Variables,
    /// False after a jump, when nothing is emitted until a block that can be reached begins.
    pub is_reachable: bool,
    /// The instructions and the values passed to joins, so far.
    pub size: usize,
    values: u32,
    blocks: u32,
}

/// The variables that may change within a statement or an expression.
pub type Carried = Rc<[VariableIdx]>;

/// A block that jumps lead to.
pub struct Join {
    id: BlockId,
    pub carried: Carried,
    /// Where each jump is from, and what it has in the carried variables; then the result, if the jumps give one.
    arrivals: Vec<(BlockId, Vec<ValueId>)>,
}

/// The position of a loop's first block, whose PHIs get their inputs when the loop has ended.
pub struct Header(usize);

impl Builder {
    pub fn new(name: Spanned<Name>, start: u32) -> Self {
        let mut builder = Self {
            span: name.span,
            function: Function::new(Spanned { span: name.span.relative_to(start), ..name }),
            start,
            pinned: None,
            variables: Variables::default(),
            is_reachable: true,
            size: 0,
            values: 0,
            blocks: 1,
        };
        builder.begin(BlockId(0));
        builder
    }

    pub fn here<T>(&self, node: T) -> Spanned<T> {
        Spanned { node, span: self.pinned.unwrap_or(self.span).relative_to(self.start) }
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

    pub fn parameter(&mut self, name: Name) -> Operand {
        let param = self.fresh(Some(name.clone()));
        self.function.params.push(param);
        self.variables.declare(name, param.id);
        param
    }

    pub fn emit(&mut self, op: Op) -> Operand {
        self.define(None, op)
    }

    pub fn constant(&mut self, constant: Constant) -> Operand {
        self.emit(Op::Const(constant))
    }

    pub fn define(&mut self, variable: Option<Name>, op: Op) -> Operand {
        let dst = self.fresh(variable);
        self.push(Some(dst), op);
        dst
    }

    /// Emits an instruction that has no result.
    pub fn perform(&mut self, op: Op) {
        self.push(None, op);
    }

    fn push(&mut self, dst: Option<Operand>, op: Op) {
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
        self.size += 1;
        self.is_reachable &= !ends_block;
    }

    /// The class of an object that is `me` or new, or a copy of one.
    pub fn class_of(&self, value: Operand) -> Option<&Name> {
        self.function.value_types.get(&value.id)?.class.as_ref()
    }

    pub fn set_class(&mut self, value: Operand, class: Name) {
        if self.is_reachable {
            self.function.value_types.insert(value.id, TypeHint { kind: Kinds::FOREIGN, class: Some(class) });
        }
    }

    pub fn read(&self, variable: VariableIdx) -> Operand {
        self.operand(self.variables[variable].value)
    }

    pub fn join(&mut self, carried: &Carried) -> Join {
        Join { id: self.new_block(), carried: Rc::clone(carried), arrivals: Vec::new() }
    }

    fn new_block(&mut self) -> BlockId {
        self.blocks += 1;
        BlockId(self.blocks - 1)
    }

    fn arrive(&mut self, join: &mut Join, result: Option<Operand>) -> Label {
        if self.is_reachable
            && let Some(block) = self.function.blocks.last()
        {
            self.size += join.carried.len();
            let values = join.carried.iter().map(|&variable| self.variables[variable].value);
            join.arrivals.push((block.label.id, values.chain(result.map(|result| result.id)).collect()));
        }
        self.label(join.id)
    }

    /// Of the jumps to one join, all have a result or none has.
    pub fn jump(&mut self, join: &mut Join, result: Option<Operand>) {
        let target = self.arrive(join, result);
        self.perform(Op::Jump { target });
    }

    /// Goes to `join` if the truth of `cond` is `sense`, and else on in a new block.
    pub fn jump_if(&mut self, cond: Operand, sense: bool, join: &mut Join) {
        if self.is_reachable {
            let next = self.new_block();
            let (taken, other) = (self.arrive(join, None), self.label(next));
            let (then_block, else_block) = if sense { (taken, other) } else { (other, taken) };
            self.perform(Op::Branch { cond, then_block, else_block });
            self.begin(next);
        }
    }

    /// Goes on in the block, if anything leads to it, and gives the result that the jumps have.
    pub fn land(&mut self, join: Join) -> Option<Operand> {
        let (_, first) = join.arrivals.first()?;
        self.begin(join.id);
        let mut result = None;
        for (position, &value) in first.iter().enumerate() {
            let variable = join.carried.get(position).copied();
            let is_agreed = join.arrivals.iter().all(|(_, values)| values[position] == value);
            let value = if is_agreed { value } else { self.phi(variable, self.inputs(&join, position)) };
            match variable {
                Some(variable) => self.variables[variable].value = value,
                None => result = Some(self.operand(value)),
            }
        }
        result
    }

    /// Falls into the start of a loop.
    pub fn open_loop(&mut self, join: &mut Join) -> Option<Header> {
        self.jump(join, None);
        join.arrivals.first()?;
        self.begin(join.id);
        for &variable in join.carried.iter() {
            self.variables[variable].value = self.phi(Some(variable), Vec::new());
        }
        Some(Header(self.function.blocks.len() - 1))
    }

    pub fn close_loop(&mut self, Header(block): Header, join: &Join) {
        for position in 0..join.carried.len() {
            let inputs = self.inputs(join, position);
            self.function.blocks[block].insts[position].op = Op::Phi { inputs, declared: None };
        }
    }

    fn inputs(&self, join: &Join, position: usize) -> Vec<PhiInput> {
        let input = |(from, values): &(BlockId, Vec<ValueId>)| PhiInput {
            value: self.operand(values[position]),
            block: self.label(*from),
        };
        join.arrivals.iter().map(input).collect()
    }

    fn phi(&mut self, variable: Option<VariableIdx>, inputs: Vec<PhiInput>) -> ValueId {
        let name = variable.map(|variable| self.variables[variable].name.clone());
        self.define(name, Op::Phi { inputs, declared: None }).id
    }

    fn begin(&mut self, id: BlockId) {
        let label = self.label(id);
        self.function.blocks.push(Block::new(label, label.span));
        self.is_reachable = true;
    }
}
