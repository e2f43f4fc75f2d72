//! Where a spread starts, and which cells count as neighbours.

use crate::{Cell, SolveError, memory};

/// Where and when a spread starts: one cell, or all the cells of a line or an area.
///
/// Sources are numbered from 1 in the order given, and the first listed wins a tie.
///
/// ```
/// use gridspread::Source;
/// let spark = Source::from((4, 7));
/// let late_line = Source::new([(0, 0), (0, 1), (0, 2)]).starting_at(30.0);
/// assert_eq!((spark.start(), late_line.cells().len()), (0.0, 3));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    cells: Cells,
    start: f64,
}

/// Sources come in millions only as points, and those take no allocation.
#[derive(Clone, Debug, PartialEq)]
enum Cells {
    One(Cell),
    Other(Vec<Cell>),
}

impl Source {
    /// A source that covers `cells` and starts at time 0. Barriers among them are passed over.
    pub fn new(cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut cells = cells.into_iter().fuse();
        let cells = match (cells.next(), cells.next()) {
            (Some(only), None) => Cells::One(only),
            (first, second) => {
                Cells::Other(memory::collect(first.into_iter().chain(second).chain(cells)))
            }
        };
        Self { cells, start: 0.0 }
    }

    /// Starts the source at `time`, which for a cost may be negative.
    #[must_use]
    pub fn starting_at(self, time: f64) -> Self {
        // Adding zero turns -0 into 0, so that equal times have equal bits.
        Self { start: time + 0.0, ..self }
    }

    /// The cells that it covers.
    pub fn cells(&self) -> &[Cell] {
        match &self.cells {
            Cells::One(cell) => std::slice::from_ref(cell),
            Cells::Other(cells) => cells,
        }
    }

    /// When it starts.
    pub fn start(&self) -> f64 {
        self.start
    }

    /// Refuses a source that leaves the grid, or has no open cell.
    pub(crate) fn check_cells(
        &self,
        number: usize,
        (rows, cols): (usize, usize),
        is_barrier: impl Fn(Cell) -> bool,
    ) -> Result<(), SolveError> {
        let cells = self.cells();
        if let Some(&cell) = cells.iter().find(|cell| cell.0 >= rows || cell.1 >= cols) {
            return Err(SolveError::SourceOffGrid { number, cell });
        }
        let &cell = cells.first().ok_or(SolveError::SourceEmpty { number })?;
        if cells.iter().all(|&cell| is_barrier(cell)) {
            return Err(SolveError::SourceOnBarrier { number, cell });
        }
        Ok(())
    }
}

impl From<Cell> for Source {
    fn from(cell: Cell) -> Self {
        Self::new([cell])
    }
}

/// The cells that one step can reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Neighbours {
    /// Those that share a side.
    Four,
    /// Those that share a side or a corner.
    Eight,
    /// Those eight, and the knight's moves.
    Sixteen,
}

impl Neighbours {
    /// The neighbourhood with `count` cells, if there is one.
    pub fn from_count(count: usize) -> Option<Self> {
        [Self::Four, Self::Eight, Self::Sixteen].into_iter().find(|kind| kind.count() == count)
    }

    /// 4, 8 or 16.
    pub fn count(self) -> usize {
        match self {
            Self::Four => 4,
            Self::Eight => 8,
            Self::Sixteen => 16,
        }
    }
}
