//! Lets one formula run on a single cell or on a vector of them, with the same rounding.

use std::ops::{Add, Mul, Sub};

use fearless_simd::{Select, Simd, SimdBase};

use super::Lane;

/// How many cells are worked on at once, with the operations that have no operator.
pub trait Width<T: Lane>: Copy {
    type Pack: Copy + Add<Output = Self::Pack> + Sub<Output = Self::Pack> + Mul<Output = Self::Pack>;

    const CELLS: usize;

    /// The first cells of `cells`.
    fn load(self, cells: &[T]) -> Self::Pack;

    fn store(self, pack: Self::Pack, cells: &mut [T]);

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

    const CELLS: usize = 1;

    #[inline(always)]
    fn store(self, pack: T, cells: &mut [T]) {
        cells[0] = pack;
    }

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

    const CELLS: usize = Self::Pack::LEN;

    #[inline(always)]
    fn store(self, pack: Self::Pack, cells: &mut [T]) {
        pack.store_slice(&mut cells[..Self::Pack::LEN]);
    }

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

/// Two widths side by side, so that a long formula does not wait for each of its own results.
#[derive(Clone, Copy)]
pub struct Twice<W>(pub W);

#[derive(Clone, Copy)]
pub struct Pair<P>(P, P);

macro_rules! pairwise {
    ($($operator:ident :: $method:ident),*) => {$(
        impl<P: $operator<Output = P>> $operator for Pair<P> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1.$method(other.1))
            }
        }
    )*};
}
pairwise!(Add::add, Sub::sub, Mul::mul);

impl<T: Lane, W: Width<T>> Width<T> for Twice<W> {
    type Pack = Pair<W::Pack>;

    const CELLS: usize = 2 * W::CELLS;

    #[inline(always)]
    fn load(self, cells: &[T]) -> Self::Pack {
        let (first, second) = cells[..2 * W::CELLS].split_at(W::CELLS);
        Pair(self.0.load(first), self.0.load(second))
    }

    #[inline(always)]
    fn store(self, pack: Self::Pack, cells: &mut [T]) {
        self.0.store(pack.0, cells);
        self.0.store(pack.1, &mut cells[W::CELLS..]);
    }

    #[inline(always)]
    fn splat(self, value: T) -> Self::Pack {
        Pair(self.0.splat(value), self.0.splat(value))
    }

    #[inline(always)]
    fn if_less(self, a: Self::Pack, b: Self::Pack, yes: Self::Pack, no: Self::Pack) -> Self::Pack {
        Pair(self.0.if_less(a.0, b.0, yes.0, no.0), self.0.if_less(a.1, b.1, yes.1, no.1))
    }

    #[inline(always)]
    fn enable<A>(self, work: impl FnOnce() -> A) -> A {
        self.0.enable(work)
    }

    #[inline(always)]
    fn zip(self, a: Self::Pack, b: Self::Pack, formula: impl Fn(T, T) -> T) -> Self::Pack {
        Pair(self.0.zip(a.0, b.0, &formula), self.0.zip(a.1, b.1, &formula))
    }
}
