//! The number types that a tile is relaxed in, and those that times are stored in.

use std::fmt::Debug;

use fearless_simd::{Simd, SimdBase, SimdElement, f32x8, f64x4, i16x8, i16x16, u32x8};

use super::TILE;
use super::line::compare;

/// A time as the whole grid stores it.
pub trait Stamp:
    bytemuck::Zeroable + Copy + PartialOrd + Default + Debug + Send + Sync + 'static
{
    const NEVER: Self;

    fn from_time(time: f64) -> Self;

    fn to_time(self) -> f64;

    /// The first time after `until`.
    fn after(until: f64) -> Self;

    /// A bit for each lane in which `one` is earlier than `other`.
    fn earlier_lanes<S: Simd>(simd: S, one: &[Self; TILE], other: &[Self; TILE]) -> u32;
}

impl Stamp for u32 {
    const NEVER: Self = u32::MAX;

    fn from_time(time: f64) -> Self {
        time as u32
    }

    #[inline(always)]
    fn to_time(self) -> f64 {
        if self == u32::MAX { f64::INFINITY } else { f64::from(self) }
    }

    fn after(until: f64) -> Self {
        (until as u32).saturating_add(1)
    }

    #[inline(always)]
    fn earlier_lanes<S: Simd>(simd: S, one: &[Self; TILE], other: &[Self; TILE]) -> u32 {
        compare(simd, one, other, u32x8::simd_lt)
    }
}

/// A time or a step within one visit to a tile.
pub trait Lane: SimdElement + Into<f64> + Send + Sync + 'static {
    type Stored: Stamp;
    type Vector<S: Simd>: SimdBase<S, Element = Self>;
    /// One row of the square block that is transposed in registers.
    type BlockRow<S: Simd>: SimdBase<S, Element = Self>;

    /// Unreached, or a barrier. Two of them can be added without overflow.
    const NEVER: Self;

    /// For a type too narrow to hold every time: from here on a step may pass [`Self::NEVER`] and
    /// be lost, so the cell must be visited again from a later base.
    const HORIZON: Option<Self>;

    /// Whether a line takes long enough to hide a fetch from memory behind it.
    const LOOKS_AHEAD: bool = size_of::<Self>() >= 4;

    fn from_f64(number: f64) -> Self;

    /// A stored time, on a visit whose earliest pending time is `base`.
    fn narrow(time: Self::Stored, base: Self::Stored) -> Self;

    fn widen(self, base: Self::Stored) -> Self::Stored;

    /// When this step ends. It is not [`Self::NEVER`].
    fn taken_at(self, start: Self::Stored) -> Self::Stored;

    /// The last lane of `before`, then all but the last of `vector`.
    fn slide_up<S: Simd>(before: Self::Vector<S>, vector: Self::Vector<S>) -> Self::Vector<S>;
}

/// A lane that holds any time, and is stored as it is.
pub trait Real: Lane<Stored = Self> {
    /// The bits of the fraction, which are the lowest of [`Self::bits`].
    const FRACTION_BITS: u32;

    fn bits(self) -> u64;

    fn with_bits(bits: u64) -> Self;
}

macro_rules! real {
    ($type:ident in $vector:ident, $last_lane:literal) => {
        impl Real for $type {
            const FRACTION_BITS: u32 = Self::MANTISSA_DIGITS - 1;

            #[inline(always)]
            fn bits(self) -> u64 {
                self.to_bits().into()
            }

            #[inline(always)]
            fn with_bits(bits: u64) -> Self {
                Self::from_bits(bits as _)
            }
        }

        impl Stamp for $type {
            const NEVER: Self = Self::INFINITY;

            fn from_time(time: f64) -> Self {
                time as Self
            }

            #[inline(always)]
            fn to_time(self) -> f64 {
                self.into()
            }

            fn after(until: f64) -> Self {
                let near = Self::from_time(until);
                if near.to_time() > until { near } else { near.next_up() }
            }

            #[inline(always)]
            fn earlier_lanes<S: Simd>(simd: S, one: &[Self; TILE], other: &[Self; TILE]) -> u32 {
                compare(simd, one, other, $vector::simd_lt)
            }
        }

        impl Lane for $type {
            type Stored = Self;
            type Vector<S: Simd> = $vector<S>;
            type BlockRow<S: Simd> = $vector<S>;

            const NEVER: Self = Self::INFINITY;
            const HORIZON: Option<Self> = None;

            #[inline(always)]
            fn from_f64(number: f64) -> Self {
                number as Self
            }

            #[inline(always)]
            fn narrow(time: Self, _: Self) -> Self {
                time
            }

            #[inline(always)]
            fn widen(self, _: Self) -> Self {
                self
            }

            #[inline(always)]
            fn taken_at(self, start: Self) -> Self {
                start + self
            }

            #[inline(always)]
            fn slide_up<S: Simd>(before: $vector<S>, vector: $vector<S>) -> $vector<S> {
                before.slide::<$last_lane>(vector)
            }
        }
    };
}
real!(f64 in f64x4, 3);
real!(f32 in f32x8, 7);

/// Whole steps of at most 255, counted from the base: four times the cells in each vector.
impl Lane for i16 {
    type Stored = u32;
    type Vector<S: Simd> = i16x16<S>;
    type BlockRow<S: Simd> = i16x8<S>;

    const NEVER: Self = i16::MAX / 2;
    const HORIZON: Option<Self> = Some(Self::NEVER - u8::MAX as i16);

    #[inline(always)]
    fn from_f64(number: f64) -> Self {
        number as Self
    }

    /// A cell before the base reads as the base. That is too late, so it misleads no neighbour.
    #[inline(always)]
    fn narrow(time: u32, base: u32) -> Self {
        time.saturating_sub(base).min(Self::NEVER as u32) as i16
    }

    #[inline(always)]
    fn widen(self, base: u32) -> u32 {
        if self < Self::NEVER { base.wrapping_add(self as u32) } else { u32::MAX }
    }

    #[inline(always)]
    fn taken_at(self, start: u32) -> u32 {
        start + self as u32
    }

    #[inline(always)]
    fn slide_up<S: Simd>(before: i16x16<S>, vector: i16x16<S>) -> i16x16<S> {
        before.slide::<15>(vector)
    }
}

/// The lesser of two times. Unlike `f64::min` it ignores NaN's rules, and is one instruction.
#[inline(always)]
pub fn earlier<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}
