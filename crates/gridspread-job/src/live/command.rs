//! A command line that can be changed, with the files that it names and that are only in memory.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, value_parser};

use super::model::Model;
use crate::error::{Error, Result};
use crate::input::Input;

/// Options that give something other than one run to show.
const NEVER_LIVE: [&str; 4] = ["runs", "merge", "explain", "watch"];

#[derive(Clone, Debug)]
pub struct CommandLine {
    pub(super) model: Model,
    pub(super) input: String,
    flags: Vec<Flag>,
    /// The folder of `files`, which is none of the user's.
    folder: String,
    /// By their paths.
    pub(super) files: BTreeMap<String, Arc<[u8]>>,
}

#[derive(Clone, Debug)]
struct Flag {
    /// Its long name, without the dashes.
    name: String,
    values: Vec<String>,
}

impl CommandLine {
    /// The options that a user typed. It refuses those that cannot be live.
    pub fn typed(model: Model, matches: &ArgMatches) -> Result<Self> {
        let (mut parser, mut typed) = (model.parser().disable_help_flag(true), Vec::new());
        parser.build();
        let is_typed = |arg: &&Arg| {
            matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine)
        };
        for arg in parser.get_arguments().filter(is_typed) {
            check_live(arg)?;
            typed.extend(occurrences(arg, matches)?);
        }
        typed.sort_by_key(|&(index, _)| index);
        let (mut input, flags): (Vec<_>, Vec<_>) =
            typed.into_iter().map(|(_, flag)| flag).partition(|flag| flag.name.is_empty());
        let mut line = Self::new(model, input.remove(0).values.remove(0), flags);
        line.hold_standard_input()?;
        Ok(line)
    }

    /// A line with no input yet.
    pub(super) fn bare(model: Model) -> Self {
        Self::new(model, String::new(), Vec::new())
    }

    fn new(model: Model, input: String, flags: Vec<Flag>) -> Self {
        let numbered = (2..).map(|number| format!("edits-{number}"));
        let mut folders = std::iter::once("edits".to_owned()).chain(numbered);
        let folder = folders.find(|name| !Path::new(name).exists()).expect("numbers do not end");
        Self { model, input, flags, folder, files: BTreeMap::new() }
    }

    /// Standard input becomes a file, so that the command can be run again.
    fn hold_standard_input(&mut self) -> Result<()> {
        let path = self.path_of("standard-input");
        let values = self.flags.iter_mut().flat_map(|flag| &mut flag.values);
        for word in values.chain([&mut self.input]).filter(|word| *word == "-") {
            if self.files.insert(path.clone(), Input::Stdin.open()?.bytes()?.into()).is_some() {
                return Err(Error::usage("only one input can be `-`, standard input"));
            }
            word.clone_from(&path);
        }
        Ok(())
    }

    pub(super) fn path_of(&self, name: &str) -> String {
        format!("{}/{name}", self.folder)
    }

    /// Keeps a file, and gives its path.
    pub(super) fn hold(&mut self, name: &str, bytes: impl Into<Vec<u8>>) -> String {
        self.files.insert(self.path_of(name), bytes.into().into());
        self.path_of(name)
    }

    pub(super) fn set_input(&mut self, name: &str, bytes: impl Into<Vec<u8>>) {
        self.files.remove(&self.input);
        self.input = self.hold(name, bytes);
    }

    pub(super) fn add_file(&mut self, flag: &str, name: &str, bytes: impl Into<Vec<u8>>) {
        let path = self.hold(name, bytes);
        self.add(flag, path);
    }

    pub(super) fn add(&mut self, name: &str, value: impl ToString) {
        self.flags.push(Flag { name: name.into(), values: vec![value.to_string()] });
    }

    pub(super) fn set(&mut self, name: &str, value: impl ToString) {
        self.remove(name);
        self.add(name, value);
    }

    /// Removes each flag of this name, and gives their values.
    pub(super) fn remove(&mut self, name: &str) -> Vec<String> {
        self.flags.extract_if(.., |flag| flag.name == name).flat_map(|flag| flag.values).collect()
    }

    pub(super) fn value(&self, name: &str) -> Option<&str> {
        Some(self.flags.iter().find(|flag| flag.name == name)?.values.first()?)
    }

    pub(super) fn has_any(&self, names: &[&str]) -> bool {
        self.flags.iter().any(|flag| names.contains(&&*flag.name))
    }

    /// The words after `gridspread`.
    pub(super) fn words(&self) -> Vec<String> {
        let here = if self.input.starts_with('-') { "./" } else { "" };
        let mut words = vec![self.model.name().into(), format!("{here}{}", self.input)];
        for Flag { name, values } in &self.flags {
            match &values[..] {
                [value] if value.starts_with('-') => words.push(format!("--{name}={value}")),
                _ => words.extend([format!("--{name}")].into_iter().chain(values.clone())),
            }
        }
        words
    }

    /// As it is typed in this system's shell, to write the raster `output`.
    pub(super) fn for_shell(&self, output: &str) -> String {
        let quote = if cfg!(windows) { quote_for_powershell } else { quote_for_sh };
        let words: Vec<_> = self.words().iter().map(|word| quote(word)).collect();
        format!("gridspread {} -o {output}", words.join(" "))
    }
}

