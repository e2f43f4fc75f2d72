//! The ground that a fire crosses, and changes made to it.

use std::sync::Arc;

use super::error::{WildfireError, require};
use super::land::Land;
use super::plot::{NO_DATA, hundredths};
use super::{FuelModel, HeadFire, Weather};
use crate::{Cell, Grid, stop};

/// A change to the fuel or the canopy of some cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Treatment {
    /// The number of the new fuel model.
    pub fuel: Option<u16>,
    /// The new canopy cover.
    pub canopy_cover_percent: Option<f64>,
}

impl Treatment {
    /// Clears the cells to bare ground.
    pub const FIREBREAK: Self = Self { fuel: Some(99), canopy_cover_percent: None };
}

/// Fuel, terrain and canopy on a grid, made by [`Layers`](super::Layers). It takes up to 16
/// bytes a cell, and clones share them.
#[derive(Clone, Debug)]
pub struct Landscape(pub(super) Arc<Land>);

impl Landscape {
    /// (rows, columns).
    pub fn shape(&self) -> (usize, usize) {
        self.0.plots.shape()
    }

    /// The area of one cell on the map.
    pub fn cell_hectares(&self) -> f64 {
        (self.0.east_per_col * self.0.north_per_row).abs() / 1e4
    }

    /// The cell's fuel model, or `None` where there is no data.
    ///
    /// # Panics
    /// If the cell is off the grid.
    pub fn fuel(&self, cell: Cell) -> Option<&FuelModel> {
        let place = self.0.plots[cell].fuel;
        (place != NO_DATA).then(|| &self.0.fuels.models[usize::from(place)])
    }

    /// Every fuel model that the layers or a treatment have used.
    pub fn fuel_models(&self) -> &[FuelModel] {
        &self.0.fuels.models[1..]
    }

    /// How a head fire would behave in each cell, in the weather of minute 0 and whatever the burn
    /// period. A wind at midflame height lights no crowns.
    pub fn head_fire(&self, weather: &Weather) -> HeadFire {
        HeadFire::new(&self.0, weather)
    }

    /// Changes those of `cells` that had fuel to begin with: a lake stays a lake. Burn probability
    /// goes on drawing its ignitions from the untreated landscape, so that the runs before and
    /// after can be compared one by one.
    ///
    /// # Panics
    /// If a cell is off the grid.
    pub fn treat(
        &mut self,
        cells: impl IntoIterator<Item = Cell>,
        treatment: Treatment,
    ) -> Result<(), WildfireError> {
        if let Some(cover) = treatment.canopy_cover_percent {
            require("a canopy cover", cover, (0.0..=100.0).contains(&cover), "0 to 100 percent")?;
        }
        let land = Arc::make_mut(&mut self.0);
        land.patches = Default::default();
        let untreated = land.untreated.get_or_insert_with(|| {
            let burns: Vec<bool> = land.fuels.models.iter().map(FuelModel::burns).collect();
            let (rows, cols) = land.plots.shape();
            Grid::from_fn(rows, cols, |cell| burns[usize::from(land.plots[cell].fuel)])
        });
        for (turn, cell) in cells.into_iter().enumerate() {
            stop::checkpoint_at(turn);
            let fuel = treatment.fuel.map(|number| land.fuels.place(number.into(), || cell));
            let (fuel, plot) = (fuel.transpose()?, land.plots.get_mut(cell));
            if untreated[cell] {
                plot.fuel = fuel.unwrap_or(plot.fuel);
                plot.cover = treatment.canopy_cover_percent.map_or(plot.cover, hundredths);
            }
        }
        Ok(())
    }

    /// Whether the cell had fuel before any treatment.
    pub(super) fn ignitable(&self, cell: Cell) -> bool {
        match &self.0.untreated {
            Some(untreated) => untreated[cell],
            None => self.fuel(cell).is_some_and(FuelModel::burns),
        }
    }
}
