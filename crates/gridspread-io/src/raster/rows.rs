//! A raster on its way to a file, and the encodings that the formats share.

use std::io::{self, Write};

use gridspread::threads;
use gridspread_geo::Georef;

use crate::Output;

/// About how many cells are encoded together: few enough to stay in a core's cache.
const STRIP_CELLS: usize = 1 << 15;

/// The type of the cells in a file that is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellType {
    /// 64-bit floats; no-data is -9999.
    F64,
    /// 32-bit floats; no-data is -9999.
    F32,
    /// 64-bit floats that may be -9999; no-data is NaN.
    SignedF64,
    /// The same in 32 bits.
    SignedF32,
    /// 64-bit floats whose two infinities are values; no-data is NaN.
    ExtendedF64,
    /// The same in 32 bits.
    ExtendedF32,
    /// Labels; no-data is -1.
    I32,
    /// Small codes; no-data is 255.
    U8,
}

impl CellType {
    pub(crate) fn is_float(self) -> bool {
        !matches!(self, Self::I32 | Self::U8)
    }

    pub(crate) fn keeps_infinity(self) -> bool {
        matches!(self, Self::ExtendedF64 | Self::ExtendedF32)
    }

    fn is_single(self) -> bool {
        matches!(self, Self::F32 | Self::SignedF32 | Self::ExtendedF32)
    }

    pub(crate) fn nodata(self) -> f64 {
        match self {
            Self::F64 | Self::F32 => -9999.0,
            Self::SignedF64 | Self::SignedF32 | Self::ExtendedF64 | Self::ExtendedF32 => f64::NAN,
            Self::I32 => -1.0,
            Self::U8 => 255.0,
        }
    }

    pub(crate) fn size(self) -> usize {
        match self {
            Self::F64 | Self::SignedF64 | Self::ExtendedF64 => 8,
            Self::F32 | Self::SignedF32 | Self::ExtendedF32 | Self::I32 => 4,
            Self::U8 => 1,
        }
    }

    /// The cells in little-endian order, with `missing` for those that have no value.
    pub(crate) fn to_bytes(self, cells: &[f64], missing: f64) -> Vec<u8> {
        let keeps_all = self.keeps_infinity();
        let cells =
            cells.iter().map(|&cell| if keeps_all | cell.is_finite() { cell } else { missing });
        match self {
            Self::F64 | Self::SignedF64 | Self::ExtendedF64 => {
                cells.map(f64::to_le_bytes).collect::<Vec<_>>().into_flattened()
            }
            Self::F32 | Self::SignedF32 | Self::ExtendedF32 => {
                cells.map(|cell| (cell as f32).to_le_bytes()).collect::<Vec<_>>().into_flattened()
            }
            Self::I32 => {
                cells.map(|cell| (cell as i32).to_le_bytes()).collect::<Vec<_>>().into_flattened()
            }
            Self::U8 => cells.map(|cell| cell as u8).collect(),
        }
    }

    /// Appends the shortest spelling that reads back as the same finite value.
    fn spell(self, value: f64, keeps_point: bool, text: &mut Vec<u8>) {
        let mut buffer = zmij::Buffer::new();
        let digits =
            if self.is_single() { buffer.format(value as f32) } else { buffer.format(value) };
        text.extend(
            digits.strip_suffix(".0").filter(|_| !keeps_point).unwrap_or(digits).as_bytes(),
        );
    }
}

/// How cells are written as text.
pub(crate) struct Spelling<'a> {
    pub(crate) separator: u8,
    /// What stands for a cell that has no value.
    pub(crate) missing: &'a str,
    /// Negative and positive infinity, where those are values.
    pub(crate) infinities: [&'a str; 2],
    /// Whether a whole number ends in `.0`.
    pub(crate) keeps_point: bool,
}

/// Turns the cells of a strip into its bytes.
type Encode<'a> = dyn Fn(&[f64]) -> io::Result<Vec<u8>> + Sync + 'a;

/// A raster on its way to a file.
pub(crate) struct Rows<'a> {
    pub(crate) shape: (usize, usize),
    pub(crate) cell_type: CellType,
    pub(crate) georef: Option<&'a Georef>,
    pub(crate) threads: usize,
    pub(crate) fill: &'a (dyn Fn(usize, &mut [f64]) + Sync),
}

impl Rows<'_> {
    pub(crate) fn strip_rows(&self) -> usize {
        (STRIP_CELLS / self.shape.1).clamp(1, self.shape.0)
    }

    /// Encodes strips of whole rows in parallel, and hands them to `emit` in order, numbered.
    pub(crate) fn in_strips(
        &self,
        encode: &Encode<'_>,
        emit: &mut dyn FnMut(usize, &[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let ((rows, cols), height) = (self.shape, self.strip_rows());
        let strip = |index: usize| {
            let mut cells = vec![0.0; height.min(rows - index * height) * cols];
            for (row, cells) in (index * height..).zip(cells.chunks_exact_mut(cols)) {
                (self.fill)(row, cells);
                self.check_range(row, cells)?;
            }
            encode(&cells)
        };
        let emit = |index, bytes: io::Result<Vec<u8>>| emit(index, &bytes?);
        threads::in_order(self.threads, rows.div_ceil(height), strip, emit)
    }

    /// Refuses a value that float32 would turn into infinity, which means a missing cell.
    fn check_range(&self, row: usize, cells: &[f64]) -> io::Result<()> {
        let overflows = |&cell: &f64| cell.is_finite() && (cell as f32).is_infinite();
        match self.cell_type.is_single().then(|| cells.iter().position(overflows)).flatten() {
            None => Ok(()),
            Some(col) => Err(io::Error::new(
                io::ErrorKind::InvalidData,
                format!(
                    "row {row}, column {col} is {:e}, more than float32 holds; make `$dtype` float64",
                    cells[col]
                ),
            )),
        }
    }

    /// Writes a line a row.
    pub(crate) fn write_lines(&self, output: &mut Output, spelling: Spelling) -> io::Result<()> {
        let Spelling { separator, missing, infinities, keeps_point } = spelling;
        let encode = |cells: &[f64]| {
            let mut text = Vec::with_capacity(8 * cells.len());
            for row in cells.chunks_exact(self.shape.1) {
                for &cell in row {
                    match cell.is_finite() {
                        true => self.cell_type.spell(cell, keeps_point, &mut text),
                        false if cell.is_infinite() && self.cell_type.keeps_infinity() => {
                            text.extend(infinities[usize::from(cell > 0.0)].as_bytes())
                        }
                        false => text.extend(missing.as_bytes()),
                    }
                    text.push(separator);
                }
                text.pop();
                text.push(b'\n');
            }
            Ok(text)
        };
        self.in_strips(&encode, &mut |_, text| output.write_all(text))
    }
}
