//! The time at which a cell is reached from between two of its neighbours.
//!
//! ```text
//! near - far      The step `by` goes from `near` to the cell, and `aside` from `near` to `far`.
//!   |  /          The front is taken to be straight, and to pass the two at their times.
//! cell
//! ```
//!
//! The engine is exact only if an offer never falls when a time rises, even after rounding. A bare
//! square root breaks that. So both times are first rounded to a grid far coarser than the root's
//! error, and the front's slant is kept short of the diagonal. A rise in the near time of one mark
//! of that grid then raises the offer by at least a hundredth of a mark.

use crate::Cell;
use crate::engine::rule::Part;
use crate::engine::{CellReader, Lane, Move, One, ReaderStencil, Rule, Stencil, Width};

/// The share of the diagonal's slant that a front may have.
const MOST_SLANT: f64 = 0.99;

/// The shape of the triangles between two rows of cells.
#[derive(Clone, Copy)]
pub struct Proportions<P> {
    /// The length of the step, over the distance from near to far.
    pub ratio: P,
    /// The sine of the widest angle between the step and the line of travel.
    pub widest: P,
    /// A little less than that angle's cosine.
    pub shortest: P,
}

impl<P> Proportions<P> {
    #[inline(always)]
    pub fn map<Q>(self, new: impl Fn(P) -> Q) -> Proportions<Q> {
        Proportions {
            ratio: new(self.ratio),
            widest: new(self.widest),
            shortest: new(self.shortest),
        }
    }
}

impl<T: Lane> Proportions<T> {
    /// Those for a step along a row, and for one down a column.
    pub fn of(halves: [T; Move::KINDS.len()]) -> [Self; 2] {
        let (width, height): (f64, f64) = (halves[0].into(), halves[1].into());
        let diagonal = (width * width + height * height).sqrt();
        [(width, height), (height, width)].map(|(along, across)| {
            let (widest, shortest) = (MOST_SLANT * across / diagonal, along / diagonal);
            Proportions { ratio: along / across, widest, shortest }.map(T::from_f64)
        })
    }
}

/// A stencil that also knows the times of its cells.
pub trait TimedStencil<P>: Stencil<P> {
    fn time(&self, offset: Move) -> P;

    fn proportions(&self, by: Move, aside: Move) -> Proportions<P>;

    /// The stencil of a neighbour that is on the grid.
    fn moved(&self, by: Move) -> Self;
}

pub struct Offer<P> {
    /// NaN or infinity if a corner is a barrier or unreached. Otherwise it is not before the
    /// [`soonest`] or the far time, and unless the far one is the earlier, it is not before the
    /// plain step's.
    pub time: P,
    /// The line of travel passes `aside / onward` of the way from the near cell to the far one.
    aside: P,
    onward: P,
}

/// A time that the triangle's offer is never before. It takes no square root.
#[inline(always)]
pub fn soonest<T: Lane, W: Width<T>>(
    _: W,
    near: &impl TimedStencil<W::Pack>,
    by: Move,
    aside: Move,
) -> W::Pack {
    let step = (near.value(by) + near.value(Move::STAY)) * near.half_length(by);
    near.time(Move::STAY) + step * near.proportions(by, aside).shortest
}

/// What the triangle offers to the cell at `by` from its `near` corner.
#[inline(always)]
pub fn offer<T: Lane, W: Width<T>>(
    w: W,
    near: &impl TimedStencil<W::Pack>,
    by: Move,
    aside: Move,
) -> Offer<W::Pack> {
    // Adding this many steps to a time rounds it to 2^-23 or 2^-11 of a step, or more coarsely.
    let lift = if size_of::<T>() == 8 { 1 << 29 } else { 1 << 12 };
    let (Proportions { ratio, widest, .. }, soonest) =
        (near.proportions(by, aside), soonest(w, near, by, aside));
    // The dearer of the two keeps a route from borrowing the speed of a road beside it.
    let dearer = w.at_least(near.value(Move::STAY), near.value(aside));
    let step = (near.value(by) + dearer) * near.half_length(by);
    let (lift, near, far) = (step * w.number(lift.into()), near.time(Move::STAY), near.time(aside));
    let slant = ((near + lift) - (far + lift)) * ratio;
    let slant = w.at_most(w.at_least(slant, w.number(0.0)), step * widest);
    let onward = w.sqrt(step * step - slant * slant);
    let time = ((near + lift) + onward) - lift;
    Offer { time: w.at_least(w.at_least(time, soonest), far + step), aside: slant * ratio, onward }
}

