//! Why a fire or a cost surface cannot be solved.

use crate::{Cancelled, Cell, GridError, OutOfMemory};

/// Why a [`Fire`](crate::fire::Fire) or a [`Cost`](crate::cost::Cost) cannot be solved.
///
/// Sources and targets are numbered from 1.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields mean")]
pub enum SolveError {
    #[error(transparent)]
    Grid(#[from] GridError),
    #[error("cell {cell:?} is {found:?}, which is neither a digit nor '#'")]
    Character { cell: Cell, found: char },
    #[error("cell {cell:?} is negative ({value})")]
    Negative { cell: Cell, value: f64 },
    #[error("the class table lacks {}", list(classes))]
    MissingClasses { classes: Vec<f64> },
    #[error("class {class} has the negative value {value}")]
    NegativeClass { class: i64, value: f64 },
    #[error("the {layer} grid is {found:?} cells, but the input is {expected:?}")]
    LayerShape { layer: &'static str, found: (usize, usize), expected: (usize, usize) },
    #[error("a cell's width and height must be above 0, not {width} and {height}")]
    CellSize { width: f64, height: f64 },
    #[error("fire spreads to 4 or 8 neighbours, not {count}")]
    Neighbours { count: usize },
    #[error("the time limit must be a number, for a fire 0 or more, not {until}")]
    Until { until: f64 },
    #[error("there is no source")]
    NoSource,
    #[error("there are {count} sources, and the limit is {limit}")]
    TooManySources { count: usize, limit: usize },
    #[error("source {number} must start at a finite time, for a fire 0 or more, not {start}")]
    SourceStart { number: usize, start: f64 },
    #[error("source {number} covers no cell")]
    SourceEmpty { number: usize },
    #[error("source {number} at {cell:?} is off the grid")]
    SourceOffGrid { number: usize, cell: Cell },
    #[error("source {number} at {cell:?} is on a barrier")]
    SourceOnBarrier { number: usize, cell: Cell },
    #[error("target {number} at {cell:?} is off the grid")]
    TargetOffGrid { number: usize, cell: Cell },
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error("{why}")]
    Slopes { why: &'static str },
    #[error("routes at any angle cannot go with {with}")]
    AnyAngle { with: &'static str },
    #[error("in single precision, a step beside cell {cell:?} is lost in rounding against {time}")]
    StepLost { cell: Cell, time: f64 },
}

fn list(numbers: &[f64]) -> String {
    numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(", ")
}
