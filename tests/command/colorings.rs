//! Fate, age, trail and neighbor counts, against the naive model.

use std::collections::{BTreeMap, BTreeSet};

use image::GenericImageView;

use crate::decode::{Picture, assert_same};
use crate::lab::{Lab, number, rng};
use crate::model::*;

const BOARD: Cell = (66, 9);
const BORN: Color = [0x00, 0x94, 0x5c, 255];

/// For each edge rule: its flags, its model and a run of it.
fn cases(lab: &Lab, generations: usize) -> impl Iterator<Item = (String, Model, Vec<Cells>)> {
    (0..).zip(FINITE_EDGES.into_iter().chain(["infinite"])).map(move |(case, edges)| {
        let (rule, seed) =
            (["B3/S23", "B36/S34678"][case as usize % 2], soup(&mut rng(case), BOARD, 0.5));
        let model =
            if edges == "infinite" { Model::plane(rule) } else { Model::board(rule, edges, BOARD) };
        lab.write("soup.rle", rle(&seed, BOARD, rule));
        let run = model.run(&seed, generations);
        (format!("soup.rle --board 66x9 --edges {edges} -n {generations} --stop never"), model, run)
    })
}

/// Asserts that equal keys look the same and different keys look different.
fn assert_one_look_each<K: Ord + std::fmt::Debug, L: Ord + std::fmt::Debug>(
    seen: BTreeSet<(K, L)>,
    at_least: usize,
) {
    let keys: BTreeSet<_> = seen.iter().map(|(key, _)| key).collect();
    let looks: BTreeSet<_> = seen.iter().map(|(_, look)| look).collect();
    assert!(
        keys.len() >= at_least && keys.len() == seen.len() && looks.len() == seen.len(),
        "{} looks for {keys:?}",
        looks.len()
    );
}

#[test]
fn fate_shows_what_the_next_generation_does() {
    let lab = Lab::new();
    for (job, model, run) in cases(&lab, 4) {
        let enough = if model.rule == "B3/S23" { 2 } else { 3 };
        let fate = |cells: &Cells, cell| match (cells.contains(&cell), model.lives(cells, cell)) {
            (true, true) => BLACK,
            (true, false) if model.neighbors(cells, cell) < enough => [0x36, 0x86, 0xdc, 255],
            (true, false) => [0xa0, 0x1c, 0x08, 255],
            (false, true) => BORN,
            (false, false) => WHITE,
        };
        let mut expected: Vec<_> =
            run.iter().map(|cells| paint(BOARD, 12, 1, GRAY, |cell| fate(cells, cell))).collect();
        // A birth is an outline of two pixels.
        for (x, y, pixel) in expected.iter_mut().flat_map(Picture::enumerate_pixels_mut) {
            if pixel.0 == BORN && (3..10).contains(&(x % 12)) && (3..10).contains(&(y % 12)) {
                pixel.0 = WHITE;
            }
        }
        let frames = lab.gif(&format!("{job} --cell 12 --color-by fate")).1;
        assert!(frames[0].height() > 109 + 12, "no legend");
        assert_same(
            &frames.iter().map(|frame| frame.view(0, 0, 793, 109).to_image()).collect::<Vec<_>>(),
            &expected,
            &job,
        );
    }
}

#[test]
fn age_and_trail_have_one_color_for_each_span_of_generations() {
    let lab = Lab::new();
    let span = |generations: usize| generations.next_power_of_two().min(32);
    for coloring in ["age", "trail"] {
        let mut seen = BTreeSet::new();
        for (job, _, run) in cases(&lab, 24) {
            for (generation, frame) in
                lab.gif(&format!("{job} --cell 4 --color-by {coloring}")).1.iter().enumerate()
            {
                for cell in all_cells(BOARD) {
                    let mut lately =
                        run[..=generation].iter().rev().map(|cells| cells.contains(&cell));
                    let key = match coloring {
                        "age" => Some(lately.take_while(|&alive| alive).count())
                            .filter(|&age| age > 0)
                            .map(span),
                        _ => lately
                            .position(|alive| alive)
                            .filter(|&ago| ago <= 16)
                            .map(|ago| if ago == 0 { 0 } else { span(ago) }),
                    };
                    seen.insert((key, frame[(4 * cell.0 as u32, 4 * cell.1 as u32)].0));
                }
            }
        }
        assert_one_look_each(seen, 7);
    }
}

