//! What is being made, and what that asks of the picture and of the encoder.

use crate::encode::{Apng, ColorMatrix, Encoder, Gif, Png, Properties, Y4m};
use crate::output::{Format, LEAST_VIDEO_SIDE, Output};
use crate::scene::Constraints;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutputKind {
    /// Every frame, in one file or stream of this format.
    Frames(Format),
    /// Every frame as a PNG file of its own.
    Sequence,
    /// One PNG.
    Still,
    /// Every frame as an opaque image in memory.
    Images,
    /// The same with their transparency and their delays, as an APNG would have them.
    TimedImages,
}

impl OutputKind {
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

    /// Whether it is a video file that is ready to play.
    pub fn is_for_players(self) -> bool {
        matches!(self, Self::Frames(format) if format.is_video())
    }

    /// Whether each frame has a delay of its own.
    pub fn has_delays(self) -> bool {
        self.is_animation() || self == Self::TimedImages
    }

    pub fn constraints(self) -> Constraints {
        let is_png = matches!(self, Self::Sequence | Self::Frames(Format::Png));
        Constraints {
            // Frames that are bound for H.264 need even sides.
            even_sides: self.is_video() || is_png,
            least_side: if self.is_for_players() { LEAST_VIDEO_SIDE } else { 1 },
            has_alpha: is_png
                || matches!(self, Self::Still | Self::Frames(Format::Apng) | Self::TimedImages),
        }
    }

    pub fn encoder(self, properties: Properties, full_frames: bool) -> Box<dyn Encoder> {
        match self {
            Self::Frames(Format::Gif) => Box::new(Gif::new(properties, full_frames)),
            Self::Frames(Format::Apng) => Box::new(Apng(properties)),
            Self::Frames(Format::Y4m) => Box::new(Y4m::new(properties, ColorMatrix::Bt601)),
            Self::Frames(Format::Mp4 | Format::Webm | Format::Mov | Format::Avi) => {
                Box::new(Y4m::new(properties, ColorMatrix::Bt709))
            }
            Self::Frames(Format::Png)
            | Self::Sequence
            | Self::Still
            | Self::Images
            | Self::TimedImages => Box::new(Png { properties, is_still: self == Self::Still }),
        }
    }
}
