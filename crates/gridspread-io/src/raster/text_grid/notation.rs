//! How a grid was typed, so that it can be printed and blamed in the user's own spelling.

use gridspread::{Cell, Values};

use super::separated::Separated;
use crate::{Error, Text};

/// How a grid's cells were written down.
#[derive(Clone, Debug)]
pub enum Notation {
    /// A character a cell.
    Characters,
    /// A game map, whose open cells are printed as `.`.
    Map,
    /// Numbers with something between them.
    Separated(Spelling),
    /// Not typed by anyone: a raster file or an array.
    Binary,
}

/// The text of a grid of separated numbers.
#[derive(Clone, Debug)]
pub struct Spelling {
    pub(super) text: Text,
    pub(super) grid: Separated,
}

impl Notation {
    /// What was typed between two cells.
    pub fn separator(&self) -> &'static str {
        match self {
            Self::Characters | Self::Map => "",
            Self::Separated(spelling) => spelling.grid.separator.as_str(),
            Self::Binary => " ",
        }
    }

    /// Calls `visit` with each column of the row and the cell as it was typed. Where nothing was
    /// typed, a value has its shortest spelling and no-data is `#`.
    pub fn spell_row(&self, values: &Values, row: usize, mut visit: impl FnMut(usize, &str)) {
        if let Self::Separated(Spelling { text, grid }) = self {
            return grid.row(text, row).enumerate().for_each(|(col, field)| visit(col, field));
        }
        let single = matches!(values.numbers(), gridspread::Numbers::F32(_));
        let mut cells = vec![0.0; values.cols()];
        values.read((row, 0), &mut cells);
        for (col, value) in cells.into_iter().enumerate() {
            let digit = value as usize;
            match value {
                _ if value.is_nan() => visit(col, "#"),
                _ if matches!(self, Self::Map) => visit(col, "."),
                _ if digit < 10 && digit as f64 == value => {
                    visit(col, &"0123456789"[digit..=digit])
                }
                _ if single => visit(col, &(value as f32).to_string()),
                _ => visit(col, &value.to_string()),
            }
        }
    }

    /// A fault at the line and column of a cell, where the text was kept.
    pub fn error_at(&self, (row, col): Cell, message: impl ToString) -> Option<Error> {
        let Self::Separated(Spelling { text, grid }) = self else { return None };
        Some(text.error_at(grid.row(text, row).nth(col)?, message))
    }
}
