//! Game maps: rows of `.` and `#`, and Moving AI's `.map`. An open cell is 1, and a wall no-data.

use gridspread::{Grid, Values};

use super::layout::{GridLines, characters};
use super::{check_characters, read_board};
use crate::file::limits::{check_shape, collect};
use crate::raster::narrow::{self, Slot};
use crate::{Result, Text, text};

/// The most lines of a Moving AI header, with any titles above it.
const HEADER_LINES: usize = 12;
/// Ground and swamp.
const OPEN: &[u8] = b".GS";
/// Out of bounds, trees and water.
const CLOSED: &[u8] = b"@OTW";

/// Reads `text` as a game map, if it looks like one, with a warning for each guess.
pub(crate) fn read_map(
    text: &Text,
    warnings: &mut Vec<String>,
    threads: usize,
) -> Option<Result<Values<'static>>> {
    let cells = match moving_ai_header(text) {
        Some(header) => moving_ai(text, &header),
        None => {
            let board = read_board(dots_and_hashes(text, warnings)?, ".#", warnings, threads);
            board.map(|board| board.map(|&mark| value(mark)))
        }
    };
    Some(cells.and_then(|cells| narrow::values(text.name(), cells.shape(), cells.into_vec())))
}

fn value(mark: u8) -> u8 {
    if OPEN.contains(&mark.to_ascii_uppercase()) { 1 } else { u8::MISSING }
}

/// The rows, if they have dots and no digits.
fn dots_and_hashes<'a>(text: &'a Text, warnings: &mut Vec<String>) -> Option<GridLines<'a>> {
    let has_digit = |line: &str| line.bytes().any(|byte| byte.is_ascii_digit());
    // The last line spares a large grid of numbers a second reading.
    text.as_str().trim_end().rsplit('\n').next().filter(|last| !has_digit(last))?;
    let lines = GridLines::find(text, ".#", warnings).ok()?;
    let is_map = lines.rows.iter().any(|row| row.contains('.'))
        && !lines.rows.iter().any(|row| has_digit(row));
    is_map.then_some(lines)
}

/// The lines that are not blank, without their padding.
fn filled_lines(text: &Text) -> impl Iterator<Item = &str> {
    text::lines(text.as_str()).map(characters).filter(|line| !line.is_empty())
}

/// What follows `key`, if the line starts with it.
fn after<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let (word, rest) = line.split_at_checked(key.len())?;
    let is_gap = |c: char| c.is_whitespace() || ",;:=\"".contains(c);
    let is_key = word.eq_ignore_ascii_case(key) && !rest.starts_with(char::is_alphabetic);
    is_key.then(|| rest.trim_matches(is_gap))
}

/// The lines above `map`, if there is such a line and they give a type or a size.
fn moving_ai_header(text: &Text) -> Option<Vec<&str>> {
    let end =
        filled_lines(text).take(HEADER_LINES).position(|line| after(line, "map") == Some(""))?;
    let header: Vec<_> = filled_lines(text).take(end).collect();
    let has = |key| header.iter().any(|line| after(line, key).is_some());
    ["type", "height", "width"].into_iter().any(has).then_some(header)
}

fn moving_ai(text: &Text, header: &[&str]) -> Result<Grid<u8>> {
    let size = |key: &str| {
        let found = header.iter().find_map(|line| after(line, key));
        let number = found.ok_or_else(|| text.error(format!("the header has no {key}")))?;
        let bad = |_| text.error_at(number, format!("the {key} is not a whole number of cells"));
        number.parse::<usize>().map_err(bad)
    };
    let (height, width) = (size("height")?, size("width")?);
    check_shape(text.name(), height, width)?;
    let rows = filled_lines(text).skip(header.len() + 1).map(|row| text.range_of(row));
    let rows = collect(text.name(), rows)?;
    let known = |mark: u8| [OPEN, CLOSED].iter().any(|it| it.contains(&mark.to_ascii_uppercase()));
    let (count, cols) = check_characters(text, &rows, "one of . G S @ O T W", known)?;
    if (count, cols) != (height, width) {
        return Err(text.error(format!(
            "the header claims {height} rows of {width}, but the map has {count} of {cols}"
        )));
    }
    let marks = rows.into_iter().flat_map(|row| text.as_str()[row].bytes());
    Grid::new(count, cols, collect(text.name(), marks.map(value))?).map_err(|why| text.error(why))
}
