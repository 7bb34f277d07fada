//! Views, fractional scales, density, keys and the camera that fits, against the model.

use rand::RngExt;
use serde_json::json;

use crate::decode::{self, Picture, assert_same};
use crate::lab::{Lab, number, rng};
use crate::model::*;
use crate::timeline::{Row, assert_cells_are_where_it_says, coverage};

/// From 12 pixels a cell to a fifth of one, with a pan and a pause.
const FLIGHT: &str = "--key 0:0:20,10,16x9 --key 1:12:40,20,48x27 --key 1.5:12 --key 3:60:-400,-300,960x540 --size 192x108 --fps 8 --grid 0";

fn write_soup(lab: &Lab, seed: u64) -> Vec<Cells> {
    let cells = soup(&mut rng(seed), (90, 50), 0.35);
    lab.write("soup.rle", rle(&cells, (90, 50), "B3/S23"));
    Model::plane("B3/S23").run(&cells, 60)
}

fn assert_film(pictures: &[Picture], rows: &[Row], run: &[Cells], noise: f64) {
    assert_eq!(pictures.len(), rows.len());
    for (picture, row) in pictures.iter().zip(rows) {
        assert_cells_are_where_it_says(picture, row, &run[row.generation], noise);
    }
}

#[test]
fn each_format_has_the_cells_where_the_timeline_says() {
    let lab = Lab::new();
    let run = write_soup(&lab, 1);
    for output in ["a.gif", "a.apng", "frames/", "a.y4m", "a.png"] {
        let (_, rows) = lab.timeline(&format!("soup.rle {FLIGHT} -o {output}"));
        let pictures = match output {
            "a.gif" => decode::gif(&lab.read(output)).0,
            "a.apng" => decode::apng(&lab.read(output)).0,
            "a.y4m" => decode::y4m(&lab.read(output)),
            "a.png" => vec![decode::png(&lab.read(output))],
            _ => decode::sequence(&lab, "frames"),
        };
        assert_eq!(rows.len(), if output == "a.png" { 1 } else { 25 });
        assert_film(&pictures, &rows, &run, 0.01);
    }
}

#[test]
#[cfg(unix)]
#[ignore = "needs ffmpeg"]
fn each_video_has_the_cells_where_the_timeline_says() {
    let lab = Lab::new();
    let run = write_soup(&lab, 2);
    for output in ["a.mp4", "a.webm", "a.mov", "a.avi"] {
        let (_, rows) =
            lab.timeline(&format!("soup.rle {FLIGHT} --hold 0.5 --plays 2 -o {output}"));
        assert_eq!(rows.len(), 2 * (25 + 4));
        assert_film(&crate::tools::ffmpeg_frames(&lab, output), &rows, &run, 0.3);
    }
}

#[test]
fn any_scale_and_view_show_the_models_cells() {
    let (lab, rng) = (Lab::new(), &mut rng(2));
    let run = write_soup(&lab, 3);
    for case in 0..40 {
        let (pixels, cells) = (rng.random_range(1..24), rng.random_range(1..12));
        let [x, y] = [(); 2].map(|()| rng.random_range(-20..60));
        let [width, height] = [(); 2].map(|()| rng.random_range(12..70));
        let frame = match case % 3 {
            0 => format!("--cell {pixels}/{cells}"),
            1 => format!("--cell {} --size 130x70", f64::from(pixels) / 10.0),
            _ => format!("--size {}x{}", 9 * pixels + 3, 15 * cells),
        };
        let job = format!(
            "soup.rle -n 6 --step 3 --view {x},{y},{width}x{height} {frame} --grid 0 -o a.apng"
        );
        println!("{job}");
        let (_, rows) = lab.timeline(&job);
        assert_film(&decode::apng(&lab.read("a.apng")).0, &rows, &run, 0.0);
    }
    assert_eq!(lab.dry("glider -n 0 --cell 1.5")["cell"], 1.5);
    assert!(lab.png("acorn --cell 2/4") == lab.png("acorn --cell 0.5"));
    assert!(lab.png("acorn --cell 6/2") == lab.png("acorn --cell 3.0"));
}

