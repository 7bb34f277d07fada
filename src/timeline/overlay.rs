//! Cells that run beside a world, to be drawn over it.

use std::sync::Arc;

use crate::error::Result;
use crate::life::{CellSet, Cells, Marks, World};
use crate::observer::Observer;

#[derive(Clone)]
pub enum Overlay {
    Nothing,
    Marks(Marks),
    /// The places that a History or Super file marks.
    Places(Arc<Cells>),
    /// The world as it would be if no cell had been flipped.
    Untouched(World),
}

impl Overlay {
    pub fn advance_to(&mut self, generation: u64, progress: &dyn Observer) -> Result<()> {
        match self {
            Self::Nothing | Self::Places(_) => Ok(()),
            Self::Marks(marks) => marks.advance_to(generation, progress),
            Self::Untouched(world) => world.advance_to(generation, progress),
        }
    }

    pub fn sets(&self) -> Vec<&dyn CellSet> {
        match self {
            Self::Nothing => Vec::new(),
            Self::Marks(marks) => {
                marks.colors().iter().map(|cells| cells as &dyn CellSet).collect()
            }
            Self::Places(cells) => vec![&**cells],
            Self::Untouched(world) => vec![world],
        }
    }
}
