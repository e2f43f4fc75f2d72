//! The shortest-path engine under fire and cost.
//!
//! The grid is cut into tiles. A [`scheduler`] hands out the tile with the earliest pending
//! improvement; a [`worker`] relaxes it until nothing changes and offers what leaves it to its
//! neighbours. Rounded addition is monotone, so relaxing downward from infinity ends at the bits
//! that Dijkstra's algorithm gives, in any order and on any number of threads.

pub mod any_angle;
mod cell_reader;
mod field;
mod floor;
mod halo_exchange;
mod lane;
mod line;
mod lookahead;
mod lost_steps;
mod moves;
mod narrow_front;
mod plan;
mod plane;
mod predecessors;
mod queue;
pub mod reference;
mod rule;
mod scheduler;
mod search;
mod sweep;
mod tight_moves;
mod tile_buffer;
mod tiles;
mod times;
mod triangle_border;
mod triangle_sweep;
mod untile;
mod width;
mod worker;

use crate::{Monitor, SolveError, memory};
pub use any_angle::AnyAngle;
pub use cell_reader::{CellReader, MaskedValues, Patch};
pub use field::Field;
use floor::{Floored, Floors};
pub use lane::{Lane, Real, earlier};
pub use lookahead::Lookahead;
pub use lost_steps::check_no_step_is_lost;
pub use moves::Move;
pub use plan::Plan;
pub use predecessors::Predecessors;
pub use rule::{Part, ReaderStencil, Rule, Stencil};
use scheduler::{Bounds, Scheduler};
pub use search::Search;
use tiles::{Tiles, Tiling};
pub use times::{Times, rank, ranked};
use width::Many;
pub use width::{One, Width};

/// The side of a tile, in cells. One line of a tile is one `u32` of a bit mask.
const TILE: usize = 32;
/// The cells kept around a tile: as deep as the longest move.
const HALO: usize = 2;
/// The room before each line of a tile buffer: for its own left halo, and the right halo of the
/// line before.
const GAP: usize = 8;
const STRIDE: usize = GAP + TILE;

/// Every cell's arrival time, in reading order. The plan must have passed its check.
pub fn solve<T: Lane>(
    rule: &impl Rule<T>,
    reader: &dyn CellReader<T>,
    plan: &Plan,
    monitor: Monitor<'_>,
) -> Result<Vec<T::Stored>, SolveError> {
    solve_whole(rule, reader, None, plan, monitor)
}

/// As [`solve`], but no time is below its cell's floor, and each source starts at its own.
pub fn solve_above<R: Rule<f64>>(
    rule: &R,
    reader: &dyn CellReader<f64>,
    floors: &dyn CellReader<f64>,
    plan: &Plan,
    monitor: Monitor<'_>,
) -> Result<Vec<f64>, SolveError> {
    // The branch that is not taken is not compiled.
    if const { R::HEEDS_FLOORS } {
        solve_whole(rule, reader, Some(floors), plan, monitor)
    } else {
        solve_whole(&Floored(rule), reader, Some(floors), plan, monitor)
    }
}

fn solve_whole<T: Lane>(
    rule: &impl Rule<T>,
    reader: &dyn CellReader<T>,
    floors: Floors<'_, T>,
    plan: &Plan,
    monitor: Monitor<'_>,
) -> Result<Vec<T::Stored>, SolveError> {
    let tiling = Tiling::new(reader.shape());
    let mut times = memory::try_zeroed(tiling.cells())?;
    let tiles = Tiles::within(&mut times, tiling, plan.until);
    Scheduler::new(tiling).run(
        rule,
        reader,
        &tiles,
        plan,
        monitor,
        Bounds { goal: None, floors },
    )?;
    let touched = tiles.into_touched();
    untile::into_reading_order(&mut times, tiling, &touched, plan);
    Ok(times)
}
