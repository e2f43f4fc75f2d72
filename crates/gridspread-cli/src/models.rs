//! Runs each model's job, and prints what was asked for.

use std::io::{self, IsTerminal, Write};

use clap::Args;
use gridspread::{Monitor, Position};
use gridspread_job::blast::BlastOptions;
use gridspread_job::cost::CostOptions;
use gridspread_job::culture::{CultureOptions, Outcome};
use gridspread_job::fire::FireOptions;
use gridspread_job::options::{OUTPUT, OutputFiles, SpreadQuery};
use gridspread_job::product::{Form, Product};
use gridspread_job::views::{Medium, check_play};
use gridspread_job::wildfire::WildfireOptions;
use gridspread_job::{Error, Run, Stepped};

use crate::console::{Console, Result};

/// The most cells that anyone reads as text.
const READABLE_CELLS: usize = 10_000;

// A model's options, and how to print its result. A doc comment here would replace the model's help.
#[derive(Args)]
#[command(next_help_heading = None)]
pub struct Job<O: Args> {
    #[command(flatten)]
    options: O,

    /// Print the state at every whole time
    #[arg(long, conflicts_with_all = ["at", "json"], help_heading = OUTPUT)]
    steps: bool,

    /// Play the run in the terminal
    #[arg(long, conflicts_with_all = ["steps", "json"], help_heading = OUTPUT)]
    play: bool,

    /// Print one JSON object in place of text
    #[arg(long, help_heading = OUTPUT)]
    json: bool,
}

pub fn fire(job: &Job<FireOptions>, console: &mut Console) -> Result<()> {
    let run = job.solve("Burning", FireOptions::run, console)?;
    console.confirm(run.matches);
    let query =
        if job.steps { job.options.query.clone() } else { run.complete(&job.options.query) };
    match job.options.why.explain {
        Some(cell) => job.explain(&run, cell, &query, console),
        None => job.report_spread(&run, &query, &job.options.files, console),
    }
}

pub fn cost(job: &Job<CostOptions>, console: &mut Console) -> Result<()> {
    let CostOptions { query, files, .. } = &job.options;
    if job.options.is_evacuation() {
        let run = job.solve("Solving", CostOptions::evacuate, console)?;
        return job.report_spread(&run, query, &files.shared, console);
    }
    let run = job.solve("Solving", CostOptions::run, console)?;
    let is_written = [&files.matrix, &files.paths, &files.corridor].iter().any(|it| it.is_some());
    if run.is_network() && !(is_written || job.play || has_view(&files.shared)) {
        console.warn(["no output has the links: give `$matrix`, `$paths` or `$corridor`"]);
    }
    job.report_spread(&run, query, &files.shared, console)
}

pub fn wildfire(job: &Job<WildfireOptions>, console: &mut Console) -> Result<()> {
    let WildfireOptions { sources, query, files, .. } = &job.options;
    if job.options.is_study() {
        let run = job.solve("Burning", WildfireOptions::burn_probability, console)?;
        job.summarise(&run, query, console)
    } else if sources.0.is_empty() && !(query.at.is_some() || job.steps || job.play) {
        job.summarise(&job.options.head_fire()?, query, console)
    } else {
        let run = job.solve("Burning", WildfireOptions::run, console)?;
        job.report_spread(&run, query, &files.shared, console)
    }
}

pub fn blast(job: &Job<BlastOptions>, console: &mut Console) -> Result<()> {
    let BlastOptions { query, files, why, .. } = &job.options;
    let is_shown = job.steps || job.play || query.at.is_some() || has_view(files);
    if query.watch && !is_shown {
        return Err(Error::usage(
            "`$watch` needs `$play`, `$steps`, `$at` or a view, such as -o work.gif",
        )
        .into());
    }
    let run = job.solve("Solving", BlastOptions::run, console)?;
    console.confirm(run.matches);
    match why.explain {
        Some(cell) => job.explain(&run, cell, query, console),
        None => job.report(&run, query, console),
    }
}

