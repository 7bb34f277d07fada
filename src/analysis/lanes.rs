//! The strips along which ships have escaped, which the view need not hold.

use std::ops::RangeInclusive;

use super::motion::Motion;
use super::ship::{Ship, passage};
use crate::geometry::Rect;

/// So many ships in one lane are a gun's stream.
const SHIPS_IN_A_STREAM: usize = 3;
/// A stream is shown for half the gun's size, and at least so many cells: two of Gosper's gliders.
const LEAST_STREAM_CELLS: i64 = 16;
/// A lone ship is shown for so many cells as it leaves a small pattern. Each so many cells of the
/// pattern's side take one off, since a large view has room enough.
const LONE_SHIP_CELLS: i64 = 12;
const SIDE_PER_LONE_SHIP_CELL: i64 = 5;
/// Room around a ship where it is last seen, for its other phases and a margin.
const LAST_SEEN_MARGIN: i64 = 4;
/// A ship's other phases stick out of its lane by so many cells, and by a share of its size.
const LANE_SLACK: i64 = 2;
const LANE_SLACK_DIVISOR: i64 = 6;

/// The strip that the ships of one course have flown along, measured from the home's corner.
pub struct Lane<'s> {
    /// The direction of flight, in lowest terms.
    heading: (i64, i64),
    across: RangeInclusive<i128>,
    /// How far along its heading the leading ship has come.
    front: i128,
    leader: &'s Ship,
    ships: usize,
}

/// A point's distances across and along a heading, in no particular unit.
fn project((dx, dy): (i64, i64), x: i64, y: i64) -> (i128, i128) {
    let [dx, dy, x, y] = [dx, dy, x, y].map(i128::from);
    (x * dy - y * dx, x * dx + y * dy)
}

pub fn lanes(ships: &[Ship], home: Rect) -> Vec<Lane<'_>> {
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
        let slack = i128::from(LANE_SLACK + ship.bounds.longer_side() / LANE_SLACK_DIVISOR)
            * i128::from(heading.0.abs().max(heading.1.abs()));
        let (mut left, mut right, mut front) = (i128::MAX, i128::MIN, i128::MIN);
        for &((x, y), _) in &ship.cells {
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

    pub fn covers(&self, x: i64, y: i64) -> bool {
        let (across, along) = project(self.heading, x, y);
        self.across.contains(&across) && along <= self.front
    }

    /// Where the view should reach, so that it shows these ships leaving `action`.
    pub fn stretch(&self, action: Rect) -> Option<Rect> {
        let side = action.longer_side();
        let reach = if self.ships >= SHIPS_IN_A_STREAM {
            (side / 2).max(LEAST_STREAM_CELLS)
        } else {
            (LONE_SHIP_CELLS - side / SIDE_PER_LONE_SHIP_CELL).max(0)
        };
        let (ship, limit) =
            (self.leader, action.padded(reach + self.leader.bounds.longer_side() / 2));
        let (vx, vy) = ship.motion.velocity();
        let leaves = passage(ship.bounds.padded(1), (vx, vy), limit)?.end().min(0.0);
        if reach == 0 && leaves < 0.0 {
            return None;
        }
        let last_seen = ship.bounds.shifted((vx * leaves) as i64, (vy * leaves) as i64);
        last_seen.padded(LAST_SEEN_MARGIN).intersection(limit)
    }
}
