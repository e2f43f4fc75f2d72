//! What can go wrong in setting up or growing a wildfire.

use crate::{Cancelled, Cell, OutOfMemory};

/// Why a landscape, weather or fire was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum WildfireError {
    /// A number lies outside its range.
    #[error("{what} is {value}, but must be {expected}")]
    #[non_exhaustive]
    Range {
        /// What the number is.
        what: &'static str,
        /// The number.
        value: f64,
        /// What it may be.
        expected: &'static str,
    },
    /// A cell of a layer lies outside its range.
    #[error("the {layer} at row {}, column {} is {value}, but must be {expected}", cell.0, cell.1)]
    #[non_exhaustive]
    LayerValue {
        /// The layer's name.
        layer: &'static str,
        /// The first such cell.
        cell: Cell,
        /// Its value, as stored.
        value: f64,
        /// What it may be.
        expected: &'static str,
    },
    /// A layer has another shape than the fuel layer.
    #[error(
        "the {layer} layer has {} rows of {} cells, but the fuel layer has {} rows of {}",
        found.0, found.1, expected.0, expected.1
    )]
    #[non_exhaustive]
    LayerShape {
        /// The layer's name.
        layer: &'static str,
        /// Its (rows, columns).
        found: (usize, usize),
        /// Those of the fuel layer.
        expected: (usize, usize),
    },
    /// A fuel number is neither standard nor among the custom models.
    #[error("unknown fuel model {number} at row {}, column {}", cell.0, cell.1)]
    #[non_exhaustive]
    UnknownFuel {
        /// The number.
        number: f64,
        /// The first cell that has it.
        cell: Cell,
    },
    /// A fire has no ignition.
    #[error("a fire needs at least one ignition")]
    NoSource,
    /// No part of an ignition lies on the landscape.
    #[error("ignition {number} lies outside the landscape")]
    #[non_exhaustive]
    SourceOffGrid {
        /// Which source, from 1.
        number: usize,
    },
    /// No part of an ignition lies on fuel that burns.
    #[error("ignition {number} at row {}, column {} is on {ground}", cell.0, cell.1)]
    #[non_exhaustive]
    SourceUnburnable {
        /// Which source, from 1.
        number: usize,
        /// Its first cell.
        cell: Cell,
        /// What is there, in words.
        ground: String,
    },
    /// Crown fire or spotting was asked for with a wind at midflame height.
    #[error("crown fire and spotting need the wind at 20 ft or 10 m, not at midflame height")]
    MidflameWind,
    /// Random ignitions have nowhere to fall.
    #[error("no cell both has fuel that burns and an ignition weight above 0")]
    NowhereToIgnite,
    /// A size passes its limit.
    #[error("{found} {what} pass the limit of {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        found: u64,
        /// How many there may be.
        limit: u64,
    },
    /// Two tallies come from different studies.
    #[error("the runs differ in landscape, scenarios, ignition weights, refinement or seed")]
    DifferentStudies,
    /// Two tallies were burned with different physics.
    #[error("the runs differ in {what}: {how}")]
    #[non_exhaustive]
    DifferentPhysics {
        /// The first part of the physics that differs, such as `crown fire`.
        what: &'static str,
        /// How it differs.
        how: &'static str,
    },
    /// Two tallies hold the same run.
    #[error("run {0} would be counted twice")]
    RepeatedRun(u64),
    /// Bytes are not those of a [`Tally`](super::Tally).
    #[error("not a tally of wildfire runs, or a damaged one")]
    DamagedTally,
    /// The landscape does not fit in memory.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
    /// The monitor stopped the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Refuses `value` unless it is finite and `valid`.
pub(super) fn require(
    what: &'static str,
    value: f64,
    valid: bool,
    expected: &'static str,
) -> Result<(), WildfireError> {
    if valid && value.is_finite() {
        Ok(())
    } else {
        Err(WildfireError::Range { what, value, expected })
    }
}

/// Refuses a count above `limit`.
pub(super) fn at_most(what: &'static str, found: u64, limit: u64) -> Result<(), WildfireError> {
    if found <= limit { Ok(()) } else { Err(WildfireError::TooLarge { what, found, limit }) }
}
