//! The reader that every table shares: CSV as spreadsheets, scripts and people write it.

mod header;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use crate::error::quoted;
use crate::fields::Separator;
use crate::limits::{MAX_COLUMNS, MAX_RECORDS};
use crate::names::same_name;
use crate::number::{Habits, is_missing, read_number};
use crate::{Error, Result, Text};
use header::{filled, find_first_row, find_header};

/// How many lines from the top are searched for the header.
const TITLE_LINES: usize = 100;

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

#[derive(Debug)]
struct Record {
    line: usize,
    range: Range<usize>,
}

impl Table {
    /// Reads a table whose header is the line, near the top, with the most of the `known` names.
    /// Names match whatever their case, spaces and punctuation, and any unit in brackets.
    pub(crate) fn read(text: Text, known: &[&str]) -> Result<Self> {
        Self::read_or_assume(text, known, &[])
    }

    /// As [`read`](Self::read), but a table with no header has the `assumed` columns.
    pub(crate) fn read_or_assume(text: Text, known: &[&str], assumed: &[&str]) -> Result<Self> {
        let lines = text.as_str().lines().filter(|line| !line.trim().is_empty());
        let lines: Vec<_> = lines.take(TITLE_LINES).collect();
        let (line, separator, headers) = if let Some((line, separator)) = find_header(&lines, known)
        {
            (line, separator, None)
        } else if let Some((line, separator)) = find_first_row(&lines, assumed.len()) {
            (line, separator, Some(assumed.iter().map(|&name| name.into()).collect()))
        } else {
            let Some(first) = lines.first() else { return Err(text.error("the file is empty")) };
            let message = format!("found no header with any of the columns {}", known.join(", "));
            return Err(text.error_at(first, message));
        };
        let mut records = read_records(&text, line, separator)?;
        let headers: Vec<String> = headers.unwrap_or_else(|| {
            let header = &text.as_str()[records.remove(0).range];
            let header = header
                .trim_end_matches(|c: char| c.is_whitespace() || separator.as_str().contains(c));
            separator.split(header).take(MAX_COLUMNS + 1).map(String::from).collect()
        });
        if headers.len() > MAX_COLUMNS {
            return Err(
                text.error(format!("the table has more than the limit of {MAX_COLUMNS} columns"))
            );
        }
        let habits = vec![OnceLock::new(); headers.len() + 1];
        let table = Self { text, separator, headers, records, habits };
        table.rows().try_for_each(|row| row.check_length())?;
        Ok(table)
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
                fields: self.separator.split(content).collect(),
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

/// The records that hold something, from the line `first` on. Quotes may span lines.
fn read_records(text: &Text, first: &str, separator: Separator) -> Result<Vec<Record>> {
    let odd_quotes = |line: &str| line.matches('"').count() % 2 == 1;
    let mut records = Vec::new();
    let mut lines =
        (text.line_of(first)..).zip(text.as_str()[text.range_of(first).start..].lines());
    while let Some((line, content)) = lines.next() {
        let mut range = text.range_of(content);
        let open = odd_quotes(content)
            .then(|| separator.split(content).find(|field| field.starts_with('"')));
        if let Some(field) = open.flatten() {
            let closing = lines.find(|(_, line)| odd_quotes(line));
            range.end = text
                .range_of(
                    closing.ok_or_else(|| text.error_at(field, "this quote is never closed"))?.1,
                )
                .end;
        }
        if filled(content, separator) > 0 {
            records.push(Record { line, range });
        }
        if records.len() > MAX_RECORDS + 1 {
            return Err(
                text.error(format!("the table has more than the limit of {MAX_RECORDS} rows"))
            );
        }
    }
    Ok(records)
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

    /// An unquoted comma in a number or a name would shift every later field.
    fn check_length(&self) -> Result<()> {
        let count = self.table.headers.len();
        self.fields.iter().skip(count).find(|field| !field.is_empty()).map_or(Ok(()), |extra| {
            let separator = quoted(self.table.separator.as_str());
            let message = format!(
                "this row has more fields than the table's {count} columns: a field with {separator} in it needs quotes"
            );
            Err(self.table.text.error_at(extra, message))
        })
    }
}
