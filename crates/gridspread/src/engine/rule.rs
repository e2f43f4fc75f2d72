//! What a model tells the engine: the time that one step takes.

use super::{Ground, Lane, Move};
use crate::Cell;

/// A step rule. It is written once, over `N` cells side by side, and serves both the vector sweeps
/// and the code that takes one cell at a time, so all of them round alike.
pub trait Rule<T: Lane>: Sync {
    /// 4 or 8, for a rule that is worth a kernel of its own; 0 if the moves are chosen at run time.
    const FIXED_MOVES: usize;

    /// How many of [`Move::ALL`] are allowed.
    #[inline(always)]
    fn moves(&self) -> usize {
        Self::FIXED_MOVES
    }

    /// The time that the move takes from each cell of the site: never negative or NaN, and
    /// [`Lane::NEVER`] into a barrier.
    fn step<const N: usize>(&self, site: &impl Site<T, N>, by: Move) -> [T; N];
}

/// What a rule can see from `N` cells that it steps out of.
pub trait Site<T, const N: usize> {
    fn value(&self, offset: Move) -> [T; N];
    fn height(&self, offset: Move) -> [T; N];
    fn half_length(&self, by: Move) -> [T; N];
}

/// Like `array::from_fn`, but always inlined, and so compiled for the caller's vector width.
#[inline(always)]
pub fn lanes<T: Lane, const N: usize>(value: impl Fn(usize) -> T) -> [T; N] {
    let mut lanes = [T::NEVER; N];
    for (index, lane) in lanes.iter_mut().enumerate() {
        *lane = value(index);
    }
    lanes
}

/// One cell read straight from the ground: slow, but it knows the seam of a grid that wraps.
pub struct GroundSite<'a, T> {
    pub ground: &'a dyn Ground<T>,
    pub cell: Cell,
}

impl<T: Lane> GroundSite<'_, T> {
    pub fn beside(&self, offset: Move) -> Option<Cell> {
        offset.from(self.cell, self.ground.shape(), self.ground.wraps())
    }
}

impl<T: Lane> Site<T, 1> for GroundSite<'_, T> {
    fn value(&self, offset: Move) -> [T; 1] {
        [self.beside(offset).map_or(T::NEVER, |cell| self.ground.value(cell))]
    }

    fn height(&self, offset: Move) -> [T; 1] {
        [self.beside(offset).map_or(T::default(), |cell| self.ground.height(cell))]
    }

    fn half_length(&self, by: Move) -> [T; 1] {
        [self.ground.half_lengths(self.cell.0.saturating_add_signed(by.rows.min(0)))[by.kind()]]
    }
}
