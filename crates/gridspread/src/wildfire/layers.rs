//! Builds a landscape from raster layers.

use std::sync::{Arc, OnceLock};

use super::error::{WildfireError, require};
use super::landscape::{Fuels, Ground, Site, hundredths};
use super::patches::Patches;
use super::{FuelModel, Landscape};
use crate::{Grid, Values};

/// The unit of a slope layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SlopeUnit {
    /// Degrees from level.
    Degrees,
    /// Rise over run, times 100.
    Percent,
}

#[derive(Clone, Debug)]
struct Layer<'a> {
    name: &'static str,
    values: Values<'a>,
    scale: f64,
    /// The least and the greatest value after scaling, and the same in words.
    range: (f64, f64, &'static str),
}

impl Layer<'_> {
    /// One row, checked and scaled, with NaN for no data.
    fn read(&self, row: usize, out: &mut [f64]) -> Result<(), WildfireError> {
        read_row(&self.values, row, out);
        let (least, greatest, expected) = self.range;
        for (col, value) in out.iter_mut().enumerate() {
            let scaled = *value * self.scale;
            if scaled < least || scaled > greatest {
                let (layer, cell, value) = (self.name, (row, col), *value);
                return Err(WildfireError::LayerValue { layer, cell, value, expected });
            }
            *value = scaled;
        }
        Ok(())
    }
}

fn read_row(values: &Values, row: usize, out: &mut [f64]) {
    values.read((row, 0), out);
    for value in out {
        *value = if *value == -9999.0 || *value == 32_767.0 { f64::NAN } else { *value };
    }
}

/// The rasters of a [`Landscape`]. Only fuel is needed: the ground is otherwise flat and open.
///
/// Where fuel has no data nothing burns. Where another layer has none, that cell is flat or open.
/// LANDFIRE's marks for no data, -9999 and 32767, count as such whether or not a layer says so.
#[derive(Clone, Debug)]
#[must_use]
pub struct Layers<'a> {
    fuel: Values<'a>,
    cell_width_m: f64,
    cell_height_m: f64,
    slope_and_aspect: Option<(Layer<'a>, SlopeUnit, Layer<'a>)>,
    elevation: Option<Layer<'a>>,
    /// Cover, height and base height.
    canopy: [Option<Layer<'a>>; 3],
    custom: Vec<FuelModel>,
    true_north: f64,
    south_up: bool,
}

const HEIGHTS: (f64, f64, &str) = (0.0, 200.0, "a height from 0 to 200 m");

impl<'a> Layers<'a> {
    /// Starts from fuel model numbers, on cells of this size on the ground.
    pub fn new(fuel: impl Into<Values<'a>>, cell_width_m: f64, cell_height_m: f64) -> Self {
        Self {
            fuel: fuel.into(),
            cell_width_m,
            cell_height_m,
            slope_and_aspect: None,
            elevation: None,
            canopy: [None, None, None],
            custom: Vec::new(),
            true_north: 0.0,
            south_up: false,
        }
    }

    /// Sets the terrain. Aspect is the downhill bearing from true north, or -1 on flat ground.
    pub fn slope_and_aspect(
        mut self,
        slope: impl Into<Values<'a>>,
        unit: SlopeUnit,
        aspect: impl Into<Values<'a>>,
    ) -> Self {
        let range = match unit {
            SlopeUnit::Degrees => (0.0, 89.0, "from 0 to 89 degrees"),
            SlopeUnit::Percent => (0.0, 5700.0, "from 0 to 5700 percent"),
        };
        let slope = Layer { name: "slope", values: slope.into(), scale: 1.0, range };
        let range = (-1.0, 360.0, "from 0 to 360 degrees, or -1 for flat");
        let aspect = Layer { name: "aspect", values: aspect.into(), scale: 1.0, range };
        self.slope_and_aspect = Some((slope, unit, aspect));
        self
    }

    /// Derives slope and aspect from elevation by Horn's method, unless they are given.
    pub fn elevation(mut self, values: impl Into<Values<'a>>, metres_per_unit: f64) -> Self {
        let (values, range) = (values.into(), (-1000.0, 1e4, "from -1000 to 10000 m"));
        self.elevation = Some(Layer { name: "elevation", values, scale: metres_per_unit, range });
        self
    }

