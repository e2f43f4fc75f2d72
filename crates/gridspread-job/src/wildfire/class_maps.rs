//! Maps of classes: the type of fire, and a run against the real fire.

use gridspread::Cell;
use gridspread::wildfire::{FireType, WildfireTimeline};

use super::landscape::Land;
use super::observed::{Observed, Score};
use crate::error::Result;
use crate::options::SpreadQuery;
use crate::product::{Cells, Form, Product, Raster};

impl Land {
    pub(super) fn fire_types<'r>(
        &'r self,
        form: Form,
        query: &SpreadQuery,
        of: impl Fn(Cell) -> Option<FireType> + Send + Sync + 'r,
    ) -> Result<Product<'r>> {
        let code =
            move |cell| self.landscape.fuel(cell).map(|_| of(cell).map_or(0, |it| it as u8).into());
        if form != Form::Raster {
            return self.map_of(("Fire type", ""), form, query, code);
        }
        Ok(Product::Raster(Raster::by_cells(&self.setting.map, Cells::Code, code)))
    }

    pub(super) fn agreement<'r>(
        &'r self,
        form: Form,
        query: &SpreadQuery,
        fire: &'r WildfireTimeline,
        observed: &'r Observed,
        _: &Score,
    ) -> Result<Product<'r>> {
        let code = move |cell| Some((observed.agreement(fire, cell) as u8).into());
        if form != Form::Raster {
            return self.map_of(("Agreement", ""), form, query, code);
        }
        Ok(Product::Raster(Raster::by_cells(&self.setting.map, Cells::Code, code)))
    }
}
