//! Generations, Larger than Life and rule tables, against a model and against bgolly.

use rand::{Rng, RngExt};
use serde_json::json;

use crate::lab::{Lab, rng};
use crate::model::{Cell, FINITE_EDGES};
use crate::state_model::*;

fn random_automaton(lab: &Lab, rng: &mut impl Rng, case: usize, has_lists: bool) -> Automaton {
    let automaton = match case % 7 {
        0 | 1 => generations(rng),
        2 => larger_than_life(rng, false),
        3 => larger_than_life(rng, has_lists),
        4 | 5 => table(rng),
        _ => tree(rng),
    };
    automaton.file.iter().for_each(|file| lab.write("Random.rule", file));
    automaton
}

fn saved(lab: &Lab, job: &str) -> States {
    lab.run(&format!("{job} -o saved.rle"));
    read_rle(&lab.read("saved.rle"))
}

#[test]
fn soups_in_random_rules_follow_the_model_on_the_plane_and_go_on_from_a_saved_file() {
    let (lab, rng) = (Lab::new(), &mut rng(30));
    for case in 0..56 {
        let automaton = random_automaton(&lab, rng, case, true);
        let (seed, last) = (automaton.soup(rng, (61, 7)), 12 / automaton.range);
        let expected = automaton.run(&moved(&seed, (12, 12)), "dead", (85, 31), last as usize);
        lab.write("soup.rle", rle(&seed, (61, 7), &automaton.name));
        assert_eq!(
            moved(&saved(&lab, &format!("soup.rle --from {}", last - 1)), (12, 12)),
            expected[last as usize - 1],
            "case {case}"
        );
        // The file has to bring its own rule.
        lab.write("elsewhere/saved.rle", lab.read("saved.rle"));
        assert_eq!(
            at_origin(&saved(&lab, "elsewhere/saved.rle --from 1")),
            at_origin(&expected[last as usize]),
            "case {case}"
        );
    }
}

#[test]
fn frames_show_each_state_in_its_color_between_all_edges() {
    let (lab, rng) = (Lab::new(), &mut rng(31));
    for case in 0..35 {
        let automaton = random_automaton(&lab, rng, case, true);
        let (board, edges): (Cell, _) =
            ([(9, 8), (64, 9), (70, 10), (10, 67)][case % 4], FINITE_EDGES[case % 5]);
        // A row with each state once tells its color.
        let all_states =
            (1..automaton.states).map(|state| ((state.into(), 0), state as u8)).collect();
        lab.write("states.rle", rle(&all_states, (256, 1), &automaton.name));
        let colors = lab.png("states.rle --view 0,0,256x1 --cell 1");
        let distinct: std::collections::BTreeSet<_> =
            colors.pixels().map(|pixel| pixel.0).collect();
        assert_eq!(distinct.len(), usize::from(automaton.states).min(26), "{}", automaton.name);

        let seed = automaton.soup(rng, board);
        lab.write("soup.rle", rle(&seed, board, &automaton.name));
        let frames =
            lab.gif(&format!("soup.rle --edges {edges} -n 5 --stop never --cell 2 --grid 0")).1;
        assert_eq!(frames.len(), 6);
        for (frame, cells) in frames.iter().zip(automaton.run(&seed, edges, board, 5)) {
            let state_at = |x: u32, y: u32| {
                cells.get(&((x / 2).into(), (y / 2).into())).map_or(0, |&state| state.into())
            };
            assert!(
                frame
                    .enumerate_pixels()
                    .all(|(x, y, pixel)| pixel == colors.get_pixel(state_at(x, y), 0)),
                "case {case}"
            );
        }
    }
}

/// A macrocell file of a square with 2^`level` cells a side. Returns its number.
fn write_square(cells: &States, (x, y): Cell, level: u32, lines: &mut Vec<String>) -> usize {
    let half = 1 << (level - 1);
    let [nw, ne, sw, se] =
        [(x, y), (x + half, y), (x, y + half), (x + half, y + half)].map(|corner| match level {
            1 => cells.get(&corner).map_or(0, |&state| state.into()),
            _ => write_square(cells, corner, level - 1, lines),
        });
    lines.push(format!("{level} {nw} {ne} {sw} {se}\n"));
    lines.len()
}

