//! A set of the cells of a small board, in a few words.

use std::array;
use std::ops::{BitAnd, BitOr, Not};

use crate::vector::ones;

/// The most cells in any set.
pub(super) const MAX_CELLS: usize = 320;

/// Cell `i` in reading order is bit `i % 64` of word `i / 64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct CellSet<const WORDS: usize>(pub [u64; WORDS]);

impl<const WORDS: usize> CellSet<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);
    pub const CAPACITY: usize = 64 * WORDS;

    const ONWARD: &[Self; MAX_CELLS + 1] = &{
        let mut sets = [Self::EMPTY; MAX_CELLS + 1];
        let mut cell = Self::CAPACITY;
        while cell > 0 {
            cell -= 1;
            sets[cell] = sets[cell + 1];
            sets[cell].0[cell / 64] |= 1 << (cell % 64);
        }
        sets
    };

    /// `cell` and all after it. A load is quicker than a shift across words.
    #[inline(always)]
    pub fn onward(cell: usize) -> Self {
        Self::ONWARD[cell.min(MAX_CELLS)]
    }

    #[inline(always)]
    pub fn only(cell: usize) -> Self {
        Self::onward(cell) & !Self::onward(cell + 1)
    }

    /// This set if `condition` holds, and otherwise none.
    #[inline(always)]
    pub fn when(self, condition: bool) -> Self {
        self & Self([u64::from(condition).wrapping_neg(); WORDS])
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        if !self.is_empty() {
            for (word, bits) in self.0.into_iter().enumerate() {
                ones(bits).for_each(|bit| visit(64 * word + bit));
            }
        }
    }

    /// Every cell up to the first member, and that too; all of them if there is none.
    #[inline(always)]
    pub fn through_first(self) -> Self {
        let mut borrow = true;
        Self(array::from_fn(|word| {
            let less;
            (less, borrow) = self.0[word].borrowing_sub(0, borrow);
            self.0[word] ^ less
        }))
    }

    /// The last member and every cell after it; all of them if there is none.
    #[inline(always)]
    pub fn last_onward(self) -> Self {
        let mut last = (self.0[0] | 1).ilog2() as usize;
        for word in 1..WORDS {
            let here = (64 * word + 63).wrapping_sub(self.0[word].leading_zeros() as usize);
            last = std::hint::select_unpredictable(self.0[word] != 0, here, last);
        }
        Self::onward(last)
    }
}

impl<const WORDS: usize> BitAnd for CellSet<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const WORDS: usize> BitOr for CellSet<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const WORDS: usize> Not for CellSet<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(array::from_fn(|word| !self.0[word]))
    }
}
