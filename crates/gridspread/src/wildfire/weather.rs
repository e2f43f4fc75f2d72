//! The weather of a fire, and the physics that it switches on.

use std::collections::BTreeMap;

use super::crown::{CrownFire, CrownMethod};
use super::day::BurnPeriod;
use super::ember::Spotting;
use super::error::{WildfireError, require};
use super::moisture::{Air, Change, Moisture, Steps};
use super::wind::{Wind, WindGrid, WindHeight};

/// Moisture may change within about 19 years of minute 0, which bounds the hours to step.
const MAX_MINUTES: f64 = 1e7;

/// The weather of one fire: moisture and wind, which may change, and whether the fire rests at
/// night, climbs into the crowns or throws embers.
///
/// ```
/// use gridspread::wildfire::{Air, CrownMethod, Moisture, Weather};
///
/// // The fire starts at 09:00, and spreads from noon to 20:00.
/// let weather = Weather::new(Moisture::percent([6.0, 7.0, 8.0, 60.0, 90.0])?)
///     .burn_period(180.0, 660.0)?
///     .air_change(0.0, Air::new(30.0, 20.0, 0.0)?)?
///     .crown_fire(CrownMethod::Finney, 100.0)?;
/// assert!((weather.moisture_at(102, 60.0).to_percent()[0] - 5.76).abs() < 0.01);
/// # Ok::<(), gridspread::wildfire::WildfireError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Weather {
    pub(super) moisture: Moisture,
    pub(super) fuel_moistures: BTreeMap<u16, Moisture>,
    /// Each wind with the minute at which it starts, in order; the first starts at 0.
    pub(super) periods: Vec<(f64, Wind)>,
    pub(super) wind_height: WindHeight,
    pub(super) wind_limit: bool,
    /// Grids that stand in for some of `periods`, by their places there.
    pub(super) wind_grids: BTreeMap<usize, WindGrid>,
    /// In order of their minutes.
    pub(super) moisture_changes: Vec<(f64, Change)>,
    pub(super) burn_period: Option<BurnPeriod>,
    pub(super) crown_fire: Option<CrownFire>,
    pub(super) spotting: Option<Spotting>,
}

impl Weather {
    /// Calm weather, with the same moisture in every fuel model.
    pub fn new(moisture: Moisture) -> Self {
        Self {
            moisture,
            fuel_moistures: BTreeMap::new(),
            periods: vec![(0.0, Wind::default())],
            wind_height: WindHeight::default(),
            wind_limit: false,
            wind_grids: BTreeMap::new(),
            moisture_changes: Vec::new(),
            burn_period: None,
            crown_fire: None,
            spotting: None,
        }
    }

    /// Gives one fuel model a moisture of its own.
    #[must_use]
    pub fn fuel_moisture(mut self, fuel: u16, moisture: Moisture) -> Self {
        self.fuel_moistures.insert(fuel, moisture);
        self
    }

    /// Sets the wind at minute 0.
    #[must_use]
    pub fn wind(mut self, wind: Wind) -> Self {
        self.periods[0].1 = wind;
        self.wind_grids.remove(&0);
        self
    }

    /// Changes the wind at `minute`, which must come after the last change.
    pub fn wind_change(mut self, minute: f64, wind: Wind) -> Result<Self, WildfireError> {
        let later = self.periods.last().is_some_and(|&(last, _)| minute > last);
        require("the minute of a wind change", minute, later, "later than the one before")?;
        self.periods.push((minute, wind));
        Ok(self)
    }

    /// Sets a wind that differs from place to place: at minute 0, or else as a
    /// [change](Self::wind_change).
    pub fn wind_grid_change(self, minute: f64, grid: WindGrid) -> Result<Self, WildfireError> {
        let (calm, next) = (Wind::default(), self.periods.len());
        let (mut weather, place) = if minute == 0.0 {
            (self.wind(calm), 0)
        } else {
            (self.wind_change(minute, calm)?, next)
        };
        weather.wind_grids.insert(place, grid);
        Ok(weather)
    }

