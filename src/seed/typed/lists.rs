//! Cuts a text into rows: one a line, except within the brackets of a list that a program printed.

use std::mem::take;

use super::row::{Row, Separator, WORD, symbol_of};
use crate::error::Result;
use crate::seed::parsed::check_memory;
use crate::seed::text::{self, Line};

const OPENING: [char; 2] = ['[', '{'];
const CLOSING: [char; 2] = [']', '}'];
const MARKS: [char; 8] = ['[', '{', ']', '}', ',', ';', ' ', '\t'];
pub const SEVERAL_BOARDS: &str = "there seem to be several boards; keep only one";

pub fn rows(text: &str, max_memory: u64) -> Result<Vec<Row<'_>>> {
    let (mut rows, mut entries) = (Vec::new(), Vec::new());
    let (mut depth, mut start, mut is_over) = (0, None, false);
    for line in text::lines(text).map(without_comment) {
        check_memory((size_of_val(&rows[..]) + size_of_val(&entries[..])) as u64, max_memory)?;
        let Some(list) = (if depth > 0 { Some(line.text) } else { list_in(line) }) else {
            rows.push(Row::parse(line));
            continue;
        };
        is_over |= depth == 0 && start.is_some() && line.text.contains('=');
        start.get_or_insert(line);
        let continued = list.trim_end().strip_suffix(" ...");
        for piece in continued.unwrap_or(list).split_inclusive(MARKS) {
            let entry = piece.trim_end_matches(MARKS);
            if depth == 0 && entry.trim_start_matches(')').starts_with(['\'', '.']) {
                return Err(line.error("the matrix is transposed or changed; save the result"));
            } else if depth > 0 && !entry.is_empty() {
                entries.push(entry);
            }
            depth += i64::from(piece.ends_with(OPENING)) - i64::from(piece.ends_with(CLOSING));
            is_over |= piece.ends_with(CLOSING) && entries.is_empty();
            if is_over && !entries.is_empty() {
                return Err(line.error(SEVERAL_BOARDS));
            } else if piece.ends_with([';', ']', '}']) && !entries.is_empty() {
                rows.push(Row::of(line, take(&mut entries).into_iter(), Separator::List));
            }
        }
        // MATLAB's flat lists also end a row with the line.
        if depth == 1 && continued.is_none() && !entries.is_empty() {
            rows.push(Row::of(line, take(&mut entries).into_iter(), Separator::List));
        }
    }
    match start.filter(|_| depth != 0) {
        Some(start) => Err(start.error("the brackets that open here do not match; correct them")),
        None => Ok(rows),
    }
}

/// The text from where the brackets of a list open: `B0 = [`, `np.array([[` or just `[`.
fn list_in(line: Line<'_>) -> Option<&str> {
    let value = line.text.split_once('=').map_or(line.text, |(_, value)| value);
    let (before, list) = value.split_at(memchr::memchr2(b'[', b'{', value.as_bytes())?);
    let first = list.trim_start_matches(MARKS).split(MARKS).next()?;
    let is_call = before.trim().is_empty() || before.trim_end().ends_with('(');
    (is_call && !line.is_comment() && (first == "..." || symbol_of(first) != WORD)).then_some(list)
}

/// After cells, `#`, `%` and `//` start a comment if a blank and a word follow.
fn without_comment(line: Line<'_>) -> Line<'_> {
    let comment = memchr::memchr3_iter(b'#', b'%', b'/', line.text.as_bytes()).find(|&at| {
        let (before, rest) = line.text.split_at(at);
        let words = rest.trim_start_matches(['#', '%', '/']).strip_prefix(' ').unwrap_or("");
        let mut letters = words.bytes().filter(u8::is_ascii_lowercase);
        let has_word = letters.next().is_some_and(|first| letters.any(|c| c != first));
        before.ends_with([' ', '\t', ';']) && !before.trim().is_empty() && has_word
    });
    Line { text: &line.text[..comment.unwrap_or(line.text.len())], ..line }
}