fn check_live(arg: &Arg) -> Result<()> {
    let option = arg.get_id().as_str();
    let is_output = arg.get_value_parser().type_id() == value_parser!(PathBuf).type_id();
    let why = match option {
        _ if is_output => "which writes no file: download the result from the page",
        _ if NEVER_LIVE.contains(&option) => "which shows one run as it is edited",
        _ => return Ok(()),
    };
    Err(Error::usage(format!("`${option}` cannot go with `$live`, {why}")))
}

/// Each use of a flag, with its position on the line. The input is a flag with no name.
fn occurrences(arg: &Arg, matches: &ArgMatches) -> Result<Vec<(usize, Flag)>> {
    let (id, mut found) = (arg.get_id().as_str(), Vec::new());
    let mut positions = matches.indices_of(id).into_iter().flatten();
    for raw in matches.get_raw_occurrences(id).into_iter().flatten() {
        let text = |value: &std::ffi::OsStr| {
            let why = || format!("{}: `$live` needs names that are Unicode", value.display());
            value.to_str().map(String::from).ok_or_else(|| Error::usage(why()))
        };
        let mut values = raw.map(text).collect::<Result<Vec<_>>>()?;
        let position = positions.nth(values.len().saturating_sub(1)).unwrap_or_default();
        if !arg.get_action().takes_values() {
            values.clear();
        } else if let Some(delimiter) = arg.get_value_delimiter() {
            values = vec![values.join(&delimiter.to_string())];
        }
        found.push((position, Flag { name: arg.get_long().unwrap_or_default().into(), values }));
    }
    Ok(found)
}

/// Whether a word has only letters, digits and these marks.
fn is_plain(word: &str, marks: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
}

fn quote_for_sh(word: &str) -> String {
    if is_plain(word, "_-./,:@+") {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// PowerShell also ends a string at a curved quote.
fn quote_for_powershell(word: &str) -> String {
    let doubled = |c: char| std::iter::repeat_n(c, 1 + usize::from("'‘’‚‛".contains(c)));
    match is_plain(word, r"_-./\") {
        true => word.into(),
        false => format!("'{}'", String::from_iter(word.chars().flat_map(doubled))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(model: Model, line: &str) -> Result<CommandLine> {
        CommandLine::typed(model, &model.parser().get_matches_from(line.split(' ')))
    }

    #[test]
    fn flags_keep_their_order_and_their_values() {
        let line = "cost --from-xy -1,2 --toward a.tif --levels=1,2 --from 3,4 --neighbors 4 \
                    --from-xy 5,6 --levels 3";
        assert_eq!(
            typed(Model::Cost, line).unwrap().words().join(" "),
            "cost a.tif --from-xy=-1,2 --toward --levels 1,2 --from 3,4 --neighbours 4 \
             --from-xy 5,6 --levels 3"
        );
    }

    #[test]
    fn what_cannot_be_live_is_refused_by_name() {
        for (model, line, option) in [
            (Model::Fire, "fire a.txt -o a.tif", "`$output`"),
            (Model::Cost, "cost a.tif --paths a.geojson", "`$paths`"),
            (Model::Wildfire, "wildfire a.tif --runs 5", "`$runs`"),
        ] {
            assert!(typed(model, line).unwrap_err().to_string().starts_with(option));
        }
    }

    #[test]
    fn text_stays_text_in_a_shell() {
        assert_eq!(quote_for_sh("it's $(a) b"), r"'it'\''s $(a) b'");
        assert_eq!(quote_for_powershell("it’s $a', b"), "'it’’s $a'', b'");
        assert_eq!([quote_for_sh(""), quote_for_powershell("1,2")], ["''", "'1,2'"]);
    }
}
