//! A grid of numbers, kept in the type that they were stored in.

use std::borrow::Cow;

use crate::grid::{Cell, Grid, GridError, check_size};
use crate::stop;
use sealed::Sealed;

mod sealed {
    use super::{Cow, Numbers};

    pub trait Sealed: Clone {
        /// Tags a run of numbers with their type.
        fn tag(cells: Cow<'_, [Self]>) -> Numbers<'_>;
    }
}

/// A primitive number that [`Values`] can hold.
pub trait Number: Sealed + Copy + PartialEq + Send + Sync + 'static {
    /// The nearest `f64`.
    fn to_f64(self) -> f64;

    /// The number of this type that `value` stands for, if there is one. Floats round, because
    /// files spell a 32-bit no-data value in decimal.
    fn from_f64(value: f64) -> Option<Self>;
}

macro_rules! numbers {
    ($($variant:ident $type:ty, $rounds:literal;)*) => {
        /// A run of numbers of one type, owned or borrowed.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum Numbers<'a> {
            $(#[doc = concat!("`", stringify!($type), "` values.")] $variant(Cow<'a, [$type]>),)*
        }

        $(
            impl Sealed for $type {
                fn tag(cells: Cow<'_, [Self]>) -> Numbers<'_> {
                    Numbers::$variant(cells)
                }
            }

            impl Number for $type {
                #[inline(always)]
                fn to_f64(self) -> f64 {
                    self as f64
                }

                #[inline]
                fn from_f64(value: f64) -> Option<Self> {
                    let cast = value as Self;
                    ($rounds || cast as f64 == value).then_some(cast)
                }
            }
        )*
    };
}

numbers! {
    U8 u8, false; I8 i8, false; U16 u16, false; I16 i16, false; U32 u32, false; I32 i32, false;
    U64 u64, false; I64 i64, false; F32 f32, true; F64 f64, true;
}

/// Evaluates `$body` with `$cells` bound to the typed contents of a [`Numbers`].
macro_rules! with_numbers {
    ($numbers:expr, $cells:ident => $body:expr) => {
        match $numbers {
            $crate::Numbers::U8($cells) => $body,
            $crate::Numbers::I8($cells) => $body,
            $crate::Numbers::U16($cells) => $body,
            $crate::Numbers::I16($cells) => $body,
            $crate::Numbers::U32($cells) => $body,
            $crate::Numbers::I32($cells) => $body,
            $crate::Numbers::U64($cells) => $body,
            $crate::Numbers::I64($cells) => $body,
            $crate::Numbers::F32($cells) => $body,
            $crate::Numbers::F64($cells) => $body,
        }
    };
}
pub(crate) use with_numbers;

/// A grid of numbers of any primitive type, owned or borrowed, with an optional no-data value.
///
/// Solvers read it where it lies, so a raster of bytes never costs eight bytes a cell. Every cell
/// reads as an `f64`, and no-data as NaN.
///
/// ```
/// use gridspread::Values;
/// let heights = Values::new(1, 3, &[7i16, -9999, 9][..])?.with_nodata(-9999.0);
/// assert_eq!(heights.get((0, 0)), 7.0);
/// assert!(heights.get((0, 1)).is_nan());
/// # Ok::<(), gridspread::GridError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Values<'a> {
    rows: usize,
    cols: usize,
    numbers: Numbers<'a>,
    nodata: Option<f64>,
}

impl<'a> Values<'a> {
    /// Takes a `Vec`, or borrows a slice, of cells in reading order.
    pub fn new<T: Number>(
        rows: usize,
        cols: usize,
        cells: impl Into<Cow<'a, [T]>>,
    ) -> Result<Self, GridError> {
        let cells = cells.into();
        check_size(rows, cols, cells.len())?;
        Ok(Self { rows, cols, numbers: T::tag(cells), nodata: None })
    }

    /// Marks the cells that hold `nodata`, cast to the cells' own type, as missing.
    #[must_use]
    pub fn with_nodata(self, nodata: f64) -> Self {
        Self { nodata: Some(nodata), ..self }
    }

