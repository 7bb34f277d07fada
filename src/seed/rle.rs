//! Run-length encoded patterns: `x = 3, y = 3, rule = B3/S23`, then `bo$2bo$3o!`.

use super::sketch::{Sketch, check_memory};
use super::text::{self, Line, coordinates, excerpt, is_blank};
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::life::{Cells, Edges, MAX_COORDINATE};

const MAX_CELLS_IN_RUNS: i64 = 1 << 30;

struct Header<'t> {
    size: (i64, i64),
    /// What follows the size: the rule and, if line breaks were lost in a paste, the body.
    rest: &'t str,
}

impl<'t> Header<'t> {
    fn parse(line: Line<'t>) -> Option<Self> {
        let number = |text: &'t str| {
            let (digits, rest) =
                text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
            (!digits.is_empty())
                .then(|| (digits.parse().unwrap_or(MAX_COORDINATE).min(MAX_COORDINATE), rest))
        };
        let (width, rest) = number(value_of("x", line.trimmed())?)?;
        let (height, rest) = number(value_of("y", rest)?)?;
        Some(Self { size: (width, height), rest })
    }

    /// The rule, and any of the body.
    fn split_rest(&self) -> (Option<&'t str>, &'t str) {
        match value_of("rule", self.rest) {
            Some(rest) if rest.contains(['$', '!']) => {
                let (rule, body) = rest.split_once(is_blank).unwrap_or((rest, ""));
                (Some(rule), body)
            }
            Some(rule) => (Some(rule.trim_end_matches([',', ';'])), ""),
            None => (None, self.rest.trim_start_matches(',')),
        }
    }
}

/// What follows `key =`.
fn value_of<'t>(key: &str, text: &'t str) -> Option<&'t str> {
    let (start, rest) =
        text.trim_start_matches(|c| c == ',' || is_blank(c)).split_at_checked(key.len())?;
    let value = rest.trim_start_matches(is_blank).strip_prefix('=')?;
    start.eq_ignore_ascii_case(key).then(|| value.trim_start_matches(is_blank))
}

pub fn is_header(line: Line) -> bool {
    Header::parse(line).is_some()
}

/// Whether `opening` starts a body that has no header. `oo` alone could as well be a plaintext row.
pub fn is_body<'t>(opening: Line, mut lines: impl Iterator<Item = Line<'t>>) -> bool {
    let runs = opening.trimmed().split('!').next().unwrap_or("");
    runs.chars().all(|c| c.is_ascii_digit() || "bo$".contains(c) || is_blank(c))
        && runs.contains(['b', 'o', '$'])
        && lines.any(|line| line.text.contains(|c: char| c.is_ascii_digit() || "b$!".contains(c)))
}

/// `start` is the header, or else the first line of the body. Only comments count above it.
pub fn read(text: &str, start: Line, max_memory: u64) -> Result<Sketch> {
    let header = Header::parse(start);
    let (header_rule, first_runs) = header.as_ref().map_or((None, start.text), Header::split_rest);
    let mut rule = header_rule.map(|rule| (start.number, rule.to_string()));
    let mut position = None;
    let mut body = Body { max_memory, ..Body::default() };
    for line in text::lines(text) {
        if line.number < start.number || line.text.trim_start_matches(is_blank).starts_with('#') {
            rule = rule.or(line.rule());
            position = position.or(extended_position(line));
            continue;
        }
        if line.number == start.number {
            body.history =
                rule.as_ref().is_some_and(|(_, rule)| rule.to_lowercase().contains("history"));
        }
        let runs = if line.number == start.number { first_runs } else { line.text };
        if let Err(error) = body.read(runs) {
            // A foreign rule explains a foreign state better than the state does.
            let foreign = Sketch {
                rule,
                ..Sketch::of_cells(Cells::default(), Rect::default(), Edges::Infinite)
            };
            return Err(foreign.rule_and_grid(None).err().unwrap_or(line.locate(error)));
        }
        if body.finished {
            break;
        }
    }
    body.end_row(0)?;
    let claimed = header.map(|header| header.size);
    let mut sketch =
        Sketch::of_cells(body.cells, Rect::new(0, 0, body.width, body.height), Edges::Infinite);
    if !body.finished {
        if body.height == 0 {
            return Err(start.error("no cells follow the header; the file may be cut short"));
        }
        sketch.warnings.push("the pattern does not end with '!'; the file may be cut short".into());
    }
    Ok(Sketch { claimed: Some(claimed.unwrap_or_default()), position, rule, ..sketch })
}

/// The `Pos=x,y` of a `#CXRLE` line.
fn extended_position(line: Line) -> Option<(i64, i64)> {
    let mut fields = line.trimmed().strip_prefix("#CXRLE")?.split_whitespace();
    coordinates(fields.find_map(|field| field.strip_prefix("Pos="))?)
}

#[derive(Default)]
struct Body {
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
    finished: bool,
    max_memory: u64,
}

impl Body {
    fn read(&mut self, mut text: &str) -> Result<()> {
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
            if (filled + length) | count | stop > 63 {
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
            if self.count > MAX_COORDINATE as u64 {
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
