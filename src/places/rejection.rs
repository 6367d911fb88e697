//! Puts the compiler's complaint about a source where it belongs.
//!
//! The compiler names a line of its merged text, a function, a name, or nothing at all.

use super::Places;
use super::lines::unmerged;
use crate::compiler::Rejection;
use crate::diagnostic::{Code, Diagnostic, FileSpan};
use crate::imports::Program;
use crate::mir::Span;
use crate::syntax::SyntaxKind::{
    self, Arm, Block, Call, Function, Guard, Local, Loop, MeKw, Name, Nowait, Parameter, Parameters, Variable,
};
use crate::syntax::{SyntaxNode, SyntaxToken, span_of, span_of_token, tokens};

impl Places {
    /// A `compile-failed` in the compiler's words; or, if that is the cause, the import that leads nowhere.
    pub fn rejection(&self, rejection: &Rejection) -> Diagnostic {
        let (program, message) = (&*self.program, &rejection.message);
        let own = |code| program.faults.iter().find(|fault| fault.code == code && fault.is_error());
        if let Some(import) = own(Code::ImportFailed).filter(|_| message.contains("using")) {
            return import.clone().note(format!("the compiler says: {message}"));
        }
        let merged_lines = rejection.merged.as_ref().map(|merged| merged.lines().count());
        let line = rejection.line().and_then(|line| unmerged(program, merged_lines, line));
        // After a brace that is left open, the compiler stumbles in whatever it has merged next.
        let is_first = |fault: &&Diagnostic| {
            let is_before =
                |line: FileSpan| (fault.file, fault.span.start) <= (Some(line.file), line.span.end);
            line.map_or(message.contains("arse error"), is_before)
        };
        let mut fault = if let Some(ours) = own(Code::SourceSyntax).filter(is_first) {
            Diagnostic {
                code: Code::CompileFailed,
                message: message.clone(),
                label: ours.message.clone(),
                ..ours.clone()
            }
        } else {
            let (at, label) = line
                .map(|line| (line, String::new()))
                .or_else(|| self.named_place(rejection))
                .unwrap_or((program.main().at(Span::default()), "the compiler names no place".to_owned()));
            Diagnostic::in_source(Code::CompileFailed, at, message).label(label)
        };
        if let Some(line) = rejection.line().filter(|_| merged_lines.is_some()) {
            fault =
                fault.note(format!("its line {line} counts in the text that it has merged from all files"));
        }
        // Its excerpt of the merged text would only repeat ours.
        let words = rejection.words.iter().take_while(|words| !words.starts_with("[parse/context]"));
        let words = Vec::from_iter(words.cloned());
        if words.is_empty() { fault } else { fault.note("the compiler also says:").listing(words) }
    }

    fn named_place(&self, Rejection { message, words, .. }: &Rejection) -> Option<(FileSpan, String)> {
        let program = &*self.program;
        if let Some(name) = after(message, "Undefined variable: ") {
            let is_use = |token: &SyntaxToken| token.text() == name && parent_is(token, Variable);
            let is_mention = |token: &SyntaxToken| token.kind() == Name && token.text() == name;
            let is_dropped = |token: &SyntaxToken| is_mention(token) && is_declared_in_first_column(token);
            let label = |at: Option<FileSpan>, label: String| Some((at?, label));
            let unbound = find(program, |token| is_use(token) && !is_bound(token));
            let dropped = "the compiler drops a `local` that is in the first column; indent it";
            return label(find(program, is_dropped), dropped.to_owned())
                .or_else(|| label(unbound, format!("no `local` declares `{name}`")))
                .or_else(|| label(find(program, is_use), format!("the first use of `{name}`")));
        } else if let Some(name) = after(message, "Unresolved function: '") {
            let is_callee =
                |token: &SyntaxToken| token.parent_ancestors().nth(1).is_some_and(|it| it.kind() == Call);
            let is_call =
                |token: &SyntaxToken| token.text() == name && parent_is(token, Variable) && is_callee(token);
            return Some((find(program, is_call)?, format!("the first call of `{name}`")));
        }
        let mut lines = std::iter::once(message).chain(words);
        if let Some(function) =
            lines.find_map(|line| ["Function: ", "fn=", "func="].iter().find_map(|lead| after(line, lead)))
        {
            return self.in_function(function, message);
        }
        let quoted =
            message.split(['\'', '"']).skip(1).step_by(2).filter_map(|quoted| quoted.rsplit('.').next());
        quoted.take(1).find_map(|name| {
            let at = find(program, |token| token.kind() == Name && token.text() == name)?;
            Some((at, format!("the first mention of `{name}`")))
        })
    }

