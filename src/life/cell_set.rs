//! What can be asked of any arrangement of cells, whichever engine holds it.

use std::ops::ControlFlow;

use super::bitmap::{Bitmap, low_bits};
use super::density::Density;
use super::kernel::count_ones;
use super::states::{NO_STATES, StateMap, States, states_of};
use crate::geometry::{Rect, include};

/// A block is 64 cells wide and this many high.
pub const BLOCK_ROWS: usize = 32;

/// The rows of a block, aligned for vector loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Block(pub [u64; BLOCK_ROWS]);

/// A block's column and row, counted in blocks.
pub type Place = (i64, i64);

pub type Visitor<'v> = &'v mut dyn FnMut(Place, &Block) -> ControlFlow<()>;

pub type StateVisitor<'v> = &'v mut dyn FnMut(Place, &States) -> ControlFlow<()>;

/// A window that holds every cell.
pub const EVERYWHERE: Rect = Rect::new(-1 << 61, -1 << 61, 1 << 62, 1 << 62);

pub fn place_of(x: i64, y: i64) -> Place {
    (x >> 6, y.div_euclid(BLOCK_ROWS as i64))
}

pub fn area_of((column, row): Place) -> Rect {
    Rect::new(column * 64, row * BLOCK_ROWS as i64, 64, BLOCK_ROWS as i64)
}

/// The blocks that `area` overlaps, in reading order.
pub fn places_in(area: Rect) -> impl Iterator<Item = Place> {
    let (first, last) = (place_of(area.x, area.y), place_of(area.right() - 1, area.bottom() - 1));
    (first.1..=last.1).flat_map(move |row| (first.0..=last.0).map(move |column| (column, row)))
}

impl Block {
    pub const EMPTY: Self = Self([0; BLOCK_ROWS]);

    pub fn columns(&self) -> u64 {
        self.0.iter().fold(0, |all, row| all | row)
    }

    pub fn is_empty(&self) -> bool {
        self.columns() == 0
    }

    pub fn population(&self) -> u64 {
        count_ones([&self.0[..]])
    }

    /// The box of the live cells, from the block's own corner.
    pub fn bounds(&self) -> Option<Rect> {
        let top = self.0.iter().position(|&row| row != 0)? as i64;
        let bottom = self.0.iter().rposition(|&row| row != 0)? as i64;
        let columns = self.columns();
        let columns = columns.trailing_zeros().into()..64 - i64::from(columns.leading_zeros());
        Some(Rect::spanning(columns, top..bottom + 1))
    }

    /// Only the cells of a block at `place` that lie in `keep`.
    pub fn clipped(&self, place: Place, keep: Rect) -> Self {
        let area = area_of(place);
        if keep.contains(area) {
            return *self;
        }
        let columns = low_bits(keep.right() - area.x) & !low_bits(keep.x - area.x);
        let rows = keep.y - area.y..keep.bottom() - area.y;
        Self(std::array::from_fn(
            |y| if rows.contains(&(y as i64)) { self.0[y] & columns } else { 0 },
        ))
    }
}

/// A set of live cells, which are those in any state but 0. Only [`CellSet::visit`] is required; engines override what they can do
/// faster.
pub trait CellSet {
    /// Visits every block that has a live cell, in no set order, until the visitor breaks.
    fn visit(&self, visitor: Visitor) -> ControlFlow<()>;

    fn for_each_block(&self, action: &mut dyn FnMut(Place, &Block)) {
        let _ = self.visit(&mut |place, block| {
            action(place, block);
            ControlFlow::Continue(())
        });
    }

    /// How many blocks are occupied: a measure of size that every engine agrees on.
    fn block_count(&self) -> u64 {
        let mut count = 0;
        self.for_each_block(&mut |_, _| count += 1);
        count
    }

    fn population(&self) -> u128 {
        let mut population = 0;
        self.for_each_block(&mut |_, block| population += block.population());
        population.into()
    }

    fn bounds(&self) -> Option<Rect> {
        let mut hull: Option<Rect> = None;
        self.for_each_block(&mut |place, block| {
            let area = area_of(place);
            if !hull.is_some_and(|hull| hull.contains(area)) {
                include(&mut hull, block.bounds().map(|bounds| bounds.shifted(area.x, area.y)));
            }
        });
        hull
    }

    /// One bit for each cell of `window`.
    fn paint(&self, window: Rect) -> Bitmap {
        let mut bitmap = Bitmap::new(window.width as usize, window.height as usize);
        self.for_each_block(&mut |place, block| {
            let area = area_of(place);
            if area.overlaps(window) {
                bitmap.set_rows(area.x - window.x, area.y - window.y, &block.0);
            }
        });
        bitmap
    }

    /// Whether a live cell may be in another state than 1.
    fn has_states(&self) -> bool {
        false
    }

    /// Visits every block that has a live cell and overlaps `window`, until the visitor breaks.
    fn visit_states(&self, window: Rect, visitor: StateVisitor) -> ControlFlow<()> {
        self.visit(&mut |place, block| match area_of(place).overlaps(window) {
            true => visitor(place, &states_of(block, &NO_STATES)),
            false => ControlFlow::Continue(()),
        })
    }

    /// The states in `window`, by squares of 2^`level` cells a side.
    fn paint_states(&self, window: Rect, level: u32) -> StateMap {
        let mut map = StateMap::new(window, level);
        map.add_all(self);
        map
    }

    /// Adds the live cells to the pixels of `density`.
    fn count_into(&self, density: &mut Density) {
        self.for_each_block(&mut |place, block| density.add_block(place, block));
    }
}
