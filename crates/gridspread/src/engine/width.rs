//! Lets one formula run on a single cell or on a vector of them, with the same rounding.

use std::ops::{Add, Mul, Sub};

use fearless_simd::{Select, Simd, SimdBase};

use super::Lane;

/// How many cells are worked on at once, with the operations that have no operator.
pub trait Width<T: Lane>: Copy {
    type Pack: Copy + Add<Output = Self::Pack> + Sub<Output = Self::Pack> + Mul<Output = Self::Pack>;

    /// The first cells of `cells`.
    fn load(self, cells: &[T]) -> Self::Pack;

    fn splat(self, value: T) -> Self::Pack;

    /// In each lane, `yes` if `a` is less than `b`, and otherwise `no`.
    fn if_less(self, a: Self::Pack, b: Self::Pack, yes: Self::Pack, no: Self::Pack) -> Self::Pack;

    /// Runs `work`, which must be `#[inline(always)]`, with this width's instructions enabled.
    fn enable<A>(self, work: impl FnOnce() -> A) -> A;

    /// Applies a formula lane by lane, leaving it to the compiler to vectorise.
    fn zip(self, a: Self::Pack, b: Self::Pack, formula: impl Fn(T, T) -> T) -> Self::Pack;

    /// As [`Self::zip`], rounding the result. For one operation that is the narrower type's own.
    #[inline(always)]
    fn zip_f64(
        self,
        a: Self::Pack,
        b: Self::Pack,
        formula: impl Fn(f64, f64) -> f64,
    ) -> Self::Pack {
        self.zip(a, b, |a, b| T::from_f64(formula(a.into(), b.into())))
    }

    #[inline(always)]
    fn number(self, value: f64) -> Self::Pack {
        self.splat(T::from_f64(value))
    }

    #[inline(always)]
    fn divide(self, a: Self::Pack, b: Self::Pack) -> Self::Pack {
        self.zip_f64(a, b, |a, b| a / b)
    }

    #[inline(always)]
    fn abs(self, a: Self::Pack) -> Self::Pack {
        self.zip_f64(a, a, |a, _| a.abs())
    }

    #[inline(always)]
    fn sqrt(self, a: Self::Pack) -> Self::Pack {
        self.zip_f64(a, a, |a, _| a.sqrt())
    }

    /// `a`, or `most` if that is less. A NaN in `a` stays, and one in `most` does nothing.
    #[inline(always)]
    fn at_most(self, a: Self::Pack, most: Self::Pack) -> Self::Pack {
        self.if_less(most, a, most, a)
    }

    /// `a`, or `least` if that is more. NaN is as for [`Self::at_most`].
    #[inline(always)]
    fn at_least(self, a: Self::Pack, least: Self::Pack) -> Self::Pack {
        self.if_less(a, least, least, a)
    }
}

#[derive(Clone, Copy)]
pub struct One;

impl<T: Lane> Width<T> for One {
    type Pack = T;

    #[inline(always)]
    fn load(self, cells: &[T]) -> T {
        cells[0]
    }

    #[inline(always)]
    fn splat(self, value: T) -> T {
        value
    }

    #[inline(always)]
    fn if_less(self, a: T, b: T, yes: T, no: T) -> T {
        std::hint::select_unpredictable(a < b, yes, no)
    }

    #[inline(always)]
    fn enable<A>(self, work: impl FnOnce() -> A) -> A {
        work()
    }

    #[inline(always)]
    fn zip(self, a: T, b: T, formula: impl Fn(T, T) -> T) -> T {
        formula(a, b)
    }
}

#[derive(Clone, Copy)]
pub struct Many<S>(pub S);

impl<T: Lane, S: Simd> Width<T> for Many<S> {
    type Pack = T::Vector<S>;

    #[inline(always)]
    fn load(self, cells: &[T]) -> Self::Pack {
        SimdBase::from_slice(self.0, &cells[..Self::Pack::LEN])
    }

    #[inline(always)]
    fn splat(self, value: T) -> Self::Pack {
        SimdBase::splat(self.0, value)
    }

    #[inline(always)]
    fn if_less(self, a: Self::Pack, b: Self::Pack, yes: Self::Pack, no: Self::Pack) -> Self::Pack {
        a.simd_lt(b).select(yes, no)
    }

    #[inline(always)]
    fn enable<A>(self, work: impl FnOnce() -> A) -> A {
        self.0.vectorize(work)
    }

    #[inline(always)]
    fn zip(self, mut a: Self::Pack, b: Self::Pack, formula: impl Fn(T, T) -> T) -> Self::Pack {
        for lane in 0..Self::Pack::LEN {
            a[lane] = formula(a[lane], b[lane]);
        }
        a
    }
}
