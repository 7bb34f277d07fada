//! A job, and the stages that it goes through.

use std::path::Path;

use super::budget::largest_cell_within;
use super::documents::write_document;
use super::kind::OutputKind;
use super::options::Options;
use super::plan::Plan;
use super::report::Report;
use super::request::request;
use super::subjects::{overlay, subjects};
use super::write::write;
use super::{timeline_file, warnings};
use crate::analysis::{Analysis, Request};
use crate::error::{Error, Result};
use crate::layout::{Scale, zoomed_out_for_slide};
use crate::life::World;
use crate::observer::Observer;
use crate::output::{Format, check_file};
use crate::render::Renderer;
use crate::scene::{ColorBy, Page, Picture, Scene};
use crate::seed::Seed;
use crate::sink::Sink;
use crate::text::Typesetter;
use crate::timeline::{Showing, Timeline};

/// More could not be told apart on a slide, and each has a world of its own in memory.
const MAX_SEEDS: usize = 100;

#[derive(Clone, Copy)]
pub struct Job<'j> {
    /// One for each panel.
    pub seeds: &'j [Seed],
    pub options: &'j Options,
    pub kind: OutputKind,
    pub observer: &'j dyn Observer,
}

impl<'j> Job<'j> {
    /// Fails if the options are out of range, or do not go together or with the seeds.
    pub fn new(
        seeds: &'j [Seed],
        options: &'j Options,
        kind: OutputKind,
        observer: &'j dyn Observer,
    ) -> Result<Self> {
        options.check(kind)?;
        let job = Self { seeds, options, kind, observer };
        job.check_seeds()?;
        if let Some(path) = &options.timeline {
            check_file(path, &job.inputs()).map_err(|error| error.at("--timeline"))?;
        }
        Ok(job)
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
        let Self { seeds, options, kind, observer } = self;
        warnings::before_work(self)?;
        let typesetter = &mut options.picture.typesetter();

        let world_and_request =
            |seed: &Seed| Ok((seed.world(options.thread_count())?, request(self, seed)?));
        let worlds = seeds.iter().map(world_and_request).collect::<Result<Vec<_>>>()?;
        let analyses = Analysis::of(&worlds, observer)?;
        let mut plan_at = |cell| self.plan_at(cell, &worlds, &analyses, typesetter);
        let usual = plan_at(self.usual_cell(&worlds[0].1, &analyses))?;
        let usual_cell = usual.first_scale();
        let plan = match options.max_bytes.filter(|_| kind.is_animation() && open.is_some()) {
            Some(max_bytes) => largest_cell_within(max_bytes, self, usual, plan_at)?,
            None => usual,
        };
        warnings::about_plan(self, &plan)?;

        let timeline_file = timeline_file::write(self, &plan)?;
        let bytes = match (open, kind.format()) {
            (None, _) => 0,
            (Some(open), Some(format @ (Format::Svg | Format::Pdf | Format::Rle))) => {
                write_document(self, &plan, format, typesetter, open)?
            }
            // Snapshots become frames and then packets on many threads, and one muxer writes them.
            (Some(open), _) => write(self, &plan, open)?,
        };
        timeline_file.map(Sink::finish).transpose()?;
        let report = Report::new(seeds, &analyses, &plan, bytes, usual_cell);
        Ok((plan, report))
    }

    /// The stages that depend on the size of a cell.
    fn plan_at(
        self,
        cell: Option<Scale>,
        worlds: &[(World, Request)],
        analyses: &[Analysis],
        typesetter: &mut Typesetter,
    ) -> Result<Plan> {
        let Self { seeds, options, kind, observer } = self;
        let picture = Picture { cell, size: options.canvas(kind), ..options.picture.clone() }
            .suited_to(seeds.iter().map(Seed::rule));
        let page =
            Page::new(&picture, subjects(self, worlds, analyses), kind.constraints(), typesetter)?;
        let (mut timelines, mut overlays) = (Vec::new(), Vec::new());
        for (index, (world, request)) in worlds.iter().enumerate() {
            let (analysis, layout) = (&analyses[index], page.layouts[index]);
            let timeline = Timeline::new(
                request,
                analysis,
                layout,
                self.showing(),
                &options.playback,
                observer,
            )?;
            overlays.push(overlay(self, &seeds[index], world, analysis, timeline.steps.last)?);
            timelines.push(timeline);
        }
        let scene = Scene::new(&picture, &page, &timelines, typesetter, observer)?;
        let renderer = Renderer::new(&scene, typesetter)?;
        let titles = page.subjects.into_iter().map(|subject| subject.title).collect();
        Ok(Plan { timelines, overlays, titles, scene, renderer })
    }

    /// The files that it reads, and must not overwrite.
    pub fn inputs(self) -> Vec<&'j Path> {
        let seeds = self.seeds.iter().flat_map(|seed| &seed.paths);
        seeds.chain(&self.options.picture.font).map(AsRef::as_ref).collect()
    }

    fn check_seeds(self) -> Result<()> {
        let (seeds, picture, is_rle) =
            (self.seeds, &self.options.picture, self.kind.format() == Some(Format::Rle));
        let fault = if !(1..=MAX_SEEDS).contains(&seeds.len()) {
            "a picture has from 1 to 100 panels; for a file from each seed, use -o 'gifs/{name}.gif'"
        } else if picture.titles.len() > seeds.len() {
            "there are more --title flags than panels; drop some"
        } else if is_rle && seeds.len() > 1 {
            "RLE holds one world; give one seed, or use -o '{name}.rle' for a file from each"
        } else if picture.graph && picture.sheet.is_some() && seeds.len() > 1 {
            "a --sheet of several seeds has no room for their graphs; drop --graph"
        } else if picture.color_by == ColorBy::Difference && !seeds.iter().all(Seed::is_toggled) {
            "--color-by difference needs a cell to flip; add --toggle X,Y"
        } else if picture.color_by != ColorBy::State
            && seeds.iter().any(|seed| seed.rule().states() > 2)
        {
            "--color-by tells live cells from dead ones, which means nothing under a rule of more states, whose \
             colors tell those; drop it"
        } else if picture.color_by == ColorBy::Fate
            && !seeds.iter().all(|seed| seed.rule().is_life_like())
        {
            "--color-by fate goes by the number of eight neighbors, which does not decide a cell's fate \
             under this rule; use age or trail"
        } else if (picture.neighbors || !picture.marks.is_empty())
            && !seeds.iter().all(|seed| seed.rule().has_eight_neighbors())
        {
            "--neighbors and --mark go by a cell's eight neighbors, which mean nothing under this rule; \
             drop them"
        } else if is_rle {
            return seeds[0].rule_for_golly().map(drop);
        } else {
            return Ok(());
        };
        Err(Error::usage(fault))
    }

    fn usual_cell(self, request: &Request, analyses: &[Analysis]) -> Option<Scale> {
        let is_open = request.pacing.is_directed && self.options.canvas(self.kind).is_none();
        let lone_view = match analyses {
            [analysis] if is_open && !analysis.views.zooms() => Some(analysis.view),
            _ => None,
        };
        self.options.picture.cell.or(lone_view.and_then(zoomed_out_for_slide))
    }

    fn showing(self) -> Showing {
        match (self.options.picture.sheet, self.kind) {
            (Some(_), _) => Showing::AllFramesAtOnce,
            (None, OutputKind::Still(_)) => Showing::LastFrame,
            (None, OutputKind::Frames(Format::Pdf)) => Showing::Pages,
            (None, kind) if kind.has_delays() => Showing::TimedFrames,
            (None, _) => Showing::EvenFrames,
        }
    }
}
