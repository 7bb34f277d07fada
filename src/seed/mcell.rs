//! MCell files: `#RULE`, `#BOARD` and `#WRAP` lines, and run-length cells in `#L` lines.

use super::parsed::{Format, ParsedPattern};
use super::rle_body::Body;
use super::text::{self, Line, excerpt};
use crate::error::Result;
use crate::geometry::Size;
use crate::rules::Rule;

/// Those whose rules are spelled as Golly's are.
const GAMES: [&str; 3] = ["Life", "Generations", "Larger than Life"];

pub fn read(text: &str, max_memory: u64) -> Result<ParsedPattern> {
    let (mut body, mut board, mut wraps) = (Body::new(max_memory), None, false);
    for line in text::lines(text) {
        match entry_of(line) {
            ("#BOARD", size) => {
                board = Some(
                    size.parse::<Size>()
                        .map_err(|_| line.error("#BOARD takes a size, such as 80x60"))?,
                )
            }
            ("#WRAP", value) => wraps = value == "1",
            ("#L", runs) => body.read(line, &as_rle(runs))?,
            (key, _) if key.is_empty() || key.starts_with('#') => {}
            _ => {
                return Err(
                    line.error("each line of an MCell file starts with '#', and cells with '#L'")
                );
            }
        }
    }
    let (mut rule, parsed, mut position) = (rule_of(text)?, body.finish()?, None);
    // The board is a bounded grid with the cells in its middle, as it is in Golly.
    if let Some(board) = board {
        let (_, rule) = rule.get_or_insert((1, Rule::LIFE.to_string()));
        if !rule.contains(':') {
            *rule +=
                &format!(":{}{},{}", if wraps { 'T' } else { 'P' }, board.width(), board.height());
            let start =
                |room: u32, cells: i64| (i64::from(room) + 1 - cells) / 2 - i64::from(room / 2);
            position = Some((
                start(board.width(), parsed.body.width),
                start(board.height(), parsed.body.height),
            ));
        }
    }
    Ok(ParsedPattern { rule, position, format: Format::MCell, ..parsed })
}

fn entry_of(line: Line<'_>) -> (&str, &str) {
    line.trimmed().split_once(' ').map_or((line.trimmed(), ""), |(key, value)| (key, value.trim()))
}

/// Golly writes its own rule too, which is more exact, and names a table for any other game.
fn rule_of(text: &str) -> Result<Option<(usize, String)>> {
    let find = |key: &str| {
        text::lines(text)
            .map(|line| (line, entry_of(line)))
            .find(|(_, entry)| entry.0 == key)
            .map(|(line, entry)| (line, entry.1))
    };
    let is_foreign =
        |&(_, game): &(Line, &str)| !GAMES.iter().any(|known| known.eq_ignore_ascii_case(game));
    if let (None, Some((line, game))) = (find("#GOLLY"), find("#GAME").filter(is_foreign)) {
        return Err(line.error(format!(
            "the MCell game {} is not supported, unless a #GOLLY line names its rule; only {} are",
            excerpt(game),
            GAMES.join(", ")
        )));
    }
    Ok(find("#GOLLY").or_else(|| find("#RULE")).map(|(line, rule)| (line.number, rule.into())))
}

/// The states past X have a to j before their letter, where RLE has p to y.
fn as_rle(runs: &str) -> String {
    let nexts = runs.chars().skip(1).chain(['.']);
    let in_rle = |(symbol, next): (char, char)| match symbol {
        'a'..='j' if next.is_ascii_uppercase() => char::from(symbol as u8 - b'a' + b'p'),
        _ => symbol,
    };
    runs.chars().zip(nexts).map(in_rle).collect()
}
