use std::path::Path;

use gridspread_io::{CellType, File, read_bands, read_raster};

use crate::support::{
    Folder, THREADS, assert_has, assert_near, cells, numbers, outcome, read_bytes,
};

const ROWS: usize = 37;
const COLS: usize = 45;
const TRANSFORM: [f64; 6] = [500_000.0, 30.0, 0.0, 4_001_110.0, 0.0, -30.0];
const TILES: &str = "-co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16";

/// Values from 0 to 98, with enough no-data to empty whole tiles and strips.
fn sample() -> Vec<Option<f64>> {
    let value = |row: usize, col: usize| {
        let missing =
            row < 16 && col >= 32 || (20..30).contains(&row) || (row + col).is_multiple_of(17);
        (!missing).then_some(((row * 7 + col * 3) % 99) as f64)
    };
    (0..ROWS * COLS).map(|index| value(index / COLS, index % COLS)).collect()
}

/// A folder with the sample as `in.tif`, whose no-data value is 100.
fn folder_with_sample() -> Option<Folder> {
    let folder = Folder::with_gdal()?;
    let words: Vec<_> = sample().iter().map(|cell| cell.unwrap_or(100.0).to_string()).collect();
    let header = format!(
        "ncols {COLS}\nnrows {ROWS}\nxllcorner 500000\nyllcorner 4000000\ncellsize 30\nNODATA_value 100\n"
    );
    folder.write("in.asc", header + &words.join(" "));
    folder.run("gdal_translate -a_srs EPSG:32633 -ot Byte in.asc in.tif");
    Some(folder)
}

/// Has GDAL rewrite the sample by each command, and finds the same cells in the same place.
fn check_forms(commands: impl IntoIterator<Item = String>) {
    let Some(folder) = folder_with_sample() else { return };
    for (index, command) in commands.into_iter().enumerate() {
        let name = format!("{index}.tif");
        folder.run(&format!("{command} in.tif {name}"));
        let raster = read_raster(folder.open(&name), Some(1), THREADS)
            .unwrap_or_else(|error| panic!("{command}: {error}"));
        assert!(cells(&raster.values) == sample(), "{command}");
        let georef = raster.georef.unwrap();
        assert_eq!(georef.transform.coefficients(), TRANSFORM, "{command}");
        assert_eq!(georef.crs.unwrap().epsg(), Some(32633), "{command}");
    }
}

fn check_translations(options: &[&str]) {
    check_forms(
        options.iter().map(|options| format!("gdal_translate {}", options.replace("TILES", TILES))),
    );
}

#[test]
fn every_integer_and_float_type() {
    check_translations(&[
        "-ot Byte",
        "-co PIXELTYPE=SIGNEDBYTE",
        "-co NBITS=7",
        "-ot UInt16",
        "-ot UInt16 -co NBITS=12",
        "-ot Int16",
        "-ot UInt32",
        "-ot Int32",
        "-ot UInt64 -a_nodata 100",
        "-ot Int64 -a_nodata 100",
        "-ot Float32 -co NBITS=16",
        "-ot Float32",
        "-ot Float64",
    ]);
}

#[test]
fn every_compression_and_predictor() {
    check_translations(&[
        "-co COMPRESS=PACKBITS",
        "-co COMPRESS=LZW",
        "-co COMPRESS=LZW -co PREDICTOR=2 -ot Int16 TILES",
        "-co COMPRESS=DEFLATE -co PREDICTOR=2 -ot Float32",
        "-co COMPRESS=DEFLATE -co PREDICTOR=3 -ot Float64 TILES",
        "-co COMPRESS=ZSTD -co PREDICTOR=3 -ot Float32",
        "-co COMPRESS=LZW -co PREDICTOR=3 -ot Float32 -co NBITS=16",
        "-co COMPRESS=LERC -ot Int16",
        "-co COMPRESS=LERC_DEFLATE -ot Float32 TILES",
        "-co COMPRESS=LERC_ZSTD -ot Float64",
    ]);
}

#[test]
fn every_layout() {
    check_translations(&[
        "-co BLOCKYSIZE=5",
        "-co BIGTIFF=YES TILES",
        "-of COG -co BLOCKSIZE=32",
        "-co ENDIANNESS=BIG -ot Float64",
        "-co ENDIANNESS=BIG -co BIGTIFF=YES -ot Int32 -co COMPRESS=LZW -co PREDICTOR=2",
        "-co PHOTOMETRIC=PALETTE",
        "-co PHOTOMETRIC=MINISWHITE",
        "-mo AREA_OR_POINT=Point",
        "-co SPARSE_OK=YES -ot Float32 TILES",
        "-co SPARSE_OK=YES -co BLOCKYSIZE=2 -co COMPRESS=DEFLATE",
        "-a_nodata none -mask mask,1 --config GDAL_TIFF_INTERNAL_MASK YES",
        "-a_nodata none -b 1 -b mask -co ALPHA=YES",
    ]);
}

