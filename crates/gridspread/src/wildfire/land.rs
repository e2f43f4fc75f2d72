//! How a landscape is stored.

use std::sync::OnceLock;

use super::patches::Patches;
use super::plot::{NO_DATA, whole_u16};
use super::plots::Plots;
use super::{FuelModel, WildfireError};
use crate::{Cell, Grid};

/// The fuel models in use on a landscape. The first stands for no data.
#[derive(Clone, Debug)]
pub(super) struct Fuels {
    pub models: Vec<FuelModel>,
    custom: Vec<FuelModel>,
    /// Each fuel number's place in `models`, or [`NO_DATA`] until it is first used.
    places: Vec<u16>,
}

impl Fuels {
    pub fn new(custom: Vec<FuelModel>) -> Result<Self, WildfireError> {
        custom.iter().try_for_each(FuelModel::check)?;
        Ok(Self {
            models: vec![FuelModel::new(0, "no data")],
            custom,
            places: vec![NO_DATA; usize::from(FuelModel::MAX_NUMBER) + 1],
        })
    }

    /// The place in `models` of the fuel that `cell` has, which is added if it is new.
    #[inline(always)]
    pub fn place(&mut self, number: f64, cell: impl Fn() -> Cell) -> Result<u16, WildfireError> {
        match whole_u16(number).and_then(|whole| self.places.get(usize::from(whole))) {
            Some(&place) if place != NO_DATA => Ok(place),
            _ => {
                self.add(number).ok_or_else(|| WildfireError::UnknownFuel { number, cell: cell() })
            }
        }
    }

    #[cold]
    fn add(&mut self, number: f64) -> Option<u16> {
        let number = whole_u16(number)?;
        let custom = self.custom.iter().rfind(|model| model.number == number).cloned();
        self.models.push(custom.or_else(|| FuelModel::standard(number))?);
        self.places[usize::from(number)] = (self.models.len() - 1) as u16;
        Some(self.places[usize::from(number)])
    }
}

/// What the clones of a landscape share.
#[derive(Clone, Debug)]
pub(super) struct Land {
    pub plots: Plots,
    pub fuels: Fuels,
    /// Metres towards grid east for each column.
    pub east_per_col: f64,
    /// Metres towards grid north for each row: negative, unless the first row is the southernmost.
    pub north_per_row: f64,
    /// The grid bearing of true north.
    pub true_north: f64,
    /// Which cells had fuel before the first treatment.
    pub untreated: Option<Grid<bool>>,
    /// Without regard to the canopy's density, and with. Emptied by a treatment, and found again by the
    /// next fire.
    pub patches: [OnceLock<Patches>; 2],
}

impl Land {
    pub fn patches(&self, for_crowns: bool) -> &Patches {
        let densities = for_crowns && self.plots.has_densities();
        self.patches[usize::from(densities)].get_or_init(|| Patches::find(&self.plots, densities))
    }

    /// Whether the cell lies on the grid's border or beside one with no data.
    pub fn on_edge(&self, (row, col): Cell) -> bool {
        [(row.wrapping_sub(1), col), (row + 1, col), (row, col.wrapping_sub(1)), (row, col + 1)]
            .into_iter()
            .any(|cell| self.plots.get(cell).is_none_or(|plot| plot.fuel == NO_DATA))
    }
}
