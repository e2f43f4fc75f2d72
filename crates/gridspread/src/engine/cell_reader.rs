//! How the engine reads a model's cells: a patch at a time, from where the user's data lies.

use std::sync::Arc;

use fearless_simd::Level;

use super::line::update;
use super::{HALO, Lane, Lookahead, Move, STRIDE, TILE};
use crate::values::with_numbers;
use crate::vector::{self, vectorised};
use crate::{Cell, Grid, Number, Numbers, SolveError, Values};

/// The cells that a [`Rule`](super::Rule) steps over.
pub trait CellReader<T: Lane>: Sync {
    fn shape(&self) -> (usize, usize);

    /// Fills the patch with its cells' values, and [`Lane::NEVER`] for a barrier.
    fn read_values(&self, patch: &mut Patch<'_, T>);

    /// Notes the memory that the tile with this first cell is read from.
    fn look_ahead(&self, _origin: Cell, _: &mut Lookahead) {}

    /// Whether the last column touches the first.
    fn wraps(&self) -> bool {
        false
    }

    /// Half the length of the step straight across the seam, if it is not that of other columns.
    fn seam_half_length(&self) -> Option<T> {
        None
    }

    fn has_heights(&self) -> bool {
        false
    }

    fn read_heights(&self, _: &mut Patch<'_, T>) {}

    fn lengths_vary(&self) -> bool {
        false
    }

    /// Half the length of each kind of move whose upper end is in this row.
    fn half_lengths(&self, _upper_row: usize) -> [T; Move::KINDS.len()] {
        [T::default(); Move::KINDS.len()]
    }

    fn value(&self, cell: Cell) -> T {
        Patch::one(cell, |patch| self.read_values(patch))
    }

    /// Calls `visit` with each stretch of a row: its first column, and its values.
    fn read_row(&self, row: usize, visit: &mut dyn FnMut(usize, &[T])) {
        let (cols, level, mut out) = (self.shape().1, vector::detect(), [T::default(); FULL_WIDTH]);
        for col in (0..cols).step_by(FULL_WIDTH) {
            let out = &mut out[..FULL_WIDTH.min(cols - col)];
            self.read_values(&mut Patch { first: (row, col), shape: (1, out.len()), out, level });
            visit(col, out);
        }
    }

    fn height(&self, cell: Cell) -> T {
        Patch::one(cell, |patch| self.read_heights(patch))
    }

    fn is_barrier(&self, cell: Cell) -> bool {
        self.value(cell) == T::NEVER
    }
}

/// A rectangle of the grid, and the place that its cells are read into.
pub struct Patch<'a, T> {
    pub(super) first: Cell,
    pub(super) shape: (usize, usize),
    /// Rows lie [`STRIDE`] apart.
    pub(super) out: &'a mut [T],
    pub(super) level: Level,
}

/// The width of nearly every patch. A loop of fixed length has no remainder to mispredict.
const FULL_WIDTH: usize = TILE + 2 * HALO;

impl<T: Lane> Patch<'_, T> {
    fn one(cell: Cell, read: impl FnOnce(&mut Patch<'_, T>)) -> T {
        let mut out = [T::default()];
        read(&mut Patch { first: cell, shape: (1, 1), out: &mut out, level: vector::detect() });
        out[0]
    }

    /// Updates each cell from its twin in a whole grid that is `cols` wide.
    #[inline(always)]
    pub fn merge<U: Copy>(&mut self, grid: &[U], cols: usize, new: impl Fn(T, U) -> T + Copy) {
        assert!(self.first.1 + self.shape.1 <= cols, "cell off the grid");
        let twins = &grid[self.first.0 * cols + self.first.1..];
        vectorised!(self.level, _simd => {
            let ((height, width), new) = (self.shape, new);
            let rows = self.out.chunks_mut(STRIDE).zip(twins.chunks(cols)).take(height);
            match width {
                FULL_WIDTH => for (out, twins) in rows { update(&mut out[..FULL_WIDTH], twins, new) },
                _ => for (out, twins) in rows { update(&mut out[..width], twins, new) },
            }
        });
    }

    #[inline(always)]
    pub fn map(&mut self, new: impl Fn(T) -> T) {
        let ((height, width), out) = (self.shape, &mut *self.out);
        vectorised!(self.level, _simd => for row in 0..height {
            for cell in &mut out[row * STRIDE..][..width] {
                *cell = new(*cell);
            }
        });
    }
}

impl Patch<'_, f32> {
    /// Reads in 64 bits, a few rows at a time, and keeps each cell as `round` gives it.
    #[inline(always)]
    pub fn read_wider(
        &mut self,
        read: &dyn Fn(&mut Patch<'_, f64>),
        round: impl Fn(f64) -> f32 + Copy,
    ) {
        const ROWS: usize = 9;
        let (mut wide, (height, width), level) = ([0.0; ROWS * STRIDE], self.shape, self.level);
        for (top, out) in (0..height).step_by(ROWS).zip(self.out.chunks_mut(ROWS * STRIDE)) {
            let (first, shape) =
                ((self.first.0 + top, self.first.1), (ROWS.min(height - top), width));
            read(&mut Patch { first, shape, out: &mut wide, level });
            Patch { first: (0, 0), shape, out, level }.merge(&wide, STRIDE, move |_, it| round(it));
        }
    }
}

impl Patch<'_, f64> {
    /// Reads `values`, with infinity for no-data and for anything below `least`.
    pub fn read(&mut self, values: &Values<'_>, least: f64) {
        with_numbers!(values.numbers(), cells => self.merge_numbers(cells, values, move |_, value, missing| {
            if (value >= least) & !missing { value } else { f64::INFINITY }
        }));
    }

