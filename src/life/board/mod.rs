//! The dense engine, for finite boards.
//!
//! The board is one run of words, row after row. Each row has at least two spare bits at its end:
//! the first is the cell to the right of that row, and the last is the cell to the left of the
//! next. With a spare row above and below, every cell has its eight neighbors at fixed offsets, so
//! a generation is one pass of the kernel. The spare bits are then refilled across the edges:
//! runs of bit copies, worked out once from the [`Topology`].

mod sliced;
mod step;

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use fearless_simd::{Level, dispatch, prelude::*};

use sliced::{Sliced, wraps_to_slice};
use step::{BAND_ROWS, step_rows};

use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::life::bitmap::{Bitmap, bits_at, low_bits, set_bits_at};
use crate::life::cell_set::{BLOCK_ROWS, Block, CellSet, Visitor, area_of, place_of};
use crate::life::compiled::{Kernel, with_kernel};
use crate::life::edges::Topology;
use crate::life::kernel::{Logic, MOST_LANES, count_ones, load, row_sum_at};
use crate::prefetch::prefetch;

const MAX_CELLS: i128 = 1 << 30;

/// Rows are quickest read from left to right, so blocks are cut from them so many at a time.
const BLOCKS_READ_TOGETHER: usize = 16;

/// A thread's share of one generation has to outweigh starting the thread.
const WORDS_PER_THREAD: usize = 1 << 17;

/// Refuses a board that is past the limit, before anything is allocated.
pub fn check_board_size(width: i64, height: i64, max_memory: u64) -> Result<()> {
    if i128::from(width) * i128::from(height) > MAX_CELLS {
        return Err(Error::limit(format!(
            "a {width}x{height} board is past the limit of 2^30 cells; use a smaller --board"
        )));
    }
    // This generation, the next, and the first frame's.
    let bytes = 3 * 8 * stride_for(width) as u64 * (height as u64 + 2);
    check_board_bytes(width, height, bytes, max_memory)
}

pub fn check_board_bytes(width: i64, height: i64, bytes: u64, max_memory: u64) -> Result<()> {
    if bytes > max_memory {
        return Err(Error::limit(format!(
            "a {width}x{height} board needs {}, which is past the memory limit; raise --max-memory",
            bytesize::ByteSize(bytes)
        )));
    }
    Ok(())
}

fn stride_for(width: i64) -> usize {
    (width as usize + 2).div_ceil(64)
}

/// `length` bit copies at evenly spaced places. Each pair is (to, from).
struct EdgeCopy {
    first: (i64, i64),
    step: (i64, i64),
    length: i64,
}

struct Shape {
    area: Rect,
    topology: Topology,
    stride: usize,
    edge_copies: Vec<EdgeCopy>,
    /// Which bits are on the board, for the words of a row and on into the next.
    on_board: Vec<u64>,
}

impl Shape {
    fn new(area: Rect, topology: Topology) -> Self {
        let (width, height) = area.size();
        let stride = stride_for(width);
        let on_board = (0..stride + MOST_LANES)
            .map(|word| low_bits(width - (word % stride * 64) as i64))
            .collect();
        let mut shape = Self { area, topology, stride, edge_copies: Vec::new(), on_board };
        for ((u, v), (x, y)) in topology.joins(width, height, 1) {
            shape.add_copy(shape.bit(u, v), shape.bit(x, y));
        }
        shape
    }

    fn add_copy(&mut self, to: i64, from: i64) {
        if let Some(EdgeCopy { first, step, length }) = self.edge_copies.last_mut() {
            if *length == 1 {
                *step = (to - first.0, from - first.1);
            }
            if (to, from) == (first.0 + step.0 * *length, first.1 + step.1 * *length) {
                return *length += 1;
            }
        }
        self.edge_copies.push(EdgeCopy { first: (to, from), step: (0, 0), length: 1 });
    }

    /// The words of the board's own rows.
    fn rows(&self) -> Range<usize> {
        let start = 1 + self.stride;
        start..start + self.stride * self.area.height as usize
    }

