//! What every result has: a summary, products and files. Most have states too.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gridspread::Position;
use gridspread::{Monitor, memory, stop};
use gridspread_job::product::{Cells, Field, Form, Product, Raster};
use gridspread_job::views::Medium;
use gridspread_job::{self as job, ExplainOptions, Setting};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList};

use crate::arrays::{self, Lent};
use crate::errors::{in_prose, refuse, warnings};
use crate::guard::guarded;
use crate::keywords::{Keywords, query};
use crate::work::{to_json, work, written};

/// A product that has been worked out as far as it can be without the interpreter.
pub enum Found<'r> {
    Raster(Raster<'r>),
    Table(Vec<String>, Vec<Vec<Field>>),
    /// GeoJSON, a view, or a file of our own.
    Bytes(Vec<u8>),
}

impl<'r> Found<'r> {
    fn of(product: Product<'r>, medium: Medium, monitor: Monitor) -> job::Result<Self> {
        Ok(match product {
            Product::Raster(raster) => Self::Raster(raster),
            Product::Table(table) => Self::Table(table.header, memory::collect(table.rows)),
            Product::View(view) => Self::Bytes(view.show(medium, monitor)?),
            Product::Bytes(bytes) => Self::Bytes(bytes),
            Product::Features(features) => Self::Bytes(written(|out| features.write_geojson(out))?),
        })
    }

    /// An array, a list of rows as dictionaries, or bytes.
    fn into_object(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        match self {
            Self::Raster(raster) => array(py, &raster),
            Self::Bytes(bytes) => {
                let copy = |out: &mut [u8]| {
                    out.copy_from_slice(&bytes);
                    Ok(())
                };
                Ok(PyBytes::new_with(py, bytes.len(), copy)?.into_any())
            }
            Self::Table(header, rows) => {
                let list = PyList::empty(py);
                let append = |(turn, fields)| {
                    stop::checkpoint_at(turn);
                    list.append(row(py, &header, fields)?)
                };
                guarded(|| rows.into_iter().enumerate().try_for_each(append))??;
                Ok(list.into_any())
            }
        }
    }
}

/// Whole numbers cannot be NaN, so each kind has its own mark for a missing cell.
fn array<'py>(py: Python<'py>, raster: &Raster) -> PyResult<Bound<'py, PyAny>> {
    let or = |value: f64, missing| if value.is_nan() { missing } else { value };
    Ok(match raster.cells {
        Cells::Real(_) | Cells::Signed(_) | Cells::Extended(_) => {
            arrays::by_rows(py, raster.shape, &raster.read_row)?.into_any()
        }
        Cells::Tick => arrays::converted(py, raster, |tick| or(tick, -1.0) as i32)?.into_any(),
        Cells::Number => arrays::converted(py, raster, |number| or(number, 0.0) as u32)?.into_any(),
        Cells::Code => arrays::converted(py, raster, |code| or(code, 255.0) as u8)?.into_any(),
    })
}

fn row<'py>(
    py: Python<'py>,
    header: &[String],
    fields: Vec<Field>,
) -> PyResult<Bound<'py, PyDict>> {
    let row = PyDict::new(py);
    for (name, field) in header.iter().zip(fields) {
        match field {
            Field::Text(text) => row.set_item(name, text),
            Field::Number(number) => row.set_item(name, number.is_finite().then_some(number)),
            Field::Integer(count) => row.set_item(name, count),
            Field::Empty => row.set_item(name, py.None()),
        }?;
    }
    Ok(row)
}

/// [`job::Run`], with its query as keywords.
pub trait AnyRun: Send + Sync {
    fn setting(&self) -> &Setting;
    fn summary(&self, asked: &Keywords, json: bool) -> PyResult<String>;
    fn explain(&self, cell: Position, asked: &Keywords) -> PyResult<String>;
    fn find(&self, name: &str, form: Form, medium: Medium, asked: &Keywords)
    -> PyResult<Found<'_>>;
    fn save(&self, name: &str, path: &Path, asked: &Keywords) -> PyResult<()>;
}

impl<R: job::Run> AnyRun for Lent<R> {
    fn setting(&self) -> &Setting {
        self.deref().setting()
    }

    fn summary(&self, asked: &Keywords, json: bool) -> PyResult<String> {
        let query = query(asked)?;
        work(asked.py(), |monitor| {
            let summary = self.deref().summary(&query, monitor)?;
            if json { to_json(&*summary) } else { Ok(in_prose(&summary.to_string())) }
        })
    }

