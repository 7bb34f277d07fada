//! Indexed PNG, with as few bits a pixel as the palette allows.

use std::io::{BufRead, Seek, Write};

use fearless_simd::{Level, dispatch, mask8x64, prelude::*, u8x64};
use flate2::{Compression, write::ZlibEncoder};
use png::{BitDepth, ColorType, chunk};

use super::changes::Region;
use super::{Compressor, Encoder, Muxer, Packet, Properties, failed};
use crate::error::Result;
use crate::frame::{Frame, SLACK};
use crate::png_mark::{MARK, is_ours, text_of};
use crate::sink::Sink;

/// The text chunk that tells a frame of a sequence from a picture that was made on its own.
const ROLE_KEYWORD: &str = "Comment";
const STILL_ROLE: &str = "still";
/// The frame's number follows.
const FRAME_ROLE: &str = "frame ";

/// Level 1 is no faster and half as large again; higher levels gain little.
const LEVEL: u32 = 3;
/// With twice the bytes to read, a fifth of the time is worth a tenth more of the size.
const LEVEL_FOR_MANY_COLORS: u32 = 2;

/// Rows are handed to the compressor in batches that fit the cache.
const BATCH_BYTES: usize = 1 << 16;

const FILTER_NONE: u8 = 0;
const FILTER_UP: u8 = 2;

/// Each frame is a whole file.
pub struct Png {
    pub properties: Properties,
    pub is_still: bool,
}

impl Encoder for Png {
    fn compressor(&self) -> Compressor<'_> {
        let mut deflater = Deflater::new(&self.properties);
        Box::new(move |_, frame, bytes| {
            let region = Region::all_of(frame);
            Ok(Packet::opaque(deflater.deflate(frame, &region, bytes)?, region))
        })
    }

    fn muxer<'m>(&'m self, sink: &'m mut dyn Sink) -> Result<Box<dyn Muxer + 'm>> {
        Ok(Box::new(PngMuxer { png: self, sink }))
    }
}

struct PngMuxer<'m> {
    png: &'m Png,
    sink: &'m mut dyn Sink,
}

impl Muxer for PngMuxer<'_> {
    fn write(&mut self, index: u64, packet: &mut Packet) -> Result<()> {
        let role =
            if self.png.is_still { STILL_ROLE.into() } else { format!("{FRAME_ROLE}{index}") };
        let mut file = Vec::new();
        let mut encoder = start(&self.png.properties, &mut file).map_err(failed)?;
        encoder.add_text_chunk(ROLE_KEYWORD.into(), role).map_err(failed)?;
        let mut writer = encoder.write_header().map_err(failed)?;
        writer.write_chunk(chunk::IDAT, &packet.bytes).map_err(failed)?;
        writer.finish().map_err(failed)?;
        self.sink.write_frame(&mut file)
    }
}

/// What one of our PNGs says that it was written as.
pub enum PngOrigin {
    Still,
    /// The frame of this number in a sequence.
    Frame(u64),
    /// Version 0.1.0 does not say.
    Unstated {
        size: (u32, u32),
    },
}

/// `None` if the file is not one of our PNGs.
pub fn png_origin(file: impl BufRead + Seek) -> Option<PngOrigin> {
    let reader = png::Decoder::new(file).read_info().ok()?;
    let info = reader.info();
    if !is_ours(info) {
        return None;
    }
    let Some(role) = text_of(info, ROLE_KEYWORD) else {
        return Some(if info.is_animated() {
            PngOrigin::Still
        } else {
            PngOrigin::Unstated { size: info.size() }
        });
    };
    let number = role.strip_prefix(FRAME_ROLE).and_then(|number| number.parse().ok());
    Some(number.map_or(PngOrigin::Still, PngOrigin::Frame))
}

fn depth_of(properties: &Properties) -> BitDepth {
    match properties.palette.len() {
        ..=2 => BitDepth::One,
        3..=4 => BitDepth::Two,
        5..=16 => BitDepth::Four,
        _ => BitDepth::Eight,
    }
}

