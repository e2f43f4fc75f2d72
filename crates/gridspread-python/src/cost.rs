//! Cost distance, and the queries that only it has.

use std::path::PathBuf;
use std::sync::Arc;

use gridspread::{Cell, Monitor};
use gridspread_job::cost::{CostJob, CostRun, Tally, Terrain, parse_speed, parse_walk};
use gridspread_job::map::places::Resolved;
use gridspread_job::spread::SpreadRun;
use gridspread_job::{Error, Result};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::arrays::{self, Array, Lent};
use crate::errors::raise;
use crate::options::Options;
use crate::spread::{Run, Spread};
use crate::work::{to_json, work};

/// The back link of a cell that is not reached.
const NO_LINK: u8 = u8::MAX;

/// The numbers of its source and target, its cells, its cost and its length.
type Route = (usize, usize, Vec<Cell>, f64, f64);
/// The numbers of the sources and of the targets, and the costs.
type Matrix<'py> =
    (Bound<'py, PyArray1<u32>>, Bound<'py, PyArray1<u32>>, Bound<'py, PyArray1<f64>>);

pub fn cost_job(options: &Options) -> PyResult<CostJob<'static>> {
    Ok(CostJob {
        spread: options.spread(options.bands("costs")?.0)?,
        neighbours: options.require("neighbours")?,
        terrain: Terrain {
            cell_size: options.get("cell_size")?,
            speed: options.parse("speed", parse_speed)?,
            reclass: options.input("reclass")?,
            walk: options.parse("walk", parse_walk)?,
            dem: options.input("dem")?,
            toward: options.or_default("toward")?,
            negative_is_barrier: options.or_default("negative_is_barrier")?,
            no_squeeze: options.or_default("no_squeeze")?,
        },
        targets: options.places("targets")?,
        pairs: options.parse("pairs", str::parse)?,
        weights: options.input("weights")?,
        zones: options.input("zones")?,
        files: Default::default(),
    })
}

#[pyclass(frozen, extends = Spread, module = "gridspread._core")]
pub struct Cost(Arc<Lent<CostRun<'static>>>);

impl Cost {
    fn tally(&self, levels: &[f64], monitor: Monitor) -> Result<Tally> {
        self.0.weights(levels, monitor)?.ok_or_else(|| Error::usage("`--table` needs `--weights`"))
    }
}

fn number(places: &Resolved, index: usize) -> usize {
    places.places[index].label.number
}

#[pymethods]
impl Cost {
    #[new]
    fn new(options: Options<'_>) -> PyResult<PyClassInitializer<Self>> {
        let job = cost_job(&options)?;
        let run = work(options.py(), |monitor| job.run(monitor))?;
        let run = Arc::new(options.lend(run));
        Ok(PyClassInitializer::from(Spread(Run::Cost(run.clone()))).add_subclass(Self(run)))
    }

    fn backlink<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, u8>> {
        let code = self.0.backlinks().map_err(raise)?;
        arrays::by_cells(py, self.0.site().map.shape, |cell| code(cell).unwrap_or(NO_LINK))
    }

    fn corridor<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, f64>> {
        let corridor = work(py, |monitor| self.0.corridor(monitor))?;
        arrays::by_rows(py, self.0.site().map.shape, |row, out| corridor.read_row(row, out))
    }

    fn routes(&self, py: Python<'_>) -> PyResult<Vec<Route>> {
        let (sources, targets) = (&self.0.site().sources, &self.0.targets);
        let routes = work(py, |monitor| self.0.routes(monitor))?.iter().map(|pair| {
            let (source, target) = (number(sources, pair.source), number(targets, pair.target));
            (source, target, pair.found.cells.clone(), pair.found.cost, pair.found.length)
        });
        Ok(routes.collect())
    }

    /// The numbers of sources and of targets in the matrix, those that were dropped included.
    fn matrix_shape(&self) -> (usize, usize) {
        (self.0.site().sources.listed().len(), self.0.matrix_targets().listed().len())
    }

    fn matrix<'py>(&self, py: Python<'py>) -> PyResult<Matrix<'py>> {
        let (sources, targets) = (&self.0.site().sources, self.0.matrix_targets());
        let pairs = work(py, |monitor| self.0.matrix(monitor))?;
        Ok((
            PyArray1::from_iter(py, pairs.iter().map(|pair| number(sources, pair.source) as u32)),
            PyArray1::from_iter(py, pairs.iter().map(|pair| number(targets, pair.target) as u32)),
            PyArray1::from_iter(py, pairs.iter().map(|pair| pair.found)),
        ))
    }

    fn table(&self, options: Options<'_>) -> PyResult<String> {
        let levels = options.save()?.levels;
        work(options.py(), |monitor| to_json(&self.tally(&levels, monitor)?))
    }

    fn save_table(&self, options: Options<'_>) -> PyResult<()> {
        let (path, levels): (PathBuf, _) = (options.require("path")?, options.save()?.levels);
        work(options.py(), |monitor| self.0.save_table(&path, &self.tally(&levels, monitor)?))
    }

    fn save_backlink(&self, options: Options<'_>) -> PyResult<()> {
        let path: PathBuf = options.require("path")?;
        work(options.py(), |_| self.0.save_backlink(&path))
    }

    fn save_corridor(&self, options: Options<'_>) -> PyResult<()> {
        let (path, dtype): (PathBuf, _) = (options.require("path")?, options.save()?.dtype);
        work(options.py(), |monitor| self.0.save_corridor(&path, dtype, monitor))
    }

    fn save_paths(&self, options: Options<'_>) -> PyResult<()> {
        let path: PathBuf = options.require("path")?;
        work(options.py(), |monitor| self.0.save_paths(&path, monitor))
    }

    fn save_matrix(&self, options: Options<'_>) -> PyResult<()> {
        let path: PathBuf = options.require("path")?;
        work(options.py(), |monitor| self.0.save_matrix(&path, monitor))
    }
}
