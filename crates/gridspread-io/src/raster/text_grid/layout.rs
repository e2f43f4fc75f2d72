//! Finds the rows of a text grid, and what separates their cells.

use std::collections::HashSet;
use std::ops::Range;

use super::brackets::{self, Lists};
use super::labels;
use super::separated::{MISSING, Separated};
use crate::error::quoted;
use crate::file::limits::collect;
use crate::raster::nodata::windows_float;
use crate::text::fields::Separator;
use crate::text::number::{Reading, is_missing};
use crate::{Result, Text, text};

pub(super) enum Layout {
    /// Where each row lies in the text.
    Characters(Vec<Range<usize>>),
    Separated(Separated),
}

/// The rows of a grid, before their cells are looked at.
pub(crate) struct GridLines<'a> {
    pub(super) text: &'a Text,
    pub(super) rows: Vec<&'a str>,
    separator: Option<Separator>,
}

impl<'a> GridLines<'a> {
    /// The rows of a grid whose cells are made of `alphabet`, with a warning for each guess.
    pub(crate) fn find(text: &'a Text, alphabet: &str, warnings: &mut Vec<String>) -> Result<Self> {
        let (rows, separator) = match brackets::find(text)? {
            Some(Lists::Cells(rows)) => {
                let commas = rows.iter().any(|row| row.contains(','));
                (rows, Some(if commas { Separator::Comma } else { Separator::Spaces }))
            }
            Some(Lists::Strings(rows)) => {
                let separator = find_separator(&rows);
                (rows, separator)
            }
            None => below_titles(text, alphabet, warnings)?,
        };
        Ok(Self { text, rows, separator })
    }

    /// Whether the cells are numbers and not letters. Words rule that out only in the last row that
    /// has any letter or digit, because the first rows may be titles to a reader of numbers.
    pub(crate) fn hold_numbers(&self) -> bool {
        let is_word = |part: &str| {
            part.contains(char::is_alphabetic) && !is_missing(part) && Reading::of(part).is_none()
        };
        let is_gap = |c: char| !c.is_alphanumeric() && !".+-/".contains(c);
        let last = self.rows.iter().rfind(|row| row.contains(char::is_alphanumeric));
        last.is_some_and(|row| !row.split(is_gap).any(is_word))
            && self.rows.iter().any(|row| row.contains(|c: char| c.is_ascii_digit()))
    }
}

impl Layout {
    /// Where the cells lie in their rows, with a warning for each guess.
    pub(super) fn of(lines: GridLines, warnings: &mut Vec<String>, threads: usize) -> Result<Self> {
        let GridLines { text, rows, separator } = lines;
        Ok(match separator.or_else(|| lone_column(text, &rows)) {
            Some(separator) => {
                let grid = Separated::new(text, rows, separator, warnings, threads)?;
                labels::check_numbers(text, &grid, warnings)?;
                Self::Separated(grid)
            }
            None => {
                let rows = rows.into_iter().map(characters).filter(|row| !row.is_empty());
                Self::Characters(collect(text.name(), rows.map(|row| text.range_of(row)))?)
            }
        })
    }
}

fn is_padding(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '|')
}

/// A row of characters without its indent, its quotes and any trailing separators.
pub(super) fn characters(row: &str) -> &str {
    let row = row.trim_start().trim_end_matches(is_padding);
    let inside =
        |quote| row.strip_prefix(quote)?.strip_suffix(quote).filter(|s| !s.contains(quote));
    inside('"').or_else(|| inside('\'')).unwrap_or(row)
}

/// What separates the cells of these rows. With none, each character is a cell.
fn find_separator(rows: &[&str]) -> Option<Separator> {
    let any_row = |test: &dyn Fn(&str) -> bool| rows.iter().any(|row| test(characters(row)));
    let has = |mark: u8| any_row(&|row| text::has(row, mark));
    let joins_cells = |separator: Separator| {
        any_row(&|row| {
            // Those who write `1 234` put it in quotes among commas: `0,5 234,5` is two cells.
            let may_group = separator != Separator::Comma || text::has(row, b'"');
            let spaced = |field: &str| {
                field.contains(char::is_whitespace) && !(may_group && Reading::of(field).is_some())
            };
            (text::has(row, b' ') || text::has(row, b'\t')) && separator.split(row).any(spaced)
        })
    };
    let tabs = |row: &str| memchr::memchr_iter(b'\t', row.as_bytes()).count();
    if has(b';') {
        Some(Separator::Semicolon)
    } else if has(b'|') {
        Some(Separator::Bar)
    } else if has(b',') && !joins_cells(Separator::Comma) {
        Some(Separator::Comma)
    } else if has(b'\t') {
        // Tabs that only line cells up differ in number from row to row.
        let columns = rows.iter().all(|row| tabs(row) == tabs(rows[0]));
        Some(if columns && !joins_cells(Separator::Tab) {
            Separator::Tab
        } else {
            Separator::Spaces
        })
    } else {
        (has(b' ') || any_row(&|row| !row.is_ascii() && row.contains('\u{a0}')))
            .then_some(Separator::Spaces)
    }
}

