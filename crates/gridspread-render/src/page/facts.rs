//! Everything in the page's data that is not a number a block. `types.js` lists the fields.

use serde_json::{Value, json};

use super::coordinates::coordinates;
use super::overlay;
use crate::clock::{Clock, Stops};
use crate::colours::{self, RAMP, Rgb, TONES};
use crate::key::{Entry, Sign};
use crate::sampled_grid::SampledGrid;
use crate::{Look, Symbol, words};

pub(super) fn facts<C: Clock>(
    grid: &SampledGrid<C>,
    stops: &Stops<C>,
    counts: &[Vec<u128>],
    opening: Option<usize>,
) -> Value {
    let (plan, scene, lattice) = (grid.plan, grid.plan.scene, &grid.lattice);
    let window = lattice.window;
    let stop = |(&time, counts): (&C, &Vec<u128>)| {
        json!({
            "time": time.to_string(),
            "clock": plan.clock(time),
            "elapsed": time.since(plan.start),
            "counts": counts.iter().map(|&count| words::whole(count)).collect::<Vec<_>>(),
            "figures": counts.iter().zip(plan.timeline.phase_names()).skip(1).map(|(&count, name)| {
                json!({ "name": name, "text": words::whole(count), "value": count as f64 })
            }).collect::<Vec<_>>(),
        })
    };
    let phase = |(phase, name): (usize, &&str)| {
        let look = plan.look(phase as u8);
        json!({
            "name": name,
            "colour": look.map_or(TONES[0], colours::of_look),
            "byArrival": look == Some(Look::Arrival),
            "glows": look == Some(Look::Spent),
        })
    };
    let bar = grid.bar();
    json!({
        "title": scene.title,
        "about": plan.notes(lattice),
        "notes": [], "warnings": [], "until": null, "toward": false, "classes": null,
        "journeys": [], "moves": null,
        "words": {
            "unit": scene.unit, "quantity": scene.quantity, "value": scene.value_name,
            "barrier": scene.barrier_name, "cause": scene.cause_name,
        },
        "causeNames": cause_names(&scene.cause_names),
        "writesCause": scene.writes_cause,
        "hasRoutes": scene.parent.is_some(),
        "wholeClock": C::WHOLE,
        "window": [window.top.to_string(), window.left.to_string(), window.rows.to_string(), window.cols.to_string()],
        "stride": lattice.stride.to_string(),
        "rows": lattice.rows,
        "cols": lattice.cols,
        "stretch": plan.stretch(),
        "stops": stops.times.iter().zip(counts).map(stop).collect::<Vec<_>>(),
        "opening": opening,
        "glowStops": (plan.glow() / stops.step).round(),
        "phases": plan.timeline.phase_names().iter().enumerate().map(phase).collect::<Vec<_>>(),
        "colours": {
            "ramp": &RAMP[..], "tones": TONES, "barrier": colours::BARRIER,
            "ember": colours::EMBER, "route": colours::ROUTE,
        },
        "bar": { "caption": bar.caption, "span": bar.ramp.span, "ticks": ticks(&bar.ticks()), "bands": [] },
        "phaseKey": key(&grid.phase_key()),
        "arrivalKey": key(&grid.unreached_key()),
        "featureKey": key(&grid.feature_key()),
        "pieces": grid.pieces().into_iter().map(|piece| sign(Sign::Piece(piece), piece.name)).collect::<Vec<_>>(),
        "groups": [],
        "routes": overlay::routes(lattice, scene),
        "levels": scene.levels,
        "coordinates": coordinates(window, scene),
    })
}

fn ticks(times: &[f64]) -> Vec<(f64, String)> {
    times.iter().map(|&time| (time, words::brief(time))).collect()
}

fn key(entries: &[Entry]) -> Vec<Value> {
    entries.iter().map(|entry| sign(entry.sign, &entry.name)).collect()
}

fn sign(sign: Sign, name: &str) -> Value {
    let outline = |symbol| match symbol {
        Symbol::Disc => "disc",
        Symbol::Square => "square",
        Symbol::Diamond => "diamond",
        Symbol::Triangle => "triangle",
    };
    let (symbol, colour, letter): (_, Rgb, _) = match sign {
        Sign::Colour(colour) => ("square", colour, None),
        Sign::Piece(piece) => {
            (outline(piece.symbol), colours::of_piece(piece.symbol), Some(piece.letter))
        }
        Sign::Marker(symbol, colour) => (outline(symbol), colour, None),
        Sign::Line(colour) => ("line", colour, None),
        Sign::Walker => ("disc", colours::WALKER, None),
        Sign::Route => ("line", colours::ROUTE, None),
        Sign::Isochrone => ("line", colours::FAINT_INK, None),
    };
    json!({ "name": name, "shape": symbol, "colour": colour, "letter": letter })
}

/// The viewer shows a cause without a name as its number, so such names are left out.
fn cause_names(names: &[String]) -> Vec<&str> {
    let is_own = |index: usize| names[index] != (index + 1).to_string();
    let count = (0..names.len()).rposition(is_own).map_or(0, |last| last + 1);
    (0..count).map(|index| if is_own(index) { &names[index] } else { "" }).collect()
}
