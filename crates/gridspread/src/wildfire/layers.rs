//! Builds a landscape from raster layers.

use std::sync::Arc;

use super::error::{WildfireError, require};
use super::land::{Fuels, Land};
use super::plot::{Plot, hundredths};
use super::slope::{Angles, SlopeUnit, horn};
use super::{FuelModel, Landscape};
use crate::vector::{self, vectorised};
use crate::{Grid, Values};

#[derive(Clone, Debug)]
struct InputLayer<'a> {
    name: &'static str,
    values: Values<'a>,
    scale: f64,
    /// The least and the greatest value after scaling, and the same in words.
    range: (f64, f64, &'static str),
}

impl InputLayer<'_> {
    /// One row, checked and scaled, with NaN for no data.
    #[inline(always)]
    fn read(&self, row: usize, out: &mut [f64]) -> Result<(), WildfireError> {
        read_row(&self.values, row, self.scale, out);
        let (least, greatest, expected) = self.range;
        let is_outside = |&value: &f64| (value < least) | (value > greatest);
        // A search that cannot stop early vectorises.
        if out.iter().map(|value| u64::from(is_outside(value))).sum::<u64>() == 0 {
            return Ok(());
        }
        let cell = (row, out.iter().position(is_outside).unwrap_or(0));
        let (layer, value) = (self.name, self.values.get(cell));
        Err(WildfireError::LayerValue { layer, cell, value, expected })
    }
}

