//! One visit to a tile: read it, relax it until nothing changes, write it, tell its neighbours.

use super::any_angle::triangle::{self, TimedCell};
use super::floor::{Floors, raise};
use super::halo_exchange::{CellMask, HaloExchange};
use super::lane::Stamp;
use super::moves::reach;
use super::narrow_front::{Exit, NarrowFront};
use super::plane::{Changes, Region, at};
use super::sweep::Sweeps;
use super::tile_buffer::TileBuffer;
use super::triangle_border;
use super::{CellReader, Lane, Lookahead, Move, One, Rule, TILE};

/// A worker as the scheduler sees it, so that the scheduler is not compiled again for each rule.
pub trait Visitor {
    /// `next` is a guess at the tile after this one.
    fn visit(&mut self, tile: usize, next: Option<usize>);

    /// The tiles that visits have improved, each with the earliest improvement.
    fn woken(&mut self) -> &mut Vec<(usize, f64)>;
}

pub struct Worker<'a, 'b, T: Lane, R> {
    rule: &'a R,
    reader: &'a dyn CellReader<T>,
    floors: Floors<'a, T>,
    exchange: HaloExchange<'a, 'b, T>,
    upright: TileBuffer<T, false>,
    flipped: TileBuffer<T, true>,
    narrow_front: NarrowFront,
    ahead: Lookahead,
    exits: Vec<Exit<T::Stored>>,
}

impl<T: Lane, R: Rule<T>> Visitor for Worker<'_, '_, T, R> {
    fn visit(&mut self, index: usize, next: Option<usize>) {
        let HaloExchange { level, tiles, .. } = self.exchange;
        let (origin, reach) = (self.exchange.open(index), reach(self.rule.moves()));
        let region = Region { origin, grid: tiles.tiling.grid, reach, level };
        self.upright.read_cells::<R>(self.reader, region);
        if let Some(floors) = self.floors {
            self.upright.read_floors(floors, region);
        }
        let mut tile = tiles.lock(index);
        if const { !R::ANY_ANGLE } {
            self.narrow_front.follow(self.rule, &self.upright, &mut tile, &mut self.exits);
        }
        let wide_front = (tile.earliest < Stamp::NEVER)
            .then(|| (tile.front(), self.exchange.load(&mut tile, &mut self.upright.times)));
        drop(tile);
        if let Some((front, seeds)) = wide_front {
            if T::LOOKS_AHEAD {
                self.look_ahead(next);
            }
            self.relax(front, &seeds);
        }
        for (row, col, time) in self.exits.drain(..) {
            if let Some(cell) = self.exchange.locate(row, col) {
                self.exchange.deliver(cell, time);
            }
        }
        if self.reader.wraps() {
            self.cross_seam();
        }
    }

    fn woken(&mut self) -> &mut Vec<(usize, f64)> {
        &mut self.exchange.woken
    }
}

impl<'a, 'b, T: Lane, R: Rule<T>> Worker<'a, 'b, T, R> {
    pub fn new(
        rule: &'a R,
        reader: &'a dyn CellReader<T>,
        floors: Floors<'a, T>,
        exchange: HaloExchange<'a, 'b, T>,
    ) -> Self {
        let (upright, flipped) = (TileBuffer::new(reader), TileBuffer::new(reader));
        Self {
            rule,
            reader,
            floors,
            exchange,
            upright,
            flipped,
            narrow_front: NarrowFront::default(),
            ahead: Lookahead::default(),
            exits: Vec::new(),
        }
    }

    /// Notes what the end of this visit and the start of the next will wait for.
    fn look_ahead(&mut self, next: Option<usize>) {
        let (tiles, ahead) = (self.exchange.tiles, &mut self.ahead);
        ahead.clear();
        if let Some(next) = next {
            self.reader.look_ahead(tiles.tiling.origin(next), ahead);
            if let Some(floors) = self.floors {
                floors.look_ahead(tiles.tiling.origin(next), ahead);
            }
        }
        for (beside, col) in [(-1, TILE - 1), (TILE as isize, 0)] {
            if let Some(cell) = self.exchange.locate(0, beside) {
                let column =
                    |times: &[T::Stored]| ahead.add(times.as_ptr().wrapping_add(col), TILE, TILE);
                tiles.glance(tiles.tiling.tile_of(cell), column);
            }
        }
        if let Some(next) = next {
            tiles.glance(next, |times| ahead.add_all(times));
        }
    }

