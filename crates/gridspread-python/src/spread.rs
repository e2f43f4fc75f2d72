//! Fire, cost and wildfire, and the queries that they share.

use std::sync::Arc;

use gridspread::wildfire::Tally;
use gridspread::{ArrivalField, Cell, Grid, Position, Timeline, Window};
use gridspread_job::fire::FireOptions;
use gridspread_job::options::SpreadQuery;
use gridspread_job::spread::SpreadRun;
use gridspread_job::wildfire::WildfireOptions;
use gridspread_job::{Error, Result};
use pyo3::prelude::*;

use crate::arrays::{self, Array, Lent};
use crate::errors::refuse;
use crate::guard::detached;
use crate::keywords::{Keywords, query};
use crate::run::{Run, Stepped};
use crate::work::{solve, work};

/// What of a [`SpreadRun`] depends on the type of its timeline.
trait AnySpread: Send + Sync {
    fn field(&self) -> &dyn ArrivalField;
    fn end(&self) -> f64;
    fn phases(&self, query: &SpreadQuery) -> Result<Grid<u8>>;
    fn counts(&self, query: &SpreadQuery) -> Result<Vec<(&'static str, u128)>>;
}

impl<R: SpreadRun> AnySpread for Lent<R> {
    fn field(&self) -> &dyn ArrivalField {
        self.timeline()
    }

    fn end(&self) -> f64 {
        self.timeline().end()
    }

    fn phases(&self, query: &SpreadQuery) -> Result<Grid<u8>> {
        Ok(self.timeline().phases(Window::of_shape(self.field().shape()), self.time(query)?))
    }

    fn counts(&self, query: &SpreadQuery) -> Result<Vec<(&'static str, u128)>> {
        let (names, time) = (self.timeline().phase_names(), self.time(query)?);
        Ok(names.iter().copied().zip(self.timeline().counts(time)).collect())
    }
}

#[pyclass(frozen, subclass, extends = Stepped, module = "gridspread._core")]
pub struct Spread(Arc<dyn AnySpread>);

impl Spread {
    pub fn of<R: SpreadRun + 'static>(run: &Arc<Lent<R>>) -> PyClassInitializer<Self> {
        Stepped::of(run).add_subclass(Self(run.clone()))
    }
}

#[pymethods]
impl Spread {
    fn end(&self, py: Python<'_>) -> PyResult<f64> {
        detached(py, || self.0.end())
    }

    fn arrival<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        arrays::arrivals(this.as_any(), this.get().0.field())
    }

    fn phases<'py>(&self, asked: &Keywords<'py>) -> PyResult<Array<'py, u8>> {
        let query = query(asked)?;
        arrays::hand_over(asked.py(), work(asked.py(), |_| self.0.phases(&query))?)
    }

    fn counts(&self, asked: &Keywords) -> PyResult<Vec<(&'static str, u128)>> {
        let query = query(asked)?;
        work(asked.py(), |_| self.0.counts(&query))
    }

    fn path(&self, asked: &Keywords) -> PyResult<Option<Vec<Cell>>> {
        #[derive(Clone, serde::Deserialize)]
        struct Target {
            target: Position,
        }
        let (Target { target }, shape) = (query(asked)?, self.0.field().shape());
        let off = || refuse("target", format!("{target:?} is off a grid of shape {shape:?}"));
        let cell = Window::of_shape(shape).locate(target).ok_or_else(off)?;
        detached(asked.py(), || self.0.field().path(cell))
    }
}

#[pyfunction]
pub fn fire(keywords: &Keywords) -> PyResult<Py<Spread>> {
    Py::new(keywords.py(), Spread::of(&solve(keywords, FireOptions::run)?))
}

#[pyfunction]
pub fn wildfire(keywords: &Keywords) -> PyResult<Py<Spread>> {
    Py::new(keywords.py(), Spread::of(&solve(keywords, WildfireOptions::run)?))
}

#[pyfunction]
pub fn head_fire(keywords: &Keywords) -> PyResult<Run> {
    Ok(Run(solve(keywords, |options: &WildfireOptions, _| options.head_fire())?))
}

#[pyfunction]
pub fn burn_probability(keywords: &Keywords) -> PyResult<Run> {
    Ok(Run(solve(keywords, WildfireOptions::burn_probability)?))
}

/// Adds up the runs of two parts of a study, with no need of its landscape.
#[pyfunction]
pub fn merge_runs(py: Python<'_>, one: &[u8], other: &[u8]) -> PyResult<Vec<u8>> {
    let merge = || {
        let mut tally = Tally::from_bytes(one)?;
        tally.merge(&Tally::from_bytes(other)?).map(|()| tally.to_bytes())
    };
    work(py, |_| merge().map_err(Error::input))
}
