//! A sparse set of live cells that does not evolve: a seed, a snapshot or a piece of one.

use std::ops::ControlFlow;

use foldhash::HashMap;

use super::bitmap::{bits_at, low_bits};
use super::cell_set::{
    BLOCK_ROWS, Block, CellSet, EVERYWHERE, Place, StateVisitor, Visitor, area_of, place_of,
};
use super::states::{NO_STATES, States, states_of};
use crate::geometry::Rect;

/// With its share of the index.
const BYTES_PER_BLOCK: u64 = size_of::<Block>() as u64 + 64;

/// The occupied blocks, in the order in which they were first touched.
#[derive(Clone, Debug, Default)]
pub struct Cells {
    places: Vec<Place>,
    blocks: Vec<Block>,
    index: HashMap<Place, u32>,
    latest: usize,
    /// For the blocks that have a state above 1. A live cell that is 0 here is in state 1.
    states: HashMap<Place, Box<States>>,
}

impl Cells {
    pub fn of(set: &(impl CellSet + ?Sized)) -> Self {
        let mut cells = Self::default();
        cells.merge(set);
        cells
    }

    /// The cells of `set` that lie in `keep`.
    pub fn within(set: &impl CellSet, keep: Rect) -> Self {
        let mut cells = Self::default();
        set.for_each_block(&mut |place, block| {
            if area_of(place).overlaps(keep) {
                cells.add_block(place, &block.clipped(place, keep));
            }
        });
        cells.copy_states(set, keep);
        cells
    }

    /// The cells of `set` that do not lie in `omit`.
    pub fn outside(set: &impl CellSet, omit: Rect) -> Self {
        let mut cells = Self::default();
        set.for_each_block(&mut |place, block| {
            let inside = block.clipped(place, omit);
            cells.add_block(place, &Block(std::array::from_fn(|y| block.0[y] ^ inside.0[y])));
        });
        cells.copy_states(set, EVERYWHERE);
        cells
    }

    /// The cells of `set` that are not among `omit`.
    pub fn without(set: &impl CellSet, omit: &Self) -> Self {
        let mut cells = Self::default();
        set.for_each_block(&mut |place, block| {
            let omitted = omit.block(place);
            cells.add_block(place, &Block(std::array::from_fn(|y| block.0[y] & !omitted.0[y])));
        });
        cells.copy_states(set, EVERYWHERE);
        cells
    }

    pub fn contains(&self, (x, y): (i64, i64)) -> bool {
        self.block(place_of(x, y)).0[y.rem_euclid(BLOCK_ROWS as i64) as usize] >> (x & 63) & 1 == 1
    }

    pub fn state_at(&self, (x, y): (i64, i64)) -> u8 {
        let known = self
            .states
            .get(&place_of(x, y))
            .map_or(0, |states| states[y.rem_euclid(BLOCK_ROWS as i64) as usize][x as usize % 64]);
        known.max(self.contains((x, y)).into())
    }

    pub fn equals(&self, set: &impl CellSet) -> bool {
        self.population() == set.population() && self.accounts_for(set, 0, 0)
    }

    /// The box of the live cells in each occupied block.
    pub fn block_bounds(&self) -> Vec<Rect> {
        let mut boxes = Vec::new();
        for (&place, block) in self.places.iter().zip(&self.blocks) {
            let corner = area_of(place);
            boxes.extend(block.bounds().map(|bounds| bounds.shifted(corner.x, corner.y)));
        }
        boxes
    }

    pub fn bytes(&self) -> u64 {
        self.blocks.len() as u64 * BYTES_PER_BLOCK
            + (self.states.len() * size_of::<States>()) as u64
    }

    /// The most that a copy of `set` takes.
    pub fn bytes_for(set: &(impl CellSet + ?Sized)) -> u64 {
        Self::bytes_for_blocks(set.block_count(), set.has_states())
    }

    fn bytes_for_blocks(count: u64, has_states: bool) -> u64 {
        count.saturating_mul(BYTES_PER_BLOCK + u64::from(has_states) * size_of::<States>() as u64)
    }

    /// The least that a row of so many live cells takes.
    pub fn bytes_for_row(length: i64, has_states: bool) -> u64 {
        Self::bytes_for_blocks(length as u64 / 64, has_states)
    }

    #[inline]
    fn block_mut(&mut self, place: Place) -> &mut Block {
        // Readers go row by row, so the block wanted is mostly the one made after the latest.
        if self.places.get(self.latest + 1) == Some(&place) {
            self.latest += 1;
        } else if self.places.get(self.latest) != Some(&place) {
            self.latest = *self.index.entry(place).or_insert_with(|| {
                self.places.push(place);
                self.blocks.push(Block::EMPTY);
                self.blocks.len() as u32 - 1
            }) as usize;
        }
        &mut self.blocks[self.latest]
    }

