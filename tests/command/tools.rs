//! What other programs make of our output.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::decode::{self, Picture, assert_same};
use crate::lab::{Lab, rng, stderr};
use crate::model::{rle, soup};

/// Full and renewed LZW tables, short runs, a scrolling camera, and a large palette.
const GIF_JOBS: [&str; 6] = [
    "pulsar --size 1080p",
    "random --rng-seed 1 --board 120x70 --cell 8 -n 5",
    "random --rng-seed 2 --board 400x300 --cell 1 -n 5",
    "random --rng-seed 3 --board 150x150 --cell 3 --from 300 -n 5",
    "copperhead",
    "glider-gun --step 5 --color-by trail --counter --graph --caption Gun",
];

fn tool(lab: &Lab, program: &str, arguments: &str) -> Vec<u8> {
    let output = lab
        .program(program, arguments)
        .output()
        .unwrap_or_else(|cause| panic!("{program}: {cause}"));
    assert!(
        output.status.success(),
        "{program} {arguments}: {}{}",
        stderr(&output),
        String::from_utf8_lossy(&output.stdout)
    );
    output.stdout
}

pub fn probe(lab: &Lab, file: &str) -> Value {
    serde_json::from_slice::<Value>(&tool(
        lab,
        "ffprobe",
        &format!("-v error -count_frames -show_streams -of json {file}"),
    ))
    .unwrap()["streams"][0]
        .take()
}

pub fn ffmpeg_frames(lab: &Lab, file: &str) -> Vec<Picture> {
    let stream = probe(lab, file);
    let [width, height] = ["width", "height"].map(|key| stream[key].as_u64().unwrap() as u32);
    let pixels = tool(
        lab,
        "ffmpeg",
        &format!("-v error -i {file} -fps_mode passthrough -pix_fmt rgba -f rawvideo -"),
    );
    pixels
        .chunks((4 * width * height) as usize)
        .map(|frame| Picture::from_raw(width, height, frame.into()).unwrap())
        .collect()
}

/// Runs the body of an async function that has the file's `data`, and returns its result.
fn in_chromium(lab: &Lab, file: &str, body: &str) -> Value {
    let script =
        format!("(async data => {{ {body} }})(new Uint8Array({:?})).catch(String)", lab.read(file));
    lab.write("page.html", format!("<script>{script}.then(result => console.log('RESULT' + JSON.stringify(result) + 'END'))</script>"));
    let quiet = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
    let sandbox = if rustix::process::geteuid().is_root() { "--no-sandbox" } else { "" };
    let profile = tempfile::tempdir().unwrap();
    let mut command = lab.program(
        "timeout",
        &format!("90 chromium --headless --enable-logging=stderr {quiet} {sandbox}"),
    );
    let mut browser = command
        .arg(format!("--user-data-dir={}", profile.path().display()))
        .arg(lab.path("page.html"))
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(browser.stderr.take().unwrap()).lines().map_while(Result::ok);
    let result = lines.find_map(|line| {
        serde_json::from_str(line.split_once("RESULT")?.1.split_once("END")?.0).ok()
    });
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&browser),
        rustix::process::Signal::TERM,
    )
    .unwrap();
    browser.wait().unwrap();
    result.expect("Chromium gave no result")
}

/// A checksum of each frame, as Chromium decodes it.
fn chromium_checksums(lab: &Lab, file: &str, kind: &str) -> Value {
    let body = format!(
        "const decoder = new ImageDecoder({{data, type: 'image/{kind}'}}), sums = [];
         await decoder.tracks.ready; await decoder.completed;
         for (let frameIndex = 0; frameIndex < decoder.tracks.selectedTrack.frameCount; frameIndex++) {{
           const {{image}} = await decoder.decode({{frameIndex}}), size = [image.displayWidth, image.displayHeight];
           const canvas = new OffscreenCanvas(...size).getContext('2d');
           canvas.drawImage(image, 0, 0);
           sums.push(canvas.getImageData(0, 0, ...size).data.reduce((sum, byte) => (sum * 31 + byte) >>> 0, 0));
         }}
         return sums;"
    );
    in_chromium(lab, file, &body)
}

