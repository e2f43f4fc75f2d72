//! The cells of a landscape. A stretch of a row that repeats the one above it, as over sea, a margin
//! with no data or an even plain, is neither packed nor stored again.

use std::ops::{Index, Range};

use super::plot::Plot;
use crate::{Cell, OutOfMemory, memory};

/// The cells in a stretch.
const STRETCH: usize = 64;

#[derive(Clone, Debug)]
pub(super) struct Plots {
    shape: (usize, usize),
    /// For each stretch of each row, where it starts in `plots` and `densities`.
    starts: Vec<usize>,
    plots: Vec<Plot>,
    /// The canopy's bulk density in kg/m³. Only crown fire needs it, so it is kept apart.
    densities: Option<Vec<f32>>,
}

impl Plots {
    /// Room for a grid of this shape, to be filled by [`Self::add_row`].
    pub fn new(shape @ (rows, cols): (usize, usize), densities: bool) -> Result<Self, OutOfMemory> {
        Ok(Self {
            shape,
            starts: memory::with_room(rows * cols.div_ceil(STRETCH))?,
            plots: memory::with_room(rows * cols)?,
            densities: densities.then(|| memory::with_room(rows * cols)).transpose()?,
        })
    }

    /// Adds a row, sharing the columns for which `repeats` holds with the row above. It lists the
    /// others in `spans`, and gives their plots and densities, end to end, to be filled.
    pub fn add_row(
        &mut self,
        repeats: impl Fn(Range<usize>) -> bool,
        spans: &mut Vec<Range<usize>>,
    ) -> (&mut [Plot], Option<&mut [f32]>) {
        let (first, across) = (self.plots.len(), self.across());
        let mut end = first;
        spans.clear();
        for cols in (0..across).map(|stretch| columns(stretch, self.shape.1)) {
            let above = self.starts.len().checked_sub(across).filter(|_| repeats(cols.clone()));
            self.starts.push(above.map_or(end, |above| self.starts[above]));
            if above.is_none() {
                end += cols.len();
                match spans.last_mut() {
                    Some(span) if span.end == cols.start => span.end = cols.end,
                    _ => spans.push(cols),
                }
            }
        }
        self.resize(end);
        (&mut self.plots[first..], self.densities.as_mut().map(|all| &mut all[first..]))
    }

    fn resize(&mut self, cells: usize) {
        fn grow<T: Clone + Default>(values: &mut Vec<T>, cells: usize) {
            memory::reserve(values, cells - values.len());
            values.resize(cells, T::default());
        }
        grow(&mut self.plots, cells);
        self.densities.iter_mut().for_each(|densities| grow(densities, cells));
    }

    pub fn shape(&self) -> (usize, usize) {
        self.shape
    }

    #[inline(always)]
    fn across(&self) -> usize {
        self.shape.1.div_ceil(STRETCH)
    }

    #[inline(always)]
    fn place(&self, (row, col): Cell) -> usize {
        self.starts[row * self.across() + col / STRETCH] + col % STRETCH
    }

    #[inline(always)]
    pub fn get(&self, cell: Cell) -> Option<&Plot> {
        (cell.0 < self.shape.0 && cell.1 < self.shape.1).then(|| &self.plots[self.place(cell)])
    }

    /// A cell to change. The first call gives every stretch cells of its own.
    pub fn get_mut(&mut self, cell: Cell) -> &mut Plot {
        assert!(self.get(cell).is_some(), "cell off the grid");
        if self.plots.len() < self.shape.0 * self.shape.1 {
            self.unshare();
        }
        let place = self.place(cell);
        &mut self.plots[place]
    }

    /// Stretches only move later, so from the last to the first none is overwritten too soon.
    fn unshare(&mut self) {
        let ((rows, cols), across) = (self.shape, self.across());
        self.resize(rows * cols);
        for (index, start) in self.starts.iter_mut().enumerate().rev() {
            let span = columns(index % across, cols);
            let from = *start..*start + span.len();
            *start = index / across * cols + span.start;
            self.plots.copy_within(from.clone(), *start);
            self.densities.iter_mut().for_each(|all| all.copy_within(from.clone(), *start));
        }
    }

    pub fn has_densities(&self) -> bool {
        self.densities.is_some()
    }

    /// The canopy's bulk density, or 0 if it is not known.
    pub fn density(&self, cell: Cell) -> f32 {
        self.densities.as_ref().map_or(0.0, |densities| densities[self.place(cell)])
    }

    /// Every cell, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let (rows, cols) = self.shape;
        (0..rows).flat_map(move |row| (0..cols).map(move |col| (row, col)))
    }

    /// Whether a rectangle within one stretch has the same bits in every plot and, if asked, density.
    pub fn is_uniform(&self, rows: Range<usize>, cols: Range<usize>, densities: bool) -> bool {
        let (first, mut checked) = (self.place((rows.start, cols.start)), usize::MAX);
        let [gradient, rest] = self.plots[first].words();
        let add_difference =
            |bits, plot: &Plot| bits | (plot.words()[0] ^ gradient) | (plot.words()[1] ^ rest);
        let densities = self.densities.as_ref().filter(|_| densities);
        rows.map(|row| self.place((row, cols.start))).all(|start| {
            let places = start..start + cols.len();
            std::mem::replace(&mut checked, start) == start
                || self.plots[places.clone()].iter().fold(0, add_difference) == 0
                    && densities.is_none_or(|all| all[places].iter().all(|&it| it == all[first]))
        })
    }
}

impl Index<Cell> for Plots {
    type Output = Plot;

    #[inline(always)]
    fn index(&self, cell: Cell) -> &Plot {
        self.get(cell).expect("cell off the grid")
    }
}

/// The columns of a stretch, in a row of so many.
fn columns(stretch: usize, cols: usize) -> Range<usize> {
    stretch * STRETCH..cols.min((stretch + 1) * STRETCH)
}
