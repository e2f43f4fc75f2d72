//! NumPy's `.npy` files.

use std::io::{self, Read, Write};

use bytemuck::Pod;
use gridspread::{Number, Values};
use half::f16;
use serde::Deserialize;

use super::rows::{CellType, Rows};
use crate::error::quoted;
use crate::file::limits::{allocate, check_claim, check_shape};
use crate::{Error, File, Output, Result};

/// NumPy itself refuses a longer header.
const MAX_HEADER_BYTES: usize = 10_000;

/// The header of an array of numbers has a bracket for the whole and one for the shape.
const HEADER_BRACKETS: usize = 2;

/// How much of a column-major array is turned at a time.
const SLAB_COLUMNS: usize = 64;

/// A written header is padded to a multiple of this many bytes.
const ALIGNMENT: usize = 64;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    descr: String,
    fortran_order: bool,
    shape: Vec<usize>,
}

impl Header {
    /// After the version and the length comes a Python dictionary, which is respelt as JSON.
    fn parse(bytes: &[u8]) -> Option<Self> {
        let dictionary = match bytes.get(6..)? {
            [1, 0, _, _, text @ .., b'\n'] | [2 | 3, 0, _, _, _, _, text @ .., b'\n'] => text,
            _ => return None,
        };
        let mut json: String = str::from_utf8(dictionary).ok()?.split_whitespace().collect();
        let words = [("'", "\""), ("True", "true"), ("False", "false")];
        let brackets = [(",)", ")"), (",}", "}"), ("(", "["), (")", "]")];
        for (python, spelt) in words.into_iter().chain(brackets) {
            json = json.replace(python, spelt);
        }
        serde_json::from_str(&json).ok()
    }
}

struct Array {
    file: File,
    shape: (usize, usize),
    column_major: bool,
    swapped: bool,
    /// The bytes that follow the header.
    available: u64,
}

pub(crate) fn read(mut file: File) -> Result<Values<'static>> {
    let name = file.name().to_owned();
    let (header, length) = read_header(&mut file).map_err(|why| Error::invalid(&name, why))?;
    let descriptor = header.descr.as_str();
    let foreign = if cfg!(target_endian = "little") { '>' } else { '<' };
    let array = Array {
        shape: grid_shape(&header.shape).ok_or_else(|| {
            Error::invalid(
                &name,
                format!("a grid has two dimensions, but this array's shape is {:?}", header.shape),
            )
        })?,
        column_major: header.fortran_order,
        swapped: descriptor.starts_with(foreign),
        available: file.size().saturating_sub(length as u64),
        file,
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

/// The header and its length.
fn read_header(file: &mut File) -> std::result::Result<(Header, usize), String> {
    let damaged =
        |error: &dyn std::fmt::Display| format!("the .npy header is cut short or damaged: {error}");
    let mut bytes = vec![0; 12];
    file.read_exact(&mut bytes).map_err(|error| damaged(&error))?;
    let length = match bytes[6..] {
        [1, _, low, high, ..] => 10 + usize::from(u16::from_le_bytes([low, high])),
        [_, _, a, b, c, d] => 12_usize.saturating_add(u32::from_le_bytes([a, b, c, d]) as usize),
        _ => 0,
    };
    if !(12..=MAX_HEADER_BYTES).contains(&length) {
        return Err(damaged(&format!("it claims {length} bytes")));
    }
    bytes.resize(length, 0);
    file.read_exact(&mut bytes[12..]).map_err(|error| damaged(&error))?;
    if bytes[10..].iter().filter(|byte| b"{[(".contains(byte)).count() > HEADER_BRACKETS {
        return Err("the array holds records, not plain numbers".into());
    }
    Ok((Header::parse(&bytes).ok_or_else(|| damaged(&"it is not NumPy's"))?, length))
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
        let (name, (rows, cols)) = (self.file.name().to_owned(), self.shape);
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
        self.file.read_exact(bytes)?;
        if self.swapped {
            bytes.chunks_exact_mut(size_of::<S>()).for_each(<[u8]>::reverse);
        }
        Ok(())
    }
}

/// A missing float is infinity.
pub(crate) fn write(output: &mut Output, rows: &Rows) -> io::Result<()> {
    let descriptor = match rows.cell_type {
        CellType::F64 | CellType::SignedF64 | CellType::ExtendedF64 => "'<f8'",
        CellType::F32 | CellType::SignedF32 | CellType::ExtendedF32 => "'<f4'",
        CellType::I32 => "'<i4'",
        CellType::U8 => "'|u1'",
    };
    write_header(output, descriptor, rows.shape)?;
    let missing = if rows.cell_type.is_float() { f64::INFINITY } else { rows.cell_type.nodata() };
    let encode = |cells: &[f64]| Ok(rows.cell_type.to_bytes(cells, missing));
    rows.in_strips(&encode, &mut |_, bytes| output.write_all(bytes))
}

fn write_header(output: &mut Output, descriptor: &str, shape: (usize, usize)) -> io::Result<()> {
    const OPENING: &[u8] = b"\x93NUMPY\x01\0";
    let text = format!("{{'descr': {descriptor}, 'fortran_order': False, 'shape': {shape:?}}}");
    let before = OPENING.len() + size_of::<u16>();
    let length = (before + text.len() + 1).next_multiple_of(ALIGNMENT) - before;
    output.write_all(OPENING)?;
    output.write_all(&(length as u16).to_le_bytes())?;
    writeln!(output, "{text:<0$}", length - 1)
}
