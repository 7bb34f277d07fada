//! Files that hold no pattern, or more than can be read, and what to do about each.

use super::text::{self, excerpt};
use crate::error::{Error, Result};

pub fn refuse(bytes: &[u8], text: &str) -> Result<()> {
    let start = text.trim_start();
    let way_out = if bytes.starts_with(b"PK\x03\x04") {
        "a zip archive or a workbook; unpack it, or save the sheet as CSV".into()
    } else if bytes.starts_with(b"\x93NUMPY") {
        "a NumPy .npy file; convert it in Python with: numpy.savetxt('board.csv', \
         numpy.load('board.npy'), '%d', ',')"
            .into()
    } else if start.starts_with('<') {
        "a web page (HTML), not a pattern; download the raw file".into()
    } else if let Some(filter) = jq_filter(start) {
        format!("a JSON object; take its board out with: jq -c '{filter}' board.json > board.txt")
    } else {
        return refuse_lost_cells(text);
    };
    Err(Error::input(format!("unrecognised format: this is {way_out}")))
}

/// If `text` is a JSON object, or a list of them, the filter that finds its board.
fn jq_filter(text: &str) -> Option<&'static str> {
    let is_object =
        |text: &str| text.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
    match text.strip_prefix('[') {
        Some(list) => is_object(list.trim_start()).then_some("map([.x, .y])"),
        None => is_object(text).then_some("first(.. | arrays | select(.[0] | type == \"array\"))"),
    }
}

/// Xlife and LifeViewer can add cells with commands that look like comments.
fn refuse_lost_cells(text: &str) -> Result<()> {
    let line_at = |at: usize| format!("line {}", text::lines(&text[..=at]).count());
    for at in memchr::memmem::find_iter(text.as_bytes(), "#I ") {
        let words = text[at..].lines().next().unwrap_or("").split_whitespace();
        // A name and numbers follow the command; more words make it a comment.
        let is_command = words.skip(2).all(|word| word.parse::<i64>().is_ok());
        if is_command && (at == 0 || text[..at].ends_with(['\n', '\r'])) {
            let why = "Xlife's #I includes another pattern, whose cells would be lost; save the whole \
                       pattern from Xlife as RLE";
            return Err(Error::input(why).at(line_at(at)));
        }
    }
    for at in memchr::memmem::find_iter(text.as_bytes(), "PASTE") {
        let is_in_script = text[..at].rfind("[[") > text[..at].rfind("]]");
        if is_in_script && text[at..].split_whitespace().next() == Some("PASTE") {
            let why = "LifeViewer's [[ PASTE ]] adds cells that would be lost; copy the whole pattern \
                       from LifeViewer, or remove the command";
            return Err(Error::input(why).at(line_at(at)));
        }
    }
    Ok(())
}

pub fn no_format_fits(text: &str) -> Error {
    let mut content =
        text::lines(text).filter(|line| !line.trimmed().is_empty() && !line.is_comment());
    let Some(line) = content.next() else {
        return Error::input(
            "there are only comments and no cells; check that it is the right file",
        );
    };
    line.error(format!(
        "unrecognised format: {} does not start RLE, a board of two symbols, coordinates, an apgcode, \
         macrocell, MCell or a picture (text must be UTF-8, or UTF-16 with a byte-order mark)",
        excerpt(line.trimmed())
    ))
}
