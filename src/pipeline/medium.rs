//! What is being made, and what that asks of the picture and of the encoder.

use crate::encode::{Apng, Encoder, Film, Gif, Matrix, Png, RawRgb, Y4m};
use crate::output::{Format, LEAST_VIDEO_SIDE, Output};
use crate::render::Surface;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    /// Every frame, in one file or stream of this format.
    Frames(Format),
    /// Every frame as a PNG file of its own.
    Sequence,
    /// One PNG.
    Still,
    /// Every frame as an image in memory.
    Images,
}

impl Medium {
    pub fn of(output: &Output) -> Self {
        if output.is_still() {
            Self::Still
        } else if output.is_sequence() {
            Self::Sequence
        } else {
            Self::Frames(output.format())
        }
    }

    pub fn is_animation(self) -> bool {
        matches!(self, Self::Frames(Format::Gif | Format::Apng))
    }

    pub fn is_video(self) -> bool {
        matches!(self, Self::Frames(format) if format.is_video() || format == Format::Y4m)
    }

    /// A sequence's rate goes into its ffmpeg command.
    pub fn has_rate(self) -> bool {
        self.is_animation() || self.is_video() || self == Self::Sequence
    }

    pub fn surface(self) -> Surface {
        // Frames that are bound for H.264 need even sides.
        let even_sides =
            self.is_video() || matches!(self, Self::Sequence | Self::Frames(Format::Png));
        Surface {
            even_sides,
            least_side: if matches!(self, Self::Frames(format) if format.is_video()) {
                LEAST_VIDEO_SIDE
            } else {
                1
            },
            has_alpha: matches!(
                self,
                Self::Still | Self::Sequence | Self::Frames(Format::Png | Format::Apng)
            ),
        }
    }

    pub fn encoder(self, film: Film, full_frames: bool) -> Box<dyn Encoder> {
        match self {
            Self::Frames(Format::Gif) => Box::new(Gif::new(film, full_frames)),
            Self::Frames(Format::Apng) => Box::new(Apng(film)),
            Self::Frames(Format::Png) | Self::Sequence | Self::Still => {
                Box::new(Png { film, is_still: self == Self::Still })
            }
            Self::Frames(Format::Y4m) => Box::new(Y4m::new(film, Matrix::Bt601)),
            Self::Frames(Format::Mp4 | Format::Webm | Format::Mov | Format::Avi) => {
                Box::new(Y4m::new(film, Matrix::Bt709))
            }
            Self::Images => Box::new(RawRgb(film)),
        }
    }
}
