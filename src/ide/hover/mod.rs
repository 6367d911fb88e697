//! Hovers: one file for each thing that the pointer can rest on.

mod block;
mod function;
mod instruction;
mod listing;
mod statement;
mod value;

pub use statement::in_source as hover_in_source;

use super::cfg_section;
use super::cursor::{Cursor, Token};
use super::markup::{Format, Page};
use crate::analysis::{Analysis, Def};
use crate::diagnostic::wording::abridged;
use crate::engine::Snapshot;
use crate::mir::{Span, ValueId};

/// The language of a fence that holds MIR in compact form.
const MIR: &str = "nyllvm-mir";

pub struct Hover {
    /// The token that the hover is about, if the pointer is on one.
    pub span: Option<Span>,
    pub text: String,
}

pub fn hover(snapshot: &Snapshot, offset: u32, format: Format) -> Option<Hover> {
    if let Some((span, meant)) = cfg_section::resolve(snapshot, offset) {
        return Some(Hover { span: Some(span), ..hover(snapshot, meant, format)? });
    }
    let cursor = Cursor::new(snapshot, offset)?;
    let mut page = Page::new(format);
    match (cursor.token, cursor.site, cursor.block) {
        (Some(Token::Value(value)), ..) => value::describe(&mut page, &cursor, value),
        (Some(Token::Block(label)), site, around) => {
            // Of two blocks with one id, the id in a block's heading means that block.
            match around.filter(|_| site.is_none()).or_else(|| cursor.analysis.cfg.position(label.id)) {
                Some(block) => block::describe(&mut page, cursor.entry, block),
                None => page.paragraph(format!("This function has no block {label}.")),
            }
        }
        (Some(Token::FunctionName(_)), ..) => function::describe(&mut page, snapshot, cursor.entry),
        (_, Some(site), _) => instruction::describe(&mut page, snapshot, cursor.entry, site),
        (_, None, Some(block)) => block::describe(&mut page, cursor.entry, block),
        (_, None, None) if is_on_name_key(snapshot, &cursor, offset) => {
            function::describe(&mut page, snapshot, cursor.entry);
        }
        (_, None, None) => return None,
    }
    let op = cursor.site.map(|site| cursor.in_file(cursor.analysis.function[site].op_span));
    let op = op.filter(|span| span.range().contains(&(offset as usize)));
    Some(Hover { span: cursor.token.map(|token| cursor.in_file(token.span())).or(op), text: page.finish() })
}

/// The rest of a function, outside its blocks, is mostly metadata, where a hover would be in the way.
fn is_on_name_key(snapshot: &Snapshot, cursor: &Cursor<'_>, offset: u32) -> bool {
    let name = cursor.in_file(cursor.analysis.function.name.span).start;
    let before = snapshot.text.bytes_at(name as usize).reversed();
    let gap = before.take_while(|byte| byte.is_ascii_whitespace() || *byte == b':').count() as u32;
    (name.saturating_sub(gap + "\"name\"".len() as u32)..name).contains(&offset)
}

/// Where a value comes from, in a few words: ``bb2: `v7 = v3 + v4` ``.
fn definition(page: &Page, analysis: &Analysis, value: ValueId) -> String {
    let function = &analysis.function;
    match analysis.defs.get(value) {
        None => "nowhere".to_owned(),
        Some(Def::Param(position)) => format!("parameter {}", position + 1),
        Some(Def::Inst(site)) => {
            format!("{}: {}", function[site.block].label, page.code(abridged(&function[site])))
        }
    }
}
