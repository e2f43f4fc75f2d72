//! Real landscapes, real fires, and FARSITE's files and answers.

use super::common::{Ran, shared};
use super::*;

/// Runs `wildfire` within a folder of the reference data, and gives its JSON.
fn run_in(folder: &str, line: &str) -> Value {
    let mut command = Sandbox::new().command(&format!("wildfire {line} --json"));
    Ran::from(command.current_dir(shared(folder)).output().unwrap()).json()
}

#[test]
#[ignore = "reads ../shared"]
fn real_landscapes_run_as_they_are() {
    for (name, from, turn) in
        [("montana.tif", "--from-lonlat -114.18,46.69", -2.1), ("vermont", "--from 300,270", -14.0)]
    {
        let path = shared(&format!("data/wildfire/{name}"));
        let sandbox = Sandbox::new();
        let fire = format!("wildfire {from} --wind 20mph@270 {DRY} --until 480 -o t.tif --json");
        let summary = common::Ran::from(sandbox.command(&fire).arg(path).output().unwrap()).json();
        assert_eq!(sandbox.files(), ["t.tif"]);
        assert!(summary["burned_cells"].as_u64().unwrap() > 50, "{summary}");
        assert!((summary["true_north"].as_f64().unwrap() - turn).abs() < 0.5, "{summary}");
    }
}

/// The scores are those in `docs/wildfire-accuracy.md`.
#[test]
#[ignore = "reads ../shared"]
fn five_real_fires_average_a_sorensen_of_at_least_0_59() {
    let page = std::fs::read_to_string(repository("docs/wildfire-accuracy.md")).unwrap();
    let mut means = [0.0; 4];
    for (name, start, until) in [
        ("Arkadia", "09:43", 2297),
        ("Ghilarza", "09:37", 4956),
        ("Joaninho", "12:00", 6420),
        ("Queiriga", "10:38", 2868),
        ("Ruzic", "10:44", 4338),
    ] {
        let fire = "landscape.lcp --fuel-models fuels.csv --from ignition.geojson \
                    --moisture 5,8,12,100,100 --weather hourly.csv --observed observed.geojson";
        let by_day = format!("--until {until} --start {start} --burn-period 12:00-20:00");
        let ways = [
            format!("--until {until}"),
            by_day.clone(),
            by_day + " --hourly-moisture",
            "--until 0".into(),
        ];
        let scores = ways.map(|flags| {
            let folder = format!("data/wildfire/observed/{}", name.to_lowercase());
            run_in(&folder, &format!("{fire} {flags}"))["observed"]["sorensen"].as_f64().unwrap()
        });
        assert_has_row(&page, name, scores);
        means = std::array::from_fn(|way| means[way] + scores[way] / 5.0);
    }
    assert!(means[2] >= 0.59, "{means:?}");
    assert_has_row(&page, "mean", means);
}

#[track_caller]
fn assert_has_row(page: &str, name: &str, scores: [f64; 4]) {
    let row = page.lines().find(|line| line.starts_with(&format!("| {name} |"))).unwrap();
    assert_says(&row.replace('*', ""), &[&scores.map(|score| format!(" {score:.2} |")).concat()]);
}

#[test]
#[ignore = "reads ../shared"]
fn hourly_moisture_brings_a_fire_on_flat_grass_near_to_farsites() {
    let sandbox = Sandbox::new();
    for wind in ["3mph0deg7hr", "3mph120deg7hr", "clockwise1hr", "clockwise3hr"] {
        // Its ignition arrives at minute 0, which would count as unburned.
        let arrivals = shared(&format!("data/wildfire/flatland/farsite_{wind}.asc"));
        let arrivals = std::fs::read_to_string(arrivals).unwrap();
        let marks = arrivals.split_inclusive(char::is_whitespace).map(|word| {
            if word.trim().parse() == Ok(0.0) { word.replace('0', "1") } else { word.into() }
        });
        sandbox.write("burned.asc", marks.collect::<String>());
        let fire = format!(
            "flatland.lcp --from ignition.geojson --moisture 3,4,6,70,100 --until 420 \
             --weather flatland_{wind}.raws --observed {}",
            sandbox.path("burned.asc").display()
        );
        for (flag, hectares, percent) in
            [("", 374.0..=377.0, 86.0), ("--hourly-moisture", 262.0..=264.0, 96.0)]
        {
            let summary = run_in("data/wildfire/flatland", &format!("{fire} {flag}"));
            let figure = |pointer| summary.pointer(pointer).unwrap().as_f64().unwrap();
            assert!(hectares.contains(&figure("/burned_hectares").round()), "{summary}");
            assert!((282.0..=285.0).contains(&figure("/observed/hectares").round()), "{summary}");
            assert_eq!((100.0 * figure("/observed/sorensen")).round(), percent, "{summary}");
        }
    }
}

#[test]
#[ignore = "reads ../shared"]
fn a_metric_stream_burns_what_its_english_twin_does() {
    for units in ["english", "metric"] {
        let fire = format!("grass.tif --from 30,10 {DRY} --until 60 --weather {units}.wxs");
        assert_eq!(run_in("cases/faults/wildfire", &fire)["burned_hectares"], 42.3);
    }
}

#[test]
#[ignore = "reads ../shared"]
fn windninjas_grids_and_farsites_fuels_are_read_as_they_are() {
    let sandbox = Sandbox::new();
    // Under the first cell of the grids, whose wind is 6.27 mph at noon and 10.34 an hour later.
    let header = "ncols 1\nnrows 1\nxllcorner 610100\nyllcorner 5125400\ncellsize 30\n";
    sandbox.write("brush.asc", format!("{header}29\n"));
    let rate = |weather: &str| {
        let land = format!("{} --crs EPSG:32610", sandbox.path("brush.asc").display());
        let line = format!("{land} --fuel-models custom_fuels.FMD {DRY} {weather}");
        run_in("data/wildfire/farsite-files", &line)["max_head_rate"].as_f64().unwrap()
    };
    assert_close(rate("--weather cougarCreek.atm"), rate("--wind 6.27mph@0"), 1e-6);
    assert_close(
        rate("--weather cougarCreek.atm --start 2015-08-10T13:00"),
        rate("--wind 10.34mph@0"),
        1e-6,
    );
}
