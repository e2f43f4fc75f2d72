//! The ways to name one place.

use gridspread::{Cell, Position};

/// A place as (x, y), or as (longitude, latitude) in degrees.
pub type Point = (f64, f64);

/// A point of the grid as (row, column). The first cell's centre is (0.5, 0.5).
pub type Spot = (f64, f64);

/// The middle of a cell.
pub fn centre((row, col): Cell) -> Spot {
    (row as f64 + 0.5, col as f64 + 0.5)
}

/// A cell as a timeline names it.
pub fn position((row, col): Cell) -> Position {
    (row as i64, col as i64)
}

pub(crate) fn step(cell: Position, by: Position) -> Position {
    (cell.0 + by.0, cell.1 + by.1)
}
