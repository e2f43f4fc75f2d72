//! The culture judge's input.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let hour = |text: &str| text.parse().map_err(|_| "an hour".to_owned());
    gridspread_fuzz::with_text(bytes, |text| gridspread_io::culture::read_judge(&text, hour));
});
