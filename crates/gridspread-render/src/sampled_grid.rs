//! The cells that a view shows, one a block, and the colour of each at any time.

use gridspread::{Position, Values, threads};

use crate::clock::Clock;
use crate::colours::{self, LEVEL, RAMP, RAMP_STEPS, Rgb, TONES};
use crate::lattice::Lattice;
use crate::view_plan::ViewPlan;
use crate::{Backdrop, Look};

/// [`Sample::ramp`] of a cell that is never reached.
pub(crate) const NEVER: u8 = RAMP_STEPS as u8;
/// [`Sample::backdrop`] of a barrier. Lower numbers are tones.
pub(crate) const BARRIER: u8 = TONES.len() as u8;
/// [`Sample::backdrop`] of a cell with a piece.
pub(crate) const PIECE: u8 = BARRIER + 1;
/// [`Sample::backdrop`] of a cell with no data.
pub(crate) const NO_DATA: u8 = PIECE + 1;

/// About a millisecond of work.
const SAMPLES_A_THREAD: usize = 1 << 15;

/// The cell that stands for a block. It is small because fresh memory is much of a picture's cost.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sample {
    /// Which cell of the block it is.
    pub probe: u8,
    /// The colour of its arrival time.
    pub ramp: u8,
    pub backdrop: u8,
    pub shade: u8,
    /// Its index in the legend of classes, from 1; or 0.
    pub class: u8,
}

impl Sample {
    /// Whether it is open ground with no class.
    pub fn is_bare(self) -> bool {
        self.class == 0 && !matches!(self.backdrop, BARRIER | NO_DATA)
    }
}

pub(crate) struct SampledGrid<'a, C: Clock> {
    pub plan: &'a ViewPlan<'a, C>,
    pub lattice: Lattice,
    pub samples: Vec<Sample>,
    /// One sample of each backdrop and class, reached and not, which is all that a legend needs.
    kinds: Vec<Sample>,
    glow: f64,
}

/// A block, as the index of its sample and the cell that stands for it.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub index: usize,
    pub cell: Position,
}

impl<'a, C: Clock> SampledGrid<'a, C> {
    /// At most so many (rows, columns) of samples.
    pub fn new(plan: &'a ViewPlan<'a, C>, room: (usize, usize)) -> Self {
        let lattice = Lattice::fitting(plan.window, room);
        let mut samples = vec![Sample::default(); lattice.rows * lattice.cols];
        let threads = plan.scene.threads.min(samples.len() / SAMPLES_A_THREAD);
        let fill_row = |(): &mut (), (row, samples): (usize, &mut [Sample])| {
            for (col, out) in samples.iter_mut().enumerate() {
                *out = sample(plan, &lattice, (row, col));
            }
        };
        threads::for_each(threads, samples.chunks_mut(lattice.cols).enumerate(), || (), fill_row);
        Self { plan, lattice, kinds: kinds(&samples), samples, glow: plan.glow() }
    }

    #[inline]
    pub fn spot(&self, block: (usize, usize)) -> Spot {
        let index = block.0 * self.lattice.cols + block.1;
        Spot { index, cell: self.lattice.cell(block, self.samples[index].probe) }
    }

    /// Every block, in reading order.
    pub fn spots(&self) -> impl Iterator<Item = Spot> {
        self.lattice.blocks().map(|block| self.spot(block))
    }

    /// Whether any of [`Self::kinds`] is wanted.
    pub fn has(&self, wanted: impl Fn(&Sample) -> bool) -> bool {
        self.kinds.iter().any(wanted)
    }

    /// The colour of a block's state at `time`, or of its arrival time.
    #[inline]
    pub fn colour(&self, block: (usize, usize), time: Option<C>) -> Rgb {
        let sample = self.samples[block.0 * self.lattice.cols + block.1];
        let backdrop = || match sample.backdrop {
            BARRIER => colours::BARRIER,
            NO_DATA => colours::PAPER,
            PIECE => TONES[0],
            tone => TONES[usize::from(tone)],
        };
        let class = || {
            let index = usize::from(sample.class.checked_sub(1)?);
            Some(self.plan.scene.classes.as_ref()?.legend[index].1)
        };
        let by_arrival = || class().unwrap_or_else(|| RAMP[usize::from(sample.ramp)]);
        let colour = match time {
            _ if sample.ramp == NEVER => class().unwrap_or_else(backdrop),
            None => by_arrival(),
            Some(time) => match self.look(self.spot(block).cell, time) {
                None => backdrop(),
                Some((Look::Arrival, _)) => by_arrival(),
                Some((Look::Spent, age)) if age < self.glow => colours::EMBER,
                Some((Look::Spent, _)) if self.plan.scene.shaded_causes.len() > 1 => {
                    self.spent(self.plan.timeline.cause(self.spot(block).cell).unwrap_or(0))
                }
                Some((look, _)) => colours::of_look(look),
            },
        };
        if sample.shade == LEVEL { colour } else { colours::shaded(colour, sample.shade) }
    }