#[test]
fn a_following_camera_and_bands_keep_the_timeline_true() {
    let lab = Lab::new();
    let run = Model::plane("B3/S23").run(&drawn(".O./..O/OOO"), 12);
    for flags in ["--cell 2.5", "--cell 7", "--view -9,-3,20x12 --cell 4"] {
        let (_, rows) =
            lab.timeline(&format!("glider -n 12 --camera follow --grid 0 {flags} -o a.gif"));
        assert_film(&decode::gif(&lab.read("a.gif")).0, &rows, &run, 0.0);
        assert!((rows[12].x - rows[0].x - 3.0).abs() < 1e-5, "{flags}");
    }
    let (_, rows) = lab.timeline(
        "glider -n 0 --edges dead --board 7x7 --size 300x200 --grid 0 --caption x -o a.png",
    );
    let picture = decode::png(&lab.read("a.png"));
    let shares = coverage(&run[0], &rows[0], picture.dimensions());
    let board_pixels = picture.pixels().zip(shares).take(300 * 170);
    assert!(board_pixels.into_iter().all(|(pixel, share)| (pixel.0 == BLACK) == (share > 0.5)));
}

#[test]
fn a_view_is_the_window_and_crops_a_finite_board() {
    let lab = Lab::new();
    let run = write_soup(&lab, 4);
    let (report, frames) = lab.cells("soup.rle -n 5 --view -7,3,30x20");
    assert_eq!(report["view"], json!({"x": -7, "y": 3, "width": 30, "height": 20}));
    assert_eq!(frames[5], in_view(&run[5], &report["view"]));
    let (report, frames) = lab.cells("soup.rle -n 5 --edges torus --view 70,-5,40x30");
    assert_eq!(report["view"], json!({"x": 70, "y": 0, "width": 20, "height": 25}));
    let on_torus = Model::board("B3/S23", "torus", (90, 50)).run(&run[0], 5);
    assert_eq!(frames[5], in_view(&on_torus[5], &report["view"]));
    assert!(lab.say("soup.rle -n 0 --edges torus --view 1,1,9x9").contains("on a 90x50 board"));
    lab.refuses("soup.rle --edges torus --view 90,0,5x5", 2, "outside the board");
}

#[test]
fn a_far_zoom_keeps_its_precision() {
    let lab = Lab::new();
    let film = |from: u64| {
        let at = from / 4;
        let keys = format!(
            "--key 0:{from}:{at},{at},3x3 --key 1:{}:{},{},23x23",
            from + 8,
            at as i64 - 5,
            at as i64 - 9
        );
        lab.gif(&format!("glider {keys} --size 90x90")).1
    };
    assert_same(&film(1 << 59), &film(0), "2^57 cells away");
}

#[test]
fn a_pixel_of_several_cells_is_shaded_by_their_number() {
    let (lab, board) = (Lab::new(), (210, 84));
    let mut cells = soup(&mut rng(8), (100, 84), 0.4);
    cells.extend(shifted(&soup(&mut rng(9), (100, 84), 0.01), (110, 0)));
    lab.write("dust.rle", rle(&cells, board, "B3/S23"));
    for (zoom, edges) in [(2, "dead"), (3, "infinite"), (7, "torus")] {
        let picture = lab.png(&format!("dust.rle --board 210x84 --edges {edges} --cell 1/{zoom}"));
        let count = |x: u32, y: u32| {
            all_cells((zoom, zoom))
                .filter(|(u, v)| {
                    cells.contains(&(i64::from(x) * zoom + u, i64::from(y) * zoom + v))
                })
                .count()
        };
        let mut seen: Vec<_> =
            picture.enumerate_pixels().map(|(x, y, pixel)| (count(x, y), 255 - pixel[0])).collect();
        seen.sort_unstable();
        seen.dedup();
        assert!(
            seen.windows(2).all(|pair| pair[0].0 < pair[1].0 && pair[0].1 <= pair[1].1),
            "{seen:?}"
        );
        assert!(
            seen[0] == (0, 0) && (64..140).contains(&seen[1].1) && seen[seen.len() - 1].1 == 255,
            "{seen:?}"
        );
    }
    // A lone cell shows beside dense ones at any zoom, even where a pixel is transparent or not.
    lab.write("lone.rle", "8o$8o$8o$8o3000$5000bo!");
    for flags in ["--size 333x333", "--cell 1/100", "--cell 1/777 --dead-color transparent"] {
        let picture = lab.gif(&format!("lone.rle -n 0 {flags}")).1.remove(0);
        let is_ink = |pixel: &image::Rgba<u8>| pixel[3] == 255 && pixel[0] < 200;
        assert!(
            picture
                .enumerate_pixels()
                .any(|(x, _, pixel)| x > picture.width() / 2 && is_ink(pixel)),
            "{flags}"
        );
    }
}

