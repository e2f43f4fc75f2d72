//! Cost jobs: travel time, routes, catchments and who lives within reach.

mod capacity;
mod checks;
mod cover;
mod directions;
mod evacuation;
mod inputs;
mod options;
mod plan;
mod plan_products;
mod planning_options;
mod products;
mod road_speeds;
mod routes;
mod run;
mod scene;
mod sites;
mod solver;
mod start_values;
mod summary;
mod surface;
mod terrain;
mod travel;
mod weights;
mod weights_table;
mod zones;

pub use cover::CoverSummary;
pub(crate) use cover::draw_cover;
pub use evacuation::EvacuationRun;
pub use options::CostOptions;
pub(crate) use road_speeds::road_classes;
pub use run::CostRun;
pub use solver::SolverOptions;
pub(crate) use start_values::first_start;
pub(crate) use terrain::{Layers, Terrain};
