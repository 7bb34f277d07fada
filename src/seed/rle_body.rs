//! The cells of an RLE file: runs such as `3o`, with `$` between rows and `!` at the end.

use super::parsed::{ParsedPattern, check_memory};
use super::text::{excerpt, is_blank};
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::life::{Cells, Edges, MAX_COORDINATE};

const MAX_CELLS_IN_RUNS: i64 = 1 << 30;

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
    history: bool,
    pub finished: bool,
    max_memory: u64,
}

impl Body {
    /// With `history`, the states of LifeHistory are read: odd ones are alive.
    pub fn new(max_memory: u64, history: bool) -> Self {
        Self { max_memory, history, ..Self::default() }
    }

    pub fn finish(mut self) -> Result<ParsedPattern> {
        self.end_row(0)?;
        Ok(ParsedPattern::of_cells(
            self.cells,
            Rect::new(0, 0, self.width, self.height),
            Edges::Infinite,
        ))
    }

    pub fn read(&mut self, mut text: &str) -> Result<()> {
        loop {
            let mut rest = text[self.read_short_runs(text.as_bytes())..].chars();
            let Some(symbol) = rest.next().filter(|_| !self.finished) else { return Ok(()) };
            self.read_symbol(symbol, rest.as_str())?;
            text = rest.as_str();
        }
    }

    /// Takes digits, `b` and `o` for as long as they fit into the current word, and returns how
    /// many. In a soup their order is random, so this avoids branching on which of the three it
    /// has.
    fn read_short_runs(&mut self, text: &[u8]) -> usize {
        let (mut word, mut filled, mut count) = (self.word, self.filled, self.count);
        let mut taken = 0;
        for &byte in text {
            let Class { digit_mask, value, stop } = CLASSES[usize::from(byte)];
            let length = count.max(1) & !digit_mask;
            let starts_with_zero = (byte == b'0') & (count == 0);
            if ((filled + length) | count | stop > 63) | starts_with_zero {
                break;
            }
            word |= ((value << length) - value) << filled;
            filled += length;
            count = (count * 10 + value) & digit_mask;
            taken += 1;
        }
        (self.word, self.filled, self.count) = (word, filled, count);
        taken
    }

    fn read_symbol(&mut self, symbol: char, rest: &str) -> Result<()> {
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
            (_, Some(letter)) => Err(foreign_state(&format!("{symbol}{letter}"))),
            ('b' | '.', _) => self.add_run(length, false),
            ('o' | 'A' | 'x' | 'y' | 'z', _) => self.add_run(length, true),
            ('B'..='E', _) if self.history => self.add_run(length, matches!(symbol, 'C' | 'E')),
            ('F', _) if self.history => Err(Error::input(
                "state F (LifeHistory's state 6) kills its neighbors, which Life cannot do; \
                 remove those cells",
            )),
            ('B'..='X', _) => Err(foreign_state(&symbol.to_string())),
            ('$', _) => self.end_row(length),
            ('!', _) => {
                self.finished = true;
                Ok(())
            }
            _ => Err(Error::input(format!(
                "unexpected {} in an RLE body, which has only counts, b, o, $ and a closing !",
                excerpt(&format!("{symbol}{rest}"))
            ))),
        }
    }

    fn add_run(&mut self, length: i64, alive: bool) -> Result<()> {
        if self.filled as i64 + length > 63 {
            self.flush()?;
        }
        if length <= 63 {
            self.word |= (u64::from(alive) * ((1 << length) - 1)) << self.filled;
            self.filled += length as u64;
            return Ok(());
        }
        if alive {
            self.cells_in_long_runs += length;
            if self.cells_in_long_runs > MAX_CELLS_IN_RUNS {
                return Err(Error::limit(
                    "the pattern is past the cell limit of 2^30 live cells; check its run counts",
                ));
            }
            check_memory(self.cells.bytes().max(Cells::bytes_for_row(length)), self.max_memory)?;
            self.cells.set_run(self.x, self.y, length);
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

fn foreign_state(state: &str) -> Error {
    Error::input(format!(
        "state {state} belongs to a multi-state rule; a Life-like pattern has only b (dead) and \
         o (alive)"
    ))
}

#[derive(Clone, Copy)]
struct Class {
    /// All ones for a digit.
    digit_mask: u64,
    /// A digit's value, or a cell's state.
    value: u64,
    /// 0 for a digit, `b` or `o`; otherwise large enough to end the quick loop.
    stop: u64,
}

static CLASSES: [Class; 256] = {
    let mut classes = [Class { digit_mask: 0, value: 0, stop: 64 }; 256];
    let mut digit = 0;
    while digit < 10 {
        classes[b'0' as usize + digit] =
            Class { digit_mask: u64::MAX, value: digit as u64, stop: 0 };
        digit += 1;
    }
    classes[b'b' as usize] = Class { digit_mask: 0, value: 0, stop: 0 };
    classes[b'o' as usize] = Class { digit_mask: 0, value: 1, stop: 0 };
    classes
};
