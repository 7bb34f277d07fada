//! Keys: what a clip shows at given times.

use std::fmt;
use std::str::FromStr;

use super::time::{MAX_SECONDS, check_box, check_generation};
use crate::error::{Error, Result};
use crate::geometry::Rect;

/// What the camera shows at a [`Key`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyView {
    /// At least these cells, from the top-left of the seed as written.
    Box(Rect),
    /// The pattern as it is then, escaping spaceships aside.
    Fit,
}

/// A generation and a view at some time. It parses from `SECONDS:GENERATION[:BOX or fit]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    /// From the start of the clip, holds aside.
    pub seconds: f64,
    /// The same as in the key before makes a pause.
    pub generation: u64,
    /// `None` keeps the view of the key before.
    pub view: Option<KeyView>,
}

impl FromStr for Key {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut parts = text.splitn(3, ':').map(str::trim);
        let seconds = parts.next().and_then(|seconds| seconds.parse().ok());
        let generation = parts.next().and_then(|generation| generation.parse().ok());
        let (seconds, generation) = seconds.zip(generation).ok_or_else(|| {
            Error::usage(
                "expected SECONDS:GENERATION, and then perhaps :X,Y,WxH or :fit, such as \
                 2.5:100:-10,0,80x45",
            )
        })?;
        let view = match parts.next() {
            None => None,
            Some(word) if word.eq_ignore_ascii_case("fit") => Some(KeyView::Fit),
            Some(area) => Some(KeyView::Box(area.parse()?)),
        };
        Ok(Self { seconds, generation, view })
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.seconds, self.generation)?;
        match self.view {
            Some(KeyView::Box(area)) => write!(f, ":{area}"),
            Some(KeyView::Fit) => f.write_str(":fit"),
            None => Ok(()),
        }
    }
}

/// A key, at the frame that is nearest to its time.
#[derive(Clone, Copy)]
pub struct KeyFrame {
    pub frame: u64,
    pub generation: u64,
    pub view: Option<KeyView>,
}

/// The keys at `fps`, after one for the first frame and generation `from` if they start later.
pub fn key_frames(keys: &[Key], from: u64, fps: f64) -> Result<Vec<KeyFrame>> {
    let mut frames: Vec<KeyFrame> = Vec::new();
    for (index, key) in keys.iter().enumerate() {
        let refuse = |why: String| Err(Error::usage(why).at(format!("--key {key}")));
        if !(0.0..=MAX_SECONDS).contains(&key.seconds) {
            return refuse("its time must be from 0 to 36,000 seconds".into());
        }
        if let Some(KeyView::Box(area)) = key.view {
            check_box(area).map_err(|error| error.at(format!("--key {key}")))?;
        }
        check_generation(key.generation)?;
        let frame = (key.seconds * fps).round() as u64;
        match index.checked_sub(1).map(|before| (keys[before], frames[frames.len() - 1].frame)) {
            None if frame == 0 && from > 0 && from != key.generation => {
                return refuse(format!("it contradicts --from {from}; drop --from"));
            }
            None if key.generation < from => {
                return refuse(format!("it goes back from --from {from}; time only runs forward"));
            }
            None if frame > 0 => frames.push(KeyFrame { frame: 0, generation: from, view: None }),
            Some((before, _)) if key.seconds <= before.seconds => {
                return refuse(format!(
                    "it is not later than --key {before}; give keys in order of time"
                ));
            }
            Some((before, _)) if key.generation < before.generation => {
                return refuse(format!(
                    "it goes back from generation {}; time only runs forward, so repeat that \
                     generation for a pause",
                    before.generation
                ));
            }
            Some((before, its_frame)) if frame == its_frame => {
                return refuse(format!(
                    "it falls on the same frame as --key {before}; move it, or raise --fps"
                ));
            }
            _ => {}
        }
        frames.push(KeyFrame { frame, generation: key.generation, view: key.view });
    }
    Ok(frames)
}
