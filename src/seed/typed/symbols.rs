//! The two symbols of a typed board, which of them is alive, and which lines could be its rows.

use super::row::{Row, Separator, WORD, distinct};
use crate::error::{Error, Result};

/// By convention the symbol with less ink is dead. One that is not listed has the most.
const LEAST_INK_FIRST: [&str; 3] = ["._-·∙⋅‧", "░□▢◻◽▫☐○◯◦⬜⚪🔲", "⬛⚫◼◾"];
/// Dead, then alive. If a slip adds a third symbol, such a pair tells which one is the slip.
const USUAL_PAIRS: [[char; 2]; 5] = [['0', '1'], ['.', 'O'], ['.', '*'], ['F', 'T'], ['N', 'Y']];
/// What `0.0`, `1e+00`, `true` and `FALSE` are spelled with.
const SPELLINGS: &str = "01.+truefalsTRUEFALS";

/// At most two. Lines that may be comments or underlines count only if the others have fewer.
pub fn symbols_of(lines: &[Row]) -> Vec<char> {
    let (mut sure, mut doubtful) = (Vec::new(), Vec::new());
    for row in lines {
        // Words may be live cells between spaces that stand for dead ones.
        let has_words = row.word.is_some() && row.by == Separator::Spaces;
        let own =
            if has_words { distinct(row.line.trimmed().chars()) } else { row.symbols.clone() };
        if own.len() <= 2 && !own.contains(&WORD) && !row.may_be_decoration() {
            sure.extend(own);
        } else if own.len() <= 2 && own.iter().all(|&c| "#.-+_".contains(c)) {
            doubtful.extend(own);
        }
    }
    let usual = USUAL_PAIRS.into_iter().find(|pair| pair.iter().all(|c| sure.contains(c)));
    let mut all = usual.into_iter().flatten().chain(sure).chain(doubtful);
    let first = all.next();
    first.into_iter().chain(all.find(|&c| Some(c) != first)).collect()
}

/// The rows of the board, and the other lines.
pub fn sort_lines<'t>(lines: Vec<Row<'t>>, symbols: &[char]) -> (Vec<Row<'t>>, Vec<Row<'t>>) {
    let clean = lines.iter().rfind(|row| row.is_drawn_in(symbols));
    let model = clean.or(lines.iter().rfind(|row| row.line.text.contains(symbols))).cloned();
    let Some(model) = model else { return (Vec::new(), lines) };
    let (mut has_title, mut has_row) = (false, false);
    lines.into_iter().partition(|row| {
        // Bare delimiters are a dead row, unless they only set off a title.
        let is_bare = [model.by, row.by] == [Separator::Delimiter; 2] && row.symbols.is_empty();
        let is_row = is_bare && (has_row || !has_title) || could_be_row(row, symbols, &model);
        (has_title, has_row) = (has_title || !row.cells.is_empty(), has_row || is_row);
        is_row
    })
}

/// Whether `row` is a row of the board that has the row `model`, or one with a slip in it.
fn could_be_row(row: &Row, symbols: &[char], model: &Row) -> bool {
    if row.by == Separator::List || row.is_drawn_in(symbols) || row.symbols.is_empty() {
        return row.by == Separator::List || !row.symbols.is_empty();
    }
    let is_spelled = model.by != Separator::None && model.marks().nth(model.width).is_some();
    let is_own = |c: &char| symbols.contains(c) || is_spelled && SPELLINGS.contains(*c);
    let is_in_columns = row.by == model.by && row.width == model.width;
    if symbols.len() + distinct(row.marks().filter(|c| !is_own(c))).len() <= 3 {
        // One slip adds one character to the two symbols.
        let is_placed = is_in_columns && row.width > 2 || symbols.len() == 1 && row.indent() > 0;
        return row.marks().any(|c| is_own(&c) || is_placed) || !row.may_be_decoration();
    }
    // An entry of a table may be any word, such as `n/a`, but a title starts its line.
    let has_cell = row.cells.contains(symbols) || symbols.len() == 1 && row.cells.starts_with(' ');
    if row.line.is_comment() {
        return is_in_columns && has_cell && row.by == Separator::Delimiter;
    }
    let marks: Vec<char> = row.marks().collect();
    let holds_row =
        marks.split(|c| !symbols.contains(c)).any(|run| run.len() >= model.width.max(3));
    let is_mostly_own = 2 * row.marks().filter(is_own).count() > marks.len();
    is_in_columns && row.by != Separator::None && has_cell || holds_row || is_mostly_own
}

/// The live symbol, which need not occur. `is_full` says that no cell is left blank.
pub fn alive(symbols: &[char], rows: &[Row], chosen: Option<char>, is_full: bool) -> Result<char> {
    let ink = |symbol| LEAST_INK_FIRST.iter().take_while(|list| !list.contains(symbol)).count();
    let count = |symbol| rows.iter().map(|row| row.cells.matches(symbol).count()).sum::<usize>();
    // White squares on black ones are as usual as the reverse, so black has to be the rarer.
    let is_plain =
        |dead, alive| ink(dead) < ink(alive) && (ink(alive) != 2 || count(alive) <= count(dead));
    let hint = match (symbols, chosen) {
        (_, Some(chosen)) if symbols.contains(&chosen) => return Ok(chosen),
        (&[only], _) if is_full && (only == '0' || ink(only) < 2) => return Ok('1'),
        (_, Some(chosen)) => format!("so {chosen:?} cannot be alive; name one of those"),
        (&[only], _) if ink(only) > 1 && only != '0' => return Ok(only),
        (&[a, b], _) if USUAL_PAIRS.contains(&[a, b]) || is_plain(a, b) => return Ok(b),
        (&[a, b], _) if USUAL_PAIRS.contains(&[b, a]) || is_plain(b, a) => return Ok(a),
        _ => "and no convention says what is alive; name the live symbol with --alive".into(),
    };
    Err(Error::input(format!("the board is drawn in {symbols:?}, {hint}")))
}