    /// The value that marks a missing cell. NaN always does.
    pub fn nodata(&self) -> Option<f64> {
        self.nodata
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// (rows, columns).
    pub fn shape(&self) -> (usize, usize) {
        (self.rows, self.cols)
    }

    /// The cells as they are stored.
    pub fn numbers(&self) -> &Numbers<'a> {
        &self.numbers
    }

    /// The cell's value, or NaN for no-data.
    ///
    /// # Panics
    /// If the cell is off the grid.
    pub fn get(&self, cell: Cell) -> f64 {
        let mut value = [0.0];
        self.read_inline(cell, &mut value);
        value[0]
    }

    /// Fills `out` with the cells from `first` rightward, with NaN for no-data.
    ///
    /// # Panics
    /// If the run leaves the grid.
    #[inline(never)]
    pub fn read(&self, first: Cell, out: &mut [f64]) {
        self.read_inline(first, out);
    }

    /// As [`Self::read`], for a short run or a vector kernel. Each use compiles a loop for every type.
    #[inline(always)]
    pub(crate) fn read_inline(&self, (row, col): Cell, out: &mut [f64]) {
        assert!(row < self.rows && col + out.len() <= self.cols, "cell off the grid");
        let start = row * self.cols + col;
        with_numbers!(&self.numbers, cells => widen(&cells[start..], self.nodata, out));
    }

    /// A copy as `f64`, with NaN for no-data.
    pub fn to_grid(&self) -> Grid<f64> {
        let mut grid = Grid::filled(self.rows, self.cols, 0.0);
        with_numbers!(&self.numbers, cells => widen(cells, self.nodata, grid.as_mut_slice()));
        grid
    }

    /// Each cell that has a finite value, in reading order. It promises no API.
    #[doc(hidden)]
    pub fn finite_cells(&self) -> impl Iterator<Item = (Cell, f64)> {
        const RUN: usize = 32;
        let firsts = |row| (0..self.cols).step_by(RUN).map(move |col| (row, col));
        (0..self.rows).flat_map(firsts).enumerate().flat_map(|(turn, (row, first))| {
            stop::checkpoint_at(turn);
            let mut run = [f64::NAN; RUN];
            self.read_inline((row, first), &mut run[..RUN.min(self.cols - first)]);
            // Adding zero turns -0 into 0.
            let cells = (first..).zip(run).map(move |(col, value)| ((row, col), value + 0.0));
            cells.filter(|(_, value)| value.is_finite())
        })
    }

    /// The same cells, borrowed.
    pub fn view(&self) -> Values<'_> {
        let numbers = with_numbers!(&self.numbers, cells => Sealed::tag(Cow::Borrowed(&cells[..])));
        Values { numbers, ..*self }
    }

    /// The same cells, copied if they were borrowed.
    pub fn into_owned(self) -> Values<'static> {
        let numbers =
            with_numbers!(self.numbers, cells => Sealed::tag(Cow::Owned(cells.into_owned())));
        Values { rows: self.rows, cols: self.cols, numbers, nodata: self.nodata }
    }
}

#[inline(always)]
fn widen<T: Number>(cells: &[T], nodata: Option<f64>, out: &mut [f64]) {
    let nodata = nodata.and_then(T::from_f64);
    for (out, &cell) in out.iter_mut().zip(cells) {
        *out = if Some(cell) == nodata { f64::NAN } else { cell.to_f64() };
    }
}

impl<T: Number> From<Grid<T>> for Values<'_> {
    fn from(grid: Grid<T>) -> Self {
        let (rows, cols) = grid.shape();
        Self { rows, cols, numbers: T::tag(Cow::Owned(grid.into_vec())), nodata: None }
    }
}

impl<'a, T: Number> From<&'a Grid<T>> for Values<'a> {
    fn from(grid: &'a Grid<T>) -> Self {
        let (rows, cols) = grid.shape();
        Self { rows, cols, numbers: T::tag(Cow::Borrowed(grid.as_slice())), nodata: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodata_is_compared_in_the_cells_own_type() {
        let floats = Values::new(1, 1, vec![-3.4e38_f32]).unwrap().with_nodata(-3.4e38);
        assert!(floats.get((0, 0)).is_nan());
        let bytes = Values::new(1, 1, vec![0_u8]).unwrap().with_nodata(-9999.0);
        assert_eq!(bytes.get((0, 0)), 0.0);
    }
}
