//! Names, sequences, and what must never be overwritten.

use crate::decode;
use crate::lab::{Lab, assert_failure};

#[test]
fn sequences_are_numbered_from_zero_under_any_pattern() {
    let lab = Lab::new();
    lab.run("glider --from 7 --step 3 -n 6 -o a/b");
    assert_eq!(lab.list("a/b"), ["frame_000000.png", "frame_000001.png", "frame_000002.png"]);
    lab.run("blinker -o '50%d/100%%_%02d.png'");
    assert_eq!(lab.list("50%d"), ["100%_00.png", "100%_01.png"]);
    lab.run("blinker -o 100%.png");
    assert_eq!(decode::png(&lab.read("100%.png")).width(), 705);
    lab.run("blinker -o -dash.gif");
    assert_eq!(decode::gif(&lab.read("-dash.gif")).0.len(), 2);
    lab.refuses("blinker -o --json", 2, "looks like a flag");
    lab.refuses("blinker -o %d_%d.png", 2, "more than one number");
}

#[test]
fn a_shorter_run_leaves_no_stale_frame_and_touches_nothing_else() {
    let lab = Lab::new();
    lab.run("blinker -n 9 --cell 2 -o frames/");
    ["frames/notes.txt", "frames/frame_7.png", "frames/frame_000001.png.bak"]
        .iter()
        .for_each(|name| lab.write(name, "mine"));
    lab.run("toad -o frames/");
    assert_eq!(
        lab.list("frames"),
        [
            "frame_000000.png",
            "frame_000001.png",
            "frame_000001.png.bak",
            "frame_7.png",
            "notes.txt"
        ]
    );
    assert_eq!(decode::png(&lab.read("frames/frame_000001.png")).width(), 700);
}

#[test]
fn other_peoples_frames_need_force() {
    let lab = Lab::new();
    lab.run("blinker -o frames/");
    image::RgbImage::new(2, 2).save(lab.path("frames/frame_000044.png")).unwrap();
    let before = decode::sequence(&lab, "frames");
    lab.refuses("toad -o frames/", 1, "frame_000044.png was not written by lifereel");
    assert!(decode::sequence(&lab, "frames") == before);
    lab.run("toad -o frames/ --force");
    assert_eq!(lab.list("frames").len(), 2);
}

/// A PNG as version 0.1.0 marked it, whether it was a frame or a still.
fn write_unstated_png(lab: &Lab, name: &str, side: u32) {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, side, side);
    encoder.add_text_chunk("Software".into(), "lifereel".into()).unwrap();
    encoder.write_header().unwrap().write_image_data(&vec![0; (side * side) as usize]).unwrap();
    lab.write(name, bytes);
}

#[test]
fn stills_are_not_an_earlier_sequence() {
    let lab = Lab::new();
    for generation in [0, 100, 500] {
        lab.run(&format!("acorn --from {generation} --size 64x64 -o st/a_{generation}.png"));
        write_unstated_png(&lab, &format!("gaps/a_{generation}.png"), 64);
    }
    for number in 0..3 {
        lab.run(&format!("acorn --from {number} --size 64x64 -o counted/a_{number}.png"));
        write_unstated_png(&lab, &format!("sizes/a_{number}.png"), 64 + 2 * number);
        write_unstated_png(&lab, &format!("odd/a_{number}.png"), 65);
    }
    lab.run("acorn -n 9 -o frames/");
    lab.write("kept/a_0.png", lab.read("frames/frame_000009.png"));
    for folder in ["st", "gaps", "counted", "sizes", "odd", "kept"] {
        let (before, job) =
            (decode::sequence(&lab, folder), format!("glider -o {folder}/a_%d.png"));
        lab.refuses(&job, 1, "is not a frame of an earlier sequence");
        assert!(decode::sequence(&lab, folder) == before, "{folder}");
        lab.run(&format!("{job} --force"));
        assert_eq!(lab.list(folder), ["a_0.png", "a_1.png", "a_2.png", "a_3.png"]);
    }
}

