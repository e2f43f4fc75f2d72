//! What the views of costs and of an evacuation share.

use gridspread::Values;
use gridspread::analysis::matrix::Pair;
use gridspread::cost::{self, Cost};
use gridspread_geo::Map;
use gridspread_render::colours::INK;
use gridspread_render::{Fact, Mark, Marker, Places, Route, Scene};

use crate::cost::routes::route_feature;
use crate::cost::terrain::{LengthUnit, Terrain};
use crate::cost::weights::Weights;
use crate::places::Resolved;
use crate::scenery;
use crate::setting::Setting;
use crate::words::{percent, share_of, weight};

/// Adds what the cells' values are, their heights and their size.
pub(in crate::cost) fn on_terrain<'r>(
    mut scene: Scene<'r>,
    model: &'r Cost,
    terrain: &Terrain,
) -> Scene<'r> {
    let options = &terrain.options;
    let value_name = match model.elevation() {
        _ if options.reclass.is_some() => "class",
        _ if options.speed.is_some() => "speed",
        Some(heights) if std::ptr::eq(heights, model.values()) => "elevation",
        _ => "friction",
    };
    if let Some(size) = options.cell_size.filter(|_| terrain.length_unit == LengthUnit::Metres) {
        scene.cell_metres = Some(Box::new(move |_, _| Some(size)));
    }
    Scene { value_name: value_name.into(), elevation: model.elevation().map(Values::view), ..scene }
}

/// The line that `--paths` writes.
pub(in crate::cost) fn route(
    pair: &Pair<cost::Route>,
    ends: [(usize, usize); 2],
    setting: &Setting,
    targets: &Resolved,
) -> Route {
    let (shape, _) = route_feature(pair, &setting.sources, targets, &setting.map);
    let lines = shape.lines.into_iter().flat_map(|line| scenery::split_at_seam(line, &setting.map));
    Route { lines: lines.collect(), ends, cost: pair.found.cost }
}

/// The outline of each zone, if there are zones. They have no figures yet.
pub(in crate::cost) fn zones<'r>(weights: &Weights, map: &Map) -> Option<Places<'r>> {
    let zones = weights.zones.as_ref()?;
    let marker = |(label, outline): (_, Vec<_>)| {
        let position = scenery::inside(&outline, map.shape);
        Marker { outline, ..scenery::marker(label, position) }
    };
    let markers = zones.labels.iter().zip(zones.outlines(map)).map(marker).collect();
    Some(Places::new("zone", Mark::Outline, INK, markers))
}

/// A part of the weights: "13,792 (70.2%)".
pub(in crate::cost) fn share(name: &str, part: f64, total: f64) -> Fact {
    let fact = weight_fact(name, part, total);
    let share = percent(share_of(part, total));
    Fact { text: format!("{} ({share})", fact.text), ..fact }
}

/// Rounded as the command rounds a part of `total`.
pub(super) fn weight_fact(name: &str, part: f64, total: f64) -> Fact {
    Fact {
        value: Some(part),
        ..Fact::amount(name, weight(part, total).parse().unwrap_or(part), "")
    }
}
