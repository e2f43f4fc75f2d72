//! The reader that every table shares: CSV as spreadsheets, scripts and people write it.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use crate::error::quoted;
use crate::fields::Separator;
use crate::limits::{MAX_COLUMNS, MAX_RECORDS};
use crate::number::{Habits, Reading, is_missing, read_number};
use crate::{Error, Result, Text};

/// In order of preference, where several would do.
const SEPARATORS: [Separator; 5] =
    [Separator::Tab, Separator::Semicolon, Separator::Comma, Separator::Bar, Separator::Spaces];

/// How many lines from the top are searched for the header.
const TITLE_LINES: usize = 100;

/// Rows of fields under named columns.
#[derive(Debug)]
pub struct Table {
    text: Text,
    separator: Separator,
    headers: Vec<String>,
    records: Vec<Record>,
    /// How each column writes its numbers, and last the whole table.
    habits: Vec<OnceLock<Habits>>,
}

/// One of a table's columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column(usize);

#[derive(Debug)]
struct Record {
    line: usize,
    range: Range<usize>,
}

/// A name without its case, punctuation, spaces or the unit in brackets after it.
pub(crate) fn plain_name(name: &str) -> String {
    let bare = name.split(['(', '[']).next().unwrap_or(name);
    bare.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Table {
    /// Reads a table whose header is the line, near the top, with the most of the `known` names.
    /// Names match whatever their case, spaces and punctuation, and any unit in brackets.
    pub fn read(text: Text, known: &[&str]) -> Result<Self> {
        Self::read_or_assume(text, known, &[])
    }

    /// As [`read`](Self::read), but a table with no header has the `assumed` columns.
    pub fn read_or_assume(text: Text, known: &[&str], assumed: &[&str]) -> Result<Self> {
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

    /// What messages call the file.
    pub fn name(&self) -> &str {
        self.text.name()
    }

    /// The columns' names, as they were typed.
    pub fn headers(&self) -> &[String] {
        &self.headers
    }

    /// Every column, from the left.
    pub fn columns(&self) -> impl Iterator<Item = Column> + use<> {
        (0..self.headers.len()).map(Column)
    }

    /// A column's name, as it was typed.
    pub fn header(&self, column: Column) -> &str {
        &self.headers[column.0]
    }

    /// The column with the first of these names that the table has. Two of one name are an error.
    pub fn column(&self, names: &[&str]) -> Result<Option<Column>> {
        for name in names.iter().map(|name| plain_name(name)) {
            let mut found =
                self.columns().filter(|&column| plain_name(self.header(column)) == name);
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
    pub fn require(&self, names: &[&str]) -> Result<Column> {
        self.column(names)?
            .ok_or_else(|| self.lacks(&format!("a column called {}", names.join(" or "))))
    }

    /// The error for a table without the columns that are `wanted`.
    pub(crate) fn lacks(&self, wanted: &str) -> Error {
        let found: Vec<_> = self.headers.iter().take(20).map(|header| quoted(header)).collect();
        self.error(format!("the table needs {wanted}, but has {}", found.join(", ")))
    }

    /// A fault in the table as a whole.
    pub fn error(&self, message: impl ToString) -> Error {
        self.text.error(message)
    }

    /// The rows that hold something, from the top.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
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

/// How many of a line's fields hold something.
fn filled(line: &str, separator: Separator) -> usize {
    separator.split(line).filter(|field| !field.is_empty()).count()
}

fn has_number(line: &str, separator: Separator) -> bool {
    separator.split(line).any(|field| Reading::of(field).is_some())
}

/// How much a line looks like a header, by the weightiest evidence first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Likeness {
    only_words: bool,
    above_numbers: bool,
    known_names: usize,
    as_wide_as_next: bool,
}

/// The line, and its separator, that is most like a header with some of the `known` names.
fn find_header<'a>(lines: &[&'a str], known: &[&str]) -> Option<(&'a str, Separator)> {
    let known: Vec<_> = known.iter().map(|name| plain_name(name)).collect();
    let likeness = |index: usize, separator: Separator| {
        let fields = || separator.split(lines[index]);
        let known_names = fields().filter(|field| known.contains(&plain_name(field))).count();
        let next =
            lines[index + 1..].iter().find(|next| known_names == 0 || filled(next, separator) > 0);
        let as_wide_as_next =
            next.is_none_or(|next| separator.split(next).count() == fields().count());
        // Any sentence splits at spaces, so a title that uses a column's name would pass.
        let is_sentence =
            separator == Separator::Spaces && !as_wide_as_next && known_names < fields().count();
        (known_names > 0 && !is_sentence).then(|| Likeness {
            only_words: !has_number(lines[index], separator),
            above_numbers: next.is_some_and(|next| has_number(next, separator)),
            known_names,
            as_wide_as_next,
        })
    };
    let choices = (0..lines.len()).flat_map(|index| SEPARATORS.map(|separator| (index, separator)));
    choices
        .filter_map(|(index, separator)| {
            Some((likeness(index, separator)?, (lines[index], separator)))
        })
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map(|(_, header)| header)
}

/// The first row of a table of `count` columns without a header, and its separator. A row has a
/// number among that many fields, or starts with one.
fn find_first_row<'a>(lines: &[&'a str], count: usize) -> Option<(&'a str, Separator)> {
    lines.iter().filter(|_| count > 0).find_map(|&line| {
        let fits = |&separator: &Separator| {
            filled(line, separator) == count && has_number(line, separator)
        };
        let leads =
            |&separator: &Separator| separator.split(line).next().and_then(Reading::of).is_some();
        let widest = || {
            SEPARATORS.into_iter().filter(leads).max_by_key(|&separator| filled(line, separator))
        };
        let is_title = |separator: &Separator| *separator == Separator::Spaces && !leads(separator);
        Some((
            line,
            SEPARATORS.into_iter().find(fits).filter(|found| !is_title(found)).or_else(widest)?,
        ))
    })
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
pub struct Row<'a> {
    table: &'a Table,
    line: usize,
    content: &'a str,
    fields: Vec<&'a str>,
}

impl<'a> Row<'a> {
    /// Its line in the file, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// A field as it stands in the file; empty if the row ends before it.
    pub fn text(&self, column: Column) -> &'a str {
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
    pub fn label(&self, column: Column) -> Cow<'a, str> {
        let field = self.text(column);
        if field.contains("\"\"") { field.replace("\"\"", "\"").into() } else { field.into() }
    }

    /// A field's finite number, or `None` if it is blank, `NA` or the like.
    pub fn optional_number(&self, column: Column) -> Result<Option<f64>> {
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
    pub fn number(&self, column: Column) -> Result<f64> {
        self.optional_number(column)?.ok_or_else(|| self.error_in(column, "a number is needed"))
    }

    /// A fault in the row.
    pub fn error(&self, message: impl ToString) -> Error {
        self.table.text.error_at(self.content, message)
    }

    /// A fault in one field. The message is given after the column's name.
    pub fn error_in(&self, column: Column, message: impl std::fmt::Display) -> Error {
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
