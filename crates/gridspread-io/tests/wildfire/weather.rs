//! Weather tables and streams, and the times in them.

use gridspread::wildfire::Air;
use gridspread_io::wildfire::*;
use gridspread_io::{File, Result, Text};

use super::{read, refuses};

fn stream(text: Text, besides: Besides) -> Result<WeatherStream> {
    read_weather(File::from_bytes(text.name(), text.as_str().into()), "", besides, None)
}

fn read_winds(text: Text) -> Result<WeatherStream> {
    stream(text, Besides::Nothing)
}

fn read_air(text: Text) -> Result<WeatherStream> {
    stream(text, Besides::Air)
}

/// (minute, m/s to three places, bearing).
fn winds(content: &str) -> Vec<(f64, f64, f64)> {
    let plain = |record: WeatherRecord| {
        let Winds::Uniform(wind) = record.winds else { panic!("there are no grids") };
        (record.minute, (wind.speed_m_per_s() * 1e3).round() / 1e3, wind.from_degrees())
    };
    read(read_winds, content).records.into_iter().map(plain).collect()
}

#[test]
fn winds_are_the_same_however_the_table_spells_them() {
    for content in [
        "minute,speed_ms,direction\n0,2.5,270\n90,10,315\n",
        "RAWS station 4\n\nHour;Wind speed (km/h);Wind direction (°)\n0;9,0;W\n1,5;36;nw\n",
        "minute,hour_of_day,speed_ms,direction,temperature,rain\n0,9.7,2.5,270,warm,\n90,11.2,10,315,,some\n",
        "hour_of_day,time_min,speed_ms,direction\n23,0,2.5,270\n0.5,90,10,315\n",
        "time,speed_ms,direction\n2023-12-31T23:00,2.5,270\n2024/01/01 0:30:00,10,315\n",
        "direction\ttime (h)\twind\n270\t0\t9 km/h\n315\t1.5\t10m/s\n",
    ] {
        assert_eq!(winds(content), [(0.0, 2.5, 270.0), (90.0, 10.0, 315.0)], "{content}");
    }
}

#[test]
fn doubtful_winds_are_refused() {
    refuses(read_winds, "minute,speed,direction\n0,5,270\n", "speed_mph or speed_kmh");
    refuses(
        read_winds,
        "minute,speed_mph,direction\n30,5,270\n",
        "f:2:1: the first wind must start at 0",
    );
    refuses(
        read_winds,
        "minute,speed_mph,direction\n0,5,270\n0,6,270\n",
        "f:3:1: this time is not later",
    );
    refuses(read_winds, "minute,speed_mph,direction\n0,-5,270\n", "wind speed");
    refuses(read_winds, "minute,speed_mph,direction\n0,5,-1\n", "not a bearing");
    refuses(read_winds, "minute,speed_mph,direction (to)\n0,5,90\n", "blows from");
    refuses(read_winds, "minute,speed_mph,direction\n", "no rows");
    refuses(read_winds, "hour_of_day,speed_mph,direction\n0,5,90\n", "`hour_of_day`");
    for time in ["01/02/2024 12:00", "12:00", "2024-02-01T12:00Z", "2023-02-29 12:00"] {
        refuses(
            read_winds,
            &format!("time,speed_mph,direction\n{time},5,90\n"),
            "f:2:1: in column `time`",
        );
    }
}

#[test]
fn a_weather_stream_counts_minutes_from_its_first_record() {
    let stream = |units: &str, last: &str| {
        format!(
            "RAWS_ELEVATION: 3200\nRAWS_UNITS: {units}\nRAWS: 3\n\
             Year Mth Day Time Temp RH HrlyPcp WindSpd WindDir CloudCov\n\
             2024 2 28 2330 41 30 0.00 18 200 0\n2024 2 29 0000 40 31 0.00 0 360 10\n{last}\n"
        )
    };
    let last = "2024 3 1 100 39 35 0.01 36 45 20";
    assert_eq!(
        winds(&stream("Metric", last)),
        [(0.0, 5.0, 200.0), (30.0, 0.0, 0.0), (1530.0, 10.0, 45.0)]
    );
    assert_eq!(
        winds(&stream("English", "2025 2 28 2330 1 1 0 9 9 0"))[2],
        (366.0 * 1440.0, 4.023, 9.0)
    );
    refuses(read_winds, &stream("SI", last), "f:2:13: RAWS_UNITS");
    refuses(read_winds, &stream("Metric", ""), "RAWS says 3 records, but the file has 2");
    refuses(read_winds, &stream("Metric", "2024 4 31 100 39 35 0 36 45 20"), "not a date");
    refuses(read_winds, &stream("Metric", "2024 3 1 100 39 35 36 45 20"), "f:7");
}

