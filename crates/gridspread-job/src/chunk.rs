//! Fire and cost on a raster too large for memory, one rectangle of it at a time.
//!
//! The options are checked and resolved as they are for a whole raster, and a step within a chunk
//! costs the same bits. The caller passes times from one chunk to the next as sources.

use std::sync::Arc;

use gridspread::cost::{Cost, CostTimeline};
use gridspread::fire::FireTimeline;
use gridspread::{ArrivalField, Cell, Grid, Monitor, Neighbours, SolveError, Source};
use gridspread_geo::Map;
use serde::Deserialize;

use crate::cost::{CostOptions, CoverSummary, Layers, Terrain, draw_cover, first_start};
use crate::error::{Error, Result};
use crate::fire::{self, FireOptions};
use crate::heights::in_metres;
use crate::input::{Array, Input};
use crate::layer::{Layer, check_band};
use crate::options::{Limits, MapOptions};
use crate::places::Role;
use crate::product::Outputs;
use crate::setting::Setting;

/// A fire or cost job that holds none of its raster's cells.
#[derive(Debug)]
pub struct ChunkedJob {
    pub setting: Setting,
    model: Model,
}

#[derive(Debug)]
enum Model {
    Fire(Box<FireOptions>, Neighbours),
    Cost(Box<CostOptions>, Box<Terrain>),
}

/// A rectangle of the raster. If the raster wraps, it may run on past the last column.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chunk {
    pub values: Array,
    /// The place of its first cell in the raster.
    #[serde(default)]
    pub origin: Cell,
    pub dem: Option<Array>,
    /// Its cells that are not 0 are barriers.
    pub closed: Option<Array>,
    /// The codes of water and roads.
    pub cover: Option<Array>,
    pub start_values: Option<Array>,
}

impl Chunk {
    fn closed(&self) -> Option<Grid<bool>> {
        let Array(marks) = self.closed.as_ref()?;
        Some(Grid::from_fn(marks.rows(), marks.cols(), |cell| marks.get(cell) != 0.0))
    }
}

/// Cells as (row, first column, end column, value).
#[derive(Default)]
struct Runs(Vec<[usize; 4]>);

impl Runs {
    fn add(&mut self, (row, col): Cell, value: u8) {
        match self.0.last_mut() {
            Some([last, _, end, its]) if (*last, *end, *its) == (row, col, value.into()) => {
                *end += 1
            }
            _ => self.0.push([row, col, col + 1, value.into()]),
        }
    }

    fn in_order(mut self) -> Vec<[usize; 4]> {
        self.0.sort_unstable();
        self.0.dedup();
        self.0
    }
}

