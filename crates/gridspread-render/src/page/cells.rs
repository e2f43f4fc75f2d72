//! What the page knows about each block, as columns.

use gridspread::threads;

use super::columns::Column;
use super::links::link;
use crate::clock::{Clock, Stops};
use crate::sampled_grid::{PIECE, Sample, SampledGrid, Spot};
use crate::{Backdrop, CauseAt, Look};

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
        ("class", page_classes(grid).unwrap_or_else(|| byte(|sample| sample.class))),
        ("pallor", Column::new(pallors(grid))),
    ]
}

/// The class of each block, from 1, if the samples have none because no picture shows them.
fn page_classes<C: Clock>(grid: &SampledGrid<C>) -> Option<Column> {
    let scene = grid.plan.scene;
    let classes = scene.page_classes.as_ref().filter(|_| scene.classes.is_none())?;
    Some(Column::new(grid.spots().map(|spot| [classes.number(spot.cell)])))
}

/// How pale each block is when it is spent, from 0 to 255; or nothing, if all are alike.
fn pallors<C: Clock>(grid: &SampledGrid<C>) -> Vec<[u8; 1]> {
    let causes = &grid.plan.scene.shaded_causes;
    let pallor = |spot: Spot| {
        let cause = grid.plan.timeline.cause(spot.cell).unwrap_or(u64::MAX);
        let darker = causes.len() - causes.partition_point(|&other| other <= cause);
        [(255 * darker / (causes.len() - 1)).min(255) as u8]
    };
    if causes.len() > 1 { grid.spots().map(pallor).collect() } else { Vec::new() }
}

fn numbers<C: Clock>(grid: &SampledGrid<C>) -> Named {
    let arrivals = grid.spots().map(|spot| grid.plan.timeline.arrival(spot.cell));
    let arrivals = if C::WHOLE {
        Column::new(arrivals.map(|time| time.map_or(0, Clock::bits).to_le_bytes()))
    } else {
        Column::of_reals(arrivals.map(|time| time.map_or(0.0, C::to_f64)))
    };
    let value = |spot: Spot| (grid.plan.scene.backdrop)(spot.cell).value().unwrap_or(f64::NAN);
    vec![("arrival", arrivals), ("value", Column::of_reals(grid.spots().map(value)))]
}

/// What reached each block, and from which block.
fn origins<C: Clock>(grid: &SampledGrid<C>) -> Named {
    let cause = |spot: Spot| grid.plan.timeline.cause(spot.cell).unwrap_or(0).to_le_bytes();
    let back = |spot: Spot| {
        let index = grid.plan.scene.parent.as_ref().and_then(|parent| link(grid, parent, spot));
        index.map_or(0, |index| index as i32 - spot.index as i32).to_le_bytes()
    };
    // Following routes takes longer than all the other columns.
    let row = |row| Vec::from_iter((0..grid.lattice.cols).map(|col| back(grid.spot((row, col)))));
    let rows = threads::map(grid.plan.scene.threads, 0..grid.lattice.rows, row);
    vec![("cause", Column::new(grid.spots().map(cause))), ("back", Column::new(rows.concat()))]
}

/// A stop and a small number in one.
fn pair(stop: usize, number: u8) -> [u8; 4] {
    ((stop as u32) << 8 | u32::from(number)).to_le_bytes()
}

/// A stop, and the phase from then on.
type Change = (usize, u8);

/// How many changes each block has, all of them in turn, and their causes if those can differ.
fn changes<C: Clock>(grid: &SampledGrid<C>, stops: &Stops<C>) -> Named {
    let (mut counts, mut all, mut causes) = (Vec::new(), Vec::new(), Vec::new());
    let (mut spells, mut own) = (Vec::new(), Vec::<Change>::new());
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
        if let Some(cause_at) = &grid.plan.scene.cause_at {
            let caused = with_causes(grid, stops, cause_at, spot, &own);
            causes.extend(caused.iter().map(|(_, cause)| cause.to_le_bytes()));
            own = caused.into_iter().map(|(change, _)| change).collect();
        }
        counts.push((own.len() as u16).to_le_bytes());
        all.extend(own.drain(..).map(|(stop, phase)| pair(stop, phase)));
    }
    vec![
        ("changeCounts", Column::new(counts)),
        ("changes", Column::new(all)),
        ("changeCauses", Column::new(causes)),
    ]
}

/// A block's changes with their causes, and a change more wherever another cause keeps it hot.
fn with_causes<C: Clock>(
    grid: &SampledGrid<C>,
    stops: &Stops<C>,
    cause_at: &CauseAt,
    spot: Spot,
    changes: &[Change],
) -> Vec<(Change, u32)> {
    let mut caused = Vec::new();
    for (index, &(first, phase)) in changes.iter().enumerate() {
        let next = changes.get(index + 1).map_or(stops.times.len(), |next| next.0);
        let end = if grid.plan.look(phase) == Some(Look::Hot) { next } else { first + 1 };
        let cause = |stop: usize| cause_at(spot.cell, stops.times[stop].to_f64()).unwrap_or(0);
        caused.extend((first..end).map(|stop| ((stop, phase), cause(stop) as u32)));
    }
    caused.dedup_by_key(|&mut ((_, phase), cause)| (phase, cause));
    caused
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
