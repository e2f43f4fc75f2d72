//! What the search asks of a cell. It is compiled for each kind, so that crown fire costs a surface
//! fire nothing.

use std::array::from_fn;

use super::conditions::Conditions;
use super::hull::Hull;
use super::metric::Metric;
use crate::Cell;

/// The periods in a [`Pace::Block`].
pub(super) const BLOCK: usize = 16;

/// The time that straight moves take in one cell, in one period.
pub(super) trait Pace: Copy + Default {
    const BLOCKED: Self;

    /// Those of consecutive periods, laid out to be timed together.
    type Block;

    fn of(conditions: &Conditions, cell: Cell, period: usize) -> Self;
    fn surface(&self) -> &Metric;
    fn minutes(&self, heading: (f32, f32)) -> f32;
    fn slowness(&self, heading: (f64, f64)) -> (f64, f64);
    fn block(paces: [Self; BLOCK]) -> Self::Block;
    fn minutes_in(block: &Self::Block, heading: (f32, f32)) -> [f32; BLOCK];
}

impl Pace for Metric {
    const BLOCKED: Self = Self::BLOCKED;

    /// Each coefficient apart, so that they are timed a vector at once.
    type Block = [[f32; BLOCK]; 5];

    fn of(conditions: &Conditions, cell: Cell, period: usize) -> Self {
        conditions.metric(cell, period)
    }

    #[inline(always)]
    fn surface(&self) -> &Metric {
        self
    }

    #[inline(always)]
    fn minutes(&self, heading: (f32, f32)) -> f32 {
        Metric::minutes(self, heading)
    }

    fn slowness(&self, heading: (f64, f64)) -> (f64, f64) {
        Metric::slowness(self, heading)
    }

    fn block(paces: [Self; BLOCK]) -> Self::Block {
        from_fn(|coefficient| paces.map(|metric| metric.to_array()[coefficient]))
    }

    #[inline(always)]
    fn minutes_in([a, b, c, y, x]: &Self::Block, heading: (f32, f32)) -> [f32; BLOCK] {
        from_fn(|at| Metric::from_array([a[at], b[at], c[at], y[at], x[at]]).minutes(heading))
    }
}

impl Pace for Hull {
    const BLOCKED: Self = Self::of_surface(Metric::BLOCKED);

    type Block = [Self; BLOCK];

    fn of(conditions: &Conditions, cell: Cell, period: usize) -> Self {
        conditions.hull(cell, period)
    }

    #[inline(always)]
    fn surface(&self) -> &Metric {
        &self.surface
    }

    #[inline(always)]
    fn minutes(&self, heading: (f32, f32)) -> f32 {
        Hull::minutes(self, heading)
    }

    fn slowness(&self, heading: (f64, f64)) -> (f64, f64) {
        Hull::slowness(self, heading)
    }

    fn block(paces: [Self; BLOCK]) -> Self::Block {
        paces
    }

    #[inline(always)]
    fn minutes_in(block: &Self::Block, heading: (f32, f32)) -> [f32; BLOCK] {
        from_fn(|at| block[at].minutes(heading))
    }
}
