//! Writes the formats that are not made of pixels: SVG, PDF and RLE.

use super::job::Job;
use super::plan::Plan;
use crate::encode::{Pdf, svg};
use crate::error::{Error, Result};
use crate::observer::{Stage, check_cancelled};
use crate::output::Format;
use crate::render::drawing_of;
use crate::sink::Sink;
use crate::text::Typesetter;

/// A PDF is put together in memory, and nobody leafs through more.
const MAX_PAGES: u64 = 10_000;

/// Writes the whole output to the sink that `open` gives, and returns its size.
pub fn write_document<'s>(
    job: Job,
    plan: &Plan,
    format: Format,
    typesetter: &mut Typesetter,
    open: impl FnOnce(&Plan) -> Result<Box<dyn Sink + 's>>,
) -> Result<u64> {
    let (timeline, observer, size) = (plan.timeline(), job.observer, plan.scene.size());
    observer.begin(Stage::Drawing, timeline.steps.first..timeline.steps.last);
    let mut samplers = plan.samplers();
    let mut drawing =
        |picture| Ok(drawing_of(&plan.scene, &samplers.picture(plan, picture, observer)?));
    let bytes = match format {
        Format::Svg => svg(&drawing(0)?, size, typesetter)?,
        Format::Pdf if timeline.picture_count() > MAX_PAGES => {
            return Err(Error::limit(
                "a PDF's limit is 10,000 pages; use a smaller -n or a larger --step",
            ));
        }
        Format::Pdf => {
            let mut pdf = Pdf::new(size);
            for picture in 0..timeline.picture_count() {
                check_cancelled(observer)?;
                pdf.add_page(&drawing(picture)?)?;
            }
            pdf.finish(typesetter)?
        }
        _ => {
            let mut world = timeline.world();
            world.advance_to(timeline.steps.last, observer)?;
            job.seeds[0].rle_of(&world)?.into_bytes()
        }
    };
    let mut sink = open(plan)?;
    sink.write(&bytes)?;
    sink.finish().map(|_| bytes.len() as u64)
}