/// A CSV of one column has no separator either, but decimals or missing cells give it away.
fn lone_column(text: &Text, rows: &[&str]) -> Option<Separator> {
    let is_cell = |row: &&str| *row == MISSING || Reading::of(characters(row)).is_some();
    let is_column = text.is_csv()
        && rows.iter().any(|row| row.contains('.') || *row == MISSING)
        && rows.first().is_some_and(is_cell);
    is_column.then_some(Separator::Comma)
}

/// The lines that are not blank, less any titles at the top, and their separator.
fn below_titles<'a>(
    text: &'a Text,
    alphabet: &str,
    warnings: &mut Vec<String>,
) -> Result<(Vec<&'a str>, Option<Separator>)> {
    let mut lines =
        collect(text.name(), text::lines(text.as_str()).filter(|line| !line.trim().is_empty()))?;
    let is_blank = |line: &str| line.chars().all(is_padding);
    let first = lines.iter().position(|line| !is_blank(line) && !is_prose(line, alphabet));
    let first = first.unwrap_or(0);
    let separator = find_separator(&lines[first..]);
    let titles = lines[..first].iter().rposition(|line| !is_blank(line)).map_or(0, |last| last + 1);
    let mut start = 0;
    if let Some(title) = lines[..titles].iter().find(|line| !is_blank(line))
        && !lines[..titles].iter().any(|line| could_be_row(line, lines[first], separator, alphabet))
    {
        if let Some(separator) = separator {
            labels::check_title(text, lines[titles - 1], lines[first], separator)?;
        }
        let (name, title) = (text.name(), quoted(title.trim_matches(is_padding)));
        warnings.push(format!("{name}: skipped the title above the grid, {title}"));
        start = text.range_of(lines[titles - 1]).end;
        lines.drain(..titles);
    }
    if separator == Some(Separator::Tab) {
        // A line of tabs is a row of empty fields, as a line of commas is.
        let is_row = |line: &&str| line.contains('\t') || !line.trim().is_empty();
        lines = collect(text.name(), text::lines(&text.as_str()[start..]).filter(is_row))?;
    }
    Ok((lines, separator))
}

/// Whether a line has several letters that no cell could hold, and starts with a word or has more
/// such letters than digits.
fn is_prose(line: &str, alphabet: &str) -> bool {
    let words = line.split(|c: char| !c.is_alphabetic() && c != '/');
    let letters = words.filter(|word| !is_missing(word) && Reading::of(word).is_none());
    let mut foreign =
        letters.flat_map(str::chars).filter(|c| !alphabet.contains(c.to_ascii_uppercase()));
    let opens_with_word =
        line.chars().find(|c| c.is_alphanumeric()).is_some_and(char::is_alphabetic);
    let digits = if opens_with_word { 0 } else { line.bytes().filter(u8::is_ascii_digit).count() };
    foreign.nth(digits.max(2)).is_some()
}

/// Whether a line is as wide as the grid's `first` row, so more likely a mistyped row than a title.
fn could_be_row(line: &str, first: &str, separator: Option<Separator>, alphabet: &str) -> bool {
    let Some(separator) = separator else {
        let line = characters(line);
        return line.chars().count() == characters(first).len() && !line.contains(' ');
    };
    let is_cell = |field: &str| {
        Reading::of(field).is_some()
            || windows_float(field).is_some()
            || field.len() == 1 && alphabet.contains(&field.to_ascii_uppercase())
    };
    // No two columns have one name, so a letter that comes twice is a cell, such as X for a wall.
    let mut seen = HashSet::new();
    let mut marks = separator.split(line).filter(|field| matches!(field.chars().count(), 1 | 2));
    separator.split(line).count() == separator.split(first).count()
        && (separator.split(line).any(is_cell) || marks.any(|mark| !seen.insert(mark)))
}
