//! NumPy's `.npy` files.

use std::io::{self, Read, Write};

use bytemuck::Pod;
use gridspread::{Number, Values};
use half::f16;
use ndarray_npy::npy::header::{Header, Layout};

use crate::error::quoted;
use crate::limits::{allocate, check_claim, check_shape};
use crate::rows::{CellType, Rows};
use crate::{Error, Input, Output, Result};

/// NumPy itself refuses a longer header.
const MAX_HEADER_BYTES: usize = 10_000;

/// The header of an array of numbers has a bracket for the whole and one for the shape.
const HEADER_BRACKETS: usize = 2;

/// How much of a column-major array is turned at a time.
const SLAB_COLUMNS: usize = 64;

struct Array {
    input: Input,
    shape: (usize, usize),
    column_major: bool,
    swapped: bool,
    /// The bytes that follow the header.
    available: u64,
}

pub(crate) fn read(mut input: Input) -> Result<Values<'static>> {
    let name = input.name().to_owned();
    let (header, length) = read_header(&mut input).map_err(|why| Error::invalid(&name, why))?;
    let descriptor = header.type_descriptor.as_string().map_or("", String::as_str);
    let foreign = if cfg!(target_endian = "little") { '>' } else { '<' };
    let array = Array {
        shape: grid_shape(&header.shape).ok_or_else(|| {
            Error::invalid(
                &name,
                format!("a grid has two dimensions, but this array's shape is {:?}", header.shape),
            )
        })?,
        column_major: header.layout.is_fortran(),
        swapped: descriptor.starts_with(foreign),
        available: input.size.saturating_sub(length as u64),
        input,
    };
    match descriptor.trim_start_matches(['<', '>', '|', '=']) {
        "u1" | "b1" => array.values(|cell: u8| cell),
        "i1" => array.values(|cell: i8| cell),
        "u2" => array.values(|cell: u16| cell),
        "i2" => array.values(|cell: i16| cell),
        "u4" => array.values(|cell: u32| cell),
        "i4" => array.values(|cell: i32| cell),
        "u8" => array.values(|cell: u64| cell),
        "i8" => array.values(|cell: i64| cell),
        "f2" => array.values(|bits| f16::from_bits(bits).to_f32()),
        "f4" => array.values(|cell: f32| cell),
        "f8" => array.values(|cell: f64| cell),
        _ => Err(Error::invalid(
            &name,
            format!(
                "the array's type, {}, is not an integer or a float of up to 64 bits",
                quoted(descriptor)
            ),
        )),
    }
}

/// The header and its length. Its size is checked here, because the parser trusts it.
fn read_header(input: &mut Input) -> std::result::Result<(Header, usize), String> {
    let damaged =
        |error: &dyn std::fmt::Display| format!("the .npy header is cut short or damaged: {error}");
    let mut bytes = vec![0; 12];
    input.source.read_exact(&mut bytes).map_err(|error| damaged(&error))?;
    let length = match bytes[6..] {
        [1, _, low, high, ..] => 10 + usize::from(u16::from_le_bytes([low, high])),
        [_, _, a, b, c, d] => 12_usize.saturating_add(u32::from_le_bytes([a, b, c, d]) as usize),
        _ => 0,
    };
    if !(12..=MAX_HEADER_BYTES).contains(&length) {
        return Err(damaged(&format!("it claims {length} bytes")));
    }
    bytes.resize(length, 0);
    input.source.read_exact(&mut bytes[12..]).map_err(|error| damaged(&error))?;
    if bytes[10..].iter().filter(|byte| b"{[(".contains(byte)).count() > HEADER_BRACKETS {
        return Err("the array holds records, not plain numbers".into());
    }
    Ok((Header::from_reader(&mut &bytes[..]).map_err(|_| damaged(&"it is not NumPy's"))?, length))
}

/// A list is one row, and a raster library's axis of one band is dropped.
fn grid_shape(shape: &[usize]) -> Option<(usize, usize)> {
    match *shape {
        [cols] => Some((1, cols)),
        [rows, cols] | [1, rows, cols] | [rows, cols, 1] => Some((rows, cols)),
        _ => None,
    }
}

impl Array {
    /// Reads cells stored as `S`, a slab at a time so that there is never a second copy.
    fn values<S: Pod, T: Number + Pod>(
        mut self,
        convert: impl Fn(S) -> T,
    ) -> Result<Values<'static>> {
        let (name, (rows, cols)) = (self.input.name().to_owned(), self.shape);
        let count = check_shape(&name, rows, cols)?;
        check_claim(&name, self.shape, count as u64 * size_of::<S>() as u64, self.available)?;
        let mut cells: Vec<T> = allocate(&name, count)?;
        let slab_cells = if self.column_major { SLAB_COLUMNS * rows } else { 1 << 14 };
        let mut slab: Vec<S> = allocate(&name, slab_cells.min(count))?;
        for start in (0..count).step_by(slab_cells) {
            let slab = &mut slab[..slab_cells.min(count - start)];
            self.fill(slab).map_err(|error| Error::os(&name, error))?;
            if self.column_major {
                for (row, cells) in cells.chunks_exact_mut(cols).enumerate() {
                    let stored = slab[row..].iter().step_by(rows);
                    cells[start / rows..]
                        .iter_mut()
                        .zip(stored)
                        .for_each(|(cell, &s)| *cell = convert(s));
                }
            } else {
                cells[start..].iter_mut().zip(&*slab).for_each(|(cell, &s)| *cell = convert(s));
            }
        }
        Values::new(rows, cols, cells).map_err(|error| Error::invalid(&name, error))
    }

    fn fill<S: Pod>(&mut self, slab: &mut [S]) -> io::Result<()> {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(slab);
        self.input.source.read_exact(bytes)?;
        if self.swapped {
            bytes.chunks_exact_mut(size_of::<S>()).for_each(<[u8]>::reverse);
        }
        Ok(())
    }
}

/// A missing float is infinity.
pub(crate) fn write(output: &mut Output, rows: &Rows) -> io::Result<()> {
    let descriptor = match rows.cell_type {
        CellType::F64 => "'<f8'",
        CellType::F32 => "'<f4'",
        CellType::I32 => "'<i4'",
        CellType::U8 => "'|u1'",
    };
    let header = Header {
        type_descriptor: descriptor.parse().map_err(io::Error::other)?,
        layout: Layout::Standard,
        shape: vec![rows.shape.0, rows.shape.1],
    };
    output.write_all(&header.to_bytes().map_err(io::Error::other)?)?;
    let missing = if rows.cell_type.is_float() { f64::INFINITY } else { rows.cell_type.nodata() };
    let encode = |cells: &[f64]| Ok(rows.cell_type.to_bytes(cells, missing));
    rows.in_strips(encode, |_, bytes| output.write_all(bytes))
}
