//! Exact, fast solvers for things that spread across a grid.
#![warn(missing_docs)]

pub mod blast;
pub mod culture;
pub mod wildfire;

mod arrival;
mod grid;
mod monitor;
mod timeline;
mod values;

pub use arrival::ArrivalField;
pub use grid::{Cell, Grid, GridError};
pub use monitor::{Cancelled, Monitor};
pub use timeline::{Phase, Position, Spell, Time, Timeline, Window};
pub use values::{Number, Numbers, Values};
