//! Operations on a whole line of a tile, or on a bit mask of one.

use fearless_simd::{Simd, SimdBase, SimdMask};

use super::TILE;

/// A bit for each lane in which `holds` is true of the two lines.
#[inline(always)]
pub fn compare<S: Simd, V: SimdBase<S>>(
    simd: S,
    a: &[V::Element; TILE],
    b: &[V::Element; TILE],
    holds: impl Fn(V, V) -> V::Mask,
) -> u32 {
    let mut bits = 0;
    for first in (0..TILE / V::LEN).map(|vector| vector * V::LEN) {
        let (a, b) = (&a[first..][..V::LEN], &b[first..][..V::LEN]);
        let mask = holds(V::from_slice(simd, a), V::from_slice(simd, b));
        bits |= (mask.to_bitmask() as u32) << first;
    }
    bits
}

/// Updates each of `cells` from its twin. As arguments, the slices are known not to overlap, which
/// lets the loop vectorise.
#[inline(always)]
pub fn update<T: Copy, U: Copy>(cells: &mut [T], twins: &[U], new: impl Fn(T, U) -> T) {
    let twins = &twins[..cells.len()];
    for index in 0..cells.len() {
        cells[index] = new(cells[index], twins[index]);
    }
}

/// The first bit of each group of `size` bits that has any set. The size is a power of two.
#[inline(always)]
pub fn groups(mut bits: u32, size: usize) -> u32 {
    for step in 0..size.ilog2() {
        bits |= bits >> (1 << step);
    }
    bits & (u32::MAX / (u32::MAX >> (32 - size)))
}
