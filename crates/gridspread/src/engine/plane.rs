//! A number for each cell of a tile and its halo, laid out for vectors.

use std::ops::{Index, IndexMut};

use fearless_simd::{Level, Simd, SimdBase};

use super::line::groups;
use super::{GAP, HALO, Lane, Many, Patch, STRIDE, TILE, Width};
use crate::Cell;
use crate::vector::{ones, vectorised};

pub const LINES: usize = TILE + 2 * HALO;

/// The index of a line and lane within a [`Plane`].
#[inline(always)]
pub const fn at(line: isize, lane: isize) -> usize {
    ((line + HALO as isize) * STRIDE as isize + GAP as isize + lane) as usize
}

/// The lines and the lanes of a buffer in which some time improved.
#[derive(Clone, Copy, Default)]
pub struct Changes {
    pub lines: u32,
    pub lanes: u32,
}

impl Changes {
    pub const ALL: Self = Self { lines: u32::MAX, lanes: u32::MAX };

    #[inline(always)]
    pub fn add(&mut self, other: Self) {
        self.lines |= other.lines;
        self.lanes |= other.lanes;
    }
}

/// One number for each cell of a buffer.
#[derive(Clone)]
#[repr(align(64))]
pub struct Plane<T>([T; LINES * STRIDE + GAP]);

impl<T: Lane> Plane<T> {
    pub fn filled(value: T) -> Self {
        Self([value; LINES * STRIDE + GAP])
    }

    pub fn fill(&mut self, value: T) {
        self.0.fill(value);
    }

    #[inline(always)]
    pub fn line(&self, line: isize) -> &[T; TILE] {
        self.0[at(line, 0)..].first_chunk().expect("a line lies within its plane")
    }

    #[inline(always)]
    pub fn line_with_halo(&self, line: isize) -> &[T; LINES] {
        self.0[at(line, -(HALO as isize))..].first_chunk().expect("a line lies within its plane")
    }

    #[inline(always)]
    pub fn line_mut(&mut self, line: isize) -> &mut [T; TILE] {
        self.0[at(line, 0)..].first_chunk_mut().expect("a line lies within its plane")
    }

    /// The vector at `lane`, with each number moved on by one lane, or with `by` −1 back by one.
    ///
    /// Loading it in one go would straddle two of a sweep's last stores, and wait for both.
    #[inline(always)]
    pub fn shifted<S: Simd>(&self, simd: S, line: isize, lane: isize, by: isize) -> T::Vector<S> {
        let cells: &[T; TILE + 2 * GAP] = self.0[at(line, -(GAP as isize))..]
            .first_chunk()
            .expect("a line lies within its plane");
        let (width, length) = (Many(simd), T::Vector::<S>::LEN);
        let first = GAP + lane as usize;
        match by {
            1 => T::slide_up(width.load(&cells[first - length..]), width.load(&cells[first..])),
            _ => width.load(&cells[first..]).slide::<1>(width.load(&cells[first + length..])),
        }
    }

    /// The part of this plane that lies on the grid, for the tile whose first cell is `origin`.
    /// The rest becomes `outside`.
    pub fn patch(&mut self, region: Region, outside: T) -> Patch<'_, T> {
        let Region { origin: (top, left), grid: (rows, cols), reach, level } = region;
        let (above, before) = (top.min(reach), left.min(HALO));
        let shape =
            (above + (rows - top).min(TILE + reach), before + (cols - left).min(TILE + HALO));
        if shape != (TILE + 2 * reach, LINES) {
            self.fill(outside);
        }
        let out = &mut self.0[at(-(above as isize), -(before as isize))..];
        Patch { first: (top - above, left - before), shape, out, level }
    }

    /// Copies in the transpose of each block of `other` that may hold one of its changes.
    #[inline(never)]
    pub fn transpose(&mut self, level: Level, other: &Self, changes: Changes) {
        vectorised!(level, simd => self.transpose_blocks(simd, other, changes));
    }

    #[inline(always)]
    fn transpose_blocks<S: Simd>(&mut self, simd: S, other: &Self, changes: Changes) {
        let side = T::BlockRow::<S>::LEN;
        let lanes = groups(changes.lanes, side);
        for line in ones(groups(changes.lines, side)) {
            for lane in ones(lanes) {
                // The mask changes nothing, but shows that the block lies within the plane.
                let [line, lane] =
                    [(line & (TILE - side)) as isize, (lane & (TILE - side)) as isize];
                self.transpose_block(simd, other, line, lane);
            }
        }
    }

    /// Interleaving the first half of the rows with the second, log₂ n times, transposes them.
    #[inline(always)]
    fn transpose_block<S: Simd>(&mut self, simd: S, other: &Self, line: isize, lane: isize) {
        let side = T::BlockRow::<S>::LEN;
        let mut rows = [T::BlockRow::<S>::splat(simd, T::NEVER); 8];
        for (index, row) in rows[..side].iter_mut().enumerate() {
            *row = SimdBase::from_slice(simd, &other.0[at(line + index as isize, lane)..][..side]);
        }
        for _ in 0..side.ilog2() {
            let old = rows;
            for pair in 0..side / 2 {
                (rows[2 * pair], rows[2 * pair + 1]) = old[pair].interleave(old[pair + side / 2]);
            }
        }
        for (index, row) in rows[..side].iter().enumerate() {
            row.store_slice(&mut self.0[at(lane + index as isize, line)..][..side]);
        }
    }

    /// Becomes the transpose of `other`, with a halo `reach` deep.
    pub fn transpose_with_halo(&mut self, level: Level, other: &Self, reach: usize) {
        self.transpose(level, other, Changes::ALL);
        let (reach, last) = (reach as isize, TILE as isize - 1);
        for depth in 1..=reach {
            for along in -reach..last + 1 + reach {
                for edge in [-depth, last + depth] {
                    self[at(along, edge)] = other[at(edge, along)];
                    self[at(edge, along)] = other[at(along, edge)];
                }
            }
        }
    }
}

impl<T> Index<usize> for Plane<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        &self.0[index]
    }
}

impl<T> IndexMut<usize> for Plane<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.0[index]
    }
}

/// Which tile to read, and how.
#[derive(Clone, Copy)]
pub struct Region {
    pub origin: Cell,
    pub grid: (usize, usize),
    pub reach: usize,
    pub level: Level,
}
