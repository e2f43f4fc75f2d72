//! The grid's times while it is being solved: a tile at a time, each behind its own lock.

use std::sync::{Mutex, MutexGuard};

use fearless_simd::Simd;

use super::TILE;
use super::lane::{Stamp, earlier};
use super::plane::Changes;
use crate::Cell;
use crate::threads::lock;
use crate::vector::ones;

/// How a grid is cut into tiles, numbered in reading order. Those on the far edges are smaller.
#[derive(Clone, Copy, Debug)]
pub struct Tiling {
    pub grid: (usize, usize),
    pub across: usize,
}

impl Tiling {
    pub fn new(grid: (usize, usize)) -> Self {
        Self { grid, across: grid.1.div_ceil(TILE) }
    }

    pub fn cells(self) -> usize {
        self.grid.0 * self.grid.1
    }

    pub fn count(self) -> usize {
        self.grid.0.div_ceil(TILE) * self.across
    }

    #[inline(always)]
    pub fn tile_of(self, (row, col): Cell) -> usize {
        row / TILE * self.across + col / TILE
    }

    /// The tile's first cell.
    pub fn origin(self, tile: usize) -> Cell {
        (tile / self.across * TILE, tile % self.across * TILE)
    }

    /// The (rows, columns) of the tile with this first cell.
    #[inline(always)]
    pub fn shape(self, (top, left): Cell) -> (usize, usize) {
        ((self.grid.0 - top).min(TILE), (self.grid.1 - left).min(TILE))
    }
}

#[derive(Debug)]
enum Room<'a, S> {
    /// A part of the buffer that will be the result.
    Lent(&'a mut [S]),
    /// Allocated on first touch, for searches that touch little.
    Own(Vec<S>),
}

#[derive(Debug)]
pub struct Tile<'a, S> {
    room: Room<'a, S>,
    is_touched: bool,
    pub cols: usize,
    /// For each row, the cells that have improved since their moves were last tried.
    pub pending: [u32; TILE],
    /// No later than any of them, and never if there are none.
    pub earliest: S,
    /// Goes up whenever a time in it falls.
    pub version: u32,
}

impl<'a, S: Stamp> Tile<'a, S> {
    fn new(room: Room<'a, S>, cols: usize) -> Mutex<Self> {
        let (pending, earliest) = ([0; TILE], S::NEVER);
        Mutex::new(Self { room, is_touched: false, cols, pending, earliest, version: 0 })
    }

    /// The times of a touched tile, in reading order.
    #[inline(always)]
    pub fn times(&mut self) -> &mut [S] {
        match &mut self.room {
            Room::Lent(times) => times,
            Room::Own(times) => times,
        }
    }

    /// The rows and the columns that have pending cells.
    pub fn front(&self) -> Changes {
        let mut front = Changes::default();
        for (row, &cols) in self.pending.iter().enumerate() {
            front.add(Changes { lines: u32::from(cols != 0) << row, lanes: cols });
        }
        front
    }

    /// One row, or with `COLUMN` one column. Past the grid's edge it is 0, which nothing improves.
    #[inline(always)]
    pub fn line<const COLUMN: bool>(&mut self, line: usize) -> [S; TILE] {
        if !self.is_touched {
            return [S::NEVER; TILE];
        }
        let (cols, times) = (self.cols, &*self.times());
        if let Ok(times) = <&[S; TILE * TILE]>::try_from(times) {
            return std::array::from_fn(|lane| times[place::<COLUMN>(line % TILE, lane, TILE)]);
        }
        let mut copy = [S::default(); TILE];
        for (lane, time) in
            copy[..if COLUMN { times.len() / cols } else { cols }].iter_mut().enumerate()
        {
            *time = times[place::<COLUMN>(line, lane, cols)];
        }
        copy
    }

    /// Lowers the times of one row, or with `COLUMN` one column. Gives the earliest improvement.
    #[inline(always)]
    pub fn offer_line<const COLUMN: bool>(
        &mut self,
        simd: impl Simd,
        line: usize,
        offers: &[S; TILE],
    ) -> Option<S> {
        let improved = S::earlier_lanes(simd, offers, &self.line::<COLUMN>(line));
        if improved == 0 {
            return None;
        }
        let (cols, times, mut earliest) = (self.cols, self.times(), S::NEVER);
        for lane in ones(improved) {
            times[place::<COLUMN>(line, lane, cols)] = offers[lane % TILE];
            earliest = earlier(offers[lane % TILE], earliest);
        }
        if COLUMN {
            for (row, pending) in self.pending.iter_mut().enumerate() {
                *pending |= (improved >> row & 1) << line;
            }
        } else {
            self.pending[line] |= improved;
        }
        self.earliest = earlier(earliest, self.earliest);
        self.version = self.version.wrapping_add(1);
        Some(earliest)
    }
}

