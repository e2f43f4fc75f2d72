//! The options for crown fire and spotting.

use gridspread::wildfire::{CrownMethod, Weather, WindHeight};
use gridspread_io::wildfire::LandscapeLayers;
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::options::{Word, choose, refuse_any, word};

const FOLIAR_MOISTURE: f64 = 100.0;
const SPOT_PROBABILITY: f64 = 0.01;
const SPOT_SCALE: f64 = 5.0;

#[derive(clap::Args, Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Crown fire and spotting")]
pub struct CrownOptions {
    /// Let the fire climb into the crowns. It needs canopy cover, height, base height and bulk
    /// density
    #[arg(long)]
    pub crown: bool,

    /// How crown fire spreads: finney, as in FlamMap, or scott-reinhardt, as in Behave [default:
    /// finney]
    #[arg(long, value_name = "METHOD", value_parser = CrownMethod::parse)]
    #[serde(deserialize_with = "word")]
    pub crown_method: Option<CrownMethod>,

    /// The moisture of the crowns in percent, from 30 to 300 [default: 100]
    #[arg(long, value_name = "PERCENT", allow_negative_numbers = true)]
    pub foliar_moisture: Option<f64>,

    /// Let crown fire and intense surface fire throw embers downwind, over any barrier
    #[arg(long)]
    pub spotting: bool,

    /// The chance that 900 square metres of such fire throw an ember [default: 0.01]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    pub spot_probability: Option<f64>,

    /// The factor that sets how far embers fly [default: 5]
    #[arg(long, value_name = "A", allow_negative_numbers = true)]
    pub spot_scale: Option<f64>,
}

impl Word for CrownMethod {
    fn parse(text: &str) -> Result<Self, String> {
        choose(&[("finney", Self::Finney), ("scott-reinhardt", Self::ScottReinhardt)], text)
    }
}

impl CrownOptions {
    pub(super) fn check(&self, wind_height: Option<WindHeight>) -> Result<()> {
        let of_crown = [
            ("crown_method", self.crown_method.is_some()),
            ("foliar_moisture", self.foliar_moisture.is_some()),
        ];
        let of_spotting = [
            ("spot_probability", self.spot_probability.is_some()),
            ("spot_scale", self.spot_scale.is_some()),
        ];
        if !self.crown {
            refuse_any(&of_crown, "needs `$crown`")?;
        }
        if !self.spotting {
            refuse_any(&of_spotting, "needs `$spotting`")?;
        }
        if wind_height == Some(WindHeight::Midflame) {
            let why = "needs the wind above the trees, so `$wind_height` cannot be midflame";
            refuse_any(&[("crown", self.crown), ("spotting", self.spotting)], why)?;
        }
        Ok(())
    }

    /// Adds to `weather` what is switched on.
    pub(super) fn apply(&self, mut weather: Weather) -> Result<Weather> {
        let refuse = |option| move |why| Error::usage(format!("`${option}`: {why}"));
        if self.crown {
            let foliar = self.foliar_moisture.unwrap_or(FOLIAR_MOISTURE);
            let method = self.crown_method.unwrap_or_default();
            weather = weather.crown_fire(method, foliar).map_err(refuse("foliar_moisture"))?;
        }
        if self.spotting {
            // One at a time, so that a refusal names its option.
            let chance = self.spot_probability.unwrap_or(SPOT_PROBABILITY);
            let scale = self.spot_scale.unwrap_or(SPOT_SCALE);
            weather = weather.spotting(chance, SPOT_SCALE).map_err(refuse("spot_probability"))?;
            weather = weather.spotting(chance, scale).map_err(refuse("spot_scale"))?;
        }
        Ok(weather)
    }
}

/// Refuses a landscape that lacks a layer of the canopy.
pub(super) fn check_canopy(layers: &LandscapeLayers, name: &str) -> Result<()> {
    let canopy = [
        ("canopy cover", layers.canopy_cover.is_some()),
        ("canopy height", layers.canopy_height.is_some()),
        ("canopy base height", layers.canopy_base_height.is_some()),
        ("canopy bulk density", layers.canopy_bulk_density.is_some()),
    ];
    let missing: Vec<_> = canopy.iter().filter(|(_, is_there)| !is_there).map(|it| it.0).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let missing = missing.join(", no ");
    Err(Error::input(format!(
        "{name}: `$crown` needs all four layers of the canopy, but there is no {missing}"
    )))
}
