//! Routes, back links, the matrix and the corridor.

use std::f64::consts::SQRT_2;

use serde_json::{Value, json};

use crate::common::{Sandbox, assert_says};
use crate::{NEVER, ascii_grid, assert_near, features, number, raster, with_grid};

fn routes(sandbox: &Sandbox, line: &str) -> Vec<Value> {
    sandbox.run(&format!("{line} --paths routes.geojson")).ok();
    sandbox.json("routes.geojson")["features"].as_array().unwrap().clone()
}

fn matrix(sandbox: &Sandbox, flags: &str) -> Vec<String> {
    sandbox.run(&format!("cost grid.txt {flags} --matrix matrix.csv")).ok();
    sandbox.read("matrix.csv").lines().skip(1).map(String::from).collect()
}

#[test]
fn a_route_goes_around_the_lake() {
    let route = &routes(&with_grid("1 1000 1/1 1 1"), "cost grid.txt --from 0,0 --to 0,2")[0];
    assert_eq!(route["geometry"]["coordinates"], json!([[0.5, 0.5], [1.5, 1.5], [2.5, 0.5]]));
    let found = ["cost", "length"].map(|key| number(&route["properties"][key]));
    assert_near(&found, &[2.82843; 2], 1e-5);
}

#[test]
fn a_knights_move_leaves_no_gap() {
    let line = "cost grid.txt --from 0,0 --to 1,2 --neighbours 16";
    let route = &routes(&with_grid("1 1 1/1 1 1"), line)[0];
    assert_eq!(route["geometry"]["coordinates"], json!([[0.5, 0.5], [1.5, 0.5], [2.5, 1.5]]));
    let found = ["cost", "length"].map(|key| number(&route["properties"][key]));
    assert_near(&found, &[2.23607; 2], 1e-5);
}

#[test]
fn a_route_runs_in_the_direction_of_travel() {
    let route = &routes(&with_grid("1 1"), "cost grid.txt --from 0,0 --to 0,1 --toward")[0];
    assert_eq!(route["geometry"]["coordinates"], json!([[1.5, 0.5], [0.5, 0.5]]));
}

#[test]
fn there_is_one_route_a_pair() {
    let sandbox = with_grid("1 1 1 1 1 1/1 1 1 1 1 1");
    let town = "[[[1, 0], [3, 0], [3, 2], [1, 2], [1, 0]]]";
    sandbox.write(
        "to.geojson",
        features(&[("Town", "Polygon", town), ("Farm", "Point", "[5.5, 0.5]")]),
    );
    let pairs = |flags: &str| -> Value {
        let line = format!("cost grid.txt --from 0,0 --from 0,5 --to to.geojson {flags}");
        let keys = ["source_id", "target_name", "cost"];
        let pair = |route: &Value| json!(keys.map(|key| &route["properties"][key]));
        routes(&sandbox, &line).iter().map(pair).collect()
    };
    let near = json!([["1", "Town", 1.0], ["2", "Farm", 0.0]]);
    assert_eq!((pairs(""), pairs("--pairs matched")), (near.clone(), near));
    let all =
        json!([["1", "Town", 1.0], ["1", "Farm", 5.0], ["2", "Town", 3.0], ["2", "Farm", 0.0]]);
    assert_eq!(pairs("--pairs all"), all);
}

#[test]
fn a_route_and_its_back_links_cross_the_date_line() {
    let sandbox = Sandbox::with(&[("grid.asc", &ascii_grid("1 1 1 1 1", (-180.0, -36.0), 72.0))]);
    let line = "cost grid.asc --crs EPSG:4326 --from 0,4 --to 0,0";
    assert_eq!(
        routes(&sandbox, line)[0]["geometry"]["coordinates"],
        json!([[144.0, 0.0], [216.0, 0.0]])
    );
    assert_eq!(raster(&sandbox, &format!("{line} --backlink")), [5.0, 5.0, 1.0, 1.0, 0.0]);
}

#[test]
fn back_links_have_arcgis_codes() {
    let codes =
        raster(&with_grid("1 1 1 #/1 1 1 #/1 1 1 #"), "cost grid.txt --from 1,1 --backlink");
    assert_eq!(codes, [2.0, 3.0, 4.0, NEVER, 1.0, 0.0, 5.0, NEVER, 8.0, 7.0, 6.0, NEVER]);
}

