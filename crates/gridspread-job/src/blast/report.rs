//! What a blast run says, as text and as JSON.

use std::{fmt, iter};

use gridspread::blast::{
    BlastTimeline, Detonation, Escape, Move, Moves, Placements, Square, Trigger,
};
use gridspread::{Cell, Grid, Monitor, Timeline};
use gridspread_io::blast::Symbols;
use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value, json};

use super::options::BlastQuery;
use super::run::BlastRun;
use crate::error::Result;
use crate::words::count;

/// Up to this many cells, JSON holds every detail without being asked.
const DETAILED_CELLS: usize = 256 * 256;
/// The most places that a line of text names.
const NAMED_PLACES: usize = 10;

/// The answers. Grids are read from the run as they are written out.
pub struct BlastSummary<'r> {
    run: &'r BlastRun,
    safe: u64,
    map: Option<Vec<String>>,
    state: Option<(u64, Vec<String>)>,
    detail: bool,
    timeline: Option<&'r BlastTimeline>,
    escape: Option<Flight>,
    bombing: Option<Bombing>,
}

/// Where to lay one more bomb.
struct Bombing {
    placements: Placements,
    /// The best places that the walker survives, if there is a walker.
    survived: Option<Vec<Cell>>,
}

impl Bombing {
    fn best(&self) -> Box<dyn Iterator<Item = Cell> + '_> {
        match &self.survived {
            Some(cells) => Box::new(cells.iter().copied()),
            None => Box::new(self.placements.best()),
        }
    }
}

/// What becomes of the walker.
struct Flight {
    walker: Cell,
    route: Option<Escape>,
    surviving_moves: Moves,
}

impl BlastRun {
    pub(super) fn summarise(
        &self,
        query: &BlastQuery,
        monitor: Monitor,
    ) -> Result<BlastSummary<'_>> {
        let BlastQuery { map, at, detail, escape, best_bomb, .. } = *query;
        let needs_timeline = detail || at.is_some() || self.safe.is_none() || self.is_small();
        let timeline = needs_timeline.then(|| self.timeline(monitor)).transpose()?;
        let bombing = best_bomb.then(|| -> Result<_> {
            // A fuse of 0 kills any walker, and the job has warned of that.
            let walker = escape.filter(|_| self.blast.fuse > 0);
            let survived = walker.map(|walker| self.best_survived(walker, None, None, monitor));
            Ok(Bombing { placements: self.placements(None)?, survived: survived.transpose()? })
        });
        let escape = escape.map(|walker| -> Result<_> {
            let (route, surviving_moves) =
                (self.escape(walker, monitor)?, self.surviving_moves(walker, monitor)?);
            Ok(Flight { walker, route, surviving_moves })
        });
        Ok(BlastSummary {
            run: self,
            safe: self.safe_count(),
            map: map.then(|| self.hit_map()),
            state: at.map(|tick| self.text(tick, query).map(|rows| (tick, rows))).transpose()?,
            detail,
            timeline,
            escape: escape.transpose()?,
            bombing: bombing.transpose()?,
        })
    }

    fn is_small(&self) -> bool {
        self.blast.board.as_slice().len() <= DETAILED_CELLS
    }
}

/// A list that is made as it is written.
struct Lazy<F>(F);

impl<F: Fn() -> I, I: IntoIterator<Item: Serialize>> Serialize for Lazy<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

fn table<T: Serialize>(
    (rows, cols): (usize, usize),
    value: impl Fn(Cell) -> T + Copy,
) -> impl Serialize {
    Lazy(move || {
        (0..rows).map(move |row| Lazy(move || (0..cols).map(move |col| value((row, col)))))
    })
}

fn set_off_by(detonation: &Option<Detonation>) -> Value {
    match detonation.map(|detonation| detonation.trigger) {
        Some(Trigger::Bomb(bomb)) => json!(bomb + 1),
        Some(Trigger::Flame) => json!("flame"),
        _ => Value::Null,
    }
}

