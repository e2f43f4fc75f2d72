//! What `fire` and `cost` have in common.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use gridspread::Monitor;
use gridspread_job::map::save::SaveOptions;
use gridspread_job::spread::{SpreadJob, SpreadRun};
use gridspread_job::views;

use crate::flags::{Show, Threads, Until};
use crate::map_flags::{Barriers, Raster, Sources};
use crate::{Console, Result};

/// The most cells that anyone reads as text.
const READABLE_CELLS: usize = 10_000;

#[derive(clap::Args)]
pub struct Flags {
    #[command(flatten)]
    until: Until<f64>,
    #[command(flatten)]
    raster: Raster,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    barriers: Barriers,
}

impl Flags {
    pub fn fill(self, job: SpreadJob<'static>) -> SpreadJob<'static> {
        SpreadJob {
            read: self.raster.options(),
            sources: self.sources.places(),
            snap: self.sources.snap,
            barriers: self.barriers.inputs(),
            until: self.until.until,
            threads: self.threads.threads,
            ..job
        }
    }
}

/// Refuses, before the solve, what could not be shown after it.
pub fn check(show: &Show<f64>, options: &SaveOptions, job: &SpreadJob) -> Result<()> {
    options.check(job.until)?;
    if show.play {
        views::check_play()?;
    }
    Ok(())
}

/// Whether to [`show`] states in place of the summary.
///
/// Nobody wants a large raster as text on a terminal, or when `--at` is there for a picture.
pub fn wants_states(show: &Show<f64>, output: &[PathBuf], (rows, cols): (usize, usize)) -> bool {
    let is_drawn = output.iter().any(|path| views::is_view(path));
    let is_unwanted = rows * cols > READABLE_CELLS && (is_drawn || io::stdout().is_terminal());
    show.steps || show.play || (show.at.is_some() && !is_unwanted)
}

/// Plays the run, or prints one state or all of them. `clock` heads each of the steps.
pub fn show(
    run: &impl SpreadRun,
    show: &Show<f64>,
    options: &SaveOptions,
    clock: &str,
    console: &mut Console,
) -> Result<()> {
    if show.play {
        return Ok(run.play(options, Monitor::default())?);
    }
    if let Some(time) = show.at {
        return console.lines(run.text(time)?);
    }
    for step in 0..=run.last_step()? {
        writeln!(console, "{}{clock} {step}", if step > 0 { "\n" } else { "" })?;
        console.lines(run.text(step as f64)?)?;
    }
    Ok(())
}
