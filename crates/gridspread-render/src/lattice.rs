//! A window cut into square blocks, each of which a view shows by one of its cells.

use gridspread::{Position, Window};

/// Larger blocks are shown by their centre alone: searching them would cost too much.
const LARGEST_SEARCHED: u64 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lattice {
    pub window: Window,
    /// The cells along a block's side.
    pub stride: u64,
    pub rows: usize,
    pub cols: usize,
}

impl Lattice {
    /// The smallest blocks that cover `window` in at most so many (rows, columns).
    pub fn fitting(window: Window, (rows, cols): (usize, usize)) -> Self {
        let needed = |cells: u64, room: usize| cells.div_ceil(room.max(1) as u64);
        let stride = needed(window.rows, rows).max(needed(window.cols, cols));
        let blocks = |cells: u64| cells.div_ceil(stride) as usize;
        Self { window, stride, rows: blocks(window.rows), cols: blocks(window.cols) }
    }

    /// Each block's (row, column), in reading order.
    pub fn blocks(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let cols = self.cols;
        (0..self.rows).flat_map(move |row| (0..cols).map(move |col| (row, col)))
    }

    /// How many cells of a block [`Self::cell`] offers.
    pub fn probes(&self) -> u8 {
        if self.stride > LARGEST_SEARCHED { 1 } else { self.stride as u8 }
    }

    /// A cell on the block's diagonal, which every row and column of the block crosses. Probe 0 is
    /// the centre.
    #[inline]
    pub fn cell(&self, (row, col): (usize, usize), probe: u8) -> Position {
        let along = self.stride / 2 + u64::from(probe);
        let along = if along < self.stride { along } else { along - self.stride };
        let at = |first: i64, block: usize, cells: u64| {
            first.wrapping_add_unsigned((block as u64 * self.stride + along).min(cells - 1))
        };
        (at(self.window.top, row, self.window.rows), at(self.window.left, col, self.window.cols))
    }

    /// The reading-order index of the block that holds `position`.
    pub fn index_of(&self, position: Position) -> Option<usize> {
        let (row, col) = self.window.locate(position)?;
        Some(row / self.stride as usize * self.cols + col / self.stride as usize)
    }

    /// The cell's centre as (x, y), in blocks from the top left corner.
    pub fn centre(&self, (row, col): Position) -> (f32, f32) {
        self.point((row as f64 + 0.5, col as f64 + 0.5))
    }

    /// A point of a line as (x, y), in blocks from the top left corner.
    pub fn point(&self, (row, col): (f64, f64)) -> (f32, f32) {
        let along = |at: f64, first: i64| ((at - first as f64) / self.stride as f64) as f32;
        (along(col, self.window.left), along(row, self.window.top))
    }
}
