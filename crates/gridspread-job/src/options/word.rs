//! Values that are typed as a word, and are read alike from a flag and from a keyword.

use clap::builder::PossibleValuesParser;
use serde::{Deserialize, Deserializer, de};

use crate::error::Error;

/// The names that an option takes, each with its value.
pub(crate) type Choices<T> = &'static [(&'static str, T)];

pub(crate) trait Word: Sized {
    /// The error says what was expected.
    fn parse(text: &str) -> Result<Self, String>;
}

impl<T: Word> Word for Option<T> {
    fn parse(text: &str) -> Result<Self, String> {
        T::parse(text).map(Some)
    }
}

/// For serde's `deserialize_with`.
pub(crate) fn word<'de, D: Deserializer<'de>, T: Word>(deserializer: D) -> Result<T, D::Error> {
    T::parse(&String::deserialize(deserializer)?).map_err(de::Error::custom)
}

/// The value that `text` names, in either case and with `_` for `-`.
pub(crate) fn choose<T: Copy>(choices: &[(&str, T)], text: &str) -> Result<T, String> {
    let typed = text.replace('_', "-");
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&typed));
    found.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        let (last, others) = names.split_last().expect("there is a choice");
        format!("expected {} or {last}", others.join(", "))
    })
}

/// The value that an option names, if it was given.
pub(crate) fn chosen<T: Copy>(
    option: &str,
    choices: &[(&str, T)],
    name: &Option<String>,
) -> Result<Option<T>, Error> {
    let refuse = |why| Error::usage(format!("`${option}`: {why}"));
    name.as_deref().map(|name| choose(choices, name).map_err(refuse)).transpose()
}

/// A flag's parser, which lists the names in the help.
pub(crate) fn names<T>(choices: &[(&'static str, T)]) -> PossibleValuesParser {
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name))
}
