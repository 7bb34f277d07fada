//! Golly's macrocell format: a quadtree, one square a line, children first. It stays a tree.

use std::sync::Arc;

use super::parsed::{Format, ParsedPattern, StatesSeen, check_memory, is_odd};
use super::text::{self, Line, excerpt};
use crate::error::Result;
use crate::life::{Edges, Pattern, QuadtreeBuilder};

pub fn read(text: &str, max_memory: u64) -> Result<ParsedPattern> {
    let mut lines = text::lines(text).filter(|line| !line.trimmed().is_empty());
    // Its first square tells which of the two kinds of tree it holds.
    let has_states = lines
        .clone()
        .skip(1)
        .find(|line| !line.starts_with("#"))
        .is_some_and(|line| line.starts_with("1 "));
    let (mut builder, mut rule, mut states) =
        (QuadtreeBuilder::new(has_states), None, StatesSeen::default());
    let mut last = lines.next();
    for line in lines {
        match line.trimmed().as_bytes()[0] {
            b'#' if line.starts_with("#FRAMES") => {
                return Err(line.error("this is a timeline of several patterns; save one of them"));
            }
            b'#' => rule = rule.or(line.rule()),
            b'.' | b'*' | b'$' if !has_states => builder.add_8x8(read_8x8(line)?),
            _ => states.add(line.number, read_square(line, has_states, &mut builder)?),
        }
        check_memory(builder.bytes(), max_memory).map_err(|error| line.locate(error))?;
        last = Some(line);
    }
    if let Some(line) = last.filter(|_| !builder.is_one_tree()) {
        return Err(
            line.error("the last square does not hold all the others; the file may be cut short")
        );
    }
    let tree = builder.finish();
    let body = tree.read(|cells| cells.bounds()).unwrap_or_default();
    // Golly puts the root's center at (0, 1).
    let position = Some((body.x, body.y + 1));
    Ok(ParsedPattern {
        rule,
        is_odd: text::lines(text)
            .take_while(|line| line.text.starts_with(['[', '#']))
            .any(|line| line.text.strip_prefix("#G").is_some_and(is_odd)),
        position,
        states,
        format: Format::Named("macrocell"),
        ..ParsedPattern::new(Pattern::Tree(Arc::new(tree)), body, Edges::Infinite)
    })
}

fn read_8x8(line: Line) -> Result<[u8; 8]> {
    // Cells are random, so this does not branch on which of the three symbols it has.
    let (mut cells, mut at, mut in_row, mut is_valid) = (0_u64, 0_u32, 0, true);
    for symbol in line.trimmed().bytes() {
        let (is_alive, ends_row) = (symbol == b'*', symbol == b'$');
        is_valid &= ends_row | (is_alive | (symbol == b'.')) & (in_row < 8) & (at < 64);
        cells |= u64::from(is_alive) << (at % 64);
        (at, in_row) =
            std::hint::select_unpredictable(ends_row, (at - in_row + 8, 0), (at + 1, in_row + 1));
    }
    if !is_valid {
        return Err(line.error("a macrocell leaf is 8 by 8 cells, written with '.', '*' and '$'"));
    }
    Ok(cells.to_le_bytes())
}

/// Returns the highest state that the line names, if any.
fn read_square(line: Line, has_states: bool, builder: &mut QuadtreeBuilder) -> Result<u8> {
    let numbers: Option<Vec<u32>> =
        line.trimmed().split_whitespace().map(|number| number.parse().ok()).collect();
    let Some(&[level, nw, ne, sw, se]) = numbers.as_deref() else {
        return Err(line.error(format!(
            "{} is not a macrocell square: a level and four children",
            excerpt(line.trimmed())
        )));
    };
    match level {
        1 if has_states => {
            let highest = u8::try_from(nw.max(ne).max(sw).max(se))
                .map_err(|_| line.error("a state is from 0 to 255"))?;
            builder.add_2x2([nw, ne, sw, se].map(|state| state as u8));
            Ok(highest)
        }
        ..=3 if level == 0 || !has_states => {
            Err(line.error("no square of this file can have so low a level; it is damaged"))
        }
        ..=QuadtreeBuilder::MAX_LEVEL => builder
            .add_square(level, [nw, ne, sw, se].map(|number| number as usize))
            .map(|()| 0)
            .ok_or_else(|| {
                line.error(
                    "a child is not an earlier square of the level below; the file is damaged",
                )
            }),
        _ => {
            Err(line
                .error(format!("a square of level {level} is past the coordinate limit of 2^59")))
        }
    }
}
