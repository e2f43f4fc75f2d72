//! OpenStreetMap's `.pbf`. A layer is all that has a tag, and its fields are its other tags.

mod blobs;
mod block;
mod extract;
mod filter;
mod message;
mod rings;

use std::collections::BTreeSet;

use gridspread_geo::Frame;

use self::blobs::Pbf;
use self::block::Kind;
use self::extract::{Extract, Kept};
use self::filter::Filter;
use super::Wanted;
use super::layer::{Layer, Record, Records, Visit};
use crate::file::selector::Selector;
use crate::{File, Result};

/// The first blob's header starts with its type.
pub(super) fn is_one(file: &File) -> bool {
    file.head().get(4..).is_some_and(|header| header.starts_with(b"\x0a\x09OSMHeader"))
}

pub(super) fn open(
    file: File,
    selector: &mut Selector,
    wanted: Wanted,
    threads: usize,
) -> Result<Layer> {
    let (pbf, layer) = (Pbf::open(file, threads)?, Filter::take(selector));
    let name = selector.file();
    let filters: Vec<_> = match &layer {
        Some(layer) => vec![Filter::parse(layer)],
        None => wanted.osm_layers.iter().map(|layer| Filter::parse(layer)).collect(),
    };
    if filters.is_empty() {
        let advice = format!("name a tag, as in {name}:amenity=clinic,hospital");
        return Err(selector.error(format!("{advice}; {}", filter::commonest_keys(&pbf)?)));
    }
    let mut extract = Extract::read(&pbf, &filters, name)?;
    // An extract may have no water, but an option that needs classes needs features too.
    let needed =
        layer.as_deref().or(wanted.class_fields.first().and(wanted.osm_layers.first().copied()));
    if let Some(layer) = needed.filter(|_| extract.kept.is_empty()) {
        return Err(selector.error(filter::why_empty(&pbf, layer)?));
    }
    // Collecting into a set would first list every tag.
    let mut distinct = BTreeSet::new();
    distinct.extend(extract.kept.iter().flat_map(Kept::tags).map(|(key, _)| key));
    let fields: Vec<_> = distinct.into_iter().map(str::to_owned).collect();
    let warnings = Vec::from_iter(left_out(name, &extract.remove_broken()));
    let records = Box::new(Elements { extract, keys: fields.clone() });
    Ok(Layer { frame: Some(Frame::LonLat), fields, key: None, warnings, records })
}

fn left_out(name: &str, broken: &[Kept]) -> Option<String> {
    let (kind, id) = origin(broken.first()?);
    let which = match broken.len() - 1 {
        0 => format!("the polygon of {kind} {id} is"),
        more => format!("the polygons of {kind} {id} and {more} more are"),
    };
    Some(format!("{name}: {which} left out, since the extract lacks part of the outline"))
}

fn origin(element: &Kept) -> (&'static str, i64) {
    let kind = match element.kind {
        Kind::Node => "node",
        Kind::Way => "way",
        Kind::Relation => "relation",
    };
    (kind, element.id)
}

struct Elements {
    extract: Extract,
    /// In order.
    keys: Vec<String>,
}

impl Records for Elements {
    fn read(&mut self, needed: &[bool], visit: &mut Visit) -> Result<()> {
        let value = |(key, value): (&str, &str)| {
            let field = self.keys.binary_search_by_key(&key, String::as_str).ok()?;
            needed[field].then(|| (field, value.into()))
        };
        self.extract.kept.iter().try_for_each(|element| {
            let shape = self.extract.shape(element).unwrap_or_default();
            let values = element.tags().filter_map(value).collect();
            visit(Record { origin: origin(element), shape, values })
        })
    }
}
