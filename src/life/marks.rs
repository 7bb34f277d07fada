//! Colors that cells pass on. A survivor keeps its own, and a newborn takes that of most of its parents.

use super::cell_set::{BLOCK_ROWS, Block, CellSet, Place};
use super::cells::Cells;
use super::kernel::block_totals;
use super::world::World;
use crate::error::Result;
use crate::geometry::Rect;
use crate::observer::Observer;

#[derive(Clone)]
pub struct Marks {
    world: World,
    /// The cells of each color, and last the unmarked ones. A tie goes to the earliest.
    colors: Vec<Cells>,
}

impl Marks {
    /// The live cells of `world` in each box take the color of its number; a later box covers an earlier one.
    pub fn new(world: &World, boxes: &[(Rect, usize)]) -> Self {
        let count = boxes.iter().map(|&(_, color)| color + 1).max().unwrap_or(0);
        let (mut colors, mut unmarked) = (vec![Cells::default(); count], Cells::of(world));
        for &(area, color) in boxes.iter().rev() {
            colors[color].merge(&Cells::within(&unmarked, area));
            unmarked = Cells::outside(&unmarked, area);
        }
        colors.push(unmarked);
        Self { world: world.clone(), colors }
    }

    /// The cells of each color.
    pub fn colors(&self) -> &[Cells] {
        &self.colors[..self.colors.len() - 1]
    }

    pub fn advance_to(&mut self, generation: u64, progress: &dyn Observer) -> Result<()> {
        while self.world.generation() < generation {
            self.copy_across_edges();
            self.world.advance(1, progress)?;
            let mut next = vec![Cells::default(); self.colors.len()];
            self.world.for_each_block(&mut |place, alive| {
                for (cells, block) in next.iter_mut().zip(self.inherited(place, alive)) {
                    cells.add_block(place, &block);
                }
            });
            self.colors = next;
        }
        Ok(())
    }

    /// Gives each place just outside a board the color of the cell that is seen there.
    fn copy_across_edges(&mut self) {
        let Some((Rect { x, y, width, height }, topology)) = self.world.board() else { return };
        for (outside, seen) in topology.joins(width, height, 1) {
            if let Some(cells) =
                self.colors.iter_mut().find(|cells| cells.contains((x + seen.0, y + seen.1)))
            {
                cells.set_word(x + outside.0, y + outside.1, 1);
            }
        }
    }

    /// The next generation's block at `place`, shared out among the colors.
    fn inherited(&self, (column, row): Place, alive: &Block) -> Vec<Block> {
        let around = |cells| {
            [-1, 0, 1].map(|dy| [-1, 0, 1].map(|dx| Cells::block(cells, (column + dx, row + dy))))
        };
        let arounds: Vec<_> = self.colors.iter().map(around).collect();
        let mut blocks = vec![Block::EMPTY; self.colors.len()];
        for y in 0..BLOCK_ROWS {
            let born = arounds.iter().fold(alive.0[y], |born, around| born & !around[1][1].0[y]);
            // The binary digits of the most parents that one color has so far.
            let mut most = [0; 4];
            for (color, around) in arounds.iter().enumerate() {
                blocks[color].0[y] = alive.0[y] & around[1][1].0[y];
                if born == 0 {
                    continue;
                }
                let rows = [y + BLOCK_ROWS - 1, y + BLOCK_ROWS, y + BLOCK_ROWS + 1];
                let parents = block_totals(
                    rows.map(|y| around[y / BLOCK_ROWS].map(|block| block.0[y % BLOCK_ROWS])),
                );
                let leads = born & exceeds(parents, most);
                most = std::array::from_fn(|digit| parents[digit] & leads | most[digit] & !leads);
                blocks[..color].iter_mut().for_each(|earlier| earlier.0[y] &= !leads);
                blocks[color].0[y] |= leads;
            }
        }
        blocks
    }
}

/// The cells in which one number is above the other. Both are binary digits, lowest first.
fn exceeds(one: [u64; 4], other: [u64; 4]) -> u64 {
    (0..4).fold(0, |above, digit| one[digit] & !other[digit] | above & !(one[digit] ^ other[digit]))
}
