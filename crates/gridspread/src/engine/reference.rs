//! Dijkstra's algorithm as the textbooks give it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Move, rank, ranked};
use crate::Cell;

/// A binary heap and a flat array of times, reused from run to run.
#[derive(Debug, Default)]
pub struct Dijkstra {
    times: Vec<f64>,
    heap: BinaryHeap<Reverse<(i64, u32, u32)>>,
}

impl Dijkstra {
    pub(crate) fn run(
        &mut self,
        shape: (usize, usize),
        wrap: bool,
        moves: usize,
        seeds: &[(Cell, f64)],
        step: impl Fn(Cell, Move, Cell) -> f64,
    ) -> &[f64] {
        self.times.clear();
        self.times.resize(shape.0 * shape.1, f64::INFINITY);
        for &(cell, start) in seeds {
            self.offer(cell, shape.1, start);
        }
        while let Some(Reverse((bits, row, col))) = self.heap.pop() {
            let (time, from) = (ranked(bits), (row as usize, col as usize));
            if time > self.times[from.0 * shape.1 + from.1] {
                continue;
            }
            for &by in &Move::ALL[..moves] {
                if let Some(to) = by.from(from, shape, wrap) {
                    self.offer(to, shape.1, time + step(from, by, to));
                }
            }
        }
        &self.times
    }

    #[inline]
    fn offer(&mut self, (row, col): Cell, cols: usize, time: f64) {
        if time < self.times[row * cols + col] {
            self.times[row * cols + col] = time;
            self.heap.push(Reverse((rank(time), row as u32, col as u32)));
        }
    }
}
