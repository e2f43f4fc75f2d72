//! The ground that a fire crosses, and changes made to it.

use std::sync::{Arc, OnceLock};

use super::error::{WildfireError, require};
use super::patches::Patches;
use super::{FuelModel, HeadFire, Weather};
use crate::{Cell, Grid};

/// The fuel of a cell with no data.
pub(super) const NO_DATA: u16 = 0;

/// One cell, packed into 16 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Site {
    /// The rise of the ground for each metre towards grid (east, north).
    pub gradient: (f32, f32),
    /// An index into [`Ground::fuels`].
    pub fuel: u16,
    /// In hundredths of a percent.
    pub cover: u16,
    pub height_cm: u16,
    pub base_height_cm: u16,
}

impl Site {
    /// Its bits: those of the gradient, and those of the rest.
    #[inline(always)]
    pub fn words(&self) -> [u64; 2] {
        let [east, north] =
            [self.gradient.0, self.gradient.1].map(|rise| u64::from(rise.to_bits()));
        let fields = [self.base_height_cm, self.height_cm, self.cover, self.fuel];
        [
            north << 32 | east,
            fields.into_iter().fold(0, |word, field| word << 16 | u64::from(field)),
        ]
    }
}

/// The nearest whole number to one from 0 to 65,535. Adding 2^52 leaves it in the low bits, which
/// is much quicker than a saturating cast.
#[inline(always)]
fn nearest_u16(value: f64) -> u16 {
    (value + (1_u64 << 52) as f64).to_bits() as u16
}

#[inline(always)]
pub(super) fn whole_u16(value: f64) -> Option<u16> {
    Some(nearest_u16(value)).filter(|&whole| f64::from(whole) == value)
}

/// Rounds a percentage or a length in metres to the hundredths that a [`Site`] holds. NaN is 0.
#[inline(always)]
pub(super) fn hundredths(value: f64) -> u16 {
    nearest_u16(if value > 0.0 { value * 100.0 } else { 0.0 })
}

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
    pub fn place(&mut self, number: f64, cell: Cell) -> Result<u16, WildfireError> {
        match whole_u16(number).and_then(|whole| self.places.get(usize::from(whole))) {
            Some(&place) if place != NO_DATA => Ok(place),
            _ => self.add(number).ok_or(WildfireError::UnknownFuel { number, cell }),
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

#[derive(Clone, Debug)]
pub(super) struct Ground {
    pub sites: Grid<Site>,
    pub fuels: Fuels,
    /// Metres towards grid east for each column.
    pub east_per_col: f64,
    /// Metres towards grid north for each row: negative, unless the first row is the southernmost.
    pub north_per_row: f64,
    /// The grid bearing of true north.
    pub true_north: f64,
    /// Which cells had fuel before the first treatment.
    pub untreated: Option<Grid<bool>>,
    /// Emptied by a treatment, and found again by the next fire.
    pub patches: OnceLock<Patches>,
}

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

/// Fuel, terrain and canopy on a grid, made by [`Layers`](super::Layers). It takes 16 bytes a
/// cell, and clones share them.
#[derive(Clone, Debug)]
pub struct Landscape(pub(super) Arc<Ground>);

impl Landscape {
    /// (rows, columns).
    pub fn shape(&self) -> (usize, usize) {
        self.0.sites.shape()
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
        let place = self.0.sites[cell].fuel;
        (place != NO_DATA).then(|| &self.0.fuels.models[usize::from(place)])
    }

    /// Every fuel model that the layers or a treatment have used.
    pub fn fuel_models(&self) -> &[FuelModel] {
        &self.0.fuels.models[1..]
    }

    /// How a head fire would behave in each cell, under the weather's first wind.
    pub fn head_fire(&self, weather: &Weather) -> HeadFire {
        HeadFire::new(self, weather)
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
        let ground = Arc::make_mut(&mut self.0);
        ground.patches.take();
        let untreated = ground.untreated.get_or_insert_with(|| {
            let burns: Vec<bool> = ground.fuels.models.iter().map(FuelModel::burns).collect();
            ground.sites.map(|site| burns[usize::from(site.fuel)])
        });
        for cell in cells {
            let fuel = treatment.fuel.map(|number| ground.fuels.place(number.into(), cell));
            let (fuel, site) = (fuel.transpose()?, &mut ground.sites[cell]);
            if untreated[cell] {
                site.fuel = fuel.unwrap_or(site.fuel);
                site.cover = treatment.canopy_cover_percent.map_or(site.cover, hundredths);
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

    /// Whether the cell lies on the grid's border or beside one with no data.
    pub(super) fn on_edge(&self, (row, col): Cell) -> bool {
        [(row.wrapping_sub(1), col), (row + 1, col), (row, col.wrapping_sub(1)), (row, col + 1)]
            .into_iter()
            .any(|cell| self.0.sites.get(cell).is_none_or(|site| site.fuel == NO_DATA))
    }

    pub(super) fn patches(&self) -> &Patches {
        self.0.patches.get_or_init(|| Patches::find(&self.0.sites))
    }
}
