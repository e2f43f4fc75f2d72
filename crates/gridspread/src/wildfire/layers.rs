//! Builds a landscape from raster layers.

use std::ops::Range;
use std::sync::Arc;

use super::error::{WildfireError, require};
use super::input_layer::{InputLayer, RowParts, repeats};
use super::land::{Fuels, Land};
use super::plot::{Plot, hundredths};
use super::plots::Plots;
use super::slope::{Angles, SlopeUnit, horn};
use super::{FuelModel, Landscape};
use crate::Values;
use crate::vector::{self, vectorised};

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
        let plots = self.pack(&mut fuels)?;
        let land = Land {
            patches: Default::default(),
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

    fn pack(&self, fuels: &mut Fuels) -> Result<Plots, WildfireError> {
        let shape @ (rows, cols) = self.fuel.shape();
        let mut packed = Plots::new(shape, self.density.is_some())?;
        let (mut buffers, mut spans) = ([(); 3].map(|()| vec![0.0; cols]), Vec::new());
        let angles = Angles::new(self.true_north);
        for row in 0..rows {
            crate::stop::checkpoint();
            let (plots, densities) = packed.add_row(|cols| self.repeats(row, cols), &mut spans);
            let parts = RowParts { row, spans: &spans };
            let mut buffers = buffers.each_mut().map(|buffer| &mut buffer[..plots.len()]);
            vectorised!(vector::detect(), _simd => {
                self.read_fuel(parts, fuels, buffers[0], plots)?;
                self.read_terrain(parts, &angles, &mut buffers, plots)?;
                self.read_canopy(parts, &mut buffers, plots)?;
                self.read_density(parts, buffers[0], densities)
            })?;
        }
        Ok(packed)
    }

    /// Whether these columns of a row are sure to pack as those above did, which passed the checks.
    fn repeats(&self, row: usize, cols: Range<usize>) -> bool {
        // A slope that comes from elevation depends on other cells.
        let is_derived = self.slope_and_aspect.is_none() && self.elevation.is_some();
        let mut layers = self.cell_by_cell().map(|layer| &layer.values).chain([&self.fuel]);
        !is_derived && layers.all(|values| repeats(values, row, cols.clone()))
    }

    /// The layers other than fuel and elevation.
    fn cell_by_cell(&self) -> impl Iterator<Item = &InputLayer<'a>> {
        let terrain = self.slope_and_aspect.iter().flat_map(|(slope, _, aspect)| [slope, aspect]);
        terrain.chain(self.canopy.iter().flatten()).chain(&self.density)
    }

    fn north_per_row(&self) -> f64 {
        if self.south_up { self.cell_height_m } else { -self.cell_height_m }
    }

    fn check(&self) -> Result<(), WildfireError> {
        for side in [self.cell_width_m, self.cell_height_m] {
            require("the cell size", side, (0.01..=1e5).contains(&side), "from 0.01 m to 100 km")?;
        }
        require("the bearing of true north", self.true_north, true, "finite")?;
        for layer in self.cell_by_cell().chain(&self.elevation) {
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
        parts: RowParts,
        fuels: &mut Fuels,
        numbers: &mut [f64],
        plots: &mut [Plot],
    ) -> Result<(), WildfireError> {
        parts.read(&self.fuel, 1.0, numbers);
        for (index, (plot, &number)) in plots.iter_mut().zip(&*numbers).enumerate() {
            if !number.is_nan() {
                let cell = || parts.cells().nth(index).expect("a cell for each plot");
                plot.fuel = fuels.place(number, cell)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn read_terrain(
        &self,
        parts: RowParts,
        angles: &Angles,
        buffers: &mut [&mut [f64]; 3],
        plots: &mut [Plot],
    ) -> Result<(), WildfireError> {
        if let Some((slope, unit, aspect)) = &self.slope_and_aspect {
            let [slopes, aspects, _] = buffers;
            slope.read(parts, slopes)?;
            aspect.read(parts, aspects)?;
            for ((plot, &slope), &aspect) in plots.iter_mut().zip(&**slopes).zip(&**aspects) {
                if slope > 0.0 && aspect >= 0.0 {
                    plot.gradient = angles.gradient(slope, *unit, aspect);
                }
            }
        } else if let Some(elevation) = &self.elevation {
            for (offset, heights) in buffers.iter_mut().enumerate() {
                match (parts.row + offset).checked_sub(1).filter(|&row| row < self.fuel.rows()) {
                    Some(row) => elevation.read(RowParts { row, ..parts }, heights)?,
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
        parts: RowParts,
        buffers: &mut [&mut [f64]; 3],
        plots: &mut [Plot],
    ) -> Result<(), WildfireError> {
        if self.canopy.iter().all(Option::is_none) {
            return Ok(());
        }
        for (layer, buffer) in self.canopy.iter().zip(&mut *buffers) {
            match layer {
                Some(layer) => layer.read(parts, buffer)?,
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

    #[inline(always)]
    fn read_density(
        &self,
        parts: RowParts,
        buffer: &mut [f64],
        densities: Option<&mut [f32]>,
    ) -> Result<(), WildfireError> {
        let Some((layer, densities)) = self.density.as_ref().zip(densities) else { return Ok(()) };
        layer.read(parts, buffer)?;
        for (density, &value) in densities.iter_mut().zip(&*buffer) {
            *density = if value > 0.0 { value as f32 } else { 0.0 };
        }
        Ok(())
    }
}
