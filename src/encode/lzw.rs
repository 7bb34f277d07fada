//! GIF's LZW, computed over runs instead of pixels. The stream is an ordinary one.
//!
//! For each code and color the table keeps a chain: the codes reached by appending that color once,
//! twice and so on. A run then costs one look-up, and one more for each code that it emits.
//!
//! A full table is kept for as long as it serves. While it is, the coder's whole state is one code,
//! so a repeated row that reaches the state it had at the same run before just copies what
//! followed.

use super::runs::{Run, Runs};

const TABLE_SIZE: usize = 4096;
const MAX_CODE_BITS: u32 = 12;
/// A chain is its place in `links`, shifted left by this, and its length.
const LENGTH_BITS: u32 = 13;
const FIRST_CAPACITY: usize = 8;
/// A full table is judged after this many codes.
const TRIAL_CODES: usize = 1024;

/// The choices that the format leaves to a coder.
#[derive(Clone, Copy)]
pub struct Tactic {
    /// A full table is dropped once it takes this many times the codes for each run that building
    /// it took.
    pub tolerance: f32,
    /// So many tables are dropped as soon as they are full, however well they do.
    pub early_renewals: usize,
    /// An entry to do without. The strings then split differently, for better or for worse.
    pub unused_code: usize,
}

impl Tactic {
    pub const USUAL: Self = Self { tolerance: 1.25, early_renewals: 0, unused_code: 0 };
}

/// How far the coder had come.
#[derive(Clone, Copy, Default)]
struct Mark {
    codes: usize,
    runs: usize,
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
    unused_code: usize,
    codes: Vec<u16>,
    /// For each run of the reference row: the state after it, and how many codes there were then.
    reference: Vec<(u16, u32)>,
}

impl Lzw {
    pub fn new(colors: usize) -> Self {
        let color_bits = colors.next_power_of_two().ilog2().max(2);
        let chains = vec![0; TABLE_SIZE << color_bits];
        Self {
            color_bits,
            chains,
            links: Vec::new(),
            touched: Vec::new(),
            next_code: 0,
            unused_code: 0,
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
            if !self.is_full() {
                if self.next_code != self.unused_code {
                    self.append(chain, self.next_code as u16);
                }
                self.next_code += 1;
            }
            (state, length) = (self.clear_code(), length - known);
        }
    }

    /// Reads the inner runs of a row whose table is full. `is_repeat` says that `reference` is this
    /// row's.
    fn feed_frozen(&mut self, mut state: u16, runs: &[Run], is_repeat: bool) -> u16 {
        if !is_repeat {
            self.reference.clear();
            for run in runs {
                state = self.feed(state, run.color, run.length.into());
                self.reference.push((state, self.codes.len() as u32));
            }
            return state;
        }
        for (index, run) in runs.iter().enumerate() {
            state = self.feed(state, run.color, run.length.into());
            let (same_state, from) = self.reference[index];
            if state == same_state {
                let (last_state, to) = self.reference[runs.len() - 1];
                self.codes.extend_from_within(from as usize..to as usize);
                return last_state;
            }
        }
        state
    }

    /// Codes `runs` and writes the code-size byte and the packed codes to `bytes`.
    pub fn encode(&mut self, runs: &Runs, tactic: Tactic, bytes: &mut Vec<u8>) {
        self.codes.clear();
        self.unused_code = tactic.unused_code;
        let mut state = self.renew();
        let mut judge =
            Judge { tactic, runs: 0, renewals: 0, since: Mark::default(), building_cost: None };
        // A run that ends a row may go on in the next, so it waits.
        let (mut color, mut waiting) = (0, 0);
        for (row, repeat) in runs.rows() {
            let mut is_repeat = false;
            let (passes, copies) = if row.len() == 1 { (1, repeat) } else { (repeat, 1) };
            for _ in 0..passes {
                if row[0].color != color && waiting > 0 {
                    state = self.feed_long(state, color, std::mem::take(&mut waiting), &mut judge);
                }
                (color, waiting) = (row[0].color, waiting + usize::from(row[0].length) * copies);
                let [_, inner @ .., last] = row else { continue };
                let renewals = judge.renewals;
                state = self.feed_long(state, color, waiting, &mut judge);
                if self.is_full() {
                    state = self.feed_frozen(state, inner, is_repeat && renewals == judge.renewals);
                    is_repeat = true;
                } else {
                    state = inner
                        .iter()
                        .fold(state, |state, run| self.feed(state, run.color, run.length.into()));
                    is_repeat = false;
                }
                judge.runs += row.len() - 1;
                (color, waiting) = (last.color, last.length.into());
            }
        }
        state = self.feed_long(state, color, waiting, &mut judge);
        self.codes.extend([state, self.clear_code() + 1]);
        self.pack(bytes);
    }

    /// Reads a run that may span many rows, with a new table first if that is due.
    fn feed_long(&mut self, mut state: u16, color: u8, length: usize, judge: &mut Judge) -> u16 {
        if self.is_full() {
            let (_, longest) = unpack(
                self.chains[usize::from(color) * TABLE_SIZE + usize::from(self.clear_code())],
            );
            // A new table takes n pixels of one color in the square root of 2n codes.
            let too_long = length / longest > TRIAL_CODES / 2 + (2 * length).isqrt();
            if judge.wants_renewal(self.codes.len(), too_long) {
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

/// Compares a full table's codes a run with what it took to build it.
struct Judge {
    tactic: Tactic,
    runs: usize,
    renewals: usize,
    /// Where the table, and then its latest trial, began.
    since: Mark,
    building_cost: Option<f32>,
}

impl Judge {
    fn wants_renewal(&mut self, codes: usize, run_too_long: bool) -> bool {
        let spent = codes - self.since.codes;
        if !run_too_long && spent < TRIAL_CODES {
            return false;
        }
        let cost = spent as f32 / (self.runs - self.since.runs + 1) as f32;
        self.since = Mark { codes, runs: self.runs };
        let is_due = run_too_long || self.renewals < self.tactic.early_renewals;
        let renew =
            is_due || cost > *self.building_cost.get_or_insert(cost) * self.tactic.tolerance;
        if renew {
            (self.building_cost, self.renewals) = (None, self.renewals + 1);
        }
        renew
    }
}
