//! The library gives what the command gives, and what only a program can use.

use std::error::Error;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use lifereel::{
    Color, Edges, Ending, ErrorKind, Finding, Format, Observer, Options, Output, Rule, Scale, Seed,
    SeedOptions, World,
};
use rand::RngExt;

use crate::decode::{self, assert_same};
use crate::lab::{Lab, rng};
use crate::model::*;

fn cells_of(world: &World) -> Cells {
    world.cells().unwrap().into_iter().collect()
}

fn gun() -> Seed {
    Seed::load("glider-gun", &SeedOptions::default()).unwrap()
}

#[test]
fn files_writers_and_frames_agree_with_the_command() {
    let (lab, options) = (Lab::new(), Options::default());
    let pictures = lab.gif("glider-gun").1;
    let report =
        lifereel::render(&gun(), &options, &Output::new(lab.path("lib.gif")).unwrap(), &())
            .unwrap();
    assert_eq!((report.ending, report.finding), (Ending::Loop, Some(Finding::Gun { period: 30 })));
    let mut bytes = Vec::new();
    lifereel::render_to(&gun(), &options, Format::Gif, &mut bytes, &()).unwrap();
    assert!(bytes == lab.read("clip.gif") && bytes == lab.read("lib.gif"));
    let mut frames = Vec::new();
    lifereel::render_frames(
        &gun(),
        &options,
        |frame| frames.push(image::DynamicImage::from(frame).into_rgba8()),
        &(),
    )
    .unwrap();
    assert_same(&frames, &pictures, "frames");
}

#[test]
fn an_observer_sees_a_long_advance_and_can_cancel_it() {
    struct Impatient(AtomicU64);
    impl Observer for Impatient {
        fn reached(&self, generation: u64) {
            self.0.store(generation, Relaxed);
        }

        fn cancelled(&self) -> bool {
            self.0.load(Relaxed) > 100_000
        }
    }
    let (mut options, observer) = (Options::default(), Impatient(AtomicU64::new(0)));
    options.time.from = 1 << 50;
    let error =
        lifereel::render_to(&gun(), &options, Format::Gif, std::io::sink(), &observer).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Interrupted);
    assert!(observer.0.load(Relaxed) < 1 << 20);
}

#[test]
fn worlds_from_coordinates_follow_the_model_on_any_thread() {
    let rng = &mut rng(13);
    let rules: [(&[u8], &[u8], &str); 3] =
        [(&[3], &[2, 3], "B3/S23"), (&[6, 3], &[2, 3], "B36/S23"), (&[2], &[], "B2/S")];
    for (birth, survival, name) in rules {
        let corner = (rng.random_range(-1000..1000), rng.random_range(-1000..1000));
        let run = Model::plane(name).run(&shifted(&soup(rng, (20, 12), 0.4), corner), 40);
        let rule = Rule::new(birth, survival).unwrap();
        assert_eq!(rule, name.parse().unwrap());
        let seed = Seed::from_cells(run[0].clone(), &SeedOptions::default()).unwrap();
        let mut world = World::new(&seed.with_rule(rule)).unwrap();
        world.step().unwrap();

        let mut copy = world.clone();
        let later = std::thread::spawn(move || copy.advance(39).map(|()| copy));
        let later = later.join().unwrap().unwrap();
        assert_eq!((world.generation(), cells_of(&world)), (1, run[1].clone()));
        assert_eq!((later.generation(), cells_of(&later)), (40, run[40].clone()));
        assert_eq!(later.population(), run[40].len() as u128);
        assert_eq!(later.bounds().unwrap().x, run[40].first().unwrap().0);
        for (x, y) in shifted(&all_cells((20, 12)).collect(), corner) {
            assert_eq!(later.is_alive(x, y), run[40].contains(&(x, y)));
        }
        assert!(!later.is_alive(i64::MAX, i64::MIN));
    }
    for (birth, survival) in [(9, 2), (3, 9)] {
        assert_eq!(Rule::new(&[birth], &[survival]).unwrap_err().kind(), ErrorKind::Usage);
    }
}

