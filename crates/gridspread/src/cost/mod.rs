//! Accumulated cost: travel time, least-cost routes and catchments.
//!
//! A cell's value is the cost of crossing one unit of distance, and a step costs its length times
//! the mean of the cells that it crosses. No-data, NaN and infinity are barriers.
//!
//! ```
//! use gridspread::cost::Cost;
//! use gridspread::{ArrivalField, Grid};
//!
//! let lake = Grid::from_rows([[1, 1000, 1], [1, 1, 1]])?;
//! let costs = Cost::new(&lake).sources([(0, 0)]).solve()?;
//! assert_eq!(costs.arrival((0, 2)), 2.0 * 2f64.sqrt());
//! assert_eq!(costs.path((0, 2)), Some(vec![(0, 0), (1, 1), (0, 2)]));
//! # Ok::<(), gridspread::SolveError>(())
//! ```

mod classes;
mod cover;
mod for_analysis;
#[cfg(test)]
mod heap_reference;
mod lengths;
mod mode;
mod precision;
#[doc(hidden)]
pub mod reference;
mod route;
mod router;
mod rule;
mod slope;
mod solve;
mod solver;
mod straighten;
mod surface;
#[cfg(test)]
mod tests;
mod timeline;
mod walk;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::engine::{CellReader, Field, Part, Plan};
use crate::{Cell, Grid, Monitor, Neighbours, SolveError, Source, Values};
use classes::Classes;
use cover::Cover;
use lengths::Lengths;
pub use mode::{Cycling, Mode};
pub use precision::Precision;
pub use route::Route;
pub use router::Router;
use rule::Stepping;
pub use solver::Solver;
pub use surface::SpeedUnit;
use surface::{Heights, Surface};
pub use timeline::CostTimeline;
pub use walk::Walk;

/// A cost surface, and how to cross it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Cost<'a> {
    surface: Surface<'a>,
    stepping: Stepping,
    plan: Plan,
    precision: Precision,
}

impl<'a> Cost<'a> {
    /// Costs for each unit of distance, on square cells one unit wide, with eight neighbours.
    pub fn new(costs: impl Into<Values<'a>>) -> Self {
        let surface = Surface::new(costs.into());
        let plan = Plan { is_signed: true, ..Plan::default() };
        Self { surface, stepping: Stepping::default(), plan, precision: Precision::Double }
    }

    /// Minutes of walking over bare ground with these elevations, in metres.
    ///
    /// ```
    /// use gridspread::cost::{Cost, Walk};
    /// use gridspread::{ArrivalField, Grid};
    ///
    /// let climb = Cost::walking(Walk::Naismith, Grid::from_rows([[0, 10]])?);
    /// let minutes = climb.cell_size(100.0, 100.0).sources([(0, 0)]).solve()?;
    /// assert_eq!(minutes.arrival((0, 1)), 2.2);
    /// # Ok::<(), gridspread::SolveError>(())
    /// ```
    pub fn walking(walk: Walk, elevation: impl Into<Values<'a>>) -> Self {
        let mut cost = Self::new(elevation);
        cost.surface.heights = Heights::Input;
        cost.stepping.walk = Some(walk);
        cost
    }

    /// Makes the result minutes of walking over these elevations, in metres, and the costs a
    /// factor on the time. A cell without an elevation is a barrier.
    pub fn walk(mut self, walk: Walk, elevation: impl Into<Values<'a>>) -> Self {
        self.stepping.walk = Some(walk);
        self.dem(elevation)
    }

    /// Elevations in metres, for [`modes`](Self::modes), [`max_slope`](Self::max_slope) and
    /// [`slope_factors`](Self::slope_factors). A cell without one is a barrier.
    pub fn dem(mut self, elevation: impl Into<Values<'a>>) -> Self {
        self.surface.heights = Heights::Separate(elevation.into());
        self.note_modes()
    }

    /// How each class of [`reclass`](Self::reclass) is crossed at its [`speed`](Self::speed). Any
    /// other is motorised. A step's slope is measured from end to end, and acts on each cell that
    /// it crosses. Without [`dem`](Self::dem), every mode has its speed on the flat.
    ///
    /// ```
    /// use gridspread::cost::{Cost, Mode, SpeedUnit};
    /// use gridspread::{ArrivalField, Grid};
    ///
    /// let cover = Cost::new(Grid::from_rows([[1, 2]])?).reclass([(1, Some(5.0)), (2, Some(60.0))]);
    /// let cover = cover.speed(SpeedUnit::KilometresPerHour).modes([(1, Mode::Walking)]);
    /// let climb = cover.dem(Grid::from_rows([[0, 10]])?).cell_size(100.0, 100.0);
    /// assert!((climb.sources([(0, 0)]).solve()?.arrival((0, 1)) - 0.90144).abs() < 1e-5);
    /// # Ok::<(), gridspread::SolveError>(())
    /// ```
    pub fn modes(mut self, table: impl IntoIterator<Item = (i64, Mode)>) -> Self {
        let mut table: BTreeMap<_, _> = table.into_iter().collect();
        table.retain(|_, mode| *mode != Mode::Motorised);
        let codes = table.iter().map(|(&class, &mode)| (class, Some(f64::from(mode as u8))));
        self.surface.modes = (!table.is_empty()).then(|| Arc::new(Classes::new(codes)));
        self.note_modes()
    }