#[test]
fn an_earlier_sequence_is_replaced_even_if_it_is_old_or_thinned_out() {
    let lab = Lab::new();
    (0..12).for_each(|number| write_unstated_png(&lab, &format!("old/a_{number}.png"), 64));
    lab.run("acorn -n 9 -o thinned/a_%d.png");
    std::fs::remove_file(lab.path("thinned/a_0.png")).unwrap();
    for folder in ["old", "thinned"] {
        assert!(lab.say(&format!("blinker -o {folder}/a_%d.png")).contains("replaced"));
        assert_eq!(lab.list(folder), ["a_0.png", "a_1.png"]);
    }
}

#[test]
fn a_name_in_other_letter_case_is_never_lost() {
    let lab = Lab::new();
    lab.write("frames/Frame_000001.PNG", "mine");
    if lab.path("frames/frame_000001.png").exists() {
        lab.refuses("blinker -o frames/", 1, "was not written by lifereel");
    } else {
        lab.run("blinker -o frames/");
    }
    assert_eq!(lab.read("frames/Frame_000001.PNG"), b"mine");
}

#[test]
fn each_drawn_soup_keeps_its_own_file_and_replacing_is_reported() {
    let lab = Lab::new();
    for _ in 0..2 {
        let report = lab.json("random -n 1");
        assert_eq!(report["output"], format!("out/random-{}.gif", report["rng_seed"]));
    }
    assert!(!lab.say("random -n 1 --rng-seed 5").contains("replaced"));
    assert!(lab.say("random -n 1 --rng-seed 6").contains("replaced"));
    assert!(lab.list("out").len() == 3 && lab.path("out/random.gif").exists());
}

#[test]
fn the_seed_is_never_overwritten() {
    let lab = Lab::new();
    lab.run("blinker --cell 1 -o frames/");
    lab.run("blinker --cell 1 -o out/seed.gif");
    let before = lab.read("out/seed.gif");
    std::fs::hard_link(lab.path("out/seed.gif"), lab.path("twin.gif")).unwrap();
    for job in [
        "out/seed.gif",
        "out/seed.gif -o ./out/../out/seed.gif",
        "out/seed.gif -o twin.gif",
        "frames/frame_000001.png -o frames --force",
    ] {
        lab.refuses(job, 2, "is the seed");
    }
    for job in ["- -o out/seed.gif", "- glider -o out/seed.gif"] {
        let seed = std::fs::File::open(lab.path("out/seed.gif")).unwrap();
        assert_failure(&lab.command(job).stdin(seed).output().unwrap(), 2, "is the seed", job);
    }
    assert!(lab.read("out/seed.gif") == before && lab.list("frames").len() == 2);
}

#[test]
fn a_failed_run_leaves_what_was_there() {
    let lab = Lab::new();
    lab.write("a.gif", "earlier");
    lab.write("folder.gif/inside", "");
    lab.refuses("missing.rle -o a.gif", 1, "no such file");
    lab.refuses("glider --cell 99999 -o a.gif", 1, "16,384");
    lab.refuses("glider -o folder.gif", 1, "is a folder");
    lab.refuses("folder.gif", 1, "is a folder");
    lab.refuses("glider -o a.gif/x.gif", 1, "cannot write");
    lab.refuses("glider -o a.gif/", 1, "cannot write");
    assert!(lab.read("a.gif") == b"earlier" && lab.list(".") == ["a.gif", "folder.gif"]);
}

#[test]
fn two_runs_to_one_name_leave_one_whole_result() {
    let lab = Lab::new();
    for _ in 0..4 {
        for output in ["a.gif", "frames/"] {
            let start =
                |job: &str| lab.command(&format!("{job} -q --cell 2 -o {output}")).spawn().unwrap();
            for mut run in [start("blinker -n 59"), start("pulsar -n 39")] {
                assert!(run.wait().unwrap().success());
            }
            let frames = if output == "a.gif" {
                decode::gif(&lab.read(output)).0
            } else {
                decode::sequence(&lab, "frames")
            };
            let width = if frames.len() == 60 { 10 } else { 34 };
            assert!(
                [60, 40].contains(&frames.len())
                    && frames.iter().all(|frame| frame.width() == width)
            );
        }
    }
    assert_eq!(lab.list("."), ["a.gif", "frames"]);
}
