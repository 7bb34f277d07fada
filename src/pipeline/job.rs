//! A job, and the stages that it goes through.

use super::budget::largest_cell_within;
use super::kind::OutputKind;
use super::options::Options;
use super::report::Report;
use super::warnings;
use super::write::write;
use crate::analysis::{Analysis, Request};
use crate::error::Result;
use crate::layout::Scale;
use crate::observer::Observer;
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

impl<'j> Job<'j> {
    /// Fails if the options are out of range or do not go together.
    pub fn new(
        seed: &'j Seed,
        options: &'j Options,
        kind: OutputKind,
        observer: &'j dyn Observer,
    ) -> Result<Self> {
        options.check(kind).map(|()| Self { seed, options, kind, observer })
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
        let history = options.picture.color_by.history();
        let typesetter = &mut options.picture.typesetter();

        let world = seed.world(options.thread_count())?;
        let analysis = Analysis::of(&world, &self.request(), observer)?;
        let mut plan_at = |cell: Option<Scale>| -> Result<Plan> {
            let picture = Picture { cell, ..options.picture.clone() };
            let page =
                Page::new(&picture, self.subject(&analysis), kind.constraints(), typesetter)?;
            let timeline = Timeline::new(
                &analysis,
                page.layout,
                self.showing(),
                &options.playback,
                history,
                observer,
            )?;
            let scene = Scene::new(&picture, &page, &timeline, typesetter)?;
            let renderer = Renderer::new(&scene, typesetter)?;
            Ok(Plan { timeline, scene, renderer })
        };
        let usual = plan_at(options.picture.cell)?;
        let usual_cell = usual.scene.board.layout.scale;
        let plan = match options.max_bytes.filter(|_| kind.is_animation() && open.is_some()) {
            Some(max_bytes) => largest_cell_within(max_bytes, self, usual, plan_at)?,
            None => usual,
        };
        warnings::about_plan(self, &plan)?;

        // Snapshots become frames and then packets on many threads, and one muxer writes them.
        let bytes = match open {
            Some(open) => write(self, &plan, open)?,
            None => 0,
        };
        let report = Report::new(seed, &analysis, &plan, bytes, usual_cell);
        Ok((plan, report))
    }

    fn request(self) -> Request {
        let Self { seed, options, .. } = self;
        Request {
            time: options.time_for(self.kind),
            board: seed.placement.board,
            usual_view: seed.usual_view.filter(|_| options.picture.size.is_none()),
            history: options.picture.color_by.history(),
            needs_populations: options.picture.counter || options.picture.graph,
        }
    }

    fn subject(self, analysis: &Analysis) -> Subject {
        let may_grow = self.seed.placement.board.is_none();
        Subject { view: analysis.view, may_grow, frames: analysis.steps.frame_count() }
    }

    fn showing(self) -> Showing {
        match (self.options.picture.sheet, self.kind) {
            (Some(_), _) => Showing::AllFramesAtOnce,
            (None, OutputKind::Still) => Showing::LastFrame,
            (None, _) => Showing::EachFrame,
        }
    }
}
