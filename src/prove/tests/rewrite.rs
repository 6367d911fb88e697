//! Changes to a function, as a compiler might make them. Each leaves it alone where it does not apply.

use fastrand::Rng;

use crate::analysis::Analysis;
use crate::mir::{
    BinaryOp, Block, BlockId, Callee, CompareOp, Constant, Effect, Function, Inst, Label, Op, Operand, Site,
    Span, UnaryOp, ValueId,
};

pub type Rewrite = fn(&mut Editor<'_>) -> Option<()>;

/// These keep the meaning.
pub const KEEPING: [Rewrite; 6] =
    [copy_operand, recompute_operand, split_edge, negate_branch, mirror, drop_unused];

/// These keep it only for some kinds, or by luck.
pub const RISKY: [Rewrite; 10] = [
    other_operand,
    other_operand,
    other_operator,
    other_constant,
    swap_arms,
    exchange,
    hoist,
    repeat,
    repeat_receiver,
    speculate,
];

pub struct Editor<'a> {
    pub analysis: &'a Analysis,
    pub function: Function,
    pub random: &'a mut Rng,
}

impl Editor<'_> {
    fn site(&mut self, fits: impl Fn(&Inst) -> bool) -> Option<Site> {
        let insts = self
            .function
            .insts()
            .filter(|&(site, inst)| self.analysis.cfg.is_reachable(site.block) && fits(inst));
        let sites: Vec<_> = insts.map(|(site, _)| site).collect();
        self.random.choice(sites)
    }

    fn op(&mut self, site: Site) -> &mut Op {
        &mut self.function[site.block].insts[site.position as usize].op
    }

    fn operand(&mut self, site: Site) -> Option<ValueId> {
        let mut operands = Vec::new();
        self.function[site].op.for_each_use(|used| operands.push(used.id));
        self.random.choice(operands)
    }

    fn replace(&mut self, site: Site, old: ValueId, new: ValueId) {
        self.op(site).for_each_use_mut(|used| used.id = if used.id == old { new } else { used.id });
    }

    fn insert(&mut self, site: Site, op: Op) -> Operand {
        let id = ValueId(self.function.definitions().map(|it| it.id.0 + 1).max().unwrap_or(0));
        let result = Operand { id, span: Span::default() };
        let inst = Inst { dst: op.has_result().then_some(result), op, ..Inst::unread(Span::default(), 0) };
        self.function[site.block].insts.insert(site.position as usize, inst);
        result
    }

    /// Gives the instruction at `site` the result of a new one before it, in place of an operand.
    fn feed(&mut self, site: Site, old: ValueId, op: Op) {
        let new = self.insert(site, op).id;
        self.replace(Site { position: site.position + 1, ..site }, old, new);
    }
}

fn is_plain(inst: &Inst) -> bool {
    !inst.op.is_phi()
}

fn is_branch(inst: &Inst) -> bool {
    matches!(inst.op, Op::Branch { .. })
}

fn copy_operand(editor: &mut Editor<'_>) -> Option<()> {
    let site = editor.site(is_plain)?;
    let id = editor.operand(site)?;
    editor.feed(site, id, Op::Copy { src: Operand { id, span: Span::default() } });
    Some(())
}

/// A `+` is left out, since the text of an array may have changed.
fn recompute_operand(editor: &mut Editor<'_>) -> Option<()> {
    let site = editor.site(is_plain)?;
    let id = editor.operand(site)?;
    let op = editor.analysis.defs.origin_op(&editor.analysis.function, id)?;
    let is_pure = op.effect() == Effect::Computes && !matches!(op, Op::Binary { op: BinaryOp::Add, .. });
    is_pure.then(|| editor.feed(site, id, op.clone()))
}

