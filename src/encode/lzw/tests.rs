//! Both coders, against an independent decoder.

use std::borrow::Cow;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::encode::changes::Region;
use crate::encode::runs::{FramePart, Runs, Unchanged};
use crate::frame::Frame;

/// Rows of random runs, some of them repeated, in parts that differ in how busy they are.
fn random_frame(rng: &mut Xoshiro256PlusPlus, colors: usize) -> Frame {
    let (mut frame, width) = (Frame::default(), *[1, 2, 63, 64, 300, 901].choose(rng).unwrap());
    frame.clear(width);
    for _ in 0..rng.random_range(1..5) {
        let (longest_run, most_repeats) =
            (*[1, 3, 20, 9999].choose(rng).unwrap(), *[1, 4, 40].choose(rng).unwrap());
        for _ in 0..rng.random_range(1..40) {
            let mut row = Vec::new();
            while row.len() < width {
                let color = rng.random_range(0..colors) as u8;
                row.extend(std::iter::repeat_n(color, rng.random_range(1..=longest_run)));
            }
            frame.push_row(&row, rng.random_range(1..=most_repeats));
        }
    }
    frame
}

/// By the `gif` crate, which shares no code with this coder.
fn decoded(stream: &[u8], width: u16, height: u16) -> Vec<u8> {
    let mut file = gif::Encoder::new(Vec::new(), width, height, &[0; 3 * 256]).unwrap();
    let frame =
        gif::Frame { width, height, buffer: Cow::Borrowed(stream), ..gif::Frame::default() };
    file.write_lzw_pre_encoded_frame(&frame).unwrap();
    let file = file.into_inner().unwrap();
    gif::Decoder::new(&file[..]).unwrap().read_next_frame().unwrap().unwrap().buffer.to_vec()
}

#[test]
fn random_frames_come_back_from_an_independent_decoder() {
    let (mut renewed, mut in_parts) = (0, 0);
    for case in 0..100 {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(case);
        let colors = *[2, 3, 5, 16, 17, 256].choose(rng).unwrap();
        let alphabet =
            Alphabet::new(colors, *[Clearing::WhenFull, Clearing::Late].choose(rng).unwrap());
        let (mut lzw, mut by_pixels) = (RunCoder::new(alphabet), PixelCoder::new(alphabet));
        // The second frame shows that nothing of the first is left in the tables.
        for _ in 0..2 {
            let (frame, mut runs, mut stream) =
                (random_frame(rng, colors), Runs::default(), Vec::new());
            let region = Region::all_of(&frame);
            runs.read(
                FramePart { frame: &frame, region: &region, before: None, clear: 0 },
                Unchanged::Opaque,
            );
            lzw.encode(&runs, &mut stream);
            let rows =
                frame.stripes().flat_map(|(row, repeat)| row[..frame.width()].repeat(repeat));
            let pixels = decoded(&stream, frame.width() as u16, frame.height() as u16);
            assert!(rows.eq(pixels.iter().copied()), "case {case}");
            renewed += usize::from(stream.len() * 2 / 3 > alphabet.last_entry);
            by_pixels.encode(&pixels, &mut stream);
            assert!(
                decoded(&stream, frame.width() as u16, frame.height() as u16) == pixels,
                "case {case}"
            );
            in_parts += usize::from(pixels.len() > 400_000 && !pixels.len().is_multiple_of(4));
        }
    }
    assert!(renewed > 40, "only {renewed} frames needed a second table");
    assert!(in_parts > 2, "only {in_parts} frames were cut into unequal parts");
}