    /// The function's first `me` or its only loop, if the message is about that; else its name.
    fn in_function(&self, function: &str, message: &str) -> Option<(FileSpan, String)> {
        let at = self.translated(function)?.at;
        let root = self.program[at.file].parse.syntax();
        let is_within = |span: Span| at.span.start <= span.start && span.end <= at.span.end;
        let all =
            |kind| tokens(&root).filter(move |token| token.kind() == kind).map(|token| span_of_token(&token));
        let loops = root.descendants().filter(|node| node.kind() == Loop && is_within(span_of(node)));
        let loops = Vec::from_iter(loops.filter_map(|node| node.first_token()));
        let part = match &loops[..] {
            _ if message.contains("'me'") => all(MeKw).find(|&span| is_within(span)),
            [only] if message.to_lowercase().contains("loop") => Some(span_of_token(only)),
            _ => None,
        };
        let place = part.map(|span| at.file.at(span)).or_else(|| self.declaration(function))?;
        Some((place, format!("in `{function}`")))
    }
}

/// The name that follows `lead`.
fn after<'a>(text: &'a str, lead: &str) -> Option<&'a str> {
    let name = text.split_once(lead)?.1.split(|c: char| !c.is_alphanumeric() && !"_./".contains(c)).next()?;
    Some(name.trim_end_matches('.')).filter(|name| !name.is_empty())
}

/// The first such token, in the compiler's order. It does not reject its own preludes.
fn find(program: &Program, is_it: impl Fn(&SyntaxToken) -> bool) -> Option<FileSpan> {
    let mut files = program.iter().filter(|&(id, _)| !program.is_prelude(id));
    files.find_map(|(id, file)| Some(id.at(span_of_token(&tokens(&file.parse.syntax()).find(&is_it)?))))
}

fn parent_is(token: &SyntaxToken, kind: SyntaxKind) -> bool {
    token.parent().is_some_and(|parent| parent.kind() == kind)
}

fn is_declared_in_first_column(name: &SyntaxToken) -> bool {
    let local = name
        .parent_ancestors()
        .take(2)
        .find(|node| node.kind() == Local)
        .filter(|_| !parent_is(name, Variable));
    let keyword = local.and_then(|local| local.first_token()).filter(|keyword| keyword.text() == "local");
    keyword.is_some_and(|keyword| keyword.prev_token().is_none_or(|blank| blank.text().ends_with('\n')))
}

/// Whether a parameter, a `local`, or the head of an enclosing statement gives the name a meaning.
fn is_bound(name: &SyntaxToken) -> bool {
    let binds = |node: &SyntaxNode| {
        let parts = node.children().filter(|child| child.kind() == Parameter).chain([node.clone()]);
        let mut words = parts.flat_map(|part| part.children_with_tokens().filter_map(|it| it.into_token()));
        words.any(|word| word.text() == name.text() && word.text_range().end() <= name.text_range().start())
    };
    name.parent_ancestors().any(|around| {
        let mut earlier = std::iter::successors(around.prev_sibling(), SyntaxNode::prev_sibling);
        let is_body =
            around.kind() == Block && around.parent().is_some_and(|it| it.kind() != Function && binds(&it));
        is_body
            || around.kind() == Arm && binds(&around)
            || earlier.any(|node| matches!(node.kind(), Local | Nowait | Guard | Parameters) && binds(&node))
    })
}
