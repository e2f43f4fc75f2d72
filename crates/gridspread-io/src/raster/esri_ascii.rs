//! ESRI ASCII grids: a few lines of keys and values, then the cells.

use std::io::Write;
use std::path::Path;

use gridspread_geo::{Georef, Transform};

use super::ascii_header::Header;
use super::rows::{Rows, Spelling};
use crate::file::{prj, sidecars};
use crate::text::number::is_missing;
use crate::{Batch, File, Raster, Result};

/// The no-data value of a file whose header gives none, as ESRI defines the format.
const DEFAULT_NODATA: f64 = -9999.0;

/// The format has no infinity, so this stands for it in a raster that needs one.
const HUGE: [&str; 2] = ["-1e30", "1e30"];

const KEYS: &[&str] = &[
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

pub(crate) fn read(file: File, threads: usize) -> Result<Raster> {
    let crs = prj::beside(&file)?;
    let text = file.text()?;
    let header = Header::read(&text, KEYS)?;
    let shape = (header.count("nrows")?, header.count("ncols")?);
    let georef = Georef { transform: transform(&header, shape.0)?, crs };
    let nodata = match header.value("nodata_value") {
        None => Some(DEFAULT_NODATA),
        Some(word) if is_missing(word) => None,
        Some(_) => header.number("nodata_value")?,
    };
    let values = header.cells(shape, nodata, &[], threads)?;
    let mut raster = Raster::placed(text.name(), values, Some(georef));
    raster.warnings.extend(header.doubt(shape));
    Ok(raster)
}

fn transform(header: &Header, rows: usize) -> Result<Transform> {
    // The value of `key`, or failing that of `other`, and whether it was the other.
    let either = |key, other| -> Result<_> {
        let own = header.number(key)?.map(|value| (value, false));
        own.or(header.number(other)?.map(|value| (value, true))).ok_or_else(|| header.lacks(key))
    };
    let (width, height) = (either("cellsize", "dx")?.0, either("cellsize", "dy")?.0);
    let edge = |(value, centred), size: f64| if centred { value - size / 2.0 } else { value };
    let left = edge(either("xllcorner", "xllcenter")?, width);
    let bottom = edge(either("yllcorner", "yllcenter")?, height);
    Transform::north_up(left, bottom + rows as f64 * height, width, height)
        .filter(Transform::is_north_up)
        .ok_or_else(|| header.text.error("the corner must be finite and the cell size positive"))
}

pub(crate) fn write(batch: &mut Batch, path: &Path, raster: &Rows) -> Result<()> {
    let (rows, cols) = raster.shape;
    let transform = raster.georef.map(|georef| georef.transform);
    let (left, bottom) =
        transform.map_or((0.0, 0.0), |transform| transform.to_map(rows as f64, 0.0));
    let (width, height) = transform.map_or((1.0, 1.0), |transform| transform.cell_size());
    // GDAL and QGIS read `dx` and `dy`; ArcGIS needs square cells.
    let size = match (width / height - 1.0).abs() < 1e-9 {
        true => format!("cellsize {height}"),
        false => format!("dx {width}\ndy {height}"),
    };
    // GDAL takes the cells for integers unless it sees a decimal point.
    let nodata = match raster.cell_type.nodata().is_nan() {
        true => HUGE[0].into(),
        false => {
            format!("{:.*}", usize::from(raster.cell_type.is_float()), raster.cell_type.nodata())
        }
    };
    let spelling =
        Spelling { separator: b' ', missing: &nodata, infinities: HUGE, keeps_point: false };
    batch.write(path, |output| {
        writeln!(output, "ncols {cols}\nnrows {rows}\nxllcorner {left}\nyllcorner {bottom}")?;
        writeln!(output, "{size}\nNODATA_value {nodata}")?;
        raster.write_lines(output, spelling)
    })?;
    sidecars::write_prj(batch, path, raster.georef.and_then(|georef| georef.crs.as_ref()))
}
