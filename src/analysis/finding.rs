//! What a clip shows, and why it ends.

use std::fmt;

use super::motion::Motion;

/// Why a clip ends where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// At the last generation asked for, or where a natural clip with no ending stops.
    Limit,
    /// Nothing changes any more.
    Static,
    /// No cell is alive.
    Extinct,
    /// What follows has been seen before, escaping spaceships aside.
    Cycle,
    /// The last frame leads into the first.
    Loop,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Limit => "limit",
            Self::Static => "static",
            Self::Extinct => "extinct",
            Self::Cycle => "cycle",
            Self::Loop => "loop",
        })
    }
}

/// What evolving the seed showed it to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are what they are called")]
pub enum Finding {
    /// Nothing changes from this generation on.
    Static { generation: u64 },
    /// No cell is alive from this generation on.
    Extinct { generation: u64 },
    /// It repeats in place.
    Oscillator { period: u64 },
    /// It repeats, moved by (dx, dy). Y points down.
    Spaceship { period: u64, dx: i64, dy: i64 },
    /// From this generation on it is a spaceship.
    BecomesSpaceship { generation: u64, period: u64, dx: i64, dy: i64 },
    /// It repeats and sends out spaceships.
    Gun { period: u64 },
    /// Its front repeats, moved by (dx, dy), and leaves debris or spaceships behind.
    Puffer { period: u64, dx: i64, dy: i64 },
    /// It turns into a gun.
    BecomesGun { period: u64 },
    /// From this generation on it repeats, escaping spaceships aside.
    Settled { generation: u64, period: u64 },
    /// A search up to this generation found no repetition.
    Nothing { searched_to: u64 },
}

impl Finding {
    /// For a world that does not change from `generation` on.
    pub(super) fn of_still(generation: u64, extinct: bool) -> Self {
        if extinct { Self::Extinct { generation } } else { Self::Static { generation } }
    }

    /// For a world that repeats as a whole from `generation` on, in a clip that starts at `first`.
    pub(super) fn of_repeat(generation: u64, motion: Motion, first: u64) -> Self {
        let Motion { period, dx, dy } = motion;
        match (motion.moves(), generation > first) {
            (false, false) => Self::Oscillator { period },
            (false, true) => Self::Settled { generation, period },
            (true, false) => Self::Spaceship { period, dx, dy },
            (true, true) => Self::BecomesSpaceship { generation, period, dx, dy },
        }
    }

    /// The generations after which it repeats.
    pub fn period(self) -> Option<u64> {
        match self {
            Self::Static { .. } | Self::Extinct { .. } => Some(1),
            Self::Oscillator { period }
            | Self::Spaceship { period, .. }
            | Self::BecomesSpaceship { period, .. }
            | Self::Gun { period }
            | Self::Puffer { period, .. }
            | Self::Settled { period, .. } => Some(period),
            Self::BecomesGun { .. } | Self::Nothing { .. } => None,
        }
    }

    /// How far it moves in one period.
    pub fn displacement(self) -> Option<(i64, i64)> {
        match self {
            Self::Spaceship { dx, dy, .. }
            | Self::Puffer { dx, dy, .. }
            | Self::BecomesSpaceship { dx, dy, .. } => Some((dx, dy)),
            _ => self.period().map(|_| (0, 0)),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Static { generation } => write!(f, "static at generation {generation}"),
            Self::Extinct { generation } => write!(f, "extinct at generation {generation}"),
            Self::Oscillator { period } => write!(f, "oscillator, period {period}"),
            Self::Spaceship { period, dx, dy } => write!(f, "spaceship, ({dx},{dy})/{period}"),
            Self::BecomesSpaceship { generation, period, dx, dy } => {
                write!(f, "spaceship, ({dx},{dy})/{period} from generation {generation} on")
            }
            Self::Gun { period } => write!(f, "gun, period {period}"),
            Self::Puffer { period, dx, dy } => write!(f, "puffer or rake, ({dx},{dy})/{period}"),
            Self::BecomesGun { period } => {
                write!(f, "becomes a gun of period {period}, which --loop would draw")
            }
            Self::Settled { generation, period } => {
                write!(f, "settled at generation {generation}, period {period}")
            }
            Self::Nothing { searched_to } => {
                write!(f, "no loop or settling found by generation {searched_to}")
            }
        }
    }
}
