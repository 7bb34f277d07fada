//! Several worlds in one picture, and the sheet.

use serde_json::{Value, json};

use crate::decode::{self, Picture, assert_same, cropped};
use crate::lab::{Lab, number, rng};
use crate::model::*;

const CELL: i64 = 4;
const LOOK: &str = "--cell 4 --grid 1";

fn of_panels(report: &Value, key: &str) -> Value {
    report["panels"].as_array().unwrap().iter().map(|panel| panel[key].clone()).collect()
}

/// A panel's board as the model draws it, given the cells of its world.
fn expected(panel: &Value, cells: &Cells) -> Picture {
    let [x, y, width, height] =
        ["x", "y", "width", "height"].map(|key| number(&panel["view"][key]));
    plain(&shifted(cells, (-x, -y)), (width, height), CELL, 1)
}

/// Finds each panel by a frame in which all differ, checks it in every frame, and returns its corner.
fn assert_panels(
    report: &Value,
    frames: &[Picture],
    runs: &[Vec<Cells>],
    telling: usize,
) -> Vec<(u32, u32)> {
    let mut corners = Vec::new();
    for (panel, run) in report["panels"].as_array().unwrap().iter().zip(runs) {
        let first = number(&panel["first_generation"]) as usize;
        let boards: Vec<_> =
            run[first..][..frames.len()].iter().map(|cells| expected(panel, cells)).collect();
        let corner =
            decode::find(&frames[telling], &boards[telling]).unwrap_or_else(|| panic!("{panel}"));
        let seen: Vec<_> =
            frames.iter().map(|frame| cropped(frame, corner, boards[0].dimensions())).collect();
        assert_same(&seen, &boards, &panel["title"].to_string());
        corners.push(corner);
    }
    assert_eq!(corners.len(), runs.len());
    corners
}

#[test]
fn each_mix_of_rules_and_edges_is_a_panel_that_follows_the_model() {
    let (lab, board) = (Lab::new(), (21, 14));
    let seed = soup(&mut rng(1), board, 0.4);
    lab.write("soup.rle", rle(&seed, board, "B3/S23"));
    let flags = "--rule life --rule B36/S125 --edges dead --edges torus --edges mobius --columns 3";
    let (report, frames) = lab.gif(&format!("soup.rle {flags} -n 20 --counter --graph {LOOK}"));
    let run = |(rule, edges)| Model::board(rule, edges, board).run(&seed, 20);
    let mixes =
        ["B3/S23", "B36/S125"].map(|rule| ["dead", "torus", "mobius"].map(|edges| (rule, edges)));
    let corners = assert_panels(
        &report,
        &frames,
        &mixes.as_flattened().iter().copied().map(run).collect::<Vec<_>>(),
        5,
    );
    assert!(
        corners[0].1 == corners[2].1
            && corners[3].0 == corners[0].0
            && corners[1].0 > corners[0].0 + 90
    );
    assert_eq!(of_panels(&report, "title")[5], "B36/S125, Möbius strip");
}

#[test]
fn soups_share_their_number() {
    let lab = Lab::new();
    let (report, frames) =
        lab.gif(&format!("random --density 0.2 --density 0.6 --board 20x20 -n 9 {LOOK}"));
    assert_eq!(of_panels(&report, "title"), json!(["density 0.2", "density 0.6"]));
    let alone = |density: f64| {
        let job = format!(
            "random --density {density} --rng-seed {} --board 20x20 -n 0",
            report["rng_seed"]
        );
        Model::board("B3/S23", "dead", (20, 20)).run(&lab.cells(&job).1[0], 9)
    };
    assert_panels(&report, &frames, &[alone(0.2), alone(0.6)], 0);
    let numbered = lab.dry("random glider --rng-seed 1 --rng-seed 2 --title first -n 0");
    assert_eq!(of_panels(&numbered, "title"), json!(["first", "random, soup 2", "glider"]));
    assert_eq!(numbered["output"], "out/random-glider.gif");
}

