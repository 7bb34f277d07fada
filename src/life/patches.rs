//! The engine for the infinite plane at a byte a cell: square [`Patch`]es wherever there are cells.
//!
//! A patch that has changed copies its changes into the borders of its neighbors, creating them if need
//! be, and wakes them. One that has not changed sleeps.

use std::ops::ControlFlow;

use foldhash::{HashMap, HashSet};

use super::cell_set::{CellSet, EVERYWHERE, Place, StateVisitor, Visitor, area_of};
use super::compiled::Kernel;
use super::patch::Patch;
use super::patch_step::Scratch;
use crate::geometry::Rect;

/// Empty patches are freed after so many steps, in which a ship crosses one or two of them.
const SWEEP_INTERVAL: u64 = 128;

#[derive(Clone)]
pub struct Patches {
    side: i64,
    range: i64,
    patches: Vec<Patch>,
    /// By a patch's column and row.
    index: HashMap<Place, usize>,
    /// For each patch: it is stepped until there have been this many steps.
    awake_until: Vec<u64>,
    awake: Vec<usize>,
    /// How many steps without a change show that a patch is still. A rule that takes turns needs two.
    turns: u64,
    steps: u64,
    scratch: Scratch,
}

impl Patches {
    pub fn new(cells: &dyn CellSet, kernel: &Kernel) -> Self {
        let range = kernel.rule.range();
        let mut new = Self {
            side: Self::side_for(range),
            range,
            patches: Vec::new(),
            index: HashMap::default(),
            awake_until: Vec::new(),
            awake: Vec::new(),
            turns: 1 + u64::from(kernel.rule.alternates()),
            steps: 0,
            scratch: Scratch::default(),
        };
        let _ = cells.visit_states(EVERYWHERE, &mut |place, states| {
            let patch = new.patch_at(Self::place_of(place, new.side));
            new.patches[patch].add_block(place, states);
            ControlFlow::Continue(())
        });
        for patch in 0..new.patches.len() {
            new.spread(patch, new.patches[patch].bounds().unwrap_or_default());
        }
        new
    }

    /// Whole blocks, and so many that the border is no more than three times the patch.
    fn side_for(range: i64) -> i64 {
        (2 * range as u64).next_multiple_of(64) as i64
    }

    pub fn bytes_per_patch(range: i64) -> u64 {
        let side = Self::side_for(range);
        Patch::bytes_for(Rect::new(0, 0, side, side), range) + 2 * size_of::<Patch>() as u64
    }

    /// How many patches hold `cells`.
    pub fn count_for(cells: &dyn CellSet, range: i64) -> u64 {
        let mut places = HashSet::default();
        cells.for_each_block(&mut |block, _| {
            _ = places.insert(Self::place_of(block, Self::side_for(range)))
        });
        places.len() as u64
    }

    /// The column and row of the patch that holds a block.
    fn place_of(block: Place, side: i64) -> Place {
        let corner = area_of(block);
        (corner.x.div_euclid(side), corner.y.div_euclid(side))
    }

    pub fn patch_count(&self) -> u64 {
        self.patches.len() as u64
    }

    fn patch_at(&mut self, (column, row): Place) -> usize {
        *self.index.entry((column, row)).or_insert_with(|| {
            self.patches.push(Patch::new(
                Rect::new(column * self.side, row * self.side, self.side, self.side),
                self.range,
            ));
            self.awake_until.push(0);
            self.patches.len() - 1
        })
    }

    /// Shows the `changes` of a patch to all that can see them, and wakes those.
    fn spread(&mut self, patch: usize, changes: Rect) {
        let (seen_from, side) = (changes.padded(self.range), self.side);
        for row in seen_from.y.div_euclid(side)..=(seen_from.bottom() - 1).div_euclid(side) {
            for column in seen_from.x.div_euclid(side)..=(seen_from.right() - 1).div_euclid(side) {
                let viewer = self.patch_at((column, row));
                if let Ok([viewer, patch]) = self.patches.get_disjoint_mut([viewer, patch])
                    && let Some(part) = changes.intersection(viewer.reach())
                {
                    viewer.copy(patch, part);
                }
                if self.awake_until[viewer] <= self.steps {
                    self.awake.push(viewer);
                }
                self.awake_until[viewer] = self.steps + self.turns;
            }
        }
    }

    /// Leads on from `generation`, and returns the work that it took, which is 0 if all patches sleep.
    pub fn step(&mut self, kernel: &Kernel, generation: u64) -> u64 {
        let (mut changed, mut total) = (Vec::new(), 0);
        for &patch in &self.awake {
            let (changes, work) = self.patches[patch].step(kernel, generation, &mut self.scratch);
            changed.extend(changes.map(|changes| (patch, changes)));
            total += work;
        }
        self.steps += 1;
        self.awake.retain(|&patch| self.awake_until[patch] > self.steps);
        for (patch, changes) in changed {
            self.spread(patch, changes);
        }
        if self.steps.is_multiple_of(SWEEP_INTERVAL) {
            self.sweep();
        }
        total
    }

    /// Frees the patches that are asleep and empty, and whose borders are empty too.
    fn sweep(&mut self) {
        let all = std::mem::take(&mut self.patches)
            .into_iter()
            .zip(std::mem::take(&mut self.awake_until));
        (self.patches, self.awake_until) = all
            .filter(|(patch, until)| {
                *until > self.steps
                    || patch.population() > 0
                    || patch.cells.iter().fold(0, |any, state| any | state) != 0
            })
            .unzip();
        let place = |patch: &Patch| (patch.area.x / self.side, patch.area.y / self.side);
        self.index = self.patches.iter().map(place).zip(0..).collect();
        self.awake =
            (0..self.patches.len()).filter(|&patch| self.awake_until[patch] > self.steps).collect();
    }
}

impl CellSet for Patches {
    fn visit(&self, visitor: Visitor) -> ControlFlow<()> {
        self.patches.iter().try_for_each(|patch| patch.visit(visitor))
    }

    fn population(&self) -> u128 {
        self.patches.iter().map(Patch::population).sum()
    }

    fn has_states(&self) -> bool {
        true
    }

    fn visit_states(&self, window: Rect, visitor: StateVisitor) -> ControlFlow<()> {
        self.patches.iter().try_for_each(|patch| patch.visit_states(window, visitor))
    }
}
