//! Fire jobs.

mod explain;

use std::fmt;

use gridspread::fire::{Fire, FireTimeline};
use gridspread::{Cell, Grid, Monitor, Neighbours, Position, Timeline, Values};
use gridspread_render::{Fact, Scene, each_moment};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::explain::{ExplainOptions, Explanation, locate};
use crate::input::Input;
use crate::layer::Layer;
use crate::options::{Limits, MapOptions, OutputFiles, Places, Sources, SpreadQuery, number};
use crate::pasted;
use crate::places::Role;
use crate::product::{Form, Outputs, Product};
use crate::run::{Run, Stepped, Summary};
use crate::setting::Setting;
use crate::spread::{self, SpreadRun, SpreadSummary};
use crate::words::rounded;
pub(crate) use explain::explain;

/// What follows the refusal of a negative burn time.
pub(crate) const ADVICE: &str = "a cell that never burns is 0, `#` or no-data";

/// Burn a field in which each cell holds the minutes that it takes to burn
///
/// When a cell has burned out, its neighbours ignite at that same minute. The fire starts at the
/// top left at minute 0, unless sources are given. A cell of `#`, 0 or no-data never burns.
#[derive(clap::Args, Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FireOptions {
    /// The field: text, .npy, GeoTIFF, ESRI ASCII or grey PNG; - is standard input
    #[serde(rename = "field")]
    pub input: Input,

    /// The neighbours that a cell ignites: 4 or 8
    #[arg(long, visible_alias = "neighbors", value_name = "N", default_value_t = 4)]
    #[serde(default = "number::<4>")]
    pub neighbours: usize,

    #[command(flatten)]
    #[serde(flatten)]
    pub limits: Limits<f64>,
    #[command(flatten)]
    #[serde(flatten)]
    pub sources: Sources,
    #[command(flatten)]
    #[serde(flatten)]
    pub map: MapOptions,
    #[command(flatten)]
    #[serde(skip)]
    pub files: OutputFiles,
    #[command(flatten)]
    #[serde(skip)]
    pub query: SpreadQuery,
    #[command(flatten)]
    #[serde(skip)]
    pub why: ExplainOptions,
}

impl FireOptions {
    pub fn run(&self, monitor: Monitor) -> Result<FireRun> {
        let (neighbours, outputs) = self.check()?;
        let threads = self.limits.threads();
        self.map.crs()?;
        let (Layer { values, map, notation, warnings, .. }, extras) =
            pasted::load_field(&self.input, self.map.band, threads)?;
        let mut setting =
            Setting { notation, warnings, ..Setting::new(map, &self.map, threads, outputs)? };
        setting.until = self.limits.until()?;
        let closed = setting.closed(&self.map.barriers)?;
        let fire = model(values, closed, neighbours, &setting);
        self.place_sources(&mut setting, &|cell| can_start(&fire, cell))?;
        let timeline = setting.timed(|setting| {
            let solved = fire.sources(setting.sources.seeds()).solve_with(monitor);
            solved.map_err(|error| setting.explain(error, ADVICE))
        })?;
        let minute = extras.time.map(|minute| minute as f64).filter(|&it| it <= setting.limit());
        let mut run = FireRun { timeline, setting, minute, matches: None };
        if let Some(at) = minute.or(self.query.at).filter(|_| !extras.answer.is_empty()) {
            let ours: Vec<_> =
                run.state(&SpreadQuery { at: Some(at), ..SpreadQuery::default() })?.collect();
            run.matches =
                pasted::compare(&extras.answer, &ours, ("row", 0), &mut run.setting.warnings);
        }
        Ok(run)
    }

    pub(crate) fn check(&self) -> Result<(Neighbours, Outputs)> {
        let count = self.neighbours;
        let neighbours = Neighbours::from_count(count).filter(|_| count <= 8);
        let neighbours = neighbours
            .ok_or_else(|| Error::usage(format!("`$neighbours` must be 4 or 8, not {count}")))?;
        self.query.check(self.limits.until()?)?;
        let inputs = self.sources.inputs().chain([&self.input]).chain(&self.map.barriers);
        Ok((neighbours, Outputs::new(inputs, spread::outputs(&self.files, &[]))?))
    }

    /// With no sources, the top left cell ignites at minute 0.
    pub(crate) fn place_sources(
        &self,
        setting: &mut Setting,
        open: &dyn Fn(Cell) -> bool,
    ) -> Result<()> {
        let given = match &self.sources.0[..] {
            [] if self.map.snap.is_none() && !open((0, 0)) => {
                return Err(Error::input(format!(
                    "{}: the fire starts at row 0, column 0, which never burns; choose a source with `$sources`",
                    setting.map.name
                )));
            }
            [] => &[Places::Cell(0, 0, 0.0)],
            given => given,
        };
        setting.sources = setting.resolve(given, Role::Source, open)?;
        Ok(())
    }
}

