//! One least-cost route.

use super::Cost;
use super::straighten::straighten;
use super::surface::Surface;
use crate::Cell;
use crate::engine::any_angle::straight;
use crate::engine::{CellReader, Move};

/// A least-cost route.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// From the source to the target. Each cell touches the next: a knight's move includes a cell
    /// that it crosses.
    pub cells: Vec<Cell>,
    /// The cost on reaching the target, the source's start included.
    pub cost: f64,
    /// The sum of its steps on the map, in the unit of the cell size.
    pub length: f64,
    /// At any angle, the route is straight lines between the centres of these cells, and `cells` are
    /// those that the lines cross.
    pub vertices: Option<Vec<Cell>>,
}

impl Cost<'_> {
    /// The route through a chain of parents, which is listed from its end back.
    pub(crate) fn route_back(&self, mut stops: Vec<Cell>, cost: f64) -> Route {
        stops.reverse();
        match self.stepping.any_angle {
            true => Route::of_lines(&self.surface, straighten(&self.surface, &stops), cost),
            false => Route::of_steps(&self.surface, &stops, cost),
        }
    }
}

impl Route {
    fn of_steps(surface: &Surface<'_>, stops: &[Cell], cost: f64) -> Self {
        let go = |from, by: Move| by.from(from, surface.shape(), surface.wraps);
        let (mut cells, mut length) = (vec![stops[0]], 0.0);
        for pair in stops.windows(2) {
            let (from, to) = (pair[0], pair[1]);
            let by = Move::ALL.into_iter().find(|&by| go(from, by) == Some(to));
            let by = by.expect("a cell is one move from its parent");
            length += surface.step_length(from, by);
            cells.extend(by.crossed().and_then(|[near, _]| go(from, near)));
            cells.push(to);
        }
        Self { cells, cost, length, vertices: None }
    }

    fn of_lines(surface: &Surface<'_>, vertices: Vec<Cell>, cost: f64) -> Self {
        let (shape, wraps) = (surface.shape(), surface.wraps);
        let (mut cells, mut length) = (vec![vertices[0]], 0.0);
        for pair in vertices.windows(2) {
            let (from, by) = (pair[0], Move::between(pair[0], pair[1], shape.1, wraps));
            length += if by.touches() {
                surface.step_length(from, by)
            } else {
                straight::length(surface, from.0, by)
            };
            cells.extend(
                straight::crossed(by).skip(1).filter_map(|(at, _)| at.from(from, shape, wraps)),
            );
        }
        Self { cells, cost, length, vertices: Some(vertices) }
    }
}

/// The first of the cheapest cells, with its cost, if any is reached.
pub(super) fn cheapest(cells: &[Cell], cost: impl Fn(Cell) -> f64) -> Option<(Cell, f64)> {
    let reached = cells.iter().map(|&cell| (cell, cost(cell))).filter(|(_, cost)| cost.is_finite());
    reached.min_by(|a, b| a.1.total_cmp(&b.1))
}
