//! Writes a world as RLE, which Golly and lifereel can go on from.

use std::fmt::Write;

use super::Seed;
use super::parsed::listed;
use super::rle_body::symbol_of;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::life::{CellSet, Cells, Join, Topology, World};
use crate::rules::Family;

/// The format asks for no longer lines.
const LINE_LENGTH: usize = 70;
/// Golly reads RLE only this far from its origin.
const MOST_COORDINATE: i64 = 1_000_000_000;
/// The states of a History rule for marked places.
const MARKED_ALIVE: u8 = 3;
const MARKED_DEAD: u8 = 4;

impl Seed {
    /// Its rule as Golly spells it, with any bounded grid.
    pub(crate) fn rule_for_golly(&self) -> Result<String> {
        let rule = format!(
            "{}{}",
            self.rule,
            if self.marks_to_write().is_some() { "History" } else { "" }
        );
        let Some((board, topology)) = self.placement.grid else { return Ok(rule) };
        if matches!(self.rule.family, Family::Larger(_))
            && !matches!(topology, Topology::Joined { sides, ends } if sides == ends && matches!(sides, Join::Dead | Join::Wrap(0)))
        {
            return Err(Error::usage(
                "Golly runs Larger than Life only on a plane or a plain torus; use --edges dead or torus for RLE",
            ));
        }
        let suffix = topology.suffix(board.width, board.height).ok_or_else(|| {
            Error::usage(format!(
                "RLE cannot tell Golly of {} edges, so it would go on differently there; use \
                 --edges dead, torus or klein, or save the cells with --cell 1 -o x.png",
                topology.name()
            ))
        })?;
        Ok(format!("{rule}:{suffix}"))
    }

    fn marks_to_write(&self) -> Option<&Cells> {
        self.marked.as_deref().filter(|_| self.rule.binary().is_some())
    }

    /// `world` is a later generation of this seed.
    pub(crate) fn rle_of(&self, world: &World) -> Result<String> {
        let mut cells = listed(world, self.max_memory)?;
        for cell in self.marks_to_write().into_iter().flat_map(Cells::points) {
            cells.set_state(cell, if cells.contains(cell) { MARKED_ALIVE } else { MARKED_DEAD });
        }
        let bounds = cells.bounds().unwrap_or_default();
        // Golly has a bounded grid's middle at its origin.
        let (left, top) = match self.placement.grid {
            Some((board, _)) => (board.x + board.width / 2, board.y + board.height / 2),
            None => self.placement.origin,
        };
        let range = Rect::default().padded(MOST_COORDINATE);
        let place = match bounds.shifted(-left, -top) {
            place if range.contains(place) && bounds.width > 0 => place,
            _ if bounds.longer_side() <= MOST_COORDINATE => Rect { x: 0, y: 0, ..bounds },
            _ => {
                return Err(Error::limit(
                    "the world is over a billion cells wide, which Golly cannot read from RLE; use an earlier generation",
                ));
            }
        };
        let Rect { x, y, width, height } = place;
        // Under a rule that alternates, the cells mean something else at an odd generation.
        let turn = if self.rule.turn_of(world.generation()) == 1 { " Gen=1" } else { "" };
        let header = format!(
            "#CXRLE Pos={x},{y}{turn}\n#C Generation {}, written by lifereel\nx = {width}, y = {height}, rule = {}\n",
            world.generation(),
            self.rule_for_golly()?
        );
        let symbols = match self.rule.states() > 2 || self.marks_to_write().is_some() {
            true => (0..=u8::MAX).map(symbol_of).collect(),
            false => vec![String::from("b"), String::from("o")],
        };
        let mut body = Body { line_start: header.len(), text: header, run: (0, "") };
        let mut words: Vec<_> = cells.words().collect();
        words.sort_unstable_by_key(|&(x, y, _)| (y, x));
        let mut next = (bounds.x, bounds.y);
        for (left, y, mut bits) in words {
            if y > next.1 {
                body.add(y - next.1, "$");
                next = (bounds.x, y);
            }
            while bits != 0 {
                let x = left + i64::from(bits.trailing_zeros());
                body.add(x - next.0, &symbols[0]);
                body.add(
                    1,
                    &symbols[if cells.has_states() { cells.state_at((x, y)).into() } else { 1 }],
                );
                (next.0, bits) = (x + 1, bits & (bits - 1));
            }
        }
        body.add(1, "!");
        body.end_run();
        // A table goes along, so that the file needs no other.
        let table =
            if let Family::Table(file) = self.rule.family { file.text.as_str() } else { "" };
        Ok(body.text + "\n" + table)
    }
}

struct Body<'s> {
    text: String,
    line_start: usize,
    /// The run that may still go on.
    run: (i64, &'s str),
}

impl<'s> Body<'s> {
    fn add(&mut self, count: i64, symbol: &'s str) {
        if count > 0 && symbol != self.run.1 {
            self.end_run();
            self.run.1 = symbol;
        }
        self.run.0 += count;
    }

    fn end_run(&mut self) {
        let (count, start) = (std::mem::take(&mut self.run.0), self.text.len());
        if count > 1 {
            write!(self.text, "{count}").expect("a string takes any text");
        }
        self.text.extend((count > 0).then_some(self.run.1));
        if self.text.len() - self.line_start > LINE_LENGTH {
            self.text.insert(start, '\n');
            self.line_start = start + 1;
        }
    }
}
