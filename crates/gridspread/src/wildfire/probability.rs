//! Burn probability: many fires, each from a random ignition under a random scenario.

use std::ops::Range;
use std::sync::Mutex;

use super::burn::{Burn, Seed};
use super::conditions::Conditions;
use super::error::{WildfireError, at_most, require};
use super::fingerprint::Fingerprint;
use super::growth::grow;
use super::hull::Hull;
use super::metric::Metric;
use super::pace::Pace;
use super::physics::Physics;
use super::random::{self, Purpose};
use super::travel::{MetricCache, Travel};
use super::{FireRecord, FireSize, Landscape, Tally, Weather};
use crate::{Cell, Monitor, Values, memory, threads};

const MAX_RUNS: u64 = 10_000_000;

/// A weather that fires may burn under, and for how long.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    weight: f64,
    weather: Weather,
    minutes: f64,
}

impl Scenario {
    /// A scenario is drawn in proportion to its `weight`.
    pub fn new(weight: f64, weather: Weather, minutes: f64) -> Result<Self, WildfireError> {
        require("a scenario's weight", weight, weight >= 0.0, "0 or more")?;
        require("a scenario's duration", minutes, minutes > 0.0, "above 0 minutes")?;
        weather.check()?;
        Ok(Self { weight, weather, minutes })
    }
}

/// A study of how likely each cell is to burn.
///
/// A run's ignition, scenario and draws for embers depend only on the seed, the run's number and
/// the landscape as it was before any [treatment](Landscape::treat). So the result is the same at
/// any thread count, and ranges of runs can be computed apart and merged:
///
/// ```
/// use gridspread::Grid;
/// use gridspread::wildfire::{BurnProbability, Layers, Moisture, Scenario, Weather};
///
/// let landscape = Layers::new(Grid::filled(40, 40, 1_u8), 30.0, 30.0).build()?;
/// let weather = Weather::new(Moisture::percent([6.0, 7.0, 8.0, 60.0, 90.0])?);
/// let scenarios = [Scenario::new(1.0, weather, 120.0)?];
/// let study = BurnProbability::new(&landscape, &scenarios).seed(7);
/// let mut tally = study.solve(0..30)?;
/// tally.merge(&study.solve(30..100)?)?;
/// assert_eq!(tally.to_bytes(), study.solve(0..100)?.to_bytes());
/// # Ok::<(), gridspread::wildfire::WildfireError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct BurnProbability<'a> {
    landscape: &'a Landscape,
    scenarios: &'a [Scenario],
    ignition_weights: Option<Values<'a>>,
    seed: u64,
    refine: usize,
    threads: usize,
}

impl<'a> BurnProbability<'a> {
    /// A study with seed 0, in which every cell with fuel is as likely to ignite as any other.
    pub fn new(landscape: &'a Landscape, scenarios: &'a [Scenario]) -> Self {
        Self { landscape, scenarios, ignition_weights: None, seed: 0, refine: 1, threads: 0 }
    }

    /// Sets the seed of the random draws.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Ignites each cell with fuel in proportion to its weight. No data counts as 0.
    pub fn ignition_weights(self, weights: impl Into<Values<'a>>) -> Self {
        Self { ignition_weights: Some(weights.into()), ..self }
    }

    /// As [`Wildfire::refine`](super::Wildfire::refine).
    pub fn refine(self, parts: usize) -> Self {
        Self { refine: parts, ..self }
    }

    /// Sets the number of threads. The default, 0, is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Burns the runs with these numbers.
    pub fn solve(&self, runs: Range<u64>) -> Result<Tally, WildfireError> {
        self.solve_with(runs, Monitor::default())
    }

    /// As [`solve`](Self::solve), reporting progress to a monitor that may cancel.
    pub fn solve_with(&self, runs: Range<u64>, monitor: Monitor) -> Result<Tally, WildfireError> {
        let count = runs.end.saturating_sub(runs.start);
        at_most("runs", count, MAX_RUNS)?;
        let shape = self.landscape.shape();
        let burn = Burn::new(shape, self.refine)?;
        let draws = Draws::new(self)?;
        let physics = Physics::new(self.landscape, self.scenarios.iter().map(|it| &it.weather));
        let tally = Mutex::new(Tally::new(self.fingerprint(&draws), physics, shape));
        let runner = || Ok(Runner::new(burn.clone()));
        let run = |runner: &mut Runner, index, monitor: Monitor| {
            let fire = runner.run(&draws, runs.start + index, monitor)?;
            threads::lock(&tally).add(fire, &runner.flames);
            Ok::<(), WildfireError>(())
        };
        threads::monitored(threads::count(self.threads), count, monitor, runner, run)?;
        let mut tally = tally.into_inner().expect("no thread panics");
        tally.sort();
        Ok(tally)
    }

    /// A hash of the study's inputs, so that runs of different studies are never merged.
    fn fingerprint(&self, draws: &Draws) -> u64 {
        let mut print = Fingerprint::default();
        print.words([self.seed, self.refine as u64]);
        print.landscape(self.landscape);
        print.reals(draws.ignitions.iter().copied());
        for Scenario { weight, weather, minutes } in self.scenarios {
            print.reals([*weight, *minutes]);
            print.weather(weather);
        }
        print.finish()
    }
}

/// Picks each run's ignition and scenario.
struct Draws<'a> {
    study: &'a BurnProbability<'a>,
    /// The running total of the scenarios' weights.
    scenarios: Vec<f64>,
    /// The running total of the ignition weights, for each stretch of a row.
    ignitions: Vec<f64>,
}

