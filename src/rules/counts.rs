//! The notation of births and survivals by neighbor count, such as `B3/S23`, `B2-a/S12` and `B2/S34H`.

use super::Neighborhood;
use super::hensel::{letter_of, letters_for};
use super::truth::{CENTER, PATTERNS, Truth};

pub fn suffix_of(neighborhood: Neighborhood) -> &'static str {
    match neighborhood {
        Neighborhood::Moore => "",
        Neighborhood::VonNeumann => "V",
        Neighborhood::Hexagonal => "H",
    }
}

/// `text` is in lower case, without spaces.
pub fn read(text: &str) -> Option<Truth> {
    let without_suffix = |neighborhood| {
        Some((text.strip_suffix(&suffix_of(neighborhood).to_lowercase())?, neighborhood))
    };
    let (text, neighborhood) = Neighborhood::ALL.into_iter().rev().find_map(without_suffix)?;
    let trimmed = |first: &'_ str| first.strip_suffix(['/', '_']).unwrap_or(first).to_owned();
    let (birth, survival) = if let Some(rest) = text.strip_prefix('b') {
        let (birth, survival) = rest.split_once('s').unwrap_or((rest, ""));
        (trimmed(birth), survival.into())
    } else if let Some(rest) = text.strip_prefix('s') {
        let (survival, birth) = rest.split_once('b')?;
        (birth.into(), trimmed(survival))
    } else {
        let (survival, birth) = text.split_once('/')?;
        (birth.into(), survival.into())
    };
    let is_alive = Truth::of(|pattern| pattern & CENTER != 0);
    Some(
        read_counts(&birth, neighborhood)? & !is_alive
            | read_counts(&survival, neighborhood)? & is_alive,
    )
}

/// The patterns that one half of a rule lists.
fn read_counts(mut text: &str, neighborhood: Neighborhood) -> Option<Truth> {
    let mut listed = Truth::NEVER;
    while let Some(digit) = text.chars().next() {
        let count = digit.to_digit(neighborhood.cells().count_ones() + 1)?;
        let end = text[1..].find(|c: char| c.is_ascii_digit()).map_or(text.len(), |at| at + 1);
        let letters = text[1..end].strip_prefix('-').unwrap_or(&text[1..end]);
        let are_left_out = letters.is_empty() || text[1..].starts_with('-');
        let known =
            if neighborhood == Neighborhood::Moore { letters_for(count) } else { String::new() };
        if !letters.chars().all(|letter| known.contains(letter)) {
            return None;
        }
        let has_letter = |pattern| {
            !letters.is_empty() && letter_of(pattern).is_some_and(|letter| letters.contains(letter))
        };
        listed = listed
            | Truth::of(|pattern| {
                neighborhood.count(pattern) == count && has_letter(pattern) != are_left_out
            });
        text = &text[end..];
    }
    Some(listed)
}

/// The shortest spelling of `table` for this neighborhood, if it has one.
pub fn spell(table: Truth, neighborhood: Neighborhood) -> Option<String> {
    let [birth, survival] = halves(table, neighborhood)?;
    Some(format!("B{birth}/S{survival}{}", suffix_of(neighborhood)))
}

/// Its births and its survivals.
pub fn halves(table: Truth, neighborhood: Neighborhood) -> Option<[String; 2]> {
    let [birth, survival] = [0, CENTER].map(|middle| {
        let counts = 0..=neighborhood.cells().count_ones();
        counts.map(|count| spell_count(table, neighborhood, middle, count)).collect::<String>()
    });
    let text = format!("B{birth}/S{survival}{}", suffix_of(neighborhood));
    (read(&text.to_lowercase()) == Some(table)).then_some([birth, survival])
}

fn spell_count(table: Truth, neighborhood: Neighborhood, middle: u16, count: u32) -> String {
    let patterns = (0..PATTERNS)
        .filter(|&pattern| pattern & CENTER == middle && neighborhood.count(pattern) == count);
    let (living, dying): (Vec<_>, Vec<_>) = patterns.partition(|&pattern| table.holds(pattern));
    if living.is_empty() || dying.is_empty() {
        return if dying.is_empty() { count.to_string() } else { String::new() };
    }
    let lives = |letter: &char| living.iter().any(|&pattern| letter_of(pattern) == Some(*letter));
    let (listed, left_out): (String, String) = letters_for(count).chars().partition(lives);
    if listed.len() <= left_out.len() + 1 {
        format!("{count}{listed}")
    } else {
        format!("{count}-{left_out}")
    }
}
