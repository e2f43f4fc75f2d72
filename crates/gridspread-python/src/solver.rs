//! The kept cost solver. A call takes microseconds, so it reads plain arguments and no keywords.

use gridspread::{ArrivalField, Cell, Position, SolveError, Source, Window, cost};
use gridspread_job::cost::SolverOptions;
use numpy::prelude::*;
use pyo3::prelude::*;

use crate::arrays::{self, Array};
use crate::errors::{InputError, refuse, warnings};
use crate::keywords::{Keywords, options};
use crate::work::work;

type Given<'a, 'py> = &'a Bound<'py, PyAny>;

#[pyclass(module = "gridspread._core")]
pub struct Solver {
    solver: cost::Solver,
    /// Kept for its room.
    sources: Vec<Source>,
    #[pyo3(get)]
    warnings: Vec<String>,
}

fn fault(error: SolveError) -> PyErr {
    InputError::new_err(error.to_string())
}

impl Solver {
    fn locate(&self, name: &str, position: Position) -> PyResult<Cell> {
        let shape = self.solver.shape();
        let off = || refuse(name, format!("{position:?} is off a grid of shape {shape:?}"));
        Window::of_shape(shape).locate(position).ok_or_else(off)
    }

    fn cell(&self, name: &str, given: Given) -> PyResult<Cell> {
        let not_a_cell = |_| refuse(name, format!("expected a row and a column, not {given}"));
        self.locate(name, given.extract::<[i64; 2]>().map_err(not_a_cell)?.into())
    }

    fn set_until(&mut self, until: Option<f64>) -> PyResult<()> {
        let limit = until.unwrap_or(f64::INFINITY);
        self.solver.set_until(limit).map_err(|_| refuse("until", "expected a number"))
    }
}

#[pymethods]
impl Solver {
    #[new]
    fn new(keywords: &Keywords) -> PyResult<Self> {
        let options = options::<SolverOptions>(keywords)?;
        let (solver, doubts) = work(keywords.py(), |_| options.build())?;
        Ok(Self { solver, sources: Vec::new(), warnings: warnings(&doubts) })
    }

    fn shape(&self) -> Cell {
        self.solver.shape()
    }

    fn set(&mut self, cell: Given, cost: Option<f64>) -> PyResult<()> {
        self.solver.set(self.cell("cell", cell)?, cost.unwrap_or(f64::INFINITY)).map_err(fault)
    }

    /// Each source is a row, a column and a start.
    fn solve(&mut self, sources: Given, until: Option<f64>) -> PyResult<()> {
        self.set_until(until)?;
        self.sources.clear();
        for source in sources.try_iter()? {
            let not_a_cell = |_| refuse("sources", "expected a row and a column as whole numbers");
            let (row, col, start) = source?.extract().map_err(not_a_cell)?;
            let cell = self.locate("sources", (row, col))?;
            self.sources.push(Source::from(cell).starting_at(start));
        }
        sources.py().detach(|| self.solver.solve(&self.sources)).map_err(fault)
    }

    fn solve_from(&mut self, starts: Given, until: Option<f64>) -> PyResult<()> {
        self.set_until(until)?;
        let mut lenders = Vec::new();
        let values = arrays::borrow(starts, &mut lenders)?;
        starts.py().detach(|| self.solver.solve_from(values)).map_err(fault)
    }

    /// Copies the costs of the last solve into `out`.
    fn read(&self, out: Given) -> PyResult<()> {
        let (rows, cols) = self.solver.shape();
        let unfit = || {
            refuse(
                "out",
                format!("expected a writable float64 array of shape ({rows}, {cols}), in C order"),
            )
        };
        let out: &Array<f64> = out.cast().map_err(|_| unfit())?;
        let fits = out.shape() == [rows, cols] && out.is_c_contiguous();
        let mut out = out.try_readwrite().ok().filter(|_| fits).ok_or_else(unfit)?;
        for (row, out) in out.as_slice_mut().map_err(|_| unfit())?.chunks_mut(cols).enumerate() {
            self.solver.read_arrivals((row, 0), out);
        }
        Ok(())
    }

    fn step(&self, cell: Given) -> PyResult<Option<Cell>> {
        Ok(self.solver.parent(self.cell("cell", cell)?))
    }

    fn route(
        &mut self,
        source: Given,
        target: Given,
        until: Option<f64>,
    ) -> PyResult<Option<(&[Cell], f64)>> {
        self.set_until(until)?;
        let (from, to) = (self.cell("source", source)?, self.cell("target", target)?);
        source.py().detach(|| self.solver.route(from, to)).map_err(fault)
    }
}
