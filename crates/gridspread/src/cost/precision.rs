//! Solves in 32 bits: the surface as they read it, and the check that they were enough.

use super::mode::{mode_of, with_mode};
use super::surface::Surface;
use crate::engine::{CellReader, Lookahead, Move, One, Patch, ReaderStencil, Rule};
use crate::vector::{self, vectorised};
use crate::{Cell, SolveError, threads};

/// The numbers that a solve adds up and stores its times in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Precision {
    /// 64 bits.
    #[default]
    Double,
    /// 32 bits, in half the memory. A cost past 3.4e38 is never reached, and a step that is lost in
    /// rounding is an error.
    Single,
}

/// A surface with each of its numbers rounded to 32 bits.
pub(super) struct Rounded<'a>(pub &'a Surface<'a>);

impl CellReader<f32> for Rounded<'_> {
    fn shape(&self) -> (usize, usize) {
        self.0.shape()
    }

    fn wraps(&self) -> bool {
        self.0.wraps()
    }

    fn seam_half_length(&self) -> Option<f32> {
        self.0.seam_half_length().map(|half| half as f32)
    }

    fn read_values(&self, patch: &mut Patch<'_, f32>) {
        patch.read_wider(&|wide| self.0.read_values(wide), |value| value as f32);
    }

    fn look_ahead(&self, origin: Cell, ahead: &mut Lookahead) {
        self.0.look_ahead(origin, ahead);
    }

    fn has_heights(&self) -> bool {
        self.0.has_heights()
    }

    fn read_heights(&self, patch: &mut Patch<'_, f32>) {
        let has_modes = self.0.carries_modes;
        patch.read_wider(&|wide| self.0.read_heights(wide), move |height| {
            let rounded = height.clamp(f32::MIN.into(), f32::MAX.into()) as f32;
            if has_modes { with_mode(rounded, mode_of(height)) } else { rounded }
        });
    }

    fn lengths_vary(&self) -> bool {
        self.0.lengths_vary()
    }

    fn half_lengths(&self, upper_row: usize) -> [f32; Move::KINDS.len()] {
        self.0.half_lengths(upper_row).map(|half| half as f32)
    }
}

/// Refuses times in which a step that costs something left its two cells equal.
pub(super) fn check_no_step_is_lost(
    rule: &impl Rule<f32>,
    reader: &dyn CellReader<f32>,
    times: &[f32],
    threads: usize,
) -> Result<(), SolveError> {
    let is_lost = |cell: Cell, by: Move| {
        let (stencil, time) =
            (ReaderStencil { reader, cell }, times[cell.0 * reader.shape().1 + cell.1]);
        let step = rule.step(One, &stencil, by);
        by.index() < rule.moves() && step > 0.0 && time + step == time
    };
    first_lost(reader.shape(), times, threads, &is_lost).map_or(Ok(()), |cell| {
        Err(SolveError::StepLost { cell, time: times[cell.0 * reader.shape().1 + cell.1].into() })
    })
}

/// The first cell that has the time of a later neighbour, and a lost step between them.
fn first_lost(
    shape: (usize, usize),
    times: &[f32],
    threads: usize,
    is_lost: &(dyn Fn(Cell, Move) -> bool + Sync),
) -> Option<Cell> {
    // A search that cannot stop within a run vectorises.
    const RUN: usize = 256;
    let (first, onward) = (std::sync::Mutex::new(None), [0, 1, 4, 5].map(|at| Move::ALL[at]));
    let search = |(): &mut (), (start, run): (usize, &[f32])| {
        for by in onward {
            let offset = (by.rows * shape.1 as isize + by.cols) as usize;
            let twins = times.get(start + offset..).unwrap_or_default();
            let pairs = || run.iter().zip(twins).map(|(a, b)| (a == b) & (*a < f32::INFINITY));
            if vectorised!(vector::detect(), _simd => pairs().map(u32::from).sum::<u32>()) == 0 {
                continue;
            }
            let level = (start..).zip(pairs()).filter(|pair| pair.1);
            let lost = level.map(|(at, _)| (at / shape.1, at % shape.1)).find(|&cell| {
                by.from(cell, shape, false)
                    .is_some_and(|to| is_lost(cell, by) || is_lost(to, by.reversed()))
            });
            let first = &mut *threads::lock(&first);
            *first = lost.into_iter().chain(*first).min();
        }
    };
    let blocks = (0..).step_by(RUN * RUN).zip(times.chunks(RUN * RUN));
    threads::for_each(
        threads,
        blocks,
        || (),
        |(), (start, block): (usize, &[f32])| {
            (start..).step_by(RUN).zip(block.chunks(RUN)).for_each(|run| search(&mut (), run));
        },
    );
    first.into_inner().expect("no thread panicked")
}
