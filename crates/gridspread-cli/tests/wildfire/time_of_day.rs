//! The clock, the burn period, and moisture that changes.

use super::*;

/// A stream from 22:00 on New Year's Eve, with each hour's temperature, humidity, rain and wind.
fn stream(hours: &[&str]) -> String {
    let times =
        ["2023 12 31 2200", "2023 12 31 2300", "2024 1 1 0", "2024 1 1 100", "2024 1 1 200"];
    let rows = times.iter().zip(hours).map(|(time, hour)| format!("{time} {hour} 270 0\n"));
    "RAWS_UNITS: Metric\n".to_owned() + &rows.collect::<String>()
}

/// The arrival 30 cells downwind of the ignition.
fn arrival(sandbox: &Sandbox, flags: &str) -> f64 {
    sandbox.run(&format!("wildfire grass.asc --from 20,10 -o t.csv {flags}")).ok();
    cell(sandbox, "t.csv", (20, 40))
}

fn head_rate(sandbox: &Sandbox, flags: &str) -> f64 {
    let summary = sandbox.run(&format!("wildfire grass.asc {flags} --json")).json();
    summary["max_head_rate"].as_f64().unwrap()
}

#[test]
fn the_front_waits_outside_the_burn_period() {
    let sandbox = grassland();
    let at =
        |clock: &str| arrival(&sandbox, &format!("{DRY} --wind 10mph@270 --until 3000 {clock}"));
    let nonstop = at("");
    assert!((120.0..240.0).contains(&nonstop), "{nonstop}");
    for (clock, pauses) in [
        ("--start 09:43", 0.0),
        ("--start 09:43 --burn-period 00:00-24:00", 0.0),
        ("--start 09:43 --burn-period 12:00-20:00", 137.0),
        ("--start 19:00 --burn-period 12:00-20:00", 960.0),
        ("--start 2015-08-10T22:00 --burn-period 23:00-01:00", 60.0 + 1320.0),
    ] {
        assert_close(at(clock), nonstop + pauses, 1e-4);
    }
    let idle = sandbox.run(&format!(
        "wildfire grass.asc {DRY} --from 9,9 --until 99 --start 9:00 --burn-period 12:00-20:00"
    ));
    assert_says(&idle.stderr, &["first opens at minute 180"]);
}

#[test]
fn a_start_within_a_stream_takes_the_weather_from_there_on() {
    let sandbox = grassland();
    sandbox.write("w.wxs", stream(&["20 30 0 5", "20 30 0 40", "20 30 0 10", "20 30 0 30"]));
    sandbox.write("rest.csv", "minute,speed_kmh,direction\n0,40,270\n30,10,270\n90,30,270\n");
    let at = |flags: &str| arrival(&sandbox, &format!("{DRY} --until 400 --weather {flags}"));
    let expected = at("rest.csv --wind-height 10m");
    assert_eq!([at("w.wxs --start 2023-12-31T23:30"), at("w.wxs --start 23:30")], [expected; 2]);
    assert_eq!(at("w.wxs --start 00:15"), at("w.wxs --start 2024-01-01T00:15"));
    assert_eq!(at("w.wxs --burn-period 22:00-21:00"), at("w.wxs"));
    for start in ["2023-12-31T21:59", "2024-01-01T02:00", "12:00"] {
        let refusal =
            sandbox.run(&format!("wildfire grass.asc {DRY} --weather w.wxs --start {start}"));
        assert_says(&refusal.fails(1), &["w.wxs", "from 2023-12-31 22:00 to 2024-01-01 01:00"]);
    }
}

#[test]
fn records_before_the_start_condition_each_row_of_moistures() {
    let sandbox = grassland();
    sandbox
        .write("w.wxs", stream(&["30 20 0 9", "15 80 0 9", "15 95 2 9", "25 40 0 9", "25 40 0 9"]));
    sandbox.write("rows.fms", "0 20 20 20 90 120\n102 6 7 8 60 90\n");
    for (start, worked_out) in
        [("22:00", "6,7,8"), ("23:00", "5.76,6.87,7.98"), ("00:00", "14.26,8.04,8.09")]
    {
        let expected =
            head_rate(&sandbox, &format!("--weather w.wxs --moisture {worked_out},60,90"));
        for moisture in ["6,7,8,60,90", "rows.fms"] {
            let flags =
                format!("--weather w.wxs --moisture {moisture} --hourly-moisture --start {start}");
            assert_close(head_rate(&sandbox, &flags), expected, 0.01);
        }
    }
}

