//! Fire's step: the time that the cell being left takes to burn.

use crate::engine::{Lane, Move, Rule, Site, lanes};

pub(super) struct Burn<const MOVES: usize>;

impl<T: Lane, const MOVES: usize> Rule<T> for Burn<MOVES> {
    const FIXED_MOVES: usize = MOVES;

    #[inline(always)]
    fn step<const N: usize>(&self, site: &impl Site<T, N>, by: Move) -> [T; N] {
        let (left, entered) = (site.value(Move::STAY), site.value(by));
        lanes(|i| if entered[i] == T::NEVER { T::NEVER } else { left[i] })
    }
}
