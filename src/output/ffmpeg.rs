//! What ffmpeg is told, what players can take, and what its complaints mean.

use std::ffi::OsStr;

use super::Format;
use crate::error::{Error, FULL_DISK_WAY_OUT, Result};
use crate::frame::Rgba;
use crate::timeline::Rate;

/// Tags the frames themselves. From 7.1 on, ffmpeg takes `-colorspace` as a conversion and ignores
/// `-color_primaries` and `-color_trc`; this filter means the same in every release.
const TAG_BT709: &str = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv";
const RGB_TO_BT709: &str = "scale=out_color_matrix=bt709:out_range=tv,format=yuv420p";
/// x264's defaults suit film. Flat squares gain nothing from motion finer than a pixel, from smoothed
/// block edges or from frames that look ahead. At this quantizer a zoom over a soup still has 46 dB.
/// A cheaper search (`me=dia`, fewer `partitions`) makes a soup on a grid three to eight times as large.
/// AVI needs `-bf 0` in any case, since it has no time stamps to reorder frames by.
const H264: &str = "-c:v libx264 -preset veryfast -qp 18 -bf 0 -x264-params \
                    subme=0:no-deblock=1:weightp=0:scenecut=0:keyint=300:chroma-qp-offset=1";
/// Its fastest search, which skips the blocks that have not changed.
const VP9: &str = "-c:v libvpx-vp9 -crf 24 -b:v 0 -deadline realtime -cpu-used 8 -static-thresh 1 \
                   -tune-content screen -row-mt 1 -lag-in-frames 0 -g 300 -aq-mode 0";

/// Windows' H.264 decoder, which PowerPoint uses, takes no side shorter than this.
pub const LEAST_VIDEO_SIDE: usize = 48;
/// The largest picture that it takes.
const LARGEST_H264_SIZE: (usize, usize) = (4096, 2304);
/// The most blocks of 16 by 16 pixels that it takes in a second: the limit of H.264's level 5.1.
const MOST_H264_BLOCKS_A_SECOND: f64 = 983_040.0;

/// Left to itself, ffmpeg rounds a rate such as 119.5 to a common one and repeats frames to match.
fn encoder_settings(format: Format, rate: Rate) -> String {
    let (codec, container) = match format {
        Format::Webm => (VP9, ""),
        Format::Avi => (H264, ""),
        _ => (H264, " -movflags +faststart"),
    };
    format!("{codec} -r {rate}{container}")
}

/// The arguments, up to the output's name, that make a video of BT.709 y4m on standard input.
pub fn arguments(format: Format, rate: Rate) -> String {
    let (settings, container) = (encoder_settings(format, rate), format.extension());
    format!(
        "-v error -xerror -y -f yuv4mpegpipe -i pipe:0 -vf {TAG_BT709} {settings} -f {container}"
    )
}

/// The shell command that makes from a PNG sequence what `-o name.mp4` would have made.
pub fn command_for(
    pattern: &[u8],
    rate: Rate,
    (width, height): (usize, usize),
    [red, green, blue, _]: Rgba,
    name: &OsStr,
) -> Option<Vec<u8>> {
    let mut filters = String::from("format=rgb24,");
    if width.min(height) < LEAST_VIDEO_SIDE {
        let padded = (width.max(LEAST_VIDEO_SIDE), height.max(LEAST_VIDEO_SIDE));
        let corner = ((padded.0 - width) / 2, (padded.1 - height) / 2);
        filters += &format!(
            "pad={}:{}:{}:{}:0x{red:02x}{green:02x}{blue:02x},",
            padded.0, padded.1, corner.0, corner.1
        );
    }
    let settings = encoder_settings(Format::Mp4, rate);
    let video = [b"./", name.as_encoded_bytes(), b".mp4"].concat();
    let mut command = format!("ffmpeg -framerate {rate} -i ").into_bytes();
    command.extend(&*shlex::bytes::try_quote(pattern).ok()?);
    command.extend(format!(" -vf {filters}{RGB_TO_BT709},{TAG_BT709} {settings} ").bytes());
    command.extend(&*shlex::bytes::try_quote(&video).ok()?);
    Some(command)
}

/// A warning if the video is more than common players can take.
pub fn too_large_to_play(
    format: Format,
    (width, height): (usize, usize),
    rate: Rate,
) -> Option<String> {
    if !format.is_video() || format == Format::Webm {
        return None;
    }
    let fps = f64::from(*rate.numer()) / f64::from(*rate.denom());
    let blocks = width.div_ceil(16) * height.div_ceil(16);
    if width > LARGEST_H264_SIZE.0 || height > LARGEST_H264_SIZE.1 {
        Some(format!(
            "a {width}x{height} video is too large for Windows' H.264 decoder, which PowerPoint \
             uses and which stops at 4096x2304; use --size 4k or smaller"
        ))
    } else if blocks as f64 * fps > MOST_H264_BLOCKS_A_SECOND {
        Some(format!(
            "a {width}x{height} video at {rate} frames a second is too large for Windows' H.264 \
             decoder, which PowerPoint uses and which stops at level 5.1; use a lower --fps or a \
             smaller --size"
        ))
    } else {
        None
    }
}

pub fn missing(cause: impl std::error::Error + Send + Sync + 'static) -> Error {
    Error::output(format!(
        "video needs ffmpeg on the PATH ({cause}); install it, or write .gif, .apng, .y4m or \
         frames/"
    ))
    .because(cause)
}

pub fn check_installed() -> Result<()> {
    // Running it to find out would take as long as a short video does.
    which::which("ffmpeg").map(drop).map_err(missing)
}

/// The cause and the way out, if ffmpeg's exit status or messages show a common one.
pub fn diagnose(format: Format, said: &str) -> Option<String> {
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| said.contains(phrase));
    if says(&["No space left", "quota exceeded", "File too large", "SIGXFSZ"]) {
        Some(format!("the disk is full, or the file is past a size limit; {FULL_DISK_WAY_OUT}"))
    } else if says(&["Unknown encoder", "Unrecognized option"]) {
        // An encoder's options are unknown to a build that lacks it.
        let (encoder, other) =
            if format == Format::Webm { ("libvpx-vp9", ".mp4") } else { ("libx264", ".webm") };
        Some(format!(
            "this ffmpeg has no {encoder} encoder; install a build that has it, or write {other}, \
             .gif or .apng"
        ))
    } else {
        None
    }
}
