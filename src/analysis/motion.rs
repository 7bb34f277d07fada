//! Periods and speeds, found by evolving cells and comparing them.

use std::cell::OnceCell;

use crate::error::Result;
use crate::geometry::Rect;
use crate::life::{CellSet, Cells, World};
use crate::observer::Observer;

/// A moved copy is compared block by block, which a huge tree must be spared.
const MAX_SHIP_POPULATION: u128 = 1 << 24;

/// A displacement in so many generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Motion {
    pub period: u64,
    pub dx: i64,
    pub dy: i64,
}

impl Motion {
    pub const STILL: Self = Self::in_place(1);

    pub const fn in_place(period: u64) -> Self {
        Self { period, dx: 0, dy: 0 }
    }

    pub fn moves(self) -> bool {
        (self.dx, self.dy) != (0, 0)
    }

    /// Cells a generation.
    pub fn velocity(self) -> (f64, f64) {
        (self.dx as f64 / self.period as f64, self.dy as f64 / self.period as f64)
    }

    /// The way covered in `generations`, rounded down to whole units of 1/`units_per_cell`.
    pub fn travel(self, generations: u64, units_per_cell: u64) -> (i128, i128) {
        let along = |cells: i64| {
            (i128::from(cells) * i128::from(generations) * i128::from(units_per_cell))
                .div_euclid(self.period.into())
        };
        (along(self.dx), along(self.dy))
    }

    /// `rect`, carried along for `generations`.
    pub fn carry(self, rect: Rect, generations: u64) -> Rect {
        let (dx, dy) = self.travel(generations, 1);
        rect.shifted(dx as i64, dy as i64)
    }
}

/// A generation that later ones are compared with.
pub struct Reference {
    pub world: World,
    population: u128,
    bounds: OnceCell<Rect>,
    cells: OnceCell<Cells>,
}

impl Reference {
    pub fn new(world: &World) -> Self {
        Self {
            world: world.clone(),
            population: world.population(),
            bounds: OnceCell::new(),
            cells: OnceCell::new(),
        }
    }

    /// Whether `later` has the reference's cells in the same place.
    pub fn is_back(&self, later: &World) -> bool {
        self.may_repeat_as(later)
            && later.equals_by_identity(&self.world).unwrap_or_else(|| {
                later.population() == self.population && self.is_moved(later, 0, 0)
            })
    }

    fn may_repeat_as(&self, later: &World) -> bool {
        self.population == 0
            || later.rule().can_repeat_after(later.generation() - self.world.generation())
    }

    fn is_moved(&self, later: &World, dx: i64, dy: i64) -> bool {
        self.cells.get_or_init(|| Cells::of(&self.world)).accounts_for(later, dx, dy)
    }

    /// How the reference has moved, if `later` is a copy of it. On a finite board nothing counts as
    /// moving.
    pub fn motion_to(&self, later: &World) -> Option<Motion> {
        let period = later.generation() - self.world.generation();
        if later.is_finite() || later.equals_by_identity(&self.world) == Some(true) {
            return self.is_back(later).then_some(Motion::in_place(period));
        }
        if later.population() != self.population || !self.may_repeat_as(later) {
            return None;
        }
        let before = *self.bounds.get_or_init(|| self.world.bounds().unwrap_or_default());
        let now = later.bounds().unwrap_or_default();
        let motion = Motion { period, dx: now.x - before.x, dy: now.y - before.y };
        let is_copy = || match motion.moves() {
            true => {
                self.population <= MAX_SHIP_POPULATION && self.is_moved(later, motion.dx, motion.dy)
            }
            false => self.is_back(later),
        };
        (now.size() == before.size()
            && later.is_alike_after_shift(motion.dx, motion.dy)
            && is_copy())
        .then_some(motion)
    }
}

/// Whether `world` has the same cells after so many generations.
pub fn is_back_after(world: &World, generations: u64, progress: &dyn Observer) -> Result<bool> {
    Ok(Reference::new(world).is_back(&world.after(generations, progress)?))
}

/// How `world` repeats, if it does at one of the first `tries` multiples of `stride`.
pub fn first_repeat(
    world: &World,
    stride: u64,
    tries: u64,
    progress: &dyn Observer,
) -> Result<Option<Motion>> {
    let (reference, mut later) = (Reference::new(world), world.clone());
    for _ in 0..tries {
        later.advance(stride, progress)?;
        if let Some(motion) = reference.motion_to(&later) {
            return Ok(Some(motion));
        }
    }
    Ok(None)
}

/// The first generation from `world` on at which `holds` is true. It must be true from then on, and
/// by `latest`.
pub fn onset(
    world: &World,
    mut latest: u64,
    progress: &dyn Observer,
    mut holds: impl FnMut(&World) -> Result<bool>,
) -> Result<u64> {
    let mut before = world.clone();
    if holds(&before)? {
        return Ok(before.generation());
    }
    while latest - before.generation() > 1 {
        let middle = before.after((latest - before.generation()) / 2, progress)?;
        if holds(&middle)? {
            latest = middle.generation();
        } else {
            before = middle;
        }
    }
    Ok(latest)
}

/// The generation from which `world` repeats with `motion`, given that it does by `latest`.
pub fn repeats_since(
    world: &World,
    latest: u64,
    motion: Motion,
    progress: &dyn Observer,
) -> Result<u64> {
    onset(world, latest, progress, |world| {
        Ok(Reference::new(world).motion_to(&world.after(motion.period, progress)?) == Some(motion))
    })
}

/// A part that repeats with some motion, as it would have been at an earlier `generation`.
pub fn rewound((part, motion): &(World, Motion), generation: u64) -> Result<World> {
    let ago = part.generation() - generation;
    let laps = ago.div_ceil(motion.period);
    let phase = Cells::of(&part.after(laps * motion.period - ago, &())?);
    Ok(part
        .with_cells(phase.shifted(-motion.dx * laps as i64, -motion.dy * laps as i64))
        .at_generation(generation))
}
