//! What is at an offset of the file.

use super::Placed;
use crate::analysis::Analysis;
use crate::engine::{FunctionEntry, Snapshot};
use crate::mir::{BlockIdx, Function, Inst, Label, Op, Operand, Origin, Site, Span};

/// A token that names something. Its span counts from the start of the function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Value(Operand),
    Block(Label),
    /// The name that the instruction under the cursor calls.
    Callee(Span),
    FunctionName(Span),
}

impl Token {
    pub fn span(self) -> Span {
        match self {
            Token::Value(Operand { span, .. })
            | Token::Block(Label { span, .. })
            | Token::Callee(span)
            | Token::FunctionName(span) => span,
        }
    }
}

pub struct Cursor<'a> {
    pub entry: &'a FunctionEntry,
    pub analysis: &'a Analysis,
    pub block: Option<BlockIdx>,
    pub site: Option<Site>,
    pub token: Option<Token>,
}

impl<'a> Cursor<'a> {
    pub fn new(snapshot: &'a Snapshot, offset: u32) -> Option<Self> {
        let entry = snapshot.function_at(offset).filter(|entry| !entry.is_stale)?;
        let analysis = &entry.unit.written.analysis;
        let offset = offset - entry.span.start;
        let function = &analysis.function;
        let (block, site) = locate(function, offset);
        let mut tokens = Vec::new();
        match (block, site) {
            (_, Some(site)) => for_each_token(&function[site], |token| tokens.push(token)),
            (Some(block), None) => tokens.push(Token::Block(function[block].label)),
            (None, None) => {
                // Parameters that are not written share the span of the name, which comes first.
                tokens.push(Token::FunctionName(function.name.span));
                tokens.extend(function.params.iter().copied().map(Token::Value));
                tokens.extend(function.entry.map(Token::Block));
                // Where `blocks` is an object, a block's id is a key outside the block.
                let next = function.blocks.partition_point(|block| block.span.start <= offset);
                tokens.extend(function.blocks.get(next).map(|block| Token::Block(block.label)));
            }
        }
        // A caret just after a token still touches it.
        let token =
            tokens.into_iter().find(|token| (token.span().start..=token.span().end).contains(&offset));
        Some(Self { entry, analysis, block, site, token })
    }

    pub fn in_file(&self, span: Span) -> Span {
        Placed::of(self.entry).in_file(span)
    }
}

/// The block and the innermost instruction around an offset that counts from the function's start.
pub fn locate(function: &Function, offset: u32) -> (Option<BlockIdx>, Option<Site>) {
    let holds = |span: Span| (span.start..span.end).contains(&offset);
    let after = function.blocks.partition_point(|block| block.span.start <= offset);
    // There is more than one only where `while` divides a block.
    let parts = (0..after as u32).rev().map(BlockIdx).take_while(|&part| holds(function[part].span));
    let inst_in = |block: BlockIdx| {
        let insts = &function[block].insts;
        // The last instruction may be a `terminator` that is written before all the others.
        let last = insts.len().checked_sub(1)?;
        let nearest = insts[..last].partition_point(|inst| inst.span.start <= offset).saturating_sub(1);
        let position = [last, nearest].into_iter().find(|&position| holds(insts[position].span))?;
        Some(Site { block, position: position as u32 })
    };
    let site = parts.clone().filter_map(inst_in).max_by_key(|&site| function[site].span.start);
    (site.map(|site| site.block).or(parts.last()), site)
}

fn for_each_token(inst: &Inst, mut visit: impl FnMut(Token)) {
    inst.dst.into_iter().for_each(|dst| visit(Token::Value(dst)));
    inst.op.for_each_use(|&used| visit(Token::Value(used)));
    if inst.origin == Origin::Written {
        inst.op.for_each_label(|label| visit(Token::Block(label)));
    }
    if let Op::Call { callee, .. } = &inst.op
        && let Some(name) = callee.name()
    {
        visit(Token::Callee(name.span));
    }
}
