//! A worker's copy of one tile and its halo, upright or transposed.
//!
//! A buffer is made of lines, each of [`TILE`] lanes. In the upright buffer a line is a row of the
//! grid; in the flipped one it is a column. Lines and lanes count from the tile's first cell, and
//! the halo lies at −2, −1, 32 and 33.

use fearless_simd::Level;

use super::any_angle::triangle::{Proportions, TimedStencil};
use super::lane::Stamp;
use super::plane::{Changes, LINES, Plane, Region, at};
use super::width::Twice;
use super::{CellReader, HALO, Lane, Many, Move, Rule, Stencil, TILE, Width};
use crate::vector::vectorised;

pub struct TileBuffer<T, const FLIPPED: bool> {
    pub times: Plane<T>,
    values: Plane<T>,
    heights: Option<Box<Plane<T>>>,
    pub floors: Option<Box<Plane<T>>>,
    /// For each kind of move, by the grid row of its upper end, from row −2 of the tile.
    half_lengths: [[T; LINES]; Move::KINDS.len()],
    /// In the same way, the triangles of a step along a row and of one down a column.
    proportions: [Proportions<[T; LINES]>; 2],
    /// For a costly rule, the step out of each of the tile's own cells by each move.
    steps: Vec<Plane<T>>,
}

impl<T: Lane, const FLIPPED: bool> TileBuffer<T, FLIPPED> {
    pub fn new(reader: &dyn CellReader<T>) -> Self {
        let halves = reader.half_lengths(0);
        Self {
            times: Plane::filled(T::NEVER),
            values: Plane::filled(T::NEVER),
            heights: reader.has_heights().then(|| Box::new(Plane::filled(T::default()))),
            floors: None,
            half_lengths: halves.map(|half| [half; LINES]),
            proportions: Proportions::of(halves).map(|it| it.map(|value| [value; LINES])),
            steps: Vec::new(),
        }
    }

    /// The cells from this line and lane onward.
    #[inline(always)]
    pub fn stencil<W>(
        &self,
        width: W,
        line: isize,
        lane: isize,
    ) -> BufferStencil<'_, T, W, FLIPPED> {
        BufferStencil { buffer: self, width, line, lane }
    }

    /// A move of the grid as lines and lanes of this buffer, or the other way about.
    #[inline(always)]
    pub const fn orient(by: Move) -> Move {
        if FLIPPED { by.transposed() } else { by }
    }
}

impl<T: Lane> TileBuffer<T, false> {
    pub fn read_floors(&mut self, reader: &dyn CellReader<T>, region: Region) {
        let floors = self.floors.get_or_insert_with(|| Box::new(Plane::filled(T::NEVER)));
        reader.read_values(&mut floors.patch(region, T::NEVER));
    }

    /// The floor under a cell, if there are floors and the rule heeds them.
    #[inline(always)]
    pub fn floor<R: Rule<T>>(&self, row: isize, col: isize) -> Option<T> {
        self.floors.as_ref().filter(|_| R::HEEDS_FLOORS).map(|floors| floors[at(row, col)])
    }

    /// Reads everything but the times.
    pub fn read_cells<R: Rule<T>>(&mut self, reader: &dyn CellReader<T>, region: Region) {
        reader.read_values(&mut self.values.patch(region, T::NEVER));
        if let Some(heights) = &mut self.heights {
            reader.read_heights(&mut heights.patch(region, T::default()));
        }
        if reader.lengths_vary() {
            for line in 0..LINES {
                let halves = reader.half_lengths((region.origin.0 + line).saturating_sub(HALO));
                for (by_row, half) in self.half_lengths.iter_mut().zip(halves) {
                    by_row[line] = half;
                }
                if R::ANY_ANGLE {
                    for (by_row, it) in self.proportions.iter_mut().zip(Proportions::of(halves)) {
                        by_row.ratio[line] = it.ratio;
                        by_row.widest[line] = it.widest;
                        by_row.shortest[line] = it.shortest;
                    }
                }
            }
        }
    }

    /// Reads times that are in reading order. An unreached cell is NaN, which equals nothing.
    pub fn read_final_times(&mut self, times: &[impl Stamp], region: Region) {
        let reached = |time: f64| T::from_f64(if time < f64::INFINITY { time } else { f64::NAN });
        let mut patch = self.times.patch(region, T::from_f64(f64::NAN));
        patch.merge(times, region.grid.1, move |_, time| reached(time.to_time()));
    }

    /// Works out every step of a costly rule once, since the sweeps take each several times.
    #[inline(never)]
    pub fn tabulate(&mut self, level: Level, rule: &impl Rule<T>) {
        let mut steps = std::mem::take(&mut self.steps);
        steps.resize_with(rule.moves(), || Plane::filled(T::NEVER));
        vectorised!(level, simd => for (plane, &by) in steps.iter_mut().zip(&Move::ALL) {
            self.tabulate_move(Twice(Twice(Many(simd))), rule, by, plane);
        });
        self.steps = steps;
    }

