//! The vector kernel: relaxes a whole line of a tile from the lines before it.

use fearless_simd::{Simd, SimdBase, SimdMask};

use super::face::{Face, HALO};
use super::lane::earlier;
use super::moves::{each_move, reach};
use super::{Lane, Move, Rule, TILE, lanes};

/// The lines and the lanes of a face in which some time improved.
#[derive(Clone, Copy, Default)]
pub struct Changes {
    pub lines: u32,
    pub lanes: u32,
}

impl Changes {
    #[inline(always)]
    pub fn add(&mut self, other: Self) {
        self.lines |= other.lines;
        self.lanes |= other.lanes;
    }
}

/// What is left to do in one face.
#[derive(Default)]
pub struct Sweeps {
    /// Lines whose moves toward later lines have yet to be tried.
    forward: u32,
    /// Lines whose moves toward earlier lines have yet to be tried.
    backward: u32,
    /// The lines, halo included, that a sweep has improved; bit 0 is line −2.
    improved: u64,
}

impl Sweeps {
    #[inline(always)]
    pub fn mark(&mut self, lines: u32) {
        self.forward |= lines;
        self.backward |= lines;
    }

    #[inline(always)]
    pub fn is_done(&self) -> bool {
        self.forward | self.backward == 0
    }

    /// The halo lines that hold times for the neighbours.
    pub fn exits(&self) -> impl Iterator<Item = isize> {
        let lines = [-2, -1, TILE as isize, TILE as isize + 1].into_iter();
        lines.filter(|line| (self.improved >> (line + HALO as isize)) & 1 == 1)
    }

    /// Sweeps the face forward and backward, once each.
    #[inline(always)]
    pub fn run<S: Simd, T: Lane, const FLIPPED: bool>(
        &mut self,
        simd: S,
        rule: &impl Rule<T>,
        face: &mut Face<T, FLIPPED>,
    ) -> Changes {
        let forward = std::mem::take(&mut self.forward);
        let mut changes = self.sweep::<S, T, FLIPPED, 1>(simd, rule, face, forward);
        let backward = std::mem::take(&mut self.backward) | changes.lines;
        let back = self.sweep::<S, T, FLIPPED, -1>(simd, rule, face, backward);
        self.forward = back.lines;
        changes.add(back);
        changes
    }

    #[inline(always)]
    fn sweep<S: Simd, T: Lane, const FLIPPED: bool, const WAY: isize>(
        &mut self,
        simd: S,
        rule: &impl Rule<T>,
        face: &mut Face<T, FLIPPED>,
        from_lines: u32,
    ) -> Changes {
        let next = |lines: u64| if WAY > 0 { lines << 1 } else { lines >> 1 };
        let far = reach(rule.moves()) > 1;
        let in_reach = |lines: u64| next(lines) | if far { next(next(lines)) } else { 0 };
        let inside = u64::from(u32::MAX) << HALO;
        let mut waiting = in_reach(u64::from(from_lines) << HALO);
        let (mut lines, mut lanes) = (0, 0);
        while waiting != 0 {
            let index = if WAY > 0 { waiting.trailing_zeros() } else { waiting.ilog2() };
            let bit = 1 << index;
            waiting ^= bit;
            let line = index as isize - HALO as isize;
            let improved = relax_line::<S, T, _, FLIPPED, WAY>(simd, rule, face, line);
            if improved != 0 {
                lines |= bit;
                if bit & inside != 0 {
                    lanes |= improved;
                    waiting |= in_reach(bit);
                }
            }
        }
        self.improved |= lines;
        Changes { lines: (lines >> HALO) as u32, lanes }
    }
}

/// Tries every move that enters `line` going this way, and gives the lanes that improved.
#[inline(always)]
fn relax_line<S: Simd, T: Lane, R: Rule<T>, const FLIPPED: bool, const WAY: isize>(
    simd: S,
    rule: &R,
    face: &mut Face<T, FLIPPED>,
    line: isize,
) -> u32 {
    // Knowing the range lets the compiler drop every bounds check below.
    let first = if WAY > 0 { 0 } else { -(HALO as isize) };
    assert!((first..first + (TILE + HALO) as isize).contains(&line));
    let mut best = *face.times.line(line);
    each_move!(rule => R, |by| where Face::<T, FLIPPED>::orient(by).rows * WAY > 0, {
        let along = Face::<T, FLIPPED>::orient(by);
        let site = face.site(line - along.rows, -along.cols);
        let (times, steps) = (site.time::<TILE>(Move::STAY), rule.step::<TILE>(&site, by));
        best = lanes(|i| earlier(times[i] + steps[i], best[i]));
    });
    let improved = compare(simd, &best, face.times.line(line), T::Vector::<S>::simd_lt);
    *face.times.line_mut(line) = best;
    improved
}

/// A bit for each lane in which `holds` is true of the two lines.
#[inline(always)]
pub fn compare<S: Simd, V: SimdBase<S>>(
    simd: S,
    a: &[V::Element; TILE],
    b: &[V::Element; TILE],
    holds: impl Fn(V, V) -> V::Mask,
) -> u32 {
    let mut bits = 0;
    for first in (0..TILE / V::LEN).map(|vector| vector * V::LEN) {
        let (a, b) = (&a[first..][..V::LEN], &b[first..][..V::LEN]);
        let mask = holds(V::from_slice(simd, a), V::from_slice(simd, b));
        bits |= (mask.to_bitmask() as u32) << first;
    }
    bits
}
