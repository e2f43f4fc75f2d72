//! `gridspread wildfire`, from files to files.

#[path = "../common/mod.rs"]
mod common;

mod crowns;
mod observed;
mod reference;
mod time_of_day;
mod vector_formats;
mod wind_grids;

use common::{Sandbox, assert_says, repository};
use serde_json::{Value, json};

const DRY: &str = "--moisture 6,7,8,60,90";

/// An ESRI grid of 40 by 60 cells of 30 m.
fn grid(value: impl Fn(usize, usize) -> i32) -> String {
    let row = |row| (0..60).map(|col| format!("{} ", value(row, col))).collect::<String>() + "\n";
    let header = "ncols 60\nnrows 40\nxllcorner 500000\nyllcorner 5000000\ncellsize 30\n";
    header.to_owned() + &(0..40).map(row).collect::<String>()
}

/// A sandbox with `grass.asc`, which has a pond in its top left corner.
fn grassland() -> Sandbox {
    Sandbox::with(&[("grass.asc", &grid(|row, col| if row + col < 3 { 98 } else { 102 }))])
}

/// A sandbox with the example landscape as `valley`, and the files that go with it.
fn valley() -> Sandbox {
    Sandbox::copy_of(&repository("examples/wildfire"))
}

/// One feature, with vertices as (row, column) of [`grid`].
fn feature(kind: &str, vertices: &[(f64, f64)], properties: Value) -> String {
    let on_map = |&(row, col): &(f64, f64)| [500_000.0 + 30.0 * col, 5_001_200.0 - 30.0 * row];
    let path: Vec<_> = vertices.iter().map(on_map).collect();
    let coordinates = if kind == "Polygon" { json!([path]) } else { json!(path) };
    let geometry = json!({ "type": kind, "coordinates": coordinates });
    json!({ "type": "Feature", "properties": properties, "geometry": geometry }).to_string()
}

/// A cell of a raster that was written as CSV; NaN if it is empty.
fn cell(sandbox: &Sandbox, name: &str, (row, col): (usize, usize)) -> f64 {
    let text = sandbox.read(name);
    text.lines().nth(row).unwrap().split(',').nth(col).unwrap().parse().unwrap_or(f64::NAN)
}

/// Every cell of a raster that was written as CSV.
fn cells(sandbox: &Sandbox, name: &str) -> Vec<f64> {
    let text = sandbox.read(name);
    text.lines().flat_map(|line| line.split(',')).map(|it| it.parse().unwrap_or(f64::NAN)).collect()
}

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance * expected, "{found} is not {expected}");
}

#[test]
fn arrival_rate_and_flames_agree_with_one_another() {
    let sandbox = grassland();
    let weather = format!("wildfire grass.asc {DRY} --wind 20mph@270");
    let fire =
        "--from 20,10 --until 150 -o t.csv --head-rate r.csv --flame-length f.csv --area a.csv";
    let summary = sandbox.run(&format!("{weather} {fire} --json")).json();
    sandbox.run(&format!("{weather} --flame-length head.csv --intensity i.csv")).ok();
    let at = |name, place| cell(&sandbox, name, place);
    assert_close(at("t.csv", (20, 40)), 900.0 / at("r.csv", (0, 59)), 1e-4);
    assert_close(at("f.csv", (20, 40)), at("head.csv", (20, 40)), 1e-4);
    assert_close(at("head.csv", (9, 9)), 0.0775 * at("i.csv", (9, 9)).powf(0.46), 1e-3);
    assert!(at("f.csv", (20, 8)) < at("f.csv", (20, 40)) / 2.0);
    assert!(
        at("t.csv", (39, 0)).is_nan()
            && at("f.csv", (39, 0)).is_nan()
            && at("r.csv", (0, 0)) == 0.0
    );
    let cells = summary["burned_cells"].as_f64().unwrap();
    assert_close(summary["burned_hectares"].as_f64().unwrap(), cells * 0.09, 1e-12);
    assert_eq!((&summary["fires_at_edge"], &summary["crown_share"]), (&json!(1), &Value::Null));
    assert_says(
        &sandbox.read("a.csv"),
        &["minute,cells,hectares", "\n60,", "\n120,", &format!("\n150,{cells},")],
    );
}

#[test]
fn one_wind_in_any_unit_and_at_any_height_gives_one_rate() {
    let sandbox = grassland();
    let rate = |wind: &str| {
        let summary = sandbox.run(&format!("wildfire grass.asc {DRY} --wind {wind} --json")).json();
        summary["max_head_rate"].as_f64().unwrap()
    };
    for wind in [
        "32.18688km/h@W",
        "8.9408m/s@270",
        "23mph@0 --wind-height 10m",
        "7.242085mph@9 --wind-height midflame",
    ] {
        assert_close(rate(wind), rate("20mph@270"), 1e-6);
    }
    assert!(rate("90mph@0 --wind-limit") < rate("90mph@0") / 2.0);
}