fn checksums(frames: &[Picture]) -> Value {
    frames
        .iter()
        .map(|frame| {
            frame.iter().fold(0_u32, |sum, &byte| sum.wrapping_mul(31).wrapping_add(byte.into()))
        })
        .collect()
}

#[test]
#[ignore = "needs ffmpeg and gifsicle"]
fn gifs_decode_alike_in_ffmpeg_and_gifsicle() {
    let lab = Lab::new();
    for job in GIF_JOBS {
        let frames = lab.gif(job).1;
        assert_same(&ffmpeg_frames(&lab, "clip.gif"), &frames, job);
        assert_same(&decode::gif(&tool(&lab, "gifsicle", "--unoptimize clip.gif")).0, &frames, job);
    }
}

/// Writes the RGBA frames of the GIF on standard input to standard output.
const STB_DECODER: &str = r#"
#include <stb/stb_image.h>
#include <stdio.h>
static stbi_uc gif[1 << 26];
int main(void) {
    int length = (int)fread(gif, 1, sizeof gif, stdin), width, height, frames, channels;
    stbi_uc *pixels = stbi_load_gif_from_memory(gif, length, NULL, &width, &height, &frames, &channels, 4);
    if (!pixels) return fputs(stbi_failure_reason(), stderr), 1;
    return fwrite(pixels, (size_t)4 * width * height, frames, stdout) != (size_t)frames;
}
"#;

#[test]
#[ignore = "needs a C compiler and stb_image"]
fn stb_image_reads_every_frame() {
    let lab = Lab::new();
    lab.write("stb.c", STB_DECODER);
    tool(&lab, "cc", "-Wall -Wextra -Werror stb.c -o stb -lstb -lm");
    let mut jobs: Vec<_> = GIF_JOBS.map(String::from).into();
    for flags in [
        "--full-frames",
        "--dead-color transparent",
        "--color-by fate --neighbors",
        "--size 4k -n 1",
    ] {
        jobs.push(format!(
            "random --rng-seed 4 --board 60x40 --from 20 {} {flags}",
            if flags.contains("-n ") { "" } else { "-n 4" }
        ));
    }
    jobs.extend(lifereel::builtins().map(|builtin| format!("{} -n 3 --size 720p", builtin.name)));
    for job in jobs {
        let frames = lab.gif(&job).1;
        let (width, height) = frames[0].dimensions();
        let decoded: Vec<_> = tool(&lab, "sh", "-c './stb < clip.gif'")
            .chunks((4 * width * height) as usize)
            .map(|frame| {
                decode::normalized(Picture::from_raw(width, height, frame.into()).unwrap())
            })
            .collect();
        assert_same(&decoded, &frames, &job);
    }
}

#[test]
#[ignore = "needs gifsicle"]
fn gifsicle_cannot_make_a_soup_smaller() {
    let lab = Lab::new();
    for cell in [1, 2, 3, 4, 8, 14, 30] {
        let job =
            format!("random --rng-seed {cell} --board {0}x{0} --cell {cell} -n 30", 500 / cell);
        lab.run(&format!("{job} -o ours.gif"));
        lab.run(&format!("{job} --full-frames -o full.gif"));
        assert!(
            lab.read("ours.gif").len() <= tool(&lab, "gifsicle", "-O3 full.gif").len(),
            "{job}"
        );
    }
}

