//! The two-state rules that are not Life-like, against a model and against bgolly.

use base64::Engine;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use serde_json::json;

use crate::lab::{Lab, number, rng};
use crate::model::*;

/// What becomes of the middle of a block, by its rows and columns.
type Law = Box<dyn Fn([[bool; 3]; 3]) -> bool>;

const MOORE: &str = "OOO/O.O/OOO";
const VON_NEUMANN: &str = ".O./O.O/.O.";
const HEXAGONAL: &str = "OO./O.O/.OO";

fn at(block: [[bool; 3]; 3], &(x, y): &Cell) -> bool {
    block[y as usize][x as usize]
}

fn counting(rng: &mut impl Rng, neighbors: &str, suffix: &str) -> (String, Law) {
    let neighbors = drawn(neighbors);
    let [birth, survival] = [(); 2].map(|()| {
        (0..=neighbors.len())
            .filter(|_| rng.random_bool(0.4))
            .map(|count| count.to_string())
            .collect::<String>()
    });
    let name = format!("B{birth}/S{survival}{suffix}");
    let law = move |block: [[bool; 3]; 3]| {
        let count = neighbors.iter().filter(|cell| at(block, cell)).count();
        if block[1][1] { &survival } else { &birth }.contains(&count.to_string())
    };
    (name, Box::new(law))
}

fn map(rng: &mut impl Rng, neighbors: &str) -> (String, Law) {
    let mut cells: Vec<_> = drawn(neighbors).into_iter().chain([(1, 1)]).collect();
    cells.sort_by_key(|&(x, y)| (y, x));
    let bytes: Vec<u8> = (0..1 << (cells.len() - 3)).map(|_| rng.random()).collect();
    let name = format!("MAP{}", base64::engine::general_purpose::STANDARD_NO_PAD.encode(&bytes));
    let law = move |block| {
        let index = cells.iter().fold(0, |index, cell| 2 * index + usize::from(at(block, cell)));
        bytes[index / 8] & 0x80 >> (index % 8) != 0
    };
    (name, Box::new(law))
}

fn wolfram(rng: &mut impl Rng) -> (String, Law) {
    let number: u8 = 2 * rng.random_range(0..128);
    let law = move |block: [[bool; 3]; 3]| {
        block[1][1]
            || number >> block[0].iter().fold(0, |index, &cell| 2 * index + u8::from(cell)) & 1 == 1
    };
    (format!("W{number}"), Box::new(law))
}

/// Births on two neighbors unless they are adjacent, and survival on one, or on two opposite edges.
fn just_some_shapes() -> (String, Law) {
    let law = |block: [[bool; 3]; 3]| {
        let live: Vec<_> = drawn(MOORE).into_iter().filter(|cell| at(block, cell)).collect();
        let apart = if let [one, other] = live[..] {
            Some([(one.0 - other.0).abs(), (one.1 - other.1).abs()])
        } else {
            None
        };
        let is_opposite = matches!(live[..], [(1, 0), (1, 2)] | [(0, 1), (2, 1)]);
        if block[1][1] {
            live.len() == 1 || is_opposite
        } else {
            apart.is_some_and(|[x, y]| x + y > 1)
        }
    };
    ("B2-a/S12i".into(), Box::new(law))
}

fn random_rule(rng: &mut impl Rng, case: usize) -> (String, Law) {
    match case % 8 {
        0 => counting(rng, MOORE, ""),
        1 => counting(rng, VON_NEUMANN, "V"),
        2 => counting(rng, HEXAGONAL, "H"),
        3 => wolfram(rng),
        4 => just_some_shapes(),
        other => map(rng, [MOORE, VON_NEUMANN, HEXAGONAL][other - 5]),
    }
}

/// The cells that differ from empty space in each generation, on a torus of this `size`.
fn run(law: &Law, seed: &Cells, (width, height): Cell, last: usize) -> Vec<Cells> {
    // Where empty space stays lit for ever, Golly takes a file's live cells to be the dark ones.
    let mut space = law([[false; 3]; 3]) && law([[true; 3]; 3]);
    let mut generations = vec![seed.clone()];
    for generation in 0..last {
        let is_lit = |x: i64, y: i64| {
            generations[generation].contains(&(x.rem_euclid(width), y.rem_euclid(height))) != space
        };
        let next_space = law([[space; 3]; 3]);
        let differs = |&(x, y): &Cell| {
            law([-1, 0, 1].map(|dy| [-1, 0, 1].map(|dx| is_lit(x + dx, y + dy)))) != next_space
        };
        let next = all_cells((width, height)).filter(differs).collect();
        generations.push(next);
        space = next_space;
    }
    generations
}

#[test]
fn soups_in_random_rules_follow_the_model_on_a_torus_and_on_the_plane() {
    let (lab, rng) = (Lab::new(), &mut rng(16));
    for case in 0..48 {
        let (rule, law) = random_rule(rng, case);
        // On the plane, nothing gets as far as the model's edges.
        let (edges, seed) = match case / 8 % 2 {
            0 => ("torus", soup(rng, (67, 34), 0.3)),
            _ => ("infinite", shifted(&soup(rng, (40, 8), 0.3), (13, 13))),
        };
        lab.write("soup.rle", rle(&seed, (67, 34), &rule));
        let (report, frames) = lab
            .cells(&format!("soup.rle --edges {edges} --board 67x34 -n 12 --step 3 --stop never"));
        assert!(
            frames.iter().eq(run(&law, &seed, (67, 34), 12).iter().step_by(3)),
            "{rule}, {edges}"
        );
        // The report's spelling is the same rule, and a saved odd generation goes on rightly.
        lab.run(&format!(
            "soup.rle --edges torus --rule {} --from 5 -o saved.rle",
            report["rule"].as_str().unwrap()
        ));
        assert_eq!(lab.dry("saved.rle --from 7 -n 0")["population"], frames[4].len(), "{rule}");
    }
}

