//! The vector kernel: relaxes a whole line of a tile from the lines before it.

use fearless_simd::{Level, Simd, SimdBase, SimdMask};

use super::any_angle::triangle::TimedStencil;
use super::moves::{each_move, reach};
use super::plane::Changes;
use super::tile_buffer::TileBuffer;
use super::triangle_sweep;
use super::{HALO, Lane, Lookahead, Many, Move, Rule, TILE, Width};
use crate::vector::vectorised;

/// What is left to do in one buffer.
#[derive(Default)]
pub struct Sweeps {
    /// The lines whose moves toward later lines have yet to be tried.
    forward: u32,
    /// The lines whose moves toward earlier lines have yet to be tried.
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

    /// Notes that a line of the halo holds times for a neighbour.
    pub fn add_exit(&mut self, line: isize) {
        self.improved |= 1 << (line + HALO as isize);
    }

    /// The halo lines that hold times for the neighbours.
    pub fn exits(&self) -> impl Iterator<Item = isize> {
        let lines = [-2, -1, TILE as isize, TILE as isize + 1].into_iter();
        lines.filter(|line| (self.improved >> (line + HALO as isize)) & 1 == 1)
    }

    /// Sweeps the buffer forward and backward, once each.
    #[inline(never)]
    pub fn run<T: Lane, const FLIPPED: bool>(
        &mut self,
        level: Level,
        rule: &impl Rule<T>,
        buffer: &mut TileBuffer<T, FLIPPED>,
        ahead: &mut Lookahead,
    ) -> Changes {
        vectorised!(level, simd => {
            let forward = std::mem::take(&mut self.forward);
            let mut changes = self.sweep::<_, T, _, FLIPPED, 1>(simd, rule, buffer, forward, ahead);
            let backward = std::mem::take(&mut self.backward) | changes.lines;
            let back = self.sweep::<_, T, _, FLIPPED, -1>(simd, rule, buffer, backward, ahead);
            self.forward = back.lines;
            changes.add(back);
            changes
        })
    }

    /// Relaxes the lines that lie just past `from_lines`, and goes on while they improve.
    #[inline(always)]
    fn sweep<S: Simd, T: Lane, R: Rule<T>, const FLIPPED: bool, const WAY: isize>(
        &mut self,
        simd: S,
        rule: &R,
        buffer: &mut TileBuffer<T, FLIPPED>,
        from_lines: u32,
        ahead: &mut Lookahead,
    ) -> Changes {
        let next = |lines: u64| if WAY > 0 { lines << 1 } else { lines >> 1 };
        let far = reach(rule.moves()) > 1;
        let in_reach = |lines: u64| next(lines) | if far { next(next(lines)) } else { 0 };
        let inside = u64::from(u32::MAX) << HALO;
        let mut waiting = in_reach(u64::from(from_lines) << HALO);
        let (mut lines, mut lanes) = (0, 0);
        while waiting != 0 {
            let index = if WAY > 0 { waiting.trailing_zeros() } else { waiting.ilog2() };
            let (mut line, mut bit) = (index as isize - HALO as isize, 1 << index);
            let mut last = Stretch::load(simd, buffer.times.line(line - WAY));
            while waiting & bit != 0 {
                if T::LOOKS_AHEAD {
                    ahead.step();
                }
                let improved =
                    relax_line::<S, T, R, FLIPPED, WAY>(simd, rule, buffer, line, &mut last);
                lines |= if improved == 0 { 0 } else { bit };
                lanes |= if bit & inside == 0 { 0 } else { improved };
                waiting = (waiting ^ bit) | in_reach(lines & bit & inside);
                (line, bit) = (line + WAY, next(bit));
            }
        }
        self.improved |= lines;
        Changes { lines: (lines >> HALO) as u32, lanes }
    }
}

/// Tries the moves that enter `line` going this way, and gives the lanes that improved.
#[inline(always)]
fn relax_line<S: Simd, T: Lane, R: Rule<T>, const FLIPPED: bool, const WAY: isize>(
    simd: S,
    rule: &R,
    buffer: &mut TileBuffer<T, FLIPPED>,
    line: isize,
    last: &mut Stretch<S, T>,
) -> u32 {
    // Knowing the range lets the compiler drop every bounds check below.
    let first = if WAY > 0 { 0 } else { -(HALO as isize) };
    assert!((first..first + (TILE + HALO) as isize).contains(&line));
    let (length, mut improved) = (Stretch::<S, T>::LENGTH, 0);
    for lane in (0..TILE / length).map(|index| index * length) {
        *last = relax_stretch::<S, T, R, FLIPPED, WAY>(simd, rule, buffer, line, lane, last);
        improved |= last.store(simd, &mut buffer.times.line_mut(line)[lane..]) << lane;
    }
    if const { R::ANY_ANGLE } {
        improved |= triangle_sweep::relax_line::<S, T, FLIPPED, WAY>(simd, buffer, line);
    }
    improved
}

