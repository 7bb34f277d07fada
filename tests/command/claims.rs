//! What the report says about a pattern is true, however far the naive model is run.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use serde_json::{Value, json};

use crate::lab::{Lab, number, rng};
use crate::model::*;

const GUN: &str = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o";
/// It flies right, at a seventh of a cell a generation.
const LOAFER: &str = "oobobboo$boobbobbo$bbbbbobo$bbbbbbo$o$ooo$bbbo$bbo$oo";

#[test]
fn a_gun_that_a_ship_will_hit_is_not_a_loop() {
    let lab = Lab::new();
    for (rows_below, finding) in
        [(186, "settled at generation 6499, period 2"), (150, "becomes a gun")]
    {
        lab.write("hit.rle", format!("{GUN}{rows_below}${LOAFER}!"));
        assert!(lab.say("hit.rle --dry-run").contains(finding), "{rows_below}");
        let report = lab.dry("hit.rle");
        assert_eq!(json!([report["first_generation"], report["stop"]]), json!([0, "cycle"]));
    }
    // Above the gun, the loafer is never in the stream's way.
    lab.write("missed.rle", format!("{LOAFER}40${GUN}!"));
    assert!(lab.say("missed.rle --dry-run").contains("gun, period 30; a seamless loop"));
}

#[test]
fn a_lone_ship_is_a_spaceship_wherever_it_is() {
    let lab = Lab::new();
    lab.write("becomes.rle", "2o$2bo$2bo$2b2o!");
    lab.write("pair.rle", "bo$2bo$3o20$bo$2bo$3o!");
    for (job, [dx, dy]) in [
        ("glider --from 14", [1, 1]),
        ("glider --from 4000000001", [1, 1]),
        ("lwss --from 99", [2, 0]),
        ("pair.rle --from 500", [1, 1]),
        ("becomes.rle", [-1, 1]),
    ] {
        assert!(
            lab.say(&format!("{job} --dry-run")).contains(&format!("spaceship, ({dx},{dy})/4")),
            "{job}"
        );
        let report = lab.dry(&format!("{job} --loop"));
        assert_eq!(
            json!([report["stop"], report["frames"], report["displacement"]]),
            json!(["loop", 4, [dx, dy]]),
            "{job}"
        );
    }
}

#[test]
fn an_ending_is_named_for_what_and_when_it_is() {
    let lab = Lab::new();
    lab.write("seeds.rle", "x = 3, y = 3, rule = B2/S\no2$bo!");
    // Two gliders that take longer than the natural clip to meet, and then vanish.
    lab.write("late.rle", "bo$2bo400bo$3o399bo$402b3o!");
    let late = Model::plane("B3/S23").run(&lab.cells("late.rle -n 0").1[0], 900);
    let gone = late.iter().position(Cells::is_empty).unwrap();
    for (job, finding) in [
        ("seeds.rle", "settled at generation 6,"),
        ("r-pentomino --from 2000", "settled at generation 1103,"),
        ("r-pentomino --from 1000000000 --loop", "settled at generation 1103,"),
        ("late.rle", &format!("extinct at generation {gone}")),
        ("honey-farm --from 30 --loop", "static at generation 16"),
    ] {
        let said = lab.say(&format!("{job} --dry-run"));
        assert!(said.contains(finding), "{job}: {said}");
    }
}

/// How far the model is run past the generation that a claim is about.
const PAST: usize = 1200;
/// A multiple of the period of every ship in these constellations.
const SHIP_LAPS: usize = 28;

fn constellation(rng: &mut impl Rng, pieces: &[Cells]) -> Cells {
    let mut cells = Cells::new();
    for _ in 0..rng.random_range(1..=3) {
        let (flip_x, flip_y, transpose) = (rng.random(), rng.random(), rng.random());
        let corner = (rng.random_range(40..110), rng.random_range(40..110));
        for &(x, y) in pieces.choose(rng).unwrap() {
            let (x, y) = (if flip_x { -x } else { x }, if flip_y { -y } else { y });
            let (x, y) = if transpose { (y, x) } else { (x, y) };
            cells.insert((corner.0 + x, corner.1 + y));
        }
    }
    cells
}

/// Whether each cell of a generation is still there many laps later, in place or carried along by a
/// ship, and nothing else is.
fn is_settled(run: &[Cells], generation: usize, period: usize) -> bool {
    let lap = num_integer::lcm(period, SHIP_LAPS);
    let later = (run.len() - 1 - generation) / lap * lap;
    assert!(later > 0, "the run is too short for period {period}");
    let mut ways = vec![(0, 0)];
    for sign in [-1, 1] {
        let flown = sign * later as i64;
        ways.extend([(flown / 4, flown / 4), (flown / 4, -flown / 4)]);
        ways.extend(
            [1, 2, 7]
                .into_iter()
                .flat_map(|slowness| [(flown / slowness, 0), (0, flown / slowness)]),
        );
    }
    let (now, then) = (&run[generation], &run[generation + later]);
    now.len() == then.len()
        && now.iter().all(|(x, y)| ways.iter().any(|(dx, dy)| then.contains(&(x + dx, y + dy))))
}

