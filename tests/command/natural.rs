//! The clip that is drawn without `-n`, and the view that is chosen without `--board`.

use serde_json::json;

use crate::decode::assert_same;
use crate::lab::{Lab, number};
use crate::model::*;

fn life() -> Model {
    Model::plane("B3/S23")
}

/// Checks each frame of a loop against the model, and that the frame after the last would be the
/// first.
fn assert_seamless(lab: &Lab, seed: &Cells, flags: &str, frames: usize) -> serde_json::Value {
    lab.write(
        "loop.rle",
        rle(
            seed,
            (seed.last().unwrap().0 + 1, seed.iter().map(|cell| cell.1).max().unwrap() + 1),
            "B3/S23",
        ),
    );
    let (report, pictures) = lab.gif(&format!("loop.rle {flags}"));
    assert_eq!(json!([report["stop"], report["frames"]]), json!(["loop", frames]), "{flags}");
    let [first, last, period, cell] =
        ["first_generation", "last_generation", "period", "cell"].map(|key| number(&report[key]));
    let step = (last - first) / (frames as i64 - 1);
    let run = life().run(seed, (last + step) as usize);
    // The first frame starts on a grid line, so its diagonal shows how thick the lines are.
    let grid = (0..cell as u32).take_while(|&x| pictures[0][(x, x)].0 == GRAY).count() as i64;
    let expected_at = |frame: i64| {
        let start = |axis: usize, key: &str| {
            number(&report["view"][key]) * cell
                + (number(&report["displacement"][axis]) * cell * frame * step).div_euclid(period)
        };
        let (left, top, cells) =
            (start(0, "x"), start(1, "y"), &run[(first + frame * step) as usize]);
        crate::decode::Picture::from_fn(pictures[0].width(), pictures[0].height(), |x, y| {
            let (x, y) = (left + i64::from(x), top + i64::from(y));
            let alive = || cells.contains(&(x.div_euclid(cell), y.div_euclid(cell)));
            if x.rem_euclid(cell) < grid || y.rem_euclid(cell) < grid {
                GRAY
            } else if alive() {
                BLACK
            } else {
                WHITE
            }
            .into()
        })
    };
    let looped: Vec<_> = pictures.iter().chain(&pictures[..1]).cloned().collect();
    assert_same(&looped, &(0..=frames as i64).map(expected_at).collect::<Vec<_>>(), flags);
    report
}

fn builtin(lab: &Lab, name: &str) -> Cells {
    lab.cells(&format!("{name} -n 0")).1.remove(0)
}

#[test]
fn oscillators_spaceships_and_guns_loop_seamlessly() {
    let lab = Lab::new();
    let known = [
        ("quasar", 3, "oscillator, period 3"),
        ("pentadecathlon", 15, "oscillator, period 15"),
        ("glider", 4, "spaceship, (1,1)/4"),
        ("lwss", 4, "spaceship, (2,0)/4"),
        ("copperhead", 10, "spaceship, (0,-1)/10"),
        ("loafer", 7, "spaceship, (-1,0)/7"),
        ("glider-gun", 30, "gun, period 30"),
        ("simkin-gun", 120, "gun, period 120"),
    ];
    for (name, frames, finding) in known {
        assert_seamless(
            &lab,
            &builtin(&lab, name),
            if frames > 20 { "--cell 4" } else { "" },
            frames,
        );
        assert!(lab.say(&format!("{name} --dry-run")).contains(finding), "{name}");
    }
}

#[test]
fn a_gun_loops_in_any_orientation_phase_and_view() {
    let lab = Lab::new();
    let phases = life().run(&builtin(&lab, "glider-gun"), 60);
    for (case, flags) in [
        "--cell 2",
        "--board 150x120 --cell 1",
        "--size 320x180 --cell 3",
        "--size 200x300 --cell 2",
    ]
    .into_iter()
    .cycle()
    .take(8)
    .enumerate()
    {
        let turn = |&(x, y): &Cell| {
            let (x, y) =
                (if case & 1 == 0 { x } else { 50 - x }, if case & 2 == 0 { y } else { 50 - y });
            if case & 4 == 0 { (x, y) } else { (y, x) }
        };
        let report = assert_seamless(&lab, &phases[case * 7].iter().map(turn).collect(), flags, 30);
        assert!(
            number(&report["view"]["width"]).min(number(&report["view"]["height"])) >= 25,
            "no stream in view: {report}"
        );
    }
}

