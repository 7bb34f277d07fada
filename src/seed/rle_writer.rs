//! Writes a world as RLE, which Golly and lifereel can go on from.

use std::fmt::Write;

use super::Seed;
use super::parsed::check_memory;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::life::{CellSet, Cells, World};

/// The format asks for no longer lines.
const LINE_LENGTH: usize = 70;
/// Golly reads RLE only this far from its origin.
const MOST_COORDINATE: i64 = 1_000_000_000;

impl Seed {
    /// Its rule as Golly spells it, with any bounded grid.
    pub(crate) fn rule_for_golly(&self) -> Result<String> {
        let Some((board, topology)) = self.placement.grid else {
            return Ok(self.rule.to_string());
        };
        let suffix = topology.suffix(board.width, board.height).ok_or_else(|| {
            Error::usage(format!(
                "RLE cannot tell Golly of {} edges, so it would go on differently there; use \
                 --edges dead, torus or klein, or save the cells with --cell 1 -o x.png",
                topology.name()
            ))
        })?;
        Ok(format!("{}:{suffix}", self.rule))
    }

    /// `world` is a later generation of this seed.
    pub(crate) fn rle_of(&self, world: &World) -> Result<String> {
        check_memory(Cells::bytes_for_blocks(world.block_count()), self.max_memory)?;
        let bounds = world.bounds().unwrap_or_default();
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
        let mut body = Body { line_start: header.len(), text: header, run: (0, 'b') };
        let mut words: Vec<_> = Cells::of(world).words().collect();
        words.sort_unstable_by_key(|&(x, y, _)| (y, x));
        let mut next = (bounds.x, bounds.y);
        for (left, y, mut bits) in words {
            if y > next.1 {
                body.add(y - next.1, '$');
                next = (bounds.x, y);
            }
            while bits != 0 {
                let (start, length) =
                    (bits.trailing_zeros(), (bits >> bits.trailing_zeros()).trailing_ones());
                body.add(left + i64::from(start) - next.0, 'b');
                body.add(length.into(), 'o');
                next.0 = left + i64::from(start + length);
                bits &= u64::MAX.checked_shl(start + length).unwrap_or(0);
            }
        }
        body.add(1, '!');
        body.end_run();
        Ok(body.text + "\n")
    }
}

struct Body {
    text: String,
    line_start: usize,
    /// The run that may still go on.
    run: (i64, char),
}

impl Body {
    fn add(&mut self, count: i64, symbol: char) {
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
