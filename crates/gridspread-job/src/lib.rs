//! Checked jobs: load the input, resolve places and units, solve, save.
//!
//! Internal to gridspread: this crate promises no API. It holds everything that both the command
//! and the Python package need, and it never prints.

pub mod blast;
pub mod culture;
pub mod output;
pub mod views;
pub mod wildfire;

mod error;
mod time;

pub use error::{Error, Result, respell};
pub use time::ParseTime;