    /// The colour of a spent cell with one of the scene's shaded causes.
    pub fn spent(&self, cause: u64) -> Rgb {
        let causes = &self.plan.scene.shaded_causes;
        let rank = causes.partition_point(|&other| other < cause);
        colours::mixed(colours::PALE_SPENT, colours::SPENT, rank as f32 / (causes.len() - 1) as f32)
    }

    /// As [`Self::colour`], for blocks too small to draw a piece in.
    #[inline]
    pub fn dot(&self, block: (usize, usize), time: Option<C>) -> Rgb {
        if self.samples[block.0 * self.lattice.cols + block.1].backdrop == PIECE
            && let Some(piece) = self.plan.piece(self.spot(block).cell, time)
        {
            return colours::of_piece(piece.symbol);
        }
        self.colour(block, time)
    }

    /// The look of a cell at `time`, and for how long it has had it.
    #[inline]
    pub fn look(&self, cell: Position, time: C) -> Option<(Look, f64)> {
        let spell = self.plan.timeline.spell_at(cell, time)?;
        Some((self.plan.look(spell.phase)?, time.since(spell.start)))
    }
}

fn kinds(samples: &[Sample]) -> Vec<Sample> {
    let mut is_seen = [[[false; 2]; NO_DATA as usize + 1]; 256];
    let is_new = |it: &&Sample| {
        let seen = &mut is_seen[usize::from(it.class)][usize::from(it.backdrop)];
        let seen = &mut seen[usize::from(it.ramp == NEVER)];
        !*seen && !std::mem::replace(seen, true)
    };
    samples.iter().filter(is_new).copied().collect()
}

/// Prefers a rare barrier, and then a reached cell, so that thin lines outlast a reduction.
#[inline]
fn sample<C: Clock>(plan: &ViewPlan<C>, lattice: &Lattice, block: (usize, usize)) -> Sample {
    let cell = |probe| lattice.cell(block, probe);
    let is_barrier = |&probe: &u8| (plan.scene.backdrop)(cell(probe)).is_closed();
    let barrier = plan.rare_barriers.then(|| (0..lattice.probes()).find(is_barrier)).flatten();
    let reached = |probe| Some((probe, plan.timeline.arrival(cell(probe))?));
    let found = match barrier {
        Some(probe) => reached(probe),
        None => (0..lattice.probes()).find_map(reached),
    };
    let probe = found.map(|(probe, _)| probe).or(barrier).unwrap_or(0);
    let backdrop = match (plan.scene.backdrop)(cell(probe)) {
        Backdrop::Open => 0,
        Backdrop::Value(value) => plan.tone(value),
        Backdrop::Barrier => BARRIER,
        Backdrop::NoData => NO_DATA,
        Backdrop::Piece { .. } => PIECE,
    };
    let shade =
        plan.scene.elevation.as_ref().filter(|_| backdrop != NO_DATA).map_or(LEVEL, |heights| {
            hill_shade(heights, cell(probe), lattice.stride as usize, plan.cell_metres)
        });
    let ramp = found.map_or(NEVER, |(_, time)| plan.step(time));
    let class = plan.scene.classes.as_ref().map_or(0, |classes| classes.number(cell(probe)));
    Sample { probe, ramp, backdrop, shade, class }
}

/// The light on a cell from a sun 45° up in the north-west, with slopes taken over `reach` cells.
fn hill_shade(heights: &Values, cell: Position, reach: usize, metres: Option<(f64, f64)>) -> u8 {
    let Some((row, col)) = gridspread::Window::of_shape(heights.shape()).locate(cell) else {
        return LEVEL;
    };
    let (width, height) = metres.unwrap_or((1.0, 1.0));
    let ends = |at: usize, cells: usize| (at.saturating_sub(reach), (at + reach).min(cells - 1));
    let ((north, south), (west, east)) = (ends(row, heights.rows()), ends(col, heights.cols()));
    let slope = |rise: f64, cells: usize, size: f64| rise / (cells.max(1) as f64 * size);
    let eastward = slope(heights.get((row, east)) - heights.get((row, west)), east - west, width);
    let southward =
        slope(heights.get((south, col)) - heights.get((north, col)), south - north, height);
    let facing = 1.0 + (eastward + southward) * std::f64::consts::FRAC_1_SQRT_2;
    let light = facing / (1.0 + eastward * eastward + southward * southward).sqrt();
    // Half strength and clamped, so that the colour beneath can still be read against the legend.
    let shade = (0.5 + 0.5 * light).clamp(0.62, 1.03) * f64::from(LEVEL);
    if shade.is_nan() { LEVEL } else { shade.round() as u8 }
}
