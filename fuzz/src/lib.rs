//! What the fuzz targets share. A reader may refuse any input, but must not panic or hang.

use std::collections::BTreeMap;

use gridspread_geo::{Crs, Georef, Map, Transform};
use gridspread_io::{Features, File, Overlay, Shapes, Text, Wanted, read_overlay};

/// The bytes as an opened file.
pub fn input(bytes: &[u8]) -> File {
    File::from_bytes("fuzz.csv", bytes.into())
}

/// The first of some files, with the others beside it. In the bytes, `~~` stands between them.
pub fn with_sidecars(bytes: &[u8], names: &[&str]) -> File {
    let cuts = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(b"~~")).chain([bytes.len()]);
    let (mut files, mut start) = (BTreeMap::new(), 0);
    for (&name, end) in names.iter().zip(cuts) {
        files.insert(name.to_owned(), bytes[start.min(end)..end].into());
        start = end + 2;
    }
    File::from_files(names[0], files).unwrap()
}

/// Runs a reader on the bytes, if they decode as text.
pub fn with_text<T>(bytes: &[u8], read: impl FnOnce(Text) -> T) {
    drop(input(bytes).text().map(read));
}

/// Two rows of two cells, from (0, 0) to (2, 2).
pub fn small_map() -> Map {
    let transform = Transform::new([0.0, 1.0, 0.0, 2.0, 0.0, -1.0]).unwrap();
    Map::new("map".into(), (2, 2), Some(Georef { transform, crs: Crs::from_epsg(3857) }))
}

/// Reads a file as places, and then as shapes that are laid on a small map.
pub fn read_vectors(open: impl Fn() -> File, selector: &str) {
    let map = small_map();
    let places = read_overlay::<Features>(open(), selector, Wanted::PLACES, &map, 1);
    if let Ok(Overlay::Features(file)) = places {
        for feature in file.features {
            drop(feature.number(&["width"]));
            for ring in feature.shape.polygons.iter().flatten() {
                assert!(ring.len() > 3 && ring.first() == ring.last());
            }
        }
    }
    let shapes = read_overlay::<Shapes>(open(), selector, Wanted::default(), &map, 1);
    if let Ok(Overlay::Features(shapes)) = shapes {
        shapes.lay(&map, |_, class| assert!(class < shapes.classes.len()));
    }
}
