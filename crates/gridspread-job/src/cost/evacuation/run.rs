//! From options to a solved evacuation.

use std::sync::OnceLock;

use gridspread::analysis::evacuation::{Escape, Evacuation, Hazard, Outlook};
use gridspread::{Cell, Monitor, Values};

use crate::cost::checks::{NO_WEIGHTS, needs_targets};
use crate::cost::directions::Directions;
use crate::cost::inputs::Inputs;
use crate::cost::options::CostOptions;
use crate::cost::planning_options::EvacuationOptions;
use crate::cost::terrain::Terrain;
use crate::cost::weights::Weights;
use crate::cost::weights_table::WeightsTable;
use crate::error::{Error, Result};
use crate::layer::{DECLARE_NODATA, find_cell};
use crate::levels::levels_or_round;
use crate::options::refuse_any;
use crate::places::{Place, Resolved};
use crate::setting::Setting;

#[derive(Debug)]
pub struct EvacuationRun {
    pub targets: Resolved,
    pub(super) solved: Evacuation<'static>,
    pub(super) setting: Setting,
    pub(super) terrain: Terrain,
    /// Without the hazard itself.
    pub(super) options: EvacuationOptions,
    pub(super) weights: Option<Weights>,
    /// Kept, since several outputs show the same ones.
    routes: OnceLock<Vec<Escape>>,
}

impl CostOptions {
    /// Whether the job is [`CostOptions::evacuate`], and not [`CostOptions::run`].
    pub fn is_evacuation(&self) -> bool {
        self.evacuation.ahead_of.is_some()
    }

    pub fn evacuate(&self, monitor: Monitor) -> Result<EvacuationRun> {
        let EvacuationOptions { margin, horizon, buffer, .. } = self.evacuation;
        let hazard = self.evacuation.ahead_of.as_ref();
        let hazard = hazard.ok_or_else(|| Error::usage("an evacuation needs `$ahead_of`"))?;
        self.check_evacuation()?;
        let (Inputs { mut setting, terrain, cost, targets, .. }, weights) = self.inputs()?;
        if let Some(late) = setting.sources.places.iter().find(|place| place.start != 0.0) {
            let shelter = &late.label;
            return Err(Error::input(format!("source {shelter}: a shelter has no start time")));
        }
        let arrival = setting.fitted(hazard)?;
        setting.warnings.extend(doubt(&arrival).map(|it| format!("{}: {it}", hazard.name())));
        let hazard = Hazard {
            arrival,
            margin: margin.unwrap_or(0.0),
            horizon: horizon.unwrap_or(f64::INFINITY),
            buffer: buffer.unwrap_or(0.0),
        };
        let solved = setting.timed(|setting| {
            let cost = cost.sources(setting.sources.starts());
            let solved = Evacuation::solve(cost, hazard, setting.threads, monitor);
            solved.map_err(|error| terrain.explain(error, setting))
        })?;
        let options = EvacuationOptions { ahead_of: None, margin, horizon, buffer };
        let routes = OnceLock::new();
        Ok(EvacuationRun { targets, solved, setting, terrain, options, weights, routes })
    }

    fn check_evacuation(&self) -> Result<()> {
        let files = &self.files;
        let others = [
            ("until", self.limits.until()?.is_some()),
            ("pairs", self.pairs.is_some()),
            ("nearest", files.shared.nearest.is_some()),
            ("backlink", files.backlink.is_some()),
            ("corridor", files.corridor.is_some()),
        ];
        refuse_any(
            &[&self.planning.questions(), &others[..]].concat(),
            "cannot go with `$ahead_of`",
        )?;
        let why =
            "must be 4 or 8 with `$ahead_of`, since longer moves would jump over unsafe cells";
        refuse_any(&[("neighbours", self.neighbours == Directions::Count(16))], why)?;
        if files.matrix.is_some() && self.targets.0.is_empty() {
            return Err(needs_targets("matrix"));
        }
        Ok(())
    }
}

/// Why a raster may not be the hazard that the user takes it for.
fn doubt(arrival: &Values) -> Option<String> {
    if let Some(((row, col), time)) = find_cell(arrival, |time| time < 0.0) {
        return Some(format!(
            "row {row}, column {col} holds {time}, so it is unsafe from before time 0; {DECLARE_NODATA}"
        ));
    }
    find_cell(arrival, f64::is_finite).is_none().then(|| "the hazard reaches no cell".into())
}

impl EvacuationRun {
    /// The cell that stands for a target, if it has a route: the one that must be left first.
    pub(super) fn start(&self, target: &Place) -> Option<Cell> {
        self.solved.most_urgent(target.cells.each())
    }

    /// The latest time at which a target can leave.
    pub fn latest(&self, target: &Place) -> f64 {
        self.start(target).map_or(f64::NEG_INFINITY, |cell| self.solved.latest(cell))
    }

    /// The route of each target that has one.
    pub fn routes(&self, monitor: Monitor) -> Result<&[Escape]> {
        if let Some(routes) = self.routes.get() {
            return Ok(routes);
        }
        let starts: Vec<_> = self.targets.places.iter().map(|target| self.start(target)).collect();
        let routes = self.solved.routes(&starts, self.setting.threads, monitor);
        let routes = routes.map_err(|error| self.terrain.explain(error, &self.setting))?;
        Ok(self.routes.get_or_init(|| routes))
    }

    /// How much of the weights must leave within each level, and how much cannot.
    pub fn weights_table(&self, levels: &[f64], monitor: Monitor) -> Result<WeightsTable> {
        let weights = self.weights.as_ref().ok_or_else(|| Error::usage(NO_WEIGHTS))?;
        let latest = |cell| self.solved.latest(cell);
        WeightsTable::leaving(weights, &latest, self.levels(levels)?, &self.setting, monitor)
    }

    /// `levels` in order or, if there are none, round ones that cover the latest times.
    pub(super) fn levels(&self, levels: &[f64]) -> Result<Vec<f64>> {
        levels_or_round(levels, if levels.is_empty() { self.last() } else { 0.0 }, None)
    }

    /// The greatest finite latest time, or 0.
    pub(super) fn last(&self) -> f64 {
        self.times().filter(|latest| latest.is_finite()).fold(0.0, f64::max)
    }

    /// Every latest time, in reading order.
    pub(super) fn times(&self) -> impl Iterator<Item = f64> {
        (0..self.setting.map.shape.0).flat_map(|row| self.solved.row(row))
    }
}

/// What every output calls an outlook.
pub(super) fn outlook_name(outlook: Outlook) -> &'static str {
    match outlook {
        Outlook::NoRoute => "no route",
        Outlook::TooLate => "too late",
        Outlook::InTime => "in time",
        Outlook::AnyTime => "any time",
    }
}
