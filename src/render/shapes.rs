//! Cells that their color does not fill: outlines and smaller squares.
//!
//! A cell is cut into zones by the distance from its edge. A pixel's zone is the outer of those of its
//! column and its row, and its color is looked up by that zone and its cell's layer.

use fearless_simd::{prelude::*, u8x64};

use super::palette::{BACKGROUND, Palette};
use crate::frame::{SLACK, look_up};
use crate::layout::Squares;
use crate::scene::{CellLayer, MAX_LAYERS};

/// A zone's entries in the table: for a dead cell, and for each layer.
const ZONE_ENTRIES: usize = MAX_LAYERS + 1;
/// Stands for a grid line. No layer has so many edges that the last zone would be used.
pub const GRID_CODE: u8 = SLACK as u8 - 1;

pub struct Shapes {
    /// For each pixel of a pitch, where its zone starts in the table; 0 on the grid line.
    pub zones: Vec<u8>,
    table: [u8; SLACK],
}

impl Shapes {
    /// `None` if all `layers` fill their cells.
    pub fn new(
        layers: &[CellLayer],
        Squares { pitch, grid }: Squares,
        grid_color: u8,
        palette: &mut Palette,
    ) -> Option<Self> {
        if layers.iter().all(CellLayer::is_full) {
            return None;
        }
        let mut depths: Vec<_> = layers
            .iter()
            .flat_map(|layer| [0, layer.depths.start, layer.depths.end])
            .filter(|&depth| depth < pitch)
            .collect();
        depths.sort_unstable();
        depths.dedup();
        let mut table = [BACKGROUND; SLACK];
        for (zone, depth) in depths.iter().enumerate() {
            for (number, layer) in
                (1..).zip(layers).filter(|(_, layer)| layer.depths.contains(depth))
            {
                table[zone * ZONE_ENTRIES + number] = palette.index(layer.color);
            }
        }
        table[usize::from(GRID_CODE)] = grid_color;
        let zone_of = |pixel: usize| {
            let depth = pixel.saturating_sub(grid).min(pitch - 1 - pixel);
            ((depths.partition_point(|&start| start <= depth) - 1) * ZONE_ENTRIES) as u8
        };
        Some(Self { zones: (0..pitch).map(zone_of).collect(), table })
    }

    /// Turns the layer `numbers` of a row of pixels into colors. `column_zones` are as [`Shapes::zones`].
    #[inline(always)]
    pub fn color<S: Simd>(
        &self,
        simd: S,
        numbers: &[u8],
        column_zones: &[u8],
        row_zone: u8,
        pixels: &mut [u8],
    ) {
        for x in (0..column_zones.len()).step_by(SLACK) {
            let zones = u8x64::from_slice(simd, &column_zones[x..][..SLACK])
                .min(u8x64::splat(simd, row_zone));
            let codes = u8x64::from_slice(simd, &numbers[x..][..SLACK]) + zones;
            look_up(simd, &self.table, codes).store_slice(&mut pixels[x..][..SLACK]);
        }
    }
}
