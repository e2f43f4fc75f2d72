//! Blast: one board, or a stack of them.

use std::path::PathBuf;

use gridspread::blast::{BlastTimeline, Flame, Move, Trigger};
use gridspread::{Cell, Timeline, Window};
use gridspread_job::blast::{
    BlastBatch, BlastJob, BlastRun, ListedBomb, Pieces, Questions, RuleOptions, ViewOptions,
};
use pyo3::prelude::*;

use crate::arrays::{self, Array};
use crate::errors::{raise, warnings};
use crate::options::{Options, missing};
use crate::work::{report, work};

/// A bomb's cell, its tick, the number of the bomb that set it off, and whether a flame did.
type Detonation = (Cell, Option<u32>, Option<usize>, bool);
/// The walker's cells, and its moves.
type Escape = (Vec<Cell>, Vec<&'static str>);
/// The cells hit, the crates hit, and the best places.
type Placements<'py> = (Array<'py, i64>, Array<'py, i64>, Vec<Cell>);
/// First hits, flame masks, safe counts and surviving moves, each with a row a board.
type Answers<'py> = (Array<'py, i32>, Array<'py, u32>, Array<'py, u32>, Array<'py, bool>);

fn rules(options: &Options) -> PyResult<RuleOptions> {
    Ok(RuleOptions {
        rules: options.get("rules")?,
        flame_ticks: options.get("flame_ticks")?,
        crate_rule: options.get("crate_rule")?,
        bomb_rule: options.get("bomb_rule")?,
        item_rule: options.get("item_rule")?,
        chains: options.get("chains")?,
        order: options.get("order")?,
        fuse: options.get("fuse")?,
        reach: options.get("reach")?,
    })
}

fn pieces(options: &Options) -> PyResult<Pieces> {
    let bomb = |(row, col, fuse, reach)| ListedBomb { cell: (row, col), fuse, reach };
    let flame = |(row, col, ticks)| Flame::new((row, col), ticks);
    Ok(Pieces {
        bombs: options.each("bombs", |item| item.extract().map(bomb))?,
        flames: options.each("flames", |item| item.extract().map(flame))?,
        blocked: options.each("blocked", |item| item.extract())?,
    })
}

fn view(options: &Options) -> PyResult<ViewOptions> {
    Ok(ViewOptions { at: options.get("at")?, escape: options.get("escape")? })
}

#[pyclass(frozen, module = "gridspread._core")]
pub struct Blast(BlastRun);

impl Blast {
    fn timeline(&self, py: Python<'_>) -> PyResult<&BlastTimeline> {
        work(py, |monitor| self.0.timeline(monitor))
    }

    /// The option `at`, if the run was solved that far.
    fn tick(&self, options: &Options) -> PyResult<u64> {
        let at = options.require("at")?;
        self.0.check_solved(at).map(|()| at).map_err(raise)
    }
}

#[pymethods]
impl Blast {
    #[new]
    fn new(options: Options<'_>) -> PyResult<Self> {
        let job = BlastJob {
            input: options.bands("board")?.0,
            read: options.read()?,
            method: options.get("method")?,
            rules: rules(&options)?,
            pieces: pieces(&options)?,
            sources: options.places("sources")?,
            snap: options.get("snap")?,
            barriers: options.inputs("barriers")?,
            until: options.get("until")?,
            threads: options.threads()?,
        };
        work(options.py(), |monitor| job.run(monitor)).map(Self)
    }

    fn warnings(&self) -> Vec<String> {
        warnings(self.0.warnings())
    }

    fn shape(&self) -> (usize, usize) {
        self.0.map().shape
    }

    fn end(&self, py: Python<'_>) -> PyResult<u64> {
        Ok(self.timeline(py)?.end())
    }

    fn safe_count(&self) -> u64 {
        self.0.safe_count()
    }

    fn safe<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, bool>> {
        arrays::hand_over(py, py.detach(|| self.0.safe_cells()))
    }

    fn first_hit<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, i32>> {
        let timeline = self.timeline(py)?;
        arrays::by_cells(py, self.shape(), |cell| {
            timeline.first_hit(cell).map_or(-1, u32::cast_signed)
        })
    }

    fn nearest<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, u32>> {
        let timeline = self.timeline(py)?;
        let bomb = |(row, col)| timeline.cause((row as i64, col as i64)).unwrap_or(0) as u32;
        arrays::by_cells(py, self.shape(), bomb)
    }

    fn detonations(&self, py: Python<'_>) -> PyResult<Vec<Detonation>> {
        let timeline = self.timeline(py)?;
        let each = timeline.bombs().iter().zip(timeline.detonations()).map(|(bomb, detonation)| {
            let (tick, trigger) = detonation.map(|it| (it.tick, it.trigger)).unzip();
            match trigger {
                Some(Trigger::Bomb(other)) => (bomb.cell, tick, Some(other as usize + 1), false),
                _ => (bomb.cell, tick, None, trigger == Some(Trigger::Flame)),
            }
        });
        Ok(each.collect())
    }

    fn phases<'py>(&self, options: Options<'py>) -> PyResult<Array<'py, u8>> {
        let (py, at, board) = (options.py(), self.tick(&options)?, Window::of_shape(self.shape()));
        arrays::hand_over(py, work(py, |monitor| Ok(self.0.timeline(monitor)?.phases(board, at)))?)
    }

    fn counts(&self, options: Options<'_>) -> PyResult<Vec<u128>> {
        let at = self.tick(&options)?;
        work(options.py(), |monitor| Ok(self.0.timeline(monitor)?.counts(at)))
    }

    fn map(&self, py: Python<'_>) -> Vec<String> {
        py.detach(|| self.0.hit_map())
    }

    fn text(&self, options: Options<'_>) -> PyResult<Vec<String>> {
        let at = options.require("at")?;
        work(options.py(), |_| self.0.text(at))
    }

    fn last_step(&self, py: Python<'_>) -> PyResult<u64> {
        work(py, |_| Ok(*self.0.steps()?.end()))
    }

    fn escape(&self, options: Options<'_>) -> PyResult<Option<Escape>> {
        let walker = options.require("walker")?;
        let route = work(options.py(), |_| self.0.escape(walker))?;
        Ok(route.map(|route| (route.cells().collect(), route.moves().map(Move::name).collect())))
    }

    fn surviving_moves(&self, options: Options<'_>) -> PyResult<Vec<&'static str>> {
        let walker = options.require("walker")?;
        let moves = work(options.py(), |_| self.0.surviving_moves(walker))?;
        Ok(moves.iter().map(Move::name).collect())
    }

    fn can_lay_bomb(&self, options: Options<'_>) -> PyResult<bool> {
        let walker = options.require("walker")?;
        let (fuse, reach) = (options.get("fuse")?, options.get("reach")?);
        work(options.py(), |_| self.0.can_lay_bomb(walker, fuse, reach))
    }

    fn best_bomb<'py>(&self, options: Options<'py>) -> PyResult<Placements<'py>> {
        let (py, reach) = (options.py(), options.get("reach")?);
        let placements = work(py, |_| self.0.placements(reach))?;
        let cells = |cell| placements.get(cell).map_or(-1, |damage| damage.cells as i64);
        let crates = |cell| placements.get(cell).map_or(-1, |damage| damage.crates as i64);
        let best = placements.best().collect();
        Ok((
            arrays::by_cells(py, self.shape(), cells)?,
            arrays::by_cells(py, self.shape(), crates)?,
            best,
        ))
    }

    fn summary(&self, options: Options<'_>, json: bool) -> PyResult<String> {
        let ViewOptions { at, escape } = view(&options)?;
        let questions = Questions { at, escape, ..Questions::default() };
        work(options.py(), |monitor| report(&self.0.summary(&questions, monitor)?, json))
    }

    fn save(&self, options: Options<'_>) -> PyResult<()> {
        let (path, view): (PathBuf, _) = (options.require("path")?, view(&options)?);
        work(options.py(), |monitor| self.0.save(&path, view, monitor))
    }

    fn save_nearest(&self, options: Options<'_>) -> PyResult<()> {
        let path: PathBuf = options.require("path")?;
        work(options.py(), |monitor| self.0.save_nearest(&path, monitor))
    }

    fn png(&self, options: Options<'_>) -> PyResult<Vec<u8>> {
        let view = view(&options)?;
        work(options.py(), |_| self.0.png(view))
    }

    fn play(&self, options: Options<'_>) -> PyResult<()> {
        let view = view(&options)?;
        work(options.py(), |monitor| self.0.play(view, monitor))
    }
}

