//! Life itself: edges and the engines behind [`World`]. No input or output.

mod bins;
mod bitmap;
mod board;
mod bounded;
mod cell_set;
mod cells;
mod choices;
mod compiled;
mod density;
mod diagram;
mod edges;
mod hashlife;
mod kernel;
mod marks;
mod patch;
mod patch_board;
mod patch_step;
mod patches;
mod pixel_counts;
mod plane;
mod settings;
mod shares;
mod sparse;
mod states;
mod tiles;
mod world;

#[cfg(test)]
mod tests;

pub use bitmap::Bitmap;
pub use board::check_board_size;
pub use cell_set::CellSet;
pub use cells::Cells;
pub use density::{Density, PixelGrid};
pub use edges::{Edges, GridSuffix, Join, Topology};
pub use hashlife::QuadtreeBuilder;
pub use kernel::block_totals;
pub use marks::Marks;
pub use settings::Resources;
pub use states::{StateMap, lowest};
pub use world::{Pattern, World};

/// No live cell may lie further than this from the origin.
pub const MAX_COORDINATE: i64 = 1 << 59;
