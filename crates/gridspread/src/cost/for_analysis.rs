//! What [`analysis`](crate::analysis) needs of a cost model, beyond its public methods.

use super::Cost;
use super::rule::with_steps;
use crate::engine::{self, CellReader, Move, One, ReaderStencil, Rule};
use crate::{Cell, Grid, Monitor, SolveError, Source};

impl Cost<'_> {
    /// The least costs where no cell, a source's included, can cost less than its floor. A source
    /// starts at its floor.
    pub(crate) fn solve_above(
        &self,
        floors: &dyn CellReader<f64>,
        monitor: Monitor,
    ) -> Result<Grid<f64>, SolveError> {
        let Self { surface, stepping, plan, .. } = self;
        self.check_steps()?;
        if stepping.any_angle {
            return Err(SolveError::AnyAngle { with: "an evacuation" });
        }
        surface.input.check_shape("hazard", floors.shape())?;
        plan.check(surface)?;
        let times = with_steps!(stepping, rule => {
            engine::solve_above(rule, surface, floors, plan, monitor)
        });
        Ok(Grid::new(surface.shape().0, surface.shape().1, times?)?)
    }

    /// Each cell from which a solve may step into `cell`, with the cost of that step.
    pub(crate) fn steps_into(&self, cell: Cell) -> impl Iterator<Item = (Cell, f64)> {
        let Self { surface: reader, stepping, .. } = self;
        Move::ALL[..stepping.neighbours.count()].iter().filter_map(move |&by| {
            let stencil = ReaderStencil { reader, cell: self.beside(cell, by.reversed())? };
            Some((
                stencil.cell,
                with_steps!(stepping, rule => Rule::<f64>::step(rule, One, &stencil, by)),
            ))
        })
    }

    /// Where a move lands, if that is on the grid.
    pub(crate) fn beside(&self, cell: Cell, by: Move) -> Option<Cell> {
        by.from(cell, self.surface.shape(), self.wraps())
    }

    pub(crate) fn wraps(&self) -> bool {
        self.surface.wraps
    }

    /// The length of a move from a cell in `row`.
    pub(crate) fn length(&self, row: usize, by: Move) -> f64 {
        self.surface.lengths.of(row, by)
    }

    pub(crate) fn starts(&self) -> &[Source] {
        &self.plan.sources
    }

    /// The same steps, taken the other way from new sources, for as long as the limit allowed from
    /// the earliest start.
    pub(crate) fn reversed(mut self) -> Self {
        self.stepping.toward = !self.stepping.toward;
        self.plan.until -= self.plan.origin();
        self.plan.start_values = None;
        self
    }

    /// Whether a route costs the same, but for rounding, when its steps are taken the other way.
    pub(crate) fn is_reversible(&self) -> bool {
        !self.stepping.any_angle
    }

    pub(crate) fn limit(&self) -> f64 {
        self.plan.until
    }

    pub(crate) fn has_limit(&self) -> bool {
        self.plan.until.is_finite()
    }

    /// The steps of the plain reference, as (from, to, cost).
    #[cfg(test)]
    pub(crate) fn plain_steps(&self) -> Vec<(Cell, Cell, f64)> {
        let (reference, mut steps) = (super::reference::Reference::new(self), Vec::new());
        for (from, _) in self.values().to_grid().indexed() {
            for &by in &Move::ALL[..self.stepping.neighbours.count()] {
                steps.extend(
                    self.beside(from, by).map(|to| (from, to, reference.step::<f64>(from, by, to))),
                );
            }
        }
        steps.retain(|step| step.2.is_finite());
        steps
    }
}
