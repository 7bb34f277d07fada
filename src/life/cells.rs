//! A sparse set of live cells that does not evolve: a seed, a snapshot or a piece of one.

use std::ops::ControlFlow;

use foldhash::HashMap;

use super::bitmap::{bits_at, low_bits};
use super::cell_set::{BLOCK_ROWS, Block, CellSet, Place, Visitor, area_of, place_of};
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
        set.for_each_block(&mut |place, block| cells.add_block(place, &block.clipped(place, keep)));
        cells
    }

    /// The cells of `set` that do not lie in `omit`.
    pub fn outside(set: &impl CellSet, omit: Rect) -> Self {
        let mut cells = Self::default();
        set.for_each_block(&mut |place, block| {
            let inside = block.clipped(place, omit);
            cells.add_block(place, &Block(std::array::from_fn(|y| block.0[y] ^ inside.0[y])));
        });
        cells
    }

    /// The cells of `set` that are not among `omit`.
    pub fn without(set: &impl CellSet, omit: &Self) -> Self {
        let mut cells = Self::default();
        set.for_each_block(&mut |place, block| {
            let omitted = omit.block(place);
            cells.add_block(place, &Block(std::array::from_fn(|y| block.0[y] & !omitted.0[y])));
        });
        cells
    }

    pub fn contains(&self, (x, y): (i64, i64)) -> bool {
        self.block(place_of(x, y)).0[y.rem_euclid(BLOCK_ROWS as i64) as usize] >> (x & 63) & 1 == 1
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
        Self::bytes_for_blocks(self.blocks.len() as u64)
    }

    pub fn bytes_for_blocks(count: u64) -> u64 {
        count.saturating_mul(BYTES_PER_BLOCK)
    }

    /// The least that a row of so many live cells takes.
    pub fn bytes_for_row(length: i64) -> u64 {
        length as u64 / 64 * BYTES_PER_BLOCK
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
        set.for_each_block(&mut |place, block| self.add_block(place, block));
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
        set.visit(&mut compare).is_continue()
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
        set.visit(&mut compare).is_continue() && matched == self.blocks.len()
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
}

impl FromIterator<(i64, i64)> for Cells {
    fn from_iter<I: IntoIterator<Item = (i64, i64)>>(points: I) -> Self {
        let mut cells = Self::default();
        points.into_iter().for_each(|(x, y)| cells.set_word(x, y, 1));
        cells
    }
}
