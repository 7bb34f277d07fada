//! The coordinates of live cells: Life 1.06, tables of two columns, and lists of pairs.

use super::options::SeedOptions;
use super::parsed::{Format, ParsedPattern, check_memory};
use super::text::{self, Line, coordinates, excerpt};
use crate::error::Result;
use crate::life::{CellSet, Cells, Edges};

const OPENING: [char; 3] = ['(', '[', '{'];
const CLOSING: [char; 3] = [')', ']', '}'];

/// `None` if the text is not such a list. Without a line that says so, it is one only if it could
/// not be a board of 0 and 1 with a slip in it.
pub fn read(text: &str, options: &SeedOptions) -> Result<Option<ParsedPattern>> {
    let is_life106 = text::lines(text)
        .find(|line| !line.trimmed().is_empty())
        .is_some_and(|line| line.starts_with("#Life 1.06"));
    let mut content = text::lines(text)
        .filter(|line| !line.trimmed().is_empty() && !line.is_comment())
        .peekable();
    let y_is_first = content.next_if(|&line| heading(line).is_some()).and_then(heading);
    let is_declared = is_life106 || y_is_first.is_some();
    if !is_declared && options.alive.is_some() {
        return Ok(None);
    }
    let (mut cells, mut pairs, mut unfinished) = (Cells::default(), Vec::new(), String::new());
    let mut first_line = None;
    for line in content {
        first_line.get_or_insert(line);
        let plain = coordinates(line.text).filter(|_| unfinished.is_empty());
        let others =
            if plain.is_some() { Vec::new() } else { pairs_in(line.trimmed(), &mut unfinished) };
        for pair in
            plain.map(Ok).into_iter().chain(others.iter().map(|text| coordinates(text).ok_or(text)))
        {
            let (a, b) = match pair {
                Ok(pair) => pair,
                Err(_) if !is_declared => return Ok(None),
                Err(text) => {
                    let why = "is not a cell: two whole numbers below 2^59, such as '-1 4'";
                    return Err(line.error(format!("{} {why}", excerpt(text))));
                }
            };
            let (x, y) = if y_is_first == Some(true) { (b, a) } else { (a, b) };
            cells.set_word(x, y, 1);
            pairs.extend((!is_declared).then_some((x, y)));
        }
        check_memory(cells.bytes() + size_of_val(&pairs[..]) as u64, options.max_memory)
            .map_err(|error| line.locate(error))?;
    }
    if let Some(line) = first_line.filter(|_| !unfinished.is_empty()) {
        return if is_declared {
            Err(line.error("the brackets do not match; correct them"))
        } else {
            Ok(None)
        };
    }
    if !is_declared
        && !first_line
            .map_or(Ok(false), |line| are_coordinates(&pairs, cells.population(), line))?
    {
        return Ok(None);
    }
    let body = cells.bounds().unwrap_or_default();
    Ok(Some(ParsedPattern {
        rule: text::lines(text)
            .take_while(|line| line.is_comment() || line.trimmed().is_empty())
            .find_map(Line::rule),
        position: Some((body.x, body.y)),
        format: Format::Named(match y_is_first {
            _ if is_life106 => "Life 1.06",
            Some(true) => "coordinates as row, column",
            _ => "coordinates as x, y",
        }),
        ..ParsedPattern::of_cells(cells, body, Edges::Infinite)
    }))
}

/// For a line that names the two columns, whether the first is the row.
fn heading(line: Line) -> Option<bool> {
    let mut names = line.text.split(|c: char| !c.is_alphanumeric()).filter(|name| !name.is_empty());
    let is_row = |name: &str| match name.to_ascii_lowercase().as_str() {
        "x" | "col" | "column" => Some(false),
        "y" | "row" => Some(true),
        _ => None,
    };
    let (first, second) = (is_row(names.next()?)?, is_row(names.next()?)?);
    (first != second && names.next().is_none()).then_some(first)
}

/// The texts of the pairs that end in this line: the line itself, or its innermost brackets.
/// `unfinished` carries an open bracket over to the next line.
fn pairs_in(line: &str, unfinished: &mut String) -> Vec<String> {
    if unfinished.is_empty() && !line.contains(OPENING) && !line.contains(CLOSING) {
        return vec![line.into()];
    }
    let mut pairs = Vec::new();
    for piece in line.split_inclusive(|c| OPENING.contains(&c) || CLOSING.contains(&c)) {
        let inside = piece.trim_end_matches(OPENING).trim_end_matches(CLOSING);
        if !piece.ends_with(OPENING) && !unfinished.is_empty() {
            *unfinished += inside;
        }
        // Digits outside the innermost brackets are passed on too, so that they are refused.
        let is_stray = (piece.ends_with(OPENING) || unfinished.is_empty())
            && !inside.contains('=')
            && inside.contains(|c: char| c.is_ascii_digit());
        if is_stray {
            pairs.push(piece.into());
        } else if piece.ends_with(OPENING) {
            *unfinished = " ".into();
        } else if piece.ends_with(CLOSING) && !unfinished.is_empty() {
            pairs.push(std::mem::take(unfinished));
        }
    }
    pairs
}

/// Whether bare `pairs` are coordinates and not a board. Fails if they could be either.
fn are_coordinates(pairs: &[(i64, i64)], population: u128, first_line: Line) -> Result<bool> {
    let [(first_x, first_y), rest @ ..] = pairs else { return Ok(false) };
    if population < pairs.len() as u128 {
        return Ok(false);
    }
    let other_numbers = |pairs: &[(i64, i64)]| {
        pairs.iter().flat_map(|&(x, y)| [x, y]).filter(|number| !(0..=1).contains(number)).count()
    };
    let doubt = if other_numbers(pairs) == 0 && pairs.len() > 2 {
        "these could be coordinates or a board of two columns; put the line 'x,y' above \
         coordinates, or the size, such as '4 2', above a board"
    } else if other_numbers(rest) < 2 || rest.len() < 2 {
        return Ok(false);
    } else if rest
        .iter()
        .all(|&(x, y)| (0..first_x - 1).contains(&x) && (0..first_y - 1).contains(&y))
    {
        "this could be a cell or the size of the board; remove it if it is the size, and put the \
         line 'x,y' above the cells"
    } else {
        return Ok(true);
    };
    Err(first_line.error(doubt))
}
