//! The page's colours, and the legend that explains them.

use serde_json::{Value, json};

use crate::clock::Clock;
use crate::colours::{self, RAMP, Rgb, TONES};
use crate::key::{Entry, Sign};
use crate::sampled_grid::SampledGrid;
use crate::{Look, Symbol};

pub(super) fn key<C: Clock>(grid: &SampledGrid<C>) -> Value {
    let (plan, bar) = (grid.plan, grid.bar());
    let phase = |(phase, name): (usize, &&str)| {
        let look = plan.look(phase as u8);
        json!({
            "name": name,
            "colour": look.map_or(TONES[0], colours::of_look),
            "byArrival": look == Some(Look::Arrival),
            "isSpent": look == Some(Look::Spent),
        })
    };
    let ticks = bar.ticks().into_iter().map(|time| (time, bar.name(time)));
    let pieces = grid.pieces().into_iter().map(|piece| sign(Sign::Piece(piece), piece.name));
    json!({
        "phases": Vec::from_iter(plan.timeline.phase_names().iter().enumerate().map(phase)),
        "colours": {
            "ramp": &RAMP[..], "tones": TONES, "barrier": colours::BARRIER,
            "ember": colours::EMBER, "paleSpent": colours::PALE_SPENT,
            "route": colours::ROUTE, "walker": colours::WALKER,
        },
        "bar": {
            "caption": bar.caption, "span": bar.ramp.span,
            "ticks": Vec::from_iter(ticks), "bands": swatches(&bar.bands),
        },
        "classes": classes(grid),
        "phaseKey": entries(grid.phase_key()),
        "arrivalKey": entries(grid.unreached_key()),
        "featureKey": entries(grid.feature_key()),
        "pieces": Vec::from_iter(pieces),
    })
}

fn classes<C: Clock>(grid: &SampledGrid<C>) -> Option<Value> {
    let scene = grid.plan.scene;
    let classes = scene.classes.as_ref().or(scene.page_classes.as_ref())?;
    Some(json!({
        "name": classes.name,
        "replacesTime": classes.replaces_time,
        "comesFirst": scene.classes.is_some(),
        "all": swatches(&classes.legend),
    }))
}

pub(super) fn shape(symbol: Symbol) -> &'static str {
    match symbol {
        Symbol::Disc => "disc",
        Symbol::Square => "square",
        Symbol::Diamond => "diamond",
        Symbol::Triangle => "triangle",
    }
}

fn swatches(colours: &[(String, Rgb)]) -> Vec<Value> {
    colours.iter().map(|(name, colour)| sign(Sign::Colour(*colour), name)).collect()
}

fn entries(entries: Vec<Entry>) -> Vec<Value> {
    entries.iter().map(|entry| sign(entry.sign, &entry.name)).collect()
}

fn sign(sign: Sign, name: &str) -> Value {
    let (shape, colour, letter) = match sign {
        Sign::Colour(colour) => ("square", colour, None),
        Sign::Piece(piece) => {
            (shape(piece.symbol), colours::of_piece(piece.symbol), Some(piece.letter))
        }
        Sign::Marker(symbol, colour) => (shape(symbol), colour, None),
        Sign::Walker => ("disc", colours::WALKER, None),
        Sign::Line(colour) => ("dashes", colour, None),
        Sign::Route => ("line", colours::ROUTE, None),
        Sign::Isochrone => ("line", colours::INK, None),
    };
    json!({ "name": name, "shape": shape, "colour": colour, "letter": letter })
}
