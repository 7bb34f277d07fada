//! One generation of a pattern that can move on. It hides which engine holds the cells.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::bitmap::Bitmap;
use super::bounded::Bounded;
use super::cell_set::{CellSet, StateVisitor, Visitor};
use super::cells::Cells;
use super::compiled::Kernel;
use super::density::Density;
use super::edges::{Join, Topology};
use super::hashlife::Quadtree;
use super::plane::Plane;
use super::settings::{Resources, Settings};
use super::states::StateMap;
use crate::error::Result;
use crate::geometry::Rect;
use crate::observer::{Observer, check_cancelled};
use crate::rules::Rule;

/// Too few for a world to grow much, or for HashLife to be tried.
const GENERATIONS_BETWEEN_CHECKS: u64 = 32;

/// The live cells of a seed.
#[derive(Clone)]
pub enum Pattern {
    Cells(Arc<Cells>),
    Tree(Arc<Quadtree>),
}

impl Pattern {
    pub fn read<T>(&self, query: impl FnOnce(&dyn CellSet) -> T) -> T {
        match self {
            Self::Cells(cells) => query(&**cells),
            Self::Tree(tree) => tree.read(query),
        }
    }
}

#[derive(Clone)]
enum Space {
    Bounded(Bounded),
    Plane(Plane),
}

/// Cloning is cheap: cells are copied only when one of the clones advances.
#[derive(Clone)]
pub struct World {
    space: Space,
    generation: u64,
    settings: Arc<Settings>,
}

impl World {
    /// Generation 0, on a `grid` that has edges or else on the infinite plane.
    pub fn new(
        pattern: &Pattern,
        grid: Option<(Rect, Topology)>,
        rule: Rule,
        resources: Resources,
    ) -> Result<Self> {
        let settings = Arc::new(Settings { kernel: Kernel::new(rule), resources });
        let space = match (grid, pattern) {
            (Some((area, topology)), _) => Space::Bounded(
                pattern.read(|cells| Bounded::new(cells, area, topology, &settings))?,
            ),
            (None, Pattern::Cells(cells)) => {
                Space::Plane(Plane::from_cells(cells.clone(), &settings))
            }
            (None, Pattern::Tree(tree)) => Space::Plane(Plane::from_quadtree(tree, &settings)?),
        };
        Ok(Self { space, generation: 0, settings })
    }

    /// Other cells, alone on an infinite plane, under the same rule and at the same generation.
    pub fn with_cells(&self, cells: Cells) -> Self {
        Self {
            space: Space::Plane(Plane::from_cells(Arc::new(cells), &self.settings)),
            generation: self.generation,
            settings: self.settings.clone(),
        }
    }

