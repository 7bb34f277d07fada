//! The path of a camera that keeps a growing action framed: it holds its view, and zooms out in a few
//! short moves. A moving camera changes every pixel, which a GIF pays for dearly.

use super::path::Path;
use crate::geometry::Rect;
use crate::layout::Viewport;

/// The seed spans at least this share of the first view's width or height, before its scale is rounded.
const SEED_SHARE: f64 = 0.22;
/// Where that allows, the first view holds the action for this share of the clip.
const OPENING_SHARE: f64 = 0.1;
/// A move widens the view by at most this factor, unless the action grows too fast for that. After a
/// longer one the action would look lost.
const MOST_WIDENING: f64 = 2.3;
/// A held view is rounded down to whole pixels a cell, which are sharp, if this share of its scale is left.
const LEAST_ROUNDED_SHARE: f64 = 0.8;
/// A move takes at least this long, however soon the action outgrows a view.
const LEAST_MOVE_SECONDS: f64 = 0.3;

/// `windows` hold the action up to their frames, of which the last is the clip's last. A move takes
/// up to `move_seconds`, and is over before the action outgrows the view that it left.
pub fn fitting_path(
    seed: Rect,
    windows: &[(u64, Rect)],
    size: (usize, usize),
    fps: f64,
    move_seconds: f64,
) -> Path {
    let last_frame = windows[windows.len() - 1].0;
    let held = held_views(seed, windows, size);
    let [least, usual] =
        [LEAST_MOVE_SECONDS, move_seconds].map(|seconds| (seconds * fps).ceil() as u64);
    let mut stops = vec![(0, held[0].1)];
    for pair in held.windows(2) {
        let ((outgrown, from), (_, to)) = (pair[0], pair[1]);
        let arrived = stops[stops.len() - 1].0;
        let end = outgrown.max(arrived + least).min(last_frame);
        if end == arrived {
            stops.pop();
        } else if end >= arrived + usual + least {
            // A shorter rest would be a stumble, so without this one the camera keeps moving.
            stops.push((end - usual, from));
        }
        stops.push((end, to));
    }
    Path { stops, eases_zooms: true }
}

/// Ever wider views, each after the last frame that is known to fit into it.
fn held_views(seed: Rect, windows: &[(u64, Rect)], size: (usize, usize)) -> Vec<(u64, Viewport)> {
    let scale_for = |area: Rect| Viewport::around(area, size).scale;
    let widest = scale_for(windows[windows.len() - 1].1);
    let opening_frames = (OPENING_SHARE * windows[windows.len() - 1].0 as f64) as u64;
    let opening =
        windows.iter().rfind(|&&(frame, _)| frame <= opening_frames).unwrap_or(&windows[0]);
    let closest = scale_for(opening.1).max(SEED_SHARE * scale_for(seed));
    let moves = (closest / widest).log(MOST_WIDENING).ceil().max(1.0);
    let mut held: Vec<(u64, Viewport)> = Vec::new();
    for index in 0..=moves as u32 {
        let wanted = widest * (closest / widest).powf(1.0 - f64::from(index) / moves);
        let is_rounded = wanted.floor() >= LEAST_ROUNDED_SHARE * wanted;
        let scale = if is_rounded { wanted.floor() } else { wanted };
        let fitting = windows.iter().rfind(|&&(_, window)| scale_for(window) >= scale);
        let (frame, window) = *fitting.unwrap_or(&windows[0]);
        if held.last().is_none_or(|&(earlier, _)| frame > earlier) {
            held.push((frame, Viewport::centered(window, scale, size).on_whole_pixels()));
        }
    }
    held
}
