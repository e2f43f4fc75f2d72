//! Results as values. Files, pictures and Python's objects are all made from these.

mod outputs;
mod raster;

use std::io::Write;
use std::path::Path;

use gridspread::Monitor;
use gridspread_geo::{Map, Shape};
use gridspread_io::{self as io, Batch};
pub use gridspread_io::{Field, discard_unfinished};
use serde_json::Value;

pub(crate) use outputs::{FEATURES, MAP, Output, Outputs, RASTER, TABLE};
pub use outputs::{Form, parts_of};
pub use raster::{Cells, Raster};

use crate::error::{Error, Result};
use crate::views::{Medium, View};

/// One result of a run. Rows, cells and features are worked out as they are read.
pub enum Product<'r> {
    Raster(Raster<'r>),
    Table(Table<'r>),
    Features(Features<'r>),
    View(View<'r>),
    /// A file in a format of our own.
    Bytes(Vec<u8>),
}

pub struct Table<'r> {
    pub header: Vec<String>,
    pub rows: Box<dyn Iterator<Item = Vec<Field>> + 'r>,
}

/// Shapes on a map's grid, each with an object of properties.
pub struct Features<'r> {
    map: &'r Map,
    items: Box<dyn Iterator<Item = (Shape, Value)> + 'r>,
}

impl<'r> Features<'r> {
    /// Writes GeoJSON, in lon/lat if the CRS is known.
    pub fn write_geojson(self, out: impl Write) -> std::io::Result<()> {
        io::write_geojson(out, self.map.crs(), self.on_map())
    }

    /// Writes the format that the extension names. A GeoPackage keeps the map's own CRS.
    fn write(self, batch: &mut Batch, path: &Path) -> io::Result<()> {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gpkg")) {
            io::write_geopackage(batch, path, self.map.crs(), &Vec::from_iter(self.on_map()))
        } else {
            batch.write(path, |out| self.write_geojson(out))
        }
    }

    fn on_map(self) -> impl Iterator<Item = (Shape, serde_json::Map<String, Value>)> + 'r {
        self.items.map(|(shape, properties)| match properties {
            Value::Object(properties) => (self.map.to_map(shape), properties),
            _ => (self.map.to_map(shape), serde_json::Map::new()),
        })
    }
}

impl<'r> Product<'r> {
    pub(crate) fn table(
        header: impl IntoIterator<Item: ToString>,
        rows: impl Iterator<Item = Vec<Field>> + 'r,
    ) -> Self {
        let header = header.into_iter().map(|name| name.to_string()).collect();
        Self::Table(Table { header, rows: Box::new(rows) })
    }

    /// A table of these fields of each record, so that it says the same as a list of features.
    pub(crate) fn of_records(header: Vec<&'static str>, records: Vec<Value>) -> Self {
        let field = |value: &Value| match value {
            Value::String(text) => Field::Text(text.clone()),
            Value::Number(number) => match number.as_u64() {
                Some(whole) => Field::Integer(whole.into()),
                None => number.as_f64().map_or(Field::Empty, Field::Number),
            },
            _ => Field::Empty,
        };
        let keys = header.clone();
        let row = move |record: Value| keys.iter().map(|&key| field(&record[key])).collect();
        Self::table(header, records.into_iter().map(row))
    }

    pub(crate) fn features(map: &'r Map, items: impl Iterator<Item = (Shape, Value)> + 'r) -> Self {
        Self::Features(Features { map, items: Box::new(items) })
    }

    /// The refusal of a product that a run does not have.
    pub(crate) fn unknown(name: &str) -> Result<Self> {
        Err(Error::usage(format!("this result has no {name}")))
    }

    pub(crate) fn write(
        self,
        batch: &mut Batch,
        path: &Path,
        threads: usize,
        monitor: Monitor,
    ) -> Result<()> {
        let bytes = match self {
            Self::Raster(raster) => return raster.write(batch, path, threads),
            Self::Table(table) => {
                return Ok(io::write_csv(batch, path, &table.header, table.rows)?);
            }
            Self::Features(features) => return Ok(features.write(batch, path)?),
            Self::View(view) => {
                io::remove_sidecars(batch, path, None);
                view.show(Medium::of(path), monitor)?
            }
            Self::Bytes(bytes) => bytes,
        };
        Ok(batch.write(path, |out| out.write_all(&bytes))?)
    }
}
