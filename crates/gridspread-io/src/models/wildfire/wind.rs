//! A wind, as a flag or a table's columns give it.

use gridspread::wildfire::Wind;

use super::measure::{Measure, Quantity, Unit, unit_size};
use crate::table::{Column, Row, Table};
use crate::text::names::squeezed;
use crate::{Result, parse_number, quoted};

pub(super) const MPH: f64 = 0.44704;
pub(super) const KM_PER_H: f64 = 1.0 / 3.6;
const SPEEDS: &[Unit] = &[
    (&["mph", "mi/h"], MPH),
    (&["kmh", "kph", "km per h", "km/hr"], KM_PER_H),
    (&["ms", "mps", "m per s"], 1.0),
    (&["knots", "kn", "kt", "kts"], 1.852 * KM_PER_H),
];
pub(super) const TIMES: &[Unit] =
    &[(&["minutes", "min", "mins", ""], 1.0), (&["hours", "h", "hr"], 60.0)];

const SPEED: Quantity = Quantity(&["speed", "wind speed", "wind spd", "wind", "ws"], SPEEDS);
pub(super) const DIRECTION: [&str; 8] =
    ["direction", "wind direction", "wind dir", "from", "wind from", "dir", "wd", "direction deg"];
/// What the brackets after a direction's name may say that would change its meaning.
const OTHER_BEARINGS: [&str; 5] = ["rad", "radians", "to", "toward", "towards"];
pub(super) const MINUTE: Quantity = Quantity(&["minute", "minutes"], &[(&[""], 1.0)]);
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
pub(super) struct WindColumns {
    speed: Column,
    measure: Option<Measure>,
    direction: Column,
}

impl WindColumns {
    pub(super) fn find(table: &Table) -> Result<Self> {
        let direction = table.require(&DIRECTION)?;
        let header = table.header(direction);
        if OTHER_BEARINGS.iter().any(|ending| squeezed(header).ends_with(ending)) {
            let wanted = "give the bearing that the wind blows from, in degrees";
            return Err(table.error(format!("in place of {}, {wanted}", quoted(header))));
        }
        let has_units =
            |&column: &Column| table.rows().any(|row| speed_with_unit(row.text(column)).is_some());
        if let Some(speed) = table.column(SPEED.0)?.filter(has_units) {
            return Ok(Self { speed, measure: None, direction });
        }
        let measure = SPEED.require(table)?;
        Ok(Self { speed: measure.column, measure: Some(measure), direction })
    }

    pub(super) fn wind(&self, row: &Row) -> Result<Wind> {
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

/// The wind of `speed` m/s from the row's direction.
pub(super) fn wind(row: &Row, speed: f64, direction: Column) -> Result<Wind> {
    let from = compass_bearing(row.text(direction)).map_or_else(|| row.number(direction), Ok)?;
    if from < 0.0 {
        // FARSITE writes -1 and -2 for winds that follow the slope.
        return Err(row.error_in(direction, format!("{from} is not a bearing from 0 to 360")));
    }
    Wind::metres_per_second(speed, from).map_err(|error| row.error(error))
}