#[inline(always)]
fn read_row(values: &Values, row: usize, scale: f64, out: &mut [f64]) {
    values.read((row, 0), out);
    for value in out {
        let is_missing = (*value == -9999.0) | (*value == 32_767.0);
        *value = if is_missing { f64::NAN } else { *value * scale };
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
    slope_and_aspect: Option<(InputLayer<'a>, SlopeUnit, InputLayer<'a>)>,
    elevation: Option<InputLayer<'a>>,
    /// Cover, height and base height.
    canopy: [Option<InputLayer<'a>>; 3],
    density: Option<InputLayer<'a>>,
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
            density: None,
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
        let slope = InputLayer { name: "slope", values: slope.into(), scale: 1.0, range };
        let range = (-1.0, 360.0, "from 0 to 360 degrees, or -1 for flat");
        let aspect = InputLayer { name: "aspect", values: aspect.into(), scale: 1.0, range };
        self.slope_and_aspect = Some((slope, unit, aspect));
        self
    }

    /// Derives slope and aspect from elevation by Horn's method, unless they are given.
    pub fn elevation(mut self, values: impl Into<Values<'a>>, metres_per_unit: f64) -> Self {
        let (values, range) = (values.into(), (-1000.0, 1e4, "from -1000 to 10000 m"));
        self.elevation =
            Some(InputLayer { name: "elevation", values, scale: metres_per_unit, range });
        self
    }

    /// Sets the canopy cover, in percent. With the canopy height it shelters the fuel from wind.
    pub fn canopy_cover(mut self, percent: impl Into<Values<'a>>) -> Self {
        let (values, range) = (percent.into(), (0.0, 100.0, "from 0 to 100 percent"));
        self.canopy[0] = Some(InputLayer { name: "canopy cover", values, scale: 1.0, range });
        self
    }

    /// Sets the canopy height. LANDFIRE's unit is 0.1 m.
    pub fn canopy_height(mut self, values: impl Into<Values<'a>>, metres_per_unit: f64) -> Self {
        let (name, values) = ("canopy height", values.into());
        self.canopy[1] = Some(InputLayer { name, values, scale: metres_per_unit, range: HEIGHTS });
        self
    }

    /// Sets the canopy base height, which decides where the crowns catch.
    pub fn canopy_base_height(
        mut self,
        values: impl Into<Values<'a>>,
        metres_per_unit: f64,
    ) -> Self {
        let (name, values) = ("canopy base height", values.into());
        self.canopy[2] = Some(InputLayer { name, values, scale: metres_per_unit, range: HEIGHTS });
        self
    }

    /// Sets the canopy bulk density, which only crown fire needs. It takes 4 more bytes a cell.
    /// LANDFIRE's unit is 0.01 kg/m³.
    pub fn canopy_bulk_density(
        mut self,
        values: impl Into<Values<'a>>,
        kg_per_m3_per_unit: f64,
    ) -> Self {
        let (name, values) = ("canopy bulk density", values.into());
        let range = (0.0, 5.0, "from 0 to 5 kg/m3");
        self.density = Some(InputLayer { name, values, scale: kg_per_m3_per_unit, range });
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
        let mut plots = crate::memory::with_room(rows * cols)?;
        let mut buffers = [(); 3].map(|()| vec![0.0; cols]);
        let angles = Angles::new(self.true_north);
        for row in 0..rows {
            crate::stop::checkpoint();
            plots.resize((row + 1) * cols, Plot::default());
            let plots = &mut plots[row * cols..];
            vectorised!(vector::detect(), _simd => {
                self.read_fuel(row, &mut fuels, &mut buffers[0], plots)?;
                self.read_terrain(row, &angles, &mut buffers, plots)?;
                self.read_canopy(row, &mut buffers, plots)
            })?;
        }
        let plots = Grid::new(rows, cols, plots).expect("a plot for each cell");
        let densities = self.density.as_ref().map(read_densities).transpose()?;
        let land = Land {
            patches: Default::default(),
            densities,
            plots,
            fuels,
            east_per_col: self.cell_width_m,
            north_per_row: self.north_per_row(),
            true_north: self.true_north,
            untreated: None,
        };
        land.patches(true);
        Ok(Landscape(Arc::new(land)))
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
        let canopy = self.canopy.iter().flatten().chain(&self.density);
        for layer in terrain.chain(&self.elevation).chain(canopy) {
            require("a layer's unit in metres", layer.scale, layer.scale > 0.0, "above 0")?;
            let (found, expected) = (layer.values.shape(), self.fuel.shape());
            if found != expected {
                return Err(WildfireError::LayerShape { layer: layer.name, found, expected });
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn read_fuel(
        &self,
        row: usize,
        fuels: &mut Fuels,
        numbers: &mut [f64],
        plots: &mut [Plot],
    ) -> Result<(), WildfireError> {
        read_row(&self.fuel, row, 1.0, numbers);
        for (col, (plot, &number)) in plots.iter_mut().zip(&*numbers).enumerate() {
            if !number.is_nan() {
                plot.fuel = fuels.place(number, (row, col))?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn read_terrain(
        &self,
        row: usize,
        angles: &Angles,
        buffers: &mut [Vec<f64>; 3],
        plots: &mut [Plot],
    ) -> Result<(), WildfireError> {
        if let Some((slope, unit, aspect)) = &self.slope_and_aspect {
            let [slopes, aspects, _] = buffers;
            slope.read(row, slopes)?;
            aspect.read(row, aspects)?;
            for ((plot, &slope), &aspect) in plots.iter_mut().zip(&*slopes).zip(&*aspects) {
                if slope > 0.0 && aspect >= 0.0 {
                    plot.gradient = angles.gradient(slope, *unit, aspect);
                }
            }
        } else if let Some(elevation) = &self.elevation {
            for (offset, heights) in buffers.iter_mut().enumerate() {
                match (row + offset).checked_sub(1).filter(|&row| row < self.fuel.rows()) {
                    Some(row) => elevation.read(row, heights)?,
                    None => heights.fill(f64::NAN),
                }
            }
            for (col, plot) in plots.iter_mut().enumerate() {
                let at = |row: usize, offset: usize| {
                    *buffers[row].get((col + offset).wrapping_sub(1)).unwrap_or(&f64::NAN)
                };
                let east = horn(at) / self.cell_width_m;
                let north = horn(|col, row| at(row, col)) / self.north_per_row();
                plot.gradient = (east as f32, north as f32);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn read_canopy(
        &self,
        row: usize,
        buffers: &mut [Vec<f64>; 3],
        plots: &mut [Plot],
    ) -> Result<(), WildfireError> {
        if self.canopy.iter().all(Option::is_none) {
            return Ok(());
        }
        for (layer, buffer) in self.canopy.iter().zip(&mut *buffers) {
            match layer {
                Some(layer) => layer.read(row, buffer)?,
                None => buffer.fill(0.0),
            }
        }
        let [covers, heights, bases] = buffers.each_ref().map(|buffer| &buffer[..plots.len()]);
        for (col, plot) in plots.iter_mut().enumerate() {
            plot.cover = hundredths(covers[col]);
            plot.height_cm = hundredths(heights[col]);
            plot.base_height_cm = hundredths(bases[col]);
        }
        Ok(())
    }
}

fn read_densities(layer: &InputLayer) -> Result<Grid<f32>, WildfireError> {
    let (rows, cols) = layer.values.shape();
    let (mut densities, mut buffer) = (crate::memory::with_room(rows * cols)?, vec![0.0; cols]);
    for row in 0..rows {
        crate::stop::checkpoint();
        layer.read(row, &mut buffer)?;
        densities.extend(buffer.iter().map(|&it| if it > 0.0 { it as f32 } else { 0.0 }));
    }
    Ok(Grid::new(rows, cols, densities).expect("a density for each cell"))
}
