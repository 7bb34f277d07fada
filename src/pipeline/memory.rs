//! How many pictures may be in the making at once, within the memory limit.

use bytesize::ByteSize;

use super::plan::Plan;
use crate::encode::Encoder;
use crate::error::{Error, Result};

/// With this many more batches than threads, no thread waits while the next batch is evolved.
const SPARE_BATCHES: usize = 2;

/// The memory that a busy picture takes on its way to the output.
#[derive(Clone, Copy)]
pub struct PictureBytes {
    /// In the thread that draws and encodes it.
    drawing: u64,
    /// In the queue: first as cells, then encoded.
    waiting: u64,
}

impl PictureBytes {
    pub fn of(plan: &Plan, encoder: &dyn Encoder) -> Self {
        let (timeline, scene) = (plan.timeline(), &plan.scene);
        let (layout, detail, (width, height)) = (scene.board.layout, scene.detail(), scene.size());
        // A row of cells is stored once, unless digits or other boards are drawn into it.
        let is_plain = plan.samples() == layout.samples() && !scene.has_neighbor_counts();
        let repeated_rows = if is_plain { layout.size().1 - layout.distinct_rows() } else { 0 };
        let frame = (width * (height - repeated_rows)) as u64;
        let frames = if encoder.wants_previous() { 2 } else { 1 };
        let bitmaps = 1
            + detail.history
            + u64::from(detail.surroundings)
            + plan.overlays[0].sets().len() as u64;
        let shades = if timeline.least_scale() < 1.0 { plan.samples() } else { 0 };
        let states = if scene.board.states.is_empty() { 0 } else { plan.samples() };
        let (compressor, packet) = encoder.bytes_for(frame);
        Self {
            drawing: frames * frame + compressor,
            waiting: bitmaps * plan.samples() / 8 + shades + states + packet,
        }
    }
}

pub struct InFlight {
    pub threads: usize,
    pub batches: usize,
    pub pictures_per_batch: u64,
}

impl InFlight {
    /// Up to so many `threads` and `pictures_per_batch`. Pictures take at most half of `max_memory`,
    /// since the world needs room too; a single one may take all of it.
    pub fn within(
        max_memory: u64,
        threads: usize,
        pictures_per_batch: u64,
        picture: PictureBytes,
    ) -> Result<Self> {
        for threads in (1..=threads).rev() {
            let wanted = Self { threads, batches: threads + SPARE_BATCHES, pictures_per_batch };
            if wanted.bytes(picture) <= max_memory / 2 {
                return Ok(wanted);
            }
        }
        let single = Self { threads: 1, batches: 1, pictures_per_batch: 1 };
        if single.bytes(picture) <= max_memory {
            return Ok(single);
        }
        Err(Error::limit(format!(
            "drawing one frame takes about {}, which is past the memory limit of {}; raise \
             --max-memory, or make the picture smaller",
            ByteSize(single.bytes(picture)),
            ByteSize(max_memory)
        )))
    }

    fn bytes(&self, picture: PictureBytes) -> u64 {
        self.threads as u64 * picture.drawing
            + self.batches as u64 * self.pictures_per_batch * picture.waiting
    }
}
