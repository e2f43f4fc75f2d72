//! The reader that every table shares: CSV as spreadsheets, scripts and people write it.

mod header;
mod records;

use std::borrow::Cow;
use std::sync::OnceLock;

use crate::error::quoted;
use crate::fields::Separator;
use crate::limits::MAX_COLUMNS;
use crate::names::same_name;
use crate::number::{Habits, is_missing, read_number};
use crate::{Error, Result, Text};
use header::{column_names, find_first_row, find_header};
use records::Record;

/// How many lines from the top are searched for the header.
pub const TITLE_LINES: usize = 100;

/// Rows of fields under named columns.
#[derive(Debug)]
pub(crate) struct Table {
    text: Text,
    separator: Separator,
    headers: Vec<String>,
    records: Vec<Record>,
    /// How each column writes its numbers, and last the whole table.
    habits: Vec<OnceLock<Habits>>,
}

/// One of a table's columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Column(usize);

impl Table {
    /// Reads a table whose header is the line, near the top, with the most of the `known` names.
    /// One with no header has the `assumed` columns, if any are given.
    pub(crate) fn read(text: Text, known: &[&str], assumed: &[&str]) -> Result<Self> {
        let lines = text.as_str().lines().filter(|line| !line.trim().is_empty());
        let lines: Vec<_> = lines.take(TITLE_LINES).collect();
        let header = find_header(&lines, known);
        let Some((line, separator)) = header.or_else(|| find_first_row(&lines, assumed.len()))
        else {
            let Some(first) = lines.first() else { return Err(text.error("the file is empty")) };
            let message = match known {
                [] => format!("found no row of {}", assumed.join(", ")),
                _ => format!("found no header with any of the columns {}", known.join(", ")),
            };
            return Err(text.error_at(first, message));
        };
        let mut records = records::read(&text, line, separator, header.is_some())?;
        let headers = match header {
            Some(_) => column_names(&text.as_str()[records.remove(0).range], separator),
            None => assumed.iter().map(|&name| name.into()).collect(),
        };
        if headers.len() > MAX_COLUMNS {
            let message = format!("the table has more than the limit of {MAX_COLUMNS} columns");
            return Err(text.error(message));
        }
        let habits = vec![OnceLock::new(); headers.len() + 1];
        let table = Self { text, separator, headers, records, habits };
        table.check_lengths()?;
        Ok(table)
    }

    /// A row of the wrong length has its fields in the wrong columns, unless it only leaves out
    /// empty ones at its end.
    fn check_lengths(&self) -> Result<()> {
        let (count, mut all_full) = (self.headers.len(), true);
        for (index, record) in self.records.iter().enumerate() {
            let content = &self.text.as_str()[record.range.clone()];
            let mut fields = self.separator.split(content);
            let found = fields.by_ref().take(count).count();
            if let Some(extra) = fields.find(|field| !field.is_empty()) {
                let separator = quoted(self.separator.as_str());
                let advice = format!("a field with {separator} in it needs quotes");
                let message =
                    format!("this row has more fields than the table's {count} columns: {advice}");
                return Err(self.text.error_at(extra, message));
            }
            let advice = match self.separator {
                _ if found == count => continue,
                Separator::Spaces => {
                    "between spaces, write NA for an empty field and quote a name of several words"
                }
                _ if all_full && index > 0 && record.range.end == self.text.as_str().len() => {
                    "the file may be cut short; if it is not, end it with a line break"
                }
                _ => {
                    all_full = false;
                    continue;
                }
            };
            let message = format!("this row has {found} of the table's {count} fields: {advice}");
            return Err(self.text.error_at(content, message));
        }
        Ok(())
    }

    /// Every column, from the left.
    pub(crate) fn columns(&self) -> impl Iterator<Item = Column> + use<> {
        (0..self.headers.len()).map(Column)
    }

    /// A column's name, as it was typed.
    pub(crate) fn header(&self, column: Column) -> &str {
        &self.headers[column.0]
    }

    /// The column with the first of these names that the table has. Two of one name are an error.
    pub(crate) fn column(&self, names: &[&str]) -> Result<Option<Column>> {
        for name in names {
            let mut found = self.columns().filter(|&column| same_name(self.header(column), name));
            match (found.next(), found.next()) {
                (_, Some(twin)) => {
                    return Err(
                        self.error(format!("two columns are called {}", quoted(self.header(twin))))
                    );
                }
                (Some(column), None) => return Ok(Some(column)),
                (None, None) => {}
            }
        }
        Ok(None)
    }

    /// As [`column`](Self::column), for a column that must be there.
    pub(crate) fn require(&self, names: &[&str]) -> Result<Column> {
        self.column(names)?
            .ok_or_else(|| self.lacks(&format!("a column called {}", names.join(" or "))))
    }

    /// The error for a table without the columns that are `wanted`.
    pub(crate) fn lacks(&self, wanted: &str) -> Error {
        let found: Vec<_> = self.headers.iter().take(20).map(|header| quoted(header)).collect();
        self.error(format!("the table needs {wanted}, but has {}", found.join(", ")))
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
                fields: self.separator.split(content).take(self.headers.len()).collect(),
            }
        })
    }

    /// How a column writes its numbers, and how the whole table does.
    fn habits(&self, column: Column) -> (Habits, Habits) {
        let own = self.habits[column.0]
            .get_or_init(|| Habits::of(self.rows().map(|row| row.text(column))));
        let all = self.habits[self.headers.len()]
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
        match read_number(field, self.table.separator, || self.table.habits(column)) {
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
        let header = quoted(self.table.header(column));
        self.table.text.error_at(self.text(column), format!("in column {header}, {message}"))
    }
}
