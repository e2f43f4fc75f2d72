//! Runs the engine on a cost model, with the rule and the precision that it asks for.

use super::precision::Rounded;
use super::rule::with_rule;
use super::{Cost, Precision};
use crate::engine::{self, Times};
use crate::{Monitor, SolveError};

impl Cost<'_> {
    /// Every cell's time. The model must have passed its checks.
    pub(super) fn times(&self, monitor: Monitor<'_>) -> Result<Times, SolveError> {
        let Self { surface, stepping, plan, precision } = self;
        with_rule!(stepping, rule => Ok(match precision {
            Precision::Double => Times::Real(engine::solve(rule, surface, plan, monitor)?),
            Precision::Single => {
                let times = engine::solve(rule, &Rounded(surface), plan, monitor)?;
                engine::check_no_step_is_lost(rule, &Rounded(surface), &times, plan)?;
                Times::Single(times)
            }
        }))
    }
}
