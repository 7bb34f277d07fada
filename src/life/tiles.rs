//! The tiled engine, for the infinite plane.
//!
//! A tile is one [`Block`] with links to its eight neighbors; absent ones link to tile 0, which is
//! always empty. Even and odd generations live in two arrays, so a step overwrites the generation
//! before last. A tile whose surroundings are what they were two generations ago would write what
//! is already there, so it sleeps: still lifes and blinkers cost nothing. A tile that does change
//! wakes itself and the neighbors whose side it touched, creating them if need be.

use std::ops::ControlFlow;

use fearless_simd::{prelude::*, u8x64, u64x8};
use foldhash::HashMap;

use super::field::{BLOCK_ROWS, Block, Field, Place, Visitor};
use super::kernel::{Kernel, LANES, Logic, Sum, count_ones, row_sum, with_kernel};

/// Neighbors in reading order, so that `7 - n` is opposite to `n`.
const AROUND: [(i64, i64); 8] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
const NORTH: u8 = 0b0000_0111;
const SOUTH: u8 = 0b1110_0000;
const WEST: u8 = 0b0010_1001;
const EAST: u8 = 0b1001_0100;

const VECTORS: usize = BLOCK_ROWS / LANES;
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
    /// One byte a tile, padded to whole vectors: whether the next step has to compute it.
    awake: Vec<u8>,
    awake_next: Vec<u8>,
    /// Tiles that changed next to neighbors that do not exist yet.
    growing: Vec<(u32, u8)>,
    steps: u64,
}

impl Tiles {
    /// With its share of the index, and of the room that vectors keep for growing.
    pub const BYTES_PER_TILE: u64 = 2 * size_of::<Block>() as u64 + 128;

    pub fn new(cells: &(impl Field + ?Sized)) -> Self {
        let mut tiles = Self {
            now: vec![Block::EMPTY],
            before: vec![Block::EMPTY],
            links: vec![Links::default()],
            places: vec![(0, 0)],
            index: HashMap::default(),
            free: Vec::new(),
            awake: vec![0; 64],
            awake_next: vec![0; 64],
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

    /// Advances one generation, and returns how many tiles it had to compute.
    pub fn step(&mut self, kernel: &Kernel) -> u64 {
        // The seed did not follow from the empty generation before it, so nothing may sleep yet.
        if self.steps == 1 {
            self.index.values().for_each(|&tile| self.awake[tile as usize] = 1);
        }
        let computed = with_kernel!(kernel, |simd, logic| self.step_awake(simd, logic));
        self.flip();
        std::mem::swap(&mut self.awake, &mut self.awake_next);
        self.grow();
        self.steps += 1;
        if self.steps.is_multiple_of(SWEEP_INTERVAL) {
            self.sweep();
        }
        computed
    }

    /// Advances one generation of a world in which every tile sleeps.
    pub fn flip(&mut self) {
        std::mem::swap(&mut self.now, &mut self.before);
    }

    #[inline(always)]
    fn step_awake<S: Simd>(&mut self, simd: S, logic: impl Logic) -> u64 {
        let (now, next, awake_next) =
            (&self.now[..], &mut self.before[..], &mut self.awake_next[..]);
        let mut computed = 0;
        self.awake[0] = 0;
        for (group, awake) in self.awake.chunks_exact_mut(64).enumerate() {
            let mut pending = u8x64::from_slice(simd, awake).simd_ne(0).to_bitmask();
            awake.fill(0);
            computed += u64::from(pending.count_ones());
            while pending != 0 {
                let tile = group * 64 + pending.trailing_zeros() as usize;
                pending &= pending - 1;
                let links = &self.links[tile];
                let (changed, touched) =
                    step_tile(simd, logic, now, tile, &links.tiles, &mut next[tile]);
                // Waking tile 0 in place of the others saves branches that cannot be predicted.
                awake_next[tile * usize::from(changed)] = 1;
                for (side, &neighbor) in links.tiles.iter().enumerate() {
                    awake_next[neighbor as usize * usize::from(touched >> side & 1)] = 1;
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
            self.awake.resize(self.now.len().next_multiple_of(64), 0);
            self.awake_next.resize(self.awake.len(), 0);
            self.now.len() as u32 - 1
        });
        self.places[tile as usize] = place;
        self.awake[tile as usize] = 1;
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

/// Steps one tile into `next`, and says whether that changed and which neighbors can see the
/// change.
#[inline(always)]
fn step_tile<S: Simd>(
    simd: S,
    logic: impl Logic,
    now: &[Block],
    tile: usize,
    around: &[u32; 8],
    next: &mut Block,
) -> (bool, u8) {
    #[inline(always)]
    fn load<S: Simd>(simd: S, block: &Block, vector: usize) -> u64x8<S> {
        u64x8::from_slice(simd, &block.0[vector * LANES..][..LANES])
    }
    #[inline(always)]
    fn sum<S: Simd>(simd: S, [west, center, east]: [&Block; 3], vector: usize) -> Sum<u64x8<S>> {
        row_sum(load(simd, west, vector), load(simd, center, vector), load(simd, east, vector))
    }
    let neighbor = |side: usize| &now[around[side] as usize];
    let middle = [neighbor(3), &now[tile], neighbor(4)];
    let mut above = sum(simd, [neighbor(0), neighbor(1), neighbor(2)], VECTORS - 1);
    let mut here = sum(simd, middle, 0);
    let mut changes = [u64x8::splat(simd, 0); VECTORS];
    let mut all = changes[0];
    for (vector, change) in changes.iter_mut().enumerate() {
        let below = if vector + 1 < VECTORS {
            sum(simd, middle, vector + 1)
        } else {
            sum(simd, [neighbor(5), neighbor(6), neighbor(7)], 0)
        };
        let cells = logic.next_rows(simd, [above, here, below], load(simd, middle[1], vector));
        *change = cells ^ load(simd, next, vector);
        all |= *change;
        cells.store_slice(&mut next.0[vector * LANES..][..LANES]);
        (above, here) = (here, below);
    }
    let north = changes[0].simd_ne(0).to_bitmask() & 1 != 0;
    let south = changes[VECTORS - 1].simd_ne(0).to_bitmask() >> (LANES - 1) != 0;
    let (west, east) = ((all & 1).simd_ne(0).any_true(), (all & (1 << 63)).simd_ne(0).any_true());
    (all.simd_ne(0).any_true(), neighbors_touched(north, south, west, east))
}

impl Field for Tiles {
    fn visit(&self, visitor: Visitor) -> ControlFlow<()> {
        let mut occupied = self.places.iter().zip(&self.now).filter(|(_, block)| !block.is_empty());
        occupied.try_for_each(|(&place, block)| visitor(place, block))
    }

    fn population(&self) -> u128 {
        count_ones(self.now.iter().map(|block| &block.0[..])).into()
    }
}
