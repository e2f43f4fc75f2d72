//! Wildfire jobs. One set of options grows a fire, maps the head fire, or runs a study of burn
//! probability.

mod class_maps;
mod clock;
mod crown;
mod doubts;
mod fire;
mod forecast;
mod head;
mod landscape;
mod maps;
mod observed;
mod options;
mod probability;
mod scene;
mod summary;
mod treatments;
mod weather;

use gridspread::wildfire::WildfireError;

pub use fire::WildfireRun;
pub use head::HeadRun;
pub use landscape::Land;
pub use options::WildfireOptions;
pub use probability::ProbabilityRun;

use crate::error::Error;

/// The model's refusal of the input that is called `name`.
fn explain(error: WildfireError, name: &str) -> Error {
    match error {
        WildfireError::Cancelled(_) => Error::Cancelled,
        WildfireError::OutOfMemory(cause) => Error::memory(name, cause),
        WildfireError::UnknownFuel { .. } => {
            Error::input(format!("{name}: {error}; `$fuel_models` adds custom ones"))
        }
        _ => Error::input(format!("{name}: {error}")),
    }
}
