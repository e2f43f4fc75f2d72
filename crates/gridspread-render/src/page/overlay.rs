//! The markers and routes of a page, in a limited number of points.

use crate::Scene;
use crate::lattice::Lattice;
use crate::thinning;

pub(super) fn routes(lattice: &Lattice, scene: &Scene) -> Vec<Vec<(f32, f32)>> {
    let lines = thinning::lines(lattice, scene.routes.iter().flat_map(|route| &route.lines));
    lines.iter().map(|line| line.iter().map(|&spot| lattice.point(spot)).collect()).collect()
}
