//! Maps of classes, as rasters and as pictures: the type of fire, and a run against the real fire.

use gridspread::wildfire::FireType;
use gridspread::{Cell, Window};
use gridspread_render::colours::{EMBER, KINDS, Rgb};
use gridspread_render::{Classes, Fact, Look, Scene};

use super::landscape::{Land, area};
use crate::product::{Cells, Form, Product, Raster};
use crate::views::View;

/// What a map's codes tell apart, and the name and colour of each from 1. Code 0 is left clear.
pub(super) type ClassLegend = (&'static str, [(&'static str, Rgb); 3]);

pub(super) const FIRE_TYPE: ClassLegend = (
    "Fire type",
    [("surface", KINDS[1]), ("passive crown", [240, 150, 50]), ("active crown", [165, 25, 45])],
);
pub(super) const AGREEMENT: ClassLegend =
    ("Agreement", [("burned in both", KINDS[1]), ("missed", KINDS[0]), ("over-predicted", EMBER)]);

impl Land {
    pub(super) fn codes<'r>(
        &self,
        code: impl Fn(Cell) -> Option<u8> + Send + Sync + 'r,
    ) -> Raster<'r> {
        Raster::by_cells(&self.setting.map, Cells::Code, move |cell| code(cell).map(f64::from))
    }

    /// A raster of [codes](Self::codes), or a picture of it in the scene that `scene` makes for its
    /// subject.
    pub(super) fn class_map<'r>(
        &'r self,
        (subject, legend): ClassLegend,
        form: Form,
        scene: &dyn Fn(&str) -> Scene<'r>,
        raster: Raster<'r>,
    ) -> Product<'r> {
        if form == Form::Raster {
            return Product::Raster(raster);
        }
        let codes = raster.to_grid(|code| code as u8);
        let hectares = |(code, (name, _))| {
            let cells = codes.as_slice().iter().filter(|&&it| it == code).count();
            Fact::amount(name, area(cells as u64, self.landscape.cell_hectares()), "ha")
        };
        let answer = Fact::sentence(&Vec::from_iter((1..).zip(legend).map(hectares)));
        let shown = codes.map(|&code| if code > 0 { 1.0 } else { f32::NAN });
        let grid = Window::of_shape(codes.shape());
        let classes = Classes {
            name: subject.to_lowercase(),
            legend: legend.map(|(name, colour)| (name.into(), colour)).into(),
            replaces_time: true,
            of: Box::new(move |at| usize::from(codes[grid.locate(at)?]).checked_sub(1)),
        };
        let scene =
            Scene { looks: &[Look::Arrival], answer, classes: Some(classes), ..scene(subject) };
        Product::View(View::of_values(shown.into(), &["no fire", "fire"], scene, None))
    }

    /// A cell's code in a map of fire types: 0 if it does not burn, and none if it has no data.
    pub(super) fn fire_type_code(&self, cell: Cell, fire: Option<FireType>) -> Option<u8> {
        self.landscape.fuel(cell).map(|_| fire.map_or(0, |fire| fire as u8))
    }
}
