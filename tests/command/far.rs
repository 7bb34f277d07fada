//! Far generations and big patterns.

use serde_json::json;

use crate::lab::{Lab, number};
use crate::model::*;

#[test]
fn far_generations_are_exact() {
    let lab = Lab::new();
    let far = 30_u64 << 40;
    assert_eq!(
        lab.dry(&format!("glider-gun --from {far} -n 0"))["population"],
        36 + 5 * (1_u64 << 40)
    );
    let (_, frames) = lab.cells("glider --from 4000000000000 -n 0");
    assert_eq!(frames[0], shifted(&drawn(".O./..O/OOO"), (1_000_000_000_000, 1_000_000_000_000)));
    let on_torus =
        |from: u64| lab.cells(&format!("glider --edges torus --board 7x5 --from {from} -n 0")).1;
    assert_eq!(on_torus(140_000_000_003), on_torus(3));
    lab.refuses("lwss --from 1152921504606846976 -n 0", 1, "2^60");
    lab.refuses("lwss --from 1152921504606846975 -n 0", 1, "coordinate range");
}

#[test]
fn a_glider_still_shows_at_the_smallest_scales() {
    let lab = Lab::new();
    for power in [50, 57, 59, 60] {
        let picture =
            lab.png(&format!("glider --from 1000 --cell 1/{} --size 3x3", 1_u64 << power));
        assert!(
            picture[(1, 1)] != picture[(0, 0)] && picture[(0, 0)] == picture[(2, 2)],
            "2^{power}"
        );
    }
}

#[test]
fn the_picture_does_not_depend_on_the_engine() {
    let lab = Lab::new();
    // Short steps keep a world on tiles, one long advance moves it to HashLife, and little memory
    // forces collections. The test in `src/life/plane.rs` confirms the engines for these very jobs.
    let view = "--board 3000x3000 --cell 1/3";
    for seed in ["acorn", "puffer"] {
        let stepped = lab.png(&format!("{seed} -n 60000 --step 60 {view}"));
        assert!(lab.png(&format!("{seed} --from 60000 {view}")) == stepped, "{seed}");
        assert!(
            lab.png(&format!("{seed} --from 60000 --max-memory 6MB {view}")) == stepped,
            "{seed}"
        );
    }
}

#[test]
fn stop_rules_keep_their_meaning_at_long_steps() {
    let lab = Lab::new();
    let report = lab.dry("diehard -n 1000000000000 --step 10000000000");
    assert_eq!(
        json!([report["frames"], report["last_generation"], report["stop"]]),
        json!([2, 130, "extinct"])
    );
    let report = lab.dry("pentadecathlon --edges infinite -n 15000000000 --step 150000000");
    assert_eq!(json!([report["frames"], report["stop"]]), json!([101, "limit"]));
    let report =
        lab.dry("pentadecathlon --edges infinite -n 15000000000 --step 150000000 --stop cycle");
    assert_eq!(
        json!([report["frames"], report["period"], report["stop"]]),
        json!([1, 15, "cycle"])
    );
}

#[test]
fn a_macrocell_file_is_never_expanded() {
    let lab = Lab::new();
    // A blinker in every 8 by 8 square of a plane that is 2^40 cells wide.
    let squares: String =
        (4..=40).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    lab.write("field.mc", format!("[M2]\n$$.***$\n{squares}"));
    let text =
        String::from_utf8(lab.run("field.mc -n 2 --size 64x64 -o a.gif --json").stdout).unwrap();
    assert!(text.contains(&format!("\"population\":{}", 3_u128 << 74)), "{text}");
    assert_eq!(crate::decode::gif(&lab.read("a.gif")).0[2][(32, 32)].0, BLACK);
    assert_eq!(lab.cells("field.mc --board 64x64 --from 1000001 -n 0").1[0].len(), 64 * 3);
    // It is too large to search one generation at a time, but not at the multiples of a large step.
    let looped =
        String::from_utf8(lab.run("field.mc --loop --step 257 --dry-run --json").stdout).unwrap();
    assert!(looped.contains("\"stop\":\"loop\",\"period\":2,"), "{looped}");
}

#[test]
fn cells_far_apart_cost_nothing_between() {
    let lab = Lab::new();
    lab.write("far.rle", "3o19000000$19000000b3o!");
    let (report, frames) = lab.gif("far.rle");
    assert_eq!((frames.len(), number(&report["seed"]["width"])), (2, 19_000_003));
    assert!((2..=8).contains(&frames[1].pixels().filter(|pixel| pixel.0 != WHITE).count()));
}

#[test]
fn a_big_board_steps_alike_on_any_number_of_threads() {
    let lab = Lab::new();
    let picture = |threads: u32| {
        lab.run(&format!("random --rng-seed 1 --density 0.3 --board 4000x6400 --edges klein --from 5 --cell 1 -o a.png --threads {threads}"));
        lab.read("a.png")
    };
    assert!(picture(1) == picture(3));
}
