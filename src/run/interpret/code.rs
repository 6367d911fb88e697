//! A function made ready to run: values have dense slots, and edges know what their PHIs choose.

use super::Program;
use super::value::Value;
use crate::analysis::builtins::Builtin;
use crate::analysis::{Analysis, Dispatch, NewObject, Target};
use crate::mir::{BinaryOp, Block, BlockIdx, CompareOp, Inst, Label, Op, Operand, PhiInput, Site, ValueId};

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
    /// False if the function was not read whole, or has no blocks, or has a PHI in its entry block.
    pub can_be_entered: bool,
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
    Binary(BinaryOp, Slot, Slot),
    Compare(CompareOp, Slot, Slot),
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
    /// An instruction that could not be read, or the end of a block that has no terminator.
    Fault,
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
    pub fn new(program: &Program<'a>, position: usize) -> Self {
        let analysis = program.functions[position];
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
            can_be_entered: function.complete
                && function.blocks.get(analysis.cfg.entry.index()).is_some_and(starts_plainly),
        };
        code.params = function.params.iter().map(|param| code.slot(param.id)).collect();
        for block in function.block_indices() {
            code.add_block(program, block);
        }
        code.wire_phis();
        code
    }

    /// After the defined values come a slot that is never written, and one that is never read.
    pub fn slot_count(&self) -> usize {
        self.analysis.defs.count() + 2
    }

    pub fn slot(&self, value: ValueId) -> Slot {
        self.analysis.defs.number(value).unwrap_or(self.analysis.defs.count()) as Slot
    }

    fn dst(&self, inst: &Inst) -> Slot {
        inst.dst.map_or(self.slot_count() as Slot - 1, |dst| self.slot(dst.id))
    }

    fn add_block(&mut self, program: &Program<'a>, block: BlockIdx) {
        let function = &*self.analysis.function;
        self.starts.push(self.steps.len());
        for (site, inst) in function.insts_in(block).filter(|(_, inst)| !inst.op.is_phi()) {
            let action = self.action(program, site, &inst.op);
            self.steps.push(Step { action, dst: self.dst(inst), site });
            if inst.ends_block() {
                return;
            }
        }
        let site = Site { block, position: function[block].insts.len() as u32 };
        self.steps.push(Step { action: Action::Fault, dst: 0, site });
    }

    fn action(&mut self, program: &Program<'a>, site: Site, op: &'a Op) -> Action<'a> {
        match *op {
            Op::Const(ref constant) => match constant.into() {
                Value::Integer(number) => Action::Integer(number),
                value => Action::Constant(value),
            },
            Op::Copy { src } => Action::Copy(self.slot(src.id)),
            Op::Binary { op, lhs, rhs, exact } if exact.is_none() || !op.can_overflow() => {
                Action::Binary(op, self.slot(lhs.id), self.slot(rhs.id))
            }
            Op::Compare { op, lhs, rhs, exact: None } => {
                Action::Compare(op, self.slot(lhs.id), self.slot(rhs.id))
            }
            Op::Jump { target } => Action::Jump(self.edge(site.block, target)),
            Op::Branch { cond, then_block, else_block } => Action::Branch(
                self.slot(cond.id),
                self.edge(site.block, then_block),
                self.edge(site.block, else_block),
            ),
            Op::Return { value } => Action::Return(value.map(|value| self.slot(value.id))),
            Op::Invalid => Action::Fault,
            _ => {
                self.call(program, site, op).unwrap_or_else(|| Action::Other { op, args: self.operands(op) })
            }
        }
    }

    fn operands(&self, op: &Op) -> Box<[Slot]> {
        let mut slots = Vec::new();
        op.for_each_use(|used| slots.push(self.slot(used.id)));
        slots.into()
    }

    fn call(&self, program: &Program<'a>, site: Site, op: &Op) -> Option<Action<'a>> {
        let Op::Call { args, .. } = op else { return None };
        let args = args.iter().map(|arg| self.slot(arg.id)).collect();
        match self.analysis.targets.get(site)? {
            Target::Function(callee) => {
                Some(Action::Call { function: program.index.position(&callee.name)?, args })
            }
            &Target::Builtin(builtin) => Some(Action::Builtin { builtin, args }),
            &Target::New(NewObject::Builtin(constructor)) => {
                Some(Action::Builtin { builtin: Builtin::New(constructor), args })
            }
            Target::Method { dispatch, .. } => Some(Action::Method { dispatch, args: self.operands(op) }),
            _ => None,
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

fn bypassed(analysis: &Analysis) -> Vec<(Slot, BlockIdx)> {
    let Analysis { function, cfg, defs, .. } = analysis;
    let mut values = Vec::new();
    for (site, inst) in cfg.reverse_postorder().iter().flat_map(|&block| function.insts_in(block)) {
        let Op::Phi { inputs, .. } = &inst.op else {
            inst.op.for_each_use(|used| {
                values.extend((!analysis.is_available_at(used.id, site)).then_some(used.id))
            });
            continue;
        };
        let is_bypassed = |input: &&PhiInput| {
            let from = cfg.position(input.block.id).filter(|&from| cfg.is_reachable(from));
            from.is_some_and(|from| !analysis.is_available_after(input.value.id, from))
        };
        values.extend(inputs.iter().filter(is_bypassed).map(|input| input.value.id));
    }
    values.sort_unstable();
    values.dedup();
    let located = |value| Some((defs.number(value)? as Slot, defs.get(value)?.site()?.block));
    values.into_iter().filter(|&value| !defs.is_redefined(value)).filter_map(located).collect()
}
