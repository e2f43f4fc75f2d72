//! The tiles that wait for a visit, by their earliest pending improvement.
//!
//! Blocks of tiles are dealt out among the threads, so that a tile's neighbours are mostly in its
//! own core's cache. A thread serves its own tiles until it gets ahead of the rest, and then helps.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::TILE;
use super::tiles::Tiling;
use super::times::{rank, ranked};

/// The most tiles that a thread takes at once, so that the queue seldom changes cores.
const LARGEST_BATCH: usize = 16;

/// The side of a block, in cells.
const BLOCK: usize = 16 * TILE;

const NOT_QUEUED: f64 = f64::INFINITY;

/// Tiles, each after the [`rank`] of its time.
type Heap = BinaryHeap<Reverse<(i64, usize)>>;

#[derive(Debug)]
pub struct Queue {
    tiling: Tiling,
    /// One for each thread.
    heaps: Vec<Heap>,
    /// The time of each tile's entry; any other is stale.
    times: Vec<f64>,
    /// Tiles later than this are not handed out.
    pub deadline: f64,
    pace: Pace,
}

/// How far time moves while half the front is visited: the lead that a thread may take.
#[derive(Debug, Default)]
struct Pace {
    lead: f64,
    since: f64,
    visits: usize,
}

fn first(heap: &Heap) -> f64 {
    heap.peek().map_or(NOT_QUEUED, |Reverse((bits, _))| ranked(*bits))
}

impl Queue {
    pub fn new(tiling: Tiling) -> Self {
        let (heaps, times) = (vec![Heap::new()], vec![NOT_QUEUED; tiling.count()]);
        Self { tiling, heaps, times, deadline: f64::INFINITY, pace: Pace::default() }
    }

    /// Empties the queue, at the cost of only the tiles that are in it.
    pub fn clear(&mut self) {
        for Reverse((_, tile)) in self.heaps.iter_mut().flat_map(Heap::drain) {
            self.times[tile] = NOT_QUEUED;
        }
        self.heaps.truncate(1);
        (self.deadline, self.pace) = (f64::INFINITY, Pace::default());
    }

    pub fn deal(&mut self, threads: usize) {
        for entry in
            std::mem::replace(&mut self.heaps, vec![Heap::new(); threads]).into_iter().flatten()
        {
            self.heap_of(entry.0.1).push(entry);
        }
    }

    fn heap_of(&mut self, tile: usize) -> &mut Heap {
        let owner = match self.heaps.len() {
            1 => 0,
            threads => {
                let (top, left) = self.tiling.origin(tile);
                (top / BLOCK * (threads.isqrt() | 1) + left / BLOCK) % threads
            }
        };
        &mut self.heaps[owner]
    }

    /// The number of entries, stale ones included.
    pub fn size(&self) -> usize {
        self.heaps.iter().map(Heap::len).sum()
    }

    pub fn push(&mut self, tile: usize, time: f64) {
        if time < self.times[tile] {
            self.times[tile] = time;
            self.heap_of(tile).push(Reverse((rank(time), tile)));
        }
    }

    /// Fills `batch` with a thread's next tiles: so small a part of the front that their order
    /// hardly matters. It stays empty only if no tile is due.
    pub fn take(&mut self, thread: usize, batch: &mut Vec<usize>) {
        let most = (self.size() / 32).clamp(1, LARGEST_BATCH);
        batch.clear();
        while batch.is_empty() {
            let Some((index, last)) = self.choose(thread) else { return };
            let heap = &mut self.heaps[index];
            while batch.len() < most && first(heap) <= last {
                let Some(Reverse((bits, tile))) = heap.pop() else { break };
                if rank(self.times[tile]) == bits {
                    self.times[tile] = NOT_QUEUED;
                    batch.push(tile);
                }
            }
        }
        self.pace.visits += batch.len();
    }

    /// The tile that a thread is likely to take next.
    pub fn upcoming(&self, thread: usize) -> Option<usize> {
        self.heaps[thread].peek().map(|&Reverse((_, tile))| tile)
    }

    /// The heap that a thread should serve, and up to what time.
    fn choose(&mut self, thread: usize) -> Option<(usize, f64)> {
        let firsts = self.heaps.iter().map(first).enumerate();
        let (earliest, now) = firsts.min_by(|a, b| a.1.total_cmp(&b.1))?;
        if now == NOT_QUEUED || now > self.deadline {
            return None;
        }
        if 2 * self.pace.visits > self.size() {
            self.pace = Pace { lead: (now - self.pace.since).max(0.0), since: now, visits: 0 };
        }
        let last = (now + self.pace.lead).min(self.deadline).min(f64::MAX);
        Some((if first(&self.heaps[thread]) <= last { thread } else { earliest }, last))
    }
}
