//! What is being made, and what that asks of the picture and of the encoder.

use crate::encode::{Apng, Encoder, Film, Gif, Matrix, Png, RawRgb, Y4m};
use crate::output::{Format, Output};
use crate::render::Surface;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    /// Every frame, in this format.
    Frames(Format),
    /// One PNG.
    Still,
    /// Every frame as an image in memory.
    Images,
}

impl Medium {
    pub fn of(output: &Output) -> Self {
        if output.is_still() { Self::Still } else { Self::Frames(output.format()) }
    }

    pub fn is_animation(self) -> bool {
        matches!(self, Self::Frames(Format::Gif | Format::Apng))
    }

    pub fn is_video(self) -> bool {
        matches!(self, Self::Frames(format) if format.is_video() || format == Format::Y4m)
    }

    pub fn surface(self) -> Surface {
        // Frames that are bound for H.264 need even sides.
        let even_sides = self.is_video() || self == Self::Frames(Format::Png);
        Surface {
            even_sides,
            has_alpha: matches!(self, Self::Still | Self::Frames(Format::Png | Format::Apng)),
        }
    }

    pub fn encoder(self, film: Film, full_frames: bool) -> Box<dyn Encoder> {
        match self {
            Self::Frames(Format::Gif) => Box::new(Gif::new(film, full_frames)),
            Self::Frames(Format::Apng) => Box::new(Apng(film)),
            Self::Frames(Format::Png) | Self::Still => Box::new(Png(film)),
            Self::Frames(Format::Y4m) => Box::new(Y4m::new(film, Matrix::Bt601)),
            Self::Frames(Format::Mp4 | Format::Webm | Format::Mov | Format::Avi) => {
                Box::new(Y4m::new(film, Matrix::Bt709))
            }
            Self::Images => Box::new(RawRgb(film)),
        }
    }
}
