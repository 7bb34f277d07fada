//! The clip: which generations are drawn, and through which window.

mod clumps;
mod course;
mod escapees;
mod finding;
mod follow;
mod framing;
mod motion;
mod plan;
mod search;
mod settling;
mod ship;
mod source;
mod stop;
mod time;

pub use finding::{Ending, Finding};
pub use plan::{Clip, Needs};
pub use stop::Stop;
pub use time::{Camera, MAX_FRAMES, Time};
