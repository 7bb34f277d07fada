//! The band that explains the colors of cells.

use super::bands::{Band, BandStyle, too_narrow};
use super::color_by::{CellLayer, Legend};
use super::item::{Content, Item};
use super::theme::Colors;
use crate::error::Result;
use crate::geometry::Rect;
use crate::text::{Paragraph, Typesetter};

// In units of ordinary text.
const LEGEND_SIZE: f32 = 0.62;
const LEGEND_MARGIN: f32 = 0.25;

/// The side of a swatch and the space after it, as shares of the legend's text size.
const SWATCH_SIDE: f32 = 1.1;
const SWATCH_SPACE: f32 = 0.4;
const SPACES_BETWEEN_ENTRIES: usize = 3;
/// A swatch's outline gains a pixel for each so many of its side.
const SWATCH_SIDE_PER_OUTLINE: i64 = 24;

/// A swatch and a label for each of the `layers` that needs one, in as few centered rows as they fit.
pub fn legend(
    legend: &Legend,
    layers: &[CellLayer],
    style: &BandStyle,
    typesetter: &mut Typesetter,
) -> Result<Band> {
    let size = style.lesser(LEGEND_SIZE);
    let (swatch, space) = ((size * SWATCH_SIDE) as usize, (size * SWATCH_SPACE) as usize);
    let mut entries = Vec::new();
    if let Some(heading) = legend.heading {
        entries.push((None, typesetter.label(heading, size)?));
    }
    for (layer, meaning) in &legend.entries {
        entries.push((Some(&layers[*layer]), typesetter.label(meaning, size)?));
    }
    let gap = SPACES_BETWEEN_ENTRIES * space;
    let entry_width = |(layer, label): &(Option<_>, Paragraph)| {
        layer.map_or(0, |_| swatch + space) + label.width() + gap
    };
    let row_width = |row: &[_]| row.iter().map(entry_width).sum::<usize>() - gap;
    let fits =
        |&per_row: &usize| entries.chunks(per_row).all(|row| row_width(row) <= style.inner_width());
    let per_row = (1..=entries.len())
        .map(|rows| entries.len().div_ceil(rows))
        .find(fits)
        .ok_or_else(too_narrow)?;

    let (line, margin, mut items) = (entries[0].1.height(), style.units(LEGEND_MARGIN), Vec::new());
    for (row, y) in entries.chunks(per_row).zip((margin..).step_by(line)) {
        let mut x = (style.width - row_width(row)) / 2;
        for entry @ (layer, label) in row {
            if let Some(layer) = layer {
                let area = Rect::new(
                    x as i64,
                    (y + (line - swatch) / 2) as i64,
                    swatch as i64,
                    swatch as i64,
                );
                items.extend(swatch_items(layer, area, &style.colors));
            }
            x += entry_width(entry);
            items.push(Item::text(
                label.clone(),
                (x - gap - label.width()) as i64,
                y as i64,
                style.colors.ink,
            ));
        }
    }
    Ok(Band { height: entries.len().div_ceil(per_row) * line + 2 * margin, items })
}

/// A cell of `layer` inside grid lines. `area` is [`swatch_side`] pixels a side, and those lines.
fn swatch_items(layer: &CellLayer, area: Rect, colors: &Colors) -> Vec<Item> {
    let cell = area.padded(-1 - area.width / SWATCH_SIDE_PER_OUTLINE);
    let mut items = Item::outline(area, cell.x - area.x, colors.grid);
    for part in layer.parts_of(cell.width as usize) {
        items
            .push(Item { area: part.shifted(cell.x, cell.y), content: Content::Fill(layer.color) });
    }
    items
}

/// The pixels of the cell in a legend's swatch.
pub fn swatch_side(style: &BandStyle) -> usize {
    let side = (style.lesser(LEGEND_SIZE) * SWATCH_SIDE) as i64;
    (side - 2 - 2 * (side / SWATCH_SIDE_PER_OUTLINE)) as usize
}