    /// How much of a slope [`Mode::Bicycling`] feels.
    pub fn cycling(mut self, cycling: Cycling) -> Self {
        self.stepping.slopes.cycling = cycling;
        self
    }

    /// Forbids a step that rises or falls by more than `percent` of its length.
    pub fn max_slope(mut self, percent: f64) -> Self {
        self.stepping.slopes.steepest = Some(percent);
        self
    }

    /// Multiplies a step's cost by a factor read linearly between rows of (slope in percent,
    /// factor), and forbids a step outside them. The slopes must rise and the factors be above 0.
    /// A table with no negative slope serves both up and down.
    pub fn slope_factors(mut self, table: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.stepping.slopes.factors = Some(table.into_iter().collect());
        self
    }

    /// Gives each cell whose code is n, from 1, the value and mode of `kinds[n - 1]`, unless the
    /// input has no data there. `None` is a barrier. It promises no API.
    #[doc(hidden)]
    pub fn cover(mut self, codes: Arc<Grid<u8>>, kinds: &[(Option<f64>, Mode)]) -> Self {
        self.surface.cover = Some(Cover::new(codes, kinds));
        self.note_modes()
    }

    /// The reader and the rule must agree on whether the heights carry modes.
    fn note_modes(mut self) -> Self {
        self.surface.carries_modes = self.surface.has_modes();
        self.stepping.slopes.has_modes = self.surface.carries_modes;
        self
    }

    /// Where costs are counted from.
    pub fn sources(mut self, sources: impl IntoIterator<Item = impl Into<Source>>) -> Self {
        self.plan.sources = sources.into_iter().map(Into::into).collect();
        self
    }

    /// Also starts each open cell that has a finite value here, at that value. Together they are
    /// one source, numbered after the others.
    ///
    /// ```
    /// use gridspread::cost::Cost;
    /// use gridspread::{ArrivalField, Grid};
    ///
    /// let starts = Grid::from_rows([[-5.0, f64::NAN, 0.0, -4.0]])?;
    /// let costs = Cost::new(Grid::filled(1, 4, 1)).start_values(starts).solve()?;
    /// assert_eq!(costs.arrivals().row(0), [-5.0, -4.0, -3.0, -4.0]);
    /// # Ok::<(), gridspread::SolveError>(())
    /// ```
    pub fn start_values(mut self, starts: impl Into<Values<'static>>) -> Self {
        self.plan.start_values = Some(Arc::new(starts.into()));
        self
    }

    /// Four, eight or sixteen. A knight's move costs the mean of the four cells that it crosses.
    pub fn neighbours(mut self, neighbours: Neighbours) -> Self {
        self.stepping.neighbours = neighbours;
        self
    }

    /// Whether routes may run at any angle, which removes the bias of eight directions. No cost is
    /// above the eight-neighbour one. Slopes, other neighbourhoods and a ban on cutting corners cannot
    /// go with it.
    ///
    /// ```
    /// use gridspread::cost::Cost;
    /// use gridspread::{ArrivalField, Grid};
    ///
    /// let costs = Cost::new(Grid::filled(31, 41, 1)).any_angle(true).sources([(0, 0)]).solve()?;
    /// assert!((costs.arrival((30, 40)) - 50.0).abs() < 0.2);
    /// assert_eq!(costs.route(&[(30, 40)]).unwrap().vertices, Some(vec![(0, 0), (30, 40)]));
    /// # Ok::<(), gridspread::SolveError>(())
    /// ```
    pub fn any_angle(mut self, any_angle: bool) -> Self {
        self.stepping.any_angle = any_angle;
        self
    }

    /// Makes a solve at any angle give the bits of a raster `whole_cols` wide, which this grid is cut
    /// from at `origin`. `points` says which sources are points of that raster. It promises no API.
    #[doc(hidden)]
    pub fn part_of(mut self, origin: Cell, whole_cols: usize, points: Arc<[bool]>) -> Self {
        self.stepping.part = Some(Part { origin, whole_cols, points });
        self
    }

    /// How many bits the times have: 64 by default.
    pub fn precision(mut self, precision: Precision) -> Self {
        self.precision = precision;
        self
    }

    /// The size of every cell. Speeds and walking take it as metres.
    pub fn cell_size(mut self, width: f64, height: f64) -> Self {
        self.surface.lengths = Lengths::uniform(width, height);
        self
    }

    /// Cells whose (width, height) changes from row to row, as on a lon/lat raster.
    ///
    /// `size` gets the row of a step's midpoint: 3 for a step along row 3, 3.5 for one from row 3
    /// to row 4.
    pub fn cell_size_by_row(mut self, size: impl Fn(f64) -> (f64, f64)) -> Self {
        self.surface.lengths = Lengths::by_row(self.surface.shape().0, size);
        self
    }

