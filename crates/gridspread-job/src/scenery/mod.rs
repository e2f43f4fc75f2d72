//! The parts of a scene that every model fills in the same way.

mod outlines;

use gridspread::{ArrivalField, Cell, Position, Values, Window, memory};
use gridspread_geo::{Crs, Georef, position};
use gridspread_io::Notation;
use gridspread_render::colours::PAPER;
use gridspread_render::{Backdrop, Mark, Marker, Parent, Places, Scene, Symbol};

use crate::options::{flag, spell};
use crate::places::{Label, Place};
use crate::setting::Setting;
use outlines::traced_places;
pub(crate) use outlines::{inside, lines_of, split_at_seam, traced};

/// A scene with a job's title, warnings, time limit and coordinates. Unless the user gave a `title`,
/// it is the `subject` and the name of the input.
pub(crate) fn base<'r>(setting: &'r Setting, subject: &str, title: &Option<String>) -> Scene<'r> {
    let default = || format!("{subject} on {}", setting.map.short_name());
    // A view is passed on to people who do not have the user's folders.
    let warning = |text: &String| spell(&setting.outputs.without_folders(text), flag);
    Scene {
        title: title.clone().unwrap_or_else(default),
        warnings: setting.warnings.iter().map(warning).collect(),
        until: setting.until,
        threads: setting.threads,
        ..setting.map.georef.as_ref().map_or_else(Scene::default, coordinates)
    }
}

fn coordinates(georef: &Georef) -> Scene<'_> {
    let mut scene = Scene::default();
    if !georef.crs.as_ref().is_some_and(Crs::is_lonlat) {
        scene.to_xy = Some(Box::new(|row, col| Some(georef.transform.to_map(row, col))));
    }
    if georef.crs.is_some() {
        scene.to_lonlat = Some(Box::new(|row, col| georef.lonlat(row, col)));
        scene.cell_metres = Some(Box::new(|row, col| {
            let here = georef.lonlat(row, col)?;
            let length = |row, col| Some(Crs::geodesic(here, georef.lonlat(row, col)?));
            length(row, col + 1.0).zip(length(row + 1.0, col))
        }));
    }
    scene
}

/// The input's values, for [`Scene::backdrop`]. A typed grid has walls where a raster has no data.
pub(crate) fn ground<'r>(
    setting: &'r Setting,
    values: &'r Values,
    is_barrier: impl Fn(Cell) -> bool + Sync + 'r,
) -> Box<dyn Fn(Position) -> Backdrop + Sync + 'r> {
    let (grid, is_raster) =
        (Window::of_shape(values.shape()), matches!(setting.notation, Notation::Binary));
    Box::new(move |at| match grid.locate(at) {
        Some(cell) if !is_barrier(cell) => Backdrop::Value(values.get(cell)),
        Some(cell) if is_raster && values.get(cell).is_nan() => Backdrop::NoData,
        _ => Backdrop::Barrier,
    })
}

/// A field's routes, for [`Scene::parent`].
pub(crate) fn parents(field: &impl ArrivalField) -> Option<Parent<'_>> {
    let grid = Window::of_shape(field.shape());
    Some(Box::new(move |at| field.parent(grid.locate(at)?).map(position)))
}

/// A white symbol for each place, with its line or polygon. They have no figures yet.
pub(crate) fn places<'r>(
    kind: &'static str,
    symbol: Symbol,
    places: &[Place],
    setting: &Setting,
) -> Places<'r> {
    let marker = |place: &Place| Marker {
        outline: place.shape().map(lines_of).unwrap_or_default(),
        ..marker(&place.label, position(place.anchor()))
    };
    let mut markers = memory::collect(places.iter().map(marker));
    for (index, ring) in traced_places(places, setting.map.shape) {
        markers[index].outline.push(ring);
    }
    Places::new(kind, Mark::Symbol(symbol), PAPER, markers)
}

pub(crate) fn marker(label: &Label, position: Position) -> Marker {
    let name = if label.is_named() { label.text() } else { "" };
    Marker { position, number: label.number, name: name.into(), ..Marker::default() }
}
