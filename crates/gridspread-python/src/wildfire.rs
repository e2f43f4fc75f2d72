//! Wildfire: one fire, the head fire everywhere, and burn probability.

use std::path::PathBuf;
use std::sync::Arc;

use gridspread::wildfire::{Moisture, Tally};
use gridspread_io::Field;
use gridspread_job::Error;
use gridspread_job::spread::SpreadRun;
use gridspread_job::wildfire::{
    self as job, HeadRun, LandscapeOptions, MoistureSource, ProbabilityRun, Quantity, Runs,
    WeatherOptions, WildfireJob, WildfireRun, parse_wind, parse_wind_height,
};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use serde_json::{Value, json};

use crate::arrays::{self, Array, Lent};
use crate::errors::{refuse, warnings};
use crate::options::{Options, missing};
use crate::spread::{Run, Spread};
use crate::work::{report, to_json, work};

fn wildfire_job(options: &Options) -> PyResult<WildfireJob<'static>> {
    let (input, further_bands) = options.bands("landscape")?;
    Ok(WildfireJob {
        spread: options.spread(input)?,
        landscape: LandscapeOptions {
            further_bands,
            dem: options.input("dem")?,
            cell_size: options.get("cell_size")?,
            north: options.parse("north", str::parse)?.unwrap_or_default(),
            fuel_models: options.input("fuel_models")?,
            treatments: options.inputs("treatments")?,
        },
        weather: WeatherOptions {
            moisture: moisture(options)?,
            wind: options.parse("wind", parse_wind)?,
            periods: options.input("weather")?,
            wind_height: options.parse("wind_height", parse_wind_height)?.unwrap_or_default(),
            wind_limit: options.or_default("wind_limit")?,
        },
        refine: options.get("refine")?.unwrap_or(1),
        files: Default::default(),
    })
}

fn moisture(options: &Options) -> PyResult<Option<MoistureSource<'static>>> {
    if let Some(file) = options.input("moisture_file")? {
        return Ok(Some(MoistureSource::File(file)));
    }
    let uniform = options.get("moisture")?.map(Moisture::percent).transpose();
    Ok(uniform.map_err(|why| refuse("moisture", why))?.map(MoistureSource::Uniform))
}

fn quantity(options: &Options) -> PyResult<Quantity> {
    let quantity = options.parse("quantity", |name| match name {
        "head_rate" => Ok(Quantity::HeadRate),
        "flame_length" => Ok(Quantity::FlameLength),
        "intensity" => Ok(Quantity::Intensity),
        _ => Err("expected head_rate, flame_length or intensity"),
    });
    quantity?.ok_or_else(|| missing("quantity"))
}

#[pyclass(frozen, extends = Spread, module = "gridspread._core")]
pub struct Wildfire(Arc<Lent<WildfireRun<'static>>>);

#[pymethods]
impl Wildfire {
    #[new]
    fn new(options: Options<'_>) -> PyResult<PyClassInitializer<Self>> {
        let job = wildfire_job(&options)?;
        let run = work(options.py(), |monitor| job.run(monitor))?;
        let run = Arc::new(options.lend(run));
        Ok(PyClassInitializer::from(Spread(Run::Wildfire(run.clone()))).add_subclass(Self(run)))
    }

    fn map<'py>(&self, options: Options<'py>) -> PyResult<Array<'py, f64>> {
        let quantity = quantity(&options)?;
        arrays::by_cells(options.py(), self.0.site().map.shape, |cell| self.0.value(quantity, cell))
    }

    fn save_map(&self, options: Options<'_>) -> PyResult<()> {
        let (path, dtype): (PathBuf, _) = (options.require("path")?, options.save()?.dtype);
        let quantity = quantity(&options)?;
        work(options.py(), |_| self.0.save_map(quantity, &path, dtype))
    }

    fn save_area(&self, options: Options<'_>) -> PyResult<()> {
        let (path, levels): (PathBuf, _) = (options.require("path")?, options.save()?.levels);
        work(options.py(), |_| self.0.save_area(&path, &levels))
    }
}

