//! The sources, or the targets, as things to add, move and remove.

use gridspread::Cell;
use gridspread_geo::{Map, Shape, centre};
use gridspread_io::Field;
use serde_json::{Value, json};

use super::command::CommandLine;
use super::edit::PlaceList;
use super::tables::{csv, text_or_empty, wkt};
use crate::error::{Error, Result};
use crate::places::{Place, Role};

/// A longer list of the user's own can only be added to.
const MOST_MOVABLE: usize = 5000;

#[derive(Clone, Debug)]
pub(super) struct Pins {
    list: PlaceList,
    /// By key. The user's own come first.
    pins: Vec<Option<Pin>>,
    /// How many of those are the user's own.
    given: usize,
    /// Whether the user's flags still say where those are.
    keeps_flags: bool,
    /// Whether the job has no other start.
    is_needed: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Pin {
    pub id: String,
    name: Option<String>,
    start: f64,
    capacity: Option<f64>,
    /// The cell that it is held by.
    pub cell: Cell,
    shape: Shape,
}

impl PlaceList {
    pub(super) fn flags(self) -> [&'static str; 3] {
        match self {
            Self::Sources => ["from", "from-xy", "from-lonlat"],
            Self::Targets => ["to", "to-xy", "to-lonlat"],
        }
    }

    pub(super) fn role(self) -> Role {
        match self {
            Self::Sources => Role::Source,
            Self::Targets => Role::Target,
        }
    }
}

impl Pins {
    /// `places` are those that `line` gave.
    pub fn new(list: PlaceList, places: &[Place], line: &CommandLine) -> Self {
        let movable = if places.len() > MOST_MOVABLE { &[] } else { places };
        let pins = movable.iter().map(|place| Some(Pin::of(place))).collect();
        let keeps_flags = line.has_any(&list.flags());
        let is_needed = list == PlaceList::Sources && !line.has_any(&["start-values", "site"]);
        Self { list, pins, given: movable.len(), keeps_flags, is_needed }
    }

    pub fn add(&mut self, cell: Cell, capacity: Option<f64>) {
        let ids = (self.pins.len() - self.given + 1..).map(|number| format!("new {number}"));
        let mut free = ids.filter(|id| self.pins.iter().flatten().all(|pin| pin.id != *id));
        let (id, shape) = (free.next().expect("numbers do not end"), Shape::point(centre(cell)));
        self.pins.push(Some(Pin { id, name: None, start: 0.0, capacity, cell, shape }));
    }

    pub fn move_to(&mut self, key: usize, cell: Cell) -> Result<()> {
        let pin = self.take(key)?;
        self.pins[key] = Some(pin.moved_to(cell));
        Ok(())
    }

    pub fn remove(&mut self, key: usize) -> Result<()> {
        self.take(key)?;
        let is_empty = !self.keeps_flags && self.pins.iter().all(Option::is_none);
        if is_empty && self.is_needed {
            return Err(Error::input("a spread needs somewhere to start: move this one instead"));
        }
        Ok(())
    }

    fn take(&mut self, key: usize) -> Result<Pin> {
        self.keeps_flags &= key >= self.given;
        let pin = self.pins.get_mut(key).and_then(Option::take);
        pin.ok_or_else(|| Error::input(format!("there is no such {}", self.list.role())))
    }

    /// The one with this key, or else the newest.
    pub fn get(&self, key: Option<usize>) -> Option<&Pin> {
        key.map_or(self.pins.last(), |key| self.pins.get(key))?.as_ref()
    }

    /// Adds a table of the new places to `line` or, once one of the user's own has changed, puts a
    /// table of them all in place of the user's flags.
    pub fn write(&self, line: &mut CommandLine, map: &Map) {
        if !self.keeps_flags {
            self.list.flags().into_iter().for_each(|flag| drop(line.remove(flag)));
        }
        let pins = &self.pins[if self.keeps_flags { self.given } else { 0 }..];
        if pins.iter().any(Option::is_some) {
            let header = ["id", "name", "start", line.value("capacity").unwrap_or_default(), "wkt"];
            let table = csv(header, pins.iter().flatten().map(|pin| pin.row(map)));
            line.add_file(self.list.flags()[0], &format!("{}s.csv", self.list.role()), table);
        }
    }

    /// Whether any edit has touched the list.
    pub fn differs_from(&self, first: &Self) -> bool {
        let cells =
            |pins: &Self| Vec::from_iter(pins.pins.iter().map(|it| Some(it.as_ref()?.cell)));
        cells(self) != cells(first)
    }

    /// For the page.
    pub fn handles(&self) -> impl Iterator<Item = Value> {
        let pins = self.pins.iter().enumerate().filter_map(|(key, pin)| Some((key, pin.as_ref()?)));
        pins.map(|(key, pin)| json!({ "list": self.list, "key": key, "cell": pin.cell }))
    }
}

impl Pin {
    fn of(place: &Place) -> Self {
        let (label, cell) = (&place.label, place.anchor());
        let shape = match place.shape() {
            Some(shape) => shape.clone(),
            None if place.cells.len() == 1 => Shape::point(centre(cell)),
            None => outline(&place.cells),
        };
        let (id, name) = (label.id.to_string(), label.name.as_deref().map(String::from));
        Self { id, name, start: place.start, capacity: place.amount(), cell, shape }
    }

    fn moved_to(mut self, cell: Cell) -> Self {
        let ((row, col), (to_row, to_col)) = (centre(self.cell), centre(cell));
        let Shape { points, lines, polygons } = &mut self.shape;
        let paths = lines.iter_mut().chain(polygons.iter_mut().flatten());
        for spot in points.iter_mut().chain(paths.flatten()) {
            *spot = (spot.0 + to_row - row, spot.1 + to_col - col);
        }
        Self { cell, ..self }
    }

    fn row(&self, map: &Map) -> [Field; 5] {
        let number = |number: Option<f64>| number.map_or(Field::Empty, Field::Number);
        [
            Field::Text(self.id.clone()),
            text_or_empty(self.name.as_deref()),
            number(Some(self.start).filter(|&start| start != 0.0)),
            number(self.capacity),
            wkt(self.shape.clone(), map),
        ]
    }
}

/// A rectangle just inside each run of cells, which covers those cells and no others.
fn outline(cells: &[Cell]) -> Shape {
    const INSET: f64 = 0.125;
    let rectangle = |run: &[Cell]| {
        let (top, left) = (run[0].0 as f64 + INSET, run[0].1 as f64 + INSET);
        let (bottom, right) = (top + 1.0 - 2.0 * INSET, left + run.len() as f64 - 2.0 * INSET);
        vec![vec![(top, left), (bottom, left), (bottom, right), (top, right), (top, left)]]
    };
    let runs = cells.chunk_by(|&(row, col), &next| next == (row, col + 1));
    Shape { polygons: runs.map(rectangle).collect(), ..Shape::default() }
}
