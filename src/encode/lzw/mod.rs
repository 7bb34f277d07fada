//! GIF's LZW. One coder reads runs and one reads pixels; both make an ordinary stream.

mod by_pixels;
mod by_runs;
mod chains;
mod packer;
#[cfg(test)]
mod tests;

pub use by_pixels::PixelCoder;
pub use by_runs::RunCoder;

const TABLE_SIZE: usize = 4096;
const MAX_CODE_BITS: u32 = 12;
/// stb_image, which many games and viewers use, goes on counting entries in a full table and gives
/// up past this many.
const MOST_COUNTED_ENTRIES: usize = 8192;
/// So many parts of a picture take turns, to hide the wait for the table. More would not fit the
/// processor's registers.
const PARTS: usize = 4;
/// The codes of one color lie this far from those of the next. At a power of two, the short strings
/// of all colors would compete for the same few lines of the cache.
const COLOR_STRIDE: usize = TABLE_SIZE + 96;
/// The places of a table by color and code: enough for any `u8` and `u16`, so that no index needs a
/// check. Checks would cost a large GIF a tenth of its time, which is worth the few megabytes.
const PLACES: usize = (COLOR_STRIDE << u8::BITS) + (1 << u16::BITS);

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
    /// Each code counts as one entry, and a table is cleared when it has so many.
    last_entry: usize,
}

impl Alphabet {
    pub fn new(colors: usize, clearing: Clearing) -> Self {
        let color_bits = colors.next_power_of_two().ilog2().max(2);
        let last_entry = match clearing {
            Clearing::WhenFull => TABLE_SIZE,
            Clearing::Late => MOST_COUNTED_ENTRIES,
        };
        Self { color_bits, last_entry }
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
}

/// An array that is too large for the stack.
fn zeros<T: Clone, const N: usize>(zero: T) -> Box<[T; N]> {
    vec![zero; N].try_into().ok().expect("the length just given")
}
