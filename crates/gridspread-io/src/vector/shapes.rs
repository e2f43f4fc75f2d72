//! Many shapes with a class each, such as a country's roads, in little memory.

use std::collections::HashMap;

use gridspread_geo::{Frame, Map, Point, Shape};

use super::layer::{Layer, spelt};
use super::read::{Collection, Source};
use super::wanted::Wanted;
use crate::Result;
use crate::file::limits::{MAX_VERTICES, push, too_many};
use crate::file::selector::Selector;

/// The shapes in one file. Each takes 16 bytes, and 16 more for each vertex.
#[derive(Clone, Debug)]
pub struct Shapes {
    /// The texts of the field that holds the class, in order of first appearance.
    pub classes: Vec<String>,
    /// What was left out of the file.
    pub warnings: Vec<String>,
    frame: Frame,
    /// For each shape, how many parts it has, and its class.
    shapes: Vec<(u32, u32)>,
    /// For each part, how many vertices it has.
    parts: Vec<(Part, u32)>,
    vertices: Vec<Point>,
}

#[derive(Clone, Copy, Debug)]
enum Part {
    Points,
    Line,
    FirstRing,
    NextRing,
}

impl Shapes {
    /// Visits each shape, laid on the grid, with the index of its class.
    pub fn lay(&self, map: &Map, mut visit: impl FnMut(&Shape, usize)) {
        let (mut parts, mut vertices) = (self.parts.iter(), &self.vertices[..]);
        for &(count, class) in &self.shapes {
            let mut shape = Shape::default();
            for &(part, length) in parts.by_ref().take(count as usize) {
                let path;
                (path, vertices) = vertices.split_at(length as usize);
                match (part, shape.polygons.last_mut()) {
                    (Part::Points, _) => shape.points = path.into(),
                    (Part::Line, _) => shape.lines.push(path.into()),
                    (Part::NextRing, Some(rings)) => rings.push(path.into()),
                    _ => shape.polygons.push(vec![path.into()]),
                }
            }
            visit(&map.project(&shape, &self.frame), class as usize);
        }
    }
}

impl Collection for Shapes {
    fn collect(source: Source, selector: &Selector, wanted: Wanted, map: &Map) -> Result<Self> {
        if wanted.class_fields.is_empty() {
            selector.refuse_field()?;
        }
        let mut list = Builder::new(selector.file());
        let frame = match source {
            Source::Layer(layer) => list.add_layer(layer, selector, wanted)?,
            Source::Text(listing) => {
                let (frame, features) = listing.classified(selector, wanted.class_fields)?;
                for feature in features {
                    list.add(&feature.shape, feature.id.unwrap_or_default())?;
                }
                frame
            }
        };
        let mut all = list.all;
        all.frame = map.settle(frame, all.vertices.iter().copied(), selector.file())?;
        Ok(all)
    }
}

struct Builder<'a> {
    file: &'a str,
    all: Shapes,
    /// The index of each class.
    known: HashMap<String, u32>,
}

impl<'a> Builder<'a> {
    fn new(file: &'a str) -> Self {
        let (classes, warnings, shapes, parts, vertices) = Default::default();
        let all = Shapes { classes, warnings, frame: Frame::Map, shapes, parts, vertices };
        Self { file, all, known: HashMap::new() }
    }

    /// Adds each record, and gives the layer's frame.
    fn add_layer(
        &mut self,
        mut layer: Layer,
        selector: &Selector,
        wanted: Wanted,
    ) -> Result<Option<Frame>> {
        let class = selector.field(&layer.fields, wanted.class_fields)?;
        let needed: Vec<_> = (0..layer.fields.len()).map(|field| Some(field) == class).collect();
        layer.records.read(&needed, &mut |record| {
            let class = record.values.first().map(|(_, value)| spelt(value));
            self.add(&record.shape, class.unwrap_or_default())
        })?;
        self.all.warnings = layer.warnings;
        Ok(layer.frame)
    }

    fn add(&mut self, shape: &Shape, class: String) -> Result<()> {
        let first = self.all.parts.len();
        if !shape.points.is_empty() {
            self.add_part(Part::Points, &shape.points)?;
        }
        shape.lines.iter().try_for_each(|line| self.add_part(Part::Line, line))?;
        for (index, ring) in shape.polygons.iter().flat_map(|rings| rings.iter().enumerate()) {
            self.add_part(if index == 0 { Part::FirstRing } else { Part::NextRing }, ring)?;
        }
        let Shapes { classes, shapes, parts, .. } = &mut self.all;
        let class = *self.known.entry(class).or_insert_with_key(|class| {
            classes.push(class.clone());
            classes.len() as u32 - 1
        });
        push(self.file, shapes, ((parts.len() - first) as u32, class))
    }

    fn add_part(&mut self, part: Part, path: &[Point]) -> Result<()> {
        if self.all.vertices.len() + path.len() > MAX_VERTICES {
            return Err(too_many(self.file, MAX_VERTICES, "vertices"));
        }
        path.iter().try_for_each(|&vertex| push(self.file, &mut self.all.vertices, vertex))?;
        push(self.file, &mut self.all.parts, (part, path.len() as u32))
    }
}