#[test]
fn rules_are_reported_in_their_shortest_spelling() {
    let lab = Lab::new();
    let life =
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
    for (given, spelled) in [
        ("B2nic/S", "B2cin/S"),
        ("b2ceikn_s12", "B2-a/S12"),
        ("B4-qjrtwz/S", "B4aceikny/S"),
        ("B2-3/S", "B23/S"),
        ("B2-aceikn3/S", "B3/S"),
        ("34/2h", "B2/S34H"),
        ("B13/S012V", "B13/S012V"),
        ("w110", "W110"),
        ("B2-a/S12History", "B2-a/S12"),
        ("B2/S345/C4", "345/2/4"),
        ("g3b2ceikns", "/2-a/3"),
        ("B2/S/3V", "/2/3V"),
        ("23/3/2", "B3/S23"),
        ("BriansBrain", "/2/3"),
        (&format!("{life}/5"), "23/3/5"),
        ("5,34,45,34,58", "R5,C0,M1,S34..58,B34..45,NM"),
        ("'r5, c2, s33-57, b34-45'", "R5,C2,S33-57,B34-45"),
        ("langtons-ant", "Langtons-Ant"),
        (life, "B3/S23"),
        (&format!("{life}=="), "B3/S23"),
    ] {
        assert_eq!(lab.dry(&format!("block -n 0 --rule {given}"))["rule"], spelled);
    }
}

#[test]
fn under_a_flashing_rule_cells_that_stay_put_for_one_generation_are_not_static() {
    let (lab, rng) = (Lab::new(), &mut rng(17));
    let mut coincidences = 0;
    for case in 0..60 {
        let (rule, law) = std::iter::repeat_with(|| counting(rng, VON_NEUMANN, "V"))
            .find(|(_, law)| law([[false; 3]; 3]) && !law([[true; 3]; 3]))
            .unwrap();
        let seed = soup(rng, (4, 3), 0.4);
        lab.write("soup.rle", rle(&seed, (4, 3), &format!("{rule}:T4,3")));
        let (report, run) = (lab.dry("soup.rle -n 80 --stop cycle"), run(&law, &seed, (4, 3), 200));
        coincidences +=
            usize::from(run.windows(3).any(|three| three[0] == three[1] && three[1] != three[2]));
        if let Some(period) = report["period"].as_u64() {
            let last = number(&report["last_generation"]) as usize;
            assert!(
                (last..100).all(|now| run[now] == run[now + period as usize]),
                "case {case}: {report}"
            );
        }
    }
    assert!(coincidences > 0);
}

#[test]
fn loops_and_ships_are_found_in_other_rules() {
    let lab = Lab::new();
    // The glider also flies in tlife, and in the negative of Life.
    for rule in ["B3/S2-i34q", "B0123478/S01234678"] {
        let report = lab.dry(&format!("glider --rule {rule}"));
        assert_eq!(
            json!([report["stop"], report["period"], report["displacement"]]),
            json!(["loop", 4, [1, 1]]),
            "{rule}"
        );
    }
    // The middle column of Rule 30 starts like this.
    let rows = lab.cells("rule-30 -n 13").1.remove(13);
    let column: String = (0..14).map(|y| if rows.contains(&(0, y)) { '1' } else { '0' }).collect();
    assert_eq!(column, "11011100110001");
}

fn isotropic(rng: &mut impl Rng) -> String {
    let mut half = || {
        let mut text = String::from(*["", "", "", "0"].choose(rng).unwrap());
        for count in 1..8_usize {
            let all = &"ceaiknjqrytwz"[..[2, 6, 10, 13][count.min(8 - count) - 1]];
            let letters: String = all.chars().filter(|_| rng.random_bool(0.3)).collect();
            if !letters.is_empty() {
                text += &format!("{count}{}{letters}", ["", "", "-"].choose(rng).unwrap());
            }
        }
        text + ["", "8"].choose(rng).unwrap()
    };
    format!("B{}/S{}", half(), half())
}

#[test]
#[ignore = "needs bgolly"]
fn soups_in_random_rules_equal_bgollys_cell_for_cell() {
    let (lab, rng) = (Lab::new(), &mut rng(18));
    for case in 0..120 {
        // bgolly 3.3 gives a hexagonal MAP other neighbors than Golly's help and its own H rules do.
        let is_hexagonal_map = case % 8 == 7;
        let rule = if case % 3 == 0 || is_hexagonal_map {
            isotropic(rng)
        } else {
            random_rule(rng, case).0
        };
        let grid = ["", "", ":T40,30", ":P40,30", ":K40*,30"][case % 5];
        lab.write("soup.rle", rle(&soup(rng, (30, 20), 0.3), (30, 20), &format!("{rule}{grid}")));
        let generations = rng.random_range(1..90);
        let golly = lab
            .program("bgolly", &format!("-q -q -m {generations} -o theirs.rle soup.rle"))
            .output()
            .unwrap();
        assert!(golly.status.success(), "{rule}");
        lab.run(&format!("soup.rle --from {generations} -o ours.rle"));
        let shape = |file: &str| {
            lab.run(&format!("{file} --rule life --edges infinite -o plain.rle"));
            String::from_utf8(lab.read("plain.rle")).unwrap().split_once('\n').unwrap().1.to_owned()
        };
        assert!(shape("ours.rle") == shape("theirs.rle"), "{rule}{grid} at {generations}");
    }
}
