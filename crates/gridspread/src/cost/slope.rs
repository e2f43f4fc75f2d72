//! The user's limits and factors on slopes.

use std::sync::Arc;

use super::mode::Cycling;
use crate::SolveError;
use crate::engine::{Real, Width};

/// What a slope does to a step, besides a [`Walk`](super::Walk).
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Slopes {
    /// Whether the heights carry modes.
    pub has_modes: bool,
    pub cycling: Cycling,
    /// In percent, up or down.
    pub steepest: Option<f64>,
    /// Rows of (percent, factor).
    pub factors: Option<Arc<[(f64, f64)]>>,
}

impl Slopes {
    pub fn has_limits(&self) -> bool {
        self.steepest.is_some() || self.factors.is_some()
    }

    pub fn check(&self, has_heights: bool) -> Result<(), SolveError> {
        let is_table = |rows: &[(f64, f64)]| {
            let is_row = |row: &(f64, f64)| row.0.is_finite() && row.1.is_finite() && row.1 > 0.0;
            rows.len() >= 2 && rows.iter().all(is_row) && rows.is_sorted_by(|a, b| a.0 < b.0)
        };
        let why = if self.has_limits() && !has_heights {
            "a limit or a factor on slopes needs heights"
        } else if self.steepest.is_some_and(|percent| percent.is_nan() || percent < 0.0) {
            "the steepest slope must be 0 or more"
        } else if self.factors.as_deref().is_some_and(|rows| !is_table(rows)) {
            "slope factors need two rows or more, with rising slopes and factors above 0"
        } else {
            return Ok(());
        };
        Err(SolveError::Slopes { why })
    }

    /// A step's cost times its factor, or infinity if its slope is forbidden.
    #[inline(never)]
    pub fn limit<T: Real, W: Width<T>>(
        &self,
        w: W,
        cost: W::Pack,
        length: W::Pack,
        rise: W::Pack,
    ) -> W::Pack {
        w.enable(
            #[inline(always)]
            || {
                let (never, rise) = (w.number(f64::INFINITY), rise * w.number(100.0));
                let mut cost = cost;
                if let Some(rows) = &self.factors {
                    cost = w.zip_f64(cost, w.divide(rise, length), |cost, percent| {
                        factor(rows, percent).map_or(f64::INFINITY, |factor| cost * factor)
                    });
                }
                let Some(steepest) = self.steepest else { return cost };
                let climb = w.abs(rise);
                w.if_less(length * w.number(steepest), climb, never, cost)
            },
        )
    }
}

/// Reads linearly between rows. A table with no negative slope serves both up and down.
#[inline]
fn factor(rows: &[(f64, f64)], percent: f64) -> Option<f64> {
    let percent = if rows[0].0 < 0.0 { percent } else { percent.abs() };
    let above = rows.partition_point(|row| row.0 < percent).max(1);
    let (low, high) = (rows[above - 1], rows.get(above)?);
    let share = (percent - low.0) / (high.0 - low.0);
    (share >= 0.0).then_some(low.1 * (1.0 - share) + high.1 * share)
}
