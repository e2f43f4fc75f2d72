//! The timed solver for games on boards of up to 128 cells, Pommerman's among them.
//!
//! A set of cells is one `u128`, so a bomb's whole cross is a few operations with no loop, and the
//! timeline keeps it as it is. A set of bombs, or of ticks, is one `u64`, so nothing is sorted.

use std::iter;

use fearless_simd::{Level, Simd, dispatch};

use super::square::Packed;
use super::timeline::Burst;
use super::{Blast, BlastTimeline, Bomb, Detonation, Items, Square, Trigger};

const CELLS: usize = u128::BITS as usize;
const BOMBS: usize = u64::BITS as usize;
const TICKS: usize = u64::BITS as usize;

/// `SPACED[step]` is the set of every `step`th cell from cell 0: a column, on a board that wide.
static SPACED: [u128; CELLS + 1] = {
    let mut sets = [0; CELLS + 1];
    let mut step = 1;
    while step <= CELLS {
        let mut cell = 0;
        while cell < CELLS {
            sets[step] |= 1 << cell;
            cell += step;
        }
        step += 1;
    }
    sets
};

/// `FROM[cell]` is the set of that cell and all after it. A load is quicker than a wide shift.
static FROM: [u128; CELLS + 1] = {
    let mut sets = [0; CELLS + 1];
    let mut cell = 0;
    while cell < CELLS {
        sets[cell] = u128::MAX << cell;
        cell += 1;
    }
    sets
};

/// The members of a set, in order.
#[inline(always)]
pub(super) fn ones(mut set: u128) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        first
    })
}

/// The board as sets of cells.
struct Sets {
    /// Walls, and all that is past the last cell.
    walls: u128,
    crates: u128,
    /// The crates and items that stop rays.
    obstacles: u128,
    /// The board's own bombs.
    bombs: u128,
}

impl Sets {
    #[inline(always)]
    fn new<S: Simd>(simd: S, blast: &Blast) -> Self {
        let squares = blast.board.as_slice();
        // The halves overlap, which saves copying the board into padding.
        let (low, high, shift) = match (squares.first_chunk(), squares.last_chunk()) {
            (Some(low), Some(high)) => {
                (Packed::new(simd, low), Packed::new(simd, high), squares.len() - 64)
            }
            _ => (Packed::padded(simd, squares), Packed::padded(simd, &[]), 64),
        };
        let join = |low: u64, high: u64| u128::from(low) | u128::from(high) << shift;
        let crates = join(low.find(Square::Crate), high.find(Square::Crate));
        let mut obstacles = if blast.rules.crates_stop { crates } else { 0 };
        if blast.rules.items == Items::Stop {
            obstacles |= join(low.find(Square::Item), high.find(Square::Item));
        }
        Self {
            walls: join(low.find(Square::Wall), high.find(Square::Wall)) | FROM[squares.len()],
            crates,
            obstacles,
            bombs: join(low.find(Square::Bomb), high.find(Square::Bomb)),
        }
    }
}

/// The cells within a bomb's reach, on an empty board.
#[derive(Clone, Copy, Debug, Default)]
struct Arms {
    centre: u128,
    left: u128,
    right: u128,
    up: u128,
    down: u128,
}

impl Arms {
    #[inline(always)]
    fn new(bomb: &Bomb, at: usize, cols: usize) -> Self {
        let (col, reach) = (bomb.cell.1, (bomb.reach as usize).min(CELLS));
        let (before, after, column) = (!FROM[at], FROM[at + 1], SPACED[cols] << col);
        Self {
            centre: !(before | after),
            left: before & FROM[at - reach.min(col)],
            right: after & !FROM[at + (reach + 1).min(cols - col)],
            up: before & column & FROM[at.saturating_sub(reach * cols)],
            down: after & column & !FROM[(at + reach * cols + 1).min(CELLS)],
        }
    }

    /// The cells up to the nearest of `stops` each way, and that one too.
    #[inline(always)]
    fn cross(&self, stops: u128) -> u128 {
        let backward = |arm: u128| arm & FROM[(arm & stops | 1).ilog2() as usize];
        let forward = |arm: u128| arm & ((arm & stops) ^ (arm & stops).wrapping_sub(1));
        self.centre
            | backward(self.left)
            | backward(self.up)
            | forward(self.right)
            | forward(self.down)
    }
}

/// The bombs that are due at each tick.
struct Schedule {
    due: [u64; TICKS],
    /// The ticks at which any is.
    ticks: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Small {
    level: Level,
    /// By cell; stale where there is no bomb.
    bomb_at: [u8; CELLS],
}

impl Small {
    pub fn new(level: Level) -> Self {
        Self { level, bomb_at: [0; CELLS] }
    }

    /// Gives `None` for a scenario that does not fit the sets, or whose bombs are at fault.
    pub fn solve(
        &mut self,
        blast: &Blast,
        extra: Option<Bomb>,
        timeline: &mut BlastTimeline,
    ) -> Option<()> {
        // Every question about a cell scans all the bursts, so the flames must be few too.
        if blast.board.as_slice().len() > CELLS || blast.flames.len() > CELLS {
            return None;
        }
        timeline.reset(blast);
        dispatch!(self.level, simd => self.solve_at(simd, blast, extra, timeline))
    }

