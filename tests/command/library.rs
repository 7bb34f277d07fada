//! The library gives what the command gives.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use lifereel::{Ending, ErrorKind, Finding, Format, Observer, Options, Output, Seed, SeedOptions};

use crate::lab::Lab;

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
    crate::decode::assert_same(&frames, &pictures, "frames");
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