#[test]
fn a_zoom_does_not_flicker() {
    let lab = Lab::new();
    let keys = "--key 0:200:900,900,40x40 --key 8:200:0,0,2000x2000";
    let frames = lab.gif(&format!("random --rng-seed 1 --board 2000x2000 {keys} --size 200x200")).1;
    let ink = |frame: &Picture| frame.pixels().map(|pixel| f64::from(255 - pixel[0])).sum::<f64>();
    for (index, pair) in frames.windows(2).enumerate() {
        let ratio = ink(&pair[1]) / ink(&pair[0]);
        assert!((0.93..1.07).contains(&ratio), "frame {index} changes by {ratio}");
    }
}

#[test]
fn the_default_grid_fades_and_a_given_one_does_not() {
    let lab = Lab::new();
    let line = |flags: &str| lab.png(&format!("block {flags}"))[(0, 0)].0;
    let grays = [12, 10, 9, 8, 7, 6, 5, 4].map(|cell| line(&format!("--cell {cell}"))[0]);
    assert_eq!(grays, [153, 153, 173, 194, 214, 235, 255, 255]);
    assert_eq!([line("--cell 3 --grid 1"), line("--cell 4.5 --grid 1")], [GRAY; 2]);
    assert_eq!(
        [line("--cell 4 --grid-color red"), line("--cell 6.5 --grid-color red")],
        [[255, 0, 0, 255]; 2]
    );

    // In a zoom, lines fade in the same way, and end at the edges of a finite board.
    let frames = lab.gif("block --key 0:0:9,9,10x10 --key 2:0:9,9,50x50 --size 200x200").1;
    let darkest: Vec<_> =
        frames.iter().map(|frame| frame.pixels().map(|pixel| pixel[0]).min().unwrap()).collect();
    assert!(darkest.is_sorted() && (darkest[0], darkest[50]) == (153, 255), "{darkest:?}");
    let framed =
        lab.png("block --edges dead --board 4x4 --key 0:0:-3,-3,8x8 --size 160x160 --grid 1");
    let inked: Vec<_> = framed
        .enumerate_pixels()
        .filter(|(.., pixel)| pixel.0 != WHITE)
        .map(|(x, y, _)| (x, y))
        .collect();
    assert_eq!((inked[0], inked[inked.len() - 1]), ((40, 40), (120, 120)));
}

#[test]
fn small_cells_fill_a_set_size() {
    let lab = Lab::new();
    let cell =
        |board: &str| lab.dry(&format!("random -n 0 --board {board} --size 1080p"))["cell"].clone();
    assert_eq!(
        [cell("600x300"), cell("3000x3000"), cell("400x250"), cell("960x540")],
        [json!(3.2), json!(0.36), json!(4), json!(2)]
    );
}

#[test]
fn keys_are_met_zooms_are_geometric_and_speed_follows_the_width() {
    let lab = Lab::new();
    let keys = "--key 0:0:0,0,16x9 --key 4:3000:-100,-50,1600x900 --key 5:3000 --key 7:3050:900,-50,1600x900";
    let (report, rows) = lab.dry_timeline(&format!("acorn {keys} -o a.mp4"));
    assert_eq!(
        json!([report["frames"], report["width"], report["height"]]),
        json!([211, 1920, 1080])
    );
    let at = |frame: usize| {
        (
            rows[frame].seconds,
            rows[frame].generation,
            [rows[frame].x, rows[frame].y, rows[frame].width],
        )
    };
    assert_eq!(
        [at(0), at(120)],
        [(0.0, 0, [0.0, 0.0, 16.0]), (4.0, 3000, [-100.0, -50.0, 1600.0])]
    );
    assert_eq!([at(150), at(210)], [(5.0, 3000, at(120).2), (7.0, 3050, [900.0, -50.0, 1600.0])]);
    for (frame, row) in rows[..=120].iter().enumerate() {
        assert!((row.width / (16.0 * 100_f64.powf(frame as f64 / 120.0)) - 1.0).abs() < 1e-5);
        assert!(row.holds(&(0, 0)) && row.holds(&(15, 8)), "the zoom swings aside: {row:?}");
        let due = 3000.0 * (row.width - 16.0) / (1600.0 - 16.0);
        assert!((row.generation as f64 - due).abs() <= 1.5 + 0.01 * due, "{row:?}");
    }
    let pan: Vec<_> = rows[150..].windows(2).map(|pair| pair[1].x - pair[0].x).collect();
    assert!(
        pan[..30].is_sorted() && pan[0] > 0.0 && pan[0].max(pan[59]) < pan[30] / 10.0,
        "{pan:?}"
    );
}

