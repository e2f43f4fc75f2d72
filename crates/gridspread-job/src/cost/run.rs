//! From options to a solved cost surface.

use std::sync::OnceLock;
use std::time::Instant;

use gridspread::Monitor;
use gridspread::analysis::matrix::Pair;
use gridspread::cost::{CostTimeline, Route};

use super::inputs::Inputs;
use super::options::{CostOptions, Pairs};
use super::plan::Plan;
use super::terrain::Terrain;
use super::weights::Weights;
use super::weights_table::WeightsTable;
use crate::error::{Error, Result};
use crate::places::{Resolved, Role};
use crate::setting::Setting;

#[derive(Debug)]
pub struct CostRun {
    pub targets: Resolved,
    pub(super) timeline: CostTimeline<'static>,
    pub(super) setting: Setting,
    pub(super) terrain: Terrain,
    pub(super) pairs: Option<Pairs>,
    pub(super) weights: Option<Weights>,
    pub(super) plan: Plan,
    /// Kept, since several outputs show the same ones.
    pub(super) routes: OnceLock<Vec<Pair<Route>>>,
    pub(super) table: OnceLock<WeightsTable>,
}

impl CostOptions {
    pub fn run(&self, monitor: Monitor) -> Result<CostRun> {
        if self.is_evacuation() {
            return Err(Error::usage("with `$ahead_of`, the job is an evacuation"));
        }
        let (mut inputs, weights) = self.inputs()?;
        let started = Instant::now();
        let plan = self.planning.plan(&mut inputs, weights.as_ref(), monitor)?;
        let Inputs { mut setting, terrain, cost, targets, .. } = inputs;
        let solved = cost.sources(setting.sources.seeds()).solve_with(monitor);
        let timeline = solved.map_err(|error| terrain.explain(error, &setting))?;
        setting.solve_seconds = started.elapsed().as_secs_f64();
        let (pairs, routes, table) = (self.pairs, OnceLock::new(), OnceLock::new());
        Ok(CostRun { targets, timeline, setting, terrain, pairs, weights, plan, routes, table })
    }

    pub(super) fn inputs(&self) -> Result<(Inputs, Option<Weights>)> {
        let (neighbours, outputs) = self.check()?;
        let (mut setting, terrain, cost) = self.prepare(neighbours, outputs)?;

        setting.placing.is_signed = true;
        setting.placing.amount_field = self.planning.capacity.clone();
        let open = |cell| !cost.is_barrier(cell);
        let placed = setting.resolve(&self.sources.0, Role::Source, &open).and_then(|sources| {
            setting.sources = sources;
            let targets = setting.resolve(&self.targets.0, Role::Target, &open)?;
            Ok((targets, setting.resolve(&self.planning.candidates, Role::Candidate, &open)?))
        });
        // A negative cell or a missing class looks like a barrier, but is the fault to report.
        let surface_fault = || Some(terrain.explain(cost.view().router().err()?, &setting));
        let (targets, candidates) = placed.map_err(|error| surface_fault().unwrap_or(error))?;
        let cost = self.start(cost, &mut setting)?;
        if self.pairs == Some(Pairs::Matched) {
            check_matched(&setting.sources, &targets)?;
        }
        let load = |weights| Weights::load(weights, self.zones.as_ref(), &mut setting);
        let weights = self.weights.as_ref().map(load).transpose()?;
        Ok((Inputs { setting, terrain, cost, targets, candidates }, weights))
    }
}

fn check_matched(sources: &Resolved, targets: &Resolved) -> Result<()> {
    match (sources.listed().len(), targets.listed().len()) {
        (sources, targets) if sources == targets => Ok(()),
        (sources, targets) => Err(Error::input(format!(
            "matched `$pairs` need as many targets as sources, not {targets} and {sources}"
        ))),
    }
}
