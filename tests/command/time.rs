//! Which generations are drawn, why a clip stops, and how it plays.

use rand::RngExt;
use serde_json::json;

use crate::decode;
use crate::lab::{Lab, rng};
use crate::model::*;

#[test]
fn clips_stop_where_they_should() {
    let lab = Lab::new();
    let cases = [
        ("honey-farm -n 15", 16, 15, "limit"),
        ("honey-farm -n 16", 17, 16, "static"),
        ("honey-farm -n 100", 17, 16, "static"),
        ("honey-farm -n 100 --step 5", 5, 16, "static"),
        ("honey-farm -n 17 --step 10", 3, 16, "static"),
        ("honey-farm -n 100 --from 50", 1, 50, "static"),
        ("honey-farm -n 30 --stop never", 31, 30, "limit"),
        ("blinker -n 8", 9, 8, "limit"),
        ("blinker -n 8 --step 2", 5, 8, "limit"),
        ("blinker -n 8 --stop cycle", 2, 1, "cycle"),
        ("blinker --stop never", 601, 600, "limit"),
        ("pentadecathlon -n 100 --step 7 --stop cycle", 3, 14, "cycle"),
        ("pulsar", 3, 2, "loop"),
        ("diehard -n 500", 131, 130, "extinct"),
        ("glider -n 10 --step 4 --stop cycle", 3, 8, "limit"),
    ];
    for (job, frames, last, stop) in cases {
        let (report, pictures) = lab.gif(&format!("{job} --cell 2"));
        assert_eq!(
            json!([report["frames"], report["last_generation"], report["stop"]]),
            json!([frames, last, stop]),
            "{job}"
        );
        assert_eq!(pictures.len(), frames, "{job}");
    }
    assert!(lab.say("honey-farm -n 100").contains("population 24: static at generation 16"));
    assert!(lab.say("honey-farm --from 50").contains("static at generation 16"));
    assert!(lab.say("diehard -n 500").contains("extinct at generation 130"));
}

#[test]
fn stop_rules_match_the_model_at_any_step() {
    let (lab, rng) = (Lab::new(), &mut rng(3));
    for case in 0..80 {
        let (board, edges) =
            ((rng.random_range(3..9), rng.random_range(3..9)), FINITE_EDGES[case % 5]);
        let (from, step, count) =
            (rng.random_range(0..6), rng.random_range(1..6), rng.random_range(0..60));
        let (seed, stop) = (soup(rng, board, 0.4), ["static", "cycle"][case % 2]);
        let run = Model::board("B3/S23", edges, board).run(&seed, from + count + 1);
        let still = (from..=from + count).find(|&g| run[g] == run[g + 1]);
        let lap_end =
            (from..=from + count).find(|&g| stop == "cycle" && run[from..=g].contains(&run[g + 1]));
        let mut generations: Vec<_> =
            (from..=still.or(lap_end).unwrap_or(from + count)).step_by(step).chain(still).collect();
        generations.dedup();
        lab.write("soup.rle", rle(&seed, board, "B3/S23"));
        let job = format!(
            "soup.rle --edges {edges} --from {from} --step {step} -n {count} --stop {stop}"
        );
        let (report, frames) = lab.cells(&job);
        assert_eq!(
            frames,
            generations.iter().map(|&g| run[g].clone()).collect::<Vec<_>>(),
            "case {case}: {job}"
        );
        assert_eq!(report["population"], frames.last().unwrap().len(), "case {case}: {job}");
        assert_eq!(report["stop"] == "limit", still.or(lap_end).is_none(), "case {case}: {job}");
    }
}

#[test]
fn the_json_report_has_the_documented_shape() {
    let lab = Lab::new();
    let report = lab.json("honey-farm --grid 1");
    let expected = json!({
        "output": "out/honey-farm.gif", "frames": 17, "seconds": 3.7, "width": 698, "height": 698, "cell": 41,
        "bytes": lab.read("out/honey-farm.gif").len(), "first_generation": 0, "last_generation": 16, "population": 24,
        "stop": "static", "period": 1, "displacement": [0, 0], "rule": "B3/S23", "edges": "infinite", "rng_seed": null,
        "seed": {"population": 8, "width": 3, "height": 4}, "view": {"x": 0, "y": 0, "width": 17, "height": 17},
    });
    assert_eq!(report, expected);
    assert_eq!(lab.say("blinker -q"), "");
    assert!(lab.dry("blinker -o new/x.gif")["bytes"] == 0 && !lab.path("new").exists());
}

#[test]
fn delays_follow_the_rate_without_drift() {
    let lab = Lab::new();
    let delays = |job: &str, name: &str| {
        lab.run(&format!("{job} --cell 2 -o {name}"));
        if name.ends_with("gif") {
            decode::gif(&lab.read(name)).1
        } else {
            decode::apng(&lab.read(name)).1
        }
    };
    for name in ["a.gif", "a.apng"] {
        assert_eq!(delays("blinker -n 2", name), [1100, 100, 1100]);
        assert_eq!(delays("blinker -n 2 --hold 0.5", name), [600, 100, 600]);
        assert_eq!(delays("blinker -n 2 --hold-first 3", name), [3100, 100, 1100]);
        assert_eq!(delays("blinker", name), [500, 500]);
        assert_eq!(delays("blinker --delay 0.25 --hold 2.5", name), [1250, 2750]);
        assert_eq!(delays("blinker --fps 0.5", name), [2000, 2000]);
        assert_eq!(delays("blinker --delay 300 --hold 300", name), [301_000, 600_000]);
    }
    assert_eq!(delays("blinker -n 89 --fps 30 --hold 0", "a.gif").iter().sum::<u32>(), 3000);
}

#[test]
fn plays_counts_whole_plays() {
    let lab = Lab::new();
    for (plays, repeat) in
        [(0, gif::Repeat::Infinite), (1, gif::Repeat::Finite(0)), (3, gif::Repeat::Finite(2))]
    {
        lab.run(&format!("blinker --plays {plays} -o a.gif"));
        assert_eq!(gif::Decoder::new(&lab.read("a.gif")[..]).unwrap().repeat(), repeat);
        lab.run(&format!("blinker --plays {plays} -o a.apng"));
        let reader =
            png::Decoder::new(std::io::Cursor::new(lab.read("a.apng"))).read_info().unwrap();
        assert_eq!(reader.info().animation_control.unwrap().num_plays, plays);
    }
}
