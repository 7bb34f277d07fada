//! Counter, caption, graph and contact sheets.

use std::collections::BTreeSet;

use image::GenericImageView;

use crate::decode::{self, Picture, assert_same};
use crate::lab::Lab;
use crate::model::*;

const ALL: &str = "--counter --graph --caption 'Été, ζωή, жизнь'";

fn below(picture: &Picture, top: u32) -> Picture {
    picture.view(0, top, picture.width(), picture.height() - top).to_image()
}

#[test]
fn annotations_change_no_board_pixel_in_any_format() {
    let lab = Lab::new();
    let job = "random --rng-seed 2 --board 40x20 --cell 9 -n 12";
    let (bare, annotated) = (lab.gif(job).1, lab.gif(&format!("{job} {ALL}")).1);
    assert_same(
        &annotated.iter().map(|frame| frame.view(0, 0, 361, 181).to_image()).collect::<Vec<_>>(),
        &bare,
        "board",
    );
    let shades: BTreeSet<_> = below(&annotated[12], 181).pixels().map(|pixel| pixel.0).collect();
    assert!(shades.len() >= 12, "not anti-aliased: {shades:?}");
    lab.run(&format!("{job} {ALL} -o a.apng"));
    assert_same(&decode::apng(&lab.read("a.apng")).0, &annotated, "APNG");
    lab.run(&format!("{job} {ALL} -o frames/"));
    assert_same(
        &decode::sequence(&lab, "frames"),
        &annotated.iter().map(decode::made_even).collect::<Vec<_>>(),
        "PNG",
    );
}

#[test]
fn size_stays_exact() {
    let lab = Lab::new();
    for (width, height) in [(400, 225), (1920, 1080), (301, 777)] {
        for seed in
            ["glider --color-by fate --neighbors", "random --rng-seed 1", "glider -n 3 --sheet 2"]
        {
            assert_eq!(
                lab.png(&format!("{seed} {ALL} --size {width}x{height}")).dimensions(),
                (width, height)
            );
        }
    }
    lab.refuses(&format!("glider {ALL} --size 60x40"), 2, "too small");
}

#[test]
fn the_counter_shows_the_numbers_and_nothing_else_moves() {
    let lab = Lab::new();
    let strips = |job: &str| {
        lab.gif(&format!("{job} --cell 80 --grid 0 --counter"))
            .1
            .iter()
            .map(|frame| below(frame, 400))
            .collect::<Vec<_>>()
    };
    let counting = strips("blinker --from 10 -n 9");
    assert_eq!(counting.iter().map(|strip| strip.as_raw()).collect::<BTreeSet<_>>().len(), 10);
    assert_eq!(strips("blinker --from 17 -n 2")[0], counting[7]);
    let changed = |strip: &Picture| {
        strip
            .enumerate_pixels()
            .filter(|&(x, y, pixel)| *pixel != counting[0][(x, y)])
            .map(|(x, ..)| x)
            .collect::<Vec<_>>()
    };
    let columns: BTreeSet<_> = counting.iter().flat_map(changed).collect();
    assert!(
        columns.last().unwrap() - columns.first().unwrap() < 13,
        "more than one digit moved: {columns:?}"
    );
    // A loop counts phases, which are the same in every lap.
    assert_eq!(strips("blinker"), strips("blinker --from 1000"));
}

#[test]
fn the_graph_follows_the_population() {
    let lab = Lab::new();
    let (_, cells) = lab.cells("diehard --board 40x40 -n 130");
    let graph = below(&lab.png("diehard --board 40x40 -n 130 --cell 20 --grid 0 --graph"), 800);
    let is_curve = |x: u32, y: u32| graph[(x, y)].0 == [0xf2, 0x60, 0x0c, 255];
    let tops: Vec<_> = (0..graph.width())
        .filter_map(|x| Some((x, (0..graph.height()).find(|&y| is_curve(x, y))?)))
        .collect();
    let (left, right) = (tops[0].0, tops[tops.len() - 1].0);
    let peak = tops.iter().min_by_key(|(_, y)| y).unwrap().0;
    let at_peak = (f64::from(peak - left) / f64::from(right - left) * 130.0).round() as usize;
    assert_eq!(cells[at_peak].len(), cells.iter().map(Cells::len).max().unwrap());
}

