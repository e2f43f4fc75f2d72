//! Ways to travel, and how a slope changes the speed of each.

use super::walk::exp;
use crate::engine::{One, Real, Width};

/// A way to travel, which says what a slope s = Δz/L does to a cell's speed v on the flat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// The speed is v on any slope.
    #[default]
    Motorised,
    /// Tobler's curve, scaled to the flat: v·exp(0.175 − 3.5·|s + 0.05|).
    Walking,
    /// The speed at which 95 kg of cyclist and bicycle need the power of the flat, up to 2v.
    Bicycling,
}

/// How much of a slope a cyclist feels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cycling {
    /// All of it.
    #[default]
    Physics,
    /// A hundredth, as in AccessMod.
    AccessMod,
}

/// The bits of a height that hold its cell's mode, so that the engine needs no further layer. They
/// are a picometre in an `f64`, and under a thousandth of a metre in an `f32` below 4 km.
const MODE_BITS: u64 = 3;

/// A height that carries a mode, given as its discriminant.
#[inline(always)]
pub(super) fn with_mode<T: Real>(height: T, mode: u8) -> T {
    T::with_bits(height.bits() & !MODE_BITS | u64::from(mode))
}

#[inline(always)]
pub(super) fn mode_of<T: Real>(height: T) -> u8 {
    (height.bits() & MODE_BITS) as u8
}

/// The time of each mode on one step, as a multiple of its time on the flat.
#[derive(Clone, Copy)]
pub(super) struct Effort<P> {
    walking: P,
    /// The slope as a cyclist feels it.
    grade: P,
}

impl<P: Copy> Effort<P> {
    #[inline(never)]
    pub fn on<T: Real, W: Width<T, Pack = P>>(w: W, slope: P, cycling: Cycling) -> Self {
        w.enable(
            #[inline(always)]
            || {
                let felt = if cycling == Cycling::AccessMod { 0.01 } else { 1.0 };
                let grade = w.zip(slope, w.number(felt), |slope, felt| slope * felt);
                Self { walking: walking(w, slope), grade }
            },
        )
    }

    /// The minutes a metre in cells with this flat pace, whose modes are in their heights.
    #[inline(never)]
    pub fn pace<T: Real, W: Width<T, Pack = P>>(self, w: W, flat: P, heights: P) -> P {
        w.enable(
            #[inline(always)]
            || pace(w, flat, heights, self),
        )
    }
}

#[inline(always)]
fn pace<T: Real, W: Width<T>>(
    w: W,
    flat: W::Pack,
    heights: W::Pack,
    effort: Effort<W::Pack>,
) -> W::Pack {
    let seen = std::cell::Cell::new(0);
    let modes = w.zip(heights, heights, |height, _| {
        seen.set(seen.get() | mode_of(height));
        T::from_f64(mode_of(height).into())
    });
    let reaches = |mode: Mode| w.number(f64::from(mode as u8));
    let pace = w.if_less(modes, reaches(Mode::Walking), flat, flat * effort.walking);
    if seen.get() & Mode::Bicycling as u8 == 0 {
        return pace;
    }
    let cycled = w.divide(flat, cycling(w, flat, effort.grade));
    // A barrier has no speed to solve for.
    let cycled = w.if_less(cycled, w.number(f64::INFINITY), cycled, w.number(f64::INFINITY));
    w.if_less(modes, reaches(Mode::Bicycling), pace, cycled)
}

#[inline(always)]
fn walking<T: Real, W: Width<T>>(w: W, slope: W::Pack) -> W::Pack {
    let off_best = w.abs(slope - w.number(-0.05));
    // Dividing by the same formula makes the flat exactly 1.
    let on_the_flat = w.splat(exp::<T, _>(One, T::from_f64(0.05) * T::from_f64(3.5)));
    w.divide(exp(w, off_best * w.number(3.5)), on_the_flat)
}

/// A cyclist's speed u on a grade g, as a share x of the flat speed v.
///
/// The power is the same: u·(k·u² + W·(c + g)) = v·(k·v² + W·c), or x³ + a·x = b. That is convex,
/// so Newton's method falls to the root from any start above it.
#[inline(always)]
fn cycling<T: Real, W: Width<T>>(w: W, minutes_a_metre: W::Pack, grade: W::Pack) -> W::Pack {
    const WEIGHT: f64 = 95.0 * 9.8;
    const ROLLING: f64 = 0.012;
    // Half the frontal area, times the density of air at 20 °C and 500 m: exp(−500/7000).
    const DRAG: f64 = 0.5 * 0.445 * (1.293 - 0.00426 * 20.0) * 0.931_062_779_704_022_7;
    const STEPS: usize = 6;
    let (zero, one) = (w.number(0.0), w.number(1.0));
    let scale = minutes_a_metre * minutes_a_metre * w.number(3600.0 * WEIGHT / DRAG);
    let (a, b) = (scale * (w.number(ROLLING) + grade), one + scale * w.number(ROLLING));
    let uphill = w.if_less(b, a, w.divide(b, a), one);
    let mut x = w.if_less(grade, zero, w.number(2.0), uphill);
    for _ in 0..STEPS {
        let square = x * x;
        let excess = (square + a) * x - b;
        x = w.if_less(zero, excess, x - w.divide(excess, square * w.number(3.0) + a), x);
    }
    x
}

#[cfg(test)]
mod tests {
    use super::*;

    fn speed(mode: Mode, flat: f64, slope: f64) -> f64 {
        let effort = Effort::on::<f64, _>(One, slope, Cycling::Physics);
        1.0 / (60.0 * effort.pace::<f64, _>(One, 1.0 / (60.0 * flat), with_mode(7.0, mode as u8)))
    }

    fn cycling_by_bisection(flat: f64, slope: f64) -> f64 {
        let drag = 0.5 * 0.445 * (1.293 - 0.00426 * 20.0) * (-500.0_f64 / 7000.0).exp();
        let power = |u: f64, grade: f64| u * (drag * u * u + 931.0 * (0.012 + grade));
        let (mut low, mut high) = (0.0, 2.0 * flat);
        for _ in 0..200 {
            let middle = f64::midpoint(low, high);
            *(if power(middle, slope) < power(flat, 0.0) { &mut low } else { &mut high }) = middle;
        }
        high
    }

    #[test]
    fn each_mode_follows_its_formula() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let flat = 10_f64.powf(5.0 * rng.f64() - 2.0);
            let slope = 10_f64.powf(7.0 * rng.f64() - 6.0) * if rng.bool() { 1.0 } else { -1.0 };
            let walking = flat * (0.175 - 3.5 * (slope + 0.05).abs()).exp();
            let cycling = cycling_by_bisection(flat, slope);
            for (mode, expected) in
                [(Mode::Motorised, flat), (Mode::Walking, walking), (Mode::Bicycling, cycling)]
            {
                let found = speed(mode, flat, slope);
                assert!((found / expected - 1.0).abs() < 1e-11, "{mode:?} at {flat} on {slope}");
                assert_eq!(speed(mode, flat, 0.0), speed(Mode::Motorised, flat, 0.0));
            }
        }
    }
}
