//! Flags at their extremes, flags that contradict each other, and flags that do nothing.

use rand::seq::IndexedRandom;

use crate::decode;
use crate::lab::{Lab, rng, stderr};

#[test]
fn every_numeric_flag_gives_a_file_or_a_clear_error() {
    let lab = Lab::new();
    #[rustfmt::skip]
    let flags = [
        "-n #", "--from #", "--step #", "--fps #", "--delay #", "--hold #", "--plays #", "--cell #", "--cell 1/#", "--grid #",
        "--board #x5", "--size #x500", "--board 9x9 --at #,#", "--density #", "--rng-seed #", "--threads #", "--max-bytes #",
        "--max-memory #", "--sheet #", "--size 90x90 --cell #", "--size 90x90 --cell 1/#", "--loop --step #",
        "--duration #", "--hold-first #", "--key #:9", "--key 1:#", "--key 1:9:#,0,#x5", "--view 0,#,5x#", "--cell #/3",
        "--text-size # --counter", "--toggle #,0", "--add block@#,0", "--add block@9,9,+#", "--label #,0,#x1:a", "--mark #,0,#x1:red", "--pick 0,#",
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
        ("--rule W31", "odd one"),
        ("--rule B2-a/S12 --color-by fate", "does not decide"),
        ("--rule B2/S34H --neighbors", "mean nothing"),
        ("--rule B03/S23 --mark 0,0,3x3:red", "mean nothing"),
    ];
    jobs.into_iter().for_each(|(flags, cause)| lab.refuses(&format!("glider {flags}"), 2, cause));
    assert!(lab.list(".").is_empty());
}

#[test]
fn idle_flags_are_reported_even_when_quiet() {
    let lab = Lab::new();
    #[rustfmt::skip]
    let jobs = [
        "--hold 2 -o a.png", "--hold-first 2 -o a.png", "--duration 2 -o a.png", "--plays 0 -o a.y4m", "--max-bytes 1MB -o a.png", "--full-frames -o a.apng", "--fps 3 -o a.png",
        "--fps 3 -o - --format png", "--force", "--density 0.2", "--rng-seed 1", "--invert", "--alive O", "--at 1,1", "--font a.ttf", "--grid-color red --grid 0", "--camera follow",
        "--show-edges", "--columns 2", "--label 90,90,1x1:far --view 0,0,9x9",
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

#[test]
fn any_mix_of_time_and_camera_flags_gives_its_frames_or_a_clear_error() {
    #[rustfmt::skip]
    let groups: [&[&str]; 10] = [
        &["glider", "r-pentomino", "block", "diehard --from 200", "glider-gun", "honey-farm", "random --rng-seed 1 --board 9x7", "lwss --edges torus --board 20x9"],
        &["", "", "-n 0", "-n 1", "-n 37 --step 4", "--loop", "--key 0.3:7", "--key 0:3:fit", "--key 0:0:-3,2,1x1 --key 0.7:90:-4000,0,9000x3", "--key 0.2:1:fit --key 0.4:1:5,5,7x7"],
        &["", "", "--duration 0.01", "--duration 1.3"],
        &["", "", "--camera fit", "--camera follow", "--camera fixed", "--view -2,-2,13x8"],
        &["--size 97x61", "--size 2x300", "--size 400x300", "--size 400x300", "--cell 13", "--cell 1.01", "--cell 2/7", "--cell 6.5"],
        &["", "--grid 2", "--grid-color red", "--dead-color transparent"],
        &["", "--color-by trail --theme paper", "--color-by fate --neighbors", "--counter --graph"],
        &["", "--fps 0.7", "--fps 50 --hold-first 0.1", "--plays 2 --hold 0.2"],
        &["-o a.gif", "-o a.gif --max-bytes 9kB", "-o a.apng", "-o a.y4m", "-o a.png", "-o a.png --sheet 3", "-o a.svg", "-o a.pdf", "-o a.rle"],
        &["", "", "toad", "lwss diehard --columns 1", "--rule life --rule B36/S23 --title x", "--label -1,0,3x3:a --label 2,2,9x1:b", "--mark 0,0,2x9:red", "--toggle 1,1 --show-edges"],
    ];
    let (lab, rng) = (Lab::new(), &mut rng(14));
    let mut made = 0;
    for _ in 0..400 {
        let job = groups.map(|group| *group.choose(rng).unwrap()).join(" ");
        let output = lab.command(&format!("{job} --json --timeline t.csv")).output().unwrap();
        if !output.status.success() {
            assert!(matches!(output.status.code(), Some(1 | 2)), "{job}: {}", stderr(&output));
            continue;
        }
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        let bytes = lab.read(report["output"].as_str().unwrap());
        let pictures = match report["output"].as_str().unwrap() {
            "a.gif" => decode::gif(&bytes).0,
            "a.apng" => decode::apng(&bytes).0,
            "a.y4m" => decode::y4m(&bytes),
            _ => continue,
        };
        let rows = lab.read("t.csv").iter().filter(|&&byte| byte == b'\n').count() - 1;
        assert!(report["frames"] == pictures.len() && rows == pictures.len(), "{job}");
        made += 1;
    }
    assert!(made > 30, "only {made} were made");
}
