//! Burn times as the engine reads them: as real numbers, or as bytes where that is exact.

use std::borrow::Cow;

use crate::engine::{CellReader, Lane, Lookahead, MaskedValues, Patch, Plan};
use crate::values::with_numbers;
use crate::vector::nearest_u16;
use crate::{Cell, Number, Numbers, Values};

#[derive(Clone, Debug)]
pub(super) struct Fuel<'a> {
    pub input: MaskedValues<'a>,
}

impl<'a> Fuel<'a> {
    pub fn new(values: Values<'a>) -> Self {
        Self { input: MaskedValues { values, barriers: None } }
    }

    /// The same fuel for 16-bit lanes, if every time of the solve is whole and fits 32 bits.
    pub fn as_bytes(&self, plan: &Plan) -> Option<ByteFuel<'_>> {
        if plan.sources.iter().any(|source| source.start().fract() != 0.0) {
            return None;
        }
        let minutes = self.whole_minutes()?;
        let last_start = plan.sources.iter().fold(0.0, |last, source| source.start().max(last));
        let fits = |total: f64| last_start + total < f64::from(u32::MAX - u32::from(u16::MAX));
        // No path is longer than all the cells together. Most grids pass without the sum.
        let fits = fits(255.0 * minutes.len() as f64) || fits(sum(&minutes) as f64);
        fits.then(|| ByteFuel { shape: self.shape(), minutes })
    }

    /// Each burn time as a byte, with 0 for a barrier.
    fn whole_minutes(&self) -> Option<Cow<'_, [u8]>> {
        let MaskedValues { values, barriers } = &self.input;
        let mut minutes = match (values.numbers(), values.nodata()) {
            (Numbers::U8(bytes), None | Some(0.0)) => Cow::Borrowed(&bytes[..]),
            (numbers, nodata) => {
                Cow::Owned(with_numbers!(numbers, cells => narrow(cells, nodata))?)
            }
        };
        if let Some(barriers) = barriers {
            for (minutes, &closed) in minutes.to_mut().iter_mut().zip(barriers.as_slice()) {
                *minutes *= u8::from(!closed);
            }
        }
        Some(minutes)
    }
}

/// Cells are taken in runs that vectorise, and that a 32-bit sum of bytes cannot overflow in.
const RUN: usize = 4096;

fn sum(bytes: &[u8]) -> u64 {
    let run_sum = |run: &[u8]| run.iter().map(|&byte| u32::from(byte)).sum::<u32>();
    bytes.chunks(RUN).map(|run| u64::from(run_sum(run))).sum()
}

fn narrow<T: Number>(cells: &[T], nodata: Option<f64>) -> Option<Vec<u8>> {
    let nodata = nodata.and_then(T::from_f64);
    let mut bytes = crate::memory::zeroed(cells.len());
    for (bytes, run) in bytes.chunks_mut(RUN).zip(cells.chunks(RUN)) {
        let mut exact = true;
        for (byte, &cell) in bytes.iter_mut().zip(run) {
            let burns = Some(cell) != nodata && cell.to_f64() < f64::INFINITY;
            let minutes = if burns { cell.to_f64() } else { 0.0 };
            *byte = nearest_u16(minutes) as u8;
            exact &= f64::from(*byte) == minutes;
        }
        if !exact {
            return None;
        }
    }
    Some(bytes)
}

impl CellReader<f64> for Fuel<'_> {
    fn shape(&self) -> (usize, usize) {
        self.input.values.shape()
    }

    fn read_values(&self, patch: &mut Patch<'_, f64>) {
        patch.read(&self.input.values, 0.0_f64.next_up());
        self.input.close_barriers(patch);
    }

    fn look_ahead(&self, origin: Cell, ahead: &mut Lookahead) {
        self.input.look_ahead(origin, ahead);
    }
}

pub(super) struct ByteFuel<'a> {
    shape: (usize, usize),
    minutes: Cow<'a, [u8]>,
}

impl CellReader<i16> for ByteFuel<'_> {
    fn shape(&self) -> (usize, usize) {
        self.shape
    }

    fn read_values(&self, patch: &mut Patch<'_, i16>) {
        let widen = |_, minutes| if minutes == 0 { i16::NEVER } else { i16::from(minutes) };
        patch.merge(&self.minutes, self.shape.1, widen);
    }
}
