//! lifereel on its own: memory, the built-ins, and every feature at three sizes.

use clap::Parser;

use crate::cli::args::Args;
use crate::cli::job;
use crate::inputs::Soup;
use crate::stopwatch::{heading, median, millis, peak_megabytes, run};

fn soup_at_1080p() -> &'static str {
    Soup::new(240, 135, 0.35).write_rle("board.rle", Some('P'));
    "lifereel board.rle --stop never --size 1080p"
}

pub fn memory() {
    heading("Peak MB at 1080p | 500 frames | 5,000 frames");
    let job = soup_at_1080p();
    for (name, output) in [
        ("GIF", "a.gif"),
        ("APNG", "a.apng"),
        ("PNG sequence", "frames/"),
        ("y4m", "- --format y4m"),
    ] {
        let [short, long] = [499, 4999]
            .map(|generations| peak_megabytes(&format!("{job} -n {generations} -o {output}")));
        println!("| {name} | {short:.1} | {long:.1} |");
    }
    let zoom = "lifereel board.rle --size 1080p --fps 10 -o frames/ --key 0:0:80,45,80x45 --key";
    let [short, long] =
        ["49.9:499", "499.9:4999"].map(|key| peak_megabytes(&format!("{zoom} {key}:fit")));
    println!("| PNG sequence that zooms | {short:.1} | {long:.1} |");
}

pub fn builtins() {
    heading("Default GIF | ms");
    for builtin in lifereel::builtins() {
        println!(
            "| {} | {:.1} |",
            builtin.name,
            millis(&format!("lifereel {} -o a.gif", builtin.name))
        );
    }
}

pub fn extras() {
    heading("1080p soup GIF, 200 frames | ms | Times the plain one | Target");
    let job = format!("{} -n 199 -o a.gif", soup_at_1080p());
    let plain = millis(&job);
    for (flags, target) in [
        ("--counter --graph --caption Soup", 2),
        ("--color-by age", 3),
        ("--color-by trail", 3),
        ("--label 20,20,30x30:one --label 120,90,30x30:two", 2),
        ("--mark 0,0,80x135:red --mark 160,0,80x135:blue", 2),
        ("--toggle 120,67 --color-by difference", 2),
        ("--rule /2/3", 3),
        ("--rule 345/2/4", 3),
    ] {
        let time = millis(&format!("{job} {flags}"));
        println!("| `{flags}` | {time:.1} | {:.2} | {target} |", time / plain);
    }
    Soup::new(80, 135, 0.35).write_rle("third.rle", Some('P'));
    let time = millis(
        "lifereel third.rle third.rle third.rle --columns 3 --cell 8 --stop never -n 199 -o a.gif",
    );
    println!("| Three panels of a third each | {time:.1} | {:.2} | 2 |", time / plain);
}

pub fn batch() {
    std::fs::create_dir("small").expect("a writable folder");
    for number in 0..1000 {
        Soup::new(8, 8, 0.4).write_rle(&format!("small/{number}.rle"), Some('P'));
    }
    let program = env!("CARGO_BIN_EXE_lifereel");
    let one_by_one = millis(&format!(
        r#"sh -c 'for seed in small/*; do "$0" $seed -o "gifs/{{name}}.gif"; done' '{program}'"#
    ));
    let together = millis("lifereel small -o gifs/{name}.gif");
    heading("1,000 soups of 8x8 | Shell loop, ms | Batch, ms | Times faster | Target");
    println!("| A GIF each | {one_by_one:.0} | {together:.0} | {:.2} | 2 |", one_by_one / together);
}

/// Boards for drawing. The last has ten times the cells of the one before, and is over 4K at 8
/// pixels.
const BOARDS: [(usize, usize); 3] = [(32, 18), (160, 90), (506, 285)];
/// Reading is so quick that its boards are this many times as wide and as high.
const READING_SCALE: usize = 8;

