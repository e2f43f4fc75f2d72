//! New sites, capacity and networks.

use serde_json::{Value, json};

use super::common::{Sandbox, assert_says};
use super::{NEVER, assert_near, malawi, number, raster, with_grid};

/// A row of ones, and `people.txt`.
fn with_people(people: &str) -> Sandbox {
    let sandbox = with_grid(&vec!["1"; people.split(' ').count()].join(" "));
    sandbox.write("people.txt", people);
    sandbox
}

fn column(rows: &Value, field: &str) -> Vec<f64> {
    rows.as_array().unwrap().iter().map(|row| number(&row[field])).collect()
}

#[test]
fn sites_are_added_until_no_gain_is_left() {
    let sandbox = with_people("5 0 4 0 5");
    let job = "cost grid.txt --weights people.txt --site 3 --within 1";
    let ran = sandbox.run(&format!("{job} --json --sites sites.csv -o map.png"));
    let summary = ran.json();
    assert_says(&ran.stderr, &["`--site` stopped at 2 sites of 3"]);
    assert_eq!(
        summary["coverage"],
        json!({"within": 1.0, "before": 0.0, "after": 14.0, "total": 14.0})
    );
    assert_eq!(column(&summary["sites"], "gain"), [9.0, 5.0]);
    assert_eq!(summary["weights"]["levels"], json!([1.0]));
    assert_eq!(summary["sources"][1]["name"], "site 2");
    assert_eq!(
        sandbox.read("sites.csv"),
        "number,id,name,row,col,x,y,gain\n1,,,0,1,,,9\n2,,,0,3,,,5\n"
    );
    assert_eq!(raster(&sandbox, &format!("{job} -o")), [1.0, 0.0, 1.0, 0.0, 1.0]);
}

#[test]
fn sites_come_from_the_candidates_and_follow_the_sources() {
    let sandbox = with_people("5 0 4 0 5 2 1");
    sandbox.write("plots.csv", "id,name,row,col\nz,Far,0,6\na,Mill,0,3\nb,Twin,0,3\nc,Off,0,9\n");
    let job =
        "cost grid.txt --from 0,0 --weights people.txt --site 1 --within 1 --candidates plots.csv";
    let ran = sandbox.run(&format!("{job} --sites sites.geojson --unserved left.png"));
    assert_says(&ran.stderr, &["candidate c (Off)", "off the raster"]);
    assert_says(
        &ran.ok(),
        &["Site 1: row 0, column 3 (Mill), gains 9", "5 (29.4%) before, 14 (82.4%) after"],
    );
    let site = &sandbox.json("sites.geojson")["features"][0];
    assert_eq!(site["geometry"]["type"], "Point");
    assert_eq!(
        (&site["properties"]["number"], &site["properties"]["id"]),
        (&json!(2), &json!("a"))
    );
    assert_eq!(raster(&sandbox, &format!("{job} --unserved")), [0.0, 0.0, 0.0, 0.0, 0.0, 2.0, 1.0]);
}

#[test]
fn the_largest_source_fills_first() {
    let sandbox = with_people("10 10 10 10");
    sandbox.write("clinics.csv", "row,col,beds\n0,0,15\n0,2,20\n");
    sandbox.write("zones.txt", "1 1 2 2");
    let job = "cost grid.txt --from clinics.csv --weights people.txt --capacity beds --within 1";
    let line = format!("{job} --zones zones.txt --json --table table.csv --sites loads.csv");
    let weights = &sandbox.run(&line).json()["weights"];
    assert_eq!(weights["all"]["served"], 35.0);
    assert_eq!(column(&weights["zones"], "served"), [20.0, 15.0]);
    assert_eq!(column(&weights["sources"], "served"), [15.0, 20.0]);
    assert_says(
        &sandbox.read("table.csv"),
        &["total,served,capacity,radius\n", ",40,35,,\n", ",15,15,1\n"],
    );
    assert_says(&sandbox.read("loads.csv"), &["served,capacity,radius\n", "2,2,,0,2,,,20,20,1\n"]);
    assert_eq!(raster(&sandbox, &format!("{job} --unserved")), [0.0, 0.0, 0.0, 5.0]);
    assert_eq!(raster(&sandbox, &format!("{job} --nearest")), [1.0, 2.0, 2.0, 2.0]);
    for beds in ["", "-1"] {
        sandbox.write("clinics.csv", format!("id,row,col,beds\nA,0,0,15\nMill,0,2,{beds}\n"));
        assert_says(&sandbox.run(job).fails(1), &["Mill", "beds"]);
    }
}

