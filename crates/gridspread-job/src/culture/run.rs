//! A grown culture, and all that can be asked of it.

use gridspread::culture::{Birth, CultureError, CultureTimeline};
use gridspread::{Cell, Grid, Monitor, Position, Timeline, Window};
use gridspread_geo::Map;
use gridspread_render::{Backdrop, Fact, Look, Scene, each_moment};

use super::counts;
use super::explain::explain;
use super::options::CultureQuery;
use super::summary::{ColonySummary, Counts, CultureSummary};
use crate::error::{Error, Result};
use crate::explain::Explanation;
use crate::product::{Cells, Form, Product, Raster};
use crate::run::{Run, State, Stepped, Summary};
use crate::scenery;
use crate::setting::Setting;
use crate::views::View;

/// A larger extent is printed only on request.
const MAX_UNASKED_SIDE: u64 = 80;
/// For a raster, or for the states of all hours together.
const MAX_CELLS: u64 = 100_000_000;
/// Rasters hold `f64`, in which later hours would be rounded.
const MAX_RASTER_HOUR: u64 = 1 << 53;

/// A grown culture. Its pictures, steps and counts run from hour 0 to its end.
#[derive(Debug)]
pub struct CultureRun {
    pub timeline: CultureTimeline,
    /// The hour and the window of a query that has none of its own.
    pub(super) at: Option<u64>,
    pub(super) window: Option<Window>,
    pub(super) end: u64,
    pub(super) title: String,
    pub(super) setting: Setting,
    /// Whether the answer that was pasted with the input is right, if there was one.
    pub matches: Option<bool>,
}

fn query_error(cause: CultureError) -> Error {
    match cause {
        CultureError::TooLarge { .. } => {
            Error::usage(format!("{cause}; choose a smaller `$window`"))
        }
        _ => Error::usage(cause),
    }
}

impl Run for CultureRun {
    type Query = CultureQuery;

    fn setting(&self) -> &Setting {
        &self.setting
    }

    fn summary(&self, query: &CultureQuery, _: Monitor) -> Result<Box<dyn Summary + '_>> {
        let (timeline, hour) = (&self.timeline, self.hour(query)?);
        let censuses = timeline.census_by_vitality(hour).map_err(query_error)?;
        let colonies =
            timeline.colonies().into_iter().zip(censuses).map(|(colony, (_, census))| {
                let (vitality, enclosed, dies_out) =
                    (colony.vitality, colony.enclosed, colony.dies_out);
                ColonySummary { vitality, counts: census.into(), enclosed, dies_out }
            });
        Ok(Box::new(CultureSummary {
            rows: self.setting.map.shape.0,
            cols: self.setting.map.shape.1,
            hour,
            counts: timeline.census(hour).map_err(query_error)?.into(),
            extent: timeline.extent(hour).into(),
            settled: timeline.settled(),
            winner: timeline.winner(),
            colonies: colonies.collect(),
            state: query.map.then(|| self.state(query)).transpose()?.map(Iterator::collect),
            solve_seconds: self.setting.solve_seconds,
            matches: self.matches,
        }))
    }

    fn explain(&self, cell: Position, query: &CultureQuery, _: Monitor) -> Result<Explanation> {
        Ok(Explanation { lines: explain(&self.timeline, cell, self.hour(query)?) })
    }

    fn product(
        &self,
        name: &str,
        form: Form,
        query: &CultureQuery,
        _: Monitor,
    ) -> Result<Product<'_>> {
        let last = self.end.max(self.hour(query)?);
        match (name, form) {
            ("counts", _) => counts::table(&self.timeline, self.end, query.every),
            ("output", Form::Raster) => self.births(self.window_at(last, query), last),
            ("output", _) => {
                let (shown, at) =
                    (self.timeline.until(last).map_err(query_error)?, query.at.or(self.at));
                Ok(Product::View(View::new::<CultureTimeline>(shown, self.scene(query)?, at)))
            }
            _ => Product::unknown(name),
        }
    }
}

impl Stepped for CultureRun {
    fn clock(&self) -> &'static str {
        "Hour"
    }

    fn state(&self, query: &CultureQuery) -> Result<State<'_>> {
        self.text(self.window(query)?, self.hour(query)?)
    }

    fn step_count(&self, query: &CultureQuery) -> Result<u64> {
        let Window { rows, cols, .. } = self.window_at(self.end, query);
        if rows.saturating_mul(cols).saturating_mul(self.end + 1) > MAX_CELLS {
            return Err(Error::usage(format!(
                "`$steps` would print {rows} rows of {cols} cells for each hour to {}, and the \
                 limit is {MAX_CELLS} cells in all; give an earlier `$until` or a `$window`",
                self.end
            )));
        }
        Ok(self.end + 1)
    }

    /// Every step is in the window of the last.
    fn step(&self, hour: u64, query: &CultureQuery) -> Result<State<'_>> {
        self.text(self.window_at(self.end, query), hour)
    }
}

