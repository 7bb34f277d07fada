//! Lines of a pattern file, and the directives that several formats share.

use crate::error::Error;
use crate::life::MAX_COORDINATE;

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
                // In RLE, `#R` with two numbers is an offset; `#Rake` is a comment.
                let is_word = rest.starts_with(char::is_alphabetic) && !rest.contains('/');
                !is_word && coordinates(rest).is_none()
            })?,
        };
        Some((self.number, rule.trim().into()))
    }
}

/// White space, with the invisible characters that web pages and editors leave behind.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}' | '\u{1a}')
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

/// Two whole numbers, apart by spaces or a comma.
pub fn coordinates(text: &str) -> Option<(i64, i64)> {
    let mut numbers =
        text.split(|c: char| c == ',' || c.is_whitespace()).filter(|part| !part.is_empty());
    let mut number =
        || numbers.next()?.parse().ok().filter(|n: &i64| n.unsigned_abs() < MAX_COORDINATE as u64);
    let pair = (number()?, number()?);
    numbers.next().is_none().then_some(pair)
}
