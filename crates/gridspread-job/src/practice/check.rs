//! Tests the user's own program against ours.

use std::path::Path;
use std::time::{Duration, Instant};

use clap::Args;
use fastrand::Rng;
use gridspread::Monitor;
use gridspread_io::paste::Puzzle;
use serde::Deserialize;

use super::generate::nth_trial;
use super::program::{self, Ending, Outcome};
use super::report::{CheckReport, Failure, Fault};
use super::shrink::shrink;
use super::trial::{Trial, puzzle_parser};
use crate::error::{Error, Result};
use crate::options::{number, word};

const CASES: usize = 100;
const TIMEOUT: f64 = 10.0;
/// No smaller input is tried after this long. After a time-out each try is slow, and shows little.
const SHRINK_FOR: Duration = Duration::from_secs(60);
const SHRINK_TIME_OUT_FOR: Duration = Duration::from_secs(20);

/// Test your own program on generated cases, and shrink the first that it fails
///
/// The program is run once for each case, with no shell, and reads the case on standard input.
#[derive(Args, Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CheckOptions {
    /// The puzzle
    #[arg(value_parser = puzzle_parser())]
    #[serde(deserialize_with = "word")]
    pub puzzle: Puzzle,

    // Only catches a program that was typed without `--`, to say so.
    #[arg(value_name = "PROGRAM", hide = true, value_parser = needs_dashes)]
    #[serde(skip)]
    _stray: Vec<String>,

    /// The program and its arguments
    #[arg(last = true, required = true)]
    #[serde(default)]
    pub program: Vec<String>,

    /// How many cases to try, from small to the greatest that the puzzle allows
    #[arg(long, value_name = "N", default_value_t = CASES)]
    #[serde(default = "number::<CASES>")]
    pub cases: usize,

    /// The same seed gives the same cases
    #[arg(long, value_name = "S", default_value_t = 0)]
    #[serde(default)]
    pub seed: u64,

    /// The time that the program may take on one case
    #[arg(long, value_name = "SECONDS", default_value_t = TIMEOUT, allow_negative_numbers = true)]
    #[serde(default = "default_timeout")]
    pub timeout: f64,
}

fn needs_dashes(_: &str) -> Result<String, &'static str> {
    Err("put `--` before the command that runs your program, as in `-- python3 solution.py`")
}

fn default_timeout() -> f64 {
    TIMEOUT
}

impl CheckOptions {
    pub fn run(&self, monitor: Monitor) -> Result<CheckReport> {
        if self.cases == 0 {
            return Err(Error::usage("`$cases` must be 1 or more"));
        }
        let mut rng = Rng::with_seed(self.seed);
        for number in 0..self.cases {
            let trial = nth_trial(self.puzzle, number as u64, self.cases as u64, &mut rng);
            let attempt =
                |trial: &Trial| self.attempt(trial, monitor, number as f64 / self.cases as f64);
            if let Some((fault, outcome)) = attempt(&trial)? {
                let (trial, outcome) = smallest(fault, (trial, outcome), &mut rng, attempt)?;
                let failure = Failure::new(fault, &trial, &outcome, self.timeout);
                return Ok(CheckReport {
                    passed: false,
                    cases: number + 1,
                    seed: self.seed,
                    failure: Some(failure),
                });
            }
        }
        Ok(CheckReport { passed: true, cases: self.cases, seed: self.seed, failure: None })
    }

    /// How the program fails on `trial`, if it does.
    fn attempt(
        &self,
        trial: &Trial,
        monitor: Monitor,
        share: f64,
    ) -> Result<Option<(Fault, Outcome)>> {
        let (name, arguments) =
            self.program.split_first().ok_or_else(|| Error::usage("give a program to check"))?;
        let timeout = Duration::try_from_secs_f64(self.timeout).ok().filter(|time| !time.is_zero());
        let timeout = timeout
            .ok_or_else(|| Error::usage("`$timeout` must be a number of seconds above 0"))?;
        let ran = program::run((name, arguments), trial.to_string(), timeout, || {
            monitor.report(share).is_err()
        });
        let outcome = ran.map_err(|cause| cannot_run(name, &cause))?;
        let fault = match outcome.ending {
            Ending::Cancelled => return Err(Error::Cancelled),
            Ending::TimedOut => Fault::TimeOut,
            Ending::Flooded => Fault::TooMuchOutput,
            Ending::Exited(status) if !status.success() => Fault::Crash,
            Ending::Exited(_) if trial.accepts(&outcome.output) => return Ok(None),
            Ending::Exited(_) => Fault::WrongAnswer,
        };
        Ok(Some((fault, outcome)))
    }
}

/// The smallest input found on which the program has the same kind of `fault`.
fn smallest(
    fault: Fault,
    mut least: (Trial, Outcome),
    rng: &mut Rng,
    attempt: impl Fn(&Trial) -> Result<Option<(Fault, Outcome)>>,
) -> Result<(Trial, Outcome)> {
    let started = Instant::now();
    let limit = if fault == Fault::TimeOut { SHRINK_TIME_OUT_FOR } else { SHRINK_FOR };
    // It stops with an error, or with none when time is up.
    let stopped = shrink(least.0.clone(), rng, |trial| {
        if started.elapsed() > limit {
            return Err(None);
        }
        let alike = attempt(trial).map_err(Some)?.filter(|(other, _)| *other == fault);
        Ok(alike.map(|(_, outcome)| least = (trial.clone(), outcome)).is_some())
    });
    stopped.err().flatten().map_or(Ok(least), Err)
}

fn cannot_run(name: &str, cause: &std::io::Error) -> Error {
    let advice = match name {
        _ if Path::new(name).is_file() => {
            "; name its interpreter first, or give a built program's path, as in ./a.out"
        }
        _ if name.contains(' ') => {
            "; there is no shell, so give the program and each argument separately"
        }
        _ => "",
    };
    Error::Os { message: format!("cannot run {name}: {cause}{advice}"), kind: cause.kind() }
}
