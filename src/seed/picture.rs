//! Pictures as seeds: one pixel a cell, dark is alive.

use std::io::Cursor;

use image::{DynamicImage, GrayImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use super::jpeg;
use super::options::SeedOptions;
use super::sketch::Sketch;
use crate::error::{Error, Result};
use crate::geometry::{Rect, Size};
use crate::life::{Cells, Edges, Field};

const MAX_SIDE: u32 = 16_384;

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

pub fn read(bytes: &[u8], format: ImageFormat, options: &SeedOptions) -> Result<Sketch> {
    if format == ImageFormat::Jpeg && !jpeg::is_whole(bytes) {
        return Err(Error::input("the JPEG picture is cut short; download or save it again"));
    }
    let picture = decode(bytes, format, options.max_memory).map_err(|cause| match cause {
        ImageError::Limits(_) => Error::limit(
            "the picture is past the limit of 16,384 pixels a side, or an eighth of \
             --max-memory; scale it down",
        ),
        ImageError::Unsupported(_) => {
            Error::input(format!("this {format:?} picture is not supported; save it as PNG"))
        }
        cause => Error::input(format!(
            "the {format:?} picture is damaged or cut short ({cause}); download or save it again"
        )),
    })?;
    let picture = picture.into_luma_alpha8();
    let mut ink = GrayImage::new(picture.width(), picture.height());
    for (ink, &[luma, alpha]) in ink.iter_mut().zip(picture.as_chunks().0) {
        *ink = if alpha >= 128 && (luma < 128) != options.invert { 255 } else { 0 };
    }
    if let Some((width, height)) =
        options.board.and_then(|board| scaled_to_fit(ink.dimensions(), board))
    {
        ink = image::imageops::thumbnail(&ink, width, height);
    }
    let mut cells = Cells::default();
    for (y, row) in (0..).zip(ink.chunks(ink.width().max(1) as usize)) {
        for (x, pixels) in (0..).step_by(64).zip(row.chunks(64)) {
            cells.set_word(
                x,
                y,
                pixels.iter().rev().fold(0, |word, ink| word << 1 | u64::from(ink >> 7)),
            );
        }
    }
    let warning = (cells.block_count() == 0).then(|| {
        "no cell is alive: only dark, opaque pixels are; try --invert, or a larger --board"
            .to_string()
    });
    let body = Rect::new(0, 0, ink.width().into(), ink.height().into());
    Ok(Sketch {
        is_picture: true,
        warnings: warning.into_iter().collect(),
        ..Sketch::of_cells(cells, body, Edges::Dead)
    })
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
