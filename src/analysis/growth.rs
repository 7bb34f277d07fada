//! How a pattern that never repeats grows, and how long that has to be shown.

use crate::geometry::Rect;

/// An edge moves steadily if it kept one speed over so many of the search's intervals.
const STEADY_INTERVALS: usize = 3;
/// It has to gain so many cells in the latest of them, which chaos hardly ever does at an even speed.
const LEAST_STEADY_GAIN: i64 = 150;
/// How far it may be from its course: so many cells for a front's own wobble, and a share of its way.
const WOBBLE_CELLS: f64 = 12.0;
const WOBBLE_SHARE: f64 = 0.04;
/// Growth is plain to see once an edge has moved by so many sides of the seed, and so many cells.
const PLAIN_GROWTH_SIDES: i64 = 3;
const LEAST_PLAIN_GROWTH: i64 = 400;
/// A pattern that does not grow steadily is shown for as long as a glider takes to cross it four times,
/// and for at least so many generations.
const GENERATIONS_PER_SIDE: u64 = 16;
const LEAST_GENERATIONS: u64 = 2000;

/// A look at a pattern, escaping ships aside.
#[derive(Clone, Copy)]
pub struct Extent {
    pub generation: u64,
    pub area: Rect,
}

/// Extents at doubling intervals.
#[derive(Default)]
pub struct Growth(Vec<Extent>);

impl Growth {
    pub fn add(&mut self, extent: Extent) {
        self.0.push(extent);
    }

    /// The cells a generation of the fastest edge that moves steadily outward, if one does.
    pub fn steady_speed(&self) -> Option<f64> {
        let recent = self.0.last_chunk::<{ STEADY_INTERVALS + 1 }>()?;
        let edges: [fn(Rect) -> i64; 4] =
            [|area| -area.x, |area| -area.y, Rect::right, Rect::bottom];
        let speed_of = |edge: fn(Rect) -> i64| {
            let gain = |pair: &[Extent]| edge(pair[1].area) - edge(pair[0].area);
            let time = |pair: &[Extent]| (pair[1].generation - pair[0].generation) as f64;
            let latest = &recent[STEADY_INTERVALS - 1..];
            let speed = gain(latest) as f64 / time(latest);
            let is_on_course = |pair: &[Extent]| {
                let way = speed * time(pair);
                (gain(pair) as f64 - way).abs() <= WOBBLE_CELLS + WOBBLE_SHARE * way
            };
            (gain(latest) >= LEAST_STEADY_GAIN && recent.windows(2).all(is_on_course))
                .then_some(speed)
        };
        edges.into_iter().filter_map(speed_of).reduce(f64::max)
    }

    /// How many generations tell the story of a seed whose box is `home`.
    pub fn generations_to_show(&self, home: Rect) -> u64 {
        let Some(speed) = self.steady_speed() else {
            let side = self.0.last().map_or(home, |extent| extent.area).longer_side();
            return GENERATIONS_PER_SIDE.saturating_mul(side as u64).max(LEAST_GENERATIONS);
        };
        ((PLAIN_GROWTH_SIDES * home.longer_side()).max(LEAST_PLAIN_GROWTH) as f64 / speed) as u64
    }
}
