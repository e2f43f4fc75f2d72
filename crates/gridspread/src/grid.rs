//! A rectangle of cells, stored row by row.

use std::ops::{Index, IndexMut};

use crate::{memory, stop};

/// A cell as (row, column), from 0 at the top left.
pub type Cell = (usize, usize);

/// A row of this many cells takes far longer than a checkpoint.
const LONG_ROW: usize = 256;

/// Why some cells do not make a rectangle.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// There are no rows, or no columns.
    #[error("the grid has no cells")]
    Empty,
    /// The number of cells is not rows times columns.
    #[error("{cells} cells do not fill {rows} rows of {cols}")]
    Size {
        /// The rows asked for.
        rows: usize,
        /// The columns asked for.
        cols: usize,
        /// The cells given.
        cells: usize,
    },
    /// A row is longer or shorter than the first.
    #[error("row {row} has {found} cells, but the first row has {expected}")]
    Ragged {
        /// The row at fault, from 0.
        row: usize,
        /// Its length.
        found: usize,
        /// The length of the first row.
        expected: usize,
    },
}

pub(crate) fn check_size(rows: usize, cols: usize, cells: usize) -> Result<(), GridError> {
    if rows.checked_mul(cols) != Some(cells) {
        Err(GridError::Size { rows, cols, cells })
    } else if cells == 0 {
        Err(GridError::Empty)
    } else {
        Ok(())
    }
}

/// A rectangle of at least one cell, stored row by row.
///
/// ```
/// let grid = gridspread::Grid::from_rows([[1, 2, 3], [4, 5, 6]])?;
/// assert_eq!((grid.shape(), grid[(1, 0)]), ((2, 3), 4));
/// # Ok::<(), gridspread::GridError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    rows: usize,
    cols: usize,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    /// Takes `cells` in reading order.
    pub fn new(rows: usize, cols: usize, cells: Vec<T>) -> Result<Self, GridError> {
        check_size(rows, cols, cells.len())?;
        Ok(Self { rows, cols, cells })
    }

    /// Collects rows of equal length.
    pub fn from_rows<R: IntoIterator<Item = T>>(
        rows: impl IntoIterator<Item = R>,
    ) -> Result<Self, GridError> {
        let (mut cells, mut count, mut cols) = (Vec::new(), 0, None);
        for row in rows {
            let before = cells.len();
            cells.extend(row);
            let found = cells.len() - before;
            let expected = *cols.get_or_insert(found);
            if found != expected {
                return Err(GridError::Ragged { row: count, found, expected });
            }
            count += 1;
        }
        Self::new(count, cols.unwrap_or(0), cells)
    }

    /// Calls `value` for each cell, in reading order.
    ///
    /// # Panics
    /// If `rows` or `cols` is 0.
    pub fn from_fn(rows: usize, cols: usize, mut value: impl FnMut(Cell) -> T) -> Self {
        assert!(rows > 0 && cols > 0, "a grid needs at least one cell");
        let mut cells = memory::with_capacity(rows.saturating_mul(cols));
        for row in 0..rows {
            if cols >= LONG_ROW {
                stop::checkpoint();
            }
            cells.extend((0..cols).map(|col| value((row, col))));
        }
        Self { rows, cols, cells }
    }

    /// A grid with `value` in every cell.
    ///
    /// # Panics
    /// If `rows` or `cols` is 0.
    pub fn filled(rows: usize, cols: usize, value: T) -> Self
    where
        T: Clone,
    {
        assert!(rows > 0 && cols > 0, "a grid needs at least one cell");
        Self { rows, cols, cells: memory::filled(rows.saturating_mul(cols), value) }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// (rows, columns).
    pub fn shape(&self) -> (usize, usize) {
        (self.rows, self.cols)
    }

    /// The cell's value, or `None` off the grid.
    pub fn get(&self, (row, col): Cell) -> Option<&T> {
        (row < self.rows && col < self.cols).then(|| &self.cells[row * self.cols + col])
    }

    /// One row.
    pub fn row(&self, row: usize) -> &[T] {
        &self.cells[row * self.cols..][..self.cols]
    }

    /// Each row, from the top.
    pub fn iter_rows(&self) -> impl DoubleEndedIterator<Item = &[T]> + ExactSizeIterator {
        self.cells.chunks_exact(self.cols)
    }

    /// Each cell with its value, in reading order.
    pub fn indexed(&self) -> impl Iterator<Item = (Cell, &T)> {
        self.iter_rows().enumerate().flat_map(|(row, values)| {
            values.iter().enumerate().map(move |(col, value)| ((row, col), value))
        })
    }

    /// Every value, in reading order.
    pub fn as_slice(&self) -> &[T] {
        &self.cells
    }

    /// Every value, in reading order.
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.cells
    }

    /// Gives up the values, in reading order, without a copy.
    pub fn into_vec(self) -> Vec<T> {
        self.cells
    }

    /// A grid of the same shape, with `convert` applied to each value.
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Grid<U> {
        let mut cells = memory::with_capacity(self.cells.len());
        cells.extend(self.cells.iter().map(convert));
        Grid { rows: self.rows, cols: self.cols, cells }
    }
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, (row, col): Cell) -> &T {
        &self.row(row)[col]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, (row, col): Cell) -> &mut T {
        &mut self.cells[row * self.cols..][..self.cols][col]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refuses_what_is_not_a_rectangle() {
        let ragged = Grid::from_rows([vec![1, 2], vec![3]]);
        assert_eq!(ragged, Err(GridError::Ragged { row: 1, found: 1, expected: 2 }));
        assert_eq!(Grid::<u8>::from_rows([[]]), Err(GridError::Empty));
        assert!(matches!(Grid::new(usize::MAX, 2, vec![0]), Err(GridError::Size { .. })));
    }

    #[test]
    fn a_size_that_overflows_is_a_lack_of_memory() {
        let side = 1 << (usize::BITS / 2);
        let refusal = Err(stop::Stop::OutOfMemory(crate::OutOfMemory { bytes: usize::MAX }));
        assert_eq!(stop::guarded(|| false, || Grid::filled(side, side, 0_u8)), refusal);
        assert_eq!(stop::guarded(|| false, || Grid::from_fn(side, side, |_| 0_u8)), refusal);
    }

    #[test]
    fn a_column_past_the_edge_is_not_the_next_row() {
        assert_eq!(Grid::filled(2, 2, 0).get((0, 2)), None);
    }
}
