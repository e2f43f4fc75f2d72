//! Weather, moisture, scenario and fuel files, and a wind or a time as a flag gives it.
#![no_main]

use gridspread_io::wildfire::{self, Besides, ClockTime, Winds};
use gridspread_io::{File, Text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for besides in [Besides::Nothing, Besides::Air, Besides::Moisture] {
        drop(wildfire::read_weather(gridspread_fuzz::input(bytes), "", besides, None));
    }
    read_wind_grids(gridspread_fuzz::with_sidecars(bytes, &["a.atm", "a.asc"]));
    gridspread_fuzz::with_text(bytes, |text| {
        drop(wildfire::parse_wind(text.as_str()));
        drop(ClockTime::parse(text.as_str()).map(|time| time.to_string()));
        drop(wildfire::read_moistures(text.clone()));
        drop(wildfire::read_scenarios(text.clone()));
        drop(wildfire::read_fuel_models(Text::new("fuzz.fmd", text.as_str())));
        drop(wildfire::read_fuel_models(text));
    });
});

fn read_wind_grids(list: File) {
    let Ok(stream) = wildfire::read_weather(list, "", Besides::Nothing, None) else { return };
    drop(stream.first_time.map(|time| time.to_string()));
    if let Winds::Grids(grids) = &stream.records[0].winds {
        drop(grids.read(&gridspread_fuzz::small_map(), stream.records.len(), 1));
    }
}
