//! Where a solve starts, where it stops, and on how many threads.

use std::sync::Arc;

use super::CellReader;
use crate::{Cell, SolveError, Source, Values, threads};

/// A source's number fits in this many bits.
pub const LABEL_BITS: u32 = 26;
pub const MOST_SOURCES: usize = (1 << LABEL_BITS) - 1;

#[derive(Clone, Debug)]
pub struct Plan {
    pub sources: Vec<Source>,
    /// A start for each cell that has a finite value. Together they are one more source, the last.
    pub start_values: Option<Arc<Values<'static>>>,
    /// Whether starts and the limit may be negative.
    pub is_signed: bool,
    pub until: f64,
    /// 0 is one a core.
    pub threads: usize,
}

impl Default for Plan {
    fn default() -> Self {
        let (sources, until) = (Vec::new(), f64::INFINITY);
        Self { sources, start_values: None, is_signed: false, until, threads: 0 }
    }
}

impl Plan {
    pub fn check(&self, reader: &dyn CellReader<f64>) -> Result<(), SolveError> {
        self.check_until()?;
        let (count, expected) = (self.source_count(), reader.shape());
        if count > MOST_SOURCES {
            return Err(SolveError::TooManySources { count, limit: MOST_SOURCES });
        }
        let found = self.start_values.as_ref().map_or(expected, |values| values.shape());
        if found != expected {
            return Err(SolveError::LayerShape { layer: "start", found, expected });
        }
        if self.sources.is_empty() && self.valued_cells().all(|(cell, _)| reader.is_barrier(cell)) {
            return Err(SolveError::NoSource);
        }
        (1..).zip(&self.sources).try_for_each(|(n, source)| self.check_source(n, source, reader))
    }

    pub fn check_until(&self) -> Result<(), SolveError> {
        if self.allows(self.until) { Ok(()) } else { Err(SolveError::Until { until: self.until }) }
    }

    fn allows(&self, time: f64) -> bool {
        time >= if self.is_signed { f64::NEG_INFINITY } else { 0.0 }
    }

    fn check_source(
        &self,
        number: usize,
        source: &Source,
        reader: &dyn CellReader<f64>,
    ) -> Result<(), SolveError> {
        let start = source.start();
        if !(start.is_finite() && self.allows(start)) {
            return Err(SolveError::SourceStart { number, start });
        }
        source.check_cells(number, reader.shape(), |cell| reader.is_barrier(cell))
    }

    /// The sources, with the start values as one.
    pub fn source_count(&self) -> usize {
        self.sources.len() + usize::from(self.start_values.is_some())
    }

    /// Each cell of each source, with the source's number and start.
    pub fn seeds(&self) -> impl Iterator<Item = (usize, Cell, f64)> {
        let listed = (1..).zip(&self.sources).flat_map(|(number, source)| {
            source.cells().iter().map(move |&cell| (number, cell, source.start()))
        });
        listed.chain(self.valued_cells().map(|(cell, start)| (self.source_count(), cell, start)))
    }

    /// Each cell that has a start value, with that value.
    pub fn valued_cells(&self) -> impl Iterator<Item = (Cell, f64)> {
        self.start_values.iter().flat_map(|values| values.finite_cells())
    }

    /// The earliest start, or 0 if none is negative.
    pub fn origin(&self) -> f64 {
        self.seeds().fold(0.0, |origin, (_, _, start)| start.min(origin))
    }

    /// The threads that are worth starting for a grid of `cells`.
    pub fn threads_for(&self, cells: usize) -> usize {
        // About half a millisecond of work, against some 50 µs to start a thread.
        const CELLS_A_THREAD: usize = 1 << 16;
        match cells / CELLS_A_THREAD {
            0 | 1 => 1,
            most => threads::count(self.threads).min(most),
        }
    }
}
