//! Wildfire's files, as FlamMap, Cell2Fire and ELMFIRE write them.

use crate::common::{Sandbox, assert_says};
use crate::{ascii, assert_close, field, translate, warnings};

const WINDY: &str = "--moisture 6,7,8,60,90 --wind 20mph@270";

fn rate(sandbox: &Sandbox, words: &str) -> f64 {
    field(sandbox, &format!("wildfire {words}"), "max_head_rate")
}

/// Writes a folder of layers, each of which has the same row five times.
fn folder(sandbox: &Sandbox, name: &str, layers: &[(&str, &str)]) {
    std::fs::create_dir(sandbox.path(name)).unwrap();
    for (layer, row) in layers {
        sandbox.write(&format!("{name}/{layer}.asc"), ascii(&[*row; 5].join("/")));
    }
}

const FOREST: [(&str, &str); 4] = [("fuel", "165"), ("cc", "50"), ("ch", "250"), ("cbh", "30")];

#[test]
fn a_metric_weather_stream_is_at_ten_metres_unless_told_otherwise() {
    let stream = "RAWS_UNITS: Metric\n2025 7 4 1500 31 12 0 25 200 0\n";
    let sandbox = Sandbox::with(&[("a.asc", &ascii("102")), ("a.wxs", stream)]);
    let rate = |words: &str| rate(&sandbox, &format!("a.asc --moisture 6,7,8,60,90 {words}"));
    assert_close(rate("--weather a.wxs"), rate("--wind 25km/h@200 --wind-height 10m"));
    assert_close(rate("--weather a.wxs --wind-height 20ft"), rate("--wind 25km/h@200"));
}

#[test]
fn a_moisture_file_may_have_flammaps_header_and_its_seventh_column() {
    let sandbox = Sandbox::with(&[("a.asc", &ascii("122"))]);
    let header = "FuelMod 1Hour 10Hour 100Hour LiveH LiveW";
    let seven = "0 9 9 9 99 99 20\n122 3 4 5 40 70 12\n";
    for content in
        [seven.into(), format!("{header} 1000Hour\n{seven}"), format!("{header}\n0 3 4 5 40 70\n")]
    {
        sandbox.write("a.fms", content);
        assert_eq!(
            rate(&sandbox, "a.asc --moisture a.fms"),
            rate(&sandbox, "a.asc --moisture 3,4,5,40,70")
        );
    }
}

#[test]
fn an_fmd_is_read_whatever_it_is_called() {
    let model = "METRIC\n20 AB1 1 0 0 2 0 static 60 50 40 30 20 18000 18000 Shrubs\n";
    let sandbox = Sandbox::with(&[("a.asc", &ascii("20")), ("models.txt", model)]);
    let ran = sandbox.run(&format!("wildfire a.asc --fuel-models models.txt {WINDY}"));
    assert_says(&ran.ok(), &["Burnable: 1 of 1 cell"]);
}

#[test]
fn other_tools_numbers_for_bare_ground_do_not_burn() {
    let sandbox = Sandbox::with(&[("a.asc", &ascii("0 102 256"))]);
    assert_eq!(field(&sandbox, &format!("wildfire a.asc {WINDY}"), "burnable_cells"), 1.0);
}

#[test]
fn cell2fires_canopy_is_in_metres_and_doubtful_units_are_reported() {
    let sandbox = Sandbox::new();
    folder(&sandbox, "landfire", &FOREST);
    folder(&sandbox, "cell2fire", &[("fuels", "165"), ("ccf", "50"), ("hm", "25"), ("cbh", "3")]);
    folder(&sandbox, "doubtful", &[("fuel", "165"), ("cc", "0.5"), ("ch", "25")]);
    sandbox.write("doubtful/dem.img", "EHFA_HEADER_TAG\0");
    let fire = |name: &str| {
        let ran = sandbox.run(&format!("wildfire {name} {WINDY} --from 2,0 --until 60"));
        (ran.ok(), ran.stderr)
    };
    assert_eq!(fire("cell2fire"), (fire("landfire").0, String::new()));
    assert_eq!(
        rate(&sandbox, &format!("cell2fire {WINDY}")),
        rate(&sandbox, &format!("landfire {WINDY}"))
    );
    assert_says(
        &fire("doubtful").1,
        &["in tenths", "a fraction", "gdal_translate doubtful/dem.img"],
    );
}