/// An encoder that is set up with the size and the palette.
pub fn start<W: Write>(
    properties: &Properties,
    sink: W,
) -> Result<png::Encoder<'static, W>, png::EncodingError> {
    let mut encoder = png::Encoder::new(sink, properties.width as u32, properties.height as u32);
    encoder.set_color(ColorType::Indexed);
    encoder.set_depth(depth_of(properties));
    encoder.set_palette(
        properties.palette.iter().flat_map(|color| &color[..3]).copied().collect::<Vec<_>>(),
    );
    if properties.palette.iter().any(|color| color[3] < 255) {
        encoder.set_trns(properties.palette.iter().map(|color| color[3]).collect::<Vec<_>>());
    }
    encoder.add_text_chunk(MARK.0.into(), MARK.1.into())?;
    Ok(encoder)
}

/// Packs, filters and compresses pixels. A repeated row is packed once; under the Up filter it is
/// all zeros.
pub struct Deflater {
    depth: BitDepth,
    zlib: ZlibEncoder<Vec<u8>>,
    scanlines: Vec<u8>,
}

impl Deflater {
    pub fn new(properties: &Properties) -> Self {
        let depth = depth_of(properties);
        let level = if depth as u8 <= 2 { LEVEL } else { LEVEL_FOR_MANY_COLORS };
        let zlib = ZlibEncoder::new(Vec::new(), Compression::new(level));
        Self { depth, zlib, scanlines: Vec::new() }
    }

    pub fn packs_pixels(&self) -> bool {
        self.depth != BitDepth::Eight
    }

    /// Appends the image data of `region` to `prefix`.
    pub fn deflate(
        &mut self,
        frame: &Frame,
        region: &Region,
        mut prefix: Vec<u8>,
    ) -> Result<Vec<u8>> {
        let width = region.columns.len();
        let length = (width * self.depth as usize).div_ceil(8);
        let (mut above, level): (&[u8], _) = (&[], Level::new());
        for (row, repeat) in frame.stripes_in(region.rows.clone()) {
            let (start, pixels) = (self.scanlines.len(), &row[region.columns.clone()]);
            // Equal rows may be stored apart, and the bytes should depend only on the pixels.
            let is_repeat = std::mem::replace(&mut above, pixels) == pixels;
            self.scanlines.push(if is_repeat { FILTER_UP } else { FILTER_NONE });
            if !is_repeat {
                let (bits, scanlines) = (self.depth as u32, &mut self.scanlines);
                dispatch!(level, simd => pack(simd, &row[region.columns.start..], width, bits, scanlines));
            }
            self.scanlines.resize(start + (1 + length) * repeat, 0);
            self.scanlines[start..]
                .iter_mut()
                .step_by(1 + length)
                .skip(1)
                .for_each(|filter| *filter = FILTER_UP);
            if self.scanlines.len() >= BATCH_BYTES {
                self.flush_scanlines()?;
            }
        }
        self.flush_scanlines()?;
        prefix.append(&mut self.zlib.reset(Vec::new()).map_err(failed)?);
        Ok(prefix)
    }

    fn flush_scanlines(&mut self) -> Result<()> {
        self.zlib.write_all(&self.scanlines).map_err(failed)?;
        self.scanlines.clear();
        Ok(())
    }
}

/// Appends `width` pixels at `bits` each, leftmost in the highest bits. `pixels` has slack after them.
#[inline(always)]
fn pack<S: Simd>(simd: S, pixels: &[u8], width: usize, bits: u32, packed: &mut Vec<u8>) {
    let (per_byte, start) = (8 / bits as usize, packed.len());
    packed.resize(start + width / per_byte + SLACK, 0);
    for x in (0..width).step_by(SLACK) {
        let (mut vector, mut filled) = (u8x64::from_slice(simd, &pixels[x..][..SLACK]), bits);
        // What lies past the row must not spill into its last byte.
        if width - x < SLACK {
            vector = mask8x64::from_bitmask(simd, (1 << (width - x)) - 1)
                .select(vector, u8x64::splat(simd, 0));
        }
        while filled < 8 {
            let (even, odd) = vector.deinterleave(vector);
            (vector, filled) = (even << filled | odd, 2 * filled);
        }
        vector.store_slice(&mut packed[start + x / per_byte..][..SLACK]);
    }
    packed.truncate(start + width.div_ceil(per_byte));
}
