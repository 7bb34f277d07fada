//! An LZW table in which a run of one color is a single look-up.
//!
//! For each code and color it keeps a chain: the codes reached by appending that color once, twice
//! and so on. Whether a chain is long enough for a run is a toss-up, so nothing here branches on it.

use std::hint::select_unpredictable;

use super::{Alphabet, COLOR_STRIDE, PLACES, TABLE_SIZE, zeros};
use crate::encode::runs::Run;

/// Most chains stay shorter than this; a longer one moves to a place of twice the size.
const FIRST_CAPACITY: usize = 16;
/// No chain takes more than the first capacity for each of its codes.
const LINKS: usize = TABLE_SIZE * FIRST_CAPACITY;

pub struct Chains {
    /// The clear code, which stands for the empty string.
    empty: usize,
    /// By color, then by code: the place in `links` before the chain's first code, and its length.
    chains: Box<[[u16; 2]; PLACES]>,
    links: Box<[u16; LINKS]>,
    used_links: usize,
    /// For each code, the chain that holds it, which has to be emptied for a new table.
    owners: Box<[u32; TABLE_SIZE]>,
}

/// What comes of reading a run after a string.
#[derive(Clone, Copy)]
pub struct Step {
    /// Whether the string ends before the run does.
    pub ends: bool,
    /// If so, its code.
    pub code: u16,
    /// The string that ends with the run.
    pub string: u16,
    /// The length of the chain, which is how many pixels of the run such a string takes.
    pub known: usize,
    start: usize,
    place: usize,
}

impl Chains {
    pub fn new(alphabet: Alphabet) -> Self {
        let empty = alphabet.clear_code().into();
        let (chains, links, owners) = (zeros([0; 2]), zeros(0), zeros(0));
        let mut table = Self { empty, chains, links, used_links: 0, owners };
        table.renew(0);
        table
    }

    /// Forgets the entries before `next_entry`, and learns the plain colors.
    pub fn renew(&mut self, next_entry: usize) {
        for &place in &self.owners[..next_entry.min(TABLE_SIZE)] {
            self.chains[place as usize] = [0; 2];
        }
        self.used_links = 0;
        for color in 0..self.empty {
            self.learn(self.read(self.empty as u16, Run::new(1, color as u8)), color);
        }
    }

    /// The most pixels of one color that a code stands for.
    #[inline(always)]
    pub fn longest_run(&self, color: u8) -> u16 {
        self.chains[place_of(self.empty as u16, color)][1]
    }

    /// `string` must end in another color. The new string is right only if what the old one leaves of
    /// the run is at most the [longest](Self::longest_run).
    #[inline(always)]
    pub fn read(&self, string: u16, run: Run) -> Step {
        let (color, length) = (run.color(), usize::from(run.length));
        let place = place_of(string, color);
        let chain = &self.chains[place];
        let (start, known) = (usize::from(chain[0]), usize::from(chain[1]));
        let fresh_start = usize::from(self.chains[place_of(self.empty as u16, color)][0]);
        let ends = length > known;
        let last =
            select_unpredictable(ends, (fresh_start + length).wrapping_sub(known), start + length);
        let longest = self.links[(start + known) % LINKS];
        let code = select_unpredictable(known == 0, u32::from(string), longest.into()) as u16;
        Step { ends, code, string: self.links[last % LINKS], known, start, place }
    }

    /// If the string of `step` ends, makes `code` stand for it and one more pixel.
    #[inline(always)]
    pub fn learn(&mut self, Step { ends, place, start, known, .. }: Step, code: usize) {
        let mut start = select_unpredictable(known == 0, self.used_links, start);
        self.used_links += usize::from(known == 0) * FIRST_CAPACITY;
        // These count only once the chain has grown, and the table with it.
        self.links[(start + known + 1) % LINKS] = code as u16;
        self.owners[code % TABLE_SIZE] = place as u32;
        let grown = known + usize::from(ends);
        if known ^ grown >= FIRST_CAPACITY {
            start = self.make_room(start, grown);
        }
        self.chains[place] = [start as u16, grown as u16];
    }

    /// Moves a chain that is full to a place of twice the size, and returns where it starts.
    #[inline(always)]
    fn make_room(&mut self, start: usize, length: usize) -> usize {
        if !length.is_power_of_two() {
            return start;
        }
        let new_start = self.used_links;
        // A call of `copy_within` would cost the coder's loop its registers.
        for link in 1..length + 1 {
            self.links[(new_start + link) % LINKS] = self.links[(start + link) % LINKS];
        }
        self.used_links += 2 * length;
        new_start
    }
}

#[inline(always)]
fn place_of(string: u16, color: u8) -> usize {
    usize::from(color) * COLOR_STRIDE + usize::from(string)
}
