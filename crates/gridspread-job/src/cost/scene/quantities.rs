//! Pictures of quantities other than the cost: a corridor, and the weights that are left unserved.

use gridspread::{Grid, Monitor};
use gridspread_render::{Look, RasterTimeline, Scene};

use super::common::{on_terrain, weight_fact};
use crate::cost::run::CostRun;
use crate::error::Result;
use crate::options::SpreadQuery;
use crate::product::Product;
use crate::spread::SpreadRun;
use crate::views::{self, View};

/// A corridor is drawn up to this share of the cost of its route. Further out it would be the
/// whole map, and its colours would be spent there.
const DETOUR: f64 = 0.2;

impl CostRun {
    /// `least` is the cost of the corridor's route. For a network it is that of the mean link.
    pub(in crate::cost) fn corridor_view(
        &self,
        extra: &Grid<f64>,
        least: Option<f64>,
        query: &SpreadQuery,
        monitor: Monitor,
    ) -> Result<Product<'_>> {
        let mut routes = self.drawn_routes(monitor)?;
        let mean = routes.iter().map(|route| route.cost).sum::<f64>() / routes.len() as f64;
        let (cost, of) = least.map_or((mean, "mean link"), |least| (least, "best route"));
        if least.is_some() {
            // The corridor is that of the best route alone.
            routes.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            routes.truncate(1);
        }
        let most = if cost > 0.0 { DETOUR * cost } else { f64::MAX };
        let scene = Scene {
            quantity: format!("Extra {}", self.quantity().to_lowercase()),
            unit: self.unit().unwrap_or_default().into(),
            answer: format!(
                "Ways that cost up to {}% more than the {of}, of {}",
                100.0 * DETOUR,
                self.cost_fact("", cost).text
            ),
            routes,
            ..self.quantity_scene("Corridor", query)
        };
        let shown = extra.map(|&extra| if extra <= most { extra } else { f64::NAN });
        Ok(view(shown, &["outside the corridor", "in the corridor"], scene))
    }

    pub(in crate::cost) fn unserved_view(
        &self,
        left: &Grid<f64>,
        query: &SpreadQuery,
    ) -> Product<'_> {
        let (name, total) = self.weights.as_ref().map_or(("", 0.0), |it| (it.name(), it.total()));
        let sum = weight_fact("", left.as_slice().iter().sum(), total).text;
        let scene = Scene {
            quantity: "Weight left in the cell".into(),
            answer: format!("{sum} of {name} left on the map"),
            ..self.quantity_scene("Unserved", query)
        };
        let shown = left.map(|&weight| if weight > 0.0 { weight } else { f64::NAN });
        view(shown, &["none left", "some left"], scene)
    }

    fn quantity_scene(&self, subject: &str, query: &SpreadQuery) -> Scene<'_> {
        let (setting, model) = (&self.setting, self.timeline.model());
        let scene = Scene {
            looks: &[Look::Arrival],
            until: None,
            backdrop: views::ground(setting, model.values(), |cell| model.is_barrier(cell)),
            places: vec![self.sources(), self.targets(), self.sites()],
            ..views::base(setting, subject, &query.title)
        };
        on_terrain(scene, model, &self.terrain)
    }
}

/// `kinds` are what a cell without a value is called, and one with a value.
fn view<'r>(values: Grid<f64>, kinds: &'static [&'static str; 2], scene: Scene<'r>) -> Product<'r> {
    Product::View(View::new::<RasterTimeline>(
        RasterTimeline::new(values.into(), kinds),
        scene,
        None,
    ))
}
