//! Memory that will soon be wanted, fetched a little at a time while the sweeps compute.

use super::TILE;
use crate::Cell;
use crate::memory::{CACHE_LINE, prefetch};

/// Asking for more than this at once would stall the sweep that asks.
const LINES_A_STEP: usize = 2;

/// Addresses are never read through, so they may outlive or overrun what they point to.
#[derive(Default)]
pub struct Lookahead {
    addresses: Vec<usize>,
    fetched: usize,
}

impl Lookahead {
    pub fn clear(&mut self) {
        self.addresses.clear();
        self.fetched = 0;
    }

    /// Adds `count` cells that lie `stride` apart.
    #[inline]
    pub fn add<T>(&mut self, first: *const T, stride: usize, count: usize) {
        self.addresses.extend((0..count).map(|index| first.wrapping_add(index * stride).addr()));
    }

    #[inline]
    pub fn add_all<T>(&mut self, cells: &[T]) {
        self.add(cells.as_ptr().cast::<u8>(), CACHE_LINE, size_of_val(cells) / CACHE_LINE);
    }

    /// Adds a tile and its border, from a whole grid that is `cols` wide.
    #[inline]
    pub fn add_tile<T>(&mut self, grid: &[T], cols: usize, (top, left): Cell) {
        let corner = grid.as_ptr().wrapping_add(top * cols + left).wrapping_sub(cols + 1);
        for col in (0..=TILE).step_by(CACHE_LINE / size_of::<T>()).chain([TILE + 1]) {
            self.add(corner.wrapping_add(col), cols, TILE + 2);
        }
    }

    #[inline(always)]
    pub fn step(&mut self) {
        if let Some(next) = self.addresses.get(self.fetched..self.fetched + LINES_A_STEP) {
            next.iter().for_each(|&address| prefetch(std::ptr::without_provenance::<u8>(address)));
            self.fetched += LINES_A_STEP;
        }
    }
}