    #[inline(always)]
    fn solve_at<S: Simd>(
        &mut self,
        simd: S,
        blast: &Blast,
        extra: Option<Bomb>,
        timeline: &mut BlastTimeline,
    ) -> Option<()> {
        let (sets, cols) = (Sets::new(simd, blast), blast.board.cols());
        for at in ones(sets.bombs) {
            timeline.bombs.push(Bomb::new((at / cols, at % cols), blast.fuse, blast.reach));
        }
        timeline.bombs.extend_from_slice(&blast.bombs);
        timeline.bombs.extend(extra);
        let mut schedule = Schedule { due: [0; TICKS], ticks: 0 };
        let standing = self.place(&sets, &mut schedule, timeline)?;
        let mut burnt = 0;
        for flame in &blast.flames {
            let mask = 1 << timeline.index(flame.cell);
            timeline.bursts.push(Burst { start: 0, end: flame.ticks, bomb: Burst::NO_BOMB });
            timeline.masks.push(mask);
            burnt |= mask;
        }
        self.play(&sets, &mut schedule, standing, burnt, timeline);
        Some(())
    }

    /// Schedules the bombs, and gives their cells.
    #[inline(always)]
    fn place(
        &mut self,
        sets: &Sets,
        schedule: &mut Schedule,
        timeline: &mut BlastTimeline,
    ) -> Option<u128> {
        let ((rows, cols), count) = (timeline.board.shape(), timeline.bombs.len());
        let mut cells = 0;
        for (number, &Bomb { cell: (row, col), fuse, .. }) in timeline.bombs.iter().enumerate() {
            if row >= rows || col >= cols || number >= BOMBS {
                return None;
            }
            *schedule.due.get_mut(fuse as usize)? |= 1 << number;
            schedule.ticks |= 1 << fuse;
            let at = (row * cols + col) % CELLS;
            self.bomb_at[at] = number as u8;
            cells |= FROM[at] ^ FROM[at + 1];
        }
        timeline.detonations.resize(count, None);
        let on_floor = cells & !(sets.walls | sets.crates);
        (on_floor.count_ones() as usize == count).then_some(cells)
    }

    /// Notes the detonation of each bomb on `cells` that is not among `started`, and gives them.
    #[inline(always)]
    fn set_off(
        &self,
        cells: u128,
        started: u64,
        detonation: Detonation,
        timeline: &mut BlastTimeline,
    ) -> u64 {
        let mut bombs = 0;
        for number in ones(cells).map(|at| self.bomb_at[at]) {
            let entry = &mut timeline.detonations[usize::from(number)];
            *entry = if started >> number & 1 == 0 { Some(detonation) } else { *entry };
            bombs |= 1 << number;
        }
        bombs & !started
    }

    #[inline(always)]
    fn play(
        &self,
        sets: &Sets,
        schedule: &mut Schedule,
        mut standing: u128,
        mut burnt: u128,
        timeline: &mut BlastTimeline,
    ) {
        let (rules, cols) = (timeline.rules, timeline.board.cols());
        let all_if = |condition: bool| if condition { u128::MAX } else { 0 };
        let (bombs_stop, chains) = (all_if(rules.bombs_stop), all_if(rules.chains));
        if burnt != 0 {
            let detonation = Detonation { tick: 0, trigger: Trigger::Flame };
            schedule.due[0] |=
                self.set_off(standing & burnt & chains, schedule.due[0], detonation, timeline);
            schedule.ticks |= 1;
        }
        let mut started = 0;
        let mut stops = sets.walls | sets.obstacles | standing & bombs_stop;
        while schedule.ticks != 0 && schedule.ticks.trailing_zeros() <= timeline.until {
            let tick = schedule.ticks.trailing_zeros();
            schedule.ticks &= schedule.ticks - 1;
            if tick > 0 {
                stops = sets.walls | sets.obstacles & !burnt | standing & bombs_stop;
            }
            let (mut wave, mut next_wave) = (schedule.due[tick as usize] & !started, 0);
            started |= wave;
            while wave != 0 {
                let number = wave.trailing_zeros();
                let bomb = &timeline.bombs[number as usize];
                let arms = Arms::new(bomb, timeline.index(bomb.cell) % CELLS, cols);
                let mask = arms.cross(stops) & !sets.walls;
                standing &= !arms.centre;
                burnt |= mask;
                timeline.detonations[number as usize]
                    .get_or_insert(Detonation { tick, trigger: Trigger::Fuse });
                timeline.bursts.push(Burst {
                    start: tick,
                    end: tick + rules.flame_ticks,
                    bomb: number,
                });
                timeline.masks.push(mask);

                let detonation = Detonation { tick, trigger: Trigger::Bomb(number) };
                next_wave |= self.set_off(mask & standing & chains, started, detonation, timeline);
                started |= next_wave;
                wave &= wave - 1;
                (wave, next_wave) = if wave == 0 { (next_wave, 0) } else { (wave, next_wave) };
            }
        }
    }
}
