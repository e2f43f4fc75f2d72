//! The largest inputs that are read. Anything larger is refused before memory is taken for it.

use std::io;

use gridspread_geo::regrid::MAX_CELLS;

use crate::{Error, Result};

/// The most bytes in a text file, or in anything that arrives through a pipe.
pub(crate) const MAX_BYTES: u64 = 4 << 30;

/// The most bands read from one file at once.
pub(crate) const MAX_BANDS: usize = 64;

/// The most rows in a table, and features in a GeoJSON file or a file of places.
pub(crate) const MAX_RECORDS: usize = 10_000_000;

/// The most vertices in a file of roads, water or barriers.
pub(crate) const MAX_VERTICES: usize = 1_000_000_000;

/// The most columns in a table, as in a spreadsheet.
pub(crate) const MAX_COLUMNS: usize = 16_384;

/// The most bytes in a TIFF's tile or strip that the file stores in next to nothing.
const MAX_FLAT_BLOCK: u64 = 256 << 20;

/// The most that DEFLATE can shrink anything by.
pub(crate) const DEFLATE_RATIO: u64 = 1032;

/// The number of cells in a raster of this shape, unless that is none or more than [`MAX_CELLS`].
pub(crate) fn check_shape(file: &str, rows: usize, cols: usize) -> Result<usize> {
    match rows.checked_mul(cols) {
        Some(0) => Err(Error::invalid(file, "the grid has no cells")),
        Some(cells) if cells <= MAX_CELLS => Ok(cells),
        _ => Err(Error::invalid(
            file,
            format!("{rows} rows of {cols} are more than the limit of {MAX_CELLS} cells"),
        )),
    }
}

/// Refuses a header that describes more bytes than the file can supply.
pub(crate) fn check_claim(file: &str, shape: (usize, usize), needs: u64, holds: u64) -> Result<()> {
    if needs <= holds {
        return Ok(());
    }
    let (rows, cols) = shape;
    let message = format!(
        "the header claims {rows} rows of {cols}, more than the file holds: it is cut short or damaged"
    );
    Err(Error::invalid(file, message))
}

/// Refuses a huge block of a TIFF whose `stored` size puts no bound on its `bytes`.
pub(crate) fn check_flat_block(file: &str, bytes: u64, stored: u64) -> Result<()> {
    if bytes <= MAX_FLAT_BLOCK.max(stored.saturating_mul(DEFLATE_RATIO)) {
        return Ok(());
    }
    let limit = MAX_FLAT_BLOCK >> 20;
    let message = format!(
        "the header claims a tile or strip of {bytes} bytes, stored in {stored}: the limit is {limit} MiB"
    );
    Err(Error::invalid(file, message))
}

/// The error for a file with over `limit` of these `things`.
pub(crate) fn too_many(file: &str, limit: usize, things: &str) -> Error {
    Error::invalid(file, format!("there are more than the limit of {limit} {things}"))
}

/// Zeroed cells, or an error in place of an abort where memory is short.
pub(crate) fn allocate<T: bytemuck::Zeroable>(file: &str, cells: usize) -> Result<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(cells).map_err(|()| out_of_memory(file, cells))
}

pub(crate) fn out_of_memory(file: &str, cells: usize) -> Error {
    let message = format!("not enough memory for {cells} cells");
    Error::os(file, io::Error::new(io::ErrorKind::OutOfMemory, message))
}

/// A list of a file's rows, or an error in place of an abort where memory is short.
pub(crate) fn collect<T>(file: &str, mut rows: impl Iterator<Item = T>) -> Result<Vec<T>> {
    let mut list = Vec::new();
    list.try_reserve_exact(rows.size_hint().0).map_err(|_| no_room_for_rows(file))?;
    rows.try_for_each(|row| push(file, &mut list, row))?;
    Ok(list)
}

pub(crate) fn push<T>(file: &str, list: &mut Vec<T>, row: T) -> Result<()> {
    list.try_reserve(1).map(|()| list.push(row)).map_err(|_| no_room_for_rows(file))
}

fn no_room_for_rows(file: &str) -> Error {
    Error::os(file, io::Error::new(io::ErrorKind::OutOfMemory, "not enough memory for its rows"))
}
