//! The names behind the numbers in a raster of sources.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use gridspread_io::write_atomic;

use super::places::Resolved;
use crate::words::plain;
use crate::{Error, Result};

/// Opens the key, and marks it as ours to replace.
const OPENING: &str = "<PAMDataset>\n<!-- The sources, from gridspread. -->\n";

/// GDAL's codes: type 0 is an integer and 2 text; usage 5 is the cell's value and 2 a name.
const COLUMNS: [(&str, u8, u8); 3] = [("number", 0, 5), ("id", 2, 0), ("name", 2, 2)];

/// Writes GDAL's sidecar, which QGIS and ArcGIS show as the raster's attribute table. Sources
/// without names need none, so the key of an earlier raster is then removed.
pub(super) fn write(raster: &Path, sources: &Resolved) -> Result<()> {
    let mut path = PathBuf::from(raster);
    path.as_mut_os_string().push(".aux.xml");
    if sources.places.iter().any(|place| place.label.is_named()) {
        Ok(write_atomic(&path, |out| write_table(out, sources))?)
    } else if std::fs::read_to_string(&path).is_ok_and(|text| text.starts_with(OPENING)) {
        std::fs::remove_file(&path).map_err(|cause| Error::os(&path, &cause))
    } else {
        Ok(())
    }
}

fn write_table(out: &mut impl Write, sources: &Resolved) -> io::Result<()> {
    write!(out, "{OPENING}<PAMRasterBand band=\"1\">")?;
    writeln!(out, "<GDALRasterAttributeTable tableType=\"thematic\">")?;
    for (index, (name, kind, usage)) in COLUMNS.iter().enumerate() {
        let field = format!("<Name>{name}</Name><Type>{kind}</Type><Usage>{usage}</Usage>");
        writeln!(out, "<FieldDefn index=\"{index}\">{field}</FieldDefn>")?;
    }
    for (index, label) in sources.places.iter().map(|place| &place.label).enumerate() {
        let (number, id, name) = (label.number, escape(&label.id), escape(label.text()));
        writeln!(out, "<Row index=\"{index}\"><F>{number}</F><F>{id}</F><F>{name}</F></Row>")?;
    }
    writeln!(out, "</GDALRasterAttributeTable></PAMRasterBand>\n</PAMDataset>")
}

fn escape(text: &str) -> String {
    plain(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
