//! How a piece of JSON is laid out, and new JSON that looks the same.
//!
//! Loose text is kept unindented. It gets its indentation when it is put somewhere.

use serde_json::Value;

use super::edit::TextEdit;
use crate::mir::Span;
use crate::read::json::{Json, Member};

/// A line's start is looked for no further back than this, or a one-line file would take quadratic time.
const LONGEST_LINE: usize = 1024;

pub struct Layout<'a> {
    file: &'a str,
    /// The offset in `file` that spans count from.
    origin: u32,
    newline: &'static str,
    /// One level of indentation.
    step: &'a str,
    colon: &'a str,
    pub comma: &'a str,
    /// What follows the brace of an object that is on one line.
    padding: &'a str,
    sorts_keys: bool,
    /// Whether the members of a block, its instructions, and their members each have a line.
    pub splits_blocks: bool,
    pub splits_lists: bool,
    pub splits_insts: bool,
}

impl<'a> Layout<'a> {
    /// Learns from `whole`, one of its blocks, that block's list of instructions, and an instruction.
    pub fn new(
        file: &'a str,
        origin: u32,
        whole: &Json<'_>,
        block: &Json<'_>,
        list: Option<&Json<'_>>,
        inst: Option<&Json<'_>>,
    ) -> Self {
        let text = &file[whole.span.shifted(origin).range()];
        let newline = match text.find(['\r', '\n']).map(|at| &text[at..]) {
            Some(rest) if rest.starts_with("\r\n") => "\r\n",
            Some(rest) if rest.starts_with('\r') => "\r",
            _ => "\n",
        };
        let mut layout = Self {
            file,
            origin,
            newline,
            step: "  ",
            colon: ": ",
            comma: ", ",
            padding: "",
            sorts_keys: false,
            splits_blocks: false,
            splits_lists: false,
            splits_insts: false,
        };
        layout.splits_blocks = layout.is_split(block.span);
        layout.splits_lists = list.is_some_and(|list| layout.is_split(list.span));
        layout.splits_insts = inst.is_some_and(|inst| layout.is_split(inst.span));
        let containers = [inst, list, Some(block), Some(whole)].into_iter().flatten();
        layout.step = containers.filter_map(|json| layout.step_in(json.span)).next().unwrap_or(layout.step);
        layout.learn_punctuation(inst.unwrap_or(block));
        layout
    }

    fn learn_punctuation(&mut self, object: &Json<'_>) {
        let members = object.members().unwrap_or_default();
        let Some(first) = members.first() else { return };
        let plain = |text: &&str| text.len() <= 3 && !text.contains(['\r', '\n']);
        self.colon = Some(self.between(first.key.span, first.json.span)).filter(plain).unwrap_or(": ");
        self.comma = if self.colon.ends_with(' ') { ", " } else { "," };
        let second = members.get(1).map(|second| self.between(first.json.span, second.key.span));
        self.comma = second.filter(plain).unwrap_or(self.comma);
        self.padding = Some(self.lead(object.span)).filter(plain).unwrap_or_default();
        // People write `op` first. The compiler sorts the keys.
        self.sorts_keys = first.key.name != "op" && members.is_sorted_by_key(|member| &member.key.name);
    }

    pub fn slice(&self, span: Span) -> &'a str {
        &self.file[span.shifted(self.origin).range()]
    }

    pub fn between(&self, first: Span, second: Span) -> &'a str {
        self.slice(Span { start: first.end, end: second.start })
    }

    /// The white space after the opening bracket of an array or object.
    pub fn lead(&self, container: Span) -> &'a str {
        let inside = &self.slice(container)[1..];
        &inside[..inside.len() - inside.trim_start().len()]
    }

    pub fn is_split(&self, container: Span) -> bool {
        self.lead(container).contains(['\r', '\n'])
    }

    fn step_in(&self, container: Span) -> Option<&'a str> {
        let (_, inner) = self.lead(container).rsplit_once(['\r', '\n'])?;
        inner.strip_prefix(self.indentation(container.start)).filter(|step| !step.is_empty())
    }

    /// The indentation of the line that holds `offset`.
    fn indentation(&self, offset: u32) -> &'a str {
        let end = (offset + self.origin) as usize;
        let from = end.saturating_sub(LONGEST_LINE);
        let Some(at) = memchr::memrchr2(b'\r', b'\n', &self.file.as_bytes()[from..end]) else { return "" };
        let line = &self.file[from + at + 1..end];
        &line[..line.len() - line.trim_start().len()]
    }

    /// Makes loose text of what stood at `offset`.
    pub fn lifted(&self, text: &str, offset: u32) -> String {
        text.replace(&[self.newline, self.indentation(offset)].concat(), self.newline)
    }

    /// Indents loose text to stand at `offset`.
    pub fn placed(&self, text: &str, offset: u32) -> String {
        text.replace(self.newline, &[self.newline, self.indentation(offset)].concat())
    }

    pub fn replace(&self, span: Span, text: &str) -> TextEdit {
        TextEdit::new(span, self.placed(text, span.start))
    }

    /// The edit that makes the number at `span` say `id`, unless it does.
    pub fn renumber(&self, span: Span, id: u32) -> Option<TextEdit> {
        (self.slice(span).parse() != Ok(id)).then(|| TextEdit::new(span, id.to_string()))
    }

    /// Replaces a member's value, or adds the member at the start of an object that has others.
    pub fn set_member(&self, object: &Json<'_>, key: &str, value: &str) -> TextEdit {
        if let Some(old) = object.get(key) {
            return self.replace(old.span, value);
        }
        let lead = self.lead(object.span);
        let start = object.span.start + 1 + lead.len() as u32;
        let separator = if self.is_split(object.span) { format!(",{lead}") } else { self.comma.to_owned() };
        TextEdit::new(Span { start, end: start }, self.placed(&self.member(key, value), start) + &separator)
    }

    pub fn member(&self, key: &str, value: &str) -> String {
        format!("\"{key}\"{}{value}", self.colon)
    }

    /// Something inside an instruction.
    pub fn value(&self, value: &Value) -> String {
        match value {
            Value::Array(items) => {
                self.array(items.iter().map(|item| self.value(item)).collect(), self.splits_insts)
            }
            Value::Object(members) => {
                let members = members.iter().map(|(key, value)| (key.as_str(), self.value(value)));
                self.object(members.collect(), self.splits_insts)
            }
            Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) => value.to_string(),
        }
    }

    pub fn array(&self, elements: Vec<String>, is_split: bool) -> String {
        format!("[{}]", self.joined(&elements, is_split, ""))
    }

    pub fn object(&self, mut members: Vec<(&str, String)>, is_split: bool) -> String {
        if self.sorts_keys {
            members.sort_by_key(|&(key, _)| key);
        }
        let members: Vec<_> = members.iter().map(|(key, value)| self.member(key, value)).collect();
        format!("{{{}}}", self.joined(&members, is_split, self.padding))
    }

    /// What goes between a pair of brackets.
    pub fn joined(&self, items: &[String], is_split: bool, padding: &str) -> String {
        let Self { newline, step, comma, .. } = *self;
        match (items, is_split) {
            ([], _) => String::new(),
            (_, false) => [padding, &items.join(comma), padding].concat(),
            (_, true) => {
                let lines = [newline, &items.join(&format!(",{newline}"))].concat();
                lines.replace(newline, &[newline, step].concat()) + newline
            }
        }
    }
}

/// From a member's key to the end of its value.
pub fn member_span(member: &Member<'_>) -> Span {
    Span { start: member.key.span.start, end: member.json.span.end }
}
