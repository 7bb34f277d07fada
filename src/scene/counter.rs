//! The band that shows the generation and the population. Labels and digits keep their places.

use super::bands::{Band, BandStyle, too_narrow};
use super::item::{Content, Item, Value};
use crate::error::Result;
use crate::text::{Paragraph, Typesetter};
use crate::timeline::Timeline;

// In units of ordinary text.
pub const HEIGHT: f32 = 1.5;
const TEXT_SIZE: f32 = 0.8;
/// Between the two numbers, as a share of their size.
const GAP: f32 = 1.5;
/// Each try makes the text this much smaller, until the line fits.
const SHRINKAGE: f32 = 0.9;
/// Digits stay legible at a smaller size than words.
const SMALLEST_DIGITS: f32 = 6.0;

pub fn clock_name(timeline: &Timeline) -> &'static str {
    if timeline.loop_period.is_some() { "Phase" } else { "Generation" }
}

/// It has room for populations up to the largest.
pub fn counter(
    timeline: &Timeline,
    snapshot: usize,
    largest_population: u128,
    style: &BandStyle,
    typesetter: &mut Typesetter,
) -> Result<Band> {
    let places = [timeline.largest_clock().into(), largest_population]
        .map(|number: u128| number.to_string().len());
    let of_period = timeline.loop_period.map_or(String::new(), |period| format!(" of {period}"));
    let (height, color) = (style.units(HEIGHT), style.colors.ink);
    let mut size = style.lesser(TEXT_SIZE);
    while size >= SMALLEST_DIGITS {
        let mut label = |text: &str| typesetter.label(text, size);
        let [clock, period, population] = [
            label(&format!("{} ", clock_name(timeline)))?,
            label(&of_period)?,
            label("Population ")?,
        ];
        let digits = typesetter.digits(size)?;
        let number = |value, places: usize| {
            (
                places * digits[0].width(),
                Content::Number { snapshot, value, digits: digits.clone(), color },
            )
        };
        let words = |text: Paragraph, gap: usize| (text.width() + gap, Content::Text(text, color));
        let parts = [
            words(clock, 0),
            number(Value::Clock, places[0]),
            words(period, (GAP * size) as usize),
            words(population, 0),
            number(Value::Population, places[1]),
        ];
        let total: usize = parts.iter().map(|(width, _)| width).sum();
        if total > style.inner_width() {
            size *= SHRINKAGE;
            continue;
        }
        let (mut x, mut items) = ((style.width - total) / 2, Vec::new());
        for (width, content) in parts {
            items.push(match content {
                Content::Text(text, _) => {
                    Item::centered_text(text.clone(), x..x + text.width(), 0..height, color)
                }
                number => Item::new(x, 0, (width, height), number),
            });
            x += width;
        }
        return Ok(Band { height, items });
    }
    Err(too_narrow())
}
