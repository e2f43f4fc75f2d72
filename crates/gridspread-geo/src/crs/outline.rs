//! Shapes in lon/lat that stay valid at the date line and the poles.

use super::Crs;
use super::slit::{self, HAIR};
use crate::shape::Polygon;
use crate::{Point, Shape, wind};

/// Degrees are rounded to this many parts, which is about a tenth of a millimetre.
const PARTS_OF_A_DEGREE: f64 = 1e9;

/// Near a pole a straight edge is a curve in lon/lat. One that spans more longitude is divided.
const LONGEST_DEGREES: f64 = 1.0;
const MOST_DIVISIONS: u8 = 12;

impl Crs {
    /// A shape of this system in lon/lat, or else which point has no place there.
    ///
    /// A part that crosses the date line runs on past 180 degrees, because a jump to -180 would be
    /// drawn across the whole world. Only a polygon that goes right round a pole is cut there.
    pub fn shape_to_lonlat(&self, shape: Shape) -> Result<Shape, String> {
        let mut converted = Shape::default();
        for point in shape.points {
            converted.points.push(self.lonlat_after(None, point)?);
        }
        for line in shape.lines {
            let mut line = self.path(&line, 0)?;
            centre(std::slice::from_mut(&mut line));
            converted.lines.push(line);
        }
        for polygon in &shape.polygons {
            converted.polygons.extend(self.polygon(polygon)?);
        }
        if let Some(degrees) = self.degrees_per_x() {
            part_at_seam(&mut converted.polygons, &shape.polygons, degrees);
        }
        let rounded = |degrees: f64| (degrees * PARTS_OF_A_DEGREE).round() / PARTS_OF_A_DEGREE;
        let paths = converted.lines.iter_mut().chain(converted.polygons.iter_mut().flatten());
        for point in converted.points.iter_mut().chain(paths.flatten()) {
            *point = (rounded(point.0), rounded(point.1));
        }
        Ok(converted)
    }

    /// A point's lon/lat, in the same turn of the globe as an earlier point and its lon/lat.
    fn lonlat_after(&self, earlier: Option<(Point, Point)>, point: Point) -> Result<Point, String> {
        let outside = || format!("the point {point:?} lies outside {self}");
        let (lon, lat) = self.to_lonlat(point).ok_or_else(outside)?;
        let Some(((x, _), (before, _))) = earlier else { return Ok((lon, lat)) };
        let expected = before + self.degrees_per_x().map_or(0.0, |degrees| degrees * (point.0 - x));
        Ok((lon + turns(expected - lon), lat))
    }

    /// The vertices in lon/lat, without a jump. Each edge may be divided so many times over.
    fn path(&self, points: &[Point], divisions: u8) -> Result<Vec<Point>, String> {
        let (mut path, mut last) = (Vec::with_capacity(points.len()), None);
        let mut ahead: Vec<_> = points.iter().rev().map(|&point| (point, divisions)).collect();
        while let Some((point, left)) = ahead.pop() {
            let lonlat = self.lonlat_after(last, point)?;
            let long = last.filter(|(_, (lon, _))| (lonlat.0 - lon).abs() > LONGEST_DEGREES);
            // Off centre, since the very middle of an edge may be the pole, which has no longitude.
            let between = |a: f64, b: f64| a + (b - a) * 0.499;
            let middle = long.map(|((x, y), _)| (between(x, point.0), between(y, point.1)));
            match middle.filter(|&middle| left > 0 && self.is_on_globe(middle)) {
                Some(middle) => ahead.extend([(point, left - 1), (middle, left - 1)]),
                None => {
                    path.push(lonlat);
                    last = Some((point, lonlat));
                }
            }
        }
        Ok(path)
    }

    fn polygon(&self, polygon: &Polygon) -> Result<Vec<Polygon>, String> {
        let divisions = if self.is_cylindrical() { 0 } else { MOST_DIVISIONS };
        let convert = |polygon: &Polygon| -> Result<Polygon, String> {
            polygon.iter().map(|ring| self.path(ring, divisions)).collect()
        };
        let mut rings = convert(polygon)?;
        let Some((outline, holes)) = rings.split_first_mut() else { return Ok(vec![rings]) };
        let (west, east) = longitudes(outline.iter());
        if !self.is_cylindrical() && east - west > 360.0 - HAIR {
            let mut wound = polygon.clone();
            wound.iter_mut().enumerate().for_each(|(index, ring)| wind(ring, index == 0));
            return Ok(slit::along_date_line(convert(&wound)?));
        }
        for hole in holes {
            let (left, right) = longitudes(hole.iter());
            let by = turns(west.midpoint(east) - left.midpoint(right));
            hole.iter_mut().for_each(|point| point.0 += by);
        }
        centre(&mut rings);
        Ok(vec![rings])
    }
}

/// The nearest whole number of turns, in degrees.
fn turns(degrees: f64) -> f64 {
    360.0 * (degrees / 360.0).round()
}

/// The least and the greatest x.
fn longitudes<'p>(points: impl Iterator<Item = &'p Point>) -> (f64, f64) {
    points.fold((f64::INFINITY, f64::NEG_INFINITY), |(west, east), &(x, _)| {
        (west.min(x), east.max(x))
    })
}

/// Moves a connected part by whole turns, until its middle is between -180 and 180.
fn centre(paths: &mut [Vec<Point>]) {
    let (west, east) = longitudes(paths.iter().flatten());
    let middle = west.midpoint(east);
    if middle.abs() > 180.0 {
        paths.iter_mut().flatten().for_each(|point| point.0 -= turns(middle));
    }
}

/// Keeps apart the polygons from the two ends of a raster of all longitudes, which [`centre`] may
/// have brought together. `given` are the same polygons in x, of so many `degrees` a unit.
fn part_at_seam(polygons: &mut [Polygon], given: &[Polygon], degrees: f64) {
    let first_x = |polygon: &Polygon| polygon.iter().flatten().next().map_or(0.0, |point| point.0);
    let moved_by = |(polygon, given)| turns(first_x(polygon) - first_x(given) * degrees);
    let moves: Vec<f64> = polygons.iter().zip(given).map(moved_by).collect();
    let (left, right) = longitudes(given.iter().flatten().flatten());
    let overlap = (right - left) * degrees - 360.0;
    if overlap < -HAIR || moves.iter().all(|&by| by == moves[0]) {
        return;
    }
    for ((polygon, given), by) in polygons.iter_mut().zip(given).zip(moves) {
        for (point, &(x, _)) in polygon.iter_mut().flatten().zip(given.iter().flatten()) {
            if overlap > HAIR {
                point.0 -= by;
            } else if x == left {
                point.0 += 2.0 * HAIR;
            }
        }
    }
}
