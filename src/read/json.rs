//! A JSON tree that knows the byte span of every token and borrows its strings from the text.

use std::borrow::Cow;

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};

use crate::mir::Span;

/// The deepest nesting that is read. It is also the tokenizer's own limit on what it skips.
pub const MAX_DEPTH: usize = 200;

#[derive(Debug)]
pub struct Json<'a> {
    pub span: Span,
    pub value: Value<'a>,
}

#[derive(Debug)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    /// As written, so that no digit of a large integer is lost.
    Number(&'a str),
    String(Cow<'a, str>),
    Array(Vec<Json<'a>>),
    Object(Vec<Member<'a>>),
}

#[derive(Debug)]
pub struct Member<'a> {
    pub key: Key<'a>,
    pub json: Json<'a>,
}

#[derive(Debug)]
pub struct Key<'a> {
    pub name: Cow<'a, str>,
    pub span: Span,
}

/// The parts of a value to keep. Nine tenths of a large file is metadata that nothing reads.
#[derive(Clone, Copy)]
pub enum Keep {
    All,
    /// Of an object, or of each object in an array, the members for which this answers.
    Members(fn(&str) -> Option<Keep>),
}

#[derive(Debug)]
pub struct SyntaxError {
    pub offset: usize,
    pub kind: JsonErrorType,
}

impl From<JiterError> for SyntaxError {
    fn from(error: JiterError) -> Self {
        let kind = match error.error_type {
            JiterErrorType::JsonError(kind) => kind,
            JiterErrorType::WrongType { .. } => JsonErrorType::ExpectedSomeValue,
        };
        Self { offset: error.index, kind }
    }
}

impl<'a> Json<'a> {
    /// The member of an object. Of repeated keys the last counts, as in Hakorune's own readers.
    pub fn get(&self, key: &str) -> Option<&Json<'a>> {
        self.members()?.iter().rev().find(|member| member.key.name == key).map(|member| &member.json)
    }

    pub fn members(&self) -> Option<&[Member<'a>]> {
        if let Value::Object(members) = &self.value { Some(members) } else { None }
    }

    pub fn elements(&self) -> Option<&[Json<'a>]> {
        if let Value::Array(elements) = &self.value { Some(elements) } else { None }
    }

    /// The elements of an array, or the values of an object.
    pub fn children(&self) -> impl Iterator<Item = &Json<'a>> {
        let members = self.members().unwrap_or_default().iter().map(|member| &member.json);
        self.elements().unwrap_or_default().iter().chain(members)
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = &self.value { Some(text) } else { None }
    }

    pub fn as_number<T: std::str::FromStr>(&self) -> Option<T> {
        if let Value::Number(digits) = self.value { digits.parse().ok() } else { None }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }
}

/// Parses text that holds exactly one value.
pub fn parse(text: &str, keep: Keep) -> Result<Json<'_>, SyntaxError> {
    let mut parser = Parser::new(text);
    let json = parser.tree(keep)?;
    parser.finish()?;
    Ok(json)
}

