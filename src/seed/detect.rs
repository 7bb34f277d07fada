//! Unpacks a file and hands it to the reader for its content.

use std::io::Read;

use flate2::read::MultiGzDecoder;

use super::options::SeedOptions;
use super::parsed::ParsedPattern;
use super::text::Line;
use super::{apgcode, coordinates, foreign, macrocell, mcell, picture, rle, text, typed};
use crate::error::{Error, Result};
use crate::rules::RuleFile;

const MAX_BYTES: u64 = 256 << 20;

pub fn check_length(bytes: u64) -> Result<()> {
    let why =
        "the pattern is past the limit of 256 MiB after unpacking; save it as macrocell (.mc)";
    if bytes <= MAX_BYTES { Ok(()) } else { Err(Error::limit(why)) }
}

fn read_all(source: impl Read, failure: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let outcome = source.take(MAX_BYTES + 1).read_to_end(&mut bytes);
    outcome.map_err(|cause| Error::input(format!("{failure}: {cause}")).because(cause))?;
    check_length(bytes.len() as u64).map(|()| bytes)
}

pub fn read_bytes(source: impl Read) -> Result<Vec<u8>> {
    read_all(source, "cannot be read")
}

/// A file that is only text.
pub fn read_text(source: impl Read) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&read_bytes(source)?).0.into())
}

pub fn read(source: impl Read, options: &SeedOptions) -> Result<ParsedPattern> {
    let mut bytes = read_bytes(source)?;
    if bytes.starts_with(&[0x1f, 0x8b]) {
        bytes = read_all(MultiGzDecoder::new(&bytes[..]), "the gzip data is damaged")?;
    }
    if let Some(format) = picture::format_of(&bytes) {
        return picture::read(&bytes, format, options);
    }
    let decoded = encoding_rs::UTF_8.decode(&bytes).0;
    let text = &*text::without_wrapping(&decoded)?;
    let first = text::lines(text).find(|line| !line.trimmed().is_empty());
    let first =
        first.ok_or_else(|| Error::input("the file is empty; download or save it again"))?;
    if RuleFile::name_in(first.text).is_some() {
        return Err(Error::input(
            "this is a rule, and no pattern; give it to --rule, with a seed such as 'random'",
        ));
    }
    // A rule that a pattern carries along follows its cells.
    let is_rule = |&at: &usize| text[..at].ends_with(['\n', '\r']);
    let (text, rule) = text.split_at(
        memchr::memmem::find_iter(text.as_bytes(), "@RULE ").find(is_rule).unwrap_or(text.len()),
    );
    foreign::refuse(&bytes, text)?;
    let own_rule = (!rule.is_empty())
        .then(|| (text::lines(text).last().map_or(0, |line| line.number), rule.into()));
    Ok(ParsedPattern { own_rule, ..read_cells(text, first, options)? })
}

fn read_cells(text: &str, first: Line, options: &SeedOptions) -> Result<ParsedPattern> {
    if first.starts_with("[M2]") {
        macrocell::read(text, options.max_memory)
    } else if first.starts_with("#MCell") {
        mcell::read(text, options.max_memory)
    } else if let Some(start) = rle::start_in(text) {
        rle::read(text, start, options.max_memory)
    } else if apgcode::is_one(text.trim()) {
        apgcode::read(text.trim())
    } else if let Some(parsed) = coordinates::read(text, options)? {
        Ok(parsed)
    } else {
        typed::read(&text::as_seen(text), options)?.ok_or_else(|| foreign::no_format_fits(text))
    }
}
