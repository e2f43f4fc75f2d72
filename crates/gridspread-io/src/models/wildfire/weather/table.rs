//! A table of weather, whose header names its columns and their units.

use gridspread::wildfire::Air;

use super::record::{Besides, MM_PER_INCH, WeatherRecord, WeatherStream, Winds, celsius};
use crate::models::wildfire::clock::ClockTime;
use crate::models::wildfire::measure::{Measure, Quantity, read_table};
use crate::models::wildfire::moisture::{MoistureColumns, PERCENT};
use crate::models::wildfire::wind::{DIRECTION, MINUTE, TIMES, WindColumns};
use crate::table::{Column, Row, Table};
use crate::{Result, Text, parse_number, quoted};

const START: Quantity = Quantity(&["start", "time"], TIMES);
const HOUR: Quantity = Quantity(&["hour", "hours"], &[(&[""], 60.0)]);
const DATED: [&str; 4] = ["time", "datetime", "timestamp", "date"];

/// The size of a degree, which tells the two scales apart.
const FAHRENHEIT: f64 = 1.0 / 1.8;
const TEMPERATURE: Quantity = Quantity(
    &["temperature", "temp", "air temperature", "air temp"],
    &[(&["f", "ºf", "deg f", "fahrenheit"], FAHRENHEIT), (&["c", "ºc", "deg c", "celsius"], 1.0)],
);
const HUMIDITY: Quantity = Quantity(&["humidity", "relative humidity", "rh"], PERCENT);
const RAIN: Quantity = Quantity(
    &["rain", "rainfall", "precipitation", "precip", "hourly rain", "hourly precipitation"],
    &[
        (&["mm", "mm/h", "mm/hr", "mm per h", "mm per hour"], 1.0),
        (&["in", "inches", "in/h", "in/hr", "in per h", "in per hour"], MM_PER_INCH),
    ],
);

pub(super) fn read(text: Text, besides: Besides) -> Result<WeatherStream> {
    let table = read_table(text, &[&DIRECTION[..], MINUTE.0, HOUR.0].concat(), &[])?;
    let (winds, time) = (WindColumns::find(&table)?, TimeColumn::find(&table)?);
    let has_moistures = MoistureColumns::are_in(&table);
    let air = (besides == Besides::Air).then(|| AirColumns::find(&table)).transpose()?;
    let reads_moistures = besides == Besides::Moisture && has_moistures;
    let moistures = reads_moistures.then(|| MoistureColumns::find(&table)).transpose()?;
    let mut stream = WeatherStream { has_moistures, ..WeatherStream::default() };
    for row in table.rows() {
        let record = WeatherRecord {
            minute: match time {
                TimeColumn::Elapsed(measure) => measure.of(&row)?,
                TimeColumn::Dated(column) => stream.minute_of(date_and_time(&row, column)?),
            },
            winds: Winds::Uniform(winds.wind(&row)?),
            air: air.as_ref().map(|columns| columns.air(&row)).transpose()?,
            moisture: moistures.as_ref().map(|columns| columns.moisture(&row)).transpose()?,
        };
        stream.push(record).map_err(|why| row.error(why))?;
    }
    Ok(stream)
}

#[derive(Clone, Copy)]
enum TimeColumn {
    Elapsed(Measure),
    Dated(Column),
}

impl TimeColumn {
    /// A column that only starts with a time's name, as `hour_of_day` does, is passed over.
    fn find(table: &Table) -> Result<Self> {
        let (minute, hour) = (MINUTE.find(table), HOUR.find(table));
        match (&minute, &hour) {
            (Ok(Some(_)), Ok(Some(_))) => {
                return Err(table.error("give the time in minutes or in hours, not both"));
            }
            (Ok(Some(found)), _) | (Ok(None), Ok(Some(found))) => return Ok(Self::Elapsed(*found)),
            _ => minute?,
        };
        let start = START.require(table);
        let opens_with_number = |column| {
            table.rows().next().is_some_and(|row| parse_number(row.text(column)).is_some())
        };
        match (start, table.column(&DATED)) {
            (Ok(start), _) if opens_with_number(start.column) => Ok(Self::Elapsed(start)),
            (_, Ok(Some(column))) if !opens_with_number(column) => Ok(Self::Dated(column)),
            (start, _) => hour.and(start).map(Self::Elapsed),
        }
    }
}

fn date_and_time(row: &Row, column: Column) -> Result<ClockTime> {
    let typed = row.text(column);
    ClockTime::parse(typed).filter(|time| time.date().is_some()).ok_or_else(|| {
        let wanted = "a date and time such as 2015-08-10 14:00, with no time zone";
        row.error_in(column, format!("{} is neither minutes nor {wanted}", quoted(typed)))
    })
}

struct AirColumns {
    temperature: Measure,
    humidity: Measure,
    rain: Option<Measure>,
}

impl AirColumns {
    fn find(table: &Table) -> Result<Self> {
        let (temperature, humidity) = (TEMPERATURE.require(table)?, HUMIDITY.require(table)?);
        if table.rows().all(|row| humidity.of(&row).is_ok_and(|percent| percent <= 1.0)) {
            return Err(table.error(
                "humidity is read in percent, and is nowhere above 1; \
                 if it is a fraction, call its column humidity_fraction",
            ));
        }
        Ok(Self { temperature, humidity, rain: RAIN.find(table)? })
    }

    fn air(&self, row: &Row) -> Result<Air> {
        let degrees = row.number(self.temperature.column)?;
        let degrees = if self.temperature.size == FAHRENHEIT { celsius(degrees) } else { degrees };
        let rain = self.rain.map_or(Ok(None), |rain| rain.optional(row))?;
        Air::new(degrees, self.humidity.of(row)?, rain.unwrap_or(0.0)).map_err(|why| row.error(why))
    }
}
