//! What fire, cost and wildfire have in common: each gives a time of arrival for every cell.

mod catchments;
mod queries;
mod scene;
mod summary;

pub(crate) use catchments::catchments;
pub use queries::SpreadRun;
pub(crate) use queries::{outputs, step_count};
pub(crate) use scene::{ignitions, scene};
pub use summary::{SourceList, SourceSummary, SpreadSummary};