    pub(super) fn add_block(&mut self, place: Place, block: &Block) {
        if !block.is_empty() {
            self.block_mut(place).0.iter_mut().zip(&block.0).for_each(|(row, added)| *row |= added);
        }
    }

    pub fn merge(&mut self, set: &(impl CellSet + ?Sized)) {
        self.merge_places(set);
        if !self.states.is_empty() || set.has_states() {
            self.take_states(set, EVERYWHERE);
        }
    }

    /// Adds the live cells of `set` without their states.
    pub fn merge_places(&mut self, set: &(impl CellSet + ?Sized)) {
        set.for_each_block(&mut |place, block| self.add_block(place, block));
    }

    fn copy_states(&mut self, set: &(impl CellSet + ?Sized), window: Rect) {
        if set.has_states() {
            self.take_states(set, window);
        }
    }

    /// Gives each of these cells its state in `set`, if it is alive there.
    fn take_states(&mut self, set: &(impl CellSet + ?Sized), window: Rect) {
        let _ = set.visit_states(window, &mut |place, states| {
            let mut merged = self.states.get(&place).map_or(NO_STATES, |known| **known);
            for (known, &state) in merged.as_flattened_mut().iter_mut().zip(states.as_flattened()) {
                *known = if state == 0 { *known } else { state };
            }
            if self.index.contains_key(&place) {
                self.states.insert(place, Box::new(states_of(self.block(place), &merged)));
            }
            ControlFlow::Continue(())
        });
    }

    /// Notes the state of a run of cells, which have to be set alive as well.
    pub fn set_states_of_run(&mut self, mut x: i64, y: i64, length: i64, state: u8) {
        let end = x + length;
        while x < end {
            let states = self.states.entry(place_of(x, y)).or_insert_with(|| Box::new(NO_STATES));
            let (start, count) = ((x & 63) as usize, (end - x).min(64 - (x & 63)));
            states[y.rem_euclid(BLOCK_ROWS as i64) as usize][start..][..count as usize].fill(state);
            x += count;
        }
    }

    /// `state` is not 0.
    pub fn set_state(&mut self, (x, y): (i64, i64), state: u8) {
        self.set_word(x, y, 1);
        if state > 1 || self.has_states() {
            self.set_states_of_run(x, y, 1, state);
        }
    }

    /// Sets up to 64 cells from (x, y) rightwards.
    #[inline]
    pub fn set_word(&mut self, x: i64, y: i64, bits: u64) {
        let wide = u128::from(bits) << (x & 63);
        for (x, part) in [(x, wide as u64), (x + 64, (wide >> 64) as u64)] {
            if part != 0 {
                self.block_mut(place_of(x, y)).0[y.rem_euclid(BLOCK_ROWS as i64) as usize] |= part;
            }
        }
    }

    /// Sets the live ones among the cells from (x, y) rightwards, and returns how many were given.
    pub fn set_row(&mut self, x: i64, y: i64, cells: impl IntoIterator<Item = bool>) -> i64 {
        let (mut length, mut word) = (0, 0);
        for is_alive in cells {
            word |= u64::from(is_alive) << (length % 64);
            length += 1;
            if length % 64 == 0 {
                self.set_word(x + length - 64, y, std::mem::take(&mut word));
            }
        }
        self.set_word(x + length - length % 64, y, word);
        length
    }

    pub fn set_run(&mut self, x: i64, y: i64, length: i64) {
        for offset in (0..length).step_by(64) {
            self.set_word(x + offset, y, low_bits(length - offset));
        }
    }

    pub fn shifted(&self, dx: i64, dy: i64) -> Self {
        if self.has_states() {
            return self
                .points_with_states()
                .map(|((x, y), state)| ((x + dx, y + dy), state))
                .collect();
        }
        let mut moved = Self::default();
        self.words().for_each(|(x, y, bits)| moved.set_word(x + dx, y + dy, bits));
        moved
    }

    /// Each occupied word, after the position of its bit 0.
    pub fn words(&self) -> impl Iterator<Item = (i64, i64, u64)> {
        self.places.iter().zip(&self.blocks).flat_map(|(&place, block)| {
            let area = area_of(place);
            (area.y..)
                .zip(&block.0)
                .filter(|(_, bits)| **bits != 0)
                .map(move |(y, &bits)| (area.x, y, bits))
        })
    }

    pub fn points(&self) -> impl Iterator<Item = (i64, i64)> {
        self.words().flat_map(|(x, y, bits)| {
            std::iter::successors(Some(bits), |&rest| {
                Some(rest & (rest - 1)).filter(|&rest| rest != 0)
            })
            .map(move |rest| (x + i64::from(rest.trailing_zeros()), y))
        })
    }

