//! What has a layer's tags, with the ways and nodes that give it its shape.
//!
//! A file has its nodes before the ways that use them, so it is read up to three times: for what
//! has the tags, for the ways of its multipolygons, and for the nodes of all those ways. Only those
//! are held.

use std::collections::HashMap;

use gridspread_geo::{Point, Shape};

use super::blobs::{Blob, Pbf};
use super::block::{Block, Element, Kind};
use super::filter::Filter;
use super::message::Fault;
use super::rings;
use crate::file::limits::{collect, push};
use crate::{Error, Result};

/// A closed way with one of these keys is still a line.
const LINES: [&str; 3] = ["highway", "barrier", "waterway"];

/// The most text in the tags that are kept from one block. It stores each text once, however many
/// elements use it.
const MAX_TAG_BYTES: usize = 128 << 20;

/// An element of the layer.
pub(super) struct Kept {
    pub kind: Kind,
    pub id: i64,
    /// Each key and each value, followed by a zero.
    tags: Box<str>,
    point: Point,
    members: Box<[i64]>,
    is_polygon: bool,
}

impl Kept {
    /// `None` for a relation that is no area, such as a bus route.
    fn of(element: &Element) -> Option<Self> {
        let Element { kind, id, ref tags, point, ref members } = *element;
        let is_polygon = match kind {
            Kind::Node => false,
            Kind::Way => {
                let is_closed = members.len() > 3 && members.first() == members.last();
                is_closed && !tags.iter().any(|(key, _)| LINES.contains(key))
            }
            Kind::Relation => {
                let areas = [("type", "multipolygon"), ("type", "boundary")];
                areas.iter().any(|tag| tags.contains(tag)).then_some(true)?
            }
        };
        let texts = tags.iter().flat_map(|&(key, value)| [key, value]);
        let tags = texts.flat_map(|text| text.split('\0').chain(["\0"])).collect();
        Some(Self { kind, id, tags, point, members: members[..].into(), is_polygon })
    }

    pub(super) fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut texts = self.tags.split_terminator('\0');
        std::iter::from_fn(move || texts.next().zip(texts.next()))
    }
}

#[derive(Default)]
pub(super) struct Extract {
    pub kept: Vec<Kept>,
    /// The nodes of each way of a multipolygon.
    ways: HashMap<i64, Vec<i64>>,
    /// The nodes that are needed, in order.
    nodes: Vec<i64>,
    /// Where each of those is, or NaN if the file lacks it.
    points: Vec<Point>,
}

impl Extract {
    pub(super) fn read(pbf: &Pbf, filters: &[Filter], name: &str) -> Result<Self> {
        let mut extract = Self::default();
        let [with_nodes, with_ways] = extract.find_tagged(pbf, filters, name)?;
        extract.find_ways(pbf, &with_ways, name)?;
        extract.find_nodes(pbf, &with_nodes, name)?;
        if !extract.points.is_empty() && extract.points.iter().all(|(lon, _)| lon.is_nan()) {
            let message = "it has none of the nodes of its ways, so they have no positions: export it with their nodes";
            return Err(Error::invalid(name, message));
        }
        Ok(extract)
    }

    /// Also tells which blocks have nodes, and which have ways.
    fn find_tagged(&mut self, pbf: &Pbf, filters: &[Filter], name: &str) -> Result<[Vec<Blob>; 2]> {
        let search = |block: &Block| {
            let (mut kept, mut kinds, mut bytes) = (Vec::new(), [false; 3], 0);
            block.elements(&mut |element| {
                kinds[element.kind as usize] = true;
                if element.tags.iter().any(|tag| filters.iter().any(|it| it.matches(tag))) {
                    bytes +=
                        element.tags.iter().map(|tag| tag.0.len() + tag.1.len()).sum::<usize>();
                    if bytes <= MAX_TAG_BYTES {
                        kept.extend(Kept::of(element));
                    }
                }
            })?;
            if bytes <= MAX_TAG_BYTES { Ok((kept, kinds)) } else { Err(Fault::TooLarge) }
        };
        let mut blobs = [Vec::new(), Vec::new()];
        pbf.scan(&pbf.blobs, search, |blob, (kept, kinds)| {
            blobs.iter_mut().zip(kinds).filter(|it| it.1).for_each(|(list, _)| list.push(blob));
            kept.into_iter().try_for_each(|element| push(name, &mut self.kept, element))
        })?;
        Ok(blobs)
    }

