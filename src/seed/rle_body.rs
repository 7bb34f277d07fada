//! The cells of an RLE file: runs such as `3o`, with `$` between rows and `!` at the end.

use std::str::Chars;

use super::parsed::{ParsedPattern, StatesSeen, check_memory};
use super::text::{Line, excerpt, is_blank};
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::life::{Cells, Edges, MAX_COORDINATE};

const MAX_CELLS_IN_RUNS: i64 = 1 << 30;
/// States are the letters from A to X, and then the same again after each letter from p on.
const LETTERS: u32 = 24;

#[derive(Default)]
pub struct Body {
    cells: Cells,
    /// `word` holds the `filled` cells from (x, y) that are not in `cells` yet.
    x: i64,
    y: i64,
    word: u64,
    filled: u64,
    /// The run count read so far; 0 for none.
    count: u64,
    width: i64,
    height: i64,
    cells_in_long_runs: i64,
    /// The line in hand.
    line: usize,
    states: StatesSeen,
    pub finished: bool,
    max_memory: u64,
}

impl Body {
    pub fn new(max_memory: u64) -> Self {
        Self { max_memory, ..Self::default() }
    }

    pub fn finish(mut self) -> Result<ParsedPattern> {
        self.end_row(0)?;
        let body = Rect::new(0, 0, self.width, self.height);
        Ok(ParsedPattern {
            states: self.states,
            ..ParsedPattern::of_cells(self.cells, body, Edges::Infinite)
        })
    }

    /// `text` is the part of `line` that holds cells.
    pub fn read(&mut self, line: Line, mut text: &str) -> Result<()> {
        loop {
            let mut rest = text[self.read_short_runs(text.as_bytes())..].chars();
            let Some(symbol) = rest.next().filter(|_| !self.finished) else { return Ok(()) };
            self.line = line.number;
            self.read_symbol(symbol, &mut rest).map_err(|error| line.locate(error))?;
            text = rest.as_str();
        }
    }

    /// Takes `b`, `o` and counts of one digit for as long as they fit into the current word, and returns
    /// how many. In a soup their order is random, so this looks each up and does not branch on it.
    fn read_short_runs(&mut self, text: &[u8]) -> usize {
        let Some(mut runs) = SHORT_RUNS.get(self.count as usize) else { return 0 };
        let (mut word, mut filled, mut count) = (self.word, self.filled, self.count as u8);
        let mut taken = 0;
        for &byte in text {
            let ShortRun { cells, length } = runs[usize::from(byte)];
            if filled + u64::from(length) > 63 {
                break;
            }
            word |= u64::from(cells) << filled;
            filled += u64::from(length);
            count = DIGITS[usize::from(byte)];
            runs = &SHORT_RUNS[usize::from(count)];
            taken += 1;
        }
        (self.word, self.filled, self.count) = (word, filled, count.into());
        taken
    }

    fn read_symbol(&mut self, symbol: char, symbols: &mut Chars) -> Result<()> {
        let rest = symbols.as_str();
        if let Some(digit) = symbol.to_digit(10) {
            self.count = self.count * 10 + u64::from(digit);
            if self.count == 0 && !rest.starts_with(|c: char| c.is_ascii_digit()) {
                return Err(Error::input(
                    "the count 0 makes no run; if it stands for a live cell, write the letter o",
                ));
            } else if self.count > MAX_COORDINATE as u64 {
                return Err(Error::input(
                    "a run count is too large: it is past the coordinate limit of 2^59",
                ));
            }
            return Ok(());
        }
        if is_blank(symbol) {
            return Ok(());
        }
        let length = std::mem::take(&mut self.count).max(1) as i64;
        let state = rest
            .chars()
            .next()
            .filter(|letter| ('p'..='y').contains(&symbol) && letter.is_ascii_uppercase());
        match (symbol, state) {
            (_, Some(letter)) => {
                symbols.next();
                let state = LETTERS * (symbol as u32 - 'o' as u32) + letter as u32 - '@' as u32;
                let state = u8::try_from(state).ok().filter(|_| letter <= 'X').ok_or_else(|| {
                    Error::input(format!("state {symbol}{letter} does not exist; they run from A to X, and from pA to yO"))
                })?;
                self.add_run(length, state)
            }
            ('b' | '.', _) => self.add_run(length, 0),
            ('o' | 'x' | 'y' | 'z', _) => self.add_run(length, 1),
            ('A'..='X', _) => self.add_run(length, symbol as u8 - b'@'),
            ('$', _) => self.end_row(length),
            ('!', _) => {
                self.finished = true;
                Ok(())
            }
            _ => Err(Error::input(format!(
                "unexpected {} in an RLE body, which has only counts, b, o, states, $ and a closing !",
                excerpt(&format!("{symbol}{rest}"))
            ))),
        }
    }

