//! Edges, rules and placement.

use rand::RngExt;

use crate::decode::{self, assert_same, made_even};
use crate::lab::{Lab, rng};
use crate::model::*;

#[test]
fn gif_and_png_frames_match_the_model_for_every_edge_rule() {
    let (lab, rng) = (Lab::new(), &mut rng(1));
    for edges in FINITE_EDGES.into_iter().chain(["infinite"]) {
        for (index, width) in [1, 2, 7, 62, 63, 64, 65, 129].into_iter().enumerate() {
            let board = (width, [9, 1, 2, 33][index % 4]);
            let (rule, seed) = (["B3/S23", "B36/S125", "B2/S0"][index % 3], soup(rng, board, 0.4));
            let cell = rng.random_range(1..9);
            let grid = rng.random_range(0..cell.min(3));
            let model = if edges == "infinite" {
                Model::plane(rule)
            } else {
                Model::board(rule, edges, board)
            };
            let expected: Vec<_> =
                model.run(&seed, 6).iter().map(|cells| plain(cells, board, cell, grid)).collect();
            lab.write("soup.rle", rle(&seed, board, rule));
            let job = format!(
                "soup.rle --board {width}x{} --edges {edges} -n 6 --stop never --cell {cell} \
                 --grid {grid}",
                board.1
            );
            let (report, frames) = lab.gif(&job);
            assert_same(&frames, &expected, &job);
            assert_eq!(report["edges"], edges);
            lab.run(&format!("{job} -o frames/"));
            assert_same(
                &decode::sequence(&lab, "frames"),
                &expected.iter().map(made_even).collect::<Vec<_>>(),
                &job,
            );
        }
    }
}

/// What Golly's bounded grids see one step outside, for a 10 by 8 grid (or an 8 by 8 sphere).
fn golly_neighbor(suffix: &str, (u, v): Cell) -> Option<Cell> {
    let (w, h) = (if suffix == "S8" { 8 } else { 10 }, 8);
    let (u_out, v_out) = (!(0..w).contains(&u), !(0..h).contains(&v));
    let (u, v) = match suffix {
        "P10,8" => return None,
        "T10,8" => (u, v),
        "T10+3,8" => (u + 3 * v.div_euclid(h), v),
        "T10,8-2" => (u, v - 2 * u.div_euclid(w)),
        "K10*,8" => (if v_out { w - 1 - u } else { u }, v),
        "K10*+3,8" => (if v_out { w - 2 - u } else { u }, v),
        "K10,8*" | "K10,8" => (u, if u_out { h - 1 - v } else { v }),
        "K10,8*+1" => (u, if u_out { h - 2 - v } else { v }),
        _ if u_out && v_out => (u.clamp(0, w - 1), v.clamp(0, h - 1)),
        "C10,8" if v_out => (w - 1 - u, v),
        "C10,8" => (u, h - 1 - v),
        _ if v_out => (if v < 0 { 0 } else { w - 1 }, u),
        _ => (v, if u < 0 { 0 } else { h - 1 }),
    };
    Some((u.rem_euclid(w), v.rem_euclid(h)))
}

pub const SUFFIXES: [&str; 11] = [
    "P10,8", "T10,8", "T10+3,8", "T10,8-2", "K10*,8", "K10*+3,8", "K10,8*", "K10,8", "K10,8*+1",
    "C10,8", "S8",
];

#[test]
fn bounded_grids_are_joined_as_golly_joins_them() {
    let (lab, rng) = (Lab::new(), &mut rng(2));
    for suffix in SUFFIXES {
        let board = (if suffix == "S8" { 8 } else { 10 }, 8);
        let model = Model {
            rule: "B35/S234".into(),
            board: Some(board),
            beyond: Box::new(move |cell| golly_neighbor(suffix, cell)),
        };
        let seed = soup(rng, board, 0.4);
        lab.write("grid.rle", rle(&seed, board, &format!("B35/S234:{suffix}")));
        assert_eq!(lab.cells("grid.rle -n 12 --stop never").1, model.run(&seed, 12), "{suffix}");
    }
}

#[test]
fn a_seed_is_placed_by_its_header_its_position_or_the_flags() {
    let lab = Lab::new();
    let corner = |header: &str, flags: &str| {
        lab.write("seed.rle", format!("{header}\n3o!"));
        let view = &lab.dry(&format!("seed.rle -n 0 {flags}"))["view"];
        ["x", "y", "width", "height"].map(|key| view[key].as_i64().unwrap())
    };
    assert_eq!(corner("x = 3, y = 1, rule = B3/S23:T10,7", ""), [-4, -3, 10, 7]);
    assert_eq!(corner("x = 0, y = 0, rule = B3/S23:T10,7", ""), [0, 0, 10, 7]);
    assert_eq!(corner("x = 30, y = 1, rule = B3/S23:T8", ""), [0, 0, 8, 8]);
    assert_eq!(corner("#CXRLE Pos=-4,2\nx = 3, y = 1, rule = B3/S23:P10,7", ""), [-1, -5, 10, 7]);
    assert_eq!(
        corner("#N late\n#CXRLE Pos=-4,2\nx = 3, y = 1, rule = B3/S23:P10,7", ""),
        [-4, -3, 10, 7]
    );
    assert_eq!(corner("x = 3, y = 1, rule = B3/S23:T0,0", ""), [-2, -2, 7, 5]);
    assert_eq!(corner("x = 7, y = 5", "--board 20x11"), [-7, -3, 20, 11]);
    assert_eq!(corner("x = 7, y = 5", "--edges torus"), [0, 0, 7, 5]);
    assert_eq!(corner("x = 7, y = 5", "--board 20x11 --at -1,4"), [1, -4, 20, 11]);
    assert_eq!(corner("x = 4000000000, y = 4000000000", "--board 9x9"), [-3, -4, 9, 9]);
    assert_eq!(corner("x = 3, y = 1", "--rule Life:T6,5"), [-2, -2, 6, 5]);
    lab.refuses("seed.rle --edges dead --board 5x5 --at 4,0", 1, "outside its 5x5 grid");
}

