//! What the models' options are made of.
//!
//! Each model has one struct. The command's flags are derived from it, with its doc comments as the
//! help, and Python's keywords are deserialised into it. A group within it holds no further group,
//! since serde refuses unknown keywords only one level down.

mod groups;
mod places;
mod refusal;
mod spelling;
mod time;
mod word;

pub use groups::{Dtype, Limits, MapOptions, OUTPUT, OutputFiles, PLACES, SpreadQuery};
pub(crate) use groups::{check_cell_size, number, parse_cell_size, parse_pair};
pub use places::{Places, SignedSources, Sources, Targets};
pub(crate) use refusal::refuse_any;
pub use spelling::{flag, spell};
pub use time::ParseTime;
pub(crate) use word::{Choices, Word, choose, chosen, names, word};
