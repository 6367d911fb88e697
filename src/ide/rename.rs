//! Gives a value or a block another id, together with the metadata and `cfg` entries that name it.

use anyhow::{Context as _, Result, anyhow, bail, ensure};

use super::cfg_section;
use super::cursor::{Cursor, Token};
use super::navigation::{block_references, value_references};
use crate::engine::Snapshot;
use crate::mir::{BlockId, Function, Span, ValueId};
use crate::read::json::{self, Json, Keep};
use crate::read::keys::{self, Role};
use crate::read::read_function_text;
use crate::read::spelling::EXACT_ROUTES;
use crate::repair::{TextEdit, apply_edits};

/// The digits that a rename at `offset` would replace.
pub fn prepare_rename(snapshot: &Snapshot, offset: u32) -> Result<Span> {
    let (cursor, token) = renamable(snapshot, offset)?;
    digits(snapshot, cursor.in_file(token.span())).context("this id is not written as a number")
}

/// The spans to replace, and the text for all of them. `new_name` is `7`, or `v7` or `bb7`.
pub fn rename(snapshot: &Snapshot, offset: u32, new_name: &str) -> Result<(Vec<Span>, String)> {
    let (cursor, token) = renamable(snapshot, offset)?;
    let function = &cursor.analysis.function;
    let text = snapshot.text.byte_slice(cursor.entry.span.range()).to_string();
    let json = json::parse(&text, Keep::All).ok().context("the function is not valid JSON")?;
    let number = |prefix: &str| {
        let digits = new_name.trim().strip_prefix(prefix).unwrap_or(new_name.trim());
        digits
            .parse::<u32>()
            .map_err(|_| anyhow!("`{new_name}` is not an id: write a number, such as 7 or {prefix}7"))
    };
    let (new, local, elsewhere) = match token {
        Token::Value(value) => {
            let new = ValueId(number("v")?);
            let is_free =
                value_references(function, new).is_empty() && !function.value_types.contains_key(&new);
            ensure!(is_free || new == value.id, "{new} is already in use in this function");
            let spans = value_spans(function, &json, value.id);
            ensure_same_params(function, &text, &spans, value.id, new)?;
            (new.0, spans, Vec::new())
        }
        Token::Block(label) => {
            let new = BlockId(number("bb")?);
            let is_free = block_references(function, new).is_empty();
            ensure!(is_free || new == label.id, "{new} is already in use in this function");
            let mut spans: Vec<_> =
                block_references(function, label.id).iter().map(|found| found.span).collect();
            spans.extend(in_terminators(&json, Role::Block, label.id.0));
            (new.0, spans, cfg_spans(snapshot, function, label.id)?)
        }
        Token::Callee(_) | Token::FunctionName(_) => unreachable!("`renamable` refuses names"),
    };
    let spans = local.into_iter().map(|span| cursor.in_file(span)).chain(elsewhere);
    let mut spans: Vec<_> = spans.filter_map(|span| digits(snapshot, span)).collect();
    spans.sort_unstable();
    spans.dedup();
    Ok((spans, new.to_string()))
}

fn renamable(snapshot: &Snapshot, offset: u32) -> Result<(Cursor<'_>, Token)> {
    if let Some(reason) = snapshot.root.syntax.why_not_editable() {
        bail!(reason);
    }
    let found = Cursor::new(snapshot, offset).and_then(|cursor| cursor.token.map(|token| (cursor, token)));
    let Some((cursor, token @ (Token::Value(_) | Token::Block(_)))) = found else {
        bail!("only the id of a value or of a block can be renamed, in a function that is valid JSON");
    };
    let function = &cursor.analysis.function;
    ensure!(
        function.is_whole(),
        "part of this function cannot be read, and may mention the id; mend that first"
    );
    if let Token::Value(value) = token
        && let Some(param) = function.params.iter().find(|param| param.id == value.id)
    {
        let is_written = snapshot.text.byte(cursor.in_file(param.span).start as usize).is_ascii_digit();
        ensure!(is_written, "{value} is a parameter whose id is implied; list the ids in `params` first");
    }
    Ok((cursor, token))
}

