//! A study from raw files: roads, water, ways to travel, and layers on other grids.

use serde_json::{Value, json};

use crate::common::{Sandbox, assert_says, shared};
use crate::{NEVER, ascii_grid, assert_near, features, malawi, number, raster, with_grid};

/// A sandbox of one-row rasters that start at the origin.
fn with_rows(cell: f64, rasters: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, cells) in rasters {
        sandbox.write(name, ascii_grid(cells, (0.0, 0.0), cell));
    }
    sandbox
}

/// A road of each class, across the second of a row of kilometre cells.
fn roads(classes: &[Value]) -> String {
    let geometry = json!({"type": "LineString", "coordinates": [[1500, 400], [1500, 600]]});
    let road =
        |class| json!({"type": "Feature", "properties": {"class": class}, "geometry": geometry});
    json!({"type": "FeatureCollection", "features": Vec::from_iter(classes.iter().map(road))})
        .to_string()
}

fn river_crossing() -> Sandbox {
    let sandbox = with_rows(1000.0, &[("land.asc", "5 5 5"), ("gap.asc", "5 -9999 5")]);
    sandbox.write("river.geojson", features(&[("", "LineString", "[[1400,0],[1400,999]]")]));
    sandbox.write("speeds.csv", "class,speed\nslow,2\nfair,30\nfast,50\nshut,barrier\nnil,0\n");
    sandbox.write("two.geojson", roads(&[json!("Fast"), json!("fair")]));
    sandbox
}

const CROSSING: &str = "cost land.asc --speed km/h --from 0,0 --water river.geojson";

#[test]
fn water_is_closed_unless_a_road_crosses_it() {
    let sandbox = river_crossing();
    sandbox.write("slow.geojson", roads(&[json!("slow")]));
    let times = |flags: &str| raster(&sandbox, &format!("{CROSSING} {flags} -o"));
    let two = "--road-speeds speeds.csv --roads two.geojson";
    assert_eq!(times(""), [0.0, NEVER, NEVER]);
    assert_near(&times(two), &[0.0, 6.6, 13.2], 1e-9);
    assert_near(&times(&format!("{two} --roads slow.geojson")), &[0.0, 6.6, 13.2], 1e-9);
    assert_eq!(times(&format!("{two} --barriers river.geojson")), [0.0, NEVER, NEVER]);
    assert_near(&times("--road-speeds speeds.csv --roads slow.geojson"), &[0.0, 21.0, 42.0], 1e-9);

    let summary = |line: &str| sandbox.run(&format!("{line} --json")).json();
    let (closed, bridged) = (summary(CROSSING), summary(&format!("{CROSSING} {two}")));
    assert_eq!((&closed["water"], &closed["roads"]), (&json!({"cells": 1}), &Value::Null));
    assert_eq!(bridged["roads"], json!({"features": 2, "cells": 1, "skipped": {}}));
    assert_eq!((&bridged["water"]["cells"], &bridged["resampled"]), (&json!(0), &Value::Null));
    let no_data = summary(&format!("{} {two}", CROSSING.replace("land", "gap")));
    assert_eq!((&no_data["reached"], &no_data["roads"]["cells"]), (&json!(1), &json!(0)));
}

#[test]
fn a_lake_closes_the_centres_that_it_holds_and_a_point_closes_nothing() {
    let sandbox = with_rows(1.0, &[("land.asc", "1 1 1 1"), ("mask.asc", "0 0 0 7")]);
    let lake = ("", "Polygon", "[[[1.6,0],[2.9,0],[2.9,1],[1.6,1]]]");
    sandbox.write("water.geojson", features(&[lake, ("", "Point", "[1.5,0.5]")]));
    let line = "cost land.asc --from 0,0 --water water.geojson --water mask.asc --surface";
    assert_eq!(raster(&sandbox, line), [1.0, 1.0, NEVER, NEVER]);
}

#[test]
fn one_table_serves_land_and_roads() {
    let sandbox = with_rows(1000.0, &[("land.asc", "1 2 1 2")]);
    sandbox.write(
        "both.csv",
        "class,speed,mode\n1,5,\n2,barrier,\n1001,50,WALKING\n1002,50,Motorized\n",
    );
    sandbox.write("roads.geojson", roads(&[json!(2), json!(1.0)]));
    let line = "cost land.asc --reclass both.csv --speed km/h --road-speeds both.csv \
                --roads roads.geojson --from 0,0 --surface";
    assert_eq!(raster(&sandbox, line), [1.0, 1002.0, 1.0, NEVER]);
}

