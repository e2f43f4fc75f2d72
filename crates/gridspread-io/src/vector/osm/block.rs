//! The nodes, ways and relations in one block. Fields are numbered as in `osmformat.proto`.

use gridspread_geo::Point;
use protozero::field::FieldValue;

use super::message::{Fault, Parsed, each_field};

/// A key and a value.
pub(super) type Tag<'a> = (&'a str, &'a str);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Node,
    Way,
    Relation,
}

/// A node, a way or a relation, while it is visited.
pub(super) struct Element<'a> {
    pub kind: Kind,
    pub id: i64,
    pub tags: Vec<Tag<'a>>,
    /// A node's longitude and latitude.
    pub point: Point,
    /// A way's nodes, or the ways that make a relation's rings.
    pub members: Vec<i64>,
}

pub(super) struct Block<'a> {
    strings: Vec<&'a str>,
    groups: Vec<&'a [u8]>,
    /// The nanodegrees in a unit of its coordinates, and those at (0, 0).
    unit: f64,
    origin: Point,
}

type Visit<'v, 'a> = dyn FnMut(&Element<'a>) + 'v;

impl<'a> Block<'a> {
    pub(super) fn parse(bytes: &'a [u8]) -> Parsed<Self> {
        let mut block = Self { strings: vec![], groups: vec![], unit: 100.0, origin: (0.0, 0.0) };
        each_field(bytes, |number, value| {
            match number {
                1 => each_field(value.get_bytes()?, |_, text| {
                    block.strings.push(text.get_string()?);
                    Ok(())
                })?,
                2 => block.groups.push(value.get_bytes()?),
                17 => block.unit = value.get_int32()?.into(),
                19 => block.origin.1 = value.get_int64()? as f64,
                20 => block.origin.0 = value.get_int64()? as f64,
                _ => {}
            }
            Ok(())
        })?;
        Ok(block)
    }

    /// Visits each element, in the file's order.
    pub(super) fn elements(&self, visit: &mut Visit<'_, 'a>) -> Parsed<()> {
        self.groups.iter().try_for_each(|group| {
            each_field(group, |number, value| {
                match number {
                    1 => visit(&self.element(Kind::Node, value.get_bytes()?)?),
                    2 => self.dense_nodes(value.get_bytes()?, visit)?,
                    3 => visit(&self.element(Kind::Way, value.get_bytes()?)?),
                    4 => visit(&self.element(Kind::Relation, value.get_bytes()?)?),
                    _ => {}
                }
                Ok(())
            })
        })
    }

    fn element(&self, kind: Kind, message: &[u8]) -> Parsed<Element<'a>> {
        let (mut id, mut lon, mut lat, mut members) = (0, 0, 0, Vec::new());
        let [mut keys, mut values, mut roles, mut types]: [Vec<u32>; 4] = Default::default();
        each_field(message, |number, value| {
            match (number, kind) {
                (1, Kind::Node) => id = value.get_sint64()?,
                (1, _) => id = value.get_int64()?,
                (2, _) => add_indices(&value, &mut keys)?,
                (3, _) => add_indices(&value, &mut values)?,
                (8, Kind::Node) => lat = value.get_sint64()?,
                (9, Kind::Node) => lon = value.get_sint64()?,
                (8, Kind::Way) | (9, Kind::Relation) => add_deltas(&value, &mut members)?,
                (8, Kind::Relation) => add_indices(&value, &mut roles)?,
                (10, Kind::Relation) => add_indices(&value, &mut types)?,
                _ => {}
            }
            Ok(())
        })?;
        let is_listed = |list: &[u32]| kind != Kind::Relation || list.len() == members.len();
        if keys.len() != values.len() || !is_listed(&roles) || !is_listed(&types) {
            return Err(Fault::Damaged);
        }
        if kind == Kind::Relation {
            members = self.ring_ways(&members, &roles, &types)?;
        }
        let tags = keys.iter().zip(&values).map(|(&key, &value)| self.tag(key, value));
        let tags = tags.collect::<Parsed<_>>()?;
        Ok(Element { kind, id, tags, point: self.point(lon, lat), members })
    }

    fn ring_ways(&self, members: &[i64], roles: &[u32], types: &[u32]) -> Parsed<Vec<i64>> {
        const WAY: u32 = 1;
        let mut ways = Vec::new();
        for ((&id, &role), &kind) in members.iter().zip(roles).zip(types) {
            if kind == WAY && ["outer", "inner", ""].contains(&self.string(role)?) {
                ways.push(id);
            }
        }
        Ok(ways)
    }

    fn dense_nodes(&self, message: &[u8], visit: &mut Visit<'_, 'a>) -> Parsed<()> {
        let ([mut ids, mut lats, mut lons], mut tags) = Default::default();
        each_field(message, |number, value| match number {
            1 => add_deltas(&value, &mut ids),
            8 => add_deltas(&value, &mut lats),
            9 => add_deltas(&value, &mut lons),
            10 => add_indices(&value, &mut tags),
            _ => Ok(()),
        })?;
        if lats.len() != ids.len() || lons.len() != ids.len() {
            return Err(Fault::Damaged);
        }
        let mut tags = tags.into_iter();
        for ((id, lon), lat) in ids.into_iter().zip(lons).zip(lats) {
            let (kind, point) = (Kind::Node, self.point(lon, lat));
            let mut node = Element { kind, id, tags: Vec::new(), point, members: Vec::new() };
            // A key of 0 ends each node's tags.
            while let Some(key @ 1..) = tags.next() {
                node.tags.push(self.tag(key, tags.next().ok_or(Fault::Damaged)?)?);
            }
            visit(&node);
        }
        Ok(())
    }

    fn point(&self, lon: i64, lat: i64) -> Point {
        let degrees = |origin: f64, units: i64| (origin + self.unit * units as f64) / 1e9;
        (degrees(self.origin.0, lon), degrees(self.origin.1, lat))
    }

    fn tag(&self, key: u32, value: u32) -> Parsed<Tag<'a>> {
        Ok((self.string(key)?, self.string(value)?))
    }

    fn string(&self, index: u32) -> Parsed<&'a str> {
        self.strings.get(index as usize).copied().ok_or(Fault::Damaged)
    }
}

fn add_indices(field: &FieldValue, list: &mut Vec<u32>) -> Parsed<()> {
    for index in field.get_repeated_uint32()? {
        list.push(index?);
    }
    Ok(())
}

/// Each number is stored as its difference from the last.
fn add_deltas(field: &FieldValue, list: &mut Vec<i64>) -> Parsed<()> {
    for delta in field.get_repeated_sint64()? {
        list.push(list.last().map_or(0, |&last| last).wrapping_add(delta?));
    }
    Ok(())
}
