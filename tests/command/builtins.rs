//! Each built-in is what its name says, by the naive model.

use crate::lab::Lab;
use crate::model::*;

fn seed(lab: &Lab, name: &str) -> Cells {
    lab.cells(&format!("{name} -n 0")).1.remove(0)
}

#[test]
fn oscillators_and_spaceships_have_their_known_periods_and_speeds() {
    let lab = Lab::new();
    #[rustfmt::skip]
    let known = [
        ("block", 1, (0, 0)), ("beehive", 1, (0, 0)), ("blinker", 2, (0, 0)), ("toad", 2, (0, 0)), ("beacon", 2, (0, 0)),
        ("pulsar", 3, (0, 0)), ("quasar", 3, (0, 0)), ("pentadecathlon", 15, (0, 0)),
        ("glider", 4, (1, 1)), ("lwss", 4, (2, 0)), ("loafer", 7, (-1, 0)), ("copperhead", 10, (0, -1)),
        ("tub", 1, (0, 0)), ("boat", 1, (0, 0)), ("loaf", 1, (0, 0)), ("eater", 1, (0, 0)),
        ("queen-bee-shuttle", 30, (0, 0)), ("mwss", 4, (2, 0)), ("hwss", 4, (2, 0)),
    ];
    for (name, period, (dx, dy)) in known {
        let run = Model::plane("B3/S23").run(&seed(&lab, name), period);
        assert_eq!(
            run[1..].iter().position(|cells| *cells == shifted(&run[0], (dx, dy))),
            Some(period - 1),
            "{name}"
        );
        let report = lab.dry(name);
        assert_eq!([&report["frames"], &report["period"]], [period, period], "{name}");
        assert_eq!(report["displacement"], serde_json::json!([dx, dy]), "{name}");
    }
}

#[test]
fn guns_add_a_glider_each_period() {
    let lab = Lab::new();
    for (name, period) in [("glider-gun", 30), ("simkin-gun", 120)] {
        let run = Model::plane("B3/S23").run(&seed(&lab, name), 3 * period);
        assert_eq!([0, 1, 2, 3].map(|laps| run[laps * period].len()), [36, 41, 46, 51], "{name}");
        assert!(run[0].is_subset(&run[period]));
    }
}

#[test]
fn growing_patterns_grow_as_they_should() {
    let lab = Lab::new();
    let train = Model::plane("B3/S23").run(&seed(&lab, "puffer"), 140);
    assert_eq!(
        (train[0].len(), train[140].last().unwrap().0 - train[0].last().unwrap().0),
        (22, 70)
    );
    let population = |name: &str, at: u64| {
        lab.dry(&format!("{name} --from {at} -n 0"))["population"].as_i64().unwrap()
    };
    // Three of its periods of 140, since its debris has pulsars.
    let laps = [7000, 7420, 7840].map(|generation| population("puffer", generation));
    assert!(laps[1] > laps[0] && laps[2] - laps[1] == laps[1] - laps[0], "{laps:?}");
    // A quarter of t squared has a second difference of 80,000 at steps of 400.
    let filled = [400, 800, 1200].map(|generation| population("spacefiller", generation));
    assert_eq!(filled[2] - 2 * filled[1] + filled[0], 80_000);
}

#[test]
fn methuselahs_have_their_known_lifespans() {
    let lab = Lab::new();
    for (name, lifespan, population) in [
        ("r-pentomino", 1103, 116),
        ("acorn", 5206, 633),
        ("b-heptomino", 148, 28),
        ("pi-heptomino", 173, 55),
    ] {
        assert!(
            lab.say(&format!("{name} --dry-run"))
                .contains(&format!("settled at generation {lifespan},"))
        );
        assert_eq!(lab.dry(&format!("{name} --from {lifespan} -n 0"))["population"], population);
    }
    assert_eq!(
        Model::plane("B3/S23").run(&seed(&lab, "diehard"), 130).iter().position(Cells::is_empty),
        Some(130)
    );
}

#[test]
fn four_have_views_of_their_own() {
    let lab = Lab::new();
    let known = [
        ("honey-farm", (17, 17), (7, 7), "OOO/O.O/.OO/O.."),
        (
            "pentadecathlon",
            (18, 11),
            (4, 3),
            "..OOOOOO../.O......O./O........O/.O......O./..OOOOOO..",
        ),
        ("blinker", (5, 5), (2, 1), "O/O/O"),
    ];
    for (name, board, corner, rows) in known {
        assert_eq!(
            lab.png(&format!("{name} --cell 1")),
            plain(&shifted(&drawn(rows), corner), board, 1, 0),
            "{name}"
        );
    }
    let pulsar = seed(&lab, "pulsar");
    assert_eq!((pulsar.len(), lab.png("pulsar --cell 1").dimensions()), (48, (17, 17)));
    assert!(pulsar.iter().all(|&(x, y)| pulsar.contains(&(16 - x, y)) && pulsar.contains(&(y, x))));
}

#[test]
fn no_builtin_is_fenced_in() {
    let lab = Lab::new();
    let rule = "B3/S012345678";
    for name in ["blinker", "pulsar", "pentadecathlon", "honey-farm"] {
        let (report, frames) = lab.cells(&format!("{name} --rule {rule} -n 100 --stop never"));
        assert_eq!(frames, Model::plane(rule).run(&seed(&lab, name), 100), "{name}");
        assert_eq!(report["edges"], "infinite");
    }
    assert_eq!(lab.dry(&format!("pulsar --rule {rule} -n 100"))["population"], 328);
}

#[test]
fn names_are_listed_and_forgiving_and_files_win() {
    let lab = Lab::new();
    let list = String::from_utf8(lab.run("--list").stdout).unwrap();
    assert_eq!(
        list.lines().count(),
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/seeds"))
            .unwrap()
            .flatten()
            .filter(|file| file.path().extension().unwrap() == "rle")
            .count()
    );
    assert!(list.lines().any(|line| line.split_whitespace().take(3).eq([
        "glider-gun",
        "gun",
        "36x9"
    ])));
    assert_eq!(lab.dry("Glider_GUN")["output"], "out/glider-gun.gif");
    lab.refuses("glidergnu", 1, "did you mean glider-gun");
    lab.write("glider", "OO\nOO\n");
    assert_eq!(lab.dry("glider")["seed"]["population"], 4);
    lab.write("toad/frame.txt", "");
    assert_eq!(lab.dry("toad")["seed"]["population"], 6);
}
