//! Animated PNG: each frame replaces the rectangle that changed.

use png::chunk::{self, ChunkType};

use super::changes::{Region, changed_region};
use super::png::{Deflater, start};
use super::{Encoder, Film, Worker, failed};
use crate::error::Result;
use crate::frame::Frame;

/// The IEND chunk: a length, a name and a checksum.
const TRAILER_BYTES: usize = 12;

pub struct Apng(pub Film);

impl Apng {
    /// A whole file with only these chunks after its header.
    fn file_with(&self, chunks: &[(ChunkType, &[u8])]) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = start(&self.0, &mut bytes)?;
        encoder.set_animated(self.0.timing.frames as u32, self.0.timing.plays.into())?;
        let mut writer = encoder.write_header()?;
        chunks.iter().try_for_each(|&(name, data)| writer.write_chunk(name, data))?;
        writer.finish()?;
        Ok(bytes)
    }

    fn encode(
        &self,
        deflater: &mut Deflater,
        index: u64,
        before: Option<&Frame>,
        frame: &Frame,
    ) -> Result<Vec<u8>> {
        let mut region =
            before.map_or_else(|| Region::all_of(frame), |before| changed_region(before, frame));
        // ffmpeg 5 misplaces a rectangle of packed pixels unless it starts at the left edge.
        if deflater.packs_pixels() {
            region.columns.start = 0;
        }
        // Control and data chunks share one numbering, in which the first frame's data has no part.
        let number = (2 * index as usize).saturating_sub(1);
        let fields = [
            number,
            region.columns.len(),
            region.rows.len(),
            region.columns.start,
            region.rows.start,
        ];
        let mut control: Vec<u8> =
            fields.iter().flat_map(|&field| (field as u32).to_be_bytes()).collect();
        let (above, below) = self.0.timing.fraction(index);
        let keep_and_replace = [png::DisposeOp::None as u8, png::BlendOp::Source as u8];
        control.extend([above.to_be_bytes(), below.to_be_bytes(), keep_and_replace].as_flattened());
        let (name, prefix) = match index {
            0 => (chunk::IDAT, Vec::new()),
            _ => (chunk::fdAT, (number as u32 + 1).to_be_bytes().into()),
        };
        let data = deflater.deflate(frame, &region, prefix)?;
        let file = self.file_with(&[(chunk::fcTL, &control), (name, &data)]).map_err(failed)?;
        Ok(file[self.header()?.len()..file.len() - TRAILER_BYTES].into())
    }
}

impl Encoder for Apng {
    fn header(&self) -> Result<Vec<u8>> {
        let mut file = self.file_with(&[]).map_err(failed)?;
        file.truncate(file.len() - TRAILER_BYTES);
        Ok(file)
    }

    fn worker(&self) -> Worker<'_> {
        let mut deflater = Deflater::new(&self.0);
        Box::new(move |index, before, frame, _| self.encode(&mut deflater, index, before, frame))
    }

    fn trailer(&self) -> Result<Vec<u8>> {
        let mut file = self.file_with(&[]).map_err(failed)?;
        Ok(file.split_off(file.len() - TRAILER_BYTES))
    }

    fn wants_previous(&self) -> bool {
        true
    }
}
