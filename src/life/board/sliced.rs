//! A board laid out for a long run of generations, in which nobody looks at it.
//!
//! The board is cut into 64 slices, one below the other, and bit k of a word is a cell of slice k. The
//! cells to the left and right of a word are then whole words, so the kernel shifts nothing, and a side
//! of the board is a word for each row of a slice. Only the ends of the slices meet by a shift.

use fearless_simd::{Level, dispatch, prelude::*};

use super::step::step_rows;
use crate::life::compiled::{Kernel, with_kernel};
use crate::life::edges::{Join, Topology};
use crate::life::kernel::{Logic, MOST_LANES, Words, add, load};

const SLICES: usize = u64::BITS as usize;
/// Fewer generations would not pay for slicing the board and putting it back.
const LEAST_GENERATIONS: u64 = 48;
/// A lower board would leave too many slices empty.
const LEAST_HEIGHT: usize = 48;

/// Whether the sides wrap and whether the ends do.
type Wraps = (bool, bool);

/// `None` unless slices would pay, and no edge shifts or twists.
pub fn wraps_to_slice(topology: Topology, height: usize, generations: u64) -> Option<Wraps> {
    let Topology::Joined { sides, ends } = topology else { return None };
    let wraps = |join| match join {
        Join::Wrap(0) => Some(true),
        Join::Dead | Join::Never => Some(false),
        _ => None,
    };
    wraps(sides)
        .zip(wraps(ends))
        .filter(|_| height >= LEAST_HEIGHT && generations >= LEAST_GENERATIONS)
}

pub struct Sliced {
    width: usize,
    height: usize,
    wraps: Wraps,
    /// The rows of a slice. The slices have room for one more row than the board, to lie below its end.
    rows: usize,
    stride: usize,
    /// One word, a row above the slices, their own rows, and a row below. What lies further from the
    /// board than one cell has no meaning.
    words: Vec<u64>,
    spare: Vec<u64>,
}

impl Sliced {
    /// `board` is rows of `board_stride` words.
    pub fn new(board: &[u64], board_stride: usize, width: usize, wraps: Wraps) -> Self {
        let height = board.len() / board_stride;
        let (rows, stride) = (height / SLICES + 1, width.next_multiple_of(SLICES) + MOST_LANES);
        let mut words = vec![0; (rows + 2) * stride + 2];
        for (row, words) in words[1 + stride..].chunks_exact_mut(stride).take(rows).enumerate() {
            for (column, square) in words.as_chunks_mut::<SLICES>().0.iter_mut().enumerate() {
                for (word, y) in square.iter_mut().zip((row..height).step_by(rows)) {
                    *word = board[y * board_stride + column];
                }
                transpose(square);
            }
        }
        Self { width, height, wraps, rows, stride, spare: vec![0; words.len()], words }
    }

    /// Writes the cells to `board`, whose rows have the words that `on_board` has bits of.
    pub fn put_back(mut self, board: &mut [u64], on_board: &[u64]) {
        let Self { rows, stride, height, .. } = self;
        board.fill(0);
        for (row, words) in self.words[1 + stride..].chunks_exact_mut(stride).take(rows).enumerate()
        {
            for (column, square) in words.as_chunks_mut::<SLICES>().0.iter_mut().enumerate() {
                transpose(square);
                for (word, y) in square.iter().zip((row..height).step_by(rows)) {
                    board[y * on_board.len() + column] = word & on_board[column];
                }
            }
        }
    }

    /// Leads on from `generation`.
    pub fn step(&mut self, kernel: &Kernel, generation: u64) {
        dispatch!(kernel.level, _simd => self.join_edges());
        let Self { rows, stride, words, spare, .. } = self;
        with_kernel!(kernel, generation, |simd, logic| step_slices(
            simd,
            logic,
            words,
            &mut spare[1 + *stride..],
            (*stride, *rows)
        ));
        std::mem::swap(words, spare);
    }

