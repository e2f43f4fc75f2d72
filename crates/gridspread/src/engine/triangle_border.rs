//! The triangles that no sweep tries: those that run along a line of the halo, with their far corner
//! in the tile.

use super::any_angle::triangle::{self, TimedStencil};
use super::plane::at;
use super::sweep::Sweeps;
use super::tile_buffer::TileBuffer;
use super::{Lane, Move, One, TILE};

/// Lowers the buffer's two halo lines. `leave` gets the offers to the corners, by row and column.
pub fn cross<T: Lane, const FLIPPED: bool>(
    buffer: &mut TileBuffer<T, FLIPPED>,
    sweeps: &mut Sweeps,
    leave: &mut impl FnMut(isize, isize, T),
) {
    let orient = |rows, cols| TileBuffer::<T, FLIPPED>::orient(Move { rows, cols });
    for (line, inward) in [(-1, 1), (TILE as isize, -1)] {
        for (lane, way) in (0..TILE as isize).flat_map(|lane| [(lane, -1), (lane, 1)]) {
            let (near, by, aside) =
                (buffer.stencil(One, line, lane), orient(0, way), orient(inward, 0));
            let (time, old) = (near.time(Move::STAY), near.time(by));
            if !(near.time(aside) < time && time < old) {
                continue;
            }
            let offer = triangle::offer::<T, _>(One, &near, by, aside).time;
            if offer < old && (0..TILE as isize).contains(&(lane + way)) {
                buffer.times[at(line, lane + way)] = offer;
                sweeps.add_exit(line);
            } else if offer < old {
                let Move { rows, cols } = orient(line, lane + way);
                leave(rows, cols, offer);
            }
        }
    }
}
