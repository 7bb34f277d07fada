//! YUV4MPEG2: raw 4:2:0 video in the limited range. Frames have even sides.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

use super::changes::Region;
use super::{Compressor, Encoder, Muxer, Packet, Properties};
use crate::error::Result;
use crate::frame::{Frame, SLACK, look_up};
use crate::sink::Sink;

/// The format cannot name its matrix. ffmpeg assumes BT.601 unless it is told otherwise.
#[derive(Clone, Copy)]
pub enum ColorMatrix {
    Bt601,
    Bt709,
}

pub struct Y4m {
    properties: Properties,
    /// Y, Cb and Cr for each palette entry, padded to whole vectors.
    tables: [Vec<u8>; 3],
}

impl Y4m {
    pub fn new(properties: Properties, matrix: ColorMatrix) -> Self {
        let (red_weight, blue_weight) = match matrix {
            ColorMatrix::Bt601 => (0.299, 0.114),
            ColorMatrix::Bt709 => (0.2126, 0.0722),
        };
        let mut tables =
            [(); 3].map(|()| vec![0; properties.palette.len().next_multiple_of(SLACK)]);
        for (index, color) in properties.palette.iter().enumerate() {
            let [red, green, blue, _] = color.map(|channel| f64::from(channel) / 255.0);
            let luma =
                red_weight * red + (1.0 - red_weight - blue_weight) * green + blue_weight * blue;
            tables[0][index] = (16.0 + 219.0 * luma).round() as u8;
            tables[1][index] = (128.0 + 112.0 * (blue - luma) / (1.0 - blue_weight)).round() as u8;
            tables[2][index] = (128.0 + 112.0 * (red - luma) / (1.0 - red_weight)).round() as u8;
        }
        Self { properties, tables }
    }

    fn encode(
        &self,
        frame: &Frame,
        [upper, lower]: &mut [Vec<u8>; 2],
        mut bytes: Vec<u8>,
    ) -> Vec<u8> {
        let (width, level) = (self.properties.width, Level::new());
        bytes.reserve(width * self.properties.height * 3 / 2 + 6);
        bytes.extend(b"FRAME\n");
        for (row, repeat) in frame.stripes() {
            dispatch!(level, simd => convert(simd, &self.tables[0], row, upper));
            (0..repeat).for_each(|_| bytes.extend(&upper[..width]));
        }
        for table in &self.tables[1..] {
            let mut has_upper = false;
            for (row, mut repeat) in frame.stripes() {
                dispatch!(level, simd => convert(simd, table, row, lower));
                if has_upper {
                    dispatch!(level, _simd => average(&upper[..width], &lower[..width], &mut bytes));
                    repeat -= 1;
                }
                if repeat >= 2 {
                    let start = bytes.len();
                    dispatch!(level, _simd => average(&lower[..width], &lower[..width], &mut bytes));
                    (1..repeat / 2)
                        .for_each(|_| bytes.extend_from_within(start..start + width / 2));
                }
                has_upper = repeat % 2 == 1;
                std::mem::swap(upper, lower);
            }
        }
        bytes
    }
}

#[inline(always)]
fn convert<S: Simd>(simd: S, table: &[u8], row: &[u8], values: &mut [u8]) {
    for (indices, values) in row.chunks_exact(SLACK).zip(values.chunks_exact_mut(SLACK)) {
        look_up(simd, table, u8x64::from_slice(simd, indices)).store_slice(values);
    }
}

/// Appends the mean of each two by two pixels.
#[inline(always)]
fn average(upper: &[u8], lower: &[u8], bytes: &mut Vec<u8>) {
    let start = bytes.len();
    bytes.resize(start + upper.len() / 2, 0);
    for ((mean, upper), lower) in
        bytes[start..].iter_mut().zip(upper.as_chunks().0).zip(lower.as_chunks().0)
    {
        let (upper, lower) = (u16::from_le_bytes(*upper), u16::from_le_bytes(*lower));
        *mean = (((upper & 255) + (upper >> 8) + (lower & 255) + (lower >> 8) + 2) / 4) as u8;
    }
}

impl Encoder for Y4m {
    fn compressor(&self) -> Compressor<'_> {
        let mut rows = [(); 2].map(|()| vec![0; self.properties.width.next_multiple_of(SLACK)]);
        Box::new(move |_, frame, bytes| {
            Ok(Packet::opaque(self.encode(frame, &mut rows, bytes), Region::all_of(frame)))
        })
    }

    fn muxer<'m>(&'m self, sink: &'m mut dyn Sink) -> Result<Box<dyn Muxer + 'm>> {
        let Properties { width, height, timing, .. } = self.properties;
        let (frames, seconds) = timing.rate.into_raw();
        let pixels = "Ip A1:1 C420jpeg XCOLORRANGE=LIMITED";
        sink.write(
            format!("YUV4MPEG2 W{width} H{height} F{frames}:{seconds} {pixels}\n").as_bytes(),
        )?;
        Ok(Box::new(Y4mMuxer(sink)))
    }

    fn bytes_for(&self, _: u64) -> (u64, u64) {
        (0, (self.properties.width * self.properties.height * 3 / 2) as u64)
    }

    fn is_raw(&self) -> bool {
        true
    }
}

struct Y4mMuxer<'m>(&'m mut dyn Sink);

impl Muxer for Y4mMuxer<'_> {
    fn write(&mut self, _: u64, packet: &mut Packet) -> Result<()> {
        self.0.write_frame(&mut packet.bytes)
    }
}
