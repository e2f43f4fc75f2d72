//! Everything in the page's data that is not a number a block. `types.js` lists the fields.

use gridspread::Window;
use serde_json::{Value, json};

use super::coordinates::coordinates;
use super::key::key;
use super::overlay::{Overlay, centre};
use super::slider::{MOST_MOVES, Slider};
use crate::clock::Clock;
use crate::sampled_grid::SampledGrid;
use crate::{Fact, Walker, words};

/// About the most bytes that the names of causes take.
const NAMED_BYTES: usize = 2_500_000;

pub(super) fn facts<C: Clock>(grid: &SampledGrid<C>, slider: &Slider<C>) -> Value {
    let stops: Vec<f64> = slider.stops.times.iter().map(|time| time.to_f64()).collect();
    let overlay = json!(Overlay::new(&grid.lattice, grid.plan.scene, &stops));
    let parts = [wording(grid, slider), geometry(grid), times(grid, slider), key(grid), overlay];
    let fields = |part| match part {
        Value::Object(fields) => fields,
        _ => unreachable!("each part is an object"),
    };
    parts.into_iter().flat_map(fields).collect()
}

fn wording<C: Clock>(grid: &SampledGrid<C>, slider: &Slider<C>) -> Value {
    let (plan, scene) = (grid.plan, grid.plan.scene);
    let mut about = plan.notes(&grid.lattice);
    about.splice(1..1, plan.cell_metres.map(cell_size));
    let is_in_headline = (scene.answer_time.is_some() && scene.levels.len() <= 1)
        || Fact::sentence(&slider.headlines[slider.answer]).contains(&scene.answer);
    let answer = Some(&scene.answer).filter(|_| !is_in_headline);
    json!({
        "title": scene.title,
        "about": about,
        "notes": Vec::from_iter(scene.notes.iter().chain(answer)),
        "warnings": scene.warnings,
        "until": plan.limit(),
        "words": {
            "unit": scene.unit, "quantity": scene.quantity, "value": scene.value_name,
            "barrier": scene.barrier_name, "cause": scene.cause_name,
        },
        "causeNames": cause_names(&scene.cause_names),
        "writesCause": scene.writes_cause,
        "hasRoutes": scene.parent.is_some(),
        "toward": scene.toward,
    })
}

/// "cells of 30 m", to three digits, since their size on the ground varies across a map.
fn cell_size((width, height): (f64, f64)) -> String {
    let (per, unit) = if width >= 1000.0 { (1000.0, "km") } else { (1.0, "m") };
    let text = |metres: f64| words::number(format!("{:.2e}", metres / per).parse().unwrap_or(0.0));
    if (width / height - 1.0).abs() < 0.01 {
        format!("cells of {} {unit}", text(width))
    } else {
        format!("cells of {} × {} {unit}", text(width), text(height))
    }
}

fn geometry<C: Clock>(grid: &SampledGrid<C>) -> Value {
    let lattice = grid.lattice;
    let Window { top, left, rows, cols } = lattice.window;
    json!({
        "window": [top.to_string(), left.to_string(), rows.to_string(), cols.to_string()],
        "stride": lattice.stride.to_string(),
        "rows": lattice.rows,
        "cols": lattice.cols,
        "stretch": grid.plan.stretch(),
        "coordinates": coordinates(lattice.window, grid.plan.scene),
    })
}

fn times<C: Clock>(grid: &SampledGrid<C>, slider: &Slider<C>) -> Value {
    let (plan, scene) = (grid.plan, grid.plan.scene);
    let walker = |walker: &Walker, tick| {
        let (row, col) = walker.at(tick);
        let (at, cell) = (centre(&grid.lattice, (row, col)), format!("{row}, {col}"));
        json!({ "at": at, "cell": cell, "deed": walker.deed(tick) })
    };
    let stop = |(index, &time): (usize, &C)| {
        json!({
            "time": time.to_string(),
            "clock": plan.clock(time),
            "elapsed": time.since(plan.start),
            "counts": Vec::from_iter(slider.counts[index].iter().map(|&count| words::whole(count))),
            "figures": slider.headlines[index],
            "walker": scene.walker.as_ref().map(|it| walker(it, time.to_f64())),
        })
    };
    let level = |&time: &f64| {
        let unit = if scene.time_of_day.is_some() { "" } else { &scene.unit };
        json!({ "time": time, "name": plan.level_name(time), "unit": unit })
    };
    let moves = |Walker { moves, .. }: &Walker| {
        let first = &moves[..moves.len().min(MOST_MOVES)];
        json!({ "count": moves.len(), "first": first })
    };
    json!({
        "wholeClock": C::WHOLE,
        "stops": Vec::from_iter(slider.stops.times.iter().enumerate().map(stop)),
        "opening": slider.opening,
        "answer": slider.answer,
        "glowStops": (plan.glow() / slider.stops.step).round(),
        "levels": Vec::from_iter(scene.levels.iter().map(level)),
        "moves": scene.walker.as_ref().map(moves),
    })
}

/// As many as there is room for. The viewer shows a cause without a name as its number, so such
/// names are left out.
fn cause_names(names: &[String]) -> Vec<&str> {
    let mut bytes = 0;
    let has_room = |name: &&String| {
        bytes += name.len() + r#""","#.len();
        bytes <= NAMED_BYTES
    };
    let fitting = names.iter().take_while(has_room).count();
    let is_own = |index: usize| names[index] != (index + 1).to_string();
    let count = (0..fitting).rposition(is_own).map_or(0, |last| last + 1);
    (0..count).map(|index| if is_own(index) { &names[index] } else { "" }).collect()
}
