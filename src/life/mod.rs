//! Life itself: rules, edges and three engines behind [`World`]. No input or output.

mod bitmap;
mod board;
mod cells;
mod context;
mod edges;
mod field;
mod hashlife;
mod kernel;
mod plane;
mod rule;
mod tiles;
mod world;

#[cfg(test)]
mod tests;

pub use bitmap::{Bitmap, Window};
pub use board::check_board_size;
pub use cells::Cells;
pub use context::Resources;
pub use edges::{Edges, Grid, Topology};
pub use field::Field;
pub use hashlife::QuadtreeBuilder;
pub use kernel::block_totals;
pub use rule::Rule;
pub use world::{Pattern, World};

/// No live cell may lie further than this from the origin.
pub const MAX_COORDINATE: i64 = 1 << 59;
