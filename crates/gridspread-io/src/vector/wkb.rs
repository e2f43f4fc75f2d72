//! Well-known binary, with Z and M as either ISO or PostGIS marks them.

use gridspread_geo::{Point, Shape};

use super::bytes::{Bytes, Result};
use super::geometry::{MAX_DEPTH, tidy, unsupported};

const POINT: u32 = 1;
const LINE: u32 = 2;
const POLYGON: u32 = 3;
const MULTI_POINT: u32 = 4;
const MULTI_LINE: u32 = 5;
const MULTI_POLYGON: u32 = 6;
const COLLECTION: u32 = 7;
/// These only list their parts, which are often all straight.
const COMPOUND_CURVE: u32 = 9;
const MULTI_CURVE: u32 = 11;
const MULTI_SURFACE: u32 = 12;
/// A polygon whose rings are geometries of their own.
const CURVE_POLYGON: u32 = 10;

pub(super) fn read(mut bytes: Bytes) -> Result<Shape> {
    let mut shape = Shape::default();
    add(&mut bytes, &mut shape, 0)?;
    bytes.finish()?;
    tidy(shape)
}

fn add(bytes: &mut Bytes, shape: &mut Shape, depth: usize) -> Result<()> {
    if depth > MAX_DEPTH {
        return Err(format!("its geometry nests more than {MAX_DEPTH} deep"));
    }
    let (kind, extra) = header(bytes)?;
    let path = |bytes: &mut Bytes| bytes.u32().and_then(|count| bytes.points(count, extra));
    match kind {
        POINT => shape.points.push(bytes.point(extra)?),
        LINE => shape.lines.push(path(bytes)?),
        POLYGON => {
            shape.polygons.push((0..bytes.u32()?).map(|_| path(bytes)).collect::<Result<_>>()?)
        }
        MULTI_POINT..=COLLECTION | MULTI_CURVE | MULTI_SURFACE => {
            (0..bytes.u32()?).try_for_each(|_| add(bytes, shape, depth + 1))?;
        }
        COMPOUND_CURVE => shape.lines.push(curves(bytes, depth)?.concat()),
        CURVE_POLYGON => shape.polygons.push(curves(bytes, depth)?),
        _ => return Err(unsupported(kind)),
    }
    Ok(())
}

fn curves(bytes: &mut Bytes, depth: usize) -> Result<Vec<Vec<Point>>> {
    let mut parts = Shape::default();
    (0..bytes.u32()?).try_for_each(|_| add(bytes, &mut parts, depth + 1))?;
    Ok(parts.lines)
}

/// A geometry's type, and how many coordinates follow each x and y.
fn header(bytes: &mut Bytes) -> Result<(u32, usize)> {
    const Z_AND_M: u32 = 0xc000_0000;
    bytes.is_big_endian = bytes.take(1)? == [0];
    let code = bytes.u32()?;
    let (flagged, code) = ((code & Z_AND_M).count_ones() as usize, code & !Z_AND_M);
    let counted = [0, 1, 1, 2].get(code as usize / 1000).ok_or_else(|| unsupported(code))?;
    Ok((code % 1000, flagged.max(*counted)))
}

/// The types of geometry that are written. A layer has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Line,
    MultiLine,
    MultiPolygon,
}

impl Kind {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Line => "LINESTRING",
            Self::MultiLine => "MULTILINESTRING",
            Self::MultiPolygon => "MULTIPOLYGON",
        }
    }
}

/// Appends the parts of a shape that are of this kind.
pub(super) fn write(shape: &Shape, kind: Kind, out: &mut Vec<u8>) {
    match kind {
        Kind::Line => {}
        Kind::MultiLine => write_header(MULTI_LINE, shape.lines.len(), out),
        Kind::MultiPolygon => {
            write_header(MULTI_POLYGON, shape.polygons.len(), out);
            for rings in &shape.polygons {
                write_header(POLYGON, rings.len(), out);
                for ring in rings {
                    out.extend((ring.len() as u32).to_le_bytes());
                    write_points(ring, out);
                }
            }
            return;
        }
    }
    for line in &shape.lines {
        // A line needs two positions, even the route from a cell to itself.
        let copies = if line.len() == 1 { 2 } else { 1 };
        write_header(LINE, copies * line.len(), out);
        (0..copies).for_each(|_| write_points(line, out));
    }
}

fn write_header(kind: u32, count: usize, out: &mut Vec<u8>) {
    out.push(1);
    out.extend([kind, count as u32].into_iter().flat_map(u32::to_le_bytes));
}

fn write_points(points: &[Point], out: &mut Vec<u8>) {
    out.extend(points.iter().flat_map(|&(x, y)| [x, y]).flat_map(f64::to_le_bytes));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_of_points_must_be_the_true_one() {
        let line = vec![(0.0, 1.0), (2.0, 3.0), (4.0, 5.0)];
        let (shape, mut bytes) = (Shape { lines: vec![line], ..Shape::default() }, Vec::new());
        write(&shape, Kind::Line, &mut bytes);
        for count in 0..5 {
            bytes[5] = count;
            let found = read(Bytes::little_endian(&bytes)).ok();
            assert_eq!(found.as_ref(), (count == 3).then_some(&shape));
        }
    }
}
