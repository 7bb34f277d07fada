//! A world that has edges: a finite board, or a grid with no end on one axis.
//!
//! Such a grid runs on a board too, which is moved and lengthened before any cell can reach its ends.

use std::sync::Arc;

use super::board::{Board, check_board_size};
use super::cell_set::CellSet;
use super::edges::Topology;
use super::settings::Settings;
use crate::error::{Error, Result};
use crate::geometry::Rect;

/// About a millisecond of stepping, after which progress is reported.
const BLOCKS_BETWEEN_POLLS: u64 = 1 << 15;
/// A board is compared with an earlier one at this stride, which is a multiple of the common periods.
const LONGEST_STRIDE: u64 = 120;
/// An advance of fewer generations than this is over before a cycle would pay for the copy.
const FIRST_LIFETIME: u64 = 1 << 11;
/// The room at the ends of an endless grid's board is looked at this often.
const GENERATIONS_BETWEEN_LOOKS: u64 = LONGEST_STRIDE;

#[derive(Clone)]
pub struct Bounded {
    pub board: Arc<Board>,
    /// The cells of the board.
    pub area: Rect,
    pub topology: Topology,
    /// What it has cost so far, in steps of one block.
    pub work: u64,
    /// For so many more generations no cell can reach an end of the board that the grid does not have.
    generations_of_room: u64,
}

/// An earlier state of a board, how long ago it was, and how long it will be kept.
pub struct Earlier {
    world: Bounded,
    age: u64,
    lifetime: u64,
}

impl Bounded {
    pub fn new(
        cells: &dyn CellSet,
        grid: Rect,
        topology: Topology,
        settings: &Settings,
    ) -> Result<Self> {
        let (mut area, mut generations_of_room) = (grid, u64::MAX);
        if topology.is_endless() {
            generations_of_room = 2 * GENERATIONS_BETWEEN_LOOKS;
            area = topology.stretched(
                grid,
                cells.bounds().unwrap_or_default().padded(generations_of_room as i64),
            );
        }
        check_board_size(area.width, area.height, settings.resources.max_memory).map_err(|error| {
            match topology.is_endless() {
                true => Error::limit(format!(
                    "the pattern has outgrown the limits of its {}; raise --max-memory, or stop sooner",
                    topology.name()
                )),
                false => error,
            }
        })?;
        let board = Arc::new(Board::new(cells, area, topology));
        Ok(Self { board, area, topology, work: 0, generations_of_room })
    }

    /// Whether two generations are equal, if their boards lie in one place.
    pub fn equals_by_identity(&self, other: &Self) -> Option<bool> {
        (self.area == other.area).then(|| self.board == other.board)
    }

    /// Advances by at least one of the generations that are `wanted` after `now`, and returns how
    /// many. Every finite board ends in a cycle, whose laps are skipped by way of `earlier`.
    pub fn advance_some(
        &mut self,
        now: u64,
        wanted: u64,
        earlier: &mut Option<Earlier>,
        settings: &Settings,
    ) -> Result<u64> {
        let blocks = self.board.block_count();
        let steps = wanted.min(LONGEST_STRIDE).min(BLOCKS_BETWEEN_POLLS.div_ceil(blocks));
        if self.generations_of_room < steps {
            self.make_room(settings)?;
        }
        let board = Arc::make_mut(&mut self.board);
        for generation in now..now + steps {
            board.step(&settings.kernel, generation, settings.resources.threads);
        }
        self.generations_of_room -= steps;
        self.work = self.work.saturating_add(blocks * steps);

        let left = wanted - steps;
        let lifetime = match earlier {
            None => FIRST_LIFETIME,
            Some(earlier) => {
                earlier.age += steps;
                if self.equals_by_identity(&earlier.world) == Some(true)
                    && settings.kernel.rule.can_repeat_after(earlier.age)
                {
                    return Ok(wanted - left % earlier.age);
                } else if earlier.age < earlier.lifetime {
                    return Ok(steps);
                }
                earlier.lifetime * 2
            }
        };
        *earlier = (left > lifetime).then(|| Earlier { world: self.clone(), age: 0, lifetime });
        Ok(steps)
    }

    /// Keeps the board while it has room, so that a cycle on it can be seen.
    fn make_room(&mut self, settings: &Settings) -> Result<()> {
        let reach = self.board.bounds().map(|cells| cells.padded(GENERATIONS_BETWEEN_LOOKS as i64));
        if reach.is_none_or(|reach| self.area.contains(self.topology.stretched(self.area, reach))) {
            self.generations_of_room = GENERATIONS_BETWEEN_LOOKS;
        } else {
            *self = Self {
                work: self.work,
                ..Self::new(&*self.board, self.area, self.topology, settings)?
            };
        }
        Ok(())
    }
}
