//! The stepping kernel that every engine shares: an adder network over one cell a bit.
//!
//! Each row is first summed sideways, three cells at a time. Three such sums make the total of a
//! cell's 3x3 block, itself included, and the rule turns that total, and if it needs them the nine
//! cells, into the next state.

use std::ops::{BitAnd, BitOr, BitXor, Not, Range, Shl, Shr};

use fearless_simd::prelude::*;

use crate::rules::{Truth, only_counts, pattern_with};

/// One word, or a vector of words. Bit 0 is the leftmost cell.
pub trait Bits:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
}

impl<B> Bits for B where
    B: Copy
        + BitAnd<Output = B>
        + BitOr<Output = B>
        + BitXor<Output = B>
        + Not<Output = B>
        + Shl<u32, Output = B>
        + Shr<u32, Output = B>
{
}

/// As many words as one of the processor's registers holds.
pub type Words<S> = <S as Simd>::u64s;

/// No register holds more words than this.
pub const MOST_LANES: usize = 8;

/// The words at the start of `words`.
#[inline(always)]
pub fn load<S: Simd>(simd: S, words: &[u64]) -> Words<S> {
    Words::<S>::from_slice(simd, &words[..Words::<S>::LEN])
}

#[inline(always)]
pub fn store<S: Simd>(vector: Words<S>, words: &mut [u64]) {
    vector.store_slice(&mut words[..Words::<S>::LEN]);
}

/// The last word of `above`, then all but the last of `here`.
#[inline(always)]
fn one_row_up<S: Simd>(above: Words<S>, here: Words<S>) -> Words<S> {
    match Words::<S>::LEN {
        2 => above.slide::<1>(here),
        4 => above.slide::<3>(here),
        _ => above.slide::<{ MOST_LANES - 1 }>(here),
    }
}

/// Three bits for each cell, and their sum. The compiler drops the bits where a rule has no use for them.
#[derive(Clone, Copy)]
pub struct Sum<B> {
    pub terms: [B; 3],
    ones: B,
    twos: B,
    /// The ones and the twos of the first and the last term alone.
    sides: [B; 2],
}

#[inline(always)]
pub fn add<B: Bits>(a: B, b: B, c: B) -> Sum<B> {
    let sides @ [either, both] = [a ^ c, a & c];
    Sum { terms: [a, b, c], ones: either ^ b, twos: both | (either & b), sides }
}

#[inline(always)]
pub fn choose<B: Bits>(condition: B, yes: B, no: B) -> B {
    (condition & yes) | (!condition & no)
}

/// Each cell of `center` plus the cells to its left and right.
#[inline(always)]
pub fn row_sum<B: Bits>(west: B, center: B, east: B) -> Sum<B> {
    add(center << 1 | west >> 63, center, center >> 1 | east << 63)
}

/// The row sums of the vector that starts at the second of `words`.
#[inline(always)]
pub fn row_sum_at<S: Simd>(simd: S, words: &[u64]) -> Sum<Words<S>> {
    let words = &words[..Words::<S>::LEN + 2];
    row_sum(load(simd, words), load(simd, &words[1..]), load(simd, &words[2..]))
}

/// The binary digits, lowest first, of three row sums added up.
#[inline(always)]
pub fn total<B: Bits>([above, here, below]: [Sum<B>; 3]) -> [B; 4] {
    let ones = add(above.ones, here.ones, below.ones);
    let twos = add(above.twos, here.twos, below.twos);
    let carry = ones.twos & twos.ones;
    [ones.ones, ones.twos ^ twos.ones, twos.twos ^ carry, twos.twos & carry]
}

/// The binary digits of each cell's 3x3 total, from the west, center and east words of three rows.
pub fn block_totals(rows: [[u64; 3]; 3]) -> [u64; 4] {
    total(rows.map(|[west, center, east]| row_sum(west, center, east)))
}

/// The sums of the rows above, at and below a vector of cells.
pub type Around<S> = [Sum<Words<S>>; 3];

/// For a vector of consecutive rows, given the sums of the vectors above, here and below.
#[inline(always)]
pub fn around_rows<S: Simd>([above, here, below]: Around<S>) -> Around<S> {
    let (mut up, mut down) = (here, here);
    for term in 0..3 {
        up.terms[term] = one_row_up::<S>(above.terms[term], here.terms[term]);
        down.terms[term] = here.terms[term].slide::<1>(below.terms[term]);
    }
    (up.ones, up.twos) =
        (one_row_up::<S>(above.ones, here.ones), one_row_up::<S>(above.twos, here.twos));
    (down.ones, down.twos) = (here.ones.slide::<1>(below.ones), here.twos.slide::<1>(below.twos));
    [up, here, down]
}

