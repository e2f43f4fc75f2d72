//! Minimum-travel-time growth at any angle.
//!
//! This is Dijkstra's search on the corners of the cells (or of a finer lattice), in the manner of
//! Theta* (Nash and others, 2007). Each node has an *anchor*, the point from which fire came to it
//! in a straight line. A node offers its eight neighbours both a step from itself and the straight
//! line from its anchor, so fire is not tied to a few directions. Every time found is that of a
//! real path, so it can be late but never early.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::conditions::{Conditions, Metric};
use super::error::{WildfireError, at_most, require};
use super::sparse::Sparse;
use super::travel::{Point, Travel, UNITS};
use crate::{Cancelled, Cell, Monitor};

/// Rows, or columns, times the refinement: a node's place must fit 16 bits each way.
pub(super) const MAX_SIDE: u64 = 65_000;
const MAX_REFINE: usize = 8;

/// The rounding error of a line from minute `start` to minute `end`. A step must beat a line by
/// more than this, or lines would break up by chance. A narrow ellipse loses seven bits.
#[inline(always)]
fn rounding(start: f32, end: f32) -> f32 {
    (end - start) * 4e-5 + end * 3e-7
}

/// A point at which fire starts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seed {
    pub point: Point,
    pub start: f32,
    /// Which ignition it belongs to, from 0.
    pub ignition: u32,
}

impl Seed {
    /// A seed at (row, column) in cells. It is kept just inside its cell, so that it cannot lie on
    /// the far side of a boundary as well.
    pub fn new((row, col): (f64, f64), start: f32, ignition: usize) -> Self {
        let units = |at: f64| {
            let within = (at.fract() * f64::from(UNITS)).round() as i32;
            at as i32 * UNITS + within.clamp(1, UNITS - 1)
        };
        Self { point: (units(row), units(col)), start, ignition: ignition as u32 }
    }

    pub fn cell(&self) -> Cell {
        ((self.point.0 / UNITS) as usize, (self.point.1 / UNITS) as usize)
    }
}

/// A node as `row << 16 | column`, or above those, a seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Anchor(u32);

impl Anchor {
    const FIRST_SEED: u32 = 0xFE00_0000;
    const NONE: Self = Self(u32::MAX);

    fn of_node((row, col): Cell) -> Self {
        Self((row << 16 | col) as u32)
    }

    fn node(self) -> Cell {
        (self.0 as usize >> 16, self.0 as usize & 0xFFFF)
    }

    fn seed(self) -> Option<usize> {
        self.0.checked_sub(Self::FIRST_SEED).map(|index| index as usize)
    }
}

/// When fire reaches a point, and from where.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reached {
    pub time: f32,
    pub anchor: Anchor,
}

impl Default for Reached {
    fn default() -> Self {
        Self { time: f32::INFINITY, anchor: Anchor::NONE }
    }
}

#[derive(Clone, Copy, Debug)]
struct Node {
    reached: Reached,
    /// The anchor whose line was last tried: neighbours mostly offer the same one.
    tried: Anchor,
    /// The ignition plus 1 once the node has been expanded, and 0 before.
    settled_by: u32,
}

impl Default for Node {
    fn default() -> Self {
        Self { reached: Reached::default(), tried: Anchor::NONE, settled_by: 0 }
    }
}

/// A grown fire: the lattice's nodes, and the centres of the cells that burned.
#[derive(Clone, Debug)]
pub(super) struct Burn {
    shape: (usize, usize),
    refine: usize,
    /// The distance between nodes, in [`UNITS`].
    spacing: i32,
    seeds: Vec<Seed>,
    nodes: Sparse<Node>,
    pub centres: Sparse<Reached>,
}

impl Burn {
    pub const MAX_SEEDS: usize = 1 << 24;

    pub fn new((rows, cols): (usize, usize), refine: usize) -> Result<Self, WildfireError> {
        let valid = (1..=MAX_REFINE).contains(&refine);
        require("the refinement", refine as f64, valid, "from 1 to 8")?;
        at_most("refined cells along a side", (rows.max(cols) * refine) as u64, MAX_SIDE)?;
        Ok(Self {
            shape: (rows, cols),
            refine,
            spacing: UNITS / refine as i32,
            seeds: Vec::new(),
            nodes: Sparse::new((rows * refine + 1, cols * refine + 1)),
            centres: Sparse::new((rows, cols)),
        })
    }

    /// Forgets the last fire and takes the seeds of the next, each on a cell that burns.
    pub fn restart(&mut self, seeds: Vec<Seed>) {
        self.seeds = seeds;
        self.nodes.clear();
        self.centres.clear();
    }

    /// Grows the fire from its seeds until minute `until`.
    pub fn grow(
        &mut self,
        travel: &mut Travel,
        until: f32,
        monitor: Monitor,
    ) -> Result<(), Cancelled> {
        let mut search = Search { burn: self, travel, until, queue: BinaryHeap::new() };
        search.plant();
        search.spread(monitor)?;
        self.reach_centres(travel, until, monitor)
    }

