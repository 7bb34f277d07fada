//! Boards and coordinates, as programs, spreadsheets and people write them.

use lifereel::{Edges, Options, Scale, Seed, SeedOptions};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use crate::lab::{Lab, rng};
use crate::model::*;

const GLIDER: &str = ".O./..O/OOO";

#[test]
fn matrices_are_read_with_their_dead_border_and_without_their_padding() {
    let lab = Lab::new();
    let files = [
        "B0 = [0 1 0 0; 0 0 1 0; 1 1 1 0];",
        "% glider\nx = [0,1,0,0 % top\n     0,0,1,0\n     1,1,1,0]\nimshow(x)\n",
        "board = np.array([[0., 1., 0., 0.],\n  [0., 0., 1., 0.],\n  [1., 1., 1., 0.]], dtype=int)",
        "[[0 1 0 0]\n [0 0 1 0]\n [1 1 1 0]]",
        "[\n  [\n    0,\n    1,\n    0,\n    0\n  ],\n  [false, false, true, false],\n  [True, \
         True, True, False],\n]",
        "{{0,1,0,0},{0,0,1,0},{1,1,1,0}}",
        "[0, 1, 0, 0]\n[0, 0, 1, 0]\n[1, 1, 1, 0]\n",
        "# saved\n0.000e+00 1.000e+00 0.000e+00 0.000e+00\n0 0 1 0\n1 1 1 0\n",
        "\t0100\n\t0010\n\t1110\n",
        "0 1 0 0;\n0 0 1 0;\n1 1 1 0;\n",
        "Board 1\n2024\n\n0100\n\n0010\n\n1110\n",
        "sep=;\n0,0;1,0;0,0;0,0\n0;0;1;0\n1;1;1;0\n",
        "Report,,,,\n,,,,\nA,B,C,D,\n\"0\",\"1\",\"0\",\"0\",\n0, 0, 1, 0,\n   \n1,1,1,0,\n,,,,\n",
        "FALSE\tTRUE\tFALSE\tFALSE\n\t\t1\t\n1\t1\t1\t\n",
        "Title,,,\n,,,\n,1,,\n,,1,\n1,1,1,\n",
        ",1,,\n,,1\n1,1,1\n",
        "```csv\n0,1,0,0\n0,0,1,0\n1,1,1,0\n```\n",
    ];
    for file in files {
        assert_eq!(lab.seed(file), drawn(".O./..O/OOO"), "{file}");
        assert_eq!(
            lab.dry("seed -n 0")["view"],
            serde_json::json!({"x": 0, "y": 0, "width": 4, "height": 3}),
            "{file}"
        );
    }
    assert_eq!(lab.seed(",,\n,1,\n,,\n1,,\n,,\n"), drawn("/.O//O"));
    assert_eq!(lab.dry("seed -n 0")["view"]["height"], 5);
}

#[test]
fn a_slip_in_a_matrix_is_named_and_never_skipped() {
    let lab = Lab::new();
    let files = [
        ("0,1,O\n1,1,1\n", "line 1: 'O' in column 3"),
        ("01l0\n1111\n", "line 1: 'l' in column 3"),
        ("0,1\n1,2\n", "line 2: '2' in column 2"),
        ("#DIV/0!,1,0\n1,1,1\n", "'#DIV/0!' in column 1"),
        ("0,1,0\n1,#N/A,1\n", "'#N/A' in column 2"),
        (",n/a,\n1,,1\n", "'n/a' in column 2"),
        (",0,1,2\n0,0,1,0\n", "without labels"),
        ("0 1 0\n1 1\n", "line 2: this row has 2 cells"),
        ("0100\n010\n", "line 2: this row has 3 cells"),
        ("[[0, 1], [1, 1]", "brackets"),
        ("A = [0 1; 0 0]';", "transposed"),
        (",1\n\n1,1,1\n", "line 2: a blank line"),
    ];
    files.into_iter().for_each(|(file, cause)| lab.refuses_seed(file, cause));
}

/// With the top-left of the live cells at the origin.
fn trimmed(cells: &Cells) -> Cells {
    let (left, top) =
        (cells.iter().map(|cell| cell.0).min(), cells.iter().map(|cell| cell.1).min());
    shifted(cells, (-left.unwrap_or(0), -top.unwrap_or(0)))
}

