//! The bands below the board that are the same in every frame: the legend and the caption.

use super::item::{Content, Item};
use super::theme::Colors;
use crate::error::{Error, Result};
use crate::frame::Rgba;
use crate::text::{Paragraph, Typesetter};

/// Smaller text than this cannot be read.
pub const SMALLEST_TEXT: f32 = 8.0;
/// Ordinary text is this share of a picture's width plus its height: 43 pixels at 1080p.
const SIDES_PER_TEXT_SIZE: f32 = 70.0;
/// In a narrow picture it is smaller, so that about 35 letters fit a line.
const WIDTH_PER_TEXT_SIZE: f32 = 20.0;
const SMALLEST_ORDINARY_TEXT: f32 = 12.0;

// The sizes below are in units of ordinary text.
pub const SIDE_MARGIN: f32 = 0.6;
const CAPTION_SIZE: f32 = 1.1;
const CAPTION_PADDING: f32 = 0.3;
const LEGEND_SIZE: f32 = 0.7;
const LEGEND_MARGIN: f32 = 0.25;

/// A caption shrinks until it takes no more room than so many lines of its full size.
const CAPTION_LINES: f32 = 3.0;
/// Rather than be refused, a caption of the smallest size may take so many times that room.
const SMALLEST_CAPTION_ROOM: f32 = 4.0;
/// Each try makes a caption this much smaller, which is about the least that saves a line.
const CAPTION_SHRINKAGE: f32 = 0.88;
const MAX_CAPTION_CHARACTERS: usize = 2000;

/// Legends have long words in small type, which needs more pixels than a caption.
const SMALLEST_LEGEND_TEXT: f32 = 11.0;
/// The side of a swatch and the space after it, as shares of the legend's text size.
const SWATCH_SIDE: f32 = 1.1;
const SWATCH_SPACE: f32 = 0.4;
const SPACES_BETWEEN_ENTRIES: usize = 3;
/// A swatch's outline gains a pixel for each so many of its side.
const SWATCH_SIDE_PER_OUTLINE: usize = 24;
/// The row lengths that leave five entries balanced.
const ENTRIES_PER_ROW: [usize; 4] = [5, 3, 2, 1];

/// A strip across the picture. Its items are measured from its own top.
#[derive(Clone, Default)]
pub struct Band {
    pub height: usize,
    pub items: Vec<Item>,
}

/// The sizes and colors that all bands of one picture share.
#[derive(Clone, Copy)]
pub struct BandStyle {
    pub colors: Colors,
    /// The picture's width.
    pub width: usize,
    /// The size of ordinary text, which all else is measured by.
    pub unit: f32,
}

impl BandStyle {
    pub fn new(colors: Colors, width: usize, height: usize) -> Self {
        let size =
            ((width + height) as f32 / SIDES_PER_TEXT_SIZE).min(width as f32 / WIDTH_PER_TEXT_SIZE);
        Self { colors, width, unit: size.max(SMALLEST_ORDINARY_TEXT).round() }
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
            "the caption is too long to be read at this size; shorten it, or use a larger --size",
        )
    };
    if text.chars().count() > MAX_CAPTION_CHARACTERS {
        return Err(too_long());
    }
    let (text, full_size) = (text.replace('\t', " "), style.unit * CAPTION_SIZE);
    let mut size = full_size;
    loop {
        let paragraph = typesetter.shape(&text, size, Some(style.inner_width()))?;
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

/// A swatch and a label for each color, in as few centered rows as they fit.
pub fn legend(
    entries: &[(Rgba, &str)],
    style: &BandStyle,
    typesetter: &mut Typesetter,
) -> Result<Band> {
    let size = (style.unit * LEGEND_SIZE).round().max(SMALLEST_LEGEND_TEXT);
    let (swatch, space) = ((size * SWATCH_SIDE) as usize, (size * SWATCH_SPACE) as usize);
    let mut labels = Vec::new();
    for &(color, meaning) in entries {
        labels.push((color, typesetter.label(meaning, size)?));
    }
    let gap = SPACES_BETWEEN_ENTRIES * space;
    let entry_width = |label: &Paragraph| swatch + space + label.width() + gap;
    let row_width = |row: &[(Rgba, Paragraph)]| {
        row.iter().map(|(_, label)| entry_width(label)).sum::<usize>() - gap
    };
    let fits =
        |&per_row: &usize| labels.chunks(per_row).all(|row| row_width(row) <= style.inner_width());
    let per_row = ENTRIES_PER_ROW.into_iter().find(fits).ok_or_else(too_narrow)?;

    let (line, margin) = (labels[0].1.height(), style.units(LEGEND_MARGIN));
    let (outline, mut items) = (1 + swatch / SWATCH_SIDE_PER_OUTLINE, Vec::new());
    for (row, y) in labels.chunks(per_row).zip((margin..).step_by(line)) {
        let (mut x, top) = ((style.width - row_width(row)) / 2, y + (line - swatch) / 2);
        for (color, label) in row {
            let inside = swatch - 2 * outline;
            items.push(Item::text(
                label.clone(),
                (x + swatch + space) as i64,
                y as i64,
                style.colors.ink,
            ));
            items.push(Item::new(x, top, (swatch, swatch), Content::Fill(style.colors.grid)));
            items.push(Item::new(
                x + outline,
                top + outline,
                (inside, inside),
                Content::Fill(*color),
            ));
            x += entry_width(label);
        }
    }
    Ok(Band { height: labels.len().div_ceil(per_row) * line + 2 * margin, items })
}

pub fn too_narrow() -> Error {
    Error::usage(
        "the picture is too small for its annotations; use a larger --size, or fewer of them",
    )
}
