//! The scale bar, which stands under the map so that it hides nothing.

use super::canvas::{Area, Canvas, Type};
use super::map::Map;
use crate::clock::{Clock, round_step};
use crate::colours::{INK, PAPER};
use crate::view_plan::ViewPlan;
use crate::words;

const LABEL: Type = Type::new(15.0, INK);

pub(super) struct Scale {
    pixels: usize,
    text: String,
}

impl Scale {
    pub const HEIGHT: usize = 18;

    /// There is none unless the size of a cell on the ground is known.
    pub fn new<C: Clock>(map: &Map, plan: &ViewPlan<C>) -> Option<Self> {
        let cell = plan.cell_metres.map(|(width, _)| width).filter(|width| width.is_normal())?;
        let pixel = cell * map.lattice.stride as f64 / f64::from(map.block.0);
        let metres = round_step(pixel * (map.area.width as f64 / 12.0).max(50.0));
        let (size, unit) = if metres < 1000.0 { (metres, "m") } else { (metres / 1000.0, "km") };

        let (window, measure) = (plan.window, plan.scene.cell_metres.as_ref()?);
        let differs = |row: i64| {
            let edge = measure(row as f64, window.left as f64);
            edge.is_none_or(|(width, _)| (width / cell - 1.0).abs() > 0.05)
        };
        let varies = differs(window.top) || differs(window.top + window.rows as i64 - 1);
        let caution = if varies { " across the middle of the map" } else { "" };
        let text = format!("{} {unit}{caution}", words::brief(size));
        Some(Self { pixels: (metres / pixel).round() as usize, text })
    }

    pub fn draw(&self, canvas: &mut Canvas, left: usize, top: usize) {
        let bar = Area::new(left, top + 12, self.pixels, 6);
        canvas.fill(bar, INK);
        let half = self.pixels / 2;
        canvas.fill(Area::new(left + half, bar.y + 1, self.pixels - half - 1, 4), PAPER);
        canvas.text(&self.text, ((left + self.pixels + 8) as f32, bar.centre().1), LABEL);
    }
}
