//! LZW computed over runs instead of pixels.
//!
//! For each code and color the table keeps a chain: the codes reached by appending that color once,
//! twice and so on. A run then costs one look-up, and one more for each code that it emits.
//!
//! A full table is kept for as long as every decoder allows. While it is, the coder's whole state is
//! one code, so a repeated row that reaches the state it had at the same run before just copies
//! what followed.

use std::hint::select_unpredictable;

use super::{Alphabet, TABLE_SIZE};
use crate::encode::runs::{Run, Runs};

/// A chain is its place in `links`, shifted left by this, and its length.
const LENGTH_BITS: u32 = 13;
/// Most chains stay shorter than this; a longer one moves to a place of twice the size.
const FIRST_CAPACITY: usize = 16;
/// About how many codes a full table saves on the rows that follow, beside a new one.
const WORTH_OF_FULL_TABLE: usize = 512;

pub struct RunCoder {
    alphabet: Alphabet,
    /// By color, then by code. The clear code stands for the empty string.
    chains: Vec<u32>,
    /// A chain starts in the place of its first code. Those that outgrew it lie after all these.
    links: Vec<u16>,
    /// For each code, the chain that holds it, which has to be emptied for a new table.
    owners: Box<[u32; TABLE_SIZE]>,
    next_code: usize,
    /// The length of `codes` at which this table has to be cleared.
    table_end: usize,
    codes: Vec<u16>,
    /// For each run of the reference row: the state after it, and how many codes there were then.
    reference: Vec<(u16, u32)>,
}

impl RunCoder {
    pub fn new(alphabet: Alphabet) -> Self {
        Self {
            alphabet,
            chains: vec![0; TABLE_SIZE << alphabet.color_bits],
            links: vec![0; TABLE_SIZE * FIRST_CAPACITY],
            owners: Box::new([0; TABLE_SIZE]),
            next_code: 0,
            table_end: 0,
            codes: Vec::new(),
            reference: Vec::new(),
        }
    }

    fn is_full(&self) -> bool {
        self.next_code == TABLE_SIZE
    }

    /// Emits a clear code, and returns the state of a coder that has read nothing.
    #[cold]
    fn renew(&mut self) -> u16 {
        let clear = self.alphabet.clear_code();
        for &chain in &self.owners[..self.next_code] {
            self.chains[chain as usize] = 0;
        }
        self.links.truncate(TABLE_SIZE * FIRST_CAPACITY);
        for color in 0..clear {
            self.append(usize::from(color) * TABLE_SIZE + usize::from(clear), color);
        }
        self.next_code = self.alphabet.first_free_code();
        self.codes.push(clear);
        self.table_end = self.codes.len() + self.alphabet.codes_per_table;
        clear
    }

    /// Whether a chain is empty is a toss-up, so nothing here branches on it.
    #[inline(always)]
    fn append(&mut self, chain: usize, code: u16) {
        let (start, length) = unpack(self.chains[chain]);
        let mut start =
            select_unpredictable(length == 0, usize::from(code) * FIRST_CAPACITY, start);
        if length.max(FIRST_CAPACITY - 1).is_power_of_two() {
            start = self.move_chain(start, length);
        }
        self.links[start + length] = code;
        self.owners[usize::from(code) % TABLE_SIZE] = chain as u32;
        self.chains[chain] = (start << LENGTH_BITS | (length + 1)) as u32;
    }

    /// Returns the start of a copy with twice the room.
    #[cold]
    fn move_chain(&mut self, start: usize, length: usize) -> usize {
        let new_start = self.links.len();
        self.links.extend_from_within(start..start + length);
        self.links.resize(new_start + 2 * length, 0);
        new_start
    }

    /// Reads a run after the string `state`, which must end in another color, and returns the new
    /// state.
    #[inline(always)]
    fn feed(&mut self, mut state: u16, color: u8, mut length: usize) -> u16 {
        loop {
            let chain = usize::from(color) * TABLE_SIZE + usize::from(state);
            let (start, known) = unpack(self.chains[chain]);
            if length <= known {
                return self.links[start + length - 1];
            }
            let longest = self.links[(start + known).saturating_sub(1)];
            self.codes.push(select_unpredictable(known == 0, state, longest));
            if self.codes.len() == self.table_end {
                self.renew();
            } else if !self.is_full() {
                self.append(chain, self.next_code as u16);
                self.next_code += 1;
            }
            (state, length) = (self.alphabet.clear_code(), length - known);
        }
    }

