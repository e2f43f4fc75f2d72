//! The five models behind one type.

use std::path::Path;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use gridspread::Monitor;
use serde::Serialize;

use crate::blast::BlastOptions;
use crate::cost::CostOptions;
use crate::culture::{CultureOptions, Outcome};
use crate::error::{Error, Result};
use crate::fire::FireOptions;
use crate::places::Resolved;
use crate::product::{Form, Product};
use crate::run::Run;
use crate::setting::Setting;
use crate::views::Medium;
use crate::wildfire::WildfireOptions;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Model {
    Fire,
    Cost,
    Wildfire,
    Blast,
    Culture,
}

impl Model {
    pub const ALL: [Self; 5] = [Self::Fire, Self::Cost, Self::Wildfire, Self::Blast, Self::Culture];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|model| model.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Fire => "fire",
            Self::Cost => "cost",
            Self::Wildfire => "wildfire",
            Self::Blast => "blast",
            Self::Culture => "culture",
        }
    }

    /// The parser of its options.
    pub(super) fn parser(self) -> Command {
        // The command adds these, and some options name them as conflicts.
        let printing = ["steps", "play", "json"];
        let parser = Command::new(self.name())
            .args(printing.map(|name| Arg::new(name).long(name).action(ArgAction::SetTrue)));
        match self {
            Self::Fire => FireOptions::augment_args(parser),
            Self::Cost => CostOptions::augment_args(parser),
            Self::Wildfire => WildfireOptions::augment_args(parser),
            Self::Blast => BlastOptions::augment_args(parser),
            Self::Culture => CultureOptions::augment_args(parser),
        }
    }

    /// The flags that a page may set. Only `moisture` could name a file.
    pub(super) fn settings(self) -> &'static [&'static str] {
        match self {
            Self::Fire | Self::Cost => &["neighbours"],
            Self::Wildfire => &["wind", "moisture", "until"],
            Self::Blast => &["rules", "fuse", "reach", "escape"],
            Self::Culture => &["at"],
        }
    }
}

pub(super) enum Options {
    Fire(Box<FireOptions>),
    Cost(Box<CostOptions>),
    Wildfire(Box<WildfireOptions>),
    Blast(Box<BlastOptions>),
    Culture(Box<CultureOptions>),
}

impl Options {
    pub fn of(model: Model, matches: &ArgMatches) -> Result<Self, clap::Error> {
        match model {
            Model::Fire => Box::from_arg_matches(matches).map(Self::Fire),
            Model::Cost => Box::from_arg_matches(matches).map(Self::Cost),
            Model::Wildfire => Box::from_arg_matches(matches).map(Self::Wildfire),
            Model::Blast => Box::from_arg_matches(matches).map(Self::Blast),
            Model::Culture => Box::from_arg_matches(matches).map(Self::Culture),
        }
    }

    pub fn solve(self, monitor: Monitor) -> Result<Solved> {
        Ok(match self {
            Self::Fire(job) => Solved::new(job.run(monitor)?, job.query),
            Self::Wildfire(job) => Solved::new(job.run(monitor)?, job.query),
            Self::Blast(job) => Solved::new(job.run(monitor)?, job.query),
            Self::Cost(job) if job.is_evacuation() => {
                let run = job.evacuate(monitor)?;
                Solved { targets: run.targets.clone(), ..Solved::new(run, job.query) }
            }
            Self::Cost(job) => {
                let run = job.run(monitor)?;
                Solved { targets: run.targets.clone(), ..Solved::new(run, job.query) }
            }
            Self::Culture(job) => match job.run(monitor)? {
                Outcome::Run(run) => Solved::new(*run, job.query),
                Outcome::Answers(_) => return Err(Error::usage("choose one dish with `$case`")),
            },
        })
    }
}

/// A run of any model.
pub(super) struct Solved {
    pub run: Box<dyn Asked>,
    pub targets: Resolved,
}

impl Solved {
    fn new<R: Run + 'static>(run: R, query: R::Query) -> Self {
        Self { run: Box::new((run, query)), targets: Resolved::default() }
    }
}

/// A [`Run`] with its query.
pub(super) trait Asked {
    fn setting(&self) -> &Setting;

    /// What `--json` prints.
    fn summary(&self, monitor: Monitor) -> Result<serde_json::Value>;

    fn view(&self, medium: Medium, monitor: Monitor) -> Result<Vec<u8>>;

    /// Writes what `-o` would.
    fn save(&self, path: &Path, monitor: Monitor) -> Result<()>;
}

impl<R: Run> Asked for (R, R::Query) {
    fn setting(&self) -> &Setting {
        self.0.setting()
    }

    fn summary(&self, monitor: Monitor) -> Result<serde_json::Value> {
        let mut json = Vec::new();
        self.0.summary(&self.1, monitor)?.write_json(&mut json).map_err(Error::input)?;
        serde_json::from_slice(&json).map_err(Error::input)
    }

    fn view(&self, medium: Medium, monitor: Monitor) -> Result<Vec<u8>> {
        match self.0.product("output", Form::View, &self.1, monitor)? {
            Product::View(view) => view.show(medium, monitor),
            _ => Err(Error::usage("this result has no view")),
        }
    }

    fn save(&self, path: &Path, monitor: Monitor) -> Result<()> {
        self.0.save(vec![("output", path)], &self.1, monitor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_parser_fits_together_and_has_the_flags_that_a_page_sets() {
        for model in Model::ALL {
            let parser = model.parser();
            let has = |flag: &&str| parser.get_arguments().any(|arg| arg.get_long() == Some(flag));
            assert!(model.settings().iter().all(has), "{model:?}");
            parser.debug_assert();
        }
    }
}
