//! Other seeds that are put into a seed's world, and single cells that are flipped.

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use super::parsed::{ParsedPattern, check_memory, listed};
use super::source::Source;
use super::{Seed, SeedOptions, states};
use crate::analysis::check_generation;
use crate::error::{Error, Result};
use crate::life::{CellSet, Cells, MAX_COORDINATE, Pattern, Resources, World};
use crate::rules::Rule;

/// How an added seed is turned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Turn {
    /// A quarter turn clockwise.
    Rot90,
    /// A half turn.
    Rot180,
    /// A quarter turn counterclockwise.
    Rot270,
    /// Left and right change places.
    FlipX,
    /// Top and bottom change places.
    FlipY,
}

impl Turn {
    fn named(word: &str) -> Option<Self> {
        Some(match word.to_ascii_lowercase().as_str() {
            "rot90" => Self::Rot90,
            "rot180" => Self::Rot180,
            "rot270" => Self::Rot270,
            "flip-x" => Self::FlipX,
            "flip-y" => Self::FlipY,
            _ => return None,
        })
    }

    fn apply(self, (x, y): (i64, i64)) -> (i64, i64) {
        match self {
            Self::Rot90 => (-y, x),
            Self::Rot180 => (-x, -y),
            Self::Rot270 => (y, -x),
            Self::FlipX => (-x, y),
            Self::FlipY => (x, -y),
        }
    }
}

/// Another seed in the same world. It parses from `SEED@X,Y[,TURN][,+N]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Addition {
    /// Anything that [`Seed::load`] takes.
    pub source: PathBuf,
    /// Where the top-left of its live cells goes, from the top-left of the seed as written.
    pub at: (i64, i64),
    /// How it is turned before it is put there.
    pub turn: Option<Turn>,
    /// How far it is evolved first, alone and under the world's rule.
    pub generations: u64,
}

impl FromStr for Addition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = || {
            let (source, rest) = text.rsplit_once('@').filter(|(source, _)| !source.is_empty())?;
            let mut parts = rest.split(',').map(str::trim);
            let at = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
            let (mut turn, mut generations) = (None, None);
            for part in parts {
                match part.strip_prefix('+') {
                    Some(count) if generations.is_none() => generations = Some(count.parse().ok()?),
                    None if turn.is_none() => turn = Some(Turn::named(part)?),
                    _ => return None,
                }
            }
            Some(Self { source: source.into(), at, turn, generations: generations.unwrap_or(0) })
        };
        read().ok_or_else(|| {
            Error::usage(
                "expected SEED@X,Y, and then perhaps a turn (rot90, rot180, rot270, flip-x or \
                 flip-y) and +GENERATIONS, such as glider@20,-3,flip-x,+2",
            )
        })
    }
}

/// Puts the additions into `parsed`.
pub fn add_all(parsed: &mut ParsedPattern, rule: Rule, options: &SeedOptions) -> Result<()> {
    if options.additions.is_empty() {
        return Ok(());
    }
    let alone = SeedOptions {
        font: options.font.clone(),
        max_memory: options.max_memory,
        ..SeedOptions::default()
    };
    let mut cells = parsed.pattern.read(|cells| listed(cells, options.max_memory))?;
    for addition in &options.additions {
        let in_flag = |error: Error| error.at("--add");
        let (left, top) = position(parsed, addition.at).map_err(in_flag)?;
        check_generation(addition.generations).map_err(in_flag)?;
        if Seed::is_soup(&addition.source) {
            return Err(Error::usage(
                "--add random could never be repeated; save a soup with -o soup.rle, and add that",
            ));
        }
        let source = Source::of(&addition.source);
        let mut added = source.read(&alone).map_err(in_flag)?;
        states::fit(&mut added, rule, &alone).map_err(|error| in_flag(source.locate(error)))?;
        let resources = Resources { threads: 1, max_memory: options.max_memory };
        let world = World::new(&added.pattern, None, rule.resumed(added.is_odd), resources)?;
        let evolved = listed(&world.after(addition.generations, &())?, options.max_memory)
            .map_err(in_flag)?;
        let turned: Cells = evolved
            .points_with_states()
            .map(|(cell, state)| (addition.turn.map_or(cell, |turn| turn.apply(cell)), state))
            .collect();
        match turned.bounds() {
            Some(bounds) => cells.merge(&turned.shifted(left - bounds.x, top - bounds.y)),
            None => parsed.warnings.push(format!(
                "--add {} has no effect: it has no live cell",
                addition.source.display()
            )),
        }
        check_memory(cells.bytes(), options.max_memory)?;
        parsed.warnings.extend(added.warnings.iter().map(|warning| source.located(warning)));
        parsed.paths.extend(added.paths);
    }
    // An added seed may have evolved into any of the rule's states.
    states::allow_all(parsed, rule);
    parsed.pattern = Pattern::Cells(Arc::new(cells));
    Ok(())
}

/// Flips the cells in `parsed`, and returns its pattern as it was if there are any.
pub fn toggle_all(parsed: &mut ParsedPattern, options: &SeedOptions) -> Result<Option<Pattern>> {
    if options.toggles.is_empty() {
        return Ok(None);
    }
    let mut cells = parsed.pattern.read(|cells| listed(cells, options.max_memory))?;
    for &at in &options.toggles {
        let (x, y) = position(parsed, at).map_err(|error| error.at("--toggle"))?;
        match cells.contains((x, y)) {
            true => cells = Cells::without(&cells, &Cells::from_iter([(x, y)])),
            false => cells.set_state((x, y), 1),
        }
    }
    Ok(Some(std::mem::replace(&mut parsed.pattern, Pattern::Cells(Arc::new(cells)))))
}

/// In the world's own coordinates.
fn position(parsed: &ParsedPattern, (x, y): (i64, i64)) -> Result<(i64, i64)> {
    if x.unsigned_abs().max(y.unsigned_abs()) > MAX_COORDINATE as u64 / 2 {
        return Err(Error::usage("the position is past the limit of 2^58 cells from the seed"));
    }
    Ok((parsed.origin.0 + x, parsed.origin.1 + y))
}
