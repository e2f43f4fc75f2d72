//! From a user's options and files to the weather of a fire.

use gridspread::stop;
use gridspread::wildfire::{Landscape, Moisture, Weather, WildfireError};
use gridspread_io::wildfire::{self as io, Besides, ClockTime, Moistures, WeatherStream, Winds};

use super::clock::{end_minute, place_start};
use super::explain;
use super::options::WildfireOptions;
use super::weather::{TYPICAL, WeatherOptions};
use crate::error::{Error, Result};
use crate::setting::Setting;
use crate::words::rounded;

const NEEDS_UNTIL: &str =
    "`$until` is needed: the minutes for which the fire burns, such as 480 for eight hours";

/// Weather that has been read, but not yet laid over a landscape.
pub(super) struct Forecast {
    /// All but the stream's winds.
    weather: Weather,
    /// It has no records if there is no file.
    stream: WeatherStream,
    /// The minutes from the stream's first record to the fire's start.
    lead: f64,
    /// The last minute whose weather matters.
    until: f64,
    /// The moistures that the user gave, and what messages call them.
    moistures: Option<(String, Moistures)>,
    warnings: Vec<String>,
    /// The time at minute 0, if outputs are to name times.
    pub clock: Option<ClockTime>,
}

impl WildfireOptions {
    /// Calm weather with this moisture, under the options that apply to any weather. `start` is the
    /// time at minute 0.
    pub(super) fn calm(&self, moisture: Moisture, start: Option<ClockTime>) -> Result<Weather> {
        let WeatherOptions { wind_height, wind_limit, burn_period, .. } = self.weather;
        let weather = Weather::new(moisture).wind_height(wind_height.unwrap_or_default());
        let weather = self.crowns.apply(weather.wind_limit(wind_limit))?;
        let Some(period) = burn_period else { return Ok(weather) };
        let no_clock =
            "`$burn_period` needs the time of day: give `$start`, or `$weather` with dates";
        let (opens, closes) = period.since(start.ok_or_else(|| Error::usage(no_clock))?);
        weather.burn_period(opens, closes).map_err(|error| explain(error, "`$burn_period`"))
    }

    /// Reads the weather of a fire that burns for `until` minutes, which the user must have given.
    pub(super) fn forecast(&self, until: Option<f64>) -> Result<Forecast> {
        let options = &self.weather;
        let name = options.weather.as_ref().map(|input| input.name()).unwrap_or_default();
        let stream = read_stream(options)?;
        let moistures = options.moisture.as_ref().map(|source| source.read()).transpose()?;
        let first = match &moistures {
            Some((_, rows)) => rows.values().next().copied(),
            None => stream.records.first().and_then(|record| record.moisture),
        };
        let (Some(first), Some(until)) = (first, until) else {
            let moisture = first.is_none().then(|| format!("`$moisture` is needed: {TYPICAL}"));
            let lines = moisture.into_iter().chain(until.is_none().then(|| NEEDS_UNTIL.into()));
            return Err(Error::usage(Vec::from_iter(lines).join("\n  and ")));
        };
        let (lead, start) = place_start(options.start, &stream, &name)?;
        let mut weather = self.calm(first, start)?.wind(options.wind.unwrap_or_default());
        if let Some(height) = options.wind_height.or(stream.wind_height) {
            weather = weather.wind_height(height);
        }
        for (&fuel, &moisture) in moistures.iter().flat_map(|(_, rows)| rows) {
            weather = weather.fuel_moisture(fuel, moisture);
        }
        let weather =
            with_moistures(weather, &stream, lead).map_err(|error| explain(error, &name))?;
        let mut warnings = doubts(options, &stream, &name, lead, until);
        let period = options.burn_period.zip(start);
        warnings.extend(period.and_then(|(period, start)| period.doubt(start, until)));
        let clock = start.filter(|_| options.shows_clock());
        Ok(Forecast { weather, stream, lead, until, moistures, warnings, clock })
    }
}

