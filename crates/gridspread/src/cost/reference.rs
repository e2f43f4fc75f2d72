//! The plain solver that the engine is tested and timed against. It promises no API.

use super::Cost;
use super::mode::{Effort, with_mode};
use super::surface::Heights;
use crate::engine::reference::Dijkstra;
use crate::engine::{Move, One, Real, Width};
use crate::{Cell, Grid};

/// A model written out in full, a number a cell.
pub struct Reference<'a> {
    pub(super) model: &'a Cost<'a>,
    pub(super) costs: Grid<f64>,
    heights: Option<Grid<f64>>,
    modes: Option<Grid<u8>>,
}

impl<'a> Reference<'a> {
    /// Converts every cell of a model that passes its checks.
    pub fn new(model: &'a Cost<'a>) -> Self {
        let surface = &model.surface;
        let heights = model.elevation().map(|elevation| elevation.to_grid());
        let cover = |cell| {
            let cover = surface.cover.as_ref().filter(|cover| cover.codes[cell] > 0)?;
            Some(cover.kinds[usize::from(cover.codes[cell])])
        };
        let (rows, cols) = model.values().shape();
        let costs = Grid::from_fn(rows, cols, |cell| {
            let value = model.values().get(cell);
            let value = surface.classes.as_ref().map_or(value, |classes| classes.value(value));
            let value = if matches!(surface.heights, Heights::Input) { 1.0 } else { value };
            let value = if surface.zero_is_barrier && value == 0.0 { f64::INFINITY } else { value };
            let value = cover(cell).map_or(value, |(value, _)| value);
            let closed = !(0.0..f64::INFINITY).contains(&value)
                || !model.values().get(cell).is_finite()
                || surface.input.barriers.as_ref().is_some_and(|barriers| barriers[cell])
                || heights.as_ref().is_some_and(|heights| !heights[cell].is_finite());
            match surface.speed {
                _ if closed => f64::INFINITY,
                Some(unit) => unit.minutes_a_metre() / value.abs(),
                None => value,
            }
        });
        let mode = |cell| match (cover(cell), &surface.modes) {
            (Some((_, mode)), _) => mode as u8,
            (None, Some(modes)) if costs[cell].is_finite() => {
                modes.value(model.values().get(cell)) as u8
            }
            _ => 0,
        };
        let modes = surface.has_modes().then(|| Grid::from_fn(rows, cols, mode));
        Self { model, costs, heights, modes }
    }

    /// The least costs by the textbook algorithm, in double precision and by steps alone.
    pub fn dijkstra(&self) -> Grid<f64> {
        let Cost { surface, stepping, plan, .. } = self.model;
        let seeds = plan.seeds().filter(|&(_, cell, _)| self.costs[cell].is_finite());
        let seeds: Vec<_> = seeds.map(|(_, cell, start)| (cell, start)).collect();
        let (shape, moves) = (self.costs.shape(), stepping.neighbours.count());
        let mut search = Dijkstra::default();
        let times = search.run(shape, surface.wraps, moves, &seeds, |a, by, b| self.step(a, by, b));
        let time = |(row, col)| times[row * shape.1 + col];
        let within = |time: f64| if time <= plan.until { time } else { f64::INFINITY };
        Grid::from_fn(shape.0, shape.1, |cell| within(time(cell)))
    }

    pub(super) fn step<T: Real>(&self, from: Cell, by: Move, to: Cell) -> T {
        let Cost { surface, stepping, .. } = self.model;
        let beside = |by: Move| by.from(from, self.costs.shape(), surface.wraps);
        if self.costs[from].is_infinite() || self.costs[to].is_infinite() {
            return T::NEVER;
        }
        let (slopes, length) = (&stepping.slopes, T::from_f64(surface.step_length(from, by)));
        let (start, end) = if stepping.toward { (to, from) } else { (from, to) };
        let height = |cell| {
            let height = T::from_f64(self.heights.as_ref().map_or(0.0, |heights| heights[cell]));
            if self.modes.is_some() { with_mode(height, 0) } else { height }
        };
        let rise = height(end) - height(start);
        let pace = |cell| match &self.modes {
            Some(modes) => {
                let effort =
                    Effort::on::<T, _>(One, Width::<T>::divide(One, rise, length), slopes.cycling);
                effort.pace::<T, _>(
                    One,
                    T::from_f64(self.costs[cell]),
                    with_mode(T::default(), modes[cell]),
                )
            }
            None => T::from_f64(self.costs[cell]),
        };
        let cost = |by| beside(by).map_or(T::NEVER, pace);
        let ends = pace(from) + pace(to);
        let mean = match by.crossed() {
            Some([near, far]) => (ends + (cost(near) + cost(far))) * T::from_f64(0.25),
            None => ends * T::from_f64(0.5),
        };
        let shut = by.flanks().into_iter().flatten().filter(|&by| cost(by) == T::NEVER).count();
        if mean == T::NEVER || !stepping.squeeze && shut == 2 || !stepping.corner_cut && shut > 0 {
            return T::NEVER;
        }
        let cost =
            mean * stepping.walk.map_or(length, |walk| walk.minutes::<T, _>(One, length, rise));
        if slopes.has_limits() { slopes.limit::<T, _>(One, cost, length, rise) } else { cost }
    }
}
