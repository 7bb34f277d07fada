//! Each engine on its own, against a set of points that is stepped one cell at a time.

use std::collections::{BTreeMap, BTreeSet};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::board::Board;
use super::compiled::Kernel;
use super::hashlife::{Halt, LeapLimit, SharedStore, Tree};
use super::patches::Patches;
use super::tiles::Tiles;
use super::{CellSet, Cells, Density, Edges, PixelGrid};
use crate::geometry::Rect;
use crate::rules::Rule;

type Points = BTreeSet<(i64, i64)>;

fn naive_step(points: &Points, rule: Rule, generation: u64) -> Points {
    let mut patterns = BTreeMap::new();
    for (x, y) in points {
        (0..9).for_each(|n| *patterns.entry((x + n % 3 - 1, y + n / 3 - 1)).or_insert(0) |= 1 << n);
    }
    let table = rule.tables()[rule.turn_of(generation)];
    patterns
        .into_iter()
        .filter(|&(_, pattern)| table.holds(pattern))
        .map(|(cell, _)| cell)
        .collect()
}

fn points_of(set: &(impl CellSet + ?Sized)) -> Points {
    Cells::of(set).points().collect()
}

fn random_rule(rng: &mut Xoshiro256PlusPlus) -> Rule {
    if rng.random() {
        let letters = (0..86).map(|_| char::from(b"ABCEIQghosw0+/"[rng.random_range(0..14)]));
        return format!("MAP{}", String::from_iter(letters)).parse().unwrap();
    }
    let mut counts = |from| {
        (from..=8).filter(|_| rng.random_bool(0.35)).map(|n: u32| n.to_string()).collect::<String>()
    };
    format!("B{}/S{}", counts(0), counts(0)).parse().unwrap()
}

/// A soup that straddles the corners of tiles and of tree nodes.
fn soup(rng: &mut Xoshiro256PlusPlus) -> Points {
    let (left, top) = (rng.random_range(-80..70), rng.random_range(-50..40));
    let (width, height, density) =
        (rng.random_range(1..40), rng.random_range(1..30), rng.random_range(0.1..0.9));
    (0..width * height)
        .map(|n| (left + n % width, top + n / width))
        .filter(|_| rng.random_bool(density))
        .collect()
}

fn leap(mut tree: Tree, mut now: u64, generations: u64, kernel: &Kernel) -> Tree {
    for power in (0..64).filter(|power| generations >> power & 1 == 1) {
        tree = tree
            .leap(now, power, kernel, LeapLimit { bytes: u64::MAX, work: u64::MAX }, &())
            .0
            .ok()
            .unwrap();
        now += 1 << power;
    }
    tree
}

#[test]
fn all_engines_agree_with_the_naive_model() {
    for case in 0..48 {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(case);
        let rule = if case % 3 == 0 { Rule::LIFE } else { random_rule(rng) };
        let mut kernel = Kernel::new(rule);
        if case % 2 == 0 {
            kernel.level = fearless_simd::Level::baseline();
        }
        let mut expected = soup(rng);
        let cells: Cells = expected.iter().copied().collect();
        let shared = SharedStore::new(false);
        let (mut tiles, mut tree) = (Tiles::new(&cells), shared.tree_of(&cells));
        let mut board =
            Board::new(&cells, Rect::new(-150, -120, 330, 260), Edges::Dead.topology().unwrap());
        let mut now = 0;
        for _ in 0..3 {
            let step = rng.random_range(1..=20);
            for generation in now..now + step {
                expected = naive_step(&expected, rule, generation);
                tiles.step(&kernel, generation);
                board.advance(&kernel, generation..generation + 1, 1);
            }
            tree = leap(tree, now, step, &kernel);
            now += step;
            shared.collect_garbage();
            let check = |engine: &str, set: &dyn CellSet| {
                assert_eq!(points_of(set), expected, "{engine}, case {case}, {rule}");
                assert_eq!(set.population(), expected.len() as u128, "{engine}, case {case}");
                assert_eq!(
                    set.bounds(),
                    expected.iter().map(|&(x, y)| Rect::new(x, y, 1, 1)).reduce(Rect::union)
                );
            };
            check("board", &board);
            check("tiles", &tiles);
            tree.read(|set| check("tree", set));
        }
    }
}

#[test]
fn sleeping_tiles_and_long_leaps_match_the_naive_model() {
    let kernel = Kernel::new(Rule::LIFE);
    for case in 0..4 {
        let mut expected = soup(&mut Xoshiro256PlusPlus::seed_from_u64(100 + case));
        let cells: Cells = expected.iter().copied().collect();
        let mut tiles = Tiles::new(&cells);
        for _ in 0..900 {
            expected = naive_step(&expected, Rule::LIFE, 0);
            tiles.step(&kernel, 0);
        }
        assert_eq!(points_of(&tiles), expected);
        assert_eq!(
            leap(SharedStore::new(false).tree_of(&cells), 0, 900, &kernel)
                .read(|tree| points_of(tree)),
            expected
        );
    }
}

#[test]
fn tiles_sleep_on_ash_and_are_freed_behind_a_glider() {
    let kernel = Kernel::new(Rule::LIFE);
    let mut blinker = Tiles::new(&[(63, 31), (64, 31), (65, 31)].into_iter().collect::<Cells>());
    assert_eq!((0..5).map(|_| blinker.step(&kernel, 0)).last(), Some(0));
    let mut glider =
        Tiles::new(&[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].into_iter().collect::<Cells>());
    (0..20_000).for_each(|_| _ = glider.step(&kernel, 0));
    assert_eq!(glider.bounds(), Some(Rect::new(5000, 5000, 3, 3)));
    assert!(glider.tile_count() < 16, "{} tiles", glider.tile_count());
}

