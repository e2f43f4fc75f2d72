//! A raster that a run gives.

use std::path::Path;

use gridspread::{Cell, Grid};
use gridspread_geo::{Georef, Map};
use gridspread_io::{self as io, Batch, CellType, RasterFormat};

use crate::error::Result;
use crate::options::Dtype;
use crate::places::Resolved;

/// What the cells of a raster are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cells {
    Real(Dtype),
    /// Reals that may be negative, so that no number can stand for none.
    Signed(Dtype),
    /// Reals whose two infinities are values. None is NaN.
    Extended(Dtype),
    /// Whole times, which a file holds as reals.
    Tick,
    /// The number of a source or a bomb, from 1.
    Number,
    /// A code below 255.
    Code,
}

/// Fills one whole row. NaN and infinity are missing.
type ReadRow<'r> = Box<dyn Fn(usize, &mut [f64]) + Send + Sync + 'r>;

pub struct Raster<'r> {
    pub shape: (usize, usize),
    pub georef: Option<Georef>,
    pub cells: Cells,
    pub read_row: ReadRow<'r>,
    /// The places that its numbers stand for.
    pub(crate) key: Option<&'r Resolved>,
}

impl<'r> Raster<'r> {
    pub(crate) fn by_rows(
        map: &Map,
        cells: Cells,
        read_row: impl Fn(usize, &mut [f64]) + Send + Sync + 'r,
    ) -> Self {
        let (shape, georef) = (map.shape, map.georef.clone());
        Self { shape, georef, cells, read_row: Box::new(read_row), key: None }
    }

    pub(crate) fn by_cells(
        map: &Map,
        cells: Cells,
        value: impl Fn(Cell) -> Option<f64> + Send + Sync + 'r,
    ) -> Self {
        Self::by_rows(map, cells, move |row, out| {
            for (col, out) in out.iter_mut().enumerate() {
                *out = value((row, col)).unwrap_or(f64::NAN);
            }
        })
    }

    /// Every cell, through `convert`.
    pub(crate) fn to_grid<T: Clone + Default>(&self, convert: impl Fn(f64) -> T) -> Grid<T> {
        let (rows, cols) = self.shape;
        let (mut grid, mut line) = (Grid::filled(rows, cols, T::default()), vec![0.0; cols]);
        for (row, out) in grid.as_mut_slice().chunks_mut(cols).enumerate() {
            (self.read_row)(row, &mut line);
            out.iter_mut().zip(&line).for_each(|(out, &value)| *out = convert(value));
        }
        grid
    }

    /// A GIS raster of places that have ids or names gets them in an attribute table beside it.
    pub(super) fn write(&self, batch: &mut Batch, path: &Path, threads: usize) -> Result<()> {
        let cell_type = match self.cells {
            Cells::Real(Dtype::Float64) | Cells::Tick => CellType::F64,
            Cells::Real(Dtype::Float32) => CellType::F32,
            Cells::Signed(Dtype::Float64) => CellType::SignedF64,
            Cells::Signed(Dtype::Float32) => CellType::SignedF32,
            Cells::Extended(Dtype::Float64) => CellType::ExtendedF64,
            Cells::Extended(Dtype::Float32) => CellType::ExtendedF32,
            Cells::Number => CellType::I32,
            Cells::Code => CellType::U8,
        };
        let georef = self.georef.as_ref();
        io::write_raster(batch, path, self.shape, cell_type, georef, threads, &*self.read_row)?;
        let is_for_gis =
            matches!(RasterFormat::of(path), Some(RasterFormat::Tiff | RasterFormat::EsriAscii));
        let is_named = |key: &&Resolved| key.places.iter().any(|place| place.label.is_named());
        let Some(key) = self.key.filter(|_| is_for_gis).filter(is_named) else { return Ok(()) };
        let labels = key.places.iter().map(|place| &place.label);
        let rows = labels.map(|it| (it.number, it.id.as_str(), it.text()));
        Ok(io::write_attribute_table(batch, path, &rows.collect::<Vec<_>>())?)
    }
}
