//! A solved blast job, and the questions that it answers.

use std::sync::OnceLock;

use gridspread::blast::{
    Blast, BlastError, BlastTimeline, Bomb, Escape, Method, Moves, Placements, SafeCells, Solver,
    Square,
};
use gridspread::{Cell, Grid, Monitor, Position, Timeline};
use gridspread_geo::position;
use gridspread_io::blast::Symbols;

use super::explain::explain;
use super::methods::Comparison;
use super::options::BlastQuery;
use super::rules::{saturate, ticks};
use super::scorched::Scorched;
use super::work_order::WorkOrder;
use crate::error::{Error, Result};
use crate::explain::{Explanation, locate};
use crate::product::{Cells, Form, Product, Raster};
use crate::run::{Run, State, Stepped, Summary};
use crate::setting::Setting;
use crate::views::View;

/// The most ticks that are spelled out one by one, as states or as the cells of a route.
const MAX_LISTED_TICKS: u64 = 1_000_000;

/// A solved job. Its questions can be asked in any order.
#[derive(Debug)]
pub struct BlastRun {
    pub(super) blast: Blast,
    /// The puzzle's answer, if the job had no timing.
    pub(super) safe: Option<SafeCells>,
    /// For the puzzle, this is solved only when something needs it.
    pub(super) timeline: OnceLock<BlastTimeline>,
    pub(super) method: Method,
    /// What `--method all` found.
    pub(super) comparison: Option<Comparison>,
    pub(super) work_order: OnceLock<WorkOrder>,
    pub(super) symbols: Symbols,
    pub(super) setting: Setting,
    /// Whether the answer that was pasted with the input is right, if there was one.
    pub matches: Option<bool>,
}

/// The model's refusal of the scenario called `name`.
pub(super) fn refuse(name: &str, error: BlastError) -> Error {
    match error {
        BlastError::Cancelled(_) => Error::Cancelled,
        fault => Error::input(format!("{name}: {fault}")),
    }
}

impl Run for BlastRun {
    type Query = BlastQuery;

    fn setting(&self) -> &Setting {
        &self.setting
    }

    fn summary(&self, query: &BlastQuery, monitor: Monitor) -> Result<Box<dyn Summary + '_>> {
        Ok(Box::new(self.summarise(query, monitor)?))
    }

    fn explain(&self, cell: Position, query: &BlastQuery, monitor: Monitor) -> Result<Explanation> {
        let cell = locate(cell, self.setting.map.shape)?;
        query.at.map_or(Ok(()), |tick| self.check_solved(tick))?;
        Ok(Explanation {
            lines: explain(self.timeline(monitor)?, self.blast.rules, cell, query.at),
        })
    }

    fn product(
        &self,
        name: &str,
        form: Form,
        query: &BlastQuery,
        monitor: Monitor,
    ) -> Result<Product<'_>> {
        let (map, timeline) = (&self.setting.map, self.timeline(monitor)?);
        let first_hit = |cell| timeline.first_hit(cell).map(f64::from);
        let bomb = |cell| timeline.cause(position(cell)).map(|bomb| bomb as f64);
        Ok(match (name, form) {
            ("output", Form::Raster) => {
                Product::Raster(Raster::by_cells(map, Cells::Tick, first_hit))
            }
            ("output", _) if query.watch => Product::View(View::new::<WorkOrder>(
                self.work_order()?,
                self.work_scene(timeline, query),
                query.at,
            )),
            ("output", _) => {
                let scene = self.scene(timeline, query, monitor)?;
                Product::View(View::new::<Scorched>(Scorched::new(timeline), scene, query.at))
            }
            ("nearest", _) => Product::Raster(Raster::by_cells(map, Cells::Number, bomb)),
            _ => return Product::unknown(name),
        })
    }
}

