//! `gridspread fire` and `gridspread cost`, as a user runs them.

#[path = "../common/mod.rs"]
mod common;

mod cost;
mod evacuation;
mod faults;
mod fire;
mod games;
mod gis;
mod growth;
mod method;
mod places;
mod planning;
mod routes;
mod study;
mod weights;

use common::{Sandbox, shared};

const NEVER: f64 = f64::INFINITY;

/// A sandbox with `grid.txt`, whose rows `/` separates.
fn with_grid(rows: &str) -> Sandbox {
    Sandbox::with(&[("grid.txt", &rows.replace('/', "\n"))])
}

/// A sandbox with AccessMod's demonstration data.
fn malawi() -> Sandbox {
    Sandbox::copy_of(&shared("data/malawi"))
}

/// An ESRI ASCII grid with its lower left corner at `corner`.
fn ascii_grid(rows: &str, corner: (f64, f64), cell: f64) -> String {
    let rows: Vec<_> = rows.split('/').collect();
    let (count, cols, (x, y)) = (rows.len(), rows[0].split(' ').count(), corner);
    let header =
        format!("ncols {cols}\nnrows {count}\nxllcorner {x}\nyllcorner {y}\ncellsize {cell}");
    format!("{header}\nNODATA_value -9999\n{}\n", rows.join("\n"))
}

/// A collection of (name, type of geometry, coordinates).
fn features(features: &[(&str, &str, &str)]) -> String {
    let feature = |&(name, kind, coordinates): &(&str, &str, &str)| {
        let coordinates: serde_json::Value = serde_json::from_str(coordinates).unwrap();
        let geometry = serde_json::json!({"type": kind, "coordinates": coordinates});
        serde_json::json!({"type": "Feature", "properties": {"name": name}, "geometry": geometry})
    };
    let features: Vec<_> = features.iter().map(feature).collect();
    serde_json::json!({"type": "FeatureCollection", "features": features}).to_string()
}

/// The cells, in reading order, of the raster that `line` writes for the flag that ends it.
#[track_caller]
fn raster(sandbox: &Sandbox, line: &str) -> Vec<f64> {
    sandbox.run(&format!("{line} result.csv")).ok();
    let text = sandbox.read("result.csv");
    let cells = text.lines().flat_map(|row| row.split(','));
    cells.map(|cell| cell.trim_matches('"').parse().unwrap_or(NEVER)).collect()
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], tolerance: f64) {
    let near = |(a, b): (&f64, &f64)| a == b || (a - b).abs() <= tolerance;
    let agree = found.len() == expected.len() && found.iter().zip(expected).all(near);
    assert!(agree, "found {found:?}, expected {expected:?}");
}

fn number(value: &serde_json::Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}
