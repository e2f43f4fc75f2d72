//! For each block, the block that the spread came from.

use std::iter::successors;

use gridspread::Position;

use crate::Parent;
use crate::plate::{Plate, Spot};
use crate::stage::{Viewable, arrival};

/// Across larger blocks, following the true route cell by cell would take too long.
const LARGEST_WALKED: u64 = 32;

/// The index of the block before `spot` on its route: exact when a block is one cell.
pub(super) fn link<T: Viewable>(plate: &Plate<T>, parent: &Parent, spot: Spot) -> Option<usize> {
    let index = match plate.lattice.stride {
        1 => plate.lattice.index_of(parent(spot.cell)?),
        2..=LARGEST_WALKED => walk(plate, parent, spot),
        _ => earliest_neighbour(plate, spot),
    };
    index.filter(|&index| index != spot.index)
}

fn cell_of<T: Viewable>(plate: &Plate<T>, index: usize) -> Position {
    plate.spot((index / plate.lattice.cols, index % plate.lattice.cols)).cell
}

/// Follows the true route to the first block whose own cell was reached earlier by the same cause.
/// It settles for the last block passed if there is none nearby, as on ground that costs nothing.
fn walk<T: Viewable>(plate: &Plate<T>, parent: &Parent, spot: Spot) -> Option<usize> {
    let timeline = plate.stage.timeline;
    let (time, cause) = (arrival(timeline, spot.cell)?, timeline.cause(spot.cell));
    let route = successors(parent(spot.cell), |&cell| parent(cell));
    let mut passed = spot.index;
    for cell in route.take(16 * plate.lattice.stride as usize) {
        let index = plate.lattice.index_of(cell)?;
        if index != std::mem::replace(&mut passed, index) {
            let other = cell_of(plate, index);
            if arrival(timeline, other).is_some_and(|other| other < time)
                && timeline.cause(other) == cause
            {
                break;
            }
        }
    }
    Some(passed)
}

fn earliest_neighbour<T: Viewable>(plate: &Plate<T>, spot: Spot) -> Option<usize> {
    let (timeline, lattice) = (plate.stage.timeline, plate.lattice);
    let (row, col) = (spot.index / lattice.cols, spot.index % lattice.cols);
    let mut best = (arrival(timeline, spot.cell)?, spot.index);
    for block in
        [(row.wrapping_sub(1), col), (row + 1, col), (row, col.wrapping_sub(1)), (row, col + 1)]
    {
        if block.0 < lattice.rows && block.1 < lattice.cols {
            let other = plate.spot(block);
            if let Some(time) = arrival(timeline, other.cell).filter(|&time| time < best.0) {
                best = (time, other.index);
            }
        }
    }
    Some(best.1)
}
