//! Landscapes in the `.lcp` format, and as the named bands of a raster.
#![no_main]

use gridspread_io::wildfire::{BulkDensity, read_landscape};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    drop(read_landscape(gridspread_fuzz::input(bytes), BulkDensity::Read, 1));
});
