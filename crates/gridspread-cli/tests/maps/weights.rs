//! The table of who lives within reach.

use serde_json::{Value, json};

use crate::common::{Sandbox, assert_says};
use crate::{ascii_grid, features, number};

const COST: &str = "cost grid.asc --from 0,0 --weights people.asc";

/// Costs 0, 10, 20, 30 and then two cells out of reach, under weights that run one cell further.
fn village() -> Sandbox {
    Sandbox::with(&[
        ("grid.asc", &ascii_grid("1 1 1 1 -9999 1", (0.0, 0.0), 10.0)),
        ("people.asc", &ascii_grid("1 2 4 8 16 -9999 69", (0.0, 0.0), 10.0)),
    ])
}

fn counts(row: &Value) -> Value {
    json!(["within", "beyond", "unreached", "off_raster", "total"].map(|key| &row[key]))
}

#[test]
fn counts_are_cumulative_and_nobody_is_lost() {
    let sandbox = village();
    let table =
        &sandbox.run(&format!("{COST} --levels 20,10 --table table.csv --json")).json()["weights"];
    assert_eq!(counts(&table["all"]), json!([[3.0, 7.0], 8.0, 16.0, 69.0, 100.0]));
    assert_eq!(table["all"]["shares"], json!([0.03, 0.07]));
    let csv = sandbox.read("table.csv");
    let header =
        "group,id,name,within_10,share_10,within_20,share_20,beyond,unreached,off_raster,total";
    assert_eq!(
        csv.lines().take(2).collect::<Vec<_>>(),
        [header, "all,,,3,0.03,7,0.07,8,16,69,100"]
    );
    assert_says(&sandbox.run(&format!("{COST} --levels 10")).ok(), &["within 10", "3.0%"]);
}

#[test]
fn each_source_has_its_catchment() {
    let json = village().run(&format!("{COST} --from 0,3 --levels 0 --json")).json();
    let sources = &json["weights"]["sources"];
    assert_eq!(counts(&sources[0]), json!([[1.0], 2.0, 0.0, 0.0, 3.0]));
    assert_eq!(counts(&sources[1]), json!([[8.0], 4.0, 0.0, 0.0, 12.0]));
}

#[test]
fn zones_are_polygons_or_a_raster_on_any_grid() {
    let sandbox = village();
    let strip =
        |from, to| format!("[[[{from}, 0], [{to}, 0], [{to}, 10], [{from}, 10], [{from}, 0]]]");
    let zones = [("West", "Polygon", &strip(0, 20)[..]), ("East", "Polygon", &strip(40, 80)[..])];
    sandbox.write("zones.geojson", features(&zones));
    sandbox.write("zones.asc", ascii_grid("5 -9999 9 9", (0.0, 0.0), 20.0));
    for file in ["zones.geojson", "zones.asc"] {
        let table =
            &sandbox.run(&format!("{COST} --levels 10 --zones {file} --json")).json()["weights"];
        assert_eq!(counts(&table["zones"][0]), json!([[3.0], 0.0, 0.0, 0.0, 3.0]), "{file}");
        assert_eq!(counts(&table["zones"][1]), json!([[0.0], 0.0, 16.0, 69.0, 85.0]), "{file}");
        assert_eq!(table["no_zone"]["total"], 12.0);
    }
    sandbox.write("zones.geojson", features(&[("Dot", "Point", "[1, 1]")]));
    assert_says(&sandbox.run(&format!("{COST} --zones zones.geojson")).fails(1), &["polygon"]);
}

#[test]
fn weights_may_be_in_another_crs() {
    let sandbox = Sandbox::with(&[
        ("grid.asc", &ascii_grid("1 1", (500_000.0, 0.0), 1113.0)),
        ("ones.asc", &ascii_grid("1 1 1 1 1 1/1 1 1 1 1 1", (3.0, 0.0), 0.005)),
    ]);
    // The cost from everywhere with a start of 1 is a georeferenced raster of ones.
    sandbox.write(
        "all.csv",
        (0..12).fold("row,col,start\n".to_owned(), |rows, i| {
            rows + &format!("{},{},1\n", i / 6, i % 6)
        }),
    );
    sandbox.run("cost ones.asc --crs EPSG:4326 --from all.csv -o people.tif").ok();
    let line = "cost grid.asc --crs EPSG:32631 --from 0,0 --weights people.tif --levels 0 --json";
    assert_eq!(
        counts(&sandbox.run(line).json()["weights"]["all"]),
        json!([[4.0], 4.0, 0.0, 4.0, 12.0])
    );
}

#[test]
fn an_undeclared_no_data_value_is_not_counted() {
    let sandbox = village();
    sandbox.write("people.asc", ascii_grid("1 -200", (0.0, 0.0), 10.0));
    assert_says(&sandbox.run(COST).fails(1), &["people.asc", "row 0, column 1", "no-data"]);
}

#[test]
fn default_levels_cover_everyone_who_is_reached() {
    let json = village().run(&format!("{COST} --json")).json();
    assert_eq!(number(&json["weights"]["all"]["beyond"]), 0.0);
    assert_eq!(json["weights"]["levels"], json!([5.0, 10.0, 15.0, 20.0, 25.0, 30.0]));
}