#[test]
fn the_default_speeds_are_in_any_unit() {
    let sandbox = river_crossing();
    sandbox.write("osm.geojson", roads(&[json!("secondary"), json!("steps")]));
    let line = "cost land.asc --speed m/s --roads osm.geojson --from 0,0";
    assert_near(&raster(&sandbox, &format!("{line} -o"))[1..2], &[100.0 / 60.0 + 0.6], 1e-9);
    assert_eq!(raster(&sandbox, &format!("{line} --surface")), [5.0, 1007.0, 5.0]);
}

#[test]
fn roads_with_no_speed_are_skipped_and_named() {
    let sandbox = river_crossing();
    sandbox
        .write("some.geojson", roads(&["fast", "shut", "nil", "ferry", "ferry"].map(Value::from)));
    let ran =
        sandbox.run(&format!("{CROSSING} --road-speeds speeds.csv --roads some.geojson --json"));
    assert_eq!(ran.json()["roads"]["skipped"], json!({"shut": 1, "nil": 1, "ferry": 2}));
    assert_says(&ran.stderr, &["some.geojson: left out 2 roads", "to `ferry` in `--road-speeds`"]);
}

#[test]
fn faults_in_a_study_name_their_file_and_cause() {
    let sandbox = river_crossing();
    sandbox.write("far.asc", ascii_grid("1 1", (9e4, 0.0), 10.0));
    sandbox.write("far.geojson", roads(&[json!("road")]).replace("1500", "91500"));
    sandbox.write("bare.txt", "1 1\n");
    sandbox.write("flying.csv", "class,speed,mode\n5,5,flying\n");
    sandbox.write("back.csv", "class,speed\nfast,-1\n");
    sandbox.write("falling.csv", "slope,factor\n5,1\n0,1\n");
    sandbox.write("free.csv", "slope,factor\n0,1\n5,0\n");
    for (flags, status, words) in [
        ("--roads two.geojson", 1, &["two.geojson: no road has a speed", "`Fast`, `fair`"][..]),
        ("--roads two.geojson:kind", 1, &["two.geojson", "kind", "class"]),
        ("--roads far.geojson", 1, &["far.geojson: no road lies on land.asc"]),
        ("--roads two.geojson --road-speeds back.csv", 1, &["back.csv:2:", "0 or more"]),
        ("--dem far.asc", 1, &["far.asc", "does not overlap land.asc", "x 90000 to 90020"]),
        ("--dem bare.txt", 1, &["bare.txt: does not line up with land.asc"]),
        ("--dem gap.asc --reclass flying.csv", 1, &["flying.csv:2:", "`flying`"]),
        ("--dem gap.asc --slope-factors falling.csv", 1, &["falling.csv:3:", "must rise"]),
        ("--dem gap.asc --slope-factors free.csv", 1, &["free.csv:3:", "above 0"]),
        ("--resolution 5000", 1, &["land.asc", "larger than the raster", "3000 by 1000 map units"]),
        ("--resolution 0.001", 1, &["land.asc", "map units", "the limit is"]),
        ("--clip 0,0,400,400", 1, &["land.asc: `--clip` keeps no cell"]),
        ("--clip river.geojson", 1, &["river.geojson: `--clip` needs polygons"]),
        ("--clip 0,0,400", 2, &["XMIN,YMIN,XMAX,YMAX"]),
        ("--clip 9,0,1,1", 2, &["`--clip` is the least x and y"]),
        ("--resolution -5", 2, &["`--resolution` must be above 0"]),
        ("--resolution 5 --cell-size 5", 2, &["cannot go with `--cell-size`"]),
        ("--road-speeds speeds.csv", 2, &["needs `--roads`"]),
        ("--max-slope 5", 2, &["`--max-slope` needs the elevations"]),
        ("--slope-factors free.csv", 2, &["`--slope-factors` needs the elevations"]),
        ("--dem gap.asc --max-slope -1", 2, &["0 or more"]),
        ("--dem gap.asc --surface gap.asc", 2, &["would overwrite an input"]),
    ] {
        assert_says(&sandbox.run(&format!("{CROSSING} {flags}")).fails(status), words);
    }
    let no_unit = sandbox.run("cost land.asc --from 0,0 --roads two.geojson");
    assert_says(&no_unit.fails(2), &["`--roads` needs `--speed`"]);
    // Without heights a mode changes nothing, so it is not read.
    sandbox.run(&format!("{CROSSING} --reclass flying.csv")).ok();
}

