//! True distances: a cell can also be reached from any point between two of its neighbours.
//!
//! The two are one that shares a side with it, and a diagonal one beside that. Their [`triangle`]
//! makes an offer, and the cell takes the least of those and of the eight plain steps. So no time is
//! above the eight-neighbour one, and a road one cell wide keeps its speed. Most of the error that
//! is left would arise beside a point, so the cells there start from [`straight`] lines.

pub mod straight;
pub mod triangle;

use super::rule::Part;
use super::{Lane, Move, Rule, Stencil, Width};

/// Eight of a rule's steps, and the triangles between them. A step must be its length times the
/// mean of its two cells, or forbidden.
pub struct AnyAngle<'a, R> {
    pub steps: &'a R,
    pub part: Option<&'a Part>,
}

impl<T: Lane, R: Rule<T>> Rule<T> for AnyAngle<'_, R> {
    const MOST_MOVES: usize = 8;
    const ANY_ANGLE: bool = true;

    fn part(&self) -> Option<&Part> {
        self.part
    }

    #[inline(always)]
    fn step<W: Width<T>>(&self, width: W, stencil: &impl Stencil<W::Pack>, by: Move) -> W::Pack {
        self.steps.step(width, stencil, by)
    }
}
