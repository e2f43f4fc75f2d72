//! The kept solver's method, which needs no heap.
//!
//! The cells that wait to pass their times on are an unsorted list, the *front*. Each round takes
//! those that are less than about a step behind the earliest, and lowers the times around them. A
//! cell that was taken too soon just waits again, so the order only saves work: as in the engine,
//! lowering times until none changes ends at Dijkstra's bits. Which neighbours improve is too random
//! to branch on, so no inner loop does.

use std::f64::consts::SQRT_2;
use std::ops::Range;

use fearless_simd::{Simd, SimdBase, SimdMask, f64x4, u16x8};

use super::board::Board;
use crate::engine::earlier;
use crate::vector::{self, vectorised};
use crate::{memory, stop};

/// A *way* is a step, as an index into the 3×3 block around the cell that it leaves.
const NO_WAY: u8 = 4;
/// A cell's state is the way into it, and this bit while it is in the front.
const WAITING: u8 = 16;

/// The earliest of this many cells of the front stands for the earliest of all.
const FLOOD_SAMPLES: usize = 8;
/// A search has only a few good cells in its front, so it needs more.
const SEARCH_SAMPLES: usize = 32;
/// The most cells whose steps are taken before their neighbours join the front.
const BATCH: usize = 128;
/// Cells that follow one another in the front often touch, and a load that overlaps a recent store
/// stalls. So a batch is taken in this many interleaved passes.
const PASSES: usize = 3;
/// More than rounding can add to or take from a route's cost, as a share of it.
const ROUNDING: f64 = 1e-6;

const SHUT: f64 = f64::INFINITY;
/// What to add to the steps to the row above or below, by the cell's two corner bits for it.
static GATES: [[f64; 4]; 4] = [
    [SHUT, 0.0, SHUT, SHUT],
    [0.0, 0.0, SHUT, SHUT],
    [SHUT, 0.0, 0.0, SHUT],
    [0.0, 0.0, 0.0, SHUT],
];

/// Each set of ways, as a list.
static WAYS: [[u16; 8]; 512] = {
    let (mut lists, mut set) = ([[0; 8]; 512], 0);
    while set < lists.len() {
        let (mut rest, mut count) = (set & !(1 << NO_WAY), 0);
        while rest != 0 {
            lists[set][count] = rest.trailing_zeros() as u16;
            (rest, count) = (rest & (rest - 1), count + 1);
        }
        set += 1;
    }
    lists
};

/// What the steps out of some due cells have improved.
struct Batch {
    len: usize,
    /// The cells, in the order that their steps were taken.
    places: [usize; BATCH],
    /// For each cell, a set of ways.
    improved: [u16; BATCH],
    /// The same as one list. Each is the cell's index above four bits of a way.
    gains: [u16; 8 * BATCH],
}

/// The times of one solve, by place, and all the room that it can need.
#[derive(Clone, Debug)]
pub struct Spread {
    times: Vec<f64>,
    /// What an unreached cell holds: the first time past the limit, so no later one is ever kept.
    ceiling: f64,
    states: Vec<u8>,
    /// What each way adds to a place.
    offsets: [isize; 16],
    /// Its first `waiting` places are the front.
    front: Vec<usize>,
    waiting: usize,
    /// The places that this round takes.
    due: Vec<usize>,
}

impl Spread {
    pub fn new(board: &Board) -> Self {
        let (places, stride) = (board.costs.len(), board.stride as isize);
        Self {
            times: memory::filled(places, f64::INFINITY),
            ceiling: f64::INFINITY,
            states: memory::filled(places, NO_WAY),
            offsets: std::array::from_fn(|way| {
                (way as isize / 3 - 1) * stride + way as isize % 3 - 1
            }),
            front: memory::filled(places, 0),
            waiting: 0,
            due: memory::filled(places, 0),
        }
    }

    /// Makes every cell unreached.
    pub fn clear(&mut self, until: f64) {
        (self.ceiling, self.waiting) = (until.next_up(), 0);
        self.times.fill(self.ceiling);
        self.states.fill(NO_WAY);
    }

