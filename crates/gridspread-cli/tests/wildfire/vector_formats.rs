//! Ignitions, breaks, treatments and perimeters in each vector format.

use super::*;

/// Each layer as a table of WKT, in the coordinates of [`grid`].
const LAYERS: [(&str, &str); 4] = [
    ("from", "start,wkt\n15,\"LINESTRING (500150 5000300,500150 5000900)\"\n"),
    ("barriers", "name,wkt\nroad,\"LINESTRING (500700 5000000,500760 5000500)\"\n"),
    (
        "treatments",
        "fuel,canopy_cover,width,wkt\nGR1,0,90.5,\"LINESTRING (500500 5000700,500500 5001200)\"\n",
    ),
    (
        "observed",
        "name,wkt\nfinal,\"POLYGON ((500100 5000200,501100 5000600,500100 5001000,500100 5000200))\"\n",
    ),
];

#[test]
fn every_format_gives_the_same_fire() {
    let sandbox = grassland();
    sandbox.write("grass.prj", "EPSG:32611");
    let burn = |flags: &[String]| {
        let fire = format!("wildfire grass.asc {DRY} --wind 10mph@270 --until 200 --json");
        let summary = sandbox.run(&format!("{fire} {}", flags.join(" "))).json();
        (summary["burned_cells"].clone(), summary["observed"].clone())
    };
    let flags =
        |file: &str| LAYERS.map(|(name, _)| format!("--{name} {}", file.replace('*', name)));
    LAYERS.iter().for_each(|(name, table)| sandbox.write(&format!("{name}.csv"), table));
    let expected = burn(&flags("*.csv"));
    for left_out in 1..LAYERS.len() {
        let mut fewer = flags("*.csv");
        fewer[left_out].clear();
        assert_ne!(burn(&fewer), expected, "{}", LAYERS[left_out].0);
    }
    for (options, file, given) in [
        ("-a_srs EPSG:32611", "*.shp", "*.shp"),
        ("-a_srs EPSG:32611", "*.shp.zip", "*.shp.zip"),
        ("-s_srs EPSG:32611 -t_srs EPSG:4326", "*.geojson", "*.geojson"),
        ("-s_srs EPSG:32611 -t_srs EPSG:5070 -append", "all.gpkg", "all.gpkg:*"),
    ] {
        for (name, _) in LAYERS {
            let reading = "-oo AUTODETECT_TYPE=YES -oo KEEP_GEOM_COLUMNS=NO";
            let line = format!("ogr2ogr {options} {file} *.csv {reading}").replace('*', name);
            if sandbox.tool(&line).is_none() {
                return;
            }
        }
        assert_eq!(burn(&flags(given)), expected, "{given}");
    }
}