impl Serialize for BlastSummary<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut object, place) = (serializer.serialize_map(None)?, self.run.setting.summary());
        object.serialize_entry("rows", &place.rows)?;
        object.serialize_entry("cols", &place.cols)?;
        object.serialize_entry("crs", &place.crs)?;
        object.serialize_entry("centre_lonlat", &place.centre_lonlat)?;
        object.serialize_entry("safe", &self.safe)?;
        object.serialize_entry("solve_seconds", &self.run.setting.solve_seconds)?;
        if let Some(matches) = &self.run.matches {
            object.serialize_entry("matches", matches)?;
        }
        if let Some(comparison) = &self.run.comparison {
            object.serialize_entry("methods", comparison)?;
        }
        if let Some(map) = &self.map {
            object.serialize_entry("map", map)?;
        }
        if let Some(timeline) = self.timeline {
            self.serialize_timeline(timeline, &mut object)?;
        }
        if let Some(Flight { route, surviving_moves, .. }) = &self.escape {
            let route = route.as_ref().map(|route| {
                let (cells, moves) =
                    (Lazy(|| route.cells()), Lazy(|| route.moves().map(Move::name)));
                json!({"ticks": route.ticks(), "cells": cells, "moves": moves})
            });
            object.serialize_entry("escape", &route)?;
            object.serialize_entry(
                "surviving_moves",
                &Lazy(|| surviving_moves.iter().map(Move::name)),
            )?;
        }
        if let Some(bombing @ Bombing { placements, .. }) = &self.bombing {
            let cells = |cell| placements.get(cell).map(|damage| damage.cells);
            let crates = |cell| placements.get(cell).map(|damage| damage.crates);
            object.serialize_entry("best_bomb", &Lazy(|| bombing.best()))?;
            object.serialize_entry("cells_hit", &table(self.run.setting.map.shape, cells))?;
            object.serialize_entry("crates_hit", &table(self.run.setting.map.shape, crates))?;
        }
        object.end()
    }
}

impl BlastSummary<'_> {
    fn serialize_timeline<M: SerializeMap>(
        &self,
        timeline: &BlastTimeline,
        object: &mut M,
    ) -> Result<(), M::Error> {
        let (shape, detonations) = (self.run.setting.map.shape, timeline.detonations());
        if let Some((tick, rows)) = &self.state {
            let counts = timeline.counts(*tick);
            object.serialize_entry("at", tick)?;
            object.serialize_entry("clear", &(counts[0] as u64))?;
            object.serialize_entry("in_flames", &(counts[1] as u64))?;
            object.serialize_entry("state", rows)?;
        }
        let ticks = Lazy(|| detonations.iter().map(|it| it.map(|detonation| detonation.tick)));
        object.serialize_entry("end", &timeline.end())?;
        object.serialize_entry("first_hit", &table(shape, |cell| timeline.first_hit(cell)))?;
        object.serialize_entry("detonations", &ticks)?;
        if self.detail || self.run.is_small() {
            let nearest = |(row, col)| timeline.cause((row as i64, col as i64));
            object.serialize_entry("set_off_by", &Lazy(|| detonations.iter().map(set_off_by)))?;
            object.serialize_entry("nearest", &table(shape, nearest))?;
        }
        Ok(())
    }
}

impl fmt::Display for BlastSummary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.map.iter().flatten().try_for_each(|row| writeln!(f, "{row}"))?;
        if let Some((_, rows)) = &self.state {
            rows.iter().try_for_each(|row| writeln!(f, "{row}"))?;
        } else {
            if self.run.setting.map.crs().is_some() {
                write!(f, "{}", self.run.setting.summary())?;
            }
            writeln!(f, "Number of safe places: {}", self.safe)?;
        }
        if let Some(comparison) = &self.run.comparison {
            write!(f, "{comparison}")?;
        }
        if let Some(timeline) = self.timeline.filter(|_| self.detail) {
            write_detonations(f, timeline)?;
        }
        if let Some(escape) = &self.escape {
            write!(f, "{escape}")?;
        }
        if let Some(bombing @ Bombing { placements, .. }) = &self.bombing {
            write_scores(f, placements, &self.run.first_board(), self.run.symbols)?;
            write_best(f, bombing)?;
        }
        Ok(())
    }
}

