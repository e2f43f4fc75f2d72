//! The kinds of fire, and how tall each stands.

use super::fuel::METRES_PER_FOOT;

pub(super) const KW_PER_M_PER_BTU_PER_FT_S: f64 = 3.46414;

/// How far into the trees a fire reaches. The numbers are FlamMap's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum FireType {
    /// It stays on the ground, as every fire does without
    /// [`crown_fire`](super::Weather::crown_fire).
    Surface = 1,
    /// Trees torch, but the crowns do not carry the fire by themselves.
    Passive = 2,
    /// The fire runs from crown to crown.
    Active = 3,
}

/// The fire on one stretch of the front.
#[derive(Clone, Copy, Debug)]
pub(super) struct Flames {
    pub fire_type: FireType,
    pub intensity_kw_per_m: f64,
    /// The intensity that the surface fire would have alone.
    pub surface_kw_per_m: f64,
}

impl Flames {
    pub fn surface(intensity_kw_per_m: f64) -> Self {
        let surface_kw_per_m = intensity_kw_per_m;
        Self { fire_type: FireType::Surface, intensity_kw_per_m, surface_kw_per_m }
    }

    /// Byram's (1959) on the surface, and Thomas's (1963) in the crowns.
    pub fn length_m(&self) -> f64 {
        let (feet, exponent) =
            if self.fire_type == FireType::Surface { (0.45, 0.46) } else { (0.2, 2.0 / 3.0) };
        feet * (self.intensity_kw_per_m / KW_PER_M_PER_BTU_PER_FT_S).powf(exponent)
            * METRES_PER_FOOT
    }
}
