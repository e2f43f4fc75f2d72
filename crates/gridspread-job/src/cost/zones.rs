//! The districts by which weights are added up.

use std::sync::Arc;

use gridspread::analysis::zonal::{MAX_ZONES, number_values};
use gridspread::{Cell, Grid};
use gridspread_geo::resample::Transfer;
use gridspread_geo::{Frame, Map, Shape};
use gridspread_io::Features;
use gridspread_render::Line;

use crate::error::{Error, Result};
use crate::input::Input;
use crate::layer::Overlay;
use crate::places::Label;
use crate::scenery;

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
    pub fn load(
        input: &Input,
        weights: &Map,
        threads: usize,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let name = input.name();
        let (labels, numbers, transfer, drawing) = match Overlay::read(input, weights, threads)? {
            Overlay::Raster(mut layer) => {
                warnings.append(&mut layer.warnings);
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

    /// The same zones, for weights whose cells have these `numbers`.
    pub fn renumbered(self, numbers: Grid<u32>) -> Self {
        Self { numbers: Arc::new(numbers), transfer: Transfer::Aligned, ..self }
    }

    /// The rings of each zone, on the grid of `map`.
    pub fn outlines(&self, map: &Map) -> Vec<Vec<Line>> {
        let laid = |shape: &Shape, frame: &Frame| scenery::lines_of(&map.project(shape, frame));
        match &self.drawing {
            Drawing::Polygons(shapes, frame) => shapes.iter().map(|it| laid(it, frame)).collect(),
            Drawing::Numbers(numbers, own) => {
                let mut shapes = vec![Shape::default(); self.labels.len()];
                for (index, ring) in scenery::traced(own.shape, &|cell| numbers[cell]) {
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
