//! Landscapes in the `.lcp` format.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    drop(gridspread_io::wildfire::read_lcp(gridspread_fuzz::input(bytes)));
});
