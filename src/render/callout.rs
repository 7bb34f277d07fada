//! The outline and the tag of a label, over a board.

use image::GrayImage;

use super::canvas::{Canvas, copy_clipped};
use super::layer::Layer;
use super::palette::Palette;
use crate::layout::Viewport;
use crate::scene::{Callout, PlacedCallout};

pub struct DrawnCallout {
    callout: Callout,
    color: u8,
    tag: Canvas,
}

impl DrawnCallout {
    /// `text` is the coverage of its words.
    pub fn new(callout: &Callout, text: Option<GrayImage>, palette: &mut Palette) -> Self {
        let (color, (width, height)) = (palette.index(callout.color), callout.tag_size);
        let mut tag = Canvas::new(width as usize, height as usize, color);
        if let Some(text) = text {
            let margin = |room: i64, size: u32| (room - i64::from(size)) as isize / 2;
            tag.print(
                &text,
                margin(width, text.width()),
                margin(height, text.height()),
                palette.ramp(color, callout.ink),
            );
        }
        Self { callout: callout.clone(), color, tag }
    }

    pub fn layer(&self, viewport: Viewport) -> impl Layer {
        InFrame { drawn: self, placed: self.callout.placed(viewport) }
    }
}

struct InFrame<'c> {
    drawn: &'c DrawnCallout,
    placed: PlacedCallout,
}

impl Layer for InFrame<'_> {
    fn draw_row(&mut self, y: usize, pixels: &mut [u8]) -> usize {
        let (y, PlacedCallout { lines, tag }) = (y as i64, &self.placed);
        for line in lines.iter().filter(|line| (line.y..line.bottom()).contains(&y)) {
            pixels[line.x as usize..line.right() as usize].fill(self.drawn.color);
        }
        if let Some(tag) = tag.filter(|tag| (tag.y..tag.bottom()).contains(&y)) {
            copy_clipped(self.drawn.tag.row((y - tag.y) as usize), pixels, tag.x as isize);
            return 1;
        }
        let edges = lines.iter().chain(tag).flat_map(|part| [part.y, part.bottom()]);
        edges.filter(|&edge| edge > y).min().map_or(usize::MAX / 2, |edge| (edge - y) as usize)
    }
}
