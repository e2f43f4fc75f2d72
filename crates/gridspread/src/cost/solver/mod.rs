//! A solver for small maps that change, such as a game's.

mod board;
mod spread;
#[cfg(test)]
mod tests;

use crate::{ArrivalField, Cell, SolveError, Source, Values, memory};
use board::{Board, Diagonals};
use spread::Spread;

/// Keeps a map, so that its cells can be changed and it can be solved again without allocating.
///
/// Cells are one unit wide. The costs have the same bits as those of [`Cost`](super::Cost), which
/// has more options and is quicker on large maps. The last solve is read as an [`ArrivalField`],
/// and is as it was until the next one.
///
/// ```
/// use gridspread::cost::Solver;
/// use gridspread::{ArrivalField, Grid};
///
/// let mut solver = Solver::new(Grid::filled(2, 3, 1))?.corner_cut(false);
/// solver.set((0, 1), f64::INFINITY)?;
/// solver.solve(&[(0, 0).into()])?;
/// assert_eq!((solver.arrival((0, 2)), solver.parent((0, 2))), (4.0, Some((1, 2))));
/// assert_eq!(solver.route((1, 0), (1, 2))?, Some((&[(1, 0), (1, 1), (1, 2)][..], 2.0)));
/// # Ok::<(), gridspread::SolveError>(())
/// ```
#[derive(Debug)]
pub struct Solver {
    board: Board,
    until: f64,
    solved: Spread,
    /// A route has its own times, so that it leaves those of the last solve.
    routed: Spread,
    route: Vec<Cell>,
}

impl Solver {
    /// Copies costs for each unit of distance. No-data, NaN and infinity are barriers.
    pub fn new<'a>(costs: impl Into<Values<'a>>) -> Result<Self, SolveError> {
        let board = Board::new(&costs.into())?;
        let (solved, routed) = (Spread::new(&board), Spread::new(&board));
        let route = memory::with_capacity(board.costs.len());
        Ok(Self { board, until: f64::INFINITY, solved, routed, route })
    }

    /// Whether there are eight neighbours, as by default, or four.
    #[must_use]
    pub fn diagonals(self, exist: bool) -> Self {
        self.with_rule(|rule| rule.exist = exist)
    }

    /// As [`Cost::squeeze`](super::Cost::squeeze).
    #[must_use]
    pub fn squeeze(self, allowed: bool) -> Self {
        self.with_rule(|rule| rule.squeeze = allowed)
    }

    /// As [`Cost::corner_cut`](super::Cost::corner_cut).
    #[must_use]
    pub fn corner_cut(self, allowed: bool) -> Self {
        self.with_rule(|rule| rule.corner_cut = allowed)
    }

    fn with_rule(mut self, change: impl FnOnce(&mut Diagonals)) -> Self {
        let mut rule = self.board.diagonals;
        change(&mut rule);
        if rule != self.board.diagonals {
            self.board.follow(rule);
        }
        self
    }

    /// Changes a cell's cost. NaN and infinity close it.
    ///
    /// # Panics
    /// If the cell is off the grid.
    pub fn set(&mut self, cell: Cell, cost: f64) -> Result<(), SolveError> {
        self.board.set(cell, cost)
    }

    /// Makes later solves and routes leave unreached the cells that cost more than `limit`.
    pub fn set_until(&mut self, limit: f64) -> Result<(), SolveError> {
        if limit.is_nan() {
            return Err(SolveError::Until { until: limit });
        }
        self.until = limit;
        Ok(())
    }

    /// Finds the least cost of reaching each cell from any of the sources.
    pub fn solve(&mut self, sources: &[Source]) -> Result<(), SolveError> {
        if sources.is_empty() {
            return Err(SolveError::NoSource);
        }
        (1..).zip(sources).try_for_each(|(number, source)| self.check(number, source))?;
        self.solved.clear(self.until);
        for source in sources {
            source.cells().iter().for_each(|&cell| self.start(cell, source.start()));
        }
        self.solved.flood(&self.board);
        Ok(())
    }

    /// The same from [start values](super::Cost::start_values).
    pub fn solve_from<'a>(&mut self, starts: impl Into<Values<'a>>) -> Result<(), SolveError> {
        let (starts, expected) = (starts.into(), self.shape());
        if starts.shape() != expected {
            return Err(SolveError::LayerShape { layer: "start", found: starts.shape(), expected });
        }
        if !starts.finite_cells().any(|(cell, _)| self.board.is_open(self.board.place(cell))) {
            return Err(SolveError::NoSource);
        }
        self.solved.clear(self.until);
        starts.finite_cells().for_each(|(cell, start)| self.start(cell, start));
        self.solved.drop_beaten_starts(&self.board);
        self.solved.flood(&self.board);
        Ok(())
    }

    /// The cells of a least-cost route and its cost, if there is one. It searches toward the goal,
    /// and so looks at few cells where the way is clear.
    pub fn route(&mut self, from: Cell, to: Cell) -> Result<Option<(&[Cell], f64)>, SolveError> {
        self.check(1, &from.into())?;
        if to.0 >= self.shape().0 || to.1 >= self.shape().1 {
            return Err(SolveError::TargetOffGrid { number: 1, cell: to });
        }
        let goal = self.board.place(to);
        if !self.board.is_open(goal) {
            return Ok(None);
        }
        let (first, least) = (self.board.place(from), self.board.least_cost());
        let Self { board, routed, route, .. } = self;
        routed.clear(self.until);
        routed.start(first, 0.0);
        routed.search(board, goal, |place| least * board.distance(board.cell(place), to));
        let back = std::iter::successors(Some(goal), |&place| routed.parent(place));
        route.clear();
        route.extend(back.map(|place| board.cell(place)));
        route.reverse();
        Ok(Some((&route[..], routed.time(goal))).filter(|(_, cost)| cost.is_finite()))
    }

    #[inline]
    fn start(&mut self, cell: Cell, time: f64) {
        let place = self.board.place(cell);
        if self.board.is_open(place) {
            self.solved.start(place, time);
        }
    }

    fn check(&self, number: usize, source: &Source) -> Result<(), SolveError> {
        if !source.start().is_finite() {
            return Err(SolveError::SourceStart { number, start: source.start() });
        }
        source.check_cells(number, self.shape(), |cell| !self.board.is_open(self.board.place(cell)))
    }
}

impl ArrivalField for Solver {
    fn shape(&self) -> (usize, usize) {
        self.board.shape
    }

    fn read_arrivals(&self, first: Cell, out: &mut [f64]) {
        assert!(first.1 + out.len() <= self.shape().1, "cell off the grid");
        self.solved.read(self.board.place(first), out);
    }

    fn parent(&self, cell: Cell) -> Option<Cell> {
        self.solved.parent(self.board.place(cell)).map(|place| self.board.cell(place))
    }
}
