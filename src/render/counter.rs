//! The strip that shows the generation and the population. Labels and digits keep their places.

use super::bands::{SMALLEST_TEXT, Studio, too_narrow};
use super::canvas::{Canvas, copy_clipped};
use super::palette::BACKGROUND;
use crate::clip::{Clip, Ending, Finding};
use crate::error::Result;
use crate::frame::Frame;

/// Says when each frame is: its generation, or in a loop its phase.
#[derive(Clone, Copy)]
pub struct Clock {
    first: u64,
    last: u64,
    step: u64,
    period: Option<u64>,
}

impl Clock {
    pub fn of(clip: &Clip) -> Self {
        let period = clip.finding.and_then(Finding::period).filter(|_| clip.ending == Ending::Loop);
        Self { first: clip.first, last: clip.last, step: clip.step, period }
    }

    pub fn label(self) -> &'static str {
        if self.period.is_some() { "Phase" } else { "Generation" }
    }

    pub fn at(self, frame: u64) -> u64 {
        let generation = self.last.min(self.first + frame * self.step);
        self.period.map_or(generation, |period| (generation - self.first) % period)
    }

    pub fn largest(self) -> u64 {
        self.period.map_or(self.last, |period| period - 1)
    }
}

pub struct Counter {
    clock: Clock,
    populations: Vec<u128>,
    labels: Canvas,
    /// As tall as the strip.
    digits: Vec<Canvas>,
    /// Where the two numbers end.
    ends: [usize; 2],
}

impl Counter {
    pub fn height(studio: &Studio) -> usize {
        studio.units(1.9)
    }

    pub fn new(studio: &mut Studio, clip: &Clip) -> Result<Self> {
        let clock = Clock::of(clip);
        let largest = [clock.largest().into(), clip.populations.iter().copied().max().unwrap_or(0)];
        let places = largest.map(|number: u128| number.to_string().len());
        let after = clock.period.map_or(String::new(), |period| format!(" of {period}"));
        let (mut size, ink, height) = (studio.unit * 0.9, studio.ink(), Self::height(studio));
        loop {
            let mut label = |text: &str| studio.typesetter.label(text, size);
            let texts =
                [label(&format!("{} ", clock.label()))?, label(&after)?, label("Population ")?];
            let masks = studio.typesetter.digits(size)?;
            let numbers = places.map(|places| places * masks[0].width);
            let gap = (1.5 * size) as usize;
            let total =
                texts.iter().map(|text| text.width).sum::<usize>() + numbers[0] + gap + numbers[1];
            if total > studio.inner_width() {
                size = Some(size * 0.9)
                    .filter(|&size| size >= SMALLEST_TEXT * 0.75)
                    .ok_or_else(too_narrow)?;
                continue;
            }
            let (mut labels, mut x) = (studio.band(height), (studio.width - total) / 2);
            let mut place = |text: &Canvas, then: usize| {
                labels.print_centered(text, x..x + text.width, ink);
                x += text.width + then;
                x
            };
            let first_end = place(&texts[0], numbers[0]);
            place(&texts[1], gap);
            let ends = [first_end, place(&texts[2], numbers[1])];
            let digit = |mask: &Canvas| {
                let mut digit = Canvas::new(mask.width, height, BACKGROUND);
                digit.print_centered(mask, 0..mask.width, ink);
                digit
            };
            return Ok(Self {
                clock,
                populations: clip.populations.clone(),
                labels,
                digits: masks.iter().map(digit).collect(),
                ends,
            });
        }
    }

    pub fn draw(&self, index: u64, frame: &mut Frame) {
        let numbers =
            [self.clock.at(index).to_string(), self.populations[index as usize].to_string()];
        let mut row = vec![BACKGROUND; self.labels.width];
        for y in 0..self.labels.height {
            row.copy_from_slice(self.labels.row(y));
            for (number, end) in numbers.iter().zip(self.ends) {
                for (place, digit) in number.bytes().rev().enumerate() {
                    let digit = &self.digits[usize::from(digit - b'0')];
                    copy_clipped(
                        digit.row(y),
                        &mut row,
                        (end - (place + 1) * digit.width) as isize,
                    );
                }
            }
            frame.push_row(&row, 1);
        }
    }
}
