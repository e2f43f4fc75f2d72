//! Fuel moisture, and how it follows the air.

use super::error::{WildfireError, require};
use crate::memory;

/// The time lags of the dead classes, in hours.
const LAGS: [f64; 3] = [1.0, 10.0, 100.0];

/// The last air is followed for ten of the longest lags, by when the fuel has settled.
const SETTLING_MINUTES: f64 = 60_000.0;

/// The rain, in mm/h, that does not wet the fuel.
const DRIZZLE: f64 = 0.05;

/// The water in each class of fuel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moisture([f64; 5]);

impl Moisture {
    /// Takes 1 h, 10 h, 100 h, live herb and live woody moisture, in percent of dry weight.
    ///
    /// Each must be at least 1, so that fractions given by mistake are refused.
    pub fn percent(classes: [f64; 5]) -> Result<Self, WildfireError> {
        for value in classes {
            require("a moisture", value, (1.0..=1000.0).contains(&value), "1 to 1000 percent")?;
        }
        Ok(Self(classes))
    }

    /// The five moistures, in percent.
    pub fn to_percent(self) -> [f64; 5] {
        self.0
    }
}

/// The air over the fuel, as a weather station records it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Air {
    pub(super) temperature_c: f64,
    pub(super) humidity_percent: f64,
    pub(super) rain_mm_per_hour: f64,
}

impl Air {
    /// Air of this temperature and relative humidity, with rain at this rate.
    pub fn new(
        temperature_c: f64,
        humidity_percent: f64,
        rain_mm_per_hour: f64,
    ) -> Result<Self, WildfireError> {
        let (heat, humidity, rain) = (temperature_c, humidity_percent, rain_mm_per_hour);
        require("a temperature in °C", heat, (-90.0..=60.0).contains(&heat), "from -90 to 60")?;
        require("a humidity", humidity, (0.0..=100.0).contains(&humidity), "0 to 100 percent")?;
        require("rain in mm an hour", rain, (0.0..=1000.0).contains(&rain), "from 0 to 1000")?;
        Ok(Self { temperature_c, humidity_percent, rain_mm_per_hour })
    }

    /// What so many hours of it do: the time-lag model of Mandel and others (2014), with the
    /// equilibria of Van Wagner and Pickett (1985).
    fn step(self, hours: f64) -> Step {
        let Self { temperature_c, humidity_percent: humidity, rain_mm_per_hour: rain } = self;
        let (wetting, drying, hours) = if rain > DRIZZLE {
            (250.0, 250.0, hours * (1.0 - (-(rain - DRIZZLE) / 8.0).exp()) / 1.4)
        } else {
            let cold = 0.18 * (21.1 - temperature_c) * (1.0 - (-0.115 * humidity).exp());
            let damp = (0.1 * humidity).exp();
            let wetting = 0.618 * humidity.powf(0.753) + 0.000454 * damp + cold;
            (wetting, 0.924 * humidity.powf(0.679) + 0.000499 * damp + cold, hours)
        };
        Step::Lag { wetting, drying, kept: LAGS.map(|lag| (-hours / lag).exp()) }
    }
}

/// What a weather says of moisture from some minute on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Change {
    Given(Moisture),
    Air(Air),
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Given(Moisture),
    /// Dead fuel nears the range between two equilibria, and keeps a share of its distance.
    Lag {
        wetting: f64,
        drying: f64,
        kept: [f64; 3],
    },
}

impl Step {
    fn after(self, Moisture(mut percent): Moisture) -> Moisture {
        match self {
            Self::Given(moisture) => moisture,
            Self::Lag { wetting, drying, kept } => {
                for (dead, kept) in percent.iter_mut().zip(kept) {
                    let equilibrium = dead.max(wetting).min(drying).max(1.0);
                    *dead = equilibrium + (*dead - equilibrium) * kept;
                }
                Moisture(percent)
            }
        }
    }
}

/// The steps by which moisture changes, each with the minute from which its result holds. They are
/// the same whatever moisture they start from.
pub(super) struct Steps(Vec<(f64, Step)>);

impl Steps {
    /// The steps up to minute `until`. Air holds until the next change, an hour at a step.
    pub fn new(changes: &[(f64, Change)], until: f64) -> Self {
        let mut steps = Vec::new();
        for (index, &(from, change)) in changes.iter().enumerate() {
            let end = changes.get(index + 1).map_or(from + SETTLING_MINUTES, |next| next.0);
            match change {
                _ if from > until => break,
                Change::Given(moisture) => memory::push(&mut steps, (from, Step::Given(moisture))),
                Change::Air(air) => {
                    let starts = (0..).map(|hour| from + 60.0 * f64::from(hour));
                    let spans = starts.map(|start| (start, end.min(start + 60.0)));
                    let spans = spans.take_while(|&(start, end)| start < end && end <= until);
                    let step = |(start, end): (f64, f64)| (end, air.step((end - start) / 60.0));
                    memory::extend(&mut steps, spans.map(step));
                }
            }
        }
        Self(steps)
    }

    /// How many only condition the fuel before the fire.
    fn before_the_fire(&self) -> usize {
        self.0.partition_point(|&(minute, _)| minute <= 0.0)
    }

    /// Minute 0, and each later minute at which the moisture changes.
    pub fn starts(&self) -> impl Iterator<Item = f64> {
        [0.0].into_iter().chain(self.0[self.before_the_fire()..].iter().map(|&(minute, _)| minute))
    }

    /// The moisture from each of [`Self::starts`], of fuel that had `first` before every step.
    pub fn history(&self, first: Moisture) -> impl Iterator<Item = Moisture> {
        let later = self.0.iter().scan(first, |moisture, (_, step)| {
            *moisture = step.after(*moisture);
            Some(*moisture)
        });
        [first].into_iter().chain(later).skip(self.before_the_fire())
    }

    /// The moisture after the last step.
    pub fn result(&self, first: Moisture) -> Moisture {
        self.0.iter().fold(first, |moisture, (_, step)| step.after(moisture))
    }
}
