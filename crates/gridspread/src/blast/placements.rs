//! What a bomb would hit from each cell.

use super::Square;
use crate::{Cell, Grid};

/// What one bomb hits. More crates is greater, and then more cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Damage {
    /// The crates that it burns.
    pub crates: u32,
    /// The cells that it covers: its own, and those of the crates too.
    pub cells: u32,
}

/// What a bomb would hit from each empty cell, chains aside.
///
/// ```
/// use gridspread::blast::{self, Blast};
/// let placements = Blast::new(blast::board(["CEEEC"])?).placements(2)?;
/// assert_eq!(placements.best().collect::<Vec<_>>(), [(0, 2)]);
/// assert_eq!(placements.get((0, 1)).map(|hit| (hit.cells, hit.crates)), Some((4, 1)));
/// # Ok::<(), blast::BlastError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placements {
    /// No cells, where a bomb cannot be laid.
    damage: Grid<Damage>,
}

impl Placements {
    pub(super) fn new(board: &Grid<Square>, stops: &Grid<bool>, reach: u32) -> Self {
        let (rows, cols) = board.shape();
        let own_cell =
            |&square: &Square| Damage { crates: 0, cells: (square == Square::Empty).into() };
        let mut sweep = Sweep {
            squares: board.as_slice(),
            stops: stops.as_slice(),
            reach,
            damage: board.map(own_cell),
        };
        let (mut down, mut up) = (vec![Damage::default(); cols], vec![Damage::default(); cols]);
        for row in 0..rows {
            let (mut rightward, mut leftward) = (Damage::default(), Damage::default());
            for col in 0..cols {
                sweep.advance(&mut rightward, row * cols + col, 1);
                sweep.advance(&mut leftward, row * cols + cols - 1 - col, -1);
                sweep.advance(&mut down[col], row * cols + col, cols as isize);
                sweep.advance(&mut up[col], (rows - 1 - row) * cols + col, -(cols as isize));
            }
        }
        Self { damage: sweep.damage }
    }

    /// What a bomb on `cell` would hit, or `None` if that is not an empty cell.
    pub fn get(&self, cell: Cell) -> Option<Damage> {
        self.damage.get(cell).copied().filter(|damage| damage.cells > 0)
    }

    /// Every cell with the greatest [`Damage`], in reading order.
    pub fn best(&self) -> impl Iterator<Item = Cell> {
        let most = self.damage.as_slice().iter().max().filter(|most| most.cells > 0);
        self.damage.indexed().filter(move |&(_, damage)| Some(damage) == most).map(|(cell, _)| cell)
    }
}

struct Sweep<'a> {
    squares: &'a [Square],
    stops: &'a [bool],
    reach: u32,
    damage: Grid<Damage>,
}

impl Sweep<'_> {
    /// `behind` is what a ray from `index` covers against the sweep. Credits the cell with it,
    /// then slides it one `stride` on: this cell joins, and one that is out of reach leaves.
    #[inline(always)]
    fn advance(&mut self, behind: &mut Damage, index: usize, stride: isize) {
        let square = self.squares[index];
        let (total, is_empty) = (&mut self.damage.as_mut_slice()[index], square == Square::Empty);
        total.cells += behind.cells * u32::from(is_empty);
        total.crates += behind.crates * u32::from(is_empty);

        let goes_on = u32::from(!self.stops[index]);
        behind.cells = behind.cells * goes_on + u32::from(square != Square::Wall);
        behind.crates = behind.crates * goes_on + u32::from(square == Square::Crate);
        if behind.cells > self.reach {
            let farthest = index.wrapping_add_signed(-stride * self.reach as isize);
            behind.cells -= 1;
            behind.crates -= u32::from(self.squares[farthest] == Square::Crate);
        }
    }
}
