//! Sources, targets and barriers, in every form.

use serde_json::{Value, json};

use crate::common::{Sandbox, assert_says};
use crate::{NEVER, ascii_grid, features, raster, with_grid};

/// Three rows of four one-degree cells, from 10 to 14 east and 40 to 43 north, with one barrier.
fn on_the_globe() -> Sandbox {
    let grid = ascii_grid("1 1 1 1/1 -9999 1 1/1 1 1 1", (10.0, 40.0), 1.0);
    Sandbox::with(&[("grid.asc", &grid)])
}

const COST: &str = "cost grid.asc --crs EPSG:4326";

fn fields(list: &Value, keys: &[&str]) -> Value {
    let pick = |item: &Value| keys.iter().map(|&key| item[key].clone()).collect::<Value>();
    list.as_array().unwrap().iter().map(pick).collect()
}

#[test]
fn sources_are_numbered_in_the_order_typed() {
    let line = format!("{COST} --from-lonlat 13.5,40.5@7 --from 0,1 --from-xy 10.5,41.5 --json");
    let json = on_the_globe().run(&line).json();
    let found = fields(&json["sources"], &["number", "row", "col", "start"]);
    assert_eq!(found, json!([[1, 2, 3, 7.0], [2, 0, 1, 0.0], [3, 1, 0, 0.0]]));
    assert_eq!(json["centre_lonlat"], json!([12.0, 41.5]));
}

#[test]
fn the_first_listed_wins_a_tie() {
    let nearest = |from| raster(&with_grid("1 1 1"), &format!("cost grid.txt {from} --nearest"));
    assert_eq!(nearest("--from 0,0 --from 0,2"), [1.0, 1.0, 2.0]);
    assert_eq!(nearest("--from 0,2 --from 0,0"), [2.0, 1.0, 1.0]);
}

#[test]
fn every_dropped_snapped_or_shared_source_is_listed() {
    let sandbox = on_the_globe();
    let table = "id,name,lon,lat\nA,Blank,,\nB,Good,10.5,42.5\nC,Twin,10.6,42.6\n\
                 D,Wet,11.9,41.5\nE,Swapped,41.5,12.5\n";
    sandbox.write("sites.csv", table);
    let line = format!("{COST} --from sites.csv");
    let ran = sandbox.run(&format!("{line} --json"));
    let notes = json!([["A", "dropped"], ["D", "dropped"], ["E", "dropped"], ["C", "shared"]]);
    assert_eq!(fields(&ran.json()["notes"], &["id", "kind"]), notes);
    assert_says(
        &ran.stderr,
        &["warning: source A (Blank) at sites.csv, line 2", "lon and lat swapped"],
    );

    let summary = sandbox.run(&format!("{line} --snap 1")).ok();
    assert_says(&summary, &["Sources: 3", "Dropped: source A", "Shared: source C (Twin)"]);
    assert_says(&summary, &["Snapped: source D (Wet)", "moved to row 1, column 2"]);
    let nearest = raster(&sandbox, &format!("{line} --snap 1 --nearest"));
    assert_eq!((nearest[0], nearest[11]), (2.0, 4.0), "numbers are rows of the file");
}

#[test]
fn a_lone_source_that_cannot_be_used_is_an_error_with_a_hint() {
    let refusal = |flags| on_the_globe().run(&format!("{COST} {flags}")).fails(1);
    assert_says(&refusal("--from-lonlat 41.5,12.5"), &["off the raster", "swapped"]);
    assert_says(&refusal("--from-lonlat -70,10"), &["off the raster", "12, 41.5"]);
    assert_says(&refusal("--from 3,0"), &["rows 0 to 2 and columns 0 to 3"]);
    assert_says(&refusal("--from -1,0 --from 1,1"), &["no source can be used", "source 2"]);
    assert_says(&refusal("--from 0,0 --to 9,9 --snap 2"), &["target 1", "off the raster"]);
    assert_says(&refusal("--from missing.csv"), &["missing.csv"]);
    assert_says(&on_the_globe().run("cost grid.asc --from-lonlat 12,41").fails(1), &["`--crs`"]);
}

#[test]
fn snapping_goes_no_further_than_allowed() {
    let sandbox = with_grid("# # # 1 1");
    let snapped = |flags| raster(&sandbox, &format!("cost grid.txt {flags} -o"))[3..].to_vec();
    assert_eq!(snapped("--from 0,0 --snap 3"), [0.0, 1.0]);
    assert_eq!(snapped("--from 0,0 --snap 4000000000"), [0.0, 1.0]);
    assert_eq!(snapped("--from -1,5 --snap 1"), [1.0, 0.0]);
    assert_says(&sandbox.run("cost grid.txt --from 0,0 --snap 2").fails(1), &["within 2 cells"]);
}

#[test]
fn a_feature_is_one_source_however_many_cells_it_covers() {
    let sandbox = on_the_globe();
    let sites = [
        ("Road", "LineString", "[[10.5, 42.5], [13.5, 42.5]]"),
        ("Park", "Polygon", "[[[10, 40], [12, 40], [12, 42], [10, 42], [10, 40]]]"),
        ("Hut", "Polygon", "[[[13.1, 40.1], [13.2, 40.1], [13.2, 40.2], [13.1, 40.1]]]"),
    ];
    sandbox.write("sites.geojson", features(&sites));
    let json = sandbox.run(&format!("{COST} --from sites.geojson --json")).json();
    let found = fields(&json["sources"], &["name", "cells"]);
    assert_eq!(found, json!([["Road", 4], ["Park", 3], ["Hut", 1]]));
}