    /// Starts from an open cell.
    #[inline]
    pub fn start(&mut self, place: usize, time: f64) {
        if time < self.times[place] {
            self.times[place] = time;
            self.front[self.waiting] = place;
            self.waiting += usize::from(self.states[place] < WAITING);
            self.states[place] = WAITING | NO_WAY;
        }
    }

    /// Takes out of the front each start that a step from another will improve. Of a flee map's,
    /// that leaves only the few that matter.
    pub fn drop_beaten_starts(&mut self, board: &Board) {
        let waiting = std::mem::take(&mut self.waiting);
        vectorised!(vector::detect(), simd => for index in 0..waiting {
            let place = self.front[index];
            let mut best = f64x4::splat(simd, SHUT);
            for (first, steps) in steps_around(simd, &board.costs, place, board.stride, board.corners[place]) {
                best = best.min(f64x4::from_slice(simd, &self.times[first..first + 4]) + steps);
            }
            let stays = best.simd_ge(self.times[place]).all_true();
            self.front[self.waiting] = place;
            self.waiting += usize::from(stays);
            self.states[place] = NO_WAY + WAITING * u8::from(stays);
        });
    }

    /// Fills `out` with the times from `first` on. Infinity is never.
    pub fn read(&self, first: usize, out: &mut [f64]) {
        for (out, &time) in out.iter_mut().zip(&self.times[first..]) {
            *out = if time < self.ceiling { time } else { f64::INFINITY };
        }
    }

    pub fn time(&self, place: usize) -> f64 {
        let mut time = [0.0];
        self.read(place, &mut time);
        time[0]
    }

    pub fn parent(&self, place: usize) -> Option<usize> {
        let way = self.states[place] & !WAITING;
        (way != NO_WAY).then(|| place.wrapping_add_signed(-self.offsets[usize::from(way)]))
    }

    /// Spreads until every time is final.
    pub fn flood(&mut self, board: &Board) {
        // No step enters the border, so it is a goal that is never reached. Adding -0 compiles to
        // nothing.
        self.run::<FLOOD_SAMPLES>(board, 0, |_| -0.0);
    }

    /// Spreads until the goal's time is final. `to_go` is no more than the cost from a place to it.
    pub fn search(&mut self, board: &Board, goal: usize, to_go: impl Fn(usize) -> f64) {
        self.run::<SEARCH_SAMPLES>(board, goal, to_go);
    }

    fn run<const SAMPLES: usize>(
        &mut self,
        board: &Board,
        goal: usize,
        to_go: impl Fn(usize) -> f64,
    ) {
        let mut batch =
            Batch { len: 0, places: [0; BATCH], improved: [0; BATCH], gains: [0; 8 * BATCH] };
        vectorised!(vector::detect(), simd => for round in 0.. {
            stop::checkpoint_at(round);
            let last = self.times[goal] + self.times[goal].abs() * ROUNDING;
            let taken = self.take_due(earlier(self.bound::<SAMPLES>(board, &to_go), last), &to_go);
            if taken == 0 {
                break;
            }
            for first in (0..taken).step_by(BATCH) {
                self.step_out(simd, board, first..taken.min(first + BATCH), &mut batch);
                self.gather(simd, &mut batch);
            }
        });
    }

    /// The end of this round. Whatever the costs, it takes about one cell in `SAMPLES` or more.
    #[inline(always)]
    fn bound<const SAMPLES: usize>(&self, board: &Board, to_go: impl Fn(usize) -> f64) -> f64 {
        let (mut earliest, mut step) = (f64::INFINITY, f64::INFINITY);
        for sample in 0..SAMPLES.min(self.waiting) {
            let place = self.front[sample * self.waiting.max(SAMPLES) / SAMPLES];
            earliest = earlier(earliest, self.times[place] + to_go(place));
            step = earlier(step, board.costs[place]);
        }
        // Just under a step, lest a cell be taken together with the one that improves it.
        earliest + 0.99 * step
    }

