//! Files are checked side by side. This reports them in order, each as soon as those before it are done.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};

use super::fix;
use crate::cli::progress::Progress;
use crate::cli::report::{FileReport, Obstacle, Reporter};
use crate::cli::terminal::{print, say};

/// `None` for JSON that is not MIR.
pub type Outcome = Result<Option<(FileReport, fix::Outcome)>>;

pub struct Collector {
    reporter: Reporter,
    progress: Progress,
    total: usize,
    reported: usize,
    waiting: BTreeMap<usize, Outcome>,
    /// Whether a repair was shown and not made.
    has_pending_repairs: bool,
}

impl Collector {
    pub fn new(reporter: Reporter, total: usize) -> Self {
        let progress = Progress::of_files(total);
        Self { reporter, progress, total, reported: 0, waiting: BTreeMap::new(), has_pending_repairs: false }
    }

    pub fn put(&mut self, position: usize, outcome: Outcome) -> Result<()> {
        self.progress.advance();
        self.waiting.insert(position, outcome);
        while let Some(outcome) = self.waiting.remove(&self.reported) {
            self.report(outcome)?;
        }
        Ok(())
    }

    /// Gives the reporter, and whether a repair is pending.
    pub fn finish(self) -> (Reporter, bool) {
        (self.reporter, self.has_pending_repairs)
    }

    /// Ends the report with what has been finished.
    pub fn cut_short(mut self) -> Result<()> {
        std::mem::take(&mut self.waiting).into_values().try_for_each(|outcome| self.report(outcome))?;
        let (left, (mut reporter, _)) = (self.total - self.reported, self.finish());
        reporter.fail(&anyhow!("the check was interrupted"));
        reporter.leave_out(Obstacle::Interrupted, left);
        reporter.finish().map(drop)
    }

    fn report(&mut self, outcome: Outcome) -> Result<()> {
        self.reported += 1;
        self.progress.suspend(|| match outcome {
            Ok(Some((report, fixed))) => {
                self.has_pending_repairs |= fixed.is_pending;
                say(&fixed.log);
                print(&fixed.output).and_then(|()| self.reporter.add(report))
            }
            Ok(None) => Ok(()),
            Err(error) => {
                self.reporter.fail(&error);
                self.reporter.leave_out(Obstacle::Trouble, 1);
                Ok(())
            }
        })
    }
}
