//! Runs the world through a clip, and takes from it what each frame needs.

use std::collections::VecDeque;
use std::sync::Arc;

use super::layout::Layout;
use crate::clip::Clip;
use crate::error::Result;
use crate::geometry::Rect;
use crate::life::{Bitmap, Field, Window, World};

/// The cells of one frame.
#[derive(Clone)]
pub struct Shot {
    /// The frame's place in the clip.
    pub index: u64,
    pub cells: Arc<Bitmap>,
    /// The same window in the generations before, latest first.
    pub past: Vec<Arc<Bitmap>>,
    /// The window and one cell all around it, for counting neighbors.
    pub surroundings: Option<Arc<Bitmap>>,
    /// The pixels of the first column and row that have scrolled out of sight.
    pub scroll: (usize, usize),
}

/// An earlier generation. A moving camera has to see it again through each new window.
enum Memory<'a> {
    Painted(Arc<Bitmap>),
    Whole(World<'a>),
}

pub struct Shots<'c, 'a> {
    clip: &'c Clip<'a>,
    layout: Layout,
    history: u64,
    with_surroundings: bool,
    world: World<'a>,
    /// Latest first.
    memories: VecDeque<Memory<'a>>,
}

impl<'c, 'a> Shots<'c, 'a> {
    pub(super) fn new(
        clip: &'c Clip<'a>,
        layout: Layout,
        history: u64,
        with_surroundings: bool,
    ) -> Self {
        Self {
            clip,
            layout,
            history,
            with_surroundings,
            world: clip.lead_in.clone(),
            memories: VecDeque::new(),
        }
    }

    /// Frames have to be taken in order, but may be skipped.
    pub fn take(&mut self, index: u64) -> Result<Shot> {
        let generation = self.clip.generation_of(index);
        let (window, scroll) = self.window_at(generation);
        self.world.advance_to(generation.saturating_sub(self.history))?;
        while self.world.generation() < generation {
            self.memories.push_front(match self.clip.camera.moves() {
                true => Memory::Whole(self.world.clone()),
                false => Memory::Painted(Arc::new(self.world.paint(window))),
            });
            self.memories.truncate(self.history as usize);
            self.world.advance(1)?;
        }
        let past = self.memories.iter().map(|memory| match memory {
            Memory::Painted(bitmap) => bitmap.clone(),
            Memory::Whole(world) => Arc::new(world.paint(window)),
        });
        let surroundings = self
            .with_surroundings
            .then(|| Arc::new(self.world.paint_across_edges(window.cells.padded(1))));
        Ok(Shot {
            index,
            cells: Arc::new(self.world.paint(window)),
            past: past.collect(),
            surroundings,
            scroll,
        })
    }

    fn window_at(&self, generation: u64) -> (Window, (usize, usize)) {
        let Layout { window, pitch, .. } = self.layout;
        if !self.clip.camera.moves() {
            return (window, (0, 0));
        }
        let (x, y) = self.clip.camera.travel(generation - self.clip.first, pitch as u32);
        let split = |pixels: i128| {
            (pixels.div_euclid(pitch as i128) as i64, pixels.rem_euclid(pitch as i128) as usize)
        };
        let ((dx, scroll_x), (dy, scroll_y)) = (split(x), split(y));
        // Part of one more column and row scrolls into sight.
        let Rect { x, y, width, height } = window.cells;
        (
            Window { cells: Rect::new(x + dx, y + dy, width + 1, height + 1), ..window },
            (scroll_x, scroll_y),
        )
    }
}
