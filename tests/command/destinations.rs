//! Names, sequences, and what must never be overwritten.

use crate::decode;
use crate::lab::Lab;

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
