//! Checked jobs: load the input, resolve places and units, solve, save.
//!
//! Internal to gridspread: this crate promises no API. It holds everything that both the command
//! and the Python package need, and it never prints.

pub mod blast;
pub mod chunk;
pub mod cost;
pub mod culture;
pub mod fire;
pub mod map;
pub mod output;
pub mod spread;
pub mod threads;
pub mod views;
pub mod wildfire;
pub mod words;

mod error;
mod input;
mod time;

pub use error::{Error, Result, respell};
pub use input::{Input, check_stdin};
pub use map::{Layer, ReadOptions};
pub use time::ParseTime;
