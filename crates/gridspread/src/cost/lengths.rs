//! How long each kind of step is, row by row.

use std::sync::Arc;

use crate::SolveError;
use crate::engine::Move;

/// Half the length of each of [`Move::KINDS`].
type Halves = [f64; Move::KINDS.len()];

#[derive(Clone, Debug)]
pub(super) struct Lengths {
    /// By the upper row of the step. The last entry stands for all later rows.
    halves: Arc<[Halves]>,
    bad_size: Option<(f64, f64)>,
}

impl Lengths {
    pub fn uniform(width: f64, height: f64) -> Self {
        Self::by_row(1, |_| (width, height))
    }

    pub fn by_row(rows: usize, size: impl Fn(f64) -> (f64, f64)) -> Self {
        let mut bad_size = None;
        let mut half = |upper: usize, kind: Move| {
            let middle = upper as f64 + kind.rows as f64 / 2.0;
            let (width, height) = size(middle.min((rows - 1) as f64));
            let (across, down) = (width * kind.cols as f64, height * kind.rows as f64);
            let length = (across * across + down * down).sqrt();
            if !(width > 0.0 && height > 0.0 && length.is_normal()) {
                bad_size.get_or_insert((width, height));
            }
            length / 2.0
        };
        let halves = (0..rows).map(|upper| Move::KINDS.map(|kind| half(upper, kind))).collect();
        Self { halves, bad_size }
    }

    pub fn check(&self) -> Result<(), SolveError> {
        self.bad_size.map_or(Ok(()), |(width, height)| Err(SolveError::CellSize { width, height }))
    }

    #[inline]
    pub fn halves(&self, upper_row: usize) -> Halves {
        self.halves[upper_row.min(self.halves.len() - 1)]
    }

    pub fn least_half(&self) -> f64 {
        self.halves.as_flattened().iter().copied().fold(f64::INFINITY, f64::min)
    }

    pub fn is_uniform(&self) -> bool {
        self.halves.len() == 1
    }

    /// The length of the step `by` from a cell in `row`.
    pub fn of(&self, row: usize, by: Move) -> f64 {
        2.0 * self.halves(row.saturating_add_signed(by.rows.min(0)))[by.kind()]
    }
}
