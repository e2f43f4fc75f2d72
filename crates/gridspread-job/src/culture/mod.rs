//! The culture model as a job: a bare grid to grow, or the judge's cases to answer.

mod contents;
mod counts;
mod judge;
mod run;
mod summary;
mod window;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

use gridspread::culture::{Culture, CultureError, DEFAULT_BUDGET, MAX_HOUR};
use gridspread::{Monitor, Window};
use gridspread_io::culture::Case;

pub use judge::{Answer, Answers};
pub use run::CultureRun;
pub use summary::{ColonySummary, Counts, CultureSummary, Rectangle};
pub use window::{parse_window, window};

use crate::output::{Outputs, RASTERS, TABLES, VIEWS};
use crate::{Error, Input, Result, threads};
use contents::{Contents, Dish};

/// What to grow, and how far.
#[derive(Clone, Debug)]
pub struct CultureJob<'a> {
    /// A bare grid, or the judge's cases.
    pub input: Input<'a>,
    /// Takes one of the judge's cases, from 1, as the dish. Its hour is the default for `at`.
    pub case: Option<usize>,
    /// The hour to report. By default it is `until`, or else the hour at which the culture settles.
    pub at: Option<u64>,
    /// The last hour to solve for. By default it is `at`, or else there is none.
    pub until: Option<u64>,
    /// The part of the plane to show and save. By default it is all that has grown.
    pub window: Option<Window>,
    /// The most births to simulate.
    pub budget: u64,
    /// The threads that write a raster; the solve takes one. By default there is one for each core.
    pub threads: Option<NonZeroUsize>,
    /// Files that will go to [`CultureRun::save`]. They are checked before any work.
    pub outputs: Vec<PathBuf>,
    /// A file that will go to [`CultureRun::save_counts`], checked in the same way.
    pub counts: Option<PathBuf>,
}

/// What a job gives, which depends on what its input holds.
#[derive(Debug)]
pub enum Outcome {
    /// One dish, grown.
    Run(Box<CultureRun>),
    /// The answers to the judge's cases.
    Answers(Answers),
}

impl<'a> CultureJob<'a> {
    /// A job with the default options.
    pub fn new(input: Input<'a>) -> Self {
        Self {
            input,
            case: None,
            at: None,
            until: None,
            window: None,
            budget: DEFAULT_BUDGET,
            threads: None,
            outputs: Vec::new(),
            counts: None,
        }
    }

    /// Reads the input and solves it.
    pub fn run(self, monitor: Monitor) -> Result<Outcome> {
        self.check_hours()?;
        let outputs = self.claim_outputs()?;
        let (name, mut warnings) = (self.input.name(), Vec::new());
        let (dish, at) = match (contents::read(self.input.view(), &mut warnings)?, self.case) {
            (Contents::Dish(dish), None) => (*dish, self.at),
            (Contents::Dish(_), Some(_)) => {
                return Err(Error::usage(format!(
                    "`--case`: {name} is a bare grid, with no cases"
                )));
            }
            (Contents::Cases(cases), Some(number)) => {
                let case = take_case(&name, cases, number)?;
                let at = self.at.or(self.until.is_none().then_some(case.hour));
                (Dish::of_case(case), at)
            }
            (Contents::Cases(cases), None) => {
                self.check_fits_cases(&name)?;
                let answers = Answers::solve(&name, &cases, self.budget, warnings, monitor)?;
                return Ok(Outcome::Answers(answers));
            }
        };
        let run = self.grow(dish, at, outputs, monitor)?;
        Ok(Outcome::Run(Box::new(CultureRun { warnings, ..run })))
    }

    fn grow(
        &self,
        dish: Dish,
        at: Option<u64>,
        outputs: Outputs,
        monitor: Monitor,
    ) -> Result<CultureRun> {
        let (last_hour, started) = (self.until.or(at), Instant::now());
        let culture = Culture::new(dish.values.view()).until(last_hour.unwrap_or(MAX_HOUR));
        let timeline = culture.budget(self.budget).solve_with(monitor);
        let timeline = timeline.map_err(|cause| dish.blame(&self.input.name(), cause))?;
        let file = self.input.path().and_then(|path| path.file_name());
        Ok(CultureRun {
            solve_seconds: started.elapsed().as_secs_f64(),
            title: file.map_or("Culture".into(), |file| format!("Culture from {}", file.display())),
            end: last_hour.unwrap_or_else(|| run::natural_end(&timeline)),
            at,
            window: self.window,
            shape: dish.values.shape(),
            georef: dish.georef,
            threads: threads::count(self.threads),
            timeline,
            outputs,
            warnings: Vec::new(),
        })
    }

    fn check_hours(&self) -> Result<()> {
        for (option, hour) in [("--at", self.at), ("--until", self.until)] {
            if let Some(hour) = hour.filter(|&hour| hour > MAX_HOUR) {
                return Err(Error::usage(format!(
                    "`{option}`: {hour} is past the last hour, 10^18"
                )));
            }
        }
        match (self.at, self.until) {
            (Some(at), Some(until)) if at > until => {
                Err(Error::usage(format!("`--at` {at} is after `--until` {until}")))
            }
            _ => Ok(()),
        }
    }

    fn claim_outputs(&self) -> Result<Outputs> {
        let mut outputs = Outputs::sparing(self.input.path());
        outputs.claim("--output", &self.outputs, &[RASTERS, VIEWS])?;
        outputs.claim("--counts", &self.counts, &[TABLES])?;
        Ok(outputs)
    }

    fn check_fits_cases(&self, name: &str) -> Result<()> {
        let options = [
            ("--at", self.at.is_some()),
            ("--until", self.until.is_some()),
            ("--window", self.window.is_some()),
            ("--output", !self.outputs.is_empty()),
            ("--counts", self.counts.is_some()),
        ];
        match options.into_iter().find(|&(_, is_given)| is_given) {
            Some((option, _)) => Err(needs_one_dish(name, option)),
            None => Ok(()),
        }
    }
}

fn take_case(name: &str, cases: Vec<Case>, number: usize) -> Result<Case> {
    let count = cases.len();
    let case = number.checked_sub(1).and_then(|index| cases.into_iter().nth(index));
    case.ok_or_else(|| {
        Error::input(format!("`--case` {number}: the cases of {name} are 1 to {count}"))
    })
}

/// The refusal of an option that makes no sense for all of the judge's cases at once.
pub fn needs_one_dish(name: &str, option: &str) -> Error {
    Error::usage(format!(
        "{name} holds the judge's cases, each with its own hour, but `{option}` is about one dish; \
         choose one with `--case`"
    ))
}

fn solve_error(place: &str, cause: CultureError) -> Error {
    match cause {
        CultureError::Cancelled(_) => Error::Cancelled,
        CultureError::OverBudget { .. } => Error::input(format!(
            "{place}: {cause}; ask about an earlier hour, or raise `--budget`"
        )),
        _ => Error::input(format!("{place}: {cause}")),
    }
}
