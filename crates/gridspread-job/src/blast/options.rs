//! What a blast job can be asked to do.

use clap::Args;
use gridspread::Cell;
use serde::Deserialize;

use super::methods::choices;
use super::rules::RuleOptions;
use crate::explain::ExplainOptions;
use crate::input::Input;
use crate::options::{
    Limits, MapOptions, OUTPUT, OutputFiles, ParseTime, Sources, names, parse_pair,
};

/// Set off bombs: the safe cells, the flames at each tick, and the way out
///
/// Each bomb sends a ray in four directions. On a bare board all go off at once and only walls and
/// crates stop them. Fuses, reach, chains and lingering flames follow the rules of a game.
#[derive(Args, Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BlastOptions {
    /// A board as text, .npy, GeoTIFF, ESRI ASCII or grey PNG, or a scenario in JSON; - is standard
    /// input
    #[serde(rename = "board")]
    pub input: Input,

    /// How to count the safe cells of a bare board. 1 to 5 are brute, ranges, dp, bfs and
    /// functional, and all compares every method [default: bits]
    #[arg(long, value_parser = names(&choices()), ignore_case = true)]
    pub method: Option<String>,

    /// More bombs, as (row, column, fuse, reach). The command takes these three in a scenario.
    #[arg(skip)]
    #[serde(default)]
    pub bombs: Vec<(usize, usize, Option<u32>, Option<u32>)>,
    /// Flames that already burn, as (row, column, ticks left).
    #[arg(skip)]
    #[serde(default)]
    pub flames: Vec<(usize, usize, u32)>,
    /// Cells that a walker cannot enter.
    #[arg(skip)]
    #[serde(default)]
    pub blocked: Vec<Cell>,

    #[command(flatten)]
    #[serde(flatten)]
    pub limits: Limits<u64>,
    #[command(flatten)]
    #[serde(flatten)]
    pub rules: RuleOptions,
    #[command(flatten)]
    #[serde(flatten)]
    pub sources: Sources,
    #[command(flatten)]
    #[serde(flatten)]
    pub map: MapOptions,
    #[command(flatten)]
    #[serde(skip)]
    pub files: OutputFiles,
    #[command(flatten)]
    #[serde(skip)]
    pub query: BlastQuery,
    #[command(flatten)]
    #[serde(skip)]
    pub why: ExplainOptions,
}

/// What is asked of a solved board, besides its safe count.
#[derive(Args, Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = OUTPUT)]
pub struct BlastQuery {
    /// Print the state at time T, and draw that state in a picture
    #[arg(long, value_name = "T", value_parser = u64::parse_time, allow_negative_numbers = true)]
    pub at: Option<u64>,

    /// Find the quickest route from this cell to one that stays safe
    #[arg(long, value_name = "ROW,COL", value_parser = cell, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["until", "steps", "explain"])]
    pub escape: Option<Cell>,

    /// Count the cells and crates that a bomb of --reach would hit from each empty cell. With
    /// --escape and --fuse, the best is one that the walker survives
    #[arg(long, conflicts_with_all = ["steps", "play", "explain"])]
    pub best_bomb: bool,

    /// Print the board first, with X on each empty cell that is hit
    #[arg(long, conflicts_with_all = ["at", "steps", "play", "explain"])]
    pub map: bool,

    /// List when each bomb goes off, and what set it off
    #[arg(long, conflicts_with_all = ["steps", "play", "explain"])]
    pub detail: bool,

    /// Show the order in which --method works, a step a tick, in --play, --steps, --at and views
    #[arg(long, conflicts_with_all = ["escape", "best_bomb", "map", "detail", "json", "explain"])]
    pub watch: bool,

    /// The title of a picture, an animation or a page
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
}

fn cell(text: &str) -> Result<Cell, &'static str> {
    parse_pair(text).ok_or("expected ROW,COL as two whole numbers from 0")
}
