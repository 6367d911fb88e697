//! The root object: functions, declarations, and the entry blocks that `cfg` records.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::fields::{self, Fields, Read, expected};
use super::json::{self, Json, Keep, Parser, SyntaxError, Value};
use super::model::{ReadFunction, ReadModule};
use super::outline::Outline;
use super::{dump, function, keys, syntax_error, tree};
use crate::diagnostic::{Code, Diagnostic};
use crate::mir::{BlockId, ExactType, Name, Span, StaticTable};

const DEFAULT_FUNCTION_NAME: &str = "main";

/// Coverage reports and profiles list `functions` with `blocks` too. After this many, the rest is skipped.
const FUNCTIONS_TO_JUDGE_BY: usize = 64;

const KEEP_CFG: Keep = Keep::Members(|key| {
    let entry = Keep::Members(|key| matches!(key, "name" | "entry_block").then_some(Keep::All));
    (key == "functions").then_some(entry)
});
const KEEP_CLASSES: Keep =
    Keep::Members(|key| matches!(key, "name" | "fields" | "field_decls").then_some(Keep::All));

/// A cheap test that all MIR passes and most other JSON fails. `ReadModule::is_mir` settles it.
pub fn looks_like_mir(text: &str) -> bool {
    let has = |key: &str| memchr::memmem::find(text.as_bytes(), key.as_bytes()).is_some();
    has("\"functions\"") && has("\"blocks\"") || dump::looks_like_dump(text)
}

pub fn read_module(text: &str) -> ReadModule {
    let (body, origin) = without_mark(text);
    let mut reader = Reader::default();
    let outcome = match read_side_by_side(body) {
        Some(done) => {
            reader = done;
            Ok(())
        }
        None => reader.root(&mut Parser::new(body)),
    };
    let mut module = match outcome {
        Ok(()) if reader.has_statements && reader.functions_key.is_none() => tree::read(body),
        Ok(()) => reader.finish(),
        Err(_) if dump::looks_like_dump(body) => dump::read(body),
        Err(error) => ReadModule {
            // MIR that breaks before its first function ends must not pass for some other JSON.
            is_mir: reader.module.is_mir || looks_like_mir(body) && body.contains("\"instructions\""),
            ..ReadModule::failed(syntax_error::explain(body, &error))
        },
    };
    module.settle_handles();
    module.functions.iter_mut().for_each(|read| read.span = read.span.shifted(origin));
    module.faults = module.faults.into_iter().map(|fault| fault.shifted(origin)).collect();
    module
}

/// Gives nothing unless the whole text is sound JSON, laid out as the compiler does it.
fn read_side_by_side(text: &str) -> Option<Reader> {
    let Outline { key, functions, rest } = Outline::of(text)?;
    // Another tool's report is given up after a few functions, which only the reader in order can do.
    if !text[functions[0].clone()].contains("\"instructions\"") {
        return None;
    }
    let read = |range: &Range<usize>| {
        let json = json::parse(&text[range.clone()], function::KEEP).ok()?;
        let read = function::read(Span::new(range.start, range.end), &json, DEFAULT_FUNCTION_NAME);
        Some((read, json.get("blocks").is_some_and(holds_instructions)))
    };
    let mut reader = Reader::default();
    let (root, functions) = rayon::join(
        || reader.root(&mut Parser::new(&rest)),
        || functions.par_iter().with_max_len(1).map(read).collect::<Option<(Vec<_>, Vec<_>)>>(),
    );
    let (functions, are_mir) = functions?;
    (reader.module.functions, reader.module.is_mir) = (functions, are_mir.contains(&true));
    // A fault after the functions would have a span of `rest`.
    let is_sound = root.is_ok() && reader.faults.is_empty();
    (is_sound && reader.functions_key.is_some_and(|span| span.start as usize == key)).then_some(reader)
}

/// The module's whole `cfg`, for editing, and the offset in `text` that its spans count from.
pub fn read_cfg(text: &str) -> Result<(Option<Json<'_>>, u32), SyntaxError> {
    let (body, origin) = without_mark(text);
    let root = json::parse(body, Keep::Members(|key| (key == "cfg").then_some(Keep::All)))?;
    let Value::Object(mut members) = root.value else { return Ok((None, origin)) };
    Ok((members.pop().map(|member| member.json), origin))
}

/// An editor may pass the byte order mark on as text. Gives what follows it, and its length.
fn without_mark(text: &str) -> (&str, u32) {
    let body = text.trim_start_matches('\u{feff}');
    (body, (text.len() - body.len()) as u32)
}

/// Reads the text of one function, which starts at `origin` in its file.
///
/// A syntax error comes back with a span that counts from the start of `text`.
pub fn read_function_text(text: &str, origin: u32, unnamed: &str) -> Result<ReadFunction, Box<Diagnostic>> {
    let json = json::parse(text, function::KEEP).map_err(|error| syntax_error::explain(text, &error))?;
    Ok(function::read(Span::new(0, text.len()).shifted(origin), &json, unnamed))
}

#[derive(Default)]
struct Reader {
    module: ReadModule,
    functions_key: Option<Span>,
    /// By the key that each is under, since of a repeated key only the last counts.
    faults: BTreeMap<String, Diagnostic>,
    /// Whether it has the key that marks a syntax tree.
    has_statements: bool,
    /// The key that marks the Program JSON of Hakorune's self-hosted compiler.
    program_key: Option<Span>,
}