    /// The same cells, taken to be another generation.
    pub fn at_generation(self, generation: u64) -> Self {
        Self { generation, ..self }
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// What evolving it has cost so far, in steps of one block.
    pub fn work(&self) -> u64 {
        match &self.space {
            Space::Bounded(bounded) => bounded.work,
            Space::Plane(plane) => plane.work,
        }
    }

    /// About what its next generation will cost, in the same unit, if no part of it sleeps.
    pub fn step_work(&self) -> u64 {
        match &self.space {
            Space::Bounded(bounded) => bounded.step_work(&self.settings),
            Space::Plane(_) => self.block_count().saturating_mul(self.settings.kernel.block_work),
        }
    }

    /// Whether a block takes longer to step than one of Life does.
    pub fn is_costly(&self) -> bool {
        self.settings.kernel.block_work > 1
    }

    pub fn rule(&self) -> Rule {
        self.settings.kernel.rule
    }

    /// The cells of its board and how their edges are joined, unless it is the infinite plane.
    pub fn board(&self) -> Option<(Rect, Topology)> {
        match &self.space {
            Space::Bounded(bounded) => Some((bounded.area, bounded.topology)),
            Space::Plane(_) => None,
        }
    }

    pub fn has_edges(&self) -> bool {
        self.board().is_some()
    }

    pub fn is_finite(&self) -> bool {
        self.board().is_some_and(|(_, topology)| !topology.is_endless())
    }

    /// Whether cells that are moved by so much are as far from all edges as they were.
    pub fn is_alike_after_shift(&self, dx: i64, dy: i64) -> bool {
        match self.board() {
            None => true,
            Some((_, Topology::Joined { sides: Join::Never, .. })) => dy == 0,
            Some((_, Topology::Joined { ends: Join::Never, .. })) => dx == 0,
            Some(_) => (dx, dy) == (0, 0),
        }
    }

    fn read<T>(&self, query: impl FnOnce(&dyn CellSet) -> T) -> T {
        match &self.space {
            Space::Bounded(bounded) => query(bounded.cells()),
            Space::Plane(plane) => plane.read(query),
        }
    }

    /// Advances to `generation`, unless the world is already there or later.
    pub fn advance_to(&mut self, generation: u64, progress: &dyn Observer) -> Result<()> {
        let settings = &*self.settings;
        let mut earlier = None;
        while self.generation < generation {
            let wanted = generation - self.generation;
            self.generation += match &mut self.space {
                Space::Plane(plane) => {
                    plane.advance_some(self.generation, wanted, settings, progress)?
                }
                Space::Bounded(bounded) => {
                    bounded.advance_some(self.generation, wanted, &mut earlier, settings)?
                }
            };
            progress.reached(self.generation);
            check_cancelled(progress)?;
        }
        Ok(())
    }

    pub fn advance(&mut self, generations: u64, progress: &dyn Observer) -> Result<()> {
        self.advance_to(self.generation + generations, progress)
    }

    pub fn after(&self, generations: u64, progress: &dyn Observer) -> Result<Self> {
        let mut later = self.clone();
        later.advance(generations, progress)?;
        Ok(later)
    }

    /// Whether it gets so far for no more than that `work`.
    pub fn can_afford(&self, generations: u64, work: u64, progress: &dyn Observer) -> Result<bool> {
        let mut later = self.clone();
        while later.generation < self.generation + generations && later.work() - self.work() <= work
        {
            later.advance(GENERATIONS_BETWEEN_CHECKS, progress)?;
        }
        Ok(later.work() - self.work() <= work)
    }

    /// The world `history` generations before `generation`, or as early as it can be; then the world
    /// at `generation`.
    pub fn lead_up_to(
        &self,
        generation: u64,
        history: u64,
        progress: &dyn Observer,
    ) -> Result<(Self, Self)> {
        let mut lead_in = self.clone();
        lead_in.advance_to(generation.saturating_sub(history), progress)?;
        let at_generation = lead_in.after(generation - lead_in.generation, progress)?;
        Ok((lead_in, at_generation))
    }

    /// Whether two generations of one world are equal, if their engine can tell at a glance.
    pub fn equals_by_identity(&self, other: &Self) -> Option<bool> {
        match (&self.space, &other.space) {
            (Space::Bounded(one), Space::Bounded(other)) => one.equals_by_identity(other),
            (Space::Plane(one), Space::Plane(other)) => one.equals_by_identity(other),
            _ => None,
        }
    }

    /// Paints `window` with what lies across joined edges, which is what neighbor counts see.
    pub fn paint_across_edges(&self, window: Rect) -> Bitmap {
        match &self.space {
            Space::Bounded(bounded) => bounded.paint_across_edges(window),
            Space::Plane(_) => self.paint(window),
        }
    }
}

impl CellSet for World {
    fn visit(&self, visitor: Visitor) -> ControlFlow<()> {
        self.read(|cells| cells.visit(visitor))
    }

    fn block_count(&self) -> u64 {
        self.read(|cells| cells.block_count())
    }

    fn population(&self) -> u128 {
        self.read(|cells| cells.population())
    }

    fn bounds(&self) -> Option<Rect> {
        self.read(|cells| cells.bounds())
    }

    fn paint(&self, window: Rect) -> Bitmap {
        self.read(|cells| cells.paint(window))
    }

    fn has_states(&self) -> bool {
        self.read(|cells| cells.has_states())
    }

    fn visit_states(&self, window: Rect, visitor: StateVisitor) -> ControlFlow<()> {
        self.read(|cells| cells.visit_states(window, visitor))
    }

    fn paint_states(&self, window: Rect, level: u32) -> StateMap {
        self.read(|cells| cells.paint_states(window, level))
    }

    fn count_into(&self, density: &mut Density) {
        self.read(|cells| cells.count_into(density));
    }
}
