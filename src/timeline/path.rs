//! The path of a camera that zooms and pans: its viewports at some frames, and all those between.

use crate::layout::Viewport;

#[derive(Clone)]
pub struct Path {
    /// In order of their frames, from frame 0.
    pub stops: Vec<(u64, Viewport)>,
    /// Whether the camera eases out of and into each rest. Otherwise only its pans ease, at every stop.
    pub eases_zooms: bool,
}

impl Path {
    pub fn viewport_of(&self, frame: u64) -> Viewport {
        let next = self.stops.partition_point(|&(stop, _)| stop <= frame);
        let (start, from) = self.stops[next - 1];
        match self.stops.get(next) {
            Some(&(end, to)) if frame > start && to != from => {
                let time = (frame - start) as f64 / (end - start) as f64;
                let eased = eased(time, self.eases_at(next - 1), self.eases_at(next));
                between(from, to, if self.eases_zooms { eased } else { time }, eased)
            }
            _ => from,
        }
    }

    fn eases_at(&self, stop: usize) -> bool {
        let differs = |other: Option<&(u64, Viewport)>| {
            other.is_some_and(|other| other.1 != self.stops[stop].1)
        };
        let passes_through =
            stop > 0 && differs(self.stops.get(stop - 1)) && differs(self.stops.get(stop + 1));
        !(self.eases_zooms && passes_through)
    }

    pub fn least_scale(&self) -> f64 {
        self.stops.iter().map(|(_, viewport)| viewport.scale).fold(f64::MAX, f64::min)
    }
}

/// A cubic from 0 to 1 that is flat at each end that is slow, and has the slope 1 at the other.
fn eased(time: f64, starts_slowly: bool, ends_slowly: bool) -> f64 {
    let lag = if starts_slowly { 1.0 - time } else { 0.0 };
    let lead = if ends_slowly { time } else { 0.0 };
    time + time * (1.0 - time) * (lead - lag)
}

/// `zoomed` and `eased` are the shares of the zoom and of a pan alone that are done.
fn between(from: Viewport, to: Viewport, zoomed: f64, eased: f64) -> Viewport {
    let widening = from.scale / to.scale;
    // Beside a deep zoom a pan is hardly seen, and easing it alone would swing the view aside.
    let panned = zoomed + (eased - zoomed) * widening.min(widening.recip());
    // The corner moves as the width grows, so that a zoom keeps one point of the picture in place.
    let share_of_way = |widening: f64, time: f64| match widening.ln() {
        0.0 => time,
        growth => (growth * time).exp_m1() / growth.exp_m1(),
    };
    // Measured from the closer view, whose cells are the ones large enough to show an error.
    let (near, far, share) = match widening >= 1.0 {
        true => (from, to, share_of_way(widening, panned)),
        false => (to, from, share_of_way(widening.recip(), 1.0 - panned)),
    };
    let along = |cells: i64, near: f64, far: f64| near + (cells as f64 + far - near) * share;
    let shift = (
        along(far.cells.x - near.cells.x, near.offset.0, far.offset.0),
        along(far.cells.y - near.cells.y, near.offset.1, far.offset.1),
    );
    Viewport::new(
        (near.cells.x, near.cells.y),
        shift,
        from.scale / widening.powf(zoomed),
        from.size,
    )
}
