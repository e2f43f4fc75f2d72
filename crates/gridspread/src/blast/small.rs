//! The timed solver for the boards of games.
//!
//! A set of cells is a few words, so a bomb's whole cross is a few operations with no loop, and the
//! timeline keeps it as it is. A set of bombs, or of ticks, is one word, so nothing is sorted.

use fearless_simd::{Level, Simd};

use super::cell_set::{CellSet, MAX_CELLS};
use super::square::Packed;
use super::timeline::Burst;
use super::{Blast, BlastTimeline, Bomb, Detonation, Items, Square, Trigger};
use crate::vector::{ones, vectorised};

const BOMBS: usize = u64::BITS as usize;
const TICKS: usize = u64::BITS as usize;

/// The board as sets of cells.
struct Sets<const WORDS: usize> {
    /// Walls, and all that is past the last cell.
    walls: CellSet<WORDS>,
    crates: CellSet<WORDS>,
    /// The crates and items that stop rays.
    obstacles: CellSet<WORDS>,
    /// The board's own bombs.
    bombs: CellSet<WORDS>,
}

impl<const WORDS: usize> Sets<WORDS> {
    #[inline(always)]
    fn new<S: Simd>(simd: S, blast: &Blast) -> Self {
        let squares = blast.board.as_slice();
        let [mut walls, mut crates, mut items, mut bombs] = [CellSet::EMPTY; 4];
        for word in 0..WORDS {
            // The last word overlaps the one before, which saves copying it into padding.
            let first = (64 * word).min(squares.len().saturating_sub(64));
            let packed = match squares[first..].first_chunk() {
                Some(whole) => Packed::new(simd, whole),
                None => Packed::padded(simd, squares),
            };
            let overlap = (64 * word - first) as u32;
            walls.0[word] = packed.find(Square::Wall).unbounded_shr(overlap);
            crates.0[word] = packed.find(Square::Crate).unbounded_shr(overlap);
            items.0[word] = packed.find(Square::Item).unbounded_shr(overlap);
            bombs.0[word] = packed.find(Square::Bomb).unbounded_shr(overlap);
        }
        let obstacles =
            crates.when(blast.rules.crates_stop) | items.when(blast.rules.items == Items::Stop);
        Self { walls: walls | CellSet::onward(squares.len()), crates, obstacles, bombs }
    }
}

/// The bombs before any has gone off.
struct Schedule<const WORDS: usize> {
    /// By tick, the bombs that are due.
    due: [u64; TICKS],
    /// The ticks at which any is.
    ticks: u64,
    cells: CellSet<WORDS>,
}

#[derive(Clone, Debug)]
pub(super) struct Small<const WORDS: usize> {
    level: Level,
    /// By cell; stale where there is no bomb.
    bomb_at: [u8; MAX_CELLS],
    /// The cells of each column of the last board.
    columns: Vec<CellSet<WORDS>>,
}

impl<const WORDS: usize> Small<WORDS> {
    pub fn new(level: Level) -> Self {
        Self { level, bomb_at: [0; MAX_CELLS], columns: Vec::new() }
    }

    /// Gives `None` for a scenario that does not fit the sets, or whose bombs are at fault.
    #[inline]
    pub fn solve(
        &mut self,
        blast: &Blast,
        extra: Option<Bomb>,
        timeline: &mut BlastTimeline,
    ) -> Option<()> {
        // Every question about a cell scans all the bursts, so the flames must be few too.
        if blast.board.as_slice().len().max(blast.flames.len()) > CellSet::<WORDS>::CAPACITY {
            return None;
        }
        if self.columns.len() != blast.board.cols() {
            self.find_columns(blast.board.cols());
        }
        timeline.reset(blast, WORDS);
        vectorised!(self.level, simd => self.solve_at(simd, blast, extra, timeline))
    }

    fn find_columns(&mut self, cols: usize) {
        let cells = |col| (col..CellSet::<WORDS>::CAPACITY).step_by(cols).map(CellSet::only);
        self.columns.clear();
        self.columns
            .extend((0..cols).map(|col| cells(col).fold(CellSet::EMPTY, |all, one| all | one)));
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
        sets.bombs.for_each(|at| {
            timeline.bombs.push(Bomb::new((at / cols, at % cols), blast.fuse, blast.reach));
        });
        timeline.bombs.extend_from_slice(&blast.bombs);
        timeline.bombs.extend(extra);
        let mut schedule = Schedule { due: [0; TICKS], ticks: 0, cells: CellSet::EMPTY };
        self.place(&mut schedule, timeline)?;
        // Fewer means that two share a cell, or that one is inside something.
        if (schedule.cells & !(sets.walls | sets.crates)).len() < timeline.bombs.len() {
            return None;
        }
        let flames = self.light_flames(blast, &mut schedule, timeline);
        self.play(&sets, &schedule, flames, timeline);
        if let Some(until) = blast.until {
            timeline.detonations.iter_mut().for_each(|it| *it = it.filter(|it| it.tick <= until));
        }
        Some(())
    }

