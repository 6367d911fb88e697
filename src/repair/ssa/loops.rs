//! Turns a `while` whose body assigns a variable into real blocks, so that it can have PHIs.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::mir::{Block, BlockId, Inst, Label, Op, Span, ValueId};
use crate::repair::draft::{Draft, new_inst};

pub fn expand(draft: &mut Draft, variables: &FxHashSet<ValueId>) {
    // A block's successors are now reached from the last of its pieces.
    let mut exits: FxHashMap<BlockId, BlockId> = FxHashMap::default();
    for block in std::mem::take(&mut draft.function.blocks) {
        let loops = assigning_loops(&block, variables);
        if loops.is_empty() {
            draft.function.blocks.push(block);
        } else {
            exits.insert(block.label.id, split(draft, block, &loops));
        }
    }
    for inst in draft.function.blocks.iter_mut().flat_map(|block| &mut block.insts) {
        let Op::Phi { inputs, .. } = &mut inst.op else { continue };
        for input in inputs {
            input.block.id = exits.get(&input.block.id).copied().unwrap_or(input.block.id);
        }
    }
}

/// The positions of the outermost `while`s that define one of `variables`.
fn assigning_loops(block: &Block, variables: &FxHashSet<ValueId>) -> FxHashSet<usize> {
    let mut outermost = 0;
    let mut loops = FxHashSet::default();
    for (position, inst) in block.insts.iter().enumerate().take_while(|(_, inst)| !inst.ends_block()) {
        if inst.depth == 0 {
            outermost = position;
        } else if inst.dst.is_some_and(|dst| variables.contains(&dst.id)) {
            loops.insert(outermost);
        }
    }
    loops
}

/// Adds the pieces of `block` to the draft, and returns the id of the last.
fn split(draft: &mut Draft, block: Block, loops: &FxHashSet<usize>) -> BlockId {
    let mut piece = Block { insts: Vec::new(), ..block };
    // The test and the exit of each loop that is open.
    let mut open: Vec<(Label, Label)> = Vec::new();
    let mut has_returned = false;
    for (position, inst) in block.insts.into_iter().enumerate() {
        if open.is_empty() && !loops.contains(&position) {
            piece.insts.push(inst);
            continue;
        }
        let span = inst.op_span;
        if std::mem::take(&mut has_returned) && inst.op != Op::EndWhile {
            let unreachable = draft.fresh_label(span);
            begin(draft, &mut piece, unreachable);
        }
        let control = |op, span: Span| Inst { index: inst.index, ..new_inst(op, None, span) };
        match inst.op {
            Op::While { cond } => {
                let [test, body, exit] = [(); 3].map(|()| draft.fresh_label(span));
                piece.insts.push(control(Op::Jump { target: test }, span));
                begin(draft, &mut piece, test);
                piece.insts.push(control(Op::Branch { cond, then_block: body, else_block: exit }, span));
                begin(draft, &mut piece, body);
                open.push((test, exit));
            }
            Op::EndWhile => {
                let Some((test, exit)) = open.pop() else { continue };
                if !piece.insts.last().is_some_and(Inst::ends_block) {
                    piece.insts.push(control(Op::Jump { target: test }, test.span));
                }
                begin(draft, &mut piece, exit);
            }
            _ => {
                has_returned = inst.op.is_terminator();
                piece.insts.push(Inst { depth: 0, ..inst });
            }
        }
    }
    let last = piece.label.id;
    draft.function.blocks.push(piece);
    last
}

/// Adds the current piece to the draft, and starts another.
fn begin(draft: &mut Draft, piece: &mut Block, label: Label) {
    let next = Block { label, insts: Vec::new(), span: label.span };
    draft.function.blocks.push(std::mem::replace(piece, next));
}