#[test]
fn a_table_of_speeds_needs_their_unit_and_blended_classes_blame_the_raster() {
    let sandbox = with_grid("1 1.5 2");
    sandbox.write("speeds.csv", "class,speed\n1,5\n2,5\n");
    let line = "cost grid.txt --reclass speeds.csv --from 0,0";
    assert_says(&sandbox.run(line).fails(1), &["speeds.csv", "give their unit with `--speed`"]);
    let blended = sandbox.run(&format!("{line} --speed km/h")).fails(1);
    assert_says(&blended, &["grid.txt: holds 1.5", "nearest neighbour"]);
}

#[test]
fn a_wall_of_zeros_can_be_closed() {
    let line = "cost grid.txt --from 0,0 --to 0,2 --zero-is-barrier --json";
    let summary = with_grid("1 0 1/1 0 1/1 1 1").run(line).json();
    assert_near(&[number(&summary["targets"][0]["cost"])], &[4.82843], 1e-5);
}

#[test]
fn slopes_act_on_each_mode_in_its_own_way() {
    let sandbox = with_rows(100.0, &[("land.asc", "1 2"), ("dem.asc", "0 10")]);
    let up_and_down = |lower: &str, upper: &str, flags: &str| {
        sandbox.write("modes.csv", format!("class,speed,mode\n1,{lower}\n2,{upper}\n"));
        let line = format!("cost land.asc --reclass modes.csv --speed km/h --from 0,0 {flags}");
        ["", "--toward"].map(|way| raster(&sandbox, &format!("{line} {way} -o"))[1])
    };
    let (walking, cycling, dem) = ("5,walking", "12,Bicycling", "--dem dem.asc");
    assert_near(&up_and_down(walking, walking, dem), &[1.70288, 1.2], 1e-5);
    assert_near(&up_and_down(walking, "60,motorised", dem), &[0.90144, 0.65], 1e-5);
    assert_near(&up_and_down(cycling, cycling, dem), &[3.73857, 0.25], 1e-5);
    let as_accessmod = up_and_down(cycling, cycling, "--dem dem.asc --cycling accessmod");
    assert_near(&as_accessmod, &[0.52433, 0.47664], 1e-5);
    assert_near(&up_and_down(walking, cycling, ""), &[0.85, 0.85], 1e-9);
}

#[test]
fn slopes_are_limited_and_weighted() {
    let sandbox = with_rows(100.0, &[("ones.asc", "1 1"), ("dem.asc", "0 10")]);
    sandbox.write("factors.csv", "slope,factor\n0,1\n20,3\n");
    let cost = |flags: &str| raster(&sandbox, &format!("cost {flags} --from 0,0 -o"))[1];
    assert_eq!(cost("ones.asc --dem dem.asc --max-slope 10"), 100.0);
    assert_eq!(cost("ones.asc --dem dem.asc --max-slope 9.9"), NEVER);
    assert_eq!(cost("ones.asc --dem dem.asc --slope-factors factors.csv"), 200.0);
    assert_eq!(cost("ones.asc --dem dem.asc --slope-factors factors.csv --toward"), 200.0);
    assert_eq!(cost("dem.asc --walk naismith --slope-factors factors.csv"), 4.4);
}

#[test]
fn a_void_in_the_heights_is_not_ground() {
    let sandbox = with_rows(100.0, &[("ones.asc", "1 1 1"), ("dem.asc", "0 -32768 0")]);
    for heights in ["dem.asc", "ones.asc --dem dem.asc", "dem.asc --resolution 50"] {
        let ran = sandbox.run(&format!("cost {heights} --walk naismith --from 0,0"));
        assert_says(&ran.fails(1), &["dem.asc", "-32768", "row 0, column 1"]);
    }
}

#[test]
fn resampling_settles_edges_and_keeps_gaps() {
    let sandbox = with_rows(0.1, &[("land.asc", "1 2 3 4 5 6/7 8 9 10 11 12")]);
    let coarse = raster(&sandbox, "cost land.asc --resolution 0.2 --from 0,0 --surface");
    assert_eq!(coarse, [8.0, 10.0, 12.0]);
    sandbox.write("dem.asc", ascii_grid("0 8 -9999", (0.0, 0.0), 100.0));
    let heights =
        raster(&sandbox, "cost dem.asc --walk tobler --resolution 50 --from 0,0 --surface");
    assert_eq!(heights, [0.0, 2.0, 6.0, 8.0, NEVER, NEVER].repeat(2));
}