#[test]
fn every_spelling_of_no_data() {
    let spellings = [
        ("Float32", "nan"),
        ("Float32", "-inf"),
        ("Float32", "-3.4e38"),
        ("Float32", "-3.4028234663852886e38"),
        ("Float32", "-9999.9"),
        ("Float64", "-1.7976931348623157e308"),
        ("Int32", "-2147483648"),
        ("UInt32", "4294967295"),
    ];
    check_forms(spellings.map(|(kind, nodata)| format!("gdalwarp -ot {kind} -dstnodata {nodata}")));
}

#[test]
fn no_data_as_other_programs_spell_it() {
    let Some(folder) = folder_with_sample() else { return };
    for (nodata, spelling) in [
        ("-3.4028234663852886e38", "-3.40282e+38"),
        ("-3.4028234663852886e38", "-3,4028235E+038"),
        ("-inf", "-1.#INF"),
    ] {
        folder
            .run(&format!("gdalwarp -overwrite -ot Float32 -dstnodata {nodata} in.tif warped.tif"));
        folder.run("gdal_translate -a_nodata 1e30 warped.tif out.tif");
        let mut bytes = folder.bytes("out.tif");
        let start = bytes.windows(8).position(|window| window == b"1.000000").unwrap();
        let length = bytes[start..].iter().position(|&byte| byte == 0).unwrap();
        bytes[start..][..length].copy_from_slice(format!("{spelling:length$}").as_bytes());
        assert!(cells(&read_bytes(bytes).unwrap().values) == sample(), "{spelling}");
    }
}

#[test]
fn bands_are_read_apart_with_their_scale_and_offset() {
    let Some(folder) = folder_with_sample() else { return };
    let scaled: Vec<_> = sample().iter().map(|cell| cell.map(|cell| cell * 0.1 - 5.0)).collect();
    folder.run("gdal_translate -a_scale 0.1 -a_offset -5 in.tif scaled.tif");
    folder.run("gdalbuildvrt -separate both.vrt in.tif scaled.tif");
    for options in
        ["-co INTERLEAVE=PIXEL", &format!("-co INTERLEAVE=BAND -co SPARSE_OK=YES {TILES}")]
    {
        folder.run(&format!("gdal_translate -ot Int16 {options} both.vrt both.tif"));
        let bands = read_bands(folder.open("both.tif"), THREADS).unwrap();
        assert!(
            bands.iter().map(|band| cells(&band.values)).eq([sample(), scaled.clone()]),
            "{options}"
        );
    }
    assert!(
        cells(&read_raster(folder.open("both.tif"), Some(2), THREADS).unwrap().values) == scaled
    );
    assert_has(&folder.raster("both.tif").warnings[0], "read band 1 of 2");
    assert_has(
        read_raster(folder.open("both.tif"), Some(3), THREADS).unwrap_err(),
        "no band 3, only bands 1 to 2",
    );
}

#[test]
fn a_plain_tiff_takes_its_place_and_no_data_from_the_files_beside_it() {
    let Some(folder) = folder_with_sample() else { return };
    folder.run("gdal_translate -co PROFILE=BASELINE -co TFW=YES in.tif plain.tif");
    folder.write("plain.prj", folder.run("gdalsrsinfo -o wkt_esri EPSG:32633"));
    let raster = folder.raster("plain.tif");
    assert!(cells(&raster.values) == sample());
    let georef = raster.georef.unwrap();
    assert_eq!(
        (georef.transform.coefficients(), georef.crs.unwrap().epsg()),
        (TRANSFORM, Some(32633))
    );
    assert!(read_bytes(folder.bytes("plain.tif")).unwrap().georef.is_none());
    folder.write(
        "plain.tif.aux.xml",
        &folder.bytes("plain.tif.aux.xml")
            [..folder.text("plain.tif.aux.xml").find("</NoData").unwrap()],
    );
    assert_has(read_raster(folder.open("plain.tif"), None, THREADS).unwrap_err(), "cut short");
}

#[test]
fn a_large_raster_is_put_together_in_order() {
    let Some(folder) = folder_with_sample() else { return };
    for options in [
        &format!("-co SPARSE_OK=YES {TILES}"),
        "-ot Float64 -co BLOCKYSIZE=300",
        "-ot Float32 -co BLOCKYSIZE=300 -co COMPRESS=DEFLATE -co PREDICTOR=3",
    ] {
        folder.run(&format!("gdal_translate -outsize 700 300 {options} in.tif large.tif"));
        let expected = folder.cells_by_gdal("large.tif");
        assert!(cells(&folder.raster("large.tif").values) == expected, "{options}");
    }
}

