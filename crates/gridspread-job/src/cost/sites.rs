//! New sites: where they go, and what they bring.

use std::collections::HashMap;
use std::fmt;

use gridspread::analysis::siting::Siting;
use gridspread::cost::Cost;
use gridspread::{Cell, Grid, Monitor, memory};
use gridspread_geo::{Map, centre};
use serde::Serialize;

use super::inputs::Inputs;
use super::weights::Weights;
use crate::error::{Error, Result};
use crate::places::{Note, NoteKind, Resolved};
use crate::words::{count, percent, plain, rounded, share_of, weight};

/// The most sites in the summary as text.
const SHOWN: usize = 20;

#[derive(Debug)]
pub(super) struct Sites {
    pub list: Vec<Site>,
    pub coverage: Coverage,
    /// The weight in each cell that is still out of reach.
    pub left: Grid<f64>,
    /// On the candidates that were dropped or moved.
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Site {
    /// Its number as a source.
    pub number: usize,
    /// Those of the first candidate in its cell.
    pub id: Option<String>,
    pub name: Option<String>,
    #[serde(flatten)]
    pub place: Whereabouts,
    pub gain: f64,
}

/// A cell, and the coordinates of its centre if the map has any.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Whereabouts {
    pub row: usize,
    pub col: usize,
    pub x: Option<f64>,
    pub y: Option<f64>,
}

impl Whereabouts {
    pub(super) fn of((row, col): Cell, map: &Map) -> Self {
        let (x, y) = map.georef.is_some().then(|| map.xy(centre((row, col)))).unzip();
        Self { row, col, x, y }
    }
}

/// The weight that has a source `within` reach, before the sites and after.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Coverage {
    pub within: f64,
    pub before: f64,
    pub after: f64,
    pub total: f64,
}

impl Sites {
    /// Chooses up to `wanted` sites, and adds them to the job's sources.
    pub fn choose(
        inputs: &mut Inputs,
        weights: &Weights,
        wanted: usize,
        within: f64,
        monitor: Monitor,
    ) -> Result<Self> {
        let Inputs { setting, terrain, cost, candidates, .. } = inputs;
        let explain = |error| terrain.explain(error, setting);
        let cost = cost.view().until(within).sources(setting.sources.seeds());
        let (cells, laid) = (candidate_cells(&cost, candidates), weights.on(&setting.map));
        let sum = |grid: &Grid<f64>| grid.as_slice().iter().sum::<f64>();
        let on_map = sum(&laid);
        let mut siting =
            Siting::new(&cost, laid, cells, setting.threads, monitor).map_err(explain)?;
        let before = on_map - sum(siting.left());
        let chosen = siting.choose(wanted, monitor).map_err(explain)?;
        let (left, total) = (siting.into_left(), weights.total());
        let coverage = Coverage { within, before, after: on_map - sum(&left), total };

        let why = format!("no candidate would bring any more of the weights within {within}");
        if chosen.is_empty() && setting.sources.places.is_empty() {
            return Err(Error::input(format!(
                "{}: there is no site, since {why}",
                setting.map.name
            )));
        } else if chosen.len() < wanted {
            let found = count(chosen.len(), "site");
            setting.warnings.push(format!("`$site` stopped at {found} of {wanted}, since {why}"));
        }
        let mut labels: HashMap<_, _> = chosen.iter().map(|site| (site.cell, None)).collect();
        for place in candidates.places.iter().rev() {
            for cell in place.cells.each() {
                labels.entry(cell).and_modify(|label| *label = Some(&place.label));
            }
        }
        let mut list = Vec::new();
        for (rank, site) in (1..).zip(chosen) {
            setting.sources.append(format!("site {rank}"), site.cell, 0.0);
            let label = labels[&site.cell];
            list.push(Site {
                number: setting.sources.places.last().map_or(0, |place| place.label.number),
                id: label.map(|label| label.id.to_string()),
                name: label.and_then(|label| label.name.as_deref()).map(String::from),
                place: Whereabouts::of(site.cell, &setting.map),
                gain: site.gain,
            });
        }
        let notes = candidates.notes.iter().filter(|note| note.kind != NoteKind::Shared);
        Ok(Self { list, coverage, left, notes: notes.cloned().collect() })
    }
}

/// Each open cell of the candidates once or, if none were given, of the whole map.
fn candidate_cells(cost: &Cost, candidates: &Resolved) -> Vec<Cell> {
    if candidates.places.is_empty() {
        let (rows, cols) = cost.values().shape();
        let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
        return memory::collect(cells.filter(|&cell| !cost.is_barrier(cell)));
    }
    let mut cells = memory::collect(candidates.places.iter().flat_map(|it| it.cells.each()));
    cells.sort_unstable();
    cells.dedup();
    cells
}

/// The lines of a summary on the sites.
pub(super) fn describe(
    f: &mut fmt::Formatter<'_>,
    sites: &[Site],
    coverage: &Coverage,
) -> fmt::Result {
    let Coverage { within, before, after, total } = *coverage;
    for (rank, Site { id, name, place, gain, .. }) in (1..=SHOWN).zip(sites) {
        let at = name.as_ref().or(id.as_ref()).map(|it| format!(" ({})", plain(it)));
        let (at, gain) = (at.unwrap_or_default(), weight(*gain, total));
        writeln!(f, "Site {rank}: row {}, column {}{at}, gains {gain}", place.row, place.col)?;
    }
    if sites.len() > SHOWN {
        writeln!(f, "In all, there are {} sites; `$sites` writes them", sites.len())?;
    }
    let share = |part: f64| percent(share_of(part, total));
    let [before, after] =
        [before, after].map(|it| format!("{} ({})", weight(it, total), share(it)));
    writeln!(f, "Within {}: {before} before, {after} after", rounded(within))
}