/// A solved chunk.
#[derive(Debug)]
pub enum ChunkRun {
    Fire(Box<FireTimeline<'static>>),
    Cost(Box<CostTimeline<'static>>),
}

impl ChunkedJob {
    pub fn fire(options: FireOptions) -> Result<Self> {
        let (neighbours, outputs) = options.check()?;
        let setting = setting(&options.input, &options.map, &options.limits, outputs)?;
        Ok(Self { setting, model: Model::Fire(options.into(), neighbours) })
    }

    pub fn cost(options: CostOptions) -> Result<Self> {
        let (neighbours, outputs) = options.check()?;
        let mut setting = setting(&options.input, &options.map, &options.limits, outputs)?;
        setting.placing.by_centre = options.grid.by_centre();
        setting.placing.is_signed = true;
        let terrain = Terrain::new(&options, neighbours, &mut setting)?;
        if terrain.repeats_first_column {
            setting.warnings.push(format!(
                "{}: its last column repeats its first, so in chunks it does not wrap; drop that \
                 column",
                setting.map.name
            ));
        }
        Ok(Self { setting, model: Model::Cost(options.into(), terrain.into()) })
    }

    /// Whether steps cross from the last column to the first.
    pub fn wraps(&self) -> bool {
        matches!(&self.model, Model::Cost(_, terrain) if terrain.wraps)
    }

    /// Refuses a further array that does not line up with the input.
    pub fn align(&self, array: &Input) -> Result<()> {
        let mut map = array.map()?;
        self.setting.map.adopt(&mut map);
        Ok(self.setting.map.align(&map)?)
    }

    /// What lines and polygons close, as runs of (row, first column, end column, 1) in order.
    pub fn closed_runs(&mut self, barriers: &[Input]) -> Result<Vec<[usize; 4]>> {
        let mut runs = Runs::default();
        self.setting.close(barriers, |cell| runs.add(cell, 1))?;
        Ok(runs.in_order())
    }

    /// The same for the job's water and roads, with their codes, of which the greatest holds a
    /// cell. The summary has yet to count its cells.
    pub fn cover_runs(&mut self) -> Result<(Vec<[usize; 4]>, CoverSummary)> {
        let (mut runs, mut summary) = (Runs::default(), CoverSummary::default());
        if let Model::Cost(_, terrain) = &self.model {
            summary =
                draw_cover(&terrain.travel, &terrain.roads, &mut self.setting, |it, code| {
                    runs.add(it, code)
                })?;
        }
        Ok((runs.in_order(), summary))
    }

    /// Fills `setting.sources`. `open` says whether a cell is free of barriers, and `first` is the
    /// earliest of the chunks' [first starts](Self::first_start), counted in the whole raster.
    pub fn place_sources(
        &mut self,
        open: &dyn Fn(Cell) -> bool,
        first: Option<(Cell, f64)>,
    ) -> Result<()> {
        let Self { setting, model } = self;
        match model {
            Model::Fire(options, _) => options.place_sources(setting, open)?,
            Model::Cost(options, _) => {
                setting.sources = setting.resolve(&options.sources.0, Role::Source, open)?;
                options.list_start_values(first, setting)?;
            }
        }
        Ok(())
    }

    /// The chunk's open cell with the earliest start value, and that value.
    pub fn first_start(&self, chunk: &Chunk) -> Result<Option<(Cell, f64)>> {
        let (Model::Cost(_, terrain), Some(Array(starts))) = (&self.model, &chunk.start_values)
        else {
            return Ok(None);
        };
        Ok(first_start(starts, &self.cost_on(terrain, chunk)?))
    }

    /// Whether each cell is free of barriers.
    pub fn open_cells(&self, chunk: &Chunk) -> Result<Grid<bool>> {
        let (origin, (rows, cols)) = (chunk.origin, chunk.values.0.shape());
        match &self.model {
            Model::Fire(_, neighbours) => {
                let fire =
                    fire::model(chunk.values.0.clone(), chunk.closed(), *neighbours, &self.setting);
                Ok(Grid::from_fn(rows, cols, |cell| fire::can_start(&fire, cell)))
            }
            Model::Cost(_, terrain) => {
                let cost = self.cost_on(terrain, chunk)?;
                cost.view().router().map_err(|error| self.explain(error, origin))?;
                Ok(Grid::from_fn(rows, cols, |cell| !cost.is_barrier(cell)))
            }
        }
    }

    /// Spreads from `sources`, whose cells are counted within the chunk. `points` says which of them
    /// are the user's own points.
    pub fn solve(
        &self,
        chunk: &Chunk,
        sources: Vec<Source>,
        points: &[bool],
        monitor: Monitor,
    ) -> Result<ChunkRun> {
        let origin = chunk.origin;
        let solved = match &self.model {
            Model::Fire(_, neighbours) => {
                let fire =
                    fire::model(chunk.values.0.clone(), chunk.closed(), *neighbours, &self.setting);
                fire.sources(sources).solve_with(monitor).map(|it| ChunkRun::Fire(it.into()))
            }
            Model::Cost(_, terrain) => {
                let cost = self.cost_on(terrain, chunk)?;
                let starts = chunk.start_values.iter().map(|Array(starts)| starts.clone());
                let cost = starts.fold(cost, Cost::start_values);
                let cost = cost.part_of(origin, self.setting.map.shape.1, points.into());
                cost.sources(sources).solve_with(monitor).map(|it| ChunkRun::Cost(it.into()))
            }
        };
        solved.map_err(|error| self.explain(error, origin))
    }

    fn cost_on(&self, terrain: &Terrain, chunk: &Chunk) -> Result<Cost<'static>> {
        let (row, col) = chunk.origin;
        let heights = |Array(values): &Array| {
            let name = format!("the elevations, counted from row {row}, column {col}");
            let mut layer = Layer::bare(values.clone(), Map::new(name, values.shape(), None));
            in_metres(&mut layer).map(|()| layer.values)
        };
        let dem = chunk.dem.as_ref().map(heights).transpose()?;
        let is_elevation = terrain.options.walk.is_some() && dem.is_none();
        let values = if is_elevation { heights(&chunk.values)? } else { chunk.values.0.clone() };
        let codes = |Array(codes): &Array| {
            Arc::new(Grid::from_fn(codes.rows(), codes.cols(), |cell| codes.get(cell) as u8))
        };
        let (closed, cover) = (chunk.closed().map(Arc::new), chunk.cover.as_ref().map(codes));
        let layers = Layers { values, dem, closed, cover };
        Ok(terrain.model(layers, row, &self.setting).wrap(false))
    }

    /// The solver's refusal, with its cell counted in the whole raster.
    fn explain(&self, mut error: SolveError, (top, left): Cell) -> Error {
        if let SolveError::Negative { cell, .. } | SolveError::StepLost { cell, .. } = &mut error {
            *cell = (top + cell.0, (left + cell.1) % self.setting.map.shape.1);
        }
        match &self.model {
            Model::Fire(..) => self.setting.explain(error, fire::ADVICE),
            Model::Cost(_, terrain) => terrain.explain(error, &self.setting),
        }
    }
}

fn setting(
    input: &Input,
    options: &MapOptions,
    limits: &Limits<f64>,
    outputs: Outputs,
) -> Result<Setting> {
    check_band(options.band)?;
    let mut setting = Setting::new(input.map()?, options, limits.threads(), outputs)?;
    setting.warn_of_position();
    Ok(Setting { until: limits.signed_until()?, ..setting })
}

impl ChunkRun {
    pub fn field(&self) -> &dyn ArrivalField {
        match self {
            Self::Fire(timeline) => &**timeline,
            Self::Cost(timeline) => &**timeline,
        }
    }

    /// For each cell, the first of the chunk's sources that reaches it, from 1, or 0 for none.
    pub fn nearest(&self) -> Grid<u32> {
        match self {
            Self::Fire(timeline) => timeline.nearest(),
            Self::Cost(timeline) => timeline.nearest(),
        }
    }
}
