//! Rasters and features, read and laid on a map.

use gridspread::{Cell, Values};
use gridspread_geo::{Crs, Map};
use gridspread_io::{self as io, Collection, Features, Notation, Shapes, Wanted};

use crate::error::{Error, Result};
use crate::input::Input;

/// What follows a value that no cell should hold.
pub(crate) const DECLARE_NODATA: &str =
    "if that marks missing data, declare it as the raster's no-data value";

/// A raster that has been read.
#[derive(Clone, Debug)]
pub(crate) struct Layer {
    pub values: Values<'static>,
    pub map: Map,
    /// How its cells were typed.
    pub notation: Notation,
    /// The unit of its values, if its file says that they are lengths.
    pub metres_per_value: Option<f64>,
    pub warnings: Vec<String>,
}

impl Layer {
    /// Reads one band, from 1. By default it is the first.
    pub fn load(input: &Input, band: Option<usize>, threads: usize) -> Result<Self> {
        let Input::Array { map, bands } = input else {
            return input.keep(format_args!("band {band:?}"), |file| {
                Ok(Self::of(file.name(), io::read_raster(file.open()?, band, threads)?))
            });
        };
        check_band(band)?;
        let values = bands.first().ok_or_else(|| {
            Error::usage(format!("{}: is chunked, but is needed in memory", map.name))
        })?;
        Ok(Self::bare(values.clone(), (**map).clone()))
    }

    pub fn bare(values: Values<'static>, map: Map) -> Self {
        Self {
            values,
            metres_per_value: map.crs().and_then(Crs::metres_per_height),
            map,
            notation: Notation::Binary,
            warnings: Vec::new(),
        }
    }

    pub fn of(name: String, raster: io::Raster) -> Self {
        let map = Map::new(name, raster.values.shape(), raster.georef);
        let io::Raster { values, notation, metres_per_value, warnings, .. } = raster;
        Self { values, map, notation, metres_per_value, warnings }
    }

    /// Calls `visit` with each cell that is neither 0 nor missing, and its value.
    pub fn marked_cells(&self, mut visit: impl FnMut(Cell, f64)) {
        let mut values = vec![0.0; self.values.cols()];
        for row in 0..self.values.rows() {
            self.values.read((row, 0), &mut values);
            for (col, &value) in values.iter().enumerate() {
                if value != 0.0 && !value.is_nan() {
                    visit((row, col), value);
                }
            }
        }
    }
}

/// The first cell whose value passes `test`, and that value.
pub(crate) fn find_cell(values: &Values, test: impl Fn(f64) -> bool) -> Option<(Cell, f64)> {
    let mut line = vec![0.0; values.cols()];
    (0..values.rows()).find_map(|row| {
        values.read((row, 0), &mut line);
        // A fold has no early exit, so it runs on vectors.
        let has_any = line.iter().fold(false, |any, &value| any | test(value));
        let col = has_any.then(|| line.iter().position(|&value| test(value)))??;
        Some(((row, col), line[col]))
    })
}

/// Refuses any band of an array but the first.
pub(crate) fn check_band(band: Option<usize>) -> Result<()> {
    match band {
        None | Some(1) => Ok(()),
        Some(_) => Err(Error::usage("`$band`: an array has only one band")),
    }
}

/// What a file of places, barriers or zones holds.
#[derive(Clone)]
pub(crate) enum Overlay<C = Features> {
    Raster(Box<Layer>),
    Features(C),
}

impl Overlay {
    /// Reads places or zones: a raster, a vector file or a table. The user's field is the id.
    pub fn read(input: &Input, map: &Map, threads: usize) -> Result<Self> {
        input.keep("zones", |file| read_overlay(file, map, threads, Wanted::PLACES))
    }
}

impl Overlay<Shapes> {
    /// As [`read_shapes`], for a file that may also be a raster.
    pub fn read_shapes(input: &Input, map: &Map, threads: usize, wanted: Wanted) -> Result<Self> {
        input.keep(format_args!("overlay {wanted:?}"), |file| {
            read_overlay(file, map, threads, wanted)
        })
    }
}

pub(crate) fn read_overlay<C: Collection>(
    input: &Input,
    map: &Map,
    threads: usize,
    wanted: Wanted,
) -> Result<Overlay<C>> {
    let mut layer = if let Input::Array { .. } = input {
        Layer::load(input, None, threads)?
    } else {
        let (file, selector) = input.open_selected()?;
        match io::read_overlay(file, selector, wanted, map, threads)? {
            io::Overlay::Raster(raster) => Layer::of(input.name(), raster),
            io::Overlay::Features(features) => return Ok(Overlay::Features(features)),
        }
    };
    map.adopt(&mut layer.map);
    Ok(Overlay::Raster(Box::new(layer)))
}

/// Reads features with all their properties, for an option that has no use for a field.
pub(crate) fn read_features(input: &Input, map: &Map) -> Result<Features> {
    let (file, selector) = input.open_selected()?;
    Ok(io::read_vectors(file, selector, Wanted::default(), map, 1)?)
}

/// Reads shapes with a class each, however many there are.
pub(crate) fn read_shapes(
    input: &Input,
    map: &Map,
    threads: usize,
    wanted: Wanted,
) -> Result<Shapes> {
    input.keep(format_args!("shapes {wanted:?}"), |input| {
        let (file, selector) = input.open_selected()?;
        Ok(io::read_vectors(file, selector, wanted, map, threads)?)
    })
}
