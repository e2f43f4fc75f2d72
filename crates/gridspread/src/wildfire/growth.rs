//! Minimum-travel-time growth at any angle.
//!
//! This is Dijkstra's search on the corners of the cells (or of a finer lattice), in the manner of
//! Theta* (Nash and others, 2007). Each node has an *anchor*, the point from which fire came to it
//! in a straight line. A node offers its eight neighbours both a step from itself and the straight
//! line from its anchor, so fire is not tied to a few directions. Every time found is that of a
//! real path, so it can be late but never early.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::burn::{Anchor, Burn, Reached, Seed, centre, neighbour, rounding};
use super::centres::{self, REPORT_EVERY};
use super::error::{WildfireError, at_most};
use super::line::{Point, UNITS, heading};
use super::pace::Pace;
use super::spotting::Spotter;
use super::travel::{Travel, pinches};
use crate::{Cell, Monitor, memory, stop};

/// The eight steps, each with the two quadrants around the node (in reading order) that it borders
/// or, twice over, the one that it crosses.
const STEPS: [((i32, i32), [usize; 2]); 8] = [
    ((-1, -1), [0, 0]),
    ((-1, 0), [0, 1]),
    ((-1, 1), [1, 1]),
    ((0, -1), [0, 2]),
    ((0, 1), [1, 3]),
    ((1, -1), [2, 2]),
    ((1, 0), [2, 3]),
    ((1, 1), [3, 3]),
];

/// The share of the work that is done when the last node has been expanded.
const SEARCH_SHARE: f64 = 0.8;

/// Grows a fire from its seeds. `random` is the word from which its embers are drawn.
pub(super) fn grow<P: Pace>(
    burn: &mut Burn,
    travel: &mut Travel<P>,
    random: u64,
    monitor: Monitor,
) -> Result<(), WildfireError> {
    let until = travel.conditions.until;
    let spotter =
        travel.conditions.embers(random).map(|embers| Spotter::new(embers, burn.shape, until));
    let mut search = Search { burn, travel, until, queue: BinaryHeap::new(), spotter };
    for index in 0..search.burn.seeds.len() {
        stop::checkpoint_at(index);
        search.plant(index);
    }
    search.spread(monitor)?;
    let report = |share| monitor.report(SEARCH_SHARE + (1.0 - SEARCH_SHARE) * share);
    Ok(centres::reach_all(burn, travel, report)?)
}

/// An anchor, with where it lies and when fire left it.
type Origin = (Anchor, Seed);

#[inline(always)]
fn time_of(key: u64) -> f32 {
    f32::from_bits((key >> 32) as u32)
}

struct Search<'a, 'b, P: Pace> {
    burn: &'a mut Burn,
    travel: &'a mut Travel<'b, P>,
    until: f32,
    /// Time's bits, which sort as times do, above the node.
    queue: BinaryHeap<Reverse<u64>>,
    spotter: Option<Spotter>,
}

impl<P: Pace> Search<'_, '_, P> {
    /// Offers a seed to the four nodes around it and to its own cell's centre.
    fn plant(&mut self, index: usize) {
        let seed @ Seed { point, start, .. } = self.burn.seeds[index];
        let (cell, anchor) = (seed.cell(), Anchor::of_seed(index));
        let (top, left) = (point.0 / self.burn.spacing, point.1 / self.burn.spacing);
        for (row, col) in [(top, left), (top, left + 1), (top + 1, left), (top + 1, left + 1)] {
            let at = (row as usize, col as usize);
            let time = self.travel.step(cell, point, start, self.burn.point(at));
            let node = self.burn.nodes.get(at);
            if time < node.reached.time && node.settled_by == 0 {
                self.improve(at, Reached { time, anchor });
            }
        }
        let time = self.travel.step(cell, point, start, centre(cell));
        if time <= self.until && time < self.burn.centres.get(cell).time {
            *self.burn.centres.get_mut(cell) = Reached { time, anchor };
        }
        if let Some(spotter) = &mut self.spotter {
            spotter.notice(cell);
        }
    }

    /// Starts the spot fires that are due before the next node.
    #[inline(never)]
    fn plant_spot_fires(&mut self) -> Result<(), WildfireError> {
        while let Some(spotter) = &mut self.spotter
            && let now = self.queue.peek().map_or(f32::INFINITY, |key| time_of(key.0))
            && let Some((seed, spot_fire)) = spotter.next_fire(self.burn, self.travel, now)
        {
            memory::push(&mut self.burn.seeds, seed);
            memory::push(&mut self.burn.spot_fires, spot_fire);
            let seeds = self.burn.seeds.len();
            at_most("ignition points and spot fires", seeds as u64, Burn::MAX_SEEDS as u64)?;
            self.plant(seeds - 1);
        }
        Ok(())
    }

    /// Tells the spotter, if there is one, that a node has changed.
    #[inline(always)]
    fn notice(&mut self, at: Cell) {
        if let Some(spotter) = &mut self.spotter {
            spotter.notice_node(self.burn, at);
        }
    }

    #[inline(always)]
    fn improve(&mut self, at: Cell, reached: Reached) {
        self.burn.nodes.get_mut(at).reached = reached;
        self.notice(at);
        if reached.time <= self.until {
            let key = u64::from(reached.time.to_bits()) << 32 | u64::from(Anchor::of_node(at).0);
            if self.queue.len() == self.queue.capacity() {
                self.grow_queue();
            }
            self.queue.push(Reverse(key));
        }
    }

    #[cold]
    fn grow_queue(&mut self) {
        let mut keys = std::mem::take(&mut self.queue).into_vec();
        memory::reserve(&mut keys, 1);
        self.queue = keys.into();
    }