#[test]
fn a_leap_that_was_given_up_can_be_taken_again() {
    let kernel = Kernel::new(Rule::LIFE);
    let r_pentomino: Cells = [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)].into_iter().collect();
    let tree = SharedStore::new(false).tree_of(&r_pentomino);
    let (outcome, _) = tree.leap(0, 11, &kernel, LeapLimit { bytes: u64::MAX, work: 5000 }, &());
    assert!(matches!(outcome, Err(Halt::OutOfWork)));
    assert_eq!(leap(tree, 0, 1 << 11, &kernel).read(|cells| cells.population()), 116);
}

#[test]
fn every_engine_paints_and_counts_the_same_cells() {
    for case in 0..600 {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(case);
        let mut points = soup(rng);
        points.extend((0..40).map(|_| (rng.random_range(-700..700), rng.random_range(-500..500))));
        // A lattice that leaves no square of 64 cells empty, which a tree can paint without
        // opening.
        points.extend((0..(case as i64 % 3) * 120).map(|n| {
            (
                n % 16 * 64 - 512 + rng.random_range(0..64),
                n / 16 * 64 - 448 + rng.random_range(0..64),
            )
        }));
        let cells: Cells = points.iter().copied().collect();
        let area = Rect::new(
            rng.random_range(-800..0),
            rng.random_range(-600..0),
            rng.random_range(1..1400),
            rng.random_range(1..1000),
        );
        let board =
            Board::new(&cells, Rect::new(-700, -500, 1400, 1100), Edges::Torus.topology().unwrap());
        let cells_per_pixel =
            [1.3, 2.0, 3.0, 7.0, 9.7, 16.0, 64.0, 65.0, 150.5, 900.0][case as usize % 10];
        let pixels = |cells: i64| (cells as f64 / cells_per_pixel).ceil() as usize;
        let size = (pixels(area.width), pixels(area.height));
        let look = |set: &dyn CellSet| {
            let mut density = Density::default();
            density.place(PixelGrid {
                cells: area,
                offset: (0.0, 0.0),
                cells_per_pixel,
                size,
                moves: false,
            });
            set.count_into(&mut density);
            let (mut counts, touched) = (vec![0.0; size.0 * size.1], density.pixels.touched());
            let sample = density.pixels.sample(&touched, 20).concat();
            density.pixels.drain(&touched, |x, y, piece| {
                let width = piece.len().min(size.0 - x);
                counts[y * size.0 + x..][..width].copy_from_slice(&piece[..width]);
            });
            (set.paint(area), counts, sample)
        };
        let seen = look(&board);
        assert!(look(&Tiles::new(&cells)) == seen, "tiles, case {case}");
        assert!(SharedStore::new(false).tree_of(&cells).read(look) == seen, "tree, case {case}");

        let mut bitmap = super::Bitmap::new(area.width as usize, area.height as usize);
        let mut counts = vec![0.0; size.0 * size.1];
        for (x, y) in cells.points().map(|(x, y)| (x - area.x, y - area.y)) {
            bitmap.set_rows(x, y, &[1]);
            let [column, row] = [x, y].map(|cells| (cells as f64 / cells_per_pixel).floor());
            if (0.0..size.0 as f64).contains(&column) && (0.0..size.1 as f64).contains(&row) {
                counts[row as usize * size.0 + column as usize] += 1.0;
            }
        }
        assert_eq!(seen.0, bitmap, "case {case}");
        if cells_per_pixel.fract() == 0.0 && cells_per_pixel <= 16.0 {
            assert!(seen.1 == counts, "case {case}");
        }
    }
}

#[test]
fn patches_sleep_and_are_freed_and_agree_with_a_tree_of_states() {
    let ship: Cells = [((0, 0), 2), ((0, 1), 2), ((1, 0), 1), ((1, 1), 1)].into_iter().collect();
    let kernel = Kernel::new("/2/3".parse().unwrap());
    let mut patches = Patches::new(&ship, &kernel);
    (0..3000).for_each(|generation| _ = patches.step(&kernel, generation));
    assert!(ship.shifted(3000, 0).equals(&patches) && patches.patch_count() < 12);

    for (case, rule) in
        (0..).zip(["345/2/4", "WireWorld", "Langtons-Ant", "23/3/9", "2-a/2ce3/3", "WireWorld"])
    {
        let (rng, mut kernel) =
            (&mut Xoshiro256PlusPlus::seed_from_u64(case), Kernel::new(rule.parse().unwrap()));
        if case % 2 == 1 {
            kernel.level = fearless_simd::Level::baseline();
        }
        let cells: Cells = soup(rng)
            .into_iter()
            .map(|cell| (cell, rng.random_range(1..kernel.rule.states()) as u8))
            .collect();
        let mut patches = Patches::new(&cells, &kernel);
        (0..150).for_each(|generation| _ = patches.step(&kernel, generation));
        let shared = SharedStore::new(true);
        let tree = leap(shared.tree_of(&cells), 0, 150, &kernel);
        shared.collect_garbage();
        assert!(tree.read(|tree| Cells::of(tree)).equals(&patches), "{rule}");
        for level in 0..8 {
            let window = Rect::new(-99, -70, 230, 150);
            assert!(
                tree.read(|tree| tree.paint_states(window, level))
                    == patches.paint_states(window, level),
                "{rule}"
            );
        }
    }
    let kernel = Kernel::new("WireWorld".parse().unwrap());
    let mut wire =
        Patches::new(&[((63, 63), 1), ((64, 64), 3)].into_iter().collect::<Cells>(), &kernel);
    assert_eq!((0..6).map(|generation| wire.step(&kernel, generation)).last(), Some(0));
}
