//! The queries that fire, cost and wildfire share, and fire itself.

use std::path::PathBuf;
use std::sync::Arc;

use gridspread::{ArrivalField, Cell, Timeline, Window};
use gridspread_job::cost::CostRun;
use gridspread_job::fire::{FireJob, FireRun};
use gridspread_job::map::save::check_time;
use gridspread_job::spread::{Site, SpreadRun};
use gridspread_job::wildfire::WildfireRun;
use pyo3::prelude::*;

use crate::arrays::{self, Array, Lent};
use crate::errors::{raise, refuse, warnings};
use crate::options::Options;
use crate::work::{report, work};

#[pyclass(frozen, subclass, module = "gridspread._core")]
pub struct Spread(pub Run);

/// Shared with the subclass, which has the model's own queries.
pub enum Run {
    Fire(Lent<Box<FireRun<'static>>>),
    Cost(Arc<Lent<CostRun<'static>>>),
    Wildfire(Arc<Lent<WildfireRun<'static>>>),
}

/// Evaluates `$body` with `$run` bound to whichever run `$spread` holds.
macro_rules! with_run {
    ($spread:expr, $run:ident => $body:expr) => {
        match &$spread.0 {
            Run::Fire($run) => $body,
            Run::Cost($run) => $body,
            Run::Wildfire($run) => $body,
        }
    };
}

impl Spread {
    fn site(&self) -> &Site {
        with_run!(self, run => run.site())
    }

    fn field(&self) -> &dyn ArrivalField {
        with_run!(self, run => run.timeline())
    }

    /// The option `at`, if the run was solved that far.
    fn time(&self, options: &Options) -> PyResult<f64> {
        let at = options.require("at")?;
        check_time(at, self.site().until).map(|()| at).map_err(raise)
    }
}

#[pymethods]
impl Spread {
    fn warnings(&self) -> Vec<String> {
        warnings(with_run!(self, run => run.warnings()))
    }

    fn shape(&self) -> (usize, usize) {
        self.site().map.shape
    }

    fn end(&self, py: Python<'_>) -> f64 {
        py.detach(|| with_run!(self, run => run.timeline().end()))
    }

    fn arrival<'py>(this: &Bound<'py, Self>) -> PyResult<Array<'py, f64>> {
        arrays::arrivals(this.as_any(), this.get().field())
    }

    fn nearest<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, u32>> {
        with_run!(self, run => {
            arrays::by_cells(py, self.shape(), |cell| run.nearest(cell).unwrap_or(0) as u32)
        })
    }

    fn phase_names(&self) -> &'static [&'static str] {
        with_run!(self, run => run.timeline().phase_names())
    }

    fn phases<'py>(&self, options: Options<'py>) -> PyResult<Array<'py, u8>> {
        let (py, at, grid) = (options.py(), self.time(&options)?, Window::of_shape(self.shape()));
        arrays::hand_over(py, py.detach(|| with_run!(self, run => run.timeline().phases(grid, at))))
    }

    fn counts(&self, options: Options<'_>) -> PyResult<Vec<u128>> {
        let at = self.time(&options)?;
        Ok(options.py().detach(|| with_run!(self, run => run.timeline().counts(at))))
    }

    fn text(&self, options: Options<'_>) -> PyResult<Vec<String>> {
        let at = options.require("at")?;
        work(options.py(), |_| with_run!(self, run => Ok(run.text(at)?.collect())))
    }

    fn last_step(&self, py: Python<'_>) -> PyResult<u64> {
        work(py, |_| with_run!(self, run => run.last_step()))
    }

    fn path(&self, options: Options<'_>) -> PyResult<Option<Vec<Cell>>> {
        let (target, shape) = (options.require("target")?, self.shape());
        let cell = Window::of_shape(shape).locate(target);
        let off = || refuse("target", format!("{target:?} is off a grid of shape {shape:?}"));
        let cell = cell.ok_or_else(off)?;
        Ok(options.py().detach(|| self.field().path(cell)))
    }

    fn summary(&self, options: Options<'_>, json: bool) -> PyResult<String> {
        let how = options.save()?;
        work(options.py(), |monitor| match &self.0 {
            Run::Fire(run) => report(&run.summary(how.at)?, json),
            Run::Cost(run) => {
                report(&run.summary(how.at, run.weights(&how.levels, monitor)?)?, json)
            }
            Run::Wildfire(run) => report(&run.summary(&how)?, json),
        })
    }

    fn save(&self, options: Options<'_>) -> PyResult<()> {
        let (path, how): (PathBuf, _) = (options.require("path")?, options.save()?);
        work(options.py(), |monitor| with_run!(self, run => run.save(&path, &how, monitor)))
    }

    fn save_nearest(&self, options: Options<'_>) -> PyResult<()> {
        let path: PathBuf = options.require("path")?;
        work(options.py(), |_| with_run!(self, run => run.save_nearest(&path)))
    }

    fn png(&self, options: Options<'_>) -> PyResult<Vec<u8>> {
        let how = options.save()?;
        work(options.py(), |monitor| with_run!(self, run => run.png(&how, monitor)))
    }

    fn play(&self, options: Options<'_>) -> PyResult<()> {
        let how = options.save()?;
        work(options.py(), |monitor| with_run!(self, run => run.play(&how, monitor)))
    }
}

pub fn fire_job(options: &Options) -> PyResult<FireJob<'static>> {
    Ok(FireJob {
        spread: options.spread(options.bands("field")?.0)?,
        neighbours: options.require("neighbours")?,
        files: Default::default(),
    })
}

#[pyclass(frozen, extends = Spread, module = "gridspread._core")]
pub struct Fire;

#[pymethods]
impl Fire {
    #[new]
    fn new(options: Options<'_>) -> PyResult<PyClassInitializer<Self>> {
        let job = fire_job(&options)?;
        let run = work(options.py(), |monitor| job.run(monitor))?;
        let spread = Spread(Run::Fire(options.lend(run.into())));
        Ok(PyClassInitializer::from(spread).add_subclass(Self))
    }
}
