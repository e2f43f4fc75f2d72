//! Reads a raster in any format.

use crate::raster::band_index;
use crate::{Error, Format, Input, Raster, Result, Text};
use crate::{esri_ascii, geotiff, grey_png, npy, text_grid};

/// Reads one band, numbered from 1. `None` is the first, with a warning if there are others.
pub fn read_raster(input: Input, band: Option<usize>) -> Result<Raster> {
    let format = input.format();
    if format != Format::Tiff {
        band_index(input.name(), band, 1)?;
    }
    match format {
        Format::Tiff => geotiff::read_band(input, band),
        Format::Png => grey_png::read(input),
        Format::Npy => npy::read(input).map(Raster::new),
        Format::EsriAscii => esri_ascii::read(input),
        Format::Text => read_text_grid(input.text()?),
        Format::GeoJson => {
            Err(Error::invalid(input.name(), "this is GeoJSON, where a grid is needed"))
        }
    }
}

/// Reads every band.
pub fn read_bands(input: Input) -> Result<Vec<Raster>> {
    match input.format() {
        Format::Tiff => geotiff::read_bands(input),
        _ => Ok(vec![read_raster(input, None)?]),
    }
}

/// Reads a grid of numbers. `#`, an empty field, `NaN`, `NA` and `null` are no-data.
pub fn read_text_grid(text: Text) -> Result<Raster> {
    let mut warnings = Vec::new();
    let (values, notation) = text_grid::read_numbers(text, &mut warnings)?;
    Ok(Raster { notation, warnings, ..Raster::new(values) })
}
