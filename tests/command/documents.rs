//! SVG, PDF and RLE, as other programs read them.

use rand::RngExt;

use crate::decode::{self, Picture};
use crate::lab::{Lab, number, rng, stderr};
use crate::model::*;

fn tool(lab: &Lab, program: &str, arguments: &str) -> String {
    let output = lab.program(program, arguments).output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{program} {arguments}: {}",
        stderr(&output)
    );
    String::from_utf8(output.stdout).unwrap()
}

/// Wherever the PNG is of one color for three pixels each way, the other picture has that color.
#[track_caller]
fn assert_same_cells(drawn: &Picture, png: &Picture, what: &str) {
    assert_eq!(drawn.dimensions(), png.dimensions(), "{what}");
    let mut wrong = 0;
    for (x, y) in all_cells((i64::from(png.width()) - 2, i64::from(png.height()) - 2)) {
        let (x, y) = (x as u32 + 1, y as u32 + 1);
        let is_flat = (0..9).all(|n| png[(x + n % 3 - 1, y + n / 3 - 1)] == png[(x, y)]);
        wrong += usize::from(
            is_flat
                && (0..4)
                    .any(|channel| drawn[(x, y)][channel].abs_diff(png[(x, y)][channel]) > 100),
        );
    }
    // Each program places letters in its own way.
    assert!(
        wrong <= if what.contains("--sheet") || what.contains("--caption") { 150 } else { 0 },
        "{what}: {wrong} pixels differ"
    );
}

#[test]
#[ignore = "needs rsvg-convert and poppler's tools"]
fn svg_and_pdf_show_the_pngs_cells() {
    let lab = Lab::new();
    for job in [
        "random --rng-seed 1 --board 30x20 --from 3 --cell 7",
        "random --rng-seed 2 --board 30x20 --cell 6.5 --theme dark --edges klein --show-edges",
        "random --rng-seed 3 --board 900x600 --cell 1/3",
        "glider --from 9 --view 0,0,9x7 --size 300x200 --mark 0,0,2x3:teal --label 2,2,3x3:",
        "pulsar --color-by fate --pick 0,1,2 --sheet 2 --cell 12",
        "toad glider --color-by trail --from 6 --caption Two --graph --size 500x400",
    ] {
        let png = lab.png(job);
        lab.run(&format!("{job} -o a.svg"));
        tool(&lab, "rsvg-convert", "a.svg -o svg.png");
        lab.run(&format!("{job} -o a.pdf"));
        tool(&lab, "pdftoppm", "-r 72 -png -singlefile a.pdf pdf");
        for drawn in ["svg.png", "pdf.png"] {
            assert_same_cells(&decode::png(&lab.read(drawn)), &png, &format!("{drawn} of {job}"));
        }
    }
    let job = "glider -n 6 --step 2 --cell 10";
    lab.run(&format!("{job} -o pages/pages.pdf"));
    tool(&lab, "pdftoppm", "-r 72 -png pages/pages.pdf pages/page");
    std::fs::remove_file(lab.path("pages/pages.pdf")).unwrap();
    let (pages, frames) = (decode::sequence(&lab, "pages"), lab.gif(job).1);
    assert_eq!(pages.len(), 4);
    pages.iter().zip(&frames).for_each(|(page, frame)| assert_same_cells(page, frame, job));
}

const WORDS: &str = r#"</text><x a="&amp;"> ) Tj \( é{0}%s"#;

#[test]
#[ignore = "needs poppler's tools"]
fn a_pdfs_words_stay_text() {
    let lab = Lab::new();
    lab.write("font.ttf", dejavu::serif::bold());
    lab.run(&format!("glider --size 1080p --caption '{WORDS}' --font font.ttf --counter -o a.pdf"));
    let text = tool(&lab, "pdftotext", "a.pdf -");
    assert!(text.contains(WORDS) && text.contains("Population 5"), "{text}");
    assert!(lab.read("a.pdf").len() < 30_000, "a whole font was embedded");
}

#[test]
fn an_svgs_words_stay_text() {
    let lab = Lab::new();
    lab.run(&format!("glider --size 1080p --caption '{WORDS}\u{1}' -o a.svg"));
    let text = String::from_utf8(lab.read("a.svg")).unwrap();
    assert!(
        text.contains(r#">&lt;/text&gt;&lt;x a="&amp;amp;"&gt; ) Tj \( é{0}%s"#)
            && !text.contains('\u{1}'),
        "{text}"
    );
    assert_eq!(text.matches("<text").count(), 1);
}

const GRIDS: [&str; 10] = [
    "",
    ":P31,20",
    ":T30,21",
    ":T30+5,20",
    ":T31,20-3",
    ":K30*,20",
    ":K30,20*+1",
    ":K31,21*",
    ":C30,20",
    ":S25",
];

#[test]
fn a_saved_generation_goes_on_as_the_run_would_have() {
    let (lab, rng) = (Lab::new(), &mut rng(1));
    for grid in GRIDS {
        lab.write("soup.rle", rle(&soup(rng, (20, 18), 0.4), (20, 18), &format!("B36/S23{grid}")));
        let saved_at = rng.random_range(0..60);
        lab.run(&format!("soup.rle -n {saved_at} --stop never -o saved.rle"));
        assert!(
            String::from_utf8(lab.read("saved.rle")).unwrap().lines().all(|line| line.len() <= 70)
        );
        // On the plane, only the shape can be compared, since each file is its own origin.
        let shape = |job: &str| {
            let flags = if grid.is_empty() { "--view -200,-200,400x400" } else { "" };
            let (report, frames) = lab.cells(&format!("{job} -n 0 {flags}"));
            let view = ["x", "y"].map(|key| number(&report["view"][key]));
            let (x, y) = if grid.is_empty() { *frames[0].first().unwrap() } else { view.into() };
            shifted(&frames[0], (-x, -y))
        };
        let (resumed, whole) =
            (shape("saved.rle --from 9"), shape(&format!("soup.rle --from {}", saved_at + 9)));
        assert!(resumed == whole, "{grid} at {saved_at}");
    }
    lab.write("wide.rle", "70o130b64o3$5b200o!");
    lab.run("wide.rle -o saved.rle");
    assert!(
        lab.read("saved.rle").ends_with(b"x = 264, y = 4, rule = B3/S23\n70o130b64o3$5b200o!\n")
    );
    lab.run("diehard --from 200 -o saved.rle");
    assert_eq!(lab.dry("saved.rle")["population"], 0);
    lab.refuses("glider --edges mobius --board 9x9 -o m.rle", 2, "cannot tell Golly");
    lab.refuses("acorn --from 100000000000 -o m.rle", 1, "billion cells wide");
    assert!(!lab.path("m.rle").exists());
}

#[test]
#[ignore = "needs bgolly"]
fn bgolly_goes_on_from_a_saved_generation() {
    let (lab, rng) = (Lab::new(), &mut rng(2));
    for grid in GRIDS {
        lab.write("soup.rle", rle(&soup(rng, (20, 18), 0.4), (20, 18), &format!("B3/S23{grid}")));
        lab.run("soup.rle --from 25 -o saved.rle");
        let said = tool(&lab, "bgolly", "-m 70 -i 1 saved.rle");
        let population = number(&lab.dry("soup.rle --from 95 -n 0")["population"]);
        assert_eq!(
            said.lines().last().unwrap().replace(',', ""),
            format!("70: {population}"),
            "{grid}"
        );
    }
}
