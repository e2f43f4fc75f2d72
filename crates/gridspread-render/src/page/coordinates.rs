//! Coordinates and lengths at a few points of the window. `coordinates.js` interpolates them.

use gridspread::Window;
use serde_json::{Value, json};

use crate::{Convert, Scene};

/// The patches each way of a mesh that follows a map projection.
const PATCHES: usize = 32;

pub(super) fn coordinates(window: Window, scene: &Scene) -> Value {
    let middle = window.left as f64 + window.cols as f64 / 2.0;
    let widths = |measure: &Convert| -> Vec<_> {
        let rows = corners(window.top, window.rows, PATCHES);
        rows.map(|row| measure(row, middle).map(|(width, _)| width)).collect()
    };
    json!({
        // Map coordinates are affine, so the window's own corners give them all.
        "xy": scene.to_xy.as_ref().map(|convert| mesh(window, convert, 1)),
        "lonlat": scene.to_lonlat.as_ref().map(|convert| mesh(window, convert, PATCHES)),
        "cellWidths": scene.cell_metres.as_ref().map(widths),
    })
}

fn corners(first: i64, cells: u64, patches: usize) -> impl Iterator<Item = f64> {
    (0..=patches).map(move |patch| first as f64 + cells as f64 * patch as f64 / patches as f64)
}

fn mesh(window: Window, convert: &Convert, patches: usize) -> Vec<Vec<Option<(f64, f64)>>> {
    let across =
        |row| corners(window.left, window.cols, patches).map(|col| convert(row, col)).collect();
    corners(window.top, window.rows, patches).map(across).collect()
}
