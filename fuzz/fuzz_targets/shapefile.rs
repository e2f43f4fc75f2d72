//! A Shapefile with its parts, or a zip of them.
#![no_main]

use gridspread_fuzz::{read_vectors, with_sidecars};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    read_vectors(|| with_sidecars(bytes, &["a.shp", "a.dbf", "a.shx", "a.cpg"]), "");
});
