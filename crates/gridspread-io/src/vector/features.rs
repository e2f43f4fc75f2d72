//! All the features of one file, each with its id, name and properties.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use gridspread_geo::{Frame, Map};

use super::layer::{Layer, Record, spelt};
use super::read::{Collection, Source};
use super::wanted::Wanted;
use crate::file::limits::{MAX_RECORDS, too_many};
use crate::file::selector::Selector;
use crate::{Feature, Result, quoted};

/// The features in one file. Where the user named a field, it is the id, and no two share one.
#[derive(Clone, Debug)]
pub struct Features {
    /// What their coordinates mean.
    pub frame: Frame,
    /// In the file's order.
    pub features: Vec<Feature>,
    /// What was left out of the file.
    pub warnings: Vec<String>,
}

impl Collection for Features {
    fn collect(source: Source, selector: &Selector, wanted: Wanted, map: &Map) -> Result<Self> {
        if wanted.class_fields.is_empty() {
            selector.refuse_field()?;
        }
        let ((frame, mut features), warnings) = match source {
            Source::Text(listing) => (listing.described(selector)?, Vec::new()),
            Source::Layer(mut layer) => {
                let features = read_layer(&mut layer, selector)?;
                ((layer.frame, features), layer.warnings)
            }
        };
        if selector.rest().is_some() {
            features = merge(features, selector)?;
        }
        let vertices = features.iter().flat_map(|feature| feature.shape.vertices());
        Ok(Self { frame: map.settle(frame, vertices, selector.file())?, features, warnings })
    }
}

fn read_layer(layer: &mut Layer, selector: &Selector) -> Result<Vec<Feature>> {
    let Layer { fields, key, records, .. } = layer;
    let (id, mut features) = (selector.field(fields, &[])?, Vec::new());
    records.read(&vec![true; fields.len()], &mut |record| {
        if features.len() == MAX_RECORDS {
            return Err(too_many(selector.file(), MAX_RECORDS, "features"));
        }
        let Record { origin: (kind, number), shape, values } = record;
        let value = |field| values.iter().find(|it| Some(it.0) == field).map(|it| it.1.clone());
        let (chosen, own) = (value(id), value(*key));
        let others = values.into_iter().filter(|&(field, _)| Some(field) != *key);
        let properties = others.map(|(field, value)| (fields[field].clone(), value)).collect();
        let origin = format!("{kind} {number}");
        let mut feature = Feature { shape, properties, origin, ..Feature::default() };
        feature
            .describe(None)
            .map_err(|why| selector.error(format!("{}: {why}", feature.origin)))?;
        feature.id = match id {
            Some(_) => chosen.as_ref().map(spelt).filter(|id| !id.is_empty()),
            None => feature.id.or(own.as_ref().map(spelt)),
        };
        gridspread::memory::push(&mut features, feature);
        Ok(())
    })?;
    Ok(features)
}

/// Makes one feature of those that share an id. It has the name and the properties of the first.
fn merge(features: Vec<Feature>, selector: &Selector) -> Result<Vec<Feature>> {
    let (mut merged, mut indices) = (Vec::<Feature>::new(), HashMap::new());
    for feature in features {
        match feature.id.clone().map(|id| indices.entry(id)) {
            Some(Entry::Occupied(entry)) => {
                let first: &mut Feature = &mut merged[*entry.get()];
                if first.start.zip(feature.start).is_some_and(|(one, other)| one != other) {
                    let (one, other, id) = (&first.origin, feature.origin, quoted(entry.key()));
                    let message = format!("{one} and {other} share the id {id}, but not a start");
                    return Err(selector.error(message));
                }
                first.start = first.start.or(feature.start);
                first.shape.append(feature.shape);
                continue;
            }
            Some(Entry::Vacant(entry)) => drop(entry.insert(merged.len())),
            None => {}
        }
        merged.push(feature);
    }
    Ok(merged)
}
