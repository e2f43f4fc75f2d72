//! Game maps, the corner rules, negative starts and start values.

use crate::common::{Sandbox, assert_says, shared};
use crate::{NEVER, assert_near, number, raster, with_grid};

const MOVING_AI: &str = "type octile\nheight 2\nwidth 4\nmap\n.T@G\nS..W\n";

/// Start values for `grid.txt`, one row of seven cells whose last two are cut off.
fn with_starts() -> Sandbox {
    let sandbox = with_grid("....#..");
    sandbox.write("starts.csv", "-9,,-inf,-8.5,-99,,NaN");
    sandbox
}

#[test]
fn every_form_of_a_map_gives_the_same_costs() {
    for map in [
        ".##.\n...#",
        "Level 1\r\n  .##.\r\n\r\n  ...#  \r\n",
        "[\".##.\", \"...#\"]",
        ".,#,#,.\n.,.,.,#\n",
        MOVING_AI,
        "\u{feff}Arena\r\nType Octile\r\nwidth\t4\r\n Height 2 \r\n\r\nMAP\r\n.t@G\r\nS..O\r\n\r\n",
        "type,octile\nheight,2\nwidth,4\nmap,\n.T@G,\nS..W,\n",
    ] {
        let sandbox = Sandbox::with(&[("a.map", map)]);
        let costs = raster(&sandbox, "cost a.map --from 0,0 --neighbours 4 -o");
        assert_eq!(costs, [0.0, NEVER, NEVER, NEVER, 1.0, 2.0, 3.0, NEVER], "{map:?}");
        assert_eq!(sandbox.run("cost a.map --from 0,0 --at 1").ok(), "*##.\n*..#\n");
        assert_eq!(sandbox.run("fire a.map --at 1").ok(), ".##1\n*11#\n");
    }
}

#[test]
fn a_faulty_map_is_refused_with_its_place() {
    for (map, cause) in [
        (MOVING_AI.replace("height 2", "height 3"), "claims 3 rows of 4, but the map has 2 of 4"),
        (MOVING_AI.replace("height 2", "height 99999999999"), "more than the limit"),
        (MOVING_AI.replace("height 2", "height -2"), "a.map:2:8: the height is not"),
        (MOVING_AI.replace("width 4\n", ""), "has no width"),
        (MOVING_AI.replace('W', "X"), "a.map:6:4: `X` is not one of . G S"),
        (MOVING_AI.replace('W', ""), "a.map:6:4"),
        ("..#\n.@.".into(), "a.map:2:2: `@` is not one of . #"),
        ("..#\n.1.".into(), "a.map:1:1: `.` is not a digit"),
    ] {
        let sandbox = Sandbox::with(&[("a.map", &map)]);
        assert_says(&sandbox.run("cost a.map --from 0,0").fails(1), &[cause]);
    }
}

#[test]
fn a_map_is_not_taken_for_numbers_or_for_a_mask() {
    let sandbox =
        Sandbox::with(&[("a.map", "type octile\nheight 1\nwidth 2\nmap\n13"), ("b", ".#")]);
    assert_eq!(raster(&sandbox, "cost a.map --from 0,0 -o"), [0.0, 2.0]);
    // As a mask it would close the open cells.
    sandbox.run("cost a.map --from 0,1 --barriers b").fails(1);
}

#[test]
fn each_corner_rule_closes_more_diagonals() {
    let sandbox = with_grid(".#./#../...");
    let far = |rule| raster(&sandbox, &format!("cost grid.txt --from 1,1 {rule} -o"))[..3].to_vec();
    let diagonal = 2_f64.sqrt();
    assert_eq!(far(""), [diagonal, NEVER, diagonal]);
    assert_eq!(far("--no-squeeze"), [NEVER, NEVER, diagonal]);
    assert_eq!(far("--no-corner-cut"), [NEVER, NEVER, 2.0]);
}

#[test]
#[ignore = "reads ../shared"]
fn no_corner_cut_gives_the_lengths_of_a_moving_ai_scenario() {
    let scenario = std::fs::read_to_string(shared("data/movingai/arena.map.scen")).unwrap();
    let routes: Vec<Vec<&str>> =
        scenario.lines().skip(1).map(|it| it.split('\t').collect()).collect();
    let places = |x: usize| -> String {
        routes.iter().map(|route| format!("{},{}\n", route[x + 1], route[x])).collect()
    };
    let sandbox = Sandbox::new();
    sandbox.write("arena.map", std::fs::read(shared("data/movingai/arena.map")).unwrap());
    sandbox.write("starts.csv", format!("row,col\n{}", places(4)));
    sandbox.write("goals.csv", format!("row,col\n{}", places(6)));
    let lengths = |rule: &str| -> Vec<f64> {
        let places = "--from starts.csv --to goals.csv --pairs matched";
        sandbox.run(&format!("cost arena.map {places} {rule} --matrix m.csv")).ok();
        let last = |row: &str| row.rsplit(',').next().unwrap().parse().unwrap();
        sandbox.read("m.csv").lines().skip(1).map(last).collect()
    };
    let optimal: Vec<f64> = routes.iter().map(|route| route[8].parse().unwrap()).collect();
    assert_eq!(optimal.len(), 160);
    // The file has six digits.
    assert_near(&lengths("--no-corner-cut"), &optimal, 5.1e-5);
    assert!(lengths("").iter().zip(&optimal).any(|(cut, optimal)| *cut < optimal - 0.5));
}

