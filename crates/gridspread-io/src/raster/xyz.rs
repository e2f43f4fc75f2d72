//! XYZ grids: a line for each cell, with the coordinates of its centre and its value.

use gridspread::Values;
use gridspread_geo::{Georef, Transform};

use crate::file::limits::{allocate, check_shape, collect};
use crate::table::TITLE_LINES;
use crate::text::names::same_name;
use crate::{Error, Raster, Result, Text};

const X_NAMES: [&str; 5] = ["x", "lon", "long", "longitude", "easting"];
const Y_NAMES: [&str; 4] = ["y", "lat", "latitude", "northing"];

/// Scattered points lie on some fine grid too, but leave nearly all of it empty.
const MOST_CELLS_A_POINT: usize = 100;

/// How far a point may lie from a cell's centre, in cells, since coordinates are rounded.
const SLACK: f64 = 0.05;

/// Which of the three columns hold x, y and the value.
pub(super) type Columns = [usize; 3];
pub(super) const IN_ORDER: Columns = [0, 1, 2];

/// If a header names x, y and one more column: their order, and the text below it.
pub(super) fn below_header(text: &Text) -> Option<(Columns, Text)> {
    let mut top = text.as_str().lines().take(TITLE_LINES);
    let (line, columns) = top.find_map(|line| Some((line, named_columns(line)?)))?;
    // Blank lines keep the numbers that messages give to the others.
    let below = "\n".repeat(text.line_of(line) - 1) + &text.as_str()[text.range_of(line).end..];
    Some((columns, Text::new(text.name(), below)))
}

fn named_columns(line: &str) -> Option<Columns> {
    let is_gap = |c: char| c.is_whitespace() || ",;|#\"".contains(c);
    let is_name = |word: &&str| !word.is_empty() && !word.starts_with(['(', '[']);
    let names: Vec<_> = line.split(is_gap).filter(is_name).take(4).collect();
    let find = |known: &[&str]| names.iter().position(|it| known.iter().any(|k| same_name(it, k)));
    let (x, y) = find(&X_NAMES).zip(find(&Y_NAMES)).filter(|_| names.len() == 3)?;
    Some([x, y, 3 - x - y])
}

/// The evenly spaced centres along one side.
struct Axis {
    first: f64,
    /// `None` if there is only one.
    step: Option<f64>,
    count: usize,
}

impl Axis {
    fn of(name: &str, points: &Values, column: usize) -> Result<Self> {
        let mut all = collect(name, (0..points.rows()).map(|row| points.get((row, column))))?;
        all.sort_unstable_by(f64::total_cmp);
        all.dedup();
        let gaps = || all.windows(2).map(|pair| pair[1] - pair[0]);
        let least = gaps().fold(f64::INFINITY, f64::min);
        let steps: f64 = gaps().map(|gap| (gap / least).round()).sum();
        let step = (steps > 0.0).then(|| (all[all.len() - 1] - all[0]) / steps);
        Ok(Self { first: all[0], step, count: (steps as usize).saturating_add(1) })
    }

    fn index(&self, coordinate: f64) -> Option<usize> {
        let steps = (coordinate - self.first) / self.step.unwrap_or(1.0);
        let index = ((steps - steps.round()).abs() <= SLACK).then_some(steps.round() as usize);
        index.filter(|&index| index < self.count)
    }
}

/// The raster whose cells are the rows of `points`, in any order. Any left out are no-data.
pub(super) fn grid(name: &str, points: Raster, columns: Columns) -> Result<Raster> {
    let most_cells = points.values.rows().saturating_mul(MOST_CELLS_A_POINT);
    let grid = grid_within(name, &points, columns, most_cells)?;
    Ok(Raster { warnings: points.warnings, ..grid })
}

fn grid_within(
    name: &str,
    Raster { values: points, notation, .. }: &Raster,
    [x, y, z]: Columns,
    most_cells: usize,
) -> Result<Raster> {
    let refuse = |point: Option<usize>, why: &str| {
        let message = format!("this is not an XYZ grid: {why}");
        let at_point = point.and_then(|point| notation.error_at((point, 0), &message));
        at_point.unwrap_or_else(|| Error::invalid(name, message))
    };
    let scattered = |point| {
        refuse(point, "its points are not evenly spaced; `gdal_grid` makes a raster of them")
    };
    let is_nowhere =
        |&point: &usize| [x, y].iter().any(|&axis| !points.get((point, axis)).is_finite());
    if let Some(point) = (0..points.rows()).find(is_nowhere) {
        return Err(refuse(Some(point), "this point lacks its x or its y"));
    }
    let (across, up) = (Axis::of(name, points, x)?, Axis::of(name, points, y)?);
    let (rows, cols) = (up.count, across.count);
    if rows.saturating_mul(cols) > most_cells {
        return Err(scattered(None));
    }
    let count = check_shape(name, rows, cols)?;
    let (mut cells, mut seen) = (allocate::<f64>(name, count)?, allocate::<bool>(name, count)?);
    cells.fill(f64::NAN);
    for point in 0..points.rows() {
        let [x, y, z] = [x, y, z].map(|column| points.get((point, column)));
        let (row, col) = up.index(y).zip(across.index(x)).ok_or_else(|| scattered(Some(point)))?;
        let index = (rows - 1 - row) * cols + col;
        if std::mem::replace(&mut seen[index], true) {
            return Err(refuse(Some(point), &format!("the point {x}, {y} is given twice")));
        }
        cells[index] = z;
    }
    let size = across.step.or(up.step).zip(up.step.or(across.step));
    let (width, height) = size.ok_or_else(|| refuse(None, "one point gives no cell size"))?;
    let top = up.first + (rows as f64 - 0.5) * height;
    let transform = Transform::north_up(across.first - width / 2.0, top, width, height)
        .ok_or_else(|| scattered(None))?;
    let values = Values::new(rows, cols, cells).map_err(|error| Error::invalid(name, error))?;
    Ok(Raster::placed(name, values, Some(Georef { transform, crs: None })))
}

/// A warning, if a grid of three columns would also make a whole XYZ grid.
pub(super) fn doubt(name: &str, points: &Raster) -> Option<String> {
    let (rows, cols) =
        grid_within(name, points, IN_ORDER, points.values.rows()).ok()?.values.shape();
    (rows.min(cols) > 1).then(|| {
        format!(
            "{name}: read as three columns of cells; if they are x, y and a value, name it .xyz"
        )
    })
}