    pub fn points_with_states(&self) -> impl Iterator<Item = ((i64, i64), u8)> {
        self.points().map(|cell| (cell, if self.has_states() { self.state_at(cell) } else { 1 }))
    }

    fn states_in(&self, place: Place) -> States {
        states_of(self.block(place), self.states.get(&place).map_or(&NO_STATES, |states| states))
    }

    /// Whether each live cell of `set` in `window` is in the state of the one here that (dx, dy) moves onto it.
    fn states_agree(
        &self,
        set: &(impl CellSet + ?Sized),
        (dx, dy): (i64, i64),
        window: Rect,
    ) -> bool {
        let mut compare = |place, states: &States| {
            let area = area_of(place);
            if (dx, dy) == (0, 0) && window.contains(area) {
                return keep_going_if(self.states_in(place) == *states);
            }
            for (y, row) in (area.y..).zip(states) {
                for (x, &state) in (area.x..).zip(row).filter(|&(_, &state)| state != 0) {
                    keep_going_if(
                        !window.contains(Rect::new(x, y, 1, 1))
                            || self.state_at((x - dx, y - dy)) == state,
                    )?;
                }
            }
            ControlFlow::Continue(())
        };
        !self.has_states() && !set.has_states()
            || set.visit_states(window, &mut compare).is_continue()
    }

    pub(super) fn block(&self, place: Place) -> &Block {
        self.index.get(&place).map_or(&Block::EMPTY, |&index| &self.blocks[index as usize])
    }

    /// The block-sized patch whose top-left is (x, y).
    fn patch_at(&self, x: i64, y: i64) -> Block {
        let (column, row) = place_of(x, y);
        let halves =
            [row, row + 1].map(|row| [self.block((column, row)), self.block((column + 1, row))]);
        let skipped = y.rem_euclid(BLOCK_ROWS as i64) as usize;
        Block(std::array::from_fn(|y| {
            let [left, right] = halves[(y + skipped) / BLOCK_ROWS];
            let y = (y + skipped) % BLOCK_ROWS;
            bits_at(&[left.0[y], right.0[y]], x & 63)
        }))
    }

    /// Whether each occupied block of `set` equals these cells moved by (dx, dy). With equal
    /// populations, that makes the two equal.
    pub fn accounts_for(&self, set: &(impl CellSet + ?Sized), dx: i64, dy: i64) -> bool {
        let mut compare = |place, block: &Block| {
            let area = area_of(place);
            keep_going_if(self.patch_at(area.x - dx, area.y - dy) == *block)
        };
        self.states_agree(set, (dx, dy), EVERYWHERE) && set.visit(&mut compare).is_continue()
    }

    /// Whether these are exactly the cells of `set` that lie in `window`.
    pub fn equals_within(&self, set: &impl CellSet, window: Rect) -> bool {
        let mut matched = 0;
        let mut compare = |place, block: &Block| {
            if !area_of(place).overlaps(window) {
                return ControlFlow::Continue(());
            }
            let inside = block.clipped(place, window);
            matched += usize::from(!inside.is_empty());
            keep_going_if(inside == *self.block(place))
        };
        set.visit(&mut compare).is_continue()
            && matched == self.blocks.len()
            && self.states_agree(set, (0, 0), window)
    }
}

fn keep_going_if(condition: bool) -> ControlFlow<()> {
    if condition { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

impl CellSet for Cells {
    fn visit(&self, visitor: Visitor) -> ControlFlow<()> {
        self.places.iter().zip(&self.blocks).try_for_each(|(&place, block)| visitor(place, block))
    }

    fn block_count(&self) -> u64 {
        self.blocks.len() as u64
    }

    fn has_states(&self) -> bool {
        !self.states.is_empty()
    }

    fn visit_states(&self, window: Rect, visitor: StateVisitor) -> ControlFlow<()> {
        let mut inside = self.places.iter().filter(|&&place| area_of(place).overlaps(window));
        inside.try_for_each(|&place| visitor(place, &self.states_in(place)))
    }
}

impl FromIterator<((i64, i64), u8)> for Cells {
    fn from_iter<I: IntoIterator<Item = ((i64, i64), u8)>>(points: I) -> Self {
        let mut cells = Self::default();
        points.into_iter().for_each(|(cell, state)| cells.set_state(cell, state));
        cells
    }
}

impl FromIterator<(i64, i64)> for Cells {
    fn from_iter<I: IntoIterator<Item = (i64, i64)>>(points: I) -> Self {
        let mut cells = Self::default();
        points.into_iter().for_each(|(x, y)| cells.set_word(x, y, 1));
        cells
    }
}
