//! The line of text that goes with each of several boards.

use super::bands::{fitted, too_narrow};
use super::counter::clock_name;
use super::page::Page;
use super::picture::Picture;
use crate::error::Result;
use crate::text::{Paragraph, Typesetter};
use crate::timeline::Timeline;

/// On a sheet the words are the same under each board, so they can be smaller than a title.
const SHEET_TEXT_SIZE: f32 = 0.75;

/// One for each board, all in one size; none for a lone board.
pub fn titles(
    picture: &Picture,
    page: &Page,
    timelines: &[Timeline],
    typesetter: &mut Typesetter,
) -> Result<Vec<Paragraph>> {
    let style = page.panels.style;
    if page.panels.title_height == 0 {
        return Ok(Vec::new());
    } else if picture.sheet.is_none() {
        let titles: Vec<_> = page.subjects.iter().map(|subject| subject.title.trim()).collect();
        return fitted(&titles, style.unit, style.width, typesetter);
    }
    let (mut words, mut numbers) = (Vec::new(), Vec::new());
    for (subject, timeline) in page.subjects.iter().zip(timelines) {
        for frame in timeline.frames_shown() {
            let (name, clock) = (clock_name(timeline), timeline.clock_of(frame));
            let mut line = match timelines.len() {
                1 => format!("{name} {clock}"),
                _ => format!("{}, {} {clock}", subject.title, name.to_lowercase()),
            };
            if picture.counter {
                line += &format!(", population {}", timeline.populations[frame as usize]);
            }
            words.push(line);
            numbers.push(clock.to_string());
        }
    }
    // Where words would be too small to read, the number alone has to do.
    let size = style.lesser(SHEET_TEXT_SIZE);
    match fitted(&words, size, style.width, typesetter) {
        Err(error) if error == too_narrow() => fitted(&numbers, size, style.width, typesetter),
        lines => lines,
    }
}