#[test]
fn each_value_of_a_raster_is_one_source() {
    let sandbox = on_the_globe();
    let values = "7 7 0 0/0 0 -9999 0/0 0 0 3";
    sandbox.write("sites.asc", ascii_grid(values, (10.0, 40.0), 1.0));
    sandbox.write("sites.txt", "7700\n0000\n0003\n");
    for file in ["sites.asc", "sites.txt"] {
        let json = sandbox.run(&format!("{COST} --from {file} --json")).json();
        assert_eq!(fields(&json["sources"], &["id", "cells"]), json!([["3", 1], ["7", 2]]));
    }
    sandbox.write("sites.asc", ascii_grid(values, (21.0, 40.0), 1.0));
    let misfit = sandbox.run(&format!("{COST} --from sites.asc")).fails(1);
    assert_says(&misfit, &["does not overlap", "x 21 to 25", "x 10 to 14"]);
}

#[test]
fn barriers_come_from_features_and_rasters() {
    let sandbox = with_grid("1 1 1 1 1");
    sandbox.write("wall.txt", "0 0 0 0 1");
    sandbox.write("river.geojson", features(&[("River", "LineString", "[[0.5, -9], [0.5, 9]]")]));
    sandbox.write("far.geojson", features(&[("Far", "LineString", "[[50, 0], [50, 9]]")]));
    let line = "cost grid.txt --from 0,2 --barriers wall.txt --barriers";
    assert_eq!(
        raster(&sandbox, &format!("{line} river.geojson -o")),
        [NEVER, 1.0, 0.0, 1.0, NEVER]
    );
    assert_says(
        &sandbox.run(&format!("{line} far.geojson")).stderr,
        &["far.geojson: closes no cell"],
    );
}

#[test]
fn what_is_assumed_of_a_raster_is_said_whatever_it_stands_for() {
    let sandbox = with_grid("1 1 1/1 1 1");
    sandbox.write("marks.txt", "Level one\n0 0 0\n0 0 1\n");
    for option in ["--barriers", "--from", "--to", "--weights grid.txt --zones"] {
        let ran = sandbox.run(&format!("cost grid.txt --from 0,0 {option} marks.txt"));
        assert_says(&ran.stderr, &["marks.txt: skipped the title"]);
    }
}

#[test]
fn a_barrier_on_the_far_side_of_the_globe_closes_nothing() {
    let sandbox = on_the_globe();
    sandbox
        .write("far.geojson", features(&[("Far", "LineString", "[[-170, 42.5], [-166, 42.5]]")]));
    let json = sandbox.run(&format!("{COST} --from 2,0 --barriers far.geojson --json")).json();
    assert_eq!(json["reached"], 11);
}

#[test]
fn a_line_may_cross_the_seam_of_a_global_raster() {
    let sandbox = Sandbox::with(&[("grid.asc", &ascii_grid("1 1 1 1 1 1", (0.0, -30.0), 60.0))]);
    sandbox.write("line.geojson", features(&[("Line", "LineString", "[[-10, 0], [10, 0]]")]));
    let costs = raster(&sandbox, &format!("{COST} --from line.geojson -o"));
    let covered: Vec<_> = costs.iter().map(|&cost| cost == 0.0).collect();
    assert_eq!(covered, [true, false, false, false, false, true]);
}

#[test]
fn a_table_in_the_shape_of_the_grid_is_still_a_table() {
    let sandbox = with_grid("1 1/1 1");
    sandbox.write("sites.csv", "row,col\n0,0\n0,1\n");
    assert_eq!(raster(&sandbox, "cost grid.txt --from sites.csv -o"), [0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn a_name_cannot_break_a_line_or_colour_the_terminal() {
    let sandbox = with_grid("1 1");
    sandbox.write("to.geojson", features(&[("Two\nlines\u{1b}[31m", "Point", "[1.5, 0.5]")]));
    let summary = sandbox.run("cost grid.txt --from 0,0 --to to.geojson").ok();
    assert_says(&summary, &["Target 1 (Two lines [31m): 1, source 1\n"]);
}

#[test]
fn a_view_warns_of_a_file_without_naming_its_folder() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("my-survey")).unwrap();
    sandbox.write("my-survey/grid.txt", "1 1");
    sandbox.write("my-survey/none.txt", "0 0");
    let ran = sandbox.run("fire my-survey/grid.txt --barriers my-survey/none.txt -o a.html");
    assert_says(&ran.stderr, &["my-survey/none.txt: closes no cell of my-survey/grid.txt"]);
    assert_says(&sandbox.read("a.html"), &["\"none.txt: closes no cell of grid.txt\""]);
}

#[test]
fn an_id_on_two_rows_is_named_in_a_warning() {
    let sandbox = with_grid("1111/1111");
    sandbox.write("same.csv", "id,row,col\nwell,0,0\nspring,0,1\nwell,1,3\n");
    sandbox.write("apart.csv", "id,row,col\nwell,0,0\nspring,0,1\n");
    let warned = |file| sandbox.run(&format!("cost grid.txt --from {file}")).stderr;
    assert_says(&warned("same.csv"), &["2 sources have the id well;"]);
    assert_eq!(warned("apart.csv"), "");
}
