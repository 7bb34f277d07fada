//! Signals, full disks, links, devices and pipes, and an ffmpeg that misbehaves.

use std::fs::{self, Permissions};
use std::io::Read;
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, geteuid, kill_process};

use crate::decode;
use crate::lab::{LIFEREEL, Lab, assert_failure, stderr};

/// Takes far longer than any test waits.
const LONG_JOB: &str =
    "random --rng-seed 1 --board 900x900 --rule B2/S --cell 3 -n 20000 --stop never";

fn wait_until(condition: impl Fn() -> bool) {
    let is_met = (0..60_000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(2));
        condition()
    });
    assert!(is_met, "it never happened");
}

fn has_temporary_file(lab: &Lab, folder: &str) -> bool {
    lab.list(folder).iter().any(|name| name.starts_with(".lifereel"))
}

fn assert_interrupted(mut child: Child, signal: Signal) {
    kill_process(Pid::from_child(&child), signal).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
}

/// The command, with a script in place of ffmpeg.
fn with_mock_ffmpeg(lab: &Lab, script: &str, job: &str) -> Command {
    // Another process writes it: a file that this one has open while other tests fork cannot be
    // run.
    let written = lab.program("sh", "-c 'mkdir -p bin; printf \"#!/bin/sh\\n%s\\n\" \"$0\" > bin/ffmpeg; chmod +x bin/ffmpeg'").arg(script).status();
    assert!(written.unwrap().success());
    let mut command = lab.command(job);
    command
        .env("PATH", format!("{}:{}", lab.path("bin").display(), std::env::var("PATH").unwrap()));
    command
}

#[test]
fn a_signal_leaves_the_earlier_output_and_no_temporary_file() {
    let lab = Lab::new();
    lab.write("files/a.gif", "earlier");
    lab.run("blinker -o frames/");
    let earlier = decode::sequence(&lab, "frames");
    for signal in [Signal::INT, Signal::TERM, Signal::HUP, Signal::ALARM] {
        for (output, folder) in [("files/a.gif", "files"), ("frames/", "frames")] {
            let child = lab
                .command(&format!("{LONG_JOB} -o {output}"))
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            wait_until(|| has_temporary_file(&lab, folder));
            assert_interrupted(child, signal);
        }
    }
    assert!(lab.list("files") == ["a.gif"] && lab.read("files/a.gif") == b"earlier");
    assert!(decode::sequence(&lab, "frames") == earlier);
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_that_was_inherited_as_ignored_stays_ignored() {
    let lab = Lab::new();
    let script = format!("trap '' HUP INT; exec \"$0\" {LONG_JOB} -o a.gif");
    let child = lab.program("sh", "-c").args([&script, LIFEREEL]).spawn().unwrap();
    wait_until(|| has_temporary_file(&lab, "."));
    let written = || fs::metadata(lab.path(&lab.list(".")[0])).unwrap().len();
    for signal in [Signal::HUP, Signal::INT] {
        kill_process(Pid::from_child(&child), signal).unwrap();
        let before = written();
        wait_until(|| written() > before + (2 << 20));
    }
    assert_interrupted(child, Signal::TERM);
    assert!(lab.list(".").is_empty());
}

#[test]
fn a_signal_ends_a_long_evolution_and_a_stalled_pipe() {
    let lab = Lab::new();
    // The idle flag's warning shows that the job has started.
    let mut child = lab
        .command("acorn --rule B2/S --from 1000000000 --invert")
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stderr.as_mut().unwrap().read_exact(&mut [0; 8]).unwrap();
    assert_interrupted(child, Signal::INT);
    let mut child =
        lab.command("blinker -n 5000 -o - --format y4m").stdout(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 8]).unwrap();
    assert_interrupted(child, Signal::TERM);
}

