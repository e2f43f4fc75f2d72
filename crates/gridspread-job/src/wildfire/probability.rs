//! A study of burn probability, or a share of its runs.

use std::ops::Range;

use gridspread::Monitor;
use gridspread::wildfire::{BurnProbability, FireRecord, HeadFire, Scenario, Tally, WildfireError};
use gridspread_geo::centre;
use gridspread_io::wildfire::read_scenarios;

use super::explain;
use super::forecast::Forecast;
use super::landscape::{Land, area};
use super::options::WildfireOptions;
use super::summary::ProbabilitySummary;
use crate::error::{Error, Result};
use crate::input::Input;
use crate::options::{SpreadQuery, refuse_any};
use crate::product::{Field, Form, Product};
use crate::run::{Run, Summary};
use crate::setting::Setting;

const SIZE_COLUMNS: &str =
    "run row col x y scenario scenario_name burned_cells burned_hectares crown_cells reached_edge";

/// The weather of a study, before the landscape is read.
enum Weathers {
    One(Box<Forecast>, f64),
    Table(Vec<Scenario>, Vec<Option<String>>),
}

impl WildfireOptions {
    /// Burns the study's runs, and merges in any others.
    pub fn burn_probability(&self, monitor: Monitor) -> Result<ProbabilityRun> {
        let (study, runs) = (&self.study, self.check_study()?);
        let (outputs, weathers) = (self.check()?, self.weathers()?);
        let clock = match &weathers {
            Weathers::One(forecast, _) => forecast.clock,
            Weathers::Table(..) => self.weather.start,
        };
        let mut land = Land::load(self, outputs, clock)?;
        let Land { landscape, setting, .. } = &mut land;
        let (scenarios, names, head) = match weathers {
            Weathers::Table(scenarios, names) => (scenarios, names, None),
            Weathers::One(forecast, minutes) => {
                let weather = forecast.over(landscape, setting)?;
                let head = landscape.head_fire(&weather);
                let only = Scenario::new(1.0, weather, minutes)
                    .map_err(|error| Error::usage(format!("`$until`: {error}")))?;
                (vec![only], vec![None], Some(head))
            }
        };
        let (seed, name) = (self.seed.unwrap_or(0), setting.map.name.clone());
        let model = BurnProbability::new(landscape, &scenarios).seed(seed).refine(self.refine);
        let (mut model, mut at_fault) = (model.threads(setting.threads), name.clone());
        if let Some(input) = &study.ignition_weights {
            (model, at_fault) = (model.ignition_weights(setting.fitted(input)?), input.name());
        }
        let solve = |runs| {
            model.solve_with(runs, monitor).map_err(|error| match error {
                WildfireError::TooLarge { .. } => explain(error, &name),
                _ => explain(error, &at_fault),
            })
        };
        // Merging first finds a file of another study before any work is spent.
        let earlier = (!study.merge.is_empty()).then(|| merged(solve(0..0)?, &study.merge, &runs));
        let earlier = earlier.transpose()?;
        let mut tally = setting.timed(|_| solve(runs))?;
        if let Some(earlier) = earlier {
            tally.merge(&earlier).map_err(|error| explain(error, "`$merge`"))?;
        }
        Ok(ProbabilityRun { land, tally, seed, names, head })
    }

    /// Gives the numbers of the runs to burn here.
    fn check_study(&self) -> Result<Range<u64>> {
        let Self { study, weather, .. } = self;
        let first = study.first_run.unwrap_or(0);
        let end = first.checked_add(study.runs.unwrap_or(0));
        let runs = first..end.ok_or_else(|| Error::usage("`$first_run` is too large"))?;
        let mut of_one_fire =
            self.files.given(&["output", "nearest", "area", "intensity", "fire_type", "agreement"]);
        of_one_fire.push(("observed", self.observed.is_some()));
        refuse_any(
            &of_one_fire,
            "describes one fire, so it cannot go with `$runs`; see `$probability`",
        )?;
        let has_weather =
            weather.moisture.is_some() || weather.wind.is_some() || weather.weather.is_some();
        let refusal = if runs.is_empty() && study.merge.is_empty() {
            "`$runs` must be 1 or more"
        } else if !self.sources.0.is_empty() {
            "`$runs` draws its own ignitions, so it cannot go with `$sources`; see `$ignition_weights`"
        } else if study.scenarios.is_some() && (has_weather || self.limits.until.is_some()) {
            "`$scenarios` gives each run its wind, moisture and duration, so it cannot go with \
             `$wind`, `$weather`, `$moisture` or `$until`"
        } else if study.scenarios.is_some() && self.files.head_rate.is_some() {
            "`$head_rate` needs one weather, so it cannot go with `$scenarios`"
        } else if study.scenarios.is_none() && !has_weather && self.limits.until.is_none() {
            "`$runs` needs `$scenarios`, or else `$moisture` and `$until`"
        } else {
            return Ok(runs);
        };
        Err(Error::usage(refusal))
    }