    fn bit(&self, u: i64, v: i64) -> i64 {
        (1 + (v + 1) * self.stride as i64) * 64 + u
    }

    /// Whole vectors may run past the last row.
    fn blank(&self) -> Vec<u64> {
        vec![0; self.rows().end + self.stride + 1 + MOST_LANES]
    }

    fn copy_edges(&self, words: &mut [u64]) {
        let rows = self.rows();
        words[..rows.start].fill(0);
        words[rows.end..].fill(0);
        for &EdgeCopy { first: (to, from), step, length } in &self.edge_copies {
            if step == (1, 1) {
                for done in (0..length).step_by(64) {
                    let bits = bits_at(words, from + done) & low_bits(length - done);
                    set_bits_at(words, to + done, bits);
                }
            } else {
                for done in 0..length {
                    let (to, from) =
                        ((to + step.0 * done) as usize, (from + step.1 * done) as usize);
                    words[to / 64] |= (words[from / 64] >> (from % 64) & 1) << (to % 64);
                }
            }
        }
    }
}

pub struct Board {
    shape: Arc<Shape>,
    words: Vec<u64>,
    /// Where the next generation is written; empty until it is needed.
    spare: Vec<u64>,
}

impl Clone for Board {
    fn clone(&self) -> Self {
        Self { shape: self.shape.clone(), words: self.words.clone(), spare: Vec::new() }
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.words == other.words
    }
}

impl Board {
    pub fn new(cells: &(impl CellSet + ?Sized), area: Rect, topology: Topology) -> Self {
        let shape = Shape::new(area, topology);
        let mut words = shape.blank();
        let bitmap = cells.paint(area);
        for (y, row) in words[shape.rows()].chunks_exact_mut(shape.stride).enumerate() {
            row[..bitmap.row(y).len()].copy_from_slice(bitmap.row(y));
        }
        shape.copy_edges(&mut words);
        Self { shape: Arc::new(shape), words, spare: Vec::new() }
    }

    /// Leads on from each of `generations`.
    pub fn advance(&mut self, kernel: &Kernel, generations: Range<u64>, threads: usize) {
        let Shape { area, topology, stride, .. } = *self.shape;
        let count = generations.end - generations.start;
        let Some(wraps) = wraps_to_slice(topology, area.height as usize, count) else {
            return generations.for_each(|generation| self.step(kernel, generation, threads));
        };
        let rows = &mut self.words[self.shape.rows()];
        let mut sliced = Sliced::new(rows, stride, area.width as usize, wraps);
        generations.for_each(|generation| sliced.step(kernel, generation));
        sliced.put_back(rows, &self.shape.on_board[..stride]);
        self.shape.copy_edges(&mut self.words);
    }

    fn step(&mut self, kernel: &Kernel, generation: u64, threads: usize) {
        if self.spare.is_empty() {
            self.spare = self.shape.blank();
        }
        let (shape, words) = (&*self.shape, &self.words);
        let (stride, height) = (shape.stride, shape.area.height as usize);
        let step_part = |rows: Range<usize>, next: &mut [u64]| {
            let words = &words[rows.start * stride..];
            with_kernel!(kernel, generation, |simd, logic| step_in_rows(
                simd,
                logic,
                (words, next),
                rows.len(),
                shape
            ));
        };
        let next = &mut self.spare[shape.rows().start..];
        // Parts have no slack between them, which rows that are shorter than a vector need.
        let threads =
            if stride < MOST_LANES { 1 } else { threads.min(height * stride / WORDS_PER_THREAD) };
        if threads <= 1 {
            step_part(0..height, next);
        } else {
            let share = height.div_ceil(threads);
            let (own, others) = next[..height * stride].split_at_mut(share * stride);
            std::thread::scope(|scope| {
                for (top, part) in (share..).step_by(share).zip(others.chunks_mut(share * stride)) {
                    scope.spawn(move || step_part(top..height.min(top + share), part));
                }
                step_part(0..share, own);
            });
        }
        self.shape.copy_edges(&mut self.spare);
        std::mem::swap(&mut self.words, &mut self.spare);
    }

