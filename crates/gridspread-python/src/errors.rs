//! A job's errors and warnings, in Python's words.

use std::fmt::Display;
use std::io;

use gridspread_job::Error;
use gridspread_job::options::spell;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

pyo3::import_exception!(gridspread._errors, InputError);
pyo3::import_exception!(gridspread._errors, UsageError);

/// The method of a result that stands for an option, unless the option is a keyword.
fn method(option: &str) -> Option<String> {
    Some(match option {
        "output" => "save".into(),
        "json" => "summary".into(),
        "nearest" | "area" | "sizes" => format!("save_{option}"),
        "steps" | "play" | "backlink" | "paths" | "matrix" | "corridor" | "table" | "counts"
        | "head_rate" | "flame_length" | "intensity" | "probability" | "save_runs" | "sites"
        | "unserved" | "agreement" | "fire_type" | "best_bomb" => option.into(),
        _ => return None,
    })
}

/// Spells the options in a summary.
pub fn in_prose(text: &str) -> String {
    spell(text, |option| method(option).unwrap_or_else(|| option.into()))
}

/// Spells the options in an error or a warning as they would be typed.
fn as_typed(message: &str) -> String {
    spell(message, |option| method(option).unwrap_or_else(|| format!("{option}=")))
}

pub fn warnings(lines: &[String]) -> Vec<String> {
    lines.iter().map(|line| as_typed(line)).collect()
}

pub fn raise(error: Error) -> PyErr {
    let message = as_typed(&error.to_string());
    match error {
        Error::Usage(_) => UsageError::new_err(message),
        Error::Os { kind, .. } => io::Error::new(kind, message).into(),
        Error::Cancelled => PyKeyboardInterrupt::new_err(()),
        _ => InputError::new_err(message),
    }
}

/// The refusal of the argument called `name`.
pub fn refuse(name: impl Display, why: impl Display) -> PyErr {
    UsageError::new_err(format!("`{name}`: {why}"))
}
