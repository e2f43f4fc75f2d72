//! How long a walker takes on a slope.

use crate::engine::Width;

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
    pub(super) fn minutes<W: Width<f64>>(
        self,
        width: W,
        length: W::Pack,
        rise: W::Pack,
    ) -> W::Pack {
        match self {
            Self::Tobler => width.zip(length, rise, tobler),
            Self::Naismith => width.zip(length, rise, naismith),
        }
    }
}

#[inline(always)]
fn tobler(length: f64, rise: f64) -> f64 {
    const MINUTES_A_METRE_AT_BEST: f64 = 60.0 / 6000.0;
    length * MINUTES_A_METRE_AT_BEST * exp(3.5 * (rise / length + 0.05).abs())
}

#[inline(always)]
fn naismith(length: f64, rise: f64) -> f64 {
    let descent = if rise < -0.2125 * length { -1.9998 } else { 1.9998 };
    let seconds_a_metre_risen = if rise > 0.0 { 6.0 } else { descent };
    (0.72 * length + seconds_a_metre_risen * rise) / 60.0
}

/// e^x for x ≥ 0, within two units in the last place, and capped so that a zero factor on a cliff
/// stays zero. Unlike the system's, it vectorises and gives the same bits on every machine.
#[inline(always)]
fn exp(x: f64) -> f64 {
    const CAP: f64 = 600.0;
    // Adding this rounds to a whole number, which then stands in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    // ln 2 in two parts, so that a whole multiple of the first is exact.
    const LN_2_HEAD: f64 = 2_977_044_471.0 / 4_294_967_296.0;
    const LN_2_TAIL: f64 = 1.908_214_929_270_587_7e-10;
    let x = if x < CAP { x } else { CAP };
    let rounded = x * std::f64::consts::LOG2_E + ROUNDER;
    let doublings = rounded - ROUNDER;
    let r = (x - doublings * LN_2_HEAD) - doublings * LN_2_TAIL;
    // The Padé approximant of degree 6: (even + odd) / (even − odd).
    let square = r * r;
    let even = ((square + 840.0) * square + 75_600.0) * square + 665_280.0;
    let odd = ((42.0 * square + 10_080.0) * square + 332_640.0) * r;
    let scale = f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52);
    (1.0 + 2.0 * odd / (even - odd)) * scale
}

#[cfg(test)]
mod tests {
    #[test]
    fn exp_agrees_with_the_standard_library() {
        for step in 0..60_000 {
            let x = f64::from(step) * 0.009_973;
            assert!((super::exp(x) / x.exp() - 1.0).abs() < 3.0 * f64::EPSILON, "at {x}");
        }
    }
}
