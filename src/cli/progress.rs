//! A progress bar on standard error, shown only on a terminal and only once a run turns out to be long.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// A run that ends sooner draws nothing.
const DELAY: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(100);

/// Clears itself when it is dropped.
pub struct Progress {
    bar: ProgressBar,
    /// The thread that draws, which ends when the sender is dropped.
    painter: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    pub fn of_files(count: usize) -> Self {
        match count {
            1 => Self::spinner("Checking"),
            _ => Self::start(Some(count as u64), "{msg} [{bar:30}] {pos}/{len} files, {elapsed}", "Checking"),
        }
    }

    /// For work that cannot be counted.
    pub fn spinner(activity: &'static str) -> Self {
        Self::start(None, "{spinner} {msg}, {elapsed}", activity)
    }

    pub fn say(&self, activity: String) {
        self.bar.set_message(activity);
    }

    pub fn advance(&self) {
        self.bar.inc(1);
    }

    /// Takes the bar off the screen while `print` runs.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    fn start(length: Option<u64>, template: &str, activity: &'static str) -> Self {
        let style = ProgressStyle::with_template(template).expect("the templates are constants");
        let bar = ProgressBar::with_draw_target(length, ProgressDrawTarget::hidden())
            .with_style(style.progress_chars("=> "))
            .with_message(activity);
        let painter = io::stderr().is_terminal().then(|| {
            let (sender, stop) = mpsc::channel();
            let bar = bar.clone();
            let paint = move || {
                let outlasts = |time| stop.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
                if outlasts(DELAY) {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                    while outlasts(TICK) {
                        bar.tick();
                    }
                }
            };
            (sender, thread::spawn(paint))
        });
        Self { bar, painter }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((sender, painter)) = self.painter.take() {
            drop(sender);
            // A bar that failed to draw is no reason to fail the run.
            let _ = painter.join();
        }
        self.bar.finish_and_clear();
    }
}
