//! `gridspread blast`.

use std::io::Write;
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use gridspread::blast::{Method, Rules};
use gridspread::{Cell, Monitor};
use gridspread_job::blast::rules::{Choices, ITEMS, ORDERS, STOPS};
use gridspread_job::blast::{BlastFiles, BlastJob, Questions, RuleOptions, ViewOptions};
use gridspread_job::{ParseTime, views};

use crate::flags::{Json, OUTPUT, Output, Show, Threads, Until};
use crate::map_flags::{Barriers, Raster, Sources};
use crate::{Console, Result};

const EXAMPLES: &str = "\
A board:
  E or . is empty, W or # a wall, B a bomb, C a crate and I an item.
  As numbers: 0 is empty, 1 or no-data a wall, 2 a crate, 3 a bomb and 4 an item.

A scenario, whose lists may each be left out:
  {\"board\": [\"EECE\"], \"bombs\": [{\"row\": 0, \"col\": 0, \"fuse\": 1, \"reach\": 3}],
   \"flames\": [{\"row\": 0, \"col\": 3, \"ticks\": 2}], \"blocked\": [{\"row\": 0, \"col\": 1}]}
  A source, such as --from 2,3@5, is one more bomb; its time is added to --fuse.

Files for -o:
  .tif .asc .npy .csv   the tick at which each cell is first hit
  .png .gif .html       a picture, an animation, a page to explore

Examples:
  gridspread blast board.txt --map
  gridspread blast game.json --rules pommerman --at 3
  gridspread blast game.json --rules pommerman --escape 4,2 -o game.gif
  gridspread blast board.txt --reach 2 --best-bomb";

const RULES: &str = "Rules";

/// Set off bombs: the safe cells, the flames at each tick, and the way out
///
/// Each bomb sends a ray in four directions. On a bare board all go off at once and only walls and
/// crates stop them. Fuses, reach, chains and lingering flames follow the rules of a game.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A board as text, .npy, GeoTIFF, ESRI ASCII or grey PNG, or a scenario in JSON; - is standard
    /// input
    input: PathBuf,

    /// How to count the safe cells of a bare board [default: bits]
    #[arg(long, value_parser = names(Method::NAMED), ignore_case = true)]
    method: Option<String>,

    /// Find the quickest route from this cell to one that stays safe
    #[arg(long, value_name = "ROW,COL", value_parser = cell, conflicts_with = "until")]
    #[arg(allow_hyphen_values = true, conflicts_with = "steps")]
    escape: Option<Cell>,

    /// Count the cells and crates that a bomb of --reach would hit from each empty cell
    #[arg(long, conflicts_with_all = ["steps", "play"])]
    best_bomb: bool,

    #[command(flatten)]
    until: Until<u64>,
    #[command(flatten)]
    raster: Raster,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    rules: RuleFlags,
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    barriers: Barriers,

    /// Print the board first, with X on each empty cell that is hit
    #[arg(long, conflicts_with_all = ["at", "steps", "play"], help_heading = OUTPUT)]
    map: bool,

    /// List when each bomb goes off, and what set it off
    #[arg(long, conflicts_with_all = ["steps", "play"], help_heading = OUTPUT)]
    detail: bool,

    #[command(flatten)]
    show: Show<u64>,
    #[command(flatten)]
    output: Output,

    /// Write a raster of the bomb that hit each cell first, numbered from 1
    #[arg(long, value_name = "FILE", help_heading = OUTPUT)]
    nearest: Option<PathBuf>,

    #[command(flatten)]
    json: Json,
}

#[derive(clap::Args)]
struct RuleFlags {
    /// The game, which sets the flags from --flame-ticks on [default: classic]
    #[arg(long, value_name = "GAME", value_parser = names(Rules::NAMED), ignore_case = true)]
    #[arg(help_heading = RULES)]
    rules: Option<String>,