#[test]
fn typed_boards_are_read_by_convention() {
    let lab = Lab::new();
    for file in [
        ". # .\n. . #\n# # #\n",
        "# a glider\n.#.\n..#\n###\n",
        "_0_\n__0\n000\n",
        "-----\n--X--\n---X-\n-XXX-\n",
        " # \n  #\n###\n",
        ". * .\n\n. . *\n\n* * *\n\n",
        "4 3\n0 1 0 0\n0 0 1 0\n1 1 1 0\n",
        "3 4\n.*..\n..*.\n***.\n",
        "⬜⬛⬜\n⬜⬜⬛\n⬛⬛⬛\n⬜⬜⬜\n",
        "⬛\u{fe0f}🟩⬛\u{fe0f}\n⬛\u{fe0f}⬛\u{fe0f}🟩\n🟩🟩🟩\n",
        "░█░\n░░█\n███\n",
        "Generation 0\n============\n.o.\n..o\nooo\nPopulation: 5\n",
        "+---+\n|.O.|\n|..O|\n|OOO|\n+---+\n",
        "| |x| |\n| | |x|\n|x|x|x|\n",
        "F T F\nF F T\nT T T\n",
        "[['.', 'O', '.'], ['.', '.', 'O'], ['O', 'O', 'O']]",
        "\".O.\",\n\"..O\",\n\"OOO\",\n",
        ":glider: (c/4 diagonally, p4)  Words, with {links}, that\n   go on.\n\t.*.\n\t..*\n\t***\n   More words follow it.\n",
        "I found this: [code]\n.O.\n..O\nOOO\n[/code] Nice, no?\n",
    ] {
        assert_eq!(trimmed(&lab.seed(file)), drawn(GLIDER), "{file}");
    }
    lab.write("board.txt", "......\n.#....\n..#...\n###...\n......\n......\n");
    assert!(lab.say("board.txt").contains("read as typed board, 6x6, '#' alive, 5 cells"));
}

#[test]
fn alive_names_the_symbol_where_no_convention_does() {
    let lab = Lab::new();
    for (file, alive) in [
        ("XOX\nXXO\nOOO\n", 'O'),
        ("bob\nbbo\nooo\n", 'o'),
        ("O.O\nOO.\n...\n", '.'),
        (" . \n  .\n...\n", '.'),
    ] {
        lab.write("board.txt", file);
        assert_eq!(
            lab.cells(&format!("board.txt -n 0 --alive {alive}")).1,
            [drawn(GLIDER)],
            "{file}"
        );
    }
    for file in ["XOX\nXXO\nOOO\n", " . \n  .\n...\n", "⬛⬛⬛\n⬛⬜⬛\n"] {
        lab.refuses_seed(file, "name the live symbol with --alive");
    }
    lab.refuses("board.txt --alive x", 1, "'x' cannot be alive");
}

#[test]
fn what_could_be_read_two_ways_is_refused() {
    let lab = Lab::new();
    for (file, cause) in [
        (".*.\n.*.\n.*.\n\n...\n***\n...\n", "line 5: there seem to be several boards"),
        ("0 1\n1 1\n\n1 1\n1 1\n", "several boards"),
        ("Generation 0\n.*.\n.*.\nGeneration 1\n***\n...\n", "several boards"),
        ("# one\n. *\n* *\n# two\n* *\n* *\n", "several boards"),
        ("[[[0, 1], [1, 1]], [[1, 1], [1, 1]]]", "several boards"),
        ("a = [0 1; 1 1]\nb = [1 1; 1 1]\n", "several boards"),
        ("  *  \n    *\n* * *\n", "the spaces"),
        (".O\n\n..O\n\nOOO\n", "the blank lines"),
        ("  ██\n    ██\n██████\n", "one character or two"),
        ("rows = [\".O.\",\n\"..O\",\n\"OOO\",\n]", "line 1: "),
        ("\x1b[H\x1b[2J.O.\n..O\nOOO\n", "line 1: "),
        ("  0 1 2\n0 . # .\n1 . . #\n2 # # #\n", "is not one of"),
        ("#O.\n..O\nOOO\n", "line 1: '#' in column 1"),
        ("O1O\n001\n111\n", "line 1: 'O' in column 1"),
        ("5 5\n0 1 0\n0 0 1\n1 1 1\n", "line 1: '5 5' is not a row, nor the size"),
        ("0,0\n0,1\n1,0\n1,1\n", "'x,y'"),
        ("20 20\n4 5\n5 5\n6 5\n", "the size of the board"),
        ("x,y\n1,2\n3\n", "line 3: '3' is not a cell"),
    ] {
        lab.refuses_seed(file, cause);
    }
}

#[test]
fn coordinates_are_read_in_every_usual_spelling() {
    let lab = Lab::new();
    for file in [
        "11,20\n12,21\n10,22\n11,22\n12,22\n",
        "# cells\n1 0\n2 1\n0 2\n1 2\n2 2\n",
        "row;col\n0;1\n1;2\n2;0\n2;1\n2;2\n",
        "(1, -2)\n(2, -1)\n(0, 0)\n(1, 0)\n(2, 0)\n",
        "glider1 = {(1, 0), (2, 1), (0, 2),\n  (1, 2), (2, 2)}\n",
        "[[1,0],[2,1],[0,2],[1,2],[\n2,\n2\n]]",
    ] {
        assert_eq!(lab.seed(file), drawn(GLIDER), "{file}");
    }
    assert_eq!(lab.seed("\"x\",\"y\"\n0,0\n0,1\n1,0\n1,1\n"), drawn("OO/OO"));
}

