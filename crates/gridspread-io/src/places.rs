//! Lists of places: sources, targets, barriers and zones, from a table or from GeoJSON.

use serde_json::{Map, Value};

use crate::error::quoted;
use crate::number::is_missing;
use crate::table::{Column, Row, plain_name};
use crate::{Frame, Point, Result, Table, Text, geojson, parse_number};

pub(crate) const ID: [&str; 4] = ["id", "fid", "objectid", "code"];
pub(crate) const NAME: [&str; 4] = ["name", "label", "title", "nom"];
pub(crate) const START: [&str; 4] = ["start", "start time", "start minute", "delay"];
/// A start too, unless it is a date or a time of day, as GPS receivers record.
pub(crate) const TIME: [&str; 1] = ["time"];

const LON: [&str; 5] = ["lon", "longitude", "long", "lng", "decimal longitude"];
const LAT: [&str; 3] = ["lat", "latitude", "decimal latitude"];
const X: [&str; 5] = ["x", "easting", "east", "point x", "x coord"];
const Y: [&str; 5] = ["y", "northing", "north", "point y", "y coord"];
const COL: [&str; 2] = ["col", "column"];
const ROW: [&str; 1] = ["row"];

/// The places in one file.
#[derive(Clone, Debug)]
pub struct Places {
    /// What their coordinates mean.
    pub frame: Frame,
    /// In the file's order.
    pub places: Vec<Place>,
}

/// One row of a table, or one feature.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    /// Its id, as the file spells it.
    pub id: Option<String>,
    /// Its name.
    pub name: Option<String>,
    /// When a spread starts from it.
    pub start: Option<f64>,
    /// Where it is.
    pub shape: Shape,
    /// A feature's properties, or a row's fields other than those above.
    pub properties: Map<String, Value>,
    /// Where the file has it, such as `line 4` or `feature 2`.
    pub origin: String,
}

/// Any mix of points, lines and polygons.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    /// Its points.
    pub points: Vec<Point>,
    /// The vertices of each line.
    pub lines: Vec<Vec<Point>>,
    /// The closed rings of each polygon: its outline, then its holes.
    pub polygons: Vec<Vec<Vec<Point>>>,
}

impl Shape {
    /// Whether it is nowhere, as a row with blank coordinates is.
    pub fn is_empty(&self) -> bool {
        self.points.is_empty() && self.lines.is_empty() && self.polygons.is_empty()
    }
}

impl Place {
    /// The property with the first of these names that is not blank. Names match as columns do.
    pub fn property(&self, names: &[&str]) -> Option<&Value> {
        let filled =
            || self.properties.iter().filter(|(_, value)| !value.is_null() && *value != "");
        let named = |name: String| filled().find(|(key, _)| plain_name(key) == name);
        names.iter().find_map(|name| named(plain_name(name))).map(|(_, value)| value)
    }

    /// As [`property`](Self::property), for a finite number, which may be in quotes.
    pub fn number(&self, names: &[&str]) -> std::result::Result<Option<f64>, String> {
        let (number, spelt) = match self.property(names) {
            None => return Ok(None),
            Some(Value::String(text)) if is_missing(text.trim()) => return Ok(None),
            Some(Value::String(text)) => (parse_number(text), text.clone()),
            Some(value) => (value.as_f64(), value.to_string()),
        };
        let message = || format!("its {} must be a number, not {}", names[0], quoted(&spelt));
        number.filter(|number| number.is_finite()).map(Some).ok_or_else(message)
    }
}

/// Reads GeoJSON, or a table with columns for lon and lat, x and y, or row and col.
pub fn read_places(text: Text) -> Result<Places> {
    if text.as_str().trim_start().starts_with('{') {
        return geojson::read(&text);
    }
    let table = Table::read(text, &[&LON[..], &LAT, &X, &Y, &ROW, &COL].concat())?;
    let (frame, columns) = Columns::find(&table)?;
    let places =
        table.rows().map(|row| columns.place(&table, &row, &frame)).collect::<Result<_>>()?;
    Ok(Places { frame, places })
}

struct Columns {
    x: Column,
    y: Column,
    id: Option<Column>,
    name: Option<Column>,
    start: Option<Column>,
}

impl Columns {
    /// Where a table has several pairs, lon and lat win, because they hold on any raster.
    fn find(table: &Table) -> Result<(Frame, Self)> {
        let pairs =
            [(Frame::LonLat, &LON[..], &LAT[..]), (Frame::Map, &X, &Y), (Frame::Cells, &COL, &ROW)];
        for (frame, x, y) in pairs {
            if let Some((x, y)) = table.column(x)?.zip(table.column(y)?) {
                let (id, name, start) =
                    (table.column(&ID)?, table.column(&NAME)?, table.column(&START)?);
                let is_clock =
                    |&column: &Column| table.rows().any(|row| row.text(column).contains(':'));
                let start = start.or(table.column(&TIME)?.filter(|column| !is_clock(column)));
                return Ok((frame, Self { x, y, id, name, start }));
            }
        }
        Err(table.lacks("columns called lon and lat, x and y, or row and col"))
    }

    fn place(&self, table: &Table, row: &Row, frame: &Frame) -> Result<Place> {
        let coordinate = |column| match row.optional_number(column)? {
            Some(index) if matches!(frame, Frame::Cells) && index.fract() != 0.0 => {
                Err(row.error_in(column, format!("{index} is not a whole number")))
            }
            value => Ok(value),
        };
        let label = |column: Option<Column>| {
            Some(row.label(column?).into_owned()).filter(|label| !label.is_empty())
        };
        let taken = [Some(self.x), Some(self.y), self.id, self.name, self.start];
        let others = row.filled().filter(|&column| !taken.contains(&Some(column)));
        Ok(Place {
            id: label(self.id),
            name: label(self.name),
            start: self.start.map_or(Ok(None), |column| row.optional_number(column))?,
            shape: Shape {
                points: coordinate(self.x)?.zip(coordinate(self.y)?).into_iter().collect(),
                ..Shape::default()
            },
            properties: others
                .map(|column| (table.header(column).into(), row.label(column).into()))
                .collect(),
            origin: format!("line {}", row.line()),
        })
    }
}
