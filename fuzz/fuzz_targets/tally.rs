//! The saved runs of a burn probability.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    drop(gridspread::wildfire::Tally::from_bytes(bytes));
});
