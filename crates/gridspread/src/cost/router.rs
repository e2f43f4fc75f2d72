//! Many short queries on one surface.

use rustc_hash::FxHashSet;

use super::rule::with_rule;
use super::{Cost, Route, route};
use crate::engine::any_angle::straight;
use crate::engine::any_angle::triangle::IsTight;
use crate::engine::{CellReader, Search};
use crate::{Cell, Monitor, SolveError, Source};

/// Answers queries between places on one [`Cost`] surface. A query stops once its targets are
/// settled, or at the model's limit, and pays only for the cells that it reaches. It works in double
/// precision, whatever the model's.
///
/// ```
/// use gridspread::cost::Cost;
/// use gridspread::{Grid, Monitor};
///
/// let mut router = Cost::new(Grid::filled(1000, 1000, 2.0)).router()?;
/// let targets = [[(500, 503)], [(496, 500)]];
/// assert_eq!(router.costs(&(500, 500).into(), &targets, Monitor::default())?, [6.0, 8.0]);
/// # Ok::<(), gridspread::SolveError>(())
/// ```
#[derive(Debug)]
pub struct Router<'a> {
    cost: Cost<'a>,
    search: Search,
}

impl<'a> Router<'a> {
    pub(super) fn new(cost: Cost<'a>) -> Self {
        Self { search: Search::new(cost.surface.shape(), cost.plan.until), cost }
    }

    /// The least cost from `source` to any cell of each target; infinity if there is no way.
    pub fn costs(
        &mut self,
        source: &Source,
        targets: &[impl AsRef<[Cell]>],
        monitor: Monitor<'_>,
    ) -> Result<Vec<f64>, SolveError> {
        let ends = self.settle(source, targets.iter().map(AsRef::as_ref).collect(), monitor)?;
        Ok(ends.into_iter().map(|end| end.map_or(f64::INFINITY, |(_, cost)| cost)).collect())
    }

    /// The least-cost route from `source` to each target, where there is one.
    pub fn routes(
        &mut self,
        source: &Source,
        targets: &[impl AsRef<[Cell]>],
        monitor: Monitor<'_>,
    ) -> Result<Vec<Option<Route>>, SolveError> {
        let ends = self.settle(source, targets.iter().map(AsRef::as_ref).collect(), monitor)?;
        Ok(self.trace(source, ends))
    }

    /// Calls `visit` with each cell within the model's limit of `source`, and its cost, in no set
    /// order. Under a small limit that is quicker than asking after each of many targets.
    pub fn reach(
        &mut self,
        source: &Source,
        monitor: Monitor<'_>,
        visit: impl FnMut(Cell, f64),
    ) -> Result<(), SolveError> {
        self.run(source, None, monitor)?;
        self.search.for_each_reached(visit);
        Ok(())
    }

    fn run(
        &mut self,
        source: &Source,
        targets: Option<&[&[Cell]]>,
        monitor: Monitor<'_>,
    ) -> Result<(), SolveError> {
        let Cost { surface, stepping, plan, .. } = &mut self.cost;
        plan.sources = vec![source.clone()];
        plan.check(surface)?;
        Ok(with_rule!(&*stepping, rule => self.search.run(rule, surface, plan, targets, monitor))?)
    }

    fn trace(&self, source: &Source, ends: Vec<Option<(Cell, f64)>>) -> Vec<Option<Route>> {
        let Cost { surface, stepping, plan, .. } = &self.cost;
        let mut roots: FxHashSet<Cell> = source.cells().iter().copied().collect();
        let mut add_root =
            |cell, time| roots.extend((self.search.time(cell) == time).then_some(cell));
        with_rule!(stepping, rule => straight::around(rule, surface, plan, 0, &mut add_root));
        let is_tight: IsTight<'_, f64> =
            &|from, by| with_rule!(stepping, rule => from.is_tight(rule, by));
        let moves = stepping.neighbours.count();
        let route = |(end, cost)| {
            let mut back = self.search.trace(moves, is_tight, surface, &roots, end);
            if let &[point] = source.cells() {
                back.extend((back.last() != Some(&point)).then_some(point));
            }
            self.cost.route_back(back, cost)
        };
        ends.into_iter().map(|end| end.map(route)).collect()
    }

    /// Searches until every target's cost is final, and gives its cheapest cell.
    fn settle(
        &mut self,
        source: &Source,
        targets: Vec<&[Cell]>,
        monitor: Monitor<'_>,
    ) -> Result<Vec<Option<(Cell, f64)>>, SolveError> {
        let surface = &self.cost.surface;
        let (rows, cols) = surface.shape();
        for (index, target) in targets.iter().enumerate() {
            if let Some(&cell) = target.iter().find(|cell| cell.0 >= rows || cell.1 >= cols) {
                return Err(SolveError::TargetOffGrid { number: index + 1, cell });
            }
        }
        // Waiting for a target that is all barrier would flood the whole surface.
        let is_open = |target: &&[Cell]| !target.iter().all(|&cell| surface.is_barrier(cell));
        let open: Vec<&[Cell]> = targets.iter().copied().filter(is_open).collect();
        self.run(source, Some(&open), monitor)?;
        let cheapest = |target| route::cheapest(target, |cell| self.search.time(cell));
        Ok(targets.into_iter().map(cheapest).collect())
    }
}
