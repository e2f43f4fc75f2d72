//! A raster of start times, and what cannot be asked of a job that has one.

use gridspread::cost::Cost;
use gridspread::{Cell, Values};

use super::options::{CostOptions, Pairs};
use super::run::CostRun;
use crate::error::{Error, Result};
use crate::layer::DECLARE_NODATA;
use crate::options::refuse_any;
use crate::setting::Setting;

/// A start this early is a no-data value that was not declared. Written rasters use it as theirs.
const TOO_EARLY: f64 = -1e30;
const USUAL_NODATA: f64 = -9999.0;

const NOT_EACH: &str = "cannot go with `$start_values`, whose cells are not separate sources";

impl CostOptions {
    pub(super) fn check_start_values(&self) -> Result<()> {
        if self.start_values.is_none() {
            return Ok(());
        }
        let others = [
            ("ahead_of", self.is_evacuation()),
            ("pairs", self.pairs.is_some_and(|pairs| pairs != Pairs::Nearest)),
            ("matrix", self.files.matrix.is_some() && self.pairs.is_none()),
        ];
        refuse_any(&[&self.planning.questions(), &others[..]].concat(), NOT_EACH)
    }

    /// Adds any start values to the model, and to the sources that the setting already has.
    pub(super) fn start(
        &self,
        mut cost: Cost<'static>,
        setting: &mut Setting,
    ) -> Result<Cost<'static>> {
        let mut first = None;
        if let Some(input) = &self.start_values {
            let starts = setting.fitted(input)?;
            first = first_start(&starts, &cost);
            cost = cost.start_values(starts);
        }
        self.list_start_values(first, setting).map(|()| cost)
    }

    /// Lists any start values as the last source, at the `first` of them. All the starts are then
    /// known, so it refuses the negative times that need one.
    pub(crate) fn list_start_values(
        &self,
        first: Option<(Cell, f64)>,
        setting: &mut Setting,
    ) -> Result<()> {
        if let Some(name) = self.start_values.as_ref().map(|input| input.name()) {
            let none = || Error::input(format!("{name}: gives no open cell a start"));
            let ((row, col), start) = first.ok_or_else(none)?;
            let doubt =
                format!("{name}: row {row}, column {col} starts at {start:?}; {DECLARE_NODATA}");
            if start <= TOO_EARLY {
                return Err(Error::input(doubt));
            }
            setting.warnings.extend((start == USUAL_NODATA).then_some(doubt));
            setting.sources.append_start_values((row, col), start);
        }
        if !setting.is_signed() {
            self.limits.until()?;
        }
        setting.check_query(&self.query)
    }
}

/// The open cell with the earliest start, and that start.
pub(crate) fn first_start(starts: &Values, cost: &Cost) -> Option<(Cell, f64)> {
    starts.finite_cells().fold(None, |first, (cell, start)| {
        let is_earlier = first.is_none_or(|(_, earliest)| start < earliest);
        if is_earlier && !cost.is_barrier(cell) { Some((cell, start)) } else { first }
    })
}

impl CostRun {
    /// Refuses a matrix that would need a search from the start values alone.
    pub fn check_matrix(&self) -> Result<()> {
        let is_refused = self.setting.sources.has_start_values && self.pairs.is_none();
        refuse_any(&[("matrix", is_refused)], NOT_EACH)
    }
}
