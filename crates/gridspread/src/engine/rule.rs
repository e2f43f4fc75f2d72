//! What a model tells the engine: the time that one step takes.

use std::sync::Arc;

use super::{CellReader, Lane, Move, Width};
use crate::Cell;

/// A step rule. It is written once, over any [`Width`], and serves both the vector sweeps
/// and the code that takes one cell at a time, so all of them round alike.
pub trait Rule<T: Lane>: Sync {
    /// The moves that the rule's kernel is compiled for.
    const MOST_MOVES: usize;

    /// Whether a sweep also takes a step along each line. That spares sweeps where paths turn at
    /// nearly every cell.
    const SIDESTEPS: bool = false;

    /// Whether the kernel looks for [floors](super::floor). One that serves every neighbourhood
    /// branches at run time already, so it looks; a lean one is compiled again for floors.
    const HEEDS_FLOORS: bool = Self::MOST_MOVES > 8;

    /// Whether a step takes so long to work out that a visit should keep a table of them.
    const IS_COSTLY: bool = false;

    /// Whether a cell can also be reached from between two neighbours: see [`super::any_angle`].
    const ANY_ANGLE: bool = false;

    /// Where the grid lies in a larger one, if that matters to the rule.
    fn part(&self) -> Option<&Part> {
        None
    }

    /// How many of [`Move::ALL`] are allowed.
    #[inline(always)]
    fn moves(&self) -> usize {
        Self::MOST_MOVES
    }

    /// The time that the move takes from each cell of the stencil: never negative or NaN, and
    /// [`Lane::NEVER`] into a barrier.
    fn step<W: Width<T>>(&self, width: W, stencil: &impl Stencil<W::Pack>, by: Move) -> W::Pack;
}

/// A grid that is cut from a larger one, and must give the same bits.
#[derive(Clone, Debug)]
pub struct Part {
    /// Its first cell, in the whole.
    pub origin: Cell,
    /// The width of the whole, which a part may run round.
    pub whole_cols: usize,
    /// For each source, whether it is a point of the whole, and not only a time on one cell.
    pub points: Arc<[bool]>,
}

/// What a rule can see from the cells that it steps out of.
pub trait Stencil<P> {
    fn value(&self, offset: Move) -> P;
    fn height(&self, offset: Move) -> P;
    fn half_length(&self, by: Move) -> P;
}

/// One cell read straight from the reader: slow, but it knows the seam of a grid that wraps.
#[derive(Clone, Copy)]
pub struct ReaderStencil<'a, T> {
    pub reader: &'a dyn CellReader<T>,
    pub cell: Cell,
}

impl<T: Lane> ReaderStencil<'_, T> {
    pub fn beside(&self, offset: Move) -> Option<Cell> {
        offset.from(self.cell, self.reader.shape(), self.reader.wraps())
    }
}

impl<T: Lane> Stencil<T> for ReaderStencil<'_, T> {
    fn value(&self, offset: Move) -> T {
        self.beside(offset).map_or(T::NEVER, |cell| self.reader.value(cell))
    }

    fn height(&self, offset: Move) -> T {
        self.beside(offset).map_or(T::default(), |cell| self.reader.height(cell))
    }

    fn half_length(&self, by: Move) -> T {
        if let Some(half) = self.reader.seam_half_length()
            && by.rows == 0
            && by.from(self.cell, self.reader.shape(), false).is_none()
        {
            return half;
        }
        self.reader.half_lengths(self.cell.0.saturating_add_signed(by.rows.min(0)))[by.kind()]
    }
}