#[test]
fn macrocell_and_mcell_files_have_states_too() {
    let (lab, rng) = (Lab::new(), &mut rng(32));
    for case in 0..28 {
        let automaton = random_automaton(&lab, rng, case, false);
        let (level, last) = ([1, 3, 4][case % 3], 11 / automaton.range);
        let seed = automaton.soup(rng, (1 << level, 1 << level));
        let expected = at_origin(
            &automaton.run(&moved(&seed, (11, 11)), "dead", (38, 38), last as usize)[last as usize],
        );
        let mut lines = Vec::new();
        write_square(&seed, (0, 0), level, &mut lines);
        lab.write("soup.mc", format!("[M2] (test)\n#R {}\n{}", automaton.name, lines.concat()));
        let rule = if automaton.file.is_some() {
            "#GAME Rules table\n#RULE 1,0,0\n#GOLLY"
        } else {
            "#GAME Generations\n#RULE"
        };
        lab.write(
            "soup.mcl",
            format!("#MCell 4.20\n{rule} {}\n#L {}\n", automaton.name, runs(&seed, (16, 16), b'a')),
        );
        for file in ["soup.mc", "soup.mcl"] {
            assert_eq!(
                at_origin(&saved(&lab, &format!("{file} --from {last}"))),
                expected,
                "case {case}, {file}"
            );
        }
    }
    // MCell's ages are no states.
    lab.write("aged.mcl", "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L AC$BX\n");
    assert_eq!(saved(&lab, "aged.mcl --from 9").len(), 4);
}

#[test]
fn under_larger_than_life_with_b0_cells_are_those_that_differ_from_empty_space() {
    let (lab, rng) = (Lab::new(), &mut rng(33));
    lab.write(
        "soup.rle",
        rle(
            &larger_than_life(rng, true)
                .soup(rng, (30, 30))
                .into_keys()
                .map(|cell| (cell, 1))
                .collect(),
            (30, 30),
            "life",
        ),
    );
    for (larger, plain) in
        [("R1,C2,S1-2,B0,2-3", "B023/S12"), ("R1,C2,S1,5-8,B0-2,4", "B0124/S15678")]
    {
        for job in ["--from 7", "--from 300", "--from 8 --edges torus"] {
            assert_eq!(
                saved(&lab, &format!("soup.rle --rule {larger} {job}")),
                saved(&lab, &format!("soup.rle --rule {plain} {job}"))
            );
        }
    }
}

#[test]
fn loops_ships_and_endings_go_by_states() {
    let lab = Lab::new();
    let story = |job: &str| {
        let report = lab.dry(job);
        json!([report["stop"], report["period"], report["displacement"]])
    };
    // Its live cells never change; only their states do.
    assert_eq!(story("wireworld"), json!(["loop", 36, [0, 0]]));
    lab.write("ship.rle", "x = 2, y = 2, rule = /2/3\nBA$BA!");
    assert_eq!(story("ship.rle"), json!(["loop", 1, [1, 0]]));
    assert_eq!(story("ship.rle --rule /2/3:T0,5"), json!(["loop", 1, [1, 0]]));
    lab.write("wire.rle", "x = 9, y = 1, rule = WireWorld\nBA7C!");
    let report = lab.dry("wire.rle -n 50");
    assert_eq!(json!([report["stop"], report["last_generation"]]), json!(["static", 9]));
    // An added ship is turned with its states, and flies away from the first.
    assert_eq!(
        saved(&lab, "ship.rle --add ship.rle@-9,0,rot180 --toggle 20,20 --from 3"),
        read_rle(b"#CXRLE Pos=-12,0\nx\nAB13.BA$AB13.BA!")
    );
    assert!(
        lab.say("ship.rle --add ship.rle@-9,0,rot180 --dry-run")
            .contains("settled at generation 0")
    );
    lab.write(
        "wide.rle",
        format!("x = 900, y = 900, rule = R500,C2,S0-9,B1\n{}!", "900o$".repeat(900)),
    );
    assert_eq!(lab.dry("wide.rle --from 1 -n 0 --max-memory 400MB")["population"], 4);
    // The ant's highway gains 12 cells in each lap of 104 steps, however far it has gone.
    let filled = |laps: u64| {
        let report =
            lab.dry(&format!("langtons-ant --from {} -n 0 --view 0,0,1x1", 11_000 + 104 * laps));
        report["population"].as_u64().unwrap()
    };
    assert_eq!(filled(1_000_000_000) - filled(0), 12_000_000_000);
    assert!(lab.say("brians-brain --dry-run").contains("generation 997, period 128"));
}

