//! Embers: which cells throw one, and how far. This is ELMFIRE's log-normal model, whose constants
//! are calibrated and not physical.

use std::f64::consts::TAU;

use super::flames::{FireType, Flames};
use super::random::{mix, unit};
use super::rothermel::M_PER_S_PER_MPH;
use crate::Cell;

/// The intensity from which a surface fire throws embers.
const LEAST_SURFACE_KW_PER_M: f64 = 2000.0;

/// The area, in m², to which the probability applies.
const USUAL_CELL: f64 = 900.0;

/// The variance of the distance over its mean, in metres.
const DISPERSION: f64 = 250.0;

/// A fire that an ember started.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpotFire {
    /// The cell from whose centre the ember was thrown.
    pub source: Cell,
    /// When it was thrown.
    pub launch_minute: f64,
    /// Where it landed, as (row, column) from the grid's top left corner.
    pub point: (f64, f64),
    /// When it landed.
    pub minute: f64,
    /// How far it flew.
    pub distance_m: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Spotting {
    pub probability: f64,
    pub scale: f64,
}

/// The embers of one run. Each draw is a hash of the seed, the run, the cell and the draw's number,
/// so neither threads, nor the order of the search, nor a treatment changes it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Embers {
    state: u64,
    chance: f64,
    scale: f64,
}

impl Embers {
    /// `state` is the run's own random word.
    pub fn new(spotting: Spotting, cell_m2: f64, state: u64) -> Self {
        Self { state, chance: spotting.probability * cell_m2 / USUAL_CELL, scale: spotting.scale }
    }

    #[inline]
    fn draw(&self, (row, col): Cell, number: u64) -> f64 {
        unit(mix(mix(self.state, (row as u64) << 32 | col as u64), number))
    }

    /// Whether the cell throws an ember if it burns fiercely enough.
    #[inline]
    pub fn is_chosen(&self, cell: Cell) -> bool {
        self.draw(cell, 0) < self.chance
    }

    /// How far the ember of a chosen cell flies, if it throws one.
    pub fn distance_m(&self, cell: Cell, flames: &Flames, wind_m_per_s: f64) -> Option<f64> {
        let is_fierce = flames.fire_type != FireType::Surface
            || flames.surface_kw_per_m >= LEAST_SURFACE_KW_PER_M;
        (is_fierce && wind_m_per_s > 0.0).then(|| {
            // Box and Muller's transform.
            let radius = (-2.0 * (1.0 - self.draw(cell, 1)).ln()).sqrt();
            let normal = radius * (TAU * self.draw(cell, 2)).cos();
            flight_m(self.scale, flames.surface_kw_per_m, wind_m_per_s / M_PER_S_PER_MPH, normal)
        })
    }
}

/// The distance for a standard `normal` draw.
fn flight_m(scale: f64, surface_kw_per_m: f64, wind_mph: f64, normal: f64) -> f64 {
    let mean = (scale * surface_kw_per_m.powf(0.3) * wind_mph.powf(0.7)).max(1.0);
    let variance = (DISPERSION / mean).ln_1p();
    mean * (variance.sqrt() * normal - variance / 2.0).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_ember_and_one_a_deviation_further() {
        for (normal, metres) in [(0.0, 312.0), (1.0, 627.1)] {
            assert!((flight_m(5.0, 2000.0, 20.0, normal) - metres).abs() < 0.05);
        }
    }

    #[test]
    fn draws_have_the_chance_the_mean_and_the_variance_of_the_model() {
        let embers = Embers::new(Spotting { probability: 0.1, scale: 5.0 }, 3600.0, 7);
        let cells = (0..100_000).map(|index| (index / 300, index % 300));
        let throw = |cell| embers.distance_m(cell, &Flames::surface(2000.0), 20.0 * 0.44704);
        let metres: Vec<f64> = cells.filter(|&it| embers.is_chosen(it)).filter_map(throw).collect();
        let count = metres.len() as f64;
        let mean = metres.iter().sum::<f64>() / count;
        let variance = metres.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / count;
        assert!((count / 40_000.0 - 1.0).abs() < 0.015, "{count}");
        assert!((mean / 398.1 - 1.0).abs() < 0.015, "{mean}");
        assert!((variance / mean / 250.0 - 1.0).abs() < 0.08, "{variance}");
    }
}
