use gridspread_io::wildfire::{BulkDensity, read_landscape};
use gridspread_io::{File, Result, read_raster};

use crate::support::{THREADS, assert_has, sketch};

fn open(name: &str, files: &[(&str, String)]) -> Result<File> {
    let files = files.iter().map(|(path, text)| (path.to_string(), text.as_bytes().into()));
    File::from_files(name, files.collect())
}

fn grid(cell: u8) -> String {
    format!("ncols 1\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n{cell}")
}

#[test]
fn a_file_in_memory_has_its_sidecars() {
    let files = [("a.asc", grid(5)), ("a.PRJ", "EPSG:32633".into()), ("b.asc", grid(6))];
    let read = |name| {
        let raster = read_raster(open(name, &files).unwrap(), None, THREADS).unwrap();
        (sketch(&raster.values), raster.georef.unwrap().crs.and_then(|crs| crs.epsg()))
    };
    assert_eq!([read("a.asc"), read("b.asc")], [("5".into(), Some(32633)), ("6".into(), None)]);
    assert_has(open("c.asc", &files).unwrap_err(), "c.asc: ");
}

#[test]
fn a_folder_in_memory_is_a_landscape_and_no_raster() {
    let files = [
        ("land/F40/Tif/LC22_F40_230.asc", grid(102)),
        ("land/dem.asc", grid(7)),
        ("land/.hidden/fuel.asc", grid(1)),
        ("landfill/dem.asc", grid(9)),
    ];
    let layers = read_landscape(open("land", &files).unwrap(), BulkDensity::Skip, THREADS).unwrap();
    assert_eq!([sketch(&layers.fuel), sketch(&layers.elevation.unwrap())], ["102", "7"]);
    let raster = read_raster(open("land", &files).unwrap(), None, THREADS);
    assert_has(raster.unwrap_err(), "land: is a folder, not a file");
}