fn split_edge(editor: &mut Editor<'_>) -> Option<()> {
    let site = editor.site(is_branch)?;
    let id = BlockId(editor.function.blocks.iter().map(|block| block.label.id.0 + 1).max()?);
    let (from, middle) = (editor.function[site.block].label.id, Label { id, span: Span::default() });
    let Op::Branch { then_block, else_block, .. } = editor.op(site) else { return None };
    let target = std::mem::replace(then_block, middle);
    if target.id == else_block.id {
        return None;
    }
    for inst in &mut editor.function[editor.analysis.cfg.position(target.id)?].insts {
        if let Op::Phi { inputs, .. } = &mut inst.op {
            inputs.iter_mut().filter(|input| input.block.id == from).for_each(|input| input.block = middle);
        }
    }
    let insts = vec![Inst { op: Op::Jump { target }, ..Inst::unread(Span::default(), 0) }];
    editor.function.blocks.push(Block { insts, ..Block::new(middle, Span::default()) });
    Some(())
}

fn negate_branch(editor: &mut Editor<'_>) -> Option<()> {
    let site = editor.site(is_branch)?;
    let Op::Branch { cond, then_block, else_block } = editor.op(site) else { return None };
    std::mem::swap(then_block, else_block);
    let src = *cond;
    editor.feed(site, src.id, Op::Unary { op: UnaryOp::Not, src });
    Some(())
}

fn mirror(editor: &mut Editor<'_>) -> Option<()> {
    use CompareOp::{Eq, Ge, Gt, Le, Lt, Ne};
    let site = editor.site(|inst| matches!(inst.op, Op::Compare { .. }))?;
    let Op::Compare { op, lhs, rhs, .. } = editor.op(site) else { return None };
    std::mem::swap(lhs, rhs);
    *op = [(Eq, Eq), (Ne, Ne), (Lt, Gt), (Gt, Lt), (Le, Ge), (Ge, Le)].into_iter().find(|it| it.0 == *op)?.1;
    Some(())
}

fn drop_unused(editor: &mut Editor<'_>) -> Option<()> {
    let defs = &editor.analysis.defs;
    let is_unused = |inst: &Inst| inst.dst.is_some_and(|dst| defs.uses(dst.id).is_empty());
    let site = editor
        .site(|inst| is_unused(inst) && matches!(inst.op.effect(), Effect::Computes | Effect::Merges))?;
    editor.function[site.block].insts.remove(site.position as usize);
    Some(())
}

fn other_operand(editor: &mut Editor<'_>) -> Option<()> {
    let is_phi = editor.random.bool();
    let (site, analysis) = (editor.site(|inst| inst.op.is_phi() == is_phi)?, editor.analysis);
    let old = editor.operand(site)?;
    let from = if let Op::Phi { inputs, .. } = &analysis.function[site].op {
        analysis.cfg.position(inputs.iter().find(|input| input.value.id == old)?.block.id)?
    } else {
        site.block
    };
    let new = editor.random.choice(Vec::from_iter(analysis.values_available_after(from).take(24)))?;
    editor.replace(site, old, new);
    Some(())
}

#[expect(clippy::wildcard_enum_match_arm, reason = "the site is one of two ops")]
fn other_operator(editor: &mut Editor<'_>) -> Option<()> {
    use BinaryOp::{Add, And, Div, Mul, Or, Rem, Shl, Shr, Sub, Xor};
    use CompareOp::{Eq, Ge, Gt, Le, Lt, Ne};
    let site = editor.site(|inst| matches!(inst.op, Op::Binary { .. } | Op::Compare { .. }))?;
    let binary = editor.random.choice([Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr])?;
    let (compare, is_commuted) = (editor.random.choice([Eq, Ne, Lt, Le, Gt, Ge])?, editor.random.bool());
    match editor.op(site) {
        Op::Binary { lhs, rhs, .. } if is_commuted => std::mem::swap(lhs, rhs),
        Op::Binary { op, .. } => *op = binary,
        Op::Compare { op, .. } => *op = compare,
        _ => return None,
    }
    Some(())
}