#[test]
fn keys_without_views_are_a_fixed_view_and_fit_is_the_pattern_then() {
    let lab = Lab::new();
    let (_, rows) = lab.dry_timeline("r-pentomino --key 1:0 --key 2:100 --fps 10 -o frames/");
    let generations: Vec<_> = rows.iter().map(|row| row.generation).collect();
    assert_eq!(generations, [[0; 10].to_vec(), (0..=100).step_by(10).collect()].concat());
    assert!(rows.iter().all(|row| (row.x, row.width) == (rows[0].x, rows[0].width)));

    let run = Model::plane("B3/S23").run(&lab.cells("diehard -n 0").1[0], 125);
    let (_, rows) =
        lab.dry_timeline("diehard --key 0:0:fit --key 1:95:fit --key 2:125:fit --size 400x400");
    for row in [rows[0], rows[25], rows[50]] {
        assert!(run[row.generation].iter().all(|cell| row.holds(cell)), "{row:?}");
    }
    assert!(rows[50].width < rows[25].width / 1.5);
}

#[test]
fn bad_keys_and_boxes_are_refused_by_name() {
    let lab = Lab::new();
    for (flags, cause) in [
        ("--key 2:0 --key 1:5", "in order of time"),
        ("--key 1:0 --key 1:5", "in order of time"),
        ("--key 0:9 --key 1:5", "goes back from generation 9"),
        ("--key 1:5 --from 9", "goes back from --from 9"),
        ("--key 0:5 --from 3", "contradicts --from"),
        ("--key 1:0 --key 1.001:5", "same frame"),
        ("--key 0:0:1,1,0x5", "box is empty"),
        ("--key=-1:0", "from 0 to"),
        ("--key nan:0", "from 0 to"),
        ("--key 5", "SECONDS:GENERATION"),
        ("--key 0:0:1,1,5", "X,Y,WxH"),
        ("--key 1:5 -n 5", "cannot go with -n"),
        ("--key 1:5 --duration 5", "--duration"),
        ("--key 1:5:fit --camera follow", "--camera"),
        ("--key 1:5:fit --cell 4", "--cell"),
        ("--camera fit --cell 4", "--cell"),
        ("--camera fit --view 0,0,5x5", "--view"),
        ("--view 0,0,5x-5", "box is empty"),
        ("--view 9000000000000000000,0,5x5", "2^59"),
        ("--timeline a.gif -o ./a.gif", "same file"),
    ] {
        lab.refuses(&format!("glider {flags}"), 2, cause);
    }
    lab.write("seed.rle", "3o!");
    lab.refuses("seed.rle --timeline seed.rle --dry-run", 2, "would be overwritten");
    lab.refuses("seed.rle --timeline t.csv --max-bytes 1", 1, "does not fit");
    assert_eq!(lab.list("."), ["seed.rle"]);
}

#[test]
fn a_camera_that_fits_only_zooms_out_and_keeps_the_action() {
    let lab = Lab::new();
    let run = Model::plane("B3/S23").run(&drawn(".OO/OO./.O."), 1104);
    for flags in ["", "-o a.mp4", "-n 1100 --step 5 --camera fit --size 300x500 -o frames/"] {
        let (report, rows) = lab.dry_timeline(&format!("r-pentomino {flags}"));
        let (first, last) = (rows[0], rows[rows.len() - 1]);
        assert!(3.0 / first.width.min(first.height) >= 0.15 || flags.contains("-n"), "{first:?}");
        assert!(last.width > 4.0 * first.width && last.width < 170.0, "{report}");
        for pair in rows.windows(2) {
            assert!(
                (1.0 - 1e-6..1.5).contains(&(pair[1].width / pair[0].width)),
                "{flags}: {pair:?}"
            );
        }
        // All but the six gliders, and for a moment a spark at the edge.
        let missed = |row: &Row| run[row.generation].iter().filter(|cell| !row.holds(cell)).count();
        assert!(
            rows.iter().all(|row| missed(row) <= 30 && (row.generation > 60 || missed(row) == 0)),
            "{flags}"
        );
        if flags.is_empty() {
            let moving = rows.windows(2).filter(|pair| pair[0].width != pair[1].width).count();
            assert!(moving < rows.len() / 8, "a GIF moves in {moving} frames");
        }
    }
    let (_, rows) = lab.timeline("r-pentomino --grid 0 --size 120x80 -o a.gif");
    assert_film(&decode::gif(&lab.read("a.gif")).0, &rows, &run, 0.0);
    for fixed in
        ["diehard", "r-pentomino --camera fixed", "r-pentomino --cell 3", "r-pentomino -n 300"]
    {
        let rows = lab.dry_timeline(fixed).1;
        assert!(rows.iter().all(|row| row.width == rows[0].width), "{fixed}");
    }
}