    /// Makes a barrier of each cell that has no finite value in `values`.
    pub fn close_missing(&mut self, values: &Values<'_>) {
        with_numbers!(values.numbers(), cells => self.merge_numbers(cells, values, |old, value, missing| {
            if (value.abs() < f64::INFINITY) & !missing { old } else { f64::INFINITY }
        }));
    }

    #[inline(always)]
    fn merge_numbers<N: Number>(
        &mut self,
        cells: &[N],
        values: &Values<'_>,
        new: impl Fn(f64, f64, bool) -> f64 + Copy,
    ) {
        let nodata = stored_nodata::<N>(values);
        self.merge(cells, values.cols(), move |old, cell| {
            new(old, cell.to_f64(), cell.to_f64() == nodata)
        });
    }
}

/// The no-data value as a cell of type `N` would read, or NaN, which equals nothing.
fn stored_nodata<N: Number>(values: &Values<'_>) -> f64 {
    values.nodata().and_then(N::from_f64).map_or(f64::NAN, N::to_f64)
}

/// A model's input, and the cells that are closed on top of it.
#[derive(Clone, Debug)]
pub struct MaskedValues<'a> {
    pub values: Values<'a>,
    pub barriers: Option<Arc<Grid<bool>>>,
}

impl MaskedValues<'_> {
    pub fn view(&self) -> MaskedValues<'_> {
        MaskedValues { values: self.values.view(), barriers: self.barriers.clone() }
    }

    pub fn look_ahead(&self, origin: Cell, ahead: &mut Lookahead) {
        let cols = self.values.cols();
        with_numbers!(self.values.numbers(), cells => ahead.add_tile(cells, cols, origin));
    }

    pub fn close_barriers(&self, patch: &mut Patch<'_, f64>) {
        if let Some(barriers) = &self.barriers {
            let close = |value, closed| if closed { f64::INFINITY } else { value };
            patch.merge(barriers.as_slice(), barriers.cols(), close);
        }
    }

    pub fn check_barriers(&self) -> Result<(), SolveError> {
        self.barriers.as_ref().map_or(Ok(()), |closed| self.check_shape("barrier", closed.shape()))
    }

    pub fn check_shape(&self, layer: &'static str, found: Cell) -> Result<(), SolveError> {
        let expected = self.values.shape();
        if found == expected {
            Ok(())
        } else {
            Err(SolveError::LayerShape { layer, found, expected })
        }
    }

    /// Refuses the first negative value. Minus infinity is a barrier, as infinity is.
    pub fn check_signs(&self) -> Result<(), SolveError> {
        let values = &self.values;
        let first = match values.numbers() {
            Numbers::U8(_) | Numbers::U16(_) | Numbers::U32(_) | Numbers::U64(_) => None,
            numbers => with_numbers!(numbers, cells => first_negative(cells, values)),
        };
        let cell = first.map(|index| (index / values.cols(), index % values.cols()));
        cell.map_or(Ok(()), |cell| Err(SolveError::Negative { cell, value: values.get(cell) }))
    }
}

fn first_negative<N: Number>(cells: &[N], values: &Values<'_>) -> Option<usize> {
    // A search that cannot stop within a run vectorises.
    const RUN: usize = 1024;
    let nodata = stored_nodata::<N>(values);
    let is_negative = |cell: &N| {
        let value = cell.to_f64();
        (value < 0.0) & (value > f64::NEG_INFINITY) & (value != nodata)
    };
    for (index, run) in cells.chunks(RUN).enumerate() {
        let any = vectorised!(vector::detect(), _simd => {
            let mut count = 0_u64;
            for cell in run {
                count += u64::from(is_negative(cell));
            }
            count > 0
        });
        if any {
            return run.iter().position(is_negative).map(|offset| index * RUN + offset);
        }
    }
    None
}
