//! Layers that are each in range, but cannot be what they seem.

use gridspread::wildfire::SlopeUnit;
use gridspread::{Cell, Values};
use gridspread_io::VOID_MARKS;
use gridspread_io::wildfire::LandscapeLayers;

use crate::layer::find_cell;

/// A landscape whose canopy is nowhere this tall probably has its heights in another unit.
const LOW_CANOPY_M: f64 = 5.0;

/// About how many rows, and columns, are sampled to compare the layers of terrain.
const SAMPLES_A_SIDE: usize = 64;

/// Gentler ground, or a smaller rise across a cell, says little once heights have been rounded.
const LEAST_GRADIENT: f64 = 0.1;
const LEAST_RISE_M: f64 = 2.0;

/// A warning for each doubt. `steps` are the metres east for a column and north for a row.
pub(super) fn about(
    layers: &LandscapeLayers,
    steps: (f64, f64),
    true_north: f64,
) -> impl Iterator<Item = String> {
    let slopes = sample_slopes(layers, steps, true_north).unwrap_or_default();
    [
        cover(layers),
        canopy_height(layers),
        bulk_density(layers),
        aspect(&slopes),
        steepness(&slopes),
    ]
    .into_iter()
    .flatten()
}

fn exceeds(values: &Values, limit: f64) -> bool {
    find_cell(values, |value| value > limit && !VOID_MARKS.contains(&value)).is_some()
}

fn cover(layers: &LandscapeLayers) -> Option<String> {
    let cover = layers.canopy_cover.as_ref()?;
    (!exceeds(cover, 1.0) && exceeds(cover, 0.0))
        .then(|| "canopy cover is read in percent, and is nowhere above 1; if it is a fraction, multiply it by 100".into())
}

fn canopy_height(layers: &LandscapeLayers) -> Option<String> {
    let (heights, unit) = layers.canopy_height.as_ref().filter(|(_, unit)| *unit < 1.0)?;
    (!exceeds(heights, LOW_CANOPY_M / unit) && exceeds(heights, 0.0)).then(|| {
        format!(
            "canopy heights are read in tenths, as LANDFIRE stores them, so no tree is over {LOW_CANOPY_M} m; \
             if they are whole metres or feet, multiply them and the base heights by 10"
        )
    })
}

fn bulk_density(layers: &LandscapeLayers) -> Option<String> {
    let (densities, _) = layers.canopy_bulk_density.as_ref().filter(|(_, unit)| *unit < 1.0)?;
    (!exceeds(densities, 1.0) && exceeds(densities, 0.0)).then(|| {
        "canopy bulk density is read in hundredths of a kg/m3, as LANDFIRE stores it, and is nowhere \
         above 1; if it is in kg/m3, multiply it by 100"
            .into()
    })
}

/// One sloping cell: the gradient by elevation and by the slope layer, and the degrees between the
/// directions that elevation and the aspect layer give.
struct Slope {
    derived: f64,
    stated: f64,
    turn: f64,
}

fn sample_slopes(
    layers: &LandscapeLayers,
    (east, north): (f64, f64),
    true_north: f64,
) -> Option<Vec<Slope>> {
    let (heights, (slopes, unit)) = (layers.elevation.as_ref()?, layers.slope.as_ref()?);
    let aspects = layers.aspect.as_ref()?;
    let at = |values: &Values, cell| {
        Some(values.get(cell)).filter(|it| it.is_finite() && !VOID_MARKS.contains(it))
    };
    let rise = |from, to| Some((at(heights, to)? - at(heights, from)?) / 2.0);
    let slope = |cell @ (row, col): Cell| {
        let rises = (rise((row, col - 1), (row, col + 1))?, rise((row - 1, col), (row + 1, col))?);
        let (to_east, to_north) = (rises.0 / east, rises.1 / north);
        let derived = to_east.hypot(to_north);
        let stated = match unit {
            SlopeUnit::Percent => at(slopes, cell)? / 100.0,
            _ => at(slopes, cell)?.to_radians().tan(),
        };
        let downhill = (-to_east).atan2(-to_north).to_degrees() - true_north;
        let aspect = at(aspects, cell).filter(|&aspect| aspect >= 0.0)?;
        let turn = ((aspect - downhill + 180.0).rem_euclid(360.0) - 180.0).abs();
        let is_telling = derived > LEAST_GRADIENT && rises.0.hypot(rises.1) > LEAST_RISE_M;
        is_telling.then_some(Slope { derived, stated, turn })
    };
    let inner = |count: usize| (1..count - 1).step_by(count.div_ceil(SAMPLES_A_SIDE));
    let cells =
        inner(heights.rows()).flat_map(|row| inner(heights.cols()).map(move |col| (row, col)));
    Some(cells.filter_map(slope).collect())
}

fn aspect(slopes: &[Slope]) -> Option<String> {
    let astray = slopes.iter().filter(|slope| slope.turn > 45.0).count();
    (2 * astray > slopes.len()).then(|| {
        format!(
            "the aspect layer disagrees with the elevation by over 45° on {}% of the slopes; aspect is read \
             as the downhill bearing, clockwise from north, and `$dem` derives it from elevation instead",
            100 * astray / slopes.len()
        )
    })
}

fn steepness(slopes: &[Slope]) -> Option<String> {
    let total = |of: fn(&Slope) -> f64| slopes.iter().map(of).sum::<f64>();
    let ratio = total(|slope| slope.stated) / total(|slope| slope.derived);
    (ratio.ln().abs() > 1.5_f64.ln()).then(|| {
        format!(
            "the slope layer is {ratio:.1} times as steep as the elevation, so one may be in another \
             unit, such as percent or feet; `$dem` derives slope from elevation instead"
        )
    })
}