    fn weathers(&self) -> Result<Weathers> {
        let Some(input) = &self.study.scenarios else {
            let forecast = self.forecast(self.limits.until)?;
            return Ok(Weathers::One(forecast.into(), self.limits.until.unwrap_or_default()));
        };
        let rows = read_scenarios(input.text()?)?;
        let scenarios = rows.iter().map(|row| {
            let weather = self.calm(row.moisture, self.weather.start)?.wind(row.wind);
            Scenario::new(row.weight, weather, row.minutes)
                .map_err(|error| explain(error, &input.name()))
        });
        let scenarios = scenarios.collect::<Result<_>>()?;
        Ok(Weathers::Table(scenarios, rows.into_iter().map(|row| row.name).collect()))
    }
}

/// Adds `others` to an empty tally of this study. None may hold a run that is still `to_burn`.
fn merged(mut tally: Tally, others: &[Input], to_burn: &Range<u64>) -> Result<Tally> {
    for input in others {
        let other = Tally::from_bytes(&input.open()?.bytes()?);
        let add = |other: Tally| match other.fires().iter().find(|fire| to_burn.contains(&fire.run))
        {
            Some(fire) => Err(WildfireError::RepeatedRun(fire.run)),
            None => tally.merge(&other),
        };
        other.and_then(add).map_err(|error| explain(error, &input.name()))?;
    }
    Ok(tally)
}

/// The runs of a study.
#[derive(Debug)]
pub struct ProbabilityRun {
    land: Land,
    tally: Tally,
    seed: u64,
    /// What each scenario is called.
    names: Vec<Option<String>>,
    /// The head fire, if all runs have one weather.
    head: Option<HeadFire>,
}

impl ProbabilityRun {
    /// A fire's row in the table of sizes. Scenarios are numbered from 1.
    fn size(&self, &FireRecord { run, ignition, scenario, size, .. }: &FireRecord) -> Vec<Field> {
        let (x, y) = self.land.setting.map.xy(centre(ignition));
        let mut fields = vec![
            Field::Integer(run.into()),
            Field::Integer(ignition.0 as u128),
            Field::Integer(ignition.1 as u128),
            Field::Number(x),
            Field::Number(y),
            Field::Integer(scenario as u128 + 1),
            self.names.get(scenario).cloned().flatten().map_or(Field::Empty, Field::Text),
            Field::Integer(size.burned_cells.into()),
            Field::Number(area(size.burned_cells, self.land.landscape.cell_hectares())),
            Field::Integer(size.crown_cells.into()),
            Field::Integer(size.reached_edge.into()),
        ];
        fields.extend(self.land.physics.spotting.then(|| Field::Integer(size.spot_fires.into())));
        fields
    }
}

impl Run for ProbabilityRun {
    type Query = SpreadQuery;

    fn setting(&self) -> &Setting {
        &self.land.setting
    }

    fn summary(&self, _: &SpreadQuery, _: Monitor) -> Result<Box<dyn Summary + '_>> {
        let (land, fires) = (&self.land, self.tally.fires());
        let total = |of: fn(&FireRecord) -> u64| fires.iter().map(of).sum::<u64>();
        let hectares = |cells| area(cells, land.landscape.cell_hectares());
        let mut sizes: Vec<u64> = fires.iter().map(|fire| fire.size.burned_cells).collect();
        sizes.sort_unstable();
        let ranked = |index: usize| sizes.get(index).map_or(0.0, |&cells| hectares(cells));
        let (burned_cells, last) =
            (total(|fire| fire.size.burned_cells), sizes.len().saturating_sub(1));
        Ok(Box::new(ProbabilitySummary {
            map: land.summary(),
            runs: fires.len() as u64,
            seed: self.seed,
            burned_cells,
            burned_hectares: hectares(burned_cells),
            mean_hectares: hectares(burned_cells) / fires.len().max(1) as f64,
            median_hectares: ranked(last / 2).midpoint(ranked(last.div_ceil(2))),
            max_hectares: ranked(last),
            max_probability: self.tally.max_probability(),
            fires_of_size_zero: total(|fire| (fire.size.burned_cells == 0).into()),
            fires_at_edge: total(|fire| fire.size.reached_edge.into()),
            crown_share: land.crown_share(total(|fire| fire.size.crown_cells), burned_cells),
            spot_fires: total(|fire| fire.size.spot_fires),
            solve_seconds: land.pack_seconds + land.setting.solve_seconds,
        }))
    }

    fn product(
        &self,
        name: &str,
        form: Form,
        query: &SpreadQuery,
        _: Monitor,
    ) -> Result<Product<'_>> {
        let Self { land, tally, .. } = self;
        match (name, &self.head) {
            ("probability", _) => land.map_of(("Burn probability", ""), form, query, |cell| {
                land.landscape.fuel(cell).map(|_| tally.probability(cell))
            }),
            ("flame_length", _) => land.map_of(("Mean flame length", "m"), form, query, |cell| {
                tally.mean_flame_length_m(cell)
            }),
            ("head_rate", Some(head)) => land.head_map(head, name, form, query),
            ("sizes", _) => {
                let rows = tally.fires().iter().map(|fire| self.size(fire));
                let spots = land.physics.spotting.then_some("spot_fires");
                Ok(Product::table(SIZE_COLUMNS.split(' ').chain(spots), rows))
            }
            ("save_runs", _) => Ok(Product::Bytes(tally.to_bytes())),
            _ => Product::unknown(name),
        }
    }
}
