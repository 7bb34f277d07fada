//! LZW a pixel at a time, for frames so noisy that they have no runs to speak of.
//!
//! Whether a string goes on is a toss-up there, so the loop has no branch. It would then spend its time
//! waiting for the table, so a large frame is cut into parts that have a table each and take turns.

use std::hint::select_unpredictable;

use super::packer::Packer;
use super::{Alphabet, COLOR_STRIDE, MOST_COUNTED_ENTRIES, PARTS, PLACES, TABLE_SIZE};

/// Each part ends in a table that is half used, which a part of so many pixels makes up for.
const LEAST_PIXELS_PER_PART: usize = 100_000;

/// By color, then by code: the code of that string with that color after it, or 0.
type Table = [u16; PLACES];
/// By entry: the place in the table at which a string ended, which tells the code to emit.
type Misses = [u32; MOST_COUNTED_ENTRIES];

pub struct PixelCoder {
    alphabet: Alphabet,
    /// A [`Table`] for each part.
    tables: Vec<u16>,
    misses: Vec<Misses>,
    /// Of each part. All its tables but the last are used up.
    codes: [Vec<u16>; PARTS],
    packer: Packer,
}

impl PixelCoder {
    pub fn new(alphabet: Alphabet) -> Self {
        let (codes, packer) = (Default::default(), Packer::new(alphabet));
        Self { alphabet, tables: Vec::new(), misses: Vec::new(), codes, packer }
    }

    /// Codes `pixels` and writes the code-size byte and the packed codes to `bytes`.
    pub fn encode(&mut self, pixels: &[u8], bytes: &mut Vec<u8>) {
        if self.tables.is_empty() {
            self.tables = vec![0; PARTS * PLACES];
            self.misses = vec![[0; MOST_COUNTED_ENTRIES]; PARTS];
        }
        match pixels.len() >= PARTS * LEAST_PIXELS_PER_PART {
            true => self.code_parts::<PARTS>(pixels),
            false => self.code_parts::<1>(pixels),
        }
        for codes in &mut self.codes {
            for table in codes.chunks(self.alphabet.last_entry - self.alphabet.first_free_code()) {
                self.packer.add_table(table);
            }
            codes.clear();
        }
        self.packer.finish(bytes);
    }

    fn code_parts<const N: usize>(&mut self, pixels: &[u8]) {
        let length = pixels.len() / N;
        let (first, last) = (self.alphabet.first_free_code(), self.alphabet.last_entry);
        let parts: [&[u8]; N] = std::array::from_fn(|part| &pixels[part * length..]);
        let (mut strings, mut entries) = (parts.map(|pixels| u16::from(pixels[0])), [first; N]);
        let mut done = 1;
        while done < parts[N - 1].len() {
            let (tables, misses) = (self.tables.as_chunks_mut().0, &mut self.misses[..]);
            if done < length {
                let end = length.min(done + last - entries.into_iter().max().unwrap_or(first));
                let pixels = parts.map(|pixels| &pixels[done..end]);
                (strings, entries) = read(tables, misses, pixels, strings, entries);
                done = end;
            } else {
                // The last part also has the pixels that are left over, which it reads alone.
                let (part, pixel) = (N - 1, &parts[N - 1][done..=done]);
                ([strings[part]], [entries[part]]) = read(
                    &mut tables[part..],
                    &mut misses[part..],
                    [pixel],
                    [strings[part]],
                    [entries[part]],
                );
                done += 1;
            }
            for (part, entry) in entries.iter_mut().enumerate() {
                if *entry == last {
                    self.end_table(part, std::mem::replace(entry, first));
                }
            }
        }
        for part in 0..N {
            self.end_table(part, entries[part]);
            self.codes[part].push(strings[part]);
        }
    }

    /// Emits all codes of a table up to its next `entry`, and empties it.
    fn end_table(&mut self, part: usize, entry: usize) {
        let misses = &self.misses[part][self.alphabet.first_free_code()..entry];
        self.codes[part].extend(misses.iter().map(|&place| (place % COLOR_STRIDE as u32) as u16));
        let table: &mut Table = &mut self.tables.as_chunks_mut().0[part];
        for &place in misses.iter().take(TABLE_SIZE) {
            table[place as usize] = 0;
        }
    }
}

/// Reads equally many `pixels` of each part, and returns its string and its next entry after that.
#[inline(never)]
fn read<const N: usize>(
    tables: &mut [Table],
    misses: &mut [Misses],
    pixels: [&[u8]; N],
    strings: [u16; N],
    mut entries: [usize; N],
) -> ([u16; N], [usize; N]) {
    let (tables, misses, length) = (&mut tables[..N], &mut misses[..N], pixels[0].len());
    let (pixels, mut strings) = (pixels.map(|pixels| &pixels[..length]), strings.map(u32::from));
    #[allow(clippy::needless_range_loop, reason = "it reads every part at this place")]
    for at in 0..length {
        for part in 0..N {
            let (pixel, entry) = (pixels[part][at], entries[part]);
            let place = usize::from(pixel) * COLOR_STRIDE + usize::from(strings[part] as u16);
            let longer = u32::from(tables[part][place]);
            misses[part][entry % MOST_COUNTED_ENTRIES] = place as u32;
            let new_code = select_unpredictable(entry < TABLE_SIZE, entry as u32, 0);
            tables[part][place] = select_unpredictable(longer == 0, new_code, longer) as u16;
            strings[part] = select_unpredictable(longer == 0, pixel.into(), longer);
            entries[part] += usize::from(longer == 0);
        }
    }
    (strings.map(|string| string as u16), entries)
}