fn read_stream(options: &WeatherOptions) -> Result<WeatherStream> {
    let Some(input) = &options.weather else { return Ok(WeatherStream::default()) };
    let besides = match options.moisture {
        _ if options.hourly_moisture => Besides::Air,
        Some(_) => Besides::Nothing,
        None => Besides::Moisture,
    };
    input.keep(format_args!("weather, given moisture: {}", options.moisture.is_some()), |input| {
        let (file, sheet) = input.open_selected()?;
        Ok(io::read_weather(file, sheet, besides, options.start)?)
    })
}

/// Adds what each record says of moisture. Those before the start have negative minutes.
fn with_moistures(
    mut weather: Weather,
    stream: &WeatherStream,
    lead: f64,
) -> Result<Weather, WildfireError> {
    for record in &stream.records {
        if let Some(air) = record.air {
            weather = weather.air_change(record.minute - lead, air)?;
        }
        if let Some(moisture) = record.moisture {
            weather = weather.moisture_change(record.minute - lead, moisture)?;
        }
    }
    Ok(weather)
}

fn doubts(
    options: &WeatherOptions,
    stream: &WeatherStream,
    name: &str,
    lead: f64,
    until: f64,
) -> Vec<String> {
    let mut doubts = Vec::new();
    if stream.has_moistures && options.moisture.is_some() {
        doubts.push(format!("{name}: its fuel moistures are ignored, since `$moisture` is given"));
    }
    // A wind may well hold for good, but one hour's temperature and humidity do not.
    if options.hourly_moisture && lead + until > end_minute(stream) {
        let last = stream.records.last().map_or(0.0, |last| last.minute - lead);
        doubts.push(format!(
            "{name}: its last record is at minute {}, and that weather is held until minute {}",
            rounded(last),
            rounded(until)
        ));
    }
    doubts
}

impl Forecast {
    /// Adds the winds, of which grids must be read on to the map.
    pub fn over(mut self, landscape: &Landscape, setting: &mut Setting) -> Result<Weather> {
        self.check_fuels(landscape)?;
        setting.warnings.append(&mut self.warnings);
        let Self { mut weather, stream, lead, until, .. } = self;
        let started = stream.records.partition_point(|record| record.minute <= lead);
        let records = &stream.records[started.saturating_sub(1)..];
        let periods = records.partition_point(|record| record.minute - lead <= until);
        for (index, record) in records.iter().enumerate() {
            let minute = (record.minute - lead).max(0.0);
            let changed = match &record.winds {
                Winds::Uniform(wind) if index == 0 => Ok(weather.wind(*wind)),
                // Even those after the end stay, since saved runs know their study by them.
                Winds::Uniform(wind) => weather.wind_change(minute, *wind),
                Winds::Grids(_) if index == periods => break,
                Winds::Grids(files) => {
                    stop::checkpoint();
                    weather.wind_grid_change(
                        minute,
                        files.read(&setting.map, periods, setting.threads)?,
                    )
                }
            };
            weather = changed.map_err(|error| explain(error, "`$weather`"))?;
        }
        Ok(weather)
    }

    /// Whether fuel that is too wet at the start may burn later.
    pub fn moisture_changes(&self) -> bool {
        self.stream.records.iter().any(|record| record.air.is_some() || record.moisture.is_some())
    }

    /// Refuses a landscape with a fuel for which there is no moisture.
    fn check_fuels(&self, landscape: &Landscape) -> Result<()> {
        let Some((name, rows)) = &self.moistures else { return Ok(()) };
        let has_row = |number| rows.contains_key(&0) || rows.contains_key(&number);
        match landscape.fuel_models().iter().find(|model| model.burns() && !has_row(model.number)) {
            None => Ok(()),
            Some(model) => Err(Error::input(format!(
                "{name}: has no row for fuel model {}, and no row 0 as a default",
                model.number
            ))),
        }
    }
}