#[test]
fn a_full_disk_is_an_error_that_loses_nothing() {
    let lab = Lab::new();
    lab.write("a.gif", "earlier");
    lab.run("blinker --cell 1 -o frames/");
    for output in ["a.gif", "frames/", "new/deep/a.apng"] {
        let run =
            lab.shell(format!("ulimit -f 1; exec lifereel random --rng-seed 1 -n 50 -o {output}"));
        assert_failure(&run, 1, "cannot write", output);
        assert_failure(&run, 1, "free some space", output);
    }
    assert!(
        lab.list(".") == ["a.gif", "frames"]
            && lab.read("a.gif") == b"earlier"
            && lab.list("frames").len() == 2
    );
    if cfg!(target_os = "linux") {
        lab.refuses("blinker -o /dev/full --format gif", 1, "No space left");
        assert_failure(
            &lab.shell("lifereel blinker --dry-run --json > /dev/full"),
            1,
            "No space left",
            "JSON",
        );
    }
}

#[test]
fn read_only_places_are_refused() {
    let lab = Lab::new();
    lab.write("locked/a.gif", "earlier");
    lab.write("kept.gif", "earlier");
    assert!(lab.program("cp", "").args([LIFEREEL, "copy"]).status().unwrap().success());
    for (name, mode) in [(".", 0o755), ("locked", 0o555), ("kept.gif", 0o444)] {
        fs::set_permissions(lab.path(name), Permissions::from_mode(mode)).unwrap();
    }
    for output in ["locked/a.gif", "locked/", "locked/new/a.png"] {
        let mut command =
            lab.program(lab.path("copy").to_str().unwrap(), &format!("blinker -o {output}"));
        // No folder is read-only to root.
        if geteuid().is_root() {
            command.uid(65534).gid(65534);
        }
        assert_failure(&command.output().unwrap(), 1, "Permission denied", output);
    }
    lab.refuses("blinker -o kept.gif", 1, "read-only");
    assert!(lab.list("locked") == ["a.gif"] && lab.read("locked/a.gif") == b"earlier");
    fs::set_permissions(lab.path("locked"), Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn a_reader_that_closes_early_ends_the_run_quietly() {
    let lab = Lab::new();
    for format in ["y4m", "gif", "png"] {
        let mut child = lab
            .command(&format!("{LONG_JOB} -o - --format {format}"))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), stderr(&output)), (Some(0), String::new()));
    }
}

