//! Times the centre of each cell from the nodes nearest to it, and from their anchors.

use super::burn::{Anchor, Burn, Reached, Seed, centre, neighbour, rounding};
use super::line::heading;
use super::pace::Pace;
use super::travel::Travel;
use crate::{Cancelled, Cell};

/// The nodes between reports: few enough for a weather of a great many periods.
pub(super) const REPORT_EVERY: usize = 1024;

/// Times every cell that burns, once the search is over, and reports the share that is done.
pub(super) fn reach_all<P: Pace>(
    burn: &mut Burn,
    travel: &mut Travel<P>,
    report: impl Fn(f64) -> Result<(), Cancelled>,
) -> Result<(), Cancelled> {
    let until = travel.conditions.until.min(f32::MAX);
    // Expanding a node reaches the far corner of every burnable cell around it, so the first of
    // the nearest nodes has been reached for every cell that burns.
    for (count, (first, node)) in burn.nodes.iter().enumerate() {
        if count % REPORT_EVERY == 0 {
            report(count as f64 / burn.nodes.stored() as f64)?;
        }
        if node.reached.anchor != Anchor::NONE
            && let Some(cell) = cell_of_first(burn, first)
            && let reached = reach_from(burn, travel, cell, first)
            && reached.time <= until
        {
            *burn.centres.get_mut(cell) = reached;
        }
    }
    Ok(())
}

/// The time of one cell, by what the search has found so far.
pub(super) fn reach<P: Pace>(burn: &Burn, travel: &mut Travel<P>, cell: Cell) -> Reached {
    let first = (cell.0 * burn.refine + burn.refine / 2, cell.1 * burn.refine + burn.refine / 2);
    if burn.nodes.get(first).reached.anchor == Anchor::NONE {
        return *burn.centres.get(cell);
    }
    reach_from(burn, travel, cell, first)
}

/// The cells that have this node among their nearest.
#[inline]
pub(super) fn timed_from(burn: &Burn, node: Cell) -> impl Iterator<Item = Cell> {
    let firsts = steps_to_nearest(burn).map(|(rows, cols)| neighbour(node, (-rows, -cols)));
    firsts.into_iter().filter_map(|first| cell_of_first(burn, first))
}

/// From the first of a centre's nearest nodes to each. With an even refinement the centre is itself
/// a node.
#[inline(always)]
fn steps_to_nearest(burn: &Burn) -> [(i32, i32); 4] {
    let side = (burn.refine % 2) as i32;
    [(0, 0), (0, side), (side, 0), (side, side)]
}

/// The cell whose first nearest node this is.
#[inline(always)]
fn cell_of_first(burn: &Burn, node: Cell) -> Option<Cell> {
    let refine = burn.refine as u32;
    let cell_at = |node: usize, cells: usize| {
        let (cell, within) = ((node as u32 / refine) as usize, node as u32 % refine);
        (within == refine / 2 && cell < cells).then_some(cell)
    };
    cell_at(node.0, burn.shape.0).zip(cell_at(node.1, burn.shape.1))
}

#[inline(always)]
fn reach_from<P: Pace>(burn: &Burn, travel: &mut Travel<P>, cell: Cell, first: Cell) -> Reached {
    let nearest = steps_to_nearest(burn).map(|step| neighbour(first, step));
    let anchors = nearest.map(|at| burn.nodes.get(at).reached.anchor);
    let (to, mut best) = (centre(cell), *burn.centres.get(cell));
    if anchors.iter().all(|&anchor| anchor == anchors[0])
        && let origin = burn.origin(anchors[0])
        && let Some(metric) = travel.open_ground(origin, to)
    {
        let time = origin.start + metric.minutes(heading(origin.point, to));
        return if time < best.time { Reached { time, anchor: anchors[0] } } else { best };
    }
    for at in nearest {
        let node = burn.nodes.get(at);
        if node.settled_by != 0
            && let time = travel.step(cell, burn.point(at), node.reached.time, to)
            && time < best.time
        {
            best = Reached { time, anchor: Anchor::of_node(at) };
        }
    }
    for (index, &anchor) in anchors.iter().enumerate() {
        if anchor != Anchor::NONE && !anchors[..index].contains(&anchor) {
            let Seed { point, start, .. } = burn.origin(anchor);
            let tie = best.time + rounding(start, best.time);
            if let Some(time) = travel.arrival(point, start, to, tie) {
                best = Reached { time, anchor };
            }
        }
    }
    best
}