#[test]
fn a_polygon_is_drawn_by_touch_or_by_centre() {
    let sandbox = with_rows(1.0, &[("ones.asc", "1 1 1 1")]);
    let last = |left: f64, flags: &str| {
        let ring = format!("[[[{left},0],[1.4,0],[1.4,1],[{left},1]]]");
        sandbox.write("patch.geojson", features(&[("", "Polygon", &ring)]));
        raster(&sandbox, &format!("cost ones.asc --from patch.geojson {flags} -o"))[3]
    };
    assert_eq!([last(0.0, ""), last(0.0, "--polygons centre")], [2.0, 3.0]);
    assert_eq!(last(1.1, "--polygons centre"), 2.0);
}

#[test]
fn each_layer_is_resampled_in_its_own_way() {
    let sandbox =
        with_rows(100.0, &[("land.asc", "1 2"), ("dem.asc", "0 10"), ("people.asc", "8 4")]);
    let fine = "--resolution 50 --from 0,0";
    let classes = raster(&sandbox, &format!("cost land.asc {fine} --surface"));
    assert_eq!(classes, [1.0, 1.0, 2.0, 2.0].repeat(2));
    let heights = raster(&sandbox, &format!("cost dem.asc --walk tobler {fine} --surface"));
    assert_eq!(heights, [0.0, 2.5, 7.5, 10.0].repeat(2));

    let line = format!(
        "cost land.asc {fine} --from 1,0 --dem dem.asc --max-slope 99 --weights people.asc \
                        --zones land.asc --levels 0,50,125,225 --json"
    );
    let summary = sandbox.run(&line).json();
    assert_eq!(summary["weights"]["all"]["within"], json!([4.0, 8.0, 10.0, 12.0]));
    assert_eq!(summary["weights"]["zones"][1]["within"], json!([0.0, 0.0, 2.0, 4.0]));
    let listed = json!([{"file": "land.asc", "method": "nearest"}, {"file": "dem.asc", "method": "bilinear"}]);
    assert_eq!(summary["resampled"], listed);
}

#[test]
fn places_and_barriers_may_be_on_another_grid() {
    let sandbox = with_rows(2.0, &[("start.asc", "7 0 0"), ("wall.asc", "0 0 1")]);
    sandbox.write("ones.asc", ascii_grid("1 1 1 1 1", (0.0, 0.0), 1.0));
    let line = "ones.asc --from start.asc --barriers wall.asc";
    assert_eq!(raster(&sandbox, &format!("cost {line} -o")), [0.0, 0.0, 1.0, 2.0, NEVER]);
    assert_says(&sandbox.run(&format!("cost {line}")).ok(), &["Resampled: start.asc (nearest)"]);
    assert_says(&sandbox.run(&format!("fire {line}")).fails(1), &["does not line up"]);
}

#[test]
fn a_clip_loses_nobody() {
    let sandbox = with_rows(1.0, &[("ones.asc", "1 1 1 1"), ("people.asc", "1 2 3 4")]);
    sandbox.write("ones.txt", "1 1 1 1\n");
    sandbox.write("people.txt", "1 2 3 4\n");
    let square = |x: u8| format!("[[[{x},0],[{0},0],[{0},1],[{x},1]]]", x + 1);
    sandbox.write(
        "ends.geojson",
        features(&[("", "Polygon", &square(1)), ("", "Polygon", &square(3))]),
    );
    let counts = |flags: &str| {
        let summary = sandbox.run(&format!("cost {flags} --from 0,0 --json")).json();
        let all = &summary["weights"]["all"];
        [&summary["cols"], &summary["reached"], &all["off_raster"], &all["total"]].map(number)
    };
    assert_eq!(counts("ones.asc --weights people.asc --clip 1,0,3,1"), [2.0, 2.0, 5.0, 10.0]);
    assert_eq!(counts("ones.txt --weights people.txt --clip 1,0,3,1"), [2.0, 2.0, 5.0, 10.0]);
    assert_eq!(counts("ones.asc --weights people.asc --clip ends.geojson"), [3.0, 1.0, 4.0, 10.0]);
    // An eighth of the second count, however fine the cells that the clip leaves out.
    let corner = "ones.asc --weights people.asc --resolution 0.0625 --clip 1,0,1.25,0.5";
    assert_eq!(counts(corner), [4.0, 32.0, 9.75, 10.0]);
}

const COMMON: &str = "--reclass scenario.csv --speed km/h --dem dem.tif --from facilities.shp:cat";
const RAW: &str = "landcover.tif --roads roads.shp:class_n --road-speeds scenario.csv \
                   --water rivers.shp --water wetlands.shp";

