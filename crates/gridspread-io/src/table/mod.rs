//! The reader that every table shares: CSV as spreadsheets, scripts and people write it.

mod classes;
mod header;
mod header_search;
mod records;
mod roads;
mod slopes;
pub(crate) mod workbook;
mod write;

use std::borrow::Cow;
use std::sync::OnceLock;

use crate::error::quoted;
use crate::text::number::{Habits, is_missing, read_number};
use crate::{Error, Result, Text};
pub use classes::{ClassTable, read_class_labels};
pub(crate) use header::{Column, Header, TITLE_LINES};
use records::Record;
pub use roads::{RoadClass, read_road_classes, road_key};
pub use slopes::read_slope_factors;
pub use write::{Field, write_csv, write_rows};

/// Rows of fields under named columns.
#[derive(Debug)]
pub(crate) struct Table {
    text: Text,
    header: Header,
    records: Vec<Record>,
    /// How each column writes its numbers, and last the whole table.
    habits: Vec<OnceLock<Habits>>,
}

impl Table {
    /// Reads a table whose header is the line, near the top, with the most of the `known` names.
    /// One with no header has the `assumed` columns, if any are given.
    pub(crate) fn read(text: Text, known: &[&str], assumed: &[&str]) -> Result<Self> {
        Self::below(Header::find(&text, known, assumed)?, text)
    }

    /// Reads the rows of the text in which `header` was found.
    pub(crate) fn below(header: Header, text: Text) -> Result<Self> {
        let records = header.records(&text)?;
        let habits = vec![OnceLock::new(); header.width() + 1];
        let table = Self { text, header, records, habits };
        table.check_lengths()?;
        Ok(table)
    }

    /// A row of the wrong length has its fields in the wrong columns, unless it only leaves out
    /// empty ones at its end.
    fn check_lengths(&self) -> Result<()> {
        let mut all_full = true;
        for (index, record) in self.records.iter().enumerate() {
            let content = &self.text.as_str()[record.range.clone()];
            let found = self.header.count_fields(&self.text, content)?;
            let is_short = found < self.header.width();
            if is_short && all_full && index > 0 && record.range.end == self.text.as_str().len() {
                let advice = "the file may be cut short; if it is not, end it with a line break";
                return Err(self.text.error_at(content, self.header.too_few(found, advice)));
            }
            all_full &= !is_short;
        }
        Ok(())
    }

    /// Every column, from the left.
    pub(crate) fn columns(&self) -> impl Iterator<Item = Column> + use<> {
        self.header.columns()
    }

    /// A column's name, as it was typed.
    pub(crate) fn header(&self, column: Column) -> &str {
        self.header.name(column)
    }

    /// The column with the first of these names that the table has. Two of one name are an error.
    pub(crate) fn column(&self, names: &[&str]) -> Result<Option<Column>> {
        self.header.column(names)
    }

    /// As [`column`](Self::column), for a column that must be there.
    pub(crate) fn require(&self, names: &[&str]) -> Result<Column> {
        self.column(names)?
            .ok_or_else(|| self.lacks(&format!("a column called {}", names.join(" or "))))
    }

    /// The error for a table without the columns that are `wanted`.
    pub(crate) fn lacks(&self, wanted: &str) -> Error {
        self.header.lacks(wanted)
    }

    /// A fault in the table as a whole.
    pub(crate) fn error(&self, message: impl ToString) -> Error {
        self.text.error(message)
    }

    /// The rows that hold something, from the top.
    pub(crate) fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        self.records.iter().map(|record| {
            let content = &self.text.as_str()[record.range.clone()];
            Row {
                table: self,
                line: record.line,
                content,
                fields: self.header.separator.split(content).take(self.header.width()).collect(),
            }
        })
    }

    /// How a column writes its numbers, and how the whole table does.
    fn habits(&self, column: Column) -> (Habits, Habits) {
        let own = self.habits[column.0]
            .get_or_init(|| Habits::of(self.rows().map(|row| row.text(column))));
        let all = self.habits[self.header.width()]
            .get_or_init(|| Habits::of(self.rows().flat_map(|row| row.fields)));
        (*own, *all)
    }
}

/// One of a table's rows.
#[derive(Debug)]
pub(crate) struct Row<'a> {
    table: &'a Table,
    line: usize,
    content: &'a str,
    fields: Vec<&'a str>,
}

impl<'a> Row<'a> {
    /// Its line in the file, from 1.
    pub(crate) fn line(&self) -> usize {
        self.line
    }

    /// A field as it stands in the file; empty if the row ends before it.
    pub(crate) fn text(&self, column: Column) -> &'a str {
        self.fields.get(column.0).copied().unwrap_or(&self.content[self.content.len()..])
    }

    /// The columns in which it holds something.
    pub(crate) fn filled(&self) -> impl Iterator<Item = Column> {
        self.table
            .columns()
            .zip(&self.fields)
            .filter(|(_, field)| !field.is_empty())
            .map(|(column, _)| column)
    }

    /// A field that holds a name, with its doubled quotes made single.
    pub(crate) fn label(&self, column: Column) -> Cow<'a, str> {
        let field = self.text(column);
        if field.contains("\"\"") { field.replace("\"\"", "\"").into() } else { field.into() }
    }

    /// A field's finite number, or `None` if it is blank, `NA` or the like.
    pub(crate) fn optional_number(&self, column: Column) -> Result<Option<f64>> {
        let field = self.text(column);
        if is_missing(field) {
            return Ok(None);
        }
        match read_number(field, self.table.header.separator, || self.table.habits(column)) {
            Ok(value) if value.is_finite() => Ok(Some(value)),
            Ok(_) => {
                Err(self.error_in(column, format!("{} is not a finite number", quoted(field))))
            }
            Err(message) => Err(self.error_in(column, message)),
        }
    }

    /// A field's finite number.
    pub(crate) fn number(&self, column: Column) -> Result<f64> {
        self.optional_number(column)?.ok_or_else(|| self.error_in(column, "a number is needed"))
    }

    /// A fault in the row.
    pub(crate) fn error(&self, message: impl ToString) -> Error {
        self.table.text.error_at(self.content, message)
    }

    /// A fault in one field. The message is given after the column's name.
    pub(crate) fn error_in(&self, column: Column, message: impl std::fmt::Display) -> Error {
        self.table.text.error_at(self.text(column), self.table.header.in_column(column, message))
    }
}
