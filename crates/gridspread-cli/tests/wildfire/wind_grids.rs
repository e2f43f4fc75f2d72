//! Grids of wind, listed in an `.atm`.

use super::*;

/// A grid of 1000 m cells that reaches 100 m past the top left of [`grid`].
fn coarse(rows: [&str; 2]) -> String {
    let cols = rows[0].split(' ').count();
    format!(
        "ncols {cols}\nnrows 2\nxllcorner 499900\nyllcorner 4999300\ncellsize 1000\nNODATA_value -9999\n{}\n",
        rows.join("\n")
    )
}

fn windy() -> Sandbox {
    let sandbox = grassland();
    for (name, rows) in [
        ("mixed", ["5 10 -9999", "15 20 -9999"]),
        ("west", ["270 270 270"; 2]),
        ("ten", ["10 10 10"; 2]),
        ("north", ["360 0 0"; 2]),
    ] {
        sandbox.write(&format!("{name}.asc"), coarse(rows));
    }
    sandbox
}

#[test]
fn a_cell_takes_the_wind_under_its_centre() {
    let sandbox = windy();
    let rate = |flags: &str, place| {
        sandbox.run(&format!("wildfire grass.asc {DRY} --head-rate r.csv {flags}")).ok();
        cell(&sandbox, "r.csv", place)
    };
    sandbox.write("w.atm", "8 10 1200 mixed.asc west.asc\n");
    for (speed, place) in [(5, (29, 29)), (10, (29, 30)), (15, (30, 29)), (20, (30, 30))] {
        assert_close(
            rate("--weather w.atm", place),
            rate(&format!("--wind {speed}mph@270"), place),
            1e-6,
        );
    }
    sandbox.write("w.atm", "WINDS\nMETRIC\n8 10 1200 ten.asc west.asc\n");
    assert_close(
        rate("--weather w.atm", (9, 9)),
        rate("--wind 10km/h@270 --wind-height 10m", (9, 9)),
        1e-6,
    );
}

#[test]
fn each_pair_holds_until_the_next_and_is_from_grid_north() {
    let sandbox = windy();
    // Only the grids of the fire's own hours are read.
    sandbox.write("broken.asc", "");
    let rows =
        ["1100 broken.asc west", "1200 ten.asc west", "1300 ten.asc north", "1800 broken.asc west"];
    sandbox.write("w.atm", rows.map(|row| format!("8 10 {row}.asc\n")).concat());
    sandbox.write("w.csv", "minute,speed_mph,direction\n0,10,270\n45,10,0\n");
    let arrivals = |flags: &str| {
        let fire =
            format!("wildfire grass.asc --crs EPSG:5070 {DRY} --from 5,10 --until 200 -o t.csv");
        sandbox.run(&format!("{fire} {flags}")).ok();
        [(5, 15), (20, 18), (25, 14)].map(|place| cell(&sandbox, "t.csv", place))
    };
    let expected = arrivals("--weather w.csv --north grid");
    for (found, expected) in arrivals("--weather w.atm --start 12:15").into_iter().zip(expected) {
        assert_close(found, expected, 1e-3);
    }
}

#[test]
fn grids_that_do_not_fit_are_refused() {
    let sandbox = windy();
    sandbox.write("short.asc", coarse(["5", "5"]));
    sandbox.write("hole.asc", coarse(["5 5 5", "5 -9999 5"]));
    sandbox.write("far.asc", coarse(["5 5 5"; 2]));
    sandbox.write("far.prj", "EPSG:32612");
    for (grids, more, status, says) in [
        ("short.asc short.asc", "", 1, "short.asc: does not cover grass.asc"),
        ("ten.asc short.asc", "", 1, "does not line up"),
        ("hole.asc west.asc", "", 1, "hole.asc: row 1, column 1 has no data"),
        ("far.asc far.asc", "", 1, "far.asc: a grid of wind must be made in the same CRS"),
        ("north.asc ten.asc", "", 1, "north.asc: row 0, column 0 is 360, which is not a speed"),
        ("ten.asc west.asc", "--hourly-moisture", 1, "w.atm: an .atm has no temperature"),
        ("ten.asc west.asc", "--head-rate west.asc", 2, "would overwrite an input"),
    ] {
        sandbox.write("w.atm", format!("8 10 1200 {grids}\n"));
        let line = format!("wildfire grass.asc --crs EPSG:32611 {DRY} --weather w.atm {more}");
        assert_says(&sandbox.run(&line).fails(status), &[says]);
    }
}
