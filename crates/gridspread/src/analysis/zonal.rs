//! How much of a raster of weights lies within each level of cost: in all, by zone and by source.

use std::collections::HashMap;

use crate::{Cancelled, Cell, Grid, Monitor, Values, memory, threads};

/// The most sums in a table: its zones and sources times its bins.
pub const MAX_SUMS: usize = 100_000_000;
/// The most zones.
pub const MAX_ZONES: usize = 1_000_000;
/// Parts are placed in parallel and then added up in order, so that no sum depends on threads.
const CELLS_PER_PART: usize = 1 << 14;
const PARTS_PER_REPORT: usize = 64;

/// What to add up.
#[derive(Clone, Copy, Debug)]
pub struct Zonal<'a> {
    /// Counts, such as people a cell, on a grid of their own.
    pub weights: &'a Values<'a>,
    /// The upper end of each band of cost, in rising order.
    pub levels: &'a [f64],
    /// How many zones there are.
    pub zones: usize,
    /// How many sources there are.
    pub sources: usize,
    /// The most threads to use. The result never depends on it.
    pub threads: usize,
}

/// Rows of bins. A row has the weight in each band, and then that beyond the last level, that
/// unreached and that off the cost raster.
#[derive(Clone, Debug, PartialEq)]
pub struct Sums {
    all: Vec<f64>,
    by_zone: Vec<f64>,
    by_source: Vec<f64>,
}

/// Why [`Sums`] were not finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ZonalError {
    /// The table would pass [`MAX_SUMS`].
    #[error("the table would pass {MAX_SUMS} numbers")]
    TooManySums,
    /// The monitor stopped the work.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// One cell of the weights, and where it counts.
struct Entry {
    weight: f64,
    bin: u32,
    zone: u32,
    source: u32,
}

impl Zonal<'_> {
    /// Adds up the weights in reading order.
    ///
    /// For a cell of the weights, `under` gives the cost cell beneath it, and `zone` the number of
    /// its zone or 0. For a cost cell, `reached` gives its cost and the number of its source.
    pub fn sums(
        &self,
        under: impl Fn(Cell) -> Option<Cell> + Sync,
        reached: impl Fn(Cell) -> Option<(f64, u64)> + Sync,
        zone: impl Fn(Cell) -> u32 + Sync,
        monitor: Monitor,
    ) -> Result<Sums, ZonalError> {
        let levels = self.levels;
        let entry = |cell, weight| {
            let (bin, source) = match under(cell).map(&reached) {
                Some(Some((cost, source))) => (levels.partition_point(|&it| it < cost), source),
                Some(None) => (levels.len() + 1, 0),
                None => (levels.len() + 2, 0),
            };
            Entry { weight, bin: bin as u32, zone: zone(cell), source: source as u32 }
        };
        self.add_up(&|part| self.place(part, entry), monitor)
    }

    fn place(&self, part: usize, entry: impl Fn(Cell, f64) -> Entry) -> Vec<Entry> {
        let (rows, cols) = self.weights.shape();
        let (mut at, end) = (part * CELLS_PER_PART, ((part + 1) * CELLS_PER_PART).min(rows * cols));
        let (mut entries, mut line) = (Vec::new(), vec![0.0; cols.min(CELLS_PER_PART)]);
        while at < end {
            let (row, first) = (at / cols, at % cols);
            let weights = &mut line[..(cols - first).min(end - at)];
            self.weights.read((row, first), weights);
            at += weights.len();
            let counted = (first..).zip(weights).filter(|(_, weight)| **weight > 0.0);
            entries.extend(counted.map(|(col, weight)| entry((row, col), *weight)));
        }
        entries
    }

    fn add_up(
        &self,
        place: &(dyn Fn(usize) -> Vec<Entry> + Sync),
        monitor: Monitor,
    ) -> Result<Sums, ZonalError> {
        let width = self.levels.len() + 3;
        if (self.zones + self.sources) * width > MAX_SUMS {
            return Err(ZonalError::TooManySums);
        }
        let mut all = vec![0.0; width];
        let mut by_zone = memory::filled((self.zones + 1) * width, 0.0);
        let mut by_source = memory::filled((self.sources + 1) * width, 0.0);
        let parts = (self.weights.rows() * self.weights.cols()).div_ceil(CELLS_PER_PART);
        threads::in_order(self.threads, parts, place, |part, entries| {
            if part % PARTS_PER_REPORT == 0 {
                monitor.report(part as f64 / parts as f64)?;
            }
            for Entry { weight, bin, zone, source } in entries {
                all[bin as usize] += weight;
                by_zone[zone as usize * width + bin as usize] += weight;
                by_source[source as usize * width + bin as usize] += weight;
            }
            Ok::<(), Cancelled>(())
        })?;
        Ok(Sums { all, by_zone, by_source })
    }
}

impl Sums {
    /// The row of all the weights.
    pub fn all(&self) -> &[f64] {
        &self.all
    }

    /// The row of a zone, numbered from 1. Row 0 is what lies in none.
    pub fn zone(&self, number: usize) -> &[f64] {
        &self.by_zone[number * self.all.len()..][..self.all.len()]
    }

    /// The row of what a source, numbered from 1, reaches first.
    pub fn source(&self, number: usize) -> &[f64] {
        &self.by_source[number * self.all.len()..][..self.all.len()]
    }
}

/// Makes a zone of each distinct value. It gives those values in rising order, and each cell's
/// number among them, from 1, with 0 for no-data; or `None` if there are more than [`MAX_ZONES`].
pub fn number_values(values: &Values) -> Option<(Vec<f64>, Grid<u32>)> {
    let (rows, cols) = values.shape();
    let (mut numbers, mut line) = (Grid::filled(rows, cols, 0), vec![0.0; cols]);
    let mut found: HashMap<u64, u32> = HashMap::new();
    for (row, mut out) in numbers.as_mut_slice().chunks_mut(cols).enumerate() {
        values.read((row, 0), &mut line);
        for run in line.chunk_by(|a, b| a.to_bits() == b.to_bits()) {
            // Adding 0 makes one zone of 0 and -0.
            let (value, next) = (run[0] + 0.0, found.len() as u32 + 1);
            let number =
                if value.is_nan() { 0 } else { *found.entry(value.to_bits()).or_insert(next) };
            out.split_off_mut(..run.len()).expect("the runs make up the row").fill(number);
        }
        if found.len() > MAX_ZONES {
            return None;
        }
    }
    let mut found: Vec<_> =
        found.into_iter().map(|(bits, met)| (f64::from_bits(bits), met)).collect();
    found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut rank = vec![0; found.len() + 1];
    (1..).zip(&found).for_each(|(number, &(_, met))| rank[met as usize] = number);
    numbers.as_mut_slice().iter_mut().for_each(|number| *number = rank[*number as usize]);
    Some((found.into_iter().map(|(value, _)| value).collect(), numbers))
}
