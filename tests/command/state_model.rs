//! Rules of many states and long ranges, done in the most obvious way, and random ones of each family.

use std::collections::BTreeMap;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use crate::model::{Cell, Model, all_cells};

/// The cells that are not in state 0.
pub type States = BTreeMap<Cell, u8>;
/// The state at an offset from a cell.
pub type Look<'l> = &'l dyn Fn(i64, i64) -> u8;

pub struct Automaton {
    pub name: String,
    /// The text of its rule file, if it needs one.
    pub file: Option<String>,
    pub states: u16,
    pub range: i64,
    pub next: Box<dyn Fn(Look) -> u8>,
}

impl Automaton {
    /// Generations 0 to `last`, on a board of this size.
    pub fn run(&self, seed: &States, edges: &'static str, board: Cell, last: usize) -> Vec<States> {
        let beyond = Model::board("", edges, board).beyond;
        let step = |cells: &States| {
            let mut grid = vec![0; (board.0 * board.1) as usize];
            cells.iter().for_each(|(&(x, y), &state)| grid[(y * board.0 + x) as usize] = state);
            let at = |(x, y): Cell| {
                let is_inside = (0..board.0).contains(&x) && (0..board.1).contains(&y);
                if is_inside { Some((x, y)) } else { beyond((x, y)) }
                    .map_or(0, |(x, y)| grid[(y * board.0 + x) as usize])
            };
            let next = |(x, y): Cell| ((x, y), (self.next)(&|dx, dy| at((x + dx, y + dy))));
            Some(all_cells(board).map(next).filter(|&(_, state)| state != 0).collect())
        };
        std::iter::successors(Some(seed.clone()), step).take(last + 1).collect()
    }

    pub fn soup(&self, rng: &mut impl Rng, size: Cell) -> States {
        let state = |cell| {
            (cell, *[0, 0, 1, 1, rng.random_range(0..self.states) as u8].choose(rng).unwrap())
        };
        all_cells(size).map(state).filter(|&(_, state)| state != 0).collect()
    }
}

fn faded(state: u8, lives: bool, states: u16) -> u8 {
    if state < 2 && lives {
        1
    } else if state == 0 || u16::from(state) + 1 == states {
        0
    } else {
        state + 1
    }
}