impl Stepped for BlastRun {
    fn clock(&self) -> &'static str {
        "Tick"
    }

    fn state(&self, query: &BlastQuery) -> Result<State<'_>> {
        self.step(query.at.unwrap_or(0), query)
    }

    fn step_count(&self, query: &BlastQuery) -> Result<u64> {
        if query.watch {
            return Ok(self.work_order()?.end() + 1);
        }
        match self.timeline(Monitor::default())?.end() {
            end @ ..=MAX_LISTED_TICKS => Ok(end + 1),
            end => Err(Error::usage(format!(
                "`$steps` prints at most {MAX_LISTED_TICKS} ticks, not {end}; use `$until` or `$at`"
            ))),
        }
    }

    fn step(&self, tick: u64, query: &BlastQuery) -> Result<State<'_>> {
        Ok(Box::new(self.text(tick, query)?.into_iter()))
    }
}

impl BlastRun {
    /// The timeline. That of a job with no timing is solved at the first call.
    pub fn timeline(&self, monitor: Monitor) -> Result<&BlastTimeline> {
        if let Some(timeline) = self.timeline.get() {
            return Ok(timeline);
        }
        let timeline = self.named(self.blast.solve_with(monitor))?;
        Ok(self.timeline.get_or_init(|| timeline))
    }

    /// The number of empty cells that are never in flames.
    pub fn safe_count(&self) -> u64 {
        let timed = || self.timeline.get().map_or(0, BlastTimeline::safe_count);
        self.safe.as_ref().map_or_else(timed, SafeCells::count)
    }

    /// Whether each cell is empty and never in flames.
    pub fn safe_cells(&self) -> Grid<bool> {
        let board = self.first_board();
        Grid::from_fn(board.rows(), board.cols(), |cell| {
            board[cell] == Square::Empty && !self.is_hit(cell)
        })
    }

    /// The board's rows, with `X` on each empty cell that is hit.
    pub fn hit_map(&self) -> Vec<String> {
        self.spell(&self.first_board(), |cell, square| {
            (square == Square::Empty && self.is_hit(cell)).then_some('X')
        })
    }

    /// The board's rows at `tick`, with `*` for flames. In a method's order of work, `*` is the
    /// cell in hand and `x` an empty one that has been visited.
    pub(super) fn text(&self, tick: u64, query: &BlastQuery) -> Result<Vec<String>> {
        if query.watch {
            let order = self.work_order()?;
            return Ok(self.spell(&self.blast.board, |cell, square| {
                match order.phase(position(cell), tick) {
                    1 => Some('*'),
                    phase => (phase > 0 && square == Square::Empty).then_some('x'),
                }
            }));
        }
        self.check_solved(tick)?;
        let timeline = self.timeline(Monitor::default())?;
        let in_flames = |cell, _| (timeline.phase(position(cell), tick) != 0).then_some('*');
        Ok(self.spell(&timeline.board_at(saturate(tick)), in_flames))
    }

    fn work_order(&self) -> Result<&WorkOrder> {
        if self.safe.is_none() || self.comparison.is_some() {
            return Err(Error::usage(
                "`$watch` shows one `$method` on a bare board, with no rules, fuses or reach",
            ));
        }
        if let Some(order) = self.work_order.get() {
            return Ok(order);
        }
        let order = WorkOrder::of(self.method, &self.blast.board)?;
        Ok(self.work_order.get_or_init(|| order))
    }

    /// The quickest route from `walker` to a cell that stays safe, if there is one.
    pub fn escape(&self, walker: Cell, monitor: Monitor) -> Result<Option<Escape>> {
        let route = self.named(self.whole_timeline(monitor)?.escape_with(walker, monitor))?;
        match route.as_ref().map_or(0, |route| route.ticks().into()) {
            ..=MAX_LISTED_TICKS => Ok(route),
            ticks => Err(Error::input(format!(
                "{}: the quickest escape takes {ticks} ticks, and at most {MAX_LISTED_TICKS} can be listed",
                self.setting.map.name
            ))),
        }
    }

