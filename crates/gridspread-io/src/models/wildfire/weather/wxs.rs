//! FlamMap's weather stream, which is called `.wxs` or `.raws`.

use gridspread::wildfire::{Air, WindHeight};

use super::record::{Besides, MM_PER_INCH, WeatherRecord, WeatherStream, Winds, celsius};
use crate::models::wildfire::clock::{ClockTime, from_hhmm};
use crate::models::wildfire::measure::{read_table, whole};
use crate::models::wildfire::wind::{KM_PER_H, MPH, wind};
use crate::table::{Column, Row, TITLE_LINES};
use crate::text::names::same_name;
use crate::{Result, Text};

const COLUMNS: [&str; 10] = [
    "year",
    "month",
    "day",
    "time",
    "temperature",
    "humidity",
    "rain",
    "speed",
    "direction",
    "cloud",
];

pub(super) fn is_wxs(text: &Text) -> bool {
    ["RAWS_UNITS", "RAWS_ELEVATION"].iter().any(|key| setting(text, key).is_some())
}

/// The value on a line such as `RAWS: 24`, near the top.
fn setting<'a>(text: &'a Text, key: &str) -> Option<&'a str> {
    text.as_str().lines().take(TITLE_LINES).find_map(|line| {
        let (name, value) = line.split_once([':', '=']).or(line.trim().rsplit_once([' ', '\t']))?;
        same_name(name, key).then(|| value.trim_matches(|c: char| !c.is_alphanumeric()))
    })
}

/// English is °F, inches and mph at 20 ft. Metric is °C, mm and km/h at 10 m.
fn is_metric(text: &Text) -> Result<bool> {
    match setting(text, "RAWS_UNITS") {
        Some(units) if same_name(units, "English") => Ok(false),
        Some(units) if same_name(units, "Metric") => Ok(true),
        Some(units) => Err(text.error_at(units, "RAWS_UNITS must be English or Metric")),
        None => Err(text.error("a RAWS_UNITS line must say English or Metric")),
    }
}

pub(super) fn read(text: Text, besides: Besides) -> Result<WeatherStream> {
    let is_metric = is_metric(&text)?;
    let claimed = setting(&text, "RAWS").and_then(|count| count.parse().ok()).unwrap_or(0);
    let table = read_table(text, &[], &COLUMNS)?;
    let (found, columns) = (table.rows().len(), table.columns().collect::<Vec<_>>());
    if found < claimed {
        return Err(table.error(format!("RAWS says {claimed} records, but the file has {found}")));
    }
    let wind_height = is_metric.then_some(WindHeight::TenMetres);
    let mut stream = WeatherStream { wind_height, ..WeatherStream::default() };
    for row in table.rows() {
        // With a field missing, the cloud cover would be taken for the wind's direction.
        row.number(columns[9])?;
        let minute = stream.minute_of(time(&row, &columns)?);
        let speed = row.number(columns[7])? * if is_metric { KM_PER_H } else { MPH };
        let winds = Winds::Uniform(wind(&row, speed, columns[8])?);
        let air = (besides == Besides::Air).then(|| air(&row, &columns, is_metric)).transpose()?;
        let record = WeatherRecord { minute, winds, air, moisture: None };
        stream.push(record).map_err(|why| row.error(why))?;
    }
    Ok(stream)
}

fn time(row: &Row, columns: &[Column]) -> Result<ClockTime> {
    let field = |index: usize, greatest| whole(row, columns[index], greatest).map(i64::from);
    let (year, month, day, clock) =
        (field(0, 9999)?, field(1, 12)?, field(2, 31)?, field(3, 2400)?);
    from_hhmm(clock)
        .and_then(|minute| ClockTime::dated(year, month, day, minute))
        .ok_or_else(|| row.error(format!("{year}-{month}-{day} {clock:04} is not a date and time")))
}

fn air(row: &Row, columns: &[Column], is_metric: bool) -> Result<Air> {
    let (degrees, rain) = (row.number(columns[4])?, row.number(columns[6])?);
    let (degrees, rain) =
        if is_metric { (degrees, rain) } else { (celsius(degrees), rain * MM_PER_INCH) };
    Air::new(degrees, row.number(columns[5])?, rain).map_err(|why| row.error(why))
}
