//! Moistures (`.fms`), winds by period (a table or `.wxs`) and scenarios.

use std::collections::BTreeMap;

use gridspread::wildfire::{FuelModel, Moisture, Wind};

use super::measure::{Measure, Quantity, Unit, read_table, squeezed, unit_size, whole};
use crate::{Column, Result, Row, Table, Text, parse_number, quoted};

const MPH: f64 = 0.44704;
const KM_PER_H: f64 = 1.0 / 3.6;
const SPEEDS: &[Unit] = &[
    (&["mph", "mi/h"], MPH),
    (&["kmh", "kph", "km per h", "km/hr"], KM_PER_H),
    (&["ms", "mps", "m per s"], 1.0),
    (&["knots", "kn", "kt", "kts"], 1.852 * KM_PER_H),
];
const TIMES: &[Unit] = &[(&["minutes", "min", "mins", ""], 1.0), (&["hours", "h", "hr"], 60.0)];
const PERCENT: &[Unit] = &[(&["", "percent", "pct"], 1.0), (&["fraction"], 100.0)];

const SPEED: Quantity = Quantity(&["speed", "wind speed", "wind spd", "wind", "ws"], SPEEDS);
const DIRECTION: [&str; 8] =
    ["direction", "wind direction", "wind dir", "from", "wind from", "dir", "wd", "direction deg"];
const START: Quantity = Quantity(&["start", "time"], TIMES);
const MINUTE: Quantity = Quantity(&["minute", "minutes"], &[(&[""], 1.0)]);
const HOUR: Quantity = Quantity(&["hour", "hours"], &[(&[""], 60.0)]);
const DURATION: Quantity = Quantity(&["duration", "burn period", "until"], TIMES);
const MOISTURES: [Quantity; 5] = [
    Quantity(&["m1h", "1h", "1hr", "m1", "fm1", "moisture 1h", "dead 1h"], PERCENT),
    Quantity(&["m10h", "10h", "10hr", "m10", "fm10", "moisture 10h", "dead 10h"], PERCENT),
    Quantity(&["m100h", "100h", "100hr", "m100", "fm100", "moisture 100h", "dead 100h"], PERCENT),
    Quantity(&["herb", "m herb", "live herb", "moisture herb", "herbaceous", "lh"], PERCENT),
    Quantity(&["woody", "m woody", "live woody", "moisture woody", "lw"], PERCENT),
];
const COMPASS: [&str; 16] = [
    "n", "nne", "ne", "ene", "e", "ese", "se", "sse", "s", "ssw", "sw", "wsw", "w", "wnw", "nw",
    "nnw",
];

fn compass_bearing(text: &str) -> Option<f64> {
    let point = COMPASS.iter().position(|point| point.eq_ignore_ascii_case(text.trim()))?;
    Some(point as f64 * 22.5)
}

/// A speed with its unit, such as `20mph`, in m/s.
fn speed_with_unit(text: &str) -> Option<f64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic)?);
    Some(parse_number(number.trim())? * unit_size(SPEEDS, unit)?)
}

/// Reads `SPEED@FROM`, such as `20mph@270` or `8 m/s @ NW`, or `calm`.
pub fn parse_wind(text: &str) -> std::result::Result<Wind, String> {
    if matches!(squeezed(text).as_str(), "calm" | "0") {
        return Ok(Wind::default());
    }
    let parts = text.split_once('@').and_then(|(speed, from)| {
        speed_with_unit(speed).zip(compass_bearing(from).or_else(|| parse_number(from.trim())))
    });
    let (speed, from) = parts.ok_or(
        "expected a speed in mph, km/h or m/s and the bearing that it blows from, such as 20mph@270",
    )?;
    Wind::metres_per_second(speed, from).map_err(|error| error.to_string())
}

/// A table's columns of wind. The speed's unit is in its header, or else in each field.
struct WindColumns {
    speed: Column,
    measure: Option<Measure>,
    direction: Column,
}

impl WindColumns {
    fn find(table: &Table) -> Result<Self> {
        let direction = table.require(&DIRECTION)?;
        let has_units =
            |&column: &Column| table.rows().any(|row| speed_with_unit(row.text(column)).is_some());
        if let Some(speed) = table.column(SPEED.0)?.filter(has_units) {
            return Ok(Self { speed, measure: None, direction });
        }
        let measure = SPEED.require(table)?;
        Ok(Self { speed: measure.column, measure: Some(measure), direction })
    }

