use gridspread_geo::{Crs, Georef, Shape, Transform};
use gridspread_io::{Batch, CellType, Field, write_attribute_table, write_csv, write_geojson};
use serde_json::json;

use crate::support::{Folder, assert_has, assert_near, cells, numbers, places, sketch};

/// Large enough for several strips.
const SHAPE: (usize, usize) = (301, 257);

fn value(cell_type: CellType, row: usize, col: usize) -> Option<f64> {
    let exact = (row * col) as f64 / 7.0;
    let value = match cell_type {
        CellType::F64 | CellType::SignedF64 | CellType::ExtendedF64 => exact,
        CellType::F32 | CellType::SignedF32 | CellType::ExtendedF32 => f64::from(exact as f32),
        CellType::I32 => exact.floor(),
        CellType::U8 => exact.floor() % 255.0,
    };
    (row != col).then_some(value)
}

/// Writes a raster, and gives the cells that it should hold.
fn write(
    folder: &Folder,
    name: &str,
    cell_type: CellType,
    georef: Option<&Georef>,
) -> Vec<Option<f64>> {
    let fill = |row, out: &mut [f64]| {
        (0..)
            .zip(out)
            .for_each(|(col, cell)| *cell = value(cell_type, row, col).unwrap_or(f64::INFINITY));
    };
    folder.write_raster(name, SHAPE, cell_type, georef, fill).unwrap();
    (0..SHAPE.0 * SHAPE.1).map(|index| value(cell_type, index / SHAPE.1, index % SHAPE.1)).collect()
}

#[test]
fn gdal_reads_back_the_cells_and_their_place() {
    let Some(folder) = Folder::with_gdal() else { return };
    let upright = [5e5, 30.0, 0.0, 4e6, 0.0, -30.0];
    for (name, cell_type, coefficients) in [
        ("a.tif", CellType::F64, upright),
        ("rotated.tif", CellType::F32, [5e5, 3.0, 4.0, 4e6, 4.0, -3.0]),
        ("south-up.tiff", CellType::I32, [5e5, 30.0, 0.0, 4e6, 0.0, 30.0]),
        ("b.tif", CellType::U8, upright),
        ("a.asc", CellType::F64, upright),
        ("oblong.asc", CellType::I32, [5e5, 30.0, 0.0, 4e6, 0.0, -20.0]),
    ] {
        let georef = Georef {
            transform: Transform::new(coefficients).unwrap(),
            crs: Crs::parse("EPSG:32633").ok(),
        };
        let expected = write(&folder, name, cell_type, Some(&georef));
        assert!(folder.cells_by_gdal(name) == expected, "{name}");
        let info = folder.gdalinfo(name);
        assert_near(&numbers(&info["geoTransform"].to_string()), &coefficients, 0.0);
        assert_has(&info["coordinateSystem"], "UTM zone 33N");
        let again = folder.raster(name);
        assert!(cells(&again.values) == expected, "{name}");
        assert_eq!(again.georef.unwrap().transform, georef.transform);
    }
}

#[test]
fn a_geotiff_keeps_the_crs_and_place_of_its_input() {
    let Some(folder) = Folder::with_gdal() else { return };
    for options in [
        "-a_srs EPSG:26918+5703",
        "-a_srs +proj=longlat~+ellps=intl~+towgs84=1,2,3",
        "-a_srs +proj=laea~+lat_0=5~+datum=WGS84 -mo AREA_OR_POINT=Point",
    ] {
        folder.run(&format!("gdal_create -outsize 2 2 {options} -a_ullr 10 20 12 18 in.tif"));
        write(&folder, "out.tif", CellType::U8, folder.raster("in.tif").georef.as_ref());
        let [before, after] = ["in.tif", "out.tif"].map(|name| folder.gdalinfo(name));
        for key in ["coordinateSystem", "geoTransform"] {
            assert_eq!(before[key], after[key]);
        }
    }
}

