//! What the views show of one fire.

use gridspread::wildfire::WildfireTimeline;
use gridspread_render::{Fact, Scene, each_moment};

use super::landscape::{Land, area};
use crate::options::SpreadQuery;
use crate::words::percent;
use crate::{spread, views};

/// `levels` are the times of the perimeters to draw.
pub(super) fn scene<'r>(
    land: &'r Land,
    timeline: &'r WildfireTimeline,
    levels: Vec<f64>,
    query: &SpreadQuery,
) -> Scene<'r> {
    let (setting, size) = (&land.setting, timeline.size());
    let burned = |cells| Fact::amount("burned", area(cells, land.landscape.cell_hectares()), "ha");
    let mut scene = land.scene("Wildfire", query);
    if size.reached_edge {
        scene.warnings.push("the fire reached the landscape's edge, so it would be larger".into());
    }
    if let Some(share) = land
        .crown_share(size.crown_cells, size.burned_cells)
        .filter(|it| *it > 0.0 && !land.physics.crown)
    {
        scene.warnings.push(format!(
            "{} of burned cells are intense enough for crown fire, where this model understates the fire",
            percent(share)
        ));
    }
    Scene {
        unit: "minutes".into(),
        headline: each_moment(move |moment| {
            let cells = moment.counts[1] + moment.counts[2];
            vec![burned(cells as u64), Fact::count("cells reached", cells)]
        }),
        answer: Fact::sentence(&[burned(size.burned_cells)]),
        until: setting.until,
        cause_name: "ignition".into(),
        cause_names: setting.sources.names(),
        places: vec![spread::ignitions(setting)],
        levels,
        has_bands: !query.levels.is_empty(),
        parent: views::parents(timeline),
        ..scene
    }
}
