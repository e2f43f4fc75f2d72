//! Cost jobs: travel time, routes, catchments and who lives within reach.

mod census;
mod pairs;
mod rasters;
mod routes;
mod run;
mod summary;
mod tally;
mod terrain;

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Instant;

use gridspread::{Monitor, Neighbours};

pub use census::Census;
pub use pairs::{Pair, Pairs};
pub use rasters::Corridor;
pub use run::CostRun;
pub use summary::{CostSummary, TargetSummary};
pub use tally::{Counts, Group, Tally};
pub use terrain::{LengthUnit, Terrain, parse_speed, parse_walk};

use crate::map::places::{Places, Role};
use crate::output::{FEATURES, MAPS, RASTERS, TABLES};
use crate::spread::{Opened, SpreadJob, Wanted, wanted};
use crate::{Error, Input, Result, threads};

const NO_KNIGHTS: &str =
    "`--backlink` has no codes for knight's moves, so `--neighbours` must be 4 or 8";

/// A raster of costs, the places on it, and what to find.
#[derive(Clone, Debug)]
pub struct CostJob<'a> {
    pub spread: SpreadJob<'a>,
    /// 4, 8 or 16.
    pub neighbours: usize,
    pub terrain: Terrain<'a>,
    pub targets: Vec<Places<'a>>,
    /// By default, routes come from the nearest source and the matrix has all pairs.
    pub pairs: Option<Pairs>,
    /// A raster of counts, on any grid.
    pub weights: Option<Input<'a>>,
    /// Polygons or a raster that split the weights.
    pub zones: Option<Input<'a>>,
    pub files: CostFiles,
}

/// The files that [`CostRun::save_files`] writes. They are checked before any work.
#[derive(Clone, Debug, Default)]
pub struct CostFiles {
    pub output: Vec<PathBuf>,
    pub nearest: Option<PathBuf>,
    pub backlink: Option<PathBuf>,
    pub paths: Option<PathBuf>,
    pub matrix: Option<PathBuf>,
    pub corridor: Option<PathBuf>,
    pub table: Option<PathBuf>,
}

impl CostFiles {
    fn wanted(&self) -> Vec<Wanted<'_>> {
        wanted(
            &self.output,
            &[
                ("--nearest", &self.nearest, &[RASTERS]),
                ("--backlink", &self.backlink, &[RASTERS]),
                ("--paths", &self.paths, &[FEATURES]),
                ("--matrix", &self.matrix, &[TABLES]),
                ("--corridor", &self.corridor, MAPS),
                ("--table", &self.table, &[TABLES]),
            ],
        )
    }
}

fn needs_targets(option: &str) -> Error {
    Error::usage(format!("`{option}` needs targets: give `--to`, `--to-xy` or `--to-lonlat`"))
}

impl<'a> CostJob<'a> {
    pub fn new(input: Input<'a>) -> Self {
        Self {
            spread: SpreadJob::new(input),
            neighbours: 8,
            terrain: Terrain::default(),
            targets: Vec::new(),
            pairs: None,
            weights: None,
            zones: None,
            files: CostFiles::default(),
        }
    }

    pub fn run(mut self, monitor: Monitor) -> Result<CostRun<'a>> {
        let neighbours = self.check()?;
        let Self { spread, mut terrain, targets, pairs, weights, zones, files, .. } = self;
        let (wanted, layers) = (files.wanted(), [&terrain.reclass, &terrain.dem, &weights, &zones]);
        let inputs = layers.into_iter().flatten().chain(targets.iter().filter_map(Places::input));
        let outputs = spread.check(inputs, &wanted)?;
        let Opened { values, closed, sources, mut site } = spread.open(outputs, &wanted)?;

        let (mut cost, length_unit) = terrain.model(values, &mut site)?;
        cost = cost.neighbours(neighbours).threads(site.threads);
        if let Some(closed) = closed {
            cost = cost.barriers(closed);
        }
        let open = |cell| !cost.is_barrier(cell);
        let placed = site.resolve(&sources, Role::Source, &open).and_then(|sources| {
            site.sources = sources;
            site.resolve(&targets, Role::Target, &open)
        });
        // A negative cell or a missing class looks like a barrier, but is the fault to report.
        let surface_fault = || Some(terrain.explain(cost.view().router().err()?, &site));
        let targets = placed.map_err(|error| surface_fault().unwrap_or(error))?;
        if pairs == Some(Pairs::Matched) {
            pairs::check_matched(&site.sources, &targets)?;
        }
        let load =
            |weights| threads::install(site.threads, || Census::load(weights, zones, &site.map));
        let census = weights.map(load).transpose()?;
        site.warnings.extend(census.iter().flat_map(|census| census.weights.warnings.clone()));

        let started = Instant::now();
        let cost = cost.sources(site.starts()).until(site.until.unwrap_or(f64::INFINITY));
        let timeline = cost.solve_with(monitor).map_err(|error| terrain.explain(error, &site))?;
        site.solve_seconds = started.elapsed().as_secs_f64();
        let routes = OnceLock::new();
        Ok(CostRun {
            timeline,
            site,
            targets,
            length_unit,
            terrain,
            neighbours,
            pairs,
            census,
            files,
            routes,
        })
    }

    pub(crate) fn check(&mut self) -> Result<Neighbours> {
        self.terrain.check(&self.spread.input)?;
        let (files, count) = (&self.files, self.neighbours);
        let neighbours = Neighbours::from_count(count).ok_or_else(|| {
            Error::usage(format!("`--neighbours` must be 4, 8 or 16, not {count}"))
        })?;
        let no_targets = self.targets.is_empty();
        Err(if self.spread.sources.is_empty() {
            Error::usage("there is no source: give `--from`, `--from-xy` or `--from-lonlat`")
        } else if files.backlink.is_some() && neighbours == Neighbours::Sixteen {
            Error::usage(NO_KNIGHTS)
        } else if no_targets && files.paths.is_some() {
            needs_targets("--paths")
        } else if no_targets && files.corridor.is_some() {
            needs_targets("--corridor")
        } else if no_targets && self.pairs.is_some_and(|pairs| pairs != Pairs::All) {
            needs_targets("--pairs")
        } else if self.weights.is_none() && self.zones.is_some() {
            Error::usage("`--zones` needs `--weights`")
        } else if self.weights.is_none() && files.table.is_some() {
            Error::usage("`--table` needs `--weights`")
        } else {
            return Ok(neighbours);
        })
    }
}
