//! From a chain of parents to a line at any angle.
//!
//! The chain keeps within a few cells of the best line, but zigzags. Each stretch of it is replaced
//! by a straight line wherever that costs no more. So the route still avoids barriers, and keeps to a
//! road.

use super::surface::Surface;
use crate::engine::any_angle::straight;
use crate::engine::{CellReader, Move};
use crate::{Cell, stop};

/// How many stops a line may span, at first.
const SPANS: [usize; 8] = [1, 2, 3, 5, 8, 13, 21, 34];

/// Lines that differ by this share are equally cheap, and the straighter wins.
const ROUNDING: f64 = 1e-9;

/// The stops at which the line turns, with the first and the last.
pub(super) fn straighten(surface: &Surface<'_>, stops: &[Cell]) -> Vec<Cell> {
    let cost = |from: usize, to: usize| {
        let by = Move::between(stops[from], stops[to], surface.shape().1, surface.wraps);
        // The solve took this step, though it may squeeze between barriers.
        match to == from + 1 && by.touches() {
            true => {
                (surface.value(stops[from]) + surface.value(stops[to]))
                    * surface.step_length(stops[from], by)
                    / 2.0
            }
            false => straight::cost(surface, stops[from], by),
        }
    };
    let mut turns: Vec<(usize, f64)> = Vec::new();
    for (stop, mut last_cost) in cheapest_lines(stops.len(), cost) {
        while let &[.., (from, _), (_, cost_before)] = &turns[..] {
            let direct = cost(from, stop);
            if direct > (cost_before + last_cost) * (1.0 + ROUNDING) {
                break;
            }
            turns.pop();
            last_cost = direct;
        }
        turns.push((stop, last_cost));
    }
    turns.into_iter().map(|(stop, _)| stops[stop]).collect()
}

/// The cheapest way through `count` stops by short lines: each line's end, and its cost.
fn cheapest_lines(count: usize, cost: impl Fn(usize, usize) -> f64) -> Vec<(usize, f64)> {
    // For each stop: the least cost so far, and the start and the cost of the last line.
    let mut best = vec![(0.0, 0, 0.0)];
    for to in 1..count {
        stop::checkpoint_at(to);
        let starts = SPANS.iter().rev().filter_map(|&span| to.checked_sub(span));
        let lines = starts.map(|from| (from, cost(from, to)));
        let totals = lines.map(|(from, cost)| (best[from].0 + cost, from, cost));
        let least = totals.reduce(|a, b| if b.0 < a.0 * (1.0 - ROUNDING) { b } else { a });
        best.extend(least);
    }
    let back = std::iter::successors(Some(count - 1), |&to| (to > 0).then(|| best[to].1));
    let mut lines: Vec<_> = back.map(|to| (to, best[to].2)).collect();
    lines.reverse();
    lines
}