#[test]
fn a_table_may_give_the_moistures_and_wet_fuel_holds_the_front() {
    let sandbox = grassland();
    let header = "minute,speed_mph,direction,m1h,m10h,m100h,herb,woody";
    sandbox.write("w.csv", format!("{header}\n0,10,270,30,30,30,60,90\n100,10,270,6,7,8,60,90\n"));
    let dry = arrival(&sandbox, &format!("{DRY} --wind 10mph@270 --until 400"));
    assert_close(arrival(&sandbox, "--weather w.csv --until 400"), dry + 100.0, 1e-4);
    assert_close(arrival(&sandbox, "--weather w.csv --until 400 --snap 2"), dry + 100.0, 1e-4);
    assert_close(arrival(&sandbox, &format!("--weather w.csv {DRY} --until 400")), dry, 1e-4);
    let both = sandbox.run(&format!("wildfire grass.asc --weather w.csv {DRY}"));
    assert_says(&both.stderr, &["w.csv: its fuel moistures are ignored"]);
}

#[test]
fn outputs_name_the_time_only_when_asked() {
    let sandbox = grassland();
    sandbox.write("w.wxs", stream(&["20 30 0 5"]));
    let fire =
        format!("wildfire grass.asc {DRY} --from 20,10 --until 150 --area a.csv -o p.geojson");
    let text = sandbox.run(&format!("{fire} --weather w.wxs --start 22:30 -o f.html")).ok();
    assert_says(&sandbox.read("f.html"), &["01-01 00:30"]);
    assert_says(&text, &["Start: 2023-12-31 22:30", "2024-01-01 00:30\n"]);
    assert_says(&sandbox.read("a.csv"), &["minute,cells,hectares,time\n", ",2024-01-01 01:00\n"]);
    let summary = sandbox.run(&format!("{fire} --start 22:30 --json")).json();
    assert_eq!(
        (&summary["start"], &summary["area_over_time"][1]["time"]),
        (&json!("day 1 22:30"), &json!("day 2 00:30"))
    );
    assert_eq!(sandbox.json("p.geojson")["features"][0]["properties"]["time"], "day 2 01:00");
    assert!(!sandbox.run(&format!("{fire} --weather w.wxs")).ok().contains("2023"));
    assert!(sandbox.read("a.csv").starts_with("minute,cells,hectares\n"));
}

#[test]
fn a_clock_that_makes_no_sense_is_refused() {
    let sandbox = grassland();
    sandbox.write("wind.csv", "minute,speed_mph,direction\n0,5,270\n");
    for (flags, status, says) in [
        ("--burn-period 12:00-20:00", 2, "needs the time of day"),
        ("--burn-period 12:00-20:00 --weather wind.csv", 2, "`--start`"),
        ("--start 9:00 --burn-period 12:00-12:00", 2, "00:00-24:00"),
        ("--start 9:00 --burn-period 12-20", 2, "12:00-20:00"),
        ("--start 2015-02-30T12:00", 2, "2015-08-10T12:00"),
        ("--hourly-moisture", 2, "needs `--weather`"),
        (
            "--hourly-moisture --weather wind.csv",
            1,
            "wind.csv: the table needs a column called temperature_f",
        ),
    ] {
        let refusal =
            sandbox.run(&format!("wildfire grass.asc {DRY} --from 9,9 --until 9 {flags}"));
        assert_says(&refusal.fails(status), &[says]);
    }
    let no_moisture = sandbox.run("wildfire grass.asc --weather wind.csv");
    assert_says(&no_moisture.fails(2), &["`--moisture` is needed"]);
}
