//! One visit to a tile: read it, relax it until nothing changes, write it, tell its neighbours.

use super::face::{Area, Face, at};
use super::moves::{each_move, reach};
use super::port::{CellMask, Port};
use super::rule::GroundSite;
use super::sweep::{Changes, Sweeps};
use super::vector::ones;
use super::{Ground, Lane, Move, One, Rule, TILE};

/// A front no wider than this is followed cell by cell. That suits a maze, where a sweep gains
/// only one straight stretch, and a second visit that improves only a few cells.
const NARROW_FRONT: usize = 10;

/// The most cells to follow on one visit: a queue in no order of time can go over them many times.
const TRAIL: usize = 2 * TILE * TILE;

pub struct Worker<'a, 'b, T: Lane, R> {
    rule: &'a R,
    ground: &'a dyn Ground<T>,
    pub port: Port<'a, 'b, T>,
    upright: Face<T, false>,
    flipped: Face<T, true>,
    /// Improved cells whose moves have yet to be tried, as row × 32 + column.
    trail: Vec<u16>,
    /// Times for single cells of the halo, by row and column.
    exits: Vec<(isize, isize, T)>,
}

impl<'a, 'b, T: Lane, R: Rule<T>> Worker<'a, 'b, T, R> {
    pub fn new(rule: &'a R, ground: &'a dyn Ground<T>, port: Port<'a, 'b, T>) -> Self {
        let (upright, flipped) = (Face::new(ground), Face::new(ground));
        Self { rule, ground, port, upright, flipped, trail: Vec::new(), exits: Vec::new() }
    }

    pub fn visit(&mut self, tile: usize) {
        let Some(seeds) = self.port.load(tile, &mut self.upright.times) else { return };
        let Port { origin, level, tiles, .. } = self.port;
        let area = Area { origin, grid: tiles.tiling.grid, reach: reach(self.rule.moves()), level };
        self.upright.read_ground(self.ground, area);
        let (mut rows, front) = self.follow(&seeds);
        if front.lines != 0 {
            rows |= self.sweep(front);
        }
        self.port.store(&self.upright.times, rows, &seeds);
        for (row, col, time) in self.exits.drain(..) {
            if let Some(cell) = self.port.locate(row, col) {
                self.port.deliver(cell, time);
            }
        }
        if self.ground.wraps() {
            self.cross_seam(rows);
        }
    }

    /// Follows the front with a plain queue for as long as it stays narrow. Gives the rows that it
    /// has been in, and what is left of it.
    #[inline(never)]
    fn follow(&mut self, seeds: &CellMask) -> (u32, Changes) {
        let mut front = Changes::default();
        for (row, &cols) in seeds.iter().enumerate() {
            front.add(Changes { lines: u32::from(cols != 0) << row, lanes: cols });
        }
        if (front.lines.count_ones().max(front.lanes.count_ones())) as usize > NARROW_FRONT {
            return (front.lines, front);
        }
        self.trail.clear();
        for row in ones(front.lines) {
            self.trail.extend(ones(seeds[row]).map(|col| (row * TILE + col) as u16));
        }
        let (mut done, mut rows) = (0, 0);
        while (1..=NARROW_FRONT).contains(&(self.trail.len() - done)) && done < TRAIL {
            let cell = usize::from(self.trail[done]);
            rows |= 1 << (cell / TILE);
            self.spread(cell / TILE, cell % TILE);
            done += 1;
        }
        front = Changes::default();
        for cell in self.trail[done..].iter().map(|&cell| usize::from(cell)) {
            front.add(Changes { lines: 1 << (cell / TILE), lanes: 1 << (cell % TILE) });
        }
        (rows | front.lines, front)
    }

    /// Tries every move from one cell.
    #[inline(always)]
    fn spread(&mut self, row: usize, col: usize) {
        let (row, col) = ((row % TILE) as isize, (col % TILE) as isize);
        let now = self.upright.times[at(row, col)];
        each_move!(self.rule => R, |by| {
            let step = self.rule.step(One, &self.upright.site(One, row, col), by);
            let (row, col, time) = (row + by.rows, col + by.cols, now + step);
            if time < self.upright.times[at(row, col)] {
                if ((row | col) as usize) < TILE {
                    self.upright.times[at(row, col)] = time;
                    self.trail.push((row * TILE as isize + col) as u16);
                } else {
                    self.exits.push((row, col, time));
                }
            }
        });
    }

    /// Sweeps the two faces in turn until neither changes. Gives the rows that changed.
    fn sweep(&mut self, front: Changes) -> u32 {
        let Self { rule, port, upright, flipped, .. } = self;
        let (mut vertical, mut horizontal) = (Sweeps::default(), Sweeps::default());
        vertical.mark(front.lines);
        horizontal.mark(front.lanes);
        flipped.mirror(port.level, upright, reach(rule.moves()));
        let mut rows = 0;
        while !(vertical.is_done() && horizontal.is_done()) {
            let Changes { lines, lanes } = vertical.run(port.level, *rule, upright);
            flipped.times.transpose(port.level, &upright.times, lines, lanes);
            horizontal.mark(lanes);
            rows |= lines;
            let Changes { lines, lanes } = horizontal.run(port.level, *rule, flipped);
            upright.times.transpose(port.level, &flipped.times, lines, lanes);
            vertical.mark(lanes);
            rows |= lanes;
        }
        for row in vertical.exits() {
            port.deliver_line::<false>(row, upright.times.line(row));
            upright.times.line_mut(row).fill(T::NEVER);
        }
        for col in horizontal.exits() {
            port.deliver_line::<true>(col, flipped.times.line(col));
            flipped.times.line_mut(col).fill(T::NEVER);
        }
        if rule.moves() > 4 {
            self.leave_by_corners();
        }
        rows
    }

    /// Finds the moves into the corners of the halo, which lie on no line of either face.
    fn leave_by_corners(&mut self) {
        let last = TILE as isize - 1;
        let outside = |index: isize| !(0..=last).contains(&index);
        let near_edges = &[0, last, 1, last - 1][..2 * reach(self.rule.moves())];
        for &row in near_edges {
            for &col in near_edges {
                for &by in &Move::ALL[4..self.rule.moves()] {
                    if outside(row + by.rows) && outside(col + by.cols) {
                        let step = self.rule.step(One, &self.upright.site(One, row, col), by);
                        let time = self.upright.times[at(row, col)] + step;
                        self.exits.push((row + by.rows, col + by.cols, time));
                    }
                }
            }
        }
    }

    /// Tries the moves between the last columns of a grid and its first, which no face shows.
    fn cross_seam(&mut self, rows: u32) {
        let (tiling, reach) = (self.port.tiles.tiling, reach(self.rule.moves()));
        let (grid, (top, left)) = (tiling.grid, self.port.origin);
        let cols = left..left + tiling.shape((top, left)).1;
        for col in cols.filter(|&col| col < reach || col + reach >= grid.1) {
            for row in ones(rows) {
                let now = self.upright.times[at(row as isize, (col - left) as isize)];
                let site = GroundSite { ground: self.ground, cell: (top + row, col) };
                for &by in &Move::ALL[..self.rule.moves()] {
                    if let (None, Some(to)) = (by.from(site.cell, grid, false), site.beside(by)) {
                        self.port.deliver(to, now + self.rule.step(One, &site, by));
                    }
                }
            }
        }
    }
}