/// Clockwise from the north.
const RING: [Cell; 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

fn ring(places: &[usize]) -> Vec<Cell> {
    places.iter().map(|&place| RING[place]).collect()
}

pub fn generations(rng: &mut impl Rng) -> Automaton {
    let states = *[3, 3, 4, 8, 30, 256].choose(rng).unwrap();
    if rng.random_ratio(1, 4) {
        // Births on two neighbors unless they are adjacent, and survival on one corner.
        let next = move |look: Look| {
            let live: Vec<_> = RING.into_iter().filter(|&(x, y)| look(x, y) == 1).collect();
            let lives = match (look(0, 0), &live[..]) {
                (0, [one, other]) => (one.0 - other.0).abs() + (one.1 - other.1).abs() > 1,
                (1, [(x, y)]) => x * y != 0,
                _ => false,
            };
            faded(look(0, 0), lives, states)
        };
        return Automaton {
            name: format!("1c/2-a/{states}"),
            file: None,
            states,
            range: 1,
            next: Box::new(next),
        };
    }
    let kinds = [
        ("", RING.into()),
        ("", RING.into()),
        ("V", ring(&[0, 2, 4, 6])),
        ("H", ring(&[0, 2, 3, 4, 6, 7])),
    ];
    let (suffix, neighbors) = kinds.choose(rng).unwrap().clone();
    let [birth, survival] = [1, 0].map(|least| {
        (least..=neighbors.len())
            .filter(|_| rng.random_bool(0.45))
            .map(|count| count.to_string())
            .collect::<String>()
    });
    let name = format!("{survival}/{birth}/{states}{suffix}");
    let next = move |look: Look| {
        let count = neighbors.iter().filter(|&&(x, y)| look(x, y) == 1).count().to_string();
        faded(look(0, 0), if look(0, 0) == 0 { &birth } else { &survival }.contains(&count), states)
    };
    Automaton { name, file: None, states, range: 1, next: Box::new(next) }
}

/// Lists are a notation that bgolly 3.3 does not know.
pub fn larger_than_life(rng: &mut impl Rng, has_lists: bool) -> Automaton {
    let (range, states) = (rng.random_range(1..=4_i64), *[2, 2, 3, 9].choose(rng).unwrap());
    let (shape, counts_middle) =
        (*['M', 'N', 'C'].choose(rng).unwrap(), !has_lists && rng.random());
    let is_near = |&(x, y): &Cell| match shape {
        _ if (x, y) == (0, 0) => counts_middle,
        'N' => x.abs() + y.abs() <= range,
        'C' => ((x * x + y * y) as f64).sqrt() < range as f64 + 0.5,
        _ => true,
    };
    let neighbors: Vec<_> = all_cells((2 * range + 1, 2 * range + 1))
        .map(|(x, y)| (x - range, y - range))
        .filter(is_near)
        .collect();
    let size = neighbors.len();
    let [birth, survival] = [(); 2].map(|()| {
        let span = |_| {
            let least = rng.random_range(1..=size / 2);
            (least, rng.random_range(least..=least + size / 3))
        };
        (0..if has_lists { 3 } else { 1 }).map(span).collect::<Vec<_>>()
    });
    let spell = |spans: &[(usize, usize)], dash: &str| {
        spans
            .iter()
            .map(|(least, most)| format!("{least}{dash}{most}"))
            .collect::<Vec<_>>()
            .join(",")
    };
    let name = match (has_lists, shape, counts_middle, states) {
        (true, ..) => format!(
            "R{range},C{states},S{},B{},N{shape}",
            spell(&survival, "-"),
            spell(&birth, "-")
        ),
        (_, 'M', true, 2) => format!("{range},{},{}", spell(&birth, ","), spell(&survival, ",")),
        _ => format!(
            "R{range},C{states},M{},S{},B{},N{shape}",
            u8::from(counts_middle),
            spell(&survival, ".."),
            spell(&birth, "..")
        ),
    };
    let next = move |look: Look| {
        let count = neighbors.iter().filter(|&&(x, y)| look(x, y) == 1).count();
        let spans = if look(0, 0) == 0 { &birth } else { &survival };
        faded(
            look(0, 0),
            spans.iter().any(|&(least, most)| (least..=most).contains(&count)),
            states,
        )
    };
    Automaton { name, file: None, states, range, next: Box::new(next) }
}

/// Whether each of `cells` is in one of the `sets`, no two in the same.
fn can_pair(cells: &[u8], sets: &[&Vec<u8>]) -> bool {
    let Some((cell, others)) = cells.split_first() else { return true };
    let is_first_of_its_kind =
        |&at: &usize| sets[at].contains(cell) && !sets[..at].contains(&sets[at]);
    (0..sets.len())
        .filter(is_first_of_its_kind)
        .any(|at| can_pair(others, &[&sets[..at], &sets[at + 1..]].concat()))
}

/// Some transitions have the variable `bound`, and give a cell its state.
pub fn table(rng: &mut impl Rng) -> Automaton {
    let states: u8 = rng.random_range(2..=5);
    let kinds = [
        (
            "vonNeumann",
            ring(&[0, 2, 4, 6]),
            &[("rotate4", 1, false), ("rotate4reflect", 1, true), ("reflect_horizontal", 4, true)]
                [..],
        ),
        (
            "Moore",
            RING.into(),
            &[
                ("rotate4", 2, false),
                ("rotate8", 1, false),
                ("rotate4reflect", 2, true),
                ("rotate8reflect", 1, true),
                ("reflect_horizontal", 8, true),
            ],
        ),
        (
            "hexagonal",
            ring(&[0, 2, 3, 4, 6, 7]),
            &[
                ("rotate2", 3, false),
                ("rotate3", 2, false),
                ("rotate6", 1, false),
                ("rotate6reflect", 1, true),
            ],
        ),
        ("oneDimensional", ring(&[6, 2]), &[("reflect", 1, false)]),
    ];
    let (neighborhood, neighbors, symmetries) = kinds.choose(rng).unwrap().clone();
    let size = neighbors.len();
    let &(symmetry, turn, mirrors) =
        [symmetries, &[("none", size, false), ("permute", size, false)]]
            .concat()
            .choose(rng)
            .unwrap();
    let mut file = format!(
        "@RULE Random\n@TABLE\nn_states:{states}\nneighborhood:{neighborhood}\nsymmetries:{symmetry}\n"
    );
    let list = |set: &[u8]| set.iter().map(u8::to_string).collect::<Vec<_>>().join(",");
    let bound: Vec<u8> = (1..states).rev().collect();
    file += &format!("var bound={{{}}}\n", list(&bound));

    // With nothing alive around it, a dead cell has to stay dead.
    let mut transitions = vec![(vec![vec![0]; size + 1], 0)];
    file += &format!("{}\n", list(&vec![0; size + 2]));
    for line in 0..12 {
        let mut set = || {
            let (sure, share) = (
                rng.random_range(0..states),
                if rng.random_ratio(2, size as u32 + 1) { 0.0 } else { 0.9 },
            );
            (0..states).filter(|&state| state == sure || rng.random_bool(share)).collect::<Vec<_>>()
        };
        let (sets, next): (Vec<_>, _) =
            ((0..=size).map(|_| set()).collect(), rng.random_range(0..states));
        let mut words: Vec<_> =
            (0..=size).map(|place| format!("v{line}_{place}")).chain([next.to_string()]).collect();
        words
            .iter()
            .zip(&sets)
            .for_each(|(word, set)| file += &format!("var {word}={{{}}}\n", list(set)));
        if rng.random_ratio(1, 3) {
            let places = [rng.random_range(0..=size), rng.random_range(0..=size)];
            places.into_iter().chain([size + 1]).for_each(|place| words[place] = "bound".into());
            for &state in &bound {
                let mut sets = sets.clone();
                places.into_iter().for_each(|place| sets[place] = vec![state]);
                transitions.push((sets, state));
            }
        } else {
            transitions.push((sets, next));
        }
        file += &format!("{} # line {line}\n", words.join(","));
    }
    let next = move |look: Look| {
        let around: Vec<_> = neighbors.iter().map(|&(x, y)| look(x, y)).collect();
        let matches = |(sets, _): &&(Vec<Vec<u8>>, u8)| {
            let fits = |start: usize, way: usize| {
                (0..size).all(|at| sets[1 + at].contains(&around[(start + at * way) % size]))
            };
            sets[0].contains(&look(0, 0))
                && match symmetry {
                    "permute" => can_pair(&around, &sets[1..].iter().collect::<Vec<_>>()),
                    _ => (0..size)
                        .step_by(turn)
                        .any(|start| fits(start, 1) || mirrors && fits(start, size - 1)),
                }
        };
        transitions.iter().find(matches).map_or(look(0, 0), |&(_, next)| next)
    };
    Automaton {
        name: "Random".into(),
        file: Some(file),
        states: states.into(),
        range: 1,
        next: Box::new(next),
    }
}

/// A random tree of three states, with three nodes of each depth below the root.
pub fn tree(rng: &mut impl Rng) -> Automaton {
    let order = [(-1, -1), (1, -1), (-1, 1), (1, 1), (0, -1), (-1, 0), (1, 0), (0, 1), (0, 0)];
    let order = order[if rng.random() { 0 } else { 4 }..].to_vec();
    let mut nodes = Vec::new();
    for number in 0..3 * order.len() - 2 {
        let first_below = (number / 3).saturating_sub(1) * 3;
        // The first child of each first node keeps empty space empty.
        nodes.push([0, 1, 2].map(|state| {
            first_below + if number % 3 + state == 0 { 0 } else { rng.random_range(0..3) }
        }));
    }
    let mut file = format!(
        "@RULE Random\n@TREE\nnum_states=3\nnum_neighbors={}\nnum_nodes={}\n",
        order.len() - 1,
        nodes.len()
    );
    for (number, [a, b, c]) in nodes.iter().enumerate() {
        file += &format!("{} {a} {b} {c}\n", number / 3 + 1);
    }
    let next = move |look: Look| {
        order.iter().fold(nodes.len() - 1, |node, &(x, y)| nodes[node][usize::from(look(x, y))])
            as u8
    };
    Automaton { name: "Random".into(), file: Some(file), states: 3, range: 1, next: Box::new(next) }
}

/// `prefix` is the letter before the 25th state: `p` in RLE, and `a` in MCell.
pub fn runs(cells: &States, (width, height): Cell, prefix: u8) -> String {
    let symbol = |cell: Cell| match cells.get(&cell).map(|state| state - 1) {
        None => ".".into(),
        Some(letter @ ..24) => char::from(b'A' + letter).to_string(),
        Some(letter) => {
            String::from_iter([prefix + letter / 24 - 1, b'A' + letter % 24].map(char::from))
        }
    };
    (0..height)
        .map(|y| (0..width).map(|x| symbol((x, y))).collect::<String>())
        .collect::<Vec<_>>()
        .join("$")
}

pub fn rle(cells: &States, size: Cell, rule: &str) -> String {
    format!(
        "x = {}, y = {}, rule = {rule}\n{}!\n",
        size.0,
        size.1,
        runs(cells, size, b'p').replace('$', "$\n")
    )
}

/// The cells of an RLE file, from its `Pos=` on if it has one.
pub fn read_rle(file: &[u8]) -> States {
    let text = std::str::from_utf8(file).unwrap();
    let position = text
        .split_once("Pos=")
        .map(|(_, rest)| rest.split_whitespace().next().unwrap().split_once(',').unwrap());
    let (left, mut y): Cell =
        position.map_or((0, 0), |(x, y)| (x.parse().unwrap(), y.parse().unwrap()));
    let (mut cells, mut x, mut count, mut prefix) = (States::new(), left, 0, 0);
    let body = text.lines().skip_while(|line| line.starts_with(['#', 'x'])).flat_map(str::bytes);
    for symbol in body.take_while(|&symbol| symbol != b'!') {
        let length = count.max(1);
        match symbol {
            b'0'..=b'9' => count = 10 * count + i64::from(symbol - b'0'),
            b'p'..=b'y' => prefix = 24 * (symbol - b'o'),
            b'$' => (x, y, count) = (left, y + length, 0),
            b'.' | b'b' => (x, count) = (x + length, 0),
            _ => {
                let state = if symbol == b'o' { 1 } else { prefix + (symbol - b'@') };
                cells.extend((x..x + length).map(|x| ((x, y), state)));
                (x, count, prefix) = (x + length, 0, 0);
            }
        }
    }
    cells
}

pub fn moved(cells: &States, (dx, dy): Cell) -> States {
    cells.iter().map(|(&(x, y), &state)| ((x + dx, y + dy), state)).collect()
}

/// With the corner of their box at the origin.
pub fn at_origin(cells: &States) -> States {
    let least = |of: fn(&Cell) -> i64| cells.keys().map(of).min().unwrap_or(0);
    moved(cells, (-least(|cell| cell.0), -least(|cell| cell.1)))
}
