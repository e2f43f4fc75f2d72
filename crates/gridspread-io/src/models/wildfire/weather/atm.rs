//! FARSITE's `.atm`, as WindNinja writes it: a list of times, each with grids of wind.

use std::path::{Path, PathBuf};

use gridspread::wildfire::WindHeight;

use super::record::{Besides, WeatherRecord, WeatherStream, Winds};
use super::wind_grids::WindGridFiles;
use crate::file::Entry;
use crate::models::wildfire::clock::{ClockTime, from_hhmm, parse_time_of_day};
use crate::models::wildfire::wind::{KM_PER_H, MPH};
use crate::text::fields::Separator;
use crate::text::names::squeezed;
use crate::{File, Result, Text, parse_number, quoted};

/// The most rows: over ten years of hours.
const MAX_ROWS: usize = 100_000;

/// The most folders, counted from a grid's name, that are looked for beside the list.
const MAX_FOLDERS: usize = 8;

pub(super) fn is_atm(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("atm"))
}

/// The grids that the file lists, if it is an `.atm` that can be read.
pub fn wind_grid_files(path: &Path) -> Vec<PathBuf> {
    let is_list = is_atm(path) && path.is_file();
    let text = is_list.then(|| File::open(path)?.text()).and_then(Result::ok);
    let rows = text.iter().flat_map(|text| rows(text).unwrap_or_default());
    let grids = rows.flat_map(|row| row.grids).filter_map(|name| find(&Entry::on_disk(path), name));
    grids.map(|grid| grid.path().into()).collect()
}

pub(super) fn read(
    text: &Text,
    list: &Entry,
    besides: Besides,
    start: Option<ClockTime>,
) -> Result<WeatherStream> {
    if besides == Besides::Air {
        return Err(text.error("an .atm has no temperature or humidity, only wind"));
    }
    let rows = rows(text)?;
    let mut header = text.as_str().lines().take_while(|line| !is_row(line));
    let is_metric = header.any(says_metric);
    let wind_height = is_metric.then_some(WindHeight::TenMetres);
    let mut stream = WeatherStream { wind_height, ..WeatherStream::default() };
    let date = start.and_then(ClockTime::date);
    let year = first_year(&rows, date);
    for Row { line, new_years, month, day, minute_of_day, grids } in rows {
        let time = ClockTime::dated(year + new_years, month, day, minute_of_day)
            .ok_or_else(|| text.error_at(line, format!("month {month} has no day {day}")))?;
        let find = |name| {
            let why = || format!("{} is not there, nor beside this file", quoted(name));
            find(list, name).ok_or_else(|| text.error_at(name, why()))
        };
        let files = WindGridFiles {
            speed: find(grids[0])?,
            direction: find(grids[1])?,
            unit: if is_metric { KM_PER_H } else { MPH },
        };
        let minute = stream.minute_of(if date.is_some() { time } else { time.without_year() });
        let record =
            WeatherRecord { minute, winds: Winds::Grids(files.into()), air: None, moisture: None };
        stream.push(record).map_err(|why| text.error_at(line, why))?;
    }
    Ok(stream)
}

/// Whether a line of the header has the word `METRIC`. A comment does not count.
fn says_metric(line: &str) -> bool {
    let words = line.split('#').next().unwrap_or_default().split_whitespace();
    words.map(squeezed).any(|word| word == "metric")
}

struct Row<'t> {
    line: &'t str,
    /// How often December has turned to January since the first row.
    new_years: i64,
    month: i64,
    day: i64,
    minute_of_day: i64,
    /// The names of the grids of speed and direction.
    grids: [&'t str; 2],
}

/// Whether a line opens with a number or names a grid, as a header's words do not.
fn is_row(line: &str) -> bool {
    let mut fields = Separator::Spaces.split(line);
    let first = fields.next().unwrap_or("#");
    let names_grid = fields.any(|field| field.to_ascii_lowercase().ends_with(".asc"));
    parse_number(first).is_some() || names_grid && !first.starts_with('#')
}

fn rows(text: &Text) -> Result<Vec<Row<'_>>> {
    let mut rows: Vec<Row> = Vec::new();
    for line in text.as_str().lines().filter(|line| is_row(line)) {
        if rows.len() == MAX_ROWS {
            return Err(text.error(format!("the list has more than the limit of {MAX_ROWS} rows")));
        }
        rows.push(row(text, line, rows.last())?);
    }
    if rows.is_empty() {
        return Err(text.error("found no row of month, day, HHMM, speed grid and direction grid"));
    }
    Ok(rows)
}

fn row<'t>(text: &Text, line: &'t str, last: Option<&Row>) -> Result<Row<'t>> {
    let fields: Vec<_> = Separator::Spaces.split(line).take(7).collect();
    let (&[month, day, clock, speed, direction] | &[month, day, clock, speed, direction, _]) =
        &fields[..]
    else {
        return Err(text.error_at(
            line,
            "a row is month, day, HHMM, speed grid, direction grid and perhaps cloud grid; \
             a name with a space in it needs quotes",
        ));
    };
    let whole = |field: &str| {
        let number = parse_number(field).filter(|it| it.fract() == 0.0 && (0.0..1e4).contains(it));
        number.map(|number| number as i64)
    };
    let refuse = |field, what| text.error_at(field, format!("{} is not {what}", quoted(field)));
    let month =
        whole(month).filter(|it| (1..=12).contains(it)).ok_or_else(|| refuse(month, "a month"))?;
    let day = whole(day).ok_or_else(|| refuse(day, "a day"))?;
    let minute_of_day = whole(clock).map_or_else(|| parse_time_of_day(clock), from_hhmm);
    let minute_of_day = minute_of_day.ok_or_else(|| refuse(clock, "a time such as 1330"))?;
    let new_years =
        last.map_or(0, |last| last.new_years + i64::from((last.month, month) == (12, 1)));
    Ok(Row { line, new_years, month, day, minute_of_day, grids: [speed, direction] })
}

/// The year of the first row, by the start's date. Without one, only leap days matter.
fn first_year(rows: &[Row], start: Option<(i64, i64, i64)>) -> i64 {
    let Some((year, month, _)) = start else {
        let leap_day = rows.iter().find(|row| (row.month, row.day) == (2, 29));
        return leap_day.map_or(2001, |row| 2000 - row.new_years % 400);
    };
    year - rows.iter().find(|row| row.month == month).map_or(0, |row| row.new_years)
}

/// The file at `name` from the list's folder. Lists are often moved with their grids, so failing
/// that it is the longest end of `name` that is there.
fn find(list: &Entry, name: &str) -> Option<Entry> {
    let (folder, name) = (list.path().parent()?, name.replace('\\', "/"));
    let mut ends: Vec<_> = name
        .rmatch_indices('/')
        .take(MAX_FOLDERS + 1)
        .map(|(slash, _)| &name[slash + 1..])
        .collect();
    ends.push(&name);
    ends.into_iter().rev().map(|end| list.at(folder.join(end))).find(Entry::is_file)
}
