//! The strips below the board that do not change: the legend and the caption.

use super::canvas::Canvas;
use super::palette::{BACKGROUND, Palette, Ramp};
use super::text::Typesetter;
use super::theme::Colors;
use crate::error::{Error, Result};

/// Smaller text than this cannot be read.
pub const SMALLEST_TEXT: f32 = 8.0;
const CAPTION_LINES: f32 = 3.0;
const MAX_CAPTION_CHARACTERS: usize = 2000;

/// What annotations are drawn with.
pub struct Studio {
    pub typesetter: Typesetter,
    pub palette: Palette,
    pub colors: Colors,
    /// The picture's width.
    pub width: usize,
    /// The size of ordinary text, which all else is measured by.
    pub unit: f32,
}

impl Studio {
    pub fn resize(&mut self, width: usize, height: usize) {
        self.width = width;
        self.unit = ((width + height) as f32 / 70.0).min(width as f32 / 20.0).max(12.0).round();
    }

    /// So many times the size of text, in whole pixels.
    pub fn units(&self, count: f32) -> usize {
        (self.unit * count).round() as usize
    }

    /// The width between the left and right margins.
    pub fn inner_width(&self) -> usize {
        self.width.saturating_sub(2 * self.units(0.6)).max(1)
    }

    pub fn ink(&mut self) -> Ramp {
        self.palette.ramp(BACKGROUND, self.colors.ink)
    }

    pub fn band(&self, height: usize) -> Canvas {
        Canvas::new(self.width, height, BACKGROUND)
    }

    /// Wraps the text into up to three lines, or else shrinks it until it takes no more room than
    /// they would.
    pub fn caption(&mut self, text: &str) -> Result<Canvas> {
        let too_long = || {
            Error::usage(
                "the caption is too long to be read at this size; shorten it, or use a larger \
                 --size",
            )
        };
        if text.chars().count() > MAX_CAPTION_CHARACTERS {
            return Err(too_long());
        }
        let (text, full_size) = (text.replace('\t', " "), self.unit * 1.1);
        let mut size = full_size;
        loop {
            let paragraph = self.typesetter.shape(&text, size, Some(self.inner_width()))?;
            let is_smallest = size <= SMALLEST_TEXT;
            // Rather than refuse a caption, let the smallest text take more room.
            let room = CAPTION_LINES * full_size * if is_smallest { 4.0 } else { 1.0 };
            if paragraph.line_count() as f32 * size <= room {
                let mask = self.typesetter.rasterize(&paragraph)?;
                let mut band = self.band(mask.height + self.units(0.3));
                band.print_centered(&mask, 0..self.width, self.ink());
                return Ok(band);
            } else if is_smallest {
                return Err(too_long());
            }
            size = (size * 0.88).max(SMALLEST_TEXT);
        }
    }

    /// A swatch and a label for each color, in as few centered rows as they fit.
    pub fn legend(&mut self, entries: &[(u8, &str)]) -> Result<Canvas> {
        let size = (self.unit * 0.7).round().max(11.0);
        let (swatch, space) = ((size * 1.1) as usize, (size * 0.4) as usize);
        let mut items = Vec::new();
        for &(color, meaning) in entries {
            let label = self.typesetter.label(meaning, size)?;
            items.push((color, swatch + space + label.width + 3 * space, label));
        }
        let width_of =
            |row: &[(u8, usize, Canvas)]| row.iter().map(|item| item.1).sum::<usize>() - 3 * space;
        let fits =
            |&per_row: &usize| items.chunks(per_row).all(|row| width_of(row) <= self.inner_width());
        let per_row = [5, 3, 2, 1].into_iter().find(fits).ok_or_else(too_narrow)?;
        let (line, margin) = (items[0].2.height, self.units(0.25));
        let mut band = self.band(items.len().div_ceil(per_row) * line + 2 * margin);
        let (ink, outline) = (self.ink(), self.palette.index(self.colors.grid));
        for (row, y) in items.chunks(per_row).zip((margin..).step_by(line)) {
            let (mut x, top, edge) =
                ((self.width - width_of(row)) / 2, y + (line - swatch) / 2, 1 + swatch / 24);
            for (color, width, label) in row {
                band.fill(x..x + swatch, top..top + swatch, outline);
                band.fill(x + edge..x + swatch - edge, top + edge..top + swatch - edge, *color);
                band.print(label, (x + swatch + space) as isize, y as isize, ink);
                x += width;
            }
        }
        Ok(band)
    }
}

pub fn too_narrow() -> Error {
    Error::usage(
        "the picture is too small for its annotations; use a larger --size, or fewer of them",
    )
}
