//! Dates and times of day, to the minute and in no time zone.

use std::fmt;

const DAY: i64 = 1440;
const DAYS_IN_400_YEARS: i64 = 146_097;

/// How much of a date is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Known {
    TimeOnly,
    MonthAndDay,
    Year,
}

/// A time as a clock shows it: `2015-08-10 14:00`, or with less of a date `08-10 14:00` or
/// `day 2 14:00`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClockTime {
    /// Since the start of the year 0 or, without a date, of the first day.
    minutes: i64,
    known: Known,
}

impl ClockTime {
    /// Reads `09:43`, or `2015-08-10T12:00` with a `T` or a space. Seconds are dropped.
    pub fn parse(text: &str) -> Option<Self> {
        let Some((date, time)) = text.trim().split_once(['T', ' ']) else {
            return Some(Self { minutes: parse_time_of_day(text)? % DAY, known: Known::TimeOnly });
        };
        match numbers(date, &['-', '/'])?[..] {
            [year @ 1000..=9999, month, day] => {
                Self::dated(year, month, day, parse_time_of_day(time)?)
            }
            _ => None,
        }
    }

    /// `None` if there is no such day.
    pub(super) fn dated(year: i64, month: i64, day: i64, minute_of_day: i64) -> Option<Self> {
        let lengths = month_lengths(year);
        let (length, earlier) = lengths.get(..usize::try_from(month).ok()?)?.split_last()?;
        let days = days_before(year) + earlier.iter().sum::<i64>() + day - 1;
        let minutes = days * DAY + minute_of_day;
        (1..=*length).contains(&day).then_some(Self { minutes, known: Known::Year })
    }

    /// The same time, in a year that is not shown.
    pub fn without_year(self) -> Self {
        Self { known: self.known.min(Known::MonthAndDay), ..self }
    }

    /// (year, month, day), if it has a date.
    pub fn date(self) -> Option<(i64, i64, i64)> {
        let days = self.minutes.div_euclid(DAY);
        let estimate = days * 400 / DAYS_IN_400_YEARS;
        let year = (estimate - 1..=estimate + 1).rfind(|&year| days_before(year) <= days)?;
        let (mut month, mut day) = (1, days - days_before(year) + 1);
        for length in month_lengths(year) {
            if day <= length {
                break;
            }
            (month, day) = (month + 1, day - length);
        }
        (self.known != Known::TimeOnly).then_some((year, month, day))
    }

    /// The minutes since midnight.
    pub fn minute_of_day(self) -> f64 {
        self.minutes.rem_euclid(DAY) as f64
    }

    /// What the clock shows so many minutes later.
    pub fn after(self, minutes: f64) -> Self {
        // Far past any fire, and well short of overflow.
        Self { minutes: self.minutes + minutes.min(1e15).floor() as i64, ..self }
    }

    /// The minutes from this to `other`. If that has no date, they are to its next occurrence.
    pub fn minutes_to(self, other: Self) -> f64 {
        let minutes = other.minutes - self.minutes;
        (if other.known == Known::TimeOnly { minutes.rem_euclid(DAY) } else { minutes }) as f64
    }
}

impl fmt::Display for ClockTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.date(), self.known) {
            (Some((year, month, day)), Known::Year) => write!(f, "{year}-{month:02}-{day:02}")?,
            (Some((_, month, day)), _) => write!(f, "{month:02}-{day:02}")?,
            (None, _) => write!(f, "day {}", self.minutes / DAY + 1)?,
        }
        let minute = self.minutes.rem_euclid(DAY);
        write!(f, " {:02}:{:02}", minute / 60, minute % 60)
    }
}

/// The minutes since midnight of `9:43` or `09:43:00`, up to `24:00`.
pub fn parse_time_of_day(text: &str) -> Option<i64> {
    match numbers(text, &[':'])?[..] {
        [hour, minute] | [hour, minute, 0..60] => minute_of_day(hour, minute),
        _ => None,
    }
}

/// The minutes since midnight of a number such as 943, up to 2400.
pub(super) fn from_hhmm(clock: i64) -> Option<i64> {
    minute_of_day(clock / 100, clock % 100)
}

fn minute_of_day(hour: i64, minute: i64) -> Option<i64> {
    Some(hour * 60 + minute).filter(|&total| minute < 60 && total <= DAY)
}

fn numbers(text: &str, marks: &[char]) -> Option<Vec<i64>> {
    text.trim().split(marks).map(|part| part.parse::<u16>().ok().map(i64::from)).collect()
}

fn month_lengths(year: i64) -> [i64; 12] {
    let february = days_before(year + 1) - days_before(year) - 365 + 28;
    [31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
}

fn days_before(year: i64) -> i64 {
    year * 365 + (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400
}