#[test]
fn wind_is_turned_to_the_grid_unless_north_is_the_grids() {
    let sandbox = grassland();
    // In Vermont, true north lies 14 degrees anticlockwise of the Albers grid's.
    sandbox.write(
        "east.asc",
        grid(|_, _| 102).replace("500000\n", "1840000\n").replace("5000000", "2600000"),
    );
    let burn = |more: &str| {
        let fire = format!(
            "wildfire east.asc --crs EPSG:5070 {DRY} --from 35,30 --until 600 -o t.csv --json"
        );
        let turn = sandbox.run(&format!("{fire} {more}")).json()["true_north"].as_f64().unwrap();
        (turn, cell(&sandbox, "t.csv", (5, 23)) / cell(&sandbox, "t.csv", (5, 37)))
    };
    let (turn, west_over_east) = burn("--wind 30mph@180");
    assert!((-14.5..-13.5).contains(&turn) && west_over_east < 0.5, "{turn} {west_over_east}");
    let (turn, west_over_east) = burn("--wind 30mph@180 --north grid");
    assert_eq!(turn, 0.0);
    assert_close(west_over_east, 1.0, 1e-4);
}

#[test]
fn every_kind_of_run_says_that_lon_lat_may_be_far_out() {
    let sandbox = grassland();
    for job in ["", "--from 9,9 --until 9", "--runs 1 --until 9"] {
        let ran = sandbox.run(&format!("wildfire grass.asc --crs EPSG:24047 {DRY} {job}"));
        assert_eq!(ran.stderr.matches("grass.asc: lon/lat from").count(), 1, "{job}");
    }
}

#[test]
fn a_dem_gives_what_its_slope_and_aspect_give() {
    let sandbox = grassland();
    sandbox.write("dem.asc", grid(|_, col| 12 * col as i32));
    std::fs::create_dir(sandbox.path("layers")).unwrap();
    for (name, value) in
        [("LC22_F40_230", 102), ("LC22_F13_230", 1), ("LC20_SlpP_220", 40), ("LC20_Asp_220", 270)]
    {
        sandbox.write(&format!("layers/{name}.asc"), grid(|_, _| value));
    }
    let arrival = |input: &str| {
        sandbox.run(&format!("wildfire {input} {DRY} --from 20,30 --until 5000 -o t.csv")).ok();
        (cell(&sandbox, "t.csv", (20, 50)), cell(&sandbox, "t.csv", (20, 10)))
    };
    let (uphill, downhill) = arrival("grass.asc --dem dem.asc");
    assert!(uphill < downhill / 2.0);
    assert_close(arrival("layers").0, uphill, 1e-5);
    let replace_layer =
        sandbox.run(&format!("wildfire layers {DRY} --head-rate layers/LC20_Asp_220.asc"));
    assert_says(&replace_layer.fails(2), &["would overwrite an input"]);
    sandbox.write("layers/LC20_Asp_220.asc", grid(|_, _| 270).replace("500000\n", "500015\n"));
    assert_says(
        &sandbox.run(&format!("wildfire layers {DRY}")).fails(1),
        &["LC20_Asp_220", "does not line up"],
    );
}

#[test]
fn ignitions_are_lines_and_perimeters_with_start_times() {
    let sandbox = grassland();
    sandbox.write(
        "line.json",
        feature("LineString", &[(5.0, 4.0), (40.0, 4.0)], json!({ "start": 30 })),
    );
    let square = [(10.0, 40.0), (10.0, 50.0), (20.0, 50.0), (20.0, 40.0), (10.0, 40.0)];
    sandbox.write("perimeter.json", feature("Polygon", &square, json!({})));
    let from = "--from line.json --from perimeter.json";
    sandbox
        .run(&format!(
            "wildfire grass.asc {DRY} {from} --until 900 -o t.csv --head-rate r.csv --nearest n.csv"
        ))
        .ok();
    let at = |name, place| cell(&sandbox, name, place);
    let minutes_a_cell = 30.0 / at("r.csv", (9, 9));
    assert_close(at("t.csv", (30, 9)), 30.0 + 5.5 * minutes_a_cell, 0.005);
    assert_close(at("t.csv", (25, 45)), 5.5 * minutes_a_cell, 0.005);
    assert_eq!(
        [at("t.csv", (15, 45)), at("n.csv", (30, 9)), at("n.csv", (25, 45))],
        [0.0, 1.0, 2.0]
    );
}

