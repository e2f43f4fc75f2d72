//! The time that fire takes along a straight line, summed through every cell that it crosses.
//!
//! Positions are integers, so that whether a line passes exactly through a corner, or runs exactly
//! along an edge, is never a matter of rounding.

use super::conditions::{Conditions, Metric};
use super::patches::{Patch, Patches};
use super::sparse::Sparse;

/// The parts into which a cell's side is divided: a multiple of twice every refinement.
pub(super) const UNITS: i32 = 1680;

/// A line is given up after this many cells or patches, which bounds the work at a node.
const MAX_STRETCHES: usize = 24;

/// The number of consecutive periods whose metrics can be held at once.
const CACHED_PERIODS: usize = 8;

/// (row, column) in [`UNITS`] from the grid's top left corner.
pub(super) type Point = (i32, i32);

/// The metrics computed so far, each with its period plus 1.
#[derive(Debug)]
pub(super) struct MetricCache {
    metrics: Sparse<(Metric, u32)>,
    capacity: usize,
}

impl MetricCache {
    pub fn new((rows, cols): (usize, usize)) -> Self {
        // Only the cells near the front are needed, so a great fire starts afresh now and then.
        let capacity = (rows * cols / 6).max(1 << 20);
        Self { metrics: Sparse::new((rows * CACHED_PERIODS, cols)), capacity }
    }
}

/// Times moves across a landscape.
pub(super) struct Travel<'a> {
    pub conditions: &'a Conditions,
    patches: &'a Patches,
    cache: &'a mut MetricCache,
    shape: (usize, usize),
}

impl<'a> Travel<'a> {
    pub fn new(conditions: &'a Conditions, cache: &'a mut MetricCache) -> Self {
        cache.metrics.clear();
        let landscape = &conditions.landscape;
        Self { conditions, patches: landscape.patches(), cache, shape: landscape.shape() }
    }

    /// The patch around a cell, which is the cell alone on mixed ground and off the grid.
    #[inline(always)]
    fn patch(&self, cell: (i32, i32)) -> Patch {
        let (row, col) = (cell.0 as usize, cell.1 as usize);
        let patch = (row < self.shape.0 && col < self.shape.1).then(|| self.patches.at((row, col)));
        patch.flatten().copied().unwrap_or(Patch { first: cell, last: cell })
    }

    /// The metric of any cell, on the grid or off it.
    #[inline(always)]
    pub fn metric(&mut self, cell: (i32, i32), period: usize) -> Metric {
        self.cached(self.patch(cell).first, period)
    }

    #[inline(always)]
    fn cached(&mut self, cell: (i32, i32), period: usize) -> Metric {
        let (row, col) = (cell.0 as usize, cell.1 as usize);
        if row >= self.shape.0 || col >= self.shape.1 {
            return Metric::BLOCKED;
        }
        let slot = (period % CACHED_PERIODS * self.shape.0 + row, col);
        match self.cache.metrics.get(slot) {
            &(metric, tag) if tag as usize == period + 1 => metric,
            _ => self.compute((row, col), period, slot),
        }
    }

    #[inline(never)]
    fn compute(&mut self, cell: (usize, usize), period: usize, slot: (usize, usize)) -> Metric {
        if self.cache.metrics.stored() > self.cache.capacity {
            self.cache.metrics.clear();
        }
        let metric = self.conditions.metric(cell, period);
        *self.cache.metrics.get_mut(slot) = (metric, period as u32 + 1);
        metric
    }

