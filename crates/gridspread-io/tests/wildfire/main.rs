//! The files of a wildfire, as programs and people write them.

mod fmd;
mod weather;
mod wind_grids;

use gridspread::wildfire::{FuelModel, SlopeUnit};
use gridspread_io::wildfire::*;
use gridspread_io::{File, Result, Text};

fn read<T>(reader: fn(Text) -> Result<T>, content: &str) -> T {
    reader(Text::new("f", content)).unwrap()
}

#[track_caller]
fn refuses<T: std::fmt::Debug>(reader: fn(Text) -> Result<T>, content: &str, says: &str) {
    let message = reader(Text::new("f", content)).unwrap_err().to_string();
    assert!(message.contains(says), "{says:?} is not in: {message}");
}

#[test]
fn moistures_need_no_header_but_may_have_one() {
    let expected = read(read_moistures, "0 6 7 8 60 90\n165 8 9 10 90 120\n");
    assert_eq!(expected[&165].to_percent(), [8.0, 9.0, 10.0, 90.0, 120.0]);
    for content in [
        "# fuel 1h 10h 100h herb woody\n0 6 7 8 60 90\n165 8 9 10 90 120\n",
        "1h,10h,100h,herb,woody,fuel\n6,7,8,60,90,0\n8,9,10,90,120,165\n",
        "# August\n0\t6\t7\t8\t60\t90\n\n165\t8\t9\t10\t90\t120\n",
        "Fuel model,1-hr,10-hr,100-hr,Woody (%),Herb (%)\n0,6,7,8,90,60\n165,8,9,10,120,90\n",
    ] {
        assert_eq!(read(read_moistures, content), expected, "{content}");
    }
    refuses(read_moistures, "0 6 7 8 60\n", "5 of the table's 6 fields");
    refuses(read_moistures, "0 6 7 8 60 90\n0 5 7 8 60 90\n", "f:2:1: fuel model 0 is given twice");
}

#[test]
fn scenarios_take_their_units_from_the_header() {
    let header =
        "Name,Weight,Wind speed (km/h),Direction,1h,10h,100h,Herb,Woody,Duration (hours)\n";
    let [row] =
        &read(read_scenarios, &format!("{header}\"hot, dry\",2,36,SW,3,4,5,30,60,1.5\n"))[..]
    else {
        panic!("there is one row")
    };
    assert_eq!((row.name.as_deref(), row.weight, row.minutes), (Some("hot, dry"), 2.0, 90.0));
    assert_eq!(
        (row.wind, row.moisture.to_percent()),
        (parse_wind("10m/s@225").unwrap(), [3.0, 4.0, 5.0, 30.0, 60.0])
    );
    refuses(read_scenarios, &format!("{header}a,0,36,9,3,4,5,30,60,1\n"), "every weight is 0");
    refuses(
        read_scenarios,
        &header.replace("hours)\n", "days)\na,1,36,9,3,4,5,30,60,1\n"),
        "unit of `Duration (days)`",
    );
}

#[test]
fn a_metric_fuel_model_converts_to_the_published_one() {
    let header = "number,load_1h_t_per_ha,load_10h_t_per_ha,load_100h_t_per_ha,Load herb (kg/m²),\
                  load_woody_t_per_ha,SAV 1h (1/cm),depth_cm,extinction_fraction,heat_dead_kj_per_kg,dynamic\n";
    let models = read(
        read_fuel_models,
        &format!("{header}20,0.22417,0,0,0.22417,0,65.617,30.48,0.15,18608,yes\n"),
    );
    let figures = |model: &FuelModel| {
        let [fine, _, _, herb, _] = model.load_lb_per_ft2;
        [
            fine,
            herb,
            model.sav_per_ft[0],
            model.depth_ft,
            model.extinction_percent,
            model.heat_live_btu_per_lb,
        ]
    };
    for (found, published) in
        figures(&models[0]).into_iter().zip(figures(&FuelModel::standard(102).unwrap()))
    {
        assert!((found / published - 1.0).abs() < 1e-4, "{found} is not {published}");
    }
    assert!(models[0].dynamic);
    refuses(
        read_fuel_models,
        &format!("{header}20,1,0,0,0,0,6000,30,0.15,18608,no\n"),
        "f:2:1: a surface-to-volume",
    );
    refuses(
        read_fuel_models,
        &format!("{}20\n", header.replace("depth_cm", "depth")),
        "depth_ft or depth_m",
    );
}

