//! A first, coarse look at a run, which settles what all its views share: the window, the span of
//! time, and the range of the colours.

use gridspread::{Phase, Position, Window};

use crate::clock::{Clock, Stops, earlier, later, round_step};
use crate::colours::{RAMP_STEPS, TONES};
use crate::lattice::Lattice;
use crate::viewable::DynTimeline;
use crate::{Backdrop, Look, Piece, Scene};

/// The blocks along a side of the coarse look.
const COARSE: usize = 128;

pub(crate) struct ViewPlan<'a, C: Clock> {
    pub timeline: &'a dyn DynTimeline<C>,
    pub scene: &'a Scene<'a>,
    pub window: Window,
    pub start: C,
    pub end: C,
    /// Whether everything seen happens at whole times.
    pub whole: bool,
    pub ramp: Ramp,
    /// How many bands of colour there are, or 0 if the ramp is smooth.
    pub bands: usize,
    /// The values at which open ground turns a tone darker.
    tone_breaks: Vec<f64>,
    /// Whether barriers are a few lines, which a reduced view should keep, and not a texture.
    pub rare_barriers: bool,
    /// The (width, height) of the cell in the middle of the window.
    pub cell_metres: Option<(f64, f64)>,
}

/// The arrival times that the colour ramp spans, counted from the plan's start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ramp {
    pub span: f64,
    /// Whether a few far later cells share the last colour.
    pub clipped: bool,
}

impl Ramp {
    fn over(mut times: Vec<f64>, complete: bool) -> Self {
        let Some(last) = times.iter().copied().reduce(f64::max) else {
            return Self { span: 0.0, clipped: false };
        };
        let index = times.len() * 98 / 100;
        let most = *times.select_nth_unstable_by(index, f64::total_cmp).1;
        let clipped = most > 0.0 && last > 1.25 * most;
        let span = if clipped { most } else { last };
        if span == 0.0 || (complete && !clipped) {
            return Self { span, clipped };
        }
        let step = round_step(span / 50.0);
        Self { span: (span / step).ceil() * step, clipped }
    }

    /// The index in the ramp of a time since the start.
    #[inline]
    pub fn step(&self, time: f64) -> u8 {
        let last = (RAMP_STEPS - 1) as f64;
        // A span of 0 gives NaN, which casts to the first colour.
        (time * (last / self.span) + 0.5).clamp(0.0, last) as u8
    }
}

impl<'a, C: Clock> ViewPlan<'a, C> {
    /// The plan for the whole run, and for time `at` if that is later.
    pub fn new(timeline: &'a dyn DynTimeline<C>, scene: &'a Scene<'a>, at: Option<C>) -> Self {
        let extent =
            timeline.extent(at.filter(|&at| at > timeline.end()).unwrap_or(timeline.end()));
        let extent = Window { rows: extent.rows.max(1), cols: extent.cols.max(1), ..extent };
        let window =
            scene.window.or_else(|| surroundings(timeline, scene, extent)).unwrap_or(extent);
        let coarse = Lattice::fitting(window, (COARSE, COARSE));
        let marked = marked_cells(scene).filter(|&cell| window.locate(cell).is_some());
        // A crowd of places would outweigh the blocks, and so spoil the range of the colours.
        let some_marked = marked.clone().step_by(marked.clone().count() / COARSE + 1);
        let cells: Vec<Position> = coarse
            .blocks()
            .map(|block| first_reached(timeline, &coarse, block).unwrap_or(coarse.cell(block, 0)))
            .chain(some_marked)
            .collect();
        let arrivals: Vec<C> = cells.iter().filter_map(|&cell| timeline.arrival(cell)).collect();
        let mut spells = Vec::new();
        cells.iter().for_each(|&cell| timeline.add_spells(cell, &mut spells));
        let changes = || spells.iter().flat_map(|spell| [Some(spell.start), spell.end]).flatten();

        let zero = C::from_f64(0.0);
        let at_places = marked.filter_map(|cell| timeline.arrival(cell));
        let earliest = at_places.chain(arrivals.iter().copied()).reduce(earlier).unwrap_or(zero);
        let (mut start, mut end) = (earlier(zero, earliest), timeline.end());
        if scene.window.is_some() && coarse.stride == 1 && !arrivals.is_empty() {
            // A window far from the sources is busy for a sliver of the run.
            end = earlier(end, changes().fold(earliest, later));
            if earliest.since(start) > end.since(start) / 10.0 {
                start = earliest.just_before();
            }
        }
        if let Some(walker) = &scene.walker {
            end = later(end, C::from_f64(walker.moves.len() as f64));
        }
        let since_start =
            arrivals.iter().filter(|&&time| time <= end).map(|time| time.since(start));
        let has_later_band = scene.levels.last().is_some_and(|&last| last < end.to_f64());
        Self {
            timeline,
            scene,
            window,
            start,
            end: later(start, end),
            whole: changes().all(|time| time.since(zero).fract() == 0.0),
            ramp: Ramp::over(since_start.collect(), coarse.stride == 1),
            bands: if scene.has_bands {
                scene.levels.len() + usize::from(has_later_band)
            } else {
                0
            },
            tone_breaks: tone_breaks(scene, &cells),
            rare_barriers: coarse.stride > 1 && barriers_are_rare(scene, window),
            cell_metres: scene.cell_metres.as_ref().and_then(|measure| {
                let middle = |first: i64, cells: u64| first as f64 + cells as f64 / 2.0;
                measure(middle(window.top, window.rows), middle(window.left, window.cols))
            }),
        }
    }