#[test]
fn states_keep_their_colors_at_every_scale_and_in_panels() {
    let lab = Lab::new();
    let (blue, red, amber) = ([16, 112, 255, 255], [224, 48, 32, 255], [216, 156, 24, 255]);
    let stripes: States =
        crate::model::all_cells((192, 64)).map(|(x, y)| ((x, y), (x / 64 + 1) as u8)).collect();
    lab.write("stripes.rle", rle(&stripes, (192, 64), "WireWorld"));
    let mut lines = Vec::new();
    write_square(&stripes, (0, 0), 8, &mut lines);
    lab.write("stripes.mc", format!("[M2]\n#R WireWorld\n{}", lines.concat()));
    for (file, cell) in ["stripes.rle", "stripes.mc"]
        .into_iter()
        .flat_map(|file| ["2", "1.5", "0.7", "1/3", "1/8"].map(|cell| (file, cell)))
    {
        let picture = lab.png(&format!("{file} --view 0,0,192x64 --cell {cell}"));
        let seen = [1, 3, 5]
            .map(|sixths| picture.get_pixel(picture.width() * sixths / 6, picture.height() / 2).0);
        assert_eq!(seen, [blue, red, amber], "{file} at {cell}");
    }
    let panels = lab.png("wireworld brians-brain glider --from 9 --size 900x300");
    for color in [blue, red, amber, [0xf2, 0x60, 0x0c, 255], [0, 0, 0, 255]] {
        assert!(panels.pixels().any(|pixel| pixel.0 == color), "{color:?}");
    }
    lab.run("wireworld -o circuit.svg");
    assert!(String::from_utf8(lab.read("circuit.svg")).unwrap().contains("#d89c18"));
    for coloring in [
        "--color-by age",
        "--color-by trail",
        "--color-by fate",
        "--neighbors",
        "--mark 0,0,2x2:red",
    ] {
        lab.refuses(&format!("wireworld {coloring}"), 2, "nothing under");
    }
}

#[test]
fn history_and_super_rules_run_as_their_base_and_show_their_marks() {
    let lab = Lab::new();
    let (alive, dead) = ([0xf2, 0x60, 0x0c, 255], [255; 4]);
    for (rule, plain) in [("LifeHistory", 'A'), ("B3/S23Super", 'M')] {
        lab.write("blinker.rle", format!("x = 3, y = 3, rule = {rule}\n.D$C2{plain}$.B!"));
        let (report, frames) = lab.gif("blinker.rle --view 0,0,3x3 --cell 1");
        assert_eq!(
            json!([report["rule"], report["population"], report["period"]]),
            json!(["B3/S23", 3, 2])
        );
        let at = |frame: usize, x, y| frames[frame].get_pixel(x, y).0;
        assert_eq!(
            [at(0, 0, 1), at(1, 1, 0), at(0, 1, 2), at(0, 1, 1)],
            [alive, alive, dead, [0, 0, 0, 255]]
        );
        assert!(at(0, 1, 0) == at(1, 0, 1) && ![alive, dead].contains(&at(0, 1, 0)));
        assert_eq!(saved(&lab, "blinker.rle --from 1"), read_rle(b"x\n.C$DA$.A!"));
        lab.refuses_seed(format!("x = 2, y = 1, rule = {rule}\nAF!"), "state 6");
    }
}

#[test]
#[ignore = "needs bgolly"]
fn soups_in_random_rules_equal_bgollys_cell_for_cell() {
    let (lab, rng) = (Lab::new(), &mut rng(34));
    let compare = |algorithm: &str, rules: &str, generations: u32| {
        let job =
            format!("-a '{algorithm}' -s {rules} -q -q -m {generations} -o theirs.rle soup.rle");
        assert!(lab.program("bgolly", &job).output().unwrap().status.success(), "{job}");
        let ours = saved(&lab, &format!("soup.rle --from {generations}"));
        let header = String::from_utf8(lab.read("soup.rle")).unwrap();
        assert!(
            at_origin(&ours) == at_origin(&read_rle(&lab.read("theirs.rle"))),
            "{header:.70} at {generations}"
        );
    };
    for case in 0..140 {
        let automaton = random_automaton(&lab, rng, case, false);
        let algorithm =
            ["Generations", "Larger than Life", "RuleLoader", "RuleLoader"][case % 7 / 2];
        let grids = ["", ":T40,30", ":P40,30", ":K40*,30", ":T0,30"];
        let grid = grids[case % if algorithm == "Larger than Life" { 3 } else { 5 }];
        lab.write(
            "soup.rle",
            rle(&automaton.soup(rng, (30, 20)), (30, 20), &format!("{}{grid}", automaton.name)),
        );
        compare(algorithm, "./", rng.random_range(1..70));
    }
    // The built-in tables were written from their descriptions, and have to do what Golly's do.
    for (name, states) in [("WireWorld", 4), ("Langtons-Ant", 10)] {
        let soup =
            crate::model::all_cells((60, 60)).map(|cell| (cell, rng.random_range(0..states)));
        lab.write(
            "soup.rle",
            rle(&soup.filter(|&(_, state)| state != 0).collect(), (60, 60), name),
        );
        for generations in [1, 2, 30, 5000] {
            compare("RuleLoader", "/usr/share/golly/Rules/", generations);
        }
    }
}