fn value_spans(function: &Function, json: &Json<'_>, id: ValueId) -> Vec<Span> {
    let mut spans: Vec<_> = value_references(function, id).iter().map(|found| found.span).collect();
    spans.extend(in_terminators(json, Role::Value, id.0));
    for member in json.get("metadata").and_then(Json::members).unwrap_or_default() {
        if member.key.name == "value_types" {
            let keys = member.json.members().unwrap_or_default().iter().map(|entry| &entry.key);
            spans.extend(keys.filter(|key| key.name.parse() == Ok(id.0)).map(|key| key.span));
        } else if EXACT_ROUTES.contains(&&*member.key.name) {
            spans.extend(member.json.children().flat_map(|route| numbers(route, keys::ROUTE_VALUES, id.0)));
        }
    }
    spans.sort_unstable();
    spans.dedup();
    spans
}

/// Parameters without written ids take theirs from the ids in use, which a rename changes.
fn ensure_same_params(
    function: &Function,
    text: &str,
    spans: &[Span],
    old: ValueId,
    new: ValueId,
) -> Result<()> {
    let edit = |&span: &Span| {
        TextEdit::new(span, text[span.range()].replace(&old.0.to_string(), &new.0.to_string()))
    };
    let renamed = apply_edits(text, 0, spans.iter().map(edit).collect());
    let reread =
        read_function_text(&renamed, 0, &function.name.node).map_err(|fault| anyhow!(fault.message))?;
    let expected = function.params.iter().map(|param| if param.id == old { new } else { param.id });
    ensure!(
        expected.eq(reread.function.params.iter().map(|param| param.id)),
        "that would change which values are the parameters; list their ids in `params` first"
    );
    Ok(())
}

/// A block's `terminator` may repeat its last instruction, and the reader keeps only one of the two.
fn in_terminators(function: &Json<'_>, role: Role, id: u32) -> Vec<Span> {
    let blocks = function.get("blocks").into_iter().flat_map(Json::children);
    let members = blocks.filter_map(|block| block.get("terminator")?.members()).flatten();
    let mentions = members
        .filter(|member| keys::role(&member.key.name) == Some(role) && member.json.as_number() == Some(id));
    mentions.map(|member| member.json.span).collect()
}

/// The mentions of a block in the module's `cfg`, which is where the compiler records the entry block.
fn cfg_spans(snapshot: &Snapshot, function: &Function, id: BlockId) -> Result<Vec<Span>> {
    let mut spans = Vec::new();
    let is_read = cfg_section::for_each_mention(snapshot, |name, mention| {
        if name == function.name.node && mention.block == Some(id) {
            spans.push(mention.span);
        }
    });
    ensure!(
        is_read || function.recorded_entry.is_none(),
        "`cfg` cannot be updated while the file is not valid JSON"
    );
    Ok(spans)
}

/// Where `id` is under one of `keys`, alone or in a list.
fn numbers(object: &Json<'_>, keys: &[&str], id: u32) -> Vec<Span> {
    let values = keys.iter().filter_map(|key| object.get(key));
    let values = values.flat_map(|json| json.elements().unwrap_or(std::slice::from_ref(json)));
    values.filter(|json| json.as_number() == Some(id)).map(|json| json.span).collect()
}

/// The digits in a token, which may be a key such as `"bb3"`.
fn digits(snapshot: &Snapshot, token: Span) -> Option<Span> {
    let text = snapshot.text.byte_slice(token.range()).to_string();
    let is_digit = |c: char| c.is_ascii_digit();
    Some(Span::new(text.find(is_digit)?, text.rfind(is_digit)? + 1).shifted(token.start))
}
