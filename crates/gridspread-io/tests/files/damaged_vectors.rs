//! Faults that would pass for another shape, or for other values.

use gridspread_io::{Features, File, Result, Wanted, read_vectors};

use crate::support::{THREADS, assert_has, places, small_map};

/// Where the `.shp` has its number of parts and the start of the first, and the `.dbf` the length
/// of its header.
const PARTS: usize = 144;
const FIRST_PART: usize = 152;
const HEADER_LENGTH: usize = 8;

/// A `.shp` and a `.dbf` of one line, called Ash.
fn shapefile() -> [Vec<u8>; 2] {
    let mut shp = vec![0; 156];
    shp.extend([0.0, 0.0, 1.0, 1.0, 2.0, 0.0].into_iter().flat_map(f64::to_le_bytes));
    for (at, byte) in [(2, 0x27), (3, 0x0a), (27, 102), (107, 48), (108, 3), (PARTS, 1), (148, 3)] {
        shp[at] = byte;
    }
    let mut dbf = [&[0; 32][..], b"name\0\0\0\0\0\0\0C", &[0; 20], b"\r Ash\x1a"].concat();
    for (at, byte) in [(0, 3), (4, 1), (HEADER_LENGTH, 65), (10, 4), (48, 3)] {
        dbf[at] = byte;
    }
    [shp, dbf]
}

fn read([shp, dbf]: [Vec<u8>; 2]) -> Result<Features> {
    let files = [("a.shp".into(), shp.into()), ("a.dbf".into(), dbf.into())];
    read_vectors(
        File::from_files("a.shp", files.into())?,
        "",
        Wanted::PLACES,
        &small_map(),
        THREADS,
    )
}

#[test]
fn a_shapefile_whose_offsets_are_wrong_is_refused() {
    let whole = read(shapefile()).unwrap().features.remove(0);
    assert_eq!(whole.name.as_deref(), Some("Ash"));
    assert_eq!(whole.shape.lines, [[(0.0, 0.0), (1.0, 1.0), (2.0, 0.0)]]);
    for (file, at, byte, says) in [
        (0, PARTS, 0, "a.shp: feature 1: it is damaged"),
        (0, FIRST_PART, 1, "a.shp: feature 1: it is damaged"),
        (1, HEADER_LENGTH, 66, "a.dbf: the file is damaged: row 1"),
    ] {
        let mut files = shapefile();
        files[file][at] = byte;
        assert_has(read(files).unwrap_err(), says);
    }
}

#[test]
fn two_points_without_their_comma_are_not_one() {
    for wkt in
        ["LINESTRING (0 0, 1 1 2 2, 3 3)", "LINESTRING (0 0 1 1)", "MULTIPOINT (0 0 1 1, 2 2)"]
    {
        assert_has(places(format!("wkt\n{wkt}")).unwrap_err(), "is a comma missing?");
    }
    let mixed = places("wkt\nGEOMETRYCOLLECTION (POINT (1 2), LINESTRING ZM (0 0 1 1, 2 2 3 3))");
    assert_eq!(mixed.unwrap().features[0].shape.lines, [[(0.0, 0.0), (2.0, 2.0)]]);
}

#[test]
fn a_pbf_of_ways_without_their_nodes_is_refused() {
    let pbf = [
        &b"\0\0\0\x0d\x0a\x09OSMHeader\x18\x02\x0a\0"[..],
        b"\0\0\0\x0b\x0a\x07OSMData\x18\x19\x0a\x17",
        // The texts, and then way 1, which has the tag k=k and the nodes 1 and 2.
        b"\x0a\x05\x0a\0\x0a\x01k",
        b"\x12\x0e\x1a\x0c\x08\x01\x12\x01\x01\x1a\x01\x01\x42\x02\x02\x02",
    ];
    let file = File::from_bytes("f", pbf.concat());
    let read = read_vectors::<Features>(file, "k", Wanted::PLACES, &small_map(), THREADS);
    assert_has(read.unwrap_err(), "f: it has none of the nodes of its ways");
}
