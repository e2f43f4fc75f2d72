//! Fuel moistures, in a `.fms` or among the columns of another table.

use std::collections::BTreeMap;

use gridspread::wildfire::{FuelModel, Moisture};

use super::measure::{Measure, Quantity, Unit, read_table, whole};
use crate::table::{Row, TITLE_LINES, Table};
use crate::text::names::squeezed;
use crate::{Result, Text};

pub(super) const PERCENT: &[Unit] = &[(&["", "percent", "pct"], 1.0), (&["fraction"], 100.0)];
const MOISTURES: [Quantity; 5] = [
    Quantity(&["m1h", "1h", "1hr", "1hour", "m1", "fm1", "moisture 1h", "dead 1h"], PERCENT),
    Quantity(
        &["m10h", "10h", "10hr", "10hour", "m10", "fm10", "moisture 10h", "dead 10h"],
        PERCENT,
    ),
    Quantity(
        &["m100h", "100h", "100hr", "100hour", "m100", "fm100", "moisture 100h", "dead 100h"],
        PERCENT,
    ),
    Quantity(
        &[
            "herb",
            "m herb",
            "live herb",
            "moisture herb",
            "herbaceous",
            "lh",
            "live h",
            "live herbaceous",
        ],
        PERCENT,
    ),
    Quantity(&["woody", "m woody", "live woody", "moisture woody", "lw", "live w"], PERCENT),
];

pub(super) struct MoistureColumns(Vec<Measure>);

impl MoistureColumns {
    /// Whether the table has the first of them, and so is meant to have all.
    pub(super) fn are_in(table: &Table) -> bool {
        matches!(MOISTURES[0].find(table), Ok(Some(_)))
    }

    pub(super) fn find(table: &Table) -> Result<Self> {
        MOISTURES.iter().map(|class| class.require(table)).collect::<Result<_>>().map(Self)
    }

    pub(super) fn moisture(&self, row: &Row) -> Result<Moisture> {
        let mut percent = [0.0; 5];
        for (percent, measure) in percent.iter_mut().zip(&self.0) {
            *percent = measure.of(row)?;
        }
        Moisture::percent(percent).map_err(|error| row.error(error))
    }
}

/// Moistures by fuel number. Number 0 stands for every fuel that has none of its own.
pub type Moistures = BTreeMap<u16, Moisture>;

/// Reads a `.fms`: rows of a fuel number and five moistures in percent. A sixth, of 1000 h
/// fuel, is not used.
pub fn read_moistures(text: Text) -> Result<Moistures> {
    const FUEL: [&str; 7] = ["fuel", "fuel model", "model", "number", "fuel mod", "fbfm", "fm"];
    let assumed = ["fuel", "1h", "10h", "100h", "herb", "woody", "1000h"];
    // A title that speaks of fuel is not yet a header: that also names the 100 h class.
    let is_header = |line: String| {
        let names_columns = line.contains("herb") && line.contains("wood");
        line.contains("100") && (names_columns || FUEL.iter().any(|name| line.starts_with(name)))
    };
    let has_header = text.as_str().lines().take(TITLE_LINES).map(squeezed).any(is_header);
    let known = [&FUEL[..], MOISTURES[2].0].concat();
    let known = if has_header { &known[..] } else { &[] };
    let is_full = |table: &Table| table.rows().all(|row| row.filled().count() == assumed.len());
    let wide = read_table(text.clone(), known, &assumed).ok().filter(is_full);
    let table = wide.map_or_else(|| read_table(text, known, &assumed[..6]), Ok)?;
    let (fuel, columns) = (table.require(&FUEL)?, MoistureColumns::find(&table)?);
    let mut moistures = Moistures::new();
    for row in table.rows() {
        let (number, moisture) =
            (whole(&row, fuel, FuelModel::MAX_NUMBER)?, columns.moisture(&row)?);
        if moistures.insert(number, moisture).is_some_and(|earlier| earlier != moisture) {
            return Err(row.error(format!("fuel model {number} is given twice")));
        }
    }
    Ok(moistures)
}
