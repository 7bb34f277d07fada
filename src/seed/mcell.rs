//! Two-state MCell files: `#RULE`, `#BOARD` and `#WRAP` lines, and run-length cells in `#L` lines.

use super::parsed::{Format, ParsedPattern};
use super::rle_body::Body;
use super::text::{self, excerpt};
use crate::error::Result;
use crate::geometry::Size;
use crate::rules::Rule;

pub fn read(text: &str, max_memory: u64) -> Result<ParsedPattern> {
    let (mut body, mut rule, mut board, mut wraps) =
        (Body::new(max_memory, false), None, None, false);
    for line in text::lines(text) {
        let (key, value) = line.trimmed().split_once(' ').unwrap_or((line.trimmed(), ""));
        match (key, value.trim()) {
            ("#GAME", game) if !game.eq_ignore_ascii_case("Life") => {
                return Err(line.error(format!(
                    "the MCell game {} is not supported; only 'Life' is",
                    excerpt(game)
                )));
            }
            // Golly writes its own rule too, which is more exact.
            ("#RULE" | "#GOLLY", value) => rule = Some((line.number, value.to_string())),
            ("#BOARD", size) => {
                board = Some(
                    size.parse::<Size>()
                        .map_err(|_| line.error("#BOARD takes a size, such as 80x60"))?,
                )
            }
            ("#WRAP", value) => wraps = value == "1",
            ("#L", runs) => body.read(runs).map_err(|error| line.locate(error))?,
            _ if key.is_empty() || key.starts_with('#') => {}
            _ => {
                return Err(
                    line.error("each line of an MCell file starts with '#', and cells with '#L'")
                );
            }
        }
    }
    // The board is a bounded grid with the cells in its middle, as it is in Golly.
    if let Some(board) = board {
        let (_, rule) = rule.get_or_insert((1, Rule::LIFE.to_string()));
        if !rule.contains(':') {
            *rule +=
                &format!(":{}{},{}", if wraps { 'T' } else { 'P' }, board.width(), board.height());
        }
    }
    Ok(ParsedPattern { rule, format: Format::Named("MCell"), ..body.finish()? })
}
