//! A number that changes from frame to frame.

use image::GrayImage;

use super::canvas::Canvas;
use super::layer::Layer;
use super::palette::{BACKGROUND, Ramp};

/// The ten digits, each in the middle of a canvas as tall as the number's area.
pub struct Digits(Vec<Canvas>);

impl Digits {
    pub fn new(masks: &[GrayImage], height: usize, ramp: Ramp) -> Self {
        let digit = |mask: &GrayImage| {
            let mut digit = Canvas::new(mask.width() as usize, height, BACKGROUND);
            digit.print(mask, 0, (height as isize - mask.height() as isize) / 2, ramp);
            digit
        };
        Self(masks.iter().map(digit).collect())
    }

    pub fn layer(&self, number: u128) -> impl Layer {
        Number(
            number
                .to_string()
                .bytes()
                .rev()
                .map(|digit| &self.0[usize::from(digit - b'0')])
                .collect(),
        )
    }
}

/// The last digit first.
struct Number<'d>(Vec<&'d Canvas>);

impl Layer for Number<'_> {
    fn draw_row(&mut self, y: usize, pixels: &mut [u8]) -> usize {
        for (digit, pixels) in self.0.iter().zip(pixels.rchunks_exact_mut(self.0[0].width)) {
            pixels.copy_from_slice(digit.row(y));
        }
        1
    }
}
