//! From a user's options and files to weather.

use std::path::Path;
use std::str::FromStr;

use gridspread::wildfire::{Landscape, Moisture, Weather, Wind, WindHeight};
use gridspread_io::wildfire::{self as io, Moistures};

use super::explain;
use crate::{Error, Input, Result};

const TYPICAL: &str = "1 h, 10 h, 100 h, herb and woody moisture in percent, such as 3,4,5,30,60 \
                       (very dry), 6,7,8,60,90 (dry) or 9,10,11,90,120 (moderate), or an .fms file";

/// Where the fuel moistures come from.
#[derive(Clone, Debug)]
pub enum MoistureSource<'a> {
    /// The same for every fuel model.
    Uniform(Moisture),
    /// An `.fms` file.
    File(Input<'a>),
}

/// Five percentages with commas between them, or else a path.
impl FromStr for MoistureSource<'_> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_numeric =
            text != "-" && text.chars().all(|c| c.is_ascii_digit() || " ,;.%+-".contains(c));
        if !is_numeric || Path::new(text).is_file() {
            return Ok(Self::File(Path::new(text).to_owned().into()));
        }
        let numbers = text.split(',').map(|part| part.trim().trim_end_matches('%').parse().ok());
        let classes = numbers.collect::<Option<Vec<f64>>>().and_then(|all| all.try_into().ok());
        let moisture = Moisture::percent(classes.ok_or(format!("expected {TYPICAL}"))?);
        moisture.map(Self::Uniform).map_err(|error| error.to_string())
    }
}

/// Reads `20ft`, `10m` or `midflame`.
pub fn parse_wind_height(text: &str) -> Result<WindHeight, String> {
    match text.to_ascii_lowercase().replace([' ', '-'], "").as_str() {
        "20ft" => Ok(WindHeight::TwentyFeet),
        "10m" => Ok(WindHeight::TenMetres),
        "midflame" => Ok(WindHeight::Midflame),
        _ => Err("expected 20ft, 10m or midflame".into()),
    }
}

/// The weather as the user gives it.
#[derive(Clone, Debug, Default)]
pub struct WeatherOptions<'a> {
    /// It has no default.
    pub moisture: Option<MoistureSource<'a>>,
    /// A steady wind. With neither this nor `periods`, it is calm.
    pub wind: Option<Wind>,
    /// A table of winds by period, or a `.wxs`.
    pub periods: Option<Input<'a>>,
    pub wind_height: WindHeight,
    pub wind_limit: bool,
}

impl<'a> WeatherOptions<'a> {
    pub(super) fn check(&self) -> Result<()> {
        if self.wind.is_some() && self.periods.is_some() {
            return Err(Error::usage("give `--wind` or `--weather`, not both"));
        }
        Ok(())
    }

    pub(super) fn inputs(&self) -> impl Iterator<Item = &Input<'a>> {
        let moisture = match &self.moisture {
            Some(MoistureSource::File(input)) => Some(input),
            _ => None,
        };
        moisture.into_iter().chain(&self.periods)
    }

    /// Weather with this moisture and wind, and the options that apply to every wind.
    pub(super) fn steady(&self, moisture: Moisture, wind: Wind) -> Weather {
        Weather::new(moisture).wind(wind).wind_height(self.wind_height).wind_limit(self.wind_limit)
    }

    /// Reads the files. `also_missing` names another option that the user has yet to give.
    pub(super) fn read(&self, also_missing: Option<&str>) -> Result<Forecast> {
        let missing = self.moisture.is_none().then(|| format!("`--moisture` is needed: {TYPICAL}"));
        let (name, moistures) = match (&self.moisture, also_missing) {
            (Some(MoistureSource::Uniform(moisture)), None) => {
                (String::new(), Moistures::from([(0, *moisture)]))
            }
            (Some(MoistureSource::File(input)), None) => {
                (input.name(), io::read_moistures(input.text()?)?)
            }
            _ => {
                let lines: Vec<&str> = missing.as_deref().into_iter().chain(also_missing).collect();
                return Err(Error::usage(lines.join("\n  and ")));
            }
        };
        let winds = match &self.periods {
            Some(input) => io::read_winds(input.text()?)?,
            None => vec![(0.0, self.wind.unwrap_or_default())],
        };
        let (_, &first) = moistures.first_key_value().expect("a table has a row");
        let mut weather = self.steady(first, winds[0].1);
        for (&fuel, &moisture) in &moistures {
            weather = weather.fuel_moisture(fuel, moisture);
        }
        for &(minute, wind) in &winds[1..] {
            weather =
                weather.wind_change(minute, wind).map_err(|error| explain(error, "`--weather`"))?;
        }
        Ok(Forecast { weather, name, moistures })
    }
}

/// Weather that has been read, but not yet checked against a landscape.
pub(super) struct Forecast {
    weather: Weather,
    name: String,
    moistures: Moistures,
}

impl Forecast {
    /// Refuses a landscape with a fuel for which there is no moisture.
    pub fn over(self, landscape: &Landscape) -> Result<Weather> {
        let has_row =
            |number| self.moistures.contains_key(&0) || self.moistures.contains_key(&number);
        match landscape.fuel_models().iter().find(|model| model.burns() && !has_row(model.number)) {
            None => Ok(self.weather),
            Some(model) => Err(Error::input(format!(
                "{}: has no row for fuel model {}, and no row 0 as a default",
                self.name, model.number
            ))),
        }
    }
}
