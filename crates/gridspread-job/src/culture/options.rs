//! What a culture job can be asked to do.

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::Args;
use gridspread::Window;
use gridspread::culture::DEFAULT_BUDGET;
use serde::Deserialize;

use super::window::{parse_window, window};
use crate::explain::ExplainOptions;
use crate::input::Input;
use crate::options::{Limits, OUTPUT, ParseTime};

/// Grow a cell culture on an unbounded plane, exactly, to any hour up to 10^18
///
/// A cell of vitality X is dormant for X hours and active for X more. After its first active hour
/// it fills its empty neighbours. In a printed state a dormant cell shows its vitality; `*` is
/// active, `.` dead, `-` empty and `#` a wall.
#[derive(Args, Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CultureOptions {
    /// A grid of vitalities (0 is empty, # a wall), or the judge's cases; - for standard input
    #[serde(rename = "dish", alias = "cases")]
    pub input: Input,

    /// Take this one of the judge's cases, from 1, as the dish
    #[arg(long, value_name = "N")]
    pub case: Option<usize>,

    /// Refuse to simulate more births than this
    #[arg(long, value_name = "BIRTHS", value_parser = u64::parse_time, default_value_t = DEFAULT_BUDGET)]
    #[serde(default = "default_budget")]
    pub budget: u64,

    #[command(flatten)]
    #[serde(flatten)]
    pub limits: Limits<u64>,
    #[command(flatten)]
    #[serde(flatten)]
    pub query: CultureQuery,
    #[command(flatten)]
    #[serde(skip)]
    pub why: ExplainOptions,

    /// Write the counts over time, by phase and vitality, as CSV
    #[arg(long, value_name = "FILE", help_heading = OUTPUT)]
    #[serde(skip)]
    pub counts: Option<PathBuf>,

    /// Write a file, of the kind that its extension names; repeatable
    #[arg(short, long, value_name = "FILE", help_heading = OUTPUT)]
    #[serde(skip)]
    pub output: Vec<PathBuf>,
}

/// What is asked of a grown culture.
#[derive(Args, Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = OUTPUT)]
pub struct CultureQuery {
    /// Print the state at time T, and draw that state in a picture
    #[arg(long, value_name = "T", value_parser = u64::parse_time, allow_negative_numbers = true)]
    #[serde(alias = "hours")]
    pub at: Option<u64>,

    /// The part of the plane to print, draw or save [default: all that has grown]
    #[arg(long, value_name = "TOP,LEFT,ROWS,COLS", value_parser = parse_window)]
    #[arg(allow_hyphen_values = true)]
    #[serde(deserialize_with = "window")]
    pub window: Option<Window>,

    /// Print the state even if it is more than 80 cells across
    #[arg(long)]
    pub map: bool,

    /// Hours between the rows of --counts [default: 1, or a power of ten for long runs]
    #[arg(long, value_name = "HOURS", value_parser = parse_step, requires = "counts")]
    pub every: Option<NonZeroU64>,

    /// The title of a picture, an animation or a page
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
}

fn default_budget() -> u64 {
    DEFAULT_BUDGET
}

fn parse_step(text: &str) -> Result<NonZeroU64, String> {
    NonZeroU64::new(u64::parse_time(text)?).ok_or("expected at least 1".into())
}
