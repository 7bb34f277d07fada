//! Reading a quadtree: its population, its box, its blocks and its picture.

use std::cell::RefCell;
use std::ops::ControlFlow;

use foldhash::HashMap;

use super::store::{Id, LEAF_LEVEL, Store};
use crate::geometry::{Rect, include};
use crate::life::bitmap::{Bitmap, Window};
use crate::life::cell_set::{Block, CellSet, Visitor, place_of};

/// A square of two blocks, one above the other.
pub const BLOCK_LEVEL: u32 = LEAF_LEVEL + 1;

/// What is in an occupied square. `bounds` is measured from the square's corner.
#[derive(Clone, Copy)]
pub struct Summary {
    population: u128,
    blocks: u64,
    bounds: Rect,
    /// Every aligned square of this level within it is occupied.
    solid_level: u32,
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

    /// The occupied blocks of a square of [`BLOCK_LEVEL`], each after its top row.
    fn blocks(self) -> impl Iterator<Item = (i64, Block)> {
        let [nw, ne, sw, se] = self.store.level(self.level).children(self.id);
        [(0, nw, ne), (32, sw, se)]
            .into_iter()
            .filter(|&(_, left, right)| (left, right) != (Id::EMPTY, Id::EMPTY))
            .map(move |(dy, left, right)| {
                (self.corner.1 + dy, Block(self.store.side_by_side(left, right)))
            })
    }

    fn summary(self) -> Option<Summary> {
        if let Some(&known) = self.summaries.borrow().get(&(self.id, self.level)) {
            return Some(known);
        }
        let (mut population, mut blocks, mut bounds) = (0, 0u64, None);
        let mut solid_level = self.level;
        if self.level == BLOCK_LEVEL {
            for (y, block) in self.blocks() {
                population += u128::from(block.population());
                blocks += 1;
                include(&mut bounds, block.bounds().map(|bounds| bounds.shifted(self.corner.0, y)));
            }
        } else {
            let mut coarsest = 0;
            for (count, quarter) in (1..).zip(self.occupied_quarters()) {
                let part = quarter.summary()?;
                coarsest = coarsest.max(part.solid_level);
                solid_level = if count == 4 { coarsest } else { self.level };
                population += part.population;
                blocks = blocks.saturating_add(part.blocks);
                include(&mut bounds, Some(part.bounds.shifted(quarter.corner.0, quarter.corner.1)));
            }
        }
        let summary = Summary {
            population,
            blocks,
            solid_level,
            bounds: bounds?.shifted(-self.corner.0, -self.corner.1),
        };
        self.summaries.borrow_mut().insert((self.id, self.level), summary);
        Some(summary)
    }

    fn paint_into(self, window: Window, bitmap: &mut Bitmap) {
        let area = Rect::new(self.corner.0, self.corner.1, 1 << self.level, 1 << self.level);
        if !area.overlaps(window.cells)
            || window.zoom >= 1 << LEAF_LEVEL && self.paint_unopened(area, window, bitmap)
        {
            return;
        }
        if self.level > BLOCK_LEVEL {
            return self.occupied_quarters().for_each(|quarter| quarter.paint_into(window, bitmap));
        }
        for (top, block) in self.blocks() {
            window.plot(bitmap, self.corner.0, top..top + 32, |y| block.0[(y - top) as usize]);
        }
    }

    /// Paints what the square's summary shows, and says whether that is all there is to paint.
    fn paint_unopened(self, area: Rect, window: Window, bitmap: &mut Bitmap) -> bool {
        let Some(summary) = self.summary() else { return true };
        let bounds = summary.bounds.shifted(area.x, area.y);
        let Some(seen) = bounds.intersection(window.cells) else { return true };
        let pixels = window.bits_of(seen);
        // A box touches live cells on all four sides, so one that spans two pixels lights both.
        if seen == bounds && pixels.width + pixels.height <= 3 {
            bitmap.fill(pixels);
            return true;
        }
        // A pixel that reaches this far into a solid square holds a whole occupied part of it.
        let part = 1 << summary.solid_level;
        if 2 * part <= window.zoom
            && let Some(inner) = area.padded(1 - part).intersection(window.cells.padded(-2 * part))
        {
            bitmap.fill(window.bits_of(inner));
        }
        bitmap.is_filled(pixels)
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

    fn paint(&self, window: Window) -> Bitmap {
        let mut bitmap = window.blank();
        self.paint_into(window, &mut bitmap);
        bitmap
    }
}
