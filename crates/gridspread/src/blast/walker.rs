//! A walker's moves and routes.

use std::{fmt, iter};

use crate::Cell;

/// What a walker does in one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Stay on the cell.
    Wait,
    /// One row towards row 0.
    Up,
    /// One row away from row 0.
    Down,
    /// One column towards column 0.
    Left,
    /// One column away from column 0.
    Right,
}

impl Move {
    /// Every move, in the order of Pommerman's actions.
    pub const ALL: [Self; 5] = [Self::Wait, Self::Up, Self::Down, Self::Left, Self::Right];

    /// The four ways that a walker or a ray can go.
    pub(super) const STEPS: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// Where the move leads on a board of (rows, columns), or `None` off its edge.
    #[inline]
    pub fn apply(self, (row, col): Cell, (rows, cols): (usize, usize)) -> Option<Cell> {
        let (row, col) = match self {
            Self::Wait => (row, col),
            Self::Up => (row.checked_sub(1)?, col),
            Self::Down => (row.checked_add(1)?, col),
            Self::Left => (row, col.checked_sub(1)?),
            Self::Right => (row, col.checked_add(1)?),
        };
        (row < rows && col < cols).then_some((row, col))
    }

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        ["wait", "up", "down", "left", "right"][self as usize]
    }
}

/// A set of moves.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Moves(u8);

impl Moves {
    /// Whether the set holds `step`.
    pub fn contains(self, step: Move) -> bool {
        self.0 >> step as u8 & 1 == 1
    }

    /// Whether the set holds no move.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The moves, in the order of [`Move::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Move> {
        Move::ALL.into_iter().filter(move |&step| self.contains(step))
    }
}

impl FromIterator<Move> for Moves {
    fn from_iter<I: IntoIterator<Item = Move>>(steps: I) -> Self {
        Self(steps.into_iter().fold(0, |set, step| set | 1 << step as u8))
    }
}

impl fmt::Debug for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

/// A move onto a cell, and the tick in which it is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Step {
    pub tick: u32,
    pub by: Move,
    pub onto: Cell,
}

/// A walker's way to safety. Waits take no room, however long they are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Escape {
    pub(super) start: Cell,
    pub(super) steps: Vec<Step>,
}

impl Escape {
    /// The tick in which the walker arrives; 0 if it is safe where it stands.
    pub fn ticks(&self) -> u32 {
        self.steps.last().map_or(0, |step| step.tick)
    }

    /// The cell that stays safe.
    pub fn end(&self) -> Cell {
        self.steps.last().map_or(self.start, |step| step.onto)
    }

    /// The move of each tick from tick 1, waits included.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.each_tick().map(|step| step.by)
    }

    /// The walker's cell at each tick from tick 0.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        iter::once(self.start).chain(self.each_tick().map(|step| step.onto))
    }

    fn each_tick(&self) -> impl Iterator<Item = Step> {
        let start = Step { tick: 0, by: Move::Wait, onto: self.start };
        iter::once(start).chain(self.steps.iter().copied()).zip(&self.steps).flat_map(
            |(last, &next)| {
                let wait = move |tick| Step { tick, by: Move::Wait, onto: last.onto };
                (last.tick + 1..next.tick).map(wait).chain([next])
            },
        )
    }
}
