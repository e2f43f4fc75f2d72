//! Any angle, and single precision.

use serde_json::json;

use crate::common::{Sandbox, assert_says};
use crate::{assert_near, number, raster, with_grid};

const ANY: &str = "cost grid.txt --neighbours any";

fn even_ground() -> Sandbox {
    with_grid(&vec![["1"; 41].join(" "); 31].join("/"))
}

#[test]
fn a_route_at_any_angle_is_a_straight_line() {
    let sandbox = even_ground();
    let ends = [[0.5, 0.5], [40.5, 30.5]];
    for (flags, first) in [("", 0), ("--pairs all", 0), ("--toward", 1)] {
        sandbox.run(&format!("{ANY} --from 0,0 --to 30,40 {flags} --paths out.geojson")).ok();
        let route = &sandbox.json("out.geojson")["features"][0];
        assert_eq!(route["geometry"]["coordinates"], json!([ends[first], ends[1 - first]]));
        let found = ["cost", "length"].map(|key| number(&route["properties"][key]));
        assert_near(&found, &[50.0; 2], 0.2);
    }
}

#[test]
fn catchments_corridors_and_pairs_work_at_any_angle() {
    let sandbox = even_ground();
    let nearest = raster(&sandbox, &format!("{ANY} --from 0,0 --from 30,40 --nearest"));
    assert_eq!([nearest[30 * 41 + 5], nearest[35]], [1.0, 2.0]);
    let corridor = raster(&sandbox, &format!("{ANY} --from 0,0 --to 30,40 --corridor"));
    assert!(corridor.iter().all(|&extra| extra >= 0.0) && corridor[15 * 41 + 20] < 0.2);
    assert_near(&[corridor[40]], &[20.0], 0.2);
    // More sources than targets would be searched backward on a graph.
    sandbox.run(&format!("{ANY} --from 0,0 --from 3,1 --to 30,40 --matrix out.csv")).ok();
    let cost = sandbox.read("out.csv").lines().nth(1).unwrap().rsplit(',').next().unwrap().parse();
    assert_eq!(cost, Ok(raster(&sandbox, &format!("{ANY} --from 0,0 -o"))[30 * 41 + 40]));
}

#[test]
fn single_precision_rounds_each_time_or_says_that_it_cannot() {
    let single = "cost grid.txt --from 0,0 --precision single";
    let times = raster(&with_grid("0.1 0.1 0.1"), &format!("{single} -o"));
    assert_eq!(times, [0.0, 0.1_f32, 0.2].map(f64::from));
    let lost = with_grid("1 1e9 1 1").run(single).fails(1);
    assert_says(&lost, &["grid.txt", "(0, 2)", "lost in rounding", "--precision"]);
}

#[test]
fn what_cannot_be_right_is_refused_by_name() {
    let (site, hazard) = ("--site 1 --within 1 --weights grid.txt", "--ahead-of grid.txt");
    let for_any = [
        site,
        hazard,
        "--walk tobler",
        "--dem grid.txt --max-slope 5",
        "--no-corner-cut",
        "--backlink b.tif",
    ];
    let cases = for_any.map(|it| ("--neighbours any", it)).into_iter();
    for (method, flags) in cases.chain([site, hazard].map(|it| ("--precision single", it))) {
        let message =
            with_grid("1 1").run(&format!("cost grid.txt --from 0,0 {method} {flags}")).fails(2);
        assert_says(&message, &[method, flags].map(|it| it.split(' ').next().unwrap()));
    }
}
