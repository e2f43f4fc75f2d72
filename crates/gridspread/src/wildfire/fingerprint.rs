//! The hash by which saved runs know their study.
//!
//! It is part of the format of a saved [`Tally`](super::Tally), so what it reads, and in what
//! order, must never change. A new setting joins it only where that is not at its default,
//! or has a hash of its own in [`Physics`](super::physics::Physics).

use super::plot::Plot;
use super::random::mix;
use super::{FuelModel, Landscape, Weather, WindHeight};

#[derive(Default)]
pub(super) struct Fingerprint(u64);

impl Fingerprint {
    pub fn finish(self) -> u64 {
        self.0
    }

    pub fn words(&mut self, words: impl IntoIterator<Item = u64>) {
        self.0 = words.into_iter().fold(self.0, mix);
    }

    /// Rounded to 32 bits, since the last bits of a projection differ from system to system.
    pub fn reals(&mut self, reals: impl IntoIterator<Item = f64>) {
        self.words(reals.into_iter().map(|real| (real as f32 + 0.0).to_bits().into()));
    }

    pub fn landscape(&mut self, landscape: &Landscape) {
        let land = &landscape.0;
        self.words([land.plots.cells().map(|cell| &land.plots[cell]).fold(0, add_plot)]);
        self.reals([land.east_per_col, land.north_per_row, land.true_north]);
        landscape.fuel_models().iter().for_each(|model| self.fuel_model(model));
    }

    fn fuel_model(&mut self, model: &FuelModel) {
        self.words([model.number.into(), model.dynamic.into()]);
        self.reals(model.load_lb_per_ft2.into_iter().chain(model.sav_per_ft));
        self.reals([model.depth_ft, model.extinction_percent]);
        self.reals([model.heat_dead_btu_per_lb, model.heat_live_btu_per_lb]);
    }

    pub fn weather(&mut self, weather: &Weather) {
        let Weather { moisture, fuel_moistures, periods, wind_height, wind_limit, .. } = weather;
        let height = match wind_height {
            WindHeight::TwentyFeet => 0,
            WindHeight::TenMetres => 1,
            WindHeight::Midflame => 2,
        };
        self.words([height, (*wind_limit).into(), fuel_moistures.len() as u64]);
        self.reals(moisture.to_percent());
        for (&fuel, moisture) in fuel_moistures {
            self.words([fuel.into()]);
            self.reals(moisture.to_percent());
        }
        for &(minute, wind) in periods {
            self.reals([minute, wind.speed_m_per_s(), wind.from_degrees()]);
        }
    }
}

/// Cheaper than [`mix`], since there is one for each cell.
fn add_plot(state: u64, plot: &Plot) -> u64 {
    let add =
        |state: u64, word: u64| (state.rotate_left(5) ^ word).wrapping_mul(0x517C_C1B7_2722_0A95);
    let [gradient, rest] = plot.words();
    add(state, add(rest, gradient.rotate_left(17)))
}
