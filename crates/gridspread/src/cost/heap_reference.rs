//! The plain solver for single precision and for any angle: a heap of cells, and nothing else.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::reference::Reference;
use super::rule::with_rule;
use super::{Cost, Precision};
use crate::engine::any_angle::straight;
use crate::engine::{CellReader, Move, Real, rank};
use crate::{Cell, Grid};

impl Reference<'_> {
    /// The times of any model.
    pub(super) fn heap(&self) -> Grid<f64> {
        let surface = &self.model.surface;
        match self.model.precision {
            Precision::Double => self.heap_in::<f64>(surface),
            Precision::Single => self.heap_in::<f32>(&super::precision::Rounded(surface)),
        }
    }

    fn heap_in<T: Real>(&self, reader: &dyn CellReader<T>) -> Grid<f64> {
        let Cost { stepping, plan, .. } = self.model;
        let mut offers: Vec<_> = plan.seeds().map(|(_, cell, start)| (cell, start)).collect();
        for index in 0..plan.sources.len() {
            let mut offer = |cell, time| offers.push((cell, time));
            with_rule!(stepping, rule => straight::around(rule, reader, plan, index, &mut offer));
        }
        let (mut times, mut heap) =
            (self.costs.map(|_| T::NEVER), BinaryHeap::<Reverse<(i64, Cell)>>::new());
        loop {
            for (cell, time) in offers.drain(..).map(|(cell, time)| (cell, T::from_f64(time))) {
                if time < times[cell] && self.costs[cell].is_finite() {
                    times[cell] = time;
                    heap.push(Reverse((rank(time.into()), cell)));
                }
            }
            let Some(Reverse((_, from))) = heap.pop() else { break };
            for &by in &Move::ALL[..stepping.neighbours.count()] {
                let Some(to) = self.model.beside(from, by) else { continue };
                offers.push((to, (times[from] + self.step::<T>(from, by, to)).into()));
                for &by in Move::ALL[..4].iter().filter(|_| stepping.any_angle) {
                    offers.extend(
                        by.sideways()
                            .map(|aside| self.triangle(&times, to, by, aside))
                            .into_iter()
                            .flatten(),
                    );
                }
            }
        }
        times.map(|&time| {
            Some(time.into()).filter(|&time| time <= plan.until).unwrap_or(f64::INFINITY)
        })
    }

    /// What `cell` is offered by the neighbour that steps `by` into it, and the one `aside` of that.
    fn triangle<T: Real>(
        &self,
        times: &Grid<T>,
        cell: Cell,
        by: Move,
        aside: Move,
    ) -> Option<(Cell, f64)> {
        let surface = &self.model.surface;
        let near = self.model.beside(cell, by.reversed())?;
        let far = self.model.beside(near, aside)?;
        let crosses_seam =
            [by, aside].iter().any(|it| it.from(near, times.shape(), false).is_none());
        let is_usable =
            |corner| self.costs[corner].is_finite() && (corner == cell || times[corner] < T::NEVER);
        if ![cell, near, far].into_iter().all(is_usable)
            || surface.repeats_first_column && crosses_seam
        {
            return None;
        }
        let round = |number: f64| T::from_f64(number).into();
        let [width, height] =
            [0, 1].map(|kind| round(surface.lengths.halves(cell.0.min(far.0))[kind]));
        let (along, across) = if by.rows == 0 { (width, height) } else { (height, width) };
        let diagonal = (width * width + height * height).sqrt();
        let widest = T::from_f64(0.99 * across / diagonal);
        let soonest = times[near] + self.step::<T>(near, by, cell) * T::from_f64(along / diagonal);
        let ends =
            T::from_f64(self.costs[cell]) + T::from_f64(self.costs[near].max(self.costs[far]));
        let step = ends * T::from_f64(surface.step_length(near, by) / 2.0);
        let lift = step * T::from_f64(if size_of::<T>() == 8 { 2_f64.powi(29) } else { 4096.0 });
        let slant = ((times[near] + lift) - (times[far] + lift)) * T::from_f64(along / across);
        let slant = T::from_f64(slant.into().clamp(0.0, (step * widest).into()));
        let onward = T::from_f64((step * step - slant * slant).into().sqrt());
        let time: f64 = (((times[near] + lift) + onward) - lift).into();
        Some((cell, time.max(soonest.into()).max((times[far] + step).into())))
    }
}
