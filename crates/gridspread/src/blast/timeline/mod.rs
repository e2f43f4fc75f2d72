//! A solved scenario, and the questions that it answers.

mod escape;

use std::collections::BTreeMap;
use std::iter;
use std::ops::Range;
use std::sync::OnceLock;

use super::hit_lists::HitLists;
use super::{Blast, BlastError, Bomb, Escape, Moves, Rules, Square};
use crate::vector::ones;
use crate::{Cell, Grid, Monitor, Position, Spell, Timeline, Window};
pub(super) use escape::Search;

/// What made a bomb go off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trigger {
    /// Its own fuse.
    Fuse,
    /// A flame that was already burning at tick 0.
    Flame,
    /// The bomb at this index of [`BlastTimeline::bombs`]. Of several, it is the one nearest the
    /// start of the chain, and then the first listed.
    Bomb(u32),
}

/// When and why a bomb goes off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Detonation {
    /// When.
    pub tick: u32,
    /// Why.
    pub trigger: Trigger,
}

/// The flames of one bomb, or one flame of the scenario, over the ticks `[start, end)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Burst {
    pub start: u32,
    pub end: u32,
    /// An index into the bombs, or [`Burst::NO_BOMB`].
    pub bomb: u32,
}

impl Burst {
    /// Sorts after every bomb, so that a bomb is the cause where both come together.
    pub const NO_BOMB: u32 = u32::MAX;
}

/// Every spell of flames in every cell, and every bomb's detonation. Its phases are `clear` and
/// `in flames`.
#[derive(Clone, Debug)]
pub struct BlastTimeline {
    pub(super) board: Grid<Square>,
    pub(super) rules: Rules,
    pub(super) until: u32,
    pub(super) blocked: Vec<Cell>,
    pub(super) bombs: Vec<Bomb>,
    pub(super) detonations: Vec<Option<Detonation>>,
    /// In order of start.
    pub(super) bursts: Vec<Burst>,
    /// The cells that each burst covers, as a bit set of `mask_words` words.
    pub(super) masks: Vec<u64>,
    /// 0 if there are no masks, and `lists` tells which bursts cover each cell.
    mask_words: usize,
    pub(super) lists: HitLists,
    /// Each tick at which the number of cells in flames changes, with the new number.
    in_flames: OnceLock<Vec<(u32, i64)>>,
}

impl BlastTimeline {
    pub(super) fn blank() -> Self {
        Self {
            board: Grid::filled(1, 1, Square::Empty),
            rules: Rules::CLASSIC,
            until: u32::MAX,
            blocked: Vec::new(),
            bombs: Vec::new(),
            detonations: Vec::new(),
            bursts: Vec::new(),
            mask_words: 0,
            masks: Vec::new(),
            lists: HitLists::default(),
            in_flames: OnceLock::new(),
        }
    }

    /// Forgets the last solve but keeps its buffers, and takes the setting of `blast`.
    #[inline]
    pub(super) fn reset(&mut self, blast: &Blast, mask_words: usize) {
        if self.board.shape() == blast.board.shape() {
            self.board.as_mut_slice().copy_from_slice(blast.board.as_slice());
        } else {
            self.board = blast.board.clone();
        }
        self.rules = blast.rules;
        self.until = blast.until.unwrap_or(u32::MAX);
        self.blocked.clear();
        if !blast.blocked.is_empty() {
            self.blocked.extend_from_slice(&blast.blocked);
        }
        self.bombs.clear();
        self.detonations.clear();
        self.bursts.clear();
        self.masks.clear();
        self.mask_words = mask_words;
        self.in_flames.take();
    }

    /// The board as it was given.
    pub fn board(&self) -> &Grid<Square> {
        &self.board
    }

    /// Every bomb: the board's own in reading order, then those listed.
    pub fn bombs(&self) -> &[Bomb] {
        &self.bombs
    }

    /// When each of [`bombs`](Self::bombs) goes off; `None` if that is after [`Blast::until`].
    pub fn detonations(&self) -> &[Option<Detonation>] {
        &self.detonations
    }

    /// The first tick at which `cell` is in flames. `None` for never, and off the board.
    pub fn first_hit(&self, cell: Cell) -> Option<u32> {
        self.board.get(cell)?;
        self.hits(self.index(cell)).next().map(|burst| burst.start)
    }

    /// The index of the bomb whose flames came to `cell` last, by `tick`; of several in one tick, the
    /// first listed. `None` if none has come, or if the last were not a bomb's. It promises no API.
    #[doc(hidden)]
    pub fn last_hit_by(&self, cell: Cell, tick: u32) -> Option<u32> {
        let hits = self.hits(self.index(cell)).take_while(|hit| hit.start <= tick);
        let last = hits.min_by_key(|hit| (u32::MAX - hit.start, hit.bomb))?;
        Some(last.bomb).filter(|&bomb| bomb != Burst::NO_BOMB)
    }

    /// The number of empty cells that are never in flames.
    pub fn safe_count(&self) -> u64 {
        let is_safe = |index: usize| {
            self.board.as_slice()[index] == Square::Empty && self.hits(index).next().is_none()
        };
        let unhit = (0..self.board.as_slice().len()).filter(|&index| is_safe(index)).count();
        let unspent = iter::zip(&self.bombs, &self.detonations)
            .filter(|(bomb, detonation)| detonation.is_none() && is_safe(self.index(bomb.cell)));
        (unhit - unspent.count()) as u64
    }

