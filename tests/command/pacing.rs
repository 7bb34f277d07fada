//! How long clips last and how fast they go: the whole story, laps, durations and holds.

use rand::RngExt;
use serde_json::json;

use crate::decode::{self, assert_same};
use crate::lab::{Lab, number, rng};
use crate::model::*;
use crate::timeline::{Row, assert_cells_are_where_it_says};

fn steps_of(rows: &[Row]) -> Vec<usize> {
    rows.windows(2).map(|pair| pair[1].generation - pair[0].generation).collect()
}

fn assert_blinkers_blink(steps: &[usize], what: &str) {
    assert!(steps.iter().all(|&step| step == 0 || step % 2 == 1), "{what}: {steps:?}");
    let fast: Vec<_> = steps.iter().skip_while(|&&step| step <= 1).collect();
    assert!(fast.is_sorted(), "{what}: {steps:?}");
}

#[test]
fn the_natural_clip_tells_the_whole_story_in_twenty_seconds() {
    let lab = Lab::new();
    for (flags, fps, seconds) in [
        ("", 25, 22.0),
        ("-o a.apng --hold 0", 25, 20.0),
        ("-o a.webm", 30, 20.0),
        ("--fps 12", 12, 22.0),
    ] {
        let (report, rows) = lab.dry_timeline(&format!("acorn {flags}"));
        let found =
            json!([report["frames"], report["seconds"], report["last_generation"], report["stop"]]);
        assert_eq!(found, json!([20 * fps, seconds, 5207, "cycle"]), "{flags}");
        assert!((10..=12).contains(&rows[fps].generation), "{flags}: {:?}", rows[fps]);
        assert_blinkers_blink(&steps_of(&rows), flags);
    }
    assert_eq!(lab.dry("acorn -o a.mp4")["width"], 1920);
    assert!(number(&lab.dry("acorn -o a.mp4 --cell 2")["width"]) < 600);

    let short = lab.dry("diehard");
    assert_eq!(json!([short["frames"], short["seconds"]]), json!([131, 15.1]));
    // 400 generations fit into 500 frames, so none is skipped.
    let (_, rows) = lab.dry_timeline("r-pentomino --from 704");
    assert!(rows.len() == 500 && steps_of(&rows).iter().all(|&step| step <= 1));
    // The honey farm is a speck without its own view; zooming keeps its ten generations a second.
    let (report, rows) = lab.dry_timeline("honey-farm --camera fit --hold 0");
    assert_eq!(
        json!([report["frames"], rows[25].generation, rows[42].generation]),
        json!([43, 9, 16])
    );
}

#[test]
fn a_frame_is_a_step_with_n_or_step_and_in_sequences_and_streams() {
    let lab = Lab::new();
    for flags in ["-n 600", "--step 1", "-o frames/", "-o - --format y4m", "-o a.mp4 --step 1"] {
        let (_, rows) = lab.dry_timeline(&format!("acorn {flags}"));
        assert_eq!(steps_of(&rows), [1; 600], "{flags}");
        assert!(rows.iter().all(|row| row.width == rows[0].width), "{flags}");
    }
    assert!(lab.say("acorn --step 1 --dry-run").contains("cut at 600 steps"));
}

#[test]
fn a_duration_is_exact_and_reaches_the_last_generation() {
    let (lab, rng) = (Lab::new(), &mut rng(5));
    for _ in 0..40 {
        let generations = 10_f64.powf(rng.random_range(0.0..12.0)) as usize;
        let (seconds, from) = (rng.random_range(2..25), rng.random_range(0..9));
        let job = format!("glider --from {from} -n {generations} --duration {seconds} --hold 0");
        let (report, rows) = lab.dry_timeline(&job);
        assert_eq!(report["seconds"], f64::from(seconds), "{job}");
        assert_eq!(
            (rows[0].generation, rows[rows.len() - 1].generation),
            (from, from + generations),
            "{job}"
        );
        assert_blinkers_blink(&steps_of(&rows), &job);
    }
    for (job, seconds, last) in [
        ("diehard -n 9000", 3, 130),
        ("acorn -o frames/", 2, 5207),
        ("acorn -n 5000 --step 8", 4, 5000),
    ] {
        let report = lab.dry(&format!("{job} --duration {seconds} --hold 0"));
        assert_eq!(
            json!([report["seconds"], report["last_generation"]]),
            json!([f64::from(seconds), last]),
            "{job}"
        );
    }
    let rows = lab.dry_timeline("acorn -n 5000 --step 8 --duration 4").1;
    assert!(rows.iter().all(|row| row.generation % 8 == 0));
}

#[test]
fn a_lap_lasts_from_one_to_thirty_seconds() {
    let lab = Lab::new();
    let torus = |side: u32| format!("glider --edges torus --board {side}x{}", side + 1);
    for (job, frames, seconds) in [
        ("blinker".into(), 2, 1.0),
        ("pulsar".into(), 3, 1.0),
        ("glider-gun".into(), 30, 3.0),
        ("blinker --fps 10".into(), 2, 0.2),
        ("blinker -o frames/".into(), 2, 0.2),
        (torus(8), 288, 28.8),
        (torus(11), 528, 21.12),
        (torus(30), 414, 16.56),
        ("pulsar -o a.mp4".into(), 18, 6.0),
        ("simkin-gun -o a.mp4".into(), 120, 12.0),
        ("pulsar -o a.mp4 --plays 2".into(), 6, 1.0),
        ("glider-gun --duration 10".into(), 90, 10.0),
        ("glider-gun --duration 10 --fps 10".into(), 90, 9.0),
        ("simkin-gun --duration 2".into(), 40, 2.0),
    ] {
        let (report, rows) = lab.dry_timeline(&job);
        assert_eq!(
            json!([report["frames"], report["seconds"], report["stop"]]),
            json!([frames, seconds, "loop"]),
            "{job}"
        );
        let period = number(&report["period"]) as usize;
        let mut closed: Vec<_> = rows.iter().chain(&rows[..1]).map(|row| row.generation).collect();
        closed = closed.windows(2).map(|pair| (pair[1] + period - pair[0]) % period).collect();
        assert!(
            closed.iter().all(|step| step % 2 == 1 && step.abs_diff(closed[0]) <= 2),
            "{job}: {closed:?}"
        );
    }
    let (lap, laps) = (lab.gif("pulsar").1, lab.gif("pulsar --duration 2").1);
    assert_same(&laps, &[&lap[..], &lap].concat(), "laps");
}

