//! Run-length encoded patterns: `x = 3, y = 3, rule = B3/S23`, then `bo$2bo$3o!`.

use super::parsed::{Format, ParsedPattern, is_odd, is_rule};
use super::rle_body::Body;
use super::text::{self, Line, coordinates, is_blank};
use crate::error::Result;
use crate::life::MAX_COORDINATE;
use crate::rules::is_larger_than_life;

/// How far down a title or a forum post may push the header.
const LINES_TO_SEARCH: usize = 100;
/// No rule is spelled in more words than `B3 / S23 : T 30, 20` or `Life without Death`.
const MOST_WORDS_IN_A_RULE: usize = 8;

struct Header<'t> {
    size: (i64, i64),
    rule: Option<&'t str>,
    /// The start of the body, if line breaks were lost in a paste.
    runs: &'t str,
}

impl<'t> Header<'t> {
    fn parse(line: Line<'t>) -> Option<Self> {
        let number = |key: &str, text: &'t str| {
            let (_, value) = field(text).filter(|(name, _)| name.eq_ignore_ascii_case(key))?;
            let (digits, rest) =
                value.split_at(value.find(|c: char| !c.is_ascii_digit()).unwrap_or(value.len()));
            (!digits.is_empty())
                .then(|| (digits.parse().unwrap_or(MAX_COORDINATE).min(MAX_COORDINATE), rest))
        };
        let (width, rest) = number("x", line.trimmed())?;
        let (height, mut rest) = number("y", rest)?;
        let (mut rule, mut has_fields) = (None, false);
        while let Some((key, value)) = field(rest) {
            let is_rule = key.eq_ignore_ascii_case("rule");
            let length = if is_rule {
                rule_length(value)
            } else {
                value.find(is_separator).unwrap_or(value.len())
            };
            rule = rule.or(is_rule.then(|| &value[..length]));
            (rest, has_fields) = (&value[length..], true);
        }
        let rest = rest.trim_start_matches(is_separator);
        // Golly ignores words that follow the rule.
        let is_body = rest.contains(['$', '!'])
            && !rest.contains(|c: char| c.is_lowercase() && !"boxyz".contains(c));
        Some(Self {
            size: (width, height),
            rule,
            runs: if is_body || !has_fields { rest } else { "" },
        })
    }
}

fn is_separator(c: char) -> bool {
    c == ',' || c == ';' || is_blank(c)
}

/// The key of a text that starts with `key =`, and all that follows it.
fn field(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start_matches(is_separator);
    let (key, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic())?);
    Some((key, rest.trim_start_matches(is_blank).strip_prefix('=')?.trim_start_matches(is_blank)))
}

/// The length of the longest rule that `text` starts with, or else of its first word.
fn rule_length(text: &str) -> usize {
    if is_larger_than_life(
        &text.chars().take_while(|&c| !is_blank(c)).collect::<String>().to_lowercase(),
    ) {
        return list_length(text);
    }
    let mut ends = Vec::new();
    for (end, _) in text.match_indices(is_separator).chain([(text.len(), "")]) {
        let (rule, rest) = (&text[..end], text[end..].trim_start_matches(is_blank));
        let next = rest.trim_start_matches(',').trim_start_matches(is_blank);
        let starts_number = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
        let is_grid_cut = rule.contains(':') && rest.starts_with(',') && starts_number(next);
        let goes_on = rule.ends_with(is_separator)
            || is_grid_cut
            || rest.starts_with(['/', ':'])
            || rest.strip_prefix(['S', 's']).is_some_and(starts_number);
        ends.extend((!goes_on).then_some(end));
        // A number after a whole rule is not one more of its counts.
        if ends.len() == MOST_WORDS_IN_A_RULE || !goes_on && starts_number(next) && is_rule(rule) {
            break;
        }
    }
    let first_word = text.split(is_blank).next().unwrap_or("").trim_end_matches(is_separator);
    let longest = ends.iter().rfind(|&&end| is_rule(&text[..end]));
    let whole_words = ends.iter().find(|&&end| end >= first_word.len());
    longest.or(whole_words).copied().unwrap_or(first_word.len())
}

