//! A pair of grids of wind, laid over a landscape.

use std::ops::Range;

use gridspread::wildfire::{Wind, WindGrid};
use gridspread::{Cell, Grid, Values, memory};
use gridspread_geo::{Frame, Map, Spot};

use crate::file::Entry;
use crate::{Error, File, Result, read_raster};

/// The most winds that one run holds, in all its grids together.
const MAX_WINDS: usize = 250_000_000;

/// The files of one period's speeds and directions.
#[derive(Clone, Debug)]
pub struct WindGridFiles {
    pub(super) speed: Entry,
    pub(super) direction: Entry,
    /// The speeds' unit in m/s.
    pub(super) unit: f64,
}

impl WindGridFiles {
    /// Reads the part that lies over `land`, which must be all of that. The run holds `periods` such.
    pub fn read(&self, land: &Map, periods: usize, threads: usize) -> Result<WindGrid> {
        let (map, speeds) = read_grid(&self.speed, land, threads)?;
        let (other, directions) = read_grid(&self.direction, land, threads)?;
        map.align(&other)?;
        let (corner, step) = placement(&map, land)?;
        let rows = span(corner.0, step.0, land.shape.0, map.shape.0);
        let cols = span(corner.1, step.1, land.shape.1, map.shape.1);
        let (rows, cols) = rows.zip(cols).ok_or_else(|| not_covering(&map, land))?;
        if (rows.len() * cols.len()).saturating_mul(periods) > MAX_WINDS {
            let size = format!("{periods} grids of {} by {} cells", rows.len(), cols.len());
            let why = format!("{size} are more than the limit of {MAX_WINDS} winds");
            return Err(Error::invalid(&map.name, why));
        }
        let mut winds = Vec::new();
        for cell in rows.clone().flat_map(|row| cols.clone().map(move |col| (row, col))) {
            let speed = value(&map, &speeds, cell, "speed", 150.0 / self.unit)? * self.unit;
            let wind =
                Wind::metres_per_second(speed, value(&other, &directions, cell, "bearing", 360.0)?);
            memory::push(&mut winds, wind.map_err(|why| Error::invalid(&map.name, why))?);
        }
        let winds =
            Grid::new(rows.len(), cols.len(), winds).expect("there is a wind for each cell");
        let corner = (corner.0 - rows.start as f64, corner.1 - cols.start as f64);
        WindGrid::new(winds, corner, step).map_err(|why| Error::invalid(&map.name, why))
    }
}

fn read_grid(entry: &Entry, land: &Map, threads: usize) -> Result<(Map, Values<'static>)> {
    let raster = read_raster(File::at(entry.clone())?, None, threads)?;
    let mut map = Map::new(entry.name(), raster.values.shape(), raster.georef);
    land.adopt(&mut map);
    Ok((map, raster.values))
}

/// Where the landscape's corner lies on the grid, and how far each of its rows and columns goes.
fn placement(grid: &Map, land: &Map) -> Result<(Spot, Spot)> {
    let (Some(ours), Some(theirs)) = (&grid.georef, &land.georef) else {
        land.align(grid)?;
        return Ok(((0.0, 0.0), (1.0, 1.0)));
    };
    let refuse = |why: &str| Err(Error::invalid(&grid.name, format!("{why} {}", land.name)));
    if matches!(land.frame_for(grid), Frame::Crs(_)) {
        // Its directions would be from another north, so resampling would not be enough.
        return refuse("a grid of wind must be made in the same CRS as");
    }
    if ours.transform.is_rotated() || theirs.transform.is_rotated() {
        return refuse("a grid of wind cannot be rotated, nor can");
    }
    let (rows, cols) = (land.shape.0 as f64, land.shape.1 as f64);
    let [near, far] = [(0.0, 0.0), (rows, cols)].map(|spot| ours.transform.to_grid(land.xy(spot)));
    Ok((near, ((far.0 - near.0) / rows, (far.1 - near.1) / cols)))
}

/// Those of a grid's `size` rows or columns that lie under the centres of a landscape's `count`.
fn span(corner: f64, step: f64, count: usize, size: usize) -> Option<Range<usize>> {
    let (first, last) = (corner + step / 2.0, corner + step * (count as f64 - 0.5));
    let (low, high) = (first.min(last), first.max(last));
    (low >= 0.0 && high < size as f64).then(|| low as usize..high as usize + 1)
}

fn not_covering(grid: &Map, land: &Map) -> Error {
    let (ours, theirs, name) = (grid.describe_extent(), land.describe_extent(), &land.name);
    Error::invalid(
        &grid.name,
        format!("does not cover {name}\n  the wind: {ours}\n  {name}: {theirs}"),
    )
}

fn value(
    map: &Map,
    values: &Values,
    cell @ (row, col): Cell,
    what: &str,
    most: f64,
) -> Result<f64> {
    let why = match values.get(cell) {
        value if (0.0..=most).contains(&value) => return Ok(value),
        value if value.is_nan() => "has no data, but lies over the landscape".into(),
        value => format!("is {value}, which is not a {what} from 0 to {most:.0}"),
    };
    Err(Error::invalid(&map.name, format!("row {row}, column {col} {why}")))
}
