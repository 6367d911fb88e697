//! Where a run is to stop, and on what terms.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::Point;
use super::atlas::{Atlas, Place, Text};
use super::expression::{Context, Expression};
use super::scope::Scope;
use super::trail::Trail;
use crate::run::interpret::{Machine, Probe};

/// As the user has asked for it. It outlives a restart.
#[derive(Clone, PartialEq)]
pub struct Breakpoint {
    pub id: u64,
    pub target: Target,
    pub condition: Option<String>,
    pub hit_condition: Option<String>,
}

#[derive(Clone, PartialEq)]
pub enum Target {
    Line {
        path: PathBuf,
        line: usize,
        column: usize,
    },
    Function(String),
    /// A line of the listing.
    Listed(usize),
}

pub struct Breakpoints {
    armed: Vec<Armed>,
    /// The positions of the armed ones that are at each point, and the scope there if one needs it.
    points: FxHashMap<Point, (Vec<usize>, Option<Scope>)>,
    /// For each block of each function, a bit for each position, modulo 64, that may be among `points`.
    sieve: Vec<Vec<u64>>,
}

struct Armed {
    id: u64,
    condition: Option<Expression>,
    quota: Option<Quota>,
    /// The step from which its hits count.
    since: u64,
}

/// At which of its hits a breakpoint stops.
#[derive(Clone, Copy)]
enum Quota {
    Exactly(u64),
    From(u64),
    Until(u64),
    Every(u64),
}

pub struct Hit {
    pub id: u64,
    /// Why its condition has no value, which is a reason to stop.
    pub trouble: Option<String>,
}

impl Breakpoints {
    pub fn none(atlas: &Atlas<'_>) -> Self {
        let sieve = atlas.functions.iter().map(|analysis| vec![0; analysis.function.blocks.len().max(1)]);
        Self { armed: Vec::new(), points: FxHashMap::default(), sieve: sieve.collect() }
    }

    /// Says where each has come to lie, or why it is nowhere.
    pub fn replace(
        &mut self,
        atlas: &Atlas<'_>,
        wanted: &[Breakpoint],
        now: u64,
    ) -> Vec<Result<Place, String>> {
        let earlier = std::mem::replace(self, Self::none(atlas)).armed;
        let since = |id| earlier.iter().find(|armed| armed.id == id).map_or(now, |armed| armed.since);
        wanted.iter().map(|breakpoint| self.arm(atlas, breakpoint, since(breakpoint.id))).collect()
    }

    fn arm(&mut self, atlas: &Atlas<'_>, breakpoint: &Breakpoint, since: u64) -> Result<Place, String> {
        let (place, points) = resolve(atlas, &breakpoint.target)?;
        let condition = breakpoint.condition.as_deref().map(Expression::parse).transpose();
        let condition = condition.map_err(|reason| format!("its condition cannot be read: {reason}"))?;
        let quota = breakpoint.hit_condition.as_deref().map(Quota::parse).transpose()?;
        for point @ (function, site) in points {
            self.sieve[function][site.block.index()] |= 1 << (site.position % 64);
            let (here, scope) = self.points.entry(point).or_default();
            if here.last() != Some(&self.armed.len()) {
                here.push(self.armed.len());
            }
            if condition.is_some() {
                scope.get_or_insert_with(|| Scope::at(atlas, point));
            }
        }
        self.armed.push(Armed { id: breakpoint.id, condition, quota, since });
        Ok(place)
    }

    pub fn count_hits(&self) -> bool {
        self.armed.iter().any(|armed| armed.quota.is_some())
    }

    /// Must be asked once after each step, replayed or not, since it counts.
    #[inline(always)]
    pub fn reached(&self, machine: &Machine<'_>, trail: &mut Trail, probe: Probe<'_>) -> Option<Vec<Hit>> {
        let (function, site) = (machine.frame().function(), machine.frame().site());
        let may_be_here = self.sieve[function][site.block.index()] >> (site.position % 64) & 1 == 1;
        if may_be_here { self.hits(machine, trail, probe) } else { None }
    }

    #[inline(never)]
    fn hits(&self, machine: &Machine<'_>, trail: &mut Trail, probe: Probe<'_>) -> Option<Vec<Hit>> {
        let frame = machine.frame();
        let (here, scope) = self.points.get(&(frame.function(), frame.site()))?;
        let mut hit = |Armed { id, condition, quota, since }: &Armed| {
            let holds = condition.as_ref().zip(scope.as_ref()).map_or(Ok(true), |(condition, scope)| {
                Probe::truth(&condition.evaluate(Context { scope, frame, probe })?)
            });
            let is_due = match (&holds, quota) {
                (Err(_), _) | (Ok(true), None) => true,
                (Ok(false), _) => false,
                (Ok(true), Some(quota)) => {
                    (machine.steps() > *since || *since == 0) && quota.admits(trail.count_hit(*id))
                }
            };
            is_due.then(|| Hit { id: *id, trouble: holds.err() })
        };
        Some(Vec::from_iter(here.iter().filter_map(|&at| hit(&self.armed[at]))))
            .filter(|hits| !hits.is_empty())
    }
}

fn resolve(atlas: &Atlas<'_>, target: &Target) -> Result<(Place, Vec<Point>), String> {
    let place = match *target {
        Target::Line { ref path, line, column } => {
            Place { text: atlas.text_at(path).ok_or("this file is no part of the program")?, line, column }
        }
        Target::Listed(line) => Place { text: Text::Listing, line, column: 1 },
        Target::Function(ref name) => {
            let positions =
                atlas.subject.module.index.positions_named_by_user(name).map_err(|it| it.to_string())?;
            let points = Vec::from_iter(positions.into_iter().filter_map(|at| atlas.first_point(at)));
            return Ok((atlas.place(*points.first().ok_or("the function has no code")?), points));
        }
    };
    atlas
        .points_at(place)
        .ok_or_else(|| "the MIR has no code here, nor further on in this function".to_owned())
}

impl Quota {
    fn parse(text: &str) -> Result<Self, String> {
        let (sign, digits) = text.split_at(text.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        Ok(match (sign.trim(), digits.trim().parse::<u64>()) {
            ("" | "=" | "==", Ok(count)) => Self::Exactly(count),
            (">=", Ok(count)) => Self::From(count),
            (">", Ok(count)) => Self::From(count.saturating_add(1)),
            ("<=", Ok(count)) => Self::Until(count),
            ("<", Ok(count)) => Self::Until(count.saturating_sub(1)),
            ("%", Ok(count @ 1..)) => Self::Every(count),
            _ => return Err("a hit count is written as `5`, `>= 5`, `< 5` or `% 5`".to_owned()),
        })
    }

    fn admits(self, hits: u64) -> bool {
        match self {
            Self::Exactly(count) => hits == count,
            Self::From(count) => hits >= count,
            Self::Until(count) => hits <= count,
            Self::Every(count) => hits.is_multiple_of(count),
        }
    }
}