#[test]
fn the_matrix_has_a_row_for_every_pair() {
    let sandbox = with_grid("1 1 1 # 1");
    sandbox.write("from.csv", "id,name,row,col\nA,=Ash,0,0\nB,Lost,9,9\nC,,0,1\n");
    let places = "--from from.csv --to 0,2 --to 0,4";
    let all = ["A,'=Ash,1,,2", "A,'=Ash,2,,", "B,Lost,1,,", "B,Lost,2,,", "C,,1,,1", "C,,2,,"];
    assert_eq!(matrix(&sandbox, places), all);
    assert_eq!(matrix(&sandbox, &format!("{places} --until 1.5")), ["C,,1,,1"]);
    assert_eq!(matrix(&sandbox, &format!("{places} --pairs nearest")), ["C,,1,,1"]);
    let matched = format!("{places} --to 0,0 --pairs matched");
    assert_eq!(matrix(&sandbox, &matched), ["A,'=Ash,1,,2", "B,Lost,2,,", "C,,3,,1"]);
    assert_eq!(
        matrix(&sandbox, "--from 0,0 --from 0,2"),
        ["1,,1,,0", "1,,2,,2", "2,,1,,2", "2,,2,,0"]
    );
    let uneven = sandbox.run(&format!("cost grid.txt {places} --pairs matched")).fails(1);
    assert_says(&uneven, &["as many targets as sources"]);
}

#[test]
fn a_limit_and_threads_change_no_cost_in_the_matrix() {
    let mut rng = fastrand::Rng::with_seed(3);
    let row = |_| (0..40).map(|_| rng.char('1'..='9')).collect::<String>();
    let sandbox = with_grid(&(0..40).map(row).collect::<Vec<_>>().join("/"));
    let cells: String = (0..1600).map(|index| format!("{},{}\n", index / 40, index % 40)).collect();
    sandbox.write("to.csv", format!("row,col\n{cells}"));
    let places = "--from 3,3 --from 31,32 --from 20,39 --to to.csv";
    let mut whole = matrix(&sandbox, &format!("{places} --threads 1"));
    let alone = raster(&sandbox, "cost grid.txt --from 31,32 -o");
    let cost = |row: &String| row.rsplit(',').next().unwrap().parse::<f64>().unwrap();
    assert_eq!(whole[1600..3200].iter().map(cost).collect::<Vec<_>>(), alone);
    whole.retain(|row| cost(row) <= 25.0);
    assert_eq!(matrix(&sandbox, &format!("{places} --threads 3 --until 25")), whole);
    let near = routes(&sandbox, &format!("cost grid.txt {places} --until 25 --pairs all"));
    let costs: Vec<_> = near.iter().map(|route| number(&route["properties"]["cost"])).collect();
    assert_eq!(costs, whole.iter().map(cost).collect::<Vec<_>>());
}

#[test]
fn the_corridor_is_the_extra_cost_of_passing_each_cell() {
    let line = "cost grid.txt --from 0,0 --to 0,2 --corridor";
    let detour = [0.0, 0.0, 0.0, SQRT_2, 2.0 * SQRT_2 - 2.0, SQRT_2];
    assert_near(&raster(&with_grid("1 1 1/1 1 1"), line), &detour, 1e-12);
    let cut = with_grid("1 # 1");
    assert_says(&cut.run(&format!("{line} out.tif -o cost.tif")).fails(1), &["no corridor"]);
    assert_eq!(cut.files(), ["grid.txt"]);
}

#[test]
fn a_corridor_has_a_picture_of_its_own() {
    let sandbox = with_grid("1 1 1/1 1 1");
    sandbox.run("cost grid.txt --from 0,0 --to 0,2 --corridor corridor.png -o cost.png").ok();
    assert!(sandbox.bytes("corridor.png").starts_with(b"\x89PNG"));
    assert_ne!(sandbox.bytes("corridor.png"), sandbox.bytes("cost.png"));
}

#[test]
fn a_walkers_corridor_follows_the_direction_of_travel() {
    let line = "cost grid.txt --from 0,0 --to 0,2 --walk naismith --cell-size 100";
    for flags in ["--corridor", "--toward --corridor"] {
        assert_near(&raster(&with_grid("0 10 30"), &format!("{line} {flags}")), &[0.0; 3], 1e-12);
    }
}
