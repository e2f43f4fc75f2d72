//! Timing for the programs in `src/bin`, each of which prints one JSON value for its suite.

use std::hint::black_box;
use std::time::Instant;

/// The result of one call, and the seconds that it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = black_box(work());
    (result, start.elapsed().as_secs_f64())
}

/// The seconds that one call takes: the mean over `calls`, in the best of `rounds` rounds.
pub fn best_of<T>(rounds: usize, calls: usize, mut work: impl FnMut() -> T) -> f64 {
    let mut round = || timed(|| (0..calls).for_each(|_| drop(black_box(work())))).1;
    (0..rounds).map(|_| round() / calls as f64).fold(f64::INFINITY, f64::min)
}
