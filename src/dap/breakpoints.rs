//! The breakpoints that the client has asked for. Each request replaces one set of them.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use dapts::{Request, SetBreakpointsArguments, SetFunctionBreakpointsArguments, StoppedEventReason};
use serde::Deserialize;

use super::client::arguments;
use super::places::{self, LISTING, Numbering};
use crate::debug::{Atlas, Breakpoint, Place, Target, Text};

#[derive(Clone, PartialEq)]
pub enum Set {
    File(PathBuf),
    Listing,
    Functions,
    Instructions,
}

#[derive(Default)]
pub struct Wishes {
    all: Vec<(Set, Breakpoint)>,
    last_id: u64,
}

/// The library's type has no room for an offset below zero, which VS Code sends.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct InstructionBreakpoint {
    instruction_reference: String,
    offset: Option<i64>,
    condition: Option<String>,
    hit_condition: Option<String>,
}

#[derive(Deserialize)]
struct InstructionBreakpoints {
    breakpoints: Vec<InstructionBreakpoint>,
}

impl Wishes {
    pub fn breakpoints(&self) -> Vec<Breakpoint> {
        self.all.iter().map(|(_, breakpoint)| breakpoint.clone()).collect()
    }

    pub fn sets(&self) -> impl Iterator<Item = &Set> {
        self.all.iter().map(|(set, _)| set)
    }

    /// One that has not changed keeps its id, and so its count of hits.
    pub fn replace(&mut self, request: &Request, numbering: Numbering) -> Result<Set> {
        let (set, wanted) = read(request, numbering)?;
        let mut earlier =
            Vec::from_iter(self.all.extract_if(.., |(other, _)| *other == set).map(|(_, it)| it));
        for mut breakpoint in wanted {
            let same = earlier.iter().position(|it| *it == Breakpoint { id: it.id, ..breakpoint.clone() });
            self.last_id += 1;
            breakpoint.id = same.map_or(self.last_id, |at| earlier.remove(at).id);
            self.all.push((set.clone(), breakpoint));
        }
        Ok(set)
    }

    pub fn is_in_mir(&self, id: u64, atlas: &Atlas<'_>) -> bool {
        self.all.iter().filter(|(_, breakpoint)| breakpoint.id == id).all(|(set, _)| match set {
            Set::File(path) => atlas.text_at(path) == Some(Text::Mir),
            Set::Listing | Set::Instructions => true,
            Set::Functions => false,
        })
    }

    pub fn reason(&self, id: u64) -> StoppedEventReason {
        match self.all.iter().find(|(_, breakpoint)| breakpoint.id == id).map(|(set, _)| set) {
            Some(Set::Functions) => StoppedEventReason::FunctionBreakpoint,
            Some(Set::Instructions) => StoppedEventReason::InstructionBreakpoint,
            Some(Set::File(_) | Set::Listing) | None => StoppedEventReason::Breakpoint,
        }
    }
}

fn read(request: &Request, numbering: Numbering) -> Result<(Set, Vec<Breakpoint>)> {
    let wish = |target, condition: Option<String>, hit_condition: Option<String>| {
        let [condition, hit_condition] =
            [condition, hit_condition].map(|it| it.filter(|it| !it.trim().is_empty()));
        Breakpoint { id: 0, target, condition, hit_condition }
    };
    Ok(match &*request.command {
        "setFunctionBreakpoints" => {
            let given = arguments::<SetFunctionBreakpointsArguments>(request)?.breakpoints.into_iter();
            (
                Set::Functions,
                given.map(|it| wish(Target::Function(it.name), it.condition, it.hit_condition)).collect(),
            )
        }
        "setInstructionBreakpoints" => {
            let given = arguments::<InstructionBreakpoints>(request)?.breakpoints.into_iter().map(|it| {
                let line = places::line_at(&it.instruction_reference, it.offset)?.max(0) as usize;
                Ok(wish(Target::Listed(line), it.condition, it.hit_condition))
            });
            (Set::Instructions, given.collect::<Result<_>>()?)
        }
        _ => {
            let SetBreakpointsArguments { source, breakpoints, .. } = arguments(request)?;
            let set = match source.source_reference {
                Some(LISTING) => Set::Listing,
                _ => Set::File(source.path.context("the source has no path")?.into()),
            };
            let given = breakpoints.into_iter().flatten().map(|it| {
                let (line, column) = numbering.ours(it.line, it.column);
                let target = match &set {
                    Set::File(path) => Target::Line { path: path.clone(), line, column },
                    Set::Listing | Set::Functions | Set::Instructions => Target::Listed(line),
                };
                wish(target, it.condition, it.hit_condition)
            });
            (set.clone(), given.collect())
        }
    })
}

pub fn described(
    atlas: &Atlas<'_>,
    numbering: Numbering,
    wanted: &Breakpoint,
    outcome: Result<Place, String>,
) -> dapts::Breakpoint {
    let known = dapts::Breakpoint { id: Some(wanted.id), verified: outcome.is_ok(), ..Default::default() };
    let place = match outcome {
        Ok(place) => place,
        Err(reason) => return dapts::Breakpoint { message: Some(reason), ..known },
    };
    let (line, column) = numbering.theirs(place);
    // With a column, an editor draws the breakpoint inside the line.
    let is_inside = matches!(wanted.target, Target::Line { column: 2.., .. });
    dapts::Breakpoint {
        source: Some(places::source(atlas, place.text)),
        line: Some(line),
        column: is_inside.then_some(column),
        instruction_reference: (place.text == Text::Listing).then(|| places::address(place.line as i64)),
        ..known
    }
}