pub fn culture(job: &Job<CultureOptions>, console: &mut Console) -> Result<()> {
    match job.solve("Growing", CultureOptions::run, console)? {
        Outcome::Answers(answers) => {
            job.options.refuse_for_cases(&[("steps", job.steps), ("play", job.play)])?;
            console.confirm(answers.matches);
            console.warn(&answers.warnings);
            console.summary(&answers, job.json)
        }
        Outcome::Run(run) => {
            let mut query = job.options.query.clone();
            console.confirm(run.matches);
            if let Some(cell) = job.options.why.explain {
                return job.explain(&*run, cell, &query, console);
            }
            // A window that goes to a file may be far too large to print.
            query.map |= query.window.is_some() && job.options.output.is_empty();
            query.map |= !job.json && run.fits_a_screen();
            job.report(&*run, &query, console)
        }
    }
}

impl<O: Args> Job<O> {
    fn solve<R>(
        &self,
        label: &'static str,
        solve: impl FnOnce(&O, Monitor) -> gridspread_job::Result<R>,
        console: &Console,
    ) -> Result<R> {
        if self.play {
            check_play()?;
        }
        Ok(console.with_progress(label, |monitor| solve(&self.options, monitor))?)
    }

    /// As [`Job::report`], but a time asks for its state in place of the summary.
    fn report_spread(
        &self,
        run: &impl Stepped<Query = SpreadQuery>,
        query: &SpreadQuery,
        files: &OutputFiles,
        console: &mut Console,
    ) -> Result<()> {
        // Nobody wants a large raster as text on a terminal, or when the time is for a picture.
        let (rows, cols) = run.setting().map.shape;
        let is_unwanted =
            rows * cols > READABLE_CELLS && (has_view(files) || io::stdout().is_terminal());
        if query.at.is_none() || is_unwanted || self.json || self.play {
            return self.report(run, query, console);
        }
        let state = answer(run, query, console, |_| run.state(query))?;
        console.lines(state)
    }

    fn report<R: Stepped>(&self, run: &R, query: &R::Query, console: &mut Console) -> Result<()> {
        if self.play {
            let view = |monitor: Monitor| run.product("output", Form::View, query, monitor);
            if let Product::View(view) = answer(run, query, console, view)? {
                view.show(Medium::Terminal, Monitor::default())?;
            }
        } else if self.steps {
            for time in 0..answer(run, query, console, |_| run.step_count(query))? {
                writeln!(console, "{}{} {time}", if time > 0 { "\n" } else { "" }, run.clock())?;
                console.lines(run.step(time, query)?)?;
            }
        } else {
            self.summarise(run, query, console)?;
        }
        Ok(())
    }

    fn explain<R: Run>(
        &self,
        run: &R,
        cell: Position,
        query: &R::Query,
        console: &mut Console,
    ) -> Result<()> {
        let explanation = answer(run, query, console, |monitor| run.explain(cell, query, monitor))?;
        console.summary(&explanation, self.json)
    }

    fn summarise<R: Run>(&self, run: &R, query: &R::Query, console: &mut Console) -> Result<()> {
        let summary = answer(run, query, console, |monitor| run.summary(query, monitor))?;
        console.summary(&*summary, self.json)
    }
}

fn has_view(files: &OutputFiles) -> bool {
    files.output.iter().any(|path| Form::View.fits(path))
}

/// Warns, finds what is to be printed, and only then writes the files, so that a refusal leaves none.
fn answer<R: Run, T>(
    run: &R,
    query: &R::Query,
    console: &Console,
    find: impl FnOnce(Monitor) -> gridspread_job::Result<T>,
) -> Result<T> {
    console.warn(&run.setting().warnings);
    let found = console.with_progress("Counting", find)?;
    console.with_progress("Writing", |monitor| run.save_files(query, monitor))?;
    Ok(found)
}
