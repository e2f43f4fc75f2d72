//! Runs the engine on a cost model, with the rule and the precision that it asks for.

use super::precision::Rounded;
use super::rule::{with_rule, with_steps};
use super::{Cost, Precision};
use crate::engine::{self, Times};
use crate::{Monitor, SolveError};

impl Cost<'_> {
    /// Every cell's time. The model must have passed its checks.
    pub(super) fn times(&self, monitor: Monitor<'_>) -> Result<Times, SolveError> {
        let Self { surface, stepping, plan, precision } = self;
        if *precision == Precision::Double {
            let times = with_rule!(stepping, rule => engine::solve(rule, surface, plan, monitor));
            return Ok(Times::Real(times?));
        }
        let reader = &Rounded(surface);
        let times = with_rule!(stepping, rule => engine::solve(rule, reader, plan, monitor))?;
        let least = surface.least_step();
        with_steps!(stepping, rule => {
            engine::check_no_step_is_lost(rule, reader, &times, least, plan)
        })?;
        Ok(Times::Single(times))
    }
}