impl<'a> Draws<'a> {
    /// The cells in a stretch.
    const STRETCH: usize = 128;

    fn new(study: &'a BurnProbability<'a>) -> Result<Self, WildfireError> {
        let scenarios = running_total(study.scenarios.iter().map(|scenario| scenario.weight));
        let total = scenarios.last().copied().unwrap_or(0.0);
        require("the scenarios' total weight", total, total > 0.0, "above 0")?;
        let expected @ (rows, cols) = study.landscape.shape();
        if let Some(found) = study.ignition_weights.as_ref().map(Values::shape)
            && found != expected
        {
            return Err(WildfireError::LayerShape { layer: "ignition weight", found, expected });
        }
        let mut draws = Self { study, scenarios, ignitions: Vec::new() };
        let mut total = 0.0;
        for stretch in 0..rows * cols.div_ceil(Self::STRETCH) {
            let ((row, left), weights) = draws.weights(stretch);
            if let Some(at) = weights.iter().position(|&weight| !(0.0..=1e100).contains(&weight)) {
                let (layer, cell, value) = ("ignition weight", (row, left + at), weights[at]);
                return Err(WildfireError::LayerValue {
                    layer,
                    cell,
                    value,
                    expected: "0 or more, and finite",
                });
            }
            total += weights.iter().sum::<f64>();
            draws.ignitions.push(total);
        }
        if total > 0.0 { Ok(draws) } else { Err(WildfireError::NowhereToIgnite) }
    }

    /// A stretch's first cell, and the weight of each of its cells.
    fn weights(&self, stretch: usize) -> (Cell, Vec<f64>) {
        let landscape = self.study.landscape;
        let cols = landscape.shape().1;
        let across = cols.div_ceil(Self::STRETCH);
        let (row, left) = (stretch / across, stretch % across * Self::STRETCH);
        let mut weights = vec![1.0; Self::STRETCH.min(cols - left)];
        if let Some(values) = &self.study.ignition_weights {
            values.read((row, left), &mut weights);
        }
        for (col, weight) in (left..).zip(&mut weights) {
            if weight.is_nan() || !landscape.ignitable((row, col)) {
                *weight = 0.0;
            }
        }
        ((row, left), weights)
    }

    fn draw(&self, run: u64) -> (Cell, usize) {
        let word = |purpose| random::word(self.study.seed, run, purpose);
        let stretch = pick(&self.ignitions, word(Purpose::IgnitionStretch));
        let ((row, left), weights) = self.weights(stretch);
        let col = left + pick(&running_total(weights), word(Purpose::IgnitionCell));
        ((row, col), pick(&self.scenarios, word(Purpose::Scenario)))
    }
}

fn running_total(weights: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let add = |total: &mut f64, weight| {
        *total += weight;
        Some(*total)
    };
    weights.into_iter().scan(0.0, add).collect()
}

/// An index drawn in proportion to its weight, from the weights' running total.
fn pick(totals: &[f64], random: u64) -> usize {
    let whole = totals[totals.len() - 1];
    let target = (random::unit(random) * whole).min(whole.next_down());
    totals.partition_point(|&total| total <= target)
}

/// One thread's memory, kept from run to run.
struct Runner {
    burn: Burn,
    /// The last run's scenario and its conditions, which are dear to make for a long weather.
    last: Option<(usize, Conditions)>,
    caches: (MetricCache<Metric>, MetricCache<Hull>),
    /// The last run's burned cells, each with its flame length.
    flames: Vec<(Cell, f64)>,
}

impl Runner {
    fn new(burn: Burn) -> Self {
        let caches = (MetricCache::new(burn.shape), MetricCache::new(burn.shape));
        Self { burn, last: None, caches, flames: Vec::new() }
    }

    fn run(
        &mut self,
        draws: &Draws,
        run: u64,
        monitor: Monitor,
    ) -> Result<FireRecord, WildfireError> {
        monitor.report(0.0)?;
        let (study, (ignition, scenario)) = (draws.study, draws.draw(run));
        let Self { burn, last, caches, flames } = self;
        last.take_if(|(known, _)| *known != scenario);
        let (_, conditions) = last.get_or_insert_with(|| {
            let Scenario { weather, minutes, .. } = &study.scenarios[scenario];
            (scenario, Conditions::new(&study.landscape.0, weather, *minutes))
        });
        let seed = Seed::new((ignition.0 as f64 + 0.5, ignition.1 as f64 + 0.5), 0.0, 0);
        burn.restart(conditions.catches(ignition, 0.0).then_some(seed).into_iter().collect());
        let random = random::word(study.seed, run, Purpose::Embers);
        let size = match conditions.crown_fire {
            Some(_) => {
                measure(burn, Travel::new(conditions, &mut caches.1), random, flames, monitor)
            }
            None => measure(burn, Travel::new(conditions, &mut caches.0), random, flames, monitor),
        }?;
        Ok(FireRecord { run, ignition, scenario, size })
    }
}

/// Grows a fire, and fills `lengths` with the flame length in each cell that it burns.
fn measure<P: Pace>(
    burn: &mut Burn,
    mut travel: Travel<P>,
    random: u64,
    lengths: &mut Vec<(Cell, f64)>,
    monitor: Monitor,
) -> Result<FireSize, WildfireError> {
    grow(burn, &mut travel, random, monitor)?;
    let mut size = FireSize::of_spot_fires(burn);
    lengths.clear();
    for (cell, reached) in burn.burned() {
        let flames = travel.flames(burn, cell, reached);
        size.add(travel.conditions, cell, || flames);
        memory::push(lengths, (cell, flames.length_m()));
    }
    Ok(size)
}