fn write_detonations(f: &mut fmt::Formatter<'_>, timeline: &BlastTimeline) -> fmt::Result {
    for (number, (bomb, detonation)) in
        (1..).zip(iter::zip(timeline.bombs(), timeline.detonations()))
    {
        write!(f, "Bomb {number} at {:?}: ", bomb.cell)?;
        match detonation.map(|detonation| (detonation.tick, detonation.trigger)) {
            None => writeln!(f, "still live"),
            Some((tick, Trigger::Bomb(other))) => {
                writeln!(f, "tick {tick}, set off by bomb {}", other + 1)
            }
            Some((tick, Trigger::Flame)) => writeln!(f, "tick {tick}, set off by a flame"),
            Some((tick, _)) => writeln!(f, "tick {tick}"),
        }?;
    }
    Ok(())
}

/// The way out, with its moves, or that there is none.
pub(super) fn outcome(walker: Cell, route: Option<&Escape>) -> String {
    let Some(route) = route else { return format!("No escape from {walker:?}") };
    if route.ticks() == 0 {
        return format!("Escape: {walker:?} is already safe");
    }
    let moves: Vec<_> = route.moves().map(Move::name).collect();
    let runs = moves.chunk_by(|a, b| a == b).map(|run| match run {
        [only] => only.to_string(),
        _ => format!("{} x{}", run[0], run.len()),
    });
    let (ticks, runs) = (count(moves.len(), "tick"), runs.collect::<Vec<_>>().join(", "));
    format!("Escape to {:?} in {ticks}: {runs}", route.end())
}

impl fmt::Display for Flight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", outcome(self.walker, self.route.as_ref()))?;
        if self.route.is_none() {
            return Ok(());
        }
        let moves: Vec<_> = self.surviving_moves.iter().map(Move::name).collect();
        writeln!(f, "First moves that survive: {}", moves.join(", "))
    }
}

fn write_scores(
    f: &mut fmt::Formatter<'_>,
    placements: &Placements,
    board: &Grid<Square>,
    symbols: Symbols,
) -> fmt::Result {
    let score = |cell| match placements.get(cell) {
        Some(damage) => format!("{}/{}", damage.cells, damage.crates),
        None => symbols.spell(board[cell]).to_string(),
    };
    let width = board.indexed().map(|(cell, _)| score(cell).len()).max().unwrap_or(0);
    writeln!(f, "Cells/crates that a bomb would hit:")?;
    for (cell, _) in board.indexed() {
        let after = if cell.1 + 1 == board.cols() { '\n' } else { ' ' };
        write!(f, "{:>width$}{after}", score(cell))?;
    }
    Ok(())
}

fn write_best(f: &mut fmt::Formatter<'_>, bombing: &Bombing) -> fmt::Result {
    let (placements, mut best) = (&bombing.placements, bombing.best().peekable());
    let Some(damage) = best.peek().and_then(|&cell| placements.get(cell)) else {
        return match placements.best().next() {
            Some(_) => {
                writeln!(f, "Best bomb: none, since the walker survives none that it can lay")
            }
            None => writeln!(f, "Best bomb: none, since no cell is empty"),
        };
    };
    let (cells, crates) =
        (count(damage.cells as usize, "cell"), count(damage.crates as usize, "crate"));
    let named: Vec<_> = best.by_ref().take(NAMED_PLACES).map(|cell| format!("{cell:?}")).collect();
    write!(f, "Best bomb: {cells} and {crates}, from {}", named.join(", "))?;
    match best.count() {
        0 => writeln!(f),
        more => writeln!(f, " and {more} more"),
    }
}
