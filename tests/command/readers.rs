//! Pattern files as people really have them.

use std::io::Write;

use lifereel::{Seed, SeedOptions};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::lab::{Lab, rng};
use crate::model::*;

const R_PENTOMINO: &str = ".OO/OO./.O.";

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A quadtree of one 16 by 16 square.
fn macrocell(cells: &Cells) -> String {
    let leaf = |corner: Cell| spelled(&shifted(cells, corner), (8, 8), [".", "*"], "", "$") + "$\n";
    format!(
        "[M2] (golly 3.3)\n#R B3/S23\n{}4 1 2 3 4\n",
        [(0, 0), (-8, 0), (0, -8), (-8, -8)].map(leaf).concat()
    )
}

/// One pattern in every text format.
pub fn spellings(cells: &Cells, board: Cell) -> Vec<String> {
    let rows = |symbols, between, row_end| spelled(cells, board, symbols, between, row_end);
    let run_length = rle(cells, board, "B3/S23");
    let (header, body) = run_length.split_once('\n').unwrap();
    let wrapped: Vec<_> = body.as_bytes().chunks(7).map(String::from_utf8_lossy).collect();
    let mut texts = vec![
        format!("#N Caf\u{e9}\n{header}\n{}", wrapped.join("\n")),
        body.into(),
        format!("!Name: it\n{}\n", rows([".", "O"], "", "\n")),
        format!("#Life 1.05\n#N\n#P -3 -9\n{}\n", rows([".", "*"], "", "\n")),
        format!(
            "#Life 1.06\n{}",
            cells.iter().map(|(x, y)| format!("{} {}\n", x - 70, y - 3)).collect::<String>()
        ),
        format!("B0 = [{}];\n", rows(["0", "1"], " ", "; ...\n  ")),
        format!("[[{}]]\n", rows(["0", "1"], ", ", "],\n [")),
        rows(["0.000e+00", "1.000e+00"], " ", "\n"),
        rows(["0", "1"], "", "\n"),
        format!("My board\n\n{}\n", rows(["0", "1"], ";", "\n")),
        rows(["", "1"], ",", "\n"),
        rows(["", "1"], "\t", "\n"),
    ];
    texts.extend((board.0.max(board.1) <= 16).then(|| macrocell(cells)));
    texts
}

/// The same text as another program would have saved it.
fn saved_differently(text: &str, way: usize) -> Vec<u8> {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    };
    match way % 9 {
        0 => text.into(),
        1 => text.replace('\n', "\r\n").into(),
        2 => text.replace('\n', "\r").into(),
        3 => format!("\u{feff}{text}").into(),
        4 => utf16(u16::to_le_bytes),
        5 => utf16(u16::to_be_bytes),
        6 => gzip(text.as_bytes()),
        7 => format!("\n\n{text}\n\n\n").into(),
        _ => text.chars().map(|c| c as u8).collect(),
    }
}

#[test]
fn every_format_reads_back_however_it_is_saved() {
    let (lab, rng) = (Lab::new(), &mut rng(4));
    for case in 0..18 {
        let board = (rng.random_range(3..if case < 9 { 17 } else { 150 }), rng.random_range(2..17));
        let mut cells = soup(rng, board, [0.1, 0.5, 0.97][case % 3]);
        cells.extend([(0, 0), (board.0 - 1, board.1 - 1)]);
        for (format, text) in spellings(&cells, board).iter().enumerate() {
            assert_eq!(
                lab.seed(saved_differently(text, case + format)),
                cells,
                "way {}:\n{text}",
                (case + format) % 9
            );
        }
    }
}

