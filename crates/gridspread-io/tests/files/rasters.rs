//! NumPy arrays, ASCII and XYZ grids, and PNG pictures.

use gridspread_io::{Text, read_text_grid};
use png::{BitDepth, ColorType};

use crate::support::{Folder, THREADS, assert_has, outcome, read_bytes, sketch};

fn npy(descriptor: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header =
        format!("{{'descr': {descriptor}, 'fortran_order': {fortran}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

#[test]
fn npy_of_every_type_and_byte_order() {
    let cases: [(&str, &[u8], &str); 13] = [
        ("b1", &[1], "1"),
        ("u1", &[200], "200"),
        ("i1", &[0xff], "-1"),
        ("u2", &60_000_u16.to_le_bytes(), "60000"),
        ("i2", &(-300_i16).to_le_bytes(), "-300"),
        ("u4", &70_000_u32.to_le_bytes(), "70000"),
        ("i4", &(-70_000_i32).to_le_bytes(), "-70000"),
        ("u8", &(1_u64 << 40).to_le_bytes(), "1099511627776"),
        ("i8", &(-5_i64).to_le_bytes(), "-5"),
        ("f2", &0xc100_u16.to_le_bytes(), "-2.5"),
        ("f2", &0x7e00_u16.to_le_bytes(), "#"),
        ("f4", &1.5_f32.to_le_bytes(), "1.5"),
        ("f8", &0.1_f64.to_le_bytes(), "0.1"),
    ];
    for (kind, little, expected) in cases {
        let big: Vec<_> = little.iter().rev().copied().collect();
        assert_eq!(outcome(npy(&format!("'<{kind}'"), "False", "(1, 1)", little)), expected);
        assert_eq!(outcome(npy(&format!("'>{kind}'"), "False", "(1,)", &big)), expected);
    }
}

#[test]
fn npy_in_either_memory_order() {
    let (rows, cols) = (130, 150);
    let data: Vec<_> = (0..rows * cols).flat_map(|index| (index as u16).to_le_bytes()).collect();
    let read =
        |fortran| read_bytes(npy("'<u2'", fortran, "(130, 150)", &data)).unwrap().values.to_grid();
    assert!(read("False").indexed().all(|((row, col), &cell)| cell == (row * cols + col) as f64));
    assert!(read("True").indexed().all(|((row, col), &cell)| cell == (col * rows + row) as f64));
}

#[test]
fn npy_that_is_not_a_whole_grid_of_numbers_is_refused() {
    for (descriptor, shape, error) in [
        (
            "'<f8'",
            "(50000, 50000)",
            "the header claims 50000 rows of 50000, more than the file holds",
        ),
        ("'<f8'", "(9999999999, 9999999999)", "more than the limit"),
        ("'<f8'", "(0, 3)", "no cells"),
        ("'|u1'", "(2, 2, 2)", "a grid has two dimensions"),
        ("'|O'", "(1, 1)", "`|O`, is not an integer or a float"),
        ("'|u1'", "(1, -1)", "it is not NumPy's"),
        ("'|u1', 'more': 1", "(1, 1)", "it is not NumPy's"),
        ("[('a', '<i4')]", "(1, 1)", "records"),
    ] {
        assert_has(outcome(npy(descriptor, "False", shape, &[0; 8])), error);
    }
    assert_has(outcome(*b"\x93NUMPY\x02\0\xff\xff\xff\x7f"), "it claims 2147483659 bytes");
}

#[test]
fn esri_ascii_in_each_dialect() {
    for text in [
        "ncols 3\nnrows 2\nxllcorner 10\nyllcorner 20\ncellsize 2\nNODATA_value -9999\n1 2.5 3\n4 -9999 6\n",
        "NROWS 2\r\nNCOLS 3\r\n\r\nXLLCENTER 11\r\nYLLCENTER 21\r\nCELLSIZE 2,0\r\nNODATA_VALUE -1\r\n1 2,5\r\n3 4 -1,0 6",
        "Map;;\nncols;3;\nnrows;2;\nxllcorner;10;\nyllcorner;20;\n;;\ncellsize;2,0;\nnodata_value;-1;\n1;2,5;3\n4;-1;6\n;;",
        "\"ncols\",\"3\"\n\"nrows\",\"2\"\nxllcorner,10\nyllcorner,20\ncellsize,2\nnodata_value,-1\n\"1\",2.5,3,\n4,-1,6",
        "ncols = 3\nnrows: 2\nxllcorner=10\nyllcorner 20\ncellsize 2\n1 2.5 3\n4 NA 6",
        "ncols 3\nnrows 2\nxllcorner 10\nyllcorner 20\ndx 2\ndy 2\nnodata_value nan\n1 2.5 3\n4 -nan 6",
        "ncols 3\nnrows 2\nxllcorner 10\nyllcorner 20\ncellsize 2\nnodata_value -3.4028234663852886e+38\n1 2.5 3 4 -3.402823e+38 6",
    ] {
        let raster = read_bytes(text).unwrap();
        assert_eq!(sketch(&raster.values), "1 2.5 3/4 # 6", "{text}");
        assert_eq!(
            raster.georef.unwrap().transform.coefficients(),
            [10.0, 2.0, 0.0, 24.0, 0.0, -2.0]
        );
    }
}

#[test]
fn faulty_esri_ascii_is_refused_or_doubted() {
    let place = "xllcorner 0\nyllcorner 0\ncellsize 1";
    let swapped = read_bytes(format!("ncols 2\nnrows 3\n{place}\n1 2 3\n4 5 6")).unwrap();
    assert_has(&swapped.warnings[0], "are ncols and nrows swapped?");
    for (size, body, error) in [
        ("ncols 2\nnrows 2", "10 20\n30", "ends after 3 cells"),
        ("ncols 2\nnrows 1", "1 2 3", "f:6:5: there are more cells"),
        ("ncols 2\nnrows 1", "1 x", "f:6:3: `x` is not a number"),
        ("ncols 50000\nnrows 50000", "1", "more than the file holds"),
        ("ncols 2.5\nnrows 1", "1 2", "f:1:7: ncols must be a whole number"),
        ("ncols 2", "1 2", "the header has no nrows"),
        ("ncols 2\nncols 3", "1 2", "f:2:1: ncols must be given once"),
    ] {
        assert_has(outcome(format!("{size}\n{place}\n{body}")), error);
    }
}

fn png(colour: ColorType, depth: BitDepth, row: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(row).unwrap();
    bytes
}

#[test]
fn a_png_gives_its_grey_levels() {
    assert_eq!(outcome(png(ColorType::Grayscale, BitDepth::Eight, &[7, 255])), "7 255");
    assert_eq!(
        outcome(png(ColorType::Grayscale, BitDepth::Sixteen, &[1, 2, 255, 255])),
        "258 65535"
    );
    assert_eq!(outcome(png(ColorType::Grayscale, BitDepth::Two, &[0b0111_0000])), "1 3");
    assert_eq!(outcome(png(ColorType::Rgba, BitDepth::Eight, &[9, 9, 9, 255, 1, 2, 3, 0])), "9 #");
    assert_has(
        outcome(png(ColorType::Rgb, BitDepth::Eight, &[9, 9, 9, 1, 2, 3])),
        "cell 0,1 is coloured",
    );
    assert_has(outcome(&png(ColorType::Grayscale, BitDepth::Eight, &[7, 8])[..45]), "cut short");
}

#[test]
fn a_png_takes_its_place_from_a_world_file() {
    let folder = Folder::new();
    folder.write("a.png", png(ColorType::Grayscale, BitDepth::Eight, &[1, 2]));
    folder.write("a.PGW", "2,000\r\n0,000\r\n0\r\n-2;\r\n11\r\n23\r\n");
    folder.write(
        "a.prj",
        "Projection UTM\nZone 11\nDatum NAD83\nZunits NO\nUnits METERS\nParameters\n",
    );
    let georef = folder.raster("a.png").georef.unwrap();
    assert_eq!(georef.transform.coefficients(), [10.0, 2.0, 0.0, 24.0, 0.0, -2.0]);
    assert_eq!(georef.crs.unwrap().epsg(), Some(26911));
    folder.write("a.prj", "nonsense");
    assert_has(&folder.raster("a.png").warnings[0], "cannot be converted");
}

#[test]
fn grass_ascii_may_have_been_through_a_spreadsheet() {
    let text = "north:,24\nsouth:,20\neast:,14\nwest:,10\nrows:,2\ncols:,2\n1,2\n*,4\n";
    for text in [text.into(), text.replace(',', ";")] {
        let raster = read_bytes(text).unwrap();
        assert_eq!(sketch(&raster.values), "1 2/# 4");
        let corner = raster.georef.unwrap().transform.to_map(0.0, 0.0);
        assert_eq!(corner, (10.0, 24.0));
    }
}

#[test]
fn a_faulty_xyz_point_is_refused_at_its_line() {
    for (point, cause) in
        [("5 5 3", "given twice"), ("NA 5 3", "lacks its x"), ("29 5 3", "evenly")]
    {
        let message = outcome(format!("x y z\n5 5 1\n{point}\n15 5 2\n"));
        assert_has(&message, ":1: this is not an XYZ grid");
        assert_has(message, cause);
    }
    let wide = read_text_grid(Text::new("a.xyz", "5 5 1 9\n15 5 2 9"), THREADS).unwrap();
    assert_has(&wide.warnings[0], "an XYZ grid has three columns");
}
