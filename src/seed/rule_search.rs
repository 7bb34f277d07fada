//! Finds the rule that a pattern or `--rule` names: in the pattern's file, among lifereel's own, beside that
//! file, and in the folders that were given.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::parsed::{ParsedPattern, split_suffix};
use super::{SeedOptions, detect, text};
use crate::error::{Error, Result};
use crate::life::GridSuffix;
use crate::rules::{NumberedLine, Rule, RuleFile};

/// The file's rule and bounded grid, each unless the options give their own. Rule files that are read are
/// added to the pattern's paths.
pub fn rule_and_grid(
    parsed: &mut ParsedPattern,
    options: &SeedOptions,
) -> Result<(Rule, Option<GridSuffix>)> {
    let (line, own) = parsed.rule.clone().unwrap_or_default();
    let (own_rule, own_grid) = split_suffix(&own);
    let (rule, grid) = options.rule.as_deref().map(split_suffix).unzip();
    let in_flag = |error: Error| Error::usage(format!("--rule: {error}"));
    let in_file = |error: Error| error.at(format_args!("line {line}"));
    let folders = parsed.folder.iter().chain(&options.rule_folders).cloned().collect();
    let mut search = Search { folders, parsed };
    let rule = match rule {
        Some(path) if path.ends_with(".rule") => {
            search.read(path.as_ref()).map_err(|error| error.at("--rule"))?
        }
        Some(name) => search.find(name.trim(), in_flag)?,
        None if own_rule.trim().is_empty() => Rule::LIFE,
        None => search.find(own_rule.trim(), |error| {
            in_file(Error::input(format!("{error}; --rule overrides the file's")))
        })?,
    };
    let grid = match grid.flatten() {
        Some(grid) => Some(grid.parse().map_err(in_flag)?),
        None => own_grid.map(str::parse).transpose().map_err(in_file)?,
    };
    Ok((rule.resumed(parsed.is_odd), grid))
}

struct Search<'p> {
    folders: Vec<PathBuf>,
    parsed: &'p mut ParsedPattern,
}

impl Search<'_> {
    /// `locate` says where a name that leads nowhere was given.
    fn find(&mut self, name: &str, locate: impl Fn(Error) -> Error) -> Result<Rule> {
        if let Some((lines_before, file)) = &self.parsed.own_rule
            && RuleFile::name_in(file) == Some(name)
        {
            return RuleFile::read(&numbered(file, *lines_before), &[]).map(Rule::of_file);
        }
        let error = match name.parse() {
            Ok(rule) => return Ok(rule),
            Err(error) if !RuleFile::is_name(name) => return Err(locate(error)),
            Err(error) => error,
        };
        if let Some(path) = self.path_of(name) {
            return self.read(&path);
        }
        let shown = |folder: &PathBuf| {
            if folder == Path::new("") { "'.'".into() } else { format!("'{}'", folder.display()) }
        };
        let places = match self.folders.iter().map(shown).collect::<Vec<_>>() {
            folders if folders.is_empty() => format!("no folder was searched for {name}.rule"),
            folders => format!("{name}.rule is not in {}", folders.join(" or ")),
        };
        Err(locate(Error::input(format!(
            "{error}, the pattern has no @RULE for it, and {places}; name its folder with --rules"
        ))))
    }

    /// `name` is no path, so this stays inside the folders.
    fn path_of(&self, name: &str) -> Option<PathBuf> {
        self.folders
            .iter()
            .map(|folder| folder.join(format!("{name}.rule")))
            .find(|path| path.is_file())
    }

    fn text_of(&mut self, path: &Path) -> Result<String> {
        let file = File::open(path).map_err(|cause| {
            Error::input(format!("cannot read {}: {cause}", path.display())).because(cause)
        })?;
        self.parsed.paths.push(path.into());
        detect::read_text(file).map_err(|error| error.at(path.display()))
    }

    fn read(&mut self, path: &Path) -> Result<Rule> {
        let file = self.text_of(path)?;
        // As in Golly, Foo-bar.rule may leave its colors to Foo-shared.rule.
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let shared = path.with_file_name(format!(
            "{}-shared.rule",
            name.rsplit_once('-').map_or(&*name, |(family, _)| family)
        ));
        let shared = if shared.is_file() { self.text_of(&shared)? } else { String::new() };
        RuleFile::read(&numbered(&file, 0), &numbered(&shared, 0))
            .map(Rule::of_file)
            .map_err(|error| error.at(path.display()))
    }
}

fn numbered(file: &str, lines_before: usize) -> Vec<NumberedLine<'_>> {
    text::lines(file).map(|line| (lines_before + line.number, line.trimmed())).collect()
}
