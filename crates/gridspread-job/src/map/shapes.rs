//! Files of features, laid on a grid.

use gridspread_io::{self as io, Crs, Frame, Point};

pub use super::Shape;
use super::{Map, Spot};
use crate::{Input, Layer, ReadOptions, Result};

/// What a file of places, barriers or zones turns out to hold.
pub(crate) enum Overlay<'a> {
    Raster(Box<Layer<'a>>),
    Features(io::Places),
}

impl<'a> Overlay<'a> {
    /// Reads a raster, GeoJSON or a table of points, whichever it is.
    pub(crate) fn read(input: Input<'a>, map: &Map) -> Result<Self> {
        let name = input.name();
        let raster = |layer| Ok(Self::Raster(Box::new(map.adopt(layer))));
        if let Input::Values(..) = input {
            return raster(Layer::load(input, &ReadOptions::default())?);
        }
        let file = input.open()?;
        if file.format().is_raster() {
            return raster(Layer::from_raster(name, io::read_raster(file, None)?));
        }
        let text = file.text()?;
        match io::read_places(io::Text::new(&name, text.as_str())) {
            Ok(places) => Ok(Self::Features(checked(places, &name, map)?)),
            Err(error) if !could_be_grid(text.as_str(), map) => Err(error.into()),
            // Bare numbers are a grid only in the map's shape; otherwise a header is what they lack.
            Err(error) => match io::read_text_grid(text) {
                Ok(grid) if grid.values.shape() == map.shape => {
                    raster(Layer::from_raster(name, grid))
                }
                _ => Err(error.into()),
            },
        }
    }
}

/// Spares reading a long table a second time. A grid has a line a row, unless it is in brackets.
fn could_be_grid(text: &str, map: &Map) -> bool {
    let mut lines = text.lines().filter(|line| line.contains(char::is_alphanumeric));
    text.contains('[') || lines.nth(map.shape.0 + io::TITLE_LINES).is_none()
}

/// Reads GeoJSON or a table of points, and lays each feature on the grid.
pub fn read(input: &Input, map: &Map) -> Result<Vec<(io::Place, Shape)>> {
    let file = checked(io::read_places(input.text()?)?, &input.name(), map)?;
    let lay = |place: io::Place| {
        let shape = project(&place.shape, &file.frame, map);
        (place, shape)
    };
    Ok(file.places.into_iter().map(lay).collect())
}

fn checked(mut file: io::Places, name: &str, map: &Map) -> Result<io::Places> {
    // GeoJSON should be lon/lat, but is often saved in the map's own coordinates without saying so.
    let not_degrees = |(x, y): Point| x.abs() > 360.0 || y.abs() > 360.0;
    let mut vertices = file.places.iter().flat_map(|place| vertices(&place.shape)).peekable();
    if matches!(file.frame, Frame::Unstated)
        && vertices.peek().is_some()
        && vertices.all(not_degrees)
    {
        file.frame = Frame::Map;
    }
    drop(vertices);
    map.check_frame(&file.frame, name)?;
    Ok(file)
}

pub(crate) fn vertices(shape: &io::Shape) -> impl Iterator<Item = Point> {
    let paths = shape.lines.iter().chain(shape.polygons.iter().flatten());
    shape.points.iter().chain(paths.flatten()).copied()
}

/// Lays a shape on a grid. A vertex that has no place in the grid's CRS is on the far side of the
/// Earth: a line is cut there, and a ring goes on without it.
pub(crate) fn project(shape: &io::Shape, frame: &Frame, map: &Map) -> Shape {
    let locate = |&point: &Point| map.locate(point, frame);
    let points = shape.points.iter().filter_map(locate).collect();
    let mut laid = Shape { points, ..Shape::default() };
    for line in &shape.lines {
        for spots in lay(line.iter(), frame, map) {
            let runs = spots.split(Option::is_none).filter(|run| !run.is_empty());
            laid.lines.extend(runs.map(|run| run.iter().flatten().copied().collect()));
        }
    }
    for rings in &shape.polygons {
        for spots in lay(rings.iter().flatten(), frame, map) {
            let mut spots = spots.into_iter();
            let ring = |ring: &Vec<Point>| spots.by_ref().take(ring.len()).flatten().collect();
            laid.polygons.push(rings.iter().map(ring).collect());
        }
    }
    laid
}

/// The vertices of one connected part, once for each time that it meets the grid.
///
/// Longitudes repeat, so on a lon/lat grid a part can leave at one side and return at the other.
/// Placing each vertex alone would join the two sides with a line across the whole raster.
fn lay<'p>(
    points: impl Iterator<Item = &'p Point>,
    frame: &Frame,
    map: &Map,
) -> Vec<Vec<Option<Spot>>> {
    let lonlat = map.georef.as_ref().filter(|_| map.crs().is_some_and(Crs::is_lonlat));
    let Some(georef) = lonlat else {
        return vec![points.map(|&point| map.locate(point, frame)).collect()];
    };
    let turn = 360.0 / georef.transform.cell_size().0;
    let in_degrees = !matches!(frame, Frame::Crs(crs) if !crs.is_lonlat());
    let (mut previous, mut left, mut right) = (None, f64::INFINITY, f64::NEG_INFINITY);
    let unbroken = |&point: &Point| {
        let (row, mut col) = map.locate(point, frame)?;
        if let Some((x, before)) = previous {
            let expected: f64 =
                before + if in_degrees { (point.0 - x) / 360.0 * turn } else { 0.0 };
            col += turn * ((expected - col) / turn).round();
        }
        (previous, left, right) = (Some((point.0, col)), left.min(col), right.max(col));
        Some((row, col))
    };
    let spots: Vec<_> = points.map(unbroken).collect();
    let meets = |by: &f64| *by == 0.0 || (right + by > 0.0 && left + by < map.shape.1 as f64);
    let shifted =
        |by: f64| spots.iter().map(|spot| spot.map(|(row, col)| (row, col + by))).collect();
    [0.0, -turn, turn].into_iter().filter(meets).map(shifted).collect()
}

/// Calls `visit` with each cell of a raster that is neither 0 nor missing, and its value.
pub(crate) fn marked_cells(layer: &Layer, mut visit: impl FnMut(gridspread::Cell, f64)) {
    let mut values = vec![0.0; layer.values.cols()];
    for row in 0..layer.values.rows() {
        layer.values.read((row, 0), &mut values);
        for (col, &value) in values.iter().enumerate() {
            if value != 0.0 && !value.is_nan() {
                visit((row, col), value);
            }
        }
    }
}
