//! Reads GeoJSON. Hand-written files often leave out members that the standard
//! requires, such as `properties`, so only what is needed is asked for.

use gridspread_geo::{Crs, Frame, Point, Shape};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::file::limits::{MAX_RECORDS, too_many};
use crate::text::json::{self, Fault, Members};
use crate::vector::feature::label;
use crate::vector::geometry::close;
use crate::{Feature, Text, parse_number, quoted};

type Result<T> = std::result::Result<T, String>;

const KINDS: [&str; 9] = [
    "FeatureCollection",
    "Feature",
    "GeometryCollection",
    "Point",
    "MultiPoint",
    "LineString",
    "MultiLineString",
    "Polygon",
    "MultiPolygon",
];
const NO_KIND: &str = "it has no type, so this is not GeoJSON";

/// A feature or a geometry.
#[derive(Deserialize)]
#[serde(expecting = "a GeoJSON object")]
struct Object<'a> {
    #[serde(rename = "type", alias = "Type", alias = "TYPE")]
    kind: Option<String>,
    #[serde(alias = "Id", alias = "ID")]
    id: Option<Value>,
    #[serde(alias = "Properties", alias = "PROPERTIES")]
    properties: Option<Map<String, Value>>,
    #[serde(alias = "Geometry", alias = "GEOMETRY")]
    geometry: Option<Box<Object<'a>>>,
    #[serde(alias = "Geometries", alias = "GEOMETRIES")]
    geometries: Option<Vec<Object<'a>>>,
    #[serde(borrow, alias = "Coordinates", alias = "COORDINATES")]
    coordinates: Option<&'a RawValue>,
}

/// The text of each feature. A file of one feature or geometry is its own.
fn features<'a>(text: &'a Text, root: &Members<'a>) -> crate::Result<Vec<&'a str>> {
    // A list of nothing takes no memory, so this only counts.
    let count = || root.get::<Vec<IgnoredAny>>("features");
    if text.as_str().len() > 2 * MAX_RECORDS && count()?.is_some_and(|it| it.len() > MAX_RECORDS) {
        return Err(too_many(text.name(), MAX_RECORDS, "features"));
    }
    let Some(features) = root.get::<Vec<&RawValue>>("features")? else {
        return Ok(vec![text.as_str().trim()]);
    };
    Ok(features.into_iter().map(RawValue::get).collect())
}

/// Refuses JSON whose keys show that it is something else, such as a grid.
pub(crate) fn identify(text: &Text) -> crate::Result<()> {
    let root = Members::of(text)?;
    let value = |name| root.all.iter().find(|it| it.0.eq_ignore_ascii_case(name)).map(|it| it.1);
    let list = value("features").and_then(|features| features.strip_prefix('['));
    if list.is_some_and(|list| list.trim_start().starts_with(['{', ']'])) {
        return Ok(());
    }
    let why = match root.get::<String>("type")? {
        Some(kind) if KINDS.iter().any(|known| kind.trim().eq_ignore_ascii_case(known)) => {
            return Ok(());
        }
        Some(kind) => unknown_kind(&kind),
        None if value("geometry").is_some_and(|it| it.starts_with('{')) => return Ok(()),
        None => NO_KIND.into(),
    };
    // Faults come in the order in which reading would meet them.
    stated_frame(text, &root)?;
    Err(text.error_at(text.as_str().trim(), format!("feature 1: {why}")))
}

fn unknown_kind(kind: &str) -> String {
    format!("{} is not a feature or a geometry", quoted(kind))
}

/// Ids, names and starts are read only to `describe` the features.
pub(crate) fn read(text: &Text, describe: bool) -> crate::Result<(Frame, Vec<Feature>)> {
    let root = Members::of(text)?;
    let frame = stated_frame(text, &root)?;
    let features = features(text, &root)?;
    let feature = |(number, json): (usize, &str)| {
        let origin = format!("feature {number}");
        let feature = json::parse(json).and_then(|object: Object| {
            object.into_feature(describe).map_err(|why| Fault { at: json, why })
        });
        match feature {
            Ok(feature) => Ok(Feature { origin, ..feature }),
            Err(Fault { at, why }) => Err(text.error_at(at, format!("{origin}: {why}"))),
        }
    };
    Ok((frame, (1..).zip(features).map(feature).collect::<crate::Result<_>>()?))
}

