//! The directions that a cost's routes may take.

use std::fmt;
use std::str::FromStr;

use gridspread::Neighbours;
use serde::{Deserialize, Deserializer, de};

use crate::error::{Error, Result};

const EXPECTED: &str = "4, 8 or 16, or any";

/// The value of `neighbours`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Directions {
    Count(usize),
    Any,
}

impl Default for Directions {
    fn default() -> Self {
        Self::Count(8)
    }
}

impl Directions {
    /// The steps of the graph. Any angle adds to those of eight neighbours.
    pub(super) fn neighbours(self) -> Result<Neighbours> {
        let Self::Count(count) = self else { return Ok(Neighbours::Eight) };
        let refusal = || Error::usage(format!("`$neighbours` must be {EXPECTED}, not {count}"));
        Neighbours::from_count(count).ok_or_else(refusal)
    }

    /// Refuses back links, unless each cell's parent touches it.
    pub(super) fn check_backlink(self) -> Result<()> {
        let moves = match self {
            Self::Count(16) => "knight's moves",
            Self::Any => "moves at any angle",
            Self::Count(_) => return Ok(()),
        };
        Err(Error::usage(format!(
            "`$backlink` has no codes for {moves}, so `$neighbours` must be 4 or 8"
        )))
    }
}

impl FromStr for Directions {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.eq_ignore_ascii_case("any") {
            true => Ok(Self::Any),
            false => text.parse().map(Self::Count).map_err(|_| format!("expected {EXPECTED}")),
        }
    }
}

impl fmt::Display for Directions {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => count.fmt(out),
            Self::Any => out.write_str("any"),
        }
    }
}

impl<'de> Deserialize<'de> for Directions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        let count = value.as_u64().map(|count| Self::Count(count as usize));
        let any = (value == "any").then_some(Self::Any);
        count.or(any).ok_or_else(|| de::Error::custom(format!("expected {EXPECTED}")))
    }
}