    fn add_run(&mut self, length: i64, state: u8) -> Result<()> {
        if self.filled as i64 + length > 63 {
            self.flush()?;
        }
        if state > 0 && length > 63 {
            self.cells_in_long_runs += length;
            if self.cells_in_long_runs > MAX_CELLS_IN_RUNS {
                return Err(Error::limit(
                    "the pattern is past the cell limit of 2^30 live cells; check its run counts",
                ));
            }
            check_memory(
                self.cells.bytes().max(Cells::bytes_for_row(length, state > 1)),
                self.max_memory,
            )?;
            self.cells.set_run(self.x, self.y, length);
        }
        if state > 1 {
            self.cells.set_states_of_run(self.x + self.filled as i64, self.y, length, state);
            self.states.add(self.line, state);
        }
        if length <= 63 {
            self.word |= (u64::from(state > 0) * ((1 << length) - 1)) << self.filled;
            self.filled += length as u64;
            return Ok(());
        }
        self.x += length;
        self.flush()
    }

    fn flush(&mut self) -> Result<()> {
        self.cells.set_word(self.x, self.y, std::mem::take(&mut self.word));
        self.x += std::mem::take(&mut self.filled) as i64;
        if self.x.max(self.y) > MAX_COORDINATE {
            return Err(Error::limit(
                "the run counts add up to more than the coordinate limit of 2^59",
            ));
        }
        check_memory(self.cells.bytes(), self.max_memory)
    }

    fn end_row(&mut self, rows: i64) -> Result<()> {
        self.flush()?;
        if self.x > 0 {
            (self.width, self.height) = (self.width.max(self.x), self.y + 1);
        }
        (self.x, self.y) = (0, self.y + rows);
        Ok(())
    }
}

/// How RLE writes a state under a rule of more than two.
pub fn symbol_of(state: u8) -> String {
    let Some(above_first) = state.checked_sub(1) else { return ".".into() };
    let (prefix, letter) = (above_first / LETTERS as u8, above_first % LETTERS as u8);
    (prefix > 0).then(|| b'o' + prefix).into_iter().chain([b'A' + letter]).map(char::from).collect()
}

#[derive(Clone, Copy)]
struct ShortRun {
    cells: u16,
    /// 0 for the first digit of a count, and too much for any word where the quick loop has to stop.
    length: u16,
}

/// By the count so far, and then by the next byte.
static SHORT_RUNS: [[ShortRun; 256]; 10] = {
    let mut runs = [[ShortRun { cells: 0, length: 64 }; 256]; 10];
    let mut count = 0;
    while count < 10 {
        let length = if count == 0 { 1 } else { count as u16 };
        runs[count][b'b' as usize] = ShortRun { cells: 0, length };
        runs[count][b'o' as usize] = ShortRun { cells: (1 << length) - 1, length };
        if count > 0 {
            runs[0][b'0' as usize + count].length = 0;
        }
        count += 1;
    }
    runs
};

/// The value of each byte that is a digit, and 0 for the others.
static DIGITS: [u8; 256] = {
    let (mut digits, mut digit) = ([0; 256], 0);
    while digit < 10 {
        digits[(b'0' + digit) as usize] = digit;
        digit += 1;
    }
    digits
};
