//! The time of day: when the fire starts, and in which hours it burns.

use gridspread_io::wildfire::{ClockTime, WeatherStream, parse_time_of_day};

use crate::error::{Error, Result};
use crate::options::Word;

const DAY: f64 = 1440.0;

/// How long a stream's last record is taken to describe. After that it is only held.
const LAST_RECORD_MINUTES: f64 = 60.0;

impl Word for ClockTime {
    fn parse(text: &str) -> Result<Self, String> {
        const EXPECTED: &str = "expected a time such as 09:43, or a date and time such as 2015-08-10T12:00, in no time zone";
        Self::parse(text).ok_or(EXPECTED.into())
    }
}

/// The hours of each day in which the fire spreads, as minutes since midnight.
#[derive(Clone, Copy, Debug)]
pub struct BurnPeriod {
    opens: f64,
    closes: f64,
}

impl Word for BurnPeriod {
    fn parse(text: &str) -> Result<Self, String> {
        let times = text.split_once(['-', '–']);
        match times
            .and_then(|(opens, closes)| parse_time_of_day(opens).zip(parse_time_of_day(closes)))
        {
            None => Err("expected two times of day, such as 12:00-20:00".into()),
            Some((opens, closes)) if opens == closes || (opens, closes) == (1440, 0) => {
                Err("it opens and closes at the same time; all day is 00:00-24:00".into())
            }
            Some((opens, closes)) => Ok(Self { opens: opens as f64, closes: closes as f64 }),
        }
    }
}

impl BurnPeriod {
    /// When it opens and closes, in the minutes of a fire that starts at `start`.
    pub(super) fn since(self, start: ClockTime) -> (f64, f64) {
        (self.opens - start.minute_of_day(), self.closes - start.minute_of_day())
    }

    /// A warning if a fire ends before it may spread.
    pub(super) fn doubt(self, start: ClockTime, until: f64) -> Option<String> {
        let (opens, closes) = self.since(start);
        let (wait, left) = (opens.rem_euclid(DAY), closes.rem_euclid(DAY));
        let is_closed = left == 0.0 && wait > 0.0 || wait < left;
        (is_closed && 0.0 < until && until <= wait).then(|| {
            format!(
                "`$burn_period` first opens at minute {wait}, so the fire ends before it can spread"
            )
        })
    }
}

/// The minutes from a stream's first record to the fire's start, and the time that is then.
pub(super) fn place_start(
    start: Option<ClockTime>,
    stream: &WeatherStream,
    name: &str,
) -> Result<(f64, Option<ClockTime>)> {
    let Some((first, start)) = stream.first_time.zip(start) else {
        return Ok((0.0, start.or(stream.first_time)));
    };
    let lead = first.minutes_to(start);
    if !(0.0..end_minute(stream)).contains(&lead) {
        let last = first.after(end_minute(stream) - LAST_RECORD_MINUTES);
        return Err(Error::input(format!(
            "{name}: `$start` is {}, but the records run from {first} to {last}",
            first.after(lead)
        )));
    }
    Ok((lead, Some(first.after(lead))))
}

/// The minutes from a stream's first record until it has no more to say.
pub(super) fn end_minute(stream: &WeatherStream) -> f64 {
    stream.records.last().map_or(0.0, |last| last.minute) + LAST_RECORD_MINUTES
}
