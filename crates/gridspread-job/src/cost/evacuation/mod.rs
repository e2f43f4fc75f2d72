//! Evacuation: the latest time to leave each cell, and the way out.

mod products;
mod run;
mod scene;
mod summary;

pub use run::EvacuationRun;
