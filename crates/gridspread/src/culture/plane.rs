//! Which places are taken, kept as runs along each row, so that memory follows the outline of the
//! culture and not its area.

use super::bounds::{Bounds, Place};
use super::record::{LEFT, Mark, RIGHT, Record, Stretch};

/// Across the dish, rows are cut into lanes this wide, so that adding a run never moves many
/// others. The outermost lanes go on for ever.
const LANE_WIDTH: usize = 256;

/// Adjacent taken places of one lane.
#[derive(Clone, Copy)]
struct Run {
    cols: [i32; 2],
    /// The stretch at each end: the only ones that can still grow.
    stretches: [u32; 2],
}

pub(super) struct Plane {
    /// The runs of each lane from left to right, row after row from row `top`.
    lanes: Vec<Vec<Run>>,
    lanes_in_row: usize,
    top: i32,
    stretches: Vec<Stretch>,
}

impl Plane {
    /// An empty plane with room for a dish of this shape.
    pub fn new((rows, cols): (usize, usize)) -> Self {
        let lanes_in_row = cols.div_ceil(LANE_WIDTH);
        let lanes = vec![Vec::new(); rows * lanes_in_row];
        Self { lanes, lanes_in_row, top: 0, stretches: Vec::new() }
    }

    /// Makes room for the rows of `bounds`. Places must have room before they are asked about.
    pub fn reserve(&mut self, bounds: Bounds) {
        let rows = self.lanes.len() / self.lanes_in_row;
        let (above, below) = (self.top - bounds.top, bounds.bottom + 1 - self.top - rows as i32);
        if below > 0 {
            self.lanes.resize((rows + below as usize) * self.lanes_in_row, Vec::new());
        }
        if above > 0 {
            // Every row moves, so add many at once.
            let added = above as usize + rows / 4;
            self.lanes.splice(..0, std::iter::repeat_n(Vec::new(), added * self.lanes_in_row));
            self.top -= added as i32;
        }
    }

    #[inline(always)]
    fn lane(&self, (row, col): Place) -> usize {
        let across = (col.max(0) as usize / LANE_WIDTH).min(self.lanes_in_row - 1);
        (row - self.top) as usize * self.lanes_in_row + across
    }

    pub fn is_taken(&self, place: Place) -> bool {
        find(&self.lanes[self.lane(place)], place.1).is_ok()
    }

    /// Fills `place` with `mark`, unless it is taken.
    #[inline(always)]
    pub fn claim(&mut self, place: Place, mark: Mark) -> bool {
        let (lane, col) = (self.lane(place), place.1);
        let runs = &mut self.lanes[lane];
        let Err(gap) = find(runs, col) else { return false };
        let before = runs[..gap].last().filter(|run| run.cols[RIGHT] + 1 == col).copied();
        let after = runs.get(gap).filter(|run| run.cols[LEFT] - 1 == col).copied();

        let mut extend = |run: Option<Run>, end| {
            let index = run?.stretches[end];
            self.stretches[index as usize].extend(end, col, mark).then_some(index)
        };
        let stretch = extend(before, RIGHT).or_else(|| extend(after, LEFT)).unwrap_or_else(|| {
            self.stretches.push(Stretch::new(place, mark));
            self.stretches.len() as u32 - 1
        });

        let alone = Run { cols: [col; 2], stretches: [stretch; 2] };
        match (before, after) {
            (Some(before), None) => runs[gap - 1] = join(before, alone),
            (None, Some(after)) => runs[gap] = join(alone, after),
            (None, None) => runs.insert(gap, alone),
            (Some(before), Some(after)) => {
                runs[gap - 1] = join(before, after);
                runs.remove(gap);
            }
        }
        true
    }

    pub fn stretch_count(&self) -> usize {
        self.stretches.len()
    }

    pub fn into_record(self) -> Record {
        Record::new(self.stretches)
    }
}

/// The index of the run that holds `col`, or else of the gap that does.
#[inline(always)]
fn find(runs: &[Run], col: i32) -> Result<usize, usize> {
    let index = runs.partition_point(|run| run.cols[RIGHT] < col);
    match runs.get(index) {
        Some(run) if run.cols[LEFT] <= col => Ok(index),
        _ => Err(index),
    }
}

#[inline(always)]
fn join(left: Run, right: Run) -> Run {
    Run {
        cols: [left.cols[LEFT], right.cols[RIGHT]],
        stretches: [left.stretches[LEFT], right.stretches[RIGHT]],
    }
}
