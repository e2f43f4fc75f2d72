//! The files of a wildfire: landscapes, fuel models, moistures, weather and scenarios.

mod clock;
mod fmd;
mod fuel_models;
mod landscape;
mod layers;
mod lcp;
mod measure;
mod moisture;
mod scenarios;
mod weather;
mod wind;

pub use clock::{ClockTime, parse_time_of_day};
pub use fuel_models::read_fuel_models;
pub use landscape::{layer_files, read_landscape};
pub use layers::{BulkDensity, LandscapeLayers};
pub use moisture::{Moistures, read_moistures};
pub use scenarios::{ScenarioRow, read_scenarios};
pub use weather::{
    Besides, WeatherRecord, WeatherStream, WindGridFiles, Winds, read_weather, wind_grid_files,
};
pub use wind::parse_wind;
