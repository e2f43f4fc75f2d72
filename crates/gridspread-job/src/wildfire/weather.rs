//! The options for moisture, wind and the time of day.

use std::ffi::OsString;
use std::path::Path;

use gridspread::wildfire::{Moisture, Wind, WindHeight};
use gridspread_io::wildfire::{self as io, ClockTime, Moistures};
use serde::Deserialize;

use super::clock::BurnPeriod;
use crate::error::{Error, Result};
use crate::input::Input;
use crate::options::{Word, choose, refuse_any, word};

pub(super) const TYPICAL: &str = "1 h, 10 h, 100 h, herb and woody moisture in percent, such as 3,4,5,30,60 \
                       (very dry), 6,7,8,60,90 (dry) or 9,10,11,90,120 (moderate), or an .fms file";

#[derive(clap::Args, Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Weather")]
pub struct WeatherOptions {
    /// Fuel moisture in percent, such as 6,7,8,60,90, or an .fms file
    #[arg(long, value_name = "1H,10H,100H,HERB,WOODY|FILE", value_parser = MoistureSource::parse)]
    #[arg(allow_hyphen_values = true)]
    pub moisture: Option<MoistureSource>,

    /// The wind in mph, km/h or m/s, and the bearing that it blows from: 20mph@270 [default: calm]
    #[arg(long, value_name = "SPEED@FROM", value_parser = Wind::parse, allow_hyphen_values = true)]
    #[serde(deserialize_with = "word")]
    pub wind: Option<Wind>,

    /// Weather by period: a CSV of minute, speed_mph (or _kmh, _ms), direction and perhaps more, a
    /// .wxs or .raws, or an .atm list of wind grids
    #[arg(long, value_name = "FILE")]
    pub weather: Option<Input>,

    /// Where the wind was measured: 20ft, 10m or midflame. A metric .wxs or .atm is at 10m unless this is given [default: 20ft]
    #[arg(long, value_name = "HEIGHT", value_parser = WindHeight::parse)]
    #[serde(deserialize_with = "word")]
    pub wind_height: Option<WindHeight>,

    /// Apply Rothermel's limit on the effective wind
    #[arg(long)]
    pub wind_limit: bool,

    /// The time at minute 0: 09:43, or 2015-08-10T12:00 [default: a dated stream's first record]
    #[arg(long, value_name = "TIME", value_parser = <ClockTime as Word>::parse)]
    #[serde(deserialize_with = "word")]
    pub start: Option<ClockTime>,

    /// The hours of each day in which the fire spreads, such as 12:00-20:00; in the others it waits
    #[arg(long, value_name = "FROM-TO", value_parser = BurnPeriod::parse)]
    #[serde(deserialize_with = "word")]
    pub burn_period: Option<BurnPeriod>,

    /// Let dead fuel dry and wet with the temperature, humidity and rain in --weather, from
    /// --moisture at its first record
    #[arg(long)]
    pub hourly_moisture: bool,
}

/// Where the fuel moistures come from.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected five percentages, or an .fms file")]
pub enum MoistureSource {
    /// Percentages, the same for every fuel model.
    Uniform([f64; 5]),
    /// An `.fms` file.
    File(Input),
}

/// Five percentages with commas between them, or else a path.
impl Word for MoistureSource {
    fn parse(text: &str) -> Result<Self, String> {
        let is_numeric =
            text != "-" && text.chars().all(|c| c.is_ascii_digit() || " ,;.%+-".contains(c));
        if !is_numeric || Path::new(text).is_file() {
            return Ok(Self::File(OsString::from(text).into()));
        }
        let numbers = text.split(',').map(|part| part.trim().trim_end_matches('%').parse().ok());
        let classes = numbers.collect::<Option<Vec<f64>>>().and_then(|all| all.try_into().ok());
        let classes = classes.ok_or(format!("expected {TYPICAL}"))?;
        Moisture::percent(classes).map(|_| Self::Uniform(classes)).map_err(|why| why.to_string())
    }
}

impl Word for Wind {
    fn parse(text: &str) -> Result<Self, String> {
        io::parse_wind(text)
    }
}

impl Word for WindHeight {
    fn parse(text: &str) -> Result<Self, String> {
        let heights =
            [("20ft", Self::TwentyFeet), ("10m", Self::TenMetres), ("midflame", Self::Midflame)];
        choose(&heights, &text.replace([' ', '-'], ""))
    }
}

impl WeatherOptions {
    pub(super) fn inputs(&self) -> impl Iterator<Item = &Input> {
        let moisture = match &self.moisture {
            Some(MoistureSource::File(input)) => Some(input),
            _ => None,
        };
        moisture.into_iter().chain(&self.weather)
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.wind.is_some() && self.weather.is_some() {
            return Err(Error::usage("give `$wind` or `$weather`, not both"));
        }
        let has_no_air = self.hourly_moisture && self.weather.is_none();
        refuse_any(
            &[("hourly_moisture", has_no_air)],
            "needs `$weather` with temperature and humidity",
        )
    }

    /// Whether the time of day was spoken of, so that outputs name it.
    pub(super) fn shows_clock(&self) -> bool {
        self.start.is_some() || self.burn_period.is_some()
    }
}

impl MoistureSource {
    /// The moistures, and what messages call them.
    pub(super) fn read(&self) -> Result<(String, Moistures)> {
        Ok(match self {
            Self::Uniform(percent) => {
                let refuse = |why| Error::usage(format!("`$moisture`: {why}"));
                (
                    String::new(),
                    Moistures::from([(0, Moisture::percent(*percent).map_err(refuse)?)]),
                )
            }
            Self::File(input) => (input.name(), io::read_moistures(input.text()?)?),
        })
    }
}
