//! Sources, targets, barriers and zones, as tables and as GeoJSON.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    gridspread_fuzz::with_text(bytes, |text| {
        for place in gridspread_io::read_places(text).into_iter().flat_map(|file| file.places) {
            drop(place.number(&["width"]));
            for ring in place.shape.polygons.iter().flatten() {
                assert!(ring.len() > 3 && ring.first() == ring.last());
            }
        }
    });
});
