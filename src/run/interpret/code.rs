//! A function made ready to run: values have dense slots, and edges know what their PHIs choose.

use super::bypassed::bypassed;
use super::value::Value;
use crate::analysis::builtins::Builtin;
use crate::analysis::{Analysis, Conversion, Dispatch, ModuleIndex, NewObject, Target};
use crate::mir::{BinaryOp, Block, BlockIdx, CompareOp, Constant, Inst, Label, Op, Operand, Site, ValueId};

/// A position in a frame. A defined value's is its `Defs::number`.
pub type Slot = u32;

pub struct Code<'a> {
    pub position: usize,
    pub analysis: &'a Analysis,
    pub params: Vec<Slot>,
    pub steps: Vec<Step<'a>>,
    pub edges: Vec<Edge>,
    /// The first step of each block.
    pub starts: Vec<usize>,
    /// The values that some use can reach without their one definition, each with its block.
    /// A valid function has none.
    pub bypassed: Vec<(Slot, BlockIdx)>,
    /// The step at which a call begins.
    pub first: usize,
}

pub struct Step<'a> {
    pub action: Action<'a>,
    pub dst: Slot,
    pub site: Site,
}

/// The commonest ops have a form of their own; the rest are run from the MIR.
#[repr(u8)]
pub enum Action<'a> {
    Integer(i64),
    Constant(Value),
    Copy(Slot),
    Binary(BinaryOp, Slot, Slot, Conversion),
    Compare(CompareOp, Slot, Slot, Conversion),
    /// The number of an edge, which is `None` if its block does not exist.
    Jump(Option<u32>),
    Branch(Slot, Option<u32>, Option<u32>),
    Return(Option<Slot>),
    Call {
        function: usize,
        args: Box<[Slot]>,
    },
    Builtin {
        builtin: Builtin,
        args: Box<[Slot]>,
    },
    /// `args` begins with the receiver.
    Method {
        dispatch: &'a Dispatch,
        args: Box<[Slot]>,
    },
    /// `args` holds the operands, in the order of `Op::for_each_use`.
    Other {
        op: &'a Op,
        args: Box<[Slot]>,
    },
    Release(Box<[Slot]>),
    /// An instruction that could not be read, or the end of a block that has no terminator.
    Fault,
    /// The function was not read whole, or has no blocks, or has a PHI in its entry block.
    EntryFault,
}

pub struct Edge {
    pub from: BlockIdx,
    pub to: BlockIdx,
    pub choices: Vec<Choice>,
    /// Whether `choices` has exactly one for each PHI of the target.
    pub is_wired: bool,
    /// Whether it begins another turn of a loop: its target dominates its source.
    pub is_back: bool,
}

/// The input that a PHI takes on one edge.
pub struct Choice {
    pub phi: Site,
    pub input: Operand,
    pub src: Slot,
    pub dst: Slot,
}

impl<'a> Code<'a> {
    pub fn new(analysis: &'a Analysis, position: usize, index: &ModuleIndex) -> Self {
        let function = &*analysis.function;
        let starts_plainly = |entry: &Block| !entry.insts.iter().any(|inst| inst.op.is_phi());
        let mut code = Self {
            position,
            analysis,
            params: Vec::new(),
            steps: Vec::new(),
            edges: Vec::new(),
            starts: Vec::new(),
            bypassed: bypassed(analysis),
            first: 0,
        };
        code.params = function.params.iter().map(|param| code.slot(param.id)).collect();
        for block in function.block_indices() {
            code.add_block(index, block);
        }
        code.wire_phis();
        let entry = analysis.cfg.entry;
        if function.complete && function.blocks.get(entry.index()).is_some_and(starts_plainly) {
            code.first = code.starts[entry.index()];
        } else {
            code.first = code.steps.len();
            code.steps.push(Step {
                action: Action::EntryFault,
                dst: 0,
                site: Site { block: entry, position: 0 },
            });
        }
        code
    }

    /// After the defined values come a slot that is never written, and one that is never read.
    pub fn slot_count(&self) -> usize {
        self.analysis.defs.count() + 2
    }

    pub fn slot(&self, value: ValueId) -> Slot {
        self.analysis.defs.number(value).unwrap_or(self.analysis.defs.count()) as Slot
    }

    /// Where the result of an instruction without a `dst` goes.
    pub fn unnamed_slot(&self) -> Slot {
        self.slot_count() as Slot - 1
    }