/// A rule compiled for the kernel.
pub trait Logic<S: Simd> {
    /// Steps the `vectors` in order: `read` gives what is around one, and `write` takes its next
    /// generation. Some may be read before an earlier one is written. Both get the `cells` to work on.
    fn step<C: ?Sized>(
        &mut self,
        simd: S,
        vectors: Range<usize>,
        cells: &mut C,
        read: impl FnMut(&C, usize) -> Around<S>,
        write: impl FnMut(&mut C, usize, Words<S>),
    );
}

/// A rule for which a cell's 3x3 total is enough.
pub trait Counting {
    fn next<S: Simd>(&self, simd: S, around: Around<S>) -> Words<S>;
}

impl<S: Simd, R: Counting> Logic<S> for &R {
    #[inline(always)]
    fn step<C: ?Sized>(
        &mut self,
        simd: S,
        vectors: Range<usize>,
        cells: &mut C,
        mut read: impl FnMut(&C, usize) -> Around<S>,
        mut write: impl FnMut(&mut C, usize, Words<S>),
    ) {
        for vector in vectors {
            let around = read(cells, vector);
            write(cells, vector, self.next(simd, around));
        }
    }
}

/// B3/S23, in a third of the operations that [`Table`] takes.
pub struct Conway;

impl Counting for Conway {
    #[inline(always)]
    fn next<S: Simd>(&self, _: S, [above, here, below]: Around<S>) -> Words<S> {
        // A cell has two or three neighbors if just one of the four twos in their sum is set.
        let ones = add(above.ones, here.sides[0], below.ones);
        let (a, b, c, d) = (above.twos, below.twos, here.sides[1], ones.twos);
        let has_two_or_three = ((a | b) ^ (c | d)) & ((a ^ b) | (c ^ d));
        has_two_or_three & (ones.ones | here.terms[1])
    }
}

/// A rule that only counts: for each 3x3 total, the next state of a dead cell and of a live one, as whole words.
pub struct Table([[u64; 2]; 10]);

impl Table {
    /// `None` if more than the count matters to `table`.
    pub fn new(table: Truth) -> Option<Self> {
        let next = |is_alive: bool, total: u32| {
            let neighbors = total.checked_sub(is_alive.into()).filter(|&neighbors| neighbors <= 8);
            neighbors.is_some_and(|neighbors| table.holds(pattern_with(is_alive, neighbors)))
        };
        let words = |total: usize| {
            [false, true].map(|is_alive| if next(is_alive, total as u32) { u64::MAX } else { 0 })
        };
        only_counts(table).then(|| Self(std::array::from_fn(words)))
    }

    /// The outcome for totals `even` and `even + 1`.
    #[inline(always)]
    fn pair<S: Simd>(&self, simd: S, even: usize, ones: Words<S>, alive: Words<S>) -> Words<S> {
        let [low, high] = [self.0[even], self.0[even + 1]];
        let low = choose(alive, Words::<S>::splat(simd, low[1]), Words::<S>::splat(simd, low[0]));
        let high =
            choose(alive, Words::<S>::splat(simd, high[1]), Words::<S>::splat(simd, high[0]));
        choose(ones, high, low)
    }
}

impl Counting for Table {
    #[inline(always)]
    fn next<S: Simd>(&self, simd: S, around: Around<S>) -> Words<S> {
        let ([ones, twos, fours, eights], alive) = (total(around), around[1].terms[1]);
        let under_four =
            choose(twos, self.pair(simd, 2, ones, alive), self.pair(simd, 0, ones, alive));
        let under_eight =
            choose(twos, self.pair(simd, 6, ones, alive), self.pair(simd, 4, ones, alive));
        choose(eights, self.pair(simd, 8, ones, alive), choose(fours, under_eight, under_four))
    }
}

/// The live cells in some runs of words, counted with the processor's own instruction if it has
/// one.
pub fn count_ones<'w>(runs: impl IntoIterator<Item = &'w [u64]>) -> u64 {
    #[inline(always)]
    fn count<'w>(runs: impl IntoIterator<Item = &'w [u64]>) -> u64 {
        let mut count = 0;
        for run in runs {
            for word in run {
                count += u64::from(word.count_ones());
            }
        }
        count
    }
    fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => count(runs))
}
