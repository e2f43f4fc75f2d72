//! Straight lines between the centres of cells, and what it costs to follow one.

use crate::engine::{CellReader, Lane, Move, Plan, ReaderStencil, Rule, Stencil};
use crate::{Cell, stop};

/// Cells within this many rows and columns of a point start from a straight line.
const REACH: isize = 8;

/// Takes a cell that starts from a straight line, and its time.
pub type Offer<'a> = &'a mut dyn FnMut(Cell, f64);

/// The cells that a line from (0, 0) to `by` passes through, each with its share of the line.
pub fn crossed(by: Move) -> impl Iterator<Item = (Move, f64)> {
    // Counted in these parts of the line, every border is met at a whole number.
    let (rows, cols) = (by.rows.abs(), by.cols.abs());
    let whole = 2 * rows.max(1) * cols.max(1);
    let border = move |passed: isize, count: isize, other: isize| {
        if passed.abs() < count { (2 * passed.abs() + 1) * other.max(1) } else { whole }
    };
    let (mut at, mut done) = (Move::STAY, 0);
    std::iter::from_fn(move || {
        let (down, across) = (border(at.rows, rows, cols), border(at.cols, cols, rows));
        let (cell, start) = (at, std::mem::replace(&mut done, down.min(across)));
        if done < whole {
            at.rows += if down == done { by.rows.signum() } else { 0 };
            at.cols += if across == done { by.cols.signum() } else { 0 };
        }
        (start < whole).then(|| (cell, (done - start) as f64 / whole as f64))
    })
}

/// The mean cost along a line. It is infinite if the line meets a barrier, or passes between two.
fn mean(by: Move, value: impl Fn(Move) -> f64) -> f64 {
    let (mut mean, mut last) = (0.0, Move::STAY);
    for (cell, share) in crossed(by) {
        let flanks = [Move { rows: last.rows, ..cell }, Move { cols: last.cols, ..cell }];
        let is_diagonal = last.rows != cell.rows && last.cols != cell.cols;
        if is_diagonal && flanks.into_iter().all(|flank| value(flank) == f64::INFINITY) {
            return f64::INFINITY;
        }
        (mean, last) = (mean + share * value(cell), cell);
    }
    mean
}

/// The length of the line from a cell in `row`, with the cells as large as those at its middle.
pub fn length<T: Lane>(reader: &dyn CellReader<T>, row: usize, by: Move) -> f64 {
    let twice_middle = (2 * row).wrapping_add_signed(by.rows);
    let [above, below] =
        [twice_middle / 2, twice_middle.div_ceil(2)].map(|it| reader.half_lengths(it));
    let across = (above[0].into() + below[0].into()) * by.cols as f64;
    let down = 2.0 * above[1].into() * by.rows as f64;
    (across * across + down * down).sqrt()
}

/// Where a line ends. Round a globe it must take the shorter way, and cannot cross a repeated column.
fn end<T: Lane>(reader: &dyn CellReader<T>, from: Cell, by: Move) -> Option<Cell> {
    let (shape, wraps) = (reader.shape(), reader.wraps());
    let end = by.from(from, shape, wraps && reader.seam_half_length().is_none());
    end.filter(|_| !wraps || 2 * by.cols.unsigned_abs() < shape.1)
}

/// What it costs to follow a line, or infinity if that cannot be done.
pub fn cost(reader: &dyn CellReader<f64>, cell: Cell, by: Move) -> f64 {
    let stencil = ReaderStencil { reader, cell };
    let mean = end(reader, cell, by).map_or(f64::INFINITY, |_| mean(by, |at| stencil.value(at)));
    mean * length(reader, cell.0, by)
}

/// Offers the ends of the lines from the source with this index, if it is a point.
pub fn around<T: Lane, R: Rule<T>>(
    rule: &R,
    reader: &dyn CellReader<T>,
    plan: &Plan,
    index: usize,
    offer: Offer<'_>,
) {
    let source = &plan.sources[index];
    if R::ANY_ANGLE && rule.part().map_or(source.cells().len() == 1, |part| part.points[index]) {
        stop::checkpoint_at(index);
        lines_from(reader, source.cells()[0], T::from_f64(source.start()).into(), offer);
    }
}

fn lines_from<T: Lane>(reader: &dyn CellReader<T>, cell: Cell, start: f64, offer: Offer<'_>) {
    let (span, stencil) = (|| -REACH..=REACH, ReaderStencil { reader, cell });
    let square = || span().flat_map(|rows| span().map(move |cols| Move { rows, cols }));
    let values: Vec<f64> = square().map(|at| stencil.value(at).into()).collect();
    let value = |at: Move| values[((at.rows + REACH) * (2 * REACH + 1) + at.cols + REACH) as usize];
    // The plain steps reach the cells that touch the point.
    for by in square().filter(|by| !by.touches()) {
        if let Some(end) = end(reader, cell, by) {
            offer(end, T::from_f64(start + mean(by, value) * length(reader, cell.0, by)).into());
        }
    }
}
