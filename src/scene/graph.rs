//! The band that plots the population.

use super::bands::{Band, BandStyle, SIDE_MARGIN, too_narrow};
use super::item::{Content, Item, Plot};
use crate::error::Result;
use crate::text::Typesetter;

// In units of ordinary text.
pub const HEIGHT: f32 = 3.4;
const LABEL_SIZE: f32 = 0.55;
const SPACE_AFTER_LABELS: f32 = 0.3;
/// Above and below the plot, for the half of each label that sticks out.
const PADDING: f32 = 0.55;
const UNITS_PER_LINE_WIDTH: f32 = 12.0;

// In pixels.
const SMALLEST_LABEL: f32 = 9.0;
/// A thinner line breaks up where it is steep.
const THINNEST_LINE: f32 = 1.4;
const HEIGHT_PER_AXIS_PIXEL: usize = 100;

pub fn graph(populations: &[u128], style: &BandStyle, typesetter: &mut Typesetter) -> Result<Band> {
    let most = populations.iter().copied().max().unwrap_or(0).max(1);
    let (height, size) = (style.units(HEIGHT), (style.unit * LABEL_SIZE).max(SMALLEST_LABEL));
    let labels = [typesetter.label(&most.to_string(), size)?, typesetter.label("0", size)?];
    let (margin, color) = (style.units(SIDE_MARGIN), style.colors.ink);
    let labels_end = margin + labels[0].width();
    let columns = labels_end + style.units(SPACE_AFTER_LABELS)..style.width.saturating_sub(margin);
    if columns.len() < 2 {
        return Err(too_narrow());
    }
    let rows = style.units(PADDING)..height - style.units(PADDING);
    let mut items = Vec::new();
    for (label, y) in labels.into_iter().zip([rows.start, rows.end]) {
        let (x, y) = ((labels_end - label.width()) as i64, y as i64 - label.height() as i64 / 2);
        items.push(Item::text(label, x, y, color));
    }
    let plot = Plot {
        values: populations.into(),
        most,
        rows,
        axis_width: 1 + height / HEIGHT_PER_AXIS_PIXEL,
        line_width: (style.unit / UNITS_PER_LINE_WIDTH).max(THINNEST_LINE),
        past_color: style.colors.accent,
        future_color: color,
    };
    items.push(Item::new(columns.start, 0, (columns.len(), height), Content::Plot(plot)));
    Ok(Band { height, items })
}
