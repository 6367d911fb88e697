//! Completion of ops, fields, operators, callees, blocks and values.
//!
//! The text at the caret is seldom valid JSON, so the place comes from a forgiving scan, and the facts
//! about other blocks from the function as it could last be read.

mod ids;
mod scan;

use crate::engine::Snapshot;
use crate::mir::Span;
use crate::read::keys::{self, Role};
use crate::read::spelling::{self, OPS};
use ids::Scope;
use scan::Frame;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Keyword,
    Field,
    Function,
    Block,
    Value,
}

pub struct Completion {
    pub label: String,
    pub detail: String,
    pub kind: CompletionKind,
    /// The JSON to put in place of the token.
    pub text: String,
    /// Fields that are still to be filled in, for a client that can step through them.
    pub blanks: &'static [&'static str],
}

impl Completion {
    fn number(id: u32, kind: CompletionKind, detail: String) -> Self {
        Self { label: id.to_string(), detail, kind, text: id.to_string(), blanks: &[] }
    }

    fn string(word: &str, kind: CompletionKind, detail: String) -> Self {
        Self {
            label: word.to_owned(),
            detail,
            kind,
            text: serde_json::Value::from(word).to_string(),
            blanks: &[],
        }
    }
}

/// The token at `offset`, and what could replace it, the likeliest first.
pub fn completions(snapshot: &Snapshot, offset: u32) -> (Span, Vec<Completion>) {
    if snapshot.root.syntax.why_not_editable().is_some() {
        return (Span { start: offset, end: offset }, Vec::new());
    }
    let entry = snapshot.function_at(offset);
    // Text that no function holds may be a new function, or a file that has never been readable.
    let next = snapshot.functions.partition_point(|entry| entry.span.end <= offset);
    let gap = Span {
        start: next.checked_sub(1).map_or(0, |previous| snapshot.functions[previous].span.end),
        end: snapshot.functions.get(next).map_or(snapshot.text.len_bytes() as u32, |entry| entry.span.start),
    };
    let region = entry.map_or(gap, |entry| entry.span);
    let text = snapshot.text.byte_slice(region.range()).to_string();
    let caret = scan::scan(&text, (offset - region.start) as usize);
    let token = Span::new(caret.token.start, caret.token.end).shifted(region.start);

    let frames = &caret.frames[..];
    let Some(owner) = frames.iter().position(|frame| frame.key == Some("blocks")) else {
        return (token, Vec::new());
    };
    let [blocks, inside @ ..] = &frames[owner + 1..] else { return (token, Vec::new()) };
    let Some(block) = inside.first() else { return (token, Vec::new()) };
    let id = block.number("id").or_else(|| blocks.key?.trim_start_matches("bb").parse().ok());
    let scope = Scope::new(entry.map(|entry| &entry.unit.written.analysis), id, inside);
    let is_new_member = !text[caret.token.end..].trim_start().starts_with(':');
    let mut found = in_block(snapshot, &scope, inside);
    for field in found.iter_mut().filter(|found| found.kind == CompletionKind::Field && is_new_member) {
        field.text += ": ";
    }
    (token, found)
}

/// `frames` run from a block inwards.
fn in_block(snapshot: &Snapshot, scope: &Scope<'_>, frames: &[Frame<'_>]) -> Vec<Completion> {
    let holds_inst = |at: usize| match (frames[at].key, frames.get(at + 1)) {
        (Some(key), Some(list))
            if (keys::INSTRUCTIONS.contains(&key) || key == "body") && !list.is_object =>
        {
            Some(at + 2)
        }
        (Some("terminator"), _) => Some(at + 1),
        _ => None,
    };
    match (0..frames.len()).rev().find_map(holds_inst).and_then(|at| frames.get(at..)) {
        Some(frames @ [inst, ..]) if inst.is_object => in_instruction(snapshot, scope, frames),
        None if frames.len() == 1 && frames[0].key.is_none() => fields(&frames[0], &["id", "instructions"]),
        _ => Vec::new(),
    }
}

