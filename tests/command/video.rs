//! Videos, as the ffmpeg on the PATH writes and reads them.

use std::os::unix::ffi::OsStrExt;

use serde_json::json;

use crate::lab::{Lab, assert_failure, stderr};
use crate::tools::{ffmpeg_frames, probe};

fn assert_green_blinker(lab: &Lab, file: &str, frames: usize, rate: &str) {
    let stream = probe(lab, file);
    let found = json!([
        stream["nb_read_frames"],
        stream["width"],
        stream["height"],
        stream["r_frame_rate"],
        stream["pix_fmt"]
    ]);
    assert_eq!(found, json!([frames.to_string(), 202, 202, rate, "yuv420p"]), "{file}");
    for (index, frame) in ffmpeg_frames(lab, file).iter().enumerate() {
        let (alive, dead) =
            if index % 2 == 0 { ((100, 60), (60, 100)) } else { ((60, 100), (100, 60)) };
        for (place, color) in [(alive, [0x00, 0xc0, 0x40]), (dead, [255; 3])] {
            assert!(
                (0..3).all(|channel| frame[place][channel].abs_diff(color[channel]) <= 5),
                "{file}: {:?}",
                frame[place]
            );
        }
    }
}

const GREEN_BLINKER: &str = "blinker -n 6 --cell 40 --grid 1 --alive-color '#00c040'";

#[test]
#[ignore = "needs ffmpeg"]
fn every_container_has_the_right_frames_size_rate_and_colors() {
    let lab = Lab::new();
    for container in ["mp4", "webm", "mov", "avi", "y4m"] {
        for (speed, rate) in
            [("--fps 1", "1/1"), ("--fps 12.5", "25/2"), ("--fps 60", "60/1"), ("--delay 2", "1/2")]
        {
            lab.run(&format!("{GREEN_BLINKER} {speed} -o a.{container}"));
            assert_green_blinker(&lab, &format!("a.{container}"), 7, rate);
        }
    }
    lab.run("blinker --cell 4 -n 399 --fps 119.5 -o odd.mp4");
    assert_eq!(probe(&lab, "odd.mp4")["nb_read_frames"], "400");
    let piped = format!(
        "mkfifo pipe.mp4; cat pipe.mp4 > piped.mp4 & lifereel {GREEN_BLINKER} -o pipe.mp4; wait"
    );
    assert!(lab.shell(piped).status.success());
    assert_green_blinker(&lab, "piped.mp4", 7, "10/1");
    let stream = probe(&lab, "a.mp4");
    assert_eq!(
        [&stream["codec_name"], &stream["color_space"], &stream["color_primaries"]],
        ["h264", "bt709", "bt709"]
    );
    let place_of =
        |name: &[u8]| lab.read("a.mp4").windows(4).position(|bytes| bytes == name).unwrap();
    assert!(place_of(b"moov") < place_of(b"mdat"), "not fast-start");
}

#[test]
#[ignore = "needs ffmpeg"]
fn odd_paths_are_only_paths_and_the_printed_command_works() {
    let lab = Lab::new();
    for name in ["-y", "it's \"50%d\" $(x) *[a]", "http:x", "a%%b"] {
        assert!(
            lab.command(GREEN_BLINKER)
                .arg(format!("--output={name}.mp4"))
                .output()
                .unwrap()
                .status
                .success(),
            "{name}"
        );
        std::fs::rename(lab.path(format!("{name}.mp4")), lab.path("moved.mp4")).unwrap();
        assert_green_blinker(&lab, "moved.mp4", 7, "10/1");

        let report = lab
            .command(GREEN_BLINKER)
            .args(["--fps=1", &format!("--output={name}/")])
            .output()
            .unwrap()
            .stderr;
        let command =
            report.split(|&byte| byte == b'\n').find(|line| line.starts_with(b"ffmpeg ")).unwrap();
        let pasted = lab.shell(std::ffi::OsStr::from_bytes(command));
        assert!(pasted.status.success(), "{}", stderr(&pasted));
        std::fs::rename(lab.path("blinker.mp4"), lab.path("moved.mp4")).unwrap();
        assert_green_blinker(&lab, "moved.mp4", 7, "1/1");
    }
}

