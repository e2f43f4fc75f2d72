//! Hands tiles to threads, the one with the earliest pending improvement first.
//!
//! The order only saves work. Any order, and even two threads in one tile, gives the same result.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::lane::Stamp;
use super::port::Port;
use super::tiles::{Tiles, Tiling, lock};
use super::worker::Worker;
use super::{Ground, Lane, Plan, Rule, vector};
use crate::{Cancelled, Monitor};

/// The most tiles that a thread takes at once, so that the queue seldom changes cores.
const LARGEST_BATCH: usize = 16;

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

#[derive(Debug)]
struct Queue {
    /// Times are never negative, so they order as their bits do.
    heap: BinaryHeap<Reverse<(u64, usize)>>,
    /// Each tile's entry in the heap; any other is stale.
    keys: Vec<u64>,
    deadline: f64,
    busy: usize,
    asleep: usize,
    is_over: bool,
}

const NOT_QUEUED: u64 = u64::MAX;

impl Queue {
    fn push(&mut self, tile: usize, time: f64) {
        if time.to_bits() < self.keys[tile] {
            self.keys[tile] = time.to_bits();
            self.heap.push(Reverse((time.to_bits(), tile)));
        }
    }

    fn pop(&mut self) -> Option<usize> {
        while self.heap.peek()?.0.0 <= self.deadline.to_bits() {
            let Reverse((key, tile)) = self.heap.pop()?;
            if self.keys[tile] == key {
                self.keys[tile] = NOT_QUEUED;
                return Some(tile);
            }
        }
        None
    }

    /// The earliest tiles: so small a part of the front that their order hardly matters.
    fn take<'a>(&mut self, batch: &'a mut [usize; LARGEST_BATCH]) -> &'a [usize] {
        let most = if self.is_over { 0 } else { (self.heap.len() / 32).clamp(1, LARGEST_BATCH) };
        let tiles = std::iter::from_fn(|| self.pop());
        let count = batch[..most].iter_mut().zip(tiles).map(|(slot, tile)| *slot = tile).count();
        &batch[..count]
    }

    fn reset(&mut self) {
        for Reverse((_, tile)) in self.heap.drain() {
            self.keys[tile] = NOT_QUEUED;
        }
        (self.deadline, self.busy, self.is_over) = (f64::INFINITY, 0, false);
    }
}

#[derive(Debug)]
pub struct Scheduler {
    queue: Mutex<Queue>,
    work_or_end: Condvar,
}

impl Scheduler {
    pub fn new(tiling: Tiling) -> Self {
        let (heap, keys) = (BinaryHeap::new(), vec![NOT_QUEUED; tiling.count()]);
        let queue = Queue { heap, keys, deadline: 0.0, busy: 0, asleep: 0, is_over: false };
        Self { queue: Mutex::new(queue), work_or_end: Condvar::new() }
    }

    /// Spreads from the plan's sources until every time is final, or every time that the goal needs.
    pub fn run<T: Lane>(
        &mut self,
        rule: &impl Rule<T>,
        ground: &dyn Ground<T>,
        tiles: &Tiles<'_, T::Stored>,
        plan: &Plan,
        monitor: Monitor<'_>,
        goal: Option<Goal<'_>>,
    ) -> Result<(), Cancelled> {
        self.seed(ground, tiles, plan);
        let level = vector::detect();
        let new_worker = || Worker::new(rule, ground, Port::new(tiles, level));
        let mut worker = new_worker();
        let mut batches = 0;
        let mut round = || {
            let is_over = self.work(&mut worker, BATCHES_A_ROUND, || {
                if let Some(goal) = goal.as_ref().filter(|goal| batches % goal.interval == 0) {
                    let deadline = (goal.deadline)();
                    lock(&self.queue).deadline = deadline;
                }
                batches += 1;
            });
            if is_over { Ok(true) } else { monitor.report(tiles.share_touched()).map(|()| false) }
        };
        if round()? {
            return Ok(());
        }
        let assist = || {
            let (_end, mut worker) = (EndOnDrop(self), new_worker());
            while !self.work(&mut worker, usize::MAX, || ()) {}
        };
        on_threads(plan.threads_for(tiles.tiling.cells()), assist, || {
            let _end = EndOnDrop(self);
            while !round()? {}
            Ok(())
        })
    }

    fn seed<T: Lane>(&self, ground: &dyn Ground<T>, tiles: &Tiles<'_, T::Stored>, plan: &Plan) {
        let mut queue = lock(&self.queue);
        queue.reset();
        for (_, cell, start) in plan.seeds().filter(|&(_, cell, _)| !ground.is_barrier(cell)) {
            if let Some(tile) = tiles.offer(cell, Stamp::from_time(start)) {
                queue.push(tile, start);
            }
        }
    }

    /// Visits up to `most` batches of tiles, or sleeps a while if there are none. Gives whether the
    /// solve is over.
    fn work<T: Lane, R: Rule<T>>(
        &self,
        worker: &mut Worker<'_, '_, T, R>,
        most: usize,
        mut after_batch: impl FnMut(),
    ) -> bool {
        let (mut queue, mut batch) = (lock(&self.queue), [0; LARGEST_BATCH]);
        for _ in 0..most {
            let batch = queue.take(&mut batch);
            if batch.is_empty() {
                if queue.is_over || queue.busy == 0 {
                    return true;
                }
                queue.asleep += 1;
                let woken = self.work_or_end.wait_timeout(queue, NAP);
                woken.unwrap_or_else(PoisonError::into_inner).0.asleep -= 1;
                return false;
            }
            queue.busy += 1;
            let wake = queue.asleep > 0 && queue.heap.len() >= WORTH_WAKING;
            drop(queue);
            if wake {
                self.work_or_end.notify_one();
            }
            batch.iter().for_each(|&tile| worker.visit(tile));
            after_batch();
            queue = lock(&self.queue);
            queue.busy -= 1;
            worker.port.woken.drain(..).for_each(|(tile, time)| queue.push(tile, time));
        }
        false
    }
}

/// Ends the solve for every thread when one leaves: done, cancelled or panicking.
struct EndOnDrop<'a>(&'a Scheduler);

impl Drop for EndOnDrop<'_> {
    fn drop(&mut self) {
        lock(&self.0.queue).is_over = true;
        self.0.work_or_end.notify_all();
    }
}

/// Runs `lead` on this thread and `assist` on the rest of `threads`. They must share out the work
/// as they go, because a thread that the system refuses is done without.
pub fn on_threads<A>(threads: usize, assist: impl Fn() + Sync, lead: impl FnOnce() -> A) -> A {
    if threads == 1 {
        return lead();
    }
    std::thread::scope(|scope| {
        for _ in 1..threads {
            let _refusal = std::thread::Builder::new().spawn_scoped(scope, &assist);
        }
        lead()
    })
}
