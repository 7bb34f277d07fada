//! Turns a job's options into what the analysis is asked for.

use super::job::Job;
use crate::analysis::{Camera, KeyFrame, KeyView, Pacing, Request, Stop, Time, key_frames};
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::scene::ColorBy;
use crate::seed::Seed;

/// A GIF's delays are hundredths of a second, which 25 frames divide; 30 suits screens of 60 Hz.
const SMOOTH_ANIMATION_FPS: f64 = 25.0;
const SMOOTH_VIDEO_FPS: f64 = 30.0;
/// A video does not loop by itself, and a shorter one is over before it is noticed.
const LEAST_VIDEO_LOOP_SECONDS: f64 = 6.0;

pub fn request(job: Job, seed: &Seed) -> Result<Request> {
    let Job { seeds, options, kind, .. } = job;
    let (mut time, picture, pacing) = (options.time_for(kind), &options.picture, pacing(job));
    let mut keys = key_frames(&time.keys, time.from, pacing.fps_or_smooth())?;
    keys.extend((0..).zip(&time.picks).map(|(frame, &generation)| KeyFrame {
        frame,
        generation,
        view: None,
    }));
    if let (Some(first), Some(last)) = (keys.first(), keys.last()) {
        time.from = first.generation;
        time.generations = Some(last.generation - first.generation);
        time.stop = Some(Stop::Never);
    }
    for key in &mut keys {
        if let Some(KeyView::Box(area)) = &mut key.view {
            *area = seed.placement.in_world(*area);
        }
    }
    let grid = seed.placement.grid.map(|(area, _)| area);
    // These need cells of a steady size, to be read or to be shrunk within a set canvas.
    let needs_steady_cells = picture.cell.is_some()
        || picture.neighbors
        || picture.color_by == ColorBy::Fate
        || options.max_bytes.is_some() && picture.size.is_some();
    Ok(Request {
        window: window(seed, &time, grid)?,
        usual_view: seed.usual_view.filter(|_| options.canvas(kind).is_none() && seeds.len() == 1),
        may_zoom: !needs_steady_cells && seeds.len() == 1,
        // On a sheet, a ship is seen to move only against a grid that stands still.
        follows_ships: picture.sheet.is_none(),
        is_title: seed.has_words,
        history: picture.color_by.history(),
        needs_populations: picture.counter || picture.graph,
        time,
        keys,
        pacing,
        board: seed.placement.finite().map(|(board, _)| board),
        grid,
    })
}

fn pacing(Job { options, kind, .. }: Job) -> Pacing {
    let is_ready_to_play = kind.has_delays() || kind.is_for_players();
    let repeats_by_itself =
        kind.has_delays() || options.playback.plays.is_some_and(|plays| plays > 0);
    let is_one_picture = kind.is_timeless() || options.picture.sheet.is_some();
    Pacing {
        is_directed: is_ready_to_play && !is_one_picture && options.time.is_natural(),
        fps: options.playback.fps,
        smooth_fps: if kind.has_delays() { SMOOTH_ANIMATION_FPS } else { SMOOTH_VIDEO_FPS },
        duration: options.time.duration.filter(|_| !is_one_picture),
        least_loop_seconds: if repeats_by_itself { 0.0 } else { LEAST_VIDEO_LOOP_SECONDS },
    }
}

/// The view, if it is given. `board` holds all cells, unless the world is the infinite plane.
fn window(seed: &Seed, time: &Time, board: Option<Rect>) -> Result<Option<Rect>> {
    let Some(view) = time.view.map(|view| seed.placement.in_world(view)) else {
        // A soup has a board even on the infinite plane, so a board only gives way and is no contradiction.
        return Ok(seed.placement.board.filter(|_| time.camera != Some(Camera::Fit)));
    };
    let Some(board) = board else { return Ok(Some(view)) };
    board.intersection(view).map(Some).ok_or_else(|| {
        let board = seed.placement.as_written(board);
        Error::usage(format!(
            "--view lies outside the board, which is {board}; move it, or use --edges infinite"
        ))
    })
}
