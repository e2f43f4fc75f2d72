//! Whole jobs on georeferenced rasters, with GDAL as the judge of where the results lie.

use crate::common::{Ran, Sandbox, assert_says, repository, shared};
use crate::{assert_near, number};

/// A sandbox with the files of `examples/cost`.
fn valley() -> Sandbox {
    Sandbox::copy_of(&repository("examples/cost"))
}

const CLINICS: &str = "cost landcover.asc --reclass speeds.csv --speed km/h --from clinics.csv";

fn value_at(sandbox: &Sandbox, file: &str, (lon, lat): (f64, f64)) -> Option<f64> {
    let text = sandbox.tool(&format!("gdallocationinfo -valonly -wgs84 {file} {lon} {lat}"))?;
    Some(text.trim().parse().unwrap())
}

#[test]
fn gdal_finds_the_results_where_the_places_are() {
    let sandbox = valley();
    let outputs = "-o time.tif -o time.asc --nearest nearest.tif --paths routes.geojson";
    let json = sandbox.run(&format!("{CLINICS} --to villages.csv {outputs} --json")).json();
    let routes = sandbox.json("routes.geojson");
    for (index, village) in sandbox.read("villages.csv").lines().skip(1).enumerate() {
        let fields: Vec<_> = village.split(',').collect();
        let [lon, lat] = [2, 3].map(|column| fields[column].parse().unwrap());
        let end = routes["features"][index]["geometry"]["coordinates"]
            .as_array()
            .unwrap()
            .last()
            .unwrap();
        assert_near(&[number(&end[0]), number(&end[1])], &[lon, lat], 2e-4);
        let target = &json["targets"][index];
        for (file, expected) in [
            ("time.tif", &target["cost"]),
            ("time.asc", &target["cost"]),
            ("nearest.tif", &target["source"]["number"]),
        ] {
            let Some(found) = value_at(&sandbox, file, (lon, lat)) else { return };
            assert_near(&[found], &[number(expected)], 1e-4);
        }
    }
    assert_says(
        &sandbox.tool("gdalinfo nearest.tif").unwrap(),
        &["UTM zone 31N", "<F>Hill post</F>"],
    );
    sandbox.run("cost landcover.asc --from 0,0 --nearest nearest.tif").ok();
    assert!(!sandbox.path("nearest.tif.aux.xml").exists(), "the old names are gone");
}

#[test]
fn isochrones_are_valid_and_nested() {
    let sandbox = valley();
    sandbox.run(&format!("{CLINICS} --levels 15,30,60 -o bands.geojson")).ok();
    sandbox.write("query.sql", "select count(*) as sound from bands a, bands b \
        where a.level <= b.level and ST_IsValid(a.geometry) and ST_Covers(ST_Buffer(b.geometry, 1e-7), a.geometry)");
    let Some(report) = sandbox.tool("ogrinfo -dialect sqlite -sql @query.sql bands.geojson") else {
        return;
    };
    assert_says(&report, &["sound (Integer) = 6"]);
}

#[test]
fn no_file_depends_on_the_number_of_threads() {
    let sandbox = valley();
    let files =
        ["time.tif", "nearest.npy", "links.npy", "routes.geojson", "matrix.csv", "table.csv"];
    let flags = ["-o", "--nearest", "--backlink", "--paths", "--matrix", "--table"];
    let outputs: String =
        flags.iter().zip(files).map(|(flag, file)| format!(" {flag} {file}")).collect();
    let written = |threads| {
        let inputs = "--to villages.csv --pairs all --weights population.asc";
        sandbox.run(&format!("{CLINICS} {inputs} {outputs} --threads {threads}")).ok();
        files.map(|file| sandbox.bytes(file))
    };
    assert!(written(1) == written(3));
}

#[test]
#[ignore = "reads ../shared"]
fn travel_time_from_dakar() {
    let friction = shared("data/SEN_friction_surface.tif");
    let sandbox = Sandbox::new();
    let (dakar, touba) = ((-17.44, 14.69), (-15.88, 14.86));
    let mut command = sandbox.command(
        "cost --from-lonlat -17.44,14.69 --to-lonlat -15.88,14.86 --until 300 \
         -o time.tif --paths route.geojson",
    );
    Ran::from(command.arg(friction).output().unwrap()).ok();
    let route = &sandbox.json("route.geojson")["features"][0]["properties"];
    // The two are 169 km apart as the crow flies.
    assert!((169e3..230e3).contains(&number(&route["length"])), "{route}");
    let Some(start) = value_at(&sandbox, "time.tif", dakar) else { return };
    assert_near(
        &[start, value_at(&sandbox, "time.tif", touba).unwrap()],
        &[0.0, number(&route["cost"])],
        1e-9,
    );
}

#[test]
#[ignore = "reads ../shared"]
fn a_wildlife_corridor_across_frederick() {
    let cover = shared("data/nlcd_2016_frederick_md.tif");
    let table = shared("data/nlcd_resistance.csv");
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(
        "cost --crs EPSG:5070 --from-lonlat -77.50,39.49 --to-lonlat -77.36,39.35 \
         --corridor corridor.tif --paths route.geojson --json",
    );
    let json = Ran::from(command.arg(cover).arg("--reclass").arg(table).output().unwrap()).json();
    assert_near(&[0, 1].map(|axis| number(&json["centre_lonlat"][axis])), &[-77.42, 39.42], 0.01);
    let route = sandbox.json("route.geojson");
    let line = route["features"][0]["geometry"]["coordinates"].as_array().unwrap();
    let middle = &line[line.len() / 2];
    let Some(on_route) =
        value_at(&sandbox, "corridor.tif", (number(&middle[0]), number(&middle[1])))
    else {
        return;
    };
    let in_town = value_at(&sandbox, "corridor.tif", (-77.43, 39.40)).unwrap();
    assert!(on_route < 1e-6 && in_town > 1e5, "{on_route}, {in_town}");
}