#[test]
fn links_pipes_and_devices_are_written_through() {
    let lab = Lab::new();
    lab.write("real/a.gif", "earlier");
    fs::set_permissions(lab.path("real/a.gif"), Permissions::from_mode(0o600)).unwrap();
    for (link, target) in [("link.gif", "real/a.gif"), ("dangling.gif", "real/b.gif")] {
        symlink(target, lab.path(link)).unwrap();
        lab.run(&format!("pulsar -o {link}"));
        assert!(lab.path(link).is_symlink() && decode::gif(&lab.read(target)).0.len() == 3);
    }
    assert_eq!(lab.path("real/a.gif").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    lab.refuses("real/a.gif -o link.gif", 2, "is the seed");
    assert_failure(
        &lab.shell("lifereel - -o link.gif < link.gif"),
        2,
        "is the seed",
        "standard input",
    );
    symlink("circle.gif", lab.path("circle.gif")).unwrap();
    lab.refuses("pulsar -o circle.gif", 1, "cannot write");

    assert!(
        lab.shell("mkfifo pipe.gif; cat pipe.gif > piped & lifereel pulsar -o pipe.gif; wait")
            .status
            .success()
    );
    assert!(
        lab.path("pipe.gif").metadata().unwrap().file_type().is_fifo()
            && lab.read("piped") == lab.read("link.gif")
    );
    symlink("/dev/null", lab.path("null.gif")).unwrap();
    lab.run("pulsar -o null.gif");
    assert!(lab.path("null.gif").metadata().unwrap().file_type().is_char_device());
}

#[test]
#[cfg(target_os = "linux")]
fn paths_need_not_be_utf8() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let lab = Lab::new();
    let name = |bytes| OsStr::from_bytes(bytes);
    fs::write(lab.path(name(b"s\xff.rle")), "3o!").unwrap();
    let run = |arguments: &[&'static [u8]]| {
        assert!(
            lab.command("--json")
                .args(arguments.iter().map(|&bytes| name(bytes)))
                .output()
                .unwrap()
                .status
                .success()
        )
    };
    run(&[b"s\xff.rle"]);
    run(&[b"s\xff.rle", b"-o", b"d\xfe/o\xfd.gif"]);
    run(&[b"s\xff.rle", b"-o", b"d\xfe/"]);
    run(&[b"s\xff.rle", b"-o", b"d\xfe/p\xfc%02d.png"]);
    for written in
        [&b"out/s\xff.gif"[..], b"d\xfe/o\xfd.gif", b"d\xfe/frame_000001.png", b"d\xfe/p\xfc01.png"]
    {
        assert!(lab.path(name(written)).is_file(), "{written:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn limits_refuse_before_any_large_allocation() {
    let lab = Lab::new();
    fs::File::create(lab.path("huge.rle")).unwrap().set_len(300 << 20).unwrap();
    lab.write("bomb.rle.gz", crate::readers::gzip(&[b'b'; 1 << 20]).repeat(400));
    lab.write("row.rle", "x = 1, y = 1\n1000000000o!");
    lab.write("wide.pgm", "P5 20000 20000 255\n");
    let jobs = [
        ("random --board 40000x40000", "2^30 cells"),
        ("random --board 30000x30000 --cell 2", "16,384"),
        ("glider --size 20000x100", "16,384"),
        ("glider -n 1000000", "1,000,000"),
        ("huge.rle", "256 MiB"),
        ("bomb.rle.gz", "256 MiB"),
        ("row.rle", "--max-memory"),
        ("wide.pgm", "16,384"),
        ("random --board 1x1000000000", "--max-memory"),
        ("acorn --rule B2/S --from 1000000 --max-memory 4MB", "--max-memory"),
    ];
    for (job, cause) in jobs {
        assert_failure(
            &lab.shell(format!("ulimit -v 1048576; exec lifereel {job}")),
            1,
            cause,
            job,
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn max_memory_bounds_the_frames_in_flight() {
    let lab = Lab::new();
    let job = "random --rng-seed 1 --board 2000x2000 --cell 1 --color-by age -n 24 --threads 8 -q";
    let mut child = lab.command(&format!("{job} --max-memory 60MB -o a.gif")).spawn().unwrap();
    let mut peak_kilobytes = 0;
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        peak_kilobytes = peak.map_or(peak_kilobytes, |peak| peak.trim().parse().unwrap());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    assert!((4_000..60_000).contains(&peak_kilobytes), "{peak_kilobytes} kB");
    assert!(lab.path("a.gif").exists());
    lab.refuses(&format!("{job} --max-memory 10MB"), 1, "drawing one frame takes");
}

#[test]
fn a_missing_or_failing_ffmpeg_is_a_clear_error_with_no_partial_file() {
    let lab = Lab::new();
    lab.write("videos/a.mp4", "earlier");
    let missing = lab
        .command("acorn --rule B2/S --from 1000000000 -o videos/a.mp4")
        .env("PATH", lab.path("nowhere"))
        .output();
    assert_failure(&missing.unwrap(), 1, "needs ffmpeg on the PATH", "missing");
    let scripts = [
        ("echo 'Unknown encoder' >&2; exit 1", "no libx264 encoder; install a build that has it"),
        ("echo \"Unrecognized option 'crf'.\" >&2; exit 1", "no libx264 encoder"),
        (
            "cat > /dev/null; echo 'Error writing trailer: No space left on device' >&2",
            "the disk is full",
        ),
        (
            "cat > /dev/null; for last; do :; done; echo half > \"${last#file:}\"; echo 'disk trouble' >&2; exit 1",
            "disk trouble",
        ),
        ("yes chatter | head -n 100000 >&2; exit 3", "chatter"),
        ("exit 0", "ffmpeg failed"),
        ("cat > /dev/null", "wrote nothing"),
    ];
    for (script, cause) in scripts {
        assert_failure(
            &with_mock_ffmpeg(&lab, script, "blinker -n 30 -o videos/a.mp4").output().unwrap(),
            1,
            cause,
            script,
        );
    }
    let stalled =
        with_mock_ffmpeg(&lab, "touch started; exec sleep 1000", "blinker -n 30 -o videos/a.mp4")
            .stderr(Stdio::null())
            .spawn();
    wait_until(|| lab.path("started").exists());
    assert_interrupted(stalled.unwrap(), Signal::TERM);
    assert!(lab.list("videos") == ["a.mp4"] && lab.read("videos/a.mp4") == b"earlier");
}
