//! Added seeds, flipped cells, words, marks and labels, against the model.

use std::collections::BTreeMap;

use rand::RngExt;

use crate::decode::{Picture, assert_same, cropped};
use crate::lab::{Lab, number, rng};
use crate::model::*;

const ACCENT: Color = [0xf2, 0x60, 0x0c, 255];

#[test]
fn added_seeds_are_evolved_turned_and_placed() {
    let (lab, rng) = (Lab::new(), &mut rng(1));
    type Turn = fn(Cell) -> Cell;
    let turns: [(&str, Turn); 6] = [
        ("", |cell| cell),
        (",rot90", |(x, y)| (-y, x)),
        (",rot180", |(x, y)| (-x, -y)),
        (",rot270", |(x, y)| (y, -x)),
        (",flip-x", |(x, y)| (-x, y)),
        (",flip-y", |(x, y)| (x, -y)),
    ];
    let model = Model::plane("B36/S23");
    let (main, piece) = (soup(rng, (9, 7), 0.5), soup(rng, (8, 5), 0.5));
    lab.write("main.rle", rle(&main, (9, 7), "B36/S23"));
    lab.write("a@b,c.rle", rle(&piece, (8, 5), "B3/S23"));
    let (mut seed, mut flags) = (main, String::new());
    for (name, turn) in turns {
        let (x, y, generations) =
            (rng.random_range(-70..70), rng.random_range(-40..40), rng.random_range(0..6));
        let turned: Cells =
            model.run(&piece, generations)[generations].iter().copied().map(turn).collect();
        let corner = (turned.first().unwrap().0, turned.iter().map(|cell| cell.1).min().unwrap());
        seed.extend(shifted(&turned, (x - corner.0, y - corner.1)));
        flags += &format!(" --add a@b,c.rle@{x},{y}{name},+{generations}");
    }
    assert_eq!(
        lab.cells(&format!("main.rle {flags} -n 12 --view -99,-99,200x200")).1,
        model.run(&seed, 12)
    );
    // Clockwise, the top of an L goes to its right.
    lab.write("l.cells", "O.\nO.\nOO\n");
    assert_eq!(lab.cells("cell --add l.cells@2,0,rot90 -n 0").1[0], drawn("O.OOO/..O.."));

    assert_eq!(lab.dry("block --add block@16,0 --board 20x6 --edges torus")["population"], 8);
    lab.refuses(
        "block --add block@30,0 --board 20x6 --edges torus",
        1,
        "larger than its 20x6 grid",
    );
    lab.refuses("block --add glider@1,1,rot45", 2, "SEED@X,Y");
    lab.refuses("block --add gilder@1,1", 1, "did you mean glider");
    lab.refuses("block --add main.rle@1,1 -o main.rle", 2, "would be overwritten");
}

#[test]
fn a_difference_shows_where_the_flipped_world_parts_from_the_other() {
    let (lab, board) = (Lab::new(), (210, 20));
    let seed = soup(&mut rng(2), board, 0.4);
    lab.write("soup.rle", rle(&seed, board, "B3/S23"));
    let (dead, alive) =
        ((3..).map(|x| (x, 9)).find(|cell| !seed.contains(cell)).unwrap(), *seed.last().unwrap());
    let flipped = &seed ^ &Cells::from([dead, alive]);
    let toggles = format!("--toggle {},{} --toggle {},{}", dead.0, dead.1, alive.0, alive.1);
    for (edges, model) in
        [("torus", Model::board("B3/S23", "torus", board)), ("infinite", Model::plane("B3/S23"))]
    {
        let job =
            format!("soup.rle {toggles} --edges {edges} --board 210x20 --from 4 -n 30 --step 3");
        let (ours, theirs) = (model.run(&flipped, 34), model.run(&seed, 34));
        let frames = lab.gif(&format!("{job} --cell 1 --color-by difference")).1;
        let mut colors = BTreeMap::new();
        for (frame, generation) in frames.iter().zip((4..).step_by(3)) {
            for cell in all_cells(board) {
                let (key, color) = (
                    [&ours, &theirs].map(|run| run[generation].contains(&cell)),
                    frame[(cell.0 as u32, cell.1 as u32)].0,
                );
                assert_eq!(
                    *colors.entry(key).or_insert(color),
                    color,
                    "{cell:?} in generation {generation}"
                );
            }
        }
        assert_eq!(colors.values().collect::<std::collections::BTreeSet<_>>().len(), 4);
        assert!(colors[&[false; 2]] == WHITE && frames[0].height() > 30, "no legend");
    }
    lab.refuses("glider --color-by difference", 2, "--toggle");
}

