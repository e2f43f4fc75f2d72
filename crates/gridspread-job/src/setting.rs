//! What every job has besides its model: a map, places on it, warnings and files to write.

use std::fmt;
use std::time::Instant;

use gridspread::{Cell, Grid, SolveError, Values};
use gridspread_geo::resample::Method;
use gridspread_geo::{Crs, Map, Point, Shape};
use gridspread_io::{Notation, Wanted};
use serde::Serialize;

use crate::error::{Error, Result};
use crate::input::Input;
use crate::layer::{Layer, Overlay};
use crate::levels::{in_order, levels_or_round, round_between};
use crate::options::{Dtype, MapOptions, Places, SpreadQuery};
use crate::places::{Placing, Resolved, Resolver, Role};
use crate::product::{Cells, Outputs};
use crate::regrid::Regrid;
use crate::words::count;

/// Visits the cells of a shape, on a grid of these (rows, columns).
pub(crate) type Draw = fn(&Shape, (usize, usize), &mut dyn FnMut(Cell));

#[derive(Debug)]
pub struct Setting {
    pub map: Map,
    pub sources: Resolved,
    /// The last time that is solved for, in a model whose times are real.
    pub until: Option<f64>,
    pub threads: usize,
    /// Wall time from the grid in memory to the timeline in memory.
    pub solve_seconds: f64,
    /// What was assumed about the input, or left out of it.
    pub warnings: Vec<String>,
    pub(crate) notation: Notation,
    pub(crate) snap: Option<usize>,
    pub(crate) placing: Placing,
    /// `None` if the model refuses a raster that does not line up.
    pub(crate) regrid: Option<Regrid>,
    pub(crate) outputs: Outputs,
}

impl Setting {
    /// Refuses a CRS, or a file to write, that does not suit the map.
    pub(crate) fn new(
        mut map: Map,
        options: &MapOptions,
        threads: usize,
        outputs: Outputs,
    ) -> Result<Self> {
        if let Some(crs) = options.crs()? {
            map.override_crs(crs)?;
        }
        outputs.check_map(&map)?;
        let (sources, until, solve_seconds, warnings, placing) = Default::default();
        let (notation, snap) = (Notation::Binary, options.snap);
        Ok(Self {
            map,
            sources,
            until,
            threads,
            solve_seconds,
            warnings,
            notation,
            snap,
            placing,
            regrid: None,
            outputs,
        })
    }

    /// Reads a further raster, on any grid.
    pub(crate) fn layer(&mut self, input: &Input) -> Result<Layer> {
        let mut layer = Layer::load(input, None, self.threads)?;
        self.map.adopt(&mut layer.map);
        self.warnings.append(&mut layer.warnings);
        Ok(layer)
    }

