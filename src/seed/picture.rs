//! Pictures as seeds: one cell for each square of a grid, or else for each pixel.

use std::io::Cursor;

use image::{
    DynamicImage, GrayImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, Pixel, Rgb,
};

use super::grid_lines::{self, GridSquares};
use super::jpeg;
use super::options::SeedOptions;
use super::parsed::{Format, ParsedPattern};
use crate::error::{Error, Result};
use crate::geometry::{Rect, Size};
use crate::life::{CellSet, Cells, Edges};
use crate::png_mark;

const MAX_SIDE: u32 = 16_384;
const MIDDLE_TONE: u8 = 128;
/// The tone that stands for a transparent pixel; white is made one darker.
const TRANSPARENT: u8 = 255;
/// Squares whose tones are closer than this are all in one state.
const LEAST_CONTRAST: u8 = 40;

pub fn format_of(bytes: &[u8]) -> Option<ImageFormat> {
    let format = image::guess_format(bytes).ok()?;
    // These signatures are short enough to be the start of a title.
    let after_signature = bytes.get(2..)?;
    let is_picture = match format {
        ImageFormat::Pnm => {
            let next = after_signature.trim_ascii_start();
            next.len() < after_signature.len()
                && matches!(next.first(), Some(b'0'..=b'9' | b'#' | b'W'))
        }
        ImageFormat::Bmp | ImageFormat::Dds => bytes.iter().take(32).any(|&byte| byte == 0),
        _ => true,
    };
    is_picture.then_some(format)
}

pub fn read(bytes: &[u8], format: ImageFormat, options: &SeedOptions) -> Result<ParsedPattern> {
    if format == ImageFormat::Jpeg && !jpeg::is_whole(bytes) {
        return Err(Error::input("the JPEG picture is cut short; download or save it again"));
    }
    let picture =
        decode(bytes, format, options.max_memory).map_err(|cause| refusal(format, cause))?;
    Ok(of_image(picture, options, own_background(bytes)))
}

fn refusal(format: ImageFormat, cause: ImageError) -> Error {
    let error = match cause {
        ImageError::Limits(_) => Error::limit(
            "the picture is past the limit of 16,384 pixels a side, or an eighth of --max-memory; scale it down",
        ),
        ImageError::Unsupported(_) => {
            Error::input(format!("this {format:?} picture is not supported; save it as PNG"))
        }
        _ => Error::input(format!(
            "the {format:?} picture is damaged or cut short ({cause}); download or save it again"
        )),
    };
    error.because(cause)
}

/// `background` is the tone of dead cells, if it is known.
pub fn of_image(
    picture: DynamicImage,
    options: &SeedOptions,
    background: Option<u8>,
) -> ParsedPattern {
    let tones = tones_of(picture);
    let squares = grid_lines::find(&tones);
    let has_grid = squares.is_some();
    let (mut ink, light_is_alive) = match squares {
        Some(squares) => live_squares(squares, options.invert, background),
        None => (live_pixels(tones, MIDDLE_TONE, options.invert), options.invert),
    };
    if let Some((width, height)) =
        options.board.and_then(|board| scaled_to_fit(ink.dimensions(), board))
    {
        ink = image::imageops::thumbnail(&ink, width, height);
    }
    let mut cells = Cells::default();
    for (y, row) in (0..).zip(ink.chunks(ink.width().max(1) as usize)) {
        cells.set_row(0, y, row.iter().map(|&ink| ink >= MIDDLE_TONE));
    }
    let mut warnings = Vec::new();
    if cells.block_count() == 0 {
        let (tone, advice) = if options.invert { ("light", "drop") } else { ("dark", "try") };
        let scaling = if options.board.is_some() { ", or use a larger --board" } else { "" };
        warnings.push(format!(
            "no cell is alive: only {tone}, opaque parts are; {advice} --invert{scaling}"
        ));
    }
    let body = Rect::new(0, 0, ink.width().into(), ink.height().into());
    ParsedPattern {
        format: Format::Picture { has_grid, light_is_alive },
        warnings,
        ..ParsedPattern::of_cells(cells, body, Edges::Dead)
    }
}

fn tones_of(picture: DynamicImage) -> GrayImage {
    let picture = picture.into_luma_alpha8();
    let mut tones = GrayImage::new(picture.width(), picture.height());
    for (tone, &[luma, alpha]) in tones.iter_mut().zip(picture.as_chunks().0) {
        *tone = if alpha >= MIDDLE_TONE { luma.min(TRANSPARENT - 1) } else { TRANSPARENT };
    }
    tones
}

/// 255 for each opaque pixel on the live side of `threshold`, and 0 for the others.
fn live_pixels(mut tones: GrayImage, threshold: u8, light_is_alive: bool) -> GrayImage {
    for tone in tones.iter_mut() {
        *tone =
            if *tone != TRANSPARENT && (*tone >= threshold) == light_is_alive { 255 } else { 0 };
    }
    tones
}

/// The live squares, and whether they are the light ones. They are with `invert`, or on a dark
/// background: one that most squares have and that the lines are near, unless it is `known`.
fn live_squares(
    GridSquares { tones, line_tone }: GridSquares,
    invert: bool,
    known: Option<u8>,
) -> (GrayImage, bool) {
    let (darkest, lightest) =
        tones.iter().fold((u8::MAX, 0), |(low, high), &tone| (low.min(tone), high.max(tone)));
    if lightest == TRANSPARENT {
        let is_light = darkest >= MIDDLE_TONE;
        return (live_pixels(tones, if is_light { 0 } else { TRANSPARENT }, is_light), is_light);
    }
    let threshold =
        if lightest - darkest < LEAST_CONTRAST { MIDDLE_TONE } else { darkest.midpoint(lightest) };
    let dark_squares = tones.iter().filter(|&&tone| tone < threshold).count();
    let looks_dark = line_tone < threshold && 2 * dark_squares > tones.len();
    let light_is_alive = invert || known.map_or(looks_dark, |background| background < threshold);
    (live_pixels(tones, threshold, light_is_alive), light_is_alive)
}

/// The tone of the dead cells in one of our own PNGs, where it is the first color of the palette.
fn own_background(bytes: &[u8]) -> Option<u8> {
    let reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let info = reader.info();
    let color = info.palette.as_ref().filter(|_| png_mark::is_ours(info))?.first_chunk()?;
    Some(Rgb(*color).to_luma()[0])
}

fn decode(bytes: &[u8], format: ImageFormat, max_memory: u64) -> image::ImageResult<DynamicImage> {
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    limits.max_alloc = Some(max_memory / 8);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits.clone());
    let mut decoder = reader.into_decoder()?;
    limits.reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

/// `None` if the picture fits as it is.
fn scaled_to_fit((width, height): (u32, u32), board: Size) -> Option<(u32, u32)> {
    let scale = (f64::from(board.width()) / f64::from(width))
        .min(f64::from(board.height()) / f64::from(height));
    let scaled = |side: u32| ((f64::from(side) * scale).round() as u32).max(1);
    (scale < 1.0 && width.min(height) > 0).then(|| (scaled(width), scaled(height)))
}
