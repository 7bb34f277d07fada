//! The encoders.

use crate::decode::{self, assert_same};
use crate::lab::{Lab, number, rng};
use crate::model::*;

#[test]
fn gifs_decode_exactly_when_the_lzw_table_fills_and_is_renewed() {
    let (lab, rng) = (Lab::new(), &mut rng(9));
    let board = (190, 150);
    // Busy, then empty, then thin: a table that was built on one part does badly on the next.
    let seed: Cells = soup(rng, (190, 70), 0.45)
        .into_iter()
        .chain(shifted(&soup(rng, (190, 25), 0.2), (0, 125)))
        .collect();
    lab.write("soup.rle", rle(&seed, board, "B3/S23:P190,150"));
    let run = Model::board("B3/S23", "dead", board).run(&seed, 3);
    for (cell, grid) in [(1, 0), (2, 0), (3, 1), (5, 0), (8, 1), (13, 4)] {
        let expected: Vec<_> = run.iter().map(|cells| plain(cells, board, cell, grid)).collect();
        for flags in ["", "--full-frames"] {
            let job = format!("soup.rle -n 3 --cell {cell} --grid {grid} {flags}");
            assert_same(&lab.gif(&job).1, &expected, &job);
        }
    }
}

#[test]
fn gif_frames_are_changed_rectangles_unless_they_are_to_be_full() {
    let lab = Lab::new();
    let frames = |flags: &str| {
        lab.run(&format!("blinker -n 2 --cell 20 -o a.gif {flags}"));
        let decoder = gif::Decoder::new(std::io::Cursor::new(lab.read("a.gif"))).unwrap();
        decoder
            .into_iter()
            .map(Result::unwrap)
            .map(|frame| (frame.width, frame.transparent.is_some(), frame.palette))
            .collect::<Vec<_>>()
    };
    assert_eq!(frames(""), [(101, false, None), (59, true, None), (59, true, None)]);
    assert_eq!(frames("--full-frames"), [const { (101, false, None) }; 3]);
}

#[test]
fn an_apng_has_the_frames_that_are_left_after_an_early_stop() {
    let lab = Lab::new();
    for job in ["honey-farm -n 100 --cell 7", "blinker -n 4 --step 2 --cell 3", "block", "lwss"] {
        lab.run(&format!("{job} -o a.apng"));
        assert_same(&decode::apng(&lab.read("a.apng")).0, &lab.gif(job).1, job);
    }
}

#[test]
fn y4m_has_the_right_planes() {
    let lab = Lab::new();
    let job = "random --rng-seed 4 --board 13x7 --cell 5 --grid 1 -n 2 --alive-color '#00c040' --fps 12.5";
    let video = lab.run(&format!("{job} -o - --format y4m")).stdout;
    let mut expected = b"YUV4MPEG2 W66 H36 F25:2 Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n".to_vec();
    for frame in lab.gif(job).1 {
        let yuv = |x, y| match frame[(x, y)].0 {
            WHITE => [235, 128, 128],
            GRAY => [147, 128, 128],
            _ => [119, 100, 53_u32],
        };
        expected.extend(b"FRAME\n");
        expected.extend(frame.enumerate_pixels().map(|(x, y, _)| yuv(x, y)[0] as u8));
        for plane in [1, 2] {
            let mean = |x: u32, y: u32| {
                ((0..4).map(|n| yuv(2 * x + n % 2, 2 * y + n / 2)[plane]).sum::<u32>() + 2) / 4
            };
            expected.extend((0..33 * 18).map(|n| mean(n % 33, n / 33) as u8));
        }
    }
    assert!(video == expected);
}

#[test]
fn standard_output_has_the_same_bytes_as_files() {
    let lab = Lab::new();
    for format in ["gif", "apng", "y4m"] {
        lab.run(&format!("pulsar -o a.{format}"));
        assert!(
            lab.run(&format!("pulsar -o - --format {format}")).stdout
                == lab.read(&format!("a.{format}")),
            "{format}"
        );
    }
    lab.run("pulsar -o frames");
    let frames: Vec<u8> =
        lab.list("frames").iter().flat_map(|name| lab.read(&format!("frames/{name}"))).collect();
    assert!(lab.run("pulsar -o - --format png").stdout == frames);
}

#[test]
fn bytes_do_not_depend_on_the_thread_count() {
    let lab = Lab::new();
    for format in ["gif", "apng", "png"] {
        let bytes = |threads: u32| {
            lab.run(&format!(
                "random --rng-seed 5 -n 70 --counter -o - --format {format} --threads {threads}"
            ))
            .stdout
        };
        assert!(bytes(1) == bytes(2) && bytes(1) == bytes(7), "{format}");
    }
}

#[test]
fn max_bytes_picks_the_largest_cell_that_fits() {
    let lab = Lab::new();
    for name in ["a.gif", "a.apng"] {
        let job = format!("random --rng-seed 6 -n 40 -o {name}");
        let budget = number(&lab.json(&job)["bytes"]) * 2 / 3;
        let report = lab.json(&format!("{job} --max-bytes {budget}"));
        assert!(lab.read(name).len() as i64 <= budget && report["frames"] == 41);
        assert!(
            number(&lab.json(&format!("{job} --cell {}", number(&report["cell"]) + 1))["bytes"])
                > budget
        );
        assert!(
            lab.say(&format!("{job} --max-bytes {budget}")).contains("shrank the cells from 14")
        );
        assert_eq!(lab.json(&format!("{job} --max-bytes 10MB"))["cell"], 14);
        lab.refuses(&format!("{job} --max-bytes 1KB"), 1, "does not fit");
    }
}
