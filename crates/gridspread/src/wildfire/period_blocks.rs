//! The paces of one kind of ground through many short periods.
//!
//! A line that is slow to cross its cell or patch meets period after period, and so does every
//! line beside it. Here they share the paces, in blocks that are timed at once.

use std::array::from_fn;

use rustc_hash::FxHashMap;

use super::conditions::Conditions;
use super::pace::{BLOCK, Pace};
use crate::{Cell, memory};

/// Only the ground near the front is needed, so past this size the table starts afresh.
const MAX_BYTES: usize = 40 << 20;

pub(super) struct PeriodBlocks<P: Pace> {
    /// For a kind of ground and a block's number, its place in `blocks`.
    places: FxHashMap<([u64; 3], usize), usize>,
    blocks: Vec<P::Block>,
}

impl<P: Pace> PeriodBlocks<P> {
    pub fn new() -> Self {
        Self { places: FxHashMap::default(), blocks: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.places.clear();
        self.blocks.clear();
    }

    /// The minutes that a move over the ground of `cell` takes in each period of a block.
    #[inline]
    pub fn minutes(
        &mut self,
        conditions: &Conditions,
        cell: Cell,
        block: usize,
        heading: (f32, f32),
    ) -> [f32; BLOCK] {
        if self.blocks.len() == MAX_BYTES / size_of::<P::Block>() {
            self.clear();
        }
        let place = *self.places.entry((conditions.kind(cell), block)).or_insert_with(|| {
            memory::push(&mut self.blocks, compute::<P>(conditions, cell, block));
            self.blocks.len() - 1
        });
        P::minutes_in(&self.blocks[place], heading)
    }
}

#[cold]
fn compute<P: Pace>(conditions: &Conditions, cell: Cell, block: usize) -> P::Block {
    let last = conditions.periods.len() - 1;
    P::block(from_fn(|at| P::of(conditions, cell, last.min(block * BLOCK + at))))
}
