//! Reads and checks parts of a row of a raster layer.

use std::ops::Range;

use super::WildfireError;
use crate::values::with_numbers;
use crate::vector::{self, vectorised};
use crate::{Cell, Values};

/// Some columns of one row, whose cells are read end to end.
#[derive(Clone, Copy)]
pub(super) struct RowParts<'a> {
    pub row: usize,
    pub spans: &'a [Range<usize>],
}

impl RowParts<'_> {
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        self.spans.iter().cloned().flatten().map(move |col| (self.row, col))
    }

    /// Fills `out`, which is as long as the spans, with NaN for no data.
    #[inline(never)]
    pub fn read(self, values: &Values, scale: f64, out: &mut [f64]) {
        vectorised!(vector::detect(), _simd => self.fill(values, scale, out));
    }

    #[inline(always)]
    fn fill(self, values: &Values, scale: f64, out: &mut [f64]) {
        let mut filled = 0;
        for span in self.spans {
            values.read_inline((self.row, span.start), &mut out[filled..][..span.len()]);
            filled += span.len();
        }
        for value in out {
            let is_missing = (*value == -9999.0) | (*value == 32_767.0);
            *value = if is_missing { f64::NAN } else { *value * scale };
        }
    }
}

/// Whether these columns of a row hold the same bits as those of the row above.
pub(super) fn repeats(values: &Values, row: usize, cols: Range<usize>) -> bool {
    let start = |row: usize| row * values.cols() + cols.start;
    with_numbers!(values.numbers(), cells => {
        let bytes = |row| bytemuck::cast_slice::<_, u8>(&cells[start(row)..][..cols.len()]);
        bytes(row) == bytes(row - 1)
    })
}

#[derive(Clone, Debug)]
pub(super) struct InputLayer<'a> {
    pub name: &'static str,
    pub values: Values<'a>,
    pub scale: f64,
    /// The least and the greatest value after scaling, and the same in words.
    pub range: (f64, f64, &'static str),
}

impl InputLayer<'_> {
    /// As [`RowParts::read`], checked and scaled.
    #[inline(always)]
    pub fn read(&self, parts: RowParts, out: &mut [f64]) -> Result<(), WildfireError> {
        parts.read(&self.values, self.scale, out);
        let (least, greatest, expected) = self.range;
        let is_outside = |&value: &f64| (value < least) | (value > greatest);
        // A search that cannot stop early vectorises.
        if out.iter().map(|value| u64::from(is_outside(value))).sum::<u64>() == 0 {
            return Ok(());
        }
        let first = parts.cells().zip(&*out).find(|(_, value)| is_outside(value));
        let (cell, _) = first.expect("one is outside");
        let (layer, value) = (self.name, self.values.get(cell));
        Err(WildfireError::LayerValue { layer, cell, value, expected })
    }
}
