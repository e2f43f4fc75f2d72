//! The shortest-path engine under fire and cost.
//!
//! The grid is cut into tiles. A [`scheduler`] hands out the tile with the earliest pending
//! improvement; a [`worker`] relaxes it until nothing changes and offers what leaves it to its
//! neighbours. Rounded addition is monotone, so relaxing downward from infinity ends at the bits
//! that Dijkstra's algorithm gives, in any order and on any number of threads.

mod face;
mod field;
mod ground;
mod lane;
mod line;
mod lineage;
mod lookahead;
mod moves;
mod plan;
mod port;
mod queue;
pub mod reference;
mod rule;
mod scheduler;
mod search;
mod sweep;
mod tiles;
mod trail;
mod untile;
mod width;
mod worker;

use crate::{Monitor, SolveError, memory};
pub use field::{Field, Times};
pub use ground::{Ground, Layer, Patch};
pub use lane::Lane;
pub use lineage::Lineage;
pub use lookahead::Lookahead;
pub use moves::Move;
pub use plan::Plan;
pub use rule::{Rule, Site};
use scheduler::Scheduler;
pub use search::Search;
use tiles::{Tiles, Tiling};
use width::Many;
pub use width::{One, Width};

/// The side of a tile, in cells. One line of a tile is one `u32` of a bit mask.
const TILE: usize = 32;

/// Every cell's arrival time, in reading order. The plan must have passed its check.
pub fn solve<T: Lane>(
    rule: &impl Rule<T>,
    ground: &dyn Ground<T>,
    plan: &Plan,
    monitor: Monitor<'_>,
) -> Result<Vec<T::Stored>, SolveError> {
    let tiling = Tiling::new(ground.shape());
    let mut times = memory::try_zeroed(tiling.cells())?;
    let tiles = Tiles::within(&mut times, tiling, plan.until);
    Scheduler::new(tiling).run(rule, ground, &tiles, plan, monitor, None)?;
    let touched = tiles.into_touched();
    untile::into_reading_order(&mut times, tiling, &touched, plan);
    Ok(times)
}
