//! The progress bar, warnings and signals.

use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use lifereel::{Observer, Stage};
use signal_hook::{consts, flag};

/// Work that is done sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

pub struct Monitor {
    bar: ProgressBar,
    /// `None` if there is nobody to show a bar to.
    started: Option<Instant>,
    first_generation: AtomicU64,
    interrupted: Arc<AtomicBool>,
    /// While there is nothing to clean up, a signal ends the process at once, even one that waits
    /// on a pipe.
    may_exit: Arc<AtomicBool>,
}

impl Monitor {
    pub fn start(quiet: bool) -> io::Result<Self> {
        let (interrupted, may_exit) =
            (Arc::new(AtomicBool::new(false)), Arc::new(AtomicBool::new(true)));
        for signal in [consts::SIGINT, consts::SIGTERM] {
            flag::register_conditional_shutdown(
                signal,
                super::INTERRUPTED.into(),
                may_exit.clone(),
            )?;
            flag::register(signal, interrupted.clone())?;
        }
        // With this caught, a file size limit fails the write instead of killing the process.
        #[cfg(unix)]
        flag::register(consts::SIGXFSZ, Arc::default())?;
        let style = ProgressStyle::with_template("{msg:9} [{wide_bar}] {percent:>3}%  ETA {eta}")
            .map_err(io::Error::other)?;
        let bar = ProgressBar::hidden().with_style(style.progress_chars("=> "));
        let started = (!quiet && !ProgressDrawTarget::stderr().is_hidden()).then(Instant::now);
        Ok(Self { bar, started, first_generation: AtomicU64::new(0), interrupted, may_exit })
    }
}

impl Observer for Monitor {
    fn begin(&self, stage: Stage, generations: Range<u64>) {
        // Evolving is always quick to cancel, and a run that ends in good order takes its bar off
        // the screen.
        self.may_exit.store(stage == Stage::Drawing, Relaxed);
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
        self.may_exit.store(!has_temporary_files, Relaxed);
    }

    fn cancelled(&self) -> bool {
        self.interrupted.load(Relaxed)
    }
}

impl Drop for Monitor {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
