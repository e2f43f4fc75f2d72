//! The timed solver for boards of up to 128 cells, Pommerman's among them.
//!
//! A set of cells is one `u128`, so a bomb's whole cross is a few operations with no loop, and the
//! timeline keeps it as it is. At this size the time goes to mispredicted branches, so a single
//! loop takes the bombs in order of (tick, place in the chain, number).

use std::iter;

use fearless_simd::{Level, Simd, dispatch};

use super::scenario::check_bomb;
use super::square::Packed;
use super::timeline::Burst;
use super::{Blast, BlastError, BlastTimeline, Bomb, Detonation, Items, Square, Trigger};

const CELLS: usize = u128::BITS as usize;

/// `BEFORE[i]` is the set of the cells before cell `i`.
static BEFORE: [u128; CELLS + 1] = {
    let mut sets = [u128::MAX; CELLS + 1];
    let mut cell = 0;
    while cell < CELLS {
        sets[cell] = (1 << cell) - 1;
        cell += 1;
    }
    sets
};

/// The members of a set, in order.
pub(super) fn ones(mut set: u128) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        first
    })
}

/// A bomb's turn: its tick, then its place in the chain, then its number, in one sortable word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Turn(u64);

impl Turn {
    const DONE: Self = Self(u64::MAX);

    fn new(tick: u32, bomb: usize) -> Self {
        Self(u64::from(tick) << 16 | bomb as u64)
    }

    /// The turn of a bomb that this one sets off.
    fn then(self, bomb: usize) -> Self {
        Self((self.0 | 0xff) + 1 + bomb as u64)
    }

    fn tick(self) -> u32 {
        (self.0 >> 16) as u32
    }

    fn bomb(self) -> usize {
        self.0 as usize % CELLS
    }
}

/// The board as sets of cells.
struct Sets {
    cols: usize,
    first_column: u128,
    /// Walls, and all that is past the last cell.
    walls: u128,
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
        let mut obstacles = 0;
        if blast.rules.crates_stop {
            obstacles |= join(low.find(Square::Crate), high.find(Square::Crate));
        }
        if blast.rules.items == Items::Stop {
            obstacles |= join(low.find(Square::Item), high.find(Square::Item));
        }
        let cols = blast.board.cols();
        Self {
            cols,
            first_column: FIRST_COLUMN[cols],
            walls: join(low.find(Square::Wall), high.find(Square::Wall)) | !BEFORE[squares.len()],
            obstacles,
            bombs: join(low.find(Square::Bomb), high.find(Square::Bomb)),
        }
    }

    /// The cells that `bomb` covers, where rays go no further than `stops`.
    #[inline(always)]
    fn cross(&self, bomb: &Bomb, stops: u128) -> u128 {
        let (row, col) = bomb.cell;
        let (at, reach) = (row * self.cols + col, (bomb.reach as usize).min(CELLS));
        let (before, after) = (stops & BEFORE[at], stops & !BEFORE[at + 1]);
        let stretch = |line: u128, back: usize, on: usize| {
            let first = (before & line | 1).ilog2() as usize;
            let last = (after & line | 1 << (CELLS - 1)).trailing_zeros() as usize;
            line & BEFORE[last.min(at + on) + 1] & !BEFORE[first.max(at.saturating_sub(back))]
        };
        let across = stretch(u128::MAX, reach.min(col), reach.min(self.cols - 1 - col));
        let down = stretch(self.first_column << col, reach * self.cols, reach * self.cols);
        (across | down) & !self.walls
    }
}

/// `FIRST_COLUMN[cols]` is the set of the cells in column 0 of a board that wide.
static FIRST_COLUMN: [u128; CELLS + 1] = {
    let mut sets = [0; CELLS + 1];
    let mut cols = 1;
    while cols <= CELLS {
        let mut cell = 0;
        while cell < CELLS {
            sets[cols] |= 1 << cell;
            cell += cols;
        }
        cols += 1;
    }
    sets
};

#[derive(Clone, Debug)]
pub(super) struct Small {
    level: Level,
    /// By bomb.
    turns: [Turn; CELLS],
    triggers: [Trigger; CELLS],
    /// By cell; stale where there is no bomb.
    bomb_at: [u8; CELLS],
}

impl Small {
    pub fn new(level: Level) -> Self {
        let (turns, triggers) = ([Turn::DONE; CELLS], [Trigger::Fuse; CELLS]);
        Self { level, turns, triggers, bomb_at: [0; CELLS] }
    }