#[test]
#[ignore = "reads ../shared"]
fn malawi_has_its_people_within_each_time() {
    let sandbox = malawi();
    let run = |flags: &str, expected: [f64; 3]| {
        let people = "--toward --weights population.tif --zones districts.shp:admin_name";
        let line = format!("cost {flags} {COMMON} {people} --levels 30,60,120 --json");
        let summary = sandbox.run(&line).json();
        let all = &summary["weights"]["all"];
        assert_near(&[0, 1, 2].map(|level| number(&all["within"][level])), &expected, 0.5);
        assert_near(&[number(&all["total"])], &[4_140_429.0], 0.5);
        summary
    };
    let first = run(&format!("{RAW} --cycling accessmod"), [851_206.0, 1_284_382.0, 2_127_569.0]);
    let cells = [&first["roads"]["cells"], &first["water"]["cells"], &first["reached"]];
    assert_eq!(cells, [1283, 1876, 21_764]);
    run(RAW, [842_239.0, 1_256_648.0, 2_110_580.0]);
    run(
        &format!("{RAW} --cycling accessmod --resolution 500"),
        [717_568.0, 1_180_261.0, 2_008_399.0],
    );
    run("accessmod-merged.tif --cycling accessmod", [851_206.0, 1_284_382.0, 2_127_771.0]);
}

#[test]
#[ignore = "reads ../shared"]
fn malawi_is_merged_as_accessmod_merges_it() {
    let sandbox = malawi();
    let ours = raster(&sandbox, &format!("cost {RAW} {COMMON} --surface"));
    let theirs = raster(&sandbox, "cost accessmod-merged.tif --from facilities.shp --surface");
    assert_eq!(theirs.iter().filter(|class| class.is_finite()).count(), 21_793);
    assert_eq!(ours.iter().zip(&theirs).filter(|(ours, theirs)| ours != theirs).count(), 7);
}

#[test]
#[ignore = "reads ../shared"]
fn malawi_has_accessmods_referral_times() {
    let sandbox = malawi();
    // By the two ids, the last two numbers of each row.
    let table = |name: &str| -> std::collections::BTreeMap<_, _> {
        let row = |line: &str| {
            let fields: Vec<_> =
                line.split(',').map(|field| field.parse().unwrap_or(NEVER)).collect();
            ((fields[0] as u32, fields[2] as u32), (fields[4], fields[5]))
        };
        sandbox.read(name).lines().skip(1).map(row).collect()
    };
    let theirs = table("accessmod-referral.csv");
    let run = |flags: &str| {
        sandbox.run(&format!("cost {RAW} {flags} --pairs others --matrix ours.csv")).ok();
        let ours = table("ours.csv");
        (theirs.iter().filter(|(pair, (_, minutes))| ours[pair].0.ceil() == *minutes).count(), ours)
    };
    let (matches, ours) = run(&format!("{COMMON} --cycling accessmod"));
    assert_eq!((matches, ours.len(), theirs.len()), (90, 90, 90));
    assert_near(&[ours[&(1, 2)].0], &[685.830], 5e-4);
    assert_near(&[ours[&(1, 2)].1], &[51_870.0], 0.5);
    assert!(theirs.iter().all(|(pair, (km, _))| (ours[pair].1 / 1000.0 - km).abs() <= 1.5));
    assert_eq!([run(COMMON).0, run(&COMMON.replace("--dem dem.tif", "")).0], [72, 30]);
}

#[test]
#[ignore = "reads ../shared"]
fn helsinki_runs_from_its_extract() {
    let sandbox =
        Sandbox::with(&[("base.asc", &ascii_grid("3", (385_400.0, 6_671_400.0), 1800.0))]);
    sandbox.write("city.osm.pbf", std::fs::read(shared("data/helsinki.osm.pbf")).unwrap());
    let line = "cost base.asc --crs EPSG:32635 --resolution 10 --speed km/h --roads city.osm.pbf \
                --water city.osm.pbf --from city.osm.pbf:amenity=pharmacy --json";
    let summary = sandbox.run(line).json();
    let (roads, skipped) = (&summary["roads"], summary["roads"]["skipped"].as_object().unwrap());
    assert_eq!(summary["sources"].as_array().unwrap().len(), 6);
    assert_eq!([&roads["features"], &roads["cells"], &summary["water"]["cells"]], [2353, 7392, 4]);
    assert_eq!(
        (skipped.values().map(number).sum::<f64>(), number(&skipped["trail"])),
        (224.0, 159.0)
    );
    assert_eq!(summary["reached"], 32_396);
    assert_near(&[number(&summary["max"])], &[17.7608], 5e-5);
}
