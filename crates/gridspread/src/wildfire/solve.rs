//! Sets up one fire and grows it.

use super::burn::{Burn, Seed};
use super::conditions::{Conditions, no_later};
use super::error::{WildfireError, at_most, require};
use super::growth::grow;
use super::hull::Hull;
use super::metric::Metric;
use super::pace::Pace;
use super::random::{self, Purpose};
use super::travel::{MetricCache, Travel};
use super::{Ignition, Landscape, Weather, WildfireTimeline};
use crate::{Cell, Monitor, memory};

/// One fire, to be grown by minimum travel time. The [module](super) has an example.
#[derive(Clone, Debug)]
#[must_use]
pub struct Wildfire<'a> {
    landscape: &'a Landscape,
    weather: &'a Weather,
    ignitions: Vec<Ignition>,
    until: f64,
    refine: usize,
    seed: u64,
}

impl<'a> Wildfire<'a> {
    /// A fire with no source yet, which burns for as long as it can.
    pub fn new(landscape: &'a Landscape, weather: &'a Weather) -> Self {
        Self { landscape, weather, ignitions: Vec::new(), until: f64::INFINITY, refine: 1, seed: 0 }
    }

    /// Where the fire starts: cells, [`Source`](crate::Source)s or [`Ignition`]s.
    /// They are numbered from 1.
    pub fn sources(self, sources: impl IntoIterator<Item = impl Into<Ignition>>) -> Self {
        Self { ignitions: memory::collect(sources.into_iter().map(Into::into)), ..self }
    }

    /// Stops the fire at this minute.
    pub fn until(self, minute: f64) -> Self {
        Self { until: minute, ..self }
    }

    /// Divides each cell's side into 1 to 8 parts for the search. The result is still one time a
    /// cell, but closer to the truth on mixed ground, for `parts`² times the work.
    pub fn refine(self, parts: usize) -> Self {
        Self { refine: parts, ..self }
    }

    /// Sets the seed from which [embers](Weather::spotting) are drawn. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Grows the fire, in time and memory proportional to the area that it burns.
    pub fn solve(&self) -> Result<WildfireTimeline, WildfireError> {
        self.solve_with(Monitor::default())
    }

    /// As [`solve`](Self::solve), reporting progress to a monitor that may cancel.
    pub fn solve_with(&self, monitor: Monitor) -> Result<WildfireTimeline, WildfireError> {
        if self.until != f64::INFINITY {
            require("the end time", self.until, self.until >= 0.0, "0 or more minutes")?;
        }
        self.weather.check()?;
        let conditions = Conditions::new(&self.landscape.0, self.weather, self.until);
        let mut burn = Burn::new(self.landscape.shape(), self.refine)?;
        burn.restart(self.seeds(&conditions)?);
        match conditions.crown_fire {
            Some(_) => self.grow::<Hull>(&conditions, &mut burn, monitor)?,
            None => self.grow::<Metric>(&conditions, &mut burn, monitor)?,
        }
        let starts = memory::collect(self.ignitions.iter().map(|ignition| ignition.start));
        Ok(WildfireTimeline::new(conditions, burn, starts, self.until))
    }

    fn grow<P: Pace>(
        &self,
        conditions: &Conditions,
        burn: &mut Burn,
        monitor: Monitor,
    ) -> Result<(), WildfireError> {
        let mut cache = MetricCache::<P>::new(burn.shape);
        let random = random::word(self.seed, 0, Purpose::Embers);
        grow(burn, &mut Travel::new(conditions, &mut cache), random, monitor)
    }

    /// When an ignition starts, in the solver's time.
    fn start(&self, conditions: &Conditions, ignition: &Ignition) -> f32 {
        // In one pause, a start after the end would be the same burning minute.
        let is_late = conditions.burn_period.is_some() && ignition.start > self.until;
        if is_late {
            conditions.until.next_up()
        } else {
            no_later(conditions.burning(ignition.start))
        }
    }

    fn seeds(&self, conditions: &Conditions) -> Result<Vec<Seed>, WildfireError> {
        let mut seeds = Vec::new();
        for (index, ignition) in self.ignitions.iter().enumerate() {
            let valid = (0.0..=1e6).contains(&ignition.start);
            require("an ignition's start", ignition.start, valid, "0 to 1000000 minutes")?;
            let start = self.start(conditions, ignition);
            let mut placed = ignition
                .sample(self.landscape.shape(), 4.0 * self.refine as f64)
                .map(|point| Seed::new(point, start, index))
                .peekable();
            let (number, before) = (index + 1, seeds.len());
            let cell = placed.peek().ok_or(WildfireError::SourceOffGrid { number })?.cell();
            let burning = placed.filter(|seed| conditions.catches(seed.cell(), start));
            memory::extend(&mut seeds, burning.take(Burn::MAX_SEEDS + 1));
            at_most("ignition points", seeds.len() as u64, Burn::MAX_SEEDS as u64)?;
            if seeds.len() == before {
                let ground = self.describe_unburnable(cell);
                return Err(WildfireError::SourceUnburnable { number, cell, ground });
            }
        }
        if seeds.is_empty() { Err(WildfireError::NoSource) } else { Ok(seeds) }
    }

    fn describe_unburnable(&self, cell: Cell) -> String {
        self.landscape.fuel(cell).map_or("a cell with no data".into(), |model| {
            let reason = if model.burns() { "is too moist to burn" } else { "does not burn" };
            format!("fuel model {} ({}), which {reason}", model.number, model.name)
        })
    }
}
