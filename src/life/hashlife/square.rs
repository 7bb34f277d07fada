//! Reading a quadtree: its population, its box, its blocks and its picture.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};

use fearless_simd::{Level, dispatch};
use foldhash::HashMap;

use super::store::{Id, LEAF_LEVEL, Store};
use crate::geometry::{Rect, include};
use crate::life::bins::{Counts, STRIP, count_block};
use crate::life::bitmap::Bitmap;
use crate::life::cell_set::{BLOCK_ROWS, Block, CellSet, StateVisitor, Visitor, place_of};
use crate::life::density::Density;
use crate::life::states::{NO_STATES, StateMap, States, live_in, states_of};

/// A square of two blocks, one above the other.
pub const BLOCK_LEVEL: u32 = LEAF_LEVEL + 1;
/// Squares of 16 by 16 bins are small enough to recur, and large enough to pay for looking them up.
const LEVELS_COUNTED_TOGETHER: u32 = STRIP.ilog2();

/// The bins of such a square, by strip and then by row. It may stick out of 16 by 16 by a bin.
type SquareBins = [[Counts; STRIP + 1]; 2];

/// What is in an occupied square. `bounds` is measured from the square's corner.
#[derive(Clone, Copy)]
pub struct Summary {
    population: u128,
    blocks: u64,
    bounds: Rect,
}

pub type Summaries = RefCell<HashMap<(Id, u32), Summary>>;

/// A node in its place on the plane.
#[derive(Clone, Copy)]
pub struct Square<'a> {
    store: &'a Store,
    summaries: &'a Summaries,
    id: Id,
    level: u32,
    corner: (i64, i64),
}

impl<'a> Square<'a> {
    /// A root is centered on the origin.
    pub fn root(store: &'a Store, summaries: &'a Summaries, id: Id, level: u32) -> Self {
        let corner = -1 << (level - 1);
        Self { store, summaries, id, level, corner: (corner, corner) }
    }

    fn occupied_quarters(self) -> impl Iterator<Item = Self> {
        let (level, (x, y)) = (self.level - 1, self.corner);
        let children = (0..4)
            .zip(self.store.level(self.level).children(self.id))
            .filter(|&(_, id)| id != Id::EMPTY);
        children.map(move |(n, id)| Self {
            id,
            level,
            corner: (x + ((n % 2) << level), y + ((n / 2) << level)),
            ..self
        })
    }

    /// The occupied halves of a square of [`BLOCK_LEVEL`]: each one's top row, and its two squares.
    fn halves(self) -> impl Iterator<Item = (i64, Id, Id)> {
        let ([nw, ne, sw, se], top) =
            (self.store.level(self.level).children(self.id), self.corner.1);
        [(top, nw, ne), (top + 32, sw, se)]
            .into_iter()
            .filter(|&(_, left, right)| (left, right) != (Id::EMPTY, Id::EMPTY))
    }

    /// The same as blocks, each after its top row.
    fn blocks(self) -> impl Iterator<Item = (i64, Block)> {
        self.halves().map(move |(top, left, right)| match self.store.has_states {
            true => (top, live_in(&self.states_of(left, right))),
            false => (top, Block(self.store.side_by_side(left, right))),
        })
    }

    fn states_of(self, left: Id, right: Id) -> States {
        let mut states = NO_STATES;
        self.store.write_states(left, LEAF_LEVEL, (0, 0), &mut states);
        self.store.write_states(right, LEAF_LEVEL, (32, 0), &mut states);
        states
    }

    fn summary(self) -> Option<Summary> {
        if let Some(&known) = self.summaries.borrow().get(&(self.id, self.level)) {
            return Some(known);
        }
        let (mut population, mut blocks, mut bounds) = (0, 0u64, None);
        if self.level == BLOCK_LEVEL {
            for (y, block) in self.blocks() {
                population += u128::from(block.population());
                blocks += 1;
                include(&mut bounds, block.bounds().map(|bounds| bounds.shifted(self.corner.0, y)));
            }
        } else {
            for quarter in self.occupied_quarters() {
                let part = quarter.summary()?;
                population += part.population;
                blocks = blocks.saturating_add(part.blocks);
                include(&mut bounds, Some(part.bounds.shifted(quarter.corner.0, quarter.corner.1)));
            }
        }
        let summary =
            Summary { population, blocks, bounds: bounds?.shifted(-self.corner.0, -self.corner.1) };
        self.summaries.borrow_mut().insert((self.id, self.level), summary);
        Some(summary)
    }

    fn area(self) -> Rect {
        Rect::new(self.corner.0, self.corner.1, 1 << self.level, 1 << self.level)
    }

    /// Calls `action` on each occupied square within it that overlaps `window` and is of `level` or less.
    fn for_each_within(self, window: Rect, level: u32, action: &mut impl FnMut(Self)) {
        for quarter in self.occupied_quarters().filter(|quarter| quarter.area().overlaps(window)) {
            match quarter.level > level {
                true => quarter.for_each_within(window, level, action),
                false => action(quarter),
            }
        }
    }

