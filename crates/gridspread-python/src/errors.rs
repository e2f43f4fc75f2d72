//! A job's errors and warnings, in Python's words.

use std::io;

use gridspread_job::{Error, respell};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

pyo3::import_exception!(gridspread._errors, InputError);
pyo3::import_exception!(gridspread._errors, UsageError);

/// Rewrites the command's flags as the arguments and methods that stand for them.
pub fn reword(message: &str) -> String {
    respell(message, |flag| {
        let name = flag.replace('-', "_");
        match name.split_at(name.find('_').unwrap_or(name.len())) {
            ("from", frame) => format!("sources{frame}"),
            ("to", frame) => format!("targets{frame}"),
            ("nearest" | "area" | "sizes", "") => format!("save_{name}"),
            ("output", "") => "save".into(),
            ("json", "") => "summary".into(),
            _ => name,
        }
    })
}

pub fn warnings(lines: &[String]) -> Vec<String> {
    lines.iter().map(|line| reword(line)).collect()
}

pub fn raise(error: Error) -> PyErr {
    let message = reword(&error.to_string());
    match error {
        Error::Usage(_) => UsageError::new_err(message),
        Error::Os { kind, .. } => io::Error::new(kind, message).into(),
        Error::Cancelled => PyKeyboardInterrupt::new_err(()),
        _ => InputError::new_err(message),
    }
}

/// The refusal of the argument called `name`.
pub fn refuse(name: &str, why: impl std::fmt::Display) -> PyErr {
    UsageError::new_err(format!("`{name}`: {why}"))
}
