//! Each fuel's bed at each step of moisture. A bed is made when fire first meets it, so a season
//! costs only the hours and the fuels that burn.

use std::sync::OnceLock;

use super::crown::TIMBER;
use super::moisture::Steps;
use super::{FuelBed, FuelModel, Moisture, Weather};
use crate::memory;

/// One fuel at one moisture.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bed {
    pub surface: FuelBed,
    /// What gives the rate of a crown fire, if there can be one.
    pub timber: Option<FuelBed>,
}

/// For each fuel: `None` does not burn.
type StepBeds = Box<[OnceLock<Option<Bed>>]>;

#[derive(Clone, Debug)]
pub(super) struct Beds {
    /// The moisture at each step, for each different moisture that a fuel starts from.
    histories: Vec<Vec<Moisture>>,
    /// For each fuel, its place in `histories`.
    history_of: Vec<usize>,
    made: Vec<OnceLock<StepBeds>>,
    timber: Option<FuelModel>,
    wind_limit: bool,
}

impl Beds {
    pub fn new(models: &[FuelModel], weather: &Weather, steps: &Steps) -> Self {
        let mut firsts = Vec::new();
        let place = |model: &FuelModel| {
            let first = weather.moisture_of(model.number);
            firsts.iter().position(|&known| known == first).unwrap_or_else(|| {
                firsts.push(first);
                firsts.len() - 1
            })
        };
        Self {
            history_of: models.iter().map(place).collect(),
            histories: firsts.into_iter().map(|it| memory::collect(steps.history(it))).collect(),
            made: memory::collect(steps.starts().map(|_| OnceLock::new())),
            timber: weather.crown_fire.and_then(|_| FuelModel::standard(TIMBER)),
            wind_limit: weather.wind_limit,
        }
    }

    /// The bed of `models[fuel]`, or `None` if it does not burn at this step.
    #[inline(always)]
    pub fn get(&self, models: &[FuelModel], fuel: usize, step: usize) -> Option<&Bed> {
        let made = self.made[step].get().and_then(|beds| beds[fuel].get());
        made.unwrap_or_else(|| self.make(models, fuel, step)).as_ref()
    }

    #[cold]
    fn make(&self, models: &[FuelModel], fuel: usize, step: usize) -> &Option<Bed> {
        let beds = self.made[step].get_or_init(|| models.iter().map(|_| OnceLock::new()).collect());
        beds[fuel].get_or_init(|| {
            let moisture = self.histories[self.history_of[fuel]][step];
            let bed = |model| Some(FuelBed::new(model, moisture)?.wind_limit(self.wind_limit));
            Some(Bed { surface: bed(&models[fuel])?, timber: self.timber.as_ref().and_then(bed) })
        })
    }
}
