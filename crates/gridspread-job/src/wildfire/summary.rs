//! What the command prints about each kind of wildfire run.

use std::fmt;

use serde::Serialize;

use super::landscape::Land;
use super::observed::Score;
use crate::places::{Note, Shared};
use crate::setting::MapSummary;
use crate::spread::SourceList;
use crate::words::{count, percent, rounded, write_table};

/// The most rows of area over time that the text lists.
const MAX_ROWS: usize = 24;

/// The lines with which every summary opens.
#[derive(Clone, Debug, Serialize)]
pub struct LandscapeSummary {
    #[serde(flatten)]
    pub map: MapSummary,
    /// The degrees clockwise from grid north by which winds and aspects were turned.
    pub true_north: f64,
    /// The time at minute 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    /// Whether crown fire is modelled.
    pub crown: bool,
    pub spotting: bool,
}

impl Land {
    pub(super) fn summary(&self) -> LandscapeSummary {
        LandscapeSummary {
            map: self.setting.summary(),
            true_north: self.true_north,
            start: self.time_at(0.0),
            crown: self.physics.crown,
            spotting: self.physics.spotting,
        }
    }

    /// `None` if the landscape has no canopy base heights to judge by.
    pub(super) fn crown_share(&self, crown_cells: u64, burned_cells: u64) -> Option<f64> {
        self.has_crowns.then(|| crown_cells as f64 / burned_cells.max(1) as f64)
    }
}

impl fmt::Display for LandscapeSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.map)?;
        if self.true_north.abs() >= 0.05 {
            let side = if self.true_north > 0.0 { "east" } else { "west" };
            writeln!(f, "True north: {:.1} degrees {side} of grid north", self.true_north.abs())?;
        }
        self.start.iter().try_for_each(|start| writeln!(f, "Start: {start}"))
    }
}

impl LandscapeSummary {
    /// The lines on crown fire and spot fires.
    fn write_behaviour(
        &self,
        f: &mut fmt::Formatter<'_>,
        crown_share: Option<f64>,
        spot_fires: u64,
    ) -> fmt::Result {
        match crown_share {
            Some(share) if self.crown => {
                writeln!(f, "Crown fire: {} of burned cells", percent(share))?
            }
            Some(share) => {
                let caution =
                    if share > 0.0 { ", where this model understates the fire" } else { "" };
                writeln!(
                    f,
                    "Intense enough for crown fire: {} of burned cells{caution}",
                    percent(share)
                )?;
            }
            None => {}
        }
        if self.spotting { writeln!(f, "Spot fires: {spot_fires}") } else { Ok(()) }
    }
}

/// What a fire has reached by a time.
#[derive(Clone, Debug, Serialize)]
pub struct AreaAt {
    pub minute: f64,
    pub cells: u64,
    pub hectares: f64,
    /// What the clock shows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
}

/// One fire.
#[derive(Clone, Debug, Serialize)]
pub struct WildfireSummary {
    #[serde(flatten)]
    pub map: LandscapeSummary,
    /// Every cell that the fire reached.
    pub burned_cells: u64,
    pub burned_hectares: f64,
    /// 1 if the fire reached the landscape's edge, and otherwise 0.
    pub fires_at_edge: u64,
    /// The share of burned cells with crown fire or, if that is not modelled, intense enough for it.
    pub crown_share: Option<f64>,
    /// The embers that started a fire.
    pub spot_fires: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed: Option<Score>,
    /// The minute of the three counts.
    pub at: f64,
    pub unburnt: u128,
    pub burning: u128,
    pub burned: u128,
    /// When the last cell burns out, or the time limit if that comes first.
    pub end: f64,
    pub until: Option<f64>,
    pub area_over_time: Vec<AreaAt>,
    pub sources: SourceList,
    pub notes: Shared<Note>,
    pub solve_seconds: f64,
    /// The part of that which does not depend on the size of the landscape.
    pub growth_seconds: f64,
}

