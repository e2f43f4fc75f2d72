//! Weights on a grid of their own, and the cells of the job's grid that they go to.

use std::collections::BTreeMap;
use std::path::Path;

use gridspread::{Cell, Grid};
use gridspread_geo::Map;
use gridspread_geo::regrid::Window;
use gridspread_geo::resample::Transfer;

use super::zones::Zones;
use crate::error::{Error, Result};
use crate::input::Input;
use crate::layer::{DECLARE_NODATA, Layer, find_cell};
use crate::regrid::Reshaped;
use crate::setting::Setting;

/// A raster of counts, such as people a cell, and the zones that divide it.
#[derive(Debug)]
pub(super) struct Weights {
    pub counts: Layer,
    pub landing: Landing,
    pub zones: Option<Zones>,
}

/// The cell of the cost raster that each count goes to.
#[derive(Debug)]
pub(super) enum Landing {
    /// The one under its centre.
    Under(Transfer),
    /// The counts are one row, and this lists their cells.
    Listed(Vec<Option<(u32, u32)>>),
}

impl Landing {
    /// `None` if the count is off the raster.
    #[inline]
    pub fn cell(&self, count: Cell) -> Option<Cell> {
        match self {
            Self::Under(transfer) => transfer.cell(count),
            Self::Listed(cells) => cells[count.1].map(|(row, col)| (row as usize, col as usize)),
        }
    }
}

impl Weights {
    pub fn load(counts: &Input, zones: Option<&Input>, setting: &mut Setting) -> Result<Self> {
        let mut counts = setting.layer(counts)?;
        check_counts(&counts)?;
        let reshaped = setting.regrid.as_ref().and_then(|regrid| regrid.reshaped.as_ref());
        if let Some(reshaped) = reshaped {
            reshaped.locate(&mut counts.map, &setting.map)?;
        }
        let transfer = Transfer::new(&counts.map, reshaped.map_or(&setting.map, |it| &it.whole))?;
        let load = |zones| Zones::load(zones, &counts.map, setting.threads, &mut setting.warnings);
        let zones = zones.map(load).transpose()?;
        match reshaped {
            Some(grid) => Self::listed(&counts, &transfer, zones, grid),
            None => Ok(Self { counts, landing: Landing::Under(transfer), zones }),
        }
    }

