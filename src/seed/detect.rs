//! Unpacks a file and tells its format from its content.

use std::io::Read;

use flate2::read::MultiGzDecoder;

use super::options::SeedOptions;
use super::sketch::Sketch;
use super::text::{self, Line};
use super::{life106, macrocell, matrix, picture, plaintext, rle};
use crate::error::{Error, Result};

const MAX_BYTES: u64 = 256 << 20;

/// How far down a title or a forum post may push the start of the pattern.
const LINES_TO_SEARCH: usize = 100;

pub fn check_length(bytes: u64) -> Result<()> {
    if bytes <= MAX_BYTES {
        return Ok(());
    }
    Err(Error::limit(
        "the pattern is past the limit of 256 MiB after unpacking; save it as a macrocell (.mc) \
         file",
    ))
}

fn read_all(source: impl Read, failure: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source
        .take(MAX_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::input(format!("{failure}: {cause}")))?;
    check_length(bytes.len() as u64)?;
    Ok(bytes)
}

pub fn read(source: impl Read, options: &SeedOptions) -> Result<Sketch> {
    let mut bytes = read_all(source, "cannot be read")?;
    if bytes.starts_with(&[0x1f, 0x8b]) {
        bytes = read_all(MultiGzDecoder::new(&bytes[..]), "the gzip data is damaged or cut short")?;
    }
    if let Some(format) = picture::format_of(&bytes) {
        return picture::read(&bytes, format, options);
    }
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(unrecognised(
            "this is a zip archive or a workbook; unpack it, or save the sheet as CSV",
        ));
    }
    read_text(&encoding_rs::UTF_8.decode(&bytes).0, options.max_memory)
}

fn read_text(text: &str, max_memory: u64) -> Result<Sketch> {
    let filled = text::lines(text).filter(|line| !line.trimmed().is_empty());
    let first = filled
        .clone()
        .next()
        .ok_or_else(|| Error::input("the file is empty; download or save it again"))?;
    let starts = |prefix: &str| {
        first.trimmed().get(..prefix.len()).is_some_and(|s| s.eq_ignore_ascii_case(prefix))
    };
    if starts("<") {
        return Err(first.locate(unrecognised(
            "this is a web page (HTML), not a pattern; download the raw file",
        )));
    }
    if starts("[M2]") {
        return macrocell::read(text, max_memory);
    }
    let mut content = filled.filter(|&line| !plaintext::is_comment(line)).take(LINES_TO_SEARCH);
    let Some(opening) = content.clone().next() else {
        if starts("#Life 1.06") {
            return life106::read(text, max_memory);
        }
        return Err(first.error("there are only comments and no cells; the file may be cut short"));
    };
    if let Some(header) = content.clone().find(|&line| rle::is_header(line)) {
        rle::read(text, header, max_memory)
    } else if starts("#Life 1.06") {
        life106::read(text, max_memory)
    } else if rle::is_body(opening, content.clone()) {
        rle::read(text, opening, max_memory)
    } else if plaintext::is_row(opening) {
        plaintext::read(text, max_memory)
    } else if content.clone().any(matrix::is_row) {
        matrix::read(text, max_memory)
    } else if content.any(plaintext::is_row) || starts("!") {
        // The reader names what is wrong with the line.
        plaintext::read(text, max_memory)
    } else {
        Err(no_format_fits(opening))
    }
}

fn no_format_fits(line: Line) -> Error {
    line.locate(unrecognised(&format!(
        "{} does not start RLE, plaintext, Life 1.05 or 1.06, macrocell, a 0/1 matrix or a picture \
         (text must be UTF-8, or UTF-16 with a byte-order mark)",
        text::excerpt(line.trimmed())
    )))
}

fn unrecognised(why: &str) -> Error {
    Error::input(format!("unrecognised format: {why}"))
}
