//! The steps from a cell to its neighbours.

use crate::Cell;

/// A step of so many rows down and columns right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub rows: isize,
    pub cols: isize,
}

const fn by(rows: isize, cols: isize) -> Move {
    Move { rows, cols }
}

impl Move {
    pub const STAY: Self = by(0, 0);

    /// Sides, then corners, then knight's moves: a neighbourhood of N is the first N.
    #[rustfmt::skip]
    pub const ALL: [Self; 16] = [
        by(0, 1), by(1, 0), by(0, -1), by(-1, 0),
        by(1, 1), by(1, -1), by(-1, -1), by(-1, 1),
        by(1, 2), by(2, 1), by(2, -1), by(1, -2), by(-1, -2), by(-2, -1), by(-2, 1), by(-1, 2),
    ];

    /// One move of each length, down and to the right.
    pub const KINDS: [Self; 5] = [by(0, 1), by(1, 0), by(1, 1), by(1, 2), by(2, 1)];

    /// The index of this move's mirror image in [`Self::KINDS`].
    #[inline(always)]
    pub const fn kind(self) -> usize {
        match (self.rows.abs(), self.cols.abs()) {
            (0, _) => 0,
            (1, cols) => 1 + cols as usize,
            _ => 4,
        }
    }

    /// This move's place in [`Self::ALL`].
    #[inline(always)]
    pub const fn index(self) -> usize {
        const INDICES: [[usize; 5]; 5] = {
            let (mut indices, mut index) = ([[0; 5]; 5], 0);
            while index < Move::ALL.len() {
                let Move { rows, cols } = Move::ALL[index];
                indices[(rows + 2) as usize][(cols + 2) as usize] = index;
                index += 1;
            }
            indices
        };
        INDICES[(self.rows + 2) as usize][(self.cols + 2) as usize]
    }

    #[inline(always)]
    pub const fn reversed(self) -> Self {
        by(-self.rows, -self.cols)
    }

    #[inline(always)]
    pub const fn transposed(self) -> Self {
        by(self.cols, self.rows)
    }

    /// The two cells that a knight's move passes through. Each touches both of its ends.
    #[inline(always)]
    pub const fn crossed(self) -> Option<[Self; 2]> {
        let near = by(self.rows / 2, self.cols / 2);
        let far = by(self.rows - near.rows, self.cols - near.cols);
        if self.kind() > 2 { Some([near, far]) } else { None }
    }

    /// The two cells that a diagonal passes between.
    #[inline(always)]
    pub const fn flanks(self) -> Option<[Self; 2]> {
        if self.kind() == 2 { Some([by(self.rows, 0), by(0, self.cols)]) } else { None }
    }

    /// The two moves at right angles to a move along a row or a column.
    #[inline(always)]
    pub const fn sideways(self) -> [Self; 2] {
        [self.transposed(), self.transposed().reversed()]
    }

    /// Whether it spans at most one row and one column.
    pub const fn touches(self) -> bool {
        self.rows.abs() <= 1 && self.cols.abs() <= 1
    }

    /// The move from one cell to another. With `wrap`, it takes the shorter way round the `cols`.
    pub fn between(from: Cell, to: Cell, cols: usize, wrap: bool) -> Self {
        let (across, cols) = (to.1 as isize - from.1 as isize, cols as isize);
        let round = if wrap && 2 * across.abs() > cols { across.signum() * cols } else { 0 };
        by(to.0 as isize - from.0 as isize, across - round)
    }

    /// Where the move lands, if that is on the grid. With `wrap`, the columns form a ring.
    #[inline]
    pub fn from(self, (row, col): Cell, (rows, cols): (usize, usize), wrap: bool) -> Option<Cell> {
        let row = row.wrapping_add_signed(self.rows);
        let mut col = col.wrapping_add_signed(self.cols);
        if wrap && col >= cols {
            col = (col as isize).rem_euclid(cols as isize) as usize;
        }
        (row < rows && col < cols).then_some((row, col))
    }
}

/// How many rows or columns the longest of the first `moves` moves spans.
#[inline(always)]
pub const fn reach(moves: usize) -> usize {
    if moves > 8 { 2 } else { 1 }
}

/// Runs `$body` for each of a rule's moves that passes `$filter`, which must be constant. It is
/// unrolled, so that every offset in a kernel is a constant and needs no bounds check.
macro_rules! each_move {
    ($rule:expr => $type:ty, |$by:ident| $body:block) => {
        // Unrolled, a costly step would take minutes to compile.
        if const { <$type>::IS_COSTLY } {
            for &$by in &Move::ALL[..$rule.moves()] $body
        } else {
            each_move!($rule => $type, |$by| where true, $body);
        }
    };
    ($rule:expr => $type:ty, |$by:ident| where $filter:expr, $body:block) => {
        each_move!($rule => $type, $by, $filter, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($rule:expr => $type:ty, $by:ident, $filter:expr, $body:block, $($index:literal)*) => {
        $(if const { let $by = Move::ALL[$index]; $by.index() < <$type>::MOST_MOVES && $filter } {
            let $by = const { Move::ALL[$index] };
            if $index < $rule.moves() $body
        })*
    };
}
pub(super) use each_move;
