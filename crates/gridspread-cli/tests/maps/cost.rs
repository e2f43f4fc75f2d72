//! The rules of a step, and the faults that users have met in other tools.

use std::f64::consts::SQRT_2;

use crate::common::{Sandbox, assert_says};
use crate::{NEVER, ascii_grid, assert_near, number, raster, with_grid};

fn costs(grid: &str, flags: &str) -> Vec<f64> {
    raster(&with_grid(grid), &format!("cost grid.txt --from 0,0 {flags} -o"))
}

fn refusal(grid: &str, flags: &str, status: i32) -> String {
    with_grid(grid).run(&format!("cost grid.txt --from 0,0 {flags}")).fails(status)
}

#[test]
fn a_source_on_a_barrier_is_an_error() {
    assert_says(&refusal("# 1 1", "", 1), &["source 1", "row 0, column 0", "barrier", "`--snap`"]);
}

#[test]
fn the_limit_is_exact() {
    assert_eq!(costs("1 1 1 100", "--until 2"), [0.0, 1.0, 2.0, NEVER]);
}

#[test]
fn nan_and_infinity_are_barriers_and_zero_is_free() {
    assert_eq!(costs("1 NaN 1", ""), [0.0, NEVER, NEVER]);
    assert_eq!(costs("1 inf 1", ""), [0.0, NEVER, NEVER]);
    assert_eq!(costs("0 0 2", ""), [0.0, 0.0, 1.0]);
}

#[test]
fn a_negative_cost_is_an_error_unless_it_is_a_barrier() {
    assert_says(&refusal("1 -1 1", "", 1), &["row 0, column 1", "`--negative-is-barrier`"]);
    assert_says(&refusal("-1 1 1", "", 1), &["row 0, column 0", "`--negative-is-barrier`"]);
    assert_eq!(costs("1 -1 1", "--negative-is-barrier"), [0.0, NEVER, NEVER]);
}

#[test]
fn neighbourhoods() {
    let corner = |count| costs("1 1 1/1 1 1", &format!("--neighbours {count}"))[5];
    assert_near(&[4, 8, 16].map(corner), &[3.0, 1.0 + SQRT_2, 2.23607], 1e-5);
    assert_eq!(costs("1 # 1/1 1 1", "--neighbours 16")[5], 1.0 + SQRT_2);
    assert_says(&refusal("1", "--neighbours 6", 2), &["4, 8 or 16"]);
}

#[test]
fn a_diagonal_squeezes_between_barriers_unless_forbidden() {
    assert_eq!(costs("1 #/# 1", "")[3], SQRT_2);
    assert_eq!(costs("1 #/# 1", "--no-squeeze")[3], NEVER);
}

#[test]
fn walking_up_and_down() {
    let walk = |heights, flags| costs(heights, &format!("--cell-size 100 --walk {flags}"))[1];
    assert_near(&[walk("0 10", "naismith"), walk("10 0", "naismith")], &[2.2, 0.8667], 1e-4);
    assert_eq!(walk("0 10", "naismith --toward"), walk("10 0", "naismith"));
    assert_eq!(walk("0 10", "naismith --dem grid.txt"), walk("0 10", "naismith"));
    assert_near(&[walk("5 0", "tobler"), walk("-5 0", "tobler")], &[1.0, 0.35f64.exp()], 1e-12);
}

#[test]
fn costs_multiply_the_walking_time() {
    let sandbox = Sandbox::with(&[("grid.txt", "2 4"), ("dem.txt", "0 10"), ("wide.txt", "0 1 2")]);
    let line = "cost grid.txt --from 0,0 --cell-size 100 --walk naismith --dem";
    assert_near(&raster(&sandbox, &format!("{line} dem.txt -o")), &[0.0, 6.6], 1e-12);
    let misfit = sandbox.run(&format!("{line} wide.txt")).fails(1);
    assert_says(&misfit, &["wide.txt", "grid.txt", "line up"]);
}

#[test]
fn speeds_become_minutes() {
    assert_eq!(costs("5 0 5", "--speed km/h")[2], NEVER);
    assert_near(&costs("5 5/5 5", "--speed km/h --cell-size 500"), &[0.0, 6.0, 6.0, 8.485], 1e-3);
    assert_near(&costs("1 3", "--speed m/s --cell-size 180"), &[0.0, 2.0], 1e-12);
    assert_near(&costs("60 60", "--speed mph --cell-size 1609.344"), &[0.0, 1.0], 1e-12);
    let unsized_cells = with_grid("5 5").run("cost grid.txt --from 0,0 --speed km/h");
    assert_says(&unsized_cells.stderr, &["warning", "`--cell-size`"]);
}

#[test]
fn cells_need_not_be_square() {
    assert_eq!(costs("1 1/1 1", "--cell-size 3,4"), [0.0, 3.0, 4.0, 5.0]);
}

