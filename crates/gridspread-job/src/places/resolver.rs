//! How places are laid on a grid.

use gridspread::Cell;
use gridspread_geo::{Map, Shape};

use super::cells::{Cells, Gathering};
use super::place::Role;
use crate::error::Result;
use crate::layer::Layer;

/// What a job asks of its places.
#[derive(Clone, Debug, Default)]
pub(crate) struct Placing {
    /// A polygon is the cells whose centres it holds or, if there are none, those that it touches.
    pub by_centre: bool,
    /// The field that gives each source its [`amount`](super::Place::amount).
    pub amount_field: Option<String>,
    /// Whether a point keeps its exact [`shape`](super::Place::shape), as a line or a polygon does.
    pub keeps_shapes: bool,
    /// Whether a source may start at a negative time.
    pub is_signed: bool,
}

/// Finds the cells of places.
pub(crate) struct Resolver<'a> {
    pub map: &'a Map,
    pub role: Role,
    /// How far a place with no open cell may be moved.
    pub snap: Option<usize>,
    pub threads: usize,
    pub placing: &'a Placing,
    /// Whether a cell is free of barriers.
    pub open: &'a dyn Fn(Cell) -> bool,
    /// Puts a raster of places on the map's grid.
    pub fit: &'a dyn Fn(Layer) -> Result<Layer>,
}

impl Resolver<'_> {
    /// The cells of a shape that is laid on the grid, open or not.
    pub(super) fn cover(&self, shape: &Shape) -> Option<Cells> {
        let (mut cells, mut has_centres) = (Gathering::default(), false);
        if self.placing.by_centre {
            shape.fill(self.map.shape, |cell| {
                cells.add(cell);
                has_centres = true;
            });
        }
        let strokes = has_centres.then(|| Shape { polygons: Vec::new(), ..shape.clone() });
        strokes.as_ref().unwrap_or(shape).cover(self.map.shape, |cell| cells.add(cell));
        cells.finish()
    }
}
