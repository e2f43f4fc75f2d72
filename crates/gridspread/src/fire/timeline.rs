//! A solved fire.

use std::sync::OnceLock;

use super::Fire;
use super::rule::Burn;
use crate::engine::{CellReader, Field, Predecessors};
use crate::vector::{self, vectorised};
use crate::{ArrivalField, Cell, Grid, Neighbours, Position, Spell, Timeline, Window};

/// When each cell of a [`Fire`] ignites and burns out, in minutes, and which ignition reached it.
#[derive(Debug)]
pub struct FireTimeline<'a> {
    fire: Fire<'a>,
    field: Field,
    end: OnceLock<f64>,
}

impl<'a> FireTimeline<'a> {
    pub(super) fn new(field: Field, fire: Fire<'a>) -> Self {
        Self { fire, field, end: OnceLock::new() }
    }

    /// The fire that was solved.
    pub fn model(&self) -> &Fire<'a> {
        &self.fire
    }

    /// For each cell, the number of the ignition that reached it, from 1, or 0 for none.
    pub fn nearest(&self) -> Grid<u32> {
        self.predecessors().labels()
    }

    fn predecessors(&self) -> &Predecessors {
        let Fire { fuel, plan, neighbours } = &self.fire;
        match neighbours {
            Neighbours::Four => self.field.predecessors(&Burn::<4>, fuel, plan),
            _ => self.field.predecessors(&Burn::<8>, fuel, plan),
        }
    }

    /// Folds over runs of cells, given as their ignition times and burn-out times.
    fn fold<A>(&self, first: A, mut add: impl FnMut(A, &[f64], &[f64]) -> A) -> A {
        let mut buffer = [0.0; Field::RUN];
        self.field.fold(first, |total, cell, arrivals| {
            let ends = &mut buffer[..arrivals.len()];
            self.fire.values().read_inline(cell, ends);
            for (end, &arrival) in ends.iter_mut().zip(arrivals) {
                *end = if arrival.is_finite() { arrival + *end } else { arrival };
            }
            add(total, arrivals, ends)
        })
    }
}

impl ArrivalField for FireTimeline<'_> {
    fn shape(&self) -> (usize, usize) {
        self.fire.fuel.shape()
    }

    fn read_arrivals(&self, first: Cell, out: &mut [f64]) {
        vectorised!(vector::detect(), _simd => self.field.read(first, out));
    }

    fn arrival(&self, cell: Cell) -> f64 {
        self.field.time(cell)
    }

    fn stored_arrivals(&self) -> Option<&[f64]> {
        self.field.as_reals()
    }

    fn parent(&self, cell: Cell) -> Option<Cell> {
        self.predecessors().parent(cell)
    }
}

impl Timeline for FireTimeline<'_> {
    type Time = f64;

    fn phase_names(&self) -> &'static [&'static str] {
        &["unburnt", "burning", "burned"]
    }

    fn end(&self) -> f64 {
        let last = || self.fold(0.0, |last, _, ends| Field::latest(ends).max(last));
        self.end.get_or_init(last).min(self.fire.plan.until)
    }

    fn extent(&self, _: f64) -> Window {
        Window::of_shape(self.shape())
    }

    #[inline]
    fn spells(&self, position: Position) -> impl Iterator<Item = Spell<f64>> {
        self.field.reached(position).into_iter().flat_map(|(cell, arrival)| {
            let burnt_out = arrival + self.fire.values().get(cell);
            [Spell::new(1, arrival, Some(burnt_out)), Spell::new(2, burnt_out, None)]
        })
    }

    fn cause(&self, position: Position) -> Option<u64> {
        self.field.cause(position, &self.fire.plan, || self.predecessors())
    }

    fn counts(&self, time: f64) -> Vec<u128> {
        let [ignited, burned] = self.fold([0, 0], |[ignited, burned], arrivals, ends| {
            [ignited + Field::count_by(arrivals, time), burned + Field::count_by(ends, time)]
        });
        vec![self.field.cells() - ignited, ignited - burned, burned]
    }
}