#[test]
fn a_short_lead_in_is_skipped_and_a_long_one_shown() {
    let lab = Lab::new();
    lab.write("t.cells", "OOO\n.O.\n");
    let report = lab.dry("t.cells");
    assert_eq!(json!([report["stop"], report["first_generation"]]), json!(["loop", 9]));

    // A glider that the gun's stream shoots down.
    let gun = lab.cells("glider-gun -n 0").1.remove(0);
    let is_shown = |x: i64| {
        let seed = &gun | &shifted(&drawn("OOO/O../.O."), (x, 46));
        lab.write("duel.rle", rle(&seed, (90, 50), "B3/S23"));
        let (report, said) = (lab.dry("duel.rle"), lab.say("duel.rle --dry-run"));
        assert!(
            report["first_generation"] == 0 && number(&report["last_generation"]) > 90,
            "{x}: {said}"
        );
        said.contains("becomes a gun") && report["stop"] == "cycle"
    };
    assert!((56..64).filter(|&x| is_shown(x)).count() > 0);
}

#[test]
fn a_puffer_loops_under_a_following_camera() {
    let lab = Lab::new();
    assert!(lab.say("puffer --dry-run").contains("puffer or rake, (70,0)/140; a seamless loop"));
    // Blinker puffer 1, by Robert Wainwright.
    let seed = drawn(
        "...O...../.O...O.../O......../O....O.../OOOOO..../........./........./........./.OO....../OO.OOO.../.OOOO..../..OO...../........./.....OO../...O....O/..O....../..O.....O/..OOOOOO.",
    );
    lab.write("puffer.rle", rle(&seed, (9, 18), "B3/S23"));
    let (report, rows) = lab.timeline("puffer.rle --cell 2 -o a.gif");
    assert_eq!(
        json!([report["stop"], report["period"], report["displacement"]]),
        json!(["loop", 8, [-4, 0]])
    );
    let run = Model::plane("B3/S23").run(&seed, rows[0].generation + 8);
    let pictures = decode::gif(&lab.read("a.gif")).0;
    for (picture, row) in pictures.iter().zip(&rows) {
        assert_cells_are_where_it_says(picture, row, &run[row.generation], 0.0);
    }
    let next_lap = Row { x: rows[0].x - 4.0, population: run[run.len() - 1].len(), ..rows[0] };
    assert_cells_are_where_it_says(&pictures[0], &next_lap, &run[run.len() - 1], 0.0);
    assert_eq!(lab.dry("puffer.rle --size 1080p --cell 1")["stop"], "loop");
    assert_eq!(lab.dry("puffer.rle --camera fixed")["stop"], "limit");
}

#[test]
fn growth_without_an_ending_is_shown_until_it_is_plain() {
    let (report, rows) = Lab::new().dry_timeline("spacefiller");
    assert_eq!(json!([report["stop"], report["seconds"]]), json!(["limit", 22.0]));
    assert!(
        rows[499].width > 8.0 * rows[0].width && rows[499].population > 100 * rows[0].population
    );
}

#[test]
#[ignore = "needs Golly's patterns"]
fn metapixels_show_their_meta_generations() {
    let lab = Lab::new();
    for name in ["galaxy", "parity64"] {
        let (_, rows) =
            lab.dry_timeline(&format!("/usr/share/golly/Patterns/HashLife/metapixel-{name}.mc.gz"));
        assert!(rows.len() >= 8 && steps_of(&rows).iter().all(|&step| step == 35_328), "{name}");
    }
}

#[test]
fn holds_and_plays_repeat_frames_where_a_frame_has_no_delay() {
    let lab = Lab::new();
    let job = "r-pentomino -n 2 --cell 2 --hold-first 0.3 --hold 0.1";
    let (report, rows) = lab.timeline(&format!("{job} --plays 2 --color-by trail -o frames/"));
    let generations: Vec<_> = rows.iter().map(|row| row.generation).collect();
    assert_eq!(generations, [[0, 0, 0, 0, 1, 2, 2]; 2].concat());
    assert_eq!(json!([report["seconds"], rows[13].seconds]), json!([0.7, 1.3]));
    let (report, rows) = lab.timeline(&format!("{job} --color-by trail -o a.gif"));
    let (frames, delays) = decode::gif(&lab.read("a.gif"));
    assert_eq!(
        json!([report["seconds"], rows[1].seconds, delays]),
        json!([0.7, 0.4, [400, 100, 200]])
    );
    let repeated: Vec<_> =
        generations.iter().map(|&generation| decode::made_even(&frames[generation])).collect();
    assert_same(&decode::sequence(&lab, "frames"), &repeated, "repeats");
    lab.run(&format!("{job} -o a.y4m"));
    assert_eq!(decode::y4m(&lab.read("a.y4m")).len(), 7);
}