    fn members(&self, kind: Kind) -> impl Iterator<Item = i64> {
        self.kept.iter().filter(move |it| it.kind == kind).flat_map(|it| it.members.iter().copied())
    }

    fn find_ways(&mut self, pbf: &Pbf, blobs: &[Blob], name: &str) -> Result<()> {
        let ids = sorted(name, self.members(Kind::Relation))?;
        let keep = |index: usize, nodes| drop(self.ways.insert(ids[index], nodes));
        find(pbf, blobs, (Kind::Way, &ids), |way| way.members.clone(), keep)
    }

    fn find_nodes(&mut self, pbf: &Pbf, blobs: &[Blob], name: &str) -> Result<()> {
        let in_rings = self.ways.values().flatten().copied();
        self.nodes = sorted(name, self.members(Kind::Way).chain(in_rings))?;
        self.points = collect(name, self.nodes.iter().map(|_| (f64::NAN, f64::NAN)))?;
        let keep = |index: usize, point| self.points[index] = point;
        find(pbf, blobs, (Kind::Node, &self.nodes), |node| node.point, keep)
    }

    /// An element's shape. A line is cut where nodes are missing, and such a polygon has none.
    pub(super) fn shape(&self, element: &Kept) -> Option<Shape> {
        let polygon = |rings: &[Vec<i64>]| {
            let ring = |ring: &Vec<i64>| ring.iter().map(|&node| self.point(node)).collect();
            let rings: Vec<_> =
                rings.iter().filter(|it| it.len() > 3).map(ring).collect::<Option<_>>()?;
            (!rings.is_empty()).then(|| Shape { polygons: vec![rings], ..Shape::default() })
        };
        match element.kind {
            Kind::Node => Some(Shape::point(element.point)),
            Kind::Way if element.is_polygon => polygon(&[element.members.to_vec()]),
            Kind::Way => {
                let points: Vec<_> = element.members.iter().map(|&node| self.point(node)).collect();
                let runs = points.split(Option::is_none).filter(|run| run.len() > 1);
                let lines = runs.map(|run| run.iter().flatten().copied().collect()).collect();
                Some(Shape { lines, ..Shape::default() })
            }
            Kind::Relation => {
                // A way that is listed twice would cancel itself.
                let mut ways = element.members.to_vec();
                ways.sort_unstable();
                ways.dedup();
                let ways = ways.iter().map(|way| self.ways.get(way).map(Vec::as_slice));
                polygon(&rings::join(&ways.collect::<Option<Vec<_>>>()?)?)
            }
        }
    }

    /// Takes out the polygons that lack a way or a node, and gives them.
    pub(super) fn remove_broken(&mut self) -> Vec<Kept> {
        let mut kept = std::mem::take(&mut self.kept);
        let broken = kept.extract_if(.., |it| it.is_polygon && self.shape(it).is_none()).collect();
        self.kept = kept;
        broken
    }

    fn point(&self, node: i64) -> Option<Point> {
        Some(self.points[self.nodes.binary_search(&node).ok()?]).filter(|(lon, _)| !lon.is_nan())
    }
}

fn sorted(name: &str, ids: impl Iterator<Item = i64>) -> Result<Vec<i64>> {
    let mut ids = collect(name, ids)?;
    ids.sort_unstable();
    ids.dedup();
    Ok(ids)
}

/// Hands `keep` what `pick` takes from each element that has one of the sorted ids, with its index.
fn find<T: Send>(
    pbf: &Pbf,
    blobs: &[Blob],
    (kind, ids): (Kind, &[i64]),
    pick: impl Fn(&Element) -> T + Sync,
    mut keep: impl FnMut(usize, T),
) -> Result<()> {
    let search = |block: &Block| {
        let mut found = Vec::new();
        block.elements(&mut |element| {
            if element.kind == kind {
                found.extend(ids.binary_search(&element.id).map(|index| (index, pick(element))));
            }
        })?;
        Ok(found)
    };
    pbf.scan(if ids.is_empty() { &[] } else { blobs }, search, |_, found| {
        found.into_iter().for_each(|(index, picked)| keep(index, picked));
        Ok(())
    })
}