#[test]
fn class_tables() {
    let sandbox = with_grid("11 41 24 41");
    let line = "cost grid.txt --from 0,0 --reclass classes.csv";
    sandbox.write("classes.csv", "class,cost\n11,3\n41,1\n24,barrier\n");
    assert_eq!(raster(&sandbox, &format!("{line} -o")), [0.0, 2.0, NEVER, NEVER]);
    sandbox.write("classes.csv", "class,cost\n41,1\n");
    assert_says(&sandbox.run(line).fails(1), &["classes.csv", "classes 11, 24"]);
    sandbox.write("classes.csv", "class,cost\n11,3\n41,1\n24,-1\n");
    assert_says(&sandbox.run(line).fails(1), &["classes.csv", "24", "`--negative-is-barrier`"]);
}

/// The cost to (row 0, last column) and the unit of length, on ones placed by `corner` and `cell`.
fn across(rows: &str, corner: (f64, f64), cell: f64, flags: &str) -> (f64, String) {
    let sandbox = Sandbox::with(&[("grid.asc", &ascii_grid(rows, corner, cell))]);
    let last = rows.split('/').next().unwrap().split(' ').count() - 1;
    let json =
        sandbox.run(&format!("cost grid.asc --from 0,0 --to 0,{last} --json {flags}")).json();
    (number(&json["targets"][0]["cost"]), json["length_unit"].as_str().unwrap().into())
}

#[test]
fn lengths_are_metres_on_the_ground_where_the_crs_is_known() {
    let cases = [
        ((500_000.0, 0.0), 30.0, "", 30.0, "map units"),
        ((500_000.0, 0.0), 30.0, "--crs EPSG:32631", 30.0, "metres"),
        ((500_000.0, 0.0), 30.0, "--crs EPSG:32631 --cell-size 2", 2.0, "cell-size units"),
        // US survey feet.
        ((1e6, 2e5), 3937.0, "--crs EPSG:2263", 1200.0, "metres"),
        // A degree of longitude on the equator and at 60 north.
        ((0.0, -0.5), 1.0, "--crs EPSG:4326", 111_319.49, "metres"),
        ((0.0, 59.5), 1.0, "--crs EPSG:4326", 55_800.00, "metres"),
        // Web Mercator at 60 north draws everything about twice as long.
        ((0.0, 8_399_687.89), 100.0, "--crs EPSG:3857", 50.126, "metres"),
    ];
    for (corner, cell, flags, length, unit) in cases {
        let found = across("1 1", corner, cell, flags);
        assert_near(&[found.0], &[length], 0.01);
        assert_eq!(found.1, unit);
    }
}

#[test]
fn a_raster_of_all_longitudes_wraps() {
    let (cost, _) = across("1 1 1 1 1 1", (-180.0, -30.0), 60.0, "--crs EPSG:4326");
    assert_near(&[cost], &[60.0 * 111_319.490_8], 1.0);
}

#[test]
fn the_summary_and_the_state() {
    let sandbox = with_grid("1 1 3 #");
    let json = sandbox.run("cost grid.txt --from 0,0 --json").json();
    assert_eq!((&json["reached"], number(&json["max"])), (&3.into(), 3.0));
    assert!(number(&json["solve_seconds"]) > 0.0);
    let summary = sandbox.run("cost grid.txt --from 0,0").ok();
    assert_says(&summary, &["Reached: 3 of 4 cells", "Greatest cost: 3, with lengths in cells"]);
    assert_eq!(sandbox.run("cost grid.txt --from 0,0 --at 1").ok(), "* * 3 #\n");
    assert_eq!(sandbox.run("cost grid.txt --from 0,0 --at 1 --json").json()["reached"], 2);
}

#[test]
fn options_that_make_no_sense_are_bad_usage() {
    let cases = [
        ("--dem grid.txt", "`--walk`"),
        ("--walk tobler --speed km/h", "`--speed`"),
        ("--walk tobler --reclass grid.txt", "`--dem`"),
        ("--walk run", "tobler or naismith"),
        ("--speed knots", "km/h"),
        ("--cell-size 0", "above 0"),
        ("--cell-size 1,nan", "above 0"),
        ("--until -1", "0 or more"),
        ("--until 5 --levels 3,9", "after `--until`"),
        ("--threads 0", "--threads"),
        ("--crs EPSG:1", "`--crs`"),
        ("--paths out.geojson", "`--to`"),
        ("--corridor out.tif", "`--to`"),
        ("--corridor out.tif", "`--pairs` to neighbours"),
        ("--zones grid.txt", "`--weights`"),
        ("--table out.csv", "`--weights`"),
        ("--neighbours 16 --backlink out.tif", "knight"),
        ("--to 0,1@5", "no start time"),
        ("--from -17.4,14.7", "-lonlat"),
        ("--from - --to -", "standard input"),
    ];
    for (flags, words) in cases {
        assert_says(&refusal("1 1", flags, 2), &[words]);
    }
    assert_says(&with_grid("1").run("cost grid.txt").fails(2), &["`--from`"]);
}
