//! The files that edits become, as bytes.

use std::path::Path;

use gridspread_geo::{Map, Point, Shape};
use gridspread_io::{Field, write_rows};

use crate::error::{Error, Result};

/// A CSV file without the columns that are empty throughout.
pub(super) fn csv<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [Field; N]>,
) -> Vec<u8> {
    let (rows, mut bytes) = (Vec::from_iter(rows), Vec::new());
    let is_used = |&column: &usize| rows.iter().any(|row| row[column] != Field::Empty);
    let used: Vec<_> = (0..N).filter(is_used).collect();
    let header: Vec<_> = used.iter().map(|&column| header[column]).collect();
    let rows = rows.iter().map(|row| used.iter().map(|&column| row[column].clone()).collect());
    write_rows(&mut bytes, &header, rows).expect("a Vec takes every byte");
    bytes
}

pub(super) fn text_or_empty(text: Option<&str>) -> Field {
    text.map_or(Field::Empty, |text| Field::Text(text.into()))
}

/// A shape that is laid on the grid, as WKT in the map's own coordinates. Those come back exactly,
/// whatever the CRS.
pub(super) fn wkt(shape: Shape, map: &Map) -> Field {
    fn listed(parts: impl Iterator<Item = String>) -> String {
        format!("({})", Vec::from_iter(parts).join(", "))
    }
    let path = |path: &[Point]| listed(path.iter().map(|(x, y)| format!("{x} {y}")));
    let Shape { points, lines, polygons } = map.to_map(shape);
    let points = points.iter().map(|&point| format!("POINT {}", path(&[point])));
    let lines = lines.iter().map(|line| format!("LINESTRING {}", path(line)));
    let rings = |rings: &Vec<Vec<Point>>| listed(rings.iter().map(|ring| path(ring)));
    let polygons = polygons.iter().map(|polygon| format!("POLYGON {}", rings(polygon)));
    let mut parts: Vec<_> = points.chain(lines).chain(polygons).collect();
    Field::Text(match parts.len() {
        1 => parts.remove(0),
        _ => format!("GEOMETRYCOLLECTION {}", listed(parts.into_iter())),
    })
}

/// What `write` puts in a file called `name`. Rasters are written only to files.
pub(super) fn written(name: &str, write: impl FnOnce(&Path) -> Result<()>) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir().map_err(|cause| Error::os(&std::env::temp_dir(), &cause))?;
    let path = folder.path().join(name);
    write(&path)?;
    std::fs::read(&path).map_err(|cause| Error::os(&path, &cause))
}
