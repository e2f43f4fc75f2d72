//! The ground as a search meets it: the metric of each cell or patch, kept once it is computed, and
//! the corners that fire cannot pass. [`arrival`] times a line across it.

mod arrival;

use super::burn::{Burn, Reached, Seed};
use super::conditions::Conditions;
use super::flames::Flames;
use super::line::{Point, UNITS, heading};
use super::pace::{BLOCK, Pace};
use super::patches::{Patch, Patches};
use super::period_blocks::PeriodBlocks;
use super::sparse::Sparse;
use crate::Cell;

/// The number of consecutive periods whose metrics can be held at once.
const CACHED_PERIODS: usize = 8;

/// A line that meets more periods than this in one cell or patch takes the rest by blocks.
const FEW_PERIODS: usize = 3;

/// Fire crosses a lone cell in a few periods of this many minutes, so most of a block would go to
/// waste. There a line waits until it has met [`BLOCK`] times as many.
const LONG_PERIOD: f32 = 20.0;

/// A metric that has been computed. The tag is 0 until then, and afterwards [`tag`].
type Cached<P> = (P, u32);

/// A patch keeps its metric in its first cell, under a tag that no single cell has.
#[inline(always)]
fn tag(period: usize, is_patch: bool) -> u32 {
    (period as u32 + 1) << 1 | u32::from(is_patch)
}

/// The metrics computed so far.
pub(super) struct MetricCache<P: Pace> {
    metrics: Sparse<Cached<P>>,
    capacity: usize,
    blocks: PeriodBlocks<P>,
    few_periods: usize,
}

impl<P: Pace> MetricCache<P> {
    pub fn new((rows, cols): (usize, usize)) -> Self {
        // Only the cells near the front are needed, so a great fire starts afresh now and then.
        let capacity = (4 * rows * cols).max(24 << 20) / size_of::<Cached<P>>();
        let metrics = Sparse::new((rows * CACHED_PERIODS, cols));
        Self { metrics, capacity, blocks: PeriodBlocks::new(), few_periods: FEW_PERIODS }
    }
}

/// Times moves across a landscape.
pub(super) struct Travel<'a, P: Pace> {
    pub conditions: &'a Conditions,
    patches: &'a Patches,
    cache: &'a mut MetricCache<P>,
    shape: (usize, usize),
    /// The minute from which the weather no longer changes.
    steady_from: f32,
    /// As [`FEW_PERIODS`], for a cell that is in no patch.
    few_in_a_cell: usize,
}

impl<'a, P: Pace> Travel<'a, P> {
    pub fn new(conditions: &'a Conditions, cache: &'a mut MetricCache<P>) -> Self {
        cache.metrics.clear();
        cache.blocks.clear();
        let (land, periods) = (&conditions.land, &conditions.periods);
        let steady_from = periods[..periods.len() - 1].last().map_or(0.0, |period| period.end);
        let (patches, shape) = (conditions.patches(), land.plots.shape());
        let are_long = steady_from >= LONG_PERIOD * (periods.len() - 1) as f32;
        let few_in_a_cell = cache.few_periods.saturating_mul(if are_long { BLOCK } else { 1 });
        Self { conditions, patches, cache, shape, steady_from, few_in_a_cell }
    }

    #[inline(always)]
    fn on_grid(&self, cell: (i32, i32)) -> Option<Cell> {
        let (row, col) = (cell.0 as usize, cell.1 as usize);
        (row < self.shape.0 && col < self.shape.1).then_some((row, col))
    }

    #[inline(always)]
    fn slot(&self, (row, col): Cell, period: usize) -> Cell {
        (period % CACHED_PERIODS * self.shape.0 + row, col)
    }

    /// The patch around a cell, which is the cell alone on mixed ground and off the grid.
    #[inline(always)]
    fn patch(&self, cell: (i32, i32)) -> Patch {
        let patch = self.on_grid(cell).and_then(|cell| self.patches.at(cell));
        patch.copied().unwrap_or(Patch { first: cell, last: cell })
    }

    /// The metric of a cell on mixed ground, if it is at hand.
    #[inline(always)]
    fn known(&self, cell: (i32, i32), period: usize) -> Option<&P> {
        let (metric, found) = self.cache.metrics.get(self.slot(self.on_grid(cell)?, period));
        (*found == tag(period, false)).then_some(metric)
    }

    /// The metric of any cell, on the grid or off it.
    #[inline(always)]
    pub fn metric(&mut self, cell: (i32, i32), period: usize) -> P {
        self.known(cell, period)
            .copied()
            .unwrap_or_else(|| self.metric_in(self.patch(cell), period))
    }

    #[inline(always)]
    fn metric_in(&mut self, patch: Patch, period: usize) -> P {
        let Some(cell) = self.on_grid(patch.first) else { return P::BLOCKED };
        let tag = tag(period, patch.first != patch.last);
        match self.cache.metrics.get(self.slot(cell, period)) {
            &(metric, found) if found == tag => metric,
            _ => self.compute(cell, period, tag),
        }
    }