#[test]
fn coarse_trails_skip_generations_until_the_camera_comes_close() {
    let lab = Lab::new();
    let run = write_soup(&lab, 6);
    let look = "--color-by trail --grid 0";
    for (side, generations) in
        [(4, Vec::from_iter(21..=37)), (8, vec![24, 32, 37]), (16, vec![32, 37])]
    {
        let job = format!("soup.rle --view -160,-160,3200x480 --cell 1/{side} {look}");
        let pixels_of = |generations: &[usize]| -> Cells {
            let cells = generations.iter().flat_map(|&generation| &run[generation]);
            cells.map(|&(x, y)| ((x + 160) / side, (y + 160) / side)).collect()
        };
        // A lone cell at the faint end of a trail may round to the background.
        let is_faint = |pixel: &&(i64, i64)| {
            let is_inside =
                |&&(x, y): &&(i64, i64)| ((x + 160) / side, (y + 160) / side) == **pixel;
            let oldest = run[generations[0]].iter().filter(is_inside).count();
            oldest == 1 && !pixels_of(&generations[1..]).contains(pixel)
        };
        let all = pixels_of(&generations);
        let faint: Cells = all.iter().filter(is_faint).copied().collect();
        for time in ["--from 37 -n 0", "-n 37", "-n 37 --step 37"] {
            let last = lab.gif(&format!("{job} {time} --stop never")).1.pop().unwrap();
            let lit: Cells = all_cells((320 / side, 320 / side))
                .filter(|&(x, y)| last[(x as u32, y as u32)] != last[(0, 0)])
                .collect();
            assert!(&lit | &faint == all, "1/{side}, {time}");
        }
    }
    let last_frame = |keys: &str| {
        let job = format!("soup.rle {keys} --key 2:37:0,0,90x50 --size 360x240 {look}");
        lab.gif(&job).1.pop().unwrap()
    };
    let from_afar = last_frame("--key 0:0:-4000,-2000,9000x5000 --key 1:37");
    assert!(from_afar == last_frame("--key 0:0:0,0,45x25 --key 1:37"));
}

#[test]
fn trails_ages_counters_and_graphs_follow_the_timeline() {
    let lab = Lab::new();
    write_soup(&lab, 5);
    for coloring in ["age", "trail", "fate"] {
        let look = format!("--color-by {coloring} --grid 0 --theme dark");
        let keys = "--key 0:0:0,0,90x50 --key 1:33:10,10,36x20 --key 2:40:8,4,18x10";
        let (_, film) = lab.gif(&format!("soup.rle {keys} --size 360x240 {look}"));
        let (_, rows) = lab.dry_timeline(&format!("soup.rle {keys} --size 360x240 {look}"));
        for frame in [20, 25, 37, 50] {
            let row = rows[frame];
            let still = lab.png(&format!(
                "soup.rle --from {} --view 0,0,90x50 --cell 4 {look}",
                row.generation
            ));
            let middle =
                |cell: i64, corner: f64| ((cell as f64 + 0.5 - corner) * 360.0 / row.width) as u32;
            for (x, y) in
                all_cells((90, 50)).filter(|cell| row.holds(cell) && middle(cell.1, row.y) < 140)
            {
                let pixel = film[frame][(middle(x, row.x), middle(y, row.y))];
                assert_eq!(
                    pixel,
                    still[(4 * x as u32, 4 * y as u32)],
                    "{coloring}: ({x}, {y}) in {row:?}"
                );
            }
        }
    }
    // The bands of a film are those of a plain clip at the same generations, but for the graph's shape.
    let bands = |job: &str| {
        let (report, frames) = lab.gif(&format!("soup.rle {job} --counter --size 360x240"));
        let band = |frame: &Picture| frame.as_raw()[4 * 360 * 220..].to_vec();
        (number(&report["last_generation"]), frames.iter().map(band).collect::<Vec<_>>())
    };
    let film = "--key 0:0:0,0,9x5 --key 1:60:fit";
    let (plain, zooming) = (bands("-n 60"), bands(film));
    for (band, row) in zooming
        .1
        .iter()
        .zip(lab.dry_timeline(&format!("soup.rle {film} --counter --size 360x240")).1)
    {
        assert!(plain.0 == zooming.0 && *band == plain.1[row.generation], "{row:?}");
    }
    let graphs = lab.gif("soup.rle --key 0:0:0,0,9x5 --key 1:60:fit --graph --size 360x240").1;
    let played = |frame: &Picture| {
        frame
            .enumerate_pixels()
            .filter(|(.., pixel)| pixel[0] != pixel[2])
            .map(|(x, ..)| x)
            .max()
            .unwrap()
    };
    assert!(
        graphs.iter().map(played).is_sorted()
            && played(&graphs[25]) > 340
            && played(&graphs[12]) < 200
    );
}
