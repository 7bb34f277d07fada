//! The help pages, and the commands that the docs show.

use std::path::Path;

use crate::lab::{Lab, stderr};

fn pages() -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([root.join("README.md")]);
    paths.map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

/// Each `sh` block and gallery entry that runs `lifereel`, and the examples in `--help`.
fn scripts() -> Vec<String> {
    let mut scripts = Vec::new();
    for page in pages() {
        scripts.extend(
            page.split("```sh\n")
                .skip(1)
                .map(|block| block.split("```").next().unwrap().to_string()),
        );
        scripts.extend(
            page.split('`')
                .filter(|code| code.starts_with("lifereel ") && code.contains("docs/gallery/"))
                .map(String::from),
        );
    }
    let help = String::from_utf8(Lab::new().run("--help").stdout).unwrap();
    scripts.extend(help.lines().filter(|line| line.starts_with("  lifereel ")).map(String::from));
    scripts.retain(|script| {
        script.contains("lifereel ") && !script.contains("cargo ") && !script.contains("README.md")
    });
    scripts
}

fn run_scripts(with_other_programs: bool) -> usize {
    let needs_more = |script: &String| {
        ["ffmpeg", ".mp4", ".webm", "golly"].iter().any(|word| script.contains(word))
    };
    let scripts: Vec<_> =
        scripts().into_iter().filter(|script| needs_more(script) == with_other_programs).collect();
    for script in &scripts {
        let lab = Lab::new();
        lab.write("pattern.rle", "x = 3, y = 3\nb2o$2o$bo!");
        lab.run("pulsar -o logo.png");
        let output = lab.shell(script);
        assert!(
            output.status.success() && !stderr(&output).contains("warning: "),
            "{script}\n{}",
            stderr(&output)
        );
        for video in lab.list(".").iter().filter(|name| name.ends_with(".mp4")) {
            crate::video::assert_tagged(&lab, video);
        }
    }
    scripts.len()
}

#[test]
fn the_commands_in_the_docs_run() {
    assert!(run_scripts(false) >= 12);
}

#[test]
#[ignore = "needs ffmpeg, and Golly's patterns"]
fn the_commands_in_the_docs_that_need_other_programs_run() {
    assert!(run_scripts(true) >= 6);
}

#[test]
fn help_fits_a_screen_and_the_docs_cover_every_flag() {
    let lab = Lab::new();
    let text = |flag: &str| String::from_utf8(lab.run(flag).stdout).unwrap();
    let (short, long, docs) = (text("-h"), text("--help"), pages().concat());
    assert!(short.lines().count() <= 24 && short.lines().all(|line| line.len() <= 80), "{short}");
    let flags = |text: &str| {
        text.split([' ', ',', '\n', ']'])
            .filter(|word| word.starts_with("--"))
            .map(String::from)
            .collect::<Vec<_>>()
    };
    assert!(flags(&short).iter().all(|flag| flags(&long).contains(flag)));
    for flag in flags(&long) {
        assert!(docs.contains(&flag), "{flag} is not in the docs");
    }
    assert!(text("--completions bash").contains("--color-by"));
}