/// A pull parser, so that a file can be read one function at a time.
pub struct Parser<'a> {
    text: &'a str,
    tokens: Jiter<'a>,
    depth: usize,
    /// The offset that spans count from.
    origin: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, tokens: Jiter::new(text.as_bytes()), depth: 0, origin: 0 }
    }

    /// The first byte of the next value.
    pub fn peek(&mut self) -> Result<u8, SyntaxError> {
        Ok(self.tokens.peek()?.into_inner())
    }

    pub fn skip(&mut self) -> Result<(), SyntaxError> {
        Ok(self.tokens.next_skip()?)
    }

    pub fn finish(&mut self) -> Result<(), SyntaxError> {
        Ok(self.tokens.finish()?)
    }

    /// Reads the next value with spans that count from its first byte, and returns its own span.
    pub fn detached_tree(&mut self, keep: Keep) -> Result<(Span, Json<'a>), SyntaxError> {
        self.peek()?;
        self.origin = self.tokens.current_index();
        let json = self.tree(keep);
        let origin = std::mem::take(&mut self.origin);
        json.map(|json| (json.span.shifted(origin as u32), json))
    }

    pub fn tree(&mut self, keep: Keep) -> Result<Json<'a>, SyntaxError> {
        let first = self.tokens.peek()?;
        let start = self.tokens.current_index();
        let value = match first {
            Peek::Null => self.tokens.known_null().map(|()| Value::Null)?,
            Peek::True | Peek::False => Value::Bool(self.tokens.known_bool(first)?),
            Peek::String => {
                let length = self.tokens.known_bytes()?.len();
                Value::String(self.string(start, start + length + 2)?)
            }
            Peek::Array => {
                let mut elements = Vec::new();
                self.each_element(|parser| parser.tree(keep).map(|json| elements.push(json)))?;
                Value::Array(elements)
            }
            Peek::Object => Value::Object(self.members(keep)?),
            _ => {
                self.tokens.known_skip(first)?;
                Value::Number(&self.text[start..self.tokens.current_index()])
            }
        };
        Ok(Json { span: self.span(start, self.tokens.current_index()), value })
    }

    fn members(&mut self, keep: Keep) -> Result<Vec<Member<'a>>, SyntaxError> {
        let mut members = Vec::new();
        self.each_member(|parser, key| {
            let kept = match keep {
                Keep::All => Some(Keep::All),
                Keep::Members(choose) => choose(&key.name),
            };
            match kept {
                Some(keep) => parser.tree(keep).map(|json| members.push(Member { key, json })),
                None => parser.skip(),
            }
        })?;
        Ok(members)
    }

    /// Enters the array that comes next. `read` must consume one element each time.
    pub fn each_element(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Result<(), SyntaxError>,
    ) -> Result<(), SyntaxError> {
        self.descend()?;
        let mut next = self.tokens.next_array()?;
        while next.is_some() {
            read(self)?;
            next = self.tokens.array_step()?;
        }
        self.depth -= 1;
        Ok(())
    }

    /// Enters the object that comes next. `read` must consume one member's value each time.
    pub fn each_member(
        &mut self,
        mut read: impl FnMut(&mut Self, Key<'a>) -> Result<(), SyntaxError>,
    ) -> Result<(), SyntaxError> {
        self.descend()?;
        let base = self.text.as_ptr().addr();
        // The tokenizer gives a key as a slice of the text, between its quotes.
        let quotes =
            |raw: &[u8]| (raw.as_ptr().addr() - base - 1, raw.as_ptr().addr() - base + raw.len() + 1);
        let mut next = self.tokens.next_object_bytes()?.map(quotes);
        while let Some((start, end)) = next {
            let key = Key { name: self.string(start, end)?, span: self.span(start, end) };
            read(self, key)?;
            next = self.tokens.next_key_bytes()?.map(quotes);
        }
        self.depth -= 1;
        Ok(())
    }

    fn descend(&mut self) -> Result<(), SyntaxError> {
        self.depth += 1;
        match self.depth > MAX_DEPTH {
            true => Err(SyntaxError {
                offset: self.tokens.current_index(),
                kind: JsonErrorType::RecursionLimitExceeded,
            }),
            false => Ok(()),
        }
    }

    /// The content of the string literal at `start..end`.
    fn string(&self, start: usize, end: usize) -> Result<Cow<'a, str>, SyntaxError> {
        let raw = &self.text[start + 1..end - 1];
        if !raw.as_bytes().contains(&b'\\') {
            return Ok(Cow::Borrowed(raw));
        }
        match Jiter::new(&self.text.as_bytes()[start..end]).next_str() {
            Ok(decoded) => Ok(Cow::Owned(decoded.to_owned())),
            Err(error) => Err(SyntaxError { offset: start + error.index, ..error.into() }),
        }
    }

    fn span(&self, start: usize, end: usize) -> Span {
        Span::new(start - self.origin, end - self.origin)
    }
}
