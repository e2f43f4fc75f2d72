//! The reader that every table shares: CSV as spreadsheets, scripts and people write it.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use crate::error::quoted;
use crate::fields::Separator;
use crate::limits::MAX_RECORDS;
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
        let lines = || {
            text.lines()
                .map(|(_, line)| line)
                .filter(|line| !line.trim().is_empty())
                .take(TITLE_LINES)
        };
        let (line, separator, headers) =
            if let Some((line, separator)) = find_header(lines(), known) {
                (line, separator, None)
            } else if let Some((line, separator)) = find_first_row(lines(), assumed.len()) {
                (line, separator, Some(assumed.iter().map(|&name| name.into()).collect()))
            } else {
                return Err(match lines().next() {
                    Some(first) => text.error_at(
                        first,
                        format!("found no header with any of the columns {}", known.join(", ")),
                    ),
                    None => text.error("the file is empty"),
                });
            };
        let mut records = read_records(&text, line, separator)?;
        let headers: Vec<String> = headers.unwrap_or_else(|| {
            let header = &text.as_str()[records.remove(0).range];
            let header = header
                .trim_end_matches(|c: char| c.is_whitespace() || separator.as_str().contains(c));
            separator.split(header).map(String::from).collect()
        });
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

/// The line and separator that give the most known names. Of equals, a line that splits as the
/// next one does is preferred to a title that happens to use the words.
fn find_header<'a>(
    lines: impl Iterator<Item = &'a str>,
    known: &[&str],
) -> Option<(&'a str, Separator)> {
    let known: Vec<_> = known.iter().map(|name| plain_name(name)).collect();
    let lines: Vec<_> = lines.collect();
    let has_number = |line: &str, separator: Separator| {
        separator.split(line).any(|field| Reading::of(field).is_some())
    };
    let mut best = None;
    for (index, &line) in lines.iter().enumerate() {
        for separator in SEPARATORS {
            let names =
                separator.split(line).filter(|field| known.contains(&plain_name(field))).count();
            let is_filled = |line: &&&str| separator.split(line).any(|field| !field.is_empty());
            let next = lines[index + 1..].iter().find(is_filled).filter(|_| names > 0);
            let heads_numbers = next.is_some_and(|next| has_number(next, separator));
            let fits = heads_numbers
                && next.is_some_and(|next| {
                    separator.split(next).count() == separator.split(line).count()
                });
            let score = (
                !has_number(line, separator),
                heads_numbers,
                separator != Separator::Spaces || fits,
                names,
                fits,
            );
            if names > 0 && best.is_none_or(|(best, _)| score > best) {
                best = Some((score, (line, separator)));
            }
        }
    }
    best.map(|(_, header)| header)
}

/// The first line that starts with a number and has so many fields, and its separator.
fn find_first_row<'a>(
    mut lines: impl Iterator<Item = &'a str>,
    count: usize,
) -> Option<(&'a str, Separator)> {
    let starts_with_number = |line: &str, separator: Separator| {
        separator.split(line).next().and_then(Reading::of).is_some()
    };
    let line = lines.find(|line| {
        count > 0 && SEPARATORS.iter().any(|&separator| starts_with_number(line, separator))
    })?;
    let filled =
        |separator: Separator| separator.split(line).filter(|field| !field.is_empty()).count();
    let usable = || SEPARATORS.into_iter().filter(|&separator| starts_with_number(line, separator));
    let separator = usable()
        .find(|&separator| filled(separator) == count)
        .or_else(|| usable().max_by_key(|&separator| filled(separator)));
    Some((line, separator?))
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
        if separator.split(content).any(|field| !field.is_empty()) {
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
