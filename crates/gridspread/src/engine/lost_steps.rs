//! Finds where 32 bits were too few: a step that costs something, but leaves the time as it was.

use std::sync::Mutex;

use fearless_simd::{Level, Simd, SimdBase, SimdMask, f32x8};

use super::any_angle::triangle::TimedStencil;
use super::moves::{each_move, reach};
use super::plane::Region;
use super::tile_buffer::TileBuffer;
use super::{CellReader, Many, Move, Plan, Rule, TILE};
use crate::vector::{self, vectorised};
use crate::{Cell, SolveError, threads};

/// Refuses final times in which a step is lost, naming the first cell of the first tile that has one.
/// No step costs less than `least_step`, unless it is free.
pub fn check_no_step_is_lost<R: Rule<f32>>(
    rule: &R,
    reader: &dyn CellReader<f32>,
    times: &[f32],
    least_step: f64,
    plan: &Plan,
) -> Result<(), SolveError> {
    // A lost step is at most 2^-24 of its time. The rest is room for rounding.
    let late = (least_step * f64::from(1 << 22)) as f32;
    let (grid, level, first) = (reader.shape(), vector::detect(), Mutex::new(None));
    let search = |buffer: &mut TileBuffer<f32, false>, top: usize| {
        let suspects = suspect_tiles(level, times, grid.1, top, late);
        let lost = (0..).step_by(TILE).zip(suspects).filter(|it| it.1).find_map(|(left, _)| {
            let region = Region { origin: (top, left), grid, reach: reach(rule.moves()), level };
            buffer.read_cells::<R>(reader, region);
            buffer.read_final_times(times, region);
            if const { R::IS_COSTLY } {
                buffer.tabulate(level, rule);
            }
            let (row, col) = vectorised!(level, simd => first_lost(simd, rule, buffer))?;
            Some((top, (top + row, left + col)))
        });
        let first = &mut *threads::lock(&first);
        *first = lost.into_iter().chain(*first).min();
    };
    let (threads, tops) = (plan.threads_for(times.len() / 8), (0..grid.0).step_by(TILE));
    threads::for_each(threads, tops, || TileBuffer::new(reader), search);
    let first = first.into_inner().expect("no thread panicked");
    first.map_or(Ok(()), |(_, cell)| {
        Err(SolveError::StepLost { cell, time: times[cell.0 * grid.1 + cell.1].into() })
    })
}

/// For each tile of a band, whether a cell in it may have the time of one that it touches, and one
/// that is as far from 0 as `late`. Few do.
#[inline(never)]
fn suspect_tiles(level: Level, times: &[f32], cols: usize, top: usize, late: f32) -> Vec<bool> {
    vectorised!(level, simd => find_suspects(simd, times, cols, top, late))
}

#[inline(always)]
fn find_suspects<S: Simd>(simd: S, times: &[f32], cols: usize, top: usize, late: f32) -> Vec<bool> {
    let mut suspects = vec![false; cols.div_ceil(TILE)];
    // Each pair is seen from its earlier cell, which may be in the row above or the tile before.
    for row in top.saturating_sub(1)..(top + TILE).min(times.len() / cols) {
        for (tile, is_suspect) in suspects.iter_mut().enumerate() {
            *is_suspect |= match times[row * cols + tile * TILE..].get(..cols + TILE + 1) {
                Some(cells) => has_equal_pair(simd, cells, cols, late),
                None => true,
            };
        }
    }
    let beside = |tile: usize| suspects[tile.saturating_sub(1)..].iter().take(3).any(|&it| it);
    (0..suspects.len()).map(beside).collect()
}

#[inline(always)]
fn has_equal_pair<S: Simd>(simd: S, cells: &[f32], cols: usize, late: f32) -> bool {
    let (own, below) = (&cells[..TILE + 1], &cells[cols - 1..][..TILE + 2]);
    let never = f32x8::splat(simd, f32::INFINITY);
    let mut found = never.simd_lt(never);
    for first in (0..TILE / 8).map(|index| index * 8) {
        let time = f32x8::from_slice(simd, &own[first..][..8]);
        let is_late = time.abs().simd_ge(late) & time.simd_lt(never);
        for twins in [&own[first + 1..], &below[first..], &below[first + 1..], &below[first + 2..]]
        {
            found |= time.simd_eq(f32x8::from_slice(simd, &twins[..8])) & is_late;
        }
    }
    found.any_true()
}

/// The first cell of a tile from which a step is lost, and is the best way to the next cell.
#[inline(always)]
fn first_lost<S: Simd, R: Rule<f32>>(
    simd: S,
    rule: &R,
    buffer: &TileBuffer<f32, false>,
) -> Option<Cell> {
    for (row, col) in (0..TILE).flat_map(|row| [0, 8, 16, 24].map(|col| (row, col))) {
        let stencil = buffer.stencil(Many(simd), row as isize, col as isize);
        let time = stencil.time(Move::STAY);
        let mut lost = time.simd_lt(time);
        each_move!(rule => R, |by| where by.touches(), {
            let step = stencil.step(rule, by);
            lost |= (time + step).simd_eq(time) & step.simd_gt(0.0) & stencil.time(by).simd_eq(time);
        });
        if lost.any_true() {
            return Some((row, col + lost.to_bitmask().trailing_zeros() as usize));
        }
    }
    None
}
