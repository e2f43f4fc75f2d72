//! What the views show of a blast run.

use std::collections::HashSet;
use std::sync::Arc;

use gridspread::blast::{Blast, BlastTimeline, Escape, Items, Method, Move, Square, Trigger};
use gridspread::{Cell, Monitor, Position, Timeline, memory};
use gridspread_geo::{centre, position};
use gridspread_render::colours::{PAPER, SAFE};
use gridspread_render::{
    Backdrop, Classes, Fact, Look, Mark, Marker, Piece, Places, Route, Scene, Symbol, Walker,
    each_moment,
};

use super::methods::name_of;
use super::options::BlastQuery;
use super::report::outcome;
use super::run::BlastRun;
use crate::error::Result;
use crate::scenery;

const BOMB: Piece = Piece { name: "bomb", letter: 'B', symbol: Symbol::Disc };
const CRATE: Piece = Piece { name: "crate", letter: 'C', symbol: Symbol::Square };
const ITEM: Piece = Piece { name: "item", letter: 'I', symbol: Symbol::Diamond };
const BLOCKED: Piece = Piece { name: "blocked", letter: 'X', symbol: Symbol::Triangle };

impl BlastRun {
    pub(super) fn scene<'s>(
        &'s self,
        timeline: &'s BlastTimeline,
        query: &BlastQuery,
        monitor: Monitor,
    ) -> Result<Scene<'s>> {
        query.at.map_or(Ok(()), |tick| self.check_solved(tick))?;
        let board = Arc::new(Board::new(timeline, &self.blast));
        let (chains, safety) = (board.clone(), board.clone());
        let safe = u128::from(self.safe_count());
        let safe = Fact::count(if safe == 1 { "safe place" } else { "safe places" }, safe);
        let mut scene = Scene {
            quantity: "First hit".into(),
            unit: "ticks".into(),
            looks: &[Look::Hot, Look::Spent],
            answer: Fact::sentence(std::slice::from_ref(&safe)),
            headline: each_moment(move |moment| {
                let count = |name, phase: usize| Fact::count(name, moment.counts[phase]);
                vec![safe.clone(), count("in flames", 1), count("scorched", 2)]
            }),
            until: self.blast.until.map(f64::from),
            backdrop: Box::new(move |at| board.backdrop(at)),
            barrier_name: "wall",
            cause_name: "bomb".into(),
            cause_at: Some(Box::new(|at, tick| {
                Some(u64::from(timeline.last_hit_by(cell_of(at), tick as u32)?) + 1)
            })),
            places: vec![bombs(timeline)],
            classes: Some(Classes {
                name: "safety".into(),
                legend: vec![("safe".into(), SAFE)],
                replaces_time: true,
                of: Box::new(move |at| safety.is_safe(at).then_some(0)),
            }),
            parent: Some(Box::new(move |at| chains.parent(at))),
            ..scenery::base(&self.setting, "Blasts", &query.title)
        };
        if let Some(walker) = query.escape {
            add_escape(&mut scene, walker, self.escape(walker, monitor)?);
        }
        Ok(scene)
    }

    /// The board as it stands before any blast, under a method's order of work.
    pub(super) fn work_scene<'s>(
        &'s self,
        timeline: &'s BlastTimeline,
        query: &BlastQuery,
    ) -> Scene<'s> {
        let board = Board::new(timeline, &self.blast);
        let backdrop = move |at| match board.backdrop(at) {
            Backdrop::Piece { piece, .. } => Backdrop::Piece { piece, until: f64::INFINITY },
            other => other,
        };
        let subject = format!("The {} method", name_of(self.method, Method::NAMED));
        Scene {
            quantity: "First visit".into(),
            unit: "ticks".into(),
            backdrop: Box::new(backdrop),
            barrier_name: "wall",
            ..scenery::base(&self.setting, &subject, &query.title)
        }
    }
}

fn cell_of(at: Position) -> Cell {
    (at.0 as usize, at.1 as usize)
}

fn marker((number, cell): (usize, Cell)) -> Marker {
    Marker { position: position(cell), number, ..Marker::default() }
}

