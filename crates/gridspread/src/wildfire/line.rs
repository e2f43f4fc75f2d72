//! The cells that a straight line crosses.
//!
//! Positions are integers, so that whether a line passes exactly through a corner, or runs exactly
//! along an edge, is never a matter of rounding.

use std::hint::select_unpredictable;

use super::patches::Patch;

/// The parts into which a cell's side is divided: a multiple of twice every refinement.
pub(super) const UNITS: i32 = 1680;

/// (row, column) in [`UNITS`] from the grid's top left corner.
pub(super) type Point = (i32, i32);

/// The move in (rows, columns).
#[inline(always)]
pub(super) fn heading(from: Point, to: Point) -> (f32, f32) {
    const CELLS_PER_UNIT: f32 = 1.0 / UNITS as f32;
    ((to.0 - from.0) as f32 * CELLS_PER_UNIT, (to.1 - from.1) as f32 * CELLS_PER_UNIT)
}

/// A walk along a line. Its progress counts from 0 to `whole`, and is an integer at every crossing.
pub(super) struct Line {
    pub heading: (f32, f32),
    pub rows: Axis,
    pub cols: Axis,
    pub whole: i64,
    progress: i64,
    share_per_unit: f32,
}

impl Line {
    #[inline(always)]
    pub fn new(from: Point, to: Point) -> Self {
        let delta = (to.0 - from.0, to.1 - from.1);
        let spans = (i64::from(delta.0.abs().max(1)), i64::from(delta.1.abs().max(1)));
        Self {
            heading: heading(from, to),
            rows: Axis::new(from.0, delta.0, spans.1),
            cols: Axis::new(from.1, delta.1, spans.0),
            whole: spans.0 * spans.1,
            progress: 0,
            share_per_unit: 1.0 / (spans.0 * spans.1) as f32,
        }
    }

    #[inline(always)]
    pub fn cell(&self) -> (i32, i32) {
        (self.rows.cell, self.cols.cell)
    }

    /// Whether the line runs along a boundary between cells.
    #[inline(always)]
    pub fn on_edge(&self) -> bool {
        self.rows.on_edge | self.cols.on_edge
    }

    /// The progress at which the line ends, or leaves a patch that it is in or beside.
    #[inline(always)]
    pub fn exit(&self, Patch { first, last }: Patch) -> i64 {
        self.whole.min(self.rows.exit(first.0, last.0)).min(self.cols.exit(first.1, last.1))
    }

    /// The share of the line from here to `progress`.
    #[inline(always)]
    pub fn share_to(&self, progress: i64) -> f32 {
        (progress - self.progress) as f32 * self.share_per_unit
    }

    /// Moves on to `progress`, and says whether that lies on a corner.
    #[inline(always)]
    pub fn jump(&mut self, progress: i64) -> bool {
        self.progress = progress;
        self.rows.advance(progress) & self.cols.advance(progress)
    }

    /// As [`Self::jump`], into the next cell of a line that is not on an edge.
    #[inline(always)]
    pub fn step(&mut self, progress: i64) -> bool {
        self.progress = progress;
        self.rows.step(progress) & self.cols.step(progress)
    }
}

/// A line's progress across the rows, or across the columns.
pub(super) struct Axis {
    cell: i32,
    step: i32,
    /// The progress at which the line leaves `cell`.
    pub next: i64,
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
    pub fn other_side(&self) -> i32 {
        self.cell - i32::from(self.on_edge)
    }

    /// The progress at which the line leaves the cells from `first` to `last`.
    #[inline(always)]
    fn exit(&self, first: i32, last: i32) -> i64 {
        let cells = if self.step < 0 { self.cell - first } else { last - self.cell };
        self.next + i64::from(cells) * self.stride
    }

    /// As [`Self::advance`], to no further than the end of this cell.
    #[inline(always)]
    fn step(&mut self, progress: i64) -> bool {
        let crosses = self.next == progress;
        self.cell += select_unpredictable(crosses, self.step, 0);
        self.next += select_unpredictable(crosses, self.stride, 0);
        crosses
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
    pub fn line_behind(&self) -> i32 {
        self.cell + i32::from(self.step < 0)
    }
}
