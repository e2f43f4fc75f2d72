//! Wind: one for the whole landscape, or a grid of them.

use std::sync::Arc;

use super::error::{WildfireError, require};
use crate::{Cell, Grid};

/// Where a wind speed was measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum WindHeight {
    /// 20 ft above the vegetation, as fire weather stations report it.
    #[default]
    TwentyFeet,
    /// 10 m above the vegetation, as forecasts give it.
    TenMetres,
    /// At the height of the flames: no shelter is applied.
    Midflame,
}

/// A steady wind. The default is calm.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wind {
    speed: f64,
    from: f64,
}

impl Wind {
    /// A wind of `speed` that blows from the bearing `from_degrees`.
    pub fn metres_per_second(speed: f64, from_degrees: f64) -> Result<Self, WildfireError> {
        require("a wind speed in m/s", speed, (0.0..=150.0).contains(&speed), "from 0 to 150")?;
        let valid = (-360.0..=360.0).contains(&from_degrees);
        require("a wind direction", from_degrees, valid, "a bearing of at most 360 degrees")?;
        Ok(Self { speed, from: from_degrees.rem_euclid(360.0) })
    }

    /// The speed in metres a second.
    pub fn speed_m_per_s(self) -> f64 {
        self.speed
    }

    /// The bearing that it blows from.
    pub fn from_degrees(self) -> f64 {
        self.from
    }
}

/// Winds that differ from place to place, on cells of their own. Their bearings are from grid north.
/// Clones share the cells.
#[derive(Clone, Debug, PartialEq)]
pub struct WindGrid {
    pub(super) winds: Arc<Grid<Wind>>,
    pub(super) corner: (f64, f64),
    pub(super) step: (f64, f64),
}

impl WindGrid {
    /// Lays `winds` over a landscape. `corner` is the (row, column) among them of the landscape's
    /// top left corner, and `step` how far each of its rows and columns moves on from there.
    ///
    /// A cell takes the wind under its centre, or the nearest where the grid falls short.
    pub fn new(
        winds: Grid<Wind>,
        corner: (f64, f64),
        step: (f64, f64),
    ) -> Result<Self, WildfireError> {
        for value in [corner.0, corner.1, step.0, step.1] {
            require("the place of a wind grid", value, true, "finite")?;
        }
        Ok(Self { winds: Arc::new(winds), corner, step })
    }

    /// The wind over a cell of the landscape.
    pub(super) fn at(&self, (row, col): Cell) -> Wind {
        let under = |at: usize, corner: f64, step: f64, cells: usize| {
            ((corner + (at as f64 + 0.5) * step) as usize).min(cells - 1)
        };
        let Self { winds, corner, step } = self;
        winds[(
            under(row, corner.0, step.0, winds.rows()),
            under(col, corner.1, step.1, winds.cols()),
        )]
    }
}
