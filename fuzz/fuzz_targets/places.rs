//! Lists of places, as tables and as GeoJSON.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    gridspread_fuzz::with_text(bytes, gridspread_io::read_places);
});
