//! What every kind of weather file gives.

use gridspread::memory;
use gridspread::wildfire::{Air, Moisture, Wind, WindHeight};

use super::wind_grids::WindGridFiles;
use crate::models::wildfire::clock::ClockTime;

/// What is read besides time and wind. Columns that are not wanted may hold anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Besides {
    /// The wind is enough.
    Nothing,
    /// Temperature, humidity and rain, which the file must have.
    Air,
    /// The five fuel moistures, if the file has them.
    Moisture,
}

/// The wind of one period.
#[derive(Clone, Debug)]
pub enum Winds {
    /// The same everywhere.
    Uniform(Wind),
    /// In grids that have yet to be read.
    Grids(Box<WindGridFiles>),
}

/// The weather from one time until the next record's.
#[derive(Clone, Debug)]
pub struct WeatherRecord {
    /// Since the first record.
    pub minute: f64,
    /// The wind.
    pub winds: Winds,
    /// If it was wanted.
    pub air: Option<Air>,
    /// If it was wanted, and the file has it.
    pub moisture: Option<Moisture>,
}

/// Weather by period.
#[derive(Clone, Debug, Default)]
pub struct WeatherStream {
    /// In order. A file has at least one, and the first is at minute 0.
    pub records: Vec<WeatherRecord>,
    /// The time of the first record, if the file has dates.
    pub first_time: Option<ClockTime>,
    /// Where the winds were measured, if the format says.
    pub wind_height: Option<WindHeight>,
    /// Whether the file gives fuel moistures, wanted or not.
    pub has_moistures: bool,
}

impl WeatherStream {
    /// The minutes since the first record, which is the one at `time` if there is none yet.
    pub(super) fn minute_of(&mut self, time: ClockTime) -> f64 {
        self.first_time.get_or_insert(time).minutes_to(time)
    }

    /// The error says why the record cannot come next.
    pub(super) fn push(&mut self, record: WeatherRecord) -> Result<(), &'static str> {
        match self.records.last() {
            None if record.minute != 0.0 => {
                Err("the first wind must start at 0: times count from the fire's start")
            }
            Some(last) if record.minute <= last.minute || record.minute.is_infinite() => {
                Err("this time is not later than the one before")
            }
            _ => {
                memory::push(&mut self.records, record);
                Ok(())
            }
        }
    }
}

/// Fahrenheit as Celsius.
pub(super) fn celsius(fahrenheit: f64) -> f64 {
    (fahrenheit - 32.0) / 1.8
}

pub(super) const MM_PER_INCH: f64 = 25.4;