    /// Whether the last column touches the first, as on a raster of the whole globe.
    pub fn wrap(mut self, wrap: bool) -> Self {
        (self.surface.wraps, self.surface.repeats_first_column) = (wrap, false);
        self
    }

    /// Wraps a raster whose last column is its first one again, as from -180 to 180 inclusive.
    #[doc(hidden)]
    pub fn repeat_first_column(mut self) -> Self {
        (self.surface.wraps, self.surface.repeats_first_column) = (true, true);
        self
    }

    /// Reads the values as speeds, so that the result is minutes. Speed 0 is a barrier.
    pub fn speed(mut self, unit: SpeedUnit) -> Self {
        self.surface.speed = Some(unit);
        self
    }

    /// Reads the values as classes, each with the cost or speed given here; `None` is a barrier.
    pub fn reclass(mut self, table: impl IntoIterator<Item = (i64, Option<f64>)>) -> Self {
        self.surface.classes = Some(Arc::new(Classes::new(table)));
        self
    }

    /// Whether a negative cost is a barrier. By default it is an error.
    pub fn negative_is_barrier(mut self, barrier: bool) -> Self {
        self.surface.negative_is_barrier = barrier;
        self
    }

    /// Whether a cost of 0 is a barrier. By default it is free to cross.
    pub fn zero_is_barrier(mut self, barrier: bool) -> Self {
        self.surface.zero_is_barrier = barrier;
        self
    }

    /// Closes the cells that are `true`.
    pub fn barriers(mut self, closed: impl Into<Arc<Grid<bool>>>) -> Self {
        self.surface.input.barriers = Some(closed.into());
        self
    }

    /// Whether a diagonal step may pass between two barriers that touch at a corner. By default
    /// it may.
    pub fn squeeze(mut self, allowed: bool) -> Self {
        self.stepping.squeeze = allowed;
        self
    }

    /// Whether a diagonal step may pass the corner of a barrier. By default it may.
    pub fn corner_cut(mut self, allowed: bool) -> Self {
        self.stepping.corner_cut = allowed;
        self
    }

    /// Whether to count the cost of going to the sources, not from them. Only slopes differ.
    pub fn toward(mut self, toward: bool) -> Self {
        self.stepping.toward = toward;
        self
    }

    /// Leaves unreached exactly the cells that cost more than `limit`.
    pub fn until(mut self, limit: f64) -> Self {
        self.plan.until = limit;
        self
    }

    /// The most threads to use; 0, the default, is one a core. The result never depends on it.
    pub fn threads(mut self, threads: usize) -> Self {
        self.plan.threads = threads;
        self
    }

    /// The same model on borrowed values, for another solve without a copy.
    pub fn view(&self) -> Cost<'_> {
        Cost {
            surface: self.surface.view(),
            stepping: self.stepping.clone(),
            plan: self.plan.clone(),
            precision: self.precision,
        }
    }

    /// The input, as given.
    pub fn values(&self) -> &Values<'a> {
        &self.surface.input.values
    }

    /// The elevations, if the model has any.
    pub fn elevation(&self) -> Option<&Values<'a>> {
        self.surface.elevation()
    }

    /// Whether the cell cannot be entered.
    ///
    /// # Panics
    /// If the cell is off the grid, or off a layer of the wrong shape.
    pub fn is_barrier(&self, cell: Cell) -> bool {
        self.surface.is_barrier(cell)
    }

    /// Writes NaN over the barriers of a whole row. It promises no API.
    #[doc(hidden)]
    pub fn mask_barriers(&self, row: usize, cells: &mut [f64]) {
        self.surface.read_row(row, &mut |first, costs| {
            for (cell, &cost) in cells[first..].iter_mut().zip(costs) {
                *cell = if cost < f64::INFINITY { *cell } else { f64::NAN };
            }
        });
    }

    fn check_steps(&self) -> Result<(), SolveError> {
        self.surface.check()?;
        self.stepping.check(self.surface.has_heights())
    }

    /// Finds the least cost of reaching each cell.
    pub fn solve(self) -> Result<CostTimeline<'a>, SolveError> {
        self.solve_with(Monitor::default())
    }

    /// Like [`solve`](Self::solve), with progress reports and a way to cancel.
    pub fn solve_with(self, monitor: Monitor<'_>) -> Result<CostTimeline<'a>, SolveError> {
        self.check_steps()?;
        self.plan.check(&self.surface)?;
        Ok(CostTimeline::new(Field::new(self.surface.shape(), self.times(monitor)?), self))
    }

    /// Checks the surface once, for many queries that each cost only the cells that they reach.
    /// The model's own sources and start values play no part.
    pub fn router(mut self) -> Result<Router<'a>, SolveError> {
        self.plan.start_values = None;
        self.check_steps()?;
        self.plan.check_until()?;
        Ok(Router::new(self))
    }
}