    /// There is none past the end of a block, nor in a function without blocks.
    pub fn inst(&self, site: Site) -> Option<&'a Inst> {
        self.analysis.function.blocks.get(site.block.index())?.insts.get(site.position as usize)
    }

    pub fn edges_from(&self, block: BlockIdx) -> impl Iterator<Item = &Edge> {
        let first = self.edges.partition_point(|edge| edge.from < block);
        self.edges[first..].iter().take_while(move |edge| edge.from == block)
    }

    fn dst(&self, inst: &Inst) -> Slot {
        inst.dst.map_or(self.unnamed_slot(), |dst| self.slot(dst.id))
    }

    fn add_block(&mut self, index: &ModuleIndex, block: BlockIdx) {
        let function = &*self.analysis.function;
        self.starts.push(self.steps.len());
        for (site, inst) in function.insts_in(block).filter(|(_, inst)| !inst.op.is_phi()) {
            let action = self.action(index, site, &inst.op);
            self.steps.push(Step { action, dst: self.dst(inst), site });
            if inst.ends_block() {
                return;
            }
        }
        let site = Site { block, position: function[block].insts.len() as u32 };
        self.steps.push(Step { action: Action::Fault, dst: 0, site });
    }

    fn action(&mut self, index: &ModuleIndex, site: Site, op: &'a Op) -> Action<'a> {
        match *op {
            Op::Const(Constant::Integer(number)) => Action::Integer(number),
            Op::Const(ref constant) => Action::Constant(constant.into()),
            Op::Copy { src } => Action::Copy(self.slot(src.id)),
            Op::Binary { op, lhs, rhs, exact } if exact.is_none() || !op.can_overflow() => Action::Binary(
                op,
                self.slot(lhs.id),
                self.slot(rhs.id),
                self.analysis.targets.conversion(site),
            ),
            Op::Compare { op, lhs, rhs, exact: None, .. } => Action::Compare(
                op,
                self.slot(lhs.id),
                self.slot(rhs.id),
                self.analysis.targets.conversion(site),
            ),
            Op::Jump { target } => Action::Jump(self.edge(site.block, target)),
            Op::Branch { cond, then_block, else_block } => Action::Branch(
                self.slot(cond.id),
                self.edge(site.block, then_block),
                self.edge(site.block, else_block),
            ),
            Op::Return { value } => Action::Return(value.map(|value| self.slot(value.id))),
            Op::Invalid => Action::Fault,
            Op::ReleaseStrong { .. } => Action::Release(self.operands(op)),
            Op::Call { ref args, .. } if let Some(call) = self.call(index, site, op, args) => call,
            Op::Binary { .. }
            | Op::Compare { .. }
            | Op::Unary { .. }
            | Op::Select { .. }
            | Op::Phi { .. }
            | Op::Call { .. }
            | Op::TypeCheck { .. }
            | Op::TypeCast { .. }
            | Op::FieldGet { .. }
            | Op::FieldSet { .. }
            | Op::VariantMake { .. }
            | Op::VariantTag { .. }
            | Op::VariantProject { .. }
            | Op::StaticLoad { .. }
            | Op::WeakNew { .. }
            | Op::WeakLoad { .. }
            | Op::RefNew { .. }
            | Op::Load { .. }
            | Op::Store { .. }
            | Op::Nop
            | Op::KeepAlive { .. }
            | Op::Safepoint { .. }
            | Op::Barrier { .. }
            | Op::Debug { .. }
            | Op::Closure { .. }
            | Op::LoopForm
            | Op::Throw { .. }
            | Op::Catch { .. } => Action::Other { op, args: self.operands(op) },
        }
    }

    fn operands(&self, op: &Op) -> Box<[Slot]> {
        let mut slots = Vec::new();
        op.for_each_use(|used| slots.push(self.slot(used.id)));
        slots.into()
    }

    fn call(&self, index: &ModuleIndex, site: Site, op: &Op, args: &[Operand]) -> Option<Action<'a>> {
        let args = args.iter().map(|arg| self.slot(arg.id)).collect();
        match self.analysis.targets.get(site)? {
            Target::Function(callee) => Some(Action::Call { function: index.position(&callee.name)?, args }),
            &Target::Builtin(builtin) => Some(Action::Builtin { builtin, args }),
            &Target::New(NewObject::Builtin(constructor)) => {
                Some(Action::Builtin { builtin: Builtin::New(constructor), args })
            }
            Target::Method { dispatch, .. } => Some(Action::Method { dispatch, args: self.operands(op) }),
            Target::New(_)
            | Target::Runtime { .. }
            | Target::Library { .. }
            | Target::Table(_)
            | Target::Type(_)
            | Target::Conversion(_)
            | Target::ExactField(..)
            | Target::Unknown(_)
            | Target::Indirect => None,
        }
    }

    /// A branch with equal arms is one edge. Edges stay sorted by the block that they leave.
    fn edge(&mut self, from: BlockIdx, target: Label) -> Option<u32> {
        let to = self.analysis.cfg.position(target.id)?;
        if self.edges.last().is_none_or(|last| (last.from, last.to) != (from, to)) {
            let is_back = self.analysis.dominators.dominates(to, from);
            self.edges.push(Edge { from, to, choices: Vec::new(), is_wired: true, is_back });
        }
        Some(self.edges.len() as u32 - 1)
    }

    /// A PHI counts wherever it is in its block, as if it came first.
    fn wire_phis(&mut self) {
        let analysis = self.analysis;
        let mut phi_counts = vec![0; analysis.function.blocks.len()];
        for (phi, inst) in analysis.function.insts() {
            let Op::Phi { inputs, .. } = &inst.op else { continue };
            phi_counts[phi.block.index()] += 1;
            for input in inputs {
                let choice =
                    Choice { phi, input: input.value, src: self.slot(input.value.id), dst: self.dst(inst) };
                let Some(from) = analysis.cfg.position(input.block.id) else { continue };
                let first = self.edges.partition_point(|edge| edge.from < from);
                let mut leaving = self.edges[first..].iter_mut().take_while(|edge| edge.from == from);
                let Some(edge) = leaving.find(|edge| edge.to == phi.block) else { continue };
                match edge.choices.last().filter(|earlier| earlier.phi == phi) {
                    Some(earlier) => edge.is_wired &= earlier.input.id == input.value.id,
                    None => edge.choices.push(choice),
                }
            }
        }
        for edge in &mut self.edges {
            edge.is_wired &= edge.choices.len() == phi_counts[edge.to.index()];
        }
    }
}
