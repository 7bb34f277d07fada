//! Pictures of boards with grid lines, as seeds.

use image::imageops::FilterType;

use crate::lab::{Lab, rng};
use crate::model::*;

const BOARD: Cell = (23, 14);

fn assert_reads_back(lab: &Lab, file: &str, cells: &Cells, what: &str) {
    let (report, frames) = lab.cells(&format!("{file} -n 0"));
    assert_eq!([&report["view"]["width"], &report["view"]["height"]], [BOARD.0, BOARD.1], "{what}");
    assert_eq!(frames[0], *cells, "{what}");
}

#[test]
fn our_own_stills_read_back() {
    let lab = Lab::new();
    let looks = [
        "",
        "--cell 4 --grid 1",
        "--cell 6",
        "--cell 8",
        "--cell 33",
        "--cell 12 --grid 4",
        "--size 1080p",
        "--size 230x140",
        "--size 300x900",
        "--counter --graph --caption Soup",
        "--neighbors",
        "--grid-color black",
        "--dead-color transparent",
        "--theme dark --dead-color transparent",
        "--theme dark",
        "--theme paper",
        "--theme blueprint",
        "--theme chalkboard",
        "--theme amber",
        "--alive-color '#00c040'",
        "--color-by fate",
    ];
    for (case, look) in looks.into_iter().enumerate() {
        for density in [0.03, 0.6] {
            let cells = soup(&mut rng(case as u64), BOARD, density);
            lab.write("soup.rle", rle(&cells, BOARD, "B3/S23:P23,14"));
            lab.run(&format!("soup.rle {look} -o still.png"));
            assert_reads_back(&lab, "still.png", &cells, look);
        }
    }
    assert!(lab.say("still.png -n 0").contains("read as picture of a grid, 23x14, dark alive"));
    // The plane fills the canvas, so its last squares are cut.
    lab.run("glider-gun --size 720p -o gun.png");
    assert_eq!(lab.dry("gun.png -n 0")["seed"], lab.dry("glider-gun -n 0")["seed"]);
}

#[test]
fn screenshots_are_read_through_scaling_compression_and_margins() {
    let (lab, cells) = (Lab::new(), soup(&mut rng(1), BOARD, 0.3));
    let gray = |tone| [tone, tone, tone, 255];
    let looks = [
        (WHITE, gray(0xcc), BLACK),
        (gray(0x7e), gray(0x99), [255, 255, 0, 255]),
        (BLACK, gray(0x40), [0, 255, 0, 255]),
    ];
    for (dead, line, alive) in looks {
        let board =
            paint(BOARD, 16, 1, line, |cell| if cells.contains(&cell) { alive } else { dead });
        let mut page = crate::decode::Picture::from_pixel(450, 300, gray(0xf4).into());
        image::imageops::replace(&mut page, &board, 40, 31);
        let page = image::DynamicImage::from(page);
        for (file, width) in
            [("a.png", 450), ("a.jpg", 450), ("b.png", 563), ("c.png", 900), ("d.png", 380)]
        {
            page.resize(width, 9999, FilterType::Triangle)
                .into_rgb8()
                .save(lab.path(file))
                .unwrap();
            assert_reads_back(&lab, file, &cells, &format!("{file}, {dead:?}"));
        }
    }
}

#[test]
fn a_regular_pattern_without_lines_is_still_one_cell_a_pixel() {
    let lab = Lab::new();
    let blocks: Cells = all_cells((30, 30)).filter(|(x, y)| x % 3 != 2 && y % 3 != 2).collect();
    let stripes: Cells = all_cells((30, 30)).filter(|(_, y)| y % 5 == 0).collect();
    let big_pixels: Cells = all_cells((30, 30)).filter(|(x, y)| (x / 5 + y / 5) % 2 == 0).collect();
    for cells in [blocks, stripes, big_pixels] {
        plain(&cells, (30, 30), 1, 0).save(lab.path("a.png")).unwrap();
        assert_eq!(lab.cells("a.png -n 0").1[0], cells);
    }
}