    /// Every cell that burned, in no particular order.
    pub fn burned(&self) -> impl Iterator<Item = (Cell, Reached)> {
        self.centres.iter().map(|(cell, &at)| (cell, at)).filter(|(_, at)| at.time.is_finite())
    }

    #[inline(always)]
    fn point(&self, (row, col): Cell) -> Point {
        (row as i32 * self.spacing, col as i32 * self.spacing)
    }

    /// Where an anchor lies, when fire left it, and from which ignition.
    #[inline(always)]
    pub fn origin(&self, anchor: Anchor) -> Seed {
        if let Some(index) = anchor.seed() {
            return self.seeds[index];
        }
        let node = self.nodes.get(anchor.node());
        let point = self.point(anchor.node());
        Seed { point, start: node.reached.time, ignition: node.settled_by - 1 }
    }

    /// The bends of the fire's path, from `anchor` back to a seed.
    pub fn bends(&self, anchor: Anchor) -> impl Iterator<Item = Point> {
        let before = |anchor: &Anchor| {
            anchor.seed().is_none().then(|| self.nodes.get(anchor.node()).reached.anchor)
        };
        std::iter::successors(Some(anchor), before).map(|anchor| self.origin(anchor).point)
    }

    /// The intensity of the front as it reaches a burned cell's centre, where `metric` holds.
    pub fn intensity(&self, conditions: &Conditions, cell: Cell, metric: &Metric) -> f64 {
        let to = centre(cell);
        match self.bends(self.centres.get(cell).anchor).find(|&from| from != to) {
            Some(from) => {
                let heading = (f64::from(to.0 - from.0), f64::from(to.1 - from.1));
                conditions.front_intensity(cell, metric, heading)
            }
            // A front has no direction at the ignition itself.
            None => conditions
                .head(cell, conditions.period_at(self.centres.get(cell).time))
                .map_or(0.0, |head| head.intensity_kw_per_m),
        }
    }

    /// Times the centre of each cell from the nodes nearest to it, and from their anchors.
    fn reach_centres(
        &mut self,
        travel: &mut Travel,
        until: f32,
        monitor: Monitor,
    ) -> Result<(), Cancelled> {
        let (refine, low) = (self.refine as u32, self.refine as u32 / 2);
        let cell_at = |node: usize, cells: usize| {
            let (cell, within) = ((node as u32 / refine) as usize, node as u32 % refine);
            (within == low && cell < cells).then_some(cell)
        };
        // A node that is expanded touches all its neighbours, so the tiles in use hold the first
        // of the nearest nodes of every cell that burns.
        for (count, (first, _)) in self.nodes.iter().enumerate() {
            if count % 16_384 == 0 {
                monitor.report(0.8 + 0.2 * count as f64 / self.nodes.stored() as f64)?;
            }
            if let Some(cell) = cell_at(first.0, self.shape.0).zip(cell_at(first.1, self.shape.1))
                && let Some(reached) = self.reach_centre(travel, cell, first, until)
            {
                *self.centres.get_mut(cell) = reached;
            }
        }
        Ok(())
    }

    #[inline]
    fn reach_centre(
        &self,
        travel: &mut Travel,
        cell: Cell,
        first: Cell,
        until: f32,
    ) -> Option<Reached> {
        // With an even refinement the centre is itself a node.
        let offsets = &[(0, 0), (0, 1), (1, 0), (1, 1)][..if self.refine % 2 == 1 { 4 } else { 1 }];
        let to = centre(cell);
        let mut best = *self.centres.get(cell);
        let mut lines = [Anchor::NONE; 4];
        for (line, offset) in lines.iter_mut().zip(offsets) {
            let at = (first.0 + offset.0, first.1 + offset.1);
            let node = self.nodes.get(at);
            *line = node.reached.anchor;
            if node.settled_by != 0 {
                let time = travel.step(cell, self.point(at), node.reached.time, to);
                if time < best.time {
                    best = Reached { time, anchor: Anchor::of_node(at) };
                }
            }
        }
        for (index, &anchor) in lines.iter().enumerate() {
            if anchor != Anchor::NONE && !lines[..index].contains(&anchor) {
                let Seed { point, start, .. } = self.origin(anchor);
                let limit = (best.time + rounding(start, best.time)).min(until);
                if let Some(time) = travel.arrival(point, start, to, limit) {
                    best = Reached { time, anchor };
                }
            }
        }
        (best.time <= until && best.time.is_finite()).then_some(best)
    }
}

pub(super) fn centre((row, col): Cell) -> Point {
    (row as i32 * UNITS + UNITS / 2, col as i32 * UNITS + UNITS / 2)
}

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

struct Search<'a, 'b> {
    burn: &'a mut Burn,
    travel: &'a mut Travel<'b>,
    until: f32,
    /// Time's bits, which sort as times do, above the node.
    queue: BinaryHeap<Reverse<u64>>,
}