    pub fn stops(&self, most: usize) -> Stops<C> {
        Stops::new(self.start, self.end, self.whole, most)
    }

    /// The index in the ramp of the colour of an arrival time.
    #[inline]
    pub fn step(&self, time: C) -> u8 {
        if self.bands == 0 {
            self.ramp.step(time.since(self.start))
        } else {
            self.band_step(self.band(time))
        }
    }

    /// How many levels come before `time`.
    #[inline]
    pub fn band(&self, time: C) -> usize {
        self.scene.levels.partition_point(|&level| level < time.to_f64())
    }

    /// The index in the ramp of a band's colour. The ramp's very end is too dark to cover much.
    pub fn band_step(&self, band: usize) -> u8 {
        let share = band as f64 / (self.bands as f64 - 1.0).max(1.0);
        (0.9 * share.min(1.0) * (RAMP_STEPS - 1) as f64) as u8
    }

    /// For how long a spent cell glows. It does not where a view shows every whole time.
    pub fn glow(&self) -> f64 {
        let span = self.end.since(self.start);
        let small = self.window.rows.max(self.window.cols) <= 64;
        if small || (self.whole && span <= 100.0) { 0.0 } else { span / 60.0 }
    }

    /// How much to widen and to heighten a cell for true proportions. One of the two is 1, and
    /// both are for cells so nearly square that crisp pixels matter more.
    pub fn stretch(&self) -> (f64, f64) {
        match self.cell_metres.map(|(width, height)| width / height) {
            Some(ratio) if ratio > 1.1 => (ratio.min(8.0), 1.0),
            Some(ratio) if ratio < 1.0 / 1.1 => (1.0, ratio.recip().clamp(1.0, 8.0)),
            _ => (1.0, 1.0),
        }
    }

    pub fn look(&self, phase: Phase) -> Option<Look> {
        let index = usize::from(phase.checked_sub(1)?);
        Some(self.scene.looks.get(index).copied().unwrap_or(Look::Spent))
    }

    /// The index in [`TONES`] of open ground with this value.
    #[inline]
    pub fn tone(&self, value: f64) -> u8 {
        self.tone_breaks.iter().filter(|&&least| value > least).count() as u8
    }

    /// Whether the extent never grows, so that the cells in phase 0 can be counted.
    pub fn is_bounded(&self) -> bool {
        self.timeline.extent(self.start) == self.timeline.extent(self.timeline.end())
    }

    /// When a cell is reached, unless that is after `time`.
    pub fn arrival_by(&self, cell: Position, time: Option<C>) -> Option<C> {
        self.timeline.arrival(cell).filter(|&at| time.is_none_or(|time| at <= time))
    }

    /// The piece on a cell at `time`, or at the outset.
    pub fn piece(&self, cell: Position, time: Option<C>) -> Option<Piece> {
        match (self.scene.backdrop)(cell) {
            Backdrop::Piece { piece, until } => {
                time.is_none_or(|time| time.to_f64() <= until).then_some(piece)
            }
            _ => None,
        }
    }