/// The cells that the library reads, measured from the top-left of the seed as written.
fn read(text: &str, alive: Option<char>) -> Option<Cells> {
    let seed_options =
        SeedOptions { alive, edges: Some(Edges::Infinite), ..SeedOptions::default() };
    let seed = Seed::read(text.as_bytes(), "board", &seed_options).ok()?;
    let mut options = Options::default();
    (options.time.generations, options.picture.cell) = (Some(0), Some(Scale::PixelsPerCell(1)));
    let mut cells = Cells::new();
    let take = |frame| cells = cells_in(&image::DynamicImage::from(frame).into_rgba8(), (0, 0));
    lifereel::render_frames(&seed, &options, take, &()).unwrap();
    Some(trimmed(&cells))
}

/// The rows of a board in a random style, and the text that goes above and below them.
struct Typed {
    symbols: [&'static str; 2],
    separator: &'static str,
    rows: String,
    above: String,
    below: &'static str,
}

fn typed(rng: &mut impl Rng, cells: &Cells, size: Cell) -> Typed {
    #[rustfmt::skip]
    let styles = [
        [".", "O"], [".", "*"], [".", "#"], ["0", "1"], ["_", "0"], ["-", "X"], ["-", "+"], ["X", "O"], ["b", "o"],
        [" ", "#"], [" ", "*"], ["⬜", "⬛"], ["░", "█"], ["⬛", "🟩"], ["·", "●"], ["0.0", "1.0"], ["False", "True"],
    ];
    let symbols = *styles.choose(rng).unwrap();
    let separator = *["", "", "", " ", " ", ",", ", ", "\t", ";", "|"].choose(rng).unwrap();
    let separator =
        if separator.is_empty() && symbols[0].chars().count() > 1 { " " } else { separator };
    let (indent, padding) =
        (*["", "", "  "].choose(rng).unwrap(), *["", "", " "].choose(rng).unwrap());
    let rows = format!(
        "{indent}{}",
        spelled(cells, size, symbols, separator, &format!("{padding}\n{indent}"))
    );
    let size_line = format!("{} {}\n", size.1, size.0);
    let titles = [
        "",
        "",
        "\n",
        "My board\n",
        "Generation 0\n\n",
        "# a comment\n",
        "!Name: it\n!\n",
        &size_line,
    ];
    let below = ["", "\n", "\n\n", "\nThat is all.\n"].choose(rng).unwrap();
    Typed { symbols, separator, rows, above: titles.choose(rng).unwrap().to_string(), below }
}

impl Typed {
    /// Whether `rows` have only this style's symbols and separators, each in a place of its own.
    fn could_have_written(&self, rows: &str) -> bool {
        let mark = self.separator.trim_matches(' ');
        let is_cell = |entry: &str| self.symbols.contains(&entry) || entry.is_empty();
        match self.separator {
            "" => rows.chars().all(|c| {
                c.is_whitespace() && self.symbols[0] == " " || c == '\n' || is_cell(&c.to_string())
            }),
            " " => rows.split_whitespace().all(is_cell),
            _ => rows.lines().flat_map(|row| row.split(mark)).all(|entry| is_cell(entry.trim())),
        }
    }
}

#[test]
fn a_random_board_in_a_random_style_is_read_rightly_or_refused() {
    let (mut read_clean, mut refused_slips) = (0, 0);
    for case in 0..6000 {
        let rng = &mut rng(case);
        let size = (rng.random_range(3..12), rng.random_range(2..9));
        let density = rng.random_range(0.15..0.6);
        let cells = soup(rng, size, density);
        if cells.is_empty() || cells.len() as i64 == size.0 * size.1 {
            continue;
        }
        let style = typed(rng, &cells, size);
        let alive = style.symbols[1].parse().ok().filter(|_| rng.random_bool(0.2));
        let text = format!("{}{}{}", style.above, style.rows, style.below);
        let clean = read(&text, alive);
        assert!(clean.as_ref().is_none_or(|read| *read == trimmed(&cells)), "case {case}:\n{text}");
        read_clean += usize::from(clean.is_some());

        let mut rows: Vec<char> = style.rows.chars().collect();
        let (at, slip) =
            (rng.random_range(0..rows.len()), *b"Oo01l.,;*#!%/x2 _-$".choose(rng).unwrap() as char);
        match rng.random_range(0..3) {
            0 => rows[at] = slip,
            1 => rows.insert(at, slip),
            _ => _ = rows.remove(at),
        }
        let rows = String::from_iter(rows);
        if clean.is_some()
            && !style
                .could_have_written(&rows.lines().map(str::trim).collect::<Vec<_>>().join("\n"))
        {
            let text = format!("{}{rows}{}", style.above, style.below);
            let slipped = read(&text, alive);
            assert!(slipped.is_none() || slipped == clean, "case {case}:\n{text}");
            refused_slips += usize::from(slipped.is_none());
        }
    }
    assert!(
        read_clean > 4000 && refused_slips > 2000,
        "{read_clean} read, {refused_slips} refused"
    );
}
