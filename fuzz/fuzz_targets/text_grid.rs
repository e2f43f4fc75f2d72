//! Text grids of numbers, and game maps.
#![no_main]

use gridspread_io::{read_game_map, read_text_grid};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    gridspread_fuzz::with_text(bytes, |text| {
        let map = read_game_map(&text, 1);
        for raster in map.into_iter().chain([read_text_grid(text, 1)]).flatten() {
            for row in 0..raster.values.rows() {
                let mut spelt = 0;
                raster.notation.spell_row(&raster.values, row, |_, _| spelt += 1);
                assert_eq!(spelt, raster.values.cols());
            }
        }
    });
});
