//! Writes tables that are safe to open in a spreadsheet.

use std::io::{self, Write};
use std::path::Path;

use crate::{Batch, Result};

/// One cell of a table that is written.
#[derive(Clone, Debug, PartialEq)]
pub enum Field {
    /// Text, perhaps a user's. A spreadsheet will not take it for a formula.
    Text(String),
    /// A number; empty if it is not finite.
    Number(f64),
    /// An exact count.
    Integer(u128),
    /// Nothing.
    Empty,
}

impl Field {
    fn spelt(self) -> String {
        match self {
            Self::Text(text) if is_formula(&text) => format!("'{text}"),
            Self::Text(text) => text,
            Self::Number(number) if number.is_finite() => number.to_string(),
            Self::Integer(count) => count.to_string(),
            Self::Number(_) | Self::Empty => String::new(),
        }
    }
}

fn is_formula(text: &str) -> bool {
    // An id such as `-2` is shown as it is, but `+221` or `-007` would be changed.
    let is_number =
        text.parse().is_ok_and(|number: f64| number.is_normal() && number.to_string() == text);
    text.starts_with(['\t', '\r'])
        || text.trim_start().starts_with(['=', '+', '-', '@']) && !is_number
}

/// Writes a CSV file.
pub fn write_csv(
    batch: &mut Batch,
    path: &Path,
    header: &[impl AsRef<str>],
    rows: impl IntoIterator<Item = Vec<Field>>,
) -> Result<()> {
    batch.write(path, |output| write_rows(output, header, rows))
}

/// Writes CSV. The header may hold users' text too.
pub fn write_rows(
    output: impl Write,
    header: &[impl AsRef<str>],
    rows: impl IntoIterator<Item = Vec<Field>>,
) -> io::Result<()> {
    let header = header.iter().map(|name| Field::Text(name.as_ref().into())).collect();
    let mut writer = csv::Writer::from_writer(output);
    for row in std::iter::once(header).chain(rows) {
        // The crate's own conversion would hide a closed pipe's kind.
        writer.write_record(row.into_iter().map(Field::spelt)).map_err(|error| {
            match error.kind() {
                csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
                _ => io::Error::other(error),
            }
        })?;
    }
    writer.flush()
}
