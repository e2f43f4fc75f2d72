//! The three puzzles' examples, as they are pasted.
#![no_main]

use gridspread_io::paste::{Puzzle, read_pasted};
use gridspread_io::{blast, culture, read_text_grid};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let hour = |text: &str| text.parse().map_err(|_| "an hour".to_owned());
    gridspread_fuzz::with_text(bytes, |text| {
        drop(read_pasted(text.clone(), Puzzle::Fire, |text| read_text_grid(text, 1)));
        drop(read_pasted(text.clone(), Puzzle::Blast, |text| blast::read_scenario(text, 1)));
        drop(read_pasted(text, Puzzle::Culture, |text| culture::read_judge(&text, hour)));
    });
});