    /// Relaxes the loaded tile, stores it, and offers what leaves it to its neighbours.
    fn relax(&mut self, front: Changes, seeds: &CellMask) {
        if const { R::IS_COSTLY } {
            self.upright.tabulate(self.exchange.level, self.rule);
        }
        if const { R::ANY_ANGLE } {
            self.exchange.load_halo(&mut self.upright.times);
        }
        let (rows, [mut vertical, mut horizontal]) = self.sweep(front);
        let Self { exchange, upright, flipped, exits, .. } = self;
        exchange.store(&upright.times, front.lines | rows, seeds);
        if const { R::ANY_ANGLE } {
            if rows != 0 {
                exchange.repeat_if_overtaken();
            }
            let mut leave = |row, col, time: T| exits.push((row, col, time.widen(exchange.base)));
            triangle_border::cross(upright, &mut vertical, &mut leave);
            triangle_border::cross(flipped, &mut horizontal, &mut leave);
        }
        for row in vertical.exits() {
            exchange.deliver_line::<false>(row, upright.times.line(row));
            upright.times.line_mut(row).fill(T::NEVER);
        }
        for col in horizontal.exits() {
            exchange.deliver_line::<true>(col, flipped.times.line(col));
            flipped.times.line_mut(col).fill(T::NEVER);
        }
        if self.rule.moves() > 4 {
            self.leave_by_corners();
        }
    }

    /// Sweeps the two buffers in turn until neither changes. Gives the rows that changed, and the
    /// sweeps of each buffer.
    fn sweep(&mut self, front: Changes) -> (u32, [Sweeps; 2]) {
        let Self { rule, exchange, upright, flipped, ahead, .. } = self;
        let (mut vertical, mut horizontal) = (Sweeps::default(), Sweeps::default());
        vertical.mark(front.lines);
        horizontal.mark(front.lanes);
        flipped.mirror::<R>(exchange.level, upright, reach(rule.moves()));
        let mut rows = 0;
        while !(vertical.is_done() && horizontal.is_done()) {
            let by_rows = vertical.run(exchange.level, *rule, upright, ahead);
            flipped.times.transpose(exchange.level, &upright.times, by_rows);
            horizontal.mark(by_rows.lanes);
            let by_cols = horizontal.run(exchange.level, *rule, flipped, ahead);
            upright.times.transpose(exchange.level, &flipped.times, by_cols);
            vertical.mark(by_cols.lanes);
            rows |= by_rows.lines | by_cols.lanes;
        }
        (rows, [vertical, horizontal])
    }

    /// Finds the moves into the corners of the halo, which lie on no line of either buffer.
    fn leave_by_corners(&mut self) {
        let last = TILE as isize - 1;
        let outside = |index: isize| !(0..=last).contains(&index);
        let near_edges = &[0, last, 1, last - 1][..2 * reach(self.rule.moves())];
        for &row in near_edges {
            for &col in near_edges {
                for &by in &Move::ALL[4..self.rule.moves()] {
                    if outside(row + by.rows) && outside(col + by.cols) {
                        let step = self.upright.stencil(One, row, col).step(self.rule, by);
                        let time = self.upright.times[at(row, col)] + step;
                        let (row, col) = (row + by.rows, col + by.cols);
                        let floor = self.upright.floor::<R>(row, col);
                        self.exits.push((row, col, raise(time.widen(self.exchange.base), floor)));
                    }
                }
            }
        }
    }

    /// Tries the moves between the last columns of a grid and its first, which no buffer shows.
    fn cross_seam(&mut self) {
        let (tiles, reach) = (self.exchange.tiles, reach(self.rule.moves()));
        let (grid, (top, left)) = (tiles.tiling.grid, self.exchange.origin);
        let (rows, cols) = tiles.tiling.shape((top, left));
        let time = |cell| tiles.time(cell);
        for col in (left..left + cols).filter(|&col| col < reach || col + reach >= grid.1) {
            for cell in (top..top + rows).map(|row| (row, col)) {
                let (now, from) = (time(cell), TimedCell::new(self.reader, cell, &time));
                for &by in Move::ALL[..self.rule.moves()].iter().filter(|_| now.is_finite()) {
                    let Some(to) = from.cells.beside(by) else { continue };
                    if const { R::ANY_ANGLE } {
                        let time = triangle::through(&from, by).widen(self.exchange.base);
                        self.exchange.deliver(to, time);
                    }
                    let crosses = by.from(cell, grid, false).is_none();
                    let step = if crosses { self.rule.step(One, &from, by) } else { T::NEVER };
                    if step < T::NEVER {
                        let floor = self.floors.map(|floors| floors.value(to));
                        self.exchange
                            .deliver(to, raise(step.taken_at(Stamp::from_time(now)), floor));
                    }
                }
            }
        }
    }
}
