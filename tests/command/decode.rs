//! Decodes output with the `image` crate, which shares no code with our LZW coder or our filters.

use std::io::Cursor;

use image::codecs::{gif::GifDecoder, png::PngDecoder};
use image::{AnimationDecoder, Frames, RgbaImage};

pub type Picture = RgbaImage;

/// All transparent pixels are made equal.
pub fn normalized(mut picture: Picture) -> Picture {
    picture.pixels_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| pixel.0 = [0; 4]);
    picture
}

/// The pictures, and how many milliseconds each is shown.
fn animation(frames: Frames) -> (Vec<Picture>, Vec<u32>) {
    let split = |frame: image::Frame| {
        let (above, below) = frame.delay().numer_denom_ms();
        (normalized(frame.into_buffer()), above / below)
    };
    frames.map(Result::unwrap).map(split).unzip()
}

pub fn gif(bytes: &[u8]) -> (Vec<Picture>, Vec<u32>) {
    animation(GifDecoder::new(Cursor::new(bytes)).unwrap().into_frames())
}

pub fn apng(bytes: &[u8]) -> (Vec<Picture>, Vec<u32>) {
    animation(PngDecoder::new(Cursor::new(bytes)).unwrap().apng().unwrap().into_frames())
}

pub fn png(bytes: &[u8]) -> Picture {
    normalized(image::load_from_memory(bytes).unwrap().into_rgba8())
}

pub fn sequence(lab: &crate::lab::Lab, folder: &str) -> Vec<Picture> {
    lab.list(folder).iter().map(|name| png(&lab.read(&format!("{folder}/{name}")))).collect()
}

/// With its last column and row repeated where a side is odd.
pub fn made_even(picture: &Picture) -> Picture {
    let (width, height) = picture.dimensions();
    Picture::from_fn(width + width % 2, height + height % 2, |x, y| {
        picture[(x.min(width - 1), y.min(height - 1))]
    })
}

/// Fails with the first pixel that differs, and not with two whole pictures.
#[track_caller]
pub fn assert_same(actual: &[Picture], expected: &[Picture], what: &str) {
    assert_eq!(actual.len(), expected.len(), "{what}: frame count");
    for (index, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        assert_eq!(actual.dimensions(), expected.dimensions(), "{what}: size of frame {index}");
        if let Some((x, y, pixel)) =
            actual.enumerate_pixels().find(|&(x, y, pixel)| *pixel != expected[(x, y)])
        {
            panic!("{what}: frame {index} has {pixel:?} at ({x}, {y}), not {:?}", expected[(x, y)]);
        }
    }
}

/// The brightness of each frame, as a gray picture.
pub fn y4m(bytes: &[u8]) -> Vec<Picture> {
    let header_end = bytes.iter().position(|&byte| byte == b'\n').unwrap();
    let words: Vec<_> = std::str::from_utf8(&bytes[..header_end]).unwrap().split(' ').collect();
    let [width, height] = [1, 2].map(|word| words[word][1..].parse::<u32>().unwrap());
    let picture = |frame: &[u8]| {
        let luma = frame.strip_prefix(b"FRAME\n").unwrap();
        Picture::from_fn(width, height, |x, y| {
            let gray = ((u32::from(luma[(y * width + x) as usize]) - 16) * 255 / 219) as u8;
            [gray, gray, gray, 255].into()
        })
    };
    bytes[header_end + 1..].chunks(6 + (width * height * 3 / 2) as usize).map(picture).collect()
}

/// Where `part` is in `whole`, pixel for pixel: the first such place in reading order.
pub fn find(whole: &Picture, part: &Picture) -> Option<(u32, u32)> {
    let (width, height) =
        (whole.width().checked_sub(part.width())?, whole.height().checked_sub(part.height())?);
    let mut places = (0..=height).flat_map(|y| (0..=width).map(move |x| (x, y)));
    places.find(|&(x, y)| {
        part.enumerate_pixels().all(|(u, v, pixel)| whole[(x + u, y + v)] == *pixel)
    })
}

pub fn cropped(picture: &Picture, (x, y): (u32, u32), (width, height): (u32, u32)) -> Picture {
    image::GenericImageView::view(picture, x, y, width, height).to_image()
}