    /// Moves the cells that are due by `bound` out of the front, and counts them.
    #[inline(always)]
    fn take_due(&mut self, bound: f64, to_go: impl Fn(usize) -> f64) -> usize {
        let (front, due) = (&mut self.front[..self.waiting], &mut self.due[..self.waiting]);
        let (times, mut taken) = (&self.times[..], 0);
        for index in 0..front.len() {
            let place = front[index];
            (front[index - taken], due[taken]) = (place, place);
            taken += usize::from(times[place] + to_go(place) <= bound);
        }
        self.waiting -= taken;
        taken
    }

    /// Takes every step out of some due cells, which fill the batch.
    #[inline(always)]
    fn step_out<S: Simd>(&mut self, simd: S, board: &Board, due: Range<usize>, batch: &mut Batch) {
        let (due, places) = (&self.due[due], self.times.len());
        let (times, states) = (&mut self.times[..], &mut self.states[..places]);
        let (costs, corners, mut done) = (&board.costs[..places], &board.corners[..places], 0);
        for mut index in 0..PASSES {
            while let Some(&place) = due.get(index) {
                states[place] &= !WAITING;
                let steps = steps_around(simd, costs, place, board.stride, corners[place]);
                batch.improved[done % BATCH] = lower_around(simd, times, times[place], steps);
                batch.places[done % BATCH] = place;
                (index, done) = (index + PASSES, done + 1);
            }
        }
        batch.len = done;
    }

    /// Puts the cells that a batch improved in the front. The last way into each is its best.
    #[inline(always)]
    fn gather<S: Simd>(&mut self, simd: S, batch: &mut Batch) {
        let mut count = 0;
        for (index, &ways) in (0..).zip(&batch.improved[..batch.len]) {
            let list = u16x8::load_array_ref(simd, &WAYS[usize::from(ways) % WAYS.len()]);
            (list | index << 4).store_slice(&mut batch.gains[count..count + 8]);
            count += ways.count_ones() as usize;
        }
        let (front, states, mut waiting) =
            (&mut self.front[..], &mut self.states[..], self.waiting);
        for &gain in &batch.gains[..count] {
            let (from, way) = (batch.places[usize::from(gain >> 4) % BATCH], gain as u8 % 16);
            let place = from.wrapping_add_signed(self.offsets[usize::from(way)]);
            front[waiting] = place;
            waiting += usize::from(states[place] < WAITING);
            states[place] = WAITING | way;
        }
        self.waiting = waiting;
    }
}

/// For each row of the block around a cell, its first place and the costs of the steps to it.
#[inline(always)]
fn steps_around<S: Simd>(
    simd: S,
    costs: &[f64],
    place: usize,
    stride: usize,
    corners: u8,
) -> [(usize, f64x4<S>); 3] {
    const SLANTED: [f64; 4] = [SQRT_2 / 2.0, 0.5, SQRT_2 / 2.0, 0.5];
    let (cost, corners) = (costs[place], usize::from(corners));
    let rows = [
        (place - stride - 1, &SLANTED, &GATES[corners & 3]),
        (place - 1, &[0.5; 4], &[0.0, SHUT, 0.0, SHUT]),
        (place + stride - 1, &SLANTED, &GATES[corners >> 2 & 3]),
    ];
    let mut steps = [(0, f64x4::splat(simd, 0.0)); 3];
    for (row, (first, half_lengths, gates)) in rows.into_iter().enumerate() {
        let sums = f64x4::from_slice(simd, &costs[first..first + 4]) + cost;
        let open = sums * f64x4::load_array_ref(simd, half_lengths);
        steps[row] = (first, open + f64x4::load_array_ref(simd, gates));
    }
    steps
}

/// Offers a cell's time to its neighbours. Gives the ways that improved one.
#[inline(always)]
fn lower_around<S: Simd>(
    simd: S,
    times: &mut [f64],
    now: f64,
    steps: [(usize, f64x4<S>); 3],
) -> u16 {
    let mut ways = 0;
    for (row, (first, steps)) in steps.into_iter().enumerate() {
        let times = &mut times[first..first + 4];
        let (offers, old) = (steps + now, f64x4::from_slice(simd, times));
        // A select here would become a masked store, which is several times slower on AMD.
        offers.min(old).store_slice(times);
        ways += (offers.simd_lt(old).to_bitmask() as u16) << (3 * row);
    }
    ways
}
