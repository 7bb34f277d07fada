//! LZW computed over runs instead of pixels.
//!
//! Each look-up has to wait for the one before. But a full table is kept for as long as every decoder
//! allows. Since it no longer changes, several parts of the picture can take turns in it, and a row that
//! repeats soon gives the same codes, which are then copied.

use super::chains::Chains;
use super::packer::Packer;
use super::{Alphabet, MOST_COUNTED_ENTRIES, PARTS, TABLE_SIZE, zeros};
use crate::encode::runs::{Run, Runs};

/// So many runs are spelled out at a time: few enough for the cache, and enough to cut into parts.
const QUEUED_RUNS: usize = 4096;
/// A cut between two parts costs about half a code, which a part of so many runs makes up for.
const LEAST_RUNS_PER_PART: usize = 48;
/// Each run of a part may end a string, and all parts together have at most a table's worth.
const MOST_CODES_PER_PART: usize = TABLE_SIZE / PARTS;
/// A row is read twice before its codes can be copied, and in order, which is half as fast as in parts.
const LEAST_REPEATS_TO_COPY: usize = 4;
/// About how many codes a full table saves on the rows that follow, beside a new one.
const WORTH_OF_FULL_TABLE: usize = 512;

pub struct RunCoder {
    alphabet: Alphabet,
    table: Chains,
    /// The code of the pixels that are read but not emitted, or the clear code if there are none.
    string: u16,
    /// The number of the next entry, counted on past the end of the table.
    entry: usize,
    /// The codes of this table, each at the entry that it makes.
    emitted: Box<[u16; MOST_COUNTED_ENTRIES]>,
    part_codes: Box<[[u16; MOST_CODES_PER_PART]; PARTS]>,
    /// How many came before this one.
    tables: usize,
    packer: Packer,
    queue: Vec<Run>,
}

impl RunCoder {
    pub fn new(alphabet: Alphabet) -> Self {
        Self {
            alphabet,
            table: Chains::new(alphabet),
            string: alphabet.clear_code(),
            entry: alphabet.first_free_code(),
            emitted: zeros(0),
            part_codes: Box::new([[0; _]; _]),
            tables: 0,
            packer: Packer::new(alphabet),
            queue: Vec::new(),
        }
    }

    /// Codes `runs` and writes the code-size byte and the packed codes to `bytes`.
    pub fn encode(&mut self, runs: &Runs, bytes: &mut Vec<u8>) {
        // A run that ends a row may go on in the next, so it waits.
        let (mut color, mut waiting, mut cycle) = (0, 0, Vec::new());
        for (row, repeat) in runs.rows() {
            let first = row[0];
            if first.color() != color && waiting > 0 {
                self.enqueue(color, std::mem::take(&mut waiting));
            }
            let [_, inner @ .., last] = row else {
                (color, waiting) = (first.color(), waiting + usize::from(first.length) * repeat);
                continue;
            };
            self.enqueue(first.color(), waiting + usize::from(first.length));
            self.queue.extend_from_slice(inner);
            if repeat > 1 {
                cycle.clear();
                match last.color() == first.color() {
                    true => cycle.push(Run::new(last.length + first.length, last.color())),
                    false => cycle.extend([*last, first]),
                }
                cycle.extend_from_slice(inner);
                self.repeat(&cycle, repeat - 1);
            }
            (color, waiting) = (last.color(), last.length.into());
            if self.queue.len() >= QUEUED_RUNS {
                self.read_queue();
            }
        }
        self.enqueue(color, waiting);
        self.read_queue();
        self.end_table();
        self.packer.finish(bytes);
    }

    #[inline(always)]
    fn enqueue(&mut self, color: u8, length: usize) {
        match u16::try_from(length) {
            Ok(length) => self.queue.push(Run::new(length, color)),
            Err(_) => {
                self.read_queue();
                self.read_long(color, length);
            }
        }
    }

    /// Reads the runs from one row's last to the next row's last, so many `times`.
    fn repeat(&mut self, cycle: &[Run], mut times: usize) {
        if times < LEAST_REPEATS_TO_COPY {
            return (0..times).for_each(|_| self.queue.extend_from_slice(cycle));
        }
        self.read_queue();
        while times > 0 {
            let (string, start, tables) = (self.string, self.entry, self.tables);
            self.read_in_order(cycle);
            times -= 1;
            // With a full table, the same string and the same runs give the same codes.
            if start >= TABLE_SIZE && (self.string, self.tables) == (string, tables) {
                let codes = start..self.entry;
                while times > 0 && codes.len() <= self.room() {
                    self.emitted.copy_within(codes.clone(), self.entry);
                    (self.entry, times) = (self.entry + codes.len(), times - 1);
                }
            }
        }
    }

    fn read_queue(&mut self) {
        let mut queue = std::mem::take(&mut self.queue);
        let mut runs = &queue[..];
        while !runs.is_empty() {
            let most = if self.is_full() { self.room() } else { TABLE_SIZE - self.entry };
            let count = runs.len().min(most.max(1));
            let in_parts = &runs[..count / PARTS * PARTS];
            if self.is_full()
                && count >= PARTS * LEAST_RUNS_PER_PART
                && self.read_in_parts(in_parts)
            {
                runs = &runs[in_parts.len()..];
            } else {
                self.read_in_order(&runs[..count]);
                runs = &runs[count..];
            }
        }
        queue.clear();
        self.queue = queue;
    }

