//! The options of a cost job that cannot go together.

use gridspread::Neighbours;
use gridspread::cost::Precision;

use super::directions::Directions;
use super::options::{CostOptions, Pairs, TerrainOptions};
use super::planning_options::NO_PLAN;
use crate::error::{Error, Result};
use crate::options::{check_cell_size, refuse_any};
use crate::product::Outputs;

pub(super) const NO_WEIGHTS: &str = "`$table` needs `$weights`";

pub(super) fn needs_targets(option: &str) -> Error {
    let network = if option == "corridor" {
        ", or set `$pairs` to neighbours to link the sources"
    } else {
        ""
    };
    Error::usage(format!(
        "`${option}` needs targets: give `$targets`, `$targets_xy` or `$targets_lonlat`{network}"
    ))
}

impl CostOptions {
    /// Refuses options that contradict one another, and files that cannot be written.
    pub(crate) fn check(&self) -> Result<(Neighbours, Outputs)> {
        let (terrain, neighbours) = (&self.terrain, self.neighbours.neighbours()?);
        self.query.check_signed(self.limits.signed_until()?)?;
        check_cell_size(terrain.cell_size)?;
        self.grid.check(terrain.cell_size.is_some())?;
        self.terrain_clash().or_else(|| self.places_clash()).map_or(Ok(()), Err)?;
        self.check_start_values()?;
        self.check_method()?;
        self.check_planning()?;
        let layers =
            [&terrain.reclass, &terrain.dem, &self.weights, &self.zones, &self.start_values];
        let places = self.sources.inputs().chain(self.targets.inputs()).chain(&self.map.barriers);
        let inputs = layers.into_iter().flatten().chain(places).chain([&self.input]);
        let inputs = inputs.chain(self.travel.inputs()).chain(self.grid.input());
        let inputs = inputs.chain(self.planning.inputs()).chain(&self.evacuation.ahead_of);
        Ok((neighbours, Outputs::new(inputs, self.files.outputs())?))
    }

    fn terrain_clash(&self) -> Option<Error> {
        Some(Error::usage(match self.terrain {
            TerrainOptions { walk: None, speed: None, dem: Some(_), .. }
                if !self.travel.limits_slopes() =>
            {
                "`$dem` needs `$walk`, `$speed`, `$max_slope` or `$slope_factors`"
            }
            TerrainOptions { walk: Some(_), speed: Some(_), .. } => {
                "`$walk` sets the speed, so it cannot go with `$speed`; the input multiplies its time"
            }
            TerrainOptions { unit: Some(_), speed, walk, .. }
                if speed.is_some() || walk.is_some() =>
            {
                "`$unit` cannot go with `$speed` or `$walk`, which give minutes"
            }
            TerrainOptions { unit: Some(ref unit), .. }
                if unit.trim().is_empty() || unit.contains(char::is_control) =>
            {
                "`$unit` must be a word or two, such as dollars"
            }
            TerrainOptions { walk: Some(_), reclass: Some(_), .. } if self.dem().is_none() => {
                "`$walk` with `$reclass` needs the elevations in `$dem`"
            }
            TerrainOptions { speed, walk, ref dem, .. } => {
                self.travel.clash(speed.is_some(), walk.is_some() || dem.is_some())?
            }
        }))
    }

    fn check_planning(&self) -> Result<()> {
        self.planning.check(self.weights.is_some(), self.limits.signed_until()?)?;
        let files = [("sites", &self.files.sites), ("unserved", &self.files.unserved)];
        let is_matched = self.pairs == Some(Pairs::Matched) && self.planning.site.is_some();
        refuse_any(&[("site", is_matched)], "adds sources, so `$pairs` cannot be matched")?;
        let has_no_plan = self.planning.within.is_none();
        refuse_any(&files.map(|(name, path)| (name, path.is_some() && has_no_plan)), NO_PLAN)?;
        self.evacuation.check()
    }

    fn places_clash(&self) -> Option<Error> {
        let (files, is_network) = (&self.files, self.pairs.is_some_and(Pairs::is_network));
        let no_targets = self.targets.0.is_empty() && !is_network;
        let no_sources = self.sources.0.is_empty() && self.start_values.is_none();
        Some(if no_sources && self.planning.site.is_none() {
            Error::usage("there is no source: give `$sources`, `$sources_xy` or `$sources_lonlat`")
        } else if is_network && !self.targets.0.is_empty() {
            Error::usage("`$pairs` neighbours and others link the sources, so they take no targets")
        } else if no_targets && files.paths.is_some() {
            needs_targets("paths")
        } else if no_targets && files.corridor.is_some() {
            needs_targets("corridor")
        } else if no_targets && self.pairs.is_some_and(|pairs| pairs != Pairs::All) {
            needs_targets("pairs")
        } else if self.weights.is_none() && self.zones.is_some() {
            Error::usage("`$zones` needs `$weights`")
        } else if self.weights.is_none() && files.table.is_some() {
            Error::usage(NO_WEIGHTS)
        } else {
            return None;
        })
    }

    /// Refuses what cannot be right with the directions or the precision that were asked for.
    fn check_method(&self) -> Result<()> {
        let terrain = &self.terrain;
        let plans = [("site", self.planning.site.is_some()), ("ahead_of", self.is_evacuation())];
        if self.files.backlink.is_some() {
            self.neighbours.check_backlink()?;
        }
        if self.precision == Some(Precision::Single) {
            refuse_any(
                &plans,
                "is worked out in double precision, so `$precision` cannot be single",
            )?;
        }
        if self.neighbours != Directions::Any {
            return Ok(());
        }
        let refuse = |options: &[_], why| {
            refuse_any(options, &format!("{why}, so `$neighbours` cannot be any"))
        };
        refuse(&plans, "needs the exact costs of a graph")?;
        refuse(
            &[("walk", terrain.walk.is_some()), ("dem", terrain.dem.is_some())],
            "makes a cost depend on direction",
        )?;
        refuse(&[("no_corner_cut", terrain.no_corner_cut)], "is a rule for diagonal steps")
    }
}