    fn wind(&self, row: &Row) -> Result<Wind> {
        let typed = row.text(self.speed);
        let speed = match self.measure {
            Some(measure) => measure.of(row)?,
            None => speed_with_unit(typed).ok_or_else(|| {
                row.error_in(
                    self.speed,
                    format!("{} needs a unit: mph, km/h or m/s", quoted(typed)),
                )
            })?,
        };
        wind(row, speed, self.direction)
    }
}

fn wind(row: &Row, speed: f64, direction: Column) -> Result<Wind> {
    let from = compass_bearing(row.text(direction)).map_or_else(|| row.number(direction), Ok)?;
    if from < 0.0 {
        // FARSITE writes -1 and -2 for winds that follow the slope.
        return Err(row.error_in(direction, format!("{from} is not a bearing from 0 to 360")));
    }
    Wind::metres_per_second(speed, from).map_err(|error| row.error(error))
}

/// Reads winds, each with the minute at which it starts. They are in order, and the first is at 0.
///
/// The file is a table of time, speed and direction, or a `.wxs`, whose first record is minute 0.
pub fn read_winds(text: Text) -> Result<Vec<(f64, Wind)>> {
    if text.lines().any(|(_, line)| squeezed(line).starts_with("raws")) {
        return read_stream(text);
    }
    let table = read_table(text, &[&DIRECTION[..], MINUTE.0, HOUR.0].concat(), &[])?;
    let columns = WindColumns::find(&table)?;
    let start = match (MINUTE.find(&table)?, HOUR.find(&table)?) {
        (Some(_), Some(_)) => {
            return Err(table.error("give the time in minutes or in hours, not both"));
        }
        (minute, hour) => minute.or(hour).map_or_else(|| START.require(&table), Ok)?,
    };
    in_order(&table, |row| Ok((start.of(row)?, columns.wind(row)?)))
}

fn in_order(
    table: &Table,
    mut period: impl FnMut(&Row) -> Result<(f64, Wind)>,
) -> Result<Vec<(f64, Wind)>> {
    let mut winds: Vec<(f64, Wind)> = Vec::new();
    for row in table.rows() {
        let (minute, wind) = period(&row)?;
        match winds.last() {
            None if minute != 0.0 => {
                return Err(
                    row.error("the first wind must start at 0: times count from the fire's start")
                );
            }
            Some(&(last, _)) if minute <= last || minute.is_infinite() => {
                return Err(row.error("this time is not later than the one before"));
            }
            _ => winds.push((minute, wind)),
        }
    }
    Ok(winds)
}

