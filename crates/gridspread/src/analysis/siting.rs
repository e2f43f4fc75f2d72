//! Where new sources would bring the most weight within reach: the greedy answer, exactly.
//!
//! Two facts spare most of the searches. A candidate's gain never rises, so an old gain bounds the
//! present one. And one search from a whole group of candidates reaches all that any of them does,
//! so its gain bounds each of theirs. Groups wait in a heap by their bounds, and only the one on top
//! is split or searched again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::Mutex;

use super::holding_at;
use crate::cost::{Cost, Precision, Router};
use crate::threads::{self, lock};
use crate::{ArrivalField, Cell, Grid, Monitor, SolveError, Source};

/// Gains that differ by this share are tied.
const TIE: f64 = 1e-9;
/// A group's sum is taken in another order than a member's, so its bound is raised by this share.
const ROUNDING: f64 = 1e-10;
/// How many groups each further thread adds to a round of searches.
const GROUPS_A_THREAD: usize = 8;

/// A new source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Site {
    /// Where it is.
    pub cell: Cell,
    /// The weight that it brings within the limit.
    pub gain: f64,
}

/// Some candidates that lie together. The greatest has the highest bound, and then the first cell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Group {
    /// The bits of a gain that no member exceeds. Gains are not negative, so they order as these do.
    bound: u64,
    first: Reverse<Cell>,
    start: usize,
    end: usize,
    /// How many sites had been chosen when the bound was found.
    round: usize,
}

impl Group {
    fn gain(&self) -> f64 {
        f64::from_bits(self.bound)
    }
}

/// Chooses sites one by one.
pub struct Siting<'a> {
    cost: &'a Cost<'a>,
    threads: usize,
    /// Those that no thread is using. Each has checked the whole surface, so they are kept.
    routers: Mutex<Vec<Router<'a>>>,
    /// The weight in each cell that nothing reaches yet.
    left: Grid<f64>,
    /// Each group is a range of these.
    candidates: Vec<Cell>,
    groups: BinaryHeap<Group>,
    chosen: usize,
    searches: usize,
}

impl<'a> Siting<'a> {
    /// Starts from the model's own sources, if it has any. Its limit is how far a source reaches.
    /// `candidates` are open cells.
    pub fn new(
        cost: &'a Cost<'a>,
        weights: Grid<f64>,
        candidates: Vec<Cell>,
        threads: usize,
        monitor: Monitor,
    ) -> Result<Self, SolveError> {
        let mut left = weights;
        if !cost.starts().is_empty() {
            let solved = cost.view().precision(Precision::Double).solve_with(monitor)?;
            let costs = solved.stored_arrivals().expect("costs are reals");
            let cells = left.as_mut_slice().iter_mut().zip(costs);
            cells.filter(|(_, cost)| cost.is_finite()).for_each(|(weight, _)| *weight = 0.0);
        }
        let (routers, groups) = Default::default();
        let mut siting =
            Self { cost, threads, routers, left, candidates, groups, chosen: 0, searches: 0 };
        let parts = siting.split(0..siting.candidates.len());
        siting.search(&parts, monitor)?;
        Ok(siting)
    }

    /// The weight in each cell that no source or site reaches.
    pub fn left(&self) -> &Grid<f64> {
        &self.left
    }

    /// As [`Siting::left`], without a copy.
    pub fn into_left(self) -> Grid<f64> {
        self.left
    }

    /// Chooses up to `count` sites. It stops early when none would gain anything.
    pub fn choose(&mut self, count: usize, monitor: Monitor) -> Result<Vec<Site>, SolveError> {
        let mut sites = Vec::new();
        while sites.len() < count {
            let done = sites.len() as f64 / count as f64;
            let Some(site) = self.best(done, monitor)? else { break };
            let (mut router, left) = (self.router()?, &mut self.left);
            router.reach(&site.cell.into(), monitor, |cell, _| left[cell] = 0.0)?;
            lock(&self.routers).push(router);
            self.chosen += 1;
            sites.push(site);
        }
        Ok(sites)
    }

