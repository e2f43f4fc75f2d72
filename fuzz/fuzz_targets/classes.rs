//! Tables of classes, of road speeds and of factors for slopes.
#![no_main]

use gridspread_io::{ClassTable, read_class_labels, read_road_classes, read_slope_factors};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    gridspread_fuzz::with_text(bytes, |text| {
        drop(ClassTable::read_with(text.clone(), true));
        drop(read_class_labels(text.clone()));
        drop(read_road_classes(text.clone()));
        drop(read_slope_factors(text));
    });
});
