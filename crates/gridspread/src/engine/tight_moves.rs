//! The moves out of each cell that take exactly the difference between two final times.

use fearless_simd::{Select, Simd, SimdBase};

use super::any_angle::triangle::{self, IsTight, TimedCell, TimedStencil};
use super::moves::{each_move, reach};
use super::plane::Region;
use super::tile_buffer::TileBuffer;
use super::times::with_stamps;
use super::{CellReader, HALO, Many, Move, Plan, Real, Rule, TILE, Times, Width};
use crate::vector::{self, vectorised};
use crate::{Cell, Grid, memory, threads};

/// The [thresholds](triangle::thresholds) for each column and each row of a tile and its halo.
type Thresholds<T> = [[T; TILE + 2 * HALO]; 2];

/// For each cell, a bit for each tight move out of it.
pub fn tight_moves<T: Real, R: Rule<T>>(
    rule: &R,
    reader: &dyn CellReader<T>,
    times: &Times,
    plan: &Plan,
) -> Grid<u32> {
    let ((rows, cols), level) = (reader.shape(), vector::detect());
    let mut words = memory::zeroed(rows * cols);
    let bands = (0..).step_by(TILE).zip(words.chunks_mut(TILE * cols));
    let mark = |buffer: &mut TileBuffer<T, false>, (top, band): (usize, &mut [u32])| {
        for left in (0..cols).step_by(TILE) {
            let region = Region {
                origin: (top, left),
                grid: (rows, cols),
                reach: reach(rule.moves()),
                level,
            };
            buffer.read_cells::<R>(reader, region);
            with_stamps!(times, times => buffer.read_final_times(times, region));
            if const { R::IS_COSTLY } {
                buffer.tabulate(level, rule);
            }
            let thresholds = thresholds(rule, region.origin);
            vectorised!(level, simd => for (row, out) in (0..).zip(band.chunks_mut(cols)) {
                let moves = tight_line(simd, rule, buffer, row, &thresholds);
                match out[left..].first_chunk_mut() {
                    Some(out) => *out = moves,
                    None => out[left..].copy_from_slice(&moves[..cols - left]),
                }
            });
        }
    };
    threads::for_each(plan.threads_for(rows * cols), bands, || TileBuffer::new(reader), mark);
    let mut words = Grid::new(rows, cols, words).expect("a word for each cell");
    if reader.wraps() {
        redo_beside_seam(
            rule.moves(),
            &|from, by| from.is_tight(rule, by),
            reader,
            times,
            &mut words,
        );
    }
    words
}

fn thresholds<T: Real, R: Rule<T>>(rule: &R, (top, left): Cell) -> Thresholds<T> {
    let at =
        |index: usize| ((top + index).saturating_sub(HALO), (left + index).saturating_sub(HALO));
    let threshold = |kind: usize, index| match R::ANY_ANGLE {
        true => triangle::thresholds(rule.part(), at(index))[kind],
        false => T::default(),
    };
    [0, 1].map(|kind| std::array::from_fn(|index| threshold(kind, index)))
}

#[inline(always)]
fn tight_line<S: Simd, T: Real, R: Rule<T>>(
    simd: S,
    rule: &R,
    buffer: &TileBuffer<T, false>,
    row: isize,
    [by_col, by_row]: &Thresholds<T>,
) -> [u32; TILE] {
    let (width, length, row) = (Many(simd), T::Vector::<S>::LEN, row & (TILE as isize - 1));
    let (zero, mut line) = (width.splat(T::default()), [0_u32; TILE]);
    for (col, out) in (0..).step_by(length).zip(line.chunks_exact_mut(length)) {
        let stencil = buffer.stencil(width, row, col);
        // Added to this, a small whole number stands in the low bits.
        let mut moves: T::Vector<S> = Width::<T>::number(width, (1_u64 << T::FRACTION_BITS) as f64);
        each_move!(rule => R, |by| {
            let mut time = stencil.time(Move::STAY) + stencil.step(rule, by);
            if const { R::ANY_ANGLE } {
                let [col, row] = [col + by.cols, row + by.rows].map(|it| (it + HALO as isize) as usize);
                let thresholds = [width.load(&by_col[col..]), width.splat(by_row[row])];
                let between = triangle::from_parent::<T, _>(width, &stencil, by, thresholds);
                time = Width::<T>::at_most(width, time, between);
            }
            let bit = Width::<T>::number(width, (1 << by.index()).into());
            moves += time.simd_eq(stencil.time(by)).select(bit, zero);
        });
        (0..length).for_each(|lane| out[lane] = moves[lane].bits() as u32 & u32::from(u16::MAX));
    }
    line
}

/// No buffer shows the moves between the last columns of a grid and its first.
fn redo_beside_seam<T: Real>(
    moves: usize,
    is_tight: IsTight<'_, T>,
    reader: &dyn CellReader<T>,
    times: &Times,
    words: &mut Grid<u32>,
) {
    let ((rows, cols), reach) = (reader.shape(), reach(moves));
    let time = |(row, col): Cell| times.get(row * cols + col);
    for col in (0..cols).filter(|&col| col < reach || col + reach >= cols) {
        for cell in (0..rows).map(|row| (row, col)) {
            let from = TimedCell::new(reader, cell, &time);
            for (index, &by) in Move::ALL[..moves].iter().enumerate() {
                words[cell] |= u32::from(is_tight(&from, by)) << index;
            }
        }
    }
}