#[test]
fn start_values_are_the_last_source() {
    let sandbox = with_starts();
    let job = "cost grid.txt --start-values starts.csv";
    assert_eq!(raster(&sandbox, &format!("{job} -o"))[..5], [-9.0, -8.0, -7.5, -8.5, NEVER]);
    let job = format!("{job} --from 0,1@-8 --from 0,6@-2");
    assert_eq!(
        raster(&sandbox, &format!("{job} --nearest")),
        [3.0, 1.0, 3.0, 3.0, NEVER, 2.0, 2.0]
    );
    let summary = sandbox.run(&format!("{job} --to 0,2 --paths p.geojson --json")).json();
    assert_eq!((number(&summary["max"]), number(&summary["targets"][0]["cost"])), (-1.0, -7.5));
    assert_eq!(summary["targets"][0]["source"]["name"], "start values");
    assert_eq!(number(&summary["sources"][2]["start"]), -9.0);
    assert_eq!(number(&sandbox.json("p.geojson")["features"][0]["properties"]["length"]), 1.0);
    let corridor = raster(&sandbox, &format!("{job} --to 0,2 --until -7 --corridor"));
    assert_eq!(corridor[..4], [0.5, 0.5, 0.0, 0.0]);
}

#[test]
fn every_query_takes_negative_times() {
    let sandbox = with_starts();
    let run = |flags| sandbox.run(&format!("cost grid.txt --start-values starts.csv {flags}"));
    assert_eq!(run("--at -8.5").ok(), "*..*#..\n");
    assert_says(&run("--until -8").ok(), &["Reached: 3 of", "Greatest cost: -8,"]);
    let isochrones = |flags| -> Vec<_> {
        run(flags).ok();
        let features = sandbox.json("i.geojson")["features"].as_array().unwrap().clone();
        let of = |it: &serde_json::Value, key| number(&it["properties"][key]);
        features.iter().map(|it| (of(it, "level"), of(it, "cells"))).collect()
    };
    assert_eq!(isochrones("--levels -8,-9 -o i.geojson"), [(-8.0, 3.0), (-9.0, 1.0)]);
    assert_eq!(isochrones("-o i.geojson"), [(-7.5, 4.0), (-8.0, 3.0), (-8.5, 2.0)]);
    run("-o a.png -o a.gif -o a.html").ok();
}

#[test]
fn the_matrix_and_the_corridors_count_from_each_start() {
    let sandbox = with_grid("......");
    let job = "cost grid.txt --from 0,0@-10 --from 0,5@-7 --until -5";
    sandbox.run(&format!("{job} --to 0,4 --matrix m.csv")).ok();
    assert!(sandbox.read("m.csv").ends_with("cost\n1,,1,,-6\n2,,1,,-6\n"));
    assert_eq!(raster(&sandbox, &format!("{job} --pairs others --corridor")), [0.0; 6]);
}

#[test]
fn no_time_is_written_as_no_data() {
    let sandbox = with_grid(".#.");
    for file in
        ["t.tif", "t.asc", "t.npy", "t.csv", "t.tif --dtype float32", "t.asc --dtype float32"]
    {
        sandbox.run(&format!("cost grid.txt --from 0,0@-9999 --from 0,2@-9998 -o {file}")).ok();
        sandbox.write("open.txt", "999");
        let again = format!("cost open.txt --start-values {} -o", &file[..5]);
        assert_eq!(raster(&sandbox, &again), [-9999.0, -9990.0, -9998.0], "{file}");
    }
}

#[test]
fn what_cannot_be_right_is_refused_by_name() {
    let sandbox = with_starts();
    sandbox.write("walls.csv", "NaN,,,,1,,NaN");
    sandbox.write("lowest.csv", "-3.4e38,0,0,0,0,0,0");
    sandbox.write("short.csv", "1,2");
    for (flags, status, cause) in [
        ("--start-values starts.csv --steps", 2, "`--steps` counts from 0"),
        ("--start-values starts.csv --matrix m.csv", 2, "`--matrix` cannot go with"),
        ("--start-values starts.csv --pairs others", 2, "`--pairs` cannot go with"),
        ("--start-values starts.csv --site 1", 2, "`--site` cannot go with"),
        ("--start-values starts.csv --ahead-of starts.csv", 2, "`--ahead-of` cannot go with"),
        ("--start-values starts.csv -o starts.csv", 2, "starts.csv"),
        ("--start-values walls.csv", 1, "walls.csv: gives no open cell a start"),
        ("--start-values lowest.csv", 1, "row 0, column 0 starts at -3.4e38"),
        ("--start-values short.csv", 1, "short.csv"),
        ("--from 0,0@-1 --ahead-of starts.csv", 1, "a shelter has no start time"),
        ("--from 0,0 --until -1", 2, "no start is negative"),
        ("--from 0,0 --at -1", 2, "no start is negative"),
    ] {
        assert_says(&sandbox.run(&format!("cost grid.txt {flags}")).fails(status), &[cause]);
    }
    assert_says(&sandbox.run("fire grid.txt --from 0,0@-1").fails(2), &["0 or more"]);
}
