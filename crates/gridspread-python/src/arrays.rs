//! NumPy arrays in and out, without copies.
#![allow(unsafe_code, reason = "a borrow that Python keeps alive has no safe spelling")]

use std::ops::Deref;

use gridspread::{ArrivalField, Cell, Grid, Number, Values, stop};
use gridspread_job::product::Raster;
use numpy::ndarray::ArrayView2;
use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArray2, PyReadonlyArray1};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::guard::detached;

pub type Array<'py, T> = Bound<'py, PyArray2<T>>;

/// A value that may borrow the cells of some arrays, together with those arrays.
pub struct Lent<T> {
    // Fields drop in order, so the borrower goes first.
    value: T,
    arrays: Vec<Py<PyAny>>,
}

impl<T> Lent<T> {
    pub fn new(value: T, arrays: Vec<Py<PyAny>>) -> Self {
        Self { value, arrays }
    }

    /// Lends the same arrays to something that was made from this value.
    pub fn pass_to<U>(self, value: U) -> Lent<U> {
        Lent::new(value, self.arrays)
    }
}

impl<T> Deref for Lent<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// Borrows a C-contiguous array of two dimensions, and adds it to `lenders`.
///
/// The lifetime is a promise that the caller must keep: whatever holds the values is dropped
/// before `lenders`, or goes with them into a [`Lent`].
pub fn borrow(array: &Bound<'_, PyAny>, lenders: &mut Vec<Py<PyAny>>) -> PyResult<Values<'static>> {
    lenders.push(array.clone().unbind());
    let types = [
        typed::<u8>,
        typed::<i8>,
        typed::<u16>,
        typed::<i16>,
        typed::<u32>,
        typed::<i32>,
        typed::<u64>,
        typed::<i64>,
        typed::<f32>,
        typed::<f64>,
    ];
    let values = types.into_iter().find_map(|typed| typed(array));
    values.unwrap_or_else(|| Err(PyTypeError::new_err("expected a grid of numbers")))
}

fn typed<T: Number + Element>(array: &Bound<'_, PyAny>) -> Option<PyResult<Values<'static>>> {
    let array = array.cast::<PyArray2<T>>().ok()?;
    if !(array.is_c_contiguous() && array.data().is_aligned()) {
        return Some(Err(PyValueError::new_err("expected an aligned array in C order")));
    }
    // SAFETY: the array is contiguous, aligned and of this type, and NumPy neither frees nor moves
    // the cells of an array that something else refers to, as `borrow`'s lenders do. Python code
    // could still write to them; the package forbids that during a call and detects it between.
    let cells = unsafe { std::slice::from_raw_parts(array.data().cast_const(), array.len()) };
    let values = Values::new(array.shape()[0], array.shape()[1], cells);
    Some(values.map_err(|error| PyValueError::new_err(error.to_string())))
}

/// Hands a vector over as an array.
pub fn reshaped<T: Element>(
    py: Python<'_>,
    cells: Vec<T>,
    (rows, cols): (usize, usize),
) -> PyResult<Array<'_, T>> {
    PyArray1::from_vec(py, cells).reshape([rows, cols])
}

pub fn hand_over<T: Element>(py: Python<'_>, grid: Grid<T>) -> PyResult<Array<'_, T>> {
    let shape = grid.shape();
    reshaped(py, grid.into_vec(), shape)
}

/// A new array, each of whose rows `read_row` fills with the lock released.
pub fn by_rows<T: Element>(
    py: Python<'_>,
    (rows, cols): (usize, usize),
    mut read_row: impl FnMut(usize, &mut [T]) + Send,
) -> PyResult<Array<'_, T>> {
    // Through Python, so that a lack of memory is an exception.
    let empty = py.import("numpy")?.getattr("zeros")?;
    let array: Array<T> = empty.call1(((rows, cols), numpy::dtype::<T>(py)))?.cast_into()?;
    let mut guard = array.readwrite();
    let cells = guard.as_slice_mut()?;
    detached(py, move || {
        for (row, out) in cells.chunks_mut(cols).enumerate() {
            stop::checkpoint();
            read_row(row, out);
        }
    })?;
    drop(guard);
    Ok(array)
}

/// As [`by_rows`], a cell at a time.
pub fn by_cells<T: Element>(
    py: Python<'_>,
    shape: (usize, usize),
    value: impl Fn(Cell) -> T + Send,
) -> PyResult<Array<'_, T>> {
    by_rows(py, shape, move |row, out| {
        out.iter_mut().enumerate().for_each(|(col, out)| *out = value((row, col)));
    })
}

/// A raster in a narrower type.
pub fn converted<'py, T: Element>(
    py: Python<'py>,
    raster: &Raster,
    convert: impl Fn(f64) -> T + Send + Sync,
) -> PyResult<Array<'py, T>> {
    let mut line = vec![0.0; raster.shape.1];
    by_rows(py, raster.shape, |row, out: &mut [T]| {
        (raster.read_row)(row, &mut line);
        out.iter_mut().zip(&line).for_each(|(out, &value)| *out = convert(value));
    })
}

/// A field's times: a read-only view where they are stored as reals, and otherwise a copy.
///
/// `owner` must be the frozen object that holds `field`.
pub fn arrivals<'py>(
    owner: &Bound<'py, PyAny>,
    field: &dyn ArrivalField,
) -> PyResult<Bound<'py, PyAny>> {
    fn view<'py, T: Element>(
        owner: &Bound<'py, PyAny>,
        shape: (usize, usize),
        times: &[T],
    ) -> Bound<'py, PyAny> {
        let times = ArrayView2::from_shape(shape, times).expect("a time for each cell");
        // SAFETY: the array keeps `owner` alive, which never changes or moves its times.
        let array = unsafe { PyArray2::borrow_from_array(&times, owner.clone()) };
        array.readwrite().make_nonwriteable();
        array.into_any()
    }
    let (shape, read) = (field.shape(), |row, out: &mut [f64]| field.read_arrivals((row, 0), out));
    Ok(match (field.stored_arrivals(), field.stored_single_arrivals()) {
        (Some(times), _) => view(owner, shape, times),
        (_, Some(times)) => view(owner, shape, times),
        _ => by_rows(owner.py(), shape, read)?.into_any(),
    })
}

/// Fletcher's sums of some bytes, to tell whether a borrowed array has changed.
#[pyfunction]
pub fn checksum(py: Python<'_>, bytes: PyReadonlyArray1<'_, u8>) -> PyResult<Vec<u64>> {
    const LANES: usize = 8;
    let (blocks, rest) = bytes.as_slice()?.as_chunks::<{ 8 * LANES }>();
    let (mut sums, mut weighted) = ([0_u64; LANES], [0_u64; LANES]);
    detached(py, || {
        for (turn, block) in blocks.iter().enumerate() {
            stop::checkpoint_at(turn);
            for (lane, &word) in block.as_chunks().0.iter().enumerate() {
                // Floats change in their high bits, which a long run of sums would carry away.
                let word = u64::from_le_bytes(word);
                sums[lane] = sums[lane].wrapping_add(word ^ word >> 32);
                weighted[lane] = weighted[lane].wrapping_add(sums[lane]);
            }
        }
    })?;
    Ok(sums.into_iter().chain(weighted).chain(rest.iter().map(|&byte| byte.into())).collect())
}