/// The view repeats and the population grows steadily, in the model and a million laps later.
fn assert_gun(lab: &Lab, model: &Model, seed: &Cells, report: &Value) {
    let [first, period] = ["first_generation", "period"].map(|key| number(&report[key]) as usize);
    let population = |laps: usize| {
        number(
            &lab.dry(&format!("case.rle --from {} -n 0", first + laps * SHIP_LAPS * period))["population"],
        )
    };
    let growth = population(1) - population(0);
    assert!(growth > 0 && population(1_000_000) == population(0) + 1_000_000 * growth);
    if first < PAST {
        let run = model.run(seed, first + PAST);
        let seen: Vec<_> =
            run[first..].iter().map(|cells| in_view(cells, &report["view"])).collect();
        assert!(seen.iter().zip(&seen[period..]).all(|(one, next_lap)| one == next_lap));
    }
}

/// Checks the report for `case.rle` from generation `from` on, and returns the kind of its claim.
fn check_claims(lab: &Lab, model: &Model, seed: &Cells, from: usize) -> &'static str {
    let job = format!("case.rle --from {from}");
    let (said, report) = (lab.say(&format!("{job} --dry-run")), lab.dry(&job));
    println!("{job}: {said}");
    let kinds = [
        "becomes a gun",
        "gun,",
        "no loop",
        "extinct",
        "static",
        "oscillator",
        "spaceship,",
        "settled",
    ];
    let kind = kinds.into_iter().find(|kind| said.contains(kind)).unwrap();
    match kind {
        "becomes a gun" => assert_gun(lab, model, seed, &lab.dry(&format!("{job} --loop"))),
        "gun," => assert_gun(lab, model, seed, &report),
        _ => {}
    }
    if kinds[..3].contains(&kind) {
        return kind;
    }
    let stated = said.split_once("at generation ").or(said.split_once("from generation "));
    let digits = stated.map(|(_, rest)| rest.split(|c: char| !c.is_ascii_digit()).next().unwrap());
    let onset: usize = digits.map_or(from, |digits| digits.parse().unwrap());
    let [last, period] = ["last_generation", "period"].map(|key| number(&report[key]) as usize);
    let run = model.run(seed, onset.max(last) + PAST);
    assert_eq!(report["population"], run[last].len());
    let way = [0, 1].map(|axis| number(&report["displacement"][axis]));
    let holds = |generation: usize| match kind {
        "extinct" => run[generation].is_empty(),
        "settled" => is_settled(&run, generation, period),
        _ => {
            !run[generation].is_empty()
                && shifted(&run[generation], way.into()) == run[generation + period]
        }
    };
    assert!((onset..onset + PAST / 4).all(holds), "it does not hold from {onset} on");
    assert!(stated.is_none() || onset == 0 || !holds(onset - 1), "it held before {onset}");
    if kind == "settled" {
        let (end, before) = (&run[run.len() - 1], &run[run.len() - 1 - SHIP_LAPS]);
        let (to, from) = (end.first().expect("it is extinct"), before.first().unwrap());
        let way = (to.0 - from.0, to.1 - from.1);
        assert!(way == (0, 0) || *end != shifted(before, way), "it is a spaceship");
        assert!(*end != run[run.len() - 2], "it is static");
    }
    kind
}

#[test]
fn every_claim_about_a_constellation_holds_in_the_model() {
    let lab = Lab::new();
    let life_pieces = [
        "glider-gun",
        "glider",
        "glider",
        "glider",
        "lwss",
        "loafer",
        "block",
        "beehive",
        "blinker",
        "diehard",
    ]
    .map(|name| lab.cells(&format!("{name} -n 0")).1.remove(0));
    // Two ships, an oscillator, and sparks.
    let seeds_pieces = ["O..O/.OO.", "O..O/..../.OO.", "O./.O", "O../.../.O.", "O"].map(drawn);
    let mut kinds = std::collections::BTreeSet::new();
    for case in 0..96 {
        let (rng, rule) =
            (&mut rng(case), ["B3/S23", "B3/S238", "B38/S23", "B2/S"][case as usize % 4]);
        let seed = constellation(rng, if rule == "B2/S" { &seeds_pieces } else { &life_pieces });
        println!("case {case}, {rule}: {seed:?}");
        lab.write("case.rle", rle(&seed, (150, 150), rule));
        // Seeds explodes unless its ships miss everything, and the model cannot follow it then.
        if rule == "B2/S" && number(&lab.dry("case.rle --from 200 -n 0")["population"]) > 100 {
            continue;
        }
        let from = *[0, 0, 37, 400].choose(rng).unwrap();
        kinds.insert(check_claims(&lab, &Model::plane(rule), &seed, from));
    }
    assert!(kinds.len() >= 6, "only {kinds:?} were claimed");
}
