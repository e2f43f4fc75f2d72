//! What a wildfire job can be asked to do.

use std::path::PathBuf;

use clap::Args;
use serde::Deserialize;

use super::crown::CrownOptions;
use super::weather::WeatherOptions;
use crate::error::{Error, Result};
use crate::input::Input;
use crate::options::{
    Limits, MapOptions, OUTPUT, OutputFiles, Sources, SpreadQuery, Word, check_cell_size, choose,
    number, parse_cell_size, refuse_any, word,
};
use crate::product::{Form, MAP, Output, Outputs, TABLE};
use crate::spread;

/// The flags that describe one fire, and so cannot go with a study.
const ONE_FIRE: [&str; 5] = ["at", "steps", "play", "levels", "snap"];

/// Grow a wildfire by fuel, moisture, wind and slope, or map burn probability
///
/// Times are minutes and outputs are metric. With no ignition it maps the head fire in every cell.
/// It is a surface fire that burns day and night, unless flags add more. This is a planning aid: it
/// is not validated for decisions on a live fire.
#[derive(Args, Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WildfireOptions {
    /// The landscape: a GeoTIFF of eight bands, a folder of LANDFIRE layers, a .lcp, or a raster
    /// of fuel models; - is standard input
    #[serde(rename = "landscape")]
    pub input: Input,

    /// Divide each cell's side into N parts, up to 8: more exact, for N times N the work
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[serde(default = "number::<1>")]
    pub refine: usize,

    /// The seed of the random draws of --runs and --spotting [default: 0]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,

    /// Score the fire against what really burned: polygons in a vector file, or a raster's cells
    /// that are not 0
    #[arg(long, value_name = "FILE")]
    pub observed: Option<Input>,

    #[command(flatten)]
    #[serde(flatten)]
    pub limits: Limits<f64>,
    #[command(flatten)]
    #[serde(flatten)]
    pub sources: Sources,
    #[command(flatten)]
    #[serde(flatten)]
    pub map: MapOptions,
    #[command(flatten)]
    #[serde(flatten)]
    pub weather: WeatherOptions,
    #[command(flatten)]
    #[serde(flatten)]
    pub crowns: CrownOptions,
    #[command(flatten)]
    #[serde(flatten)]
    pub land: LandOptions,
    #[command(flatten)]
    #[serde(skip)]
    pub files: WildfireFiles,
    #[command(flatten)]
    #[serde(skip)]
    pub query: SpreadQuery,
    #[command(flatten)]
    #[serde(flatten)]
    pub study: StudyOptions,
}

/// What makes a landscape besides the input.
#[derive(Args, Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Landscape")]
pub struct LandOptions {
    /// Elevations in metres, from which slope and aspect are derived
    #[arg(long, value_name = "FILE")]
    pub dem: Option<Input>,

    /// The size of a cell in metres, in place of what the raster says
    #[arg(long, value_name = "W[,H]", value_parser = parse_cell_size, allow_hyphen_values = true)]
    pub cell_size: Option<(f64, f64)>,

    /// Custom fuel models: a CSV or an .fmd
    #[arg(long, value_name = "FILE")]
    pub fuel_models: Option<Input>,

    /// A vector file whose features set a `fuel` model, a `canopy_cover` in percent and a `width`
    /// in metres; repeatable
    #[arg(long, value_name = "FILE")]
    pub treatments: Vec<Input>,

    /// What wind and an aspect layer are measured from: true or grid north
    #[arg(long, value_name = "true|grid", value_parser = North::parse, default_value = "true")]
    #[serde(deserialize_with = "word")]
    pub north: North,
}

/// What winds and an aspect layer are measured from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum North {
    #[default]
    True,
    Grid,
}

impl Word for North {
    fn parse(text: &str) -> Result<Self, String> {
        choose(&[("true", Self::True), ("grid", Self::Grid)], text)
    }
}

/// To share a study out, give each worker the same options with its own runs, and merge what each
/// saves. That gives exactly what one machine would have.
#[derive(Args, Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Burn probability")]
#[command(group = clap::ArgGroup::new("study").args(["runs", "merge"]).multiple(true))]
pub struct StudyOptions {
    /// Burn this many fires from random ignitions
    #[arg(long, value_name = "N", conflicts_with_all = ONE_FIRE)]
    pub runs: Option<u64>,

    /// A CSV of weight, wind speed, direction, five moistures and duration, to draw weather from
    #[arg(long, value_name = "FILE", requires = "study")]
    pub scenarios: Option<Input>,

    /// A raster of how likely each cell is to ignite [default: all that burn alike]
    #[arg(long, value_name = "FILE", requires = "study")]
    pub ignition_weights: Option<Input>,

    /// The number of the first run, to share a study between machines [default: 0]
    #[arg(long, value_name = "K", requires = "runs")]
    pub first_run: Option<u64>,