/// Stacks bands of one cell, each with a name, in a GeoTIFF.
fn stack(sandbox: &Sandbox, bands: &[(&str, u8)]) -> Option<()> {
    let band = |(index, (name, value)): (usize, &(&str, u8))| {
        format!(
            "<VRTRasterBand dataType=\"Int16\" band=\"{}\"><Description>{name}</Description>\
             <NoDataValue>{value}</NoDataValue><HideNoDataValue>1</HideNoDataValue></VRTRasterBand>",
            index + 1
        )
    };
    let bands: String = bands.iter().enumerate().map(band).collect();
    sandbox.write(
        "a.vrt",
        format!("<VRTDataset rasterXSize=\"1\" rasterYSize=\"1\">{bands}</VRTDataset>"),
    );
    sandbox
        .tool("gdal_translate -a_srs EPSG:32611 -a_ullr 499985 30 500015 0 a.vrt a.tif")
        .map(drop)
}

#[test]
fn bands_are_known_by_plain_names_and_an_lcp_holds_tenths() {
    let sandbox = Sandbox::new();
    folder(&sandbox, "landfire", &FOREST);
    let expected = rate(&sandbox, &format!("landfire {WINDY}"));
    let rate = |name: &str| rate(&sandbox, &format!("{name} {WINDY}"));
    let ground = [("", 9), ("", 0), ("", 0), ("", 165), ("", 50)];
    for bands in [
        vec![("Stand Height", 250), ("Fuel Model", 165), ("Canopy Cover", 50)],
        [&ground[..], &[("Canopy Base Height", 30), ("Canopy Height", 250), ("", 9)]].concat(),
        [&ground[..], &[("Height", 250), ("Canopy Base Height", 30), ("", 9)]].concat(),
    ] {
        let Some(()) = stack(&sandbox, &bands) else { return };
        assert_close(rate("a.tif"), expected);
    }
    for unit in ["METERS", "METERS_X_10"] {
        sandbox.tool(&format!("gdal_translate -of LCP -co CANOPY_HT_UNIT={unit} a.tif a.lcp"));
        assert_close(rate("a.lcp"), expected);
    }
}

#[test]
fn another_model_says_how_to_take_the_elevations_out_of_a_landscape() {
    let sandbox = Sandbox::new();
    let bands = "-of LCP -ot Int16 -b 1 -b 1 -b 1 -b 1 -b 1 -a_srs EPSG:32611";
    let Some(()) = translate(&sandbox, "2 2/2 2", bands, "a.lcp") else { return };
    let refusal = sandbox.run("cost a.lcp --from 0,0").fails(1);
    assert_says(&refusal, &["FARSITE landscape"]);
    sandbox.tool(&refusal.split('`').nth(1).unwrap().replace("FILE", "a.lcp"));
    assert_eq!(field(&sandbox, "cost out.tif --from 0,0", "reached"), 4.0);
}

#[test]
fn slope_and_aspect_that_disagree_with_the_elevation_are_reported() {
    let sandbox = Sandbox::new();
    let doubts = |name, slope: &str, aspect: &str| {
        let (slope, aspect) = ([slope; 3].join(" "), [aspect; 3].join(" "));
        let layers =
            [("fuel", "1 1 1"), ("dem", "0 15 30"), ("slope", &slope), ("aspect", &aspect)];
        folder(&sandbox, name, &layers);
        warnings(&sandbox, &format!("wildfire {name} {WINDY}"))
    };
    assert_eq!(doubts("right", "27", "270"), "");
    assert_says(&doubts("from_east", "27", "180"), &["aspect layer disagrees", "--dem"]);
    assert_says(&doubts("percent", "50", "270"), &["2.4 times as steep"]);
}

#[test]
fn elevations_in_feet_give_the_same_slope() {
    let sandbox = Sandbox::with(&[("fuel.asc", &ascii("1 1")), ("metres.asc", &ascii("0 15.24"))]);
    let Some(()) = translate(&sandbox, "0 50", "-a_srs EPSG:26911+8228", "feet.tif") else {
        return;
    };
    std::fs::create_dir(sandbox.path("land")).unwrap();
    sandbox.write("land/fuel.asc", ascii("1 1"));
    sandbox.write("land/dem.tif", sandbox.bytes("feet.tif"));
    let rate = |words: &str| rate(&sandbox, &format!("{words} --moisture 6,7,8,60,90"));
    assert_close(rate("fuel.asc --dem feet.tif"), rate("fuel.asc --dem metres.asc"));
    assert_close(rate("land"), rate("fuel.asc --dem metres.asc"));
}