#[test]
fn air_is_the_same_in_either_system_of_units() {
    let expected = [Air::new(30.0, 20.0, 0.0).unwrap(), Air::new(15.0, 95.0, 12.7).unwrap()];
    for content in [
        "minute,speed_mph,direction,temperature_c,humidity_percent,rain_mm\n0,5,9,30,20,\n60,5,9,15,95,12.7\n",
        "Hour;Wind (mph);Dir;Temp (°F);RH (%);Rain (in/h)\n0;5;9;86;20%;0\n1;5;9;59;95,0 %;0,5\n",
        "RAWS_UNITS: English\n2024 8 1 1200 86 20 0.00 5 9 0\n2024 8 1 1300 59 95 0.50 5 9 0\n",
        "RAWS_UNITS: Metric\n2024 8 1 1200 30 20 0.00 5 9 0\n2024 8 1 1300 15 95 12.7 5 9 0\n",
    ] {
        let found: Vec<_> = read(read_air, content).records.iter().map(|it| it.air).collect();
        assert_eq!(found, expected.map(Some), "{content}");
    }
}

#[test]
fn doubtful_air_is_refused() {
    for (columns, fields, says) in [
        ("temperature,humidity", "30,20", "temperature_f or temperature_c"),
        ("temperature_c", "30", "a column called humidity"),
        ("temperature_c,humidity", "86,20", "f:2:1: "),
        ("temperature_c,humidity", "30,0.2", "humidity_fraction"),
        ("temperature_c,humidity_fraction", "30,20%", "`20%` is not a number"),
        ("temperature_c,humidity", "30,", "a number is needed"),
        ("temperature_c,humidity,rain", "30,20,1", "rain_mm or rain_in"),
    ] {
        refuses(read_air, &format!("minute,speed_mph,direction,{columns}\n0,5,9,{fields}\n"), says);
    }
}

#[test]
fn moistures_are_read_only_when_wanted() {
    let read_moisture = |text| stream(text, Besides::Moisture);
    let dead = "minute,speed_mph,direction,m1h,m10h,m100h\n0,5,9,6,7,8\n";
    let ignored = read(read_winds, dead);
    assert!(ignored.has_moistures && ignored.records[0].moisture.is_none());
    refuses(read_moisture, dead, "a column called herb");
    let all = dead.replace("h\n", "h,woody,herb\n").replace("8\n", "8,90,60\n");
    let moisture = read(read_moisture, &all).records[0].moisture.unwrap();
    assert_eq!(moisture.to_percent(), [6.0, 7.0, 8.0, 60.0, 90.0]);
}

#[test]
fn a_clock_names_each_day_of_four_centuries_as_it_reads_it() {
    let first = ClockTime::parse("1899-12-31T23:59").unwrap();
    for day in 0..146_097 {
        let time = first.after(f64::from(day) * 1440.0);
        assert_eq!(ClockTime::parse(&time.to_string()), Some(time));
    }
    assert_eq!(first.after(146_097.0 * 1440.0).to_string(), "2299-12-31 23:59");
    assert_eq!(first.after(59.0 * 1440.0 + 1.9).to_string(), "1900-03-01 00:00");
    let morning = ClockTime::parse("9:43").unwrap();
    assert_eq!(
        (first.minutes_to(morning), morning.after(900.0).to_string()),
        (584.0, "day 2 00:43".into())
    );
    for text in ["", "9", "24:01", "12:60", "2015-13-01 12:00", "15-08-10 12:00", "2015-08-10"] {
        assert_eq!(ClockTime::parse(text), None, "{text}");
    }
}
