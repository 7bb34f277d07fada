//! Chooses the view: a window that holds the action of every frame, escaping spaceships aside.

use super::escaping::{MAX_BLOCKS, Parts};
use super::lanes::lanes;
use super::motion::Motion;
use crate::error::Result;
use crate::geometry::{Rect, include};
use crate::life::{CellSet, Cells, World};

/// About 30 MB. Past this, the view simply holds everything.
const MAX_ENVELOPE_BLOCKS: u64 = 100_000;
/// A view's margin is its longer side divided by one of these. A fixed view is tight, since its box
/// is seldom reached; a ship looks cramped without room to fly; a front already has its reach.
const FIXED_MARGIN_DIVISOR: i64 = 25;
const SHIP_MARGIN_DIVISOR: i64 = 4;
const FRONT_MARGIN_DIVISOR: i64 = 12;
/// The least margins in cells, so that no live cell ever touches the picture's edge.
const LEAST_FIXED_MARGIN: i64 = 2;
const LEAST_FOLLOWING_MARGIN: i64 = 3;

/// Collects the frames of a clip.
pub struct Framer {
    camera: Motion,
    /// Around a front that the camera follows, all that may come into view; as of the first frame.
    reach: Option<Rect>,
    first_generation: u64,
    /// The box of all frames, as seen from the camera.
    hull: Option<Rect>,
    /// Every cell that was alive in some frame, while there are few enough to keep.
    envelope: Option<Cells>,
}

impl Framer {
    pub fn new(camera: Motion, reach: Option<Rect>, first_generation: u64) -> Self {
        Self {
            camera,
            reach,
            first_generation,
            hull: None,
            envelope: (!camera.moves()).then(Cells::default),
        }
    }

    pub fn add(&mut self, world: &World) {
        let (dx, dy) = self.camera.travel(world.generation() - self.first_generation, 1);
        let (dx, dy) = (dx as i64, dy as i64);
        let bounds = match self.reach {
            Some(reach) => Cells::within(world, reach.shifted(dx, dy)).bounds(),
            None => world.bounds(),
        };
        include(&mut self.hull, bounds.map(|bounds| bounds.shifted(-dx, -dy)));
        self.envelope.take_if(|envelope| {
            world.block_count() > MAX_BLOCKS || envelope.block_count() > MAX_ENVELOPE_BLOCKS
        });
        if let Some(envelope) = &mut self.envelope {
            envelope.merge(world);
        }
    }

    pub fn fits_into(&self, view: Rect) -> bool {
        self.hull.is_none_or(|hull| view.contains(hull))
    }

    /// The first frame's window for a camera that follows.
    pub fn following(&self) -> Rect {
        let hull = self.hull.or(self.reach).unwrap_or_default();
        let divisor = if self.reach.is_some() { FRONT_MARGIN_DIVISOR } else { SHIP_MARGIN_DIVISOR };
        hull.padded((hull.longer_side() / divisor).max(LEAST_FOLLOWING_MARGIN))
    }

    /// The window of a camera that stands still. `home` is where the seed was.
    pub fn fixed(&self, first: &World, last: &World, home: Rect) -> Result<Rect> {
        let Some(hull) = self.hull else { return Ok(with_margin(home)) };
        let Some(envelope) = &self.envelope else { return Ok(with_margin(hull)) };
        let parts = Parts::of(last, home)?;
        let lanes = lanes(&parts.ships, home);
        let mut action = None;
        // Neighboring cells mostly lie in one lane, so the latest one is tried first.
        let mut recent = 0;
        for (x, y) in envelope.points().take_while(|_| !lanes.is_empty()) {
            let cell = Rect::new(x, y, 1, 1);
            if action.is_some_and(|action: Rect| action.contains(cell))
                || lanes[recent].covers(x - home.x, y - home.y)
            {
                continue;
            }
            match lanes.iter().position(|lane| lane.covers(x - home.x, y - home.y)) {
                Some(lane) => recent = lane,
                None => include(&mut action, Some(cell)),
            }
        }
        // With nothing but ships, or no ships at all, there is nothing to leave out.
        let Some(mut action) = action else { return Ok(with_margin(hull)) };
        let at_home = Cells::within(first, home).bounds();
        action = parts.strays.into_iter().chain(at_home).fold(action, Rect::union);
        let stretches = lanes.iter().filter_map(|lane| lane.stretch(action));
        Ok(with_margin(stretches.fold(action, Rect::union)))
    }
}

fn with_margin(action: Rect) -> Rect {
    action.padded((action.longer_side() / FIXED_MARGIN_DIVISOR).max(LEAST_FIXED_MARGIN))
}
