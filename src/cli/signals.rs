//! Signals that end the command. It first removes its temporary files, and then ends by the signal
//! itself, so that a shell loop around it stops too.

use std::ffi::c_int;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use signal_hook::{consts::*, flag, low_level};

#[cfg(unix)]
const FATAL: &[c_int] = &[SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU];
#[cfg(not(unix))]
const FATAL: &[c_int] = &[SIGINT, SIGTERM];

pub struct Signals {
    /// The number of the latest fatal signal; 0 for none.
    received: Arc<AtomicUsize>,
    end_at_once: Arc<AtomicBool>,
}

impl Signals {
    pub fn catch() -> io::Result<Self> {
        let signals =
            Self { received: Arc::default(), end_at_once: Arc::new(AtomicBool::new(true)) };
        for signal in not_ignored(FATAL) {
            flag::register_conditional_default(signal, signals.end_at_once.clone())?;
            flag::register_usize(signal, signals.received.clone(), signal as usize)?;
        }
        // With this caught, a file size limit fails the write instead of killing the process.
        #[cfg(unix)]
        flag::register(SIGXFSZ, Arc::default())?;
        Ok(signals)
    }

    /// With nothing to clean up, a signal may end the process at once, even one that waits on a
    /// pipe. Otherwise the signal is only noted.
    pub fn allow_ending_at_once(&self, allowed: bool) {
        self.end_at_once.store(allowed, Relaxed);
    }

    pub fn has_received(&self) -> bool {
        self.received.load(Relaxed) != 0
    }

    /// Ends the process by the signal that was noted, if one was.
    pub fn end_if_received(&self) {
        self.allow_ending_at_once(true);
        if self.has_received() {
            // It only fails for an unknown signal, and the caller then exits in the ordinary way.
            let _ = low_level::emulate_default_handler(self.received.load(Relaxed) as c_int);
        }
    }
}

/// `nohup` and background jobs in scripts start a program with signals ignored, and mean it.
#[cfg(target_os = "linux")]
fn not_ignored(signals: &[c_int]) -> Vec<c_int> {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let ignored = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()).unwrap_or(0);
    signals.iter().copied().filter(|signal| ignored >> (signal - 1) & 1 == 0).collect()
}

/// Only unsafe code could ask other systems what is ignored. `nohup` is the case that matters, and
/// it always takes standard error off the terminal.
#[cfg(not(target_os = "linux"))]
fn not_ignored(signals: &[c_int]) -> Vec<c_int> {
    const HANGUP: c_int = 1;
    let has_terminal = io::IsTerminal::is_terminal(&io::stderr());
    signals.iter().copied().filter(|&signal| has_terminal || signal != HANGUP).collect()
}