#[inline(always)]
fn place<const COLUMN: bool>(line: usize, lane: usize, cols: usize) -> usize {
    if COLUMN { lane * cols + line } else { line * cols + lane }
}

#[derive(Debug)]
pub struct Tiles<'a, S> {
    pub tiling: Tiling,
    /// What an unreached cell holds: the first time past the limit, so no later one is ever kept.
    pub ceiling: S,
    tiles: Vec<Mutex<Tile<'a, S>>>,
    touched: Mutex<Vec<usize>>,
}

impl<'a, S: Stamp> Tiles<'a, S> {
    /// Lays the tiles one after another in `buffer`, which has a place for each cell.
    pub fn within(mut buffer: &'a mut [S], tiling: Tiling, until: f64) -> Self {
        Self::new(tiling, until, |cells| {
            Room::Lent(buffer.split_off_mut(..cells).expect("a place for each cell"))
        })
    }

    pub fn on_demand(tiling: Tiling, until: f64) -> Self {
        Self::new(tiling, until, |_| Room::Own(Vec::new()))
    }

    fn new(tiling: Tiling, until: f64, mut room: impl FnMut(usize) -> Room<'a, S>) -> Self {
        let shapes = (0..tiling.count()).map(|tile| tiling.shape(tiling.origin(tile)));
        let tiles = shapes.map(|(rows, cols)| Tile::new(room(rows * cols), cols)).collect();
        Self { tiling, ceiling: S::after(until), tiles, touched: Mutex::default() }
    }

    #[inline(always)]
    pub fn lock(&self, tile: usize) -> MutexGuard<'_, Tile<'a, S>> {
        lock(&self.tiles[tile])
    }

    /// Locks a tile, and gives it its times if it has none yet.
    #[inline(always)]
    pub fn touch(&self, index: usize) -> MutexGuard<'_, Tile<'a, S>> {
        let mut tile = self.lock(index);
        if !tile.is_touched {
            let (rows, cols) = self.tiling.shape(self.tiling.origin(index));
            match &mut tile.room {
                Room::Lent(times) => times.fill(self.ceiling),
                Room::Own(times) => times.resize(rows * cols, self.ceiling),
            }
            tile.is_touched = true;
            lock(&self.touched).push(index);
        }
        tile
    }

    /// Shows a tile's times, unless it has none or that would mean a wait.
    pub fn glance(&self, index: usize, look: impl FnOnce(&[S])) {
        if let Ok(mut tile) = self.tiles[index].try_lock()
            && tile.is_touched
        {
            look(tile.times());
        }
    }

    /// Lowers one cell's time. If it improves, gives its tile.
    pub fn offer(&self, cell: Cell, time: S) -> Option<usize> {
        let index = Some(self.tiling.tile_of(cell)).filter(|_| time < self.ceiling)?;
        let (mut tile, row, col) = (self.touch(index), cell.0 % TILE, cell.1 % TILE);
        let place = row * tile.cols + col;
        (time < tile.times()[place]).then(|| {
            tile.times()[place] = time;
            tile.pending[row] |= 1 << col;
            tile.earliest = earlier(time, tile.earliest);
            tile.version = tile.version.wrapping_add(1);
            index
        })
    }

    /// The cell's time so far.
    pub fn time(&self, cell: Cell) -> f64 {
        let mut tile = self.lock(self.tiling.tile_of(cell));
        let index = cell.0 % TILE * tile.cols + cell.1 % TILE;
        let time = if tile.is_touched { tile.times()[index] } else { S::NEVER };
        if time < self.ceiling { time.to_time() } else { f64::INFINITY }
    }

    /// Calls `visit` for each cell that has a time.
    pub fn for_each_reached(&self, mut visit: impl FnMut(Cell, f64)) {
        for &index in lock(&self.touched).iter() {
            let ((top, left), mut tile) = (self.tiling.origin(index), self.lock(index));
            let cols = tile.cols;
            for (row, times) in (top..).zip(tile.times().chunks(cols)) {
                let reached = (left..).zip(times).filter(|(_, time)| **time < self.ceiling);
                reached.for_each(|(col, time)| visit((row, col), time.to_time()));
            }
        }
    }

    pub fn share_touched(&self) -> f64 {
        lock(&self.touched).len() as f64 / self.tiles.len() as f64
    }

    /// Forgets every time, at the cost of only the tiles that were touched.
    pub fn clear(&mut self) {
        for index in lock(&self.touched).drain(..) {
            let cols = lock(&self.tiles[index]).cols;
            self.tiles[index] = Tile::new(Room::Own(Vec::new()), cols);
        }
    }

    pub fn into_touched(self) -> Vec<bool> {
        self.tiles.iter().map(|tile| lock(tile).is_touched).collect()
    }
}
