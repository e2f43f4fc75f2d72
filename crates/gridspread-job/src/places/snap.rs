//! Keeps, moves or drops each place, and says why.

use gridspread::{Cell, stop};
use gridspread_geo::snap::nearest_open;
use gridspread_geo::{Frame, Point, Shape, centre};

use super::cells::{CellSet, Cells, Gathering, Run};
use super::place::{Extras, Label, Note, NoteKind, Place};
use super::resolved::Resolved;
use super::resolver::Resolver;
use crate::words::count;

/// A place as it was given, before it is known to be usable.
pub(super) struct Given<'a> {
    pub label: Label,
    pub start: f64,
    pub amount: Option<f64>,
    /// Laid on the grid. It is empty for a value of a raster.
    pub shape: Shape,
    /// Its cells, open or not.
    pub covered: Option<Cells>,
    /// The file and line, or the coordinates as typed.
    pub origin: &'a str,
    /// Its first vertex, for a hint about what may be wrong with it.
    pub typed: Option<(Point, &'a Frame)>,
}

pub(super) struct Snapper<'a> {
    resolver: &'a Resolver<'a>,
    /// The cells of areas that have been looked at, so that no overlap is looked at twice.
    asked: CellSet,
    closed: CellSet,
}

impl<'a> Snapper<'a> {
    pub fn new(resolver: &'a Resolver<'a>) -> Self {
        Self { resolver, asked: CellSet::default(), closed: CellSet::default() }
    }

    pub fn place(&mut self, mut given: Given, resolved: &mut Resolved) {
        let Resolver { role, placing, .. } = *self.resolver;
        let mut cells = given.covered.as_ref().and_then(|covered| self.open_among(covered));
        if cells.is_none() {
            let (moved, what) = self.rescue(&given);
            let kind = if moved.is_some() { NoteKind::Snapped } else { NoteKind::Dropped };
            let message = format!("{role} {} at {} {what}", given.label, given.origin).into();
            resolved.notes.extend([Note { kind, role, label: given.label.clone(), message }]);
            given.shape = moved.map(|cell| Shape::point(centre(cell))).unwrap_or_default();
            cells = moved.map(Cells::from);
        }
        let Shape { points, lines, polygons } = &given.shape;
        let has_outline = !(lines.is_empty() && polygons.is_empty());
        let shape =
            (has_outline || placing.keeps_shapes && !points.is_empty()).then_some(given.shape);
        let extras = Extras { shape, amount: given.amount };
        let extras = (extras != Extras::default()).then(|| Box::new(extras));
        let place = |cells| Place { label: given.label, start: given.start, cells, extras };
        resolved.places.extend(cells.map(place));
    }

    fn open_among(&mut self, covered: &Cells) -> Option<Cells> {
        let is_open = self.resolver.open;
        if covered.len() == 1 {
            return is_open(covered[0]).then(|| covered.clone());
        }
        let mut open = Gathering::default();
        for run in covered.runs() {
            stop::checkpoint();
            let new = self.asked.outside(run).flat_map(Run::cells);
            new.filter(|&cell| !is_open(cell)).for_each(|cell| self.closed.insert(Run::of(cell)));
            self.asked.insert(run);
            self.closed.outside(run).for_each(|part| open.add_run(part));
        }
        open.finish()
    }

    /// Where a place that has no open cell is moved to, if anywhere, and what happened.
    fn rescue(&self, Given { shape, covered, typed, .. }: &Given) -> (Option<Cell>, String) {
        let Resolver { map, snap, open, .. } = *self.resolver;
        let fault = match (covered, typed) {
            (None, None) => return (None, "has no coordinates".into()),
            (None, _) => "is off the raster",
            _ => "is on a barrier",
        };
        let spots = shape.vertices().chain(covered.iter().flat_map(Cells::each).map(centre));
        let spots = spots.inspect(|_| stop::checkpoint());
        if let Some((row, col)) = snap.and_then(|reach| nearest_open(map.shape, spots, reach, open))
        {
            return (Some((row, col)), format!("{fault}, and moved to row {row}, column {col}"));
        }
        let advice = match (*typed, snap) {
            (Some((point, frame)), _) if covered.is_none() => map.why_off(point, frame),
            (_, Some(reach)) => format!(", with no open cell within {}", count(reach, "cell")),
            (_, None) => "; `$snap` moves it to the nearest open cell".into(),
        };
        (None, format!("{fault}{advice}"))
    }
}