#[test]
fn neighbours_are_linked_once_and_others_both_ways() {
    let sandbox = with_grid("1 1 1 1 1 1");
    let job = "cost grid.txt --from 0,0 --from 0,1 --from 0,4 --pairs";
    sandbox
        .run(&format!("{job} neighbours --matrix m.csv --paths p.geojson --corridor c.png"))
        .ok();
    let header = "source_id,source_name,target_id,target_name,cost,length\n";
    assert_eq!(sandbox.read("m.csv"), format!("{header}1,,2,,1,1\n2,,3,,3,3\n"));
    assert_eq!(sandbox.json("p.geojson")["features"][1]["properties"]["target_id"], "3");
    sandbox.run(&format!("{job} others --matrix m.csv --until 3")).ok();
    assert_eq!(
        sandbox.read("m.csv"),
        format!("{header}1,,2,,1,1\n2,,1,,1,1\n2,,3,,3,3\n3,,2,,3,3\n")
    );
    for pairs in ["neighbours", "others"] {
        let mosaic = raster(&sandbox, &format!("{job} {pairs} --corridor"));
        assert_eq!(mosaic, [0.0, 0.0, 0.0, 0.0, 0.0, 2.0]);
    }
}

#[test]
fn a_link_with_no_route_has_no_cost_and_no_corridor() {
    let sandbox = with_grid("1 1 # 1");
    let job = "cost grid.txt --from 0,0 --from 0,3 --pairs others";
    sandbox.run(&format!("{job} --matrix m.csv")).ok();
    assert!(sandbox.read("m.csv").ends_with("length\n1,,2,,,\n2,,1,,,\n"));
    assert_says(&sandbox.run(&format!("{job} --corridor c.tif")).fails(1), &["no corridor"]);
    let mosaic = raster(&sandbox, &format!("{job} --from 0,1 --corridor"));
    assert_eq!(mosaic, [0.0, 0.0, NEVER, NEVER]);
}

#[test]
fn flags_that_clash_are_bad_usage() {
    let sandbox = with_people("1 1");
    for (flags, words) in [
        ("--site 1 --within 1", "`--site` needs `--weights`"),
        ("--capacity beds --weights people.txt", "`--capacity` needs `--within`"),
        ("--site 1 --capacity beds --weights people.txt --within 1", "cannot go with"),
        ("--within 1", "`--within` needs"),
        ("--site 1 --weights people.txt --within 2 --until 1", "after `--until`"),
        ("--site 0 --weights people.txt --within 2", "--site"),
        ("--candidates people.txt", "`--candidates` needs `--site`"),
        ("--sites s.csv", "`--sites` needs"),
        ("--unserved u.tif", "`--unserved` needs"),
        ("--pairs others --to 0,1", "no targets"),
    ] {
        assert_says(&sandbox.run(&format!("cost grid.txt --from 0,0 {flags}")).fails(2), &[words]);
    }
}

const MALAWI: &str = "cost landcover.tif --reclass scenario.csv --speed km/h --dem dem.tif \
    --cycling accessmod --from facilities.shp:cat --roads roads.shp:class_n \
    --road-speeds scenario.csv --water rivers.shp --water wetlands.shp";
const PEOPLE: &str = "--toward --weights population.tif --zones districts.shp:admin_name --json";

#[test]
#[ignore = "reads ../shared"]
fn malawis_five_sites() {
    let sites = &malawi().run(&format!("{MALAWI} {PEOPLE} --site 5 --within 60")).json()["sites"];
    assert_near(&column(sites, "gain"), &[206_093.0, 154_329.0, 57_364.0, 39_736.0, 27_736.0], 0.5);
    assert_eq!(column(sites, "row"), [25.0, 135.0, 178.0, 103.0, 25.0]);
    assert_eq!(column(sites, "col"), [126.0, 173.0, 113.0, 183.0, 184.0]);
}

#[test]
#[ignore = "reads ../shared"]
fn malawis_loads() {
    let line = format!("{MALAWI} {PEOPLE} --capacity capacity --within 60");
    let weights = &malawi().run(&line).json()["weights"];
    let served = [&weights["all"], &weights["sources"][1]].map(|row| number(&row["served"]));
    assert_near(&served, &[1_236_298.0, 1_080_026.0], 0.5);
    assert_near(&column(&weights["zones"], "served"), &[879_415.0, 157_084.0, 199_799.0, 0.0], 0.5);
    let full =
        weights["sources"].as_array().unwrap().iter().filter(|it| it["served"] == it["capacity"]);
    let full: Vec<_> = full.map(|it| (number(&it["number"]), number(&it["radius"]))).collect();
    assert_eq!(full, [(5.0, 44.0), (9.0, 47.0)]);
}

#[test]
#[ignore = "reads ../shared"]
fn malawis_links() {
    let sandbox = malawi();
    let line = format!("{MALAWI} --toward --pairs neighbours --matrix links.csv --corridor");
    assert_eq!(raster(&sandbox, &line).iter().filter(|&&extra| extra <= 10.0).count(), 474);
    assert_eq!(sandbox.read("links.csv").lines().count(), 1 + 16);
}

#[test]
fn links_that_no_output_has_get_a_warning() {
    let sandbox = with_grid("111");
    let warned = |flags| {
        sandbox
            .run(&format!("cost grid.txt --from 0,0 --from 0,2 --pairs neighbours {flags}"))
            .stderr
    };
    assert_says(&warned(""), &["no output has the links", "`--matrix`"]);
    assert_eq!(warned("--matrix links.csv"), "");
}
