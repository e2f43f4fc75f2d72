//! Writes a raster as bare rows of numbers.

use std::io;

use crate::Output;
use crate::rows::{Rows, Spelling};
use crate::text_grid::{Filled, MISSING};

pub(crate) fn write(output: &mut Output, raster: &Rows) -> io::Result<()> {
    let missing = if could_pass_for_margins(raster) { MISSING } else { "" };
    // Without a point, a lone column would be read as a character a cell.
    let keeps_point = raster.shape.1 == 1;
    raster.write_lines(output, Spelling { separator: b',', missing, keeps_point })
}

/// Whether a reader would drop its missing cells, as the empty rows and columns that spreadsheets
/// leave. It does unless some lie among the others, and the last column holds something.
fn could_pass_for_margins(raster: &Rows) -> bool {
    let (rows, cols) = raster.shape;
    let (mut cells, mut first) = (vec![0.0; cols], None);
    let (mut has_gaps, mut reaches_right) = (false, false);
    !(0..rows).any(|row| {
        (raster.fill)(row, &mut cells);
        let Filled { count, span, .. } = Filled::of(cells.iter().map(|cell| cell.is_finite()));
        has_gaps |= count > 0 && (count < span.len() || *first.get_or_insert(span.clone()) != span);
        reaches_right |= span.end == cols;
        has_gaps && reaches_right
    })
}
