//! GIF's LZW, computed over runs instead of pixels. The stream is an ordinary one.
//!
//! For each code and color the table keeps a chain: the codes reached by appending that color once,
//! twice and so on. A run then costs one look-up, and one more for each code that it emits.
//!
//! A full table is kept for as long as every decoder allows. While it is, the coder's whole state is
//! one code, so a repeated row that reaches the state it had at the same run before just copies
//! what followed.

use super::runs::{Run, Runs};

const TABLE_SIZE: usize = 4096;
const MAX_CODE_BITS: u32 = 12;
/// A chain is its place in `links`, shifted left by this, and its length.
const LENGTH_BITS: u32 = 13;
/// Most chains stay shorter than this; a longer one moves to a place of twice the size.
const FIRST_CAPACITY: usize = 8;
/// stb_image, which many games and viewers use, goes on counting entries in a full table and gives
/// up past this many.
const MOST_COUNTED_ENTRIES: usize = 8192;
/// About how many codes a full table saves on the rows that follow, beside a new one.
const WORTH_OF_FULL_TABLE: usize = 512;

/// When a table is cleared.
#[derive(Clone, Copy)]
pub enum Clearing {
    /// As soon as it is full, which is all that some old programs understand.
    WhenFull,
    /// As late as stb_image allows, which makes smaller files.
    Late,
}

pub struct Lzw {
    /// The bits of a pixel, as GIF counts them.
    color_bits: u32,
    /// By color, then by code. The clear code stands for the empty string.
    chains: Vec<u32>,
    links: Vec<u16>,
    /// The chains that have to be emptied for a new table.
    touched: Vec<u32>,
    next_code: usize,
    /// How many codes one table may emit.
    codes_per_table: usize,
    /// The length of `codes` at which this table has to be cleared.
    table_end: usize,
    codes: Vec<u16>,
    /// For each run of the reference row: the state after it, and how many codes there were then.
    reference: Vec<(u16, u32)>,
}

impl Lzw {
    pub fn new(colors: usize, clearing: Clearing) -> Self {
        let color_bits = colors.next_power_of_two().ilog2().max(2);
        let chains = vec![0; TABLE_SIZE << color_bits];
        let entries = match clearing {
            Clearing::WhenFull => TABLE_SIZE,
            Clearing::Late => MOST_COUNTED_ENTRIES,
        };
        // Each code counts as one entry, after the colors, the clear code and the end code.
        let codes_per_table = entries - (1 << color_bits) - 2;
        Self {
            color_bits,
            chains,
            links: Vec::new(),
            touched: Vec::new(),
            next_code: 0,
            codes_per_table,
            table_end: 0,
            codes: Vec::new(),
            reference: Vec::new(),
        }
    }

    fn clear_code(&self) -> u16 {
        1 << self.color_bits
    }

    fn is_full(&self) -> bool {
        self.next_code == TABLE_SIZE
    }

    /// Emits a clear code, and returns the state of a coder that has read nothing.
    #[cold]
    fn renew(&mut self) -> u16 {
        let clear = self.clear_code();
        self.touched.drain(..).for_each(|chain| self.chains[chain as usize] = 0);
        self.links.clear();
        // Empty chains point at the first link, so there has to be one.
        for color in 0..clear {
            self.append(usize::from(color) * TABLE_SIZE + usize::from(clear), color);
        }
        self.next_code = usize::from(clear) + 2;
        self.codes.push(clear);
        self.table_end = self.codes.len() + self.codes_per_table;
        clear
    }

