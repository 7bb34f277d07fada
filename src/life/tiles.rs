//! The tiled engine, for the infinite plane.
//!
//! A tile is one [`Block`] with links to its eight neighbors; absent ones link to tile 0, which is
//! always empty. Even and odd generations live in two arrays, so a step overwrites the generation
//! before last. A row whose surroundings are what they were two generations ago would write what
//! is already there, so it sleeps: still lifes and blinkers cost nothing. A row that does change
//! wakes those around it, in neighbors too if it touched their side, creating them if need be.

use std::ops::ControlFlow;

use fearless_simd::{prelude::*, u32x16};
use foldhash::HashMap;

use super::cell_set::{BLOCK_ROWS, Block, CellSet, Place, Visitor};
use super::compiled::{Kernel, with_kernel};
use super::kernel::{Logic, MOST_LANES, Sum, Words, around_rows, count_ones, load, row_sum, store};

/// Neighbors in reading order, so that `7 - n` is opposite to `n`.
const AROUND: [(i64, i64); 8] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
const NORTH: u8 = 0b0000_0111;
const SOUTH: u8 = 0b1110_0000;
const WEST: u8 = 0b0010_1001;
const EAST: u8 = 0b1001_0100;

/// One bit for each row of a tile.
type Rows = u32;
const LAST_ROW: Rows = 1 << (BLOCK_ROWS - 1);

/// So many tiles are checked for sleep at once.
const GROUP: usize = 64;
/// Empty tiles are freed after so many steps, in which a glider crosses one or two of them.
const SWEEP_INTERVAL: u64 = 256;

#[derive(Clone, Copy, Default)]
struct Links {
    tiles: [u32; 8],
    /// A bit for each neighbor that exists.
    present: u8,
}

#[derive(Clone)]
pub struct Tiles {
    now: Vec<Block>,
    before: Vec<Block>,
    links: Vec<Links>,
    places: Vec<Place>,
    index: HashMap<Place, u32>,
    free: Vec<u32>,
    /// For each tile, padded to whole groups: the rows that the next step has to compute.
    awake: Vec<Rows>,
    awake_next: Vec<Rows>,
    /// Tiles that changed next to neighbors that do not exist yet.
    growing: Vec<(u32, u8)>,
    steps: u64,
}

impl Tiles {
    /// With its share of the index, and of the room that vectors keep for growing.
    pub const BYTES_PER_TILE: u64 = 2 * size_of::<Block>() as u64 + 128;

    pub fn new(cells: &(impl CellSet + ?Sized)) -> Self {
        let mut tiles = Self {
            now: vec![Block::EMPTY],
            before: vec![Block::EMPTY],
            links: vec![Links::default()],
            places: vec![(0, 0)],
            index: HashMap::default(),
            free: Vec::new(),
            awake: vec![0; GROUP],
            awake_next: vec![0; GROUP],
            growing: Vec::new(),
            steps: 0,
        };
        cells.for_each_block(&mut |place, block| {
            let tile = tiles.create(place);
            tiles.now[tile as usize] = *block;
            let columns = block.columns();
            let (top, bottom) = (block.0[0] != 0, block.0[BLOCK_ROWS - 1] != 0);
            tiles
                .growing
                .push((tile, neighbors_touched(top, bottom, columns & 1 != 0, columns >> 63 != 0)));
        });
        tiles.grow();
        tiles
    }

    pub fn tile_count(&self) -> u64 {
        self.index.len() as u64
    }

    /// Leads on from `generation`, and returns the work that it took.
    pub fn step(&mut self, kernel: &Kernel, generation: u64) -> u64 {
        // The seed did not follow from the empty generation before it, so nothing may sleep yet.
        if self.steps == 1 {
            self.index.values().for_each(|&tile| self.awake[tile as usize] = Rows::MAX);
        }
        let computed = with_kernel!(kernel, generation, |simd, logic| self.step_awake(simd, logic));
        self.flip();
        std::mem::swap(&mut self.awake, &mut self.awake_next);
        self.grow();
        self.steps += 1;
        if self.steps.is_multiple_of(SWEEP_INTERVAL) {
            self.sweep();
        }
        computed * kernel.block_work
    }

    /// Advances one generation of a world in which every tile sleeps.
    pub fn flip(&mut self) {
        std::mem::swap(&mut self.now, &mut self.before);
    }

    #[inline(always)]
    fn step_awake<S: Simd>(&mut self, simd: S, logic: &mut impl Logic<S>) -> u64 {
        let (now, next, awake_next) =
            (&self.now[..], &mut self.before[..], &mut self.awake_next[..]);
        let mut computed = 0;
        self.awake[0] = 0;
        for (group, awake) in self.awake.as_chunks_mut::<GROUP>().0.iter_mut().enumerate() {
            let mut pending = 0;
            for (part, rows) in awake.as_chunks::<16>().0.iter().enumerate() {
                pending |= u32x16::from_slice(simd, rows).simd_ne(0).to_bitmask() << (16 * part);
            }
            computed += u64::from(pending.count_ones());
            while pending != 0 {
                let member = pending.trailing_zeros() as usize;
                pending &= pending - 1;
                let (tile, rows) = (group * GROUP + member, std::mem::take(&mut awake[member]));
                let links = &self.links[tile];
                let (changed, touched) =
                    step_tile(simd, logic, now, tile, &links.tiles, rows, &mut next[tile]);
                let near = changed | changed << 1 | changed >> 1;
                awake_next[tile] |= near;
                if touched == 0 {
                    continue;
                }
                let wake = [LAST_ROW, LAST_ROW, LAST_ROW, near, near, 1, 1, 1];
                for (side, (&neighbor, rows)) in links.tiles.iter().zip(wake).enumerate() {
                    awake_next[neighbor as usize] |= rows * u32::from(touched >> side & 1);
                }
                if touched & !links.present != 0 {
                    self.growing.push((tile as u32, touched));
                }
            }
        }
        computed
    }

