//! The `gridspread` command: parse, call, print.
//!
//! Internal to gridspread: this crate promises no API.

mod console;
mod help;
mod live;
mod models;
mod practice;

use std::ffi::OsString;
use std::io::Write;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use gridspread::stop::guarded;
use gridspread_job::blast::BlastOptions;
use gridspread_job::cost::CostOptions;
use gridspread_job::culture::CultureOptions;
use gridspread_job::fire::FireOptions;
use gridspread_job::practice::GenerateOptions;
use gridspread_job::wildfire::WildfireOptions;

use console::{Console, Result};
use live::Editable;

const EXAMPLES: &str = "\
Examples:
  gridspread fire field.txt --at 2
  gridspread cost friction.tif --from-lonlat -17.44,14.69 -o minutes.tif -o map.png
  gridspread wildfire landscape.tif --from 120,80 --moisture 6,7,8,60,90 --until 480
  gridspread blast board.txt --map
  gridspread culture dish.txt --at 300
  gridspread live
  gridspread check fire -- python3 fire.py

Exit status: 0 on success, 1 for bad input or a failed check, 2 for bad usage, 130 after Ctrl-C.";

/// Exact, fast solvers for things that spread across a grid
#[derive(Parser)]
#[command(name = "gridspread", bin_name = "gridspread", version, after_help = EXAMPLES)]
#[command(max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Each model's help comes from the comment on its options.
#[derive(Subcommand)]
enum Command {
    #[command(after_help = include_str!("help/fire.txt"))]
    Fire(Box<Editable<FireOptions>>),
    #[command(after_help = include_str!("help/cost.txt"))]
    Cost(Box<Editable<CostOptions>>),
    #[command(after_help = include_str!("help/wildfire.txt"))]
    Wildfire(Box<Editable<WildfireOptions>>),
    #[command(after_help = include_str!("help/blast.txt"))]
    Blast(Box<Editable<BlastOptions>>),
    #[command(after_help = include_str!("help/culture.txt"))]
    Culture(Box<Editable<CultureOptions>>),
    #[command(after_help = include_str!("help/live.txt"))]
    Live(live::Start),
    #[command(after_help = include_str!("help/generate.txt"))]
    Generate(GenerateOptions),
    #[command(after_help = include_str!("help/check.txt"))]
    Check(practice::Check),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(gridspread completions bash)")]
    Completions {
        /// The shell to write for
        shell: clap_complete::Shell,
    },
    /// Print the manual page, or that of one command
    #[command(after_help = "Example:\n  gridspread man cost | man -l -")]
    Man {
        /// The command to describe
        command: Option<String>,
    },
}

fn parser() -> clap::Command {
    Cli::command().mut_subcommands(help::arrange)
}

/// Runs the command on `args`, whose first is the program's name, and gives its exit status.
pub fn run<T: Into<OsString> + Clone>(args: impl IntoIterator<Item = T>) -> u8 {
    let parsed = parser().try_get_matches_from(args);
    let (cli, matches) = match parsed.and_then(|it| Ok((Cli::from_arg_matches(&it)?, it))) {
        Ok(parsed) => parsed,
        Err(error) => {
            // There is nowhere left to report a failure to print.
            let _ = error.print();
            return if error.use_stderr() { 2 } else { 0 };
        }
    };
    let mut console = Console::open();
    let outcome = guarded(|| false, || dispatch(cli.command, &matches, &mut console));
    console.close(outcome.unwrap_or_else(|why| Err(why.into())))
}

fn dispatch(command: Command, matches: &ArgMatches, console: &mut Console) -> Result<()> {
    match command {
        Command::Fire(job) => job.run(models::fire, matches, console),
        Command::Cost(job) => job.run(models::cost, matches, console),
        Command::Wildfire(job) => job.run(models::wildfire, matches, console),
        Command::Blast(job) => job.run(models::blast, matches, console),
        Command::Culture(job) => job.run(models::culture, matches, console),
        Command::Live(start) => start.run(console),
        Command::Generate(options) => practice::generate(&options, console),
        Command::Check(check) => practice::check(&check, console),
        Command::Completions { shell } => {
            // The generator panics if it cannot write, as on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut parser(), "gridspread", &mut script);
            Ok(console.write_all(&script)?)
        }
        Command::Man { command } => manual(command.as_deref(), console),
    }
}

fn manual(name: Option<&str>, console: &mut Console) -> Result<()> {
    let mut root = parser().disable_help_subcommand(true);
    root.build();
    let page = match name {
        Some(name) => root.find_subcommand(name).cloned().ok_or_else(|| {
            gridspread_job::Error::usage(format!("there is no command called {name}"))
        })?,
        None => root,
    };
    Ok(clap_mangen::Man::new(page).render(console)?)
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/blast.md")]
#[doc = include_str!("../../../docs/cost.md")]
#[doc = include_str!("../../../docs/culture.md")]
#[doc = include_str!("../../../docs/fire.md")]
#[doc = include_str!("../../../docs/wildfire.md")]
struct TheManualsRustExamples;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flags_of_every_model_fit_together() {
        parser().debug_assert();
    }
}
