//! Where each block lies on the sheet. It knows no clock, so what uses it alone is compiled once.

use std::ops::Range;

use gridspread::Position;

use super::canvas::{Area, Canvas, Point};
use crate::clock::Clock;
use crate::lattice::Lattice;
use crate::sampled_grid::SampledGrid;

/// The most pixels along a cell's side.
const LARGEST_CELL: usize = 96;
/// The fewest pixels along the side of a cell that holds digits.
const SMALLEST_BOARD_CELL: f32 = 14.0;
/// The same for a real map, which rules would only clutter.
const SMALLEST_RULED_MAP_CELL: f32 = 36.0;
/// A strip of a grid is drawn at least this thick.
const THINNEST: f32 = 24.0;

pub(super) struct Map {
    pub lattice: Lattice,
    pub area: Area,
    /// The (width, height) of a block, in pixels.
    pub block: (f32, f32),
    /// Whether cells are large enough to hold digits and pieces.
    pub is_board: bool,
}

/// The (rows, columns) of samples that fill `side` pixels each way.
pub(super) fn room((across, down): (f64, f64), side: usize) -> (usize, usize) {
    ((side as f64 / down) as usize, (side as f64 / across) as usize)
}

impl Map {
    /// A map at the origin, with a whole number of pixels to a square cell.
    pub fn new<C: Clock>(grid: &SampledGrid<C>, side: usize) -> Self {
        let (lattice, (across, down)) = (grid.lattice, grid.plan.stretch());
        let Lattice { rows, cols, .. } = lattice;
        let (most_rows, most_cols) = room((across, down), side);
        // Enlarging to the full size would only make the words small by comparison.
        let fit =
            (most_rows / rows).min(most_cols / cols).min((1100 / rows.max(cols)).max(2)).max(1);
        // A board need not fill the space once its digits are easy to read.
        let zoom = fit.min((side / 2 / rows.max(cols)).clamp(48, LARGEST_CELL)) as f32;
        let size = |stretch: f64, blocks: usize| {
            (zoom * stretch as f32).max((THINNEST / blocks as f32).ceil())
        };
        let block = (size(across, cols), size(down, rows));
        let area =
            Area::new(0, 0, (block.0 * cols as f32) as usize, (block.1 * rows as f32) as usize);
        let is_on_the_ground = grid.plan.cell_metres.is_some();
        let least = if is_on_the_ground { SMALLEST_RULED_MAP_CELL } else { SMALLEST_BOARD_CELL };
        let is_board = lattice.stride == 1 && block.0.min(block.1) >= least;
        Self { lattice, area, block, is_board }
    }

    pub fn block_area(&self, (row, col): (usize, usize)) -> Area {
        let (across, down) = (pixels_of(col, self.block.0), pixels_of(row, self.block.1));
        Area::new(self.area.x + across.start, self.area.y + down.start, across.len(), down.len())
    }

    /// The shorter side of a block, in pixels.
    pub fn side(&self) -> f32 {
        self.block.0.min(self.block.1)
    }

    pub fn centre(&self, cell: Position) -> Point {
        self.pixel(self.lattice.centre(cell))
    }

    /// Where a point of a line is drawn.
    pub fn point(&self, vertex: (f64, f64)) -> Point {
        self.pixel(self.lattice.point(vertex))
    }

    fn pixel(&self, (x, y): Point) -> Point {
        (self.area.x as f32 + x * self.block.0, self.area.y as f32 + y * self.block.1)
    }

    pub fn draw_cells<C: Clock>(
        &self,
        canvas: &mut Canvas,
        grid: &SampledGrid<C>,
        time: Option<C>,
    ) {
        let (width, lattice, is_board) = (canvas.width(), self.lattice, self.is_board);
        let columns: Vec<_> = (0..lattice.cols).map(|col| pixels_of(col, self.block.0)).collect();
        let pixels = canvas.pixels_mut();
        for row in 0..lattice.rows {
            let mut starts =
                pixels_of(row, self.block.1).map(|y| (self.area.y + y) * width + self.area.x);
            let Some(first) = starts.next() else { continue };
            let line = &mut pixels[first..first + self.area.width];
            for (col, span) in columns.iter().enumerate() {
                let block = (row, col);
                let [red, green, blue] =
                    if is_board { grid.colour(block, time) } else { grid.dot(block, time) };
                line[span.clone()].fill([red, green, blue, 255]);
            }
            starts.for_each(|start| pixels.copy_within(first..first + self.area.width, start));
        }
    }
}

/// The pixels that a block covers along one axis.
fn pixels_of(block: usize, size: f32) -> Range<usize> {
    (block as f32 * size) as usize..((block + 1) as f32 * size) as usize
}