    #[inline(never)]
    fn compute(&mut self, cell: Cell, period: usize, tag: u32) -> P {
        if self.cache.metrics.stored() > self.cache.capacity {
            self.cache.metrics.clear();
        }
        let (metric, slot) = (P::of(self.conditions, cell, period), self.slot(cell, period));
        *self.cache.metrics.get_mut(slot) = (metric, tag);
        metric
    }

    /// The metrics around a point, in reading order.
    #[inline(always)]
    pub fn quadrants(&mut self, point: Point, period: usize) -> [P; 4] {
        let [first, second, third, fourth] = cells_around(point);
        [
            self.metric(first, period),
            self.metric(second, period),
            self.metric(third, period),
            self.metric(fourth, period),
        ]
    }

    /// The flames of the front that has `reached` a cell's centre.
    pub fn flames(&mut self, burn: &Burn, cell: Cell, reached: Reached) -> Flames {
        let period = self.conditions.period_at(reached.time);
        let metric = self.metric((cell.0 as i32, cell.1 as i32), period);
        let slowness = burn.heading(cell, reached).map(|heading| metric.slowness(heading));
        self.conditions.flames(cell, period, slowness)
    }

    /// The metric, if one holds for good on every line from `origin` to the nodes around `point`.
    #[inline(always)]
    pub fn open_ground(&mut self, origin: Seed, point: Point) -> Option<P> {
        let patch = *self.patches.at(self.on_grid((point.0 / UNITS, point.1 / UNITS))?)?;
        let holds = |from: i32, to: i32, first: i32, last: i32| {
            let (low, high) = (first * UNITS, (last + 1) * UNITS);
            low <= from && from <= high && low < to
        };
        let is_open = origin.start >= self.steady_from
            && holds(origin.point.0, point.0, patch.first.0, patch.last.0)
            && holds(origin.point.1, point.1, patch.first.1, patch.last.1);
        is_open.then(|| self.metric_in(patch, self.conditions.periods.len() - 1))
    }

    /// Whether two cells that do not burn in this period touch at `point`.
    pub fn is_pinched(&self, point: Point, period: usize) -> bool {
        self.pinches(cells_around(point), period)
    }

    #[inline(always)]
    fn pinches(&self, cells: [(i32, i32); 4], period: usize) -> bool {
        pinches(
            #[inline(always)]
            |quadrant| self.is_closed(cells[quadrant], period),
        )
    }

    #[inline(always)]
    fn is_closed(&self, cell: (i32, i32), period: usize) -> bool {
        // Its metric is usually at hand, and nearer in memory than its fuel.
        !self.known(cell, period).is_some_and(|metric| metric.surface().moves())
            && self.on_grid(cell).and_then(|cell| self.conditions.bed(cell, period)).is_none()
    }

    /// When a point that is pinched in `period` opens, if it does so as fuel dries.
    pub fn opening(&self, point: Point, period: usize) -> Option<f32> {
        let cells = cells_around(point);
        let has_fuel = |cell| self.on_grid(cell).is_some_and(|cell| self.conditions.has_fuel(cell));
        if pinches(|quadrant| !has_fuel(cells[quadrant])) {
            return None;
        }
        self.conditions.wait(period, |later| !self.pinches(cells, later))
    }

    /// Roughly where a line that left `from` at `start`, and reached `to` at `end`, last entered a
    /// new period or patch. `None` if it never did, or if it ends on mixed ground in one period.
    #[inline]
    pub fn entry(&mut self, from: Point, start: f32, to: Point, end: f32) -> Option<Point> {
        let cell =
            ((to.0 - i32::from(to.0 > from.0)) / UNITS, (to.1 - i32::from(to.1 > from.1)) / UNITS);
        let (patch, period) = (self.patch(cell), self.conditions.period_at(end));
        let mut share = 1.0_f32;
        if let Some(before) = self.conditions.periods[..period].last()
            && start < before.end
        {
            share = (end - before.end) / self.metric_in(patch, period).minutes(heading(from, to));
        }
        if patch.first != patch.last {
            let inside = |from: i32, to: i32, first: i32, last: i32| {
                let entry = from.clamp(first * UNITS, (last + 1) * UNITS);
                if entry == from { 1.0 } else { (to - entry) as f32 / (to - from) as f32 }
            };
            share = share.min(inside(from.0, to.0, patch.first.0, patch.last.0));
            share = share.min(inside(from.1, to.1, patch.first.1, patch.last.1));
        }
        let back = |from: i32, to: i32| to - ((to - from) as f32 * share) as i32;
        (share < 1.0).then(|| (back(from.0, to.0), back(from.1, to.1)))
    }
}

/// The cells around a point, in reading order. They differ only across an edge.
#[inline(always)]
fn cells_around((row, col): Point) -> [(i32, i32); 4] {
    let (above, below) = ((row - 1).div_euclid(UNITS), row / UNITS);
    let (left, right) = ((col - 1).div_euclid(UNITS), col / UNITS);
    [(above, left), (above, right), (below, left), (below, right)]
}

/// Whether two of the cells around a point are `closed` and lie opposite each other.
#[inline(always)]
pub(super) fn pinches(closed: impl Fn(usize) -> bool) -> bool {
    closed(0) && closed(3) || closed(1) && closed(2)
}
