//! Evolves a seed through its clip once, to learn where the clip ends and what the view is.

use super::course::Course;
use super::finding::{Ending, Finding};
use super::follow::camera_motion;
use super::framing::Framer;
use super::motion::Motion;
use super::source::Source;
use super::stop::{Cycle, Stop, find_cycle};
use super::time::{Camera, Time, check_generation};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Rect;
use crate::life::{Cells, Field, Window, World};
use crate::observer::Stage;

/// What drawing will need besides the frames themselves.
#[derive(Clone, Copy)]
pub struct Needs {
    /// So many generations before each frame.
    pub history: u64,
    /// The population of every frame, in advance.
    pub populations: bool,
}

#[derive(Clone)]
pub struct Clip<'a> {
    /// The world `history` generations before the first frame, or at generation 0.
    pub lead_in: World<'a>,
    pub first: u64,
    /// A static state is drawn even if it falls between two steps.
    pub last: u64,
    pub step: u64,
    pub ending: Ending,
    pub finding: Option<Finding>,
    /// Whether a natural clip ran out of steps.
    pub cut: bool,
    /// The first frame's window.
    pub view: Rect,
    pub camera: Motion,
    pub last_population: u128,
    pub last_bounds: Option<Rect>,
    /// Empty unless needed.
    pub populations: Vec<u128>,
    needs: Needs,
    source: Option<Source<'a>>,
}

impl<'a> Clip<'a> {
    /// Evolves `seed` through the clip. `board` is the view if it is given; otherwise one is
    /// chosen: `usual_view` if it holds every frame.
    pub fn plan(
        seed: World<'a>,
        board: Option<Rect>,
        usual_view: Option<Rect>,
        time: &Time,
        needs: Needs,
    ) -> Result<Self> {
        if seed.is_finite() && time.camera == Some(Camera::Follow) {
            return Err(Error::usage(
                "--camera follow needs the infinite plane; add --edges infinite",
            ));
        }
        let home = if seed.is_finite() { board } else { seed.bounds() }.unwrap_or_default();
        seed.observer().begin(Stage::Evolving, 0..time.from);
        let mut lead_in = seed.clone();
        let mut start = lead_up_to(time.from, &mut lead_in, needs)?;
        let mut course = Course::choose(&seed, &start, time, home, board)?;

        // A loop's colors have to be those of a later lap, in which all that they remember is in
        // the loop.
        let period =
            course.finding.and_then(Finding::period).filter(|_| course.ending == Ending::Loop);
        let delay = period.map_or(0, |period| needs.history.next_multiple_of(period));
        (course.first, course.end) = (course.first + delay, course.end + delay);
        if course.first > time.from {
            start = lead_up_to(course.first, &mut lead_in, needs)?;
        }

        let (camera, reach) = camera_motion(&seed, &start, &course, time, home)?;
        let mut clip = Self {
            lead_in,
            first: course.first,
            last: course.end - (course.end - course.first) % time.step,
            step: time.step,
            ending: course.ending,
            finding: course.finding,
            cut: course.capped,
            view: Rect::default(),
            camera,
            last_population: 0,
            last_bounds: None,
            populations: Vec::new(),
            needs,
            source: course.source.clone(),
        };
        let mut framer = board.is_none().then(|| Framer::new(camera, reach, clip.first));
        let last = clip.survey(&start, Some((&seed, &course)), |world| {
            framer.iter_mut().for_each(|framer| framer.add(world))
        })?;
        clip.view = match framer {
            None => camera.carry(board.unwrap_or_default(), clip.first),
            Some(framer) if camera.moves() => framer.following(),
            Some(framer) => match usual_view.filter(|&view| framer.fits_into(view)) {
                Some(view) => view,
                None => framer.fixed(&start, &last, home)?,
            },
        };
        Ok(clip)
    }

    pub fn frame_count(&self) -> u64 {
        (self.last - self.first).div_ceil(self.step) + 1
    }

    pub fn generation_of(&self, frame: u64) -> u64 {
        self.last.min(self.first + frame * self.step)
    }

