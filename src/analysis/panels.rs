//! Makes the panels of one picture keep time and scale with each other.

use super::Analysis;
use super::finding::Ending;
use super::span::{Bound, Span};
use super::time::{Time, check_generation};
use super::views::Views;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Rect;

/// Loops that take more frames than this to close together are shown as a story instead. One lap of
/// them would skip so much that none could be followed.
const MOST_COMMON_FRAMES: u64 = 3000;

/// Gives all spans one length and one step: a common lap if all are loops, and else the longest story.
pub fn put_in_step(mut spans: Vec<&mut Span>, time: &Time) -> Result<()> {
    if spans.len() == 1 {
        return Ok(());
    }
    let step = spans.iter().map(|span| span.step).max().unwrap_or(1);
    let is_still = |span: &Span| span.ends_still() && span.end == span.first;
    let has_loop = spans.iter().any(|span| span.ending == Ending::Loop);
    if has_loop && spans.iter().all(|span| span.ending == Ending::Loop || is_still(span)) {
        let frames_of = |span: &&mut Span| {
            span.loop_period().map_or(1, |period| period / num_integer::gcd(period, step))
        };
        let common = spans.iter().map(frames_of).try_fold(1, |common: u64, frames| {
            common.checked_mul(frames / num_integer::gcd(common, frames))
        });
        let longest = spans.iter().map(frames_of).max().unwrap_or(1);
        match common.filter(|&frames| time.seamless || frames <= MOST_COMMON_FRAMES.max(longest)) {
            Some(frames) => {
                for span in spans {
                    span.end = (frames - 1).saturating_mul(step).saturating_add(span.first);
                    (span.step, span.ending) = (step, Ending::Loop);
                    check_generation(span.end)?;
                }
                return Ok(());
            }
            None if time.seamless => {
                let why = "no loop was found: the panels take too long to close together; drop one, or use -n";
                return Err(Error::new(ErrorKind::NoLoop, why));
            }
            None => {}
        }
    }
    let length = spans.iter().map(|span| span.end - span.first).max().unwrap_or(0);
    let longest_ends_still =
        spans.iter().any(|span| span.ends_still() && span.end - span.first == length);
    // A static state between two steps is drawn, so the others have to reach the step after it.
    let length = if longest_ends_still { length.next_multiple_of(step) } else { length };
    for span in &mut spans {
        if span.ending == Ending::Loop {
            (span.ending, span.core, span.bound) = (Ending::Cycle, None, Bound::Content);
        }
        (span.first, span.end, span.step) = (time.from, time.from + length - length % step, step);
    }
    Ok(())
}

/// Gives the windows of cameras that zoom one size at each time, so that cells have one size too.
pub fn share_zoom(analyses: &mut [Analysis]) {
    let mut sizes: Vec<(i64, i64)> = Vec::new();
    for analysis in analyses.iter_mut() {
        for (index, window) in windows_of(analysis).into_iter().enumerate() {
            match sizes.get_mut(index) {
                Some(size) => *size = (size.0.max(window.width), size.1.max(window.height)),
                None => sizes.push(window.size()),
            }
        }
    }
    for analysis in analyses {
        for (window, &(width, height)) in windows_of(analysis).into_iter().zip(&sizes) {
            *window = window.resized(width, height);
        }
    }
}

fn windows_of(analysis: &mut Analysis) -> Vec<&mut Rect> {
    match &mut analysis.views {
        Views::Steady(_) => Vec::new(),
        Views::Growing { seed, windows } => {
            [seed].into_iter().chain(windows.iter_mut().map(|(_, window)| window)).collect()
        }
        Views::Keyed(keys) => keys.iter_mut().map(|(_, window)| window).collect(),
    }
}