    /// The 64 cells from world position (x, y), with all but `border` cells around the board dead.
    fn word_at(&self, x: i64, y: i64, border: i64) -> u64 {
        let area = self.shape.area;
        let (u, v) = (x - area.x, y - area.y);
        if !(-border..area.height + border).contains(&v) {
            return 0;
        }
        bits_at(&self.words, self.shape.bit(u, v))
            & low_bits(area.width + border - u)
            & !low_bits(-border - u)
    }

    /// Fills a row of `blocks`, of which the first has its corner at (x, y), and all overlap the board.
    #[inline(always)]
    fn read_blocks(&self, x: i64, y: i64, blocks: &mut [Block]) {
        let area = self.shape.area;
        let (u, top) = (x - area.x, y - area.y);
        for y in 0..BLOCK_ROWS {
            let v = top + y as i64;
            if !(0..area.height).contains(&v) {
                blocks.iter_mut().for_each(|block| block.0[y] = 0);
                continue;
            }
            let first = self.shape.bit(u, v) as usize;
            let (words, shift) = (&self.words[first / 64..][..blocks.len() + 1], first % 64);
            for (block, pair) in blocks.iter_mut().zip(words.windows(2)) {
                block.0[y] = pair[0] >> shift | pair[1] << 1 << (63 - shift);
            }
            let last = blocks.len() - 1;
            blocks[0].0[y] &= !low_bits(-u);
            blocks[last].0[y] &= low_bits(area.width - u - 64 * last as i64);
        }
    }

    /// Paints `window` as the cells on the board see it: joined edges show what they are joined to.
    pub fn paint_with_border(&self, window: Rect) -> Bitmap {
        let word = |x, y| self.word_at(window.x + x, window.y + y, 1);
        Bitmap::from_words(window.width as usize, window.height as usize, word)
    }
}

#[inline(always)]
fn step_in_rows<S: Simd>(
    simd: S,
    logic: &mut impl Logic<S>,
    words: (&[u64], &mut [u64]),
    height: usize,
    shape: &Shape,
) {
    step_rows(
        (simd, logic),
        words,
        (shape.stride, height),
        #[inline(always)]
        |words| {
            // The processor does not foresee a walk down a column, and a large board lies outside its cache.
            prefetch(words, BAND_ROWS * shape.stride);
            row_sum_at(simd, words)
        },
        #[inline(always)]
        |column| load(simd, &shape.on_board[column..]),
    );
}

impl CellSet for Board {
    fn visit(&self, visitor: Visitor) -> ControlFlow<()> {
        let area = self.shape.area;
        let (first, last) =
            (place_of(area.x, area.y), place_of(area.right() - 1, area.bottom() - 1));
        let mut blocks = [Block::EMPTY; BLOCKS_READ_TOGETHER];
        for row in first.1..=last.1 {
            for column in (first.0..=last.0).step_by(BLOCKS_READ_TOGETHER) {
                let (corner, count) = (area_of((column, row)), (last.0 + 1 - column) as usize);
                let blocks = &mut blocks[..count.min(BLOCKS_READ_TOGETHER)];
                dispatch!(Level::new(), _simd => self.read_blocks(corner.x, corner.y, blocks));
                for (column, block) in (column..).zip(blocks).filter(|(_, block)| !block.is_empty())
                {
                    visitor((column, row), block)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Every block counts, since stepping skips none.
    fn block_count(&self) -> u64 {
        self.words.len().div_ceil(BLOCK_ROWS) as u64
    }

    fn population(&self) -> u128 {
        let Shape { area, stride, .. } = *self.shape;
        let rows = &self.words[self.shape.rows()];
        let beside = |row: &[u64]| {
            (row[area.width as usize / 64] >> (area.width % 64) & 1) + (row[stride - 1] >> 63)
        };
        (count_ones([rows]) - rows.chunks_exact(stride).map(beside).sum::<u64>()).into()
    }

    fn paint(&self, window: Rect) -> Bitmap {
        let word = |x, y| self.word_at(window.x + x, window.y + y, 0);
        Bitmap::from_words(window.width as usize, window.height as usize, word)
    }
}