    #[inline]
    fn append(&mut self, chain: usize, code: u16) {
        let (mut start, length) = unpack(self.chains[chain]);
        if length == 0 {
            self.touched.push(chain as u32);
            start = self.links.len();
            self.links.extend([0; FIRST_CAPACITY]);
        } else if length >= FIRST_CAPACITY && length.is_power_of_two() {
            let old = std::mem::replace(&mut start, self.links.len());
            self.links.extend_from_within(old..old + length);
            self.links.resize(start + 2 * length, 0);
        }
        self.links[start + length] = code;
        self.chains[chain] = (start << LENGTH_BITS | (length + 1)) as u32;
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
            self.codes.push(if known == 0 { state } else { longest });
            if self.codes.len() == self.table_end {
                self.renew();
            } else if !self.is_full() {
                self.append(chain, self.next_code as u16);
                self.next_code += 1;
            }
            (state, length) = (self.clear_code(), length - known);
        }
    }

    fn feed_all(&mut self, mut state: u16, runs: &[Run]) -> u16 {
        for run in runs {
            state = self.feed(state, run.color, run.length.into());
        }
        state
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
                } else if self.is_full() {
                    reference_table = Some(self.table_end);
                    self.feed_reference(state, inner)
                } else {
                    self.feed_all(state, inner)
                };
                (color, waiting) = (last.color, last.length.into());
            }
        }
        state = self.feed_long(state, color, waiting);
        self.codes.extend([state, self.clear_code() + 1]);
        self.pack(bytes);
    }

    /// Reads a run that may span many rows, with a new table if the full one is poor at it.
    fn feed_long(&mut self, mut state: u16, color: u8, length: usize) -> u16 {
        if self.is_full() {
            let (_, longest) = unpack(
                self.chains[usize::from(color) * TABLE_SIZE + usize::from(self.clear_code())],
            );
            // A new table takes n pixels of one color in the square root of 2n codes.
            if length / longest > WORTH_OF_FULL_TABLE + (2 * length).isqrt() {
                self.codes.push(state);
                state = self.renew();
            }
        }
        self.feed(state, color, length)
    }

    fn pack(&self, bytes: &mut Vec<u8>) {
        bytes.clear();
        bytes.resize(self.codes.len() * 3 / 2 + 16, 0);
        bytes[0] = self.color_bits as u8;
        let (mut at, mut pending, mut pending_bits) = (1, 0u64, 0);
        let mut put = |codes: &[u16], bits: u32| {
            for group in codes.chunks(4) {
                for &code in group {
                    pending |= u64::from(code) << pending_bits;
                    pending_bits += bits;
                }
                bytes[at..at + 8].copy_from_slice(&pending.to_le_bytes());
                at += pending_bits as usize / 8;
                (pending, pending_bits) = (pending >> (pending_bits & !7), pending_bits & 7);
            }
        };
        let clear = self.clear_code();
        put(&self.codes[..1], self.color_bits + 1);
        for mut codes in self.codes[1..].split_inclusive(|&code| code == clear) {
            // Each code adds an entry, and codes widen as the entries need it.
            let mut entries = usize::from(clear) + 1;
            for bits in self.color_bits + 1..MAX_CODE_BITS {
                let (narrow, wider) = codes.split_at(codes.len().min((1 << bits) - entries));
                put(narrow, bits);
                (codes, entries) = (wider, 1 << bits);
            }
            put(codes, MAX_CODE_BITS);
        }
        bytes.truncate(at + usize::from(pending_bits > 0));
    }
}

fn unpack(chain: u32) -> (usize, usize) {
    ((chain >> LENGTH_BITS) as usize, (chain & ((1 << LENGTH_BITS) - 1)) as usize)
}

#[cfg(test)]
mod tests {
    use std::borrow::Cow;

    use rand::rngs::Xoshiro256PlusPlus;
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::super::changes::Region;
    use super::super::runs::{Patch, Unchanged};
    use super::*;
    use crate::frame::Frame;

    /// Rows of random runs, some of them repeated, in parts that differ in how busy they are.
    fn random_frame(rng: &mut Xoshiro256PlusPlus, colors: usize) -> Frame {
        let (mut frame, width) = (Frame::default(), *[1, 2, 63, 64, 300, 900].choose(rng).unwrap());
        frame.clear(width);
        for _ in 0..rng.random_range(1..5) {
            let (longest_run, most_repeats) =
                (*[1, 3, 20, 9999].choose(rng).unwrap(), *[1, 4, 40].choose(rng).unwrap());
            for _ in 0..rng.random_range(1..40) {
                let mut row = Vec::new();
                while row.len() < width {
                    let color = rng.random_range(0..colors) as u8;
                    row.extend(std::iter::repeat_n(color, rng.random_range(1..=longest_run)));
                }
                frame.push_row(&row, rng.random_range(1..=most_repeats));
            }
        }
        frame
    }

    /// By the `gif` crate, which shares no code with this coder.
    fn decoded(stream: &[u8], width: u16, height: u16) -> Vec<u8> {
        let mut file = gif::Encoder::new(Vec::new(), width, height, &[0; 3 * 256]).unwrap();
        let frame =
            gif::Frame { width, height, buffer: Cow::Borrowed(stream), ..gif::Frame::default() };
        file.write_lzw_pre_encoded_frame(&frame).unwrap();
        let file = file.into_inner().unwrap();
        gif::Decoder::new(&file[..]).unwrap().read_next_frame().unwrap().unwrap().buffer.to_vec()
    }

    #[test]
    fn random_frames_come_back_from_an_independent_decoder() {
        let mut renewed = 0;
        for case in 0..100 {
            let rng = &mut Xoshiro256PlusPlus::seed_from_u64(case);
            let colors = *[2, 3, 5, 16, 17, 256].choose(rng).unwrap();
            let mut lzw =
                Lzw::new(colors, *[Clearing::WhenFull, Clearing::Late].choose(rng).unwrap());
            // The second frame shows that nothing of the first is left in the tables.
            for _ in 0..2 {
                let (frame, mut runs, mut stream) =
                    (random_frame(rng, colors), Runs::default(), Vec::new());
                let region = Region::all_of(&frame);
                runs.read(
                    Patch { frame: &frame, region: &region, before: None, clear: 0 },
                    Unchanged::Opaque,
                );
                lzw.encode(&runs, &mut stream);
                let rows =
                    frame.stripes().flat_map(|(row, repeat)| row[..frame.width()].repeat(repeat));
                let pixels = decoded(&stream, frame.width() as u16, frame.height() as u16);
                assert!(rows.eq(pixels), "case {case}");
                renewed += usize::from(lzw.codes.len() > lzw.codes_per_table);
            }
        }
        assert!(renewed > 40, "only {renewed} frames needed a second table");
    }
}