#[pyclass(frozen, module = "gridspread._core")]
pub struct HeadFire(Lent<HeadRun<'static>>);

#[pymethods]
impl HeadFire {
    #[new]
    fn new(options: Options<'_>) -> PyResult<Self> {
        let job = wildfire_job(&options)?;
        let run = work(options.py(), |_| job.head_fire())?;
        Ok(Self(options.lend(run)))
    }

    fn warnings(&self) -> Vec<String> {
        warnings(self.0.setting.warnings())
    }

    fn map<'py>(&self, options: Options<'py>) -> PyResult<Array<'py, f64>> {
        let (quantity, shape) = (quantity(&options)?, self.0.setting.site.map.shape);
        arrays::by_cells(options.py(), shape, |cell| self.0.value(quantity, cell))
    }

    fn save_map(&self, options: Options<'_>) -> PyResult<()> {
        let (path, dtype): (PathBuf, _) = (options.require("path")?, options.save()?.dtype);
        let quantity = quantity(&options)?;
        work(options.py(), |_| self.0.save_map(quantity, &path, dtype))
    }

    fn png(&self, options: Options<'_>) -> PyResult<Vec<u8>> {
        let quantity = quantity(&options)?;
        work(options.py(), |_| Ok(self.0.png(quantity)))
    }

    fn summary(&self, options: Options<'_>, json: bool) -> PyResult<String> {
        work(options.py(), |_| report(&self.0.summary()?, json))
    }
}

#[pyclass(frozen, module = "gridspread._core")]
pub struct Study(Lent<ProbabilityRun<'static>>);

#[pymethods]
impl Study {
    #[new]
    fn new(options: Options<'_>) -> PyResult<Self> {
        let (first, runs): (u64, u64) =
            (options.or_default("first_run")?, options.or_default("runs")?);
        let end = first.checked_add(runs).ok_or_else(|| refuse("first_run", "is too large"))?;
        let study = job::Study {
            runs: first..end,
            seed: options.or_default("seed")?,
            scenarios: options.input("scenarios")?,
            ignition_weights: options.input("ignition_weights")?,
            merge: options.each("merge", |item| match item.extract::<PyBackedBytes>() {
                Ok(bytes) => Ok(Runs::Bytes(bytes.to_vec())),
                Err(_) => Ok(Runs::File(options.open(item)?.0)),
            })?,
        };
        let job = wildfire_job(&options)?;
        let run = work(options.py(), |monitor| job.burn_probability(study, monitor))?;
        Ok(Self(options.lend(run)))
    }

    fn warnings(&self) -> Vec<String> {
        warnings(self.0.setting.warnings())
    }

    fn probability<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, f64>> {
        arrays::by_cells(py, self.0.tally().shape(), |cell| self.0.probability(cell))
    }

    fn flame_length<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, f64>> {
        arrays::by_cells(py, self.0.tally().shape(), |cell| self.0.flame_length(cell))
    }

    /// The table of fires as JSON: the header, then a row a run.
    fn sizes(&self, py: Python<'_>) -> PyResult<String> {
        let value = |field| match field {
            Field::Text(text) => json!(text),
            Field::Number(number) => json!(number),
            Field::Integer(count) => json!(count as u64),
            Field::Empty => Value::Null,
        };
        work(py, |_| {
            let rows = self.0.sizes().map(|row| row.into_iter().map(value).collect());
            to_json(&(ProbabilityRun::SIZE_COLUMNS, rows.collect::<Vec<Value>>()))
        })
    }

    fn runs(&self, py: Python<'_>) -> Vec<u8> {
        py.detach(|| self.0.tally().to_bytes())
    }

    fn png(&self, py: Python<'_>) -> Vec<u8> {
        py.detach(|| self.0.png())
    }

    fn summary(&self, options: Options<'_>, json: bool) -> PyResult<String> {
        work(options.py(), |_| report(&self.0.summary(), json))
    }

    fn save_probability(&self, options: Options<'_>) -> PyResult<()> {
        let (path, dtype): (PathBuf, _) = (options.require("path")?, options.save()?.dtype);
        work(options.py(), |_| self.0.save_probability(&path, dtype))
    }

    fn save_flame_length(&self, options: Options<'_>) -> PyResult<()> {
        let (path, dtype): (PathBuf, _) = (options.require("path")?, options.save()?.dtype);
        work(options.py(), |_| self.0.save_flame_length(&path, dtype))
    }

    fn save_sizes(&self, options: Options<'_>) -> PyResult<()> {
        let path: PathBuf = options.require("path")?;
        work(options.py(), |_| self.0.save_sizes(&path))
    }

    fn save_runs(&self, options: Options<'_>) -> PyResult<()> {
        let path: PathBuf = options.require("path")?;
        work(options.py(), |_| self.0.save_runs(&path))
    }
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
