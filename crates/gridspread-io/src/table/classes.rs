//! Tables that give each class of a land-cover raster its cost or speed.

use std::collections::HashMap;

use gridspread::cost::Mode;

use super::{Column, Row, Table};
use crate::{Result, Text, quoted};

pub(super) const CLASS: [&str; 8] =
    ["class", "code", "classcode", "classid", "gridcode", "landcover", "value", "id"];
const VALUE: [&str; 7] = ["cost", "speed", "resistance", "friction", "weight", "newvalue", "value"];

/// A value for each class. NaN is a barrier.
#[derive(Clone, Debug, PartialEq)]
pub struct ClassTable {
    /// In order of class.
    entries: Vec<(f64, f64, Mode)>,
    /// Whether the column of values is called speed.
    pub holds_speeds: bool,
}

impl ClassTable {
    /// Reads columns of classes and of values, named or else the only two. A value is a number or
    /// the word `barrier`.
    pub fn read(text: Text) -> Result<Self> {
        Self::read_with(text, false)
    }

    /// With `modes`, it also reads a column called mode, if there is one.
    pub fn read_with(text: Text, modes: bool) -> Result<Self> {
        let table = read_table(text)?;
        let (class, value) = find_columns(&table)?;
        let mode = if modes { table.column(&["mode"])? } else { None };
        let holds_speeds = table.column(&["speed"])? == Some(value);
        let mut entries = Vec::new();
        for row in table.rows() {
            // Adding zero turns -0 into 0.
            let class = row.number(class)? + 0.0;
            entries.push((class, read_value(&row, value)?, read_mode(&row, mode)?, row));
        }
        entries.sort_by(|a, b| a.0.total_cmp(&b.0));
        for ((class, value, mode, first), (next, other, other_mode, row)) in
            entries.iter().zip(entries.iter().skip(1))
        {
            if class == next && (value.total_cmp(other).is_ne() || mode != other_mode) {
                return Err(
                    row.error(format!("class {class} has another value on line {}", first.line()))
                );
            }
        }
        entries.dedup_by_key(|entry| entry.0);
        if entries.is_empty() {
            return Err(table.error("the table has no classes"));
        }
        let entries = entries.into_iter().map(|(class, value, mode, _)| (class, value, mode));
        Ok(Self { entries: entries.collect(), holds_speeds })
    }

    /// Each class with its value, in order of class.
    pub fn iter(&self) -> impl Iterator<Item = (f64, f64)> {
        self.entries.iter().map(|&(class, value, _)| (class, value))
    }

    /// Each class with its mode.
    pub fn modes(&self) -> impl Iterator<Item = (f64, Mode)> {
        self.entries.iter().map(|&(class, _, mode)| (class, mode))
    }
}

/// What a table calls its numbered classes, in the first column that holds nothing else of use.
pub fn read_class_labels(text: Text) -> HashMap<String, String> {
    let read = || {
        let table = read_table(text).ok()?;
        let ((class, value), mode) = (find_columns(&table).ok()?, table.column(&["mode"]).ok()?);
        let label = table.columns().find(|&it| it != class && it != value && Some(it) != mode)?;
        let entry = |row: Row| Some((row.number(class).ok()?.to_string(), row.label(label).into()));
        Some(table.rows().filter(|row| !row.text(label).is_empty()).filter_map(entry).collect())
    };
    read().unwrap_or_default()
}

fn read_table(text: Text) -> Result<Table> {
    Table::read(text, &[&CLASS[..], &VALUE].concat(), &["class", "value"])
}

fn find_columns(table: &Table) -> Result<(Column, Column)> {
    let is_numeric = |column| table.rows().next().is_none_or(|row| row.number(column).is_ok());
    let value = value_column(table)?;
    let mut class = None;
    for name in CLASS {
        // `class` often holds the names, beside a column of codes.
        class = class.or(table
            .column(&[name])?
            .filter(|&column| Some(column) != value && is_numeric(column)));
    }
    let named: Vec<_> =
        table.columns().filter(|&column| !table.header(column).is_empty()).collect();
    match (class.or(table.column(&CLASS[..1])?), value, &named[..]) {
        (Some(class), Some(value), _) => Ok((class, value)),
        (Some(class), None, &[a, b]) => Ok((class, if class == a { b } else { a })),
        (None, Some(value), &[a, b]) if value == b || table.column(&["value"])? != Some(a) => {
            Ok((if value == a { b } else { a }, value))
        }
        (None, Some(_), &[a, b]) => Ok((a, b)),
        _ => Err(table.lacks("a column called class and one called cost or speed")),
    }
}

/// `value` may hold the classes, but of any other two nothing says which is meant.
fn value_column(table: &Table) -> Result<Option<Column>> {
    let value = table.column(&VALUE)?;
    for name in VALUE.into_iter().filter(|&name| name != "value") {
        if let Some((one, other)) =
            value.zip(table.column(&[name])?).filter(|(one, other)| one != other)
        {
            let [one, other] = [one, other].map(|column| quoted(table.header(column)));
            return Err(table.error(format!("the table has both {one} and {other}: keep one")));
        }
    }
    Ok(value)
}

/// None is motorised.
pub(super) fn read_mode(row: &Row, column: Option<Column>) -> Result<Mode> {
    let Some(column) = column else { return Ok(Mode::Motorised) };
    match row.text(column).to_ascii_lowercase().as_str() {
        "" | "motorised" | "motorized" => Ok(Mode::Motorised),
        "walking" => Ok(Mode::Walking),
        "bicycling" => Ok(Mode::Bicycling),
        _ => Err(row.error_in(
            column,
            format!("expected walking, bicycling or motorised, not {}", quoted(row.text(column))),
        )),
    }
}

pub(super) fn read_value(row: &Row, column: Column) -> Result<f64> {
    const BARRIERS: [&str; 4] = ["barrier", "nodata", "inf", "infinity"];
    if BARRIERS.iter().any(|word| row.text(column).eq_ignore_ascii_case(word)) {
        return Ok(f64::NAN);
    }
    row.optional_number(column)?
        .ok_or_else(|| row.error_in(column, "a number or the word `barrier` is needed"))
}