    fn explain(&self, cell: Position, asked: &Keywords) -> PyResult<String> {
        let query = query(asked)?;
        work(asked.py(), |monitor| {
            Ok(self.deref().explain(cell, &query, monitor)?.lines.join("\n"))
        })
    }

    fn find(
        &self,
        name: &str,
        form: Form,
        medium: Medium,
        asked: &Keywords,
    ) -> PyResult<Found<'_>> {
        let query = query(asked)?;
        work(asked.py(), |monitor| {
            Found::of(self.product(name, form, &query, monitor)?, medium, monitor)
        })
    }

    fn save(&self, name: &str, path: &Path, asked: &Keywords) -> PyResult<()> {
        let query = query(asked)?;
        work(asked.py(), |monitor| self.deref().save(vec![(name, path)], &query, monitor))
    }
}

#[pyclass(frozen, subclass, module = "gridspread._core")]
pub struct Run(pub Arc<dyn AnyRun>);

#[pymethods]
impl Run {
    fn warnings(&self) -> Vec<String> {
        warnings(&self.0.setting().warnings)
    }

    /// The shape of the job's grid, and GDAL's coefficients for it.
    fn grid(&self) -> ((usize, usize), Option<[f64; 6]>) {
        let map = &self.0.setting().map;
        (map.shape, map.georef.as_ref().map(|georef| georef.transform.coefficients()))
    }

    fn summary(&self, query: &Keywords, json: bool) -> PyResult<String> {
        self.0.summary(query, json)
    }

    fn explain(&self, place: &Keywords, asked: &Keywords) -> PyResult<String> {
        let cell = query::<ExplainOptions>(place)?.explain;
        self.0.explain(cell.ok_or_else(|| refuse("cell", "expected a row and a column"))?, asked)
    }

    /// What the output option called `name` gives. To `play` gives no bytes.
    fn get<'py>(
        &self,
        name: &str,
        form: &str,
        query: &Keywords<'py>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (form, medium) = match form {
            "raster" => (Form::Raster, Medium::Png),
            "features" => (Form::Features, Medium::Png),
            "table" => (Form::Table, Medium::Png),
            "runs" => (Form::Runs, Medium::Png),
            "play" => (Form::View, Medium::Terminal),
            _ => (Form::Picture, Medium::Png),
        };
        self.0.find(name, form, medium, query)?.into_object(query.py())
    }

    fn save(&self, name: &str, path: &Bound<'_, PyAny>, query: &Keywords) -> PyResult<()> {
        let blame = |error: PyErr| refuse("path", error.value(query.py()));
        self.0.save(name, &path.extract::<PathBuf>().map_err(blame)?, query)
    }
}

/// [`job::Stepped`], with its query as keywords.
trait AnyStepped: Send + Sync {
    fn text(&self, step: Option<u64>, asked: &Keywords) -> PyResult<Vec<String>>;
    fn step_count(&self, asked: &Keywords) -> PyResult<u64>;
}

impl<R: job::Stepped> AnyStepped for Lent<R> {
    fn text(&self, step: Option<u64>, asked: &Keywords) -> PyResult<Vec<String>> {
        let query = query(asked)?;
        work(asked.py(), |_| {
            let rows = step.map_or_else(|| self.state(&query), |step| self.step(step, &query))?;
            Ok(rows.inspect(|_| stop::checkpoint()).collect())
        })
    }

    fn step_count(&self, asked: &Keywords) -> PyResult<u64> {
        let query = query(asked)?;
        work(asked.py(), |_| self.deref().step_count(&query))
    }
}

#[pyclass(frozen, subclass, extends = Run, module = "gridspread._core")]
pub struct Stepped(Arc<dyn AnyStepped>);

impl Stepped {
    pub fn of<R: job::Stepped + 'static>(run: &Arc<Lent<R>>) -> PyClassInitializer<Self> {
        PyClassInitializer::from(Run(run.clone())).add_subclass(Self(run.clone()))
    }
}

#[pymethods]
impl Stepped {
    /// The state at one of the steps, or else at the query's time.
    #[pyo3(signature = (query, step = None))]
    fn text(&self, query: &Keywords, step: Option<u64>) -> PyResult<Vec<String>> {
        self.0.text(step, query)
    }

    fn step_count(&self, query: &Keywords) -> PyResult<u64> {
        self.0.step_count(query)
    }
}
