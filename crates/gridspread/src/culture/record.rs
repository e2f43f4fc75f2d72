//! Who was born where and when, in far less room than a value for each cell.
//!
//! A straight piece of front crosses a row at one cell a generation, or all at once. So a row is a
//! few *stretches* along which the generation rises by one, falls by one or stays level.

use super::bounds::DishCell;

/// The owner of a wall, in place of a lineage's index.
pub(super) const WALL: u32 = u32::MAX;

/// What fills a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Mark {
    /// A lineage's index, or [`WALL`].
    pub owner: u32,
    /// How many births lie between the cell and a first cell.
    pub generation: u32,
}

/// The left or right end of something that lies along a row, as an index.
pub(super) type End = usize;
pub(super) const LEFT: End = 0;
pub(super) const RIGHT: End = 1;

/// Adjacent cells of one row and one owner, whose generations lie on a line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    row: i32,
    owner: u32,
    cols: [i32; 2],
    generations: [u32; 2],
}

impl Stretch {
    pub fn new((row, col): DishCell, Mark { owner, generation }: Mark) -> Self {
        Self { row, owner, cols: [col; 2], generations: [generation; 2] }
    }

    /// Takes in the cell at `col`, just past `end`, if it continues the line.
    ///
    /// Neighbours of one lineage are at most a generation apart, so the sign gives the slope.
    #[inline(always)]
    pub fn extend(&mut self, end: End, col: i32, mark: Mark) -> bool {
        let slope = self.generations[end].cmp(&self.generations[1 - end]);
        let in_line = self.cols[LEFT] == self.cols[RIGHT]
            || mark.generation.cmp(&self.generations[end]) == slope;
        let continues = self.owner == mark.owner && in_line;
        if continues {
            self.cols[end] = col;
            self.generations[end] = mark.generation;
        }
        continues
    }

    fn mark(&self, col: i32) -> Mark {
        let slope = self.generations[RIGHT].cmp(&self.generations[LEFT]) as i32;
        let rise = slope * (col - self.cols[LEFT]);
        Mark { owner: self.owner, generation: self.generations[LEFT].wrapping_add_signed(rise) }
    }
}

/// Every stretch of a finished simulation, in reading order.
#[derive(Debug)]
pub(super) struct Record {
    stretches: Vec<Stretch>,
    top: i32,
    /// Where each row's stretches start, from row `top`, and then where the last row's end.
    row_starts: Vec<usize>,
}

impl Record {
    pub fn new(mut stretches: Vec<Stretch>) -> Self {
        stretches.sort_unstable_by_key(|stretch| (stretch.row, stretch.cols[LEFT]));
        let top = stretches.first().map_or(0, |stretch| stretch.row);
        let mut row_starts = Vec::new();
        for (index, stretch) in stretches.iter().enumerate() {
            row_starts.resize((stretch.row - top) as usize + 1, index);
        }
        row_starts.push(stretches.len());
        Self { stretches, top, row_starts }
    }

    pub fn get(&self, (row, col): DishCell) -> Option<Mark> {
        let row = usize::try_from(row.checked_sub(self.top)?).ok()?;
        let stretches =
            &self.stretches[*self.row_starts.get(row)?..*self.row_starts.get(row + 1)?];
        let stretch = stretches.get(stretches.partition_point(|it| it.cols[RIGHT] < col))?;
        (stretch.cols[LEFT] <= col).then(|| stretch.mark(col))
    }
}
