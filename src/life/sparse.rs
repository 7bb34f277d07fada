//! The engine that steps the infinite plane a generation at a time: tiles of bits, or patches of bytes.

use super::cell_set::CellSet;
use super::cells::Cells;
use super::compiled::Kernel;
use super::patches::Patches;
use super::tiles::Tiles;
use crate::rules::Rule;

#[derive(Clone)]
pub enum Sparse {
    Bits(Tiles),
    Bytes(Patches),
}

impl Sparse {
    pub fn new(cells: &dyn CellSet, kernel: &Kernel) -> Self {
        match kernel.rule.binary() {
            Some(_) => Self::Bits(Tiles::new(cells)),
            None => Self::Bytes(Patches::new(cells, kernel)),
        }
    }

    /// How many tiles hold `cells`. A tile is a block or a patch.
    pub fn tiles_for(cells: &Cells, rule: Rule) -> u64 {
        match rule.binary() {
            Some(_) => cells.block_count(),
            None => Patches::count_for(cells, rule.range()),
        }
    }

    pub fn bytes_per_tile(rule: Rule) -> u64 {
        match rule.binary() {
            Some(_) => Tiles::BYTES_PER_TILE,
            None => Patches::bytes_per_patch(rule.range()),
        }
    }

    pub fn cells(&self) -> &dyn CellSet {
        match self {
            Self::Bits(tiles) => tiles,
            Self::Bytes(patches) => patches,
        }
    }

    pub fn tile_count(&self) -> u64 {
        match self {
            Self::Bits(tiles) => tiles.tile_count(),
            Self::Bytes(patches) => patches.patch_count(),
        }
    }

    /// Leads on from `generation`, and returns the work that it took, which is 0 if all tiles sleep.
    pub fn step(&mut self, kernel: &Kernel, generation: u64) -> u64 {
        match self {
            Self::Bits(tiles) => tiles.step(kernel, generation),
            Self::Bytes(patches) => patches.step(kernel, generation),
        }
    }

    /// Advances a world in which all tiles sleep. Tiles of bits may still take turns between two generations.
    pub fn sleep(&mut self, generations: u64) {
        if let Self::Bits(tiles) = self
            && generations % 2 == 1
        {
            tiles.flip();
        }
    }
}