#[test]
fn loops_close_together_and_a_story_waits_for_its_longest_panel() {
    let lab = Lab::new();
    let run =
        |name: &str| Model::plane("B3/S23").run(&lab.cells(&format!("{name} -n 0")).1[0], 400);
    let names = ["block", "toad", "pulsar", "glider-gun"];
    let (report, frames) = lab.gif(&format!("{} {LOOK}", names.join(" ")));
    assert_eq!(
        json!([report["stop"], report["period"], report["frames"], report["seconds"]]),
        json!(["loop", 30, 30, 3.0])
    );
    assert_panels(&report, &frames, &names.map(run), 0);

    // Ships are followed in their own panels, so the frame after the last is the first again.
    let zoo = "beehive blinker pulsar glider lwss --size 400x300";
    let (report, lap) = lab.gif(zoo);
    assert_eq!(of_panels(&report, "period"), json!([1, 2, 3, 4, 4]));
    assert_same(&lab.gif(&format!("{zoo} --from 12")).1, &lap, "the next lap");
    assert!(lap.len() == 12 && lap[0] != lap[6] && lap[0].dimensions() == (400, 300));

    let (report, frames) = lab.gif(&format!("honey-farm diehard toad {LOOK}"));
    assert_eq!(of_panels(&report, "stop"), json!(["static", "extinct", "cycle"]));
    assert_eq!(of_panels(&report, "last_generation"), json!([130, 130, 130]));
    assert_panels(&report, &frames, &["honey-farm", "diehard", "toad"].map(run), 0);
    assert_eq!(lab.dry("honey-farm diehard -n 500 --step 7")["last_generation"], 133);
    lab.refuses("toad spacefiller --loop", 1, "no loop");
}

#[test]
fn graphs_share_one_scale() {
    let lab = Lab::new();
    let picture = lab.png("block pulsar -n 2 --stop never --graph --size 800x600");
    let highest = |columns: std::ops::Range<u32>| {
        let curve = picture
            .enumerate_pixels()
            .filter(|(x, _, pixel)| columns.contains(x) && pixel[0] != pixel[2]);
        let rows: Vec<_> = curve.map(|(_, y, _)| y).collect();
        rows[rows.len() - 1] - rows[0]
    };
    // 4 cells beside up to 72.
    assert!(
        highest(400..800) > 6 * highest(0..400),
        "{} and {}",
        highest(0..400),
        highest(400..800)
    );
}

#[test]
fn edges_are_drawn_as_walls_and_arrows() {
    let lab = Lab::new();
    // How the ink beside the left and right edges, and above and below, leans along them.
    let look = |edges: &str| {
        let picture =
            lab.png(&format!("cell --board 9x9 --edges {edges} --cell 40 --grid 0 --show-edges"));
        let (margin, side) = ((picture.width() - 360) / 2, picture.width());
        let strip = |is_upright: bool, is_far: bool| {
            let start = if is_far { side - margin } else { 0 };
            let pixel = |along: u32, across: u32| {
                picture[if is_upright { (across, along) } else { (along, across) }].0
            };
            let ink = |along: u32| {
                (start..start + margin).filter(|&across| pixel(along, across) != WHITE).count()
            };
            let widths: Vec<_> = (margin..side - margin).map(ink).collect();
            let sudden = widths
                .windows(2)
                .map(|pair| pair[1] as i64 - pair[0] as i64)
                .max_by_key(|change| change.abs())
                .unwrap();
            // An arrowhead starts suddenly at its base.
            ['<', '|', '>'][(sudden.signum() + 1) as usize]
        };
        [(true, false), (true, true), (false, false), (false, true)]
            .map(|(is_upright, is_far)| strip(is_upright, is_far))
    };
    let looks = ["dead", "torus", "cylinder", "mobius", "klein"]
        .map(|edges| String::from_iter(look(edges)));
    assert_eq!(looks, ["||||", ">>>>", ">>||", "><||", "><>>"]);
    let pair = "glider --board 9x9 --edges dead --edges torus";
    assert!(lab.png(pair) == lab.png(&format!("{pair} --show-edges")));
}

#[test]
fn a_sheet_has_the_picked_generations_on_one_grid() {
    let lab = Lab::new();
    let run = Model::plane("B3/S23").run(&drawn(".O./..O/OOO"), 30);
    for (flags, generations) in [("--pick 0,1,7,30", [0, 1, 7, 30]), ("--sheet 5", [0, 1, 2, 3])] {
        let report = lab.json(&format!("glider {flags} {LOOK} -o a.png"));
        let sheet = decode::png(&lab.read("a.png"));
        let corners = generations
            .map(|generation| decode::find(&sheet, &expected(&report, &run[generation])).unwrap());
        assert!(
            corners.is_sorted() && corners[0].1 == corners[3].1 && report["frames"] == 4,
            "{corners:?}"
        );
    }
}

#[test]
fn what_panels_cannot_do_is_refused() {
    let lab = Lab::new();
    for (job, cause) in [
        ("glider --title a --title b", "more --title"),
        ("glider toad --columns 0", "--columns"),
        ("glider toad -o a.rle", "one world"),
        ("glider toad --size 60x40", "do not fit"),
        ("glider --pick 5,3", "rising order"),
        ("glider --pick 1,2 -n 9", "--pick sets"),
        ("glider --pick 1,2 -o a.gif", "--sheet makes one picture"),
        ("glider --text-size 2", "--text-size"),
    ] {
        lab.refuses(job, 2, cause);
    }
}