/// Survivors keep their color, and a newborn takes that of most of its parents; the lowest wins a tie.
fn inherit(model: &Model, colors: &BTreeMap<Cell, usize>) -> BTreeMap<Cell, usize> {
    let of_color = |color: usize| {
        colors.iter().filter(|&(_, &own)| own == color).map(|(&cell, _)| cell).collect::<Cells>()
    };
    let sets = [0, 1, 2].map(of_color);
    let newborn =
        |cell: Cell| (0..3).rev().max_by_key(|&color| model.neighbors(&sets[color], cell)).unwrap();
    let next = model.step(&colors.keys().copied().collect());
    next.into_iter()
        .map(|cell| (cell, colors.get(&cell).copied().unwrap_or_else(|| newborn(cell))))
        .collect()
}

#[test]
fn marks_are_passed_on_by_majority_across_every_edge() {
    let (lab, board) = (Lab::new(), (70, 36));
    let palette = [[255, 0, 0, 255], [0, 0, 255, 255], BLACK];
    for (case, edges) in (0..).zip(FINITE_EDGES.into_iter().chain(["infinite"])) {
        let (rule, seed) =
            (["B3/S23", "B245/S34"][case as usize % 2], soup(&mut rng(case), board, 0.4));
        let model =
            if edges == "infinite" { Model::plane(rule) } else { Model::board(rule, edges, board) };
        lab.write("soup.rle", rle(&seed, board, rule));
        let color = |&(x, y): &Cell| {
            if (20..40).contains(&x) && y < 20 {
                1
            } else if !(30..66).contains(&x) {
                0
            } else {
                2
            }
        };
        let first: BTreeMap<_, _> = seed.iter().map(|cell| (*cell, color(cell))).collect();
        let run =
            std::iter::successors(Some(first), |colors| Some(inherit(&model, colors))).take(13);
        let picture = |colors: BTreeMap<Cell, usize>| {
            paint(board, 1, 0, GRAY, |cell| {
                colors.get(&cell).map_or(WHITE, |&color| palette[color])
            })
        };
        let marks = "--mark 0,0,30x36:red --mark 20,0,20x20:blue --mark 66,-5,9x99:red";
        let frames = lab
            .gif(&format!(
                "soup.rle {marks} --edges {edges} --board 70x36 --from 2 -n 10 --step 2 --cell 1"
            ))
            .1;
        assert_same(&frames, &run.skip(2).step_by(2).map(picture).collect::<Vec<_>>(), edges);
    }
    assert!(lab.say("glider --mark 9,9,2x2:red -q").contains("no live cell of the seed"));
    lab.refuses("glider --mark 0,0,3x3:red --color-by age", 2, "--color-by");
    lab.refuses("glider --mark 0,0,3x3:red --from 1000000000000", 1, "past its limit");
}

/// The box of the pixels that have the labels' color.
fn accent_box(picture: &Picture) -> [u32; 4] {
    let (xs, ys): (Vec<_>, Vec<_>) = picture
        .enumerate_pixels()
        .filter(|(.., pixel)| pixel.0 == ACCENT)
        .map(|(x, y, _)| (x, y))
        .unzip();
    [xs.iter().min(), ys.iter().min(), xs.iter().max(), ys.iter().max()].map(|side| *side.unwrap())
}

