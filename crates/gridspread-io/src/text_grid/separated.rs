//! The rectangle of cells within rows of separated fields.

use std::ops::Range;

use crate::fields::Separator;
use crate::limits::check_shape;
use crate::{Error, Result, Text};

#[derive(Clone, Debug)]
pub(super) struct Separated {
    pub(super) separator: Separator,
    rows: Vec<Range<usize>>,
    /// Which fields of each row are cells.
    cols: Range<usize>,
}

/// Which of a row's fields hold something.
struct Filled {
    fields: usize,
    count: usize,
    span: Range<usize>,
}

impl Filled {
    fn of(row: &str, separator: Separator) -> Self {
        let mut filled = Self { fields: 0, count: 0, span: 0..0 };
        for field in separator.split(row) {
            if !field.is_empty() {
                let start = if filled.count == 0 { filled.fields } else { filled.span.start };
                (filled.count, filled.span) = (filled.count + 1, start..filled.fields + 1);
            }
            filled.fields += 1;
        }
        filled
    }
}

impl Separated {
    /// Spreadsheets leave empty rows and columns around a grid, and these are dropped. But where
    /// empty fields stand among the cells they mean no-data, and only trailing columns go.
    pub(super) fn new(
        text: &Text,
        rows: Vec<&str>,
        separator: Separator,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let mut rows: Vec<_> =
            rows.into_iter().map(|row| (row, Filled::of(row, separator))).collect();
        let used = || rows.iter().map(|(_, filled)| filled).filter(|filled| filled.count > 0);
        let start = used().map(|filled| filled.span.start).min().unwrap_or(0);
        let mut cols = start..used().map(|filled| filled.span.end).max().unwrap_or(0);
        let before = (rows.len(), used().map(|filled| filled.fields).min().unwrap_or(0));
        if used().any(|filled| filled.count < cols.len()) {
            check_lengths(text, &rows, separator)?;
            cols.start = 0;
            rows.retain(|(_, filled)| filled.fields >= cols.end);
        } else {
            rows.retain(|(_, filled)| filled.count > 0);
        }
        if (rows.len(), cols.len()) != before {
            let name = text.name();
            warnings.push(format!("{name}: skipped empty rows or columns; write # for no-data"));
        }
        check_shape(text.name(), rows.len(), cols.len())?;
        let rows = rows.into_iter().map(|(row, _)| text.range_of(row)).collect();
        let grid = Self { separator, rows, cols };
        grid.refuse_labels(text)?;
        Ok(grid)
    }

    pub(super) fn shape(&self) -> (usize, usize) {
        (self.rows.len(), self.cols.len())
    }

    pub(super) fn row<'a>(&self, text: &'a Text, row: usize) -> impl Iterator<Item = &'a str> {
        let fields = self.separator.split(&text.as_str()[self.rows[row].clone()]);
        fields.skip(self.cols.start).take(self.cols.len())
    }

    /// Every cell, in reading order.
    pub(super) fn fields<'a>(&self, text: &'a Text) -> impl Iterator<Item = &'a str> {
        (0..self.rows.len()).flat_map(|row| self.row(text, row))
    }

    /// pandas numbers the rows and columns that it saves, and those numbers would pass for cells.
    fn refuse_labels(&self, text: &Text) -> Result<()> {
        let is_label = |(index, field): (usize, &str)| match index {
            0 => field.is_empty(),
            _ => field.parse() == Ok(index - 1),
        };
        let first_column = (0..self.rows.len()).filter_map(|row| self.row(text, row).next());
        let (rows, cols) = self.shape();
        if rows.min(cols) > 2
            && self.row(text, 0).enumerate().chain(first_column.enumerate()).all(is_label)
        {
            return Err(text.error(
                "the first row and column are labels 0, 1, 2...: save the grid without them \
                 (in pandas, with header=False and index=False)",
            ));
        }
        Ok(())
    }
}

/// Every row that holds something must have as many fields as the first.
fn check_lengths(text: &Text, rows: &[(&str, Filled)], separator: Separator) -> Result<()> {
    let mut used = rows.iter().filter(|(_, filled)| filled.count > 0);
    let expected = used.next().map_or(0, |(_, first)| first.fields);
    used.find(|(_, filled)| filled.fields != expected).map_or(Ok(()), |(row, filled)| {
        let end = &row[row.trim_end().len()..];
        Err(ragged(
            text,
            separator.split(row).nth(expected).unwrap_or(end),
            filled.fields,
            expected,
        ))
    })
}

/// The error for a row of the wrong length. `place` is its first extra cell, or its end.
pub(super) fn ragged(text: &Text, place: &str, found: usize, expected: usize) -> Error {
    let cells = if found == 1 { "cell" } else { "cells" };
    text.error_at(place, format!("this row has {found} {cells}, but the first row has {expected}"))
}
