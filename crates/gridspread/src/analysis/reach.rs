//! How far a spread has come.

use crate::{ArrivalField, threads};

const NONE: f64 = f64::NEG_INFINITY;
const LANES: usize = 8;
/// A pass over fewer cells than this is over before threads have started.
const WORTH_THREADS: usize = 1 << 21;
const CELLS_PER_TASK: usize = 1 << 18;

/// How many cells are reached, and the latest arrival among them, or 0.
pub fn reach(field: &dyn ArrivalField, threads: usize) -> (usize, f64) {
    let (rows, cols) = field.shape();
    let merge = |a: (usize, f64), b: (usize, f64)| (a.0 + b.0, a.1.max(b.1));
    let threads = if rows * cols < WORTH_THREADS { 1 } else { threads };
    let height = CELLS_PER_TASK.div_ceil(cols);
    let of_band = |top: usize| {
        // The padding is never reached.
        let mut times = vec![f64::INFINITY; cols.next_multiple_of(LANES)];
        let of_row = |row| {
            field.read_arrivals((row, 0), &mut times[..cols]);
            of_times(&times)
        };
        (top..rows.min(top + height)).map(of_row).fold((0, NONE), merge)
    };
    let bands = threads::map(threads, (0..rows).step_by(height), of_band);
    bands.into_iter().filter(|band| band.0 > 0).reduce(merge).unwrap_or((0, 0.0))
}

/// Independent lanes let the loop vectorise.
fn of_times(times: &[f64]) -> (usize, f64) {
    let reached = times.iter().filter(|&&time| time < f64::INFINITY).count();
    let mut latest = [NONE; LANES];
    for run in times.as_chunks::<LANES>().0 {
        for (latest, &time) in latest.iter_mut().zip(run) {
            let time = if time < f64::INFINITY { time } else { NONE };
            *latest = if time > *latest { time } else { *latest };
        }
    }
    (reached, latest.into_iter().fold(NONE, f64::max))
}
