//! Soups, written in the formats that each program reads.

use std::fs;

use rand::rngs::{SysRng, Xoshiro256PlusPlus};
use rand::{RngExt, SeedableRng};

pub struct Soup {
    pub width: usize,
    pub height: usize,
    cells: Vec<bool>,
}

impl Soup {
    pub fn new(width: usize, height: usize, density: f64) -> Self {
        let mut rng = Xoshiro256PlusPlus::try_from_rng(&mut SysRng).expect("entropy");
        Self {
            width,
            height,
            cells: (0..width * height).map(|_| rng.random_bool(density)).collect(),
        }
    }

    /// One line a row, with `symbols[alive]` for each cell.
    pub fn write_rows(&self, path: &str, symbols: [&str; 2]) {
        let row = |row: &[bool]| {
            row.iter().map(|&alive| symbols[usize::from(alive)]).collect::<String>() + "\n"
        };
        fs::write(path, self.cells.chunks(self.width).map(row).collect::<String>())
            .expect("a writable folder");
    }

    /// `grid` is the letter of a bounded grid of the soup's own size.
    pub fn write_rle(&self, path: &str, grid: Option<char>) {
        let Self { width, height, .. } = self;
        let suffix = grid.map_or(String::new(), |grid| format!(":{grid}{width},{height}"));
        let mut text = format!("x = {width}, y = {height}, rule = B3/S23{suffix}\n");
        for row in self.cells.chunks(*width) {
            for (index, run) in row.chunk_by(|a, b| a == b).enumerate() {
                text.extend((run.len() > 1).then(|| run.len().to_string()));
                text.push(if run[0] { 'o' } else { 'b' });
                text.extend((index % 46 == 45).then_some('\n'));
            }
            text.push_str("$\n");
        }
        fs::write(path, text + "!\n").expect("a writable folder");
    }

    pub fn write_life106(&self, path: &str) {
        let live = (0..self.cells.len()).filter(|&at| self.cells[at]);
        let lines: String =
            live.map(|at| format!("{} {}\n", at % self.width, at / self.width)).collect();
        fs::write(path, format!("#Life 1.06\n{lines}")).expect("a writable folder");
    }

    pub fn write_png(&self, path: &str) {
        let pixels = self.cells.iter().map(|&alive| if alive { 0 } else { 255 }).collect();
        let picture = image::GrayImage::from_raw(self.width as u32, self.height as u32, pixels);
        picture.expect("a pixel for each cell").save(path).expect("a writable folder");
    }
}

/// The palette picture that ffmpeg's `paletteuse` wants: our three colors and one transparent
/// pixel.
pub fn write_palette(path: &str) {
    let color = |x: u32, y: u32| match (x, y) {
        (1, 0) => [0, 0, 0, 255],
        (2, 0) => [0x99, 0x99, 0x99, 255],
        (15, 15) => [0; 4],
        _ => [255; 4],
    };
    image::RgbaImage::from_fn(16, 16, |x, y| color(x, y).into())
        .save(path)
        .expect("a writable folder");
}
