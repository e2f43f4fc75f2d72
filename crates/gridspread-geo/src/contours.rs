//! Polygons around the cells that are reached by a given time.
//!
//! The rings are traced on the arrival field where it lies, and a hole finds its polygon during
//! the same scan. Contouring crates want a full copy of the grid and test each hole against each
//! ring, which takes minutes where barriers are scattered.

use std::collections::HashMap;
use std::ops::Range;

use gridspread::{ArrivalField, Position, memory, stop};

use crate::point::step;
use crate::shape::Polygon;
use crate::{Map, Spot, centre};

/// A ring keeps this far from any centre, as a share of a cell, so that no two rings touch.
const CLEARANCE: f64 = 0.02;
const WEST: Position = (0, -1);
const EAST: Position = (0, 1);

/// Polygons that hold the centre of a cell if and only if it is reached by `level`, and the number
/// of those cells. Cells that touch at a corner are in one polygon.
///
/// They stop at the edge of the globe, where a map of the world has blank corners.
pub fn trace(field: &dyn ArrivalField, level: f64, map: &Map) -> (Vec<Polygon>, usize) {
    let (rows, cols) = field.shape();
    let (polygons, cells) = trace_within(field, level, &vec![0..cols; rows], &|_| true);
    let Some(crs) = map.crs().filter(|crs| crs.problem().is_none()) else {
        return (polygons, cells);
    };
    let on_globe = |spot| crs.is_on_globe(map.xy(spot));
    let mut corners = [(0, 0), (0, cols), (rows, 0), (rows, cols)].into_iter();
    if corners.all(|(row, col)| on_globe((row as f64, col as f64)))
        || polygons.iter().flatten().flatten().all(|&spot| on_globe(spot))
    {
        return (polygons, cells);
    }
    let span = |row| run_where(cols, |col| on_globe(centre((row, col))));
    let spans: Vec<_> = (0..rows).map(span).collect();
    (trace_within(field, level, &spans, &on_globe).0, cells)
}

/// The one run of columns for which `holds` is true.
fn run_where(cols: usize, holds: impl Fn(usize) -> bool) -> Range<usize> {
    const PROBES: usize = 64;
    let Some(inside) = (0..=PROBES).map(|i| (cols - 1) * i / PROBES).find(|&col| holds(col)) else {
        return 0..0;
    };
    let reach = |most: usize, at: &dyn Fn(usize) -> usize| {
        let halves = (0..=most.max(1).ilog2()).rev().map(|power| 1 << power);
        halves.fold(0, |so_far, more| {
            if so_far + more <= most && holds(at(so_far + more)) { so_far + more } else { so_far }
        })
    };
    inside - reach(inside, &|by| inside - by)
        ..inside + 1 + reach(cols - 1 - inside, &|by| inside + by)
}

/// Traces only the columns in each row's span, and keeps each vertex where `allows` holds.
fn trace_within(
    field: &dyn ArrivalField,
    level: f64,
    spans: &[Range<usize>],
    allows: &dyn Fn(Spot) -> bool,
) -> (Vec<Polygon>, usize) {
    let cols = field.shape().1;
    let (polygons, owners) = Default::default();
    let mut tracer = Tracer { field, level, spans, allows, polygons, owners };
    // One more column, never reached, ends the last run of each row.
    let (mut times, mut cells) = (vec![f64::INFINITY; cols + 1], 0);
    for (row, span) in spans.iter().enumerate() {
        stop::checkpoint();
        field.read_arrivals((row, 0), &mut times[..cols]);
        times[..span.start].fill(f64::INFINITY);
        times[span.end..].fill(f64::INFINITY);
        let mut run = None;
        for (col, &time) in times.iter().enumerate() {
            match run {
                None if time <= level => {
                    run = Some((col, tracer.cross(((row as i64, col as i64), WEST), None)));
                }
                Some((first, polygon)) if time > level => {
                    tracer.cross(((row as i64, col as i64 - 1), EAST), Some(polygon));
                    cells += col - first;
                    run = None;
                }
                _ => {}
            }
        }
    }
    (tracer.polygons, cells)
}

/// A cell inside, and the direction of a neighbour that is outside.
type Side = (Position, Position);

struct Tracer<'a> {
    field: &'a dyn ArrivalField,
    level: f64,
    spans: &'a [Range<usize>],
    allows: &'a dyn Fn(Spot) -> bool,
    polygons: Vec<Polygon>,
    /// The polygon of each side that a ring has passed and the scan has not.
    owners: HashMap<Side, usize>,
}