#[test]
fn what_leaves_the_window_can_come_back() {
    let lab = Lab::new();
    let seed = drawn(".OO/OO./.O.");
    let (report, frames) = lab.cells("r-pentomino --board 9x9 -n 200");
    let expected: Vec<_> = Model::plane("B3/S23")
        .run(&seed, 200)
        .iter()
        .map(|cells| in_view(cells, &report["view"]))
        .collect();
    assert_eq!(frames, expected);
    assert_ne!(frames, lab.cells("r-pentomino --board 9x9 -n 200 --edges dead --stop never").1);
    assert_eq!(lab.dry("glider --board 8x8 -n 400")["population"], 5);
}

#[test]
fn a_soup_is_pinned_by_its_number() {
    let lab = Lab::new();
    let soup = |flags: &str| lab.cells(&format!("random -n 0 {flags}")).1.remove(0);
    // From the published xoshiro256++ and SplitMix64 algorithms, not from this program.
    assert_eq!(soup("--board 8x3 --rng-seed 7"), drawn("OO.O.O.O/.OOO.OOO/OOO..O.."));
    let (thin, thick) = (soup("--rng-seed 7 --density 0.2"), soup("--rng-seed 7 --density 0.6"));
    assert!(
        thin.is_subset(&thick)
            && (430..570).contains(&thin.len())
            && (1420..1580).contains(&thick.len())
    );
    assert_eq!((soup("--density 0").len(), soup("--density 1").len()), (0, 2500));
    let (report, frames) = lab.cells("random -n 0");
    assert!(report["rng_seed"].as_u64().unwrap() < 1 << 32);
    assert_eq!(frames[0], soup(&format!("--rng-seed {}", report["rng_seed"])));
}

#[test]
fn grids_with_one_infinite_axis_follow_the_model_however_far_their_cells_go() {
    let (lab, rng) = (Lab::new(), &mut rng(3));
    // Under this rule cells spread at the speed of light, so the engine has to lengthen its board.
    let (rule, last) = ("B12/S3", 300);
    for (suffix, edges) in
        [("T0,5", "tube"), ("T5,0", "tube"), ("P0,5", "strip"), ("P5,0", "strip")]
    {
        let (seed, is_level) = (soup(rng, (5, 5), 0.4), suffix.ends_with('5'));
        let margin = if is_level { (last + 1, 0) } else { (0, last + 1) };
        let board = (5 + 2 * margin.0, 5 + 2 * margin.1);
        let model = Model::board(rule, if edges == "tube" { "torus" } else { "dead" }, board);
        let expected = model.run(&shifted(&seed, margin), last as usize);
        lab.write("soup.rle", rle(&seed, (5, 5), &format!("{rule}:{suffix}")));
        let (report, frames) = lab.cells(&format!("soup.rle -n {last} --step 50"));
        assert_eq!(report["edges"], edges);
        assert_eq!(report["view"][if is_level { "height" } else { "width" }], 5);
        assert!(
            frames
                .iter()
                .map(|cells| shifted(cells, margin))
                .eq(expected.iter().step_by(50).cloned()),
            "{suffix}"
        );
        lab.run("soup.rle --from 100 -o saved.rle");
        assert_eq!(lab.dry("saved.rle --from 200 -n 0")["population"], expected[300].len());
    }
}

#[test]
fn in_a_tube_ships_loop_and_the_laps_of_a_cycle_are_skipped() {
    let lab = Lab::new();
    let along = lab.dry("lwss --rule life:T0,12");
    assert_eq!(along["displacement"], serde_json::json!([2, 0]));
    // A glider is the same again only when it has been once around.
    let around = lab.dry("glider --rule life:T0,12");
    assert_eq!(
        serde_json::json!([around["period"], around["displacement"]]),
        serde_json::json!([48, [12, 0]])
    );
    assert_eq!(lab.dry("pulsar --rule life:T0,20 --from 3000000000001 -n 0")["population"], 56);
    assert!(lab.say("block --rule life:P4,0").contains("on an endless strip"));
    lab.refuses("pulsar --rule life:T0,9", 1, "outside its tube");
}