#[test]
#[ignore = "needs Chromium and ffmpeg"]
fn chromium_plays_the_gif_the_apng_and_the_webm() {
    let lab = Lab::new();
    for job in GIF_JOBS.into_iter().chain(["lwss --dead-color transparent"]) {
        let frames = lab.gif(job).1;
        assert_eq!(chromium_checksums(&lab, "clip.gif", "gif"), checksums(&frames), "{job}");
    }
    lab.run("honey-farm -o a.apng");
    assert_eq!(chromium_checksums(&lab, "a.apng", "png"), checksums(&lab.gif("honey-farm").1));
    lab.run("blinker -n 4 --cell 40 --grid 0 -o a.webm");
    let play = "const video = document.createElement('video');
        video.muted = true; video.src = URL.createObjectURL(new Blob([data]));
        const ended = new Promise((done, fail) => { video.onended = done; video.onerror = fail; });
        await video.play(); await ended;
        return [video.videoWidth, video.duration];";
    assert_eq!(in_chromium(&lab, "a.webm", play), json!([200, 0.5]));
}

#[test]
#[ignore = "needs pngcheck and ffmpeg"]
fn pngs_pass_pngcheck_and_decode_in_ffmpeg() {
    let lab = Lab::new();
    for job in GIF_JOBS {
        lab.run(&format!("{job} -o a.apng"));
        lab.run(&format!("{job} --dead-color transparent -o frames/"));
        tool(&lab, "pngcheck", "a.apng frames/frame_000000.png frames/frame_000002.png");
        assert_same(&ffmpeg_frames(&lab, "a.apng"), &lab.gif(job).1, job);
    }
}

fn assert_same_population_as_bgolly(lab: &Lab, file: &str, generation: u64, algorithm: &str) {
    let said = String::from_utf8(tool(
        lab,
        "bgolly",
        &format!("-a {algorithm} -m {generation} -i {generation} {file}"),
    ))
    .unwrap();
    let population = said.trim().rsplit(' ').next().unwrap().replace(',', "");
    assert_eq!(
        lab.dry(&format!("{file} --from {generation} -n 0 --stop never"))["population"].to_string(),
        population,
        "{file}"
    );
}

#[test]
#[ignore = "needs bgolly and its patterns"]
fn populations_equal_bgollys() {
    let lab = Lab::new();
    for suffix in crate::worlds::SUFFIXES {
        lab.write(
            "grid.rle",
            rle(&soup(&mut rng(1), (7, 6), 0.5), (7, 6), &format!("B35/S234:{suffix}")),
        );
        assert_same_population_as_bgolly(&lab, "grid.rle", 40, "QuickLife");
    }
    let mut compared = 0;
    for (folder, generation, algorithm) in
        [("Life", 128, "QuickLife"), ("HashLife", 1 << 16, "HashLife")]
    {
        let files = tool(
            &lab,
            "find",
            &format!(
                "/usr/share/golly/Patterns/{folder} -name *.rle* -o -name *.lif -o -name *.mc*"
            ),
        );
        for file in String::from_utf8(files)
            .unwrap()
            .lines()
            .filter(|file| !file.contains("pulsars-in-tube"))
        {
            // bgolly counts LifeHistory's dead states, so it gets such a file in two states.
            let text = String::from_utf8_lossy(&std::fs::read(file).unwrap()).into_owned();
            if let Some((comments, rest)) = text.split_once("rule = LifeHistory") {
                let (suffix, body) = rest.split_once('\n').unwrap();
                lab.write(
                    "plain.rle",
                    format!(
                        "{comments}rule = B3/S23{suffix}\n{}",
                        body.replace(['A', 'C', 'E'], "o").replace(['B', 'D', '.'], "b")
                    ),
                );
                assert_same_population_as_bgolly(&lab, "plain.rle", generation, algorithm);
                assert_eq!(lab.cells(&format!("{file} -n 9")).1, lab.cells("plain.rle -n 9").1);
            } else {
                assert_same_population_as_bgolly(&lab, file, generation, algorithm);
            }
            compared += 1;
        }
    }
    assert!(compared > 150, "only {compared} patterns");
}
