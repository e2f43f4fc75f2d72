//! What a search leaves behind: when fire reached each node and each cell, and from where.

use super::ember::SpotFire;
use super::error::{WildfireError, at_most, require};
use super::line::{Point, UNITS};
use super::sparse::Sparse;
use crate::Cell;

/// Rows, or columns, times the refinement: a node's place must fit 16 bits each way.
pub(super) const MAX_SIDE: u64 = 65_000;
const MAX_REFINE: usize = 8;

/// A point at which fire starts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seed {
    pub point: Point,
    pub start: f32,
    /// Which ignition it belongs to, from 0.
    pub ignition: u32,
}

impl Seed {
    /// A seed at (row, column) in cells. It is kept just inside its cell, so that it cannot lie on
    /// the far side of a boundary as well.
    pub fn new((row, col): (f64, f64), start: f32, ignition: usize) -> Self {
        let units = |at: f64| {
            let within = (at.fract() * f64::from(UNITS)).round() as i32;
            at as i32 * UNITS + within.clamp(1, UNITS - 1)
        };
        Self { point: (units(row), units(col)), start, ignition: ignition as u32 }
    }

    pub fn cell(&self) -> Cell {
        ((self.point.0 / UNITS) as usize, (self.point.1 / UNITS) as usize)
    }
}

/// A node as `row << 16 | column`, or above those, a seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Anchor(pub u32);

impl Anchor {
    const FIRST_SEED: u32 = 0xFE00_0000;
    pub const NONE: Self = Self(u32::MAX);

    pub fn of_node((row, col): Cell) -> Self {
        Self((row << 16 | col) as u32)
    }

    pub fn of_seed(index: usize) -> Self {
        Self(Self::FIRST_SEED + index as u32)
    }

    pub fn node(self) -> Cell {
        (self.0 as usize >> 16, self.0 as usize & 0xFFFF)
    }

    fn seed(self) -> Option<usize> {
        self.0.checked_sub(Self::FIRST_SEED).map(|index| index as usize)
    }
}

/// When fire reaches a point, and from where.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reached {
    pub time: f32,
    pub anchor: Anchor,
}

impl Default for Reached {
    fn default() -> Self {
        Self { time: f32::INFINITY, anchor: Anchor::NONE }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub reached: Reached,
    /// The anchor whose line was last tried: neighbours mostly offer the same one.
    pub tried: Anchor,
    /// The ignition plus 1 once the node has been expanded, and 0 before.
    pub settled_by: u32,
}

impl Default for Node {
    fn default() -> Self {
        Self { reached: Reached::default(), tried: Anchor::NONE, settled_by: 0 }
    }
}

/// A grown fire: the lattice's nodes, and the centres of the cells that burned.
#[derive(Clone, Debug)]
pub(super) struct Burn {
    pub shape: (usize, usize),
    pub refine: usize,
    /// The distance between nodes, in [`UNITS`].
    pub spacing: i32,
    pub seeds: Vec<Seed>,
    /// One for each of the last seeds.
    pub spot_fires: Vec<SpotFire>,
    pub nodes: Sparse<Node>,
    pub centres: Sparse<Reached>,
}

impl Burn {
    pub const MAX_SEEDS: usize = 1 << 24;

    pub fn new((rows, cols): (usize, usize), refine: usize) -> Result<Self, WildfireError> {
        let valid = (1..=MAX_REFINE).contains(&refine);
        require("the refinement", refine as f64, valid, "from 1 to 8")?;
        at_most("refined cells along a side", (rows.max(cols) * refine) as u64, MAX_SIDE)?;
        Ok(Self {
            shape: (rows, cols),
            refine,
            spacing: UNITS / refine as i32,
            seeds: Vec::new(),
            spot_fires: Vec::new(),
            nodes: Sparse::new((rows * refine + 1, cols * refine + 1)),
            centres: Sparse::new((rows, cols)),
        })
    }

    /// Forgets the last fire and takes the seeds of the next, each on a cell that burns.
    pub fn restart(&mut self, seeds: Vec<Seed>) {
        self.seeds = seeds;
        self.spot_fires.clear();
        self.nodes.clear();
        self.centres.clear();
    }

    /// Every cell that burned, in no particular order.
    pub fn burned(&self) -> impl Iterator<Item = (Cell, Reached)> {
        self.centres.iter().map(|(cell, &at)| (cell, at)).filter(|(_, at)| at.time.is_finite())
    }

    #[inline(always)]
    pub fn point(&self, (row, col): Cell) -> Point {
        (row as i32 * self.spacing, col as i32 * self.spacing)
    }

    /// Where an anchor lies, when fire left it, and from which ignition.
    #[inline(always)]
    pub fn origin(&self, anchor: Anchor) -> Seed {
        if let Some(index) = anchor.seed() {
            return self.seeds[index];
        }
        let node = self.nodes.get(anchor.node());
        let point = self.point(anchor.node());
        Seed { point, start: node.reached.time, ignition: node.settled_by - 1 }
    }

    /// The bends of the fire's path, from `anchor` back to a seed.
    pub fn bends(&self, anchor: Anchor) -> impl Iterator<Item = Point> {
        self.anchors(anchor).map(|anchor| self.origin(anchor).point)
    }

    fn anchors(&self, anchor: Anchor) -> impl Iterator<Item = Anchor> {
        let before = |anchor: &Anchor| {
            anchor.seed().is_none().then(|| self.nodes.get(anchor.node()).reached.anchor)
        };
        std::iter::successors(Some(anchor), before)
    }

    /// The ray, in (rows, columns), on which fire `reached` a cell's centre. An ignition has none.
    pub fn heading(&self, cell: Cell, reached: Reached) -> Option<(f64, f64)> {
        let to = centre(cell);
        let from = self.bends(reached.anchor).find(|&from| from != to)?;
        Some((f64::from(to.0 - from.0), f64::from(to.1 - from.1)))
    }

    /// The spot fire from which fire came to `anchor`, if it came from one.
    pub fn spot_fire(&self, anchor: Anchor) -> Option<&SpotFire> {
        let seed = self.anchors(anchor).last()?.seed()?;
        self.spot_fires.get((seed + self.spot_fires.len()).checked_sub(self.seeds.len())?)
    }
}

#[inline(always)]
pub(super) fn neighbour((row, col): Cell, (rows, cols): (i32, i32)) -> Cell {
    (row.wrapping_add_signed(rows as isize), col.wrapping_add_signed(cols as isize))
}

/// The rounding error of a line from minute `start` to minute `end`. A step must beat a line by
/// more than this, or lines would break up by chance. A narrow ellipse loses seven bits.
#[inline(always)]
pub(super) fn rounding(start: f32, end: f32) -> f32 {
    (end - start) * 4e-5 + end * 3e-7
}

pub(super) fn centre((row, col): Cell) -> Point {
    (row as i32 * UNITS + UNITS / 2, col as i32 * UNITS + UNITS / 2)
}
