//! For each model: options in, checked inputs, a solve, and a result of values out.
//!
//! Internal to gridspread: this crate promises no API. It holds everything that both the command
//! and the Python package need. It only composes the crates beneath it, and it never prints.

pub mod blast;
pub mod chunk;
pub mod cost;
pub mod culture;
pub mod fire;
pub mod live;
pub mod options;
pub mod places;
pub mod practice;
pub mod product;
pub mod spread;
pub mod views;
pub mod wildfire;

mod error;
mod explain;
mod heights;
mod input;
mod layer;
mod levels;
mod pasted;
mod regrid;
mod run;
mod scenery;
mod setting;
mod words;

pub use error::{Error, Result};
pub use explain::{ExplainOptions, Explanation};
pub use input::{Input, split_selector};
pub use run::{Run, State, Stepped, Summary};
pub use setting::Setting;
