//! The culture model as a job: a bare grid to grow, or the judge's cases to answer.

mod contents;
mod counts;
mod explain;
mod judge;
mod options;
mod run;
mod solve;
mod summary;
mod window;

pub(crate) use contents::read_dish;
pub use options::{CultureOptions, CultureQuery};
pub use run::CultureRun;
pub use solve::Outcome;
