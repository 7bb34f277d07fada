//! The band that plots the population against the generation.

use super::bands::{Band, BandStyle, SIDE_MARGIN, too_narrow};
use super::counter::clock_name;
use super::item::{Content, Item, Plot};
use super::theme::mix;
use crate::error::Result;
use crate::text::Typesetter;
use crate::timeline::Timeline;

// In units of ordinary text.
const PLOT_HEIGHT: f32 = 2.2;
const LABEL_SIZE: f32 = 0.55;
const SPACE_AFTER_LABELS: f32 = 0.25;
const UNITS_PER_LINE_WIDTH: f32 = 12.0;
const UNITS_PER_AXIS_PIXEL: f32 = 30.0;
/// The rows for the name of an axis, as a share of its text's size.
const NAME_HEIGHT: f32 = 1.6;

/// In pixels. A thinner line breaks up where it is steep.
const THINNEST_LINE: f32 = 1.4;
/// How far the axes are from the background to the ink.
const AXIS_STRENGTH: f32 = 0.6;

fn name_height(style: &BandStyle) -> usize {
    (style.lesser(LABEL_SIZE) * NAME_HEIGHT) as usize
}

pub fn height(style: &BandStyle) -> usize {
    style.units(PLOT_HEIGHT) + 2 * name_height(style)
}

/// The plot's top stands for `most` cells.
pub fn graph(
    timeline: &Timeline,
    snapshot: usize,
    most: u128,
    style: &BandStyle,
    typesetter: &mut Typesetter,
) -> Result<Band> {
    let (most, ink, height) = (most.max(1), style.colors.ink, height(style));
    let steps = &timeline.steps;
    let (first, last) = match timeline.loop_period {
        Some(_) => (0, steps.last - steps.first),
        None => (steps.first, steps.last),
    };
    let mut label = |text: String| typesetter.label(&text, style.lesser(LABEL_SIZE));
    let [top, zero, name] =
        [label(most.to_string())?, label("0".into())?, label("Population".into())?];
    let [start, end, clock] =
        [label(first.to_string())?, label(last.to_string())?, label(clock_name(timeline).into())?];

    let (margin, space) = (style.units(SIDE_MARGIN), style.units(SPACE_AFTER_LABELS));
    let labels_end = margin + top.width();
    let (columns, rows) = (
        labels_end + space..style.width.saturating_sub(margin),
        name_height(style)..height - name_height(style),
    );
    if columns.len() < name.width().max(clock.width()) {
        return Err(too_narrow());
    }
    let mut items = Vec::new();
    for (label, y) in [(top, rows.start), (zero, rows.end)] {
        let (x, y) = ((labels_end - label.width()) as i64, y as i64 - label.height() as i64 / 2);
        items.push(Item::text(label, x, y, ink));
    }
    let axis = 1 + (style.unit / UNITS_PER_AXIS_PIXEL) as usize;
    let below = rows.end + axis..height;
    items.push(Item::centered_text(
        name.clone(),
        columns.start..columns.start + name.width(),
        0..rows.start,
        ink,
    ));
    if 2 * (start.width().max(end.width()) + space) + clock.width() <= columns.len() {
        items.push(Item::centered_text(
            start.clone(),
            columns.start..columns.start + start.width(),
            below.clone(),
            ink,
        ));
        items.push(Item::centered_text(
            end.clone(),
            columns.end - end.width()..columns.end,
            below.clone(),
            ink,
        ));
    }
    items.push(Item::centered_text(clock, columns.clone(), below, ink));
    let axis_color = Content::Fill(mix(style.colors.dead, ink, AXIS_STRENGTH));
    items.push(Item::new(
        columns.start - axis,
        rows.start,
        (axis, rows.len() + axis),
        axis_color.clone(),
    ));
    items.push(Item::new(columns.start, rows.end, (columns.len(), axis), axis_color));

    let line_width = (style.unit / UNITS_PER_LINE_WIDTH).max(THINNEST_LINE);
    let point = |(frame, &population): (u64, &u128)| {
        let across =
            (steps.generation_of(frame) - steps.first) as f64 / (last - first).max(1) as f64;
        let down = 1.0 - population as f64 / most as f64;
        (
            across as f32 * columns.len() as f32,
            line_width / 2.0 + down as f32 * (rows.len() as f32 - line_width),
        )
    };
    let plot = Plot {
        points: (0..).zip(&timeline.populations).map(point).collect(),
        line_width,
        color: style.colors.accent,
    };
    items.push(Item::new(
        columns.start,
        rows.start,
        (columns.len(), rows.len()),
        Content::Plot { snapshot, plot },
    ));
    Ok(Band { height, items })
}