/// The file says how to decode its colors.
pub fn assert_tagged(lab: &Lab, file: &str) {
    let stream = probe(lab, file);
    let tags =
        ["color_space", "color_primaries", "color_transfer", "color_range"].map(|key| &stream[key]);
    assert_eq!(tags, ["bt709", "bt709", "bt709", "tv"], "{file}");
}

fn assert_background(lab: &Lab, file: &str, color: [u8; 3]) {
    assert_tagged(lab, file);
    for frame in ffmpeg_frames(lab, file) {
        let pixel = frame[(3, 3)];
        assert!(
            (0..3).all(|channel| pixel[channel].abs_diff(color[channel]) <= 4),
            "{file}: {pixel:?}"
        );
    }
}

fn run_printed_command(lab: &Lab, job: &str) {
    let report = lab.say(&format!("{job} -o frames/"));
    let pasted = lab.shell(report.lines().find(|line| line.starts_with("ffmpeg ")).unwrap());
    assert!(pasted.status.success(), "{}", stderr(&pasted));
}

#[test]
#[ignore = "needs ffmpeg"]
fn colors_are_right_and_fully_tagged_by_every_route() {
    let lab = Lab::new();
    let job = "glider-gun -n 3 --grid 0 --dead-color '#00c040'";
    run_printed_command(&lab, job);
    assert_background(&lab, "glider-gun.mp4", [0x00, 0xc0, 0x40]);
    for file in ["a.mp4", "a.webm", "a.mov", "a.avi"] {
        lab.run(&format!("{job} -o {file}"));
        assert_background(&lab, file, [0x00, 0xc0, 0x40]);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_tiny_video_is_padded_around_its_board() {
    let lab = Lab::new();
    let job = "block --board 60x20 --cell 1 --dead-color '#00c040'";
    let report = lab.json(&format!("{job} -o a.mp4"));
    assert_eq!([&report["width"], &report["height"]], [60, 48]);
    run_printed_command(&lab, job);
    for file in ["a.mp4", "block.mp4"] {
        assert_background(&lab, file, [0x00, 0xc0, 0x40]);
        let frame = ffmpeg_frames(&lab, file).remove(0);
        assert_eq!(frame.dimensions(), (60, 48), "{file}");
        assert!(frame[(30, 24)][1] < 96, "{file}: the block is not in the middle");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_disk_that_fills_under_ffmpeg_is_named() {
    let lab = Lab::new();
    let run = lab.shell("ulimit -f 8; exec lifereel random --rng-seed 1 -n 50 -o a.mp4");
    assert_failure(&run, 1, "free some space", "a full disk");
    assert!(lab.list(".").is_empty());
}

#[test]
fn a_video_that_windows_cannot_play_is_padded_or_says_so() {
    let lab = Lab::new();
    let size = |job: &str| ["width", "height"].map(|key| lab.dry(job)[key].clone());
    assert_eq!(size("glider-gun --cell 1 -o a.mp4"), [56, 48]);
    assert_eq!(size("glider-gun --cell 1 -o a.y4m"), [56, 32]);
    assert_eq!(size("glider --size 30x30 -o a.mov"), [48, 48]);
    let said = |flags: &str| lab.say(&format!("glider --dry-run -q {flags}"));
    assert!(said("--size 30x30 -o a.mp4").contains("padded"));
    assert!(said("--size 4098x1000 -o a.mp4").contains("4096x2304"));
    assert!(said("--size 4k --fps 60 -o a.mp4").contains("level 5.1"));
    assert_eq!(said("--size 4k --fps 30 -o a.mp4") + &said("--size 5000x3000 -o a.webm"), "");
}
