//! Lines of a pattern file, and the directives that several formats share.

use std::borrow::Cow;

use crate::error::{Error, Result};
use crate::life::MAX_COORDINATE;
use crate::rules::Rule;

/// A line without its ending.
#[derive(Clone, Copy)]
pub struct Line<'t> {
    /// Counted from 1.
    pub number: usize,
    pub text: &'t str,
}

impl<'t> Line<'t> {
    pub fn trimmed(self) -> &'t str {
        self.text.trim_matches(is_blank)
    }

    /// Ignores letter case.
    pub fn starts_with(self, prefix: &str) -> bool {
        self.trimmed().get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    }

    /// Whether it starts as comments do. In a typed board it may still be a row.
    pub fn is_comment(self) -> bool {
        self.text.trim_start_matches(is_blank).starts_with(['#', '!', '%', '/'])
    }

    pub fn error(self, message: impl Into<String>) -> Error {
        self.locate(Error::input(message))
    }

    pub fn locate(self, error: Error) -> Error {
        error.at(format_args!("line {}", self.number))
    }

    /// The rule, if this line is a `#R rule`, `#r rule` or `!Rule: rule` directive.
    pub fn rule(self) -> Option<(usize, String)> {
        let text = self.trimmed().strip_prefix(['#', '!'])?;
        let labelled = text
            .split_once([':', '='])
            .filter(|(label, _)| label.trim().eq_ignore_ascii_case("rule"));
        let rule = match labelled {
            Some((_, rule)) => rule,
            None if self.trimmed().starts_with('!') => return None,
            None => text.strip_prefix(['R', 'r']).filter(|rest| {
                // `#R 3 4` is an offset, and `#Rake` and `#R-pentomino` are comments.
                let is_apart = rest.starts_with(|c: char| is_blank(c) || c.is_ascii_digit());
                (is_apart || rest.parse::<Rule>().is_ok()) && coordinates(rest).is_none()
            })?,
        };
        Some((self.number, rule.trim().into()))
    }
}

/// White space, with the invisible characters that web pages and editors leave behind.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | '\u{1a}')
}

/// Leaves out the post around a forum's `[code]` tags. Lines keep their numbers.
pub fn without_wrapping(text: &str) -> Result<Cow<'_, str>> {
    let find = |text: &str, tag: &str| {
        let is_tag = |&at: &usize| {
            text.as_bytes()[at..]
                .get(..tag.len())
                .is_some_and(|found| found.eq_ignore_ascii_case(tag.as_bytes()))
        };
        memchr::memchr_iter(b'[', text.as_bytes()).find(is_tag)
    };
    let mut text = Cow::Borrowed(text);
    if let Some(start) = find(&text, "[code]")
        && let Some(length) = find(&text[start..], "[/code]")
    {
        if find(&text[start + length..], "[code]").is_some() {
            return Err(Error::input("there are several [code] blocks; keep only one"));
        }
        let lines_before = "\n".repeat(text[..start].matches('\n').count());
        text = Cow::Owned(lines_before + &text[start + "[code]".len()..start + length]);
    }
    Ok(text)
}

/// Without the characters that take no room, and with ordinary spaces for the others.
pub fn as_seen(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let visible = text.replace(['\u{200b}', '\u{fe0e}', '\u{fe0f}', '\u{feff}'], "");
    visible.replace(['\u{a0}', '\u{3000}'], " ").into()
}

/// Splits at LF, CR LF or a bare CR. The code fence around a paste is left out.
pub fn lines(mut rest: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    (1..)
        .map_while(move |number| {
            if rest.is_empty() {
                return None;
            }
            let (text, ending) =
                rest.split_at(memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len()));
            // CR CR LF is what a CR LF file becomes when it is converted once more.
            rest = ["\n", "\r\n", "\r\r\n", "\r"]
                .iter()
                .find_map(|end| ending.strip_prefix(end))
                .unwrap_or("");
            Some(Line { number, text })
        })
        .filter(|line| !line.text.starts_with("```"))
}

/// The start of some text, safe to print in a message.
pub fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(24).collect();
    format!("'{}{}'", start.escape_debug(), if start.len() < text.len() { "..." } else { "" })
}

/// Two whole numbers, apart by spaces, a comma or a semicolon.
pub fn coordinates(text: &str) -> Option<(i64, i64)> {
    let mut numbers = text
        .split(|c: char| c == ',' || c == ';' || c.is_whitespace())
        .filter(|part| !part.is_empty());
    let mut number =
        || numbers.next()?.parse().ok().filter(|n: &i64| n.unsigned_abs() < MAX_COORDINATE as u64);
    let pair = (number()?, number()?);
    numbers.next().is_none().then_some(pair)
}
