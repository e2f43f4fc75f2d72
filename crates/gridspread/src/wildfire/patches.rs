//! Rectangles of identical cells, which a straight line crosses in one step.

use super::plots::Plots;
use crate::{Grid, memory};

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
    pub fn find(plots: &Plots, densities: bool) -> Self {
        let (mut found, shape) = (Self::none(plots.shape()), plots.shape());
        let (rows, cols) = found.blocks.shape();
        let mut unclaimed = Grid::from_fn(rows, cols, |(row, col)| {
            let span = |block: usize, cells: usize| block * BLOCK..cells.min((block + 1) * BLOCK);
            let first = (row * BLOCK, col * BLOCK);
            let ground = || (&plots[first], if densities { plots.density(first) } else { 0.0 });
            plots.is_uniform(span(row, shape.0), span(col, shape.1), densities).then(ground)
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
                    last: (last(bottom, shape.0), last(right, shape.1)),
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
