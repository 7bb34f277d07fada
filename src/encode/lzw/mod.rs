//! GIF's LZW. One coder reads runs and one reads pixels; both make an ordinary stream.

mod by_pixels;
mod by_runs;
#[cfg(test)]
mod tests;

pub use by_pixels::PixelCoder;
pub use by_runs::RunCoder;

const TABLE_SIZE: usize = 4096;
const MAX_CODE_BITS: u32 = 12;
/// stb_image, which many games and viewers use, goes on counting entries in a full table and gives
/// up past this many.
const MOST_COUNTED_ENTRIES: usize = 8192;

/// When a table is cleared.
#[derive(Clone, Copy)]
pub enum Clearing {
    /// As soon as it is full, which is all that some old programs understand.
    WhenFull,
    /// As late as stb_image allows, which makes smaller files.
    Late,
}

/// What the codes of all frames of a file have in common.
#[derive(Clone, Copy)]
pub struct Alphabet {
    /// The bits of a pixel, as GIF counts them.
    color_bits: u32,
    /// How many codes one table may emit.
    codes_per_table: usize,
}

impl Alphabet {
    pub fn new(colors: usize, clearing: Clearing) -> Self {
        let color_bits = colors.next_power_of_two().ilog2().max(2);
        let entries = match clearing {
            Clearing::WhenFull => TABLE_SIZE,
            Clearing::Late => MOST_COUNTED_ENTRIES,
        };
        // Each code counts as one entry, after the colors, the clear code and the end code.
        Self { color_bits, codes_per_table: entries - (1 << color_bits) - 2 }
    }

    fn clear_code(self) -> u16 {
        1 << self.color_bits
    }

    fn end_code(self) -> u16 {
        self.clear_code() + 1
    }

    fn first_free_code(self) -> usize {
        usize::from(self.clear_code()) + 2
    }

    /// Writes the code-size byte and `all_codes`, which start with a clear code, to `bytes`.
    fn pack(self, all_codes: &[u16], bytes: &mut Vec<u8>) {
        bytes.clear();
        bytes.resize(all_codes.len() * 3 / 2 + 16, 0);
        bytes[0] = self.color_bits as u8;
        let (mut at, mut pending, mut pending_bits) = (1, 0u64, 0);
        let mut put = |codes: &[u16], bits: u32| {
            let mut put_bits = |value: u64, count: u32| {
                (pending, pending_bits) = (pending | value << pending_bits, pending_bits + count);
                bytes[at..at + 8].copy_from_slice(&pending.to_le_bytes());
                at += pending_bits as usize / 8;
                (pending, pending_bits) = (pending >> (pending_bits & !7), pending_bits & 7);
            };
            let (fours, rest) = codes.as_chunks::<4>();
            for four in fours {
                let [a, b, c, d] = four.map(u64::from);
                put_bits(a | b << bits | (c | d << bits) << (2 * bits), 4 * bits);
            }
            rest.iter().for_each(|&code| put_bits(code.into(), bits));
        };
        let clear = self.clear_code();
        put(&all_codes[..1], self.color_bits + 1);
        for mut codes in all_codes[1..].split_inclusive(|&code| code == clear) {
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