#[test]
fn history_colors_do_not_depend_on_where_the_clip_starts() {
    let lab = Lab::new();
    for coloring in ["age", "trail"] {
        let look = format!("--cell 2 --color-by {coloring}");
        let whole = lab.gif(&format!("random --rng-seed 1 -n 60 {look}")).1;
        for (from, step) in [(5, 1), (30, 3), (0, 20)] {
            let part = lab
                .gif(&format!(
                    "random --rng-seed 1 --from {from} --step {step} -n {} {look}",
                    60 - from
                ))
                .1;
            assert_same(
                &part,
                &whole[from..].iter().step_by(step).cloned().collect::<Vec<_>>(),
                coloring,
            );
        }
        // A loop equals a much later lap, so its last frame leads into its first.
        for seed in
            ["pentadecathlon", "glider-gun --board 60x50", "glider --board 21x21 --camera follow"]
        {
            let (report, looped) = lab.gif(&format!("{seed} {look}"));
            let (period, first) = (number(&report["period"]), number(&report["first_generation"]));
            let later = lab
                .gif(&format!("{seed} --from {} -n {} {look}", first + 20 * period, period - 1))
                .1;
            assert_same(&looped, &later, seed);
        }
    }
}

#[test]
fn each_neighbor_count_has_its_own_digit() {
    let lab = Lab::new();
    let mut seen = BTreeSet::new();
    let mut ink = BTreeMap::new();
    for (job, model, run) in cases(&lab, 2) {
        for (frame, cells) in lab.gif(&format!("{job} --cell 14 --neighbors")).1.iter().zip(&run) {
            for cell in all_cells(BOARD) {
                let look: Picture =
                    frame.view(cell.0 as u32 * 14, cell.1 as u32 * 14, 14, 14).to_image();
                let key = (cells.contains(&cell), model.neighbors(cells, cell));
                ink.insert(key, look.pixels().map(|pixel| u32::from(pixel[0])).sum::<u32>());
                seen.insert((key, look.into_raw()));
            }
        }
    }
    assert_one_look_each(seen, 17);
    assert_eq!(
        ink[&(false, 0)],
        13 * 13 * 255 + 27 * 0x99,
        "a dead cell with no neighbor is blank"
    );
    // The digits are not shuffled: 1 and 7 take the least ink, and 8 the most.
    let mut by_ink: Vec<_> = (1..=8).collect();
    by_ink.sort_by_key(|&count| ink[&(true, count)]);
    assert_eq!((by_ink[0] + by_ink[1], by_ink[7]), (8, 8));
    assert!(lab.say("blinker --cell 6 --neighbors").contains("--neighbors has no effect"));
}

#[test]
fn the_two_deaths_differ_in_gray_and_each_coloring_has_a_legend() {
    let lab = Lab::new();
    for theme in ["light", "dark"] {
        let picture = lab.png(&format!(
            "r-pentomino --from 1 --add cell@6,0 --view -1,-1,9x7 --color-by fate --cell 40 --grid 0 --theme {theme}"
        ));
        let gray = image::imageops::grayscale(&picture);
        let mut grays: Vec<_> = (20..gray.width())
            .step_by(40)
            .flat_map(|x| (20..280).step_by(40).map(move |y| (x, y)))
            .map(|place| gray[place][0])
            .collect();
        grays.sort_unstable();
        grays.dedup();
        assert!(
            grays.len() == 4 && grays.windows(2).all(|pair| pair[1] - pair[0] >= 50),
            "{theme}: {grays:?}"
        );
    }
    let words = |flags: &str| {
        lab.run(&format!("glider {flags} -o a.svg"));
        let text = String::from_utf8(lab.read("a.svg")).unwrap();
        text.split("</text>")
            .filter_map(|part| part.rsplit('>').next())
            .collect::<Vec<_>>()
            .join("|")
    };
    assert!(
        words("--color-by fate")
            .contains("2–3 neighbors: survives|0–1: dies lonely|4–8: dies crowded|3: is born")
    );
    assert!(words("--color-by fate --rule B36/S125").contains(
        "1–2, 5 neighbors: survives|0: dies lonely|3–4, 6–8: dies crowded|3, 6: is born"
    ));
    assert!(words("--color-by age").contains("alive:|1|2|3–4|5–8|9–16|more"));
    assert!(words("--color-by trail").contains("ago:|0|1|2|3–4|5–8|9–16"));
    assert!(words("--graph -n 7").contains("Population|0|7|Generation"));
}

#[test]
fn on_a_transparent_background_trails_fade() {
    let lab = Lab::new();
    // A lone cell dies at once, so its place shows each stage of a trail in turn.
    let job = "cell -n 17 --stop never --view 0,0,1x1 --cell 200 --grid 0 --color-by trail --dead-color transparent";
    lab.run(&format!("{job} -o a.apng"));
    for frames in [lab.gif(job).1, crate::decode::apng(&lab.read("a.apng")).0] {
        let opacity = |ago: usize| {
            frames[ago]
                .view(0, 0, 200, 200)
                .pixels()
                .map(|(.., pixel)| u32::from(pixel[3]))
                .sum::<u32>()
        };
        let fading = [0, 1, 2, 4, 8, 16, 17].map(opacity);
        assert!(fading.is_sorted_by(|more, less| more > less) && fading[6] == 0, "{fading:?}");
    }
}
