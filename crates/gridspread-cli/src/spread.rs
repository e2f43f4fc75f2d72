//! What `fire` and `cost` have in common.

use std::io::Write;

use gridspread::Monitor;
use gridspread_job::map::save::SaveOptions;
use gridspread_job::spread::{SpreadJob, SpreadRun};
use gridspread_job::views;

use crate::flags::{Show, Threads, Until};
use crate::map_flags::{Barriers, Raster, Sources};
use crate::{Console, Result};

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
