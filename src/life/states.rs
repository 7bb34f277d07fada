//! The states of cells, for rules that have more than two: a byte a cell.

use std::ops::ControlFlow;

use fearless_simd::{Level, dispatch, mask8x64, prelude::*, u8x64};

use super::cell_set::{BLOCK_ROWS, Block, CellSet, Place, area_of};
use crate::geometry::Rect;

/// The states of the cells of one [`Block`].
pub type States = [[u8; 64]; BLOCK_ROWS];

pub const NO_STATES: States = [[0; 64]; BLOCK_ROWS];

/// Each live cell of `block` in the state that `known` gives it, or else in state 1.
pub fn states_of(block: &Block, known: &States) -> States {
    let mut states = NO_STATES;
    dispatch!(Level::new(), simd => for y in 0..BLOCK_ROWS {
        let alive = u8x64::from_slice(simd, &known[y]).max(u8x64::splat(simd, 1));
        mask8x64::from_bitmask(simd, block.0[y]).select(alive, u8x64::splat(simd, 0)).store_slice(&mut states[y]);
    });
    states
}

pub fn live_in(states: &States) -> Block {
    let mut block = Block::EMPTY;
    dispatch!(Level::new(), simd => for (live, row) in block.0.iter_mut().zip(states) {
        *live = u8x64::from_slice(simd, row).simd_ne(0).to_bitmask();
    });
    block
}

/// The lower of two states, unless that is 0.
#[inline(always)]
pub fn lowest(one: u8, other: u8) -> u8 {
    one.wrapping_sub(1).min(other.wrapping_sub(1)).wrapping_add(1)
}

/// A byte for each aligned square of 2^`level` cells a side: the lowest state above 0 in it.
#[derive(PartialEq)]
pub struct StateMap {
    /// The squares that it has, counted from the origin.
    pub squares: Rect,
    pub level: u32,
    /// Whole vectors.
    stride: usize,
    states: Vec<u8>,
}

impl StateMap {
    /// An empty one that covers `window`.
    pub fn new(window: Rect, level: u32) -> Self {
        let squares = Rect::spanning(
            window.x >> level..((window.right() - 1) >> level) + 1,
            window.y >> level..((window.bottom() - 1) >> level) + 1,
        );
        let stride = (squares.width as usize).next_multiple_of(64);
        Self { squares, level, stride, states: vec![0; stride * squares.height as usize] }
    }

    /// The cells that it covers.
    pub fn window(&self) -> Rect {
        let Rect { x, y, width, height } = self.squares;
        Rect::new(x << self.level, y << self.level, width << self.level, height << self.level)
    }

    /// It runs on to a whole vector.
    pub fn row(&self, y: usize) -> &[u8] {
        &self.states[y * self.stride..][..self.stride]
    }

    pub fn row_mut(&mut self, y: usize) -> &mut [u8] {
        &mut self.states[y * self.stride..][..self.stride]
    }

    /// (x, y) is a cell of its window.
    #[inline]
    pub(super) fn add(&mut self, x: i64, y: i64, state: u8) {
        let (column, row) =
            ((x >> self.level) - self.squares.x, (y >> self.level) - self.squares.y);
        let known = &mut self.row_mut(row as usize)[column as usize];
        *known = lowest(*known, state);
    }

    pub(super) fn add_all(&mut self, set: &(impl CellSet + ?Sized)) {
        let _ = set.visit_states(self.window(), &mut |place, states| {
            self.add_block(place, states);
            ControlFlow::Continue(())
        });
    }

    fn add_block(&mut self, place: Place, states: &States) {
        let corner = area_of(place);
        let Some(inside) = corner.intersection(self.window()) else { return };
        let columns = (inside.x - corner.x) as usize..(inside.right() - corner.x) as usize;
        let (rows, side) = (
            &states[(inside.y - corner.y) as usize..][..inside.height as usize],
            1 << self.level.min(6),
        );
        for (y, rows) in (inside.y..).step_by(side).zip(rows.chunks(side)) {
            let mut row = rows[0];
            for below in &rows[1..] {
                row = std::array::from_fn(|x| lowest(row[x], below[x]));
            }
            if self.level == 0 {
                let (left, top) =
                    ((inside.x - self.squares.x) as usize, (y - self.squares.y) as usize);
                self.row_mut(top)[left..][..columns.len()].copy_from_slice(&row[columns.clone()]);
            } else if row != [0; 64] {
                for (x, cells) in (inside.x..).step_by(side).zip(row[columns.clone()].chunks(side))
                {
                    self.add(x, y, cells.iter().copied().fold(0, lowest));
                }
            }
        }
    }
}
