//! Keeps, moves or drops each place, and says why.

use std::collections::HashMap;

use gridspread::Cell;
use gridspread_io::{Crs, Frame, Point};

use super::places::{Candidate, Note, NoteKind, Place, Resolved, Role};
use super::{Map, Shape, Spot, centre};
use crate::words::{count, rounded};

pub(super) struct Settler<'a> {
    pub map: &'a Map,
    pub role: Role,
    pub snap: Option<usize>,
    pub open: &'a dyn Fn(Cell) -> bool,
}

impl Settler<'_> {
    pub fn settle(&self, candidate: Candidate, resolved: &mut Resolved) {
        let Candidate { mut place, origin, typed } = candidate;
        let mut covered = std::mem::take(&mut place.cells);
        place.shape.cover(self.map.shape, |cell| covered.push(cell));
        covered.sort_unstable();
        covered.dedup();
        place.cells = covered.iter().copied().filter(|&cell| (self.open)(cell)).collect();
        if place.cells.is_empty() {
            let (kind, what) = self.rescue(&mut place, &covered, typed);
            let message = format!("{} {} at {origin} {what}", self.role, place.label);
            resolved.notes.push(Note {
                kind,
                role: self.role,
                label: place.label.clone(),
                message,
            });
        }
        if !place.cells.is_empty() {
            resolved.places.push(place);
        }
    }

    /// Snaps a place that has no open cell, if it can, and says what happened.
    fn rescue(
        &self,
        place: &mut Place,
        covered: &[Cell],
        typed: Option<(Point, Frame)>,
    ) -> (NoteKind, String) {
        let fault = match (covered, &typed) {
            ([], None) => return (NoteKind::Dropped, "has no coordinates".into()),
            ([], _) => "is off the raster",
            _ => "is on a barrier",
        };
        let spots = place.shape.spots().chain(covered.iter().map(|&cell| centre(cell)));
        if let Some((row, col)) = self.snap.and_then(|reach| self.nearest_open(spots, reach)) {
            place.cells = vec![(row, col)];
            place.shape = Shape::point(centre((row, col)));
            return (NoteKind::Snapped, format!("{fault}, and moved to row {row}, column {col}"));
        }
        let advice = match (typed, self.snap) {
            (Some((point, frame)), _) if covered.is_empty() => self.why_off(point, &frame),
            (_, Some(reach)) => format!(", with no open cell within {}", count(reach, "cell")),
            (_, None) => "; `--snap` moves it to the nearest open cell".into(),
        };
        (NoteKind::Dropped, format!("{fault}{advice}"))
    }

    /// The open cell nearest to any of `spots`, at most `reach` rows and columns from it.
    fn nearest_open(&self, spots: impl Iterator<Item = Spot>, reach: usize) -> Option<Cell> {
        let mut best: Option<(f64, Cell)> = None;
        for spot in spots {
            // Windows double, so that a generous reach costs only the distance that is needed.
            let mut radius = 1.0_f64;
            loop {
                let limit =
                    best.map_or(f64::MAX, |(distance, _)| distance.ceil()).min(reach as f64);
                for cell in self.window(spot, radius.min(limit)).filter(|&cell| (self.open)(cell)) {
                    let (row, col) = centre(cell);
                    let found = ((row - spot.0).hypot(col - spot.1), cell);
                    best = best.filter(|best| *best <= found).or(Some(found));
                }
                if radius >= limit {
                    break;
                }
                radius *= 2.0;
            }
        }
        best.map(|(_, cell)| cell)
    }

    fn window(&self, (row, col): Spot, radius: f64) -> impl Iterator<Item = Cell> {
        let span = move |at: f64, count: usize| {
            (at.floor() - radius) as usize..((at.floor() + radius + 1.0) as usize).min(count)
        };
        let (rows, cols) = self.map.shape;
        span(row, rows).flat_map(move |row| span(col, cols).map(move |col| (row, col)))
    }

    /// The likeliest slip behind a point that is off the raster, or else where the raster is.
    fn why_off(&self, (x, y): Point, frame: &Frame) -> String {
        let map = self.map;
        let fits = |point, frame: &Frame| {
            map.locate(point, frame).and_then(|spot| map.cell(spot)).is_some()
        };
        let in_degrees = match frame {
            Frame::Cells => false,
            Frame::Map => map.crs().is_some_and(Crs::is_lonlat),
            Frame::Crs(crs) => crs.is_lonlat(),
            _ => map.crs().is_some(),
        };
        let pair = if in_degrees { "lon and lat" } else { "x and y" };
        let (rows, cols) = map.shape;
        match frame {
            Frame::Cells if map.georef.is_some() && fits((y, x), &Frame::Map) => {
                "; it would fit as map coordinates, which are not rows and columns".into()
            }
            Frame::Cells => {
                format!(", which has rows 0 to {} and columns 0 to {}", rows - 1, cols - 1)
            }
            _ if fits((y, x), frame) => format!("; it would fit with {pair} swapped"),
            Frame::Map if fits((x, y), &Frame::LonLat) => "; it would fit as lon and lat".into(),
            _ if map.georef.is_none() => {
                format!(
                    ", which has no map coordinates: x runs from 0 to {cols} and y from 0 to {rows}"
                )
            }
            _ => {
                let middle = map.xy((rows as f64 / 2.0, cols as f64 / 2.0));
                let (x, y) = map.centre_lonlat().filter(|_| in_degrees).unwrap_or(middle);
                format!(", whose centre has {pair} {}, {}", rounded(x), rounded(y))
            }
        }
    }
}

/// A note on each place that shares a cell with one listed before it.
pub(super) fn shared_cells(places: &[Place], map: &Map, role: Role) -> Vec<Note> {
    if places.len() < 2 {
        return Vec::new();
    }
    // A bit a cell finds the few that are contested, however many cells the places cover.
    let (rows, cols) = map.shape;
    let mut seen = vec![0u64; (rows * cols).div_ceil(64)];
    let mut owners: HashMap<Cell, Option<&Place>> = HashMap::new();
    for &(row, col) in places.iter().flat_map(|place| &place.cells) {
        let index = row * cols + col;
        let (word, bit) = (&mut seen[index / 64], 1 << (index % 64));
        if *word & bit != 0 {
            owners.insert((row, col), None);
        }
        *word |= bit;
    }
    let mut notes = Vec::new();
    for place in places {
        let mut clash = None;
        for cell in &place.cells {
            let owner = owners.get_mut(cell).map(|owner| *owner.get_or_insert(place));
            clash = clash.or(owner.filter(|owner| owner.label != place.label).zip(Some(*cell)));
        }
        notes.extend(clash.map(|(owner, (row, col))| {
            let (label, other) = (place.label.clone(), &owner.label);
            let message =
                format!("{role} {label} shares row {row}, column {col} with {role} {other}");
            Note { kind: NoteKind::Shared, role, label, message }
        }));
    }
    notes
}