/// The length of the words that `text` starts with, as far as commas join them and they are no other field.
fn list_length(text: &str) -> usize {
    let mut end = 0;
    while field(&text[end..]).is_none() {
        let item = text[end..].trim_start_matches(is_separator);
        end = text.len() - item.len() + item.find(is_separator).unwrap_or(item.len());
        if !text[end..].starts_with(',') || text[end..].trim_matches(is_separator).is_empty() {
            break;
        }
    }
    end
}

/// The header, or else the first line of a body that has none, if `text` is RLE.
pub fn start_in(text: &str) -> Option<Line<'_>> {
    let content = text::lines(text)
        .filter(|line| !line.trimmed().is_empty() && !line.is_comment())
        .take(LINES_TO_SEARCH);
    if let Some(header) = content.clone().find(|&line| Header::parse(line).is_some()) {
        return Some(header);
    }
    let opening = content.clone().next()?;
    let runs = opening.trimmed().split('!').next().unwrap_or("");
    let is_run = |c: char| c.is_ascii_digit() || "bo$".contains(c) || is_blank(c);
    if !runs.chars().all(is_run) || !runs.contains(['b', 'o', '$']) {
        return None;
    }
    let has = |marks: &str| content.clone().any(|line| line.text.contains(|c| marks.contains(c)));
    // Rows of `b` and `o` may be a typed board, even with one slip in them.
    let signs = ["$", "!", "23456789"].into_iter().filter(|marks| has(marks)).count();
    let needed = if content.clone().nth(1).is_none() { 1 } else { 2 };
    (signs >= needed).then_some(opening)
}

/// `start` is what [`start_in`] found. Only comments count above it.
pub fn read(text: &str, start: Line, max_memory: u64) -> Result<ParsedPattern> {
    let header = Header::parse(start);
    let above = text::lines(text).take_while(|line| line.number < start.number);
    let header_rule =
        header.as_ref().and_then(|header| Some((start.number, header.rule?.to_string())));
    // Golly takes only `#r` for the rule, so `#R` followed by a name is a comment.
    let is_comment = |line: Line, rule: &str| {
        line.trimmed().starts_with("#R ") && !rule.contains('/') && !is_rule(rule)
    };
    let rule = header_rule.or_else(|| {
        above.clone().find_map(|line| line.rule().filter(|(_, rule)| !is_comment(line, rule)))
    });
    let mut body = Body::new(max_memory);
    let first = Line { text: header.as_ref().map_or(start.text, |header| header.runs), ..start };
    let below = text::lines(text).filter(|line| {
        line.number > start.number && !line.text.trim_start_matches(is_blank).starts_with('#')
    });
    for line in std::iter::once(first).chain(below) {
        body.read(line, line.text)?;
        if body.finished {
            break;
        }
    }
    let (finished, claimed) = (body.finished, header.map(|header| header.size).unwrap_or_default());
    let mut parsed = body.finish()?;
    if !finished {
        let doubt = if parsed.body.height < claimed.1 { "; the file may be cut short" } else { "" };
        if parsed.body.height == 0 {
            return Err(start.error(format!("no cells follow the header{doubt}")));
        }
        parsed.warnings.push(format!("the pattern does not end with '!'{doubt}"));
    }
    // Golly looks for a position only in the lines that the file starts with.
    let extended = above
        .filter(|line| !line.trimmed().is_empty())
        .map_while(|line| line.trimmed().strip_prefix("#CXRLE"));
    let mut fields = extended.flat_map(str::split_whitespace);
    let position = fields.clone().find_map(|field| coordinates(field.strip_prefix("Pos=")?));
    Ok(ParsedPattern {
        claimed: Some(claimed),
        position,
        is_odd: fields.find_map(|field| field.strip_prefix("Gen=")).is_some_and(is_odd),
        rule,
        format: Format::Named("RLE"),
        ..parsed
    })
}
