//! Embers in the course of a search. Each is thrown when the search comes to its cell's arrival
//! time, and lands when the search comes to that time too.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::burn::{Burn, Seed};
use super::centres;
use super::ember::{Embers, SpotFire};
use super::pace::Pace;
use super::sparse::Sparse;
use super::travel::Travel;
use crate::{Cell, memory};

/// The earliest arrival yet found at a chosen cell.
#[derive(Clone, Copy, PartialEq)]
struct Arrival(f32);

impl Default for Arrival {
    fn default() -> Self {
        Self(f32::INFINITY)
    }
}

/// Marks a cell that has had its turn: no arrival is earlier.
const THROWN: Arrival = Arrival(f32::NEG_INFINITY);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    Throw(Cell),
    /// An index into the embers that were thrown.
    Land(usize),
}

pub(super) struct Spotter {
    embers: Embers,
    until: f32,
    /// Chosen cells whose arrival may have changed.
    noticed: Vec<Cell>,
    arrivals: Sparse<Arrival>,
    /// Under time's bits, which sort as times do.
    events: BinaryHeap<Reverse<(u32, Event)>>,
    thrown: Vec<(Seed, SpotFire)>,
}

impl Spotter {
    pub fn new(embers: Embers, shape: (usize, usize), until: f32) -> Self {
        let (arrivals, (noticed, events, thrown)) = (Sparse::new(shape), Default::default());
        Self { embers, until: until.min(f32::MAX), noticed, arrivals, events, thrown }
    }

    /// Notes that a cell's arrival may have changed.
    #[inline]
    pub fn notice(&mut self, cell: Cell) {
        if self.embers.is_chosen(cell) && self.noticed.last() != Some(&cell) {
            memory::push(&mut self.noticed, cell);
        }
    }

    /// Notes that a node has changed, and so the cells that are timed from it.
    #[inline(never)]
    pub fn notice_node(&mut self, burn: &Burn, node: Cell) {
        centres::timed_from(burn, node).for_each(|cell| self.notice(cell));
    }

    /// Throws and lands what is due by `now`, as far as the next ember that starts a fire.
    pub fn next_fire<P: Pace>(
        &mut self,
        burn: &Burn,
        travel: &mut Travel<P>,
        now: f32,
    ) -> Option<(Seed, SpotFire)> {
        while let Some(cell) = self.noticed.pop() {
            self.schedule(burn, travel, cell);
        }
        while let Some(&Reverse((time, event))) = self.events.peek()
            && f32::from_bits(time) <= now
        {
            self.events.pop();
            match event {
                Event::Throw(cell) => self.throw(burn, travel, cell),
                Event::Land(index) => {
                    let fire @ (seed, _) = self.thrown[index];
                    if centres::reach(burn, travel, seed.cell()).time > seed.start {
                        return Some(fire);
                    }
                }
            }
        }
        None
    }

    fn schedule<P: Pace>(&mut self, burn: &Burn, travel: &mut Travel<P>, cell: Cell) {
        let known = self.arrivals.get_mut(cell);
        if *known != THROWN
            && let time = centres::reach(burn, travel, cell).time
            && time < known.0
            && time <= self.until
        {
            *known = Arrival(time);
            self.events.push(Reverse((time.to_bits(), Event::Throw(cell))));
        }
    }

    fn throw<P: Pace>(&mut self, burn: &Burn, travel: &mut Travel<P>, cell: Cell) {
        if std::mem::replace(self.arrivals.get_mut(cell), THROWN) != THROWN
            && let Some(ember @ (seed, _)) = self.flight(burn, travel, cell)
        {
            self.events.push(Reverse((seed.start.to_bits(), Event::Land(self.thrown.len()))));
            memory::push(&mut self.thrown, ember);
        }
    }

    /// The cell's ember, if it throws one that lands in time on fuel that will burn.
    fn flight<P: Pace>(
        &self,
        burn: &Burn,
        travel: &mut Travel<P>,
        source: Cell,
    ) -> Option<(Seed, SpotFire)> {
        let reached =
            Some(centres::reach(burn, travel, source)).filter(|it| it.time.is_finite())?;
        let (conditions, flames) = (travel.conditions, travel.flames(burn, source, reached));
        let wind = conditions.wind(source, conditions.period_at(reached.time));
        let distance_m = self.embers.distance_m(source, &flames, wind.speed_m_per_s)?;
        let point = (
            source.0 as f64 + 0.5 + distance_m * wind.towards.1 / conditions.land.north_per_row,
            source.1 as f64 + 0.5 + distance_m * wind.towards.0 / conditions.land.east_per_col,
        );
        let launch_minute = conditions.clock(reached.time);
        let landing = launch_minute + distance_m / wind.speed_m_per_s / 60.0;
        let start = conditions.burning(landing) as f32;
        let catches = (0.0..burn.shape.0 as f64).contains(&point.0)
            && (0.0..burn.shape.1 as f64).contains(&point.1)
            && start <= self.until
            && conditions.burn_period.is_none_or(|period| period.is_open(landing));
        let ignition = burn.origin(reached.anchor).ignition as usize;
        let seed = catches.then(|| Seed::new(point, start, ignition))?;
        conditions.bed(seed.cell(), conditions.period_at(start))?;
        let minute = conditions.clock(start);
        Some((seed, SpotFire { source, launch_minute, point, minute, distance_m }))
    }
}
