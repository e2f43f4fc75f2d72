//! A web page that works offline: the run's data, and the scripts in `viewer/` that show it.

mod cells;
mod columns;
mod coordinates;
mod facts;
mod key;
mod links;
mod overlay;
mod shell;
mod slider;

use std::collections::BTreeMap;
use std::io;

use gridspread::{Monitor, threads};
use serde_json::json;

use crate::clock::Clock;
use crate::sampled_grid::SampledGrid;
use crate::view_plan::ViewPlan;
use crate::viewable::DynTimeline;
use crate::{Error, Scene};
use columns::{Column, Packed};
pub(crate) use shell::Shell;
use slider::Slider;

/// The most blocks along a side.
const SIDE: usize = 1024;
/// A page's data is reduced further to stay within so many bytes, though its cells keep at least
/// the second number of them.
const BUDGET: usize = 14_800_000;
const LEAST_FOR_CELLS: usize = 4_000_000;

/// The text of a page that opens at time `at`, or else on the arrival times.
pub fn page<C: Clock>(
    timeline: &dyn DynTimeline<C>,
    scene: &Scene,
    at: Option<C>,
    monitor: Monitor,
) -> Result<String, Error> {
    let plan = ViewPlan::new(timeline, scene, at);
    let slider = Slider::new(&plan, at, monitor)?;
    let mut side = SIDE;
    let data = loop {
        let grid = SampledGrid::new(&plan, (side, side));
        let columns = cells::columns(&grid, &slider.stops);
        monitor.report(0.5)?;
        let columns = pack(columns, scene.threads)?;
        let data = json!({ "facts": facts::facts(&grid, &slider), "columns": columns }).to_string();
        let cells = columns.values().map(|column| column.packed.len()).sum::<usize>();
        if data.len() <= BUDGET || cells <= LEAST_FOR_CELLS {
            break data;
        }
        side = side * 3 / 4;
    };
    Ok(Shell { scripts: shell::START, ..Shell::default() }.page(&data))
}

/// A page's data alone, for `Run.fromBytes` in the live page, on at most `side` blocks each way.
/// It is not compressed, and so is quick to make and to read.
pub fn page_data<C: Clock>(
    timeline: &dyn DynTimeline<C>,
    scene: &Scene,
    at: Option<C>,
    side: usize,
    monitor: Monitor,
) -> Result<Vec<u8>, Error> {
    let plan = ViewPlan::new(timeline, scene, at);
    let slider = Slider::new(&plan, at, monitor)?;
    let grid = SampledGrid::new(&plan, (side, side));
    let columns = cells::columns(&grid, &slider.stops);
    monitor.report(0.5)?;
    Ok(columns::raw(facts::facts(&grid, &slider), &columns))
}

fn pack(columns: Vec<(&str, Column)>, threads: usize) -> io::Result<BTreeMap<&str, Packed>> {
    let pack = |(name, column): (_, Column)| Ok((name, column.pack()?));
    threads::map(threads, columns.into_iter(), pack).into_iter().collect()
}
