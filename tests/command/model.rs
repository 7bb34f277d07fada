//! Life and its picture, done in the most obvious way: one cell and one pixel at a time.

use std::collections::BTreeSet;

use rand::{Rng, RngExt};

use crate::decode::Picture;

pub type Cell = (i64, i64);
pub type Cells = BTreeSet<Cell>;
pub type Color = [u8; 4];

pub const BLACK: Color = [0, 0, 0, 255];
pub const WHITE: Color = [255; 4];
pub const GRAY: Color = [0x99, 0x99, 0x99, 255];

pub const FINITE_EDGES: [&str; 5] = ["dead", "torus", "mobius", "cylinder", "klein"];

pub struct Model {
    /// In B/S form.
    pub rule: String,
    /// Width and height; `None` on the infinite plane.
    pub board: Option<Cell>,
    /// The cell that is seen at a position outside the board.
    pub beyond: Box<dyn Fn(Cell) -> Option<Cell>>,
}

impl Model {
    pub fn plane(rule: &str) -> Self {
        Self { rule: rule.into(), board: None, beyond: Box::new(Some) }
    }

    pub fn board(rule: &str, edges: &'static str, (width, height): Cell) -> Self {
        let beyond = move |(x, y): Cell| {
            let (beside, above_or_below) = (!(0..width).contains(&x), !(0..height).contains(&y));
            let is_dead =
                edges == "dead" || above_or_below && matches!(edges, "mobius" | "cylinder");
            let y = if beside && matches!(edges, "mobius" | "klein") { height - 1 - y } else { y };
            (!is_dead).then_some((x.rem_euclid(width), y.rem_euclid(height)))
        };
        Self { rule: rule.into(), board: Some((width, height)), beyond: Box::new(beyond) }
    }

    pub fn neighbors(&self, cells: &Cells, cell: Cell) -> u32 {
        let is_inside = |(x, y): Cell| {
            self.board
                .is_none_or(|(width, height)| (0..width).contains(&x) && (0..height).contains(&y))
        };
        let seen = around(cell)
            .filter_map(|cell| if is_inside(cell) { Some(cell) } else { (self.beyond)(cell) });
        seen.filter(|cell| cells.contains(cell)).count() as u32
    }

    pub fn lives(&self, cells: &Cells, cell: Cell) -> bool {
        self.allows(cells.contains(&cell), self.neighbors(cells, cell))
    }

    fn allows(&self, is_alive: bool, neighbors: u32) -> bool {
        let (birth, survival) = self.rule.split_once('/').unwrap();
        let counts = if is_alive { survival } else { birth };
        counts.contains(char::from_digit(neighbors, 10).unwrap())
    }

    pub fn step(&self, cells: &Cells) -> Cells {
        if let Some(board) = self.board {
            return all_cells(board).filter(|&cell| self.lives(cells, cell)).collect();
        }
        let mut neighbors: foldhash::HashMap<Cell, u32> =
            cells.iter().map(|&cell| (cell, 0)).collect();
        for neighbor in cells.iter().flat_map(|&cell| around(cell)) {
            *neighbors.entry(neighbor).or_insert(0) += 1;
        }
        neighbors.retain(|cell, count| self.allows(cells.contains(cell), *count));
        neighbors.into_keys().collect()
    }

    /// Generations 0 to `last`.
    pub fn run(&self, seed: &Cells, last: usize) -> Vec<Cells> {
        std::iter::successors(Some(seed.clone()), |cells| Some(self.step(cells)))
            .take(last + 1)
            .collect()
    }
}

fn around((x, y): Cell) -> impl Iterator<Item = Cell> {
    (0..9).filter(|&n| n != 4).map(move |n| (x + n % 3 - 1, y + n / 3 - 1))
}

pub fn all_cells((width, height): Cell) -> impl Iterator<Item = Cell> {
    (0..width * height).map(move |n| (n % width, n / width))
}

pub fn soup(rng: &mut impl Rng, board: Cell, density: f64) -> Cells {
    all_cells(board).filter(|_| rng.random_bool(density)).collect()
}

/// `O` is alive, and `/` starts a row.
pub fn drawn(rows: &str) -> Cells {
    let row = |(y, row): (i64, &str)| {
        (0..).zip(row.chars()).filter(|&(_, c)| c == 'O').map(|(x, _)| (x, y)).collect::<Vec<_>>()
    };
    (0..).zip(rows.split('/')).flat_map(row).collect()
}

pub fn shifted(cells: &Cells, (dx, dy): Cell) -> Cells {
    cells.iter().map(|(x, y)| (x + dx, y + dy)).collect()
}

/// The cells inside a report's `view`.
pub fn in_view(cells: &Cells, view: &serde_json::Value) -> Cells {
    let [x, y, width, height] =
        ["x", "y", "width", "height"].map(|key| crate::lab::number(&view[key]));
    cells
        .iter()
        .copied()
        .filter(|cell| (x..x + width).contains(&cell.0) && (y..y + height).contains(&cell.1))
        .collect()
}

/// Every cell of a board as `symbols[alive]`, with these between cells and between rows.
pub fn spelled(
    cells: &Cells,
    (width, height): Cell,
    symbols: [&str; 2],
    between: &str,
    row_end: &str,
) -> String {
    let row = |y| {
        (0..width)
            .map(|x| symbols[usize::from(cells.contains(&(x, y)))])
            .collect::<Vec<_>>()
            .join(between)
    };
    (0..height).map(row).collect::<Vec<_>>().join(row_end)
}

pub fn rle(cells: &Cells, board: Cell, rule: &str) -> String {
    let symbols = spelled(cells, board, ["b", "o"], "", "$");
    let run = |run: &[u8]| {
        format!(
            "{}{}",
            if run.len() > 1 { run.len().to_string() } else { String::new() },
            run[0] as char
        )
    };
    let body: String = symbols.as_bytes().chunk_by(|a, b| a == b).map(run).collect();
    format!("x = {}, y = {}, rule = {rule}\n{body}!\n", board.0, board.1)
}

pub fn paint(
    (width, height): Cell,
    cell: i64,
    grid: i64,
    grid_color: Color,
    color: impl Fn(Cell) -> Color,
) -> Picture {
    Picture::from_fn((width * cell + grid) as u32, (height * cell + grid) as u32, |x, y| {
        let (x, y) = (i64::from(x), i64::from(y));
        if x % cell < grid || y % cell < grid { grid_color } else { color((x / cell, y / cell)) }
            .into()
    })
}

pub fn plain(cells: &Cells, board: Cell, cell: i64, grid: i64) -> Picture {
    paint(board, cell, grid, GRAY, |cell| if cells.contains(&cell) { BLACK } else { WHITE })
}

/// The black pixels of a picture whose top-left is the cell `corner`.
pub fn cells_in(picture: &Picture, corner: Cell) -> Cells {
    let black = picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 == BLACK);
    black.map(|(x, y, _)| (corner.0 + i64::from(x), corner.1 + i64::from(y))).collect()
}
