//! Lays the parts of a picture over each other, one run of equal rows at a time.

use std::ops::Range;

use super::palette::BACKGROUND;
use crate::frame::Frame;
use crate::geometry::Rect;

/// One item as it looks in one frame.
pub trait Layer {
    /// Draws its row `y` onto `pixels`, which are its own columns of the picture. Returns how many
    /// rows from `y` on it would draw alike. Rows are asked for from the top down.
    fn draw_row(&mut self, y: usize, pixels: &mut [u8]) -> usize;
}

/// A layer and its place in the picture.
pub type Placed<'l> = (Rect, Box<dyn Layer + 'l>);

/// Appends the picture's `rows` to `frame`. Later layers lie on earlier ones.
pub fn compose(layers: &mut [Placed], rows: Range<usize>, frame: &mut Frame) {
    let mut pixels = vec![BACKGROUND; frame.width()];
    let mut y = rows.start;
    while y < rows.end {
        let mut end = rows.end;
        pixels.fill(BACKGROUND);
        for (area, layer) in layers.iter_mut() {
            let (top, bottom) = (area.y as usize, area.bottom() as usize);
            if y < top {
                end = end.min(top);
            } else if y < bottom {
                let alike =
                    layer.draw_row(y - top, &mut pixels[area.x as usize..area.right() as usize]);
                end = end.min(bottom).min(y + alike);
            }
        }
        frame.push_row(&pixels, end - y);
        y = end;
    }
}

/// The pixels of `frame` as a layer.
pub fn of_frame(frame: &Frame) -> impl Layer {
    FrameRows { stripes: frame.stripes(), row: &[], end: 0 }
}

struct FrameRows<'f, I> {
    stripes: I,
    /// The stripe in hand, and the row below it.
    row: &'f [u8],
    end: usize,
}

impl<'f, I: Iterator<Item = (&'f [u8], usize)>> Layer for FrameRows<'f, I> {
    fn draw_row(&mut self, y: usize, pixels: &mut [u8]) -> usize {
        while self.end <= y {
            let (row, repeat) = self.stripes.next().expect("a layer is as high as its area");
            (self.row, self.end) = (row, self.end + repeat);
        }
        pixels.copy_from_slice(&self.row[..pixels.len()]);
        self.end - y
    }
}
