//! Chooses the view: a window that holds the action of every frame, escaping spaceships aside.

use std::ops::RangeInclusive;

use super::escapees::{MAX_BLOCKS, Parts};
use super::motion::Motion;
use super::ship::{Ship, passage};
use crate::error::Result;
use crate::geometry::{Rect, include};
use crate::life::{Cells, Field, World};

const MAX_ENVELOPE_BLOCKS: u64 = 100_000;
/// So many ships in one lane are a gun's stream.
const SHIPS_IN_A_STREAM: usize = 3;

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
        hull.padded((hull.longer_side() / if self.reach.is_some() { 12 } else { 4 }).max(3))
    }

    /// The window of a camera that stands still. `home` is where the seed was.
    pub fn fixed(&self, first: &World, last: &World, home: Rect) -> Result<Rect> {
        let Some(hull) = self.hull else { return Ok(with_margin(home)) };
        let Some(envelope) = &self.envelope else { return Ok(with_margin(hull)) };
        let parts = Parts::of(last, home)?;
        let mut lanes = lanes(&parts.ships, home);
        let mut action = None;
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
        let stretches = lanes.iter_mut().filter_map(|lane| lane.stretch(action));
        Ok(with_margin(stretches.fold(action, Rect::union)))
    }
}

fn with_margin(action: Rect) -> Rect {
    action.padded((action.longer_side() / 25).max(2))
}

/// The strip that the ships of one course have flown along, measured from the home's corner.
struct Lane<'s> {
    heading: (i64, i64),
    across: RangeInclusive<i128>,
    front: i128,
    leader: &'s Ship,
    ships: usize,
}

/// A point's distances across and along a heading, in no particular unit.
fn project((dx, dy): (i64, i64), x: i64, y: i64) -> (i128, i128) {
    let [dx, dy, x, y] = [dx, dy, x, y].map(i128::from);
    (x * dy - y * dx, x * dx + y * dy)
}

fn lanes(ships: &[Ship], home: Rect) -> Vec<Lane<'_>> {
    let mut lanes: Vec<_> = ships.iter().map(|ship| Lane::of(ship, home)).collect();
    lanes.sort_by_key(|lane| (lane.heading, *lane.across.start()));
    lanes.dedup_by(|next, lane| {
        let middle = (next.across.start() + next.across.end()) / 2;
        let same = next.heading == lane.heading && lane.across.contains(&middle);
        if same {
            lane.across = *lane.across.start()..=*lane.across.end().max(next.across.end());
            lane.ships += 1;
            if next.front > lane.front {
                (lane.front, lane.leader) = (next.front, next.leader);
            }
        }
        same
    });
    lanes
}

impl<'s> Lane<'s> {
    fn of(ship: &'s Ship, home: Rect) -> Self {
        let Motion { dx, dy, .. } = ship.motion;
        let divisor = num_integer::gcd(dx, dy);
        let heading = (dx / divisor, dy / divisor);
        // A ship's other phases stick out by a cell or two, and a large ship's sparks by more.
        let slack = i128::from(2 + ship.bounds.longer_side() / 6)
            * i128::from(heading.0.abs().max(heading.1.abs()));
        let (mut left, mut right, mut front) = (i128::MAX, i128::MIN, i128::MIN);
        for &(x, y) in &ship.cells {
            let (across, along) = project(heading, x - home.x, y - home.y);
            (left, right, front) = (left.min(across), right.max(across), front.max(along));
        }
        Self {
            heading,
            across: left - slack..=right + slack,
            front: front + slack,
            leader: ship,
            ships: 1,
        }
    }

    fn covers(&self, x: i64, y: i64) -> bool {
        let (across, along) = project(self.heading, x, y);
        self.across.contains(&across) && along <= self.front
    }

    /// Where the view should reach, so that it shows these ships leaving `action`.
    fn stretch(&self, action: Rect) -> Option<Rect> {
        let side = action.longer_side();
        let reach = if self.ships >= SHIPS_IN_A_STREAM {
            (side / 2).max(16)
        } else {
            (12 - side / 5).max(0)
        };
        let (ship, limit) =
            (self.leader, action.padded(reach + self.leader.bounds.longer_side() / 2));
        let (vx, vy) = ship.motion.velocity();
        let leaves = passage(ship.bounds.padded(1), (vx, vy), limit)?.end().min(0.0);
        if reach == 0 && leaves < 0.0 {
            return None;
        }
        let last_seen = ship.bounds.shifted((vx * leaves) as i64, (vy * leaves) as i64);
        last_seen.padded(4).intersection(limit)
    }
}