impl Reader {
    fn root(&mut self, parser: &mut Parser<'_>) -> Result<(), SyntaxError> {
        if parser.peek()? != b'{' {
            let json = parser.tree(Keep::Members(|_| None))?;
            self.faults.insert(String::new(), *expected("an object with `functions`", &json));
            return parser.finish();
        }
        parser.each_member(|parser, key| {
            let outcome = match &*key.name {
                "functions" => {
                    self.functions_key = Some(key.span);
                    self.functions(parser)?
                }
                "cfg" => self.cfg(&parser.tree(KEEP_CFG)?),
                "user_box_decls" | "record_decls" => self.classes(&parser.tree(KEEP_CLASSES)?),
                "static_data_plans" => self.tables(&parser.tree(Keep::All)?),
                "statements" => {
                    self.has_statements = true;
                    return parser.skip();
                }
                "body" => {
                    self.program_key = Some(key.span);
                    return parser.skip();
                }
                _ => return parser.skip(),
            };
            match outcome {
                Ok(()) => self.faults.remove(&*key.name),
                Err(fault) => self.faults.insert(key.name.into_owned(), *fault),
            };
            Ok(())
        })?;
        parser.finish()
    }

    fn functions(&mut self, parser: &mut Parser<'_>) -> Result<Read<()>, SyntaxError> {
        self.module.functions.clear();
        match parser.peek()? {
            b'[' => parser.each_element(|parser| self.function(parser, DEFAULT_FUNCTION_NAME)).map(Ok),
            b'{' => parser.each_member(|parser, key| self.function(parser, &key.name)).map(Ok),
            _ => Ok(Err(expected("an array of functions", &parser.tree(Keep::All)?))),
        }
    }

    fn function(&mut self, parser: &mut Parser<'_>, unnamed: &str) -> Result<(), SyntaxError> {
        if self.is_foreign() {
            return parser.skip();
        }
        let (span, json) = parser.detached_tree(function::KEEP)?;
        self.module.is_mir |= json.get("blocks").is_some_and(holds_instructions);
        self.module.functions.push(function::read(span, &json, unnamed));
        Ok(())
    }

    fn is_foreign(&self) -> bool {
        !self.module.is_mir && self.module.functions.len() >= FUNCTIONS_TO_JUDGE_BY
    }

    fn cfg(&mut self, json: &Json<'_>) -> Read<()> {
        let entry = |function: &Json<'_>| {
            Some((function.get("name")?.as_str()?.into(), BlockId(function.get("entry_block")?.as_number()?)))
        };
        let functions = json.get("functions").and_then(Json::elements).unwrap_or_default();
        self.module.recorded_entries = Arc::new(functions.iter().filter_map(entry).collect());
        Ok(())
    }

    fn classes<'a>(&mut self, json: &'a Json<'a>) -> Read<()> {
        for written in optional_array(json)? {
            let class = Fields::of(written, "box declaration")?;
            let fields = class.optional(&["fields"], fields::array)?.unwrap_or_default().iter();
            let fields = fields.map(|field| Ok(fields::name(field.get("name").unwrap_or(field))?.node));
            let (name, declarations) =
                (class.name(&["name"])?.node, Arc::make_mut(&mut self.module.declarations));
            let typed = written.get("field_decls").and_then(Json::elements).unwrap_or_default();
            let exact = typed.iter().filter_map(exact_field);
            declarations.exact_fields.extend(exact.map(|(field, exact)| ((name.clone(), field), exact)));
            declarations.classes.insert(name, fields.collect::<Read<_>>()?);
        }
        Ok(())
    }

    fn tables<'a>(&mut self, json: &'a Json<'a>) -> Read<()> {
        for plan in optional_array(json)? {
            let plan = Fields::of(plan, "static data plan")?;
            let values = plan.required(&["values"], fields::array)?.iter().map(fields::integer);
            let table = StaticTable { values: values.collect::<Read<_>>()? };
            let tables = &mut Arc::make_mut(&mut self.module.declarations).tables;
            tables.insert(plan.name(&["symbol", "source_name"])?.node, table);
        }
        Ok(())
    }

    fn finish(mut self) -> ReadModule {
        if self.functions_key.is_none() && !self.faults.contains_key("") {
            let fault = match self.program_key {
                Some(span) => {
                    Diagnostic::new(Code::Malformed, span, "this is Hakorune's Program JSON, not MIR")
                }
                None => Diagnostic::new(
                    Code::Malformed,
                    Span::new(0, 1),
                    "this is not MIR: it has no `functions`",
                ),
            };
            return ReadModule::failed(
                fault.help("name the `.hako` source in its place, and it is compiled for you"),
            );
        }
        if self.is_foreign() {
            let message = "this is not MIR: its `functions` have no `blocks` of instructions";
            let first = self.module.functions[0].span.opening();
            return ReadModule::failed(Diagnostic::new(Code::Malformed, first, message));
        }
        let mut functions = std::mem::take(&mut self.module.functions);
        functions.iter_mut().for_each(|read| self.module.record_entry(read));
        ReadModule { functions, faults: self.faults.into_values().collect(), ..self.module }
    }
}

/// The VM does not check a field of the type `i64`, which may so hold anything.
fn exact_field(field: &Json<'_>) -> Option<(Name, ExactType)> {
    let exact = ExactType::named(field.get("declared_type")?.as_str()?)?;
    (exact.range().0 != i64::MIN).then_some((field.get("name")?.as_str()?.into(), exact))
}

fn holds_instructions(blocks: &Json<'_>) -> bool {
    let is_block = |block: &Json<'_>| {
        keys::INSTRUCTIONS.iter().chain(&["terminator"]).any(|key| block.get(key).is_some())
    };
    blocks.children().any(is_block)
}

fn optional_array<'a>(json: &'a Json<'a>) -> Read<&'a [Json<'a>]> {
    if json.is_null() { Ok(&[]) } else { fields::array(json) }
}
