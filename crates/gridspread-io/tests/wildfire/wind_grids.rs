//! Lists of wind grids. The command's tests lay the grids on a landscape.

use gridspread::wildfire::WindHeight;
use gridspread_io::wildfire::*;
use gridspread_io::{File, Result};

fn read_list(content: &str, start: &str) -> Result<WeatherStream> {
    let names = ["w/v.asc", "w/a.asc", "w/noon/my v.asc"].map(|name| (name, ""));
    let files = names.into_iter().chain([("w/list.ATM", content)]);
    let files = files.map(|(name, content)| (name.into(), content.as_bytes().into()));
    let list = File::from_files("w/list.ATM", files.collect())?;
    read_weather(list, "", Besides::Nothing, ClockTime::parse(start))
}

/// The time of the first record, and the minute of the last.
fn span(content: &str, start: &str) -> (String, f64) {
    let stream = read_list(content, start).unwrap();
    (stream.first_time.unwrap().to_string(), stream.records.last().unwrap().minute)
}

#[test]
fn a_list_is_the_same_however_it_is_written() {
    for content in [
        "8 10 0 v.asc a.asc\n8 10 130 v.asc a.asc",
        "WINDS_AND_CLOUDS\r\nENGLISH\r\n08\t10\t0000\tv.asc\ta.asc\tno.asc\r\n\r\n08 10 0130 v.asc a.asc no.asc\r\n",
        "# not metric\n8 10 0:00 \"noon/my v.asc\" ./a.asc\n8 10 1:30 \"C:\\runs\\noon\\my v.asc\" $root/input/a.asc\n",
    ] {
        assert_eq!(span(content, ""), ("08-10 00:00".into(), 90.0), "{content}");
        assert_eq!(read_list(content, "").unwrap().wind_height, None);
    }
    let metric = read_list("WINDS\nMetric\n8 10 0 v.asc a.asc", "").unwrap();
    assert_eq!(metric.wind_height, Some(WindHeight::TenMetres));
}

#[test]
fn the_year_is_the_starts() {
    let list = |first: &str, last: &str| format!("{first} v.asc a.asc\n{last} v.asc a.asc\n");
    let spring = list("2 28 0", "3 1 0");
    assert_eq!(span(&spring, "2023-02-28T12:00"), ("2023-02-28 00:00".into(), 1440.0));
    assert_eq!(span(&spring, "2024-02-28T12:00"), ("2024-02-28 00:00".into(), 2880.0));
    assert_eq!(span(&list("2 29 0", "3 1 0"), "12:00"), ("02-29 00:00".into(), 1440.0));
    let new_year = list("12 31 2300", "1 1 100");
    assert_eq!(span(&new_year, "2020-01-01T00:30"), ("2019-12-31 23:00".into(), 120.0));
    assert_eq!(span(&new_year, ""), ("12-31 23:00".into(), 120.0));
}

#[test]
fn a_damaged_list_is_refused_at_its_place() {
    for (content, says) in [
        ("WINDS\n", "found no row"),
        ("8 10 1200 v.asc", "ATM:1:1: a row is month"),
        ("8 10 1200 noon/my v.asc a.asc c.asc", "needs quotes"),
        ("Aug 10 1200 v.asc a.asc", "`Aug` is not a month"),
        ("8 10 1260 v.asc a.asc", "ATM:1:6: `1260` is not a time"),
        ("4 31 1200 v.asc a.asc", "month 4 has no day 31"),
        ("8 10 1200 v.asc gone.asc", "ATM:1:17: `gone.asc` is not there"),
        ("8 10 1200 v.asc a.asc\n7 10 1200 v.asc a.asc", "ATM:2:1: this time is not later"),
        (&"8 10 1200 v.asc a.asc\n".repeat(100_001), "limit of 100000 rows"),
    ] {
        let message = read_list(content, "").unwrap_err().to_string();
        assert!(message.contains(says), "{says:?} is not in: {message}");
    }
}