/// `frames` run from an instruction inwards.
fn in_instruction(snapshot: &Snapshot, scope: &Scope<'_>, frames: &[Frame<'_>]) -> Vec<Completion> {
    let (inst, innermost) = (&frames[0], &frames[frames.len() - 1]);
    let op = inst.get("op").unwrap_or_default();
    // The object that the caret's key belongs to, and the key of that object.
    let owner = frames.iter().rposition(|frame| frame.is_object).unwrap_or(0);
    let parent = frames[..owner].iter().rev().find_map(|frame| frame.key);
    let Some(key) = frames[owner].key else { return fields(innermost, field_names(op, parent)) };
    let (role, is_in_list) = (keys::role(key), !innermost.is_object);
    match (op, parent, key) {
        (_, None, "op") => ops(inst),
        (_, None, "dst") => scope.fresh_value(),
        (_, None, _) if role == Some(Role::Operator) => keywords(spelling::operators(op)),
        (_, None, _) if role == Some(Role::Block) => scope.blocks(),
        ("const", ..) if keys::CONSTANT_TYPE.contains(&key) => keywords(spelling::constant_types()),
        ("const", ..) => Vec::new(),
        ("phi", ..) if keys::PHI_BLOCK.contains(&key) => scope.predecessors(),
        ("phi", _, "value") => {
            scope.incoming_values(keys::PHI_BLOCK.iter().find_map(|key| innermost.number(key)))
        }
        ("phi", None, _) if keys::PHI_INPUTS.contains(&key) && frames.len() == 3 => {
            let partner = innermost.members.first().and_then(|(_, text)| text.parse().ok());
            match innermost.index == usize::from(keys::is_block_first(key)) {
                true => scope.incoming_values(partner),
                false => scope.predecessors(),
            }
        }
        (_, Some("callee"), "type") => keywords(["Global", "Method", "Constructor", "Extern", "Value"]),
        (_, Some("callee"), "name") if frames[owner].get("type").is_none_or(|kind| kind == "Global") => {
            functions(snapshot)
        }
        ("call", None, "func") => functions(snapshot).into_iter().chain(scope.available_values()).collect(),
        _ if role == Some(Role::Values) && is_in_list && op != "phi" => scope.available_values(),
        _ if role == Some(Role::Value) && op != "externcall" => scope.available_values(),
        _ => Vec::new(),
    }
}

/// The fields of an instruction, or of the object under its key `parent`.
fn field_names(op: &str, parent: Option<&str>) -> &'static [&'static str] {
    match (op, parent) {
        ("", None) => &["op"],
        (_, None) => OPS.iter().find(|(name, _)| *name == op).map_or(&[], |(_, fields)| fields),
        ("const", Some("value")) => &["type", "value"],
        ("phi", Some(key)) if keys::PHI_INPUTS.contains(&key) => &["value", "block"],
        (_, Some("mir_call")) => &["callee", "args"],
        (_, Some("callee")) => &["type", "name", "receiver", "box_name"],
        _ => &[],
    }
}

fn fields(object: &Frame<'_>, names: &[&str]) -> Vec<Completion> {
    let absent = names.iter().filter(|name| object.get(name).is_none());
    absent.map(|name| Completion::string(name, CompletionKind::Field, String::new())).collect()
}

fn ops(inst: &Frame<'_>) -> Vec<Completion> {
    let op = |&(name, fields): &(&str, &'static [&str])| Completion {
        blanks: if inst.members.is_empty() { fields } else { &[] },
        ..Completion::string(name, CompletionKind::Keyword, fields.join(", "))
    };
    OPS.iter().map(op).collect()
}

fn keywords(words: impl IntoIterator<Item = &'static str>) -> Vec<Completion> {
    words.into_iter().map(|word| Completion::string(word, CompletionKind::Keyword, String::new())).collect()
}

fn functions(snapshot: &Snapshot) -> Vec<Completion> {
    let functions = snapshot.functions.iter().map(|entry| entry.function());
    functions
        .map(|function| Completion::string(&function.name.node, CompletionKind::Function, function.heading()))
        .collect()
}