#[test]
fn an_accented_crs_name_does_not_stop_the_output() {
    let Some(folder) = Folder::with_gdal() else { return };
    let wkt = r#"GEOGCS["Réseau",DATUM["é",SPHEROID["s",6378000,300]],PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]]"#;
    folder.run(&format!("gdal_create -outsize 2 2 -a_srs {wkt} -a_ullr 10 20 12 18 in.tif"));
    write(&folder, "out.tif", CellType::U8, folder.raster("in.tif").georef.as_ref());
    assert_has(&folder.gdalinfo("out.tif")["coordinateSystem"], "6378000,300");
}

#[test]
fn a_missing_cell_is_infinity_in_npy_and_empty_in_csv() {
    let folder = Folder::new();
    let rows = [[0.0, f64::NAN, 2.5], [f64::INFINITY, 1e-3, 12.0]];
    for name in ["a.npy", "a.csv"] {
        folder
            .write_raster(name, (2, 3), CellType::F64, None, |row, out| {
                out.copy_from_slice(&rows[row])
            })
            .unwrap();
    }
    assert_eq!(sketch(&folder.raster("a.npy").values), "0 inf 2.5/inf 0.001 12");
    assert_eq!(folder.text("a.csv"), "0,,2.5\n,0.001,12\n");
    assert!(write(&folder, "b.csv", CellType::F64, None) == cells(&folder.raster("b.csv").values));
}

#[test]
fn a_csv_of_one_column_reads_back_whatever_is_missing() {
    let folder = Folder::new();
    for (rows, cols) in [(1, 1), (3, 1)] {
        for missing in 0..1 << (rows * cols) {
            let cell = |index: usize| (missing >> index & 1 == 0).then_some(10.0 + index as f64);
            let fill = |row: usize, out: &mut [f64]| {
                (row * cols..).zip(out).for_each(|(at, out)| *out = cell(at).unwrap_or(f64::NAN));
            };
            folder.write_raster("a.csv", (rows, cols), CellType::F64, None, fill).unwrap();
            let (read, text) = (folder.raster("a.csv"), folder.text("a.csv"));
            assert_eq!((read.values.shape(), read.warnings), ((rows, cols), vec![]), "{text}");
            assert!(cells(&read.values).into_iter().eq((0..rows * cols).map(cell)), "{text}");
        }
    }
}

#[test]
fn missing_cells_at_the_right_are_bare_and_only_quotes_keep_them_on_reading() {
    let folder = Folder::new();
    let fill = |_, out: &mut [f64]| out.copy_from_slice(&[10.0, 20.0, f64::NAN]);
    folder.write_raster("a.csv", (1, 3), CellType::F64, None, fill).unwrap();
    assert_eq!(folder.text("a.csv"), "10,20,\n");
    std::fs::write(folder.path("b.csv"), "10,20,\"\"\n").unwrap();
    assert_eq!(["a.csv", "b.csv"].map(|name| folder.raster(name).values.cols()), [2, 3]);
}

#[test]
fn esri_ascii_refuses_a_rotated_raster() {
    let folder = Folder::new();
    let georef =
        Georef { transform: Transform::new([0.0, 3.0, 4.0, 0.0, 4.0, -3.0]).unwrap(), crs: None };
    let written = folder.write_raster("a.asc", (1, 1), CellType::U8, Some(&georef), |_, _| ());
    assert_has(written.unwrap_err(), "write a .tif");
}

#[test]
fn users_text_stays_text_in_a_csv() {
    let folder = Folder::new();
    let texts =
        ["=1+1", "@A1", "-2", "+221", "-007", "a,\"b\""].map(|text| Field::Text(text.into()));
    let numbers = [
        Field::Number(-0.5),
        Field::Number(f64::INFINITY),
        Field::Integer(1 << 70),
        Field::Empty,
        Field::Empty,
        Field::Empty,
    ];
    let (path, header) = (folder.path("a.csv"), ["+x", "b", "c", "d", "e", "f"]);
    Batch::run(|batch| write_csv(batch, &path, &header, [texts.into(), numbers.into()])).unwrap();
    let expected = "'+x,b,c,d,e,f\n'=1+1,'@A1,-2,'+221,'-007,\"a,\"\"b\"\"\"\n-0.5,,1180591620717411303424,,,\n";
    assert_eq!(folder.text("a.csv"), expected);
}