#[test]
fn damaged_and_arbitrary_bytes_never_panic() {
    let (rng, options) =
        (&mut rng(5), SeedOptions { max_memory: 1 << 24, ..SeedOptions::default() });
    let mut samples = spellings(&drawn(R_PENTOMINO), (3, 3));
    samples.extend(
        [
            "xs8_33y233",
            "#MCell 4\n#BOARD 9x9\n#L .AA$A\n",
            "[(1, 2), (3, 4), (5, 6)]",
            "row,col\n1,2\n",
            "3 2\n⬜⬛⬛\n⬛⬜⬛\n",
            "[code] # \n## \n[/code]",
            "x = 1, y = 1, h = 0, rule = Day & Night:T9, 9 ok\no!",
        ]
        .map(String::from),
    );
    let pieces = [
        "9999999999",
        "$",
        "\n",
        "-",
        "[",
        "]",
        ";",
        "#P ",
        ":T",
        "*",
        "é",
        "\"",
        "=",
        "\0",
        "0",
        "o",
        "\t",
        "/",
    ];
    let (mut read, mut refused) = (0, 0);
    for _ in 0..20_000 {
        let mut bytes = samples.choose(rng).unwrap().clone().into_bytes();
        for _ in 0..rng.random_range(1..4) {
            let at = rng.random_range(0..=bytes.len());
            match rng.random_range(0..4) {
                0 => bytes.truncate(at),
                1 => bytes.insert(at, rng.random()),
                _ => drop(bytes.splice(at..at, pieces.choose(rng).unwrap().bytes())),
            }
        }
        match Seed::read(&bytes[..], "mutant", &options) {
            Ok(seed) => read += usize::from((seed.population() > 0) == seed.bounds().is_some()),
            Err(error) => refused += usize::from(!error.to_string().is_empty()),
        }
    }
    assert!(
        read > 1000 && refused > 1000 && read + refused == 20_000,
        "{read} read, {refused} refused"
    );
}

#[test]
fn odd_but_clear_files_are_read() {
    let lab = Lab::new();
    let files = [
        "x=3,y=3\nb2o$2o$bo!",
        "X = 1, Y = 1, Rule = Life\nb2o$2o$bo!",
        "x = 4000000000, y = 4000000000\nb2o$2o$bo!",
        " #N pasted\n\n x = 0, y = 0\n b2o$ 2o $bo!\nmore words 9o\nx = 1, y = 1\no!",
        "Code: Select all\n\nx\u{a0}=\u{a0}3, y = 3, rule = B3/S23\nb2o$2o$bo!\n",
        "x = 3, y = 3, rule = B3/S23 b2o$2o$bo!",
        "#R -5 -5\n#P 5 5\n#Rake\nx = 3, y = 3\nbxy$2z$\n#C between\n.A!",
        "x = 3, y = 3, rule = LifeHistory\nB2A$2A$BAB!",
        "```\nx = 3, y = 3\nb2o$2o$bo!\n```\n",
        "!ragged\n.**\n**\n.*\n",
        "  .OO\n  OO\n  .O\n",
        ". O O\nO O .\n. O .\n",
        " OO\nOO \n O \n",
        ".##\n##.\n.#.\n",
        "#Life 1.05\n#P 1 0\n**\n\n#P 0 1\n**\n.*\n",
        "#Life 1.05\n#P\n.**\n**\n.*\n",
        "#R-pentomino\n#R pentomino\n#Replicator B36/S23\nx = 3, y = 3\nb2o$2o$bo!",
        "x = 3, y = 3, h = 0, v = -1, rule = B3/S23, color = red\nb02o$2o$bo!",
        "x = 3, y = 3, rule = B3/S23History\n.2A$2A$BA!",
        "Try [CODE]x = 3, y = 3\nb2o$2o$bo![/CODE] today",
        "#C [[ THEME 2 ]] Copy and PASTE it\n#I like this one\nx = 3, y = 3\nb2o$2o$bo!",
        "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#D words\n#L .2A$A\n#L A$.A\n",
    ];
    for file in files {
        assert_eq!(lab.seed(file), drawn(R_PENTOMINO), "{file}");
    }
    assert_eq!(lab.seed("!blank rows count\nO\n\n..OO\n"), drawn("O//..OO"));
    assert_eq!(lab.seed("###\n#.#\n###\n"), drawn("OOO/O.O/OOO"));
    assert_eq!(lab.seed("x = 0, y = 0\nb!"), Cells::new());
    lab.write("cut.rle", "x = 3, y = 3\nb2o$2o$bo");
    assert!(
        lab.say("cut.rle -q -n 0").contains("warning: cut.rle: the pattern does not end with '!'")
    );
}