#[test]
fn a_break_stops_the_fire_and_a_treatment_slows_it() {
    let sandbox = grassland();
    let line = [(-1.0, 20.3), (41.0, 33.7)];
    sandbox.write("break.json", feature("LineString", &line, json!({})));
    sandbox.write(
        "plan.json",
        feature(
            "LineString",
            &[(-1.0, 30.0), (41.0, 30.0)],
            json!({ "fuel": "GR1", "width": 120 }),
        ),
    );
    let fire = format!(
        "wildfire grass.asc {DRY} --wind 15mph@270 --from 20,5 --until 2000 -o t.csv --head-rate r.csv"
    );
    let beyond = |more: &str| {
        sandbox.run(&format!("{fire} {more}")).ok();
        cell(&sandbox, "t.csv", (20, 50))
    };
    let open = beyond("");
    assert!(beyond("--barriers break.json").is_nan());
    let treated = beyond("--treatments plan.json");
    let rates = [27, 28, 31, 32].map(|col| cell(&sandbox, "r.csv", (20, col)));
    assert!(rates[0] == rates[3] && rates[1] == rates[2] && rates[1] < rates[0]);
    assert_close(treated - open, 120.0 / rates[1] - 120.0 / rates[0], 1e-3);
    sandbox.write("plan.json", feature("LineString", &line, json!({ "width": 50 })));
    assert_says(
        &sandbox.run(&format!("{fire} --treatments plan.json")).fails(1),
        &["plan.json", "neither"],
    );
}

