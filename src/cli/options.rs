//! The options that the command's flags stand for.

use std::path::Path;

use lifereel::{Color, Options, Picture, Playback, Seed, SeedOptions, Theme, Time};

use super::args::{Args, TimeFlags};

/// `--pick` without `--sheet` makes rows of at most so many panels.
const MOST_PICKED_COLUMNS: usize = 4;

/// Each of `values`, or else the absence of one.
fn each<T: Clone>(values: &[T]) -> Vec<Option<T>> {
    if values.is_empty() { vec![None] } else { values.iter().cloned().map(Some).collect() }
}

impl Args {
    /// For each panel of `source`: one for each mix of the flags that were given several times.
    pub fn seed_options(&self, source: &Path) -> Vec<SeedOptions> {
        let world = &self.world;
        let common = SeedOptions {
            board: world.board,
            at: world.at,
            rule_folders: world.rule_folders.clone(),
            invert: world.invert,
            alive: world.alive,
            additions: world.additions.clone(),
            toggles: world.toggles.clone(),
            font: self.annotations.font.clone(),
            max_memory: self.running.max_memory.unwrap_or(SeedOptions::default().max_memory),
            ..SeedOptions::default()
        };
        // Beside a soup, the flags for soups are not meant for other seeds.
        let is_meant =
            Seed::is_soup(source) || !self.seeds.iter().any(|other| Seed::is_soup(other));
        let (densities, numbers) =
            if is_meant { (&world.density[..], &world.rng_seed[..]) } else { (&[][..], &[][..]) };
        let mut panels = Vec::new();
        for rng_seed in each(numbers) {
            for density in each(densities) {
                for rule in each(&world.rule) {
                    for edges in each(&world.edges) {
                        panels.push(SeedOptions {
                            rng_seed,
                            density,
                            rule: rule.clone(),
                            edges,
                            ..common.clone()
                        });
                    }
                }
            }
        }
        panels
    }

    pub fn options(&self) -> Options {
        let TimeFlags {
            generations,
            from,
            step,
            stop,
            seamless,
            duration,
            ref keys,
            fps,
            delay,
            hold,
            hold_first,
            plays,
        } = self.time;
        Options {
            time: Time {
                generations,
                from,
                step: step.unwrap_or(1),
                every_step: step.is_some(),
                duration,
                keys: keys.clone(),
                picks: self.output.picks.clone(),
                view: self.picture.view,
                stop,
                seamless,
                camera: self.picture.camera,
                ..Time::default()
            },
            picture: self.picture(),
            playback: Playback {
                fps: fps.or(delay.map(f64::recip)),
                hold,
                hold_first,
                plays,
                ..Playback::default()
            },
            max_bytes: self.output.max_bytes,
            full_frames: self.output.full_frames,
            timeline: self.output.timeline.clone(),
            dry_run: self.running.dry_run,
            threads: self.running.threads,
            ..Options::default()
        }
    }

    fn picture(&self) -> Picture {
        let Self { picture, annotations, output, .. } = self;
        let picks = output.picks.len();
        Picture {
            cell: picture.cell,
            grid: picture.grid,
            size: picture.size,
            theme: picture.theme.unwrap_or_default(),
            alive_color: picture.alive_color,
            // A rule's own background gives way to a theme that was asked for, even to the default one.
            dead_color: picture
                .dead_color
                .or((picture.theme == Some(Theme::Light)).then_some(Color::rgb(255, 255, 255))),
            grid_color: picture.grid_color,
            color_by: picture.color_by,
            neighbors: annotations.neighbors,
            counter: annotations.counter,
            graph: annotations.graph,
            caption: annotations.caption.clone(),
            font: annotations.font.clone(),
            sheet:
                output
                    .sheet
                    .or((picks > 0)
                        .then(|| picks.div_ceil(picks.div_ceil(MOST_PICKED_COLUMNS)) as u32)),
            columns: picture.columns,
            titles: annotations.titles.clone(),
            labels: annotations.labels.clone(),
            marks: annotations.marks.clone(),
            show_edges: annotations.show_edges,
            text_size: annotations.text_size,
            ..Picture::default()
        }
    }
}
