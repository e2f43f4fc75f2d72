//! Hands tiles to threads, the one with the earliest pending improvement first.
//!
//! The order only saves work. Any order, and even two threads in one tile, gives the same result.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::any_angle::straight::{self, Offer};
use super::halo_exchange::HaloExchange;
use super::lane::Stamp;
use super::queue::Queue;
use super::tiles::{Tiles, Tiling};
use super::worker::{Visitor, Worker};
use super::{CellReader, Floors, Lane, Plan, Rule};
use crate::threads::{lock, on_threads};
use crate::{Cancelled, Monitor, vector};

/// Batches between reports to the monitor. Other threads start after as many, so that a small job
/// never pays for them.
const BATCHES_A_ROUND: usize = 128;

/// Waking a thread takes as long as a visit, so it sleeps on while fewer tiles than this wait.
const WORTH_WAKING: usize = 8;

/// How long the calling thread may sleep without a report to the monitor.
const NAP: Duration = Duration::from_millis(10);

/// Lets a search stop before the whole grid is solved.
pub struct Goal<'a> {
    /// A time past which nothing matters, given the times so far.
    pub deadline: &'a dyn Fn() -> f64,
    /// How many batches of tiles to visit between asking.
    pub interval: usize,
}

/// What holds a spread back, besides its plan's limit.
pub struct Bounds<'a, T> {
    pub goal: Option<Goal<'a>>,
    pub floors: Floors<'a, T>,
}

#[derive(Debug)]
struct State {
    queue: Queue,
    busy: usize,
    asleep: usize,
    is_over: bool,
}

#[derive(Debug)]
pub struct Scheduler {
    state: Mutex<State>,
    work_or_end: Condvar,
}

impl Scheduler {
    pub fn new(tiling: Tiling) -> Self {
        let state = State { queue: Queue::new(tiling), busy: 0, asleep: 0, is_over: false };
        Self { state: Mutex::new(state), work_or_end: Condvar::new() }
    }

    /// Spreads from the plan's sources until every time is final, or every time that the goal needs.
    pub fn run<T: Lane>(
        &mut self,
        rule: &impl Rule<T>,
        reader: &dyn CellReader<T>,
        tiles: &Tiles<'_, T::Stored>,
        plan: &Plan,
        monitor: Monitor<'_>,
        Bounds { goal, floors }: Bounds<'_, T>,
    ) -> Result<(), Cancelled> {
        let lines = |index, offer: Offer<'_>| straight::around(rule, reader, plan, index, offer);
        self.seed(reader, floors, tiles, plan, &lines);
        let level = vector::detect();
        let new_worker = || Worker::new(rule, reader, floors, HaloExchange::new(tiles, level));
        let assist = |thread| {
            let (_end, mut worker) = (EndOnDrop(self), new_worker());
            while !self.work(thread, &mut worker, usize::MAX, &mut || ()) {}
        };
        self.lead(&mut new_worker(), &assist, tiles, plan, monitor, goal)
    }

    /// The calling thread's part. Unless the first round ends the solve, it starts others to `assist`.
    fn lead(
        &self,
        worker: &mut dyn Visitor,
        assist: &(dyn Fn(usize) + Sync),
        tiles: &Tiles<'_, impl Stamp>,
        plan: &Plan,
        monitor: Monitor<'_>,
        goal: Option<Goal<'_>>,
    ) -> Result<(), Cancelled> {
        let mut batches = 0;
        let mut round = || {
            let is_over = self.work(0, worker, BATCHES_A_ROUND, &mut || {
                if let Some(goal) = goal.as_ref().filter(|goal| batches % goal.interval == 0) {
                    let deadline = (goal.deadline)();
                    lock(&self.state).queue.deadline = deadline;
                }
                batches += 1;
            });
            if is_over { Ok(true) } else { monitor.report(tiles.share_touched()).map(|()| false) }
        };
        if round()? {
            return Ok(());
        }
        let threads = plan.threads_for(tiles.tiling.cells());
        lock(&self.state).queue.deal(threads);
        on_threads(threads, assist, || {
            let _end = EndOnDrop(self);
            while !round()? {}
            Ok(())
        })
    }

    /// Offers each source's cells, and the ends of its straight `lines` if it has any.
    fn seed<T: Lane>(
        &self,
        reader: &dyn CellReader<T>,
        floors: Floors<'_, T>,
        tiles: &Tiles<'_, T::Stored>,
        plan: &Plan,
        lines: &dyn Fn(usize, Offer<'_>),
    ) {
        let State { queue, is_over, .. } = &mut *lock(&self.state);
        *is_over = false;
        queue.clear();
        let mut offer = |cell, start| {
            let start = T::Stored::from_time(start);
            if let Some(tile) = tiles.offer(cell, start) {
                queue.push(tile, start.to_time());
            }
        };
        for (_, cell, start) in plan.seeds().filter(|&(_, cell, _)| !reader.is_barrier(cell)) {
            let floor = floors.map(|floors| floors.value(cell).widen(Default::default()));
            offer(cell, floor.map_or(start, Stamp::to_time));
        }
        (0..plan.sources.len()).for_each(|index| lines(index, &mut offer));
    }

    /// Visits up to `most` batches of tiles, or sleeps a while if there are none. Gives whether the
    /// solve is over.
    fn work(
        &self,
        thread: usize,
        worker: &mut dyn Visitor,
        most: usize,
        after_batch: &mut dyn FnMut(),
    ) -> bool {
        let (mut state, mut batch) = (lock(&self.state), Vec::new());
        for _ in 0..most {
            state.queue.take(thread, &mut batch);
            if state.is_over || (batch.is_empty() && state.busy == 0) {
                return true;
            }
            if batch.is_empty() {
                state.asleep += 1;
                let woken = self.work_or_end.wait_timeout(state, NAP);
                woken.unwrap_or_else(PoisonError::into_inner).0.asleep -= 1;
                return false;
            }
            state.busy += 1;
            let wake = state.asleep > 0 && state.queue.size() >= WORTH_WAKING;
            let upcoming = state.queue.upcoming(thread);
            drop(state);
            if wake {
                self.work_or_end.notify_one();
            }
            for (index, &tile) in batch.iter().enumerate() {
                worker.visit(tile, batch.get(index + 1).copied().or(upcoming));
            }
            after_batch();
            state = lock(&self.state);
            state.busy -= 1;
            worker.woken().drain(..).for_each(|(tile, time)| state.queue.push(tile, time));
        }
        false
    }
}

/// Ends the solve for every thread when one leaves: done, cancelled or panicking.
struct EndOnDrop<'a>(&'a Scheduler);

impl Drop for EndOnDrop<'_> {
    fn drop(&mut self) {
        lock(&self.0.state).is_over = true;
        self.0.work_or_end.notify_all();
    }
}
