//! A job's list of sources, or of targets.

use gridspread::{Cell, Source, memory};

use super::compact::Shared;
use super::overlap;
use super::place::{Label, Note, NoteKind, Place};

/// The most dropped places that a message names. The summary lists them all.
const NAMED: usize = 5;

/// The places that can be used, and what became of the others.
#[derive(Clone, Debug, Default)]
pub struct Resolved {
    /// Each has at least one cell.
    pub places: Shared<Place>,
    pub notes: Shared<Note>,
    /// What is doubtful in the files that list them.
    pub(crate) file_warnings: Vec<String>,
    /// Whether the last place only stands for a raster of start values.
    pub(crate) has_start_values: bool,
}

impl Resolved {
    /// Adds a place of one cell, numbered after all the others.
    pub(crate) fn append(&mut self, name: String, cell: Cell, start: f64) {
        let number = self.places.len() + self.dropped().count() + 1;
        self.places.extend([Place::new(Label::new(number, None, Some(name)), start, cell.into())]);
    }

    /// Adds the source that stands for a raster of start values, at the earliest of them.
    pub(crate) fn append_start_values(&mut self, cell: Cell, start: f64) {
        self.append("start values".into(), cell, start);
        self.has_start_values = true;
    }

    /// The notes on the places that were dropped.
    pub fn dropped(&self) -> impl Iterator<Item = &Note> {
        self.notes.iter().filter(|note| note.kind == NoteKind::Dropped)
    }

    /// Every label in the order given, with its index in `places` unless it was dropped.
    pub fn listed(&self) -> Vec<(&Label, Option<usize>)> {
        let kept = self.places.iter().enumerate().map(|(index, place)| (&place.label, Some(index)));
        let mut all = memory::collect(kept.chain(self.dropped().map(|note| (&note.label, None))));
        all.sort_unstable_by_key(|(label, _)| label.number);
        all
    }

    /// Each place as the source of a search of its own.
    pub(crate) fn starts(&self) -> impl Iterator<Item = Source> {
        self.places.iter().map(|it| Source::new(it.cells.each()).starting_at(it.start))
    }

    /// The places as the sources of one solve.
    pub(crate) fn seeds(&self) -> Vec<Source> {
        overlap::seeds(&self.places[..self.places.len() - usize::from(self.has_start_values)])
    }

    /// The cells of each place.
    pub(crate) fn cells(&self) -> Vec<&[Cell]> {
        memory::collect(self.places.iter().map(|place| &place.cells[..]))
    }

    /// What each place is called.
    pub fn names(&self) -> Vec<String> {
        memory::collect(self.places.iter().map(|place| place.label.text().into()))
    }

    /// A line for each of the first few dropped places.
    pub fn warnings(&self) -> Vec<String> {
        let mut lines: Vec<_> =
            self.dropped().take(NAMED).map(|note| note.message.to_string()).collect();
        if let more @ 1.. = self.dropped().count() - lines.len() {
            lines.push(format!("and {more} more like these"));
        }
        lines
    }
}
