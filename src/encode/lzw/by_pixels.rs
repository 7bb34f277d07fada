//! LZW a pixel at a time, for frames so noisy that they have no runs to speak of.
//!
//! Whether a string goes on is a toss-up there, so the loop has no branch. It would then spend its time
//! waiting for the table, so a large frame is cut into parts that have a table each and take turns.

use std::hint::select_unpredictable;

use super::{Alphabet, MAX_CODE_BITS, MOST_COUNTED_ENTRIES, TABLE_SIZE};

/// More parts would not fit the processor's registers.
const PARTS: usize = 4;
/// Each part ends in a table that is half used, which a part of so many pixels makes up for.
const LEAST_PIXELS_PER_PART: usize = 100_000;

/// By color, then by code: the code of that string with that color after it, or 0.
type Table = [u16; TABLE_SIZE << u8::BITS];
/// By entry: the place in the table at which a string ended. Its low bits are the code to emit.
type Misses = [u32; MOST_COUNTED_ENTRIES];

pub struct PixelCoder {
    alphabet: Alphabet,
    /// A [`Table`] for each part, of which only the colors in use ever take memory.
    tables: Vec<u16>,
    misses: Vec<Misses>,
    /// Of each part.
    codes: [Vec<u16>; PARTS],
}

impl PixelCoder {
    pub fn new(alphabet: Alphabet) -> Self {
        Self { alphabet, tables: Vec::new(), misses: Vec::new(), codes: Default::default() }
    }

    /// Codes `pixels` and writes the code-size byte and the packed codes to `bytes`.
    pub fn encode(&mut self, pixels: &[u8], bytes: &mut Vec<u8>) {
        if self.tables.is_empty() {
            self.tables = vec![0; PARTS * (TABLE_SIZE << u8::BITS)];
            self.misses = vec![[0; MOST_COUNTED_ENTRIES]; PARTS];
        }
        match pixels.len() >= PARTS * LEAST_PIXELS_PER_PART {
            true => self.code_parts::<PARTS>(pixels),
            false => self.code_parts::<1>(pixels),
        }
        let [all, others @ ..] = &mut self.codes;
        others.iter_mut().for_each(|codes| all.append(codes));
        all.push(self.alphabet.end_code());
        self.alphabet.pack(all, bytes);
        all.clear();
    }

    fn code_parts<const N: usize>(&mut self, pixels: &[u8]) {
        let length = pixels.len() / N;
        let (first, last) = (
            self.alphabet.first_free_code(),
            self.alphabet.first_free_code() + self.alphabet.codes_per_table,
        );
        let parts: [&[u8]; N] = std::array::from_fn(|part| &pixels[part * length..]);
        let (mut strings, mut entries) = (parts.map(|pixels| u16::from(pixels[0])), [first; N]);
        // The last part also has the pixels that are left over, which it reads alone.
        let mut done = 1;
        while done < parts[N - 1].len() {
            let room = last - entries.into_iter().max().unwrap_or(first);
            let end = if done < length { length.min(done + room) } else { done + 1 };
            let (tables, misses) = (&mut self.tables.as_chunks_mut().0[..N], &mut self.misses[..N]);
            if done < length {
                let parts = parts.map(|pixels| &pixels[done..end]);
                #[allow(clippy::needless_range_loop, reason = "it reads every part at this place")]
                for at in 0..end - done {
                    for part in 0..N {
                        (strings[part], entries[part]) = feed(
                            &mut tables[part],
                            &mut misses[part],
                            strings[part],
                            entries[part],
                            parts[part][at],
                        );
                    }
                }
            } else {
                let part = N - 1;
                (strings[part], entries[part]) = feed(
                    &mut tables[part],
                    &mut misses[part],
                    strings[part],
                    entries[part],
                    parts[part][done],
                );
            }
            done = end;
            for (part, entry) in entries.iter_mut().enumerate().filter(|(_, entry)| **entry == last)
            {
                self.end_table(part, std::mem::replace(entry, first));
            }
        }
        for part in 0..N {
            self.end_table(part, entries[part]);
            self.codes[part].push(strings[part]);
        }
    }

    /// Emits a clear code and all codes of a table up to its next `entry`, and empties it.
    fn end_table(&mut self, part: usize, entry: usize) {
        let misses = &self.misses[part][self.alphabet.first_free_code()..entry];
        self.codes[part].push(self.alphabet.clear_code());
        self.codes[part].extend(misses.iter().map(|&place| (place as usize % TABLE_SIZE) as u16));
        let table: &mut Table = &mut self.tables.as_chunks_mut().0[part];
        for &place in misses.iter().take(TABLE_SIZE) {
            table[place as usize] = 0;
        }
    }
}

/// Reads a pixel after `string`, and returns the string and the next entry after that.
#[inline(always)]
fn feed(
    table: &mut Table,
    misses: &mut Misses,
    string: u16,
    entry: usize,
    pixel: u8,
) -> (u16, usize) {
    let place = (usize::from(pixel) << MAX_CODE_BITS) | (usize::from(string) % TABLE_SIZE);
    let longer = table[place];
    misses[entry % MOST_COUNTED_ENTRIES] = place as u32;
    let new_code = select_unpredictable(entry < TABLE_SIZE, entry as u16, 0);
    table[place] = select_unpredictable(longer == 0, new_code, longer);
    (select_unpredictable(longer == 0, pixel.into(), longer), entry + usize::from(longer == 0))
}
