//! Alan Hensel's letters for the shapes that a cell's live neighbors can make, however they are turned.

use std::sync::LazyLock;

use super::truth::{CENTER, PATTERNS, Pattern};

/// One example of each shape of up to four neighbors. More neighbors take the letter of the dead ones.
const EXAMPLES: [(char, Pattern); 31] = [
    ('c', 0b100_000_000),
    ('e', 0b010_000_000),
    ('a', 0b110_000_000),
    ('c', 0b101_000_000),
    ('e', 0b010_100_000),
    ('i', 0b010_000_010),
    ('k', 0b010_000_001),
    ('n', 0b100_000_001),
    ('a', 0b110_100_000),
    ('c', 0b101_000_100),
    ('e', 0b010_101_000),
    ('i', 0b111_000_000),
    ('j', 0b011_100_000),
    ('k', 0b010_100_001),
    ('n', 0b101_100_000),
    ('q', 0b110_000_001),
    ('r', 0b110_000_010),
    ('y', 0b101_000_010),
    ('a', 0b111_100_000),
    ('c', 0b101_000_101),
    ('e', 0b010_101_010),
    ('i', 0b101_101_000),
    ('j', 0b010_101_100),
    ('k', 0b110_001_100),
    ('n', 0b111_000_100),
    ('q', 0b110_100_001),
    ('r', 0b110_101_000),
    ('t', 0b111_000_010),
    ('w', 0b011_100_100),
    ('y', 0b101_001_100),
    ('z', 0b110_000_011),
];

static LETTERS: LazyLock<[Option<char>; PATTERNS as usize]> = LazyLock::new(|| {
    let mut letters = [None; PATTERNS as usize];
    for (letter, mut pattern) in EXAMPLES {
        // Two mirrors in turn lead through all eight ways to lay a square down.
        for turn in 0..8 {
            pattern = moved(pattern, |x, y| if turn % 2 == 0 { (2 - x, y) } else { (y, x) });
            letters[usize::from(pattern)] = Some(letter);
            if pattern.count_ones() < 4 {
                letters[usize::from(pattern ^ (PATTERNS - 1) ^ CENTER)] = Some(letter);
            }
        }
    }
    letters
});

fn moved(pattern: Pattern, to: impl Fn(u16, u16) -> (u16, u16)) -> Pattern {
    let live = (0..9).filter(|cell| pattern >> cell & 1 == 1);
    live.map(|cell| to(cell % 3, cell / 3)).fold(0, |moved, (x, y)| moved | 1 << (3 * y + x))
}

/// `None` if no neighbor is alive, or all are.
pub fn letter_of(pattern: Pattern) -> Option<char> {
    LETTERS[usize::from(pattern & !CENTER)]
}

/// The letters that so many neighbors can have, in alphabetical order.
pub fn letters_for(count: u32) -> String {
    let shapes =
        EXAMPLES.iter().filter(|(_, pattern)| pattern.count_ones() == count.min(8 - count));
    shapes.map(|&(letter, _)| letter).collect()
}
