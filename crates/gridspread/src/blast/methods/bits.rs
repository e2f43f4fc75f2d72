//! Rows as bit sets: the four sweeps, 64 cells at a time.

use fearless_simd::{Level, Simd, dispatch};

use super::{Map, SafeCells};
use crate::Grid;
use crate::blast::Square;
use crate::blast::square::Packed;

pub fn solve(level: Level, board: &Grid<Square>) -> SafeCells {
    dispatch!(level, simd => sweep(simd, board))
}

/// The board is read twice, because that costs less than fresh memory for its bits would.
#[inline(always)]
fn sweep<S: Simd>(simd: S, board: &Grid<Square>) -> SafeCells {
    let words = board.cols().div_ceil(64);
    let mut safe = Grid::filled(board.rows(), words, 0);
    let (mut open, mut bombs) = (vec![0; words], vec![0; words]);

    let mut falling = vec![0; words];
    for (squares, safe) in board.iter_rows().zip(safe.as_mut_slice().chunks_exact_mut(words)) {
        let mut carry = false;
        for word in 0..words {
            let squares = pack(simd, squares, word);
            (open[word], bombs[word]) = (!squares.solid(), squares.find(Square::Bomb));
            falling[word] = falling[word] & open[word] | bombs[word];
            let rightward = run_on(open[word], bombs[word], &mut carry);
            safe[word] = squares.find(Square::Empty) & !(falling[word] | rightward);
        }
        clear_leftward(safe, &mut open, &mut bombs);
    }

    let (mut rising, mut count) = (vec![0; words], 0);
    for (squares, safe) in board.iter_rows().zip(safe.as_mut_slice().chunks_exact_mut(words)).rev()
    {
        for word in (0..words).rev() {
            let squares = pack(simd, squares, word);
            rising[word] = rising[word] & !squares.solid() | squares.find(Square::Bomb);
            safe[word] &= !rising[word];
            count += u64::from(safe[word].count_ones());
        }
    }
    SafeCells { count, map: Map::Bits(safe) }
}

#[inline(always)]
fn pack<S: Simd>(simd: S, row: &[Square], word: usize) -> Packed<S> {
    let (whole, rest) = row.as_chunks();
    match whole.get(word) {
        Some(squares) => Packed::new(simd, squares),
        None => Packed::padded(simd, rest),
    }
}

/// The cells above each bomb's bit, up to the first that is not open. Adding a bomb's bit to a run
/// of ones carries to the end of the run, and on into the next word. Only the bits of cells that
/// are open and hold no bomb mean anything.
#[inline(always)]
fn run_on(open: u64, bombs: u64, carry: &mut bool) -> u64 {
    let sum;
    (sum, *carry) = open.carrying_add(bombs, *carry);
    !sum
}

/// Carries only run upward, so the words are mirrored, in loops of their own that vectorise.
#[inline(always)]
fn clear_leftward(safe: &mut [u64], open: &mut [u64], bombs: &mut [u64]) {
    for (open, bombs) in open.iter_mut().zip(&mut *bombs) {
        (*open, *bombs) = (open.reverse_bits(), bombs.reverse_bits());
    }
    let mut carry = false;
    for (&open, rays) in open.iter().zip(&mut *bombs).rev() {
        *rays = run_on(open, *rays, &mut carry);
    }
    for (safe, rays) in safe.iter_mut().zip(bombs) {
        *safe &= !rays.reverse_bits();
    }
}