/// A `.lcp` of one row of two cells, with no crown fuels and these unit codes.
fn lcp(units: [i16; 5], cells: [[i16; 5]; 2]) -> Vec<u8> {
    let mut bytes = vec![0; 7316];
    let mut put = |at: usize, field: &[u8]| bytes[at..at + field.len()].copy_from_slice(field);
    for (at, long) in [(0, 20), (4, 20), (4164, 2), (4168, 1), (4204, 1_i32)] {
        put(at, &long.to_le_bytes());
    }
    [4208, 4216].into_iter().for_each(|at| put(at, &100.0_f64.to_le_bytes()));
    put(4224, &units.map(i16::to_le_bytes).concat());
    bytes.extend(cells.concat().into_iter().flat_map(i16::to_le_bytes));
    bytes
}

#[test]
fn an_lcp_is_known_by_content_and_converted_from_its_units() {
    let open =
        |bytes: &[u8]| read_landscape(File::from_bytes("f", bytes.to_vec()), BulkDensity::Read, 2);
    let bytes = lcp([1, 1, 1, 0, 0], [[1250, 40, 180, 2, 3], [-9999, 0, 0, -9999, 0]]);
    let layers = open(&bytes).unwrap();
    assert_eq!(
        (layers.elevation.unwrap().get((0, 0)), layers.metres_per_unit),
        (381.0, Some(0.3048))
    );
    assert_eq!(layers.slope.unwrap().1, SlopeUnit::Percent);
    assert_eq!(layers.aspect.unwrap().to_grid().as_slice(), [270.0, -1.0]);
    assert_eq!(layers.canopy_cover.unwrap().get((0, 0)), 60.0);
    assert!(layers.fuel.get((0, 1)).is_nan() && layers.canopy_height.is_none());
    for length in [8, 7315, bytes.len() - 1] {
        assert!(open(&bytes[..length]).is_err());
    }
    let message = open(&lcp([0, 7, 2, 0, 1], [[0; 5]; 2])).unwrap_err().to_string();
    assert_eq!(message, "f: 7 is not a .lcp code for slope units");
}

#[test]
fn an_lcps_bulk_density_is_in_the_unit_of_its_code() {
    let density = |code: i16, wanted| {
        let mut bytes = lcp([0, 0, 2, 0, 1], [[0; 5]; 2])[..7316].to_vec();
        bytes[0] = 21;
        bytes[4234..4240].copy_from_slice(&[3, 3, code].map(i16::to_le_bytes).concat());
        bytes.extend(
            [[0, 0, 0, 165, 50, 200, 10, 25_i16]; 2]
                .concat()
                .into_iter()
                .flat_map(i16::to_le_bytes),
        );
        let layers = read_landscape(File::from_bytes("f", bytes), wanted, 1).ok()?;
        Some(
            layers
                .canopy_bulk_density
                .map(|(values, unit)| (values.get((0, 1)) * unit * 1e3).round()),
        )
    };
    let grams = [1, 2, 3, 4].map(|code| density(code, BulkDensity::Read).unwrap().unwrap());
    assert_eq!(grams, [250.0, 400.0, 250.0, 400.0]);
    assert_eq!((density(0, BulkDensity::Read), density(0, BulkDensity::Skip)), (None, Some(None)));
}

#[test]
fn a_folders_layers_are_known_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, value: u8| {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        let header = "ncols 1\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 30";
        std::fs::write(path, format!("{header}\n{value}\n")).unwrap();
    };
    let names = [
        "LF2022_FBFM40/Tif/LC22_F40_230",
        "US_200CC_19",
        "LC22_CH_230",
        "LC22_CBH_230",
        "LC20_SlpD_220",
        "LC22_F13_230",
        "LC22_CBD_230",
        "arrival",
    ];
    (1..).zip(names).for_each(|(value, name)| write(&format!("{name}.asc"), value));
    let open = |density| read_landscape(File::open(folder.path()).unwrap(), density, 2);
    let layers = open(BulkDensity::Read).unwrap();
    let (slope, unit) = layers.slope.unwrap();
    let found = [
        layers.fuel,
        layers.canopy_cover.unwrap(),
        layers.canopy_height.unwrap().0,
        layers.canopy_base_height.unwrap().0,
        slope,
        layers.canopy_bulk_density.unwrap().0,
    ];
    assert_eq!(
        (found.map(|values| values.get((0, 0))), unit),
        ([1.0, 2.0, 3.0, 4.0, 5.0, 7.0], SlopeUnit::Degrees)
    );
    // A layer that is not wanted can do no harm.
    write("LC23_CBD_240.asc", 9);
    assert!(open(BulkDensity::Skip).unwrap().canopy_bulk_density.is_none());
    assert!(open(BulkDensity::Read).is_err());
    write("LC23_F40_240.asc", 9);
    assert!(open(BulkDensity::Skip).unwrap_err().to_string().contains("the same layer"));
}
