//! Cost distance, and the queries that only it has.

use std::sync::Arc;

use gridspread::Cell;
use gridspread::analysis::matrix::Pair;
use gridspread::{cost, memory};
use gridspread_job::Run;
use gridspread_job::cost::{CostOptions, CostRun, EvacuationRun};
use gridspread_job::options::SpreadQuery;
use gridspread_job::places::Resolved;
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::arrays::Lent;
use crate::errors::raise;
use crate::keywords::{Keywords, query};
use crate::run::Stepped;
use crate::spread::Spread;
use crate::work::{solve, to_json, work};

/// The numbers of its source and target, its cells, its cost, its length and its vertices.
type Route = (usize, usize, Vec<Cell>, f64, f64, Option<Vec<Cell>>);
type Column<'py, T> = Bound<'py, PyArray1<T>>;
/// The numbers of the sources and of the targets, the costs, and in a network the lengths.
type Matrix<'py> = (Column<'py, u32>, Column<'py, u32>, Column<'py, f64>, Option<Column<'py, f64>>);

#[pyclass(frozen, extends = Spread, module = "gridspread._core")]
pub struct Cost(Arc<Lent<CostRun>>);

fn number(places: &Resolved, index: usize) -> usize {
    places.places[index].label.number
}

fn listed(routes: &[Pair<cost::Route>], sources: &Resolved, targets: &Resolved) -> Vec<Route> {
    let route = |pair: &Pair<cost::Route>| {
        let (source, target) = (number(sources, pair.source), number(targets, pair.target));
        let cost::Route { cells, cost, length, vertices, .. } = pair.found.clone();
        (source, target, cells, cost, length, vertices)
    };
    memory::collect(routes.iter().map(route))
}

fn ends<'py, T>(
    py: Python<'py>,
    pairs: &[Pair<T>],
    sources: &Resolved,
    targets: &Resolved,
) -> (Column<'py, u32>, Column<'py, u32>) {
    (
        PyArray1::from_iter(py, pairs.iter().map(|pair| number(sources, pair.source) as u32)),
        PyArray1::from_iter(py, pairs.iter().map(|pair| number(targets, pair.target) as u32)),
    )
}

#[pymethods]
impl Cost {
    #[new]
    fn new(keywords: &Keywords) -> PyResult<PyClassInitializer<Self>> {
        let run = solve(keywords, CostOptions::run)?;
        Ok(Spread::of(&run).add_subclass(Self(run)))
    }

    fn routes(&self, py: Python<'_>) -> PyResult<Vec<Route>> {
        let (sources, targets) = (&self.0.setting().sources, self.0.matrix_targets());
        work(py, |monitor| Ok(listed(self.0.routes(monitor)?, sources, targets)))
    }

    /// The numbers of sources and of targets in the matrix, those that were dropped included.
    fn matrix_shape(&self) -> (usize, usize) {
        (self.0.setting().sources.listed().len(), self.0.matrix_targets().listed().len())
    }

    fn matrix<'py>(&self, py: Python<'py>) -> PyResult<Matrix<'py>> {
        let (sources, targets) = (&self.0.setting().sources, self.0.matrix_targets());
        self.0.check_matrix().map_err(raise)?;
        if !self.0.is_network() {
            let pairs = work(py, |monitor| self.0.matrix(monitor))?;
            let (from, to) = ends(py, &pairs, sources, targets);
            return Ok((from, to, PyArray1::from_iter(py, pairs.iter().map(|it| it.found)), None));
        }
        let links = work(py, |monitor| self.0.links(monitor))?;
        let (from, to) = ends(py, &links, sources, targets);
        let costs = PyArray1::from_iter(py, links.iter().map(|link| link.found.0));
        Ok((from, to, costs, Some(PyArray1::from_iter(py, links.iter().map(|link| link.found.1)))))
    }

    /// The weights table as JSON.
    fn table(&self, asked: &Keywords) -> PyResult<String> {
        let query: SpreadQuery = query(asked)?;
        work(asked.py(), |monitor| to_json(&self.0.weights_table(&query.levels, monitor)?))
    }
}

#[pyclass(frozen, extends = Stepped, module = "gridspread._core")]
pub struct Evacuation(Arc<Lent<EvacuationRun>>);

#[pymethods]
impl Evacuation {
    #[new]
    fn new(keywords: &Keywords) -> PyResult<PyClassInitializer<Self>> {
        let run = solve(keywords, CostOptions::evacuate)?;
        Ok(Stepped::of(&run).add_subclass(Self(run)))
    }

    fn routes(&self, py: Python<'_>) -> PyResult<Vec<Route>> {
        let (sources, targets) = (&self.0.setting().sources, &self.0.targets);
        work(py, |monitor| Ok(listed(self.0.routes(monitor)?, sources, targets)))
    }

    /// The weights table as JSON.
    fn table(&self, asked: &Keywords) -> PyResult<String> {
        let query: SpreadQuery = query(asked)?;
        work(asked.py(), |monitor| to_json(&self.0.weights_table(&query.levels, monitor)?))
    }
}