fn bombs(timeline: &BlastTimeline) -> Places<'_> {
    let facts = |index: usize| {
        let mut facts = vec![Fact::count("fuse", timeline.bombs()[index].fuse.into())];
        let Some(detonation) = timeline.detonations()[index] else {
            facts.push(Fact::words("goes off at tick", "still live"));
            return facts;
        };
        facts.push(Fact::count("goes off at tick", detonation.tick.into()));
        let trigger = match detonation.trigger {
            Trigger::Bomb(other) => format!("bomb {}", other + 1),
            Trigger::Flame => "a flame".into(),
            _ => "its own fuse".into(),
        };
        facts.push(Fact::words("set off by", trigger));
        facts
    };
    let bombs = timeline.bombs();
    let markers = memory::collect((1..).zip(bombs.iter().map(|bomb| bomb.cell)).map(marker));
    let writes_answer = bombs.iter().any(|bomb| bomb.fuse > 0);
    Places {
        facts: Box::new(facts),
        writes_answer,
        ..Places::new("bomb", Mark::Piece, PAPER, markers)
    }
}

fn add_escape(scene: &mut Scene, start: Cell, escape: Option<Escape>) {
    scene.notes.push(outcome(start, escape.as_ref()));
    let cells: Vec<_> = escape.as_ref().map_or(vec![start], |it| it.cells().collect());
    scene.walker = Some(Walker {
        cells: cells.iter().copied().map(position).collect(),
        moves: escape.iter().flat_map(Escape::moves).map(Move::name).collect(),
        escapes: escape.is_some(),
    });
    let Some(escape) = escape.filter(|escape| escape.ticks() > 0) else { return };
    let mut add = |kind, symbol, cell| {
        scene.places.push(Places::new(kind, Mark::Symbol(symbol), PAPER, vec![marker((1, cell))]));
        (scene.places.len() - 1, 0)
    };
    let ends = [add("start", Symbol::Disc, start), add("refuge", Symbol::Diamond, escape.end())];
    let lines = vec![cells.into_iter().map(centre).collect()];
    scene.routes.push(Route { lines, ends, cost: escape.ticks().into() });
}

/// The timeline as a view asks about it.
struct Board<'t> {
    timeline: &'t BlastTimeline,
    items: Items,
    blocked: HashSet<Cell>,
    /// Each bomb's cell and index, in order of cell.
    bombs: Vec<(Position, usize)>,
}

impl<'t> Board<'t> {
    fn new(timeline: &'t BlastTimeline, blast: &Blast) -> Self {
        let mut bombs: Vec<_> =
            timeline.bombs().iter().map(|bomb| position(bomb.cell)).zip(0..).collect();
        bombs.sort_unstable();
        let blocked = blast.blocked.iter().copied().collect();
        Self { timeline, items: blast.rules.items, blocked, bombs }
    }

    fn bomb_at(&self, at: Position) -> Option<usize> {
        self.bombs
            .binary_search_by_key(&at, |&(cell, _)| cell)
            .ok()
            .map(|found| self.bombs[found].1)
    }

    fn backdrop(&self, at: Position) -> Backdrop {
        let cell = cell_of(at);
        let piece = |piece, gone: Option<u32>| Backdrop::Piece {
            piece,
            until: gone.map_or(f64::INFINITY, f64::from),
        };
        if let Some(bomb) = self.bomb_at(at) {
            return piece(
                BOMB,
                self.timeline.detonations()[bomb].map(|detonation| detonation.tick),
            );
        }
        match self.timeline.board().get(cell) {
            Some(Square::Wall) => Backdrop::Barrier,
            Some(Square::Crate) => piece(CRATE, self.timeline.first_hit(cell)),
            Some(Square::Item) => {
                piece(ITEM, self.timeline.first_hit(cell).filter(|_| self.items != Items::Survive))
            }
            _ if self.blocked.contains(&cell) => piece(BLOCKED, None),
            _ => Backdrop::Open,
        }
    }

    /// Whether it is one of those that the command counts.
    fn is_safe(&self, at: Position) -> bool {
        self.timeline.board().get(cell_of(at)) == Some(&Square::Empty)
            && self.timeline.first_hit(cell_of(at)).is_none()
            && self.bomb_at(at).is_none()
    }

    /// From a bomb, the one that set it off. From any other cell, the bomb that hit it.
    fn parent(&self, at: Position) -> Option<Position> {
        let bomb = match self.bomb_at(at).map(|bomb| self.timeline.detonations()[bomb]) {
            None => self.timeline.cause(at)? as usize - 1,
            Some(detonation) => match detonation?.trigger {
                Trigger::Bomb(other) => other as usize,
                _ => return None,
            },
        };
        Some(position(self.timeline.bombs()[bomb].cell))
    }
}
