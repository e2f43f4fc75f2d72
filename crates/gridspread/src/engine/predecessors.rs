//! Which source reached each cell, and from which neighbour, worked out from the final times.
//!
//! A step is *tight* if it takes exactly the difference between its two cells' times. Each source
//! in turn claims, breadth first, every unclaimed cell that it reaches by tight steps. So the first
//! listed wins a tie, a path stays within its label, and parents form no cycle where steps are free.

use fearless_simd::{Level, Simd, SimdBase, SimdMask, i64x4};

use super::lane::Stamp;
use super::moves::{each_move, reach};
use super::plan::{LABEL_BITS, MOST_SOURCES};
use super::rule::ReaderStencil;
use super::tile_buffer::{Region, TileBuffer};
use super::{CellReader, Many, Move, One, Plan, Rule, TILE, Times};
use crate::vector::{self, vectorised};
use crate::{Cell, Grid, memory, stop, threads};

/// A cell's word holds a bit for each tight move out of it until the cell is claimed; then this
/// bit, the move into it, and its source's number.
const CLAIMED: u32 = 1 << 31;
const NO_MOVE: usize = Move::ALL.len();

#[derive(Debug)]
pub struct Predecessors {
    words: Grid<u32>,
    wraps: bool,
}

impl Predecessors {
    pub fn new(
        rule: &impl Rule<f64>,
        reader: &dyn CellReader<f64>,
        times: &Times,
        plan: &Plan,
    ) -> Self {
        let mut words = tight_moves(rule, reader, times, plan);
        if reader.wraps() {
            add_moves_across_seam(rule, reader, times, &mut words);
        }
        let cols = words.cols();
        let time = |(row, col): Cell| times.get(row * cols + col);
        let mut flood = Flood::new(&mut words, reader.wraps());
        for (number, source) in (1..).zip(&plan.sources) {
            stop::checkpoint_at(number as usize);
            if let Some(next) = plan.sources.get(number as usize) {
                flood.prefetch_around(next.cells()[0]);
            }
            let roots = source.cells().iter().filter(|&&cell| time(cell) == source.start());
            flood.claim(number, roots.copied());
        }
        let roots = plan.valued_cells().filter(|&(cell, start)| time(cell) == start);
        flood.claim(plan.source_count() as u32, roots.map(|(cell, _)| cell));
        Self { words, wraps: reader.wraps() }
    }

    /// The number of the cell's source, or 0.
    pub fn label(&self, cell: Cell) -> u32 {
        label(self.words[cell])
    }

    pub fn labels(&self) -> Grid<u32> {
        let mut labels = memory::zeroed(self.words.as_slice().len());
        labels.iter_mut().zip(self.words.as_slice()).for_each(|(out, &word)| *out = label(word));
        Grid::new(self.words.rows(), self.words.cols(), labels).expect("a label for each cell")
    }

    pub fn parent(&self, cell: Cell) -> Option<Cell> {
        let word = Some(self.words[cell]).filter(|word| word & CLAIMED != 0)?;
        let by = Move::ALL.get(((word & !CLAIMED) >> LABEL_BITS) as usize)?;
        by.reversed().from(cell, self.words.shape(), self.wraps)
    }
}

fn label(word: u32) -> u32 {
    if word & CLAIMED == 0 { 0 } else { word & MOST_SOURCES as u32 }
}

/// The breadth-first search by which a source claims its cells.
struct Flood<'a> {
    shape: (usize, usize),
    wraps: bool,
    words: &'a mut [u32],
    /// Claimed cells, each shifted above 16 bits of the tight moves that it has yet to take.
    queue: Vec<u64>,
}

impl<'a> Flood<'a> {
    fn new(words: &'a mut Grid<u32>, wraps: bool) -> Self {
        Self { shape: words.shape(), wraps, words: words.as_mut_slice(), queue: vec![0; 1 << 12] }
    }

    /// A small claim would otherwise wait for memory at each row that it enters.
    fn prefetch_around(&self, (row, col): Cell) {
        const REACH: usize = 12;
        for row in row.saturating_sub(REACH)..row + REACH {
            for col in [col.saturating_sub(REACH), col, col + REACH] {
                memory::prefetch(self.words.as_ptr().wrapping_add(row * self.shape.1 + col));
            }
        }
    }

    /// How many moves a cell has, and whether it is new, are too random to branch on.
    fn claim(&mut self, number: u32, roots: impl Iterator<Item = Cell>) {
        let (shape, cols, wraps) = (self.shape, self.shape.1, self.wraps);
        let offsets = Move::ALL.map(|by| by.rows * cols as isize + by.cols);
        let (mut head, mut tail) = (0, 0);
        for (row, col) in roots {
            self.make_room(&mut head, &mut tail);
            tail += enter(self.words, &mut self.queue[tail], row * cols + col, NO_MOVE, number);
        }
        while head < tail {
            self.make_room(&mut head, &mut tail);
            let (words, queue) = (&mut *self.words, &mut self.queue[..]);
            while head < tail && tail < queue.len() {
                let entry = queue[head];
                let (from, by) = ((entry >> 16) as usize, entry.trailing_zeros() as usize % 16);
                queue[head] = entry & (entry - 1);
                head += usize::from(queue[head] as u16 == 0);
                let around = || Move::ALL[by].from((from / cols, from % cols), shape, true);
                let to = wraps.then(around).flatten().map(|(row, col)| row * cols + col);
                let to = to.unwrap_or(from.wrapping_add_signed(offsets[by]));
                tail += enter(words, &mut queue[tail], to, by, number);
            }
        }
    }

