//! Side by side with ffmpeg, gifsicle and bgolly.

use std::fs::{self, File};
use std::io::BufReader;

use image::AnimationDecoder;

use crate::inputs::{Soup, write_palette};
use crate::stopwatch::{bytes, heading, millis, peak_megabytes, run, side_by_side};

pub const PATTERNS: &str = "/usr/share/golly/Patterns";
const RULES: &str = "/usr/share/golly/Rules";
const FFMPEG: &str = "ffmpeg -v error -y";
const WITH_PALETTE: &str = "-i palette.png -lavfi paletteuse=dither=none:diff_mode=rectangle";
/// What one would choose for flat pictures without tuning.
const USUAL_H264: &str = "-c:v libx264 -preset veryfast -tune animation -crf 15";
const USUAL_VP9: &str =
    "-c:v libvpx-vp9 -crf 24 -b:v 0 -deadline realtime -cpu-used 6 -tune-content screen -row-mt 1";

fn compare(job: &str, peer: &str, ours: &str, target: &str) {
    let (peer, ours) = side_by_side(peer, ours);
    println!("| {job} | {peer:.0} | {ours:.1} | {:.2} | {target} |", peer / ours);
}

fn tenth_frame(path: &str) -> image::RgbaImage {
    let decoder =
        image::codecs::gif::GifDecoder::new(BufReader::new(File::open(path).expect("a GIF")))
            .expect("a GIF");
    decoder.into_frames().nth(9).expect("ten frames").expect("a frame").into_buffer()
}

/// Writes a soup, and returns ffmpeg's source for it, ffmpeg's filters to draw it, and our job for
/// the same pixels.
fn prepare(columns: usize, rows: usize, cell: usize, grid: usize) -> (String, String, String) {
    let soup = Soup::new(columns, rows, 0.35);
    soup.write_rows("board.txt", [" ", "O"]);
    soup.write_rle("board.rle", Some('P'));
    let (width, height) = (columns * cell, rows * cell);
    let lines = if grid > 0 {
        format!(",drawgrid=w={cell}:h={cell}:t={grid}:c=0x999999")
    } else {
        String::new()
    };
    (
        format!(
            "{FFMPEG} -f lavfi -i life=f=board.txt:stitch=0:r=10:life_color=black:death_color=white"
        ),
        format!("scale={width}:{height}:flags=neighbor{lines}"),
        format!("lifereel board.rle -n 199 --stop never --size {width}x{height} --grid {grid}"),
    )
}

pub fn beside_ffmpeg() {
    heading("200 frames | ffmpeg, ms | lifereel, ms | Times faster | Target");
    write_palette("palette.png");
    for (columns, rows, cell, grid, target) in [
        (240, 135, 8, 1, "100"),
        (192, 108, 10, 1, "100"),
        (50, 50, 14, 1, "40"),
        (500, 500, 2, 0, "10"),
    ] {
        let (life, draw, ours) = prepare(columns, rows, cell, grid);
        let peer = match grid {
            0 => format!("{life},format=gray,{draw} -pix_fmt gray"),
            _ => format!("{life},{draw} {WITH_PALETTE}"),
        };
        let job = format!("GIF, {columns}x{rows} at {cell} pixels");
        compare(
            &job,
            &format!("{peer} -frames:v 200 peer.gif"),
            &format!("{ours} -o ours.gif"),
            target,
        );
        assert!(tenth_frame("peer.gif") == tenth_frame("ours.gif"), "{job}: the pixels differ");
    }

    let (life, draw, ours) = prepare(160, 90, 12, 1);
    compare(
        "GIF with `--neighbors`, 160x90 at 12 pixels, beside a plain one",
        &format!("{life},{draw} {WITH_PALETTE} -frames:v 200 peer.gif"),
        &format!("{ours} --neighbors -o ours.gif"),
        "25",
    );

    let (life, draw, ours) = prepare(240, 135, 8, 1);
    fs::create_dir_all("peer").expect("a writable folder");
    let peer = format!(
        "{life},format=gray,{draw} -pix_fmt gray -pred up -compression_level 1 -frames:v 200 \
         peer/%04d.png"
    );
    compare("PNG sequence, 1080p", &peer, &format!("{ours} -o ours/"), "15");
    let zoom = "lifereel board.rle --size 1080p --key 0:0:80,45,80x45 --key 6.633:199:fit -o zoom/";
    compare("The same, while we zoom out threefold", &peer, zoom, "15");
    let peer = format!("{life},{draw} -pix_fmt yuv420p -frames:v 200 -f yuv4mpegpipe -");
    compare("y4m into a pipe, 1080p", &peer, &format!("{ours} -o - --format y4m"), "6");

    run(&format!("{ours} -o ours.gif"));
    run(&format!("{ours} -o ours.apng"));
    println!();
    heading("Bytes at 1080p | Ours | Other | Share | Target");
    for (job, ours, other) in [
        ("PNG sequence, beside ffmpeg's", "ours", "peer"),
        ("APNG, beside our GIF", "ours.apng", "ours.gif"),
    ] {
        println!(
            "| {job} | {} | {} | {:.2} | 0.5 |",
            bytes(ours),
            bytes(other),
            bytes(ours) as f64 / bytes(other) as f64
        );
    }
}