/// The earliest time that a triangle offers the cell at `by` with `from` as its parent.
///
/// A triangle has two parents. Always to take the nearer would bend catchments toward the eight
/// directions. So the far one is taken where the line of travel passes a threshold, which is the
/// same along a whole row or column and evenly spread from one to the next. A chain of parents then
/// stays within a few cells of that line. `thresholds` are those of the cell at `by`.
#[inline(always)]
pub fn from_parent<T: Lane, W: Width<T>>(
    w: W,
    from: &impl TimedStencil<W::Pack>,
    by: Move,
    thresholds: [W::Pack; 2],
) -> W::Pack {
    let (never, mut earliest) = (w.splat(T::NEVER), w.splat(T::NEVER));
    for index in 0..2 {
        let (near, step, aside) = corner(by, index);
        let Offer { time, aside, onward } = offer(w, &from.moved(near), step, aside);
        let (if_far, if_near) = if near == Move::STAY { (never, time) } else { (time, never) };
        let time = w.if_less(onward * thresholds[step.kind()], aside, if_far, if_near);
        earliest = w.at_most(earliest, time);
    }
    earliest
}

/// One of the two triangles that hold a move: the way to its near corner, its step, and the way from
/// there to its far corner.
#[inline(always)]
fn corner(by: Move, index: usize) -> (Move, Move, Move) {
    match by.flanks() {
        Some(flanks) => (flanks[index], flanks[1 - index], flanks[index].reversed()),
        None => (Move::STAY, by, by.sideways()[index]),
    }
}

/// The earliest time that the cell at `by` is offered by a triangle with a corner at `from`.
pub fn through<T: Lane>(from: &impl TimedStencil<T>, by: Move) -> T {
    (0..2).map(|index| corner(by, index)).fold(T::NEVER, |earliest, (near, step, aside)| {
        Width::<T>::at_most(One, earliest, offer::<T, _>(One, &from.moved(near), step, aside).time)
    })
}

/// The thresholds of [`from_parent`] for a step into a cell along its row, and down its column.
#[inline(always)]
pub fn thresholds<T: Lane>(part: Option<&Part>, (row, col): Cell) -> [T; 2] {
    const GOLDEN_RATIO: u32 = 0x9E37_79B9;
    let whole = part.map(|it| [(it.origin.1 + col) % it.whole_cols, it.origin.0 + row]);
    let fraction = |index: usize| f64::from((index as u32).wrapping_mul(GOLDEN_RATIO) >> 16 | 1);
    whole.unwrap_or([col, row]).map(|index| T::from_f64(fraction(index) / 65_536.0))
}

/// One cell read straight from the reader, and from a function that gives any cell's time.
#[derive(Clone, Copy)]
pub struct TimedCell<'a, T> {
    pub cells: ReaderStencil<'a, T>,
    pub times: &'a dyn Fn(Cell) -> f64,
}

/// [`TimedCell::is_tight`] for some rule, so that a search is not compiled again for each.
pub type IsTight<'a, T> = &'a dyn Fn(&TimedCell<'_, T>, Move) -> bool;

impl<'a, T: Lane> TimedCell<'a, T> {
    pub fn new(reader: &'a dyn CellReader<T>, cell: Cell, times: &'a dyn Fn(Cell) -> f64) -> Self {
        Self { cells: ReaderStencil { reader, cell }, times }
    }

    /// Whether the cell at `by` has this one as a parent: its time is what this one offers it.
    pub fn is_tight<R: Rule<T>>(&self, rule: &R, by: Move) -> bool {
        let time = self.time(by);
        self.cells.beside(by).filter(|_| time < T::NEVER).is_some_and(|to| {
            self.time(Move::STAY) + rule.step(One, self, by) == time
                || R::ANY_ANGLE
                    && from_parent::<T, _>(One, self, by, thresholds(rule.part(), to)) == time
        })
    }
}

impl<T: Lane> Stencil<T> for TimedCell<'_, T> {
    fn value(&self, offset: Move) -> T {
        self.cells.value(offset)
    }

    fn height(&self, offset: Move) -> T {
        self.cells.height(offset)
    }

    fn half_length(&self, by: Move) -> T {
        self.cells.half_length(by)
    }
}

impl<T: Lane> TimedStencil<T> for TimedCell<'_, T> {
    fn time(&self, offset: Move) -> T {
        self.cells.beside(offset).map_or(T::NEVER, |cell| T::from_f64((self.times)(cell)))
    }

    fn proportions(&self, by: Move, aside: Move) -> Proportions<T> {
        let ReaderStencil { reader, cell } = self.cells;
        let across = Move { rows: 0, cols: by.cols + aside.cols };
        // No ground lies between a column and its repeat, so no offer comes across it.
        if reader.seam_half_length().is_some() && across.from(cell, reader.shape(), false).is_none()
        {
            return Proportions { ratio: f64::NAN, widest: 0.0, shortest: 0.0 }.map(T::from_f64);
        }
        let upper = cell.0.saturating_add_signed((by.rows + aside.rows).min(0));
        Proportions::of(reader.half_lengths(upper))[by.kind()]
    }

    fn moved(&self, by: Move) -> Self {
        let cell = self.cells.beside(by).expect("a corner lies on the grid");
        Self::new(self.cells.reader, cell, self.times)
    }
}