#[test]
fn a_seed_comes_from_standard_input() {
    let lab = Lab::new();
    lab.write("seed", "3o!");
    let output =
        lab.command("-").stdin(std::fs::File::open(lab.path("seed")).unwrap()).output().unwrap();
    assert!(crate::lab::stderr(&output).contains("wrote out/stdin.gif: 2 frames"));
}

#[test]
fn rules_are_read_in_every_spelling_and_place() {
    let lab = Lab::new();
    let rule_of = |file: String| {
        lab.write("seed", file);
        lab.dry("seed -n 0")["rule"].clone()
    };
    for spelling in [
        "B36/S23",
        "b36s23",
        "23/36",
        "S23/B36",
        "s32b63",
        "HighLife",
        "B36 / S23",
        "B36/S23History",
    ] {
        assert_eq!(
            rule_of(format!("x = 1, y = 1, rule = {spelling}\no!")),
            "B36/S23",
            "{spelling}"
        );
        assert_eq!(lab.dry(&format!("block --rule '{spelling}' -n 0"))["rule"], "B36/S23");
    }
    for (spelling, rule) in [
        ("B2/S", "B2/S"),
        ("/2", "B2/S"),
        ("seeds", "B2/S"),
        ("B234", "B234/S"),
        ("Day & Night", "B3678/S34678"),
        ("B36/S23 (HighLife!)", "B36/S23"),
        ("B36/S23 4 more", "B36/S23"),
        ("B36 S23, by far", "B36/S23"),
        ("Life without Death, of course", "B3/S012345678"),
        ("B36/S23:T9, 9 wraps", "B36/S23"),
    ] {
        assert_eq!(rule_of(format!("x = 1, y = 1, rule = {spelling}\no!")), rule);
    }
    for file in [
        "#r 23/36\nx = 1, y = 1\no!",
        "#Life 1.05\n#R 23/36\n*",
        "#Life 1.06\n#R 23/36\n0 0",
        "!Rule: B36/S23\nO",
        "[M2]\n#R B36/S23\n*$",
    ] {
        assert_eq!(rule_of(file.into()), "B36/S23", "{file}");
    }
}

