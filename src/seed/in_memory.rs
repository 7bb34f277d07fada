//! Seeds from what a program already holds: coordinates, a matrix or a picture.

use std::borrow::Borrow;

use image::DynamicImage;

use super::parsed::{ParsedPattern, check_memory};
use super::{Seed, SeedOptions, picture};
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::life::{CellSet, Cells, Edges, MAX_COORDINATE};

const NAME: &str = "seed";

impl Seed {
    /// Live cells as (x, y), with y down, on the infinite plane unless `options` say otherwise.
    /// Positions in a [`World`](crate::World) or a [`Report`](crate::Report) keep these coordinates.
    pub fn from_cells(
        live: impl IntoIterator<Item = (i64, i64)>,
        options: &SeedOptions,
    ) -> Result<Self> {
        let mut cells = Cells::default();
        for (x, y) in live {
            if x.unsigned_abs().max(y.unsigned_abs()) >= MAX_COORDINATE as u64 {
                return Err(Error::limit(format!(
                    "the cell ({x}, {y}) is past the coordinate limit of 2^59"
                )));
            }
            cells.set_word(x, y, 1);
            check_memory(cells.bytes(), options.max_memory)?;
        }
        let body = cells.bounds().unwrap_or_default();
        let parsed = ParsedPattern {
            origin: (0, 0),
            ..ParsedPattern::of_cells(cells, body, Edges::Infinite)
        };
        Self::new(NAME.as_ref(), parsed, options)
    }

    /// Rows of cells from the top, `true` for alive. As with a matrix in a file, the rows are the
    /// board and its edges are dead, unless `options` say otherwise. Short rows end in dead cells.
    pub fn from_matrix(
        rows: impl IntoIterator<Item: IntoIterator<Item: Borrow<bool>>>,
        options: &SeedOptions,
    ) -> Result<Self> {
        let (mut cells, mut body) = (Cells::default(), Rect::default());
        for row in rows {
            let length = cells.set_row(0, body.height, row.into_iter().map(|cell| *cell.borrow()));
            (body.width, body.height) = (body.width.max(length), body.height + 1);
            check_memory(cells.bytes(), options.max_memory)?;
        }
        Self::new(NAME.as_ref(), ParsedPattern::of_cells(cells, body, Edges::Dead), options)
    }

    /// Any of the `image` crate's buffers, read as a picture file would be: dark is alive.
    pub fn from_image(image: impl Into<DynamicImage>, options: &SeedOptions) -> Result<Self> {
        Self::new(NAME.as_ref(), picture::of_image(image.into(), options, None), options)
    }
}
