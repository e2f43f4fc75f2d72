//! Pictures of quantities other than the cost: a corridor, and the weights that are left unserved.

use gridspread::{Grid, Monitor, memory};
use gridspread_render::{Look, Places, Route, Scene};

use super::common::{on_terrain, weight_fact};
use crate::cost::run::CostRun;
use crate::error::Result;
use crate::levels::levels_or_round;
use crate::options::SpreadQuery;
use crate::product::Product;
use crate::scenery;
use crate::spread::SpreadRun;
use crate::views::View;

/// A corridor is drawn up to this share of the cost of its route. Further out it would be the whole
/// map, and its colours would be spent there.
const DETOUR: f64 = 0.2;
/// Along a road that would leave one cell, so it is drawn at least about this many cells wide.
const WIDTH: f64 = 8.0;

impl CostRun {
    /// The extra cost of passing each cell, where that is little.
    pub(in crate::cost) fn corridor_view(
        &self,
        extra: &Grid<f64>,
        query: &SpreadQuery,
        monitor: Monitor,
    ) -> Result<Product<'_>> {
        let mut routes = self.drawn_routes(monitor)?;
        let mut best = "the links".to_owned();
        if !self.is_network() {
            routes.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            routes.truncate(1);
            let cost = routes.iter().map(|it| format!(" of {}", self.cost_fact("", it.cost).text));
            best = format!("the best route{}", String::from_iter(cost));
        }
        let most = widest_detour(extra, &routes)?;
        let scene = Scene {
            quantity: format!("Extra {}", self.quantity().to_lowercase()),
            unit: self.unit().unwrap_or_default().into(),
            answer: format!("Detours of up to {} from {best}", self.cost_fact("", most).text),
            routes,
            ..self.quantity_scene("Corridor", query)
        };
        let shown = extra.map(|&extra| if extra <= most { extra } else { f64::NAN });
        let kinds = &["outside the corridor", "in the corridor"];
        Ok(Product::View(View::of_values(shown.into(), kinds, scene, None)))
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
            answer: format!("Of {name}: {sum} left on the map without a source"),
            ..self.quantity_scene("Unserved", query)
        };
        let shown = left.map(|&weight| if weight > 0.0 { weight } else { f64::NAN });
        Product::View(View::of_values(shown.into(), &["none left", "some left"], scene, None))
    }

    fn quantity_scene(&self, subject: &str, query: &SpreadQuery) -> Scene<'_> {
        let (setting, model) = (&self.setting, self.timeline.model());
        let scene = Scene {
            looks: &[Look::Arrival],
            until: None,
            backdrop: scenery::ground(setting, model.values(), |cell| model.is_barrier(cell)),
            places: vec![
                self.sources(),
                Places { writes_answer: false, ..self.targets() },
                self.sites(),
            ],
            ..scenery::base(setting, subject, &query.title)
        };
        on_terrain(scene, model, &self.terrain)
    }
}

/// The round extra cost at which a corridor around `routes` ends.
fn widest_detour(extra: &Grid<f64>, routes: &[Route]) -> Result<f64> {
    let mean = routes.iter().map(|route| route.cost).sum::<f64>() / routes.len().max(1) as f64;
    let steps = routes.iter().flat_map(|route| &route.lines).flat_map(|line| line.windows(2));
    let length: f64 = steps.map(|ends| (ends[1].0 - ends[0].0).hypot(ends[1].1 - ends[0].1)).sum();
    let mut costs = memory::collect(extra.as_slice().iter().copied().filter(|it| it.is_finite()));
    let rank = ((WIDTH * length) as usize).min(costs.len() / 3);
    let wide = (rank > 0).then(|| *costs.select_nth_unstable_by(rank, f64::total_cmp).1);
    let levels = levels_or_round(&[], wide.unwrap_or(0.0).max(DETOUR * mean), None)?;
    Ok(levels[levels.len() - 1])
}
