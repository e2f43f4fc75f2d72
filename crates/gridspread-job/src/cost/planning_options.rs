//! The options for new sites, capacity and evacuation.

use std::ffi::OsString;
use std::num::NonZeroUsize;

use clap::Args;
use clap::builder::{OsStringValueParser, TypedValueParser};
use serde::Deserialize;

use crate::error::Result;
use crate::input::Input;
use crate::options::{ParseTime, Places, refuse_any};

pub(super) const NO_PLAN: &str = "needs `$site` or `$capacity`";

/// Where to build, and whom the sources can take.
#[derive(Args, Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Planning")]
pub struct PlanningOptions {
    /// Add N sources, each where it brings the most --weights not yet --within reach
    #[arg(long, value_name = "N")]
    pub site: Option<NonZeroUsize>,

    /// Choose sites among these places, not among all open cells; repeatable
    #[arg(long, value_name = "FILE", value_parser = OsStringValueParser::new().map(file))]
    pub candidates: Vec<Places>,

    /// Let each source take --weights until it holds the number in this field
    #[arg(long, value_name = "FIELD")]
    pub capacity: Option<String>,

    /// How far a source reaches, for --site and --capacity
    #[arg(long, value_name = "T", value_parser = f64::parse_time, allow_negative_numbers = true)]
    pub within: Option<f64>,
}

/// When to leave.
#[derive(Args, Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[command(next_help_heading = "Evacuation")]
pub struct EvacuationOptions {
    /// Find the latest time to leave each cell for a source, ahead of this raster of arrival times
    #[arg(long, value_name = "HAZARD")]
    pub ahead_of: Option<Input>,

    /// Be out of each cell this long before the hazard arrives
    #[arg(long, value_name = "T", value_parser = f64::parse_time, allow_negative_numbers = true)]
    pub margin: Option<f64>,

    /// The time for cells that the hazard has not reached; without it they are safe for ever
    #[arg(long, value_name = "T", value_parser = f64::parse_time, allow_negative_numbers = true)]
    pub horizon: Option<f64>,

    /// Give each cell the earliest hazard within this distance, in the unit of lengths
    #[arg(long, value_name = "DISTANCE", allow_negative_numbers = true)]
    pub buffer: Option<f64>,
}

fn file(path: OsString) -> Places {
    Places::File(path.into())
}

fn check_amount(option: &str, amount: Option<f64>) -> Result<()> {
    let is_bad = amount.is_some_and(|amount| !(0.0..f64::INFINITY).contains(&amount));
    refuse_any(&[(option, is_bad)], "must be a finite number of 0 or more")
}

impl PlanningOptions {
    /// Each question, and whether it is asked.
    pub(super) fn questions(&self) -> [(&'static str, bool); 2] {
        [("site", self.site.is_some()), ("capacity", self.capacity.is_some())]
    }

    pub(super) fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.candidates.iter().filter_map(Places::input)
    }

    pub(super) fn check(&self, has_weights: bool, until: Option<f64>) -> Result<()> {
        check_amount("within", self.within)?;
        let has_candidates = !self.candidates.is_empty();
        refuse_any(&[("candidates", has_candidates && self.site.is_none())], "needs `$site`")?;
        let why = match (self.questions(), self.within) {
            ([(_, false), (_, false)], within) => {
                return refuse_any(&[("within", within.is_some())], NO_PLAN);
            }
            ([(_, true), (_, true)], _) => "cannot go with `$capacity`",
            _ if !has_weights => "needs `$weights`",
            (_, None) => "needs `$within`",
            (_, Some(within)) => {
                let is_late = until.is_some_and(|until| within > until);
                return refuse_any(&[("within", is_late)], "cannot be after `$until`");
            }
        };
        refuse_any(&self.questions(), why)
    }
}

impl EvacuationOptions {
    pub(super) fn check(&self) -> Result<()> {
        let amounts = [("margin", self.margin), ("horizon", self.horizon), ("buffer", self.buffer)];
        amounts.into_iter().try_for_each(|(option, amount)| {
            check_amount(option, amount)?;
            refuse_any(
                &[(option, amount.is_some() && self.ahead_of.is_none())],
                "needs `$ahead_of`",
            )
        })
    }
}
