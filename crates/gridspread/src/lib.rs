//! Exact, fast solvers for things that spread across a grid.
#![warn(missing_docs)]

pub mod blast;
pub mod cost;
pub mod culture;
pub mod fire;
pub mod wildfire;

mod arrival;
mod engine;
mod error;
mod grid;
mod memory;
mod monitor;
mod source;
#[cfg(test)]
mod testing;
mod timeline;
mod values;

pub use arrival::ArrivalField;
pub use error::SolveError;
pub use grid::{Cell, Grid, GridError};
pub use monitor::{Cancelled, Monitor};
pub use source::{Neighbours, Source};
pub use timeline::{Phase, Position, Spell, Time, Timeline, Window};
pub use values::{Number, Numbers, Values};