#[test]
fn geojson_is_lonlat_with_its_rings_wound_as_the_standard_asks() {
    let folder = Folder::new();
    let round_trip = |crs: &str, shape: Shape| {
        let properties = json!({"name": "a \"b\""}).as_object().unwrap().clone();
        let mut json = Vec::new();
        write_geojson(&mut json, Crs::parse(crs).ok().as_ref(), [(shape, properties)]).unwrap();
        folder.write("a.geojson", &json);
        let place = places(json).unwrap().features.remove(0);
        assert_eq!(place.name.as_deref(), Some("a \"b\""));
        place.shape
    };
    let point = round_trip("EPSG:32633", Shape { points: vec![(5e5, 0.0)], ..Shape::default() });
    assert_eq!(point.points, [(15.0, 0.0)]);
    let lines = vec![
        vec![(178.0, 0.0), (181.0, 0.0)],
        vec![(350.0, 0.0)],
        vec![(-180.0, 0.0), (180.0, 0.0)],
    ];
    let lines = round_trip("EPSG:4326", Shape { lines, ..Shape::default() }).lines;
    assert_eq!(
        lines,
        [[(178.0, 0.0), (181.0, 0.0)], [(-10.0, 0.0); 2], [(-180.0, 0.0), (180.0, 0.0)]]
    );
    let rings =
        vec![vec![(0.0, 0.0), (0.0, 9.0), (9.0, 0.0)], vec![(1.0, 1.0), (2.0, 1.0), (1.0, 2.0)]];
    let rings =
        round_trip("", Shape { polygons: vec![rings], points: point.points, ..Shape::default() })
            .polygons
            .remove(0);
    assert_eq!((rings[0][1], rings[1][1]), ((9.0, 0.0), (1.0, 2.0)));
    if Folder::with_gdal().is_some() {
        assert_has(
            folder.run("ogrinfo -al a.geojson"),
            "GEOMETRYCOLLECTION (POINT (15 0),POLYGON ((0 0,9 0,",
        );
    }
}

#[test]
fn an_npy_header_is_spelt_and_padded_as_numpy_needs() {
    let folder = Folder::new();
    folder.write_raster("a.npy", (2, 30), CellType::U8, None, |_, out| out.fill(7.0)).unwrap();
    let header = format!("{:117}\n", "{'descr': '|u1', 'fortran_order': False, 'shape': (2, 30)}");
    let expected = [&b"\x93NUMPY\x01\0\x76\0"[..], header.as_bytes(), &[7; 60]].concat();
    assert_eq!(folder.bytes("a.npy"), expected);
}

#[test]
fn an_attribute_table_keeps_text_as_text() {
    let folder = Folder::new();
    let rows = [(3, "<a>", "b &\nc")];
    Batch::run(|batch| write_attribute_table(batch, &folder.path("a.tif"), &rows)).unwrap();
    assert_has(folder.text("a.tif.aux.xml"), "<F>3</F><F>&lt;a&gt;</F><F>b &amp; c</F>");
}

#[test]
fn an_extended_raster_keeps_its_two_infinities_apart() {
    let folder = Folder::new();
    let fill =
        |_, out: &mut [f64]| out.copy_from_slice(&[f64::NEG_INFINITY, -9999.0, f64::INFINITY]);
    for cell_type in [CellType::ExtendedF64, CellType::ExtendedF32] {
        for name in ["a.tif", "a.npy", "a.csv", "a.asc"] {
            folder.write_raster(name, (1, 3), cell_type, None, fill).unwrap();
            let ends = if name == "a.asc" {
                [None, Some(1e30)]
            } else {
                [Some(f64::NEG_INFINITY), Some(f64::INFINITY)]
            };
            assert_eq!(
                cells(&folder.raster(name).values),
                [ends[0], Some(-9999.0), ends[1]],
                "{name}"
            );
        }
    }
}
