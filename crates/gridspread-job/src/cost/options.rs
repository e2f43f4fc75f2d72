//! What a cost job can be asked to do.

use std::path::PathBuf;

use clap::Args;
use gridspread::cost::{Precision, SpeedUnit, Walk};
use serde::Deserialize;

use super::directions::Directions;
use super::planning_options::{EvacuationOptions, PlanningOptions};
use super::travel::TravelOptions;
use crate::input::Input;
use crate::options::{
    Limits, MapOptions, OUTPUT, OutputFiles, PLACES, SignedSources, SpreadQuery, Targets, Word,
    choose, parse_cell_size, word,
};
use crate::product::{FEATURES, Form, MAP, Output, RASTER, TABLE};
use crate::regrid::GridOptions;
use crate::spread;

/// Find travel time, least-cost routes and catchments on a raster of costs
///
/// A cell's value is the cost of crossing one unit of distance, which is a metre on the ground
/// where the CRS is known. A step costs its length times the mean of its two cells. No-data, NaN
/// and infinity are barriers.
#[derive(Args, Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CostOptions {
    /// The costs: GeoTIFF, ESRI ASCII, .npy, grey PNG, text or .map; - is standard input
    #[serde(rename = "costs")]
    pub input: Input,

    /// The neighbours that a step can reach: 4, 8 or 16; or any, for true distances at any angle
    #[arg(long, visible_alias = "neighbors", value_name = "N", default_value_t)]
    #[serde(default)]
    pub neighbours: Directions,

    /// The bits in a time: double has 64, and single 32, for half the memory [default: double]
    #[arg(long, value_name = "WHICH", value_parser = Precision::parse)]
    #[serde(default, deserialize_with = "word")]
    pub precision: Option<Precision>,

    #[command(flatten)]
    #[serde(flatten)]
    pub limits: Limits<f64>,
    #[command(flatten)]
    #[serde(flatten)]
    pub sources: SignedSources,

    /// A raster of start times, which may be negative: each cell that has data starts at its own
    #[arg(long, value_name = "FILE", help_heading = PLACES)]
    pub start_values: Option<Input>,

    #[command(flatten)]
    #[serde(flatten)]
    pub targets: Targets,
    #[command(flatten)]
    #[serde(flatten)]
    pub map: MapOptions,

    /// What --paths, --matrix and --corridor join. With targets: nearest, all, or matched (first
    /// with first, and so on). With none: each source to its neighbours, or to all others
    /// [default: nearest for --paths, all for --matrix]
    #[arg(long, value_name = "WHICH", value_parser = Pairs::parse)]
    #[serde(default, deserialize_with = "word")]
    pub pairs: Option<Pairs>,

    /// Count what this raster holds, such as people a cell, within each of --levels; any grid
    #[arg(long, value_name = "FILE")]
    pub weights: Option<Input>,

    /// Split the weights by these districts: a vector file of polygons, or a raster. FILE:FIELD
    /// chooses the field that names them
    #[arg(long, value_name = "FILE")]
    pub zones: Option<Input>,

    #[command(flatten)]
    #[serde(flatten)]
    pub terrain: TerrainOptions,
    #[command(flatten)]
    #[serde(flatten)]
    pub travel: TravelOptions,
    #[command(flatten)]
    #[serde(flatten)]
    pub grid: GridOptions,
    #[command(flatten)]
    #[serde(flatten)]
    pub planning: PlanningOptions,
    #[command(flatten)]
    #[serde(flatten)]
    pub evacuation: EvacuationOptions,
    #[command(flatten)]
    #[serde(skip)]
    pub files: CostFiles,
    #[command(flatten)]
    #[serde(skip)]
    pub query: SpreadQuery,
}

/// How to turn a raster into the cost of each step.
#[derive(Args, Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Terrain")]
pub struct TerrainOptions {
    /// The size of a cell, in place of what the raster says
    #[arg(long, value_name = "W[,H]", value_parser = parse_cell_size, allow_hyphen_values = true)]
    pub cell_size: Option<(f64, f64)>,

    /// The values, or those of the --reclass table, are speeds in km/h, m/s or mph, and the result
    /// is minutes; 0 is a barrier
    #[arg(long, value_name = "UNIT", value_parser = SpeedUnit::parse)]
    #[serde(deserialize_with = "word")]
    pub speed: Option<SpeedUnit>,

    /// What the costs are in, such as dollars, for summaries and views
    #[arg(long, value_name = "WORD")]
    pub unit: Option<String>,

    /// The values are classes, and this CSV gives each a cost, a speed or the word barrier, and
    /// perhaps a mode: walking, bicycling or motorised
    #[arg(long, value_name = "FILE")]
    pub reclass: Option<Input>,

    /// Minutes of walking over slopes, by tobler or naismith. The input multiplies the time; without
    /// --dem it is the elevation itself
    #[arg(long, value_name = "RULE", value_parser = Walk::parse)]
    #[serde(deserialize_with = "word")]
    pub walk: Option<Walk>,