    /// Fills the cells around the board, and the rows above and below the slices.
    #[inline(always)]
    fn join_edges(&mut self) {
        let Self { width, height, wraps: (sides_wrap, ends_wrap), rows, stride, .. } = *self;
        let (start_of, words) = (|row: usize| 1 + (row + 1) * stride, &mut self.words[..]);
        let (above, first, last, below) = (1, start_of(0), start_of(rows - 1), start_of(rows));
        let (bottom, bottom_bit) = (start_of((height - 1) % rows), (height - 1) / rows);
        let (past_end, past_end_bit) = (start_of(height % rows), height / rows);
        let joined = u64::from(ends_wrap);
        // These rows may be one and the same, so each is read a vector at a time before any is written.
        for x in (0..width).step_by(MOST_LANES) {
            let read = |words: &[u64], row: usize| -> [u64; MOST_LANES] {
                words[row + x..][..MOST_LANES].try_into().expect("so many words")
            };
            let (tops, bottoms) = (read(words, first), read(words, bottom));
            for (word, top) in words[past_end + x..][..MOST_LANES].iter_mut().zip(tops) {
                *word = *word & !(1 << past_end_bit) | (top & joined) << past_end_bit;
            }
            let (firsts, lasts) = (read(words, first), read(words, last));
            for (lane, word) in words[above + x..][..MOST_LANES].iter_mut().enumerate() {
                *word = lasts[lane] << 1 | bottoms[lane] >> bottom_bit & joined;
            }
            for (word, first) in words[below + x..][..MOST_LANES].iter_mut().zip(firsts) {
                *word = first >> 1;
            }
        }
        for start in (above..=below).step_by(stride) {
            (words[start - 1], words[start + width]) =
                if sides_wrap { (words[start + width - 1], words[start]) } else { (0, 0) };
        }
    }
}

#[inline(always)]
fn step_slices<S: Simd>(
    simd: S,
    logic: &mut impl Logic<S>,
    words: &[u64],
    next: &mut [u64],
    size: (usize, usize),
) {
    step_rows(
        (simd, logic),
        (words, next),
        size,
        #[inline(always)]
        |words| add(load(simd, words), load(simd, &words[1..]), load(simd, &words[2..])),
        #[inline(always)]
        |_| Words::<S>::splat(simd, u64::MAX),
    );
}

/// Mirrors a square of bits in its diagonal.
fn transpose(square: &mut [u64; SLICES]) {
    dispatch!(Level::new(), _simd => {
        swap_corners::<32>(square);
        swap_corners::<16>(square);
        swap_corners::<8>(square);
        swap_corners::<4>(square);
        swap_corners::<2>(square);
        swap_corners::<1>(square);
    });
}

/// In each square of twice this `SIDE`, swaps the upper right quarter with the lower left one.
#[inline(always)]
fn swap_corners<const SIDE: usize>(square: &mut [u64; SLICES]) {
    let left_halves = u64::MAX / ((1 << SIDE) + 1);
    for rows in square.chunks_exact_mut(2 * SIDE) {
        for y in 0..SIDE {
            let differences = (rows[y] >> SIDE ^ rows[y + SIDE]) & left_halves;
            rows[y] ^= differences << SIDE;
            rows[y + SIDE] ^= differences;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::geometry::Rect;
    use crate::life::Cells;
    use crate::life::board::Board;

    #[test]
    fn slices_give_the_cells_that_single_steps_give() {
        for case in 0..120 {
            let rng = &mut Xoshiro256PlusPlus::seed_from_u64(case);
            let width = *[1, 7, 62, 63, 64, 65, 128, 300].choose(rng).unwrap();
            let height = *[48, 63, 64, 65, 127, 128, 190, 900].choose(rng).unwrap();
            let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
            let cells: Cells = places.filter(|_| rng.random_bool(0.4)).collect();
            let joins = [Join::Dead, Join::Wrap(0)];
            let (sides, ends) = (joins[case as usize % 2], joins[case as usize / 2 % 2]);
            let rules = ["B3/S23", "B1357/S1357", "B2-a/S12", "B017/S1"];
            let kernel = Kernel::new(rules.choose(rng).unwrap().parse().unwrap());
            let (topology, count) = (Topology::Joined { sides, ends }, rng.random_range(48..90));
            assert!(wraps_to_slice(topology, height as usize, count).is_some());

            let mut stepped = Board::new(&cells, Rect::new(0, 0, width, height), topology);
            let mut sliced = stepped.clone();
            (1..=count).for_each(|now| stepped.advance(&kernel, now..now + 1, 1));
            sliced.advance(&kernel, 1..1 + count, 1);
            assert!(stepped == sliced, "case {case}");
        }
    }
}
