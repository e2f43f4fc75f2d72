//! Chooses the vector instructions at run time.
//!
//! The kernels are 256 bits wide: one AVX2 register, or two of NEON or of the portable code. A
//! processor with AVX-512 runs the AVX2 code.

use fearless_simd::{Level, Simd, SimdBase, SimdMask};

use super::TILE;

#[cfg(test)]
thread_local! {
    /// Makes the solves that this thread starts use the portable kernels.
    pub static PORTABLE: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

pub fn detect() -> Level {
    #[cfg(test)]
    if PORTABLE.get() {
        return Level::fallback();
    }
    Level::new()
}

/// Evaluates `$body` compiled for `$level`. Whatever it calls must be `#[inline(always)]`.
///
/// The library's own dispatch would compile every kernel for five levels; this takes two.
macro_rules! vectorised {
    ($level:expr, $simd:ident => $body:expr) => {{
        let level: fearless_simd::Level = $level;
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let native = level.as_avx2();
        #[cfg(target_arch = "aarch64")]
        let native = level.as_neon();
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
        let native = level.is_fallback().then(fearless_simd::Fallback::new);
        match native {
            Some($simd) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            ),
            None => {
                let $simd = fearless_simd::Fallback::new();
                $body
            }
        }
    }};
}
pub(crate) use vectorised;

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

/// The positions of the set bits, from the lowest.
#[inline(always)]
pub fn ones(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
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
