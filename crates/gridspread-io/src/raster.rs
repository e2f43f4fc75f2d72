//! A grid of numbers from a file of any format.

use gridspread::Values;

use crate::{Error, Format, Georef, Input, Notation, Result};
use crate::{esri_ascii, geotiff, grey_png, npy, read_text_grid};

/// One band of a file.
#[derive(Clone, Debug)]
pub struct Raster {
    /// The cells, with no-data, scale and offset resolved.
    pub values: Values<'static>,
    /// Where it lies.
    pub georef: Option<Georef>,
    /// How its cells were written down.
    pub notation: Notation,
    /// What the file calls the band.
    pub band_name: Option<String>,
    /// What the user should know about how the file was read.
    pub warnings: Vec<String>,
}

impl Raster {
    /// Bare values, from no file.
    pub fn new(values: Values<'static>) -> Self {
        Self {
            values,
            georef: None,
            notation: Notation::Binary,
            band_name: None,
            warnings: Vec::new(),
        }
    }

    /// Values placed by a file, with a warning if its CRS cannot be used.
    pub(crate) fn placed(file: &str, values: Values<'static>, georef: Option<Georef>) -> Self {
        let crs = georef.as_ref().and_then(|georef| georef.crs.as_ref());
        let warning = crs.and_then(|crs| {
            Some(format!(
                "{file}: its CRS, {crs}, cannot be converted to lon/lat: {}",
                crs.problem()?
            ))
        });
        Self { georef, warnings: warning.into_iter().collect(), ..Self::new(values) }
    }
}

/// Reads one band, numbered from 1. `None` is the first, with a warning if there are others.
pub fn read_raster(input: Input, band: Option<usize>) -> Result<Raster> {
    let format = input.format();
    if format != Format::Tiff {
        band_index(input.name(), band, 1)?;
    }
    match format {
        Format::Tiff => geotiff::Reader::open(input)?.band(band),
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
        Format::Tiff => geotiff::Reader::open(input)?.bands(),
        _ => Ok(vec![read_raster(input, None)?]),
    }
}

/// The index from 0 of a band numbered from 1.
pub(crate) fn band_index(file: &str, band: Option<usize>, count: usize) -> Result<usize> {
    match band.unwrap_or(1) {
        band if (1..=count).contains(&band) => Ok(band - 1),
        band if count == 1 => {
            Err(Error::invalid(file, format!("there is no band {band}, only band 1")))
        }
        band => {
            Err(Error::invalid(file, format!("there is no band {band}, only bands 1 to {count}")))
        }
    }
}