#[test]
fn a_changed_byte_in_a_compressed_block_is_noticed() {
    let Some(folder) = folder_with_sample() else { return };
    for options in ["", TILES] {
        folder.run(&format!("gdal_translate -co COMPRESS=DEFLATE {options} in.tif out.tif"));
        let mut bytes = folder.bytes("out.tif");
        *bytes.last_mut().unwrap() ^= 1;
        assert_has(outcome(bytes), "damaged");
    }
}

#[test]
fn a_block_that_belies_the_headers_width_is_refused() {
    let Some(folder) = folder_with_sample() else { return };
    folder.run("gdal_translate -co COMPRESS=DEFLATE in.tif out.tif");
    for width in [COLS - 1, COLS + 1] {
        let mut bytes = folder.bytes("out.tif");
        bytes[18] = width as u8;
        assert_has(outcome(bytes), "damaged");
    }
}

#[test]
fn a_masks_header_is_held_to_the_limits_too() {
    let Some(folder) = folder_with_sample() else { return };
    folder.run(&format!(
        "gdal_translate -mask mask,1 --config GDAL_TIFF_INTERNAL_MASK YES {TILES} in.tif out.tif"
    ));
    let mut bytes = folder.bytes("out.tif");
    let entry = [0x42, 1, 3, 0, 1, 0, 0, 0, 16, 0];
    let tile_width = bytes.windows(10).rposition(|window| window == entry).unwrap();
    // Only the mask's width changes, to a long, so that one tile spans each row of tiles.
    bytes[tile_width + 2] = 4;
    bytes[tile_width + 8..][..4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    assert_has(outcome(bytes), "damaged: it has too many strips or tiles");
}

#[test]
fn damaged_and_unsupported_files_are_refused() {
    let Some(folder) = folder_with_sample() else { return };
    let whole = folder.bytes("in.tif");
    for length in (4..whole.len()).step_by(7) {
        assert_has(outcome(&whole[..length]), "cut short");
    }
    // The first two tags are the width and the height.
    for (side, error) in
        [(60_000_u16, "the header claims 60000 rows of 60000"), (65_535, "more than the limit")]
    {
        let mut bytes = whole.clone();
        [18, 30].into_iter().for_each(|at| bytes[at..at + 2].copy_from_slice(&side.to_le_bytes()));
        assert_has(outcome(bytes), error);
    }
    for (options, error) in
        [("-co COMPRESS=LZMA", "LZMA is not supported"), ("-ot CFloat32", "f: ")]
    {
        folder.run(&format!("gdal_translate {options} in.tif out.tif"));
        assert_has(read_bytes(folder.bytes("out.tif")).unwrap_err(), error);
    }
}

#[test]
#[ignore = "reads ../shared"]
fn real_rasters_read_as_gdal_reads_them() {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data");
    assert!(data.exists(), "../shared/data is absent");
    let Some(folder) = Folder::with_gdal() else { return };
    let entries = ["", "wildfire", "wildfire/vermont"]
        .into_iter()
        .flat_map(|part| data.join(part).read_dir().unwrap());
    let paths: Vec<_> = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension() == Some("tif".as_ref()))
        .collect();
    assert!(!paths.is_empty());
    for path in paths {
        folder.write("real.tif", std::fs::read(&path).unwrap());
        let bands = read_bands(File::open(&path).unwrap(), THREADS).unwrap();
        assert!(
            bands.iter().flat_map(|band| cells(&band.values)).eq(folder.cells_by_gdal("real.tif")),
            "{path:?}"
        );
        folder
            .write_raster("out.tif", (1, 1), CellType::U8, bands[0].georef.as_ref(), |_, _| ())
            .unwrap();
        let (lon, lat) = bands[0].georef.as_ref().unwrap().lonlat(300.0, 200.0).unwrap();
        let expected = folder.pipe("gdaltransform -output_xy -t_srs EPSG:4326 out.tif", "200 300");
        assert_near(&[lon, lat], &numbers(&expected), 1e-7);
        assert_eq!(
            expected,
            folder.pipe("gdaltransform -output_xy -t_srs EPSG:4326 real.tif", "200 300")
        );
    }
}

#[test]
fn jpeg_and_webp_are_read() {
    let Some(folder) = Folder::with_gdal() else { return };
    for options in ["COMPRESS=JPEG", "COMPRESS=WEBP -co WEBP_LOSSLESS=YES"] {
        folder.run(&format!("gdal_create -outsize 300 300 -bands 3 -burn 128 -co {options} a.tif"));
        assert!(cells(&folder.raster("a.tif").values) == vec![Some(128.0); 90_000], "{options}");
    }
}
