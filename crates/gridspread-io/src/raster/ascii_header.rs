//! The lines of keys and values that open an ESRI or GRASS ASCII grid, and the cells below them.

use gridspread::Values;

use super::cells::{Cells, PART_BYTES};
use super::nodata::{NoData, windows_float};
use crate::error::quoted;
use crate::file::limits::{check_claim, check_shape};
use crate::text::fields::Separator;
use crate::text::lines;
use crate::text::number::{Habits, read_number};
use crate::{Error, Result, Text};

pub(super) struct Header<'a> {
    pub(super) text: &'a Text,
    keys: &'a [&'a str],
    /// The value of each key.
    values: Vec<Option<&'a str>>,
    /// White space, unless the file has been through a spreadsheet.
    separator: Separator,
    /// The rest of the file.
    body: &'a str,
}

fn is_gap(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '"')
}

/// The word that opens a line, and the rest.
fn split_key(line: &str) -> (&str, &str) {
    let line = line.trim_start_matches(is_gap);
    line.split_at(line.find(|c: char| !c.is_ascii_alphabetic() && c != '_').unwrap_or(line.len()))
}

/// Whole lines, about [`PART_BYTES`] at a time.
fn parts(mut text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    while !text.is_empty() {
        let ahead = text.as_bytes().get(PART_BYTES..).and_then(|rest| memchr::memchr(b'\n', rest));
        let part;
        (part, text) = text.split_at(ahead.map_or(text.len(), |ahead| PART_BYTES + ahead + 1));
        parts.push(part);
    }
    parts
}

impl<'a> Header<'a> {
    pub(super) fn read(text: &'a Text, keys: &'a [&'a str]) -> Result<Self> {
        let mut header = Self {
            text,
            keys,
            values: vec![None; keys.len()],
            separator: Separator::Spaces,
            body: "",
        };
        for line in lines(text.as_str()).filter(|line| !line.trim_start_matches(is_gap).is_empty())
        {
            let (key, rest) = split_key(line);
            let Some(index) = keys.iter().position(|known| key.eq_ignore_ascii_case(known)) else {
                if header.values.iter().all(Option::is_none) {
                    continue;
                }
                header.body = &text.as_str()[text.range_of(line).start..];
                break;
            };
            let rest = rest.strip_prefix(':').unwrap_or(rest);
            let value = rest.trim_start_matches(['"', ',']).trim_end_matches(is_gap);
            let value = value.trim_start_matches([' ', '\t', '\u{a0}', ';', '"', '=', ':']);
            let value = Some(value)
                .filter(|value| !value.is_empty() && !value.contains(char::is_whitespace));
            if value.is_none() || header.values[index].is_some() {
                return Err(text.error_at(key, format!("{key} must be given once, with one value")));
            }
            header.values[index] = value;
            match rest.trim_start_matches('"').chars().next() {
                Some(',') => header.separator = Separator::Comma,
                Some(';') => header.separator = Separator::Semicolon,
                _ => {}
            }
        }
        Ok(header)
    }

    pub(super) fn value(&self, key: &str) -> Option<&'a str> {
        self.values[self.keys.iter().position(|known| *known == key)?]
    }

    pub(super) fn number(&self, key: &str) -> Result<Option<f64>> {
        let habits = Habits::of(self.values.iter().copied().flatten());
        let number = |value| {
            read_number(value, self.separator, || (habits, habits))
                .or_else(|why| windows_float(value).ok_or(why))
                .map_err(|why| self.text.error_at(value, format!("in {key}, {why}")))
        };
        self.value(key).map(number).transpose()
    }

    pub(super) fn lacks(&self, key: &str) -> Error {
        self.text.error(format!("the header has no {key}"))
    }

    pub(super) fn count(&self, key: &str) -> Result<usize> {
        let value = self.value(key).ok_or_else(|| self.lacks(key))?;
        let whole = self.number(key)?.filter(|count| *count >= 0.0 && count.fract() == 0.0);
        let message = || format!("{key} must be a whole number, not {}", quoted(value));
        Ok(whole.ok_or_else(|| self.text.error_at(value, message()))? as usize)
    }

    fn words(&self, part: &'a str) -> impl Iterator<Item = &'a str> {
        lines(part).flat_map(|line| self.separator.split(line)).filter(|word| !word.is_empty())
    }

    /// The cells. The format lets a row wrap over lines, so only their number is checked.
    /// Those that equal `nodata`, or are spelt as one of the `blanks`, are missing.
    pub(super) fn cells(
        &self,
        shape @ (rows, cols): (usize, usize),
        nodata: Option<f64>,
        blanks: &[&str],
        threads: usize,
    ) -> Result<Values<'static>> {
        let (text, separator) = (self.text, self.separator);
        let count = check_shape(text.name(), rows, cols)?;
        check_claim(text.name(), shape, 2 * count as u64 - 1, self.body.len() as u64)?;
        let parts = parts(self.body);
        let or_empty = |word: &'a str| if blanks.contains(&word) { &word[..0] } else { word };
        let fields = |part: usize| self.words(parts[part]).map(or_empty);
        let nodata = NoData::new(nodata, false);
        let cells = Cells { text, shape, separator, parts: parts.len(), threads, fields }
            .read(|value| nodata.matches(value))?;
        let found = cells.count();
        if found == count {
            return cells.finish();
        }
        Err(match self.words(self.body).nth(count) {
            Some(extra) => text.error_at(
                extra,
                format!("there are more cells than the header's {rows} rows of {cols}"),
            ),
            None => text.error(format!(
                "the header claims {rows} rows of {cols}, but the file ends after {found} cells"
            )),
        })
    }

    /// What may be wrong with a file that has the right number of cells.
    pub(super) fn doubt(&self, (rows, cols): (usize, usize)) -> Option<String> {
        let mut lines = lines(self.body).filter(|line| self.words(line).next().is_some());
        let first = self.words(lines.next()?).count();
        (rows != cols
            && cols > 1
            && first == rows
            && lines.all(|line| self.words(line).count() == rows))
        .then(|| {
            let name = self.text.name();
            format!("{name}: it has {cols} lines of {rows} cells; are ncols and nrows swapped?")
        })
    }
}
