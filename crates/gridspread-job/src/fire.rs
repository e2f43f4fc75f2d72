//! Fire jobs.

use std::fmt;
use std::path::PathBuf;
use std::time::Instant;

use gridspread::fire::{Fire, FireTimeline};
use gridspread::{Monitor, Neighbours, Timeline, Values};
use serde::Serialize;

use crate::map::places::{Places, Role};
use crate::map::save::{SaveOptions, check_time};
use crate::output::RASTERS;
use crate::spread::{self, Opened, Site, SpreadJob, SpreadRun, SpreadSummary, Wanted};
use crate::views::Scene;
use crate::words::rounded;
use crate::{Error, Input, Result};

/// What follows the refusal of a negative burn time.
pub(crate) const ADVICE: &str = "a cell that never burns is 0, `#` or no-data";

/// A field of burn times, and how to set it alight.
#[derive(Clone, Debug)]
pub struct FireJob<'a> {
    /// With no sources, the top left cell ignites at minute 0.
    pub spread: SpreadJob<'a>,
    /// 4 or 8.
    pub neighbours: usize,
    pub files: FireFiles,
}

/// The files that [`FireRun::save_files`] writes. They are checked before any work.
#[derive(Clone, Debug, Default)]
pub struct FireFiles {
    pub output: Vec<PathBuf>,
    pub nearest: Option<PathBuf>,
}

impl FireFiles {
    fn wanted(&self) -> Vec<Wanted<'_>> {
        spread::wanted(&self.output, &[("--nearest", &self.nearest, &[RASTERS])])
    }
}

impl<'a> FireJob<'a> {
    pub fn new(input: Input<'a>) -> Self {
        Self { spread: SpreadJob::new(input), neighbours: 4, files: FireFiles::default() }
    }

    pub fn run(self, monitor: Monitor) -> Result<FireRun<'a>> {
        let neighbours = self.check()?;
        let Self { spread, files, .. } = self;
        let wanted = files.wanted();
        let outputs = spread.check([], &wanted)?;
        let Opened { values, closed, mut sources, mut site } = spread.open(outputs, &wanted)?;

        let mut fire = Fire::new(values).neighbours(neighbours).threads(site.threads);
        if let Some(closed) = closed {
            fire = fire.barriers(closed);
        }
        // The solver refuses a negative cell, in better words than "a barrier".
        let open = |cell| !fire.is_barrier(cell) || fire.values().get(cell) < 0.0;
        if sources.is_empty() {
            if !open((0, 0)) && site.snap.is_none() {
                let name = &site.map.name;
                return Err(Error::input(format!(
                    "{name}: the fire starts at row 0, column 0, which never burns; choose a source with `--from`"
                )));
            }
            sources.push(Places::Cell { row: 0, col: 0, start: 0.0 });
        }
        site.sources = site.resolve(&sources, Role::Source, &open)?;

        let started = Instant::now();
        let fire = fire.sources(site.starts()).until(site.until.unwrap_or(f64::INFINITY));
        let timeline = fire.solve_with(monitor).map_err(|error| site.explain(error, ADVICE))?;
        site.solve_seconds = started.elapsed().as_secs_f64();
        Ok(FireRun { timeline, site, files })
    }

    pub(crate) fn check(&self) -> Result<Neighbours> {
        let count = self.neighbours;
        let neighbours = Neighbours::from_count(count).filter(|_| count <= 8);
        neighbours
            .ok_or_else(|| Error::usage(format!("`--neighbours` must be 4 or 8, not {count}")))
    }
}

/// A solved fire. [`SpreadRun`] has most of its queries.
#[derive(Debug)]
pub struct FireRun<'a> {
    timeline: FireTimeline<'a>,
    site: Site,
    files: FireFiles,
}

impl FireRun<'_> {
    /// Writes the job's files.
    pub fn save_files(&self, options: &SaveOptions, monitor: Monitor) -> Result<()> {
        self.files.output.iter().try_for_each(|path| self.save(path, options, monitor))?;
        self.files.nearest.iter().try_for_each(|path| self.save_nearest(path))
    }

    /// The summary, with the counts at minute `at` or else at the end.
    pub fn summary(&self, at: Option<f64>) -> Result<FireSummary> {
        let (spread, end) = (SpreadSummary::of(self)?, self.timeline.end());
        let at = at.unwrap_or(end);
        check_time(at, spread.until)?;
        let counts = if at >= end && spread.until.is_none() {
            let cells = spread.map.rows * spread.map.cols;
            vec![(cells - spread.reached) as u128, 0, spread.reached as u128]
        } else {
            self.timeline.counts(at)
        };
        Ok(FireSummary {
            at,
            unburnt: counts[0],
            burning: counts[1],
            burned: counts[2],
            end,
            spread,
        })
    }
}

impl<'a> SpreadRun for FireRun<'a> {
    type Timeline = FireTimeline<'a>;
    const MARKS: &'static [&'static str] = &["*", "."];

    fn timeline(&self) -> &FireTimeline<'a> {
        &self.timeline
    }

    fn site(&self) -> &Site {
        &self.site
    }

    fn values(&self) -> &Values<'_> {
        self.timeline.model().values()
    }

    fn unit(&self) -> &'static str {
        "minutes"
    }

    fn scene(&self, options: &SaveOptions, _: Monitor) -> Result<Scene<'_>> {
        Ok(Scene {
            title: format!("Fire on {}", self.site.map.short_name()),
            value_name: "burn time".into(),
            cause_name: "ignition".into(),
            marker_names: ["ignition", "target"],
            ..spread::scene(self, |cell| self.timeline.model().is_barrier(cell), options)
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
    #[serde(flatten)]
    pub spread: SpreadSummary,
}

impl fmt::Display for FireSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { at, unburnt, burning, burned, end, spread } = self;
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
