//! A world that has edges: a finite board, or a grid with no end on one axis.
//!
//! Such a grid runs on a board too, which is moved and lengthened before any cell can reach its ends.

use std::sync::Arc;

use super::bitmap::Bitmap;
use super::board::{Board, check_board_bytes, check_board_size};
use super::cell_set::CellSet;
use super::edges::{Join, Topology};
use super::patch::Patch;
use super::patch_board::PatchBoard;
use super::settings::Settings;
use crate::error::{Error, Result};
use crate::geometry::Rect;

/// A few milliseconds of stepping, after which progress is reported.
const WORK_BETWEEN_POLLS: u64 = 1 << 17;
/// A board is compared with an earlier one at this stride, which is a multiple of the common periods.
const LONGEST_STRIDE: u64 = 120;
/// An advance of fewer generations than this is over before a cycle would pay for the copy.
const FIRST_LIFETIME: u64 = 1 << 11;
/// The room at the ends of an endless grid's board is looked at this often.
const GENERATIONS_BETWEEN_LOOKS: u64 = LONGEST_STRIDE;

/// A board at a byte a cell is held for this generation, the next and the first frame's.
const COPIES_OF_BYTES: u64 = 3;

#[derive(Clone)]
enum Dense {
    Bits(Board),
    Bytes(PatchBoard),
}

#[derive(Clone)]
pub struct Bounded {
    board: Arc<Dense>,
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
        check_range(area, topology, settings.kernel.rule.range())?;
        check_size(area, settings).map_err(|error| match topology.is_endless() {
            true => Error::limit(format!(
                "the pattern has outgrown the limits of its {}; raise --max-memory, or stop sooner",
                topology.name()
            )),
            false => error,
        })?;
        let board = Arc::new(match settings.kernel.rule.binary() {
            Some(_) => Dense::Bits(Board::new(cells, area, topology)),
            None => {
                Dense::Bytes(PatchBoard::new(cells, area, topology, settings.kernel.rule.range()))
            }
        });
        Ok(Self { board, area, topology, work: 0, generations_of_room })
    }

    pub fn cells(&self) -> &dyn CellSet {
        match &*self.board {
            Dense::Bits(board) => board,
            Dense::Bytes(board) => &board.patch,
        }
    }

    /// Only rules of two states and a 3x3 block have their neighbors counted, so only they see across.
    pub fn paint_across_edges(&self, window: Rect) -> Bitmap {
        match &*self.board {
            Dense::Bits(board) => board.paint_with_border(window),
            Dense::Bytes(board) => board.patch.paint(window),
        }
    }

    /// Whether two generations are equal, if their boards lie in one place.
    pub fn equals_by_identity(&self, other: &Self) -> Option<bool> {
        match (&*self.board, &*other.board) {
            _ if self.area != other.area => None,
            (Dense::Bits(one), Dense::Bits(other)) => Some(one == other),
            (Dense::Bytes(one), Dense::Bytes(other)) => Some(one.patch == other.patch),
            _ => None,
        }
    }

    /// What a generation costs, since stepping skips no block.
    pub fn step_work(&self, settings: &Settings) -> u64 {
        let blocks = (self.area.width as u64).div_ceil(64) * (self.area.height as u64).div_ceil(32);
        blocks * settings.kernel.block_work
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
        let work = self.step_work(settings);
        let steps = wanted.min(LONGEST_STRIDE).min(WORK_BETWEEN_POLLS.div_ceil(work));
        if self.generations_of_room < steps {
            self.make_room(settings)?;
        }
        let generations = now..now + steps;
        self.work += match Arc::make_mut(&mut self.board) {
            Dense::Bits(board) => {
                board.advance(&settings.kernel, generations, settings.resources.threads);
                work * steps
            }
            Dense::Bytes(board) => generations.map(|now| board.step(&settings.kernel, now)).sum(),
        };
        self.generations_of_room -= steps;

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
        let reach =
            self.cells().bounds().map(|cells| cells.padded(GENERATIONS_BETWEEN_LOOKS as i64));
        if reach.is_none_or(|reach| self.area.contains(self.topology.stretched(self.area, reach))) {
            self.generations_of_room = GENERATIONS_BETWEEN_LOOKS;
        } else {
            *self = Self {
                work: self.work,
                ..Self::new(self.cells(), self.area, self.topology, settings)?
            };
        }
        Ok(())
    }
}

fn check_size(area: Rect, settings: &Settings) -> Result<()> {
    let (rule, max_memory) = (settings.kernel.rule, settings.resources.max_memory);
    check_board_size(area.width, area.height, max_memory)?;
    match rule.binary() {
        Some(_) => Ok(()),
        None => check_board_bytes(
            area.width,
            area.height,
            COPIES_OF_BYTES * Patch::bytes_for(area, rule.range()),
            max_memory,
        ),
    }
}

/// A neighborhood must not reach around the board and meet itself, nor around a corner of a sphere.
fn check_range(area: Rect, topology: Topology, range: i64) -> Result<()> {
    let has_corners = matches!(
        topology,
        Topology::Sphere | Topology::Joined { sides: Join::Twist(_), ends: Join::Twist(_) }
    );
    if range > 1 && (has_corners || topology.is_endless()) {
        return Err(Error::input(format!(
            "a rule of range {range} cannot run on a {}; use other --edges",
            topology.name()
        )));
    } else if range > 1 && area.width.min(area.height) < 2 * range {
        let least = 2 * range;
        return Err(Error::input(format!(
            "a rule of range {range} needs a board of {least}x{least} or more; use a larger --board"
        )));
    }
    Ok(())
}