#[test]
fn what_would_be_misread_is_refused_by_name() {
    let lab = Lab::new();
    #[rustfmt::skip]
    let rules = [
        ("B1a/S", "malformed"), ("345/2/257", "256 states"), ("3/03/4", "no B0"), ("JvN29", "29- and 32-state"), ("LifeInvestigator", "Investigator"), ("B4/S3L", "triangular"), ("/2/3History", "adds marks"), ("B2/S37H", "malformed"), ("B2a/S013V", "malformed"), ("MAPabc", "base64"),
        ("R5,C0,M1,S34..58,B34..145,NM", "Larger than Life"), ("R2,C2,S1,B2,NX", "only NM, NN and NC"), ("R2,C3,S1,B0", "B0"), ("W111", "Wolfram"), ("MadeUpRule", "MadeUpRule"), ("B39/S23", "malformed"),
        ("B3/S23:K0,68", "infinite axis"), ("B3/S23:S5,6", "malformed"), ("B3/S23:Q4", "malformed"),
    ];
    for (rule, cause) in rules {
        lab.refuses_seed(format!("#C comment\nx = 1, y = 1, rule = {rule}\no!"), cause);
        lab.refuses("bad.txt", 1, "line 2: ");
    }
    let files = [
        ("", "empty"),
        ("#C nothing but this\n", "only comments"),
        ("x = 3, y = 3\n", "cut short"),
        ("<html><body>x = 1, y = 1\no!</body></html>", "web page"),
        ("Not Found", "unrecognised format"),
        ("PK\x03\x04", "zip"),
        ("x = 6, y = 1, rule = B3/S23:T4,4\n6o!", "4x4 grid"),
        ("x = 3, y = 1\nABC!", "line 2: state B"),
        ("x = 3, y = 1, rule = WireWorld\nABD!", "WireWorld has 4"),
        ("x = 1, y = 1\nyX!", "state yX"),
        ("x = 2, y = 1, rule = LifeHistory\nAF!", "state 6"),
        ("x = 1, y = 1\n99999999999o!", "cell limit"),
        ("x = 1, y = 1\n18446744073709551619o!", "run count"),
        ("x = 3, y = 3\nbo$\n2q!", "line 3: unexpected 'q!'"),
        ("!\n.O.\n.0.\n", "line 3: '0' in column 2"),
        ("x = 3, y = 3\nbo$2b0$3o!", "line 2: the count 0"),
        ("#P\n***\n#I :ship 10 0 0 1 0\n", "line 3: Xlife's #I"),
        (
            "x = 1, y = 1\no!\n#C [[ RLE a 2o!\n#C PASTE a 9 9 ]]",
            "line 4: LifeViewer's [[ PASTE ]]",
        ),
        ("{\"grid\": [[0, 1], [1, 1]]}", "JSON object; take its board out with: jq"),
        ("[code]o![/code] or [code]2o![/code]", "several [code] blocks"),
        (
            "#MCell 4.20\n#GAME Weighted Life\n#RULE 23/3/4\n#L AB\n",
            "line 2: the MCell game 'Weighted Life'",
        ),
        ("xs5_33", "spells 4 cells"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "holds no cells"),
        ("..O\n. O O.\n", "space"),
        ("#Life 1.06\n0 0\n1\n", "line 3"),
        ("[M2]\n1 0 1 2 0\n", "belongs to a rule of more states"),
        ("[M2]\n*$\n4 1 2 0 0\n", "line 3"),
        ("[M2]\n*$\n4 1 0 0 0\n.*$\n", "cut short"),
    ];
    files.into_iter().for_each(|(file, cause)| lab.refuses_seed(file, cause));
    lab.refuses_seed(b"\x93NUMPY\x01\x00", "NumPy .npy file; convert it");
    lab.refuses_seed(&gzip(b"x = 3, y = 3\nb2o$2o$bo!")[..20], "gzip");
    assert_eq!(lab.list("."), ["bad.txt"]);
}

#[test]
fn pictures_are_seeds() {
    let lab = Lab::new();
    let cells = drawn("OO..O/.O.../..OOO");
    let picture = plain(&cells, (5, 3), 1, 0);
    for extension in ["png", "gif", "bmp", "ppm"] {
        image::DynamicImage::from(picture.clone())
            .into_rgb8()
            .save(lab.path(format!("p.{extension}")))
            .unwrap();
        assert_eq!(lab.seed(lab.read(&format!("p.{extension}"))), cells, "{extension}");
    }
    assert_eq!(lab.seed("P1\n5 3\n11001\n01000\n00111\n"), cells);
    image::DynamicImage::from(plain(&cells, (5, 3), 16, 0))
        .into_rgb8()
        .save(lab.path("logo.jpg"))
        .unwrap();
    assert_eq!(lab.cells("logo.jpg --board 5x9 -n 0").1[0], cells);

    let clear_or_white = |cell| if cells.contains(&cell) { WHITE } else { [255, 255, 255, 0] };
    paint((5, 3), 1, 0, GRAY, clear_or_white).save(lab.path("white.png")).unwrap();
    assert_eq!(lab.cells("white.png --invert -n 0").1[0], cells);
    assert!(lab.say("white.png -n 0").contains("try --invert"));
    lab.refuses_seed(&lab.read("p.png")[..50], "damaged or cut short");
}

