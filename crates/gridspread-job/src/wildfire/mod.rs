//! Wildfire jobs. One [`WildfireJob`] grows a fire, maps the head fire, or runs a study of burn
//! probability.

mod files;
mod fire;
mod head;
mod landscape;
mod probability;
mod summary;
mod treatments;
mod weather;

use gridspread::wildfire::WildfireError;

pub use files::WildfireFiles;
pub use fire::WildfireRun;
pub use gridspread_io::wildfire::parse_wind;
pub use head::{HeadRun, Quantity};
pub use landscape::{LandscapeOptions, North, Setting};
pub use probability::{ProbabilityRun, Runs, Study};
pub use summary::{AreaAt, HeadSummary, LandscapeSummary, ProbabilitySummary, WildfireSummary};
pub use weather::{MoistureSource, WeatherOptions, parse_wind_height};

use crate::map::check_cell_size;
use crate::output::Outputs;
use crate::spread::SpreadJob;
use crate::{Error, Input, Result};

/// A landscape, its weather, and what to write.
#[derive(Clone, Debug)]
pub struct WildfireJob<'a> {
    /// The input may also be a folder of layers. Sources are ignitions, and barriers firebreaks.
    pub spread: SpreadJob<'a>,
    pub landscape: LandscapeOptions<'a>,
    pub weather: WeatherOptions<'a>,
    /// The parts into which each cell's side is divided, from 1 to 8.
    pub refine: usize,
    pub files: WildfireFiles,
}

impl<'a> WildfireJob<'a> {
    pub fn new(input: Input<'a>) -> Self {
        let (landscape, weather, files) = Default::default();
        Self { spread: SpreadJob::new(input), landscape, weather, refine: 1, files }
    }

    /// Checks the options and the files to write, given `other` inputs.
    fn check(&self, other: &[&Input<'a>]) -> Result<Outputs> {
        if !(1..=8).contains(&self.refine) {
            return Err(Error::usage(format!(
                "`--refine` must be from 1 to 8, not {}",
                self.refine
            )));
        }
        if self.spread.read.band.is_some() {
            return Err(Error::usage("`--band` does not apply: a landscape uses all its bands"));
        }
        check_cell_size(self.landscape.cell_size)?;
        self.weather.check()?;
        let layers = landscape::layer_inputs(&self.spread.input)?;
        let own = self.landscape.inputs().chain(self.weather.inputs()).chain(&layers);
        self.spread.check(own.chain(other.iter().copied()), &self.files.wanted())
    }
}

/// The model's refusal of the input that is called `name`.
fn explain(error: WildfireError, name: &str) -> Error {
    match error {
        WildfireError::Cancelled(_) => Error::Cancelled,
        WildfireError::OutOfMemory(cause) => Error::memory(name, cause),
        WildfireError::UnknownFuel { .. } => {
            Error::input(format!("{name}: {error}; `--fuel-models` adds custom ones"))
        }
        _ => Error::input(format!("{name}: {error}")),
    }
}
