//! Chooses the view: a window that holds the action of every frame, escaping spaceships aside.

use super::escaping::{MAX_BLOCKS, Parts};
use super::follow::Following;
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
    /// Where the seed was.
    home: Rect,
    /// The box of all frames, as seen from the camera.
    hull: Option<Rect>,
    /// Every cell that was alive in some frame since the action was measured, while there are few
    /// enough to keep.
    envelope: Option<Cells>,
    /// The box of the action so far, escaping ships aside.
    action: Option<Rect>,
    /// The cells of the first frame that lie at home.
    at_home: Option<Rect>,
}

impl Framer {
    /// `first` is the first frame.
    pub fn new(Following { motion: camera, reach }: Following, first: &World, home: Rect) -> Self {
        let is_small = first.block_count() <= MAX_BLOCKS;
        Self {
            camera,
            reach: reach.map(|reach| camera.carry(reach, first.generation())),
            first_generation: first.generation(),
            home,
            hull: None,
            envelope: (!camera.moves()).then(Cells::default),
            action: None,
            at_home: is_small.then(|| Cells::within(first, home).bounds()).flatten(),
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
            envelope.merge_places(world);
        }
    }

    pub fn fits_into(&self, view: Rect) -> bool {
        self.hull.is_none_or(|hull| view.contains(hull))
    }

    /// The first frame's window for a camera that follows.
    pub fn following(&self) -> Rect {
        let hull = self.hull.or(self.reach).unwrap_or_default();
        match self.reach {
            Some(_) => around_reach(hull),
            None => {
                hull.padded((hull.longer_side() / SHIP_MARGIN_DIVISOR).max(LEAST_FOLLOWING_MARGIN))
            }
        }
    }

    /// The window of a camera that stands still, for the frames up to `last`.
    pub fn fixed(&mut self, last: &World) -> Result<Rect> {
        let (Some(hull), home) = (self.hull, self.home) else { return Ok(with_margin(self.home)) };
        let Some(envelope) = self.envelope.as_mut().map(std::mem::take) else {
            return Ok(with_margin(hull));
        };
        let parts = Parts::of(last, home)?;
        let lanes = lanes(&parts.ships, home);
        let mut action = self.action;
        if lanes.is_empty() {
            include(&mut action, envelope.bounds());
        }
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
        // With nothing but ships, there is nothing to leave out.
        let Some(mut action) = action else { return Ok(with_margin(hull)) };
        action = parts.strays.into_iter().chain(self.at_home).fold(action, Rect::union);
        self.action = Some(action);
        let stretches = lanes.iter().filter_map(|lane| lane.stretch(action));
        Ok(with_margin(stretches.fold(action, Rect::union)))
    }
}

/// The window for `world` alone. `home` is where the seed was.
pub fn view_of(world: &World, home: Rect) -> Result<Rect> {
    let mut framer = Framer::new(Following::NOTHING, world, home);
    framer.add(world);
    framer.fixed(world)
}

/// The window for the cells around a front.
pub fn around_reach(cells: Rect) -> Rect {
    cells.padded((cells.longer_side() / FRONT_MARGIN_DIVISOR).max(LEAST_FOLLOWING_MARGIN))
}

fn with_margin(action: Rect) -> Rect {
    action.padded((action.longer_side() / FIXED_MARGIN_DIVISOR).max(LEAST_FIXED_MARGIN))
}
