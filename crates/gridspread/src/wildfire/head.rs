//! The head fire in every cell at once, which needs no ignition.

use std::sync::Arc;

use super::conditions::Conditions;
use super::land::Land;
use super::{Behaviour, Weather};
use crate::Cell;

/// How a head fire would behave in each cell of a landscape, from
/// [`Landscape::head_fire`](super::Landscape::head_fire).
#[derive(Clone, Debug)]
pub struct HeadFire(Conditions);

impl HeadFire {
    pub(super) fn new(land: &Arc<Land>, weather: &Weather) -> Self {
        Self(Conditions::new(land, weather, 0.0))
    }

    /// The behaviour in one cell, or `None` if it does not burn.
    ///
    /// # Panics
    /// If the cell is off the grid.
    pub fn at(&self, cell: Cell) -> Option<Behaviour> {
        assert!(self.0.land.plots.get(cell).is_some(), "cell off the grid");
        self.0.head(cell, 0)
    }
}