    /// Reads a further raster, and [fits](Self::fit) it.
    pub(crate) fn fitted(&mut self, input: &Input) -> Result<Values<'static>> {
        let layer = self.layer(input)?;
        Ok(self.fit(layer)?.values)
    }

    /// Visits each cell of the map that a raster marks.
    pub(crate) fn marked_by(
        &mut self,
        mut layer: Layer,
        visit: &mut dyn FnMut(Cell),
    ) -> Result<()> {
        self.warnings.append(&mut layer.warnings);
        self.fit(layer)?.marked_cells(|cell, _| visit(cell));
        Ok(())
    }

    /// A raster of classes or marks on the map's grid.
    fn fit(&self, layer: Layer) -> Result<Layer> {
        self.fit_by(layer, Method::Nearest)
    }

    pub(crate) fn fit_by(&self, layer: Layer, method: Method) -> Result<Layer> {
        match &self.regrid {
            Some(regrid) => regrid.fit(layer, method, &self.map, self.threads),
            None => Ok(self.map.align(&layer.map).map(|()| layer)?),
        }
    }

    /// The cells that `barriers` close, or `None` if there are none.
    pub(crate) fn closed(&mut self, barriers: &[Input]) -> Result<Option<Grid<bool>>> {
        if barriers.is_empty() {
            return Ok(None);
        }
        let mut mask = Grid::filled(self.map.shape.0, self.map.shape.1, false);
        self.close(barriers, |cell| mask[cell] = true)?;
        Ok(Some(mask))
    }

    /// Visits each cell that a line or a polygon touches, or that a raster marks.
    pub(crate) fn close(&mut self, barriers: &[Input], mut visit: impl FnMut(Cell)) -> Result<()> {
        let touched: Draw = |shape, grid, close| shape.cover(grid, close);
        barriers
            .iter()
            .try_for_each(|it| self.close_under(it, Wanted::default(), touched, &mut visit))
    }

    /// Visits each cell that `draw` gives for the file's shapes, or that a raster marks. It warns if
    /// there is none.
    pub(crate) fn close_under(
        &mut self,
        input: &Input,
        wanted: Wanted,
        draw: Draw,
        visit: &mut dyn FnMut(Cell),
    ) -> Result<()> {
        let mut closes_any = false;
        let mut close = |cell| {
            visit(cell);
            closes_any = true;
        };
        match Overlay::read_shapes(input, &self.map, self.threads, wanted)? {
            Overlay::Raster(layer) => self.marked_by(*layer, &mut close)?,
            Overlay::Features(shapes) => {
                shapes.lay(&self.map, |shape, _| draw(shape, self.map.shape, &mut close));
                self.warnings.extend(shapes.warnings);
            }
        }
        if !closes_any {
            self.warnings.push(format!("{}: closes no cell of {}", input.name(), self.map.name));
        }
        Ok(())
    }

    /// Finds the cells of sources or targets, and warns of those that are dropped. `open` says
    /// whether a cell is free of barriers.
    pub(crate) fn resolve(
        &mut self,
        given: &[Places],
        role: Role,
        open: &dyn Fn(Cell) -> bool,
    ) -> Result<Resolved> {
        let resolved = self.resolve_quietly(given, role, open)?;
        self.warnings.extend(resolved.file_warnings.iter().cloned().chain(resolved.warnings()));
        Ok(resolved)
    }

    pub(crate) fn resolve_quietly(
        &self,
        given: &[Places],
        role: Role,
        open: &dyn Fn(Cell) -> bool,
    ) -> Result<Resolved> {
        let Self { ref map, snap, threads, ref placing, .. } = *self;
        let fit = &|layer| self.fit(layer);
        Resolver { map, role, snap, threads, placing, open, fit }.resolve(given)
    }

    /// The time limit as a solver takes it.
    pub(crate) fn limit(&self) -> f64 {
        self.until.unwrap_or(f64::INFINITY)
    }

    /// The earliest start, or 0 if none is negative.
    pub(crate) fn origin(&self) -> f64 {
        self.sources.places.iter().fold(0.0, |origin, place| place.start.min(origin))
    }

    /// Whether the run has negative times.
    pub(crate) fn is_signed(&self) -> bool {
        self.origin() < 0.0
    }

    /// Refuses levels or a time that the run cannot answer for.
    pub(crate) fn check_query(&self, query: &SpreadQuery) -> Result<()> {
        if self.is_signed() { query.check_signed(self.until) } else { query.check(self.until) }
    }

    /// `levels` in order or, if there are none, round ones up to the `last` arrival.
    pub(crate) fn levels(&self, levels: &[f64], last: f64) -> Result<Vec<f64>> {
        match levels {
            _ if !self.is_signed() => levels_or_round(levels, last, self.until),
            [] => Ok(round_between(self.origin(), last, self.until)),
            _ => in_order(levels, self.until),
        }
    }

    /// The cells of a raster of the run's times.
    pub(crate) fn time_cells(&self, dtype: Dtype) -> Cells {
        if self.is_signed() { Cells::Signed(dtype) } else { Cells::Real(dtype) }
    }

    /// Says once if lon/lat may be far out. It waits for the final map, which may be regridded.
    pub(crate) fn warn_of_position(&mut self) {
        let doubt = self.map.position_warning().filter(|it| !self.warnings.contains(it));
        self.warnings.extend(doubt);
    }

    /// Runs `solve`, and keeps the time that it takes.
    pub(crate) fn timed<T>(&mut self, solve: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        self.warn_of_position();
        let started = Instant::now();
        let solved = solve(self);
        self.solve_seconds = started.elapsed().as_secs_f64();
        solved
    }

    /// A solver's refusal, with the file and the place. `advice` follows a negative value.
    pub(crate) fn explain(&self, error: SolveError, advice: &str) -> Error {
        let name = &self.map.name;
        match error {
            SolveError::Cancelled(_) => Error::Cancelled,
            SolveError::OutOfMemory(cause) => Error::memory(name, cause),
            SolveError::Negative { cell: (row, col), value } => {
                let message = format!("row {row}, column {col} is negative ({value:?}); {advice}");
                match self.notation.error_at((row, col), &message) {
                    Some(at_its_line) => at_its_line.into(),
                    None => Error::input(format!("{name}: {message}")),
                }
            }
            other => Error::input(format!("{name}: {other}")),
        }
    }

    pub fn summary(&self) -> MapSummary {
        let ((rows, cols), crs) = (self.map.shape, self.map.crs().map(Crs::to_string));
        MapSummary { rows, cols, crs, centre_lonlat: self.map.centre_lonlat() }
    }
}

/// The first lines of a summary.
#[derive(Clone, Debug, Serialize)]
pub struct MapSummary {
    pub rows: usize,
    pub cols: usize,
    pub crs: Option<String>,
    pub centre_lonlat: Option<Point>,
}

impl fmt::Display for MapSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Grid: {} by {}", count(self.rows, "row"), count(self.cols, "column"))?;
        match (&self.crs, self.centre_lonlat) {
            (Some(crs), Some((lon, lat))) => {
                writeln!(f, "CRS: {crs}, centred on lon {lon:.4}, lat {lat:.4}")
            }
            (Some(crs), None) => writeln!(f, "CRS: {crs}"),
            (None, _) => Ok(()),
        }
    }
}