#[test]
fn a_matrix_and_an_image_are_boards() {
    let cells = soup(&mut rng(14), (70, 9), 0.4);
    let rows: Vec<Vec<bool>> =
        (0..9).map(|y| (0..70).map(|x| cells.contains(&(x, y))).collect()).collect();
    let torus = SeedOptions { edges: Some(Edges::Torus), ..SeedOptions::default() };
    let seeds = [
        (Seed::from_matrix(&rows, &SeedOptions::default()), "dead"),
        (Seed::from_matrix(&rows, &torus), "torus"),
        (Seed::from_image(plain(&cells, (70, 9), 1, 0), &SeedOptions::default()), "dead"),
    ];
    for (seed, edges) in seeds {
        let mut world = World::new(&seed.unwrap()).unwrap();
        world.advance(12).unwrap();
        assert_eq!(cells_of(&world), Model::board("B3/S23", edges, (70, 9)).run(&cells, 12)[12]);
    }
}

#[test]
fn frames_keep_their_alpha_generation_and_delay() {
    let lab = Lab::new();
    lab.run("glider-gun -n 6 --step 3 --from 5 --fps 4 --dead-color transparent -o a.apng");
    let (pictures, delays) = decode::apng(&lab.read("a.apng"));
    let mut options = Options::default();
    (options.time.generations, options.time.step, options.time.from) = (Some(6), 3, 5);
    (options.playback.fps, options.picture.dead_color) = (Some(4.0), Some(Color::TRANSPARENT));
    let frames: Vec<_> = lifereel::frames(&gun(), &options).unwrap().map(Result::unwrap).collect();
    let images: Vec<_> =
        frames.iter().map(|frame| decode::normalized(frame.image.clone())).collect();
    assert_same(&images, &pictures, "frames");
    assert!(images[0].pixels().any(|pixel| pixel[3] == 0));
    for ((frame, generation), delay) in frames.iter().zip([5, 8, 11]).zip(delays) {
        assert_eq!(
            (frame.generation, frame.delay),
            (generation, Duration::from_millis(delay.into()))
        );
    }
}

#[test]
fn frames_are_drawn_only_when_they_are_asked_for() {
    // All of them would be 800 gigabytes.
    let mut options = Options::default();
    (options.time.generations, options.picture.cell) =
        (Some(50_000), Some(Scale::PixelsPerCell(400)));
    let blinker = Seed::load("blinker", &SeedOptions::default()).unwrap();
    let mut frames = lifereel::frames(&blinker, &options).unwrap();
    assert_eq!(frames.report().frames, 50_001);
    assert_eq!(frames.nth(1).unwrap().unwrap().generation, 1);
}

#[test]
fn one_png_is_the_commands_still() {
    let (lab, mut options) = (Lab::new(), Options::default());
    options.time.from = 45;
    lab.run("glider-gun --from 45 -o a.png");
    assert!(lifereel::render_png(&gun(), &options).unwrap() == lab.read("a.png"));
}

#[test]
fn an_error_leads_to_its_source() {
    let io_kind = |error: lifereel::Error| {
        error.source()?.downcast_ref::<std::io::Error>().map(std::io::Error::kind)
    };
    let missing = Seed::load("no/such.rle", &SeedOptions::default()).err().unwrap();
    assert_eq!(io_kind(missing), Some(std::io::ErrorKind::NotFound));
    let too_short = &mut [0; 10][..];
    let full = lifereel::render_to(&gun(), &Options::default(), Format::Gif, too_short, &());
    assert_eq!(io_kind(full.unwrap_err()), Some(std::io::ErrorKind::WriteZero));
    assert_eq!(io_kind(Rule::new(&[9], &[]).unwrap_err()), None);
}
