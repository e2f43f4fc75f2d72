//! GRASS ASCII and XYZ grids, with an `.aux.xml`.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = gridspread_fuzz::with_sidecars(bytes, &["a.xyz", "a.xyz.aux.xml"]);
    drop(gridspread_io::read_raster(file, None, 1));
});
