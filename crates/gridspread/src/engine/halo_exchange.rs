//! Moves times between the shared tiles and one worker's copy of the tile that it is visiting.

use fearless_simd::{Level, Simd, SimdBase};

use super::lane::{Stamp, earlier};
use super::line::{compare, update};
use super::plane::{Plane, at};
use super::tiles::{Tile, Tiles};
use super::{Lane, Move, TILE};
use crate::Cell;
use crate::vector::{ones, vectorised};

/// A bit for each cell of a tile, by row.
pub type CellMask = [u32; TILE];

pub struct HaloExchange<'a, 'b, T: Lane> {
    pub tiles: &'a Tiles<'b, T::Stored>,
    pub level: Level,
    /// The tile being visited, and its first cell.
    tile: usize,
    pub origin: Cell,
    /// The time that this visit's lanes count from.
    pub base: T::Stored,
    /// The tiles that this visit improved, each with the earliest improvement.
    pub woken: Vec<(usize, f64)>,
    /// The tiles whose times this visit relies on, each with the version that it read.
    seen: Vec<(usize, u32)>,
}

impl<'a, 'b, T: Lane> HaloExchange<'a, 'b, T> {
    pub fn new(tiles: &'a Tiles<'b, T::Stored>, level: Level) -> Self {
        let (woken, seen) = (Vec::new(), Vec::new());
        Self { tiles, level, tile: 0, origin: (0, 0), base: Stamp::NEVER, woken, seen }
    }

    /// Starts a visit, and gives the tile's first cell.
    pub fn open(&mut self, tile: usize) -> Cell {
        (self.tile, self.origin) = (tile, self.tiles.tiling.origin(tile));
        self.origin
    }

    /// Reads the tile's times, and takes its pending cells.
    pub fn load(&mut self, tile: &mut Tile<'_, T::Stored>, times: &mut Plane<T>) -> CellMask {
        let base = std::mem::replace(&mut tile.earliest, Stamp::NEVER);
        self.base = base;
        self.seen.clear();
        // Storing will count once.
        self.seen.push((self.tile, tile.version.wrapping_add(1)));
        let (cols, stored) = (tile.cols, &*tile.times());
        if stored.len() == TILE * TILE {
            vectorised!(self.level, _simd => for (row, stored) in (0..).zip(stored.as_chunks::<TILE>().0) {
                update(times.line_mut(row), stored, move |_, time| T::narrow(time, base));
            });
        } else {
            times.fill(T::NEVER);
            for (row, stored) in (0..).zip(stored.chunks_exact(cols)) {
                update(&mut times.line_mut(row)[..cols], stored, |_, time| T::narrow(time, base));
            }
        }
        std::mem::take(&mut tile.pending)
    }

    /// Reads the times of the cells that share a side with the tile.
    pub fn load_halo(&mut self, times: &mut Plane<T>) {
        for line in [-1, TILE as isize] {
            *times.line_mut(line) = self.neighbouring_line::<false>(line);
            for (row, time) in (0..).zip(self.neighbouring_line::<true>(line)) {
                times[at(row, line)] = time;
            }
        }
    }

    fn neighbouring_line<const COLUMN: bool>(&mut self, line: isize) -> [T; TILE] {
        let Some(index) = self.tile_with::<COLUMN>(line) else { return [T::NEVER; TILE] };
        let mut tile = self.tiles.lock(index);
        self.seen.push((index, tile.version));
        tile.line::<COLUMN>(line as usize % TILE).map(|time| T::narrow(time, self.base))
    }

    /// After a store, asks for another visit if another thread has lowered a time that this one read.
    /// Otherwise two new times might never meet in one triangle.
    pub fn repeat_if_overtaken(&mut self) {
        if self.seen.iter().any(|&(tile, version)| self.tiles.lock(tile).version != version) {
            let mut tile = self.tiles.lock(self.tile);
            let rows = tile.times().len() / tile.cols;
            let all = u32::MAX >> (TILE - tile.cols);
            tile.pending[..rows].fill(all);
            tile.earliest = earlier(self.base, tile.earliest);
            self.woken.push((self.tile, self.base.to_time()));
        }
    }

    /// Writes back these rows. Another thread may have lowered some of their cells meanwhile.
    pub fn store(&mut self, times: &Plane<T>, rows: u32, seeds: &CellMask) {
        let mut tile = self.tiles.lock(self.tile);
        let (cols, base) = (tile.cols, self.base);
        tile.version = tile.version.wrapping_add(1);
        let lower = move |stored, time: T| earlier(time.widen(base), stored);
        vectorised!(self.level, simd => for row in ones(rows) {
            let line = times.line(row as isize);
            match cols {
                TILE => update(&mut tile.times()[row * TILE..][..TILE], line, lower),
                _ => update(&mut tile.times()[row * cols..][..cols], line, lower),
            }
            let late = past_horizon(simd, line, seeds[row]);
            if late != 0 {
                self.postpone(&mut tile, row, late);
            }
        });
    }

    /// Leaves these cells of a row pending, for a visit that counts from a later base.
    #[cold]
    fn postpone(&mut self, tile: &mut Tile<'_, T::Stored>, row: usize, cols: u32) {
        for col in ones(cols) {
            let cell = row * tile.cols + col;
            let time = tile.times()[cell];
            if time < self.tiles.ceiling {
                tile.pending[row] |= 1 << col;
                tile.earliest = earlier(time, tile.earliest);
                self.woken.push((self.tile, time.to_time()));
            }
        }
    }

    /// The cell that lies so far from the tile's first, if it is on the grid.
    pub fn locate(&self, rows: isize, cols: isize) -> Option<Cell> {
        Move { rows, cols }.from(self.origin, self.tiles.tiling.grid, false)
    }

    /// The tile that holds a row of the halo, or with `COLUMN` a column.
    fn tile_with<const COLUMN: bool>(&self, line: isize) -> Option<usize> {
        let first = if COLUMN { self.locate(0, line) } else { self.locate(line, 0) };
        first.map(|cell| self.tiles.tiling.tile_of(cell))
    }

    /// Offers a row of the halo, or with `COLUMN` a column, to the tile that it lies in.
    pub fn deliver_line<const COLUMN: bool>(&mut self, line: isize, times: &[T; TILE]) {
        let Some(tile) = self.tile_with::<COLUMN>(line) else { return };
        let (base, line) = (self.base, line as usize % TILE);
        let earliest = vectorised!(self.level, simd => {
            let mut offers = [Stamp::NEVER; TILE];
            update(&mut offers, times, move |_, time| time.widen(base));
            self.tiles.touch(tile).offer_line::<COLUMN>(simd, line, &offers)
        });
        self.woken.extend(earliest.map(|time| (tile, time.to_time())));
    }

    pub fn deliver(&mut self, cell: Cell, time: T::Stored) {
        self.woken.extend(self.tiles.offer(cell, time).map(|tile| (tile, time.to_time())));
    }
}

/// The lanes whose moves may have been lost because their times did not fit.
#[inline(always)]
fn past_horizon<S: Simd, T: Lane>(simd: S, line: &[T; TILE], seeds: u32) -> u32 {
    let Some(horizon) = T::HORIZON else { return 0 };
    let late = compare(simd, line, &[horizon; TILE], T::Vector::<S>::simd_ge);
    late & (seeds | compare(simd, line, &[T::NEVER; TILE], T::Vector::<S>::simd_lt))
}
