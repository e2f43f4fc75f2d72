//! Columns whose header carries a unit, as `speed_mph` and `Speed (km/h)` do.

use crate::raster::lengths::FOOT;
use crate::table::{Column, Row, Table};
use crate::text::names::squeezed;
use crate::{Result, Text, parse_number, quoted};

/// In lb/ft².
pub(super) const KG_PER_M2: f64 = FOOT * FOOT / 0.453_592_37;
/// In Btu/lb.
pub(super) const KJ_PER_KG: f64 = 1.0 / 2.326;

/// A unit's spellings, of which messages show the first, and its size. An empty spelling lets the
/// unit be left out.
pub(super) type Unit = (&'static [&'static str], f64);

/// The size of the unit that `text` spells.
pub(super) fn unit_size(units: &[Unit], text: &str) -> Option<f64> {
    let text = squeezed(text);
    let spells = |unit: &&Unit| unit.0.iter().any(|spelling| squeezed(spelling) == text);
    units.iter().find(spells).map(|unit| unit.1)
}

/// Something that a table may hold: its names, of which messages show the first, and its units.
#[derive(Clone, Copy)]
pub(super) struct Quantity(pub &'static [&'static str], pub &'static [Unit]);

/// A quantity's column, and the size of its unit.
#[derive(Clone, Copy)]
pub(super) struct Measure {
    pub column: Column,
    pub size: f64,
    /// Whether its fields may end in `%`, as a spreadsheet saves them.
    is_percent: bool,
}

impl Quantity {
    /// Its column. Where it is given in several units, the leftmost counts.
    pub fn find(self, table: &Table) -> Result<Option<Measure>> {
        let names: Vec<String> = self.0.iter().map(|name| squeezed(name)).collect();
        let mut found: Option<Measure> = None;
        let mut unknown_unit = None;
        for column in table.columns() {
            let header = squeezed(table.header(column));
            let mut suffixes = names.iter().filter_map(|name| header.strip_prefix(name)).peekable();
            let is_named = suffixes.peek().is_some();
            match (suffixes.find_map(|suffix| unit_size(self.1, suffix)), found) {
                (Some(size), Some(first)) if size == first.size => {
                    return Err(table.error(format!("two columns give the {}", self.0[0])));
                }
                (Some(size), None) => {
                    found = Some(Measure {
                        column,
                        size,
                        is_percent: unit_size(self.1, "percent") == Some(size),
                    })
                }
                (None, _) if is_named => unknown_unit = unknown_unit.or(Some(column)),
                _ => {}
            }
        }
        match (found, unknown_unit) {
            (None, Some(column)) => {
                let (header, spellings) = (quoted(table.header(column)), self.spellings());
                Err(table.error(format!("the unit of {header} is not known: call it {spellings}")))
            }
            _ => Ok(found),
        }
    }

    /// As [`find`](Self::find), for a quantity that must be there.
    pub fn require(self, table: &Table) -> Result<Measure> {
        self.find(table)?
            .ok_or_else(|| table.lacks(&format!("a column called {}", self.spellings())))
    }

    fn spellings(self) -> String {
        let spell = |unit: &Unit| format!("{}_{}", self.0[0], unit.0[0]);
        let all: Vec<String> = self.1.iter().map(spell).collect();
        all.iter().map(|name| name.trim_end_matches('_')).collect::<Vec<_>>().join(" or ")
    }
}

impl Measure {
    pub fn of(self, row: &Row) -> Result<f64> {
        self.optional(row)?.map_or_else(|| row.number(self.column), Ok)
    }

    pub fn optional(self, row: &Row) -> Result<Option<f64>> {
        let percent = row.text(self.column).strip_suffix('%').filter(|_| self.is_percent);
        let number = percent.and_then(parse_number).filter(|number| number.is_finite());
        let number = number.map_or_else(|| row.optional_number(self.column), |it| Ok(Some(it)))?;
        Ok(number.map(|number| number * self.size))
    }
}

/// As [`Table::read`], for a table that must have a row.
pub(super) fn read_table(text: Text, known: &[&str], assumed: &[&str]) -> Result<Table> {
    let table = Table::read(text, known, assumed)?;
    if table.rows().len() == 0 { Err(table.error("the table has no rows")) } else { Ok(table) }
}

/// A field that holds a whole number from 0 to `greatest`.
pub(super) fn whole(row: &Row, column: Column, greatest: u16) -> Result<u16> {
    match row.number(column)? {
        number if number.fract() == 0.0 && (0.0..=greatest.into()).contains(&number) => {
            Ok(number as u16)
        }
        number => {
            Err(row
                .error_in(column, format!("{number} is not a whole number from 0 to {greatest}")))
        }
    }
}