    fn grow(&mut self) {
        while let Some((tile, touched)) = self.growing.pop() {
            let (x, y) = self.places[tile as usize];
            for (side, (dx, dy)) in AROUND.into_iter().enumerate() {
                if (touched & !self.links[tile as usize].present) >> side & 1 == 1 {
                    self.create((x + dx, y + dy));
                }
            }
        }
    }

    fn create(&mut self, place: Place) -> u32 {
        let tile = self.free.pop().unwrap_or_else(|| {
            self.now.push(Block::EMPTY);
            self.before.push(Block::EMPTY);
            self.links.push(Links::default());
            self.places.push(place);
            self.awake.resize(self.now.len().next_multiple_of(GROUP), 0);
            self.awake_next.resize(self.awake.len(), 0);
            self.now.len() as u32 - 1
        });
        self.places[tile as usize] = place;
        self.awake[tile as usize] = Rows::MAX;
        self.index.insert(place, tile);
        for (side, (dx, dy)) in AROUND.into_iter().enumerate() {
            if let Some(&neighbor) = self.index.get(&(place.0 + dx, place.1 + dy)) {
                self.links[tile as usize].set(side, neighbor);
                self.links[neighbor as usize].set(7 - side, tile);
            }
        }
        tile
    }

    /// Frees the tiles that are asleep and empty in both generations.
    fn sweep(&mut self) {
        self.index.retain(|_, &mut tile| {
            let at = tile as usize;
            if self.awake[at] != 0 || !self.now[at].is_empty() || !self.before[at].is_empty() {
                return true;
            }
            for (side, neighbor) in
                std::mem::take(&mut self.links[at]).tiles.into_iter().enumerate()
            {
                self.links[neighbor as usize].set(7 - side, 0);
            }
            self.free.push(tile);
            false
        });
    }
}

impl Links {
    fn set(&mut self, side: usize, tile: u32) {
        self.tiles[side] = tile;
        self.present = self.present & !(1 << side) | u8::from(tile != 0) << side;
    }
}

/// A corner counts as touched when both sides next to it are.
#[inline(always)]
fn neighbors_touched(north: bool, south: bool, west: bool, east: bool) -> u8 {
    let unless = |touched: bool, side: u8| side * u8::from(!touched);
    !(unless(north, NORTH) | unless(south, SOUTH) | unless(west, WEST) | unless(east, EAST))
}

/// Steps `rows` of one tile, and any between them, into `next`. Returns the rows that changed, and the
/// neighbors that can see a change.
#[inline(always)]
fn step_tile<S: Simd>(
    simd: S,
    logic: &mut impl Logic<S>,
    now: &[Block],
    tile: usize,
    around: &[u32; 8],
    rows: Rows,
    next: &mut Block,
) -> (Rows, u8) {
    /// The sums of the vector of rows at `row`, which wraps around.
    #[inline(always)]
    fn sum<S: Simd>(simd: S, [west, center, east]: [&Block; 3], row: usize) -> Sum<Words<S>> {
        let row = row % BLOCK_ROWS / Words::<S>::LEN * Words::<S>::LEN;
        row_sum(
            load(simd, &west.0[row..]),
            load(simd, &center.0[row..]),
            load(simd, &east.0[row..]),
        )
    }
    let lanes = Words::<S>::LEN;
    // With the widest vectors, skipping rows saves less than the branches cost.
    let rows = if lanes == MOST_LANES { Rows::MAX } else { rows };
    let neighbor = |side: usize| &now[around[side] as usize];
    let middle = [neighbor(3), &now[tile], neighbor(4)];
    let (row, end) = (
        rows.trailing_zeros() as usize / lanes * lanes,
        BLOCK_ROWS - rows.leading_zeros() as usize,
    );
    let over = if row == 0 { [neighbor(0), neighbor(1), neighbor(2)] } else { middle };
    let (mut above, mut here) = (sum(simd, over, row + BLOCK_ROWS - lanes), sum(simd, middle, row));
    let (mut changed, mut columns) = (0, Words::<S>::splat(simd, 0));
    logic.step(
        simd,
        row / lanes..end.div_ceil(lanes),
        next,
        #[inline(always)]
        |_, vector| {
            let row_below = (vector + 1) * lanes;
            let under = if row_below == BLOCK_ROWS {
                [neighbor(5), neighbor(6), neighbor(7)]
            } else {
                middle
            };
            let sums = [above, here, sum(simd, under, row_below)];
            [_, above, here] = sums;
            around_rows::<S>(sums)
        },
        #[inline(always)]
        |next, vector, cells| {
            let row = vector * lanes % BLOCK_ROWS;
            let change = cells ^ load(simd, &next.0[row..]);
            changed |= (change.simd_ne(0).to_bitmask() as Rows) << row;
            columns |= change;
            store::<S>(cells, &mut next.0[row..]);
        },
    );
    let (west, east) =
        ((columns & 1).simd_ne(0).any_true(), (columns & (1 << 63)).simd_ne(0).any_true());
    (changed, neighbors_touched(changed & 1 != 0, changed & LAST_ROW != 0, west, east))
}

impl CellSet for Tiles {
    fn visit(&self, visitor: Visitor) -> ControlFlow<()> {
        let mut occupied = self.places.iter().zip(&self.now).filter(|(_, block)| !block.is_empty());
        occupied.try_for_each(|(&place, block)| visitor(place, block))
    }

    fn population(&self) -> u128 {
        count_ones(self.now.iter().map(|block| &block.0[..])).into()
    }
}
