//! A set of positions that skips any gap in a few steps.

use std::ops::RangeInclusive;

use crate::vector::ones;

const LEVELS: usize = 5;

/// The most positions that a set can hold.
pub(super) const CAPACITY: usize = 1 << (6 * LEVELS);

/// A bit set under a tree of summaries: a bit of one level says that a word of the level below is
/// not zero.
#[derive(Clone, Debug, Default)]
pub(super) struct SkipSet {
    levels: [Vec<u64>; LEVELS],
    depth: usize,
}

/// The members of a set that share one word.
#[derive(Clone, Copy, Debug)]
pub(super) struct Members {
    word: usize,
    bits: u64,
}

impl Members {
    fn one(at: usize) -> Self {
        Self { word: at / 64, bits: 1 << (at % 64) }
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        ones(self.bits).map(move |bit| self.word * 64 + bit)
    }
}

impl SkipSet {
    /// Empties the set, and sizes it for positions below `len`.
    pub fn reset(&mut self, mut len: usize) {
        self.depth = 0;
        while self.depth == 0 || len > 1 {
            len = len.div_ceil(64);
            self.levels[self.depth].clear();
            self.levels[self.depth].resize(len, 0);
            self.depth += 1;
        }
    }

    /// Adds every position.
    pub fn fill(&mut self) {
        for word in 0..self.levels[0].len() {
            self.put_back(Members { word, bits: u64::MAX });
        }
    }

    pub fn contains(&self, at: usize) -> bool {
        self.levels[0][at / 64] >> (at % 64) & 1 == 1
    }

    pub fn insert(&mut self, at: usize) {
        self.put_back(Members::one(at));
    }

    pub fn remove(&mut self, at: usize) {
        self.remove_all(Members::one(at));
    }

    pub fn put_back(&mut self, mut members: Members) {
        for words in &mut self.levels[..self.depth] {
            let before = words[members.word];
            words[members.word] |= members.bits;
            if before != 0 {
                break;
            }
            members = Members::one(members.word);
        }
    }

    fn remove_all(&mut self, mut members: Members) {
        for words in &mut self.levels[..self.depth] {
            words[members.word] &= !members.bits;
            if words[members.word] != 0 {
                break;
            }
            members = Members::one(members.word);
        }
    }

    /// The first member in `range`.
    pub fn first_in(&self, range: RangeInclusive<usize>) -> Option<usize> {
        let (mut at, mut last) = range.clone().into_inner();
        for (level, words) in self.levels[..self.depth].iter().enumerate() {
            if at > last {
                break;
            }
            let bits = words[at / 64] >> (at % 64);
            if bits != 0 {
                let descend =
                    |at, words: &Vec<u64>| at * 64 + u64::trailing_zeros(words[at]) as usize;
                let found = at + bits.trailing_zeros() as usize;
                let found = self.levels[..level].iter().rfold(found, descend);
                return (found <= *range.end()).then_some(found);
            }
            (at, last) = (at / 64 + 1, last / 64);
        }
        None
    }

    /// The last member from `first` until just before `end`.
    pub fn last_in(&self, first: usize, end: usize) -> Option<usize> {
        let (mut floor, mut end) = (first, end);
        for (level, words) in self.levels[..self.depth].iter().enumerate() {
            if end <= floor {
                break;
            }
            let at = end - 1;
            let bits = words[at / 64] << (63 - at % 64);
            if bits != 0 {
                let descend = |at, words: &Vec<u64>| at * 64 + u64::ilog2(words[at]) as usize;
                let found = at - bits.leading_zeros() as usize;
                let found = self.levels[..level].iter().rfold(found, descend);
                return (found >= first).then_some(found);
            }
            (floor, end) = (floor / 64, at / 64);
        }
        None
    }

    /// Removes and returns the first word's worth of the members in `range`.
    pub fn take_from(&mut self, range: RangeInclusive<usize>) -> Option<Members> {
        let last = *range.end();
        let first = self.first_in(range)?;
        let word = first / 64;
        let within = u64::MAX << (first % 64) & u64::MAX >> (63 - (last - word * 64).min(63));
        let members = Members { word, bits: self.levels[0][word] & within };
        self.remove_all(members);
        Some(members)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::iter;

    use super::*;

    #[test]
    fn agrees_with_an_ordered_set_at_every_depth() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut set = SkipSet::default();
        for len in [300_000, 1, 63, 64, 65, 4096, 4097] {
            set.reset(len);
            let mut plain = BTreeSet::new();
            for _ in 0..2000 {
                let (first, at) = (rng.usize(..len), rng.usize(..len));
                let last = rng.usize(first..len);
                assert_eq!(set.first_in(first..=last), plain.range(first..=last).next().copied());
                assert_eq!(set.last_in(first, last), plain.range(first..last).last().copied());
                set.insert(at);
                plain.insert(at);
                if rng.u8(..8) == 0 {
                    let taken = iter::from_fn(|| set.take_from(first..=last));
                    let expected: Vec<_> = plain.extract_if(first..=last, |_| true).collect();
                    assert_eq!(taken.flat_map(Members::iter).collect::<Vec<_>>(), expected);
                }
            }
        }
    }
}
