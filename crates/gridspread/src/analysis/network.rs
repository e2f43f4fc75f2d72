//! Links among the sources themselves: which are neighbours, and the corridors between them.

use std::collections::BTreeSet;

use super::holding_at;
use crate::cost::{Cost, CostTimeline};
use crate::engine::Move;
use crate::{ArrivalField, Grid, Monitor, SolveError, Source, stop};

/// The sources whose catchments touch at an edge or a corner, as rising pairs of indices, in order.
pub fn neighbours(timeline: &CostTimeline) -> Vec<(usize, usize)> {
    let (labels, mut pairs) = (timeline.nearest(), BTreeSet::new());
    let onward = [(0, 1), (1, -1), (1, 0), (1, 1)].map(|(rows, cols)| Move { rows, cols });
    for (cell, &label) in labels.indexed().filter(|(_, label)| **label > 0) {
        stop::checkpoint_at(cell.1);
        for other in onward.iter().filter_map(|&by| timeline.model().beside(cell, by)) {
            let other = labels[other];
            if other > 0 && other != label {
                pairs.insert((label.min(other) as usize - 1, label.max(other) as usize - 1));
            }
        }
    }
    pairs.into_iter().collect()
}

/// For each cell, the least that passing through it adds to the cost of any link; or `None` if no
/// link has a route. `partners` gives the sources that a source is linked to.
///
/// It takes two solves a source, and holds three grids however many links there are.
pub fn mosaic(
    cost: &Cost,
    sources: &[Source],
    partners: impl Fn(usize) -> Vec<usize>,
    monitor: Monitor,
) -> Result<Option<Grid<f64>>, SolveError> {
    let ((rows, cols), mut mosaic) = (cost.values().shape(), None);
    for (index, source) in sources.iter().enumerate() {
        let partners = partners(index);
        if partners.is_empty() {
            continue;
        }
        let share = index as f64 / sources.len() as f64;
        let listener = holding_at(share, monitor);
        monitor.report(share)?;
        let out = cost.view().sources([source.clone()]).solve_with(Monitor::new(&listener))?;
        let links: Vec<_> = partners.iter().filter_map(|&to| link(&out, &sources[to])).collect();
        // A limit applies to each partner's own costs, so under one they cannot share a solve.
        for links in links.chunks(if cost.has_limit() { 1 } else { sources.len() }) {
            // Starting each partner early by its link's cost takes the least over all of them.
            let longest = links.iter().map(|link| link.1).fold(f64::NEG_INFINITY, f64::max);
            let ends = links.iter().map(|&(to, cost)| to.clone().starting_at(longest - cost));
            let back = out.model().view().reversed().sources(ends);
            let back = back.solve_with(Monitor::new(&listener))?;
            let mosaic = mosaic.get_or_insert_with(|| Grid::filled(rows, cols, f64::INFINITY));
            lower(mosaic, &out, &back, longest);
        }
    }
    Ok(mosaic)
}

/// A partner with the cost of reaching it, if there is a route.
fn link<'a>(out: &CostTimeline, to: &'a Source) -> Option<(&'a Source, f64)> {
    let cost = to.cells().iter().map(|&cell| out.arrival(cell)).fold(f64::INFINITY, f64::min);
    cost.is_finite().then_some((to, cost))
}

fn lower(mosaic: &mut Grid<f64>, out: &CostTimeline, back: &CostTimeline, best: f64) {
    let cols = mosaic.cols();
    let (mut there, mut onward) = (vec![0.0; cols], vec![0.0; cols]);
    for (row, extras) in mosaic.as_mut_slice().chunks_mut(cols).enumerate() {
        out.read_arrivals((row, 0), &mut there);
        back.read_arrivals((row, 0), &mut onward);
        for (extra, (there, onward)) in extras.iter_mut().zip(there.iter().zip(&onward)) {
            // Rounding may put the best route itself just below zero.
            *extra = extra.min((there + onward - best).max(0.0));
        }
    }
}
