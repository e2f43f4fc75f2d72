//! Collects numbers read from text in the narrowest type that holds them all exactly.

use gridspread::{Number, Values};

use crate::limits::{check_shape, out_of_memory};
use crate::{Error, Result};

/// A type that keeps one of its values for a missing cell.
pub(crate) trait Slot: Number {
    const MISSING: Self;

    #[inline]
    fn holding(value: f64) -> Option<Self> {
        if value.is_nan() {
            return Some(Self::MISSING);
        }
        Self::from_f64(value).filter(|&slot| slot.to_f64() == value && slot != Self::MISSING)
    }
}

impl Slot for u8 {
    const MISSING: Self = Self::MAX;
}

impl Slot for i16 {
    const MISSING: Self = Self::MIN;
}

impl Slot for f32 {
    const MISSING: Self = Self::NAN;
}

impl Slot for f64 {
    const MISSING: Self = Self::NAN;
}

/// Each type holds every value of the one before it.
enum Cells {
    U8(Vec<u8>),
    I16(Vec<i16>),
    F32(Vec<f32>),
    F64(Vec<f64>),
}

pub(crate) struct Narrow<'a> {
    file: &'a str,
    shape: (usize, usize),
    cells: Cells,
}

impl<'a> Narrow<'a> {
    pub(crate) fn new(file: &'a str, shape: (usize, usize)) -> Result<Self> {
        check_shape(file, shape.0, shape.1)?;
        let mut narrow = Self { file, shape, cells: Cells::U8(Vec::new()) };
        narrow.cells = Cells::U8(narrow.widened::<u8, _>(&[])?);
        Ok(narrow)
    }

    /// Adds the next cell. NaN is a missing one.
    #[inline]
    pub(crate) fn push(&mut self, value: f64) -> Result<()> {
        while !self.try_push(value) {
            self.cells = match &self.cells {
                Cells::U8(cells) => Cells::I16(self.widened(cells)?),
                Cells::I16(cells) => Cells::F32(self.widened(cells)?),
                Cells::F32(cells) => Cells::F64(self.widened(cells)?),
                Cells::F64(_) => unreachable!("an f64 holds any value"),
            };
        }
        Ok(())
    }

    #[inline]
    fn try_push(&mut self, value: f64) -> bool {
        match &mut self.cells {
            Cells::U8(cells) => Slot::holding(value).map(|slot| cells.push(slot)),
            Cells::I16(cells) => Slot::holding(value).map(|slot| cells.push(slot)),
            Cells::F32(cells) => Slot::holding(value).map(|slot| cells.push(slot)),
            Cells::F64(cells) => Slot::holding(value).map(|slot| cells.push(slot)),
        }
        .is_some()
    }

    fn widened<T: Slot, U: Slot>(&self, cells: &[T]) -> Result<Vec<U>> {
        let (mut wide, count) = (Vec::new(), self.shape.0 * self.shape.1);
        wide.try_reserve_exact(count).map_err(|_| out_of_memory(self.file, count))?;
        let value = |cell: T| if cell == T::MISSING { f64::NAN } else { cell.to_f64() };
        wide.extend(cells.iter().filter_map(|&cell| U::holding(value(cell))));
        Ok(wide)
    }

    pub(crate) fn finish(self) -> Result<Values<'static>> {
        match self.cells {
            Cells::U8(cells) => values(self.file, self.shape, cells),
            Cells::I16(cells) => values(self.file, self.shape, cells),
            Cells::F32(cells) => values(self.file, self.shape, cells),
            Cells::F64(cells) => values(self.file, self.shape, cells),
        }
    }
}

/// Cells as values, in which the type's missing value is no-data.
pub(crate) fn values<T: Slot>(
    file: &str,
    shape: (usize, usize),
    cells: Vec<T>,
) -> Result<Values<'static>> {
    let has_gaps = cells.contains(&T::MISSING);
    let values = Values::new(shape.0, shape.1, cells).map_err(|e| Error::invalid(file, e))?;
    Ok(if has_gaps { values.with_nodata(T::MISSING.to_f64()) } else { values })
}
