//! The files of a wildfire: landscapes, fuel models, moistures, weather and scenarios.

mod fuel_models;
mod landscape;
mod lcp;
mod measure;
mod weather;

pub use fuel_models::read_fuel_models;
pub use landscape::{LandscapeLayers, layer_files, read_landscape, read_layer_folder};
pub use lcp::read_lcp;
pub use weather::{Moistures, ScenarioRow, parse_wind, read_moistures, read_scenarios, read_winds};