/// Beside ffmpeg encoding ready frames.
pub fn video() {
    heading(
        "200 frames of 1080p | ffmpeg, ms | lifereel, ms | Times faster | Bytes, share | Luma dB, theirs and ours",
    );
    let (_, _, soup) = prepare(240, 135, 8, 1);
    let formats = [("mp4", USUAL_H264), ("webm", USUAL_VP9)];
    for (clip, formats, job) in [
        ("Soup", &formats[..], soup.as_str()),
        (
            "Glider gun",
            &formats[..1],
            "lifereel glider-gun -n 199 --stop never --size 1080p --counter --theme dark",
        ),
        (
            "Zoom over a soup",
            &formats[..1],
            "lifereel board.rle --size 1080p --key 0:0:80,45,80x45 --key 6.633:199:fit",
        ),
    ] {
        run(&format!("{job} -o ready.y4m"));
        for &(format, settings) in formats {
            let files = ["peer", "ours"].map(|maker| format!("{maker}.{format}"));
            let (peer, ours) = side_by_side(
                &format!("{FFMPEG} -i ready.y4m {settings} {}", files[0]),
                &format!("{job} -o {}", files[1]),
            );
            let share = bytes(&files[1]) as f64 / bytes(&files[0]) as f64;
            let [peer_quality, our_quality] = files.map(|file| luma_decibels(&file));
            println!(
                "| {clip}, {format} | {peer:.0} | {ours:.0} | {:.2} | {share:.2} | \
                 {peer_quality:.1}, {our_quality:.1} |",
                peer / ours
            );
        }
    }
    fs::remove_file("ready.y4m").expect("a writable folder");
}

/// The peak signal-to-noise ratio of a video of `ready.y4m`.
fn luma_decibels(video: &str) -> f64 {
    // Frames are paired by number, since WebM rounds their times.
    let filters = "[0]settb=1,setpts=N[a];[1]settb=1,setpts=N[b];[a][b]psnr";
    let said = run(&format!("ffmpeg -i {video} -i ready.y4m -lavfi '{filters}' -f null -"));
    let (_, figures) = said.split_once("PSNR y:").expect("a ratio");
    figures.split(' ').next().and_then(|luma| luma.parse().ok()).expect("a number")
}

pub fn beside_gifsicle() {
    heading("GIF | gifsicle -O3, bytes | lifereel, bytes | Share | Times faster");
    let soups = [1, 2, 3, 4, 8, 14, 30].map(|cell| {
        Soup::new(700 / cell, 700 / cell, 0.35).write_rle(&format!("soup{cell}.rle"), Some('P'));
        (
            format!("700-pixel soup, {cell}-pixel cells, 100 frames"),
            format!("soup{cell}.rle -n 99 --cell {cell}"),
        )
    });
    let builtins =
        ["glider-gun", "copperhead", "r-pentomino", "glider-gun --cell 2", "pulsar --cell 1"]
            .map(|job| (format!("`{job}`"), job.into()));
    for (name, job) in soups.into_iter().chain(builtins) {
        run(&format!("lifereel {job} --full-frames -o full.gif"));
        let (peer, ours) = side_by_side(
            "gifsicle -O3 full.gif -o peer.gif",
            &format!("lifereel {job} -o ours.gif"),
        );
        let ratio = peer / ours;
        let (peer, ours) = (bytes("peer.gif"), bytes("ours.gif"));
        println!("| {name} | {peer} | {ours} | {:.3} | {ratio:.0} |", ours as f64 / peer as f64);
    }
}

