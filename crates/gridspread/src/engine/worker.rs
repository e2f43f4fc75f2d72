//! One visit to a tile: read it, relax it until nothing changes, write it, tell its neighbours.

use fearless_simd::{Level, Simd, SimdBase};

use super::face::{Area, Face, at};
use super::lane::{Stamp, earlier};
use super::moves::{each_move, reach};
use super::rule::GroundSite;
use super::sweep::{Changes, Sweeps, compare};
use super::tiles::{Tile, Tiles};
use super::vector::vectorised;
use super::{Ground, Lane, Move, Rule, TILE, lanes};
use crate::Cell;

/// A cell of the tile or its halo, as (row, column) from the tile's first cell.
type Spot = (isize, isize);

/// A front no wider than this is followed cell by cell. That suits a maze, where a sweep gains
/// only one straight stretch, and a second visit that improves only a few cells.
const NARROW_FRONT: usize = 10;

/// The most cells to follow on one visit: a queue in no order of time can go over them many times.
const TRAIL: usize = 2 * TILE * TILE;

/// The positions of the set bits, from the lowest.
#[inline(always)]
pub fn ones(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

pub struct Worker<'a, 'b, T: Lane, R> {
    rule: &'a R,
    ground: &'a dyn Ground<T>,
    tiles: &'a Tiles<'b, T::Stored>,
    level: Level,
    upright: Face<T, false>,
    flipped: Face<T, true>,
    /// The first cell of the tile being visited, and the time that its lanes count from.
    origin: Cell,
    base: T::Stored,
    /// Improved cells whose moves have yet to be tried, as row × 32 + column.
    trail: Vec<u16>,
    /// Times for single cells of the halo.
    exits: Vec<(Spot, T)>,
    /// The tiles that this visit improved, each with the earliest improvement.
    pub woken: Vec<(usize, f64)>,
}

impl<'a, 'b, T: Lane, R: Rule<T>> Worker<'a, 'b, T, R> {
    pub fn new(
        rule: &'a R,
        ground: &'a dyn Ground<T>,
        tiles: &'a Tiles<'b, T::Stored>,
        level: Level,
    ) -> Self {
        let (upright, flipped) = (Face::new(ground), Face::new(ground));
        let (origin, base) = Default::default();
        let (trail, exits, woken) = Default::default();
        Self { rule, ground, tiles, level, upright, flipped, origin, base, trail, exits, woken }
    }

    pub fn visit(&mut self, tile: usize) {
        vectorised!(self.level, simd => self.visit_with(simd, tile));
    }

    #[inline(always)]
    fn visit_with<S: Simd>(&mut self, simd: S, tile: usize) {
        let Some(pending) = self.load(tile) else { return };
        let (mut changed_rows, mut front) = (0, Changes::default());
        for (row, &cols) in pending.iter().enumerate() {
            front.add(Changes { lines: u32::from(cols != 0) << row, lanes: cols });
        }
        let seeded_rows = front.lines;
        if pending.iter().map(|cols| cols.count_ones()).sum::<u32>() as usize <= NARROW_FRONT {
            (changed_rows, front) = self.follow(&pending, seeded_rows);
        }
        if front.lines != 0 {
            changed_rows |= self.sweep(simd, front);
        }
        self.store(simd, tile, changed_rows | seeded_rows, &pending);
        self.deliver_exits();
        if self.ground.wraps() {
            self.cross_seam(changed_rows | seeded_rows);
        }
    }

    /// Reads the tile and takes its pending cells, unless another visit has taken them.
    #[inline(always)]
    fn load(&mut self, index: usize) -> Option<[u32; TILE]> {
        let mut tile = self.tiles.lock(index);
        self.base = std::mem::replace(&mut tile.earliest, Stamp::NEVER);
        if self.base == Stamp::NEVER {
            return None;
        }
        let (pending, cols, base) = (std::mem::take(&mut tile.pending), tile.cols, self.base);
        match tile.times().as_chunks::<TILE>() {
            (rows, _) if rows.len() == TILE => {
                for (row, times) in (0..).zip(rows) {
                    *self.upright.times.line_mut(row) = lanes(|col| T::narrow(times[col], base));
                }
            }
            _ => self.load_edge_tile(tile.times(), cols),
        }
        drop(tile);
        self.origin = self.tiles.tiling.origin(index);
        let (grid, reach) = (self.tiles.tiling.grid, reach(self.rule.moves()));
        let area = Area { origin: self.origin, grid, reach, level: self.level };
        self.upright.read_ground(self.ground, area);
        Some(pending)
    }

    fn load_edge_tile(&mut self, times: &[T::Stored], cols: usize) {
        self.upright.times.fill(T::NEVER);
        for (row, times) in (0..).zip(times.chunks_exact(cols)) {
            for (lane, &time) in self.upright.times.line_mut(row).iter_mut().zip(times) {
                *lane = T::narrow(time, self.base);
            }
        }
    }

    /// Follows the front with a plain queue for as long as it stays narrow. Gives the rows that
    /// changed, and what is left of the front.
    #[inline(always)]
    fn follow(&mut self, pending: &[u32; TILE], rows: u32) -> (u32, Changes) {
        self.trail.clear();
        for row in ones(rows) {
            self.trail.extend(ones(pending[row]).map(|col| (row * TILE + col) as u16));
        }
        let (mut done, mut changed_rows) = (0, 0);
        while (1..=NARROW_FRONT).contains(&(self.trail.len() - done)) && done < TRAIL {
            let cell = usize::from(self.trail[done]);
            changed_rows |= 1 << (cell / TILE);
            self.spread(cell / TILE, cell % TILE);
            done += 1;
        }
        let mut front = Changes::default();
        for cell in self.trail[done..].iter().map(|&cell| usize::from(cell)) {
            front.add(Changes { lines: 1 << (cell / TILE), lanes: 1 << (cell % TILE) });
        }
        (changed_rows | front.lines, front)
    }

    /// Tries every move from one cell.
    #[inline(always)]
    fn spread(&mut self, row: usize, col: usize) {
        let (row, col) = ((row % TILE) as isize, (col % TILE) as isize);
        let now = self.upright.times[at(row, col)];
        each_move!(self.rule => R, |by| {
            let [step] = self.rule.step(&self.upright.site(row, col), by);
            let (to, time) = ((row + by.rows, col + by.cols), now + step);
            if time < self.upright.times[at(to.0, to.1)] {
                if ((to.0 | to.1) as usize) < TILE {
                    self.upright.times[at(to.0, to.1)] = time;
                    self.trail.push((to.0 * TILE as isize + to.1) as u16);
                } else {
                    self.exits.push((to, time));
                }
            }
        });
    }

    /// Sweeps the two faces in turn until neither changes. Gives the rows that changed.
    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, front: Changes) -> u32 {
        let (mut vertical, mut horizontal) = (Sweeps::default(), Sweeps::default());
        vertical.mark(front.lines);
        horizontal.mark(front.lanes);
        self.flipped.mirror(simd, &self.upright, reach(self.rule.moves()));
        let mut changed_rows = 0;
        while !(vertical.is_done() && horizontal.is_done()) {
            let Changes { lines, lanes } = vertical.run(simd, self.rule, &mut self.upright);
            self.flipped.times.transpose(simd, &self.upright.times, lines, lanes);
            horizontal.mark(lanes);
            changed_rows |= lines;
            let Changes { lines, lanes } = horizontal.run(simd, self.rule, &mut self.flipped);
            self.upright.times.transpose(simd, &self.flipped.times, lines, lanes);
            vertical.mark(lanes);
            changed_rows |= lanes;
        }
        for row in vertical.exits() {
            let times = std::mem::replace(self.upright.times.line_mut(row), [T::NEVER; TILE]);
            self.deliver_line::<false>(row, &times);
        }
        for col in horizontal.exits() {
            let times = std::mem::replace(self.flipped.times.line_mut(col), [T::NEVER; TILE]);
            self.deliver_line::<true>(col, &times);
        }
        if self.rule.moves() > 4 {
            self.leave_by_corners();
        }
        changed_rows
    }

    /// Finds the moves into the corners of the halo, which lie on no line of either face.
    fn leave_by_corners(&mut self) {
        let last = TILE as isize - 1;
        let outside = |index: isize| !(0..=last).contains(&index);
        let near_edges = &[0, last, 1, last - 1][..2 * reach(self.rule.moves())];
        for &row in near_edges {
            for &col in near_edges {
                each_move!(self.rule => R, |by| {
                    let to = (row + by.rows, col + by.cols);
                    if outside(to.0) && outside(to.1) {
                        let [step] = self.rule.step(&self.upright.site(row, col), by);
                        self.exits.push((to, self.upright.times[at(row, col)] + step));
                    }
                });
            }
        }
    }

    fn on_grid(&self, (rows, cols): Spot) -> Option<Cell> {
        Move { rows, cols }.from(self.origin, self.tiles.tiling.grid, false)
    }

    /// Offers a line of the halo to the tile that it lies in.
    #[inline(always)]
    fn deliver_line<const FLIPPED: bool>(&mut self, line: isize, times: &[T; TILE]) {
        let Some(first) = self.on_grid(if FLIPPED { (0, line) } else { (line, 0) }) else { return };
        let (tile, base) = (self.tiles.tiling.tile_of(first), self.base);
        let (rows, cols) = self.tiles.tiling.shape(self.origin);
        let line = line as usize % TILE;
        let times = times[..if FLIPPED { rows } else { cols }].iter().enumerate();
        let offers = times.map(|(lane, time)| {
            (if FLIPPED { (lane, line) } else { (line, lane) }, time.widen(base))
        });
        if let Some(earliest) = self.tiles.offer(tile, offers) {
            self.woken.push((tile, earliest.to_time()));
        }
    }

    fn deliver_exits(&mut self) {
        while let Some((spot, time)) = self.exits.pop() {
            if let Some(cell) = self.on_grid(spot) {
                self.deliver(cell, time);
            }
        }
    }

    fn deliver(&mut self, cell: Cell, time: T) {
        let time = time.widen(self.base);
        self.woken.extend(self.tiles.offer_cell(cell, time).map(|tile| (tile, time.to_time())));
    }

    /// Tries the moves between the last columns of a grid and its first, which no face shows.
    fn cross_seam(&mut self, rows: u32) {
        let (grid, reach) = (self.tiles.tiling.grid, reach(self.rule.moves()));
        let (top, left) = self.origin;
        let cols = left..left + self.tiles.tiling.shape(self.origin).1;
        for col in cols.filter(|&col| col < reach || col + reach >= grid.1) {
            for row in ones(rows) {
                let now = self.upright.times[at(row as isize, (col - left) as isize)];
                let site = GroundSite { ground: self.ground, cell: (top + row, col) };
                for &by in &Move::ALL[..self.rule.moves()] {
                    if let (None, Some(to)) = (by.from(site.cell, grid, false), site.beside(by)) {
                        self.deliver(to, now + self.rule.step(&site, by)[0]);
                    }
                }
            }
        }
    }

    /// Writes back these rows. Another thread may have lowered some of their cells meanwhile.
    #[inline(always)]
    fn store<S: Simd>(&mut self, simd: S, index: usize, rows: u32, seeds: &[u32; TILE]) {
        #[inline(always)]
        fn lower<T: Lane>(stored: &mut [T::Stored], line: &[T; TILE], base: T::Stored) {
            for (stored, time) in stored.iter_mut().zip(line) {
                *stored = earlier(time.widen(base), *stored);
            }
        }
        let mut tile = self.tiles.lock(index);
        let cols = tile.cols;
        for row in ones(rows) {
            let line = *self.upright.times.line(row as isize);
            match cols {
                TILE => lower(&mut tile.times()[row * TILE..][..TILE], &line, self.base),
                _ => lower(&mut tile.times()[row * cols..][..cols], &line, self.base),
            }
            if let Some(horizon) = T::HORIZON {
                let late = compare(simd, &line, &[horizon; TILE], T::Vector::<S>::simd_ge);
                let timed = compare(simd, &line, &[T::NEVER; TILE], T::Vector::<S>::simd_lt);
                if late & (timed | seeds[row]) != 0 {
                    self.postpone(&mut tile, index, row, late & (timed | seeds[row]));
                }
            }
        }
    }

    /// Leaves these cells of a row pending, for a visit that counts from a later base.
    #[cold]
    fn postpone(&mut self, tile: &mut Tile<'_, T::Stored>, index: usize, row: usize, cols: u32) {
        for col in ones(cols) {
            let cell = row * tile.cols + col;
            let time = tile.times()[cell];
            if time < self.tiles.ceiling {
                tile.pending[row] |= 1 << col;
                tile.earliest = earlier(time, tile.earliest);
                self.woken.push((index, time.to_time()));
            }
        }
    }
}
