//! A board in mid-game, and the checks on it.

use super::{BlastError, BlastTimeline, MAX_TICKS, NO_LIMIT, Placements, Rules, Solver, Square};
use crate::{Cell, Grid, Monitor};

/// A bomb with its own fuse and reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bomb {
    /// Where it lies.
    pub cell: Cell,
    /// The tick at which it goes off, unless flames reach it sooner.
    pub fuse: u32,
    /// How many cells it covers each way, beyond its own; or [`NO_LIMIT`].
    pub reach: u32,
}

impl Bomb {
    /// A bomb on `cell` that goes off at tick `fuse` and covers `reach` cells each way.
    pub fn new(cell: Cell, fuse: u32, reach: u32) -> Self {
        Self { cell, fuse, reach }
    }
}

/// A flame that is already burning at tick 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Flame {
    /// Where it burns.
    pub cell: Cell,
    /// The ticks that it has left, counting tick 0.
    pub ticks: u32,
}

impl Flame {
    /// A flame on `cell` from tick 0 until just before tick `ticks`.
    pub fn new(cell: Cell, ticks: u32) -> Self {
        Self { cell, ticks }
    }
}

/// A scenario. Its fields are open, so that a game loop can change one in place between solves.
///
/// ```
/// use gridspread::blast::{self, Blast, Bomb};
/// // The first bomb clears the crate out of the second one's way.
/// let timeline = Blast::new(blast::board(["ECE", "WEW"])?)
///     .bomb(Bomb::new((1, 1), 1, 1))
///     .bomb(Bomb::new((0, 0), 3, 2))
///     .solve()?;
/// assert_eq!(timeline.first_hit((0, 2)), Some(3));
/// # Ok::<(), blast::BlastError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Blast {
    /// The board at tick 0.
    pub board: Grid<Square>,
    /// Bombs besides the board's own. They are numbered after those, which go in reading order.
    pub bombs: Vec<Bomb>,
    /// Flames that are already burning.
    pub flames: Vec<Flame>,
    /// Cells that a walker cannot enter, such as other players'. Rays ignore them.
    pub blocked: Vec<Cell>,
    /// The game.
    pub rules: Rules,
    /// The fuse of each [`Square::Bomb`]; 0 at first.
    pub fuse: u32,
    /// The reach of each [`Square::Bomb`]; [`NO_LIMIT`] at first.
    pub reach: u32,
    /// The last tick to solve. Bombs that are due later never go off, for walkers too.
    pub until: Option<u32>,
}

impl Blast {
    /// The board alone, under [`Rules::CLASSIC`].
    pub fn new(board: Grid<Square>) -> Self {
        Self {
            board,
            bombs: Vec::new(),
            flames: Vec::new(),
            blocked: Vec::new(),
            rules: Rules::CLASSIC,
            fuse: 0,
            reach: NO_LIMIT,
            until: None,
        }
    }

    /// Sets the rules.
    #[must_use]
    pub fn rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Adds a bomb.
    #[must_use]
    pub fn bomb(mut self, bomb: Bomb) -> Self {
        self.bombs.push(bomb);
        self
    }

    /// Plays the scenario out. The work follows the bombs and the cells hit, not the ticks.
    pub fn solve(&self) -> Result<BlastTimeline, BlastError> {
        self.solve_with(Monitor::default())
    }

    /// As [`solve`](Self::solve), with progress and cancellation.
    pub fn solve_with(&self, monitor: Monitor<'_>) -> Result<BlastTimeline, BlastError> {
        Solver::new().into_timeline(self, monitor)
    }

    /// What one more bomb of this reach would hit from each empty cell, on the board at tick 0.
    /// The time is linear in the board, whatever the reach.
    pub fn placements(&self, reach: u32) -> Result<Placements, BlastError> {
        let mut board = self.board.clone();
        for bomb in &self.bombs {
            check_floor(&self.board, "bomb", bomb.cell)?;
            if board[bomb.cell] == Square::Bomb {
                return Err(BlastError::SharedCell(bomb.cell));
            }
            board[bomb.cell] = Square::Bomb;
        }
        // A bomb may lie on an item, and then either can stop a ray.
        let mut stops = self.board.map(|&square| self.rules.stops(square));
        for bomb in &self.bombs {
            stops[bomb.cell] |= self.rules.bombs_stop;
        }
        Ok(Placements::new(&board, &stops, reach))
    }

    /// Checks all but the bombs, which the solvers check as they place them.
    #[inline]
    pub(super) fn check(&self) -> Result<(), BlastError> {
        check_flame_ticks(self.rules.flame_ticks)?;
        for flame in &self.flames {
            check_flame_ticks(flame.ticks)?;
            if square_under(&self.board, "flame", flame.cell)? == Square::Wall {
                return Err(BlastError::Inside { what: "flame", cell: flame.cell, inside: "wall" });
            }
        }
        for &cell in &self.blocked {
            square_under(&self.board, "blocked cell", cell)?;
        }
        Ok(())
    }
}

#[inline]
fn check_flame_ticks(ticks: u32) -> Result<(), BlastError> {
    if (1..=MAX_TICKS).contains(&ticks) { Ok(()) } else { Err(BlastError::FlameTicks(ticks)) }
}

#[inline(always)]
fn square_under(
    board: &Grid<Square>,
    what: &'static str,
    cell: Cell,
) -> Result<Square, BlastError> {
    match board.get(cell) {
        Some(&square) => Ok(square),
        None => Err(BlastError::OffBoard { what, cell, shape: board.shape() }),
    }
}

/// Checks that `cell` is one that a bomb or a walker can stand on.
#[inline(always)]
pub(super) fn check_floor(
    board: &Grid<Square>,
    what: &'static str,
    cell: Cell,
) -> Result<(), BlastError> {
    match square_under(board, what, cell)? {
        Square::Wall => Err(BlastError::Inside { what, cell, inside: "wall" }),
        Square::Crate => Err(BlastError::Inside { what, cell, inside: "crate" }),
        _ => Ok(()),
    }
}

#[inline(always)]
pub(super) fn check_bomb(board: &Grid<Square>, bomb: &Bomb) -> Result<(), BlastError> {
    if bomb.fuse > MAX_TICKS {
        return Err(BlastError::Fuse { cell: bomb.cell, fuse: bomb.fuse });
    }
    check_floor(board, "bomb", bomb.cell)
}
