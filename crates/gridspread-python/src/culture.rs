//! Cultures: one dish, or the judge's cases.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use gridspread::culture::{Birth, DEFAULT_BUDGET};
use gridspread::{Cell, Monitor, Position, Timeline, Window};
use gridspread_job::culture::{self, CultureJob, CultureRun, Outcome};
use gridspread_job::{Error, Result};
use pyo3::prelude::*;

use crate::arrays::{self, Array};
use crate::errors::{UsageError, refuse, warnings};
use crate::options::Options;
use crate::work::{report, to_json, work};

/// The most cells in an array of a window.
const MAX_CELLS: u64 = 100_000_000;

/// (top, left, rows, columns).
type Rectangle = (i64, i64, u64, u64);

fn window(options: &Options) -> PyResult<Option<Window>> {
    let check = |(top, left, rows, cols)| {
        culture::window((top, left), (rows, cols)).map_err(|why| refuse("window", why))
    };
    options.get::<Rectangle>("window")?.map(check).transpose()
}

fn grow(options: &Options, input: &str) -> PyResult<Outcome> {
    let job = CultureJob {
        case: options.get("case")?,
        at: options.get("hours")?,
        until: options.get("until")?,
        window: window(options)?,
        budget: options.get("budget")?.unwrap_or(DEFAULT_BUDGET),
        threads: options.threads()?,
        ..CultureJob::new(options.bands(input)?.0)
    };
    work(options.py(), |monitor| {
        job.run(monitor).map_err(|error| match error {
            Error::Usage(message) => Error::Usage(message.replace("`--at`", "`--hours`")),
            other => other,
        })
    })
}

/// The lock lets each query bring its own hour and window.
#[pyclass(frozen, module = "gridspread._core")]
pub struct Culture(Mutex<Box<CultureRun>>);

impl Culture {
    /// Asks a question, at the hour and in the window of `options` where it has them.
    fn ask<T: Send>(
        &self,
        options: &Options,
        question: impl FnOnce(&CultureRun, Monitor) -> Result<T> + Send,
    ) -> PyResult<T> {
        let (at, window) = (options.get::<u64>("at")?, window(options)?);
        work(options.py(), |monitor| {
            let mut run = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let (own, last) = ((run.at, run.window), run.timeline().last_hour());
            if let Some(at) = at.filter(|&at| at > last) {
                let why = format!("`--at` {at} is after hour {last}, where the solve stops");
                return Err(Error::usage(why));
            }
            (run.at, run.window) = (at.or(own.0), window.or(own.1));
            let answer = question(&run, monitor);
            (run.at, run.window) = own;
            answer
        })
    }

    /// An array of the window, from what was born in each cell by the hour.
    fn raster<'py, T: numpy::Element>(
        &self,
        options: &Options<'py>,
        value: impl Fn(&CultureRun, Position, Option<Birth>) -> T + Send,
    ) -> PyResult<Array<'py, T>> {
        let grid = self.ask(options, move |run, _| {
            let Window { top, left, rows, cols } = run.window_at(run.hour());
            if rows.saturating_mul(cols) > MAX_CELLS {
                return Err(Error::usage(format!(
                    "{rows} rows of {cols} are more than {MAX_CELLS} cells; choose a smaller `--window`"
                )));
            }
            Ok(gridspread::Grid::from_fn(rows as usize, cols as usize, |(row, col): Cell| {
                let position = (top + row as i64, left + col as i64);
                let birth = run.timeline().birth(position).filter(|birth| birth.hour <= run.hour());
                value(run, position, birth)
            }))
        })?;
        arrays::hand_over(options.py(), grid)
    }
}

#[pymethods]
impl Culture {
    #[new]
    fn new(options: Options<'_>) -> PyResult<Self> {
        match grow(&options, "dish")? {
            Outcome::Run(run) => Ok(Self(Mutex::new(run))),
            Outcome::Answers(_) => Err(UsageError::new_err(
                "`dish` holds the judge's cases: choose one with `case`, or call `culture_cases`",
            )),
        }
    }

    fn warnings(&self, py: Python<'_>) -> Vec<String> {
        py.detach(|| warnings(self.0.lock().unwrap_or_else(PoisonError::into_inner).warnings()))
    }

    fn window(&self, options: Options<'_>) -> PyResult<Rectangle> {
        let window = self.ask(&options, |run, _| Ok(run.window_at(run.hour())))?;
        Ok((window.top, window.left, window.rows, window.cols))
    }

    fn births<'py>(&self, options: Options<'py>) -> PyResult<Array<'py, i64>> {
        self.raster(&options, |_, _, birth| birth.map_or(-1, |birth| birth.hour.cast_signed()))
    }

    fn vitalities<'py>(&self, options: Options<'py>) -> PyResult<Array<'py, u64>> {
        self.raster(&options, |_, _, birth| birth.map_or(0, |birth| birth.vitality))
    }

    fn phases<'py>(&self, options: Options<'py>) -> PyResult<Array<'py, u8>> {
        self.raster(&options, |run, position, _| run.timeline().phase(position, run.hour()))
    }

    fn text(&self, options: Options<'_>) -> PyResult<Vec<String>> {
        self.ask(&options, |run, _| run.text(run.hour()))
    }

    fn steps(&self, options: Options<'_>) -> PyResult<Vec<Vec<String>>> {
        self.ask(&options, |run, monitor| {
            let state = |step: Result<(u64, _)>| monitor.report(0.0).map(|()| Ok(step?.1))?;
            run.steps()?.map(state).collect()
        })
    }

    fn summary(&self, options: Options<'_>, json: bool) -> PyResult<String> {
        self.ask(&options, |run, _| report(&run.summary()?, json))
    }

    fn save(&self, options: Options<'_>) -> PyResult<()> {
        let path: PathBuf = options.require("path")?;
        self.ask(&options, |run, monitor| run.save(&path, monitor))
    }

    fn save_counts(&self, options: Options<'_>) -> PyResult<()> {
        let (path, every): (PathBuf, _) = (options.require("path")?, options.get("every")?);
        self.ask(&options, |run, _| run.save_counts(&path, every))
    }

    fn png(&self, options: Options<'_>) -> PyResult<Vec<u8>> {
        self.ask(&options, |run, _| run.png())
    }

    fn play(&self, options: Options<'_>) -> PyResult<()> {
        self.ask(&options, |run, monitor| run.play(monitor))
    }
}

/// The answers as JSON, and the warnings.
#[pyfunction]
pub fn culture_cases(options: Options<'_>) -> PyResult<(String, Vec<String>)> {
    let Outcome::Answers(answers) = grow(&options, "cases")? else {
        return Err(refuse("cases", "this is a bare grid, which `culture` grows"));
    };
    Ok((to_json(&answers.cases).map_err(crate::errors::raise)?, warnings(&answers.warnings)))
}