impl fmt::Display for WildfireSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}Ignitions: {}", self.map, self.sources.0.len())?;
        self.notes.iter().try_for_each(|note| writeln!(f, "{note}"))?;
        let cells = count(self.burned_cells as usize, "cell");
        writeln!(f, "Burned: {} ha ({cells})", rounded(self.burned_hectares))?;
        let edge = if self.fires_at_edge > 0 { "yes, so the fire would be larger" } else { "no" };
        writeln!(f, "Reached the landscape's edge: {edge}")?;
        self.map.write_behaviour(f, self.crown_share, self.spot_fires)?;
        self.observed.iter().try_for_each(|score| score.fmt(f))?;
        if self.at < self.end {
            let (at, burning, burned) = (rounded(self.at), self.burning, self.burned);
            writeln!(f, "At minute {at}: {burning} burning, {burned} burned")?;
        }
        let all = &self.area_over_time;
        // Of a night in which nothing burns, the first hour and the last are enough.
        let is_idle = |at: usize| {
            let around = all.get(at.wrapping_sub(1)).zip(all.get(at + 1));
            all[at].time.is_some() && around.is_some_and(|(last, next)| last.cells == next.cells)
        };
        let areas: Vec<_> = (0..all.len()).filter(|&at| !is_idle(at)).map(|at| &all[at]).collect();
        let step = areas.len().div_ceil(MAX_ROWS);
        let shown =
            (1..).zip(&areas).filter(|(number, _)| number % step == 0 || *number == areas.len());
        let clock = self.map.start.as_ref().map(|_| "Time".into());
        let mut rows =
            vec![["Minute".into(), "Hectares".into()].into_iter().chain(clock).collect()];
        rows.extend(shown.map(|(_, area)| {
            let figures = [rounded(area.minute), format!("{:.2}", area.hectares)];
            figures.into_iter().chain(area.time.clone()).collect()
        }));
        write_table(f, &rows)
    }
}

/// The head fire across a landscape.
#[derive(Clone, Debug, Serialize)]
pub struct HeadSummary {
    #[serde(flatten)]
    pub map: LandscapeSummary,
    /// 0, since there is no ignition.
    pub burned_cells: u64,
    pub burned_hectares: f64,
    /// The cells that would carry a fire at this moisture.
    pub burnable_cells: u64,
    /// In m/min.
    pub max_head_rate: f64,
    /// In metres.
    pub max_flame_length: f64,
    pub solve_seconds: f64,
}

impl fmt::Display for HeadSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells = count(self.map.map.rows * self.map.map.cols, "cell");
        writeln!(f, "{}Burnable: {} of {cells}", self.map, self.burnable_cells)?;
        writeln!(f, "Fastest head fire: {:.1} m/min", self.max_head_rate)?;
        writeln!(f, "Longest flames: {:.1} m", self.max_flame_length)
    }
}

/// A study of burn probability.
#[derive(Clone, Debug, Serialize)]
pub struct ProbabilitySummary {
    #[serde(flatten)]
    pub map: LandscapeSummary,
    pub runs: u64,
    pub seed: u64,
    /// The sum over all runs.
    pub burned_cells: u64,
    pub burned_hectares: f64,
    pub mean_hectares: f64,
    pub median_hectares: f64,
    pub max_hectares: f64,
    pub max_probability: f64,
    /// Those that started on a break, or on fuel too moist to burn.
    pub fires_of_size_zero: u64,
    pub fires_at_edge: u64,
    pub crown_share: Option<f64>,
    pub spot_fires: u64,
    pub solve_seconds: f64,
}

impl fmt::Display for ProbabilitySummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            runs,
            seed,
            mean_hectares: mean,
            median_hectares: median,
            max_hectares: max,
            ..
        } = self;
        writeln!(f, "{}Runs: {runs}, with seed {seed}", self.map)?;
        writeln!(f, "Fire size: mean {mean:.1} ha, median {median:.1} ha, largest {max:.1} ha")?;
        writeln!(f, "Highest burn probability: {}", rounded(self.max_probability))?;
        writeln!(f, "Fires that did not spread: {}", self.fires_of_size_zero)?;
        writeln!(f, "Fires that reached the landscape's edge: {}", self.fires_at_edge)?;
        self.map.write_behaviour(f, self.crown_share, self.spot_fires)
    }
}
