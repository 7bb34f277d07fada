//! Finds the squares in a picture of a board that has grid lines.
//!
//! A grid line makes a step in tone along most of the board, so such steps cut each axis into
//! intervals. The squares are a chain of equal intervals with thinner ones between them.

use std::ops::Range;

use image::GrayImage;

/// A smaller step in tone is noise. The faintest usual grid, #eee on white, makes a step of 17.
const LEAST_STEP: u8 = 8;
/// A step counts if it is this share as long as the longest. The first ignores digits in the squares;
/// the others find lines that cells of their own color partly hide.
const SHARES_OF_LONGEST_STEP: [f32; 3] = [0.85, 0.35, 0.1];
/// How much one line's tone varies along its length, where scaling mixes it with the cells.
const LINE_TONE_SLACK: u8 = 64;
/// Anything finer is more likely a pattern of one pixel a cell, such as an agar of blocks.
const LEAST_SQUARE_SIDE: u32 = 3;
/// A grid needs this many squares each way, so that a frame or a cross is not taken for one.
const LEAST_SQUARES: usize = 3;

pub struct GridSquares {
    /// One pixel for each square.
    pub tones: GrayImage,
    pub line_tone: u8,
}

pub fn find(picture: &GrayImage) -> Option<GridSquares> {
    let (across, down) = step_lengths(picture);
    let found = SHARES_OF_LONGEST_STEP.map(|share| {
        largest_squares(picture, &intervals(&across, share), &intervals(&down, share))
    });
    found.into_iter().flatten().max_by_key(|squares| squares.tones.len())
}

fn largest_squares(
    picture: &GrayImage,
    across: &[Range<u32>],
    down: &[Range<u32>],
) -> Option<GridSquares> {
    let mut sides: Vec<u32> = across.iter().map(|interval| interval.end - interval.start).collect();
    sides.retain(|&side| side >= LEAST_SQUARE_SIDE);
    sides.sort_unstable();
    sides.dedup();
    sides
        .into_iter()
        .rev()
        .find_map(|side| squares_between(picture, chain(across, side)?, chain(down, side)?))
}

/// For each column, in how many rows it differs from the one before; and the same for each row.
fn step_lengths(picture: &GrayImage) -> (Vec<u32>, Vec<u32>) {
    let width = picture.width().max(1) as usize;
    let (mut across, mut down) = (vec![0; width], Vec::new());
    let mut above = &picture.as_raw()[..0];
    for row in picture.chunks(width) {
        for ((length, left), right) in across[1..].iter_mut().zip(row).zip(&row[1..]) {
            *length += u32::from(left.abs_diff(*right) > LEAST_STEP);
        }
        down.push(above.iter().zip(row).map(|(a, b)| u32::from(a.abs_diff(*b) > LEAST_STEP)).sum());
        above = row;
    }
    (across, down)
}

/// The stretches between the long steps.
fn intervals(step_lengths: &[u32], share: f32) -> Vec<Range<u32>> {
    let longest = step_lengths.iter().copied().max().unwrap_or(0);
    let (mut intervals, mut start) = (Vec::new(), 0);
    for (at, &length) in (0..).zip(step_lengths) {
        if length as f32 > longest as f32 * share {
            intervals.push(start..at);
            start = at;
        }
    }
    intervals.push(start..step_lengths.len() as u32);
    intervals
}

/// The longest chain of intervals of about `side`, with the squares that the picture's edges cut.
fn chain(intervals: &[Range<u32>], side: u32) -> Option<Vec<Range<u32>>> {
    // Scaling and compression move the edges of lines.
    let slack = if side > LEAST_SQUARE_SIDE { 1 + side / 6 } else { 0 };
    let whole: Vec<_> = intervals
        .iter()
        .filter(|interval| (interval.len() as u32).abs_diff(side) <= slack)
        .cloned()
        .collect();
    let is_next = |one: &Range<u32>, next: &Range<u32>| (1..side).contains(&(next.start - one.end));
    let mut chain = whole.chunk_by(is_next).max_by_key(|chain| chain.len())?.to_vec();
    // Two margins may be as wide as a square. More such intervals mean that the chain is only a part.
    if whole.len() > chain.len() + 2 {
        return None;
    }
    let line = chain.get(1)?.start - chain[0].end;
    let (first, last) = (intervals.first()?, intervals.last()?);
    let is_cut = |interval: &Range<u32>| interval.len() < side as usize;
    if is_cut(first) && first.end + line == chain[0].start {
        chain.insert(0, first.clone());
    }
    if is_cut(last) && chain.last()?.end + line == last.start {
        chain.push(last.clone());
    }
    Some(chain)
}

/// The squares, if there are lines between them that differ from the background.
fn squares_between(
    picture: &GrayImage,
    mut columns: Vec<Range<u32>>,
    mut rows: Vec<Range<u32>>,
) -> Option<GridSquares> {
    drop_margins(&mut columns, &rows, |x, y| picture[(x, y)][0]);
    drop_margins(&mut rows, &columns, |y, x| picture[(x, y)][0]);
    let spans_half =
        |chain: &[Range<u32>], side: u32| 2 * (chain[chain.len() - 1].end - chain[0].start) >= side;
    if columns.len().min(rows.len()) < LEAST_SQUARES
        || !spans_half(&columns, picture.width()) && !spans_half(&rows, picture.height())
    {
        return None;
    }
    // Points near the corners miss a digit in the middle, and still lie within a round cell.
    let points = |span: &Range<u32>| {
        [1, 3, 5].map(|sixths| span.start + (span.end - span.start) * sixths / 6)
    };
    let tones = GrayImage::from_fn(columns.len() as u32, rows.len() as u32, |column, row| {
        let (xs, ys) = (points(&columns[column as usize]), points(&rows[row as usize]));
        [median(xs.map(|x| ys.map(|y| picture[(x, y)][0])).as_flattened_mut())].into()
    });
    let mut crossings = Vec::new();
    for y in lines_between(&rows) {
        crossings.extend(lines_between(&columns).map(|x| picture[(x, y)][0]));
    }
    Some(GridSquares { tones, line_tone: median(&mut crossings) })
}

/// Drops the ends of `chain` that the lines between the squares of the `other` axis do not cross.
fn drop_margins(chain: &mut Vec<Range<u32>>, other: &[Range<u32>], tone: impl Fn(u32, u32) -> u8) {
    let middle_of = |span: &Range<u32>| span.start.midpoint(span.end - 1);
    let inside = chain.get(chain.len() / 2).map_or(0, middle_of);
    let is_crossed = |span: &Range<u32>| {
        let (mut continued, mut visible) = (0, 0);
        for (line, square) in lines_between(other).zip(other) {
            let on_line = tone(middle_of(span), line);
            continued += usize::from(on_line.abs_diff(tone(inside, line)) <= LINE_TONE_SLACK);
            visible += usize::from(
                on_line.abs_diff(tone(middle_of(span), middle_of(square))) > LEAST_STEP,
            );
        }
        2 * continued >= other.len() && 8 * visible >= other.len()
    };
    let end = chain.iter().rposition(is_crossed).map_or(0, |last| last + 1);
    chain.truncate(end);
    chain.drain(..chain.iter().position(is_crossed).unwrap_or(0));
}

fn lines_between(squares: &[Range<u32>]) -> impl Iterator<Item = u32> {
    squares.windows(2).map(|pair| pair[0].end.midpoint(pair[1].start - 1))
}

fn median(tones: &mut [u8]) -> u8 {
    *tones.select_nth_unstable(tones.len() / 2).1
}