    /// Sets the canopy cover, in percent. With the canopy height it shelters the fuel from wind.
    pub fn canopy_cover(mut self, percent: impl Into<Values<'a>>) -> Self {
        let (values, range) = (percent.into(), (0.0, 100.0, "from 0 to 100 percent"));
        self.canopy[0] = Some(Layer { name: "canopy cover", values, scale: 1.0, range });
        self
    }

    /// Sets the canopy height. LANDFIRE's unit is 0.1 m.
    pub fn canopy_height(mut self, values: impl Into<Values<'a>>, metres_per_unit: f64) -> Self {
        let (name, values) = ("canopy height", values.into());
        self.canopy[1] = Some(Layer { name, values, scale: metres_per_unit, range: HEIGHTS });
        self
    }

    /// Sets the canopy base height, which serves only to count where crowns would catch.
    pub fn canopy_base_height(
        mut self,
        values: impl Into<Values<'a>>,
        metres_per_unit: f64,
    ) -> Self {
        let (name, values) = ("canopy base height", values.into());
        self.canopy[2] = Some(Layer { name, values, scale: metres_per_unit, range: HEIGHTS });
        self
    }

    /// Adds custom fuel models. One with a standard number replaces that model.
    pub fn fuel_models(mut self, models: impl IntoIterator<Item = FuelModel>) -> Self {
        self.custom.extend(models);
        self
    }

    /// Sets the bearing of true north on the grid, by which winds and aspects are turned.
    pub fn true_north(self, degrees: f64) -> Self {
        Self { true_north: degrees, ..self }
    }

    /// Says that the first row is the southernmost.
    pub fn south_up(self, south_up: bool) -> Self {
        Self { south_up, ..self }
    }

    /// Checks every cell and packs the layers.
    pub fn build(self) -> Result<Landscape, WildfireError> {
        self.check()?;
        let mut fuels = Fuels::new(self.custom.clone())?;
        let (rows, cols) = self.fuel.shape();
        let mut sites = Grid::new(rows, cols, crate::memory::filled(rows * cols, Site::default()))
            .expect("a site for each cell");
        let mut buffers = [(); 3].map(|()| vec![0.0; cols]);
        let angles = Angles::new(self.true_north);
        for (row, sites) in sites.as_mut_slice().chunks_exact_mut(cols).enumerate() {
            read_row(&self.fuel, row, &mut buffers[0]);
            for (col, (site, &number)) in sites.iter_mut().zip(&buffers[0]).enumerate() {
                if !number.is_nan() {
                    site.fuel = fuels.place(number, (row, col))?;
                }
            }
            self.read_terrain(row, &angles, &mut buffers, sites)?;
            self.read_canopy(row, &mut buffers[0], sites)?;
        }
        Ok(Landscape(Arc::new(Ground {
            patches: OnceLock::from(Patches::find(&sites)),
            sites,
            fuels,
            east_per_col: self.cell_width_m,
            north_per_row: self.north_per_row(),
            true_north: self.true_north,
            untreated: None,
        })))
    }

    fn north_per_row(&self) -> f64 {
        if self.south_up { self.cell_height_m } else { -self.cell_height_m }
    }

    fn check(&self) -> Result<(), WildfireError> {
        for side in [self.cell_width_m, self.cell_height_m] {
            require("the cell size", side, (0.01..=1e5).contains(&side), "from 0.01 m to 100 km")?;
        }
        require("the bearing of true north", self.true_north, true, "finite")?;
        let terrain = self.slope_and_aspect.iter().flat_map(|(slope, _, aspect)| [slope, aspect]);
        for layer in terrain.chain(&self.elevation).chain(self.canopy.iter().flatten()) {
            require("a layer's unit in metres", layer.scale, layer.scale > 0.0, "above 0")?;
            let (found, expected) = (layer.values.shape(), self.fuel.shape());
            if found != expected {
                return Err(WildfireError::LayerShape { layer: layer.name, found, expected });
            }
        }
        Ok(())
    }