    /// Its bins of `side`, numbered from the one in which its corner lies at `phase`.
    fn bins(self, side: i64, phase: (i64, i64)) -> SquareBins {
        let (mut bins, mut room) = (SquareBins::default(), [[0.0; STRIP]; BLOCK_ROWS]);
        let mut count = |square: Self| {
            let (x, y) = (
                square.corner.0 - self.corner.0 + phase.0,
                square.corner.1 - self.corner.1 + phase.1,
            );
            // Bins that are larger than a block are aligned squares.
            if square.level > BLOCK_LEVEL {
                bins[0][(y / side) as usize][(x / side) as usize] = square.population() as f32;
                return;
            }
            let mut add = |column: i64, row: i64, strip: &[Counts]| {
                let sums = bins[column as usize / STRIP][row as usize..].as_flattened_mut();
                sums.iter_mut().zip(strip.as_flattened()).for_each(|(sum, count)| *sum += count);
            };
            for (top, block) in square.blocks() {
                let corner = (x, y + top - square.corner.1);
                dispatch!(Level::new(), simd => count_block(simd, &block, corner, side, &mut room, &mut add));
            }
        };
        match side.ilog2().max(BLOCK_LEVEL) {
            level if level < self.level => self.for_each_within(self.area(), level, &mut count),
            _ => count(self),
        }
        bins
    }
}

impl CellSet for Square<'_> {
    fn visit(&self, visitor: Visitor) -> ControlFlow<()> {
        if self.level > BLOCK_LEVEL {
            return self.occupied_quarters().try_for_each(|quarter| quarter.visit(visitor));
        }
        self.blocks().try_for_each(|(y, block)| visitor(place_of(self.corner.0, y), &block))
    }

    fn block_count(&self) -> u64 {
        self.summary().map_or(0, |summary| summary.blocks)
    }

    fn population(&self) -> u128 {
        self.summary().map_or(0, |summary| summary.population)
    }

    fn bounds(&self) -> Option<Rect> {
        Some(self.summary()?.bounds.shifted(self.corner.0, self.corner.1))
    }

    fn paint(&self, window: Rect) -> Bitmap {
        let mut bitmap = Bitmap::new(window.width as usize, window.height as usize);
        self.for_each_within(window, BLOCK_LEVEL, &mut |square| {
            for (top, block) in square.blocks() {
                bitmap.set_rows(square.corner.0 - window.x, top - window.y, &block.0);
            }
        });
        bitmap
    }

    fn has_states(&self) -> bool {
        self.store.has_states
    }

    fn visit_states(&self, window: Rect, visitor: StateVisitor) -> ControlFlow<()> {
        if self.level > BLOCK_LEVEL {
            let mut inside =
                self.occupied_quarters().filter(|quarter| quarter.area().overlaps(window));
            return inside.try_for_each(|quarter| quarter.visit_states(window, visitor));
        }
        self.halves().try_for_each(|(top, left, right)| {
            let states = match self.store.has_states {
                true => self.states_of(left, right),
                false => states_of(&Block(self.store.side_by_side(left, right)), &NO_STATES),
            };
            visitor(place_of(self.corner.0, top), &states)
        })
    }

    fn paint_states(&self, window: Rect, level: u32) -> StateMap {
        let (mut map, mut known) = (StateMap::new(window, level), HashMap::default());
        // Small squares are quicker read by the block than looked up.
        if self.store.has_states && level > 1 {
            self.for_each_within(map.window(), level, &mut |square| {
                map.add(
                    square.corner.0,
                    square.corner.1,
                    self.store.lowest_state(square.id, square.level, &mut known),
                );
            });
        } else {
            map.add_all(self);
        }
        map
    }

    fn count_into(&self, density: &mut Density) {
        let side = density.bin_side();
        let level = side.ilog2() + LEVELS_COUNTED_TOGETHER;
        if level < BLOCK_LEVEL {
            return self.for_each_within(density.area(), BLOCK_LEVEL, &mut |square| {
                square.for_each_block(&mut |place, block| density.add_block(place, block));
            });
        }
        // Equal squares have equal bins, and a huge pattern is mostly made of a few squares.
        let (mut known, mut kept) = (HashMap::default(), Vec::new());
        self.for_each_within(density.area(), level, &mut |square| {
            let ((column, row), phase) = density.strip_of(square.corner);
            let strips = known.entry((square.id, phase)).or_insert_with(|| {
                square.bins(side, phase).map(|strip| keep_occupied_rows(&strip, &mut kept))
            });
            for (left, (top, rows)) in [0, STRIP as i64].into_iter().zip(strips) {
                if !Range::is_empty(rows) {
                    density.add_strip((column + left, row + *top), &kept[rows.clone()]);
                }
            }
        });
    }
}

/// Appends a strip to `kept` without its empty ends. Returns its first row, and where it lies there.
fn keep_occupied_rows(strip: &[Counts], kept: &mut Vec<Counts>) -> (i64, Range<usize>) {
    let has_cells =
        |counts: &Counts| counts.iter().fold(0, |all, count| all | count.to_bits()) != 0;
    let bottom = strip.iter().rposition(has_cells).map_or(0, |last| last + 1);
    let (top, start) = (strip[..bottom].iter().position(has_cells).unwrap_or(0), kept.len());
    kept.extend(&strip[top..bottom]);
    (top as i64, start..kept.len())
}