    #[inline(always)]
    fn tabulate_move<W: Width<T>>(
        &self,
        width: W,
        rule: &impl Rule<T>,
        by: Move,
        out: &mut Plane<T>,
    ) {
        for line in 0..TILE as isize {
            for lane in (0..TILE / W::CELLS).map(|index| index * W::CELLS) {
                let steps = rule.step(width, &self.stencil(width, line, lane as isize), by);
                width.store(steps, &mut out.line_mut(line)[lane..]);
            }
        }
    }
}

impl<T: Lane> TileBuffer<T, true> {
    /// Becomes the transpose of `upright`.
    pub fn mirror<R: Rule<T>>(
        &mut self,
        level: Level,
        upright: &TileBuffer<T, false>,
        reach: usize,
    ) {
        if R::ANY_ANGLE {
            self.times.transpose_with_halo(level, &upright.times, reach);
            self.proportions = upright.proportions;
        } else {
            self.times.transpose(level, &upright.times, Changes::ALL);
        }
        if R::IS_COSTLY {
            self.steps.resize_with(upright.steps.len(), || Plane::filled(T::NEVER));
            let planes = self.steps.iter_mut().zip(&upright.steps).zip(Move::ALL);
            for ((steps, upright), _) in planes.filter(|(_, by)| by.cols != 0) {
                steps.transpose(level, upright, Changes::ALL);
            }
        } else {
            self.values.transpose_with_halo(level, &upright.values, reach);
        }
        if let Some(upright) = &upright.floors {
            let floors = self.floors.get_or_insert_with(|| upright.clone());
            floors.transpose_with_halo(level, upright, reach);
        }
        self.half_lengths = upright.half_lengths;
    }
}

pub struct BufferStencil<'a, T, W, const FLIPPED: bool> {
    buffer: &'a TileBuffer<T, FLIPPED>,
    width: W,
    line: isize,
    lane: isize,
}

impl<T: Lane, W: Width<T>, const FLIPPED: bool> BufferStencil<'_, T, W, FLIPPED> {
    #[inline(always)]
    fn read(&self, plane: &Plane<T>, offset: Move) -> W::Pack {
        let offset = TileBuffer::<T, FLIPPED>::orient(offset);
        // In two steps, so that a loop along a line needs no bounds check.
        let line = plane.line_with_halo(self.line + offset.rows);
        self.width.load(&line[(self.lane + offset.cols + HALO as isize) as usize..])
    }

    /// The entry for these cells' rows, or for the rows above if `by` goes up.
    #[inline(always)]
    fn by_row(&self, entries: &[T; LINES], by: Move) -> W::Pack {
        let row = if FLIPPED { self.lane } else { self.line };
        let entries = &entries[(row + by.rows.min(0) + HALO as isize) as usize..];
        if FLIPPED { self.width.load(entries) } else { self.width.splat(entries[0]) }
    }

    /// The rule's step, from the table if it has one.
    #[inline(always)]
    pub fn step<R: Rule<T>>(&self, rule: &R, by: Move) -> W::Pack {
        if const { R::IS_COSTLY } {
            self.read(&self.buffer.steps[by.index()], Move::STAY)
        } else {
            rule.step(self.width, self, by)
        }
    }
}

impl<T: Lane, W: Width<T>, const FLIPPED: bool> TimedStencil<W::Pack>
    for BufferStencil<'_, T, W, FLIPPED>
{
    #[inline(always)]
    fn time(&self, offset: Move) -> W::Pack {
        self.read(&self.buffer.times, offset)
    }

    #[inline(always)]
    fn proportions(&self, by: Move, aside: Move) -> Proportions<W::Pack> {
        let (entries, down) =
            (&self.buffer.proportions[by.kind()], if by.rows == 0 { aside } else { by });
        let Proportions { ratio, widest, shortest } = entries;
        let [ratio, widest, shortest] =
            [self.by_row(ratio, down), self.by_row(widest, down), self.by_row(shortest, down)];
        Proportions { ratio, widest, shortest }
    }

    #[inline(always)]
    fn moved(&self, by: Move) -> Self {
        let by = TileBuffer::<T, FLIPPED>::orient(by);
        Self { line: self.line + by.rows, lane: self.lane + by.cols, ..*self }
    }
}

impl<T: Lane, W: Width<T>, const FLIPPED: bool> Stencil<W::Pack>
    for BufferStencil<'_, T, W, FLIPPED>
{
    #[inline(always)]
    fn value(&self, offset: Move) -> W::Pack {
        self.read(&self.buffer.values, offset)
    }

    #[inline(always)]
    fn height(&self, offset: Move) -> W::Pack {
        match &self.buffer.heights {
            Some(heights) => self.read(heights, offset),
            None => self.width.splat(T::default()),
        }
    }

    #[inline(always)]
    fn half_length(&self, by: Move) -> W::Pack {
        self.by_row(&self.buffer.half_lengths[by.kind()], by)
    }
}