#[test]
fn a_label_hides_no_cell_and_goes_with_the_camera() {
    let lab = Lab::new();
    let job = "glider-gun --add eater@38,24 --loop --cell 12";
    let (report, frames) =
        lab.gif(&format!("{job} --label 0,0,36x9:gun --label '38,24,4x4:an eater: <&>'"));
    let view = ["x", "y", "width", "height"].map(|key| number(&report["view"][key]));
    let (_, bare) =
        lab.gif(&format!("{job} --view {},{},{}x{}", view[0], view[1], view[2], view[3]));
    for (frame, bare) in frames.iter().zip(&bare) {
        let middles = bare.enumerate_pixels().filter(|&(x, y, pixel)| {
            pixel.0 == BLACK && (3..10).contains(&(x % 12)) && (3..10).contains(&(y % 12))
        });
        assert!(middles.into_iter().all(|(x, y, _)| frame[(x, y)].0 == BLACK));
        assert!(frame.pixels().filter(|pixel| pixel.0 == ACCENT).count() > 5000);
    }

    let keys = "--key 0:0:-10,-10,40x40 --key 1:0:-4,-2,20x20 --size 400x400 --grid 0";
    let (_, rows) = lab.timeline(&format!("block {keys} --label 0,0,6x4: -o a.gif"));
    for (frame, row) in crate::decode::gif(&lab.read("a.gif")).0.iter().zip(rows) {
        let due = [0.0 - row.x, 0.0 - row.y, 6.0 - row.x, 4.0 - row.y]
            .map(|cells| cells * 400.0 / row.width);
        assert!(
            accent_box(frame)
                .iter()
                .zip(due)
                .all(|(&side, due)| (f64::from(side) - due).abs() <= 3.0),
            "{row:?}"
        );
    }
    let followed = lab.gif("glider --label 0,0,3x3:glider").1;
    assert!(followed.iter().all(|frame| accent_box(frame) == accent_box(&followed[0])));
}

#[test]
fn words_are_spelled_in_cells() {
    let lab = Lab::new();
    let spelled = |seed: &str| lab.cells(&format!("{seed} -n 0")).1.remove(0);
    // An H is two posts and a bar, and an O is a ring.
    let runs = |cells: &Cells, y: i64| {
        cells.iter().filter(|&&(x, own)| own == y && !cells.contains(&(x - 1, y))).count()
    };
    let (h, o) = (spelled("text:H"), spelled("text:O"));
    let height = h.iter().map(|cell| cell.1).max().unwrap();
    let mut shape: Vec<_> = (0..=height).map(|y| runs(&h, y)).collect();
    shape.dedup();
    assert!(
        height >= 12 && shape == [2, 1, 2] && [0, height / 2].map(|y| runs(&o, y)) == [1, 2],
        "{shape:?}"
    );
    let title = lab.dry("'text:../Cellular Automata: a/b and more' -n 0");
    assert_eq!(title["output"], "out/Cellular-Automata-a-b-and-more.gif");
    assert!(number(&title["seed"]["height"]) > 2 * height, "a long line wraps");
    for flags in ["", "-n 300"] {
        let (report, rows) = lab.dry_timeline(&format!("'text:Game of Life' --size 720p {flags}"));
        let width = number(&report["seed"]["width"]) as f64;
        assert!(
            (rows[0].x + rows[0].width / 2.0 - width / 2.0).abs() < 2.0,
            "{flags}: {:?}",
            rows[0]
        );
        assert!(width > 0.5 * rows[0].width, "{flags}: {:?}", rows[0]);
    }
    lab.write("font.ttf", dejavu::serif::bold());
    assert_ne!(spelled("text:H --font font.ttf"), h);
    assert_eq!(lab.say("text:H --font font.ttf -n 0 -q"), "");
    lab.refuses("'text: '", 2, "needs some words");
}

#[test]
fn text_is_large_and_stays_with_its_board() {
    let lab = Lab::new();
    // The rows of the board, and those of the caption below it.
    let rows = |flags: &str| {
        let picture = lab.png(&format!("block --caption block {flags}"));
        let is_inked = |y: &u32| {
            cropped(&picture, (0, *y), (picture.width(), 1)).pixels().any(|pixel| pixel.0 != WHITE)
        };
        let inked: Vec<_> = (0..picture.height()).filter(is_inked).collect();
        let spans: Vec<_> = inked
            .chunk_by(|one, next| one + 1 == *next)
            .map(|run| run[0]..run[run.len() - 1] + 1)
            .collect();
        <[_; 2]>::try_from(spans).unwrap()
    };
    assert!(rows("--size 640x540")[1].len() >= 24);
    let [small, large] =
        [20, 60].map(|size| rows(&format!("--size 640x540 --text-size {size}"))[1].len());
    assert!((15..=17).contains(&small) && (45..=48).contains(&large), "{small} and {large}");
    let [board, caption] = rows("--size 400x1200 --edges dead --board 4x4");
    assert!(
        board.start > 300 && caption.start - board.end < caption.len() as u32,
        "{board:?} and {caption:?}"
    );
}
