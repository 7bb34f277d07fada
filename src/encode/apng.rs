//! Animated PNG: each frame replaces the rectangle that changed.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

use png::chunk;

use super::changes::{Region, changed_region};
use super::png::{Deflater, start};
use super::{Compressor, Encoder, Muxer, Packet, Properties, failed};
use crate::error::Result;
use crate::sink::Sink;
use crate::timeline::Timing;

pub struct Apng(pub Properties);

impl Encoder for Apng {
    fn compressor(&self) -> Compressor<'_> {
        let mut deflater = Deflater::new(&self.0);
        Box::new(move |before, frame, bytes| {
            let mut region = before
                .map_or_else(|| Region::all_of(frame), |before| changed_region(before, frame));
            // ffmpeg 5 misplaces a rectangle of packed pixels unless it starts at the left edge.
            if deflater.packs_pixels() {
                region.columns.start = 0;
            }
            Ok(Packet::opaque(deflater.deflate(frame, &region, bytes)?, region))
        })
    }

    fn muxer<'m>(&'m self, sink: &'m mut dyn Sink) -> Result<Box<dyn Muxer + 'm>> {
        let (written, timing) = (Buffer::default(), self.0.timing);
        let mut encoder = start(&self.0, written.clone()).map_err(failed)?;
        encoder.set_animated(timing.frames as u32, timing.plays.into()).map_err(failed)?;
        let file = encoder.write_header().map_err(failed)?;
        Ok(Box::new(ApngMuxer { timing, file, written, sink }))
    }

    fn wants_previous(&self) -> bool {
        true
    }
}

struct ApngMuxer<'m> {
    timing: Timing,
    /// It writes to memory first, since it would end the file even when it is dropped after a failure.
    file: png::Writer<Buffer>,
    written: Buffer,
    sink: &'m mut dyn Sink,
}

impl Muxer for ApngMuxer<'_> {
    fn write(&mut self, index: u64, Packet { bytes, region, .. }: &mut Packet) -> Result<()> {
        // Control and data chunks share one numbering, in which the first frame's data has no part.
        let number = (2 * index as usize).saturating_sub(1);
        let Region { columns, rows } = region;
        let fields = [number, columns.len(), rows.len(), columns.start, rows.start];
        let mut control: Vec<u8> =
            fields.iter().flat_map(|&field| (field as u32).to_be_bytes()).collect();
        let (above, below) = self.timing.fraction(index);
        let keep_and_replace = [png::DisposeOp::None as u8, png::BlendOp::Source as u8];
        control.extend([above.to_be_bytes(), below.to_be_bytes(), keep_and_replace].as_flattened());
        self.file.write_chunk(chunk::fcTL, &control).map_err(failed)?;
        if index > 0 {
            bytes.splice(..0, (number as u32 + 1).to_be_bytes());
        }
        self.file
            .write_chunk(if index == 0 { chunk::IDAT } else { chunk::fdAT }, bytes)
            .map_err(failed)?;
        self.sink.write(&self.written.0.take())
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.file.finish().map_err(failed)?;
        self.sink.write(&self.written.0.take())
    }
}

/// Bytes that can be taken out while a writer still owns them.
#[derive(Clone, Default)]
struct Buffer(Rc<RefCell<Vec<u8>>>);

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