    fn read_terrain(
        &self,
        row: usize,
        angles: &Angles,
        buffers: &mut [Vec<f64>; 3],
        sites: &mut [Site],
    ) -> Result<(), WildfireError> {
        if let Some((slope, unit, aspect)) = &self.slope_and_aspect {
            let [slopes, aspects, _] = buffers;
            slope.read(row, slopes)?;
            aspect.read(row, aspects)?;
            for ((site, &slope), &aspect) in sites.iter_mut().zip(&*slopes).zip(&*aspects) {
                if slope > 0.0 && aspect >= 0.0 {
                    site.gradient = angles.gradient(slope, *unit, aspect);
                }
            }
        } else if let Some(elevation) = &self.elevation {
            for (offset, heights) in buffers.iter_mut().enumerate() {
                match (row + offset).checked_sub(1).filter(|&row| row < self.fuel.rows()) {
                    Some(row) => elevation.read(row, heights)?,
                    None => heights.fill(f64::NAN),
                }
            }
            for (col, site) in sites.iter_mut().enumerate() {
                let at = |row: usize, offset: usize| {
                    *buffers[row].get((col + offset).wrapping_sub(1)).unwrap_or(&f64::NAN)
                };
                let east = horn(at) / self.cell_width_m;
                let north = horn(|col, row| at(row, col)) / self.north_per_row();
                site.gradient = (east as f32, north as f32);
            }
        }
        Ok(())
    }

    fn read_canopy(
        &self,
        row: usize,
        buffer: &mut [f64],
        sites: &mut [Site],
    ) -> Result<(), WildfireError> {
        for (index, layer) in self.canopy.iter().enumerate() {
            let Some(layer) = layer else { continue };
            layer.read(row, buffer)?;
            for (site, &value) in sites.iter_mut().zip(&*buffer) {
                *[&mut site.cover, &mut site.height_cm, &mut site.base_height_cm][index] =
                    hundredths(value);
            }
        }
        Ok(())
    }
}

/// The rise for each cell along the three lines of a 3×3 window `at(line, place)`, weighted
/// 1, 2, 1. A line with a gap gives the difference that it has, so edges are not flattened.
fn horn(at: impl Fn(usize, usize) -> f64) -> f64 {
    let (mut sum, mut weights) = (0.0, 0.0);
    for (line, weight) in [1.0, 2.0, 1.0].into_iter().enumerate() {
        let [before, middle, after] = [0, 1, 2].map(|place| at(line, place));
        let rises = [(after - before) / 2.0, after - middle, middle - before];
        if let Some(rise) = rises.into_iter().find(|rise| !rise.is_nan()) {
            sum += weight * rise;
            weights += weight;
        }
    }
    if weights > 0.0 { sum / weights } else { 0.0 }
}

/// Trigonometry for slope and aspect, tabulated for the whole degrees that most layers hold.
struct Angles {
    true_north: f64,
    tangents: [f64; 90],
    downhill: [(f64, f64); 361],
}

impl Angles {
    fn new(true_north: f64) -> Self {
        Self {
            true_north,
            tangents: std::array::from_fn(|slope| (slope as f64).to_radians().tan()),
            downhill: std::array::from_fn(|at| (at as f64 + true_north).to_radians().sin_cos()),
        }
    }

    fn gradient(&self, slope: f64, unit: SlopeUnit, aspect: f64) -> (f32, f32) {
        let whole =
            |degrees: f64| (f64::from(degrees as u16) == degrees).then_some(degrees as usize);
        let rise = match (unit, whole(slope)) {
            (SlopeUnit::Percent, _) => slope / 100.0,
            (SlopeUnit::Degrees, Some(slope)) => self.tangents[slope],
            (SlopeUnit::Degrees, None) => slope.to_radians().tan(),
        };
        let (east, north) = match whole(aspect) {
            Some(aspect) => self.downhill[aspect],
            None => (aspect + self.true_north).to_radians().sin_cos(),
        };
        ((-rise * east) as f32, (-rise * north) as f32)
    }
}
