//! A run against a real perimeter.

use super::*;

/// The polygon around these rows and columns.
pub fn block(rows: (f64, f64), cols: (f64, f64), properties: Value) -> String {
    let ring =
        [(rows.0, cols.0), (rows.0, cols.1), (rows.1, cols.1), (rows.1, cols.0), (rows.0, cols.0)];
    feature("Polygon", &ring, properties)
}

/// A fire that is its ignition and no more: 10 rows of 20 cells.
fn still_fire() -> (Sandbox, String) {
    let sandbox = grassland();
    sandbox.write("start.json", block((10.0, 20.0), (10.0, 30.0), json!({})));
    (sandbox, format!("wildfire grass.asc {DRY} --from start.json --until 0"))
}

#[test]
fn the_scores_are_those_worked_by_hand() {
    let (sandbox, fire) = still_fire();
    // Its edge cuts cells whose centres are outside. It holds 10 rows of 30, of which 150 burn.
    sandbox.write("real.json", block((9.6, 20.4), (14.6, 45.4), json!({})));
    sandbox.write(
        "real.asc",
        grid(|row, col| i32::from((10..20).contains(&row) && (15..45).contains(&col))),
    );
    let (agreed, by_chance) =
        (2200.0 / 2400.0, (200.0 * 300.0 + 2200.0 * 2100.0) / 2400.0 / 2400.0);
    for real in ["real.json", "real.asc"] {
        let summary =
            sandbox.run(&format!("{fire} --observed {real} --agreement a.csv --json")).json();
        for (name, expected) in [
            ("sorensen", 0.6),
            ("jaccard", 150.0 / 350.0),
            ("kappa", (agreed - by_chance) / (1.0 - by_chance)),
            ("hectares", 27.0),
            ("overlap_hectares", 13.5),
            ("missed_hectares", 13.5),
            ("overpredicted_hectares", 4.5),
        ] {
            assert_close(summary["observed"][name].as_f64().unwrap(), expected, 1e-12);
        }
        assert_eq!(
            [5, 20, 40, 12].map(|col| cell(&sandbox, "a.csv", (15, col))),
            [0.0, 1.0, 2.0, 3.0]
        );
    }
    let text =
        sandbox.run(&format!("{fire} --observed real.json --agreement a.png -o f.html")).ok();
    assert_says(
        &text,
        &["Observed: 27 ha; missed 13.5 ha, over-predicted 4.5 ha", "Sørensen 0.60"],
    );
    assert_says(&sandbox.read("f.html"), &["observed perimeter", "Jaccard 0.43", "\"missed\""]);
    assert!(sandbox.bytes("a.png").starts_with(b"\x89PNG"));
}

#[test]
fn a_perimeter_that_cannot_be_scored_whole_is_named() {
    let (sandbox, fire) = still_fire();
    let with = |real: String| {
        sandbox.write("real.json", real);
        sandbox.run(&format!("{fire} --observed real.json"))
    };
    let partly = with(block((10.0, 20.0), (50.0, 70.0), json!({})));
    assert_says(
        &(partly.ok() + &partly.stderr),
        &["Observed: 9 ha", "Sørensen 0.00", "real.json: goes beyond"],
    );
    assert_says(
        &with(block((50.0, 60.0), (0.0, 9.0), json!({}))).fails(1),
        &["real.json: covers no cell"],
    );
    let line = feature("LineString", &[(1.0, 1.0), (9.0, 9.0)], json!({}));
    assert_says(&with(line).fails(1), &["real.json: has no polygon"]);
    assert_says(
        &sandbox.run(&format!("{fire} --agreement a.tif")).fails(2),
        &["needs `--observed`"],
    );
    for (job, says) in [("--runs 2 --until 9", "describes one fire"), ("", "needs an ignition")] {
        let line = format!("wildfire grass.asc {DRY} --observed real.json {job}");
        assert_says(&sandbox.run(&line).fails(2), &["`--observed`", says]);
    }
}
