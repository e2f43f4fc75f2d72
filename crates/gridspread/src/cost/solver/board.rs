//! A kept solver's map: its costs within a border of barriers, and the steps out of each cell.

use std::f64::consts::SQRT_2;

use crate::{Cell, SolveError, Values, memory};

const CLOSED: f64 = f64::INFINITY;

/// Which diagonal steps may be taken, by the two cells that they pass between.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Diagonals {
    pub exist: bool,
    pub squeeze: bool,
    pub corner_cut: bool,
}

impl Diagonals {
    fn allow(self, [one, other]: [bool; 2]) -> bool {
        self.exist && (one && other || self.corner_cut && (one || other || self.squeeze))
    }
}

/// A cell is known by its *place*: its index in the rows, borders included.
#[derive(Clone, Debug)]
pub struct Board {
    pub shape: (usize, usize),
    /// The places from one row to the next.
    pub stride: usize,
    /// By place. A barrier is infinity.
    pub costs: Vec<f64>,
    /// By place, a bit for each diagonal step that may leave it, in reading order.
    pub corners: Vec<u8>,
    pub diagonals: Diagonals,
    /// The least cost, unless a cell that had it has changed since.
    least: Option<f64>,
}

impl Board {
    /// Copies the costs. Every diagonal step is allowed.
    pub fn new(values: &Values) -> Result<Self, SolveError> {
        let (shape, stride) = (values.shape(), values.cols() + 2);
        // A vector of four that starts beside the last cell runs one place past the border.
        let places = (shape.0 + 2) * stride + 1;
        let (costs, corners) = (memory::filled(places, CLOSED), memory::filled(places, 0));
        let diagonals = Diagonals { exist: true, squeeze: true, corner_cut: true };
        let mut board = Self { shape, stride, costs, corners, diagonals, least: None };
        for (cell, value) in values.finite_cells() {
            let place = board.place(cell);
            board.costs[place] = checked(cell, value)?;
        }
        board.follow(diagonals);
        Ok(board)
    }

    /// # Panics
    /// If the cell is off the grid.
    #[inline]
    pub fn place(&self, (row, col): Cell) -> usize {
        assert!(row < self.shape.0 && col < self.shape.1, "cell off the grid");
        (row + 1) * self.stride + col + 1
    }

    #[inline]
    pub fn cell(&self, place: usize) -> Cell {
        (place / self.stride - 1, place % self.stride - 1)
    }

    #[inline]
    pub fn is_open(&self, place: usize) -> bool {
        self.costs[place] < CLOSED
    }

    pub fn set(&mut self, cell: Cell, value: f64) -> Result<(), SolveError> {
        let (place, cost) = (self.place(cell), checked(cell, value)?);
        let old = std::mem::replace(&mut self.costs[place], cost);
        self.least = self.least.filter(|&least| least < old).map(|least| least.min(cost));
        for place in [place, place - self.stride, place - 1, place + 1, place + self.stride] {
            self.mark_corners(place);
        }
        Ok(())
    }

    pub fn follow(&mut self, diagonals: Diagonals) {
        self.diagonals = diagonals;
        (0..self.costs.len()).for_each(|place| self.mark_corners(place));
    }

    fn mark_corners(&mut self, place: usize) {
        if self.is_open(place) {
            let sides = [place - self.stride, place + self.stride, place - 1, place + 1];
            let [up, down, left, right] = sides.map(|side| self.is_open(side));
            let flanks = [[down, right], [down, left], [up, right], [up, left]];
            let add = |bits, flanks| bits << 1 | u8::from(self.diagonals.allow(flanks));
            self.corners[place] = flanks.into_iter().fold(0, add);
        }
    }

    pub fn least_cost(&mut self) -> f64 {
        *self.least.get_or_insert_with(|| self.costs.iter().copied().fold(CLOSED, f64::min))
    }

    /// The length of the shortest way between two cells, were there no barriers.
    #[inline(always)]
    pub fn distance(&self, from: Cell, to: Cell) -> f64 {
        let (rows, cols) = (from.0.abs_diff(to.0), from.1.abs_diff(to.1));
        let diagonal = if self.diagonals.exist { SQRT_2 } else { 2.0 };
        rows.abs_diff(cols) as f64 + rows.min(cols) as f64 * diagonal
    }
}

fn checked(cell: Cell, value: f64) -> Result<f64, SolveError> {
    match value {
        _ if !value.is_finite() => Ok(CLOSED),
        ..0.0 => Err(SolveError::Negative { cell, value }),
        _ => Ok(value),
    }
}
