//! A web page that works offline: the run's data, and the scripts in `viewer/` that show it.

mod cells;
mod columns;
mod coordinates;
mod facts;
mod links;
mod overlay;
mod shell;

use std::collections::BTreeMap;
use std::io;

use gridspread::{Monitor, threads};
use serde_json::json;

use crate::clock::{Clock, Stops};
use crate::phase_counts::phase_counts;
use crate::sampled_grid::SampledGrid;
use crate::view_plan::ViewPlan;
use crate::viewable::DynTimeline;
use crate::{Error, Scene};
use columns::{Column, Packed};
pub use shell::{Shell, page_shell};

/// The most blocks along a side.
const SIDE: usize = 1024;
const MOST_STEPS: usize = 400;
/// Columns that compress so badly as to pass this many bytes are reduced further.
const BUDGET: usize = 12_500_000;

/// The text of a page that opens at time `at`, or else on the arrival times.
pub fn page<C: Clock>(
    timeline: &dyn DynTimeline<C>,
    scene: &Scene,
    at: Option<C>,
    monitor: Monitor,
) -> Result<String, Error> {
    let plan = ViewPlan::new(timeline, scene, at);
    let (stops, opening) = stops(&plan, at);
    let counts = phase_counts(&plan, &stops, monitor)?;

    let mut side = SIDE;
    let (grid, columns) = loop {
        let grid = SampledGrid::new(&plan, (side, side));
        let columns = cells::columns(&grid, &stops);
        monitor.report(0.5)?;
        let columns = pack(columns, scene.threads)?;
        if columns.values().map(|column| column.packed.len()).sum::<usize>() <= BUDGET {
            break (grid, columns);
        }
        side = side * 3 / 4;
    };
    let facts = facts::facts(&grid, &stops, &counts, opening);
    let data = json!({ "facts": facts, "columns": columns }).to_string();
    Ok(shell::with_data(&Shell { scripts: shell::START, ..Shell::default() }, &data))
}

/// A page's data alone, for `Run.fromBytes` in a [`page_shell`], on at most `side` blocks each way.
/// It is not compressed, and so is quick to make and to read.
pub fn page_data<C: Clock>(
    timeline: &dyn DynTimeline<C>,
    scene: &Scene,
    at: Option<C>,
    side: usize,
    monitor: Monitor,
) -> Result<Vec<u8>, Error> {
    let plan = ViewPlan::new(timeline, scene, at);
    let (stops, opening) = stops(&plan, at);
    let counts = phase_counts(&plan, &stops, monitor)?;
    let grid = SampledGrid::new(&plan, (side, side));
    let columns = cells::columns(&grid, &stops);
    monitor.report(0.5)?;
    Ok(columns::raw(facts::facts(&grid, &stops, &counts, opening), &columns))
}

/// The slider's stops, and the index of `at` among them.
fn stops<C: Clock>(plan: &ViewPlan<C>, at: Option<C>) -> (Stops<C>, Option<usize>) {
    let mut stops = plan.stops(MOST_STEPS);
    let opening = at.map(|time| stops.include(time));
    (stops, opening)
}

fn pack(columns: Vec<(&str, Column)>, threads: usize) -> io::Result<BTreeMap<&str, Packed>> {
    let pack = |(name, column): (_, Column)| Ok((name, column.pack()?));
    threads::map(threads, columns.into_iter(), pack).into_iter().collect()
}
