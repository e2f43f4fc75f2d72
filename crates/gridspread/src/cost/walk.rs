//! How long a walker takes on a slope.

use crate::engine::{Real, Width};

/// A rule for the time that a step takes on foot, from its length L and its rise Δz, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Walk {
    /// Tobler's hiking function: the speed is 6·exp(−3.5·|Δz/L + 0.05|) km/h.
    Tobler,
    /// Naismith's rule with the constants of GRASS `r.walk`: 0.72 s a metre, plus 6 s for each
    /// metre climbed. A metre of descent saves 1.9998 s, or adds that much where the slope is
    /// steeper than 0.2125.
    Naismith,
}

impl Walk {
    #[inline(always)]
    pub(super) fn minutes<T: Real, W: Width<T>>(
        self,
        w: W,
        length: W::Pack,
        rise: W::Pack,
    ) -> W::Pack {
        match self {
            Self::Tobler => tobler(w, length, rise),
            Self::Naismith => naismith(w, length, rise),
        }
    }
}

#[inline(always)]
fn tobler<T: Real, W: Width<T>>(w: W, length: W::Pack, rise: W::Pack) -> W::Pack {
    const MINUTES_A_METRE_AT_BEST: f64 = 60.0 / 6000.0;
    let off_best = w.abs(w.divide(rise, length) - w.number(-0.05));
    length * w.number(MINUTES_A_METRE_AT_BEST) * exp(w, off_best * w.number(3.5))
}

#[inline(always)]
fn naismith<T: Real, W: Width<T>>(w: W, length: W::Pack, rise: W::Pack) -> W::Pack {
    let descent = w.if_less(rise, length * w.number(-0.2125), w.number(-1.9998), w.number(1.9998));
    let seconds_a_metre_risen = w.if_less(w.number(0.0), rise, w.number(6.0), descent);
    w.divide(length * w.number(0.72) + rise * seconds_a_metre_risen, w.number(60.0))
}

/// e^x for x ≥ 0, within three units in the last place, and capped so that a zero factor on a cliff
/// stays zero. Unlike the system's, it is a vector formula and gives the same bits on any machine.
#[inline(always)]
pub(super) fn exp<T: Real, W: Width<T>>(w: W, x: W::Pack) -> W::Pack {
    // ln 2 is in two parts, so that a whole multiple of the first is exact.
    let (cap, ln_2_head, ln_2_tail) = match size_of::<T>() {
        8 => (600.0, 2_977_044_471.0 / 4_294_967_296.0, 1.908_214_929_270_587_7e-10),
        _ => (50.0, 22_713.0 / 32_768.0, 1.428_606_82e-6),
    };
    // Adding this rounds to a whole number, which then stands in the low bits.
    let rounder = w.number((3_u64 << (T::FRACTION_BITS - 1)) as f64);
    let x = w.if_less(x, w.number(cap), x, w.number(cap));
    let rounded = x * w.number(std::f64::consts::LOG2_E) + rounder;
    let doublings = rounded - rounder;
    let r = (x - doublings * w.number(ln_2_head)) - doublings * w.number(ln_2_tail);
    // The Padé approximant of degree 6: (even + odd) / (even − odd).
    let square = r * r;
    let even =
        ((square + w.number(840.0)) * square + w.number(75_600.0)) * square + w.number(665_280.0);
    let odd = ((square * w.number(42.0) + w.number(10_080.0)) * square + w.number(332_640.0)) * r;
    let near_one = w.number(1.0) + w.divide(odd + odd, even - odd);
    w.zip(near_one, rounded, |x, n| {
        T::with_bits(x.bits().wrapping_add(n.bits() << T::FRACTION_BITS))
    })
}

#[cfg(test)]
mod tests {
    use super::exp;
    use crate::engine::One;

    #[test]
    fn exp_agrees_with_the_standard_library() {
        for step in 0..60_000 {
            let x = f64::from(step) * 0.009_973;
            assert!((exp::<f64, _>(One, x) / x.exp() - 1.0).abs() < 3.0 * f64::EPSILON, "at {x}");
            let x = x as f32 / 12.0;
            assert!((exp::<f32, _>(One, x) / x.exp() - 1.0).abs() < 3.0 * f32::EPSILON, "at {x}");
        }
    }
}