    /// Whether two unburnable cells touch at the top left corner of `cell`.
    fn is_pinched(&self, (row, col): (i32, i32)) -> bool {
        let blocked =
            |row: i32, col: i32| self.conditions.bed((row as usize, col as usize)).is_none();
        blocked(row - 1, col - 1) && blocked(row, col)
            || blocked(row - 1, col) && blocked(row, col - 1)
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
            share =
                (end - before.end) / self.cached(patch.first, period).minutes(heading(from, to));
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
        let delta = (to.0 - from.0, to.1 - from.1);
        let heading = heading(from, to);
        // Progress along the line is counted from 0 to `whole`, and every crossing is an integer.
        let spans = (i64::from(delta.0.abs().max(1)), i64::from(delta.1.abs().max(1)));
        let whole = spans.0 * spans.1;
        let per_unit = 1.0 / whole as f32;
        let mut rows = Axis::new(from.0, delta.0, spans.1);
        let mut cols = Axis::new(from.1, delta.1, spans.0);
        let on_edge = rows.on_edge || cols.on_edge;
        let (mut time, mut done, mut period) = (start, 0, self.conditions.period_at(start));
        for _ in 0..MAX_STRETCHES {
            let near = self.patch((rows.cell, cols.cell));
            let mut exit = whole.min(rows.exit(near.first.0, near.last.0));
            exit = exit.min(cols.exit(near.first.1, near.last.1));
            let mut beside = None;
            if on_edge {
                let far = self.patch((rows.other_side(), cols.other_side()));
                exit = exit.min(rows.exit(far.first.0, far.last.0));
                exit = exit.min(cols.exit(far.first.1, far.last.1));
                beside = Some(far.first);
            }
            let mut share = (exit - done) as f32 * per_unit;
            loop {
                let mut minutes = self.cached(near.first, period).minutes(heading);
                if let Some(beside) = beside {
                    minutes = minutes.min(self.cached(beside, period).minutes(heading));
                }
                let (reached, end) = (time + share * minutes, self.conditions.periods[period].end);
                if reached <= end.min(limit) {
                    time = reached;
                    break;
                } else if reached.is_nan() || end >= limit {
                    return None;
                }
                share = (share - (end - time) / minutes).max(0.0);
                (time, period) = (end, period + 1);
            }
            if exit == whole {
                return Some(time);
            }
            done = exit;
            let at_corner = rows.advance(exit) & cols.advance(exit);
            if at_corner && self.is_pinched((rows.line_behind(), cols.line_behind())) {
                return None;
            }
        }
        None
    }
}

/// The move in (rows, columns).
#[inline(always)]
fn heading(from: Point, to: Point) -> (f32, f32) {
    const CELLS_PER_UNIT: f32 = 1.0 / UNITS as f32;
    ((to.0 - from.0) as f32 * CELLS_PER_UNIT, (to.1 - from.1) as f32 * CELLS_PER_UNIT)
}

/// A line's progress across the rows, or across the columns.
struct Axis {
    cell: i32,
    step: i32,
    /// The progress at which the line leaves `cell`.
    next: i64,
    /// The progress that one whole cell takes.
    stride: i64,
    /// Whether the line runs along the boundary between `cell` and the one before.
    on_edge: bool,
}

impl Axis {
    #[inline(always)]
    fn new(from: i32, delta: i32, progress_per_unit: i64) -> Self {
        let cell = (from - i32::from(delta < 0)) / UNITS;
        let within = from - cell * UNITS;
        let distance = if delta < 0 { within } else { UNITS - within };
        Self {
            cell,
            step: delta.signum(),
            next: if delta == 0 { i64::MAX / 2 } else { i64::from(distance) * progress_per_unit },
            stride: i64::from(UNITS) * progress_per_unit,
            on_edge: delta == 0 && within == 0,
        }
    }

    #[inline(always)]
    fn other_side(&self) -> i32 {
        self.cell - i32::from(self.on_edge)
    }

    /// The progress at which the line leaves the cells from `first` to `last`.
    #[inline(always)]
    fn exit(&self, first: i32, last: i32) -> i64 {
        let cells = if self.step < 0 { self.cell - first } else { last - self.cell };
        self.next + i64::from(cells) * self.stride
    }

    /// Moves on to `progress`, and says whether that lies on a boundary between cells.
    #[inline(always)]
    fn advance(&mut self, progress: i64) -> bool {
        let past = progress - self.next;
        let cells = if past <= 0 { i64::from(past == 0) } else { past / self.stride + 1 };
        self.cell += self.step * cells as i32;
        self.next += self.stride * cells;
        self.on_edge | (self.next - self.stride == progress)
    }

    /// The boundary that was last crossed, numbered as the cell below it or to its right.
    fn line_behind(&self) -> i32 {
        self.cell + i32::from(self.step < 0)
    }
}
