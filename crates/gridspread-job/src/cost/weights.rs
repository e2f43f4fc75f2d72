//! Weights and zones, each on a grid of its own.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use gridspread::analysis::zonal::{MAX_ZONES, number_values};
use gridspread::{Cell, Grid};
use gridspread_geo::regrid::Window;
use gridspread_geo::resample::Transfer;
use gridspread_geo::{Frame, Map, Shape};
use gridspread_io::Features;
use gridspread_render::Line;

use crate::error::{Error, Result};
use crate::input::Input;
use crate::layer::{Layer, Overlay};
use crate::places::Label;
use crate::regrid::Reshaped;
use crate::scenery;
use crate::setting::Setting;

/// A raster of counts, such as people a cell, and the zones that divide it.
#[derive(Debug)]
pub(super) struct Weights {
    pub counts: Layer,
    /// From the weights' grid to the cost raster's.
    pub transfer: Landing,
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
            None => Ok(Self { counts, transfer: Landing::Under(transfer), zones }),
        }
    }

    /// What they are called in a view: their file's name, without its extension.
    pub fn name(&self) -> &str {
        let name = self.counts.map.short_name();
        Path::new(name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(name)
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
        let numbers = Arc::new(Grid::new(1, length, self.zones).expect(FILLED));
        Weights {
            counts: Layer::bare(values, Map::new(name.into(), (1, length), None)),
            transfer: Landing::Listed(self.cells),
            zones: zones.map(|zones| Zones { numbers, transfer: Transfer::Aligned, ..zones }),
        }
    }
}

/// A no-data value that the file does not declare would otherwise be counted.
fn check_counts(weights: &Layer) -> Result<()> {
    let mut fault = None;
    weights.marked_cells(|cell, value| {
        if fault.is_none() && !(0.0..1e30).contains(&value) {
            fault = Some((cell, value));
        }
    });
    let Some(((row, col), value)) = fault else { return Ok(()) };
    Err(Error::input(format!(
        "{}: row {row}, column {col} holds {value:?}, which is not a count; if that marks missing \
         data, declare it as the raster's no-data value",
        weights.map.name
    )))
}

/// Districts, and which one each cell of the weights lies in.
#[derive(Debug)]
pub(super) struct Zones {
    pub labels: Vec<Label>,
    /// A zone's number, or 0 for none.
    numbers: Arc<Grid<u32>>,
    /// From the weights' grid to that of `numbers`.
    transfer: Transfer,
    drawing: Drawing,
}

/// The zones as they were given, for their outlines.
#[derive(Debug)]
enum Drawing {
    Polygons(Vec<Shape>, Frame),
    Numbers(Arc<Grid<u32>>, Box<Map>),
}

impl Zones {
    fn load(
        input: &Input,
        weights: &Map,
        threads: usize,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let name = input.name();
        let (labels, numbers, transfer, drawing) = match Overlay::read(input, weights, threads)? {
            Overlay::Raster(layer) => {
                let (values, numbers) =
                    number_values(&layer.values).ok_or_else(|| too_many(&name))?;
                let label =
                    |(number, value): (_, f64)| Label::new(number, Some(value.to_string()), None);
                let labels = (1..).zip(values).map(label).collect();
                let (numbers, transfer) = (Arc::new(numbers), Transfer::new(weights, &layer.map)?);
                (labels, numbers.clone(), transfer, Drawing::Numbers(numbers, layer.map.into()))
            }
            // Drawn on the weights' own grid, a zone keeps its people who are off the cost raster.
            Overlay::Features(mut file) => {
                warnings.append(&mut file.warnings);
                let (labels, numbers) = number_polygons(&file, &name, weights)?;
                let shapes = file.features.into_iter().map(|feature| feature.shape).collect();
                (
                    labels,
                    Arc::new(numbers),
                    Transfer::Aligned,
                    Drawing::Polygons(shapes, file.frame),
                )
            }
        };
        Ok(Self { labels, numbers, transfer, drawing })
    }

    /// The rings of each zone, on the grid of `map`.
    pub fn outlines(&self, map: &Map) -> Vec<Vec<Line>> {
        let laid = |shape: &Shape, frame: &Frame| scenery::lines_of(&map.project(shape, frame));
        match &self.drawing {
            Drawing::Polygons(shapes, frame) => shapes.iter().map(|it| laid(it, frame)).collect(),
            Drawing::Numbers(numbers, own) => {
                let mut shapes = vec![Shape::default(); self.labels.len()];
                for (index, ring) in scenery::traced(own.shape, |cell| numbers[cell]) {
                    shapes[index].polygons.push(vec![ring]);
                }
                if map.align(own).is_ok() {
                    return shapes.iter().map(scenery::lines_of).collect();
                }
                let frame = own.frame_for(map);
                shapes.into_iter().map(|shape| laid(&own.to_map(shape), &frame)).collect()
            }
        }
    }

    /// The number of the zone that holds a cell of the weights, or 0 for none.
    pub fn number(&self, cell: Cell) -> u32 {
        self.transfer.cell(cell).map_or(0, |cell| self.numbers[cell])
    }
}

fn too_many(name: &str) -> Error {
    Error::input(format!("{name}: there are more than {MAX_ZONES} zones"))
}

/// A zone for each feature. Where two overlap, the first has the cell.
fn number_polygons(file: &Features, name: &str, map: &Map) -> Result<(Vec<Label>, Grid<u32>)> {
    if file.features.len() > MAX_ZONES {
        return Err(too_many(name));
    }
    let (mut labels, mut numbers) = (Vec::new(), Grid::filled(map.shape.0, map.shape.1, 0));
    for feature in &file.features {
        if feature.shape.polygons.is_empty() && !feature.shape.is_empty() {
            return Err(Error::input(format!(
                "{name}, {}: a zone must be a polygon",
                feature.origin
            )));
        }
        labels.push(Label::new(labels.len() + 1, feature.id.clone(), feature.name.clone()));
        map.project(&feature.shape, &file.frame).fill(map.shape, |cell| {
            if numbers[cell] == 0 {
                numbers[cell] = labels.len() as u32;
            }
        });
    }
    Ok((labels, numbers))
}
