//! The engine for finite boards at a byte a cell: one [`Patch`], whose border shows what lies across its edges.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::cell_set::CellSet;
use super::compiled::Kernel;
use super::edges::Topology;
use super::patch::Patch;
use super::patch_step::Scratch;
use crate::geometry::Rect;

struct EdgeCopy {
    to: usize,
    from: usize,
    length: usize,
}

#[derive(Clone)]
pub struct PatchBoard {
    pub patch: Patch,
    edge_copies: Arc<[EdgeCopy]>,
    scratch: Scratch,
}

impl PatchBoard {
    pub fn new(cells: &dyn CellSet, area: Rect, topology: Topology, range: i64) -> Self {
        let mut patch = Patch::new(area, range);
        let _ = cells.visit_states(area, &mut |place, states| {
            patch.add_block(place, states);
            ControlFlow::Continue(())
        });
        let mut copies: Vec<EdgeCopy> = Vec::new();
        for (outside, seen) in topology.joins(area.width, area.height, range) {
            let [to, from] = [outside, seen].map(|(u, v)| patch.index(area.x + u, area.y + v));
            match copies.last_mut() {
                Some(last) if (to, from) == (last.to + last.length, last.from + last.length) => {
                    last.length += 1
                }
                _ => copies.push(EdgeCopy { to, from, length: 1 }),
            }
        }
        let mut board = Self { patch, edge_copies: copies.into(), scratch: Scratch::default() };
        board.copy_edges();
        board
    }

    /// Leads on from `generation`, and returns the work that it took.
    pub fn step(&mut self, kernel: &Kernel, generation: u64) -> u64 {
        let (_, work) = self.patch.step(kernel, generation, &mut self.scratch);
        self.copy_edges();
        work
    }

    fn copy_edges(&mut self) {
        for &EdgeCopy { to, from, length } in &*self.edge_copies {
            self.patch.cells.copy_within(from..from + length, to);
        }
    }
}
