//! Weather, moisture, scenario and fuel tables, and a wind as a flag gives it.
#![no_main]

use gridspread_io::wildfire;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    gridspread_fuzz::with_text(bytes, |text| {
        drop(wildfire::parse_wind(text.as_str()));
        drop(wildfire::read_winds(text.clone()));
        drop(wildfire::read_moistures(text.clone()));
        drop(wildfire::read_scenarios(text.clone()));
        drop(wildfire::read_fuel_models(text));
    });
});
