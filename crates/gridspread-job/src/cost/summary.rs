//! What the command prints about a cost job.

use std::fmt;

use gridspread::{Monitor, Timeline};
use serde::Serialize;

use super::checks::NO_WEIGHTS;
use super::run::CostRun;
use super::sites::{self, Coverage, Site};
use super::surface::SurfaceSummary;
use super::terrain::LengthUnit;
use super::weights_table::WeightsTable;
use crate::error::{Error, Result};
use crate::options::SpreadQuery;
use crate::places::{Label, Place, PlaceSummary};
use crate::spread::{SpreadRun, SpreadSummary};
use crate::words::with_unit;

/// The most targets in the summary as text.
const SHOWN: usize = 10;

#[derive(Clone, Debug, Serialize)]
pub struct CostSummary {
    /// The unit of the costs, where it is known.
    pub unit: Option<String>,
    pub length_unit: LengthUnit,
    /// With it, `reached` counts the cells that cost no more than this.
    pub at: Option<f64>,
    pub unreached: usize,
    #[serde(flatten)]
    pub spread: SpreadSummary,
    #[serde(flatten)]
    pub surface: SurfaceSummary,
    pub targets: Vec<TargetSummary>,
    pub weights: Option<WeightsTable>,
    pub sites: Option<Vec<Site>>,
    pub coverage: Option<Coverage>,
}

/// A target, with its nearest source and its cost if it is reached.
#[derive(Clone, Debug, Serialize)]
pub struct TargetSummary {
    #[serde(flatten)]
    pub place: PlaceSummary,
    pub cost: Option<f64>,
    pub source: Option<Label>,
}

impl CostRun {
    /// How much of the weights lies within each level. With no levels, it takes round ones.
    pub fn weights_table(&self, levels: &[f64], monitor: Monitor) -> Result<WeightsTable> {
        let weights = self.weights.as_ref().ok_or_else(|| Error::usage(NO_WEIGHTS))?;
        let levels = self.levels(levels)?;
        if let Some(table) = self.table.get().filter(|table| table.levels == levels) {
            return Ok(table.clone());
        }
        let table = WeightsTable::count(weights, &self.timeline, levels, &self.setting, monitor)?;
        let table = self.plan.loads.iter().fold(table, WeightsTable::with_loads);
        self.table.get_or_init(|| table.clone());
        Ok(table)
    }

    pub(super) fn summarise(&self, query: &SpreadQuery, monitor: Monitor) -> Result<CostSummary> {
        let mut spread = SpreadSummary::of(self);
        spread.notes.extend(self.targets.notes.iter().cloned());
        let sites = self.plan.sites.as_ref();
        spread.notes.extend(sites.iter().flat_map(|sites| sites.notes.iter().cloned()));
        if query.at.is_some() {
            spread.reached = self.timeline.counts(self.time(query)?)[1] as usize;
        }
        let weights = self.weights.as_ref().map(|_| self.weights_table(&query.levels, monitor));
        let target = |place: &Place| {
            let (source, cost) = self.nearest_to(place).unzip();
            let source = source.map(|index| self.setting.sources.places[index].label.clone());
            TargetSummary { place: place.summary(), cost, source }
        };
        Ok(CostSummary {
            unit: self.unit().map(String::from),
            length_unit: self.terrain.length_unit,
            at: query.at,
            unreached: spread.map.rows * spread.map.cols - spread.reached,
            spread,
            surface: SurfaceSummary::of(&self.terrain, &self.setting),
            targets: self.targets.places.iter().map(target).collect(),
            weights: weights.transpose()?,
            sites: sites.map(|sites| sites.list.clone()),
            coverage: sites.map(|sites| sites.coverage),
        })
    }
}

impl fmt::Display for CostSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let amount = |cost| with_unit(cost, self.unit.as_deref());
        let lengths: &str = self.length_unit.into();
        write!(f, "{}{}", self.spread, self.surface)?;
        if let Some(at) = self.at {
            writeln!(f, "Counted at: {}", amount(at))?;
        }
        writeln!(f, "Greatest cost: {}, with lengths in {lengths}", amount(self.spread.max))?;
        for target in self.targets.iter().take(SHOWN) {
            let label = &target.place.label;
            match target.cost.zip(target.source.as_ref()) {
                Some((cost, source)) => {
                    writeln!(f, "Target {label}: {}, source {source}", amount(cost))?
                }
                None => writeln!(f, "Target {label}: unreached")?,
            }
        }
        if self.targets.len() > SHOWN {
            let reached = self.targets.iter().filter(|target| target.cost.is_some()).count();
            writeln!(
                f,
                "In all, {reached} of {} targets are reached; `$json` lists them",
                self.targets.len()
            )?;
        }
        if let Some((sites, coverage)) = self.sites.as_ref().zip(self.coverage.as_ref()) {
            sites::describe(f, sites, coverage)?;
        }
        self.weights.iter().try_for_each(|table| write!(f, "\n{table}"))
    }
}
