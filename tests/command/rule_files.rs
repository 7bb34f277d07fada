//! Where rule files are found, what their colors do, and how broken ones are refused.

use lifereel::{Seed, SeedOptions, World};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::lab::{Lab, rng};
use crate::state_model::*;

/// A rule under which a lone cell in state 1 turns into `next`.
fn rule(name: &str, next: u8) -> String {
    format!(
        "@RULE {name}\n\n@TABLE\nn_states:9\nneighborhood:vonNeumann\nsymmetries:none\n10000{next}\n"
    )
}

fn pattern(rule: &str) -> String {
    format!("x = 1, y = 1, rule = {rule}\nA!\n")
}

#[test]
fn a_rule_is_looked_for_in_the_file_then_among_ours_then_beside_it_then_in_the_folders() {
    let lab = Lab::new();
    let next = |job: &str| {
        lab.run(&format!("{job} --from 1 -o next.rle"));
        read_rle(&lab.read("next.rle"))[&(0, 0)]
    };
    lab.write("in/seed.rle", pattern("Foo"));
    lab.refuses("in/seed.rle --rules in/.. --rules out", 1, "line 1: rule 'Foo'");
    lab.refuses(
        "in/seed.rle --rules in/.. --rules out",
        1,
        "Foo.rule is not in 'in' or 'in/..' or 'out'",
    );
    lab.write("rules/Foo.rule", rule("Foo", 3));
    assert_eq!(next("in/seed.rle --rules in --rules rules"), 3);
    assert_eq!(next("cell --rules rules --rule Foo"), 3);
    // As Windows saves it.
    lab.write("in/Foo.rule", format!("\u{feff}{}", rule("Foo", 4).replace('\n', " \r\n")));
    assert_eq!(next("in/seed.rle --rules rules"), 4);
    assert_eq!(next("in/seed.rle --rule rules/Foo.rule"), 3);
    assert_eq!(lab.dry("cell --rule rules/Foo.rule:T5,5")["edges"], "torus");
    lab.write("in/WireWorld.rule", rule("WireWorld", 5));
    lab.write("in/ours.rle", pattern("WireWorld"));
    assert_eq!(next("in/ours.rle"), 2);
    lab.write("in/own.rle", pattern("WireWorld") + &rule("WireWorld", 6));
    assert_eq!(next("in/own.rle"), 6);
    lab.refuses("in/seed.rle --timeline in/Foo.rule", 2, "would be overwritten");
    assert_eq!(next("in/seed.rle"), 4);
    lab.refuses("in/Foo.rule", 1, "give it to --rule");
}

#[test]
fn a_name_never_leads_out_of_those_folders() {
    let lab = Lab::new();
    lab.write("Outside.rule", rule("Outside", 3));
    let absolute = lab.path("Outside").display().to_string();
    for name in
        ["../Outside", "..\\Outside", "../Outside.rule", &absolute, &format!("{absolute}.rule")]
    {
        lab.write("in/seed.rle", pattern(name));
        lab.refuses("in/seed.rle --rules in", 1, "is not a rule");
    }
}

#[test]
fn a_broken_rule_file_is_refused_with_its_name_and_its_line() {
    let lab = Lab::new();
    let table = |lines: &str| rule("Bad", 2) + lines;
    let tree = |nodes: &str| {
        format!("@RULE Bad\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n{nodes}")
    };
    let wide = |lines: &str| {
        let all: Vec<_> = (0..256).map(|state| state.to_string()).collect();
        let variables: String =
            "abcdefgh".chars().map(|name| format!("var {name}={{{}}}\n", all.join(","))).collect();
        format!(
            "@RULE Bad\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:none\n{variables}{lines}"
        )
    };
    for (file, cause) in [
        ("nothing".into(), "line 1: a rule file starts with @RULE"),
        ("@RULE Bad\n@COLORS\n".into(), "line 1: the rule has neither"),
        (table("1,0,0,0,2"), "line 8: a transition has 6 entries"),
        (table("1,0,0,0,q,2"), "line 8: 'q' is neither a state nor a variable"),
        (table("\n1,0,0,0,9,2"), "line 9: state 9 is past n_states"),
        (table("var a={1,2}\n1,0,0,0,1,a"), "line 9: the next state is a variable"),
        (table("000001"), "fill the whole empty plane"),
        (
            table("").replace("vonNeumann", "Margolus"),
            "line 5: the neighborhood 'Margolus' is not supported",
        ),
        (table("").replace("none", "rotate8"), "line 6: the symmetries of vonNeumann are"),
        (table("").replace("n_states:9", "n_states:257"), "line 4: n_states"),
        (tree("1 0 1\n2 0 0\n3 1 0\n"), "line 8: 0 is neither a state nor an earlier node"),
        (tree("1 0 1\n2 0 0\n"), "line 7: the tree should end in its root"),
        (wide("1,a,b,c,d,a,b,c,d,2"), "line 14: the rule is too large"),
        (
            wide(
                "1,a,c,d,e,a,f,g,h,2\n1,c,b,d,e,f,b,g,h,3\n1,c,d,a,e,f,g,a,h,4\n1,c,d,e,a,f,g,h,a,5",
            ),
            "the rule is too large",
        ),
    ] {
        lab.write("Bad.rule", file);
        lab.write("seed.rle", pattern("Bad"));
        lab.refuses("seed.rle", 1, cause);
        lab.refuses("cell --rule Bad.rule", 1, "Bad.rule: line ");
    }
    lab.refuses_seed(pattern("Own") + &rule("Own", 9), "line 9: state 9");
}