/// Each array has a row a board.
#[pyfunction]
pub fn blast_batch(options: Options<'_>) -> PyResult<Answers<'_>> {
    let batch = BlastBatch {
        shape: options.require("shape")?,
        boards: options.values("boards")?.ok_or_else(|| missing("boards"))?,
        fuses: options.values("fuses")?,
        reaches: options.values("reaches")?,
        flames: options.values("flames")?,
        walkers: walkers(&options)?,
        rules: rules(&options)?,
        threads: options.threads()?,
    };
    let (py, shape @ (boards, _)) = (options.py(), batch.boards.shape());
    let answers = work(py, |monitor| batch.run(monitor))?;
    Ok((
        arrays::reshaped(py, answers.first_hit, shape)?,
        arrays::reshaped(py, answers.flame_mask, shape)?,
        arrays::reshaped(py, answers.safe, (boards, 1))?,
        arrays::reshaped(py, answers.surviving_moves.into_flattened(), (boards, Move::ALL.len()))?,
    ))
}

fn walkers(options: &Options) -> PyResult<Option<Vec<Cell>>> {
    let walkers = options.get::<numpy::PyReadonlyArray2<usize>>("walkers")?;
    Ok(walkers.map(|walkers| walkers.as_array().outer_iter().map(|at| (at[0], at[1])).collect()))
}
