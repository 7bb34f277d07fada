//! Pictures: from a clip's generations to indexed frames.

mod bands;
mod canvas;
mod coloring;
mod counter;
mod digits;
mod graph;
mod layout;
mod painter;
mod palette;
mod picture;
mod raster;
mod scale;
mod sheet;
mod shots;
mod text;
mod theme;

pub use coloring::ColorBy;
pub use painter::{Design, Painter, Surface};
pub use picture::Picture;
pub use scale::Scale;
pub use shots::Shot;
pub use theme::{Color, Theme};
