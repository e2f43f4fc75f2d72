//! Grids typed as text: rows of characters, separated numbers, or lists in brackets.

mod brackets;
mod game_map;
mod labels;
mod layout;
mod notation;
mod separated;

use std::ops::Range;

use gridspread::{Grid, Values};

use crate::error::quoted;
use crate::file::limits::check_shape;
use crate::raster::narrow;
use crate::{Error, Result, Text};
pub(crate) use game_map::read_map;
pub(crate) use layout::GridLines;
use layout::Layout;
pub use notation::Notation;
use notation::Spelling;
pub(crate) use separated::MISSING;
use separated::ragged;

const DIGITS: &str = "0123456789#";

/// Reads a grid of numbers, with a warning for each guess.
pub(crate) fn read_numbers(
    text: Text,
    warnings: &mut Vec<String>,
    threads: usize,
) -> Result<(Values<'static>, Notation)> {
    Ok(match Layout::of(GridLines::find(&text, DIGITS, warnings)?, warnings, threads)? {
        Layout::Characters(rows) => {
            let name = text.name().to_owned();
            let shape = check_characters(&text, &rows, "a digit or `#`", |byte| {
                byte.is_ascii_digit() | (byte == b'#')
            })?;
            let value = |byte: u8| if byte == b'#' { u8::MAX } else { byte.wrapping_sub(b'0') };
            let cells = compact(text.into_bytes(), &rows, value);
            (narrow::values(&name, shape, cells)?, Notation::Characters)
        }
        Layout::Separated(grid) => {
            (grid.numbers(&text, threads)?, Notation::Separated(Spelling { text, grid }))
        }
    })
}

/// Reads a grid of the ASCII characters in `alphabet`. Lower case is read as upper case.
pub(crate) fn read_board(
    lines: GridLines,
    alphabet: &str,
    warnings: &mut Vec<String>,
    threads: usize,
) -> Result<Grid<u8>> {
    let known: [bool; 256] = std::array::from_fn(|byte| {
        alphabet.as_bytes().contains(&(byte as u8).to_ascii_uppercase())
    });
    let letters: Vec<String> = alphabet.chars().map(String::from).collect();
    let expected = format!("one of {}", letters.join(" "));
    let (text, mut cells) = (lines.text, Vec::new());
    let (rows, cols) = match Layout::of(lines, warnings, threads)? {
        Layout::Characters(rows) => {
            let shape = check_characters(text, &rows, &expected, |byte| known[usize::from(byte)])?;
            cells.reserve_exact(shape.0 * shape.1);
            rows.into_iter().for_each(|row| cells.extend(&text.as_str().as_bytes()[row]));
            shape
        }
        Layout::Separated(grid) => {
            for field in grid.fields(text, 0..grid.shape().0) {
                match *field.as_bytes() {
                    [byte] if known[usize::from(byte)] => cells.push(byte),
                    _ => return Err(stray(text, field, &expected)),
                }
            }
            grid.shape()
        }
    };
    cells.make_ascii_uppercase();
    Grid::new(rows, cols, cells).map_err(|error| text.error(error))
}

fn stray(text: &Text, found: &str, expected: &str) -> Error {
    let shown = if found.is_empty() { "an empty cell".into() } else { quoted(found) };
    text.error_at(found, format!("{shown} is not {expected}"))
}

/// The shape of rows of characters, if they make a rectangle and all are `known`.
fn check_characters(
    text: &Text,
    rows: &[Range<usize>],
    expected: &str,
    known: impl Fn(u8) -> bool,
) -> Result<(usize, usize)> {
    let cols = rows.first().map_or(0, Range::len);
    for row in rows.iter().map(|row| &text.as_str()[row.clone()]) {
        // A fold has no early exit, so it runs on vectors.
        if !row.bytes().fold(true, |all, byte| all & known(byte)) {
            let unknown = |character| !u8::try_from(character).is_ok_and(&known);
            return Err(stray(text, row.matches(unknown).next().unwrap_or(row), expected));
        }
        if row.len() != cols {
            return Err(ragged(text, &row[cols.min(row.len())..], row.len(), cols));
        }
    }
    check_shape(text.name(), rows.len(), cols)?;
    Ok((rows.len(), cols))
}

/// Turns the text's own buffer into the cells, so that a grid of digits costs a byte a cell.
fn compact(mut bytes: Vec<u8>, rows: &[Range<usize>], value: impl Fn(u8) -> u8) -> Vec<u8> {
    let mut kept = 0;
    for row in rows {
        bytes.copy_within(row.clone(), kept);
        bytes[kept..][..row.len()].iter_mut().for_each(|byte| *byte = value(*byte));
        kept += row.len();
    }
    bytes.truncate(kept);
    bytes.shrink_to_fit();
    bytes
}
