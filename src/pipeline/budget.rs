//! Finds the largest cell size at which an animation fits a byte budget.

use super::shoot::Take;
use crate::error::{Error, ErrorKind, Result};
use crate::output::Sink;
use crate::render::Scale;

/// Keeps nothing, and fails as soon as it has been given more than this many bytes.
struct Allowance(u64);

impl Sink for Allowance {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.0 = self
            .0
            .checked_sub(bytes.len() as u64)
            .ok_or_else(|| Error::new(ErrorKind::ClosedPipe, "over budget"))?;
        Ok(())
    }
}

/// `usual` if it fits; else the take, from `take_at`, with the largest smaller cells that do.
pub fn largest_that_fits<'a>(
    usual: Take<'a>,
    max_bytes: u64,
    take_at: impl Fn(Option<Scale>) -> Result<Take<'a>>,
) -> Result<Take<'a>> {
    let fits = |take: &Take| match take.shoot(|_| Ok(Box::new(Allowance(max_bytes)))) {
        Err(error) if error.kind() == ErrorKind::ClosedPipe => Ok(false),
        outcome => outcome.map(|_| true),
    };
    if fits(&usual)? {
        return Ok(usual);
    }
    let mut too_large = match usual.painter.scale() {
        Scale::PixelsPerCell(pitch) => pitch,
        Scale::CellsPerPixel(_) => 1,
    };
    let (mut small_enough, mut best) = (0, None);
    while too_large - small_enough > 1 {
        let pitch = small_enough.midpoint(too_large);
        match take_at(Some(Scale::PixelsPerCell(pitch))) {
            // The grid that was asked for needs larger cells.
            Err(error) if error.kind() == ErrorKind::Usage => small_enough = pitch,
            Err(error) => return Err(error),
            Ok(take) if fits(&take)? => (small_enough, best) = (pitch, Some(take)),
            Ok(_) => too_large = pitch,
        }
    }
    best.ok_or_else(|| {
        Error::limit(format!(
            "the animation does not fit --max-bytes {max_bytes} even with the smallest cells; \
             allow more, or use a smaller -n, a larger --step or a smaller --board"
        ))
    })
}
