//! One generation of a pattern that can move on. It hides which engine holds the cells.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::bitmap::Bitmap;
use super::board::{Board, check_board_size};
use super::cell_set::{CellSet, Visitor};
use super::cells::Cells;
use super::density::Density;
use super::edges::Topology;
use super::hashlife::Quadtree;
use super::kernel::Kernel;
use super::plane::Plane;
use super::settings::{Resources, Settings};
use crate::error::Result;
use crate::geometry::Rect;
use crate::observer::{Observer, check_cancelled};
use crate::rules::Rule;

/// About a millisecond of stepping, after which progress is reported.
const WORDS_BETWEEN_POLLS: u64 = 1 << 20;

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
    Board(Arc<Board>),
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
    /// Generation 0, on a finite `board` or else on the infinite plane.
    pub fn new(
        pattern: &Pattern,
        board: Option<(Rect, Topology)>,
        rule: Rule,
        resources: Resources,
    ) -> Result<Self> {
        let space = match (board, pattern) {
            (Some((area, topology)), _) => {
                check_board_size(area.width, area.height, resources.max_memory)?;
                Space::Board(Arc::new(pattern.read(|cells| Board::new(cells, area, topology))))
            }
            (None, Pattern::Cells(cells)) => Space::Plane(Plane::from_cells(cells.clone())),
            (None, Pattern::Tree(tree)) => Space::Plane(Plane::from_quadtree(tree)),
        };
        let settings = Arc::new(Settings { kernel: Kernel::new(rule), resources });
        Ok(Self { space, generation: 0, settings })
    }

    /// Other cells, alone on an infinite plane, under the same rule and at the same generation.
    pub fn with_cells(&self, cells: Cells) -> Self {
        Self {
            space: Space::Plane(Plane::from_cells(Arc::new(cells))),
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
            Space::Board(board) => board.block_count().saturating_mul(self.generation),
            Space::Plane(plane) => plane.work,
        }
    }

    pub fn rule(&self) -> Rule {
        self.settings.kernel.rule
    }

    pub fn is_finite(&self) -> bool {
        matches!(self.space, Space::Board(_))
    }

    fn read<T>(&self, query: impl FnOnce(&dyn CellSet) -> T) -> T {
        match &self.space {
            Space::Board(board) => query(&**board),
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
                Space::Board(board) => {
                    advance_board(board, self.generation, wanted, &mut earlier, settings)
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
            (Space::Board(one), Space::Board(other)) => Some(one == other),
            (Space::Plane(one), Space::Plane(other)) => one.equals_by_identity(other),
            _ => None,
        }
    }

    /// Paints `window` with what lies across joined edges, which is what neighbor counts see.
    pub fn paint_across_edges(&self, window: Rect) -> Bitmap {
        match &self.space {
            Space::Board(board) => board.paint_with_border(window),
            Space::Plane(_) => self.paint(window),
        }
    }
}

/// A board is compared with an earlier one at this stride, which is a multiple of the common periods.
const LONGEST_STRIDE: u64 = 120;
/// An advance of fewer generations than this is over before a cycle would pay for the copy.
const FIRST_LIFETIME: u64 = 1 << 11;

/// An earlier state of a board, how long ago it was, and how long it will be kept.
struct EarlierBoard {
    board: Arc<Board>,
    age: u64,
    lifetime: u64,
}

/// Steps a board for a while. Every finite board ends in a cycle, whose laps are then skipped.
fn advance_board(
    board: &mut Arc<Board>,
    generation: u64,
    wanted: u64,
    earlier: &mut Option<EarlierBoard>,
    settings: &Settings,
) -> u64 {
    let steps = wanted.min(LONGEST_STRIDE).min(WORDS_BETWEEN_POLLS.div_ceil(board.word_count()));
    let stepping = Arc::make_mut(board);
    (generation..generation + steps)
        .for_each(|now| stepping.step(&settings.kernel, now, settings.resources.threads));
    let left = wanted - steps;
    let lifetime = match earlier {
        None => FIRST_LIFETIME,
        Some(earlier) => {
            earlier.age += steps;
            if earlier.board == *board && settings.kernel.rule.can_repeat_after(earlier.age) {
                return wanted - left % earlier.age;
            } else if earlier.age < earlier.lifetime {
                return steps;
            }
            earlier.lifetime * 2
        }
    };
    *earlier = (left > lifetime).then(|| EarlierBoard { board: board.clone(), age: 0, lifetime });
    steps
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

    fn count_into(&self, density: &mut Density) {
        self.read(|cells| cells.count_into(density));
    }
}
