//! Maps of one quantity, as rasters and as pictures.

use gridspread::Cell;
use gridspread::wildfire::{Behaviour, HeadFire};
use gridspread_render::{Look, Scene};

use super::class_maps::FIRE_TYPE;
use super::landscape::Land;
use crate::error::Result;
use crate::options::SpreadQuery;
use crate::product::{Cells, Form, Product, Raster};
use crate::views::View;

/// What a quantity is called, and its unit.
pub(super) type Legend = (&'static str, &'static str);

const HEAD_RATE: Legend = ("Head fire rate", "m/min");
pub(super) const FLAME_LENGTH: Legend = ("Flame length", "m");
pub(super) const INTENSITY: Legend = ("Fireline intensity", "kW/m");

impl Land {
    /// A raster of `value`, or a picture on which cells of 0 are left clear.
    pub(super) fn map_of<'r>(
        &'r self,
        legend: Legend,
        form: Form,
        query: &SpreadQuery,
        value: impl Fn(Cell) -> Option<f64> + Send + Sync + 'r,
    ) -> Result<Product<'r>> {
        let raster = Raster::by_cells(&self.setting.map, Cells::Real(query.dtype), value);
        Ok(match form {
            Form::Raster => Product::Raster(raster),
            _ => Product::View(self.picture_of(&raster, legend, query)),
        })
    }

    fn picture_of(
        &self,
        raster: &Raster,
        (quantity, unit): Legend,
        query: &SpreadQuery,
    ) -> View<'_> {
        let shown =
            raster.to_grid(|value| if value as f32 > 0.0 { value as f32 } else { f32::NAN });
        let scene = Scene {
            quantity: quantity.into(),
            unit: unit.into(),
            looks: &[Look::Arrival],
            ..self.scene(quantity, query)
        };
        View::of_values(shown.into(), &["no fire", "fire"], scene, None)
    }

    /// A measure of the head fire in every cell: 0 where nothing burns.
    pub(super) fn head_map<'r>(
        &'r self,
        head: &'r HeadFire,
        name: &str,
        form: Form,
        query: &SpreadQuery,
    ) -> Result<Product<'r>> {
        if name == "fire_type" {
            let code = |cell| self.fire_type_code(cell, head.at(cell).map(|head| head.fire_type));
            return Ok(self.class_map(
                FIRE_TYPE,
                form,
                &|subject| self.scene(subject, query),
                self.codes(code),
            ));
        }
        let (legend, measure): (_, fn(Behaviour) -> f64) = match name {
            "head_rate" => (HEAD_RATE, |head| head.rate_m_per_min),
            "flame_length" => (FLAME_LENGTH, |head| head.flame_length_m),
            "intensity" => (INTENSITY, |head| head.intensity_kw_per_m),
            _ => return Product::unknown(name),
        };
        let unburnable = |cell| self.landscape.fuel(cell).map(|_| 0.0);
        self.map_of(legend, form, query, move |cell| {
            head.at(cell).map(measure).or(unburnable(cell))
        })
    }
}
