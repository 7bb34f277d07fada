//! Lays a glider's first frames side by side on a transparent strip, as a game would load them.
//!
//! `cargo run --release --example sprite_strip` writes `sprites.png`.

use std::error::Error;

use lifereel::image::{RgbaImage, imageops};
use lifereel::{Color, Edges, Options, Scale, Seed, SeedOptions, Size};

const SPRITES: u32 = 8;

fn main() -> Result<(), Box<dyn Error>> {
    let glider = [[false, true, false], [false, false, true], [true, true, true]];
    let torus = SeedOptions {
        board: Some(Size::new(6, 6)?),
        edges: Some(Edges::Torus),
        ..SeedOptions::default()
    };
    let seed = Seed::from_matrix(glider, &torus)?;

    let mut options = Options::default();
    options.picture.cell = Some(Scale::PixelsPerCell(16));
    options.picture.dead_color = Some(Color::TRANSPARENT);

    let frames = lifereel::frames(&seed, &options)?;
    let (width, height) = (frames.report().width, frames.report().height);
    let mut strip = RgbaImage::new(SPRITES * width, height);
    // The rest of the clip is never drawn.
    for (place, frame) in (0..SPRITES).zip(frames) {
        let frame = frame?;
        println!("generation {} lasts {:?}", frame.generation, frame.delay);
        imageops::replace(&mut strip, &frame.image, (place * width).into(), 0);
    }
    Ok(strip.save("sprites.png")?)
}
