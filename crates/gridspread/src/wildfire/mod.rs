//! Wildfire on a real landscape: fuel, moisture, wind and slope.
//!
//! [`FuelBed`] gives Rothermel's fire behaviour at a point. [`Wildfire`] grows one fire across a
//! [`Landscape`] by minimum travel time, and [`BurnProbability`] grows many. Times are minutes, and
//! bearings are degrees clockwise from north. The [`Weather`] can add a daily burn period, crown
//! fire and spotting.
//!
//! ```
//! use gridspread::wildfire::{Layers, Moisture, Weather, Wildfire, Wind};
//! use gridspread::{ArrivalField, Grid};
//!
//! let grass = Grid::filled(50, 50, 102_u8);
//! let landscape = Layers::new(grass, 30.0, 30.0).build()?;
//! let weather = Weather::new(Moisture::percent([6.0, 7.0, 8.0, 60.0, 90.0])?)
//!     .wind(Wind::metres_per_second(5.0, 270.0)?);
//! let fire = Wildfire::new(&landscape, &weather).sources([(25, 10)]).solve()?;
//! // The wind is from the west, so the fire runs east.
//! assert!(fire.arrival((25, 15)) < fire.arrival((25, 5)) / 2.0);
//! # Ok::<(), gridspread::wildfire::WildfireError>(())
//! ```

mod beds;
mod burn;
mod centres;
mod conditions;
mod crown;
mod day;
mod ember;
mod error;
mod fingerprint;
mod flames;
mod fuel;
mod growth;
mod head;
mod hull;
mod ignition;
mod input_layer;
mod land;
mod landscape;
mod layers;
mod line;
mod metric;
mod moisture;
mod pace;
mod patches;
mod period_blocks;
mod physics;
mod plot;
mod plots;
mod probability;
mod random;
#[doc(hidden)]
pub mod reference;
mod rothermel;
mod slope;
mod solve;
mod sparse;
mod spotting;
mod standard;
mod tally;
mod timeline;
mod travel;
mod weather;
mod wind;

pub use crown::CrownMethod;
pub use ember::SpotFire;
pub use error::WildfireError;
pub use flames::FireType;
pub use fuel::FuelModel;
pub use head::HeadFire;
pub use ignition::Ignition;
pub use landscape::{Landscape, Treatment};
pub use layers::Layers;
pub use moisture::{Air, Moisture};
pub use probability::{BurnProbability, Scenario};
pub use rothermel::{Behaviour, FuelBed};
pub use slope::SlopeUnit;
pub use solve::Wildfire;
pub use tally::{FireRecord, Tally};
pub use timeline::{FireSize, Front, WildfireTimeline};
pub use weather::Weather;
pub use wind::{Wind, WindGrid, WindHeight};
