//! Flags at their extremes, flags that contradict each other, and flags that do nothing.

use crate::lab::{Lab, stderr};

#[test]
fn every_numeric_flag_gives_a_file_or_a_clear_error() {
    let lab = Lab::new();
    #[rustfmt::skip]
    let flags = [
        "-n #", "--from #", "--step #", "--fps #", "--delay #", "--hold #", "--plays #", "--cell #", "--cell 1/#", "--grid #",
        "--board #x5", "--size #x500", "--board 9x9 --at #,#", "--density #", "--rng-seed #", "--threads #", "--max-bytes #",
        "--max-memory #", "--sheet #", "--size 90x90 --cell #", "--size 90x90 --cell 1/#", "--loop --step #",
    ];
    let values = [
        "0",
        "-1",
        "NaN",
        "inf",
        "1e-300",
        "4294967295",
        "576460752303423487",
        "18446744073709551615",
        "1e300",
    ];
    for seed in ["glider", "random --rng-seed 1"] {
        for flag in flags.into_iter().filter(|flag| seed == "glider" || !flag.contains("--board")) {
            for value in values {
                let job = format!("{seed} {} -q", flag.replace('#', value));
                let job = if seed == "glider" || flag.contains("--board") {
                    job
                } else {
                    format!("{job} --board 6x6")
                };
                let output = lab.command(&job).output().unwrap();
                match output.status.code() {
                    Some(0) => {
                        assert!(
                            image::open(lab.path("out").join(&lab.list("out")[0])).is_ok(),
                            "{job}"
                        );
                        std::fs::remove_dir_all(lab.path("out")).unwrap();
                    }
                    Some(1 | 2) => assert!(
                        stderr(&output).contains("error: ") && lab.list(".").is_empty(),
                        "{job}"
                    ),
                    _ => panic!("{job}: {}", stderr(&output)),
                }
            }
        }
    }
}

#[test]
fn contradictions_are_usage_errors() {
    let lab = Lab::new();
    let jobs = [
        ("--fps 5 --delay 1", "cannot be used with"),
        ("--loop -n 5", "--loop"),
        ("--loop --stop never", "--loop"),
        ("--fps 60", "50 frames a second"),
        ("--fps 90.5 -o a.apng", "90 frames a second"),
        ("--delay 0.01 -o - --format apng", "write a video"),
        ("--cell 4 --grid 4", "--grid 4"),
        ("--board 100x100 --cell 9 --size 300x300", "do not fit"),
        ("--edges torus --board 9x9 --camera follow", "infinite plane"),
        ("--dead-color black", "same color"),
        ("--alive-color transparent", "only --dead-color"),
        ("--alive-color '#00000080'", "opaque"),
        ("--dead-color transparent -o a.y4m", "no transparency"),
        ("--dead-color transparent --full-frames", "--full-frames"),
        ("--color-by fate --cell 1/2", "a pixel for each cell"),
        ("--sheet 3 -o a.gif", "--sheet"),
        ("--format apng -o a.gif", "contradicts"),
        ("-o a.jpg", "unknown extension"),
        ("-o -", "--format"),
        ("-o - --format mp4", "standard output takes"),
        ("-o - --format gif --json", "--json"),
        ("--rule B03/S23", "B0"),
    ];
    jobs.into_iter().for_each(|(flags, cause)| lab.refuses(&format!("glider {flags}"), 2, cause));
    assert!(lab.list(".").is_empty());
}

#[test]
fn idle_flags_are_reported_even_when_quiet() {
    let lab = Lab::new();
    #[rustfmt::skip]
    let jobs = [
        "--hold 2 -o frames/", "--plays 2 -o a.y4m", "--max-bytes 1MB -o a.png", "--full-frames -o a.apng", "--fps 3 -o a.png",
        "--fps 3 -o - --format png", "--force", "--density 0.2", "--rng-seed 1", "--invert", "--alive O", "--at 1,1", "--font a.ttf", "--grid-color red --grid 0", "--camera follow",
    ];
    for flags in jobs {
        let message = lab.say(&format!("toad -q {flags}"));
        assert!(
            message.starts_with(&format!("warning: {}", flags.split(' ').next().unwrap()))
                && message.contains("no effect"),
            "{flags}: {message}"
        );
    }
}
