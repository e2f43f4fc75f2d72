//! Reads features as places. Hand-written files often leave out members that the standard
//! requires, such as `properties`, so only what is needed is asked for.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::error::quoted;
use crate::limits::MAX_RECORDS;
use crate::place::{ID, NAME, START, TIME};
use crate::{Crs, Frame, Place, Places, Point, Shape, Text, parse_number};

type Result<T> = std::result::Result<T, String>;

/// A collection, a feature or a geometry.
#[derive(Deserialize)]
#[serde(expecting = "a GeoJSON object")]
struct Object {
    #[serde(rename = "type")]
    kind: Option<String>,
    crs: Option<Value>,
    features: Option<Vec<Object>>,
    id: Option<Value>,
    properties: Option<Map<String, Value>>,
    geometry: Option<Box<Object>>,
    geometries: Option<Vec<Object>>,
    coordinates: Option<Value>,
}

pub(crate) fn read(text: &Text) -> crate::Result<Places> {
    let mut root: Object = text.json()?;
    let frame =
        root.crs.as_ref().map_or(Ok(Frame::Unstated), frame).map_err(|why| text.error(why))?;
    let features = root.features.take().unwrap_or_else(|| vec![root]);
    if features.len() > MAX_RECORDS {
        return Err(text.error(format!("there are more than the limit of {MAX_RECORDS} features")));
    }
    let place = |(number, feature): (usize, Object)| {
        let origin = format!("feature {number}");
        feature.into_place(origin.clone()).map_err(|why| text.error(format!("{origin}: {why}")))
    };
    Ok(Places { frame, places: (1..).zip(features).map(place).collect::<crate::Result<_>>()? })
}

/// The `crs` member of the 2008 standard, which GDAL and QGIS still write.
fn frame(crs: &Value) -> Result<Frame> {
    let name =
        [&crs["properties"]["name"], &crs["properties"]["code"], crs].into_iter().find_map(label);
    let crs = Crs::parse(&name.ok_or("its crs member names no CRS")?)?;
    Ok(if crs.epsg() == Some(4326) { Frame::Unstated } else { Frame::Crs(crs) })
}

fn label(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

impl Object {
    fn into_place(mut self, origin: String) -> Result<Place> {
        let properties = self.properties.take().unwrap_or_default();
        let mut place = Place { properties, origin, ..Place::default() };
        self.add_to(&mut place.shape)?;
        // Exporters number features of their own accord, so a property called id comes first.
        place.id =
            place.property(&ID[..1]).or(self.id.as_ref()).or(place.property(&ID)).and_then(label);
        place.name = place.property(&NAME).and_then(label);
        let is_clock =
            place.property(&TIME).and_then(Value::as_str).is_some_and(|time| time.contains(':'));
        place.start =
            place.number(&START)?.or(if is_clock { None } else { place.number(&TIME)? });
        Ok(place)
    }

    fn add_to(&self, shape: &mut Shape) -> Result<()> {
        let kind = self.kind.as_deref().or(self.geometry.as_ref().map(|_| "Feature"));
        let kind = kind.ok_or("it has no type, so this is not GeoJSON")?;
        let coordinates =
            || self.coordinates.as_ref().ok_or(format!("its {kind} has no coordinates"));
        match kind.trim().to_ascii_lowercase().as_str() {
            "feature" => self.geometry.iter().try_for_each(|geometry| geometry.add_to(shape))?,
            "geometrycollection" => {
                self.geometries.iter().flatten().try_for_each(|part| part.add_to(shape))?
            }
            "point"
                if coordinates()?
                    .as_array()
                    .is_some_and(|list| list.iter().all(Value::is_null)) => {}
            "point" => shape.points.push(point(coordinates()?)?),
            "multipoint" => shape.points.extend(list(coordinates()?, point)?),
            "linestring" => shape.lines.extend(line(coordinates()?)?),
            "multilinestring" => {
                shape.lines.extend(list(coordinates()?, line)?.into_iter().flatten())
            }
            "polygon" => shape.polygons.extend(polygon(coordinates()?)?),
            "multipolygon" => {
                shape.polygons.extend(list(coordinates()?, polygon)?.into_iter().flatten())
            }
            _ => return Err(format!("{} is not a feature or a geometry", quoted(kind))),
        }
        Ok(())
    }
}

fn list<T>(value: &Value, item: impl Fn(&Value) -> Result<T>) -> Result<Vec<T>> {
    let items = value.as_array().ok_or("its coordinates are not nested as its type requires")?;
    items.iter().map(item).collect()
}

fn point(value: &Value) -> Result<Point> {
    let message = || format!("{} is not a pair of numbers", quoted(&value.to_string()));
    let number = |value: &Value| {
        value.as_f64().or_else(|| parse_number(value.as_str()?)).filter(|number| number.is_finite())
    };
    number(&value[0]).zip(number(&value[1])).ok_or_else(message)
}

/// A line, unless it is empty.
fn line(value: &Value) -> Result<Option<Vec<Point>>> {
    Ok(Some(list(value, point)?).filter(|points| !points.is_empty()))
}

/// A polygon with its rings closed, unless it is empty.
fn polygon(value: &Value) -> Result<Option<Vec<Vec<Point>>>> {
    let mut rings: Vec<_> = list(value, line)?.into_iter().flatten().collect();
    for ring in &mut rings {
        if ring.first() != ring.last() {
            ring.push(ring[0]);
        }
        if ring.len() < 4 {
            return Err("a polygon needs at least three corners".into());
        }
    }
    Ok(Some(rings).filter(|rings| !rings.is_empty()))
}
