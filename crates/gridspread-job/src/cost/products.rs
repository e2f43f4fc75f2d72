//! The rasters, features, tables and views of a solved cost surface.

use gridspread::analysis::corridor::Corridor;
use gridspread::analysis::{backlink_code, network};
use gridspread::cost::{Cost, CostTimeline};
use gridspread::{Grid, Monitor, Values};
use gridspread_render::Scene;

use super::checks::needs_targets;
use super::run::CostRun;
use super::surface;
use super::terrain::Terrain;
use crate::error::{Error, Result};
use crate::options::SpreadQuery;
use crate::product::{Cells, Form, Product, Raster};
use crate::run::{Run, Summary};
use crate::setting::Setting;
use crate::spread::{self, SpreadRun};

impl Run for CostRun {
    type Query = SpreadQuery;

    fn setting(&self) -> &Setting {
        &self.setting
    }

    fn summary(&self, query: &SpreadQuery, monitor: Monitor) -> Result<Box<dyn Summary + '_>> {
        Ok(Box::new(self.summarise(query, monitor)?))
    }

    fn product(
        &self,
        name: &str,
        form: Form,
        query: &SpreadQuery,
        monitor: Monitor,
    ) -> Result<Product<'_>> {
        match name {
            "paths" | "corridor" if !self.has_ends() => Err(needs_targets(name)),
            "paths" => self.paths(monitor),
            "corridor" => self.corridor(form, query, monitor),
            "sites" => self.site_list(form),
            "unserved" => self.unserved(form, query),
            "nearest" => match &self.plan.loads {
                Some(loads) => {
                    Ok(spread::catchments(&self.setting, form, |cell| loads.source(cell)))
                }
                None => self.shared_product(name, form, query, monitor),
            },
            "backlink" => self.backlink(),
            "surface" | "surface_values" => Ok(surface_product(
                name,
                self.timeline.model(),
                &self.terrain,
                &self.setting,
                query,
            )),
            "matrix" => self.check_matrix().and_then(|()| self.matrix_table(monitor)),
            "table" => Ok(self.weights_table(&query.levels, monitor)?.into_product()),
            _ => self.shared_product(name, form, query, monitor),
        }
    }
}

impl CostRun {
    fn backlink(&self) -> Result<Product<'_>> {
        self.terrain.directions.check_backlink()?;
        let map = &self.setting.map;
        let south_up = map.georef.as_ref().is_some_and(|georef| georef.transform.is_mirrored());
        let code = move |cell| backlink_code(&self.timeline, cell, south_up).map(f64::from);
        Ok(Product::Raster(Raster::by_cells(map, Cells::Code, code)))
    }

    fn corridor(&self, form: Form, query: &SpreadQuery, monitor: Monitor) -> Result<Product<'_>> {
        let map = &self.setting.map;
        if self.is_network() {
            let mosaic = self.mosaic(monitor)?;
            return match form {
                Form::Raster => Ok(self.raster_of(mosaic, query)),
                _ => self.corridor_view(&mosaic, query, monitor),
            };
        }
        let corridor = Corridor::new(&self.timeline, &self.targets.cells(), monitor);
        let corridor = corridor.map_err(|error| self.terrain.explain(error, &self.setting))?;
        let corridor = corridor.ok_or_else(|| {
            let name = &map.name;
            Error::input(format!("{name}: there is no corridor, since no source reaches a target"))
        })?;
        if form == Form::Raster {
            let read_row = move |row, out: &mut [f64]| corridor.read_row(row, out);
            return Ok(Product::Raster(Raster::by_rows(map, Cells::Real(query.dtype), read_row)));
        }
        self.corridor_view(&corridor.to_grid(), query, monitor)
    }

    /// The least corridor over all the links of a network.
    fn mosaic(&self, monitor: Monitor) -> Result<Grid<f64>> {
        let sources: Vec<_> = self.setting.sources.starts().collect();
        let listed = self.listed_pairs();
        let partners = |source| match &listed {
            Some(pairs) => {
                let onward = pairs[pairs.partition_point(|pair| pair.0 < source)..].iter();
                onward.take_while(|pair| pair.0 == source).map(|pair| pair.1).collect()
            }
            None => (0..sources.len()).filter(|&other| other != source).collect(),
        };
        let mosaic = network::mosaic(self.timeline.model(), &sources, partners, monitor);
        mosaic.map_err(|error| self.terrain.explain(error, &self.setting))?.ok_or_else(|| {
            let name = &self.setting.map.name;
            Error::input(format!(
                "{name}: there is no corridor, since no pair of sources has a route"
            ))
        })
    }

    /// A quantity other than the cost.
    pub(super) fn raster_of(&self, values: Grid<f64>, query: &SpreadQuery) -> Product<'_> {
        let read_row = move |row, out: &mut [f64]| out.copy_from_slice(values.row(row));
        Product::Raster(Raster::by_rows(&self.setting.map, Cells::Real(query.dtype), read_row))
    }
}

/// The merged surface: for a file, or as `surface_values`, always in reals.
pub(super) fn surface_product<'r>(
    name: &str,
    cost: &'r Cost,
    terrain: &'r Terrain,
    setting: &'r Setting,
    query: &SpreadQuery,
) -> Product<'r> {
    let whole = name == "surface" && terrain.has_plain_classes();
    let cells = if whole { Cells::Number } else { Cells::Real(query.dtype) };
    Product::Raster(surface::raster(cost, terrain, setting, cells))
}

impl SpreadRun for CostRun {
    type Timeline = CostTimeline<'static>;
    const MARKS: &'static [&'static str] = &["*"];

    fn timeline(&self) -> &Self::Timeline {
        &self.timeline
    }

    fn values(&self) -> &Values<'_> {
        self.timeline.model().values()
    }

    fn unit(&self) -> Option<&str> {
        self.terrain.unit()
    }

    fn default_level(&self) -> Option<f64> {
        self.plan.within
    }

    fn scene(&self, query: &SpreadQuery, monitor: Monitor) -> Result<Scene<'_>> {
        self.cost_scene(query, monitor)
    }
}