    #[inline(always)]
    fn place(
        &mut self,
        schedule: &mut Schedule<WORDS>,
        timeline: &mut BlastTimeline,
    ) -> Option<()> {
        let (rows, cols) = timeline.board.shape();
        let (mut ticks, mut cells) = (0, CellSet::EMPTY);
        for (number, &Bomb { cell: (row, col), fuse, .. }) in timeline.bombs.iter().enumerate() {
            if row >= rows || col >= cols || number >= BOMBS {
                return None;
            }
            *schedule.due.get_mut(fuse as usize)? |= 1 << number;
            ticks |= 1 << fuse;
            self.bomb_at[row * cols + col] = number as u8;
            cells = cells | CellSet::only(row * cols + col);
        }
        (schedule.ticks, schedule.cells) = (ticks, cells);
        let own_fuse = |bomb: &Bomb| Some(Detonation { tick: bomb.fuse, trigger: Trigger::Fuse });
        timeline.detonations.extend(timeline.bombs.iter().map(own_fuse));
        Some(())
    }

    /// Records the scenario's flames, and gives their cells. Bombs under them become due at tick 0.
    #[inline(always)]
    fn light_flames(
        &self,
        blast: &Blast,
        schedule: &mut Schedule<WORDS>,
        timeline: &mut BlastTimeline,
    ) -> CellSet<WORDS> {
        let mut cells = CellSet::EMPTY;
        for flame in &blast.flames {
            let cell = CellSet::only(timeline.index(flame.cell));
            timeline.bursts.push(Burst { start: 0, end: flame.ticks, bomb: Burst::NO_BOMB });
            timeline.masks.extend_from_slice(&cell.0);
            cells = cells | cell;
        }
        let detonation = Detonation { tick: 0, trigger: Trigger::Flame };
        let under = (cells & schedule.cells).when(blast.rules.chains);
        schedule.due[0] |= self.set_off(under, schedule.due[0], detonation, timeline);
        schedule.ticks |= u64::from(schedule.due[0] != 0);
        cells
    }

    /// Notes the detonation of each bomb on `cells` that is not among `started`, and gives them.
    #[inline(always)]
    fn set_off(
        &self,
        cells: CellSet<WORDS>,
        started: u64,
        detonation: Detonation,
        timeline: &mut BlastTimeline,
    ) -> u64 {
        let mut bombs = 0;
        cells.for_each(|at| {
            let number = self.bomb_at[at];
            if started >> number & 1 == 0 {
                timeline.detonations[usize::from(number)] = Some(detonation);
                bombs |= 1 << number;
            }
        });
        bombs
    }

    #[inline(always)]
    fn play(
        &self,
        sets: &Sets<WORDS>,
        schedule: &Schedule<WORDS>,
        mut burnt: CellSet<WORDS>,
        timeline: &mut BlastTimeline,
    ) {
        let (rules, until) = (timeline.rules, timeline.until);
        let (mut standing, mut started) = (schedule.cells, 0);
        for tick in ones(schedule.ticks).take_while(|&tick| tick as u32 <= until) {
            let obstacles = sets.obstacles & !burnt.when(tick > 0);
            let stops = sets.walls | obstacles | standing.when(rules.bombs_stop);
            let (mut wave, mut next_wave, tick) = (schedule.due[tick] & !started, 0, tick as u32);
            started |= wave;
            while wave != 0 {
                let number = wave.trailing_zeros();
                let (centre, rays) = self.rays(&timeline.bombs[number as usize], stops);
                let cross = centre | rays & !sets.walls;
                (standing, burnt) = (standing & !centre, burnt | cross);
                timeline.bursts.push(Burst {
                    start: tick,
                    end: tick + rules.flame_ticks,
                    bomb: number,
                });
                timeline.masks.extend_from_slice(&cross.0);
                if rules.chains {
                    let detonation = Detonation { tick, trigger: Trigger::Bomb(number) };
                    next_wave |= self.set_off(cross & standing, started, detonation, timeline);
                    started |= next_wave;
                }
                wave &= wave - 1;
                (wave, next_wave) = if wave == 0 { (next_wave, 0) } else { (wave, next_wave) };
            }
        }
    }

    /// The bomb's cell, and the cells within its reach up to the nearest of `stops` each way.
    #[inline(always)]
    fn rays(&self, bomb: &Bomb, stops: CellSet<WORDS>) -> (CellSet<WORDS>, CellSet<WORDS>) {
        let ((row, col), cols) = (bomb.cell, self.columns.len());
        // The bound on `at` spares loads from the table checks of their own.
        let (at, reach) =
            ((row * cols + col).min(MAX_CELLS - 1), (bomb.reach as usize).min(MAX_CELLS));
        let onward = CellSet::onward;
        let (before, after, column) = (!onward(at), onward(at + 1), self.columns[col]);
        let left = before & onward(at - reach.min(col));
        let right = after & !onward(at + (reach + 1).min(cols - col));
        let up = before & column & onward(at.saturating_sub(reach * cols));
        let down = after & column & !onward(at + reach * cols + 1);
        let rays = left & (left & stops).last_onward()
            | up & (up & stops).last_onward()
            | right & (right & stops).through_first()
            | down & (down & stops).through_first();
        (!(before | after), rays)
    }
}
