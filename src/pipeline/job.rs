//! A job, and the stages that it goes through.

use std::path::Path;

use super::budget::largest_cell_within;
use super::kind::OutputKind;
use super::options::Options;
use super::report::Report;
use super::request::request;
use super::write::write;
use super::{timeline_file, warnings};
use crate::analysis::{Analysis, Request};
use crate::error::Result;
use crate::layout::{Scale, zoomed_out_for_slide};
use crate::observer::Observer;
use crate::output::check_file;
use crate::render::Renderer;
use crate::scene::{Page, Picture, Scene, Subject};
use crate::seed::Seed;
use crate::sink::Sink;
use crate::timeline::{Showing, Timeline};

#[derive(Clone, Copy)]
pub struct Job<'j> {
    pub seed: &'j Seed,
    pub options: &'j Options,
    pub kind: OutputKind,
    pub observer: &'j dyn Observer,
}

/// All that is needed to draw the frames.
pub struct Plan {
    pub timeline: Timeline,
    pub scene: Scene,
    pub renderer: Renderer,
}

impl Plan {
    /// The size of the cells in the first frame that is shown.
    pub fn first_scale(&self) -> Scale {
        match self.scene.board.layout {
            layout if layout.zooms => {
                Scale::near(self.timeline.viewport_of(self.timeline.frames_shown().start).scale)
            }
            layout => layout.scale,
        }
    }
}

impl<'j> Job<'j> {
    /// Fails if the options are out of range or do not go together.
    pub fn new(
        seed: &'j Seed,
        options: &'j Options,
        kind: OutputKind,
        observer: &'j dyn Observer,
    ) -> Result<Self> {
        options.check(kind)?;
        if let Some(path) = &options.timeline {
            check_file(path, &inputs(seed, options)).map_err(|error| error.at("--timeline"))?;
        }
        Ok(Self { seed, options, kind, observer })
    }

    /// Runs every stage but the writing.
    pub fn plan(self) -> Result<(Plan, Report)> {
        self.run(None::<fn(&Plan) -> Result<Box<dyn Sink>>>)
    }

    /// Each stage is made once from those before it, and never changed. `open` gives the output.
    pub fn run<'s>(
        self,
        open: Option<impl FnOnce(&Plan) -> Result<Box<dyn Sink + 's>>>,
    ) -> Result<(Plan, Report)> {
        let Self { seed, options, kind, observer } = self;
        warnings::before_work(self)?;
        let (request, typesetter) = (request(self)?, &mut options.picture.typesetter());

        let world = seed.world(options.thread_count())?;
        let analysis = Analysis::of(&world, &request, observer)?;
        let mut plan_at = |cell: Option<Scale>| -> Result<Plan> {
            let picture = Picture { cell, size: options.canvas(kind), ..options.picture.clone() };
            let page =
                Page::new(&picture, subject(&request, &analysis), kind.constraints(), typesetter)?;
            let timeline = Timeline::new(
                &request,
                &analysis,
                page.layout,
                self.showing(),
                &options.playback,
                observer,
            )?;
            let scene = Scene::new(&picture, &page, &timeline, typesetter)?;
            let renderer = Renderer::new(&scene, typesetter)?;
            Ok(Plan { timeline, scene, renderer })
        };
        let usual = plan_at(self.usual_cell(&request, &analysis))?;
        let usual_cell = usual.first_scale();
        let plan = match options.max_bytes.filter(|_| kind.is_animation() && open.is_some()) {
            Some(max_bytes) => largest_cell_within(max_bytes, self, usual, plan_at)?,
            None => usual,
        };
        warnings::about_plan(self, &plan)?;

        let timeline_file = timeline_file::write(self, &plan)?;
        // Snapshots become frames and then packets on many threads, and one muxer writes them.
        let bytes = open.map_or(Ok(0), |open| write(self, &plan, open))?;
        timeline_file.map(Sink::finish).transpose()?;
        let report = Report::new(seed, &analysis, &plan, bytes, usual_cell);
        Ok((plan, report))
    }

    fn usual_cell(self, request: &Request, analysis: &Analysis) -> Option<Scale> {
        let is_open = request.pacing.is_directed
            && self.options.canvas(self.kind).is_none()
            && !analysis.views.zooms();
        self.options.picture.cell.or(zoomed_out_for_slide(analysis.view).filter(|_| is_open))
    }

    fn showing(self) -> Showing {
        match (self.options.picture.sheet, self.kind) {
            (Some(_), _) => Showing::AllFramesAtOnce,
            (None, OutputKind::Still) => Showing::LastFrame,
            (None, kind) if kind.has_delays() => Showing::TimedFrames,
            (None, _) => Showing::EvenFrames,
        }
    }
}

fn subject(request: &Request, analysis: &Analysis) -> Subject {
    // A board keeps its own size, and a box of the plane grows to fill the canvas.
    let is_board =
        request.window.is_some() && request.time.view.is_none() && !request.time.has_keyed_views();
    Subject {
        view: analysis.view,
        may_grow: !is_board && request.board.is_none(),
        zooms: analysis.views.zooms() || request.board.is_some() && request.time.has_keyed_views(),
        frames: analysis.frame_count(),
    }
}

/// The files that a job reads, and must not overwrite.
pub fn inputs<'i>(seed: &'i Seed, options: &'i Options) -> Vec<&'i Path> {
    seed.path.iter().chain(&options.picture.font).map(AsRef::as_ref).collect()
}
