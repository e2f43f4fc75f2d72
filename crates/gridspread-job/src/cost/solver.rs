//! A kept solver, from a grid in any form.

use gridspread::cost::Solver;
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::input::Input;
use crate::layer::Layer;

/// The options of [`CostOptions`](super::CostOptions) that a kept solver has.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SolverOptions {
    pub costs: Input,
    #[serde(default)]
    pub neighbours: usize,
    #[serde(default)]
    pub no_squeeze: bool,
    #[serde(default)]
    pub no_corner_cut: bool,
}

impl SolverOptions {
    /// The solver, and any warnings.
    pub fn build(&self) -> Result<(Solver, Vec<String>)> {
        let count = self.neighbours;
        if count != 4 && count != 8 {
            return Err(Error::usage(format!("`$neighbours` must be 4 or 8, not {count}")));
        }
        let Layer { values, map, mut warnings, .. } = Layer::load(&self.costs, None, 1)?;
        let name = map.name;
        if map.georef.is_some() {
            warnings
                .push(format!("{name}: a kept solver ignores its cell size, and counts in cells"));
        }
        let solver = Solver::new(values).map_err(|why| Error::input(format!("{name}: {why}")))?;
        let solver = solver.diagonals(count == 8).squeeze(!self.no_squeeze);
        Ok((solver.corner_cut(!self.no_corner_cut), warnings))
    }
}
