//! Unpacks a file and hands it to the reader for its content.

use std::io::Read;

use flate2::read::MultiGzDecoder;

use super::options::SeedOptions;
use super::parsed::ParsedPattern;
use super::{apgcode, coordinates, foreign, macrocell, mcell, picture, rle, text, typed};
use crate::error::{Error, Result};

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

pub fn read(source: impl Read, options: &SeedOptions) -> Result<ParsedPattern> {
    let mut bytes = read_all(source, "cannot be read")?;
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
    foreign::refuse(&bytes, text)?;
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
