//! A source or a target on the grid, and what is said about it.

use std::fmt;

use gridspread::Cell;
use gridspread_geo::Shape;
use gridspread_io::Field;
use serde::{Serialize, Serializer};

use super::cells::Cells;
use super::compact::CompactText;
use crate::options::{flag, spell};
use crate::words::plain;

/// What a place is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Source,
    Target,
    /// Where a new source might go.
    Candidate,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Source => "source",
            Self::Target => "target",
            Self::Candidate => "candidate",
        })
    }
}

/// What a place is called in every output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Label {
    /// Its position in the list, from 1. Dropped places keep theirs, so no other moves.
    pub number: usize,
    /// The user's id, or else the number.
    pub id: CompactText,
    pub name: Option<CompactText>,
}

impl Label {
    pub(crate) fn new(number: usize, id: Option<String>, name: Option<String>) -> Self {
        let id = id.unwrap_or_else(|| number.to_string()).into();
        Self { number, id, name: name.map(CompactText::from) }
    }

    /// The name, or else the id.
    pub fn text(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.id)
    }

    /// The id and the name, for a row of a table.
    pub(crate) fn fields(&self) -> [Field; 2] {
        let field = |text: &CompactText| Field::Text(text.to_string());
        [field(&self.id), self.name.as_ref().map_or(Field::Empty, field)]
    }

    /// Whether it says more than its number.
    pub fn is_named(&self) -> bool {
        self.name.is_some() || *self.id != self.number.to_string()
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(f, "{} ({})", plain(&self.id), plain(name)),
            None => f.write_str(&plain(&self.id)),
        }
    }
}

/// One source or target, however many cells it covers.
#[derive(Clone, Debug)]
pub struct Place {
    pub label: Label,
    pub start: f64,
    /// Its open cells.
    pub cells: Cells,
    pub(super) extras: Option<Box<Extras>>,
}

/// What a place has only if the job asks for it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Extras {
    pub shape: Option<Shape>,
    pub amount: Option<f64>,
}

impl Place {
    pub(super) fn new(label: Label, start: f64, cells: Cells) -> Self {
        Self { label, start, cells, extras: None }
    }

    /// Its exact geometry: none for a value of a raster, and a centre once snapped.
    pub fn shape(&self) -> Option<&Shape> {
        self.extras.as_ref()?.shape.as_ref()
    }

    /// The number in the field that the job named, such as a clinic's beds.
    pub fn amount(&self) -> Option<f64> {
        self.extras.as_ref()?.amount
    }

    /// A cell that stands for it on a map and in a list.
    pub fn anchor(&self) -> Cell {
        self.cells.middle()
    }

    pub fn summary(&self) -> PlaceSummary {
        let (row, col) = self.anchor();
        PlaceSummary { label: self.label.clone(), row, col, cells: self.cells.len() }
    }
}

/// A place, as a summary lists it.
#[derive(Clone, Debug, Serialize)]
pub struct PlaceSummary {
    #[serde(flatten)]
    pub label: Label,
    pub row: usize,
    pub col: usize,
    pub cells: usize,
}

/// What happened to a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum NoteKind {
    Dropped,
    Snapped,
    Shared,
}

/// Something that the user should know about a place.
#[derive(Clone, Debug, Serialize)]
pub struct Note {
    pub kind: NoteKind,
    pub role: Role,
    #[serde(flatten)]
    pub label: Label,
    /// A whole sentence that names the place.
    #[serde(serialize_with = "with_flags")]
    pub message: Box<str>,
}

/// JSON is the command's, whichever front end gives it.
fn with_flags<S: Serializer>(message: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&spell(message, flag))
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.kind, self.message)
    }
}