/// A name and a job. [`arguments`] fills in the words in capitals.
const JOBS: &[(&str, &str)] = &[
    ("GIF", "soup.rle"),
    ("GIF, `--full-frames`", "soup.rle --full-frames"),
    ("GIF, transparent", "soup.rle --dead-color transparent"),
    ("GIF, `--max-bytes`", "soup.rle --max-bytes BUDGET"),
    ("APNG", "soup.rle -o a.apng"),
    ("PNG sequence", "soup.rle -o frames/"),
    ("One PNG", "soup.rle -o a.png"),
    ("Sheet of 12", "soup.rle --step 9 --sheet 4 --cell 4 -o a.png"),
    ("SVG", "soup.rle -o a.svg"),
    ("PDF of 12 pages", "soup.rle --step 9 -o a.pdf"),
    ("RLE", "soup.rle -o a.rle"),
    ("y4m", "soup.rle -o /dev/null --format y4m"),
    ("MP4", "soup.rle -o a.mp4"),
    ("MOV", "soup.rle -o a.mov"),
    ("AVI", "soup.rle -o a.avi"),
    ("WebM", "soup.rle -o a.webm"),
    ("fate", "soup.rle --color-by fate"),
    ("age", "soup.rle --color-by age"),
    ("trail", "soup.rle --color-by trail"),
    ("`--counter`", "soup.rle --counter"),
    ("`--graph`", "soup.rle --graph"),
    ("`--caption`", "soup.rle --caption 'A soup'"),
    ("`--neighbors`, 12-pixel cells", "soup.rle --neighbors --cell 12"),
    ("torus", "soup.rle --edges torus"),
    ("cylinder", "soup.rle --edges cylinder"),
    ("mobius", "soup.rle --edges mobius"),
    ("klein", "soup.rle --edges klein"),
    ("infinite, fitted view", "soup.rle --edges infinite"),
    ("Natural clip", "soup.rle --stop cycle"),
    ("Scrolling camera", "puffer --board BOARD --camera follow"),
    ("Nearly empty board", "glider --board BOARD"),
    ("Day & Night", "soup.rle --rule daynight"),
    ("Isotropic", "soup.rle --rule B2-a/S12"),
    ("Generations", "soup.rle --rule /2/3"),
    ("Larger than Life", "soup.rle --rule R5,C2,S33-57,B34-45"),
    ("Rule table", "soup.rle --rule /usr/share/golly/Rules/LifeOnTheEdge.rule"),
    ("Exactly 4K", "soup.rle --size 4k"),
    ("7.5-pixel cells", "soup.rle --cell 7.5"),
    ("1-pixel cells", "wide.rle --cell 1"),
    ("`--cell 1/4`", "wide.rle --cell 1/4"),
    ("Read RLE", "wide.rle READ"),
    ("Read gzipped RLE", "wide.rle.gz READ"),
    ("Read plaintext", "wide.cells READ"),
    ("Read Life 1.05", "wide105.lif READ"),
    ("Read Life 1.06", "wide106.lif READ"),
    ("Read CSV", "wide.csv READ"),
    ("Read PNG", "wide.png READ"),
    ("Read macrocell", "wide.mc READ"),
    ("Make `random`", "random --board WIDE READ"),
];

/// Writes the seeds of one size, in every format.
fn write_seeds(width: usize, height: usize) {
    Soup::new(width, height, 0.35).write_rle("soup.rle", Some('P'));
    let wide = Soup::new(width * READING_SCALE, height * READING_SCALE, 0.35);
    wide.write_rle("wide.rle", Some('P'));
    wide.write_rle("plane.rle", None);
    wide.write_rows("wide.cells", [".", "O"]);
    wide.write_rows("wide105.lif", [".", "*"]);
    wide.write_rows("wide.csv", ["0,", "1,"]);
    wide.write_life106("wide106.lif");
    wide.write_png("wide.png");
    run("gzip -kf wide.rle");
    run("bgolly -a HashLife -m 0 -o wide.mc plane.rle");
}

/// A job's full arguments. One that does not say otherwise is 100 frames of GIF at 8 pixels a cell.
fn arguments(job: &str, (width, height): (usize, usize)) -> String {
    let job = job
        .replace("BOARD", &format!("{width}x{height}"))
        .replace("WIDE", &format!("{}x{}", width * READING_SCALE, height * READING_SCALE))
        .replace("BUDGET", &(width * height * 60).to_string())
        .replace("READ", "-n 0 --stop never --dry-run");
    let defaults = [
        ("-n 99 --stop never", &["--stop"][..]),
        ("--cell 8", &["--cell", "--size", "--dry-run"]),
        ("-o a.gif", &["-o "]),
    ];
    let missing =
        defaults.into_iter().filter(|(_, unless)| !unless.iter().any(|flag| job.contains(flag)));
    missing.fold(job.clone(), |job, (flags, _)| format!("{job} {flags}"))
}

fn library_millis(arguments: &str) -> f64 {
    let args =
        Args::parse_from(shlex::split(&format!("lifereel {arguments}")).expect("balanced quotes"));
    let render = || job::run(&args, args.options(), &args.seeds, &());
    median(|| drop(render().expect("a job that the command ran")))
}

pub fn table() {
    let times = BOARDS.map(|board| {
        write_seeds(board.0, board.1);
        let time = |(_, job): &(&str, &str)| {
            let arguments = arguments(job, board);
            (millis(&format!("lifereel {arguments}")), library_millis(&arguments))
        };
        JOBS.iter().map(time).collect::<Vec<_>>()
    });
    heading("Command / library, ms | Small | Usual | Ten times | Growth");
    for (index, (name, _)) in JOBS.iter().enumerate() {
        let [small, usual, large] = [0, 1, 2].map(|size| times[size][index]);
        let cells =
            [small, usual, large].map(|(command, library)| format!("{command:.1} / {library:.1}"));
        println!("| {name} | {} | {:.1} |", cells.join(" | "), large.1 / usual.1);
    }
}
