//! Fuel moisture and wind.

use std::collections::BTreeMap;

use super::error::{WildfireError, require};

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

/// Where a wind speed was measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum WindHeight {
    /// 20 ft above the vegetation, as fire weather stations report it.
    #[default]
    TwentyFeet,
    /// 10 m above the vegetation, as forecasts give it.
    TenMetres,
    /// At the height of the flames: no shelter is applied.
    Midflame,
}

/// A steady wind. The default is calm.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wind {
    speed: f64,
    from: f64,
}

impl Wind {
    /// A wind of `speed` that blows from the bearing `from_degrees`.
    pub fn metres_per_second(speed: f64, from_degrees: f64) -> Result<Self, WildfireError> {
        require("a wind speed in m/s", speed, (0.0..=150.0).contains(&speed), "from 0 to 150")?;
        let valid = (-360.0..=360.0).contains(&from_degrees);
        require("a wind direction", from_degrees, valid, "a bearing of at most 360 degrees")?;
        Ok(Self { speed, from: from_degrees.rem_euclid(360.0) })
    }

    /// The speed in metres a second.
    pub fn speed_m_per_s(self) -> f64 {
        self.speed
    }

    /// The bearing that it blows from.
    pub fn from_degrees(self) -> f64 {
        self.from
    }
}

/// The weather of one fire: moisture, which holds throughout, and wind, which may change.
#[derive(Clone, Debug, PartialEq)]
pub struct Weather {
    pub(super) moisture: Moisture,
    pub(super) fuel_moistures: BTreeMap<u16, Moisture>,
    /// Each wind with the minute at which it starts, in order; the first starts at 0.
    pub(super) periods: Vec<(f64, Wind)>,
    pub(super) wind_height: WindHeight,
    pub(super) wind_limit: bool,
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
        self
    }

    /// Changes the wind at `minute`, which must come after the last change.
    pub fn wind_change(mut self, minute: f64, wind: Wind) -> Result<Self, WildfireError> {
        let later = self.periods.last().is_some_and(|&(last, _)| minute > last);
        require("the minute of a wind change", minute, later, "later than the one before")?;
        self.periods.push((minute, wind));
        Ok(self)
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

    pub(super) fn moisture_of(&self, fuel: u16) -> Moisture {
        self.fuel_moistures.get(&fuel).copied().unwrap_or(self.moisture)
    }
}
