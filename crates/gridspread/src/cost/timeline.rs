//! A solved cost surface.

use std::sync::OnceLock;

use super::precision::Rounded;
use super::rule::with_rule;
use super::{Cost, Precision, Route, route};
use crate::engine::{CellReader, Field, Predecessors};
use crate::{ArrivalField, Cell, Grid, Position, Spell, Timeline, Window};

/// The least cost of reaching each cell of a [`Cost`], from which source, and by which way.
///
/// Sources and paths are worked out on first use, for four more bytes a cell.
#[derive(Debug)]
pub struct CostTimeline<'a> {
    cost: Cost<'a>,
    field: Field,
    end: OnceLock<f64>,
}

impl<'a> CostTimeline<'a> {
    pub(super) fn new(field: Field, cost: Cost<'a>) -> Self {
        Self { cost, field, end: OnceLock::new() }
    }

    /// The model that was solved.
    pub fn model(&self) -> &Cost<'a> {
        &self.cost
    }

    /// For each cell, the number of its nearest source, from 1, or 0 if it is unreached.
    pub fn nearest(&self) -> Grid<u32> {
        self.predecessors().labels()
    }

    /// The route from the nearest source to the cheapest of the `target` cells, if any is reached.
    ///
    /// # Panics
    /// If a cell is off the grid.
    pub fn route(&self, target: &[Cell]) -> Option<Route> {
        let (end, cost) = route::cheapest(target, |cell| self.arrival(cell))?;
        // Another source may have overtaken the cell of this one's point.
        let point = self.point_of(end);
        let back = std::iter::successors(Some(end), |&cell| {
            self.parent(cell).filter(|_| Some(cell) != point)
        });
        Some(self.cost.route_back(back.collect(), cost))
    }

    /// The cell of the source that reached this one, if routes run at any angle and that is a point.
    fn point_of(&self, cell: Cell) -> Option<Cell> {
        let index = (self.predecessors().label(cell) as usize).checked_sub(1)?;
        let &[point] = self.cost.plan.sources.get(index)?.cells() else { return None };
        self.cost.stepping.any_angle.then_some(point)
    }

    fn predecessors(&self) -> &Predecessors {
        let (Cost { surface, stepping, plan, precision }, field) = (&self.cost, &self.field);
        with_rule!(stepping, rule => match precision {
            Precision::Double => field.predecessors(rule, surface, plan),
            Precision::Single => field.predecessors(rule, &Rounded(surface), plan),
        })
    }
}

impl ArrivalField for CostTimeline<'_> {
    fn shape(&self) -> (usize, usize) {
        self.cost.surface.shape()
    }

    fn read_arrivals(&self, first: Cell, out: &mut [f64]) {
        self.field.read(first, out);
    }

    fn stored_arrivals(&self) -> Option<&[f64]> {
        self.field.as_reals()
    }

    fn stored_single_arrivals(&self) -> Option<&[f32]> {
        self.field.as_singles()
    }

    fn parent(&self, cell: Cell) -> Option<Cell> {
        // A cell near a point may have started from a straight line.
        self.predecessors().parent(cell).or_else(|| self.point_of(cell).filter(|&it| it != cell))
    }

    fn path(&self, target: Cell) -> Option<Vec<Cell>> {
        self.route(&[target]).map(|route| route.cells)
    }
}

impl Timeline for CostTimeline<'_> {
    type Time = f64;

    fn phase_names(&self) -> &'static [&'static str] {
        &["unreached", "reached"]
    }

    fn end(&self) -> f64 {
        let later = |last, _, arrivals: &[f64]| Field::latest(arrivals).max(last);
        let last = *self.end.get_or_init(|| self.field.fold(f64::NEG_INFINITY, later));
        if last.is_finite() { last } else { self.cost.limit().clamp(f64::MIN, 0.0) }
    }

    fn extent(&self, _: f64) -> Window {
        Window::of_shape(self.shape())
    }

    #[inline]
    fn spells(&self, position: Position) -> impl Iterator<Item = Spell<f64>> {
        self.field.reached(position).map(|(_, arrival)| Spell::new(1, arrival, None)).into_iter()
    }

    fn cause(&self, position: Position) -> Option<u64> {
        self.field.cause(position, &self.cost.plan, || self.predecessors())
    }

    fn counts(&self, time: f64) -> Vec<u128> {
        let reached = self.field.fold(0, |sum, _, arrivals| sum + Field::count_by(arrivals, time));
        vec![self.field.cells() - reached, reached]
    }
}
