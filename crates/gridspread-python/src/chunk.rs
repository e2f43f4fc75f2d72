//! One chunk at a time of a raster that Dask holds.

use std::cell::OnceCell;

use gridspread::{Cell, Source};
use gridspread_job::Input;
use gridspread_job::chunk::{Chunk, ChunkRun, ChunkedJob};
use gridspread_job::cost::CostOptions;
use gridspread_job::fire::FireOptions;
use gridspread_job::places::Place;
use gridspread_job::spread::SourceSummary;
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use serde::Deserialize;

use crate::arrays::{self, Array, Lent};
use crate::errors::{raise, refuse, warnings};
use crate::guard::detached;
use crate::keywords::{Keywords, options, query};
use crate::work::work;

/// A source's number, its start and its cells.
type Placed = (usize, f64, Vec<Cell>);

/// Inputs that hold no cells.
#[derive(Clone, Deserialize)]
struct Layers {
    layers: Vec<Input>,
}

/// The options' rasters give only their names and places, so it borrows no array.
#[pyclass(module = "gridspread._core")]
pub struct Chunked(ChunkedJob);

#[pymethods]
impl Chunked {
    #[new]
    fn new(keywords: &Keywords) -> PyResult<Self> {
        let job = if keywords.contains("field")? {
            ChunkedJob::fire(query::<FireOptions>(keywords)?)
        } else {
            ChunkedJob::cost(query::<CostOptions>(keywords)?)
        };
        job.map(Self).map_err(raise)
    }

    fn warnings(&self) -> Vec<String> {
        warnings(&self.0.setting.warnings)
    }

    fn wraps(&self) -> bool {
        self.0.wraps()
    }

    fn align(&self, keywords: &Keywords) -> PyResult<()> {
        let Layers { layers } = query(keywords)?;
        layers.iter().try_for_each(|layer| self.0.align(layer)).map_err(raise)
    }

    fn closed_runs<'py>(&mut self, keywords: &Keywords<'py>) -> PyResult<Array<'py, usize>> {
        let (py, Layers { layers }) = (keywords.py(), query(keywords)?);
        let runs = work(py, |_| self.0.closed_runs(&layers))?;
        runs_as_array(py, runs)
    }

    /// The runs of the job's water and roads, and what the summary says of them, as JSON.
    fn cover_runs<'py>(&mut self, py: Python<'py>) -> PyResult<(Array<'py, usize>, String)> {
        let (runs, summary) = work(py, |_| self.0.cover_runs())?;
        Ok((runs_as_array(py, runs)?, serde_json::json!(summary).to_string()))
    }

    /// Finds the sources' cells, asking `is_open(row, col)` about barriers. `first` is the earliest
    /// start value.
    fn place_sources(
        &mut self,
        is_open: &Bound<'_, PyAny>,
        first: Option<(Cell, f64)>,
    ) -> PyResult<Vec<Placed>> {
        let raised = OnceCell::new();
        let open = |cell: Cell| {
            // After an exception, an open cell ends each search at once.
            raised.get().is_some()
                || is_open.call1(cell).and_then(|open| open.is_truthy()).unwrap_or_else(|error| {
                    raised.get_or_init(|| error);
                    true
                })
        };
        let placed = self.0.place_sources(&open, first);
        raised.into_inner().map_or_else(|| placed.map_err(raise), Err)?;
        let placed = |place: &Place| (place.label.number, place.start, place.cells.to_vec());
        Ok(self.0.setting.sources.places.iter().map(placed).collect())
    }

    /// The part of a summary that needs no arrival time, as JSON.
    fn summary(&self) -> String {
        let setting = &self.0.setting;
        let mut summary = serde_json::json!(setting.summary());
        summary["until"] = serde_json::json!(setting.until);
        summary["sources"] = serde_json::json!(SourceSummary::list(&setting.sources));
        summary["notes"] = serde_json::json!(setting.sources.notes);
        summary.to_string()
    }

    fn first_start(&self, window: &Keywords) -> PyResult<Option<(Cell, f64)>> {
        let chunk = options::<Chunk>(window)?;
        work(window.py(), |_| self.0.first_start(&chunk))
    }

    fn open_cells<'py>(&self, window: &Keywords<'py>) -> PyResult<Array<'py, bool>> {
        let (py, chunk) = (window.py(), options::<Chunk>(window)?);
        arrays::hand_over(py, work(py, |_| self.0.open_cells(&chunk))?)
    }

    /// Spreads from a source on each of `cells`, which are indices in reading order.
    fn solve(
        &self,
        window: &Keywords,
        cells: PyReadonlyArray1<'_, i64>,
        starts: PyReadonlyArray1<'_, f64>,
        points: PyReadonlyArray1<'_, bool>,
    ) -> PyResult<Solved> {
        let (chunk, cells, starts) =
            (options::<Chunk>(window)?, cells.as_slice()?, starts.as_slice()?);
        let points = points.as_slice()?;
        if cells.len() != starts.len() || cells.len() != points.len() {
            return Err(refuse("starts", "expected one for each cell"));
        }
        let cols = chunk.values.0.cols();
        let source = |(&index, &start): (&i64, &f64)| {
            Source::from((index as usize / cols, index as usize % cols)).starting_at(start)
        };
        let run = work(window.py(), |monitor| {
            self.0.solve(&chunk, cells.iter().zip(starts).map(source).collect(), points, monitor)
        })?;
        Ok(Solved(chunk.pass_to(run)))
    }
}

fn runs_as_array(py: Python<'_>, runs: Vec<[usize; 4]>) -> PyResult<Array<'_, usize>> {
    let shape = (runs.len(), 4);
    arrays::reshaped(py, runs.into_flattened(), shape)
}

#[pyclass(frozen, module = "gridspread._core")]
pub struct Solved(Lent<ChunkRun>);

#[pymethods]
impl Solved {
    fn arrival<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        arrays::arrivals(this.as_any(), this.get().0.field())
    }

    fn nearest<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, u32>> {
        arrays::hand_over(py, detached(py, || self.0.nearest())?)
    }
}
