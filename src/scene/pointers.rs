//! The options that point at some cells: labels and marks.

use std::str::FromStr;

use super::theme::Color;
use crate::error::{Error, Result};
use crate::geometry::Rect;

/// A box that is outlined and named. It parses from `X,Y,WxH:TEXT`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// In cells from the top-left of the seed as written.
    pub area: Rect,
    /// It may be empty, for an outline alone.
    pub text: String,
}

/// A box whose live cells take a color. It parses from `X,Y,WxH:COLOR`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    /// In cells from the top-left of the seed as written.
    pub area: Rect,
    /// Survivors keep it, and a newborn takes that of most of its parents.
    pub color: Color,
}

impl FromStr for Label {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (area, text) = text
            .split_once(':')
            .ok_or_else(|| Error::usage("expected X,Y,WxH:TEXT, such as 0,0,36x9:gun"))?;
        Ok(Self { area: area.parse()?, text: text.into() })
    }
}

impl FromStr for Mark {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (area, color) = text
            .split_once(':')
            .ok_or_else(|| Error::usage("expected X,Y,WxH:COLOR, such as 0,0,3x3:red"))?;
        Ok(Self { area: area.parse()?, color: color.parse()? })
    }
}
