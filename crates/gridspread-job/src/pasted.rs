//! Reading a puzzle's input as it was pasted, and judging the answer that came with it.

use std::path::Path;

use gridspread_io::paste::{Extras, Puzzle, read_pasted};
use gridspread_io::{Format, Notation, Raster, Text, read_game_map, read_raster, read_text_grid};

use crate::error::Result;
use crate::input::Input;
use crate::layer::Layer;
use crate::words::{count, plain};

/// Reads a fire's field.
pub(crate) fn load_field(
    input: &Input,
    band: Option<usize>,
    threads: usize,
) -> Result<(Layer, Extras)> {
    if let Input::Array { .. } = input {
        return Ok((Layer::load(input, band, threads)?, Extras::default()));
    }
    input.keep("field", |file| read_field(file, band, threads))
}

fn read_field(input: &Input, band: Option<usize>, threads: usize) -> Result<(Layer, Extras)> {
    let file = input.open()?;
    let is_text = file.format() == Format::Text && band.is_none();
    let (raster, extras) = match is_text {
        true => paste_or_map(file.text()?, threads)?,
        false => (read_raster(file, band, threads)?, Extras::default()),
    };
    if raster.georef.is_some() && is_text && input.path().is_some_and(Path::is_file) {
        // Text that lies on a map is no paste, and the files beside it have a say.
        return Ok((Layer::load(input, band, threads)?, extras));
    }
    Ok((Layer::of(input.name(), raster), extras))
}

/// A paste or, failing that, a game map. Its open cells print as 1, since `.` is a burned one.
fn paste_or_map(text: Text, threads: usize) -> Result<(Raster, Extras)> {
    let map = read_game_map(&text, threads);
    read_pasted(text, Puzzle::Fire, |text| read_text_grid(text, threads)).or_else(|fault| {
        let map = Raster { notation: Notation::Characters, ..map.unwrap_or(Err(fault))? };
        Ok((map, Extras::default()))
    })
}

/// Whether the `pasted` answer is `ours`, if there is one. One that differs adds to `warnings`.
/// Each line of an answer is a `part`, and they are numbered from `first`.
pub(crate) fn compare(
    pasted: &[String],
    ours: &[String],
    (part, first): (&str, usize),
    warnings: &mut Vec<String>,
) -> Option<bool> {
    if pasted.is_empty() || pasted == ours {
        return pasted.first().map(|_| true);
    }
    let why = match pasted.iter().zip(ours).position(|(pasted, ours)| pasted != ours) {
        Some(at) => {
            let place =
                if ours.len() > 1 { format!("for {part} {} ", at + first) } else { String::new() };
            format!("{place}it says {}, but the answer is {}", plain(&pasted[at]), ours[at])
        }
        None => format!("it has {}, but the answer has {}", count(pasted.len(), part), ours.len()),
    };
    warnings.push(format!("the pasted answer does not match: {why}"));
    Some(false)
}

/// As [`compare`], for an answer that is a count for each case.
pub(crate) fn compare_counts(
    pasted: &[String],
    ours: impl IntoIterator<Item = u128>,
    warnings: &mut Vec<String>,
) -> Option<bool> {
    let ours: Vec<String> = ours.into_iter().map(|count| count.to_string()).collect();
    compare(pasted, &ours, ("case", 1), warnings)
}