    fn make_room(&mut self, head: &mut usize, tail: &mut usize) {
        if *tail == self.queue.len() {
            stop::checkpoint();
            self.queue.copy_within(*head.., 0);
            (*head, *tail) = (0, *tail - *head);
            let more = (4 * *tail).saturating_sub(self.queue.len());
            memory::extend(&mut self.queue, std::iter::repeat_n(0, more));
        }
    }
}

/// Claims the cell if it is free, and writes its entry. Gives 1 if that belongs in the queue.
#[inline(always)]
fn enter(words: &mut [u32], entry: &mut u64, cell: usize, by: usize, number: u32) -> usize {
    let word = words[cell];
    let claim = CLAIMED | (by as u32) << LABEL_BITS | number;
    words[cell] = std::hint::select_unpredictable(word < CLAIMED, claim, word);
    *entry = (cell as u64) << 16 | u64::from(word);
    usize::from((1..CLAIMED).contains(&word))
}

fn tight_moves(
    rule: &impl Rule<f64>,
    reader: &dyn CellReader<f64>,
    times: &Times,
    plan: &Plan,
) -> Grid<u32> {
    let ((rows, cols), level) = (reader.shape(), vector::detect());
    let mut words = memory::zeroed(rows * cols);
    let bands = (0..).step_by(TILE).zip(words.chunks_mut(TILE * cols));
    let mark = |buffer: &mut _, (top, band): (usize, &mut [u32])| {
        for left in (0..cols).step_by(TILE) {
            read_tile(buffer, reader, times, (top, left), reach(rule.moves()), level);
            vectorised!(level, simd => for (row, out) in (0..).zip(band.chunks_mut(cols)) {
                let (moves, width) = (tight_line(simd, rule, buffer, row), TILE.min(cols - left));
                out[left..][..width].copy_from_slice(&moves[..width]);
            });
        }
    };
    threads::for_each(plan.threads_for(rows * cols), bands, || TileBuffer::new(reader), mark);
    Grid::new(rows, cols, words).expect("a word for each cell")
}

fn read_tile(
    buffer: &mut TileBuffer<f64, false>,
    reader: &dyn CellReader<f64>,
    times: &Times,
    origin: Cell,
    reach: usize,
    level: Level,
) {
    let region = Region { origin, grid: reader.shape(), reach, level };
    buffer.read_cells(reader, region);
    // Nothing equals NaN, so no step to or from an unreached cell is tight.
    let reached = |time: f64| if time < f64::INFINITY { time } else { f64::NAN };
    let mut patch = buffer.times.patch(region, f64::NAN);
    match times {
        Times::Whole(times) => patch.merge(times, region.grid.1, |_, time| reached(time.to_time())),
        Times::Real(times) => patch.merge(times, region.grid.1, |_, time| reached(time)),
    }
}

#[inline(always)]
fn tight_line<S: Simd, R: Rule<f64>>(
    simd: S,
    rule: &R,
    buffer: &TileBuffer<f64, false>,
    row: isize,
) -> [u32; TILE] {
    let (width, mut line) = (Many(simd), [0; TILE]);
    for (col, out) in (0..).step_by(4).zip(line.as_chunks_mut::<4>().0) {
        let stencil = buffer.stencil(width, row & (TILE as isize - 1), col);
        let (now, mut moves) = (stencil.time(Move::STAY), i64x4::splat(simd, 0));
        each_move!(rule => R, |by| {
            let is_tight = (now + rule.step(width, &stencil, by)).simd_eq(stencil.time(by));
            moves |= is_tight.to_vector() & (1 << by.index());
        });
        *out = [moves[0] as u32, moves[1] as u32, moves[2] as u32, moves[3] as u32];
    }
    line
}

fn add_moves_across_seam(
    rule: &impl Rule<f64>,
    reader: &dyn CellReader<f64>,
    times: &Times,
    words: &mut Grid<u32>,
) {
    let ((rows, cols), reach) = (reader.shape(), reach(rule.moves()));
    let time = |(row, col): Cell| times.get(row * cols + col);
    for col in (0..cols).filter(|&col| col < reach || col + reach >= cols) {
        for stencil in (0..rows).map(|row| ReaderStencil { reader, cell: (row, col) }) {
            for (index, &by) in Move::ALL[..rule.moves()].iter().enumerate() {
                let then = stencil.beside(by).map_or(f64::INFINITY, time);
                let arrival = time(stencil.cell) + rule.step(One, &stencil, by);
                words[stencil.cell] |= u32::from(arrival == then && then.is_finite()) << index;
            }
        }
    }
}
