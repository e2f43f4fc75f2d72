//! The optional physics of a study, hashed part by part so that a refusal to merge can name one.
//!
//! Like the [fingerprint](super::fingerprint), it is part of the format of a saved tally.

use super::fingerprint::Fingerprint;
use super::moisture::Change;
use super::{CrownMethod, Landscape, Weather, WildfireError};

/// Each part's name, and what can differ where both studies have it.
const PARTS: [(&str, &str); 5] = [
    ("crown fire", "its method, foliar moisture or bulk density is not the same"),
    ("spotting", "its probability or scale is not the same"),
    ("the burn period", "its hours, counted from the start, are not the same"),
    ("moisture by the hour", "its records, or the start among them, are not the same"),
    ("wind from grids", "the grids are not the same"),
];

/// A hash for each of [`PARTS`], which is 0 where no scenario has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Physics(pub [u64; PARTS.len()]);

impl Physics {
    pub fn new<'a>(landscape: &Landscape, weathers: impl Iterator<Item = &'a Weather>) -> Self {
        let mut prints: [Option<Fingerprint>; PARTS.len()] = Default::default();
        for (scenario, weather) in weathers.enumerate() {
            let parts = [crown_fire, spotting, burn_period, moisture, wind_grids];
            for (print, part) in prints.iter_mut().zip(parts) {
                if let Some(hash) = part(weather) {
                    print.get_or_insert_default().words([scenario as u64, hash]);
                }
            }
        }
        if let ([Some(crown_fire), ..], plots) = (&mut prints, &landscape.0.plots) {
            crown_fire.reals(plots.cells().map(|cell| plots.density(cell).into()));
        }
        Self(prints.map(|print| print.map_or(0, |print| print.finish().max(1))))
    }

    /// Refuses other physics, and names the first part that differs.
    pub fn require_same(&self, other: &Self) -> Result<(), WildfireError> {
        let mut parts = self.0.into_iter().zip(other.0).zip(PARTS);
        match parts.find(|((ours, theirs), _)| ours != theirs) {
            None => Ok(()),
            Some(((0, _) | (_, 0), (what, _))) => {
                Err(WildfireError::DifferentPhysics { what, how: "only some of them have it" })
            }
            Some((_, (what, how))) => Err(WildfireError::DifferentPhysics { what, how }),
        }
    }
}

fn hash(reals: impl IntoIterator<Item = f64>) -> u64 {
    let mut print = Fingerprint::default();
    print.reals(reals);
    print.finish()
}

fn crown_fire(weather: &Weather) -> Option<u64> {
    let crown_fire = weather.crown_fire?;
    let method = match crown_fire.method {
        CrownMethod::Finney => 0.0,
        CrownMethod::ScottReinhardt => 1.0,
    };
    Some(hash([method, crown_fire.foliar_moisture_percent]))
}

fn spotting(weather: &Weather) -> Option<u64> {
    weather.spotting.map(|spotting| hash([spotting.probability, spotting.scale]))
}

fn burn_period(weather: &Weather) -> Option<u64> {
    weather.burn_period.map(|period| hash([period.opens, period.length]))
}

fn moisture(weather: &Weather) -> Option<u64> {
    let mut print = Fingerprint::default();
    for &(minute, change) in &weather.moisture_changes {
        match change {
            Change::Given(moisture) => {
                print.reals([minute, 0.0].into_iter().chain(moisture.to_percent()));
            }
            Change::Air(air) => {
                let (heat, humidity) = (air.temperature_c, air.humidity_percent);
                print.reals([minute, 1.0, heat, humidity, air.rain_mm_per_hour]);
            }
        }
    }
    (!weather.moisture_changes.is_empty()).then(|| print.finish())
}

fn wind_grids(weather: &Weather) -> Option<u64> {
    let mut print = Fingerprint::default();
    for (&place, grid) in &weather.wind_grids {
        print.words([place, grid.winds.rows(), grid.winds.cols()].map(|count| count as u64));
        print.reals([grid.corner.0, grid.corner.1, grid.step.0, grid.step.1]);
        let winds = grid.winds.as_slice().iter();
        print.reals(winds.flat_map(|wind| [wind.speed_m_per_s(), wind.from_degrees()]));
    }
    (!weather.wind_grids.is_empty()).then(|| print.finish())
}
