//! Rectangles of identical cells, which a straight line crosses in one step.

use super::plot::Plot;
use crate::{Cell, Grid, memory};

/// Patches are made of square blocks of this many cells a side.
const BLOCK: usize = 8;

/// A rectangle of cells: its first and last (row, column).
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Patch {
    pub first: (i32, i32),
    pub last: (i32, i32),
}

#[derive(Clone, Debug)]
pub(super) struct Patches {
    /// For each block, its patch's index, or `u32::MAX` if its cells differ.
    blocks: Grid<u32>,
    patches: Vec<Patch>,
}

impl Patches {
    /// No patch at all, on a grid of this shape.
    pub fn none((rows, cols): (usize, usize)) -> Self {
        let blocks = Grid::filled(rows.div_ceil(BLOCK), cols.div_ceil(BLOCK), u32::MAX);
        Self { blocks, patches: Vec::new() }
    }

    /// Merges the uniform blocks greedily. A mixed block is given up at its first such row, so
    /// on real ground this reads few of the cells.
    pub fn find(plots: &Grid<Plot>, densities: Option<&Grid<f32>>) -> Self {
        let mut found = Self::none(plots.shape());
        let (rows, cols) = found.blocks.shape();
        let mut unclaimed = Grid::from_fn(rows, cols, |block| {
            let plot = uniform(plots, block, Plot::words)?;
            let bits = |density: &f32| [density.to_bits().into(), 0];
            Some((plot, densities.map_or(Some(&0.0), |grid| uniform(grid, block, bits))?))
        });
        for (top, left) in (0..rows).flat_map(|top| (0..cols).map(move |left| (top, left))) {
            let plot @ Some(_) = unclaimed[(top, left)] else { continue };
            let right = (left..cols).find(|&col| unclaimed[(top, col)] != plot).unwrap_or(cols);
            let differs = |&row: &usize| unclaimed.row(row)[left..right].iter().any(|s| *s != plot);
            let bottom = (top..rows).find(differs).unwrap_or(rows);
            for block in (top..bottom).flat_map(|row| (left..right).map(move |col| (row, col))) {
                unclaimed[block] = None;
                found.blocks[block] = found.patches.len() as u32;
            }
            let last = |blocks: usize, cells: usize| (blocks * BLOCK).min(cells) as i32 - 1;
            memory::push(
                &mut found.patches,
                Patch {
                    first: ((top * BLOCK) as i32, (left * BLOCK) as i32),
                    last: (last(bottom, plots.rows()), last(right, plots.cols())),
                },
            );
        }
        found
    }

    /// The patch that holds a cell of the grid, if one does.
    #[inline]
    pub fn at(&self, (row, col): (usize, usize)) -> Option<&Patch> {
        let block = self.blocks.as_slice()[row / BLOCK * self.blocks.cols() + col / BLOCK];
        self.patches.get(block as usize)
    }
}

/// What every cell of a block holds, if their `words` are the same.
fn uniform<T>(grid: &Grid<T>, (row, col): Cell, words: impl Fn(&T) -> [u64; 2]) -> Option<&T> {
    let first = &grid[(row * BLOCK, col * BLOCK)];
    let [low, high] = words(first);
    let add_difference = |bits, cell: &T| bits | (words(cell)[0] ^ low) | (words(cell)[1] ^ high);
    let cols = col * BLOCK..grid.cols().min((col + 1) * BLOCK);
    (row * BLOCK..grid.rows().min((row + 1) * BLOCK))
        .all(|row| grid.row(row)[cols.clone()].iter().fold(0, add_difference) == 0)
        .then_some(first)
}