fn other_constant(editor: &mut Editor<'_>) -> Option<()> {
    let site = editor.site(|inst| matches!(inst.op, Op::Const(_)))?;
    let floats = [0.0f64, -0.0, 1.0].map(|number| Constant::Float(number.to_bits()));
    let others = [
        Constant::Integer(0),
        Constant::Integer(1),
        Constant::Integer(-1),
        Constant::Bool(true),
        Constant::Null,
    ];
    *editor.op(site) = Op::Const(editor.random.choice([&floats[..], &others].concat())?);
    Some(())
}

fn swap_arms(editor: &mut Editor<'_>) -> Option<()> {
    let site = editor.site(is_branch)?;
    let Op::Branch { then_block, else_block, .. } = editor.op(site) else { return None };
    std::mem::swap(then_block, else_block);
    Some(())
}

/// Moves something that is no constant or copy before the last such thing in its block.
fn exchange(editor: &mut Editor<'_>) -> Option<()> {
    let matters = |inst: &Inst| {
        is_plain(inst) && !inst.ends_block() && !matches!(inst.op, Op::Const(_) | Op::Copy { .. })
    };
    let site = editor.site(matters)?;
    let insts = &mut editor.function[site.block].insts[..=site.position as usize];
    let earlier = insts[..site.position as usize].iter().rposition(matters)?;
    insts[earlier..].rotate_left(1);
    Some(())
}

/// Moves the start of a block to the end of the block that dominates it.
fn hoist(editor: &mut Editor<'_>) -> Option<()> {
    let site = editor.site(|inst| is_plain(inst) && !inst.ends_block())?;
    let above = editor.analysis.dominators.idom(site.block)?;
    let first = editor.function[site.block].insts.iter().position(is_plain)?;
    let moved: Vec<_> = editor.function[site.block].insts.drain(first..=site.position as usize).collect();
    let insts = &mut editor.function[above].insts;
    insts.splice(insts.len() - 1..insts.len() - 1, moved);
    Some(())
}

/// Evaluates an operand again, whatever that does.
fn repeat(editor: &mut Editor<'_>) -> Option<()> {
    let site = editor.site(is_plain)?;
    let id = editor.operand(site)?;
    let op = editor.analysis.defs.origin_op(&editor.analysis.function, id).filter(|op| !op.is_phi())?;
    editor.feed(site, id, op.clone());
    Some(())
}

fn repeat_receiver(editor: &mut Editor<'_>) -> Option<()> {
    let site = editor.site(|inst| matches!(inst.op, Op::Call { callee: Callee::Method { .. }, .. }))?;
    let Op::Call { callee: Callee::Method { receiver, .. }, args, .. } = editor.op(site) else { return None };
    args.insert(0, (*receiver)?);
    Some(())
}

/// Makes a `select` of a PHI, on the test of the block that dominates it.
fn speculate(editor: &mut Editor<'_>) -> Option<()> {
    let analysis = editor.analysis;
    let site = editor.site(|inst| matches!(&inst.op, Op::Phi { inputs, .. } if inputs.len() == 2))?;
    let above = analysis.dominators.idom(site.block)?;
    let (test, ..) = analysis.branch(above)?;
    let (&Op::Branch { cond, .. }, Op::Phi { inputs, .. }) =
        (&analysis.function[test].op, &analysis.function[site].op)
    else {
        return None;
    };
    for &arm in analysis.cfg.successors(above).iter().filter(|&&arm| arm != site.block) {
        let end = editor.function[arm].insts.len() - 1;
        let moved: Vec<_> = editor.function[arm].insts.drain(..end).collect();
        let insts = &mut editor.function[above].insts;
        insts.splice(insts.len() - 1..insts.len() - 1, moved);
    }
    let first = editor.random.usize(..2);
    let op = Op::Select { cond, then_value: inputs[first].value, else_value: inputs[1 - first].value };
    let insts = &mut editor.function[site.block].insts;
    let position = insts.iter().position(|inst| inst.dst == analysis.function[site].dst)?;
    let select = Inst { op, ..insts.remove(position) };
    insts.insert(insts.iter().position(is_plain)?, select);
    Some(())
}
