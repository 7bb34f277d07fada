//! Golly's `.rule` files: `@RULE name`, then sections such as `@TABLE`, `@TREE` and `@COLORS`.

use std::fmt;

use super::tree::RuleTree;
use super::{table, tree};
use crate::error::{Error, Result};

/// A line of text, after its number in its file.
pub type NumberedLine<'t> = (usize, &'t str);

/// What common file systems allow, less the extension.
const LONGEST_NAME_BYTES: usize = 250;

pub type Rgb = [u8; 3];

#[derive(PartialEq, Eq)]
pub struct RuleFile {
    pub name: String,
    pub tree: RuleTree,
    /// For each state; empty if the file has no `@COLORS`.
    pub colors: Vec<Option<Rgb>>,
    /// The file as far as it is read, which a saved pattern carries along.
    pub text: String,
}

pub fn at_line(number: usize, why: impl Into<String>) -> Error {
    Error::input(why).at(format_args!("line {number}"))
}

impl RuleFile {
    /// The name that `line` gives, if it is the first of a rule.
    pub fn name_in(line: &str) -> Option<&str> {
        line.trim().strip_prefix("@RULE")?.split_whitespace().next()
    }

    /// Whether a rule file may be called this. No such name is a path.
    pub fn is_name(name: &str) -> bool {
        let is_plain = |c: char| c.is_alphanumeric() || "-_+.".contains(c);
        (1..=LONGEST_NAME_BYTES).contains(&name.len())
            && name.chars().all(is_plain)
            && !name.starts_with('.')
    }

    /// `shared` are the lines of a file that has the colors, if this one has none.
    pub fn read(lines: &[NumberedLine], shared: &[NumberedLine]) -> Result<Self> {
        let Some((first, name)) =
            lines.iter().find_map(|&(number, line)| Some((number, Self::name_in(line)?)))
        else {
            return Err(at_line(1, "a rule file starts with @RULE and its name"));
        };
        if !Self::is_name(name) {
            return Err(at_line(first, "a rule's name has only letters, digits and - _ + ."));
        }
        let (kind, heading, transitions) = section(lines, &["@TABLE", "@TREE"])
            .ok_or_else(|| at_line(first, "the rule has neither a @TABLE nor a @TREE"))?;
        let tree = match kind {
            "@TABLE" => table::read(heading, &transitions)?,
            _ => tree::read(heading, &transitions)?,
        };
        if tree.next([0; 9]) != 0 {
            return Err(at_line(
                heading,
                "the rule would fill the whole empty plane; state 0 has to stay 0 among its own kind",
            ));
        }
        let mut text = format!("@RULE {name}\n{kind}\n");
        text.extend(transitions.iter().flat_map(|&(_, line)| [line, "\n"]));
        let mut colors = Vec::new();
        if let Some((kind, _, lines)) =
            section(lines, &["@COLORS"]).or_else(|| section(shared, &["@COLORS"]))
        {
            colors = read_colors(&lines, tree.states.into());
            text.extend(
                [kind]
                    .into_iter()
                    .chain(lines.iter().map(|&(_, line)| line))
                    .flat_map(|line| [line, "\n"]),
            );
        }
        Ok(Self { name: name.into(), tree, colors, text })
    }
}

/// The first section that has one of these `headings`: that heading, its line, and its lines without
/// comments.
fn section<'t>(
    lines: &[NumberedLine<'t>],
    headings: &[&'static str],
) -> Option<(&'static str, usize, Vec<NumberedLine<'t>>)> {
    let heading_of = |line: &str| {
        headings.iter().copied().find(|&heading| line.split_whitespace().next() == Some(heading))
    };
    let (start, heading) =
        lines.iter().enumerate().find_map(|(index, (_, line))| Some((index, heading_of(line)?)))?;
    let mut content = Vec::new();
    for &(number, line) in
        lines[start + 1..].iter().take_while(|(_, line)| !line.trim_start().starts_with('@'))
    {
        let line = line.split('#').next().unwrap_or(line).trim();
        content.extend((!line.is_empty()).then_some((number, line)));
    }
    Some((heading, lines[start].0, content))
}

/// As in Golly, a line that is neither a state's color nor a gradient is ignored.
fn read_colors(lines: &[NumberedLine], states: usize) -> Vec<Option<Rgb>> {
    let mut colors = vec![None; states];
    for (_, line) in lines {
        let numbers: Vec<u8> =
            line.split_whitespace().map_while(|word| word.parse().ok()).collect();
        match numbers[..] {
            [_, _, _, _, _, _, ..] => {
                for (step, color) in colors[1..].iter_mut().enumerate() {
                    let share = step as f32 / (states - 2).max(1) as f32;
                    let channel = |at: usize| {
                        f32::from(numbers[at]) * (1.0 - share) + f32::from(numbers[at + 3]) * share
                    };
                    *color = Some([0, 1, 2].map(|at| channel(at).round() as u8));
                }
            }
            [state, red, green, blue, ..] if usize::from(state) < states => {
                colors[usize::from(state)] = Some([red, green, blue])
            }
            _ => {}
        }
    }
    colors
}

impl fmt::Debug for RuleFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RuleFile").field("name", &self.name).finish_non_exhaustive()
    }
}