    /// Elevations in metres, on any grid, for --walk, modes, --max-slope and --slope-factors
    #[arg(long, value_name = "FILE")]
    pub dem: Option<Input>,

    /// The cost of going to the sources, not from them; only slopes differ
    #[arg(long)]
    pub toward: bool,

    /// A negative value is a barrier, not an error
    #[arg(long)]
    pub negative_is_barrier: bool,

    /// A cost of 0 is a barrier, not free to cross
    #[arg(long)]
    pub zero_is_barrier: bool,

    /// Forbid a diagonal step between two barriers that touch at a corner
    #[arg(long)]
    pub no_squeeze: bool,

    /// Forbid a diagonal step past the corner of any barrier
    #[arg(long)]
    pub no_corner_cut: bool,
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = OUTPUT)]
pub struct CostFiles {
    #[command(flatten)]
    pub shared: OutputFiles,

    /// Write a raster of the next cell toward the source: 1 east, clockwise to 8, 0 at a source
    #[arg(long, value_name = "FILE")]
    pub backlink: Option<PathBuf>,

    /// Write the routes to the targets as lines in .geojson or .gpkg, with cost and length
    #[arg(long, value_name = "FILE")]
    pub paths: Option<PathBuf>,

    /// Write the cost from every source to every target, or to every source, as CSV
    #[arg(long, value_name = "FILE")]
    pub matrix: Option<PathBuf>,

    /// Write a raster or .png of the extra cost of passing each cell, from the sources to the
    /// targets, or between sources with --pairs neighbours
    #[arg(long, value_name = "FILE")]
    pub corridor: Option<PathBuf>,

    /// Write a raster of the class that each cell ends with, after roads, water and barriers
    #[arg(long, value_name = "FILE")]
    pub surface: Option<PathBuf>,

    /// Write the new sites with their gains, or the sources with their loads, as points or CSV
    #[arg(long, value_name = "FILE")]
    pub sites: Option<PathBuf>,

    /// Write a raster or .png of the weights that --site or --capacity leaves without a source
    #[arg(long, value_name = "FILE")]
    pub unserved: Option<PathBuf>,

    /// Write the weights table as CSV
    #[arg(long, value_name = "FILE")]
    pub table: Option<PathBuf>,
}

impl CostFiles {
    pub(super) fn outputs(&self) -> Vec<Output> {
        let own = [
            ("backlink", RASTER, &self.backlink),
            ("paths", FEATURES, &self.paths),
            ("matrix", TABLE, &self.matrix),
            ("corridor", MAP, &self.corridor),
            ("surface", RASTER, &self.surface),
            ("sites", &[Form::Features, Form::Table], &self.sites),
            ("unserved", MAP, &self.unserved),
            ("table", TABLE, &self.table),
        ];
        spread::outputs(&self.shared, &own)
    }
}

/// Which sources go with which targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairs {
    /// Each target with its nearest source.
    Nearest,
    All,
    /// The first with the first, the second with the second, and so on.
    Matched,
    /// Each source with those whose catchments touch its own, once.
    Neighbours,
    /// Each source with every other, both ways.
    Others,
}

impl Pairs {
    /// Whether it links the sources to one another.
    pub fn is_network(self) -> bool {
        matches!(self, Self::Neighbours | Self::Others)
    }
}

impl Word for Pairs {
    fn parse(text: &str) -> Result<Self, String> {
        let words = [
            ("nearest", Self::Nearest),
            ("all", Self::All),
            ("matched", Self::Matched),
            ("neighbours", Self::Neighbours),
            ("others", Self::Others),
        ];
        choose(&words, if text == "neighbors" { "neighbours" } else { text })
    }
}

impl Word for SpeedUnit {
    fn parse(text: &str) -> Result<Self, String> {
        match text.to_ascii_lowercase().as_str() {
            "km/h" | "kmh" | "kph" => Ok(Self::KilometresPerHour),
            "m/s" => Ok(Self::MetresPerSecond),
            "mph" => Ok(Self::MilesPerHour),
            _ => Err("expected km/h, m/s or mph".into()),
        }
    }
}

impl Word for Precision {
    fn parse(text: &str) -> Result<Self, String> {
        choose(&[("double", Self::Double), ("single", Self::Single)], text)
    }
}

impl Word for Walk {
    fn parse(text: &str) -> Result<Self, String> {
        choose(&[("tobler", Self::Tobler), ("naismith", Self::Naismith)], text)
    }
}

impl CostOptions {
    /// The elevations, unless they are the input, which would then multiply the time as a cost.
    pub(crate) fn dem(&self) -> Option<&Input> {
        let is_input = |dem: &Input| {
            dem.path().zip(self.input.path()).is_some_and(|(a, b)| gridspread_io::same_file(a, b))
        };
        self.terrain.dem.as_ref().filter(|dem| self.terrain.walk.is_none() || !is_input(dem))
    }
}