    fn is_full(&self) -> bool {
        self.entry >= TABLE_SIZE
    }

    /// How many more codes this table may emit before its last.
    fn room(&self) -> usize {
        self.alphabet.last_entry - 1 - self.entry
    }

    fn read_in_order(&mut self, mut runs: &[Run]) {
        while !runs.is_empty() {
            let count = match self.is_full() {
                true => self.read_short::<false>(runs, self.room()),
                false => self.read_short::<true>(runs, self.room().min(TABLE_SIZE - self.entry)),
            };
            runs = &runs[count..];
            if let Some(run) = runs.split_off_first() {
                self.read_long(run.color(), run.length.into());
            }
        }
    }

    /// Reads the `most` runs, or up to the first that may end more than one string, and returns how many.
    #[inline(never)]
    fn read_short<const LEARNS: bool>(&mut self, runs: &[Run], most: usize) -> usize {
        let (table, emitted) = (&mut self.table, &mut *self.emitted);
        let (mut string, mut entry, mut count) = (self.string, self.entry, 0);
        for &run in &runs[..most.min(runs.len())] {
            if run.length > table.longest_run(run.color()) {
                break;
            }
            let step = table.read(string, run);
            emitted[entry % MOST_COUNTED_ENTRIES] = step.code;
            if LEARNS {
                table.learn(step, entry);
            }
            (string, entry, count) = (step.string, entry + usize::from(step.ends), count + 1);
        }
        (self.string, self.entry) = (string, entry);
        count
    }

    /// Reads a run that may take many codes, or more than one table.
    #[inline(never)]
    fn read_long(&mut self, color: u8, mut length: usize) {
        let longest = usize::from(self.table.longest_run(color));
        // A new table takes n pixels of one color in the square root of 2n codes.
        if self.is_full()
            && length > WORTH_OF_FULL_TABLE * longest
            && length / longest > WORTH_OF_FULL_TABLE + (2 * length).isqrt()
        {
            self.end_table();
        }
        loop {
            if self.room() == 0 {
                self.end_table();
            }
            let run = Run::new(length.try_into().unwrap_or(u16::MAX), color);
            let step = self.table.read(self.string, run);
            if !step.ends {
                self.string = step.string;
                return;
            }
            self.emitted[self.entry] = step.code;
            if !self.is_full() {
                self.table.learn(step, self.entry);
            }
            (self.string, self.entry) = (self.alphabet.clear_code(), self.entry + 1);
            length -= step.known;
        }
    }

    /// Reads equal parts of `runs` with a full table. It does nothing and returns false if long runs
    /// make too many codes.
    #[inline(never)]
    fn read_in_parts(&mut self, runs: &[Run]) -> bool {
        let (length, empty) = (runs.len() / PARTS, self.alphabet.clear_code());
        let parts: [&[Run]; PARTS] = std::array::from_fn(|part| &runs[part * length..][..length]);
        let (mut strings, mut counts) = ([empty; PARTS], [0; PARTS]);
        strings[0] = self.string;
        let (table, part_codes) = (&self.table, &mut *self.part_codes);
        #[allow(clippy::needless_range_loop, reason = "it reads every part at this place")]
        for at in 0..length {
            for part in 0..PARTS {
                let mut run = parts[part][at];
                let longest = table.longest_run(run.color());
                loop {
                    let step = table.read(strings[part], run);
                    part_codes[part][counts[part] % MOST_CODES_PER_PART] = step.code;
                    counts[part] += usize::from(step.ends);
                    if run.length <= longest || !step.ends {
                        strings[part] = step.string;
                        break;
                    }
                    (strings[part], run.length) = (empty, run.length - step.known as u16);
                }
            }
        }
        let total = counts.iter().sum::<usize>() + PARTS - 1;
        if total > self.room() || counts.iter().any(|&count| count >= MOST_CODES_PER_PART) {
            return false;
        }
        for part in 0..PARTS {
            let count = counts[part];
            self.emitted[self.entry..][..count].copy_from_slice(&self.part_codes[part][..count]);
            (self.string, self.entry) = (strings[part], self.entry + count);
            if part + 1 < PARTS {
                self.end_string();
            }
        }
        true
    }

    fn end_string(&mut self) {
        let empty = self.alphabet.clear_code();
        if self.string != empty {
            self.emitted[self.entry] = std::mem::replace(&mut self.string, empty);
            self.entry += 1;
        }
    }

    /// Emits all codes of this table, and starts a new one.
    #[cold]
    fn end_table(&mut self) {
        self.table.renew(self.entry);
        self.end_string();
        let first = self.alphabet.first_free_code();
        self.packer.add_table(&self.emitted[first..self.entry]);
        (self.entry, self.tables) = (first, self.tables + 1);
    }
}