    /// The number that a board writes in a cell, given whether it has been reached.
    pub fn digits(&self, cell: Position, reached: bool) -> Option<f64> {
        match (self.scene.backdrop)(cell) {
            Backdrop::Barrier | Backdrop::NoData => None,
            _ if self.scene.writes_cause => {
                self.timeline.cause(cell).filter(|_| reached).map(|cause| cause as f64)
            }
            Backdrop::Value(value) => Some(value),
            _ => None,
        }
    }
}

/// The cells of the places that have a symbol.
fn marked_cells<'s>(scene: &'s Scene) -> impl Iterator<Item = Position> + Clone + 's {
    let marked = scene.places.iter().filter(|places| places.symbol().is_some());
    marked.flat_map(|places| &places.markers).map(|marker| marker.position)
}

fn first_reached<C: Clock>(
    timeline: &dyn DynTimeline<C>,
    lattice: &Lattice,
    block: (usize, usize),
) -> Option<Position> {
    let mut probes = (0..lattice.probes().min(4)).map(|probe| lattice.cell(block, probe));
    probes.find(|&cell| timeline.arrival(cell).is_some())
}

/// The part of a large extent around a spread that spans less than half of it each way.
fn surroundings<C: Clock>(
    timeline: &dyn DynTimeline<C>,
    scene: &Scene,
    extent: Window,
) -> Option<Window> {
    let places = marked_cells(scene);
    let is_small = extent.rows.max(extent.cols) <= COARSE as u64;
    if scene.is_uncropped || is_small || places.clone().next().is_none() {
        return None;
    }
    let bounds = |side: usize| {
        let lattice = Lattice::fitting(extent, (side, side));
        let reached = lattice.blocks().filter_map(|block| first_reached(timeline, &lattice, block));
        let inside = reached.chain(places.clone()).filter_map(|cell| extent.locate(cell));
        let boxes = inside.map(|(row, col)| [row, col, row, col].map(|at| at as u64));
        let [top, left, bottom, right] = boxes
            .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])?;
        let small = bottom - top < extent.rows / 2 && right - left < extent.cols / 2;
        small.then_some(([top, left, bottom, right], lattice.stride))
    };
    bounds(COARSE / 4)?;
    let ([top, left, bottom, right], stride) = bounds(1024)?;
    let margin = (bottom - top).max(right - left) / 5 + 2 * stride + 8;
    let (top, left) = (top.saturating_sub(margin), left.saturating_sub(margin));
    Some(Window {
        top: extent.top + top as i64,
        left: extent.left + left as i64,
        rows: (bottom + margin + 1).min(extent.rows) - top,
        cols: (right + margin + 1).min(extent.cols) - left,
    })
}

/// Quantiles, so that the tones show the ground whatever the spread of its values.
fn tone_breaks(scene: &Scene, cells: &[Position]) -> Vec<f64> {
    let value = |&cell| (scene.backdrop)(cell).value();
    let mut values: Vec<f64> =
        cells.iter().step_by(cells.len() / 2000 + 1).filter_map(value).collect();
    values.sort_unstable_by(f64::total_cmp);
    let breaks = (1..TONES.len()).filter_map(|tone| values.get(values.len() * tone / TONES.len()));
    breaks.copied().collect()
}

/// Walks a few whole rows and columns, which any long barrier must cross.
fn barriers_are_rare(scene: &Scene, window: Window) -> bool {
    const WALKS: u64 = 8;
    if window.rows.max(window.cols) > 1 << 16 {
        return false;
    }
    let lines = |cells: u64| (0..WALKS).map(move |walk| cells * (2 * walk + 1) / (2 * WALKS));
    let across = lines(window.rows).flat_map(|row| (0..window.cols).map(move |col| (row, col)));
    let down = lines(window.cols).flat_map(|col| (0..window.rows).map(move |row| (row, col)));
    let cells =
        across.chain(down).map(|(row, col)| (window.top + row as i64, window.left + col as i64));
    let barriers = cells.filter(|&cell| (scene.backdrop)(cell).is_closed()).count() as u64;
    (1..WALKS * (window.rows + window.cols) / 50).contains(&barriers)
}
