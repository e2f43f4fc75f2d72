//! Solves that stop at their targets, on buffers that outlive them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::any_angle::triangle::{IsTight, TimedCell};
use super::rule::ReaderStencil;
use super::scheduler::{Bounds, Goal, Scheduler};
use super::tiles::{Tiles, Tiling};
use super::{CellReader, Move, Plan, Rule, rank, ranked};
use crate::{Cancelled, Cell, Monitor};

/// Reading this many target cells takes a small part of the time of one visit to a tile.
const TARGET_CELLS_A_VISIT: usize = 16;

#[derive(Debug)]
pub struct Search {
    tiles: Tiles<'static, f64>,
    scheduler: Scheduler,
}

impl Search {
    pub fn new(shape: (usize, usize), until: f64) -> Self {
        let tiling = Tiling::new(shape);
        Self { tiles: Tiles::on_demand(tiling, until), scheduler: Scheduler::new(tiling) }
    }

    /// Spreads afresh, until the earliest cell of each target and all earlier cells are final;
    /// without targets, as far as the limit allows.
    pub fn run(
        &mut self,
        rule: &impl Rule<f64>,
        reader: &dyn CellReader<f64>,
        plan: &Plan,
        targets: Option<&[&[Cell]]>,
        monitor: Monitor<'_>,
    ) -> Result<(), Cancelled> {
        self.tiles.clear();
        let tiles = &self.tiles;
        let first =
            |cells: &&[Cell]| cells.iter().fold(f64::INFINITY, |t, &c| t.min(tiles.time(c)));
        let last = |all: &[&[Cell]]| all.iter().map(first).fold(f64::NEG_INFINITY, f64::max);
        let deadline = || targets.map_or(f64::INFINITY, last);
        let cells: usize = targets.unwrap_or_default().iter().map(|cells| cells.len()).sum();
        let goal = Goal { deadline: &deadline, interval: 1 + cells / TARGET_CELLS_A_VISIT };
        self.scheduler.run(
            rule,
            reader,
            tiles,
            plan,
            monitor,
            Bounds { goal: Some(goal), floors: None },
        )
    }

    pub fn time(&self, cell: Cell) -> f64 {
        self.tiles.time(cell)
    }

    pub fn for_each_reached(&self, visit: impl FnMut(Cell, f64)) {
        self.tiles.for_each_reached(visit);
    }

    /// The cells from a final cell back to one of `roots`, by tight steps.
    ///
    /// Taking the earliest cell first walks straight back while times fall, and searches breadth
    /// first across ground that costs nothing.
    pub fn trace(
        &self,
        moves: usize,
        is_tight: IsTight<'_, f64>,
        reader: &dyn CellReader<f64>,
        roots: &FxHashSet<Cell>,
        end: Cell,
    ) -> Vec<Cell> {
        let mut next = FxHashMap::from_iter([(end, None)]);
        let mut open = BinaryHeap::from([Reverse((rank(self.time(end)), 0, end))]);
        while let Some(Reverse((bits, steps, cell))) = open.pop() {
            if roots.contains(&cell) {
                let mut cells: Vec<_> = std::iter::successors(Some(cell), |c| next[c]).collect();
                cells.reverse();
                return cells;
            }
            for &by in &Move::ALL[..moves] {
                let Some(from) = (ReaderStencil { reader, cell }).beside(by.reversed()) else {
                    continue;
                };
                let time = self.time(from);
                if time <= ranked(bits)
                    && !next.contains_key(&from)
                    && is_tight(&TimedCell::new(reader, from, &|cell| self.time(cell)), by)
                {
                    next.insert(from, Some(cell));
                    open.push(Reverse((rank(time), steps + 1, from)));
                }
            }
        }
        unreachable!("tight steps lead to every final cell from a source")
    }
}