#[test]
fn the_example_gives_hourly_perimeters_and_every_view() {
    let sandbox = valley();
    let fire =
        "wildfire valley --from 105,30 --weather weather.csv --moisture august.fms --until 200";
    let files = "-o p.geojson -o f.png -o f.gif -o f.html --intensity i.png";
    let summary = sandbox.run(&format!("{fire} {files} --json")).json();
    let perimeters = sandbox.json("p.geojson");
    let property = |name: &str| {
        let features = perimeters["features"].as_array().unwrap().iter().rev();
        features.map(|feature| feature["properties"][name].as_f64().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(property("level"), [60.0, 120.0, 180.0, 200.0]);
    assert_eq!(property("cells").last(), summary["burned_cells"].as_f64().as_ref());
    assert!(
        sandbox.bytes("f.gif").starts_with(b"GIF89a")
            && sandbox.bytes("i.png").starts_with(b"\x89PNG")
    );
    assert_says(&sandbox.read("f.html"), &["Wildfire on valley"]);
}

#[test]
fn a_geotiff_and_an_lcp_from_gdal_burn_alike() {
    let sandbox = Sandbox::new();
    let bands: [&dyn Fn(usize, usize) -> i32; 8] = [
        &|row, _| 900 + row as i32,
        &|row, col| (row * col % 25) as i32,
        &|row, col| (row * 9 + col) as i32 % 360,
        &|row, col| if col == 59 { -9999 } else { [122, 165][(row / 7 + col / 9) % 2] },
        &|row, _| 2 * row as i32,
        &|_, _| 150,
        &|_, _| 8,
        &|_, _| 10,
    ];
    bands
        .iter()
        .enumerate()
        .for_each(|(band, value)| sandbox.write(&format!("{band}.asc"), grid(value)));
    if sandbox
        .tool("gdalbuildvrt -q -separate all.vrt 0.asc 1.asc 2.asc 3.asc 4.asc 5.asc 6.asc 7.asc")
        .is_none()
    {
        return;
    }
    let burn = |name: &str, options: &str| {
        sandbox.tool(&format!(
            "gdal_translate -q -ot Int16 -a_srs EPSG:32611 {options} all.vrt {name}"
        ));
        let fire = format!(
            "wildfire {name} {DRY} --wind 25mph@300 --from-lonlat -116.99,45.16 --until 300 -o t.csv --json"
        );
        let summary = sandbox.run(&fire).json();
        assert!(summary["crown_share"].as_f64().unwrap() > 0.0);
        sandbox.read("t.csv")
    };
    let expected = burn("a.tif", "");
    assert_eq!(burn("a.lcp", ""), expected);
    assert_ne!(burn("b.lcp", "-co SLOPE_UNIT=PERCENT"), expected);
    assert_eq!(burn("c.lcp", "-co CANOPY_HT_UNIT=METERS"), expected);
}

#[test]
fn runs_merge_into_the_bytes_of_one_study() {
    let sandbox = valley();
    let study = |more: &str| {
        sandbox.run(&format!("wildfire valley --scenarios scenarios.csv --seed 4 {more}"))
    };
    let outputs = |more: &str| {
        let summary =
            study(&format!("{more} --probability p.npy --flame-length f.npy --sizes s.csv")).ok();
        (summary, ["p.npy", "f.npy", "s.csv"].map(|name| sandbox.bytes(name)))
    };
    let whole = outputs("--runs 40 --threads 1");
    assert_says(&whole.0, &["Runs: 40, with seed 4"]);
    assert!(outputs("--runs 40 --threads 3") == whole);
    study("--runs 15 --save-runs a.runs").ok();
    study("--runs 25 --first-run 15 --save-runs b.runs").ok();
    assert!(outputs("--merge b.runs a.runs") == whole);
    assert!(outputs("--merge b.runs --runs 15") == whole);
    assert_says(
        &study("--merge a.runs a.runs").fails(1),
        &["a.runs: run 0 would be counted twice"],
    );
    assert_says(
        &study("--merge a.runs --barriers firebreak.geojson").fails(1),
        &["a.runs", "differ"],
    );

    let draws = || {
        sandbox
            .read("s.csv")
            .lines()
            .map(|line| line.split(',').take(7).collect())
            .collect::<Vec<String>>()
    };
    let before = draws();
    study("--runs 40 --barriers firebreak.geojson --treatments treatments.geojson --sizes s.csv")
        .ok();
    assert_eq!((draws(), before.len()), (before, 41));
}

#[test]
fn weights_place_the_ignitions() {
    let sandbox = grassland();
    sandbox.write("road.asc", grid(|row, col| i32::from((row, col) == (7, 9))));
    let study = format!(
        "wildfire grass.asc --runs 5 {DRY} --until 10 --ignition-weights road.asc --probability p.csv"
    );
    sandbox.run(&study).ok();
    assert_eq!([(7, 9), (7, 10)].map(|at| cell(&sandbox, "p.csv", at)), [1.0, 0.0]);
}

#[test]
fn slips_are_refused_before_any_work() {
    let sandbox = grassland();
    sandbox.write("odd.asc", grid(|row, col| if (row, col) == (3, 4) { 20 } else { 1 }));
    sandbox.write("bare.txt", "1 1\n1 1\n");
    sandbox.write("one.fms", "1 6 7 8 60 90\n");
    let files = sandbox.files();
    for (line, status, says) in [
        (
            "grass.asc --from 9,9",
            2,
            &["`--moisture` is needed", "6,7,8,60,90", "`--until` is needed"][..],
        ),
        ("grass.asc DRY --from 9,9", 2, &["`--until` is needed", "480"]),
        ("grass.asc DRY --until 9", 2, &["needs an ignition"]),
        ("grass.asc DRY --from 0,0 --until 9", 1, &["row 0, column 0", "98 (NB8)", "`--snap`"]),
        ("grass.asc DRY --from 9,9 --from 99,0 --until 9", 1, &["off the raster"]),
        ("grass.asc DRY --from 9,9 --until 9 --wind 20@270", 2, &["20mph@270"]),
        ("grass.asc DRY --from 9,9 --until 9 --refine 9", 2, &["`--refine`"]),
        ("grass.asc DRY --runs 9 --until 9", 2, &["`--output`", "`--runs`"]),
        ("grass.asc --moisture 0.06,0.07,0.08,0.6,0.9", 2, &["percent"]),
        ("grass.asc --moisture one.fms --from 9,9 --until 9", 1, &["one.fms", "fuel model 102"]),
        (
            "odd.asc DRY --from 9,9 --until 9",
            1,
            &["odd.asc: unknown fuel model 20 at row 3, column 4"],
        ),
        ("bare.txt DRY --from 0,0 --until 9", 1, &["`--cell-size`"]),
        ("grass.asc DRY --dem bare.txt --from 9,9 --until 9", 1, &["does not line up"]),
    ] {
        assert_says(
            &sandbox.run(&format!("wildfire {} -o t.tif", line.replace("DRY", DRY))).fails(status),
            says,
        );
    }
    assert_eq!(sandbox.files(), files);
    let custom = repository("examples/wildfire/fuel-models.csv");
    sandbox.write("custom.csv", std::fs::read(custom).unwrap());
    sandbox
        .run(&format!("wildfire odd.asc {DRY} --fuel-models custom.csv --from 3,4 --until 9"))
        .ok();
    sandbox.run(&format!("wildfire grass.asc {DRY} --from 0,0 --snap 3 --until 9")).ok();
}