#[test]
fn states_take_the_rules_colors_and_stay_visible_on_any_background() {
    let lab = Lab::new();
    let colors = |job: &str| {
        let picture = lab.png(&format!("seed.rle --view 0,0,4x1 --cell 1 {job}"));
        picture.pixels().map(|pixel| u32::from_be_bytes(pixel.0) >> 8).collect::<Vec<_>>()
    };
    lab.write("seed.rle", "x = 4, y = 1, rule = My-1\n.ABH!");
    lab.write("My-1.rule", rule("My-1", 2));
    lab.write("My-shared.rule", "@RULE My-shared\n@COLORS\n0 0 70 0 0 140 dark to light\n");
    assert_eq!(colors(""), [0xffffff, 0x000046, 0x000050, 0x00008c]);
    lab.write("My-1.rule", rule("My-1", 2) + "@COLORS\n1 255 255 255 white\n2 255 0 0\n8 0 0 0\n");
    assert_eq!(colors(""), [0x303030, 0xffffff, 0xff0000, 0x000000]);
    assert_eq!(colors("--theme light"), [0xffffff, 0x000000, 0xff0000, 0x000000]);
    assert_eq!(colors("--theme dark --alive-color lime"), [0x101418, 0x00ff00, 0xff0000, 0x00ff00]);

    // Only the colors that a GIF has no room for give way.
    let many: String = (0..=255)
        .map(|state| format!("{state} {state} {} {}\n", state * 7 % 256, state * 50 % 256))
        .collect();
    lab.write(
        "My-1.rule",
        rule("My-1", 2).replace("n_states:9", "n_states:256") + "@COLORS\n" + &many,
    );
    lab.write(
        "seed.rle",
        rle(&(1..=255).map(|state| ((state.into(), 0), state)).collect(), (256, 1), "My-1"),
    );
    let frame = lab.gif("seed.rle -n 0 --view 0,0,256x1 --cell 1").1.remove(0);
    let is_exact = |&(state, pixel): &(usize, &image::Rgba<u8>)| {
        pixel.0[..3] == [state, state * 7, state * 50].map(|value| value as u8)
    };
    assert!(frame.pixels().enumerate().filter(is_exact).count() >= 254);
    lab.run("seed.rle --counter --caption 'All states' --cell 7.5 -n 1");
}

/// Reads damaged files for as long as it is told to `go_on`. Each is refused, or runs in its rule's states.
fn read_damaged_files(number: u64, mut go_on: impl FnMut(usize) -> bool) {
    let (rng, options) =
        (&mut rng(number), SeedOptions { max_memory: 64 << 20, ..SeedOptions::default() });
    let words = [
        "0",
        "1",
        "9",
        "255",
        "256",
        "4294967296",
        ",",
        "\n",
        " ",
        "$",
        "/",
        "..",
        "-",
        "yO",
        "j",
        "é",
        "{",
        "=",
        "@TREE",
        "@COLORS",
        ":T9,0",
        "History",
        "var ",
        "bound",
    ];
    let (mut read, mut tries) = (0, 0);
    while go_on(tries) {
        let automaton = match tries % 5 {
            0 => generations(rng),
            1 | 2 => larger_than_life(rng, tries % 5 == 1),
            3 => table(rng),
            _ => tree(rng),
        };
        let (name, cells) = (&automaton.name, automaton.soup(rng, (5, 4)));
        let mut file = match tries % 3 {
            0 => rle(&cells, (5, 4), name),
            1 => {
                format!("#MCell\n#GOLLY {name}\n#BOARD 20x20\n#L {}\n", runs(&cells, (5, 4), b'a'))
            }
            _ => format!("[M2]\n#R {name}\n1 0 1 1 0\n1 1 1 0 1\n2 1 0 2 1\n3 0 3 3 0\n"),
        }
        .into_bytes();
        file.extend(
            automaton
                .file
                .iter()
                .flat_map(|file| file.bytes())
                .chain(*b"@COLORS\n1 2 3 4\n")
                .filter(|_| automaton.file.is_some()),
        );
        for _ in 0..rng.random_range(1..4) {
            let at = rng.random_range(0..file.len());
            file.splice(
                at..file.len().min(at + rng.random_range(0..3)),
                words.choose(rng).unwrap().bytes(),
            );
        }
        if let Ok(mut world) =
            Seed::read(&file[..], "damaged", &options).and_then(|seed| World::new(&seed))
            && world.population() < 10_000
            && world.advance(2).is_ok()
        {
            let are_known =
                (-3..9).all(|at| u16::from(world.state(at, at)) < world.rule().states());
            assert!(are_known, "{}", String::from_utf8_lossy(&file));
            read += 1;
        }
        tries += 1;
    }
    println!("{tries} files, of which {read} ran");
    assert!(read > tries / 20 && read < tries / 2, "{read} of {tries} ran");
}

#[test]
fn damaged_files_are_refused_or_run_without_a_panic() {
    // FUZZ_SECONDS turns this into a longer search, from a new number.
    let (start, seconds) = (std::time::Instant::now(), std::env::var("FUZZ_SECONDS").ok());
    match seconds.map(|seconds| seconds.parse().unwrap()) {
        None => read_damaged_files(35, |tries| tries < 1500),
        Some(seconds) => {
            let number = std::process::id().into();
            println!("from number {number}");
            read_damaged_files(number, |_| start.elapsed().as_secs() < seconds)
        }
    }
}