impl Search<'_, '_> {
    /// Offers each seed to the four nodes around it and to its own cell's centre.
    fn plant(&mut self) {
        for index in 0..self.burn.seeds.len() {
            let seed @ Seed { point, start, .. } = self.burn.seeds[index];
            let (cell, anchor) = (seed.cell(), Anchor(Anchor::FIRST_SEED + index as u32));
            let (top, left) = (point.0 / self.burn.spacing, point.1 / self.burn.spacing);
            for (row, col) in [(top, left), (top, left + 1), (top + 1, left), (top + 1, left + 1)] {
                let at = (row as usize, col as usize);
                let time = self.travel.step(cell, point, start, self.burn.point(at));
                if time < self.burn.nodes.get(at).reached.time {
                    self.improve(at, Reached { time, anchor });
                }
            }
            let time = self.travel.step(cell, point, start, centre(cell));
            if time <= self.until && time < self.burn.centres.get(cell).time {
                *self.burn.centres.get_mut(cell) = Reached { time, anchor };
            }
        }
    }

    #[inline(always)]
    fn improve(&mut self, at: Cell, reached: Reached) {
        self.burn.nodes.get_mut(at).reached = reached;
        if reached.time <= self.until {
            let key = u64::from(reached.time.to_bits()) << 32 | u64::from(Anchor::of_node(at).0);
            self.queue.push(Reverse(key));
        }
    }

    fn spread(&mut self, monitor: Monitor) -> Result<(), Cancelled> {
        let nodes = (self.burn.shape.0 * self.burn.shape.1 * self.burn.refine.pow(2)) as f64;
        let mut expanded = 0_u64;
        while let Some(Reverse(key)) = self.queue.pop() {
            let at = Anchor(key as u32).node();
            let reached = self.burn.nodes.get(at).reached;
            if reached.time.to_bits() != (key >> 32) as u32 {
                continue;
            }
            self.expand(at, reached);
            expanded += 1;
            if expanded.is_multiple_of(8192) {
                let by_time = f64::from(reached.time / self.until).powi(2);
                monitor.report(0.8 * by_time.max(expanded as f64 / nodes))?;
            }
        }
        Ok(())
    }

    fn expand(&mut self, at: Cell, Reached { time, anchor }: Reached) {
        let point = self.burn.point(at);
        let period = self.travel.conditions.period_at(time);
        let period_end = self.travel.conditions.periods[period].end;
        let quadrants = [(-1, -1), (-1, 0), (0, -1), (0, 0)].map(|(row, col)| {
            let cell = ((point.0 + row).div_euclid(UNITS), (point.1 + col).div_euclid(UNITS));
            self.travel.metric(cell, period)
        });
        let blocked = quadrants.map(|metric| metric.is_blocked());
        if blocked[0] && blocked[3] || blocked[1] && blocked[2] {
            // Fire must not slip between cells that touch here, and no path needs to bend here.
            return;
        }
        let origin = self.burn.origin(anchor);
        let bend = self.bend(origin, point, time);
        self.burn.nodes.get_mut(at).settled_by = origin.ignition + 1;
        let length = (self.burn.refine as f32).recip();
        for ((rows, cols), [one, other]) in STEPS {
            let heading = (rows as f32, cols as f32);
            let minutes = quadrants[one].minutes(heading).min(quadrants[other].minutes(heading));
            if minutes.is_nan() {
                continue;
            }
            let next = ((at.0 as i32 + rows) as usize, (at.1 as i32 + cols) as usize);
            let node = self.burn.nodes.get_mut(next);
            if node.settled_by != 0 {
                continue;
            }
            let known = node.reached;
            let is_new = std::mem::replace(&mut node.tried, anchor) != anchor;
            let to = self.burn.point(next);
            let mut step = time + minutes * length;
            if step > period_end {
                step = self.travel.arrival(point, time, to, known.time).unwrap_or(f32::INFINITY);
            }
            let step_or_tie = step + rounding(origin.start, step);
            let limit = step_or_tie.min(known.time.next_down());
            if is_new
                && known.anchor != anchor
                && let Some(time) = self.travel.arrival(origin.point, origin.start, to, limit)
            {
                self.improve(next, Reached { time, anchor });
            } else if step_or_tie < known.time {
                self.improve(next, Reached { time: step, anchor: Anchor::of_node(at) });
            }
            if let Some((anchor, bend)) = bend {
                let known = self.burn.nodes.get(next).reached;
                let limit = known.time - rounding(origin.start, known.time);
                if known.anchor != anchor
                    && let Some(time) = self.travel.arrival(bend.point, bend.start, to, limit)
                {
                    self.improve(next, Reached { time, anchor });
                }
            }
        }
    }

    /// A node near where the line from `origin` entered the present wind or patch. Paths bend
    /// there, often by so little that no single step would reveal it.
    fn bend(&mut self, origin: Seed, point: Point, time: f32) -> Option<(Anchor, Seed)> {
        let entry = self.travel.entry(origin.point, origin.start, point, time)?;
        let nearest = |at: i32| ((at + self.burn.spacing / 2) / self.burn.spacing) as usize;
        let at = (nearest(entry.0), nearest(entry.1));
        let anchor = Anchor::of_node(at);
        (self.burn.nodes.get(at).settled_by != 0).then(|| (anchor, self.burn.origin(anchor)))
    }
}