    /// What stands on the board after the blasts of `tick`: live bombs, and what has not burned.
    pub fn board_at(&self, tick: u32) -> Grid<Square> {
        let mut board = Grid::from_fn(self.board.rows(), self.board.cols(), |cell| {
            let (square, burnt) = (self.board[cell], self.rules.burn(self.board[cell]));
            match square {
                Square::Bomb => Square::Empty,
                _ if burnt != square && self.first_hit(cell).is_some_and(|hit| hit <= tick) => {
                    burnt
                }
                _ => square,
            }
        });
        for (bomb, detonation) in iter::zip(&self.bombs, &self.detonations) {
            if detonation.is_none_or(|detonation| detonation.tick > tick) {
                board[bomb.cell] = Square::Bomb;
            }
        }
        board
    }

    /// Calls `visit` with a cell's index in reading order and some ticks of flames there, until
    /// every flame is covered. Ranges may overlap. It is the quick way to fill a danger map.
    pub fn for_each_flame(&self, mut visit: impl FnMut(usize, Range<u32>)) {
        if self.mask_words > 0 {
            for (burst, mask) in iter::zip(&self.bursts, self.masks.chunks_exact(self.mask_words)) {
                for (word, &bits) in mask.iter().enumerate() {
                    ones(bits).for_each(|bit| visit(64 * word + bit, burst.start..burst.end));
                }
            }
        } else {
            for index in 0..self.board.as_slice().len() {
                self.hits(index).for_each(|burst| visit(index, burst.start..burst.end));
            }
        }
    }

    /// The quickest route from `walker` to a cell that stays safe, or `None` if there is none.
    pub fn escape(&self, walker: Cell) -> Result<Option<Escape>, BlastError> {
        self.escape_with(walker, Monitor::default())
    }

    /// As [`escape`](Self::escape), with progress and cancellation.
    pub fn escape_with(
        &self,
        walker: Cell,
        monitor: Monitor<'_>,
    ) -> Result<Option<Escape>, BlastError> {
        Ok(Search::default().escape(self, walker, monitor)?.cloned())
    }

    /// The moves in tick 1 after which `walker` can still escape.
    pub fn surviving_moves(&self, walker: Cell) -> Result<Moves, BlastError> {
        self.surviving_moves_with(walker, Monitor::default())
    }

    /// As [`surviving_moves`](Self::surviving_moves), with progress and cancellation.
    pub fn surviving_moves_with(
        &self,
        walker: Cell,
        monitor: Monitor<'_>,
    ) -> Result<Moves, BlastError> {
        Search::default().surviving_moves(self, walker, monitor)
    }

    #[inline(always)]
    pub(super) fn index(&self, (row, col): Cell) -> usize {
        row * self.board.cols() + col
    }

    /// The bursts that cover a cell, in order of start.
    #[inline]
    fn hits(&self, index: usize) -> impl Iterator<Item = Burst> {
        let covers = move |burst: &usize| {
            self.masks[burst * self.mask_words + index / 64] >> (index % 64) & 1 == 1
        };
        let mut bursts = 0..self.bursts.len();
        let mut listed = (self.mask_words == 0).then(|| self.lists.bursts(index));
        iter::from_fn(move || match &mut listed {
            Some(listed) => listed.next(),
            None => bursts.find(covers),
        })
        .map(|burst| self.bursts[burst])
    }

    /// A cell's spells: its hits, with those that overlap or touch merged.
    #[inline]
    pub(super) fn flames(&self, index: usize) -> impl Iterator<Item = Burst> {
        let mut hits = self.hits(index).peekable();
        iter::from_fn(move || {
            let mut spell = hits.next()?;
            while let Some(hit) = hits.next_if(|hit| hit.start <= spell.end) {
                spell.end = spell.end.max(hit.end);
                if hit.start == spell.start {
                    spell.bomb = spell.bomb.min(hit.bomb);
                }
            }
            Some(spell)
        })
    }

    fn flames_at(&self, position: Position) -> impl Iterator<Item = Burst> {
        let cell = Window::of_shape(self.board.shape()).locate(position);
        cell.into_iter().flat_map(|cell| self.flames(self.index(cell)))
    }

    fn count_flames(&self) -> Vec<(u32, i64)> {
        let mut changes = BTreeMap::new();
        for spell in (0..self.board.as_slice().len()).flat_map(|index| self.flames(index)) {
            *changes.entry(spell.start).or_insert(0) += 1;
            *changes.entry(spell.end).or_insert(0) -= 1;
        }
        let running_total = |total: &mut i64, (tick, change): (u32, i64)| {
            *total += change;
            Some((tick, *total))
        };
        changes.into_iter().scan(0, running_total).collect()
    }
}

impl Timeline for BlastTimeline {
    type Time = u64;

    fn phase_names(&self) -> &'static [&'static str] {
        &["clear", "in flames"]
    }

    fn end(&self) -> u64 {
        self.bursts.iter().map(|burst| burst.end).max().unwrap_or(0).min(self.until).into()
    }

    fn extent(&self, _: u64) -> Window {
        Window::of_shape(self.board.shape())
    }

    fn spells(&self, position: Position) -> impl Iterator<Item = Spell<u64>> {
        self.flames_at(position)
            .map(|spell| Spell::new(1, spell.start.into(), Some(spell.end.into())))
    }

    /// Of the bombs that hit the cell first, the first listed. A flame of the scenario has none.
    fn cause(&self, position: Position) -> Option<u64> {
        let bomb = self.flames_at(position).next()?.bomb;
        (bomb != Burst::NO_BOMB).then(|| u64::from(bomb) + 1)
    }

    fn counts(&self, time: u64) -> Vec<u128> {
        let totals = self.in_flames.get_or_init(|| self.count_flames());
        let past = &totals[..totals.partition_point(|&(tick, _)| u64::from(tick) <= time)];
        let in_flames = past.last().map_or(0, |&(_, total)| total as u128);
        vec![self.board.as_slice().len() as u128 - in_flames, in_flames]
    }
}