    /// Add the runs in these .runs files, which had the same inputs and seed
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ONE_FIRE)]
    pub merge: Vec<Input>,
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = OUTPUT)]
pub struct WildfireFiles {
    #[command(flatten)]
    pub shared: OutputFiles,

    /// Write a raster or .png of the head fire's rate in every cell, in m/min
    #[arg(long, value_name = "FILE")]
    pub head_rate: Option<PathBuf>,

    /// Write the flame length in metres: of the front as it arrives, of the head if there is no
    /// ignition, or the mean over --runs
    #[arg(long, value_name = "FILE")]
    pub flame_length: Option<PathBuf>,

    /// Write the fireline intensity in kW/m: of the front as it arrives, or else of the head
    #[arg(long, value_name = "FILE")]
    pub intensity: Option<PathBuf>,

    /// Write 0 for unburned, 1 for surface, 2 for passive and 3 for active crown fire: of the front
    /// as it arrives, or else of the head
    #[arg(long, value_name = "FILE")]
    pub fire_type: Option<PathBuf>,

    /// Write a raster or .png of the fire against --observed: 0 for neither, 1 for both, 2 for
    /// missed and 3 for over-predicted
    #[arg(long, value_name = "FILE")]
    pub agreement: Option<PathBuf>,

    /// Write a CSV of the area burned by each hour, or by each of --levels
    #[arg(long, value_name = "FILE")]
    pub area: Option<PathBuf>,

    /// Write a raster or .png of the share of the runs that burn each cell
    #[arg(long, value_name = "FILE")]
    pub probability: Option<PathBuf>,

    /// Write a CSV of each run's ignition, scenario and size
    #[arg(long, value_name = "FILE")]
    pub sizes: Option<PathBuf>,

    /// Write these runs to a .runs file, for --merge
    #[arg(long, value_name = "FILE")]
    pub save_runs: Option<PathBuf>,
}

impl WildfireFiles {
    fn outputs(&self) -> Vec<Output> {
        let own = [
            ("area", TABLE, &self.area),
            ("head_rate", MAP, &self.head_rate),
            ("flame_length", MAP, &self.flame_length),
            ("intensity", MAP, &self.intensity),
            ("fire_type", MAP, &self.fire_type),
            ("agreement", MAP, &self.agreement),
            ("probability", MAP, &self.probability),
            ("sizes", TABLE, &self.sizes),
            ("save_runs", &[Form::Runs], &self.save_runs),
        ];
        spread::outputs(&self.shared, &own)
    }

    /// Each of these options, and whether a file is given for it.
    pub(super) fn given(&self, options: &[&str]) -> Vec<(&'static str, bool)> {
        let named = self.outputs().into_iter().filter(|(name, ..)| options.contains(name));
        named.map(|(name, _, paths)| (name, !paths.is_empty())).collect()
    }

    pub(super) fn refuse_study(&self) -> Result<()> {
        refuse_any(&self.given(&["probability", "sizes", "save_runs"]), "needs `$runs`")
    }
}

impl WildfireOptions {
    /// Whether burn probability is asked for.
    pub fn is_study(&self) -> bool {
        self.study.runs.is_some() || !self.study.merge.is_empty()
    }

    /// Refuses options that contradict one another, and files that cannot be written.
    pub(super) fn check(&self) -> Result<Outputs> {
        let Self { refine, weather, land, study, .. } = self;
        if !(1..=8).contains(refine) {
            return Err(Error::usage(format!("`$refine` must be from 1 to 8, not {refine}")));
        }
        if self.map.band.is_some() {
            return Err(Error::usage("`$band` does not apply: a landscape uses all its bands"));
        }
        weather.check()?;
        self.crowns.check(weather.wind_height)?;
        let is_random = self.is_study() || self.crowns.spotting;
        refuse_any(&[("seed", self.seed.is_some() && !is_random)], "needs `$runs` or `$spotting`")?;
        if self.observed.is_none() {
            refuse_any(&self.files.given(&["agreement"]), "needs `$observed`")?;
        }
        check_cell_size(land.cell_size)?;
        self.query.check(self.limits.until()?)?;
        self.map.crs()?;
        let folder = self.input.path().filter(|path| path.is_dir());
        let layers = folder.map(gridspread_io::wildfire::layer_files).transpose()?;
        let layers: Vec<_> = layers.into_iter().flatten().map(Input::Path).collect();
        let single = [
            &land.dem,
            &land.fuel_models,
            &self.observed,
            &study.scenarios,
            &study.ignition_weights,
        ];
        let lists = [&land.treatments, &self.map.barriers, &study.merge, &layers];
        let inputs = single.into_iter().flatten().chain(lists.into_iter().flatten());
        let inputs = inputs.chain(weather.inputs()).chain(self.sources.inputs());
        Outputs::new(inputs.chain([&self.input]), self.files.outputs())
    }
}
