//! From options to a grown dish, or to the judge's answers.

use gridspread::culture::{Culture, MAX_HOUR};
use gridspread::{Monitor, Timeline};
use gridspread_geo::Map;

use super::contents::{self, Contents, Dish, take_case};
use super::judge::Answers;
use super::options::CultureOptions;
use super::run::CultureRun;
use crate::error::{Error, Result};
use crate::options::{MapOptions, refuse_any};
use crate::pasted::compare_counts;
use crate::product::{Form, Outputs, TABLE};
use crate::setting::Setting;

/// What a job gives, which depends on what its input holds.
#[derive(Debug)]
pub enum Outcome {
    /// One dish, grown.
    Run(Box<CultureRun>),
    /// The answers to the judge's cases.
    Answers(Answers),
}

impl CultureOptions {
    pub fn run(&self, monitor: Monitor) -> Result<Outcome> {
        self.check_hours()?;
        let options = vec![
            ("output", &[Form::Raster, Form::View][..], self.output.clone()),
            ("counts", TABLE, self.counts.as_slice().to_vec()),
        ];
        let (outputs, threads) = (Outputs::new([&self.input], options)?, self.limits.threads());
        let name = self.input.name();
        let ((contents, warnings), extras) = contents::read(&self.input, threads)?;
        let (dish, hour, pasted) = match (contents, self.case) {
            (Contents::Dish(dish), None) => (*dish, extras.time, extras.answer.first()),
            (Contents::Dish(_), Some(_)) => {
                return Err(Error::usage(format!("`$case`: {name} is a bare grid, with no cases")));
            }
            (Contents::Cases(cases), Some(number)) => {
                let case = take_case(&name, cases, number)?;
                let hour = case.hour;
                (Dish::of_case(case), Some(hour), extras.answer.get(number - 1))
            }
            (Contents::Cases(cases), None) => {
                self.check_fits_cases()?;
                let mut answers = Answers::solve(&name, &cases, self.budget, warnings, monitor)?;
                let ours = answers.cases.iter().map(|answer| answer.counts.alive);
                answers.matches = compare_counts(&extras.answer, ours, &mut answers.warnings);
                return Ok(Outcome::Answers(answers));
            }
        };
        let map = Map::new(name, dish.values.shape(), dish.georef.clone());
        let setting = Setting::new(map, &MapOptions::default(), threads, outputs)?;
        let at = self.query.at.or(hour.filter(|_| self.limits.until.is_none()));
        let mut run = self.grow(&dish, at, Setting { warnings, ..setting }, monitor)?;
        if let Some((pasted, hour)) = pasted.zip(hour.or(at))
            && let Ok(census) = run.timeline.census(hour)
        {
            run.matches = compare_counts(
                std::slice::from_ref(pasted),
                [census.alive()],
                &mut run.setting.warnings,
            );
        }
        Ok(Outcome::Run(Box::new(run)))
    }

    fn grow(
        &self,
        dish: &Dish,
        at: Option<u64>,
        mut setting: Setting,
        monitor: Monitor,
    ) -> Result<CultureRun> {
        let last_hour = self.limits.until.or(at);
        let timeline = setting.timed(|setting| {
            let culture = Culture::new(dish.values.view()).until(last_hour.unwrap_or(MAX_HOUR));
            let solved = culture.budget(self.budget).solve_with(monitor);
            solved.map_err(|cause| dish.blame(&setting.map.name, cause))
        })?;
        // With no hour given, a run ends when it settles, or when its last cell dies.
        let settled = || timeline.winner().and(timeline.settled());
        let end = last_hour.or_else(settled).unwrap_or_else(|| timeline.end());
        let file = self.input.path().and_then(|path| path.file_name());
        let title =
            file.map_or("Culture".into(), |file| format!("Culture from {}", file.display()));
        Ok(CultureRun {
            at,
            window: self.query.window,
            timeline,
            end,
            title,
            setting,
            matches: None,
        })
    }

    fn check_hours(&self) -> Result<()> {
        for (option, hour) in [("at", self.query.at), ("until", self.limits.until)] {
            if let Some(hour) = hour.filter(|&hour| hour > MAX_HOUR) {
                return Err(Error::usage(format!(
                    "`${option}`: {hour} is past the last hour, 10^18"
                )));
            }
        }
        match (self.query.at, self.limits.until) {
            (Some(at), Some(until)) if at > until => {
                Err(Error::usage(format!("`$at` {at} is after `$until` {until}")))
            }
            _ => Ok(()),
        }
    }

    fn check_fits_cases(&self) -> Result<()> {
        self.refuse_for_cases(&[
            ("at", self.query.at.is_some()),
            ("until", self.limits.until.is_some()),
            ("window", self.query.window.is_some()),
            ("explain", self.why.explain.is_some()),
            ("map", self.query.map),
            ("output", !self.output.is_empty()),
            ("counts", self.counts.is_some()),
        ])
    }

    /// Refuses any of `options` that is given, since it makes no sense for all the cases at once.
    pub fn refuse_for_cases(&self, options: &[(&str, bool)]) -> Result<()> {
        let why = format!(
            "is about one dish, but {} holds the judge's cases, each with its own hour; choose one \
             with `$case`",
            self.input.name()
        );
        refuse_any(options, &why)
    }
}
