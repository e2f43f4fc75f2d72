//! The culture model as a job: a bare grid to grow, or the judge's cases to answer.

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
use gridspread_io::culture::{Case, read_judge};
use gridspread_io::{self as io, Format, Notation, Raster};

pub use judge::{Answer, Answers};
pub use run::CultureRun;
pub use summary::{ColonySummary, Counts, CultureSummary, Rectangle};
pub use window::{parse_window, window};

use crate::output::{Outputs, RASTERS, TABLES, VIEWS};
use crate::{Error, Input, ParseTime, Result, threads};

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

enum Contents<'a> {
    Dish(Box<Dish<'a>>),
    Cases(Vec<Case>),
}

struct Dish<'a> {
    values: gridspread::Values<'a>,
    georef: Option<io::Georef>,
    notation: Notation,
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
    pub fn run(mut self, monitor: Monitor) -> Result<Outcome> {
        self.last_hour()?;
        let outputs = self.claim_outputs()?;
        let (name, mut warnings) = (self.input.name(), Vec::new());
        let input = std::mem::replace(&mut self.input, Input::Stdin);
        let title =
            input.path().and_then(|path| path.file_name()).map(|it| it.display().to_string());
        let dish = match (read(input, &mut warnings)?, self.case) {
            (Contents::Dish(dish), None) => *dish,
            (Contents::Dish(_), Some(_)) => {
                return Err(Error::usage(format!(
                    "`--case`: {name} is a bare grid, with no cases"
                )));
            }
            (Contents::Cases(cases), Some(number)) => self.take_case(&name, cases, number)?,
            (Contents::Cases(cases), None) => {
                self.check_fits_cases(&name)?;
                let answers = Answers::solve(&name, &cases, self.budget, warnings, monitor)?;
                return Ok(Outcome::Answers(answers));
            }
        };

        let started = Instant::now();
        let culture = Culture::new(dish.values.view()).until(self.last_hour()?.unwrap_or(MAX_HOUR));
        let timeline = culture.budget(self.budget).solve_with(monitor);
        let timeline = timeline.map_err(|cause| dish.blame(&name, cause))?;
        Ok(Outcome::Run(Box::new(CultureRun {
            solve_seconds: started.elapsed().as_secs_f64(),
            title: title.map_or("Culture".into(), |file| format!("Culture from {file}")),
            end: self.last_hour()?.unwrap_or_else(|| run::natural_end(&timeline)),
            at: self.at,
            window: self.window,
            shape: dish.values.shape(),
            georef: dish.georef,
            threads: threads::count(self.threads),
            timeline,
            outputs,
            warnings,
        })))
    }

    /// The last hour that the options ask about, if any.
    fn last_hour(&self) -> Result<Option<u64>> {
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
            _ => Ok(self.until.or(self.at)),
        }
    }

    fn claim_outputs(&self) -> Result<Outputs> {
        let mut outputs = Outputs::sparing(self.input.path());
        outputs.claim("--output", &self.outputs, &[RASTERS, VIEWS])?;
        outputs.claim("--counts", &self.counts, &[TABLES])?;
        Ok(outputs)
    }

    fn take_case(&mut self, name: &str, cases: Vec<Case>, number: usize) -> Result<Dish<'a>> {
        let count = cases.len();
        let case = number.checked_sub(1).and_then(|index| cases.into_iter().nth(index));
        let case = case.ok_or_else(|| {
            Error::input(format!("`--case` {number}: the cases of {name} are 1 to {count}"))
        })?;
        if self.at.is_none() && self.until.is_none() {
            self.at = Some(case.hour);
        }
        Ok(Dish { values: case.dish.into(), georef: None, notation: Notation::Binary })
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

/// The refusal of an option that makes no sense for all of the judge's cases at once.
pub fn needs_one_dish(name: &str, option: &str) -> Error {
    Error::usage(format!(
        "{name} holds the judge's cases, each with its own hour, but `{option}` is about one dish; \
         choose one with `--case`"
    ))
}

fn read<'a>(input: Input<'a>, warnings: &mut Vec<String>) -> Result<Contents<'a>> {
    if let Input::Values(values, georef) = input {
        return Ok(Contents::Dish(Box::new(Dish { values, georef, notation: Notation::Binary })));
    }
    let file = input.open()?;
    let raster = if matches!(file.format(), Format::Text) {
        let text = file.text()?;
        let reading = read_judge(&text, u64::parse_time)?;
        warnings.extend(reading.warnings);
        match reading.cases {
            Some(cases) => return Ok(Contents::Cases(cases)),
            None => io::read_text_grid(text)?,
        }
    } else {
        io::read_raster(file, None)?
    };
    warnings.extend(one_number_warning(&input.name(), &raster));
    let Raster { values, georef, notation, warnings: more, .. } = raster;
    warnings.extend(more);
    Ok(Contents::Dish(Box::new(Dish { values, georef, notation })))
}

/// A lone `10` is two cells, by the rule for text without separators, but may be meant as one.
fn one_number_warning(name: &str, raster: &Raster) -> Option<String> {
    let (rows, cols) = raster.values.shape();
    let is_short_row = rows == 1 && (2..=4).contains(&cols);
    if !is_short_row || !matches!(raster.notation, Notation::Characters) {
        return None;
    }
    let digits: String = raster.values.to_grid().as_slice().iter().map(f64::to_string).collect();
    let vitality = digits.parse::<u64>().ok().filter(|_| !digits.starts_with('0'))?;
    Some(format!(
        "{name}: {vitality} is read as {cols} cells, a digit each; \
         for one cell of that vitality, write `{vitality} 0`"
    ))
}

impl Dish<'_> {
    /// Names the file, and the line and column where they are known.
    fn blame(&self, name: &str, cause: CultureError) -> Error {
        let located = match cause {
            CultureError::Vitality { cell, .. } => self.notation.error_at(cell, cause.to_string()),
            _ => None,
        };
        located.map_or_else(|| solve_error(name, cause), Error::from)
    }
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
