//! The time that fire takes along a straight line, summed through every cell that it crosses.

use std::ops::ControlFlow::{self, Break, Continue};

use super::burn::{Burn, Reached, Seed};
use super::conditions::Conditions;
use super::flames::Flames;
use super::line::{Line, Point, UNITS, heading};
use super::pace::{BLOCK, Pace};
use super::patches::{Patch, Patches};
use super::period_blocks::PeriodBlocks;
use super::sparse::Sparse;
use crate::Cell;

/// A line is given up after this many cells or patches, which bounds the work at a node.
const MAX_STRETCHES: usize = 24;

/// Where moisture changes, a line of more cells than this may not span more than [`MAX_PERIODS`].
/// Otherwise, on even ground, each node would run through the whole season so far.
const SHORT_LINE: i32 = 12;
const MAX_PERIODS: usize = 48;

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

    /// As [`Self::arrival`], for a move that stays within `cell`. Never is NaN or infinity.
    #[inline(always)]
    pub fn step(&mut self, cell: (usize, usize), from: Point, start: f32, to: Point) -> f32 {
        let period = self.conditions.period_at(start);
        let metric = self.metric((cell.0 as i32, cell.1 as i32), period);
        let time = start + metric.minutes(heading(from, to));
        if time > self.conditions.periods[period].end {
            return self.arrival(from, start, to, f32::INFINITY).unwrap_or(f32::INFINITY);
        }
        time
    }

    /// When fire that leaves `from` at `start` reaches `to` in a straight line, if that is by
    /// `limit`. Along an edge between cells it takes the faster side.
    pub fn arrival(&mut self, from: Point, start: f32, to: Point, limit: f32) -> Option<f32> {
        let mut line = Line::new(from, to);
        let mut clock = Clock { time: start, period: self.conditions.period_at(start), limit };
        if self.conditions.moisture_changes && self.is_too_long(from, to, &clock) {
            return None;
        }
        for _ in 0..MAX_STRETCHES {
            let at_corner = match self.cross_known_cell(&line, &mut clock) {
                Some(exit) if exit == line.whole => return Some(clock.time),
                Some(exit) => line.step(exit),
                None => match self.cross_patch(&line, &mut clock)? {
                    exit if exit == line.whole => return Some(clock.time),
                    exit => line.jump(exit),
                },
            };
            if at_corner && self.is_pinched_behind(&line, clock.period) {
                return None;
            }
        }
        None
    }

    #[inline]
    fn is_too_long(&self, from: Point, to: Point, clock: &Clock) -> bool {
        let last = self.conditions.periods.get(clock.period + MAX_PERIODS);
        (to.0 - from.0).abs().max((to.1 - from.1).abs()) > SHORT_LINE * UNITS
            && last.is_some_and(|period| period.end < clock.limit)
    }

    /// Whether the corner that a line has just passed is pinched.
    #[inline(always)]
    fn is_pinched_behind(&self, line: &Line, period: usize) -> bool {
        let (row, col) = (line.rows.line_behind(), line.cols.line_behind());
        self.pinches([(row - 1, col - 1), (row - 1, col), (row, col - 1), (row, col)], period)
    }

    /// The common case of [`Self::cross_patch`]: one cell, in one period, whose metric is at hand.
    #[inline(always)]
    fn cross_known_cell(&self, line: &Line, clock: &mut Clock) -> Option<i64> {
        let metric = self.known(line.cell(), clock.period).filter(|_| !line.on_edge())?;
        let exit = line.whole.min(line.rows.next).min(line.cols.next);
        let reached = clock.time + line.share_to(exit) * metric.minutes(line.heading);
        let in_time =
            reached <= clock.limit && reached <= self.conditions.periods[clock.period].end;
        in_time.then(|| {
            clock.time = reached;
            exit
        })
    }

    /// Runs the clock across the cell or patch that the line is in, through any change of weather.
    /// Gives the line's progress at its exit, or `None` if it is blocked or too late.
    #[inline(always)]
    fn cross_patch(&mut self, line: &Line, clock: &mut Clock) -> Option<i64> {
        let near = self.patch(line.cell());
        let far =
            line.on_edge().then(|| self.patch((line.rows.other_side(), line.cols.other_side())));
        let exit = line.exit(near).min(far.map_or(line.whole, |far| line.exit(far)));
        let mut share = line.share_to(exit);
        let is_lone = near.first == near.last;
        for _ in 0..if is_lone { self.few_in_a_cell } else { self.cache.few_periods } {
            let mut minutes = self.metric_in(near, clock.period).minutes(line.heading);
            if let Some(far) = far {
                minutes = minutes.min(self.metric_in(far, clock.period).minutes(line.heading));
            }
            let end = self.conditions.periods[clock.period].end;
            if let Break(in_time) = clock.run(&mut share, minutes, end) {
                return in_time.then_some(exit);
            }
        }
        *clock = self.cross_periods((near, far), line.heading, share, *clock)?;
        Some(exit)
    }

    /// The rest of [`Self::cross_patch`] where periods are short, to the same bits.
    #[inline(never)]
    fn cross_periods(
        &mut self,
        (near, far): (Patch, Option<Patch>),
        heading: (f32, f32),
        mut share: f32,
        mut clock: Clock,
    ) -> Option<Clock> {
        loop {
            let (block, first) = (clock.period / BLOCK, clock.period % BLOCK);
            let mut minutes = self.minutes_in_block(near, block, heading);
            if let Some(far) = far {
                let beside = self.minutes_in_block(far, block, heading);
                minutes = std::array::from_fn(|at| minutes[at].min(beside[at]));
            }
            let periods = &self.conditions.periods[clock.period..];
            for (&minutes, period) in minutes[first..].iter().zip(periods) {
                if let Break(in_time) = clock.run(&mut share, minutes, period.end) {
                    return in_time.then_some(clock);
                }
            }
        }
    }

    #[inline(always)]
    fn minutes_in_block(&mut self, patch: Patch, block: usize, way: (f32, f32)) -> [f32; BLOCK] {
        let Some(cell) = self.on_grid(patch.first) else { return [f32::NAN; BLOCK] };
        self.cache.blocks.minutes(self.conditions, cell, block, way)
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

#[derive(Clone, Copy)]
struct Clock {
    time: f32,
    period: usize,
    /// The time after which the line is of no use.
    limit: f32,
}

impl Clock {
    /// Covers what it can of `share` of a line that takes `minutes`, in a period that lasts until
    /// `end`. Unless another period is needed, it breaks with whether it was in time.
    #[inline(always)]
    fn run(&mut self, share: &mut f32, minutes: f32, end: f32) -> ControlFlow<bool> {
        let reached = self.time + *share * minutes;
        if reached <= end.min(self.limit) {
            self.time = reached;
            return Break(true);
        } else if reached.is_nan() || self.limit.is_nan() || end >= self.limit {
            return Break(false);
        }
        *share = (*share - (end - self.time) / minutes).max(0.0);
        (self.time, self.period) = (end, self.period + 1);
        Continue(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Grid;
    use crate::wildfire::metric::Metric;
    use crate::wildfire::{Layers, Moisture, Weather, Wind};

    #[test]
    fn blocks_of_periods_give_the_bits_of_one_period_at_a_time() {
        let mut rng = fastrand::Rng::with_seed(5);
        let mixed =
            |(_, col)| if col < 16 { 102 } else { [102, 145, 165, 101, 99][rng.usize(..5)] };
        let landscape = Layers::new(Grid::from_fn(24, 24, mixed), 30.0, 30.0).build().unwrap();
        let mut weather = Weather::new(Moisture::percent([6.0, 7.0, 8.0, 60.0, 90.0]).unwrap());
        for period in 1..500 {
            let wind = Wind::metres_per_second(rng.f64() * 9.0, rng.f64() * 360.0).unwrap();
            weather = weather.wind_change(f64::from(period) * 0.7, wind).unwrap();
        }
        let conditions = Conditions::new(&landscape.0, &weather, f64::INFINITY);
        let mut caches = [FEW_PERIODS, usize::MAX]
            .map(|few_periods| MetricCache { few_periods, ..MetricCache::<Metric>::new((24, 24)) });
        let [mut quick, mut plain] = caches.each_mut().map(|it| Travel::new(&conditions, it));
        let mut arrivals = 0;
        for _ in 0..3000 {
            let [from, to] = [(); 2].map(|()| (rng.i32(0..=24) * UNITS, rng.i32(0..=24) * UNITS));
            let (start, limit) = (rng.f32() * 300.0, rng.f32() * 2000.0);
            let time = plain.arrival(from, start, to, limit);
            assert_eq!(quick.arrival(from, start, to, limit), time);
            arrivals += usize::from(time.is_some());
        }
        assert!(arrivals > 1000);
    }
}
