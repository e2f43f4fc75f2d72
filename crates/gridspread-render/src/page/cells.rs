//! What the page knows about each block, as columns.

use gridspread::threads;

use super::columns::Column;
use super::links::link;
use crate::Backdrop;
use crate::clock::{Clock, Stops};
use crate::sampled_grid::{PIECE, Sample, SampledGrid, Spot};

type Named = Vec<(&'static str, Column)>;

/// The columns, by the names that `run.js` gives their meaning under.
pub(super) fn columns<C: Clock>(grid: &SampledGrid<C>, stops: &Stops<C>) -> Named {
    let parts: [&(dyn Fn() -> Named + Sync); 5] = [
        &|| origins(grid),
        &|| changes(grid, stops),
        &|| numbers(grid),
        &|| samples(grid),
        &|| vec![("pieces", Column::new(pieces(grid, stops)))],
    ];
    let made = threads::map(grid.plan.scene.threads, parts.into_iter(), |part| part());
    made.into_iter().flatten().collect()
}

fn samples<C: Clock>(grid: &SampledGrid<C>) -> Named {
    let byte =
        |part: fn(&Sample) -> u8| Column::new(grid.samples.iter().map(|sample| [part(sample)]));
    vec![
        ("probe", byte(|sample| sample.probe)),
        ("ramp", byte(|sample| sample.ramp)),
        ("backdrop", byte(|sample| sample.backdrop)),
        ("shade", byte(|sample| sample.shade)),
    ]
}

fn numbers<C: Clock>(grid: &SampledGrid<C>) -> Named {
    let arrivals = grid.spots().map(|spot| grid.plan.timeline.arrival(spot.cell));
    let arrivals = if C::WHOLE {
        Column::new(arrivals.map(|time| time.map_or(0, Clock::bits).to_le_bytes()))
    } else {
        Column::of_reals(arrivals.map(|time| time.map_or(0.0, C::to_f64)))
    };
    let value = |spot: Spot| match (grid.plan.scene.backdrop)(spot.cell) {
        Backdrop::Value(value) => value,
        _ => f64::NAN,
    };
    vec![("arrival", arrivals), ("value", Column::of_reals(grid.spots().map(value)))]
}

/// What reached each block, and from which block.
fn origins<C: Clock>(grid: &SampledGrid<C>) -> Named {
    let cause = |spot: Spot| grid.plan.timeline.cause(spot.cell).unwrap_or(0).to_le_bytes();
    let back = |spot: Spot| {
        let index = grid.plan.scene.parent.as_ref().and_then(|parent| link(grid, parent, spot));
        index.map_or(0, |index| index as i32 - spot.index as i32).to_le_bytes()
    };
    vec![
        ("cause", Column::new(grid.spots().map(cause))),
        ("back", Column::new(grid.spots().map(back))),
    ]
}

/// A stop and a small number in one.
fn pair(stop: usize, number: u8) -> [u8; 4] {
    ((stop as u32) << 8 | u32::from(number)).to_le_bytes()
}

/// How many changes of phase each block has, and all of them in turn as (stop, new phase).
fn changes<C: Clock>(grid: &SampledGrid<C>, stops: &Stops<C>) -> Named {
    let (mut counts, mut all, mut own) = (Vec::new(), Vec::new(), Vec::<(usize, u8)>::new());
    let mut spells = Vec::new();
    for spot in grid.spots() {
        grid.plan.timeline.add_spells(spot.cell, &mut spells);
        for spell in spells.drain(..) {
            let end = spell.end.map(|end| (end, 0));
            for (time, phase) in [(spell.start, spell.phase)].into_iter().chain(end) {
                let stop = stops.first_from(time);
                own.pop_if(|last| last.0 == stop);
                if stop < stops.times.len() {
                    own.push((stop, phase));
                }
            }
        }
        counts.push((own.len() as u16).to_le_bytes());
        all.extend(own.drain(..).map(|(stop, phase)| pair(stop, phase)));
    }
    vec![("changeCounts", Column::new(counts)), ("changes", Column::new(all))]
}

/// For each block with a piece in turn, (the stop at which it is gone, its kind).
fn pieces<C: Clock>(grid: &SampledGrid<C>, stops: &Stops<C>) -> Vec<[u8; 4]> {
    let kinds = grid.pieces();
    let describe = |spot: Spot| match (grid.plan.scene.backdrop)(spot.cell) {
        Backdrop::Piece { piece, until } => Some(pair(
            stops.times.partition_point(|time| time.to_f64() <= until),
            kinds.iter().position(|&kind| kind == piece)? as u8,
        )),
        _ => None,
    };
    grid.spots()
        .filter(|spot| grid.samples[spot.index].backdrop == PIECE)
        .filter_map(describe)
        .collect()
}
