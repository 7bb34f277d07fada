//! What is being made, and what that asks of the picture and of the encoder.

use super::options::Options;
use crate::encode::{Apng, ColorMatrix, Encoder, Gif, Png, Properties, Y4m};
use crate::output::{Format, LEAST_VIDEO_SIDE, Output};
use crate::scene::Constraints;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutputKind {
    /// Every frame, in one file or stream of this format.
    Frames(Format),
    /// Every frame as a PNG file of its own.
    Sequence,
    /// One picture, or for RLE one world.
    Still(Format),
    /// Every frame as an opaque image in memory.
    Images,
    /// The same with their transparency and their delays, as an APNG would have them.
    TimedImages,
}

impl OutputKind {
    pub fn of(output: &Output, options: &Options) -> Self {
        if output.is_still() {
            Self::Still(Format::Png)
        } else if output.is_sequence() {
            Self::Sequence
        } else if output.format() == Format::Png {
            Self::Frames(Format::Png)
        } else {
            Self::of_format(output.format(), options)
        }
    }

    /// For one file or stream.
    pub fn of_format(format: Format, options: &Options) -> Self {
        let is_sheet = options.picture.sheet.is_some();
        match format {
            Format::Pdf if options.time.generations.is_some() && !is_sheet => Self::Frames(format),
            Format::Pdf | Format::Svg | Format::Rle => Self::Still(format),
            Format::Png if is_sheet => Self::Still(format),
            _ => Self::Frames(format),
        }
    }

    pub fn format(self) -> Option<Format> {
        match self {
            Self::Frames(format) | Self::Still(format) => Some(format),
            Self::Sequence | Self::Images | Self::TimedImages => None,
        }
    }

    pub fn is_still(self) -> bool {
        matches!(self, Self::Still(_))
    }

    /// Whether its pictures are looked at one by one, and not played.
    pub fn is_timeless(self) -> bool {
        self.is_still() || self == Self::Frames(Format::Pdf)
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
                || matches!(
                    self,
                    Self::Still(_) | Self::Frames(Format::Apng | Format::Pdf) | Self::TimedImages
                ),
        }
    }

    /// For a format that is made of pixels.
    pub fn encoder(self, properties: Properties, full_frames: bool) -> Box<dyn Encoder> {
        match self {
            Self::Frames(Format::Gif) => Box::new(Gif::new(properties, full_frames)),
            Self::Frames(Format::Apng) => Box::new(Apng(properties)),
            Self::Frames(Format::Y4m) => Box::new(Y4m::new(properties, ColorMatrix::Bt601)),
            Self::Frames(Format::Mp4 | Format::Webm | Format::Mov | Format::Avi) => {
                Box::new(Y4m::new(properties, ColorMatrix::Bt709))
            }
            _ => Box::new(Png { properties, is_still: self.is_still() }),
        }
    }
}
