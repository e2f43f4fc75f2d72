//! The cells that each source reached first, as a raster or as polygons.

use gridspread::Cell;
use gridspread_geo::{Shape, regions};
use serde_json::json;

use crate::product::{Cells, Form, Product, Raster};
use crate::setting::Setting;

/// `cause` gives the position, from 1, of a cell's source among those that were kept.
pub(crate) fn catchments<'r>(
    setting: &'r Setting,
    form: Form,
    cause: impl Fn(Cell) -> Option<u64> + Send + Sync + 'r,
) -> Product<'r> {
    if form == Form::Features {
        return polygons(setting, &cause);
    }
    let numbers: Vec<f64> =
        setting.sources.places.iter().map(|it| it.label.number as f64).collect();
    let number = move |cell| Some(numbers[cause(cell)? as usize - 1]);
    let raster = Raster::by_cells(&setting.map, Cells::Number, number);
    Product::Raster(Raster { key: Some(&setting.sources), ..raster })
}

/// A feature for each source that has any cell.
fn polygons<'r>(setting: &'r Setting, cause: &dyn Fn(Cell) -> Option<u64>) -> Product<'r> {
    let places = &setting.sources.places;
    let mut shapes = vec![Shape::default(); places.len()];
    for (cause, polygon) in regions::trace(setting.map.shape, cause) {
        shapes[cause as usize - 1].polygons.push(polygon);
    }
    let reached = shapes.into_iter().zip(places).filter(|(shape, _)| !shape.is_empty());
    Product::features(&setting.map, reached.map(|(shape, place)| (shape, json!(place.label))))
}