    /// The moves in tick 1 after which `walker` can still escape.
    pub fn surviving_moves(&self, walker: Cell, monitor: Monitor) -> Result<Moves> {
        self.named(self.whole_timeline(monitor)?.surviving_moves_with(walker, monitor))
    }

    /// Whether `walker` can lay a bomb on its cell and escape. The job's fuse and reach are the
    /// defaults.
    pub fn can_lay_bomb(
        &self,
        walker: Cell,
        fuse: Option<u64>,
        reach: Option<u64>,
        monitor: Monitor,
    ) -> Result<bool> {
        self.check_whole()?;
        let (fuse, reach) = self.new_bomb(fuse, reach)?;
        self.named(Solver::new().can_lay_bomb_with(
            &self.blast,
            Bomb::new(walker, fuse, reach),
            monitor,
        ))
    }

    /// The best places for a bomb among those that `walker` can go to, lay it on and survive.
    pub fn best_survived(
        &self,
        walker: Cell,
        fuse: Option<u64>,
        reach: Option<u64>,
        monitor: Monitor,
    ) -> Result<Vec<Cell>> {
        let (timeline, bomb) = (self.whole_timeline(monitor)?, self.new_bomb(fuse, reach)?);
        self.named(self.blast.best_survived(timeline, walker, bomb, monitor))
    }

    /// The fuse and the reach of one more bomb.
    fn new_bomb(&self, fuse: Option<u64>, reach: Option<u64>) -> Result<(u32, u32)> {
        let fuse = fuse.map_or(Ok(self.blast.fuse), |fuse| ticks("fuse", 0, fuse))?;
        Ok((fuse, reach.map_or(self.blast.reach, saturate)))
    }

    /// What one more bomb would hit from each empty cell. The job's reach is the default.
    pub fn placements(&self, reach: Option<u64>) -> Result<Placements> {
        self.named(self.blast.placements(reach.map_or(self.blast.reach, saturate)))
    }

    /// Refuses a tick that the solve did not come to.
    pub fn check_solved(&self, tick: u64) -> Result<()> {
        match self.blast.until {
            Some(until) if saturate(tick) > until => Err(Error::usage(format!(
                "`$at` is {tick}, but `$until` stops the solve at {until}"
            ))),
            _ => Ok(()),
        }
    }

    fn check_whole(&self) -> Result<()> {
        match self.blast.until {
            Some(_) => Err(Error::usage("an escape depends on every bomb, so leave out `$until`")),
            None => Ok(()),
        }
    }

    fn whole_timeline(&self, monitor: Monitor) -> Result<&BlastTimeline> {
        self.check_whole()?;
        self.timeline(monitor)
    }

    fn named<T>(&self, result: Result<T, BlastError>) -> Result<T> {
        result.map_err(|error| refuse(&self.setting.map.name, error))
    }

    /// The board with the listed bombs on it.
    pub(super) fn first_board(&self) -> Grid<Square> {
        let mut board = self.blast.board.clone();
        self.blast.bombs.iter().for_each(|bomb| board[bomb.cell] = Square::Bomb);
        board
    }

    /// For an empty cell.
    fn is_hit(&self, cell: Cell) -> bool {
        let timed =
            || self.timeline.get().is_some_and(|timeline| timeline.first_hit(cell).is_some());
        self.safe.as_ref().map_or_else(timed, |safe| !safe.contains(cell))
    }

    fn spell(
        &self,
        board: &Grid<Square>,
        mark: impl Fn(Cell, Square) -> Option<char>,
    ) -> Vec<String> {
        let symbol =
            |cell| mark(cell, board[cell]).unwrap_or_else(|| self.symbols.spell(board[cell]));
        (0..board.rows())
            .map(|row| (0..board.cols()).map(|col| symbol((row, col))).collect())
            .collect()
    }
}
