//! Cuts a polygon that goes round a pole, so that it lies flat between -180 and 180 degrees.

use std::collections::BTreeMap;

use crate::Point;
use crate::shape::Polygon;

/// A gap in degrees, of about a centimetre, that survives the rounding of what is written.
pub(super) const HAIR: f64 = 1e-7;

/// Each ring is closed, has its inside on its left, and has no jump in longitude.
pub(super) fn along_date_line(rings: Polygon) -> Vec<Polygon> {
    let (mut arcs, mut holes) = (BTreeMap::new(), Vec::new());
    for ring in rings {
        let mut pieces = cut(&ring);
        let mut last = pieces.pop().expect("a ring has a piece");
        let Some(first) = pieces.first_mut() else {
            holes.push(last);
            continue;
        };
        last.extend(&first[1..]);
        *first = last;
        arcs.extend(pieces.into_iter().map(|arc| (round_the_edge(arc[0]), arc)));
    }
    let mut polygons: Vec<Polygon> = Vec::new();
    while let Some(outline) = join(&mut arcs) {
        polygons.push(vec![outline]);
    }
    for hole in holes {
        // A hole that is in none of the others is in the last.
        let others = polygons.len().saturating_sub(1);
        let owner = polygons[..others].iter().position(|polygon| encloses(&polygon[0], hole[0]));
        match polygons.get_mut(owner.unwrap_or(others)) {
            Some(polygon) => polygon.push(hole),
            None => polygons.push(vec![hole]),
        }
    }
    polygons
}

/// The pieces of a ring between its crossings of the date line, each within -180 to 180.
fn cut(ring: &[Point]) -> Vec<Vec<Point>> {
    // No vertex stays on the line or at a pole, so each crossing is a clean one.
    let clear = |&(lon, lat): &Point| {
        let turn = ((lon + 180.0 - HAIR) / 360.0).floor();
        let lon = (lon - 360.0 * turn).min(180.0 - 10.0 * HAIR);
        (turn, (lon, lat.clamp(HAIR - 90.0, 90.0 - HAIR)))
    };
    let (mut pieces, mut piece, mut previous) = (Vec::new(), Vec::new(), None);
    for (turn, (lon, lat)) in ring.iter().map(clear) {
        if let Some((before, (from_lon, from_lat))) = previous.filter(|(it, _)| *it != turn) {
            let side: f64 = if turn > before { 180.0 } else { -180.0 };
            let share = (side - from_lon) / (lon + 2.0 * side - from_lon);
            let crossing = from_lat + share * (lat - from_lat);
            piece.push((side, crossing));
            pieces.push(std::mem::replace(&mut piece, vec![(-side, crossing)]));
        }
        piece.push((lon, lat));
        previous = Some((turn, (lon, lat)));
    }
    pieces.push(piece);
    pieces
}

/// Orders the points on the two sides of the map anticlockwise: up the east, then down the west.
fn round_the_edge((lon, lat): Point) -> (bool, i64) {
    (lon < 0.0, (lat * lon.signum() * 1e15) as i64)
}

/// Takes the arcs of one outline. From the end of each, it follows the map's edge to the next.
fn join(arcs: &mut BTreeMap<(bool, i64), Vec<Point>>) -> Option<Vec<Point>> {
    let (&start, first) = arcs.first_key_value()?;
    let mut ring = first.clone();
    loop {
        let end = round_the_edge(ring[ring.len() - 1]);
        let (&next, _) = arcs.range(end..).chain(arcs.iter()).next()?;
        let sides_left = if next.0 != end.0 { 1 } else { 2 * usize::from(next < end) };
        for from_west in [end.0, !end.0].into_iter().take(sides_left) {
            let (lon, lat) = if from_west { (-180.0, -90.0) } else { (180.0, 90.0) };
            ring.extend([(lon, lat), (-lon, lat)]);
        }
        let arc = arcs.remove(&next)?;
        if next == start {
            ring.push(ring[0]);
            return Some(ring);
        }
        ring.extend(arc);
    }
}

fn encloses(ring: &[Point], (x, y): Point) -> bool {
    let crosses = |edge: &&[Point]| {
        let (a, b) = (edge[0], edge[1]);
        (a.1 > y) != (b.1 > y) && x < a.0 + (y - a.1) / (b.1 - a.1) * (b.0 - a.0)
    };
    ring.windows(2).filter(crosses).count() % 2 == 1
}
