//! `cargo bench` times lifereel beside ffmpeg, gifsicle and bgolly, and then on its own across
//! every feature.
//!
//! Name sections to run only those, as in `cargo bench -- ffmpeg features`. Soups are drawn afresh
//! for each run, so that nothing can be tuned to them.

mod defaults;
mod features;
mod inputs;
mod peers;
mod stopwatch;

/// The command's own flags, so that a job is written once for both the command and the library.
#[path = "../../src/cli"]
#[allow(dead_code, reason = "the benchmark only turns flags into jobs")]
mod cli {
    pub mod args;
    mod help;
    pub mod job;
    mod naming;
    mod options;
    mod values;
}

fn main() {
    let sections: [(&str, fn()); 12] = [
        ("ffmpeg", peers::beside_ffmpeg),
        ("video", peers::video),
        ("gifsicle", peers::beside_gifsicle),
        ("bgolly", peers::beside_bgolly),
        ("rules", peers::other_rules),
        ("memory", features::memory),
        ("builtins", features::builtins),
        ("extras", features::extras),
        ("batch", features::batch),
        ("film", defaults::film),
        ("defaults", defaults::collections),
        ("features", features::table),
    ];
    let wanted: Vec<_> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let folder = tempfile::tempdir().expect("a scratch folder");
    std::env::set_current_dir(&folder).expect("a scratch folder");
    for (name, run) in sections
        .into_iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
    {
        println!("\n## {name}\n");
        run();
    }
}
