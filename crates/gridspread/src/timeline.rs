//! What every model's solve gives: for each cell, what happens when, and why.

use std::fmt::{Debug, Display};

use crate::Grid;

/// A cell of the plane as (row, column). It is signed because a culture grows past its first grid.
pub type Position = (i64, i64);

/// An index into [`Timeline::phase_names`]. A cell is in phase 0 until the spread reaches it.
pub type Phase = u8;

/// A model's clock: `f64` for continuous time, `u64` for ticks and hours.
pub trait Time: Copy + PartialOrd + Debug + Display + Send + Sync + 'static {
    /// Whether time moves in whole steps.
    const WHOLE: bool;

    /// The nearest `f64`.
    fn to_f64(self) -> f64;

    /// The latest time that is not after `time`, or the earliest if there is none.
    fn from_f64(time: f64) -> Self;
}

impl Time for f64 {
    const WHOLE: bool = false;

    fn to_f64(self) -> f64 {
        self
    }

    fn from_f64(time: f64) -> Self {
        time
    }
}

impl Time for u64 {
    const WHOLE: bool = true;

    fn to_f64(self) -> f64 {
        self as f64
    }

    fn from_f64(time: f64) -> Self {
        time as u64
    }
}

/// A rectangle of the plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// The first row.
    pub top: i64,
    /// The first column.
    pub left: i64,
    /// The number of rows.
    pub rows: u64,
    /// The number of columns.
    pub cols: u64,
}

impl Window {
    /// The whole of a grid with this many (rows, columns).
    pub fn of_shape((rows, cols): (usize, usize)) -> Self {
        Self { top: 0, left: 0, rows: rows as u64, cols: cols as u64 }
    }

    /// Where `position` lies within the window, as (row, column) from its top left.
    pub fn locate(&self, (row, col): Position) -> Option<(usize, usize)> {
        let offset = |at: i64, first: i64, length: u64| {
            let offset = at.abs_diff(first);
            (at >= first && offset < length).then_some(offset as usize)
        };
        Some((offset(row, self.top, self.rows)?, offset(col, self.left, self.cols)?))
    }
}

/// A stretch of time, `[start, end)`, that one cell spends in one phase.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spell<T> {
    /// The phase; never 0.
    pub phase: Phase,
    /// When the cell enters the phase.
    pub start: T,
    /// When it leaves, or `None` if it never does.
    pub end: Option<T>,
}

impl<T: Time> Spell<T> {
    /// A spell from `start` until just before `end`.
    pub fn new(phase: Phase, start: T, end: Option<T>) -> Self {
        Self { phase, start, end }
    }

    /// Whether `time` falls within the spell.
    pub fn covers(&self, time: T) -> bool {
        self.start <= time && self.end.is_none_or(|end| time < end)
    }
}

/// A solved spread. The state at any time is a query on it; nothing is simulated again.
pub trait Timeline {
    /// The model's clock.
    type Time: Time;

    /// The phases of a cell, such as `["unburnt", "burning", "burned"]`.
    fn phase_names(&self) -> &'static [&'static str];

    /// The time of the last change that was solved for.
    fn end(&self) -> Self::Time;

    /// A window that holds every cell that is not in phase 0 at `time`: for a model on a fixed
    /// grid, that grid.
    fn extent(&self, time: Self::Time) -> Window;

    /// One cell's spells, in order of time. Outside them it is in phase 0.
    fn spells(&self, position: Position) -> impl Iterator<Item = Spell<Self::Time>>;

    /// What first reached the cell: the number of a source or bomb, from 1, or a vitality.
    fn cause(&self, position: Position) -> Option<u64>;

    /// How many cells of the extent are in each phase at `time`.
    fn counts(&self, time: Self::Time) -> Vec<u128>;

    /// One cell's phase at `time`.
    fn phase(&self, position: Position, time: Self::Time) -> Phase {
        self.spells(position).find(|spell| spell.covers(time)).map_or(0, |spell| spell.phase)
    }

    /// The phase of each cell of `window` at `time`.
    ///
    /// # Panics
    /// If the window is empty.
    fn phases(&self, window: Window, time: Self::Time) -> Grid<Phase> {
        Grid::from_fn(window.rows as usize, window.cols as usize, |(row, col)| {
            self.phase((window.top + row as i64, window.left + col as i64), time)
        })
    }
}
