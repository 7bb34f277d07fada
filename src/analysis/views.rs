//! Gathers what each kind of camera has to know about a clip.

use super::Request;
use super::finding::Ending;
use super::follow::Following;
use super::framing::{Framer, view_of};
use super::key::{KeyFrame, KeyView};
use super::motion::Motion;
use super::span::Span;
use super::time::Camera;
use crate::error::Result;
use crate::geometry::Rect;
use crate::life::{CellSet, World};

/// A seed that spans less than this share of a view's width and of its height is a speck.
const SPECK_SHARE: f64 = 0.2;
/// For a title, that share is this.
const SMALL_TITLE_SHARE: f64 = 0.7;
/// A camera that fits looks at the action this often, in seconds. It takes about as long to move.
const SECONDS_BETWEEN_LOOKS: f64 = 0.4;
/// Each look takes the world apart, so a long clip is looked at no more often than this.
const MOST_LOOKS: usize = 200;
/// A picture that has to suit every size of the action is at most this much wider than high, or higher
/// than wide.
const MOST_ASPECT: i64 = 2;

/// What the camera shows.
pub enum Views {
    /// One window, which stands still or moves at a steady speed.
    Steady(Motion),
    /// The box of the seed, and the windows that hold the action up to each of some generations.
    Growing {
        seed: Rect,
        windows: Vec<(u64, Rect)>,
    },
    Keyed(Vec<(KeyFrame, Rect)>),
}

pub struct ViewFinder<'r> {
    request: &'r Request,
    camera: Motion,
    home: Rect,
    framer: Framer,
    /// If the camera may fit: after so many frames it next looks at the action.
    frames_between_looks: Option<u64>,
    frames: u64,
    /// One for each key or each look, with its generation.
    windows: Vec<(u64, Rect)>,
}

impl<'r> ViewFinder<'r> {
    /// `first` is the first frame, and `home` where the seed was.
    pub fn new(
        request: &'r Request,
        span: &Span,
        following: Following,
        first: &World,
        home: Rect,
        fps: f64,
    ) -> Self {
        let may_fit = match request.time.camera {
            None => request.may_zoom && request.pacing.is_directed && request.window.is_none(),
            camera => camera == Some(Camera::Fit),
        };
        // Between edges no ship escapes, so the action is wherever the cells are.
        let home = if first.has_edges() { first.bounds().unwrap_or(home) } else { home };
        Self {
            request,
            camera: following.motion,
            home,
            framer: Framer::new(following, first, home),
            frames_between_looks: (may_fit && span.ending != Ending::Loop)
                .then(|| (SECONDS_BETWEEN_LOOKS * fps).ceil() as u64),
            frames: 0,
            windows: Vec::new(),
        }
    }

    /// Takes each frame in turn, or with keyed views the frame of each key.
    pub fn add(&mut self, world: &World) -> Result<()> {
        let (request, frame) = (self.request, self.frames);
        self.frames += 1;
        if request.time.has_keyed_views() {
            let earlier = self.windows.last().map(|&(_, window)| window).or(request.window);
            let window = match (request.keys[frame as usize].view, earlier, request.board) {
                (Some(KeyView::Box(area)), ..) | (None, Some(area), _) | (.., Some(area)) => area,
                _ => view_of(world, self.home)?,
            };
            self.windows.push((world.generation(), window));
        } else if request.window.is_none() {
            self.framer.add(world);
            if self.frames_between_looks.is_some_and(|frames| frame.is_multiple_of(frames)) {
                self.look(world)?;
            }
        }
        Ok(())
    }

    fn within_grid(&self, window: Rect) -> Rect {
        self.request.grid.and_then(|grid| grid.intersection(window)).unwrap_or(window)
    }

    fn look(&mut self, world: &World) -> Result<Rect> {
        let mut window = self.framer.fixed(world)?;
        if self.request.is_title {
            let home = self.home;
            let (x, y) =
                (home.x + home.right() - window.right(), home.y + home.bottom() - window.bottom());
            window = window.union(Rect { x, y, ..window });
        }
        let window = self.windows.last().map_or(window, |&(_, earlier)| earlier.union(window));
        let window = self.within_grid(window);
        self.windows.push((world.generation(), window));
        if self.windows.len().is_multiple_of(MOST_LOOKS / 2) {
            self.frames_between_looks = self.frames_between_looks.map(|frames| frames * 2);
        }
        Ok(window)
    }

    /// The box for the picture's layout, and the views. `first` and `last` are those frames.
    pub fn finish(mut self, first: &World, last: &World) -> Result<(Rect, Views)> {
        let (request, steady) = (self.request, Views::Steady(self.camera));
        if request.time.has_keyed_views() {
            let keys =
                request.keys.iter().zip(&self.windows).map(|(&key, &(_, window))| (key, window));
            return Ok((self.windows[0].1, Views::Keyed(keys.collect())));
        } else if let Some(window) = request.window {
            return Ok((self.camera.carry(window, first.generation()), steady));
        } else if self.camera.moves() {
            return Ok((self.within_grid(self.framer.following()), steady));
        }
        let is_asked_to_fit = request.time.camera == Some(Camera::Fit);
        if let Some(usual) =
            request.usual_view.filter(|&usual| self.framer.fits_into(usual) && !is_asked_to_fit)
        {
            return Ok((usual, steady));
        }
        let whole = self.look(last)?;
        let opening = self.windows[0].1;
        let seed = first.bounds().and_then(|seed| seed.intersection(opening)).unwrap_or(opening);
        let share =
            (seed.width as f64 / whole.width as f64).max(seed.height as f64 / whole.height as f64);
        let is_large_enough = share
            >= if request.is_title { SMALL_TITLE_SHARE } else { SPECK_SHARE }
            || opening == whole;
        if self.frames_between_looks.is_none() || is_large_enough && !is_asked_to_fit {
            return Ok((whole, steady));
        }
        let least_side = whole.longer_side() / MOST_ASPECT;
        let shape = whole.resized(whole.width.max(least_side), whole.height.max(least_side));
        Ok((shape, Views::Growing { seed, windows: self.windows }))
    }
}

impl Views {
    /// Whether the scale changes, or the camera moves by fractions of a pixel.
    pub fn zooms(&self) -> bool {
        match self {
            Self::Steady(_) => false,
            Self::Growing { .. } => true,
            Self::Keyed(keys) => keys.iter().any(|&(_, window)| window != keys[0].1),
        }
    }
}