/// The fire on a field, or on a chunk of one, without its sources.
pub(crate) fn model(
    values: Values<'static>,
    closed: Option<Grid<bool>>,
    neighbours: Neighbours,
    setting: &Setting,
) -> Fire<'static> {
    let fire = Fire::new(values).neighbours(neighbours).threads(setting.threads);
    closed.into_iter().fold(fire.until(setting.limit()), Fire::barriers)
}

/// A negative cell is left for the solver, which refuses it in better words than "a barrier".
pub(crate) fn can_start(fire: &Fire, cell: Cell) -> bool {
    !fire.is_barrier(cell) || fire.values().get(cell) < 0.0
}

#[derive(Debug)]
pub struct FireRun {
    timeline: FireTimeline<'static>,
    setting: Setting,
    /// The minute that was pasted with the field.
    minute: Option<f64>,
    /// Whether the answer that was pasted with the input is right, if there was one.
    pub matches: Option<bool>,
}

impl FireRun {
    /// The query, with the pasted minute if it has none of its own.
    pub fn complete(&self, query: &SpreadQuery) -> SpreadQuery {
        SpreadQuery { at: query.at.or(self.minute), ..query.clone() }
    }
}

impl Run for FireRun {
    type Query = SpreadQuery;

    fn setting(&self) -> &Setting {
        &self.setting
    }

    fn summary(&self, query: &SpreadQuery, _: Monitor) -> Result<Box<dyn Summary + '_>> {
        let (spread, end, at) =
            (SpreadSummary::of(self), self.timeline.end(), self.time(&self.complete(query))?);
        let counts = if at >= end && spread.until.is_none() {
            let cells = spread.map.rows * spread.map.cols;
            vec![(cells - spread.reached) as u128, 0, spread.reached as u128]
        } else {
            self.timeline.counts(at)
        };
        let (unburnt, burning, burned) = (counts[0], counts[1], counts[2]);
        Ok(Box::new(FireSummary {
            at,
            unburnt,
            burning,
            burned,
            end,
            matches: self.matches,
            spread,
        }))
    }

    fn explain(&self, cell: Position, query: &SpreadQuery, _: Monitor) -> Result<Explanation> {
        let (cell, at) = (locate(cell, self.setting.map.shape)?, self.complete(query).at);
        Ok(Explanation { lines: explain(&self.timeline, cell, self.setting.until, at) })
    }

    fn product(
        &self,
        name: &str,
        form: Form,
        query: &SpreadQuery,
        monitor: Monitor,
    ) -> Result<Product<'_>> {
        self.shared_product(name, form, &self.complete(query), monitor)
    }
}

impl SpreadRun for FireRun {
    type Timeline = FireTimeline<'static>;

    fn timeline(&self) -> &Self::Timeline {
        &self.timeline
    }

    fn values(&self) -> &Values<'_> {
        self.timeline.model().values()
    }

    fn scene(&self, query: &SpreadQuery, _: Monitor) -> Result<Scene<'_>> {
        let is_barrier = |cell| self.timeline.model().is_barrier(cell);
        let end = rounded(self.timeline.end());
        Ok(Scene {
            headline: each_moment(|moment| {
                let phases = [(2, "burned"), (1, "burning"), (0, "unburnt")];
                phases.map(|(phase, name)| Fact::count(name, moment.counts[phase])).into()
            }),
            answer: match self.setting.until {
                Some(_) => String::new(),
                None => format!("The last cell burns out at minute {end}"),
            },
            value_name: "burn time".into(),
            cause_name: "ignition".into(),
            places: vec![spread::ignitions(&self.setting)],
            ..spread::scene(self, "Fire", is_barrier, query)?
        })
    }
}

/// What the command prints about a fire.
#[derive(Clone, Debug, Serialize)]
pub struct FireSummary {
    /// The minute of the three counts.
    pub at: f64,
    pub unburnt: u128,
    pub burning: u128,
    pub burned: u128,
    /// When the last cell burns out, or the time limit if that comes first.
    pub end: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matches: Option<bool>,
    #[serde(flatten)]
    pub spread: SpreadSummary,
}

impl fmt::Display for FireSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { at, unburnt, burning, burned, end, spread, .. } = self;
        write!(f, "{spread}")?;
        if at < end || *burning > 0 {
            writeln!(
                f,
                "At minute {}: {unburnt} unburnt, {burning} burning, {burned} burned",
                rounded(*at)
            )
        } else {
            writeln!(f, "The last cell burns out at minute {}", rounded(*end))
        }
    }
}