impl CultureRun {
    /// The hour to report.
    pub fn hour(&self, query: &CultureQuery) -> Result<u64> {
        match (query.at, self.timeline.last_hour()) {
            (Some(at), last) if at > last => {
                Err(Error::usage(format!("`$at` {at} is after hour {last}, where the solve stops")))
            }
            _ => Ok(query.at.or(self.at).unwrap_or(self.end)),
        }
    }

    /// The part of the plane to show at that hour.
    pub fn window(&self, query: &CultureQuery) -> Result<Window> {
        Ok(self.window_at(self.hour(query)?, query))
    }

    /// Whether an hour was asked for whose state is small enough to print unasked.
    pub fn fits_a_screen(&self) -> bool {
        let window = self.at.map(|at| self.window_at(at, &CultureQuery::default()));
        window.is_some_and(|window| window.rows.max(window.cols) <= MAX_UNASKED_SIDE)
    }

    /// A value for each cell of the window, from its place and what was born there by the hour.
    pub fn cells<T>(
        &self,
        query: &CultureQuery,
        value: impl Fn(Position, Option<Birth>) -> T,
    ) -> Result<Grid<T>> {
        let (window, hour) = (self.window(query)?, self.hour(query)?);
        let (rows, cols) = holdable(window)?;
        Ok(Grid::from_fn(rows, cols, |cell| {
            let position = within(window, cell);
            value(position, self.birth(position, hour))
        }))
    }

    fn window_at(&self, hour: u64, query: &CultureQuery) -> Window {
        query.window.or(self.window).unwrap_or_else(|| self.timeline.extent(hour))
    }

    fn text(&self, window: Window, hour: u64) -> Result<State<'_>> {
        Ok(Box::new(self.timeline.text(window, hour).map_err(query_error)?.into_iter()))
    }

    fn birth(&self, position: Position, by: u64) -> Option<Birth> {
        self.timeline.birth(position).filter(|birth| birth.hour <= by)
    }

    /// The hours of birth up to `last`.
    fn births(&self, window: Window, last: u64) -> Result<Product<'_>> {
        let shape @ (rows, cols) = holdable(window)?;
        let hour = move |cell| self.birth(within(window, cell), last).map(|birth| birth.hour);
        let is_too_late = |row| (0..cols).any(|col| hour((row, col)) > Some(MAX_RASTER_HOUR));
        if last > MAX_RASTER_HOUR && (0..rows).any(is_too_late) {
            return Err(Error::usage(
                "a raster cannot hold hours past 2^53 exactly; print or draw this window",
            ));
        }
        let georef = self.setting.map.georef.as_ref();
        let moved = georef.and_then(|georef| georef.moved((window.top, window.left)));
        let (map, real) =
            (Map::new(String::new(), shape, moved), move |cell| Some(hour(cell)? as f64));
        Ok(Product::Raster(Raster::by_cells(&map, Cells::Tick, real)))
    }

    fn scene(&self, query: &CultureQuery) -> Result<Scene<'_>> {
        let backdrop =
            |at| if self.timeline.is_wall(at) { Backdrop::Barrier } else { Backdrop::Open };
        let hour = self.hour(query)?;
        let alive = self.timeline.census(hour).map_err(query_error)?.alive();
        Ok(Scene {
            title: query.title.clone().unwrap_or_else(|| self.title.clone()),
            headline: each_moment(|moment| {
                let [dormant, active, dead] = [1, 2, 3].map(|phase| moment.counts[phase]);
                let counts = [dormant + active, dormant, active, dead];
                Counts::NAMES
                    .into_iter()
                    .zip(counts)
                    .map(|(name, it)| Fact::count(name, it))
                    .collect()
            }),
            answer: format!("{} alive at hour {hour}", Fact::count("", alive).text),
            shaded_causes: self.timeline.colonies().iter().map(|colony| colony.vitality).collect(),
            quantity: "Birth".into(),
            unit: "hours".into(),
            looks: &[Look::Waiting, Look::Hot, Look::Spent],
            backdrop: Box::new(backdrop),
            barrier_name: "wall",
            cause_name: "vitality".into(),
            writes_cause: true,
            parent: Some(Box::new(|position| self.timeline.parent(position))),
            window: query.window.or(self.window),
            ..scenery::base(&self.setting, "Culture", &None)
        })
    }
}

fn holdable(Window { rows, cols, .. }: Window) -> Result<(usize, usize)> {
    if rows.saturating_mul(cols) > MAX_CELLS {
        return Err(Error::usage(format!(
            "{rows} rows of {cols} are more than {MAX_CELLS} cells; choose a smaller `$window`"
        )));
    }
    Ok((rows as usize, cols as usize))
}

fn within(window: Window, (row, col): Cell) -> Position {
    (window.top + row as i64, window.left + col as i64)
}