    /// What they are called in a view: their file's name, without its extension.
    pub fn name(&self) -> &str {
        let name = self.counts.map.short_name();
        Path::new(name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(name)
    }

    /// The sum of the counts in each cell of the cost raster.
    pub fn on(&self, map: &Map) -> Grid<f64> {
        let mut sums = Grid::filled(map.shape.0, map.shape.1, 0.0);
        self.counts.marked_cells(|own, count| {
            self.landing.cell(own).into_iter().for_each(|cell| sums[cell] += count);
        });
        sums
    }

    /// Those that are off the cost raster included.
    pub fn total(&self) -> f64 {
        let mut total = 0.0;
        self.counts.marked_cells(|_, count| total += count);
        total
    }

    /// The number of the zone that holds a count, or 0 for none.
    pub fn zone(&self, count: Cell) -> u32 {
        self.zones.as_ref().map_or(0, |zones| zones.number(count))
    }

    pub fn zone_count(&self) -> usize {
        self.zones.as_ref().map_or(0, |zones| zones.labels.len())
    }

    /// Deals the counts out to a grid that has been resampled or clipped. `transfer` leads to the
    /// grid as it was before the clip.
    fn listed(
        counts: &Layer,
        transfer: &Transfer,
        zones: Option<Zones>,
        grid: &Reshaped,
    ) -> Result<Self> {
        let zone = |cell| zones.as_ref().map_or(0, |zones| zones.number(cell));
        let (mut list, mut off_raster) = (List::default(), BTreeMap::from([(0, 0.0)]));
        let mut deal =
            |count: f64, from: Cell, to: Option<Cell>| match to.and_then(|to| grid.kept(to)) {
                Some((row, col)) => list.push(count, zone(from), Some((row as u32, col as u32))),
                None => *off_raster.entry(zone(from)).or_default() += count,
            };
        let mut held = Grid::filled(counts.map.shape.0, counts.map.shape.1, 0_u32);
        if grid.has_resolution {
            let back = Transfer::new(&grid.whole, &counts.map)?;
            let region = around_window(grid, &back, &counts.map);
            let centres = || region.cells().filter_map(|cell| Some((back.under(cell)?.0, cell)));
            centres().for_each(|(from, _)| held[from] += 1);
            for (from, to) in centres().filter(|&(from, _)| counts.values.get(from) > 0.0) {
                deal(counts.values.get(from) / f64::from(held[from]), from, Some(to));
            }
        }
        counts.marked_cells(|from, count| {
            if held[from] == 0 {
                deal(count, from, transfer.under(from).map(|(to, _)| to));
            }
        });
        off_raster.into_iter().for_each(|(zone, count)| list.push(count, zone, None));
        Ok(list.into_weights(&counts.map.name, zones))
    }
}

/// The clip's window, widened to all of each count's cell that it meets. A count is shared before
/// the clip, but the grid may be too large to walk whole.
fn around_window(grid: &Reshaped, back: &Transfer, counts: &Map) -> Window {
    const SLACK: f64 = 2.0;
    let (Window { rows, cols }, whole) = (&grid.window, &grid.whole);
    let frame = counts.frame_for(whole);
    let sides = rows.clone().flat_map(|row| [(row, cols.start), (row, cols.end - 1)]);
    let ends = cols.clone().flat_map(|col| [(rows.start, col), (rows.end - 1, col)]);
    let on_grid = |at: f64, count: usize| (at as usize).min(count - 1);
    let mut region = grid.window.clone();
    for (row, col) in sides.chain(ends).filter_map(|cell| Some(back.under(cell)?.0)) {
        let corners = [(row, col), (row, col + 1), (row + 1, col), (row + 1, col + 1)];
        let spots = corners.map(|(row, col)| counts.xy((row as f64, col as f64)));
        for (row, col) in spots.into_iter().filter_map(|point| whole.locate(point, &frame)) {
            for by in [-SLACK, SLACK] {
                region
                    .include((on_grid(row + by, whole.shape.0), on_grid(col + by, whole.shape.1)));
            }
        }
    }
    region
}

/// Counts, each with its zone and its cell.
#[derive(Default)]
struct List {
    counts: Vec<f64>,
    zones: Vec<u32>,
    cells: Vec<Option<(u32, u32)>>,
}

impl List {
    fn push(&mut self, count: f64, zone: u32, cell: Option<(u32, u32)>) {
        self.counts.push(count);
        self.zones.push(zone);
        self.cells.push(cell);
    }

    fn into_weights(self, name: &str, zones: Option<Zones>) -> Weights {
        const FILLED: &str = "there is a count for what is off the raster";
        let length = self.cells.len();
        let values = Grid::new(1, length, self.counts).expect(FILLED).into();
        let numbers = Grid::new(1, length, self.zones).expect(FILLED);
        Weights {
            counts: Layer::bare(values, Map::new(name.into(), (1, length), None)),
            landing: Landing::Listed(self.cells),
            zones: zones.map(|zones| zones.renumbered(numbers)),
        }
    }
}

/// A no-data value that the file does not declare would otherwise be counted.
fn check_counts(weights: &Layer) -> Result<()> {
    let is_no_count = |value: f64| !value.is_nan() & !(0.0..1e30).contains(&value);
    let Some(((row, col), value)) = find_cell(&weights.values, is_no_count) else { return Ok(()) };
    Err(Error::input(format!(
        "{}: row {row}, column {col} holds {value:?}, which is not a count; {DECLARE_NODATA}",
        weights.map.name
    )))
}
