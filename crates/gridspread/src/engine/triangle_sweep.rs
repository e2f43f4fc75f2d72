//! The triangles' part of a sweep.

use fearless_simd::{Simd, SimdBase, SimdMask};

use super::any_angle::triangle::{self, TimedStencil};
use super::tile_buffer::TileBuffer;
use super::{Lane, Many, Move, TILE, Width};
use crate::vector::ones;

/// Tries the triangles that enter `line` going this way, and gives the lanes that improved.
///
/// About one triangle in eight can beat the plain steps. The vectors that may hold one are listed
/// first, since a branch for each would be mispredicted while a square root is under way.
#[inline(always)]
pub fn relax_line<S: Simd, T: Lane, const FLIPPED: bool, const WAY: isize>(
    simd: S,
    buffer: &mut TileBuffer<T, FLIPPED>,
    line: isize,
) -> u32 {
    let (width, length) = (Many(simd), T::Vector::<S>::LEN);
    let orient = |rows, cols| TileBuffer::<T, FLIPPED>::orient(Move { rows, cols });
    let (by, mut hopeful) = (orient(WAY, 0), 0_u32);
    for vector in 0..TILE / length {
        let near = buffer.stencil(width, line - WAY, (vector * length) as isize);
        let time = near.time(Move::STAY);
        for (side, aside) in [orient(0, -1), orient(0, 1)].into_iter().enumerate() {
            let may_win = near.time(aside).simd_lt(time)
                & triangle::soonest::<T, _>(width, &near, by, aside).simd_lt(near.time(by));
            hopeful |= u32::from(may_win.any_true()) << (2 * vector + side);
        }
    }
    let mut improved = 0;
    for index in ones(hopeful) {
        let (lane, aside) = (index / 2 * length % TILE, orient(0, (index % 2 * 2) as isize - 1));
        let near = buffer.stencil(width, line - WAY, lane as isize);
        let (old, offer) = (near.time(by), triangle::offer::<T, _>(width, &near, by, aside).time);
        improved |= (offer.simd_lt(old).to_bitmask() as u32) << lane;
        let best = Width::<T>::at_most(width, old, offer);
        width.store(best, &mut buffer.times.line_mut(line)[lane..]);
    }
    improved
}
