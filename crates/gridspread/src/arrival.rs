//! The dense arrival times that fire, cost and wildfire share.

use crate::{Cell, Grid};

/// When a spread reaches each cell of a grid. Rasters, routes and isochrones are queries on it.
pub trait ArrivalField: Sync {
    /// (rows, columns).
    fn shape(&self) -> (usize, usize);

    /// Fills `out` with the arrival times from `first` rightward; infinity is never.
    ///
    /// # Panics
    /// If the run leaves the grid.
    fn read_arrivals(&self, first: Cell, out: &mut [f64]);

    /// The cell that the spread came from, which need not touch this one; or `None` at a source or
    /// an unreached cell.
    fn parent(&self, cell: Cell) -> Option<Cell>;

    /// Every arrival time in reading order, without a copy, if they are stored as `f64`.
    fn stored_arrivals(&self) -> Option<&[f64]> {
        None
    }

    /// The same, if they are stored as `f32`.
    fn stored_single_arrivals(&self) -> Option<&[f32]> {
        None
    }

    /// When the cell is reached; infinity is never.
    fn arrival(&self, cell: Cell) -> f64 {
        let mut time = [0.0];
        self.read_arrivals(cell, &mut time);
        time[0]
    }

    /// A copy of every arrival time.
    fn arrivals(&self) -> Grid<f64> {
        let (rows, cols) = self.shape();
        let mut times = crate::memory::zeroed(rows * cols);
        for (row, out) in times.chunks_exact_mut(cols).enumerate() {
            self.read_arrivals((row, 0), out);
        }
        Grid::new(rows, cols, times).expect("a time for each cell")
    }

    /// The cells from a source to `target`, or `None` if it is never reached.
    fn path(&self, target: Cell) -> Option<Vec<Cell>> {
        self.arrival(target).is_finite().then(|| {
            let back = std::iter::successors(Some(target), |&cell| self.parent(cell));
            let mut path: Vec<Cell> = back.collect();
            path.reverse();
            path
        })
    }
}