    /// Whether the frame after the last would equal the first.
    pub fn is_seamless(&self) -> bool {
        match self.finding {
            Some(Finding::Oscillator { period }) if self.ending == Ending::Cycle => {
                period.is_multiple_of(self.step)
            }
            _ => self.ending == Ending::Loop,
        }
    }

    /// Passes through the frames, ends the clip where a course's stop rule says, and returns the
    /// last frame.
    fn survey(
        &mut self,
        start: &World<'a>,
        mut watch: Option<(&World<'a>, &Course)>,
        mut see: impl FnMut(&World),
    ) -> Result<World<'a>> {
        start.observer().begin(Stage::Framing, self.first..self.last);
        self.populations.clear();
        let (mut world, mut frame) = (start.clone(), 0);
        while frame < self.frame_count() {
            world.advance_to(self.generation_of(frame))?;
            see(&world);
            self.populations.extend(self.needs.populations.then(|| world.population()));
            frame += 1;
            let at_end = frame == self.frame_count();
            if let Some((seed, course)) = watch
                && course.stop != Stop::Never
                && (at_end || frame.is_power_of_two())
            {
                let tested =
                    if at_end { world.after(course.end - self.last)? } else { world.clone() };
                if let Some(cycle) = find_cycle(course.stop, seed, start, &tested, self.step)? {
                    self.stop_at(&cycle, course.end, tested.population() == 0);
                    watch = None;
                }
            }
        }
        self.populations.truncate(self.frame_count() as usize);
        if world.generation() > self.last && self.ending == Ending::Cycle {
            world = start.after(self.last - self.first)?;
        }
        self.last_population = world.population();
        self.last_bounds = world.bounds();
        Ok(world)
    }

    fn stop_at(&mut self, &Cycle { onset, period }: &Cycle, end: u64, extinct: bool) {
        let lap_end = onset + period - 1;
        if lap_end > end {
            return;
        }
        self.cut = false;
        let (ending, finding) = match period {
            1 if extinct => (Ending::Extinct, Finding::of_still(onset, true)),
            1 => (Ending::Static, Finding::of_still(onset, false)),
            _ => (Ending::Cycle, Finding::of_repeat(onset, Motion::in_place(period), self.first)),
        };
        (self.ending, self.finding) = (ending, Some(finding));
        self.last = if period == 1 {
            onset.max(self.first)
        } else {
            lap_end - (lap_end - self.first) % self.step
        };
    }

    /// Postpones a loop until its streams have filled `window`, and its stray ships have left it.
    pub fn warmed_up(&self, window: Window) -> Result<Self> {
        let mut clip = self.clone();
        let Some(source) = &self.source else { return Ok(clip) };
        let crossing = source
            .ships
            .iter()
            .filter_map(|ship| Some(*ship.passage(window.cells)?.end()))
            .fold(0.0, f64::max);
        let ready = source.world.generation() + crossing as u64 + self.needs.history;
        let delay = ready.saturating_sub(self.first).next_multiple_of(source.period);
        check_generation(self.last.saturating_add(delay))?;
        (clip.first, clip.last) = (self.first + delay, self.last + delay);
        clip.lead_in.observer().begin(Stage::Evolving, self.first..clip.first);
        let start = lead_up_to(clip.first, &mut clip.lead_in, self.needs)?;
        // The world's population grows with every lap; only the view's comes round again.
        let mut in_view = Vec::new();
        let count = |world: &World| {
            in_view.extend(
                self.needs.populations.then(|| Cells::within(world, window.cells).population()),
            )
        };
        let next_lap = clip.survey(&start, None, count)?.after(self.step)?;
        clip.populations = in_view;
        if next_lap.paint(window) != start.paint(window) {
            return Err(Error::new(
                ErrorKind::NoLoop,
                "no loop was found: the ships collide inside the view; use -n, or a smaller \
                 --board",
            ));
        }
        Ok(clip)
    }
}

/// Advances `lead_in` to where the history of generation `first` starts, and returns that
/// generation.
fn lead_up_to<'a>(first: u64, lead_in: &mut World<'a>, needs: Needs) -> Result<World<'a>> {
    lead_in.advance_to(first.saturating_sub(needs.history))?;
    lead_in.after(first - lead_in.generation())
}