    #[inline(always)]
    fn next_key(&mut self) -> Result<Option<u64>, WildfireError> {
        if self.spotter.is_some() {
            self.plant_spot_fires()?;
        }
        Ok(self.queue.pop().map(|key| key.0))
    }

    fn spread(&mut self, monitor: Monitor) -> Result<(), WildfireError> {
        let nodes = (self.burn.shape.0 * self.burn.shape.1 * self.burn.refine.pow(2)) as f64;
        let mut expanded = 0_u64;
        while let Some(key) = self.next_key()? {
            let at = Anchor(key as u32).node();
            let Reached { time, anchor } = self.burn.nodes.get(at).reached;
            if time != time_of(key) {
                continue;
            }
            let origin = self.burn.origin(anchor);
            match self.travel.open_ground(origin, self.burn.point(at)) {
                Some(metric) => self.expand_in_the_open(at, (anchor, origin), metric),
                None => self.expand(at, time, (anchor, origin)),
            }
            self.notice(at);
            expanded += 1;
            if expanded.is_multiple_of(REPORT_EVERY as u64) {
                let by_time = f64::from(time / self.until).powi(2);
                monitor.report(SEARCH_SHARE * by_time.max(expanded as f64 / nodes))?;
            }
        }
        Ok(())
    }

    /// Where one metric holds all the way from the anchor, no step can beat the straight line.
    #[inline]
    fn expand_in_the_open(&mut self, at: Cell, (anchor, origin): Origin, metric: P) {
        self.burn.nodes.get_mut(at).settled_by = origin.ignition + 1;
        for (step, _) in STEPS {
            let next = neighbour(at, step);
            let node = *self.burn.nodes.get(next);
            if node.reached.anchor != anchor && node.settled_by == 0 {
                let time =
                    origin.start + metric.minutes(heading(origin.point, self.burn.point(next)));
                if time < node.reached.time {
                    self.improve(next, Reached { time, anchor });
                }
            }
        }
    }

    #[inline(never)]
    fn expand(&mut self, at: Cell, time: f32, origin: Origin) {
        let (point, conditions) = (self.burn.point(at), self.travel.conditions);
        let period = conditions.period_at(time);
        let quadrants = self.travel.quadrants(point, period);
        if pinches(|quadrant| !quadrants[quadrant].surface().moves())
            && self.travel.is_pinched(point, period)
        {
            // Fire must not slip between cells that touch here, and no path needs to bend here.
            // If they are only wet, it waits.
            if let Some(time) = self.travel.opening(point, period) {
                self.improve(at, Reached { time, anchor: origin.0 });
            }
            return;
        }
        let bend = self.bend(origin.1, point, time);
        self.burn.nodes.get_mut(at).settled_by = origin.1.ignition + 1;
        let length = self.burn.spacing as f32 / UNITS as f32;
        for (step, [one, other]) in STEPS {
            let (next, heading) = (neighbour(at, step), (step.0 as f32, step.1 as f32));
            let is_blocked = |quadrant: usize| quadrants[quadrant].surface().is_blocked();
            if is_blocked(one) && is_blocked(other) || self.burn.nodes.get(next).settled_by != 0 {
                continue;
            }
            let mut minutes = quadrants[one].minutes(heading);
            if other != one {
                minutes = minutes.min(quadrants[other].minutes(heading));
            }
            let mut stepped = time + minutes * length;
            if stepped > conditions.periods[period].end {
                let limit = self.burn.nodes.get(next).reached.time;
                let across_periods = self.travel.arrival(point, time, self.burn.point(next), limit);
                stepped = across_periods.unwrap_or(f32::INFINITY);
            }
            self.offer(next, Reached { time: stepped, anchor: Anchor::of_node(at) }, origin);
            if let Some(bend) = bend {
                self.offer_bend(next, bend, origin.1.start);
            }
        }
    }

    /// Gives a node the line from `origin` or else the step, if either is sooner than it has.
    #[inline(always)]
    fn offer(&mut self, at: Cell, step: Reached, (anchor, origin): Origin) {
        let (to, node) = (self.burn.point(at), self.burn.nodes.get_mut(at));
        let is_new = std::mem::replace(&mut node.tried, anchor) != anchor;
        let (known, tie) = (node.reached, step.time + rounding(origin.start, step.time));
        let limit = tie.min(known.time.next_down());
        if is_new
            && known.anchor != anchor
            && let Some(time) = self.travel.arrival(origin.point, origin.start, to, limit)
        {
            self.improve(at, Reached { time, anchor });
        } else if tie < known.time {
            self.improve(at, step);
        }
    }

    /// A node near where the line from `origin` entered the present period or patch. Paths bend
    /// there, often by so little that no single step would reveal it.
    #[inline]
    fn bend(&mut self, origin: Seed, point: Point, time: f32) -> Option<Origin> {
        let entry = self.travel.entry(origin.point, origin.start, point, time)?;
        let nearest = |at: i32| ((at + self.burn.spacing / 2) / self.burn.spacing) as usize;
        let at = (nearest(entry.0), nearest(entry.1));
        let anchor = Anchor::of_node(at);
        (self.burn.nodes.get(at).settled_by != 0).then(|| (anchor, self.burn.origin(anchor)))
    }

    /// Gives a node the line from a bend, if that clearly beats lines that began at `since`.
    fn offer_bend(&mut self, at: Cell, (anchor, bend): Origin, since: f32) {
        let (known, to) = (self.burn.nodes.get(at).reached, self.burn.point(at));
        let limit = known.time - rounding(since, known.time);
        if known.anchor != anchor
            && let Some(time) = self.travel.arrival(bend.point, bend.start, to, limit)
        {
            self.improve(at, Reached { time, anchor });
        }
    }
}
