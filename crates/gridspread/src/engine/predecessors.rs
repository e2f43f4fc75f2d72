//! Which source reached each cell, and from which neighbour, worked out from the final times.
//!
//! A step is *tight* if it takes exactly the difference between its two cells' times. Each source
//! in turn claims, breadth first, every unclaimed cell that it reaches by tight steps. So the first
//! listed wins a tie, a path stays within its label, and parents form no cycle where steps are free.

use super::any_angle::straight::{self, Offer};
use super::plan::{LABEL_BITS, MOST_SOURCES};
use super::tight_moves::tight_moves;
use super::{CellReader, Move, Plan, Real, Rule, Times};
use crate::{Cell, Grid, memory, stop};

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
    pub fn new<T: Real>(
        rule: &impl Rule<T>,
        reader: &dyn CellReader<T>,
        times: &Times,
        plan: &Plan,
    ) -> Self {
        let words = tight_moves(rule, reader, times, plan);
        let cols = words.cols();
        let is_root =
            |(row, col): Cell, start| times.get(row * cols + col) == T::from_f64(start).into();
        let lines = |index, offer: Offer<'_>| straight::around(rule, reader, plan, index, offer);
        Self::claimed(words, reader.wraps(), plan, &is_root, &lines)
    }

    /// Lets each source in turn claim its cells. `lines` gives its straight lines, if it has any.
    fn claimed(
        mut words: Grid<u32>,
        wraps: bool,
        plan: &Plan,
        is_root: &dyn Fn(Cell, f64) -> bool,
        lines: &dyn Fn(usize, Offer<'_>),
    ) -> Self {
        let (mut flood, mut ends) = (Flood::new(&mut words, wraps), Vec::new());
        for (index, source) in plan.sources.iter().enumerate() {
            stop::checkpoint_at(index);
            if let Some(next) = plan.sources.get(index + 1) {
                flood.prefetch_around(next.cells()[0]);
            }
            lines(index, &mut |cell, time| {
                ends.extend((time.is_finite() && is_root(cell, time)).then_some(cell))
            });
            let roots = source.cells().iter().filter(|&&cell| is_root(cell, source.start()));
            flood.claim(index as u32 + 1, roots.copied().chain(ends.drain(..)));
        }
        let roots = plan.valued_cells().filter(|&(cell, start)| is_root(cell, start));
        flood.claim(plan.source_count() as u32, roots.map(|(cell, _)| cell));
        Self { words, wraps }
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