    /// The first candidate whose gain ties with the greatest.
    fn best(&mut self, done: f64, monitor: Monitor) -> Result<Option<Site>, SolveError> {
        let (mut best, mut least, mut passed) = (None::<Site>, 0.0, Vec::new());
        loop {
            // How many searches are needed is unknown, but seldom more than one a candidate.
            let share = done.max(self.searches as f64 / self.candidates.len() as f64);
            let mut due = Vec::new();
            while due.len() <= self.threads.saturating_sub(1) * GROUPS_A_THREAD
                && let Some(&group) = self.groups.peek().filter(|group| group.gain() >= least)
            {
                let (range, Reverse(cell)) = (group.start..group.end, group.first);
                let is_known = range.len() == 1 && group.round == self.chosen;
                if is_known && !due.is_empty() {
                    break;
                }
                self.groups.pop();
                if best.is_some_and(|best| best.cell <= cell) {
                    passed.push(group);
                } else if is_known {
                    least = f64::max(least, group.gain() * (1.0 - TIE));
                    best = Some(Site { cell, gain: group.gain() });
                    passed.push(group);
                } else {
                    due.extend(self.split(range));
                }
            }
            if due.is_empty() {
                self.groups.extend(passed);
                return Ok(best);
            }
            monitor.report(share)?;
            self.search(&due, Monitor::new(&holding_at(share, monitor)))?;
        }
    }

    /// Divides candidates among the quarters of their bounding box, or singly if it is one cell.
    fn split(&mut self, range: Range<usize>) -> Vec<Range<usize>> {
        let cells = &mut self.candidates[range.clone()];
        let middle = |of: fn(&Cell) -> usize| {
            let (least, most) = (cells.iter().map(of).min(), cells.iter().map(of).max());
            least.unwrap_or(0).midpoint(most.unwrap_or(0))
        };
        let (row, col) = (middle(|cell| cell.0), middle(|cell| cell.1));
        let quarter = |cell: &Cell| (cell.0 > row, cell.1 > col);
        cells.sort_unstable_by_key(quarter);
        let (mut parts, mut start) = (Vec::new(), range.start);
        for part in cells.chunk_by(|a, b| quarter(a) == quarter(b)) {
            let size = if part.len() == range.len() { 1 } else { part.len() };
            parts.extend((start..start + part.len()).step_by(size).map(|at| at..at + size));
            start += part.len();
        }
        parts
    }

    /// Finds the gain of each range of candidates, and keeps as groups those that have any.
    fn search(&mut self, ranges: &[Range<usize>], monitor: Monitor) -> Result<(), SolveError> {
        let found = Mutex::new(Vec::new());
        let search = |(): &mut (), index: u64, monitor: Monitor| {
            let Range { start, end } = ranges[index as usize];
            let (cells, mut router, mut gain) = (&self.candidates[start..end], self.router()?, 0.0);
            let source = Source::new(cells.iter().copied());
            router.reach(&source, monitor, |cell, _| gain += self.left[cell])?;
            lock(&self.routers).push(router);
            let bound = if cells.len() == 1 { gain } else { gain * (1.0 + ROUNDING) }.to_bits();
            let first = Reverse(*cells.iter().min().expect("no range is empty"));
            lock(&found).push(Group { bound, first, start, end, round: self.chosen });
            Ok::<(), SolveError>(())
        };
        threads::monitored(self.threads, ranges.len() as u64, monitor, || Ok(()), search)?;
        self.groups.extend(lock(&found).drain(..).filter(|group| group.gain() > 0.0));
        self.searches += ranges.len();
        Ok(())
    }

    /// On one thread, it visits cells in a fixed order, so no sum depends on the threads.
    fn router(&self) -> Result<Router<'a>, SolveError> {
        let idle = lock(&self.routers).pop();
        idle.map_or_else(|| self.cost.view().threads(1).router(), Ok)
    }
}