#[test]
fn a_picture_that_is_cut_short_is_never_read_as_another() {
    let picture =
        image::DynamicImage::from(plain(&soup(&mut rng(1), (6, 6), 0.5), (6, 6), 8, 0)).into_rgb8();
    let read = |bytes: &[u8]| {
        Seed::read(bytes, "cut", &SeedOptions::default()).map(|seed| seed.population())
    };
    use image::ImageFormat::{Bmp, Gif, Jpeg, Png, Pnm};
    for format in [Jpeg, Png, Gif, Bmp, Pnm] {
        let mut bytes = std::io::Cursor::new(Vec::new());
        picture.write_to(&mut bytes, format).unwrap();
        let mut bytes = bytes.into_inner();
        if format == Jpeg {
            // A segment that holds an end marker, as a thumbnail does.
            bytes.splice(2..2, [0xff, 0xfe, 0, 4, 0xff, 0xd9]);
        }
        let whole = read(&bytes).unwrap();
        for length in 16..bytes.len() {
            let cut = read(&bytes[..length]);
            assert!(
                cut.is_err() || format != Jpeg && cut == Ok(whole),
                "{format:?}, {length} bytes"
            );
        }
        bytes.extend(b"what a camera appends");
        assert_eq!(read(&bytes), Ok(whole), "{format:?}");
    }
}

#[test]
fn an_apgcode_is_a_seed_and_a_file() {
    let lab = Lab::new();
    assert_eq!(lab.cells("xq4_153 -n 0").1[0], drawn("OOO/..O/.O."));
    assert_eq!(lab.dry("xq4_153")["output"], "out/xq4_153.gif");
    assert_eq!(lab.seed("xs4_33\n"), drawn("OO/OO"));
    // These have every way to skip columns, and several strips.
    for (code, population, period) in [
        ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", 72, 3),
        ("xp15_4r4z4r4", 12, 15),
        ("xs12_33w33x33", 12, 1),
        ("xs8_33y233", 8, 1),
    ] {
        let report = lab.dry(code);
        assert_eq!(
            [&report["seed"]["population"], &report["period"]],
            [population, period],
            "{code}"
        );
    }
    assert_eq!(
        ["xs12_33w33x33", "xs8_33y233"].map(|code| lab.dry(code)["seed"]["width"].clone()),
        [11, 10]
    );
}

#[test]
fn an_mcell_board_is_a_bounded_grid() {
    let lab = Lab::new();
    lab.write(
        "a.mcl",
        "#MCell 4.20\n#GAME Life\n#RULE 23/36\n#BOARD 10x8\n#WRAP 1\n#L .AA$AA$.A\n",
    );
    let report = lab.dry("a.mcl -n 0");
    assert_eq!([&report["rule"], &report["edges"]], ["B36/S23", "torus"]);
    assert_eq!(report["view"], serde_json::json!({"x": -4, "y": -3, "width": 10, "height": 8}));
}

#[test]
fn messages_do_not_blame_a_whole_file_or_suggest_what_was_given() {
    let lab = Lab::new();
    plain(&drawn("OO/OO"), (2, 2), 1, 0).save(lab.path("black.png")).unwrap();
    lab.write("comments.rle", "#C only this\n");
    lab.write("no-end.rle", "x = 3, y = 1\n3o");
    lab.write("brackets.txt", "[[0, 1], [1, 1]]]");
    for (job, unwanted) in [
        ("comments.rle", "cut short"),
        ("no-end.rle", "cut short"),
        ("brackets.txt", "cut short"),
        ("black.png --invert", "try --invert"),
        ("block --rule B9/S", "as --rule"),
    ] {
        let said = crate::lab::stderr(&lab.command(&format!("{job} -q")).output().unwrap());
        assert!(!said.is_empty() && !said.contains(unwanted), "{job}: {said}");
    }
}
