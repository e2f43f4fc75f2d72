//! Weather by period: a table, FlamMap's `.wxs` or `.raws`, or an `.atm` list of wind grids.

mod atm;
mod record;
mod table;
mod wind_grids;
mod wxs;

pub use atm::wind_grid_files;
pub use record::{Besides, WeatherRecord, WeatherStream, Winds};
pub use wind_grids::WindGridFiles;

use super::clock::ClockTime;
use crate::{File, Result, read_table_text};

/// Reads the winds, and what is wanted `besides`. `sheet` is that of a workbook, and `start` gives
/// an `.atm` its year.
pub fn read_weather(
    file: File,
    sheet: &str,
    besides: Besides,
    start: Option<ClockTime>,
) -> Result<WeatherStream> {
    let list = file.entry().filter(|entry| atm::is_atm(entry.path())).cloned();
    let text = read_table_text(file, sheet)?;
    match list {
        Some(entry) => atm::read(&text, &entry, besides, start),
        None if wxs::is_wxs(&text) => wxs::read(text, besides),
        None => table::read(text, besides),
    }
}