#[test]
fn a_step_that_does_not_divide_the_period_still_closes_the_loop() {
    let lab = Lab::new();
    assert_seamless(&lab, &builtin(&lab, "pentadecathlon"), "--step 4 --cell 3", 15);
    assert_seamless(&lab, &builtin(&lab, "glider-gun"), "--step 4 --cell 3", 15);
    assert_seamless(&lab, &builtin(&lab, "glider"), "--step 3 --cell 9 --grid 1", 4);
}

#[test]
fn other_patterns_run_until_they_settle() {
    let lab = Lab::new();
    let report = lab.dry("r-pentomino --step 2");
    assert_eq!(
        json!([report["stop"], report["last_generation"], report["period"]]),
        json!(["cycle", 1104, 2])
    );
    assert_eq!(lab.dry("r-pentomino --step 1")["frames"], 601);
    assert!(lab.say("r-pentomino --step 1 --dry-run").contains("cut at 600 steps"));
    assert!(lab.say("spacefiller --dry-run").contains("no loop or settling found by generation"));
    lab.write("t.cells", "OOO\n.O.\n");
    assert!(
        lab.say("t.cells --step 1 --dry-run")
            .contains("generations 0 to 10, population 12: settled at generation 9, period 2")
    );
}

#[test]
fn gliders_that_will_collide_have_not_escaped() {
    let lab = Lab::new();
    let glider = drawn(".O./..O/OOO");
    let mirrored: Cells = glider.iter().map(|&(x, y)| (63 - x, y)).collect();
    let seed = &glider | &mirrored;
    lab.write("pair.rle", rle(&seed, (64, 3), "B3/S23"));
    let (report, frames) = lab.cells("pair.rle");
    assert!(frames.len() > 110, "{report}");
    assert_eq!(frames, life().run(&seed, frames.len() - 1));
}

#[test]
fn the_view_holds_the_action_but_not_the_escaping_gliders() {
    let lab = Lab::new();
    let (report, frames) = lab.cells("r-pentomino -n 1103");
    assert!(
        number(&report["view"]["width"]) < 140 && number(&report["view"]["height"]) < 90,
        "{report}"
    );
    // What is out of view is never more than the six gliders.
    let run = life().run(&drawn(".OO/OO./.O."), 1103);
    assert!(
        run.iter()
            .zip(&frames)
            .all(|(all, seen)| seen.is_subset(all) && all.len() - seen.len() <= 30)
    );
    assert_eq!(frames[1103].len(), 116 - 30);
    assert!(lab.cells("glider -n 200").1.iter().all(|seen| seen.len() == 5));
    assert!(number(&lab.dry("glider-gun -n 3000")["view"]["width"]) < 70);
}

#[test]
fn loop_skips_the_lead_in_or_fails_clearly() {
    let lab = Lab::new();
    assert_eq!(
        assert_seamless(&lab, &drawn("OOO/.O."), "--loop --cell 5 --grid 1", 2)["first_generation"],
        9
    );
    assert!(
        number(
            &assert_seamless(&lab, &drawn(".OO/OO./.O."), "--loop --cell 1", 2)["first_generation"]
        ) >= 1103
    );
    assert_eq!(lab.dry("glider --edges torus --board 7x5 --loop")["frames"], 140);
    lab.refuses("spacefiller --loop", 1, "nothing repeats from generation 0 to");
    lab.refuses("diehard --loop", 1, "no cell is left from generation 130");
    lab.refuses("glider --loop --camera fixed", 1, "no loop");
}

#[test]
fn the_camera_can_stand_still_or_follow_a_front() {
    let lab = Lab::new();
    let (_, crossing) = lab.cells("glider --camera fixed");
    assert!(crossing.len() > 40 && crossing == life().run(&crossing[0], crossing.len() - 1));

    let (report, frames) = lab.cells("puffer -n 300 --camera follow");
    let run = life().run(&frames[0], 300);
    for generation in (0..=300).step_by(7) {
        assert_eq!(
            frames[generation],
            in_view(&shifted(&run[generation], (-(generation as i64 / 2), 0)), &report["view"])
        );
        assert!(
            frames[generation].last().unwrap().0 >= 3,
            "the front is out of view at {generation}"
        );
    }
    assert!(number(&report["view"]["width"]) < 110);
}
