//! What the command prints about a cost job.

use std::fmt;

use gridspread::Timeline;
use serde::Serialize;

use super::{CostRun, LengthUnit, Tally};
use crate::Result;
use crate::map::places::{Label, Place, PlaceSummary};
use crate::map::save::check_time;
use crate::spread::{SpreadRun, SpreadSummary};
use crate::words::rounded;

/// The most targets in the summary as text.
const SHOWN: usize = 10;

#[derive(Clone, Debug, Serialize)]
pub struct CostSummary {
    /// The unit of the costs, where it is known.
    pub unit: Option<&'static str>,
    pub length_unit: LengthUnit,
    /// With it, `reached` counts the cells that cost no more than this.
    pub at: Option<f64>,
    pub unreached: usize,
    #[serde(flatten)]
    pub spread: SpreadSummary,
    pub targets: Vec<TargetSummary>,
    pub weights: Option<Tally>,
}

/// A target, with its nearest source and its cost if it is reached.
#[derive(Clone, Debug, Serialize)]
pub struct TargetSummary {
    #[serde(flatten)]
    pub place: PlaceSummary,
    pub cost: Option<f64>,
    pub source: Option<Label>,
}

impl CostRun<'_> {
    /// The summary, with the counts at cost `at` or else at the end.
    pub fn summary(&self, at: Option<f64>, weights: Option<Tally>) -> Result<CostSummary> {
        let mut spread = SpreadSummary::of(self)?;
        spread.notes.extend(self.targets.notes.iter().cloned());
        if let Some(at) = at {
            check_time(at, spread.until)?;
            spread.reached = self.timeline.counts(at)[1] as usize;
        }
        let target = |place: &Place| {
            let (source, cost) = self.nearest_to(place).unzip();
            let source = source.map(|index| self.site.sources.places[index].label.clone());
            TargetSummary { place: place.summary(), cost, source }
        };
        Ok(CostSummary {
            unit: Some(self.unit()).filter(|unit| !unit.is_empty()),
            length_unit: self.length_unit,
            at,
            unreached: spread.map.rows * spread.map.cols - spread.reached,
            spread,
            targets: self.targets.places.iter().map(target).collect(),
            weights,
        })
    }
}

impl fmt::Display for CostSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let amount =
            |cost| self.unit.map_or(rounded(cost), |unit| format!("{} {unit}", rounded(cost)));
        let lengths: &str = self.length_unit.into();
        write!(f, "{}", self.spread)?;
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
                "In all, {reached} of {} targets are reached; `--json` lists them",
                self.targets.len()
            )?;
        }
        self.weights.iter().try_for_each(|tally| write!(f, "\n{tally}"))
    }
}
