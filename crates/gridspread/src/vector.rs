//! Chooses the vector instructions at run time, and holds the bit tricks that kernels share.
//!
//! The kernels are 256 bits wide: one AVX2 register, or two of NEON or of the portable code. A
//! processor with AVX-512 runs the AVX2 code.

use fearless_simd::Level;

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

/// The positions of the set bits, from the lowest.
#[inline(always)]
pub fn ones(bits: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut bits = bits.into();
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// The nearest whole number to one from 0 to 65,535. Adding 2^52 leaves it in the low bits, which
/// vectorises where a saturating cast does not.
#[inline(always)]
pub fn nearest_u16(value: f64) -> u16 {
    (value + (1_u64 << 52) as f64).to_bits() as u16
}
