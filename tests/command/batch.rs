//! A file for each of many seeds.

use crate::lab::{Lab, assert_failure, stderr};

#[test]
fn each_seed_gets_the_file_that_it_would_get_alone() {
    let lab = Lab::new();
    lab.write("in/b.rle", "3o!");
    lab.write("in/a b.cells", "OO\nOO\n");
    lab.write("in/.DS_Store", "\0");
    let output = lab.run(
        "in glider --caption 'The {name}' -o 'gifs/{name}.gif' --timeline 'gifs/{name}.csv' --json",
    );
    assert!(stderr(&output).ends_with("wrote 3 of 3 files\n"));
    assert_eq!(
        output.stdout.split(|&byte| byte == b'\n').filter(|line| line.starts_with(b"{")).count(),
        3
    );
    assert_eq!(
        lab.list("gifs"),
        ["a b.csv", "a b.gif", "b.csv", "b.gif", "glider.csv", "glider.gif"]
    );
    for (seed, name) in [("in/b.rle", "b"), ("glider", "glider")] {
        lab.run(&format!("{seed} --caption 'The {name}' -o alone.gif"));
        assert!(lab.read("alone.gif") == lab.read(&format!("gifs/{name}.gif")), "{name}");
    }
}

#[test]
fn a_seed_that_fails_does_not_stop_the_others() {
    let lab = Lab::new();
    lab.write("bad.rle", "<html>");
    let output =
        lab.command("toad bad.rle gone.rle glider -o 'gifs/{name}.gif' -q").output().unwrap();
    for said in ["error: bad.rle: ", "error: gone.rle: ", "wrote 2 of 4 files"] {
        assert_failure(&output, 1, said, "a batch");
    }
    assert_eq!(lab.list("gifs"), ["glider.gif", "toad.gif"]);
}

#[test]
fn outputs_that_would_collide_are_refused_before_any_work() {
    let lab = Lab::new();
    for name in ["a/x.rle", "b/x.cells", "y.rle", "y2.rle"] {
        lab.write(name, "3o!");
    }
    lab.refuses(
        "toad a/x.rle b/x.cells -o 'gifs/{name}.gif'",
        2,
        "would both be written to gifs/x.gif",
    );
    lab.refuses("Glider_Gun glider-gun -o 'gifs/{name}.gif'", 2, "would both be written");
    lab.refuses("y.rle y2.rle -o '{name}2.rle'", 2, "would overwrite the seed y2.rle");
    lab.refuses("toad glider -o 'gifs/{name}.gif' --timeline t.csv", 2, "share one --timeline");
    assert_eq!(lab.list("."), ["a", "b", "y.rle", "y2.rle"]);
}

#[test]
fn a_name_never_leads_out_of_its_folder() {
    let lab = Lab::new();
    for name in ["in/...rle", "in/..rle", "in/-.rle", "in/%d.rle"] {
        lab.write(name, "#N ../../named\n3o!");
    }
    let seeds = "in/...rle in/..rle in/-.rle in/%d.rle text:../../up -n 0";
    lab.run(&format!("{seeds} -o 'out/{{name}}/a.gif'"));
    assert_eq!(lab.list("out"), ["%d", "_-_", "_.._", "_._", "up"]);
    lab.run(&format!("{seeds} -o 'stills/{{name}}.png'"));
    assert_eq!(lab.list("stills"), ["_-_.png", "_.._.png", "_._.png", "_d.png", "up.png"]);
    assert_eq!(lab.list("."), ["in", "out", "stills"]);
}
