//! The cost surface of a job: every layer read, brought onto one grid and merged.

use std::fmt;
use std::sync::Arc;

use gridspread::cost::Cost;
use gridspread::{Neighbours, Values};
use gridspread_geo::resample::Method;
use serde::Serialize;

use super::cover::{Cover, CoverSummary};
use super::options::CostOptions;
use super::terrain::{Layers, Terrain};
use crate::error::Result;
use crate::heights::in_metres;
use crate::input::Input;
use crate::layer::Layer;
use crate::product::{Cells, Outputs, Raster};
use crate::regrid::{Regrid, Resampled};
use crate::setting::Setting;

impl CostOptions {
    /// Reads everything that a step's cost depends on. The model has no sources yet.
    pub(super) fn prepare(
        &self,
        neighbours: Neighbours,
        outputs: Outputs,
    ) -> Result<(Setting, Terrain, Cost<'static>)> {
        let (mut setting, values) = self.load_input(outputs)?;
        let closed = setting.closed(&self.map.barriers)?.map(Arc::new);
        let dem = self.dem().map(|dem| load_dem(dem, &mut setting)).transpose()?;
        let mut terrain = Terrain::new(self, neighbours, &mut setting)?;
        if !(self.travel.roads.is_empty() && self.travel.water.is_empty()) {
            let cover =
                Cover::draw(&self.travel, &terrain.roads, &values, closed.as_deref(), &mut setting);
            terrain.cover = Some(cover?);
        }
        let cover = terrain.cover.as_ref().map(|cover| cover.codes.clone());
        let cost = terrain.model(Layers { values, dem, closed, cover }, 0, &setting);
        Ok((setting, terrain, cost))
    }

    fn load_input(&self, outputs: Outputs) -> Result<(Setting, Values<'static>)> {
        let threads = self.limits.threads();
        // Bad usage is reported before any fault in a file.
        self.map.crs()?;
        let mut layer = Layer::load(&self.input, self.map.band, threads)?;
        let is_elevation = self.terrain.walk.is_some() && self.dem().is_none();
        if is_elevation {
            in_metres(&mut layer)?;
        }
        let mut setting = Setting::new(layer.map, &self.map, threads, outputs)?;
        (layer.map, setting.warnings) = (setting.map.clone(), std::mem::take(&mut layer.warnings));
        let regrid = Regrid::new(&self.grid, &mut setting.map, threads, &mut setting.warnings)?;
        setting.outputs.check_map(&setting.map)?;
        let method = if is_elevation { Method::Bilinear } else { Method::Nearest };
        let Layer { values, notation, .. } = regrid.fit(layer, method, &setting.map, threads)?;
        setting.placing.by_centre = self.grid.by_centre();
        let until = self.limits.signed_until()?;
        Ok((Setting { notation, until, regrid: Some(regrid), ..setting }, values))
    }
}

fn load_dem(dem: &Input, setting: &mut Setting) -> Result<Values<'static>> {
    let mut layer = setting.layer(dem)?;
    in_metres(&mut layer)?;
    setting.warnings.append(&mut layer.warnings);
    Ok(setting.fit_by(layer, Method::Bilinear)?.values)
}

/// The class that each cell ends with, or the input's value where it has no classes.
pub(super) fn raster<'r>(
    cost: &'r Cost,
    terrain: &'r Terrain,
    setting: &Setting,
    cells: Cells,
) -> Raster<'r> {
    let numbers: [f64; 256] =
        std::array::from_fn(|code| terrain.roads.number(code as u8).unwrap_or(f64::NAN));
    Raster::by_rows(&setting.map, cells, move |row, out| {
        cost.values().read((row, 0), out);
        let codes = terrain.cover.as_ref().map_or(&[][..], |cover| cover.codes.row(row));
        for (out, &code) in out.iter_mut().zip(codes) {
            *out = if code == 0 { *out } else { numbers[usize::from(code)] };
        }
        cost.mask_barriers(row, out);
    })
}

/// What a summary says of the layers.
#[derive(Clone, Debug, Serialize)]
pub struct SurfaceSummary {
    #[serde(flatten)]
    pub cover: CoverSummary,
    pub resampled: Option<Vec<Resampled>>,
}

impl SurfaceSummary {
    pub(super) fn of(terrain: &Terrain, setting: &Setting) -> Self {
        let cover = terrain.cover.as_ref().map(|cover| cover.summary.clone()).unwrap_or_default();
        let resampled = setting.regrid.as_ref().map(Regrid::resampled);
        Self { cover, resampled: resampled.filter(|list| !list.is_empty()) }
    }
}

impl fmt::Display for SurfaceSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Resampled { file, method } in self.resampled.iter().flatten() {
            writeln!(f, "Resampled: {file} ({method})")?;
        }
        self.cover.fmt(f)
    }
}
