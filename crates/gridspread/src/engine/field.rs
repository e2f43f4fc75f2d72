//! Final arrival times, and the queries that fire and cost both make of them.

use std::sync::OnceLock;

use super::lane::Stamp;
use super::times::{rank, ranked, with_stamps};
use super::{CellReader, Plan, Predecessors, Real, Rule, Times};
use crate::vector::{self, vectorised};
use crate::{Cell, Position, Window};

#[derive(Debug)]
pub struct Field {
    shape: (usize, usize),
    times: Times,
    predecessors: OnceLock<Predecessors>,
}

impl Field {
    /// The most cells that [`Self::fold`] passes at once.
    pub const RUN: usize = 512;

    pub fn new(shape: (usize, usize), times: Times) -> Self {
        Self { shape, times, predecessors: OnceLock::new() }
    }

    pub fn cells(&self) -> u128 {
        (self.shape.0 * self.shape.1) as u128
    }

    pub fn as_reals(&self) -> Option<&[f64]> {
        match &self.times {
            Times::Real(times) => Some(times),
            _ => None,
        }
    }

    pub fn as_singles(&self) -> Option<&[f32]> {
        match &self.times {
            Times::Single(times) => Some(times),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn read(&self, (row, col): Cell, out: &mut [f64]) {
        #[inline(always)]
        fn copy<S: Stamp>(times: &[S], out: &mut [f64]) {
            out.iter_mut().zip(times).for_each(|(out, time)| *out = time.to_time());
        }
        assert!(row < self.shape.0 && col + out.len() <= self.shape.1, "cell off the grid");
        let start = row * self.shape.1 + col;
        with_stamps!(&self.times, times => copy(&times[start..], out));
    }

    #[inline]
    pub fn time(&self, cell: Cell) -> f64 {
        let mut time = [0.0];
        self.read(cell, &mut time);
        time[0]
    }

    /// The cell at `position` and its time, if it is on the grid and reached.
    #[inline]
    pub fn reached(&self, position: Position) -> Option<(Cell, f64)> {
        let cell = Window::of_shape(self.shape).locate(position)?;
        Some((cell, self.time(cell))).filter(|(_, time)| time.is_finite())
    }

    /// Folds over runs of times within rows, each given with its first cell.
    pub fn fold<A>(&self, mut total: A, mut add: impl FnMut(A, Cell, &[f64]) -> A) -> A {
        let mut buffer = [0.0; Self::RUN];
        vectorised!(vector::detect(), _simd => {
            for row in 0..self.shape.0 {
                for col in (0..self.shape.1).step_by(Self::RUN) {
                    let run = &mut buffer[..Self::RUN.min(self.shape.1 - col)];
                    self.read((row, col), run);
                    total = add(total, (row, col), run);
                }
            }
            total
        })
    }

    /// The latest finite time, or minus infinity.
    #[inline(always)]
    pub fn latest(times: &[f64]) -> f64 {
        // A maximum of integers vectorises.
        let none = rank(f64::NEG_INFINITY);
        let ranks = times.iter().map(|&time| if time < f64::INFINITY { rank(time) } else { none });
        ranked(ranks.fold(none, i64::max))
    }

    /// How many of the times have come by `time`.
    #[inline(always)]
    pub fn count_by(times: &[f64], time: f64) -> u128 {
        let time = if time > f64::MAX { f64::MAX } else { time };
        times.iter().filter(|&&other| other <= time).count() as u128
    }

    pub fn predecessors<T: Real>(
        &self,
        rule: &impl Rule<T>,
        reader: &dyn CellReader<T>,
        plan: &Plan,
    ) -> &Predecessors {
        self.predecessors.get_or_init(|| Predecessors::new(rule, reader, &self.times, plan))
    }

    /// The number of the source that reached `position`. A lone source needs no predecessors.
    pub fn cause<'a>(
        &self,
        position: Position,
        plan: &Plan,
        predecessors: impl FnOnce() -> &'a Predecessors,
    ) -> Option<u64> {
        let (cell, _) = self.reached(position)?;
        Some(if plan.source_count() == 1 { 1 } else { predecessors().label(cell).into() })
    }
}