    /// Every question about a cell scans all the bursts, so they must be few too.
    pub fn fits(blast: &Blast) -> bool {
        blast.board.as_slice().len() <= CELLS && blast.flames.len() <= CELLS
    }

    pub fn solve(
        &mut self,
        blast: &Blast,
        extra: Option<Bomb>,
        timeline: &mut BlastTimeline,
    ) -> Result<(), BlastError> {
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
    ) -> Result<(), BlastError> {
        let sets = Sets::new(simd, blast);
        let mut live = 0;
        for at in ones(sets.bombs) {
            let bomb = Bomb::new((at / sets.cols, at % sets.cols), blast.fuse, blast.reach);
            self.place(bomb, &mut live, timeline)?;
        }
        for &bomb in &blast.bombs {
            self.place(bomb, &mut live, timeline)?;
        }
        if let Some(bomb) = extra {
            self.place(bomb, &mut live, timeline)?;
        }
        let mut burnt = 0;
        for flame in &blast.flames {
            let mask = 1 << timeline.index(flame.cell);
            timeline.bursts.push(Burst { start: 0, end: flame.ticks, bomb: Burst::NO_BOMB });
            timeline.masks.push(mask);
            burnt |= mask;
        }
        if blast.rules.chains {
            self.set_off(live & burnt, |bomb| Turn::new(0, bomb), Trigger::Flame);
        }
        self.detonate_all(&sets, live, burnt, timeline);
        Ok(())
    }

    #[inline(always)]
    fn place(
        &mut self,
        bomb: Bomb,
        live: &mut u128,
        timeline: &mut BlastTimeline,
    ) -> Result<(), BlastError> {
        check_bomb(&timeline.board, &bomb)?;
        let (at, number) = (timeline.index(bomb.cell), timeline.bombs.len());
        if *live >> at & 1 == 1 {
            return Err(BlastError::SharedCell(bomb.cell));
        }
        *live |= 1 << at;
        self.bomb_at[at] = number as u8;
        self.turns[number] = Turn::new(bomb.fuse, number);
        self.triggers[number] = Trigger::Fuse;
        timeline.bombs.push(bomb);
        timeline.detonations.push(None);
        Ok(())
    }

    /// Brings forward the turn of each bomb on `cells`.
    #[inline(always)]
    fn set_off(&mut self, cells: u128, turn: impl Fn(usize) -> Turn, trigger: Trigger) {
        for bomb in ones(cells).map(|at| usize::from(self.bomb_at[at])) {
            if turn(bomb) < self.turns[bomb] {
                (self.turns[bomb], self.triggers[bomb]) = (turn(bomb), trigger);
            }
        }
    }

    #[inline(always)]
    fn detonate_all(
        &mut self,
        sets: &Sets,
        mut live: u128,
        mut burnt: u128,
        timeline: &mut BlastTimeline,
    ) {
        let (rules, count) = (timeline.rules, timeline.bombs.len());
        let all_if = |condition: bool| if condition { u128::MAX } else { 0 };
        let (bombs_stop, chains) = (all_if(rules.bombs_stop), all_if(rules.chains));
        let (mut now, mut stops) = (0, sets.walls | sets.obstacles | live & bombs_stop);
        for _ in 0..count {
            let turn = self.turns[..count].iter().copied().fold(Turn::DONE, Turn::min);
            let (tick, number) = (turn.tick(), turn.bomb());
            if tick > timeline.until {
                break;
            }
            // What burned goes away only between ticks.
            let left = sets.walls | sets.obstacles & !burnt | live & bombs_stop;
            stops = std::hint::select_unpredictable(tick == now, stops, left);
            now = tick;

            let bomb = timeline.bombs[number];
            let mask = sets.cross(&bomb, stops);
            self.turns[number] = Turn::DONE;
            live &= !(1 << timeline.index(bomb.cell));
            burnt |= mask;
            self.set_off(
                mask & live & chains,
                |next| turn.then(next),
                Trigger::Bomb(number as u32),
            );

            let end = tick + rules.flame_ticks;
            timeline.detonations[number] =
                Some(Detonation { tick, trigger: self.triggers[number] });
            timeline.bursts.push(Burst { start: tick, end, bomb: number as u32 });
            timeline.masks.push(mask);
        }
    }
}
