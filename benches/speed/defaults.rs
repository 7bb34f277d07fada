//! The default clips of whole collections of patterns, and the Life in Life film.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::peers::PATTERNS;
use crate::stopwatch::{heading, millis, report_and_cost};

/// Names one more folder of patterns, such as LifeWiki's collection.
const MORE_PATTERNS: &str = "LIFEREEL_PATTERNS";

fn patterns_in(folder: &Path, found: &mut Vec<PathBuf>) {
    for path in
        std::fs::read_dir(folder).expect("a folder of patterns").flatten().map(|entry| entry.path())
    {
        if path.is_dir() {
            patterns_in(&path, found);
        } else if ["rle", "mc", "gz"]
            .iter()
            .any(|&ending| path.extension() == Some(ending.as_ref()))
        {
            found.push(path);
        }
    }
}

/// Whether a clip is one for a slide: short, calm, whole, large enough to see, and small enough to send.
fn suits_a_slide(report: &Value) -> bool {
    let number = |value: &Value| value.as_f64().expect("a number");
    let share = |side: &str| number(&report["seed"][side]) / number(&report["view"][side]);
    let seconds = number(&report["seconds"]);
    seconds <= 33.0
        && (report["stop"] != "loop" || seconds >= 1.0)
        && (report["stop"] != "limit" || report["period"].is_null())
        && share("width").max(share("height")) >= 0.15
        && number(&report["bytes"]) < 1e7
}

pub fn collections() {
    let mut paths = Vec::new();
    let folders = ["Life", "HashLife"].map(|name| Path::new(PATTERNS).join(name));
    for folder in folders.into_iter().chain(std::env::var_os(MORE_PATTERNS).map(PathBuf::from)) {
        patterns_in(&folder, &mut paths);
    }
    let (mut suited, mut refused, mut times, mut peaks) = (0, 0, Vec::new(), Vec::new());
    for path in &paths {
        let quoted = shlex::try_quote(path.to_str().expect("a plain path")).expect("a plain path");
        let (report, seconds, megabytes) =
            report_and_cost(&format!("lifereel {quoted} -o a.gif --json"));
        match report {
            Some(report) if suits_a_slide(&report) => suited += 1,
            Some(_) => println!("Not for a slide: {quoted}"),
            None => {
                println!("Refused: {quoted}");
                refused += 1;
            }
        }
        times.push((seconds, path));
        peaks.push(megabytes);
    }
    times.sort_by(|one, other| one.0.total_cmp(&other.0));
    let (median, (most, slowest)) = (times[times.len() / 2].0, times[times.len() - 1]);
    let peak = peaks.into_iter().fold(0.0, f64::max);
    println!("Slowest: {}\n", slowest.display());
    heading("Patterns | Suit a slide | Refused | Median, ms | Slowest, s | Peak MB");
    println!(
        "| {} | {suited} | {refused} | {:.0} | {most:.1} | {peak:.0} |",
        paths.len(),
        1000.0 * median
    );
}

pub fn film() {
    let job = format!("lifereel {PATTERNS}/HashLife/metapixel-galaxy.mc.gz --size 1080p -o film/");
    let film =
        millis(&format!("{job} --key 0:0:8050,6352,72x40 --key 28:141312:fit --key 36:423936"));
    let fixed = millis(&format!("{job} --key 0:0:fit --key 28:141312 --key 36:423936"));
    heading(
        "Life in Life, 1,081 frames of 1080p PNG | ms | In the fixed, whole view | Share | Target",
    );
    println!("| The README's zoom | {film:.0} | {fixed:.0} | {:.2} | 2 |", film / fixed);

    let job = format!(
        "lifereel {PATTERNS}/HashLife/metapixel-galaxy.mc.gz --size 1080p --step 2048 -n 100000 -o a.gif"
    );
    let (plain, trail) = (millis(&job), millis(&format!("{job} --color-by trail")));
    println!();
    heading("The whole galaxy, 49 frames of 1080p GIF | ms | Plain | Share | Target");
    println!("| `--color-by trail` | {trail:.0} | {plain:.0} | {:.2} | 3 |", trail / plain);
}
