//! Sets up one fire and grows it.

use super::burn::{Burn, Seed};
use super::conditions::Conditions;
use super::error::{WildfireError, at_most, require};
use super::growth::grow;
use super::travel::{MetricCache, Travel};
use super::{Landscape, Weather, WildfireTimeline};
use crate::{Cell, Monitor};

/// Ground that is set alight at one time.
///
/// Points are (row, column) from the grid's top left corner, so the first cell's centre is
/// (0.5, 0.5). Parts that lie off the grid or on ground that does not burn are left out.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Ignition {
    points: Vec<(f64, f64)>,
    lines: Vec<Vec<(f64, f64)>>,
    start: f64,
}

impl Ignition {
    /// Fire starts at exactly this point.
    pub fn point(row: f64, col: f64) -> Self {
        Self { points: vec![(row, col)], lines: Vec::new(), start: 0.0 }
    }

    /// Fire starts at the centre of a cell.
    pub fn cell(cell: Cell) -> Self {
        Self::cells([cell])
    }

    /// Fire starts at the centre of every cell, such as those within a perimeter.
    pub fn cells(cells: impl IntoIterator<Item = Cell>) -> Self {
        let centres = cells.into_iter().map(|(row, col)| (row as f64 + 0.5, col as f64 + 0.5));
        Self { points: centres.collect(), lines: Vec::new(), start: 0.0 }
    }

    /// Fire starts all along the line through these points.
    pub fn line(points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::cells([]).and_line(points)
    }

    /// Adds a line, such as a perimeter's outline.
    pub fn and_line(mut self, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.lines.push(points.into_iter().collect());
        self
    }

    /// Sets the start time, which is otherwise minute 0.
    pub fn at(self, minute: f64) -> Self {
        Self { start: minute, ..self }
    }

    /// The points that lie on a grid of `shape`, with lines sampled `per_cell` times a cell.
    fn sample(&self, shape: (usize, usize), per_cell: f64) -> impl Iterator<Item = (f64, f64)> {
        let size = (shape.0 as f64, shape.1 as f64);
        let segments = self.lines.iter().flat_map(|line| line.windows(2));
        let between = segments.filter_map(move |ends| clip(ends[0], ends[1], size)).flat_map(
            move |(from, to)| {
                let (rows, cols) = (to.0 - from.0, to.1 - from.1);
                let count = (rows.hypot(cols) * per_cell).ceil().min(1e7) as u32;
                let shares = (1..count).map(move |index| f64::from(index) / f64::from(count));
                shares.map(move |share| (from.0 + rows * share, from.1 + cols * share))
            },
        );
        let given = self.points.iter().chain(self.lines.iter().flatten()).copied();
        given
            .chain(between)
            .filter(move |(row, col)| (0.0..size.0).contains(row) && (0.0..size.1).contains(col))
    }
}

/// The part of a segment that lies between (0, 0) and `size`.
fn clip(from: (f64, f64), to: (f64, f64), size: (f64, f64)) -> Option<((f64, f64), (f64, f64))> {
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    for (from, to, size) in [(from.0, to.0, size.0), (from.1, to.1, size.1)] {
        if from != to {
            let (low, high) = (-from / (to - from), (size - from) / (to - from));
            (enter, leave) = (enter.max(low.min(high)), leave.min(low.max(high)));
        }
    }
    let at = |share: f64| (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share);
    (enter < leave).then(|| (at(enter), at(leave)))
}

/// One fire, to be grown by minimum travel time. The [module](super) has an example.
#[derive(Clone, Debug)]
#[must_use]
pub struct Wildfire<'a> {
    landscape: &'a Landscape,
    weather: &'a Weather,
    ignitions: Vec<Ignition>,
    until: f64,
    refine: usize,
}

impl<'a> Wildfire<'a> {
    /// A fire with no ignition yet, which burns for as long as it can.
    pub fn new(landscape: &'a Landscape, weather: &'a Weather) -> Self {
        Self { landscape, weather, ignitions: Vec::new(), until: f64::INFINITY, refine: 1 }
    }

    /// Adds an ignition. As causes, they are numbered from 1.
    pub fn ignition(mut self, ignition: Ignition) -> Self {
        self.ignitions.push(ignition);
        self
    }

    /// Stops the fire at this minute.
    pub fn until(self, minute: f64) -> Self {
        Self { until: minute, ..self }
    }

    /// Divides each cell's side into 1 to 8 parts for the search. The result is still one time a
    /// cell, but closer to the truth on mixed ground, for `parts`² times the work.
    pub fn refine(self, parts: usize) -> Self {
        Self { refine: parts, ..self }
    }

    /// Grows the fire, in time and memory proportional to the area that it burns.
    pub fn solve(&self) -> Result<WildfireTimeline, WildfireError> {
        self.solve_with(Monitor::default())
    }

    /// As [`solve`](Self::solve), reporting progress to a monitor that may cancel.
    pub fn solve_with(&self, monitor: Monitor) -> Result<WildfireTimeline, WildfireError> {
        if self.until != f64::INFINITY {
            require("the end time", self.until, self.until >= 0.0, "0 or more minutes")?;
        }
        let shape = self.landscape.shape();
        let conditions = Conditions::new(self.landscape, self.weather, self.until);
        let mut burn = Burn::new(shape, self.refine)?;
        burn.restart(self.seeds(&conditions)?);
        let mut cache = MetricCache::new(shape);
        grow(&mut burn, &mut Travel::new(&conditions, &mut cache), no_later(self.until), monitor)?;
        Ok(WildfireTimeline::new(conditions, burn, self.until))
    }

    fn seeds(&self, conditions: &Conditions) -> Result<Vec<Seed>, WildfireError> {
        let mut seeds = Vec::new();
        for (index, ignition) in self.ignitions.iter().enumerate() {
            let valid = (0.0..=1e6).contains(&ignition.start);
            require("an ignition's start", ignition.start, valid, "0 to 1000000 minutes")?;
            let mut placed = ignition
                .sample(self.landscape.shape(), 4.0 * self.refine as f64)
                .map(|point| Seed::new(point, no_later(ignition.start), index))
                .peekable();
            let cell = placed.peek().ok_or(WildfireError::IgnitionOutside { index })?.cell();
            let before = seeds.len();
            let burning = placed.filter(|seed| conditions.bed(seed.cell()).is_some());
            seeds.extend(burning.take(Burn::MAX_SEEDS + 1));
            at_most("ignition points", seeds.len() as u64, Burn::MAX_SEEDS as u64)?;
            if seeds.len() == before {
                let ground = self.describe_unburnable(cell);
                return Err(WildfireError::IgnitionUnburnable { index, cell, ground });
            }
        }
        if seeds.is_empty() { Err(WildfireError::NoIgnition) } else { Ok(seeds) }
    }

    fn describe_unburnable(&self, cell: Cell) -> String {
        self.landscape.fuel(cell).map_or("a cell with no data".into(), |model| {
            let reason = if model.burns() { "is too moist to burn" } else { "does not burn" };
            format!("fuel model {} ({}), which {reason}", model.number, model.name)
        })
    }
}

/// The latest of the solver's times that is not after `minute`.
pub(super) fn no_later(minute: f64) -> f32 {
    // Adding 0 turns -0 into 0, whose bits sort first.
    let nearest = minute as f32 + 0.0;
    if f64::from(nearest) > minute { nearest.next_down() } else { nearest }
}