pub fn beside_bgolly() {
    heading(
        "Pattern and generation | bgolly, ms | lifereel, ms | Times faster | Target | bgolly, \
         MB | lifereel, MB",
    );
    Soup::new(1536, 1536, 0.5).write_rle("torus-1536.rle", Some('T'));
    Soup::new(1024, 1024, 0.5).write_rle("soup-1024.rle", None);
    Soup::new(2560, 2560, 0.5).write_rle("soup-5MB.rle", None);
    Soup::new(8100, 8100, 0.5).write_rle("soup-50MB.rle", None);
    let (quick, hash, far) = ("QuickLife", "HashLife", 1 << 20);
    let cases = [
        ("torus-1536.rle", 600, quick, "40"),
        ("soup-1024.rle", 5000, quick, "2"),
        ("soup-5MB.rle", 0, quick, ""),
        ("soup-50MB.rle", 0, quick, "2"),
        ("Life/Methuselahs/lidka-predecessor.rle", 30_000, quick, "2"),
        ("HashLife/metapixel-galaxy.mc.gz", far, hash, "2"),
        ("Life/Miscellaneous/twinprimes.rle", far, hash, "2"),
        ("HashLife/metapixel-p216-gun.mc.gz", far, hash, ""),
        ("HashLife/hexadecimal.mc.gz", far, hash, ""),
        ("HashLife/metacatacryst.mc", far, hash, ""),
        ("HashLife/broken-lines.mc", far, hash, "2"),
        ("HashLife/jagged.mc", far, hash, "2"),
        ("HashLife/totalperiodic.mc", far, hash, "2"),
    ];
    for (file, generation, algorithm, target) in cases {
        let path = if file.contains('/') { format!("{PATTERNS}/{file}") } else { file.into() };
        let peer =
            format!("bgolly -a {algorithm} -q -q -m {generation} -i {} {path}", generation.max(1));
        let ours = format!("lifereel {path} --from {generation} -n 0 --stop never --dry-run");
        let (peer_time, our_time) = side_by_side(&peer, &ours);
        let name = file.rsplit('/').next().unwrap_or(file);
        let (peer_peak, our_peak, ratio) =
            (peak_megabytes(&peer), peak_megabytes(&ours), peer_time / our_time);
        println!(
            "| {name}, {generation} | {peer_time:.0} | {our_time:.1} | {ratio:.2} | {target} | \
             {peer_peak:.0} | {our_peak:.0} |"
        );
    }
}

/// bgolly steps one generation at a time here, as it would for a film. We go to the last generation, and
/// then through each one too.
pub fn other_rules() {
    heading(
        "Work and generation | bgolly, ms | lifereel, ms | Times faster | Target | Through each, times faster",
    );
    let bosco = "R5,C0,M1,S34..58,B34..45,NM";
    let mut cases = Vec::new();
    for (rule, algorithm, side, grid, generation, target) in [
        ("B2-a/S12", "QuickLife", 1024, Some('T'), 1000, "10"),
        ("B3/S2-i34q", "QuickLife", 1024, None, 3000, "1"),
        ("/2/3", "Generations", 512, Some('T'), 300, "20"),
        (bosco, "Larger than Life", 512, Some('T'), 500, "2"),
    ] {
        let file = format!("soup{}.rle", cases.len());
        Soup::new(side, side, 0.5).write_rle(&file, grid);
        let text = fs::read_to_string(&file).expect("the file just written");
        fs::write(&file, text.replacen("B3/S23", rule, 1)).expect("a writable folder");
        let name = format!(
            "{rule}, {side}x{side} on {}",
            if grid.is_some() { "a torus" } else { "the plane" }
        );
        cases.push((name, file, algorithm, generation, 1, target));
    }
    let (primes, evoloop) = ("WireWorld/primes.mc", "Loops/Evoloop.rle");
    for (file, generation, step, target) in [
        (primes, 20_000, 1, "2"),
        (evoloop, 5000, 1, "2"),
        (primes, 20_000, 20_000, "1"),
        (primes, 1 << 22, 1 << 22, "1"),
    ] {
        let name = format!("{file}{}", if step > 1 { ", bgolly in one jump" } else { "" });
        cases.push((name, format!("{PATTERNS}/{file}"), "RuleLoader", generation, step, target));
    }
    for (name, file, algorithm, generation, step, target) in cases {
        let peer =
            format!("bgolly -a '{algorithm}' -s {RULES}/ -q -q -i {step} -m {generation} {file}");
        let job = format!("lifereel {file} --rules {RULES} --stop never --dry-run");
        let (peer, ours) = side_by_side(&peer, &format!("{job} --from {generation} -n 0"));
        let each = (step == 1).then(|| {
            format!("{:.2}", peer / millis(&format!("{job} -n {generation} --view 0,0,9x9")))
        });
        println!(
            "| {name}, {generation} | {peer:.0} | {ours:.1} | {:.2} | {target} | {} |",
            peer / ours,
            each.unwrap_or_default()
        );
    }
}
