//! The text chunk that tells our PNGs from other people's pictures.

pub const MARK: (&str, &str) = ("Software", "lifereel");

pub fn text_of<'i>(info: &'i png::Info, keyword: &str) -> Option<&'i str> {
    info.uncompressed_latin1_text
        .iter()
        .find(|chunk| chunk.keyword == keyword)
        .map(|chunk| chunk.text.as_str())
}

pub fn is_ours(info: &png::Info) -> bool {
    text_of(info, MARK.0) == Some(MARK.1)
}
