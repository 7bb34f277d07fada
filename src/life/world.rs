//! One generation of a pattern that can move on: the only face that the engines show.

use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::Arc;

use super::bitmap::{Bitmap, Window};
use super::board::{Board, check_board_size};
use super::cells::Cells;
use super::context::{Context, Resources};
use super::edges::Topology;
use super::field::{Field, Visitor};
use super::hashlife::Quadtree;
use super::kernel::Kernel;
use super::plane::Plane;
use super::rule::Rule;
use crate::error::Result;
use crate::geometry::Rect;
use crate::observer::{Observer, check_cancelled};

const WORDS_BETWEEN_POLLS: u64 = 1 << 20;

/// The live cells of a seed.
#[derive(Clone)]
pub enum Pattern {
    Cells(Arc<Cells>),
    Tree(Arc<Quadtree>),
}

impl Pattern {
    pub fn read<T>(&self, query: impl FnOnce(&dyn Field) -> T) -> T {
        match self {
            Self::Cells(cells) => query(&**cells),
            Self::Tree(tree) => tree.read(query),
        }
    }
}

#[derive(Clone)]
enum Space {
    Board(Rc<Board>),
    Plane(Plane),
}

/// Cloning is cheap: cells are copied only when one of the clones advances.
#[derive(Clone)]
pub struct World<'a> {
    space: Space,
    generation: u64,
    context: Rc<Context<'a>>,
}

impl<'a> World<'a> {
    /// Generation 0, on a finite `board` or else on the infinite plane.
    pub fn new(
        pattern: &Pattern,
        board: Option<(Rect, Topology)>,
        rule: Rule,
        resources: Resources,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let space = match (board, pattern) {
            (Some((area, topology)), _) => {
                check_board_size(area.width, area.height, resources.max_memory)?;
                Space::Board(Rc::new(pattern.read(|cells| Board::new(cells, area, topology))))
            }
            (None, Pattern::Cells(cells)) => Space::Plane(Plane::from_cells(cells.clone())),
            (None, Pattern::Tree(tree)) => Space::Plane(Plane::from_quadtree(tree)),
        };
        let context = Rc::new(Context { rule, kernel: Kernel::new(rule), resources, observer });
        Ok(Self { space, generation: 0, context })
    }

    /// Other cells, alone on an infinite plane, under the same rule and at the same generation.
    pub fn with_cells(&self, cells: Cells) -> Self {
        Self {
            space: Space::Plane(Plane::from_cells(Arc::new(cells))),
            generation: self.generation,
            context: self.context.clone(),
        }
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn rule(&self) -> Rule {
        self.context.rule
    }

    pub fn observer(&self) -> &'a dyn Observer {
        self.context.observer
    }

    pub fn is_finite(&self) -> bool {
        matches!(self.space, Space::Board(_))
    }

    fn read<T>(&self, query: impl FnOnce(&dyn Field) -> T) -> T {
        match &self.space {
            Space::Board(board) => query(&**board),
            Space::Plane(plane) => plane.read(query),
        }
    }

    /// Advances to `generation`, unless the world is already there or later.
    pub fn advance_to(&mut self, generation: u64) -> Result<()> {
        let context = &*self.context;
        let mut anchor = None;
        while self.generation < generation {
            let wanted = generation - self.generation;
            self.generation += match &mut self.space {
                Space::Plane(plane) => plane.advance_some(wanted, context)?,
                Space::Board(board) => advance_board(board, wanted, &mut anchor, context),
            };
            context.observer.reached(self.generation);
            check_cancelled(context.observer)?;
        }
        Ok(())
    }

    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_to(self.generation + generations)
    }

    pub fn after(&self, generations: u64) -> Result<Self> {
        let mut later = self.clone();
        later.advance(generations)?;
        Ok(later)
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
            Space::Plane(_) => self.paint(Window { cells: window, zoom: 1 }),
        }
    }
}

/// An earlier state of a board, how long ago it was, and how long it will be kept.
struct Anchor {
    board: Rc<Board>,
    age: u64,
    lifetime: u64,
}

/// Steps a board for a while. Every finite board ends in a cycle, whose laps are then skipped.
fn advance_board(
    board: &mut Rc<Board>,
    wanted: u64,
    anchor: &mut Option<Anchor>,
    context: &Context,
) -> u64 {
    // A multiple of the common periods.
    const LONGEST_STRIDE: u64 = 120;
    const FIRST_LIFETIME: u64 = 1 << 11;
    let steps = wanted.min(LONGEST_STRIDE).min(WORDS_BETWEEN_POLLS.div_ceil(board.word_count()));
    let stepping = Rc::make_mut(board);
    (0..steps).for_each(|_| stepping.step(&context.kernel, context.resources.threads));
    let left = wanted - steps;
    let lifetime = match anchor {
        None => FIRST_LIFETIME,
        Some(anchor) => {
            anchor.age += steps;
            if anchor.board == *board {
                return wanted - left % anchor.age;
            } else if anchor.age < anchor.lifetime {
                return steps;
            }
            anchor.lifetime * 2
        }
    };
    *anchor = (left > lifetime).then(|| Anchor { board: board.clone(), age: 0, lifetime });
    steps
}

impl Field for World<'_> {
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

    fn paint(&self, window: Window) -> Bitmap {
        self.read(|cells| cells.paint(window))
    }
}
