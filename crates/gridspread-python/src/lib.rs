//! The compiled half of the Python package, `gridspread._core`. It only converts and calls.
//!
//! Internal to gridspread: the public, documented functions are in `python/gridspread`. They hand
//! each class here one dictionary of keywords, under the names that the user typed.

mod arrays;
mod blast;
mod chunk;
mod cost;
mod culture;
mod errors;
mod guard;
mod keywords;
mod practice;
mod run;
mod solver;
mod spread;
mod work;

use pyo3::prelude::*;

#[pymodule]
mod _core {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        arrays::checksum,
        blast::{Blast, blast_batch},
        chunk::{Chunked, Solved},
        cost::{Cost, Evacuation},
        culture::{Culture, culture_cases},
        keywords::split_selector,
        practice::{check, generate},
        run::{Run, Stepped},
        solver::Solver,
        spread::{Spread, burn_probability, fire, head_fire, merge_runs, wildfire},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const DEBUG: bool = cfg!(debug_assertions);

    /// The sidecars of a file, or the other parts of a Shapefile.
    #[pyfunction]
    fn parts_of(path: PathBuf) -> Vec<PathBuf> {
        gridspread_job::product::parts_of(&path)
    }

    /// Runs the command, and gives its exit status.
    #[pyfunction]
    fn run_command(py: Python<'_>, args: Vec<OsString>) -> u8 {
        py.detach(|| gridspread_cli::run(args))
    }
}