    /// The tick at which a bomb goes off, unless it has a fuse of its own [default: 0]
    #[arg(long, value_name = "T", value_parser = u64::parse_time, allow_negative_numbers = true)]
    #[arg(help_heading = RULES)]
    fuse: Option<u64>,

    /// The cells that a bomb covers each way, unless it has a reach of its own [default: no limit]
    #[arg(long, value_name = "CELLS", allow_negative_numbers = true, help_heading = RULES)]
    reach: Option<u64>,

    /// The ticks that a flame lasts
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = RULES)]
    flame_ticks: Option<u64>,

    /// What a ray does at the crate that it burns
    #[arg(long, value_name = "RULE", value_parser = names(STOPS), help_heading = RULES)]
    crate_rule: Option<String>,

    /// What a ray does at another bomb
    #[arg(long, value_name = "RULE", value_parser = names(STOPS), help_heading = RULES)]
    bomb_rule: Option<String>,

    /// What a ray does at an item; one that is to survive lets it pass and does not burn
    #[arg(long, value_name = "RULE", value_parser = names(ITEMS), help_heading = RULES)]
    item_rule: Option<String>,

    /// Whether a bomb in flames goes off at once
    #[arg(long, value_name = "on|off", value_parser = ["on", "off"], hide_possible_values = true)]
    #[arg(help_heading = RULES)]
    chains: Option<String>,

    /// What comes first in a tick, for --escape
    #[arg(long, value_parser = names(ORDERS), help_heading = RULES)]
    order: Option<String>,
}

impl RuleFlags {
    fn options(self) -> RuleOptions {
        let Self {
            rules, fuse, reach, flame_ticks, crate_rule, bomb_rule, item_rule, order, ..
        } = self;
        let chains = self.chains.map(|chains| chains == "on");
        RuleOptions {
            rules,
            flame_ticks,
            crate_rule,
            bomb_rule,
            item_rule,
            chains,
            order,
            fuse,
            reach,
        }
    }
}

fn names<T>(choices: Choices<T>) -> PossibleValuesParser {
    choices.iter().map(|&(name, _)| name).collect::<Vec<_>>().into()
}

fn cell(text: &str) -> std::result::Result<Cell, &'static str> {
    let number = |part: &str| part.trim().parse().ok();
    let cell = text.split_once(',').and_then(|(row, col)| number(row).zip(number(col)));
    cell.ok_or("expected ROW,COL as two whole numbers from 0")
}

pub fn run(args: Args, console: &mut Console) -> Result<()> {
    let Args { map, detail, escape, best_bomb, show: Show { at, steps, play }, .. } = args;
    let (questions, view) =
        (Questions { map, at, detail, escape, best_bomb }, ViewOptions { at, escape });
    let files = BlastFiles { output: args.output.output, nearest: args.nearest };
    let job = BlastJob {
        read: args.raster.options(),
        method: args.method,
        rules: args.rules.options(),
        sources: args.sources.places(),
        snap: args.sources.snap,
        barriers: args.barriers.inputs(),
        until: args.until.until,
        threads: args.threads.threads,
        ..BlastJob::new(args.input.into())
    };
    job.check_files(&files)?;
    if play {
        views::check_play()?;
    }

    let run = console.with_progress("Solving", |monitor| job.run(monitor))?;
    console.warn(run.warnings());
    // Every question is answered before a file is written, so that a refusal leaves none behind.
    let summary = console.with_progress("Solving", |monitor| run.summary(&questions, monitor))?;
    let ticks = steps.then(|| run.steps()).transpose()?;
    console.with_progress("Writing", |monitor| run.save_files(&files, view, monitor))?;
    match ticks {
        _ if play => run.play(view, Monitor::default())?,
        _ if args.json.json => console.json(&summary)?,
        Some(ticks) => {
            for tick in ticks {
                writeln!(console, "{}Tick {tick}", if tick > 0 { "\n" } else { "" })?;
                console.lines(run.text(tick)?)?;
            }
        }
        None => write!(console, "{summary}")?,
    }
    Ok(())
}
