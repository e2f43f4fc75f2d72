//! Why a culture cannot be solved or queried.

use super::MAX_VITALITY;
use crate::{Cancelled, Cell};

/// Why a culture cannot be solved, or a query cannot be answered.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CultureError {
    /// A value of the dish is negative, fractional or too great.
    #[error(
        "cell ({}, {}) holds {value}, but a vitality is a whole number from 1 to {MAX_VITALITY}, \
         and 0 is an empty place", cell.0, cell.1
    )]
    #[non_exhaustive]
    Vitality {
        /// The cell at fault.
        cell: Cell,
        /// What it holds.
        value: f64,
    },
    /// An hour is past [`MAX_HOUR`](super::MAX_HOUR), or past the one solved until.
    #[error("hour {hour} is too late: the last hour is {last}")]
    #[non_exhaustive]
    TooLate {
        /// The hour asked for.
        hour: u64,
        /// The last hour that may be asked for.
        last: u64,
    },
    /// The solve would simulate more births than its budget allows.
    #[error(
        "the culture settles too slowly: it needs about {needed:.1e} simulated births or more, \
         and the budget is {budget}"
    )]
    #[non_exhaustive]
    OverBudget {
        /// The births allowed.
        budget: u64,
        /// A low estimate of the births needed.
        needed: f64,
    },
    /// The dish, its record or a window is past a fixed limit.
    #[error("there are more than {limit} {what}")]
    #[non_exhaustive]
    TooLarge {
        /// What there are too many of, such as "cells in the dish".
        what: &'static str,
        /// The most that there may be.
        limit: usize,
    },
    /// The monitor stopped the solve.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

pub(super) fn check_limit(
    count: usize,
    limit: usize,
    what: &'static str,
) -> Result<(), CultureError> {
    if count > limit { Err(CultureError::TooLarge { what, limit }) } else { Ok(()) }
}