impl Tracer<'_> {
    /// The polygon whose ring passes `side`. A ring not met before is a hole in `around`, or else
    /// a new polygon.
    fn cross(&mut self, side: Side, around: Option<usize>) -> usize {
        if let Some(polygon) = self.owners.remove(&side) {
            return polygon;
        }
        let polygon = around.unwrap_or_else(|| {
            self.polygons.push(Vec::new());
            self.polygons.len() - 1
        });
        let (mut ring, mut at) = (vec![self.vertex(side)], side);
        loop {
            at = self.next(at);
            memory::push(&mut ring, self.vertex(at));
            if at == side {
                self.polygons[polygon].push(ring);
                return polygon;
            }
            if at.1 == WEST || at.1 == EAST {
                self.owners.insert(at, polygon);
            }
        }
    }

    fn next(&self, (cell, out): Side) -> Side {
        let ahead = (out.1, -out.0);
        let (beside, corner) = (step(cell, ahead), step(step(cell, ahead), out));
        if self.time(corner) <= self.level {
            (corner, (-ahead.0, -ahead.1))
        } else if self.time(beside) <= self.level {
            (beside, out)
        } else {
            (cell, ahead)
        }
    }

    /// Where the level falls between the two centres. Next to an unreached cell it is the edge.
    fn vertex(&self, (cell, out): Side) -> Spot {
        let (inner, outer) = (self.time(cell), self.time(step(cell, out)));
        let share = if outer.is_finite() { (self.level - inner) / (outer - inner) } else { 0.5 };
        let share = share.clamp(CLEARANCE, 1.0 - CLEARANCE);
        let at = |share: f64| {
            (cell.0 as f64 + 0.5 + share * out.0 as f64, cell.1 as f64 + 0.5 + share * out.1 as f64)
        };
        if (self.allows)(at(share)) {
            return at(share);
        }
        let allowed =
            (1..=16).map(|halvings| share / f64::from(1 << halvings)).fold(0.0, |so_far, more| {
                if (self.allows)(at(so_far + more)) { so_far + more } else { so_far }
            });
        // The two edges of a map of the world are one meridian, where rings must not meet.
        at(allowed * (1.0 - CLEARANCE))
    }

    fn time(&self, position: Position) -> f64 {
        let cell = gridspread::Window::of_shape(self.field.shape()).locate(position);
        let cell = cell.filter(|(row, col)| self.spans[*row].contains(col));
        cell.map_or(f64::INFINITY, |cell| self.field.arrival(cell))
    }
}

#[cfg(test)]
mod tests {
    use gridspread::{Cell, Grid};

    use super::*;
    use crate::Shape;

    struct Times(Grid<f64>);

    impl ArrivalField for Times {
        fn shape(&self) -> (usize, usize) {
            self.0.shape()
        }

        fn read_arrivals(&self, (row, col): Cell, out: &mut [f64]) {
            out.copy_from_slice(&self.0.row(row)[col..][..out.len()]);
        }

        fn parent(&self, _: Cell) -> Option<Cell> {
            None
        }
    }

    #[test]
    fn each_centre_within_the_level_lies_in_exactly_one_polygon() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let shape = (rng.usize(1..16), rng.usize(1..16));
            let time = |_| if rng.u8(..8) == 0 { f64::INFINITY } else { f64::from(rng.u8(..10)) };
            let field = Times(Grid::from_fn(shape.0, shape.1, time));
            let level = f64::from(rng.u8(..10));
            let (polygons, cells) = trace(&field, level, &Map::new(String::new(), shape, None));
            let mut held = Grid::filled(shape.0, shape.1, 0);
            Shape { polygons, ..Shape::default() }.fill(shape, |cell| held[cell] += 1);
            assert_eq!(held, field.0.map(|&time| usize::from(time <= level)));
            assert_eq!(cells, held.as_slice().iter().sum::<usize>());
        }
    }

    #[test]
    fn the_edge_is_interpolated() {
        let field = Times(Grid::from_rows([[0.0, 4.0]]).unwrap());
        let (polygons, _) = trace(&field, 1.0, &Map::new(String::new(), (1, 2), None));
        assert_eq!(polygons, [[[(0.5, 0.0), (0.0, 0.5), (0.5, 0.75), (1.0, 0.5), (0.5, 0.0)]]]);
    }
}