#[test]
fn captions_wrap_shrink_and_stay_text() {
    let lab = Lab::new();
    let band = |caption: &str| {
        below(&lab.png(&format!("blinker --cell 140 --grid 0 --caption '{caption}'")), 700)
    };
    let heights = [1, 20, 120].map(|words| band(&"words ".repeat(words)).height());
    assert!(heights[1] > heights[0] * 3 / 2 && heights[2] <= heights[0] * 3, "{heights:?}");
    let long = band(&"W".repeat(150));
    assert!((0..long.height()).all(|y| long[(0, y)].0 == WHITE && long[(699, y)].0 == WHITE));
    assert_ne!(band("-%s {} $(x)"), band("-"));
    lab.refuses("blinker --caption 'a \u{10fffd}'", 1, "U+10FFFD");
    lab.write("font.ttf", "not a font");
    lab.refuses("blinker --caption a --font font.ttf", 1, "not a font");
    lab.write("font.ttf", dejavu::serif::bold());
    assert_ne!(
        lab.png("blinker --caption Life --font font.ttf"),
        lab.png("blinker --caption Life")
    );
}

#[test]
fn a_sheet_has_each_frame_as_a_panel() {
    let lab = Lab::new();
    let frames = lab.gif("glider -n 4 --cell 12").1;
    let sheet = lab.png("glider -n 4 --cell 12 --sheet 3");
    let corners: Vec<_> = frames.iter().map(|frame| decode::find(&sheet, frame).unwrap()).collect();
    assert!(
        corners[0].0 < corners[1].0 && corners[1].0 < corners[2].0 && corners[0].1 == corners[2].1
    );
    assert!(
        corners[3].0 == corners[0].0
            && corners[3].1 > corners[0].1
            && corners[4] == (corners[1].0, corners[3].1)
    );
    let label = |(x, y): (u32, u32)| {
        sheet.view(x, y + frames[0].height(), frames[0].width(), 16).to_image().into_raw()
    };
    assert_eq!(corners.into_iter().map(label).collect::<BTreeSet<_>>().len(), 5);
    assert_eq!(lab.json("pulsar --sheet 3")["output"], "out/pulsar.png");
}

#[test]
fn the_counter_shows_each_generations_population() {
    let lab = Lab::new();
    let job = "--board 40x40 --cell 20 --grid 0 --counter";
    let strips: Vec<_> = lab
        .gif(&format!("diehard --from 10 -n 89 {job}"))
        .1
        .iter()
        .map(|frame| below(frame, 800))
        .collect();
    let seed = lab.cells("diehard --board 40x40 -n 0").1.remove(0);
    let populations: Vec<_> =
        Model::plane("B3/S23").run(&seed, 99)[10..].iter().map(Cells::len).collect();
    assert!(populations.iter().collect::<BTreeSet<_>>().len() > 15);

    // Both numbers have two places. Generations 10 to 99 show what each number looks like.
    let is_changing = |x: u32| {
        strips.iter().any(|strip| (0..strip.height()).any(|y| strip[(x, y)] != strips[0][(x, y)]))
    };
    let columns: Vec<u32> = (0..800).filter(|&x| is_changing(x)).collect();
    let shift = columns[columns.len() - 1]
        - columns.windows(2).find(|pair| pair[1] > pair[0] + 40).unwrap()[0];
    let clock: Vec<u32> = columns.iter().copied().filter(|&x| x < columns[0] + 40).collect();
    let number_in = |strip: &Picture, shift: u32| {
        strip
            .view(clock[0] + shift, 0, clock[clock.len() - 1] + 1 - clock[0], strip.height())
            .to_image()
    };
    for (strip, &population) in
        strips.iter().zip(&populations).filter(|&(_, &population)| population >= 10)
    {
        assert!(number_in(strip, shift) == number_in(&strips[population - 10], 0), "{population}");
    }
}

#[test]
fn the_graph_does_not_give_away_the_future() {
    let lab = Lab::new();
    let frames = lab.gif("diehard --board 40x40 -n 130 --cell 20 --grid 0 --graph").1;
    let (first, middle, last) =
        (below(&frames[0], 800), below(&frames[65], 800), below(&frames[130], 800));
    let is_curve = |x: u32, y: u32| last[(x, y)][0] != last[(x, y)][2];
    let curve = || last.enumerate_pixels().map(|(x, y, _)| (x, y)).filter(|&(x, y)| is_curve(x, y));
    assert!(curve().filter(|&(x, _)| x > 100).all(|place| first[place].0 == WHITE));
    assert!(curve().all(|place| middle[place]
        == if place.0 < 400 {
            last[place]
        } else if place.0 > 450 {
            WHITE.into()
        } else {
            middle[place]
        }));
}
