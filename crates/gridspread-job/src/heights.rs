//! From a raster of elevations, as its file holds them, to heights in metres.

use gridspread_io::{VOID_MARKS, to_metres};

use crate::error::{Error, Result};
use crate::layer::{Layer, find_cell};

/// No ground is this many metres from sea level, and SRTM's voids are just beyond it.
const OUT_OF_REACH: f64 = 32_767.0;

/// Converts a layer of heights to metres, and finds the voids that its file does not declare.
///
/// The usual marks become no-data, with a warning. Any other impossible height is an error.
pub(crate) fn in_metres(layer: &mut Layer) -> Result<()> {
    let (name, unit) = (&layer.map.name, layer.metres_per_value.take().unwrap_or(1.0));
    let is_mark = |value: f64| VOID_MARKS.contains(&value);
    let is_impossible = |value: f64| {
        let is_far = (value * unit).abs() >= OUT_OF_REACH;
        (is_far | (value == -32_768.0) | (value == -32_767.0)) & value.is_finite()
    };
    let odd = find_cell(&layer.values, |value| is_mark(value) | is_impossible(value));
    if let Some(((row, col), mark)) = odd {
        if let Some(((row, col), value)) =
            find_cell(&layer.values, |it| is_impossible(it) && !is_mark(it))
        {
            return Err(Error::input(format!(
                "{name}: the height at row {row}, column {col} is {value:?}, which no ground has; \
                 if it marks a void, make it the raster's no-data value, as `gdal_edit.py -a_nodata` does"
            )));
        }
        layer.warnings.push(format!(
            "{name}: heights of {mark}, as at row {row}, column {col}, are taken to be no-data"
        ));
    }
    if odd.is_some() || unit != 1.0 {
        layer.values = to_metres(name, &layer.values, unit)?;
    }
    Ok(())
}
