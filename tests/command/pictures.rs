//! Sizes, grids and colors.

use crate::decode::{self, Picture, assert_same};
use crate::lab::{Lab, number, rng};
use crate::model::*;

#[test]
fn default_cells_and_grids_follow_the_board() {
    let lab = Lab::new();
    for (side, pixels) in [
        (50, 701),
        (17, 699),
        (116, 697),
        (175, 700),
        (176, 528),
        (701, 701),
        (2048, 2048),
        (2049, 1025),
    ] {
        assert_eq!(lab.dry(&format!("glider -n 0 --board {side}x5"))["width"], pixels, "{side}");
    }
    assert_eq!(lab.dry("glider -n 0 --board 8000x5")["cell"], 0.25);
}

#[test]
fn a_board_is_centered_on_an_exact_canvas() {
    let (lab, board) = (Lab::new(), (24, 13));
    let cells = soup(&mut rng(6), board, 0.5);
    lab.write("soup.rle", rle(&cells, board, "B3/S23:P24,13"));
    for (canvas, cell, corner) in
        [((301, 131), 10, (30, 0)), ((200, 200), 8, (3, 47)), ((192, 104), 8, (0, 0))]
    {
        let mut expected = Picture::from_pixel(canvas.0, canvas.1, WHITE.into());
        image::imageops::replace(&mut expected, &plain(&cells, board, cell, 1), corner.0, corner.1);
        assert_same(
            &[lab.png(&format!("soup.rle --grid 1 --size {}x{}", canvas.0, canvas.1))],
            &[expected],
            &format!("{canvas:?}"),
        );
    }
    assert_eq!(lab.dry("random --board 240x135 --size 1080p -n 0")["cell"], 8);
    let plane = lab.dry("glider-gun --size 720p");
    assert!(
        (1280..1280 + number(&plane["cell"]))
            .contains(&(number(&plane["view"]["width"]) * number(&plane["cell"])))
    );
}

#[test]
fn colors_are_exact_and_transparency_leaves_no_ghosts() {
    let (lab, board) = (Lab::new(), (21, 9));
    let seed = soup(&mut rng(7), board, 0.4);
    lab.write("soup.rle", rle(&seed, board, "B3/S23:P21,9"));
    let run = Model::board("B3/S23", "dead", board).run(&seed, 8);
    for (dead, dead_color, grid) in [
        ("'rgb(1 2 3)'", [1, 2, 3, 255], 2),
        ("transparent", [0; 4], 2),
        ("transparent", [0; 4], 0),
    ] {
        let color = |cells: &Cells, cell| {
            if cells.contains(&cell) { [0, 0xc0, 0x40, 255] } else { dead_color }
        };
        let expected: Vec<_> = run
            .iter()
            .map(|cells| paint(board, 6, grid, [0, 128, 128, 255], |cell| color(cells, cell)))
            .collect();
        let job = format!(
            "soup.rle -n 8 --cell 6 --grid {grid} --alive-color '#00c040' --grid-color teal \
             --dead-color {dead}"
        );
        assert_same(&lab.gif(&job).1, &expected, &job);
        lab.run(&format!("{job} -o a.apng"));
        assert_same(&decode::apng(&lab.read("a.apng")).0, &expected, &job);
        assert_same(&[lab.png(&job)], &expected[8..], &job);
    }
}

#[test]
fn every_theme_has_strong_contrast() {
    let lab = Lab::new();
    for theme in ["light", "dark", "paper", "blueprint", "chalkboard", "amber"] {
        let picture = lab.png(&format!("blinker --cell 10 --theme {theme}"));
        let luminance = |x: u32| {
            let linear = picture[(x, 25)].0.map(|channel| (f64::from(channel) / 255.0).powf(2.2));
            0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05
        };
        let ratio = luminance(25) / luminance(5);
        assert!(ratio.max(ratio.recip()) > 7.0, "{theme}: {ratio}");
    }
}

#[test]
fn a_soup_fills_a_set_size() {
    let lab = Lab::new();
    let shape = |flags: &str| {
        let report = lab.dry(&format!("random -n 0 {flags}"));
        [&report["view"]["width"], &report["view"]["height"], &report["cell"]].map(number)
    };
    assert_eq!(shape("--size 1080p"), [96, 54, 20]);
    assert_eq!(shape("--size 720p"), [80, 45, 16]);
    assert_eq!(shape("--size 1080p --cell 8"), [240, 135, 8]);
    assert_eq!(shape("--size 1080p --board 50x50"), [50, 50, 21]);
    for (flags, width) in [("--size 1080p --counter --graph", 1920), ("--size 333x777", 333)] {
        let [columns, rows, cell] = shape(flags);
        assert!(width - columns * cell < cell && (44..=56).contains(&rows), "{flags}");
    }
    assert_eq!(lab.dry("random -n 0 --size 100x80 --cell 1/3")["view"]["width"], 300);
}

#[test]
fn a_view_that_crops_the_seed_or_shows_nothing_says_so() {
    let lab = Lab::new();
    let said = |job: &str| lab.say(&format!("{job} -q --dry-run"));
    assert!(said("glider-gun --board 20x20").contains("the 20x20 view crops the 36x9 seed"));
    assert!(said("pulsar --size 100x100 --cell 20").contains("crops the 13x13 seed"));
    for job in [
        "glider --board 9x9 --from 100 -n 5",
        "glider --board 9x9 -n 100 -o last.png",
        "blinker --board 9x9 --at 40,40",
        "diehard --from 200",
    ] {
        assert!(said(job).contains("shows no live cell"), "{job}");
    }
    for job in [
        "glider --board 9x9 -n 100",
        "glider --board 9x9 --from 100",
        "diehard",
        "acorn --from 900 --size 90x90 --cell 1",
    ] {
        assert_eq!(said(job), "", "{job}");
    }
}