    /// Reads runs for as long as the table knows the string, and returns the state after them.
    #[inline(always)]
    fn follow(&self, state: u16, runs: &mut &[Run]) -> u16 {
        let (chains, links) = (self.chains.as_chunks::<TABLE_SIZE>().0, &self.links[..]);
        let mut state = usize::from(state);
        while let [run, rest @ ..] = runs {
            let (start, known) = unpack(chains[usize::from(run.color)][state]);
            let last = usize::from(run.length) - 1;
            if last >= known {
                break;
            }
            (state, *runs) = (links[last..][start].into(), rest);
        }
        state as u16
    }

    fn feed_all(&mut self, mut state: u16, mut runs: &[Run]) -> u16 {
        loop {
            state = self.follow(state, &mut runs);
            let Some(run) = runs.split_off_first() else { return state };
            state = self.feed(state, run.color, run.length.into());
        }
    }

    /// Reads the inner runs of a row while the table is full, and makes it the reference row.
    fn feed_reference(&mut self, mut state: u16, runs: &[Run]) -> u16 {
        self.reference.clear();
        for run in runs {
            state = self.feed(state, run.color, run.length.into());
            self.reference.push((state, self.codes.len() as u32));
        }
        state
    }

    /// Reads the inner runs of the reference row once more, with the table that it was read with.
    fn feed_repeat(&mut self, mut state: u16, runs: &[Run]) -> u16 {
        let table_end = self.table_end;
        for (index, run) in runs.iter().enumerate() {
            state = self.feed(state, run.color, run.length.into());
            let (same_state, from) = self.reference[index];
            if state == same_state {
                let (last_state, to) = self.reference[runs.len() - 1];
                if self.codes.len() + ((to - from) as usize) >= table_end {
                    return self.feed_all(state, &runs[index + 1..]);
                }
                self.codes.extend_from_within(from as usize..to as usize);
                return last_state;
            }
        }
        state
    }

    /// Codes `runs` and writes the code-size byte and the packed codes to `bytes`.
    pub fn encode(&mut self, runs: &Runs, bytes: &mut Vec<u8>) {
        self.codes.clear();
        let mut state = self.renew();
        // A run that ends a row may go on in the next, so it waits.
        let (mut color, mut waiting) = (0, 0);
        for (row, repeat) in runs.rows() {
            // The table that this row is the reference row for, told by where it ends.
            let mut reference_table = None;
            let (passes, copies) = if row.len() == 1 { (1, repeat) } else { (repeat, 1) };
            for _ in 0..passes {
                if row[0].color != color && waiting > 0 {
                    state = self.feed_long(state, color, std::mem::take(&mut waiting));
                }
                (color, waiting) = (row[0].color, waiting + usize::from(row[0].length) * copies);
                let [_, inner @ .., last] = row else { continue };
                state = self.feed_long(state, color, waiting);
                state = if reference_table == Some(self.table_end) {
                    self.feed_repeat(state, inner)
                } else if self.is_full() && passes > 1 {
                    reference_table = Some(self.table_end);
                    self.feed_reference(state, inner)
                } else {
                    self.feed_all(state, inner)
                };
                (color, waiting) = (last.color, last.length.into());
            }
        }
        state = self.feed_long(state, color, waiting);
        self.codes.extend([state, self.alphabet.end_code()]);
        self.alphabet.pack(&self.codes, bytes);
    }

    /// Reads a run that may span many rows, with a new table if the full one is poor at it.
    fn feed_long(&mut self, mut state: u16, color: u8, length: usize) -> u16 {
        if length > WORTH_OF_FULL_TABLE && self.is_full() {
            let (_, longest) = unpack(
                self.chains
                    [usize::from(color) * TABLE_SIZE + usize::from(self.alphabet.clear_code())],
            );
            // A new table takes n pixels of one color in the square root of 2n codes.
            if length / longest > WORTH_OF_FULL_TABLE + (2 * length).isqrt() {
                self.codes.push(state);
                state = self.renew();
            }
        }
        self.feed(state, color, length)
    }
}

fn unpack(chain: u32) -> (usize, usize) {
    ((chain >> LENGTH_BITS) as usize, (chain & ((1 << LENGTH_BITS) - 1)) as usize)
}
