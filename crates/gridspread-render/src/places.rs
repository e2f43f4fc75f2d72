//! What lies over the cells of a scene: places, routes and a walker.

use gridspread::Position;

use crate::colours::Rgb;
use crate::{Fact, Symbol};

/// Points as (row, column), where a cell's centre is at +0.5. A ring ends where it starts.
pub type Line = Vec<(f64, f64)>;

/// What stands for a place on a map, besides its outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Symbol(Symbol),
    /// Nothing but its name, as for a district.
    Outline,
    /// The piece on its cell, which then bears the place's number.
    Piece,
}

/// One place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marker {
    pub position: Position,
    /// What the command counts it as, from 1.
    pub number: usize,
    /// Written beside the marker where there is room. It may be empty.
    pub name: String,
    /// Its lines and rings, unless it is a point.
    pub outline: Vec<Line>,
    /// The time from which it is drawn, or 0 if it always is.
    pub since: f64,
}

impl Marker {
    pub(crate) fn shows_at(&self, time: f64) -> bool {
        self.since <= time.max(0.0)
    }
}

/// The places of one kind.
pub struct Places<'a> {
    /// In the singular, such as `"target"`.
    pub kind: &'static str,
    pub mark: Mark,
    /// Of its symbols, or of its outlines if it has no symbols.
    pub colour: Rgb,
    pub markers: Vec<Marker>,
    /// The figures of the marker at an index, its answer first. There can be millions of places, so
    /// they are found on request.
    pub facts: Box<dyn Fn(usize) -> Vec<Fact> + Sync + 'a>,
    /// Whether a map writes each answer beside its marker.
    pub writes_answer: bool,
}

impl Places<'_> {
    /// Places with no figures.
    pub fn new(kind: &'static str, mark: Mark, colour: Rgb, markers: Vec<Marker>) -> Self {
        Self { kind, mark, colour, markers, facts: Box::new(|_| Vec::new()), writes_answer: false }
    }

    pub(crate) fn symbol(&self) -> Option<Symbol> {
        match self.mark {
            Mark::Symbol(symbol) => Some(symbol),
            _ => None,
        }
    }

    /// The name of the marker at an index, or else such as "target 3".
    pub(crate) fn name(&self, index: usize) -> String {
        let Marker { name, number, .. } = &self.markers[index];
        if name.is_empty() { format!("{} {number}", self.kind) } else { name.clone() }
    }

    /// What a map writes beside the marker at an index, after its name.
    pub(crate) fn answer(&self, index: usize) -> Option<Fact> {
        self.writes_answer.then(|| (self.facts)(index).into_iter().next())?
    }
}

/// The way from one place to another.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    /// In the direction of travel. There are several where it crosses the seam of a map that wraps.
    pub lines: Vec<Line>,
    /// Where it starts and ends: an index into the scene's places, and one into their markers.
    pub ends: [(usize, usize); 2],
    pub cost: f64,
}

/// Someone who moves a cell a tick.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Walker {
    /// Its cell at each tick from 0. It stays on the last.
    pub cells: Vec<Position>,
    /// The move of each tick from 1.
    pub moves: Vec<&'static str>,
    /// Whether its last cell stays safe.
    pub escapes: bool,
}

impl Walker {
    pub fn at(&self, tick: f64) -> Position {
        self.cells[(tick as usize).min(self.cells.len() - 1)]
    }

    /// What it does in a tick, such as "move 2 of 5: up".
    pub fn deed(&self, tick: f64) -> String {
        let (tick, moves) = (tick as usize, self.moves.len());
        match tick {
            _ if !self.escapes => "no escape".into(),
            _ if tick > moves || moves == 0 => "the walker is safe".into(),
            0 => "the walker sets out".into(),
            _ => format!("move {tick} of {moves}: {}", self.moves[tick - 1]),
        }
    }
}
