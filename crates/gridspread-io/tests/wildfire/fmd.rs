//! Custom fuel models as FARSITE and FlamMap keep them.

use gridspread::wildfire::FuelModel;
use gridspread_io::wildfire::read_fuel_models;
use gridspread_io::{Result, Text};

use super::{read, refuses};

fn read_fmd(text: Text) -> Result<Vec<FuelModel>> {
    read_fuel_models(Text::new("f.FMD", text.as_str()))
}

fn figures(model: &FuelModel) -> Vec<f64> {
    let rest = [
        model.depth_ft,
        model.extinction_percent,
        model.heat_dead_btu_per_lb,
        model.heat_live_btu_per_lb,
    ];
    [&model.load_lb_per_ft2[..], &model.sav_per_ft, &rest].concat()
}

const GS2: &str = "22 GS2 0.500 0.500 0.000 0.600 1.000 dynamic 2000 1800 1800 1.500 15 8000 8000";

#[test]
fn every_form_gives_the_published_model() {
    let published = figures(&FuelModel::standard(122).unwrap());
    for (content, name, is_dynamic) in [
        (&format!("ENGLISH\r\n{GS2}    Grass and shrub, 2 of 4\r\n")[..], "GS2", true),
        (&format!("Fuels of 2024\n\n# was: {GS2}\n{}", GS2.replace(' ', "\t")), "GS2", true),
        ("22 7 0,5 0,5 0 0,6 1 STATIC 2000 1800 1800 1,5 15 8000 8000", "7", false),
        ("22 0.5 0.5 0 0.6 1 2000 1800 1800 1.5 15 8000 8000", "custom", false),
        (
            "Metric\n22 GS2 1.1209 1.1209 0 1.345 2.2417 dynamic 65.62 59.055 59.055 45.72 15 18608 18608",
            "GS2",
            true,
        ),
    ] {
        let [model] = &read(read_fmd, content)[..] else { panic!("there is one model") };
        assert_eq!((model.number, &model.name[..], model.dynamic), (22, name, is_dynamic));
        for (found, published) in figures(model).into_iter().zip(&published) {
            assert!((found - published).abs() <= 1e-4 * published, "{found} in {content}");
        }
    }
    // Text without a file's name is known by its units.
    assert_eq!(read(read_fuel_models, &format!("ENGLISH\n{GS2}"))[0].number, 22);
}

#[test]
fn a_damaged_row_is_refused_at_its_place() {
    for (content, says) in [
        (format!("{GS2}\n23 GS3 0.3"), "f.FMD:2:1: this row is too short"),
        (GS2.replace(" 0.000", ""), "f.FMD:1:1: this row is too short"),
        (GS2.replace(" 0.000", "") + " name", "f.FMD:1:32: `dynamic` is not a number"),
        (GS2.replace("dynamic", "both"), "`both` is not static or dynamic"),
        (GS2.replace("22", "2B"), "f.FMD:1:1: `2B` is not a number"),
        (GS2.replace("22", "2.5"), "not a fuel model's number"),
        (format!("METRIC\n{GS2}"), "f.FMD:2:1: a surface-to-volume ratio"),
        (format!("{GS2}\n{GS2}"), "f.FMD:2:1: fuel model 22 is given twice"),
        ("ENGLISH\n".into(), "found no fuel model"),
    ] {
        refuses(read_fmd, &content, says);
    }
}
