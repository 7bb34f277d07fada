//! The progress bar and warnings.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use lifereel::{Observer, Stage};

use super::signals::Signals;

/// Work that is done sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

pub struct Monitor<'s> {
    bar: ProgressBar,
    /// `None` if there is nobody to show a bar to.
    started: Option<Instant>,
    first_generation: AtomicU64,
    signals: &'s Signals,
}

impl<'s> Monitor<'s> {
    pub fn start(quiet: bool, signals: &'s Signals) -> Self {
        let style = ProgressStyle::with_template("{msg:9} [{wide_bar}] {percent:>3}%  ETA {eta}")
            .expect("the template is valid");
        let bar = ProgressBar::hidden().with_style(style.progress_chars("=> "));
        let started = (!quiet && !ProgressDrawTarget::stderr().is_hidden()).then(Instant::now);
        Self { bar, started, first_generation: AtomicU64::new(0), signals }
    }
}

impl Observer for Monitor<'_> {
    fn begin(&self, stage: Stage, generations: Range<u64>) {
        // Evolving is always quick to cancel, and a run that ends in good order takes its bar off
        // the screen.
        self.signals.allow_ending_at_once(stage == Stage::Drawing);
        self.first_generation.store(generations.start, Relaxed);
        self.bar.set_length(generations.end - generations.start);
        self.bar.set_message(format!("{stage:?}"));
        self.bar.reset();
    }

    fn reached(&self, generation: u64) {
        if self.started.is_some_and(|started| started.elapsed() > PATIENCE) {
            if self.bar.is_hidden() {
                self.bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            self.bar.set_position(generation.saturating_sub(self.first_generation.load(Relaxed)));
        }
    }

    fn warn(&self, message: &str) {
        self.bar.suspend(|| super::say(format!("warning: {message}\n").as_bytes()));
    }

    fn staging(&self, has_temporary_files: bool) {
        self.signals.allow_ending_at_once(!has_temporary_files);
    }

    fn cancelled(&self) -> bool {
        self.signals.has_received()
    }
}

impl Drop for Monitor<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
