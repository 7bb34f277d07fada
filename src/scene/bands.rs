//! Bands of text that are the same in every frame, and the sizes that all bands share.

use super::item::Item;
use super::picture::Picture;
use super::theme::Colors;
use crate::error::{Error, Result};
use crate::text::{Paragraph, Typesetter};

/// Smaller text than this cannot be read.
pub const SMALLEST_TEXT: f32 = 8.0;
/// A slide is so many times as high as its ordinary text, which can then be read from the back of a hall.
const SLIDE_HEIGHT_PER_TEXT: f32 = 17.0;
/// A picture that is wider than a slide is as large on it as this share of its width.
const SLIDE_ASPECT: f32 = 9.0 / 16.0;
/// In a narrow picture text is smaller, so that about 25 letters fit a line.
const WIDTH_PER_TEXT: f32 = 15.0;
const SMALLEST_ORDINARY_TEXT: f32 = 12.0;
const SMALLEST_LESSER_TEXT: f32 = 10.0;

// The sizes below are in units of ordinary text.
pub const SIDE_MARGIN: f32 = 0.6;
const CAPTION_PADDING: f32 = 0.3;

/// A caption shrinks until it takes no more room than so many lines of its full size.
const CAPTION_LINES: f32 = 3.0;
/// Rather than be refused, a caption of the smallest size may take so many times that room.
const SMALLEST_CAPTION_ROOM: f32 = 4.0;
/// Each try makes a caption this much smaller, which is about the least that saves a line.
const CAPTION_SHRINKAGE: f32 = 0.88;
const MAX_CAPTION_CHARACTERS: usize = 2000;

/// A strip across the picture or a panel. Its items are measured from its own top.
#[derive(Clone, Default)]
pub struct Band {
    pub height: usize,
    pub items: Vec<Item>,
}

impl Band {
    /// Its items, with its top-left at (x, y).
    pub fn at(self, x: usize, y: usize) -> impl Iterator<Item = Item> {
        self.items.into_iter().map(move |item| item.moved(x, y))
    }
}

/// The sizes and colors that all bands of one picture or one panel share.
#[derive(Clone, Copy)]
pub struct BandStyle {
    pub colors: Colors,
    pub width: usize,
    /// The size of ordinary text, which all else is measured by.
    pub unit: f32,
    /// Whether the user gave that size, which then holds for all text.
    pub is_given: bool,
}

impl BandStyle {
    /// For a picture of about this size.
    pub fn new(picture: &Picture, width: usize, height: usize) -> Result<Self> {
        let slide_height =
            (height as f32).max(width as f32 * SLIDE_ASPECT).min(height as f32 / SLIDE_ASPECT);
        let usual = (slide_height / SLIDE_HEIGHT_PER_TEXT).min(width as f32 / WIDTH_PER_TEXT);
        let unit =
            picture.text_size.map_or(usual.max(SMALLEST_ORDINARY_TEXT).round(), |size| size as f32);
        Ok(Self { colors: picture.colors()?, width, unit, is_given: picture.text_size.is_some() })
    }

    /// The size of text that is less important, and by default has only a `share` of the ordinary size.
    pub fn lesser(&self, share: f32) -> f32 {
        if self.is_given {
            self.unit
        } else {
            (self.unit * share).round().max(SMALLEST_LESSER_TEXT)
        }
    }

    /// So many times the size of text, in whole pixels.
    pub fn units(&self, count: f32) -> usize {
        (self.unit * count).round() as usize
    }

    /// The width between the left and right margins.
    pub fn inner_width(&self) -> usize {
        self.width.saturating_sub(2 * self.units(SIDE_MARGIN)).max(1)
    }
}

/// Wraps the text into up to three lines, or else shrinks it until it takes no more room than they
/// would.
pub fn caption(text: &str, style: &BandStyle, typesetter: &mut Typesetter) -> Result<Band> {
    let too_long = || {
        Error::usage(
            "the caption or the title is too long to be read at this size; shorten it, or use a larger --size",
        )
    };
    if text.chars().count() > MAX_CAPTION_CHARACTERS {
        return Err(too_long());
    }
    let full_size = style.unit;
    let mut size = full_size;
    loop {
        let paragraph = typesetter.wrapped(text, size, style.inner_width())?;
        let is_smallest = size <= SMALLEST_TEXT;
        let room =
            CAPTION_LINES * full_size * if is_smallest { SMALLEST_CAPTION_ROOM } else { 1.0 };
        if paragraph.line_count() as f32 * size <= room {
            let height = paragraph.height() + style.units(CAPTION_PADDING);
            let item = Item::centered_text(paragraph, 0..style.width, 0..height, style.colors.ink);
            return Ok(Band { height, items: vec![item] });
        } else if is_smallest {
            return Err(too_long());
        }
        size = (size * CAPTION_SHRINKAGE).max(SMALLEST_TEXT);
    }
}

/// Lines of the user's words, all in the largest size up to `size` at which each fits into `width`.
pub fn fitted(
    lines: &[impl AsRef<str>],
    mut size: f32,
    width: usize,
    typesetter: &mut Typesetter,
) -> Result<Vec<Paragraph>> {
    if lines.iter().any(|line| line.as_ref().chars().count() > MAX_CAPTION_CHARACTERS) {
        return Err(too_narrow());
    }
    let smallest = SMALLEST_TEXT.min(size);
    loop {
        let set = lines
            .iter()
            .map(|line| typesetter.words(line.as_ref(), size))
            .collect::<Result<Vec<_>>>()?;
        let widest = set.iter().map(Paragraph::width).max().unwrap_or(0);
        if widest <= width {
            return Ok(set);
        }
        size = (size * width as f32 / widest as f32).min(size - 0.5);
        if size < smallest {
            return Err(too_narrow());
        }
    }
}

pub fn too_narrow() -> Error {
    Error::usage(
        "the picture is too small for its annotations; use a larger --size, a smaller \
         --text-size, or fewer or shorter ones",
    )
}
