//! What the command prints about an evacuation.

use std::fmt;

use gridspread::Monitor;
use gridspread::analysis::evacuation::Outlook;
use serde::Serialize;

use super::run::{EvacuationRun, outlook_name};
use crate::cost::surface::SurfaceSummary;
use crate::cost::terrain::LengthUnit;
use crate::cost::weights_table::WeightsTable;
use crate::error::Result;
use crate::options::SpreadQuery;
use crate::places::{Note, Place, PlaceSummary};
use crate::setting::MapSummary;
use crate::spread::{SourceList, SourceSummary};
use crate::words::with_unit;

/// The most targets in the summary as text.
const SHOWN: usize = 10;

#[derive(Clone, Debug, Serialize)]
pub struct EvacuationSummary {
    pub unit: Option<String>,
    pub length_unit: LengthUnit,
    #[serde(flatten)]
    pub map: MapSummary,
    pub solve_seconds: f64,
    pub sources: SourceList,
    pub notes: Vec<Note>,
    #[serde(flatten)]
    pub surface: SurfaceSummary,
    pub evacuation: Outlooks,
    pub targets: Vec<TargetSummary>,
    pub weights: Option<WeightsTable>,
}

/// The terms of an evacuation, and how many cells have each outlook.
#[derive(Clone, Debug, Serialize)]
pub struct Outlooks {
    pub margin: f64,
    /// Without one, the cells that the hazard has not reached are safe for ever.
    pub horizon: Option<f64>,
    pub buffer: f64,
    /// With it, the cells that must be left before this are too late.
    pub at: Option<f64>,
    pub any_time: usize,
    pub in_time: usize,
    pub too_late: usize,
    /// Barriers included.
    pub no_route: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct TargetSummary {
    #[serde(flatten)]
    pub place: PlaceSummary,
    /// JSON has no infinities, so the outlook tells them apart.
    pub latest: Option<f64>,
    pub outlook: &'static str,
}

impl EvacuationRun {
    pub(super) fn summarise(
        &self,
        query: &SpreadQuery,
        monitor: Monitor,
    ) -> Result<EvacuationSummary> {
        query.check(None)?;
        let (setting, options, mut counts) = (&self.setting, &self.options, [0; 4]);
        let outlook = |latest: f64| Outlook::of(latest - query.at.unwrap_or(0.0));
        self.times().for_each(|latest| counts[outlook(latest) as usize] += 1);
        let target = |place: &Place| {
            let latest = self.latest(place);
            let outlook = outlook_name(outlook(latest));
            TargetSummary {
                place: place.summary(),
                latest: latest.is_finite().then_some(latest),
                outlook,
            }
        };
        let weights = self.weights.as_ref().map(|_| self.weights_table(&query.levels, monitor));
        Ok(EvacuationSummary {
            unit: self.terrain.unit().map(String::from),
            length_unit: self.terrain.length_unit,
            map: setting.summary(),
            solve_seconds: setting.solve_seconds,
            sources: SourceSummary::list(&setting.sources),
            notes: setting.sources.notes.iter().chain(self.targets.notes.iter()).cloned().collect(),
            surface: SurfaceSummary::of(&self.terrain, setting),
            evacuation: Outlooks {
                margin: options.margin.unwrap_or(0.0),
                horizon: options.horizon,
                buffer: options.buffer.unwrap_or(0.0),
                at: query.at,
                any_time: counts[Outlook::AnyTime as usize],
                in_time: counts[Outlook::InTime as usize],
                too_late: counts[Outlook::TooLate as usize],
                no_route: counts[Outlook::NoRoute as usize],
            },
            targets: self.targets.places.iter().map(target).collect(),
            weights: weights.transpose()?,
        })
    }
}

/// What is assumed of the cells that the hazard has not reached.
pub(super) fn beyond_the_hazard(horizon: Option<f64>, unit: Option<&str>) -> String {
    let unsafe_from = |time| format!("unsafe from {}", with_unit(time, unit));
    let assumed = horizon.map_or("taken as safe for ever".into(), unsafe_from);
    format!("Cells that the hazard has not reached: {assumed}")
}

impl fmt::Display for EvacuationSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let amount = |time| with_unit(time, self.unit.as_deref());
        let Outlooks { horizon, at, any_time, in_time, too_late, no_route, .. } = self.evacuation;
        writeln!(f, "{}Shelters: {}", self.map, self.sources.0.len())?;
        self.notes.iter().try_for_each(|note| writeln!(f, "{note}"))?;
        self.surface.fmt(f)?;
        if let Some(at) = at {
            writeln!(f, "Counted at: {}", amount(at))?;
        }
        writeln!(
            f,
            "Cells: {any_time} any time, {in_time} in time, {too_late} too late, {no_route} no route"
        )?;
        let advice = if horizon.is_none() { "; see `$horizon`" } else { "" };
        writeln!(f, "{}{advice}", beyond_the_hazard(horizon, self.unit.as_deref()))?;
        for TargetSummary { place, latest, outlook } in self.targets.iter().take(SHOWN) {
            let label = &place.label;
            match *latest {
                Some(latest @ 0.0..) => writeln!(f, "Target {label}: leave by {}", amount(latest))?,
                Some(latest) => writeln!(f, "Target {label}: {outlook} by {}", amount(-latest))?,
                None => writeln!(f, "Target {label}: {outlook}")?,
            }
        }
        if self.targets.len() > SHOWN {
            writeln!(f, "In all, there are {} targets; `$json` lists them", self.targets.len())?;
        }
        self.weights.iter().try_for_each(|table| write!(f, "\n{table}"))
    }
}