    /// Says where every wind speed was measured. The default is 20 ft.
    #[must_use]
    pub fn wind_height(self, wind_height: WindHeight) -> Self {
        Self { wind_height, ..self }
    }

    /// Applies Rothermel's limit on the effective wind. It is off by default.
    #[must_use]
    pub fn wind_limit(self, wind_limit: bool) -> Self {
        Self { wind_limit, ..self }
    }

    /// Gives every fuel model this moisture from `minute`, which must come after the last change
    /// of moisture or air. Fuel that is too wet holds the front until it dries.
    pub fn moisture_change(self, minute: f64, moisture: Moisture) -> Result<Self, WildfireError> {
        self.change(minute, Change::Given(moisture))
    }

    /// From `minute`, dead fuel dries or takes up water in this air, an hour at a step and each
    /// fuel model from its own moisture. Air before minute 0 conditions the fuel.
    pub fn air_change(self, minute: f64, air: Air) -> Result<Self, WildfireError> {
        self.change(minute, Change::Air(air))
    }

    fn change(mut self, minute: f64, change: Change) -> Result<Self, WildfireError> {
        let what = "the minute of a change of moisture";
        require(what, minute, minute.abs() <= MAX_MINUTES, "within 10000000 of the start")?;
        let later = self.moisture_changes.last().is_none_or(|&(last, _)| minute > last);
        require(what, minute, later, "later than the one before")?;
        self.moisture_changes.push((minute, change));
        Ok(self)
    }

    /// The moisture of a fuel model at `minute`.
    pub fn moisture_at(&self, fuel: u16, minute: f64) -> Moisture {
        Steps::new(&self.moisture_changes, minute).result(self.moisture_of(fuel))
    }

    /// Lets fire spread only from minute `opens` to minute `closes`, and likewise on every day
    /// before and after. Between times the front waits, and the minutes go on counting. If the two
    /// are whole days apart there is no pause.
    pub fn burn_period(self, opens: f64, closes: f64) -> Result<Self, WildfireError> {
        for minute in [opens, closes] {
            let valid = minute.abs() <= MAX_MINUTES;
            require("an end of the burn period", minute, valid, "within 10000000 of the start")?;
        }
        Ok(Self { burn_period: BurnPeriod::new(opens, closes), ..self })
    }

    /// Lets fire climb into the crowns. That takes all four canopy [`Layers`](super::Layers), and
    /// a wind that was not measured at midflame height. Foliar moisture is usually 100 percent.
    pub fn crown_fire(
        self,
        method: CrownMethod,
        foliar_moisture_percent: f64,
    ) -> Result<Self, WildfireError> {
        let valid = (30.0..=300.0).contains(&foliar_moisture_percent);
        require("the foliar moisture", foliar_moisture_percent, valid, "30 to 300 percent")?;
        Ok(Self { crown_fire: Some(CrownFire { method, foliar_moisture_percent }), ..self })
    }

    /// Lets crown fires, and surface fires of 2,000 kW/m, throw embers downwind. `probability` is
    /// the chance of one from each 900 m², and their mean distance is in proportion to `scale`.
    /// The usual values are 0.01 and 5.
    pub fn spotting(self, probability: f64, scale: f64) -> Result<Self, WildfireError> {
        let valid = (0.0..=1.0).contains(&probability);
        require("the spotting probability", probability, valid, "from 0 to 1")?;
        let valid = scale > 0.0 && scale <= 1000.0;
        require("the spotting scale", scale, valid, "above 0 and at most 1000")?;
        Ok(Self { spotting: Some(Spotting { probability, scale }), ..self })
    }

    /// Refuses physics that needs the wind above the trees, where that is not known.
    pub(super) fn check(&self) -> Result<(), WildfireError> {
        let needs_open_wind = self.crown_fire.is_some() || self.spotting.is_some();
        if needs_open_wind && self.wind_height == WindHeight::Midflame {
            return Err(WildfireError::MidflameWind);
        }
        Ok(())
    }

    /// The moisture of a fuel model before any change.
    pub(super) fn moisture_of(&self, fuel: u16) -> Moisture {
        self.fuel_moistures.get(&fuel).copied().unwrap_or(self.moisture)
    }
}
