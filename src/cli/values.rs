//! Parsers for flag values that are not plain numbers.

use std::path::PathBuf;

use lifereel::Size;

pub fn canvas(text: &str) -> lifereel::Result<Size> {
    match text.to_ascii_lowercase().as_str() {
        "720p" => Size::new(1280, 720),
        "1080p" => Size::new(1920, 1080),
        "4k" | "2160p" => Size::new(3840, 2160),
        _ => text.parse(),
    }
}

/// A path may start with `-`, but `-o --json` is a path that was left out.
pub fn output(path: PathBuf) -> Result<PathBuf, &'static str> {
    let text = path.to_string_lossy();
    let is_flag = text.len() > 1 && text.starts_with('-') && !text.contains(['.', '/']);
    if is_flag { Err("that looks like a flag; end it with / if it is a folder") } else { Ok(path) }
}

pub fn position(text: &str) -> Result<(i64, i64), &'static str> {
    let number = |text: &str| text.trim().parse().ok();
    text.split_once(',')
        .and_then(|(x, y)| number(x).zip(number(y)))
        .ok_or("expected X,Y in whole cells, such as 3,-2")
}

pub fn bytes(text: &str) -> Result<u64, &'static str> {
    let size =
        text.parse::<bytesize::ByteSize>().ok().map(|size| size.0).filter(|&bytes| bytes > 0);
    size.ok_or("expected a size above 0, such as 500KB, 10MB or 2GiB")
}

/// A decimal number, or a fraction such as `30000/1001`.
pub fn rate(text: &str) -> Result<f64, std::num::ParseFloatError> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    Ok(above.parse::<f64>()? / below.parse::<f64>()?)
}

/// One character. The invisible one that follows some emoji does not count.
pub fn symbol(text: &str) -> Result<char, &'static str> {
    text.trim_end_matches(['\u{fe0e}', '\u{fe0f}'])
        .parse()
        .map_err(|_| "expected one character, such as O")
}
