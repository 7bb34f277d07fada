//! The layers of color in which cells are drawn.

use super::color_by::{self, CellLayer, CellPixels, ColorBy};
use super::page::Page;
use super::picture::Picture;
use super::state_colors;
use super::theme::Color;
use crate::frame::SLACK;
use crate::layout::{Layout, Squares};
use crate::rules::Rule;

/// How every board of a scene looks.
#[derive(Clone)]
pub struct BoardStyle {
    /// Of the first. The others have its scale and its grid.
    pub layout: Layout,
    pub color_by: ColorBy,
    pub layers: Vec<CellLayer>,
    /// Whether the two layers after the first are for marked places, dead and alive.
    pub has_marked_places: bool,
    /// For each rule whose states have colors: the number of each state's layer, from 1.
    pub states: Vec<(Rule, Vec<u8>)>,
}

impl BoardStyle {
    pub(super) fn new(picture: &Picture, page: &Page) -> Self {
        let (layout, colors, color_by) =
            (page.layouts[0], page.bands.style.colors, picture.color_by);
        let has_marked_places = page.subjects.iter().any(|subject| subject.has_marked_places);
        let marks: Vec<_> = match has_marked_places {
            true => color_by::marked_place_colors(&colors).into(),
            false => picture.mark_colors().into_iter().map(Color::rgba).collect(),
        };
        let pixels = CellPixels { side: cell_side(layout), has_alpha: page.constraints.has_alpha };
        let (mut layers, mut states) = (color_by.layers(&colors, &marks, pixels), Vec::new());
        for rule in page
            .subjects
            .iter()
            .map(|subject| subject.rule)
            .filter(|rule| color_by == ColorBy::State && rule.has_colors())
        {
            let mut numbers = vec![0];
            for color in state_colors::state_colors(rule, picture, &colors) {
                if layers.len() < usize::from(u8::MAX)
                    && layers.iter().all(|layer| layer.color != color)
                {
                    layers.push(CellLayer::full(color));
                }
                // Past what a byte can number, a state takes the nearest color.
                let gap = |&at: &usize| {
                    (0..3).map(|channel| layers[at].color[channel].abs_diff(color[channel])).max()
                };
                numbers.push((0..layers.len()).min_by_key(gap).unwrap_or(0) as u8 + 1);
            }
            numbers.resize(numbers.len().next_multiple_of(SLACK), 0);
            states.push((rule, numbers));
        }
        Self { layout, color_by, layers, has_marked_places, states }
    }
}

/// The pixels of a cell inside its grid lines; 0 if cells are blended.
pub fn cell_side(layout: Layout) -> usize {
    layout.squares.map_or(0, |Squares { pitch, grid }| pitch - grid)
}
