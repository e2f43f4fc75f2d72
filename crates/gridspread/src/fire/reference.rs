//! Two plain solvers that the engine is tested and timed against. They promise no API.

use crate::engine::Move;
pub use crate::engine::reference::Dijkstra;
use crate::{Cell, Grid, Number};

/// Ignition times by the textbook algorithm. A burn time of 0 never burns.
pub fn dijkstra<'a, T: Number>(
    search: &'a mut Dijkstra,
    field: &Grid<T>,
    ignitions: &[(Cell, f64)],
    neighbours: usize,
) -> &'a [f64] {
    let (minutes, cols) = (field.as_slice(), field.cols());
    let minutes = |(row, col): Cell| minutes[row * cols + col].to_f64();
    search.run(field.shape(), false, neighbours, ignitions, |from, _, to| {
        if minutes(to) > 0.0 { minutes(from) } else { f64::INFINITY }
    })
}

/// Ignition times by playing the rule out, a minute at a time.
pub fn stepper(field: &Grid<u8>, ignitions: &[(Cell, u32)], neighbours: usize) -> Grid<f64> {
    let mut ignited = field.map(|_| f64::INFINITY);
    let mut last_event = ignitions.iter().map(|&(_, start)| start).max().unwrap_or(0);
    let mut minute = 0;
    while minute <= last_event {
        let now = f64::from(minute);
        let burnt_out = field.indexed().filter(|&(cell, &t)| ignited[cell] + f64::from(t) == now);
        let around = |(cell, _)| {
            Move::ALL[..neighbours].iter().filter_map(move |by| by.from(cell, field.shape(), false))
        };
        let mut sparks: Vec<Cell> = burnt_out.flat_map(around).collect();
        sparks.extend(ignitions.iter().filter(|spark| spark.1 == minute).map(|spark| spark.0));
        for cell in sparks {
            if field[cell] > 0 && ignited[cell].is_infinite() {
                ignited[cell] = now;
                last_event = last_event.max(minute + u32::from(field[cell]));
            }
        }
        minute += 1;
    }
    ignited
}
