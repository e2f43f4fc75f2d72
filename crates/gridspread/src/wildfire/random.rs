//! Hashes, and the random draws that come of them.

/// Folds a word into a hash, with the finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
/// Random draws come from it too, because a seed must mean the same runs in every release.
pub(super) fn mix(state: u64, word: u64) -> u64 {
    let mut bits = (state ^ word).wrapping_add(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}

/// A draw from 0 up to 1.
#[inline]
pub(super) fn unit(random: u64) -> f64 {
    (random >> 11) as f64 / (1_u64 << 53) as f64
}

/// What a run draws for.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    IgnitionStretch = 0,
    IgnitionCell = 1,
    Scenario = 2,
    Embers = 3,
}

/// A run's random word for one purpose.
pub(super) fn word(seed: u64, run: u64, purpose: Purpose) -> u64 {
    mix(mix(mix(0, seed), run), purpose as u64)
}