fn stated_frame(text: &Text, root: &Members) -> crate::Result<Frame> {
    root.get("crs")?.as_ref().map_or(Ok(Frame::Unstated), frame).map_err(|why| text.error(why))
}

/// The `crs` member of the 2008 standard, which GDAL and QGIS still write.
fn frame(crs: &Value) -> Result<Frame> {
    let name =
        [&crs["properties"]["name"], &crs["properties"]["code"], crs].into_iter().find_map(label);
    let crs = Crs::parse(&name.ok_or("its crs member names no CRS")?)?;
    Ok(if crs.epsg() == Some(4326) { Frame::Unstated } else { Frame::Crs(crs) })
}

impl Object<'_> {
    fn into_feature(mut self, describe: bool) -> Result<Feature> {
        let properties = self.properties.take().unwrap_or_default();
        let mut feature = Feature { properties, ..Feature::default() };
        self.add_to(&mut feature.shape)?;
        if describe {
            feature.describe(self.id.as_ref())?;
        }
        Ok(feature)
    }

    fn add_to(&self, shape: &mut Shape) -> Result<()> {
        let kind = self.kind.as_deref().or(self.geometry.as_ref().map(|_| "Feature"));
        let kind = kind.ok_or(NO_KIND)?;
        match kind.trim().to_ascii_lowercase().as_str() {
            "feature" => self.geometry.iter().try_for_each(|geometry| geometry.add_to(shape))?,
            "geometrycollection" => {
                self.geometries.iter().flatten().try_for_each(|part| part.add_to(shape))?
            }
            "point" => match self.coordinates::<Vec<Value>>(kind)? {
                nowhere if nowhere.iter().all(Value::is_null) => {}
                numbers => shape.points.push(Position::try_from(numbers)?.0),
            },
            "multipoint" => shape.points.extend(line(self.coordinates(kind)?).unwrap_or_default()),
            "linestring" => shape.lines.extend(line(self.coordinates(kind)?)),
            "multilinestring" => shape.lines.extend(lines(self.coordinates(kind)?)),
            "polygon" => shape.polygons.extend(polygon(self.coordinates(kind)?)?),
            "multipolygon" => {
                for rings in self.coordinates::<Vec<_>>(kind)? {
                    shape.polygons.extend(polygon(rings)?);
                }
            }
            _ => return Err(unknown_kind(kind)),
        }
        Ok(())
    }

    fn coordinates<T: DeserializeOwned>(&self, kind: &str) -> Result<T> {
        let raw = self.coordinates.ok_or_else(|| format!("its {kind} has no coordinates"))?;
        json::parse(raw.get())
            .map_err(|fault| format!("in the coordinates of its {kind}, {}", fault.why))
    }
}

#[derive(Deserialize)]
#[serde(try_from = "Vec<Value>")]
struct Position(Point);

impl TryFrom<Vec<Value>> for Position {
    type Error = String;

    fn try_from(values: Vec<Value>) -> Result<Self> {
        let number = |index: usize| {
            let value: &Value = values.get(index)?;
            value
                .as_f64()
                .or_else(|| parse_number(value.as_str()?))
                .filter(|number| number.is_finite())
        };
        let why = match (number(0), number(1), &values[..]) {
            (.., [a, b, c, d, ..])
                if a.is_i64() && c.is_i64() && b.is_u64() && d.as_u64() > Some(0) =>
            {
                "seems to have decimal commas"
            }
            (Some(x), Some(y), _) => return Ok(Self((x, y))),
            _ => "is not a pair of numbers",
        };
        Err(format!("{} {why}", quoted(&Value::from(values).to_string())))
    }
}

/// A line, unless it is empty.
fn line(positions: Vec<Position>) -> Option<Vec<Point>> {
    (!positions.is_empty()).then(|| positions.into_iter().map(|position| position.0).collect())
}

fn lines(lines: Vec<Vec<Position>>) -> Vec<Vec<Point>> {
    lines.into_iter().filter_map(line).collect()
}

/// A polygon with its rings closed, unless it is empty.
fn polygon(rings: Vec<Vec<Position>>) -> Result<Option<Vec<Vec<Point>>>> {
    let mut rings = lines(rings);
    rings.iter_mut().try_for_each(close)?;
    Ok(Some(rings).filter(|rings| !rings.is_empty()))
}
