//! A rectangle of cells at a byte each, for the rules that a bit a cell cannot run.
//!
//! Around its cells it has a border as deep as the rule's range, with copies of what lies there. So a
//! patch can be stepped on its own, and an engine has only to keep the borders up to date.

use std::ops::ControlFlow;

use fearless_simd::{Level, dispatch, mask8x64, prelude::*, u8x64};

use super::bitmap::low_bits;
use super::cell_set::{
    BLOCK_ROWS, Block, CellSet, Place, StateVisitor, Visitor, area_of, places_in,
};
use super::states::{NO_STATES, States};
use crate::geometry::{Rect, include};

#[derive(Clone, PartialEq)]
pub struct Patch {
    pub area: Rect,
    pub border: usize,
    /// Room for whole vectors of cells, and the border on both sides.
    pub stride: usize,
    /// Row by row from the border's top-left. A vector may be read from any cell.
    pub cells: Vec<u8>,
    population: u64,
}

impl Patch {
    pub fn new(area: Rect, border: i64) -> Self {
        let stride = (area.width as usize).next_multiple_of(64) + 2 * border as usize;
        let cells = vec![0; Self::bytes_for(area, border) as usize];
        Self { area, border: border as usize, stride, cells, population: 0 }
    }

    pub fn bytes_for(area: Rect, border: i64) -> u64 {
        let stride = (area.width as u64).next_multiple_of(64) + 2 * border as u64;
        stride * (area.height + 2 * border) as u64 + 2 * 64
    }

    /// Its cells and its border.
    pub fn reach(&self) -> Rect {
        self.area.padded(self.border as i64)
    }

    /// Where a cell within its reach is kept.
    #[inline(always)]
    pub fn index(&self, x: i64, y: i64) -> usize {
        let reach = self.reach();
        (y - reach.y) as usize * self.stride + (x - reach.x) as usize
    }

    /// Takes the part of a block that is its own, which has to be empty so far.
    pub fn add_block(&mut self, place: Place, states: &States) {
        let corner = area_of(place);
        let Some(inside) = corner.intersection(self.area) else { return };
        for y in inside.y..inside.bottom() {
            let row = &states[(y - corner.y) as usize][(inside.x - corner.x) as usize..]
                [..inside.width as usize];
            let start = self.index(inside.x, y);
            self.cells[start..][..row.len()].copy_from_slice(row);
            self.population += row.iter().filter(|&&state| state != 0).count() as u64;
        }
    }

    /// Copies `part`, which lies within the reach of both, from `other`.
    pub fn copy(&mut self, other: &Self, part: Rect) {
        let (to, from) = (self.index(part.x, part.y), other.index(part.x, part.y));
        let rows =
            self.cells[to..].chunks_mut(self.stride).zip(other.cells[from..].chunks(other.stride));
        match (part.width as usize, rows.take(part.height as usize)) {
            // A call for each byte of a column would cost more than stepping the patch does.
            (1, rows) => rows.for_each(|(to, from)| to[0] = from[0]),
            (width, rows) => {
                rows.for_each(|(to, from)| to[..width].copy_from_slice(&from[..width]))
            }
        }
    }

    /// How many vectors a row of its own cells takes.
    pub fn vectors(&self) -> usize {
        (self.area.width as usize).div_ceil(64)
    }

    /// Replaces each vector of its own cells with what `next` makes of it, given its row and its number in
    /// that row. Returns a box that holds all changes.
    #[inline(always)]
    pub fn update<S: Simd>(
        &mut self,
        simd: S,
        next: impl Fn(usize, usize, u8x64<S>) -> u8x64<S>,
    ) -> Option<Rect> {
        let (mut hull, mut population) = (None, 0);
        let Rect { x, y, width, height } = self.area;
        // A band of rows is in the cache from one column to the next.
        for top in (0..height as usize).step_by(64) {
            for vector in 0..self.vectors() {
                let (left, start) = (64 * vector as i64, self.index(x, y) + 64 * vector);
                let (own, mut rows, mut columns) = (low_bits(width - left), 0_u64, 0_u64);
                let is_own = mask8x64::from_bitmask(simd, own);
                for row in top..(top + 64).min(height as usize) {
                    let cells = &mut self.cells[start + row * self.stride..][..64];
                    let old = u8x64::from_slice(simd, cells);
                    let new = is_own.select(next(row, vector, old), old);
                    new.store_slice(cells);
                    let changed = new.simd_ne(old).to_bitmask();
                    (rows, columns) =
                        (rows | u64::from(changed != 0) << (row - top), columns | changed);
                    population += u64::from((new.simd_ne(0).to_bitmask() & own).count_ones());
                }
                let span = |first: i64, bits: u64| {
                    first + i64::from(bits.trailing_zeros())
                        ..first + 64 - i64::from(bits.leading_zeros())
                };
                include(
                    &mut hull,
                    (rows != 0).then(|| {
                        Rect::spanning(span(x + left, columns), span(y + top as i64, rows))
                    }),
                );
            }
        }
        self.population = population;
        hull
    }

    #[inline(always)]
    fn block_at<S: Simd>(&self, simd: S, corner: Rect) -> Block {
        let (mut block, inside) =
            (Block::EMPTY, corner.intersection(self.area).unwrap_or_default());
        for y in inside.y..inside.bottom() {
            let live = u8x64::from_slice(simd, &self.cells[self.index(inside.x, y)..][..64])
                .simd_ne(0)
                .to_bitmask();
            block.0[(y - corner.y) as usize] =
                (live & low_bits(inside.width)) << (inside.x - corner.x);
        }
        block
    }

    fn states_at(&self, corner: Rect) -> States {
        let (mut states, inside) = (NO_STATES, corner.intersection(self.area).unwrap_or_default());
        for y in inside.y..inside.bottom() {
            let (row, width) =
                (&mut states[(y - corner.y) as usize % BLOCK_ROWS], inside.width as usize);
            row[(inside.x - corner.x) as usize..][..width]
                .copy_from_slice(&self.cells[self.index(inside.x, y)..][..width]);
        }
        states
    }
}

impl CellSet for Patch {
    fn visit(&self, visitor: Visitor) -> ControlFlow<()> {
        for place in places_in(self.area).filter(|_| self.population > 0) {
            let block = dispatch!(Level::new(), simd => self.block_at(simd, area_of(place)));
            if !block.is_empty() {
                visitor(place, &block)?;
            }
        }
        ControlFlow::Continue(())
    }

    fn population(&self) -> u128 {
        self.population.into()
    }

    fn has_states(&self) -> bool {
        true
    }

    fn visit_states(&self, window: Rect, visitor: StateVisitor) -> ControlFlow<()> {
        for place in self
            .area
            .intersection(window)
            .filter(|_| self.population > 0)
            .into_iter()
            .flat_map(places_in)
        {
            let states = self.states_at(area_of(place));
            if states != NO_STATES {
                visitor(place, &states)?;
            }
        }
        ControlFlow::Continue(())
    }
}
