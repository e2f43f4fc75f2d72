//! Groups of options that mean the same in every model that has them.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;

use clap::Args;
use gridspread_geo::Crs;
use serde::Deserialize;

use super::time::ParseTime;
use super::word::{Word, choose, word};
use crate::error::{Error, Result};
use crate::input::Input;
use crate::levels::{check_times, in_order, refuse_negative};

/// The heading of the flags that say what to print or write.
pub const OUTPUT: &str = "Output";
/// The heading of the flags that say where a spread starts, ends and cannot go.
pub const PLACES: &str = "Places";

/// More threads than this only cost memory.
const MAX_THREADS: usize = 1024;

/// For serde's `default`.
pub(crate) fn number<const N: usize>() -> usize {
    N
}

/// How far to solve, and on how many threads.
#[derive(Args, Clone, Debug, Default, Deserialize)]
#[serde(default, bound = "")]
#[command(next_help_heading = None)]
pub struct Limits<T: ParseTime> {
    /// Stop at time T, and leave the rest unreached
    #[arg(long, value_name = "T", value_parser = T::parse_signed, allow_negative_numbers = true)]
    pub until: Option<T>,

    /// Threads to use; the result never depends on it [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
}

impl<T: ParseTime> Limits<T> {
    pub(crate) fn threads(&self) -> usize {
        gridspread::threads::count(self.threads.map_or(0, NonZeroUsize::get)).min(MAX_THREADS)
    }
}

impl Limits<f64> {
    /// The time limit, if there is a finite one.
    pub(crate) fn until(&self) -> Result<Option<f64>> {
        refuse_negative("until", self.until.as_slice())?;
        self.signed_until()
    }

    /// The same for a run that may start before 0.
    pub(crate) fn signed_until(&self) -> Result<Option<f64>> {
        match self.until {
            Some(until) if until.is_nan() || until == f64::NEG_INFINITY => {
                Err(Error::usage(format!("`$until`: {until} is not a time")))
            }
            until => Ok(until.filter(|until| until.is_finite())),
        }
    }
}

/// How to read the input, and what to lay over it.
#[derive(Args, Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[command(next_help_heading = None)]
pub struct MapOptions {
    /// The band of the input to read, from 1
    #[arg(long, value_name = "N")]
    pub band: Option<usize>,

    /// Set or override the input's CRS: EPSG:N or WKT
    #[arg(long, value_name = "EPSG:N")]
    pub crs: Option<String>,

    /// Move a place that is on a barrier, or just off the raster, to the nearest open cell within
    /// this many
    #[arg(long, value_name = "CELLS", help_heading = PLACES)]
    pub snap: Option<usize>,

    /// Close the cells under the lines and polygons of a Shapefile, GeoPackage, GeoJSON, OSM .pbf or
    /// table of WKT, or a raster's cells that are not 0; repeatable
    #[arg(long, value_name = "FILE", help_heading = PLACES)]
    pub barriers: Vec<Input>,
}

impl MapOptions {
    pub(crate) fn crs(&self) -> Result<Option<Crs>> {
        let crs = self.crs.as_deref().map(Crs::parse).transpose();
        crs.map_err(|why| Error::usage(format!("`$crs`: {why}")))
    }
}

/// The files that every model on a map can write.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = OUTPUT)]
pub struct OutputFiles {
    /// Write a file, of the kind that its extension names; repeatable
    #[arg(short, long, value_name = "FILE")]
    pub output: Vec<PathBuf>,

    /// Write the source that reached each cell first, numbered from 1: as a raster, or as polygons
    /// in .gpkg or .geojson
    #[arg(long, value_name = "FILE")]
    pub nearest: Option<PathBuf>,
}

/// The type of the cells of a raster of real numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dtype {
    #[default]
    Float64,
    Float32,
}

impl Word for Dtype {
    fn parse(text: &str) -> Result<Self, String> {
        choose(&[("float64", Self::Float64), ("float32", Self::Float32)], text)
    }
}

/// What is asked of a solved fire, cost surface or wildfire.
#[derive(Args, Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = OUTPUT)]
pub struct SpreadQuery {
    /// Print the state at time T, and draw that state in a picture
    #[arg(long, value_name = "T", value_parser = f64::parse_signed, allow_negative_numbers = true)]
    pub at: Option<f64>,

    /// The times at which to draw isochrones [default: round numbers; for wildfire, hours]
    #[arg(long, value_name = "T,T,...", value_delimiter = ',', value_parser = f64::parse_signed)]
    #[arg(allow_hyphen_values = true)]
    pub levels: Vec<f64>,

    /// The type of a raster's cells: float64 or float32
    #[arg(long, value_name = "TYPE", value_parser = Dtype::parse, default_value = "float64")]
    #[serde(deserialize_with = "word")]
    pub dtype: Dtype,

    /// The title of a picture, an animation or a page
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
}

impl SpreadQuery {
    /// Refuses levels or a time that a run from 0 to `until` cannot answer for.
    pub(crate) fn check(&self, until: Option<f64>) -> Result<()> {
        refuse_negative("levels", &self.levels)?;
        refuse_negative("at", self.at.as_slice())?;
        self.check_signed(until)
    }

    /// The same for a run that may start before 0.
    pub(crate) fn check_signed(&self, until: Option<f64>) -> Result<()> {
        in_order(&self.levels, until)?;
        check_times("at", self.at.as_slice(), until)
    }
}

/// Reads `A,B`.
pub(crate) fn parse_pair<T: FromStr>(text: &str) -> Option<(T, T)> {
    let (first, second) = text.split_once(',')?;
    first.trim().parse().ok().zip(second.trim().parse().ok())
}

/// Reads `W` or `W,H`.
pub(crate) fn parse_cell_size(text: &str) -> Result<(f64, f64), &'static str> {
    let size = parse_pair(text).or_else(|| text.trim().parse().ok().map(|side| (side, side)));
    size.ok_or("expected a width, or WIDTH,HEIGHT")
}

/// Refuses a (width, height) that no cell has.
pub(crate) fn check_cell_size(size: Option<(f64, f64)>) -> Result<()> {
    let is_length = |side: f64| side > 0.0 && side.is_finite();
    if size.is_some_and(|(width, height)| !is_length(width) || !is_length(height)) {
        return Err(Error::usage("`$cell_size` must be above 0"));
    }
    Ok(())
}