/// FlamMap's weather stream, of which only the time and the wind are used.
fn read_stream(text: Text) -> Result<Vec<(f64, Wind)>> {
    let units = text
        .lines()
        .find_map(|(_, line)| Some((line, squeezed(line).strip_prefix("rawsunits")?.to_owned())));
    let unit = match units.as_ref().map(|(line, units)| (line, units.as_str())) {
        Some((_, "english")) => MPH,
        Some((_, "metric")) => KM_PER_H,
        Some((line, _)) => return Err(text.error_at(line, "RAWS_UNITS must be English or Metric")),
        None => return Err(text.error("a RAWS_UNITS line must say English or Metric")),
    };
    let names = [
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
    let table = read_table(text, &[], &names)?;
    let columns: Vec<Column> = table.columns().collect();
    let mut first = None;
    in_order(&table, |row| {
        // With a field missing, the cloud cover would be taken for the wind's direction.
        row.number(columns[9])?;
        let minute = calendar_minute(row, &columns)?;
        let wind = wind(row, row.number(columns[7])? * unit, columns[8])?;
        Ok(((minute - *first.get_or_insert(minute)) as f64, wind))
    })
}

/// The minutes since the year 0, from columns of year, month, day and HHMM.
fn calendar_minute(row: &Row, columns: &[Column]) -> Result<i64> {
    let field = |index: usize, greatest| whole(row, columns[index], greatest).map(i64::from);
    let (year, month, day, clock) =
        (field(0, 9999)?, field(1, 12)?, field(2, 31)?, field(3, 2400)?);
    let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let lengths = [31, 28 + i64::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
    let months = &lengths[..month as usize];
    if day == 0 || months.last().is_none_or(|&length| day > length) || clock % 100 >= 60 {
        return Err(row.error(format!("{year}-{month}-{day} {clock:04} is not a date and time")));
    }
    let leap_days = (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400;
    let days = year * 365 + leap_days + months[..months.len() - 1].iter().sum::<i64>() + day;
    Ok((days * 24 + clock / 100) * 60 + clock % 100)
}

struct MoistureColumns(Vec<Measure>);

impl MoistureColumns {
    fn find(table: &Table) -> Result<Self> {
        MOISTURES.iter().map(|class| class.require(table)).collect::<Result<_>>().map(Self)
    }

    fn moisture(&self, row: &Row) -> Result<Moisture> {
        let mut percent = [0.0; 5];
        for (percent, measure) in percent.iter_mut().zip(&self.0) {
            *percent = measure.of(row)?;
        }
        Moisture::percent(percent).map_err(|error| row.error(error))
    }
}

/// Moistures by fuel number. Number 0 stands for every fuel that has none of its own.
pub type Moistures = BTreeMap<u16, Moisture>;

/// Reads a `.fms`: rows of a fuel number and five moistures in percent.
pub fn read_moistures(text: Text) -> Result<Moistures> {
    const FUEL: [&str; 4] = ["fuel", "fuel model", "model", "number"];
    let assumed = ["fuel", "1h", "10h", "100h", "herb", "woody"];
    // A title that speaks of fuel is not yet a header: that also names the 100 h class.
    let has_header = text.lines().any(|(_, line)| {
        FUEL.iter().any(|name| squeezed(line).starts_with(name)) && squeezed(line).contains("100")
    });
    let table = read_table(text, if has_header { &FUEL } else { &[] }, &assumed)?;
    let (fuel, columns) = (table.require(&FUEL)?, MoistureColumns::find(&table)?);
    let mut moistures = Moistures::new();
    for row in table.rows() {
        let (number, moisture) =
            (whole(&row, fuel, FuelModel::MAX_NUMBER)?, columns.moisture(&row)?);
        if moistures.insert(number, moisture).is_some_and(|earlier| earlier != moisture) {
            return Err(row.error(format!("fuel model {number} is given twice")));
        }
    }
    Ok(moistures)
}

/// One row of a table of scenarios.
#[derive(Clone, Debug, PartialEq)]
pub struct ScenarioRow {
    /// What the table calls it.
    pub name: Option<String>,
    /// How often it is drawn.
    pub weight: f64,
    /// The wind throughout.
    pub wind: Wind,
    /// The moisture of every fuel.
    pub moisture: Moisture,
    /// How long a fire burns.
    pub minutes: f64,
}

/// Reads a table of weight, wind speed and direction, five moistures and duration.
pub fn read_scenarios(text: Text) -> Result<Vec<ScenarioRow>> {
    const WEIGHT: [&str; 3] = ["weight", "probability", "frequency"];
    let table = read_table(text, &[&WEIGHT[..], &DIRECTION].concat(), &[])?;
    let (winds, moistures) = (WindColumns::find(&table)?, MoistureColumns::find(&table)?);
    let (weights, names) = (table.require(&WEIGHT)?, table.column(&["name", "scenario"])?);
    let duration = MINUTE.find(&table)?.map_or_else(|| DURATION.require(&table), Ok)?;
    let scenario = |row: Row| {
        let (weight, minutes) = (row.number(weights)?, duration.of(&row)?);
        if weight < 0.0 {
            return Err(row.error_in(weights, format!("{weight} is below 0")));
        }
        if minutes <= 0.0 {
            return Err(row.error_in(duration.column, "the time must be above 0"));
        }
        let name =
            names.map(|column| row.label(column).into_owned()).filter(|name| !name.is_empty());
        Ok(ScenarioRow {
            name,
            weight,
            wind: winds.wind(&row)?,
            moisture: moistures.moisture(&row)?,
            minutes,
        })
    };
    let scenarios: Vec<ScenarioRow> = table.rows().map(scenario).collect::<Result<_>>()?;
    if scenarios.iter().all(|scenario| scenario.weight == 0.0) {
        return Err(table.error("every weight is 0"));
    }
    Ok(scenarios)
}
