//! Runs one pattern under two rules, each on its own thread, and saves a picture of each result.
//!
//! `cargo run --release --example compare_rules` writes `life.png` and `highlife.png`.

use std::error::Error;

use lifereel::{Options, Rule, Seed, SeedOptions, World};

const GENERATIONS: u64 = 200;

fn main() -> Result<(), Box<dyn Error>> {
    let r_pentomino = [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)];
    let seed = Seed::from_cells(r_pentomino, &SeedOptions::default())?;

    let mut runs = Vec::new();
    for (name, rule) in [("life", Rule::LIFE), ("highlife", Rule::new(&[3, 6], &[2, 3])?)] {
        let mut world = World::new(&seed.clone().with_rule(rule))?;
        runs.push((name, std::thread::spawn(move || world.advance(GENERATIONS).map(|()| world))));
    }
    for (name, run) in runs {
        let world = run.join().expect("advancing does not panic")?;
        println!("{}: {} cells at generation {GENERATIONS}", world.rule(), world.population());

        let result = Seed::from_cells(world.cells()?, &SeedOptions::default())?;
        std::fs::write(format!("{name}.png"), lifereel::render_png(&result, &Options::default())?)?;
    }
    Ok(())
}