/// Two vectors of times side by side: a whole line of narrow lanes, or a part of one of wide lanes.
#[derive(Clone, Copy)]
struct Stretch<S: Simd, T: Lane>([T::Vector<S>; 2]);

impl<S: Simd, T: Lane> Stretch<S, T> {
    const LANES: usize = T::Vector::<S>::LEN;
    const LENGTH: usize = 2 * Self::LANES;

    #[inline(always)]
    fn load(simd: S, times: &[T]) -> Self {
        Self([Many(simd).load(times), Many(simd).load(&times[Self::LANES..])])
    }

    /// Overwrites `times`, and gives the lanes that are now earlier.
    #[inline(always)]
    fn store(&self, simd: S, times: &mut [T]) -> u32 {
        let mut improved = 0;
        for index in 0..2 {
            let times = &mut times[index * Self::LANES..][..Self::LANES];
            let is_earlier = self.0[index].simd_lt(Many(simd).load(times));
            improved |= (is_earlier.to_bitmask() as u32) << (index * Self::LANES);
            self.0[index].store_slice(times);
        }
        improved
    }

    /// One of the vectors, with each time moved on by `lanes`: −1, 0 or 1.
    #[inline(always)]
    fn shifted(&self, simd: S, index: usize, lanes: isize) -> T::Vector<S> {
        let ([low, high], never) = (self.0, Many(simd).splat(T::NEVER));
        match (lanes, index) {
            (0, _) => self.0[index],
            (1, 0) => T::slide_up(never, low),
            (1, _) => T::slide_up(low, high),
            (_, 0) => low.slide::<1>(high),
            (_, _) => high.slide::<1>(never),
        }
    }
}

/// The times of a stretch after every move that enters it going this way.
///
/// Where a stretch is a whole line, `last` is the line before: reading that back from memory would
/// take longer than all the arithmetic.
#[inline(always)]
fn relax_stretch<S: Simd, T: Lane, R: Rule<T>, const FLIPPED: bool, const WAY: isize>(
    simd: S,
    rule: &R,
    buffer: &TileBuffer<T, FLIPPED>,
    line: isize,
    lane: usize,
    last: &Stretch<S, T>,
) -> Stretch<S, T> {
    let (width, second) = (Many(simd), (lane + Stretch::<S, T>::LANES) as isize);
    let mut best = Stretch::<S, T>::load(simd, &buffer.times.line(line)[lane..]);
    each_move!(rule => R, |by| where TileBuffer::<T, FLIPPED>::orient(by).rows * WAY > 0, {
        let along = TileBuffer::<T, FLIPPED>::orient(by);
        for (index, first) in [(0, lane as isize), (1, second)] {
            let stencil = buffer.stencil(width, line - along.rows, first - along.cols);
            let times = match const { Stretch::<S, T>::LENGTH == TILE && R::MOST_MOVES <= 8 } {
                true => last.shifted(simd, index, along.cols),
                false if along.cols.abs() == 1 => {
                    buffer.times.shifted(simd, line - along.rows, first, along.cols)
                }
                false => stencil.time(Move::STAY),
            };
            best.0[index] = best.0[index].min(times + stencil.step(rule, by));
        }
    });
    let before = best;
    each_move!(rule => R, |by| where R::SIDESTEPS && TileBuffer::<T, FLIPPED>::orient(by).rows == 0, {
        let along = TileBuffer::<T, FLIPPED>::orient(by);
        for (index, first) in [(0, lane as isize), (1, second)] {
            let stencil = buffer.stencil(width, line, first - along.cols);
            let times = before.shifted(simd, index, along.cols);
            best.0[index] = best.0[index].min(times + stencil.step(rule, by));
        }
    });
    if R::HEEDS_FLOORS
        && let Some(floors) = &buffer.floors
    {
        let floors = Stretch::<S, T>::load(simd, &floors.line(line)[lane..]);
        best.0 = [best.0[0].max(floors.0[0]), best.0[1].max(floors.0[1])];
    }
    best
}
