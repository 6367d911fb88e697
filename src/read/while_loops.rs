//! Expands each `while` into blocks, so that nothing after the reader knows of it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::mir::{Block, BlockId, FreshIds, Inst, Label, Op, Operand, Origin, Span};

/// Where the instructions of a block enter and leave the body of a `while`.
pub struct Mark {
    pub block: usize,
    /// The position of the instruction that follows it.
    pub position: usize,
    pub edge: Edge,
}

pub enum Edge {
    /// `at` has the spans and the index of the `while`.
    Enter {
        cond: Operand,
        at: Box<Inst>,
    },
    Leave,
}

/// `marks` are in the order of the text.
pub fn expand(blocks: Vec<Block>, marks: Vec<Mark>) -> Vec<Block> {
    if marks.is_empty() {
        return blocks;
    }
    let mut taken: FxHashSet<_> = blocks.iter().map(|block| block.label.id.0).collect();
    for inst in blocks.iter().flat_map(|block| &block.insts) {
        inst.op.for_each_label(|label| taken.extend([label.id.0]));
    }
    let mut cutter = Cutter { blocks: Vec::new(), ids: FreshIds::new(taken), open: Vec::new() };
    // A block's successors are reached from the part that holds its terminator.
    let mut exits: FxHashMap<BlockId, BlockId> = FxHashMap::default();
    let mut marks = marks.into_iter().peekable();
    for (number, mut block) in blocks.into_iter().enumerate() {
        let (id, mut insts) = (block.label.id, std::mem::take(&mut block.insts).into_iter());
        cutter.blocks.push(block);
        for position in 0.. {
            while let Some(mark) = marks.next_if(|mark| (mark.block, mark.position) == (number, position)) {
                cutter.cross(mark.edge);
            }
            let Some(inst) = insts.next() else { break };
            if cutter.open.is_empty() && inst.ends_block() {
                exits.entry(id).or_insert(cutter.current().label.id);
            }
            cutter.push(inst);
        }
        exits.entry(id).or_insert(cutter.current().label.id);
    }
    for inst in cutter.blocks.iter_mut().flat_map(|block| &mut block.insts) {
        let Op::Phi { inputs, .. } = &mut inst.op else { continue };
        for input in inputs {
            input.block.id = exits.get(&input.block.id).copied().unwrap_or(input.block.id);
        }
    }
    cutter.blocks
}

struct Cutter {
    blocks: Vec<Block>,
    ids: FreshIds,
    /// For each loop that is open: the jump to its test, and its exit.
    open: Vec<(Inst, BlockId)>,
}

impl Cutter {
    fn current(&mut self) -> &mut Block {
        self.blocks.last_mut().expect("a block is begun before it is cut")
    }

    fn has_returned(&mut self) -> bool {
        !self.open.is_empty() && self.current().insts.last().is_some_and(Inst::ends_block)
    }

    /// What follows a `ret` in a body is dead, but no fault.
    fn push(&mut self, inst: Inst) {
        if self.has_returned() {
            let dead = BlockId(self.ids.take());
            self.begin(dead);
        }
        self.current().insts.push(inst);
    }

    fn begin(&mut self, id: BlockId) {
        let last = self.current();
        let part = Block::new(Label { id, span: last.label.span }, last.span);
        let part_of = Some(last.written_id());
        self.blocks.push(Block { part_of, ..part });
    }

    fn cross(&mut self, edge: Edge) {
        match edge {
            Edge::Enter { cond, at } => {
                let [test, body, exit] =
                    [(); 3].map(|()| Label { id: BlockId(self.ids.take()), span: at.op_span });
                let implied = |op, span: Span| Inst { op, span, origin: Origin::Implied, ..(*at).clone() };
                // The branch stands for the `while` in a hover, so the jumps take up no text.
                let jump = implied(Op::Jump { target: test }, Span { end: at.span.start, ..at.span });
                self.push(jump.clone());
                self.begin(test.id);
                self.push(implied(Op::Branch { cond, then_block: body, else_block: exit }, at.span));
                self.begin(body.id);
                self.open.push((jump, exit.id));
            }
            Edge::Leave => {
                let has_returned = self.has_returned();
                let Some((jump, exit)) = self.open.pop() else { return };
                self.current().insts.extend((!has_returned).then_some(jump));
                self.begin(exit);
            }
        }
    }
}
